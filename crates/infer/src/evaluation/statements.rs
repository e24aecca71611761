//! Statements.

use gdts_core_ir::*;
use gdts_sema::{Symbol, Ty};

use super::narrowing::Flow;
use super::{Evaluation, Local, Reflection, Seen, Slot};
use crate::cells::{Cell, is_stated};
use crate::uses::Use;
use crate::value::{Atom, Value};

impl Evaluation<'_, '_> {
    pub fn block(&mut self, block: &Block) {
        for statement in &block.items {
            let outer = std::mem::take(&mut self.trail);
            self.statement(statement);
            self.trail = outer;
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Expression(effect) => {
                self.discarded = effect.id;
                self.effect(effect);
            }
            StatementKind::Assign { target, operator, value } => {
                let mut seen = self.expression(value);
                if let Some(operator) = operator {
                    let own = self.expression(target);
                    seen = self.operation(*operator, &own, &seen, target.id).into();
                }
                self.assign(target, &seen);
            }
            StatementKind::Variable(variable) | StatementKind::Constant(variable) => {
                let slot = self.declare(variable, Cell::Local(self.site(variable.id)));
                if variable.value.is_none() {
                    self.write(slot.cell, &Value::atom(Atom::Unset));
                }
            }
            StatementKind::If(branches) => {
                let mut after = Flow::dead();
                for branch in branches {
                    let otherwise;
                    [self.flow, otherwise] = match &branch.condition {
                        Some(condition) => self.condition(condition),
                        None => [self.flow.clone(), Flow::dead()],
                    };
                    self.block(&branch.body);
                    after = after.merge(std::mem::replace(&mut self.flow, otherwise));
                }
                self.flow = after.merge(std::mem::take(&mut self.flow));
            }
            StatementKind::While { condition, body } => {
                self.enter_loop(body);
                let after = self.flow.clone();
                [self.flow, _] = self.condition(condition);
                self.block(body);
                self.flow = after;
            }
            StatementKind::For { variable, iterable, body } => {
                self.count(variable, iterable, body);
                self.enter_loop(body);
                let after = self.flow.clone();
                self.block(body);
                self.flow = after;
            }
            StatementKind::Match(choice) => self.choice(choice),
            StatementKind::Return(value) => {
                match (value.as_ref().map(|value| self.expression(value)), self.returns.clone()) {
                    (Some(seen), Some(slot)) => self.store(&slot, &seen),
                    _ => self.return_nothing(),
                }
                self.flow = Flow::dead();
            }
            StatementKind::Break | StatementKind::Continue => self.flow = Flow::dead(),
            _ => {}
        }
    }

    fn count(&mut self, variable: &Variable, iterable: &Expression, body: &Block) {
        let whole = self.expression(iterable);
        self.note(&whole, Use::Iterated);
        if !is_stated(variable) && whole.value.present().any(|atom| matches!(atom, Atom::Array(_)))
        {
            self.outcome.findings.iterables.push((iterable.span, whole.value.clone()));
        }
        let each = self.iterate(&whole.value);
        let slot = self.slot(Cell::Local(self.site(variable.id)), variable);
        self.store(&slot, &each);
        let is_assigned = || {
            let mut is_assigned = false;
            each::statements(body, |statement| {
                is_assigned |= matches!(&statement.kind, StatementKind::Assign { target, .. } if self.facts.symbol(target) == Symbol::Local(variable.id));
            });
            is_assigned
        };
        // The variable has the type of the elements, in both languages.
        if !is_stated(variable) && is_assigned() {
            self.note(&each, Use::Refused);
            self.suspect_unless(|_| false);
        }
        let sources =
            if self.world.is_proving { self.trail.clone() } else { each.origins.into_vec() };
        self.locals.insert(variable.id, Local { slot, sources: Some(sources) });
    }

    fn choice(&mut self, choice: &Match) {
        let subject = self.expression(&choice.subject);
        let (before, mut after) = (self.flow.clone(), Flow::dead());
        for arm in &choice.arms.items {
            self.flow = before.clone();
            for binding in arm.bindings() {
                let slot = self.declare(binding, Cell::Local(self.site(binding.id)));
                let is_whole = matches!(arm.patterns.as_slice(), [Pattern::Binding(_)]);
                self.write(
                    slot.cell,
                    &if is_whole { subject.value.clone() } else { Value::open() },
                );
            }
            match arm.patterns.as_slice() {
                [Pattern::Value(label)] => [self.flow, _] = self.kind_test(&choice.subject, label),
                patterns
                    if patterns.iter().any(|one| {
                        matches!(one, Pattern::Array { .. } | Pattern::Dictionary { .. })
                    }) =>
                {
                    self.note(&subject, Use::TypeTest)
                }
                _ => {}
            }
            if let Some(guard) = &arm.guard {
                [self.flow, _] = self.condition(guard);
            }
            self.block(&arm.body);
            after = after.merge(std::mem::take(&mut self.flow));
        }
        self.flow = if choice.arms.items.iter().any(Arm::catches_all) {
            after
        } else {
            after.merge(before)
        };
    }

    fn assign(&mut self, target: &Expression, seen: &Seen) {
        match (&target.kind, self.facts.symbol(target)) {
            (ExpressionKind::Member { object, name, .. }, _) => {
                let owner = self.expression(object);
                self.note_member(target, &owner, name, None);
                self.set_member(&owner.value, name, seen);
            }
            (ExpressionKind::Index { object, index }, _) => {
                let (owner, key) = (self.expression(object), self.expression(index));
                self.note_index(&owner, &key);
                self.put(&owner.value, index.as_string(), &key.value, seen);
                let may_be_name =
                    key.value.is_open || key.value.types().iter().any(|ty| !ty.is_numeric());
                if may_be_name && index.as_string().is_none() {
                    self.reflect(Reflection::Fields, &owner.value);
                }
            }
            (_, Symbol::Local(local)) => {
                if let Some(Local { slot, .. }) = self.locals.get(&local).cloned() {
                    self.store(&slot, seen);
                    self.outcome.findings.uses.push((slot.cell, Use::Reassigned));
                }
            }
            (_, symbol) => self.set_symbol(symbol, seen),
        }
        if let Some(cell) = self.path(target) {
            self.assigned(&cell, &seen.value);
        }
    }

    pub fn set_member(&mut self, owner: &Value, name: &Name, seen: &Seen) {
        if owner.is_open {
            self.write(Cell::Assigned(name.clone()), &seen.value.clone().unproven());
        }
        let dictionaries =
            owner.clone().filtered(|atom| matches!(atom.ty(), Some(Ty::Dictionary(_))));
        self.put(&dictionaries, Some(name), &Value::of(&Ty::STRING), seen);
        for ty in owner.types() {
            for (symbol, _) in self.members(&ty, name, false) {
                self.set_symbol(symbol, seen);
            }
        }
    }

    fn set_symbol(&mut self, symbol: Symbol, seen: &Seen) {
        match symbol {
            Symbol::Member(member) => match self.field_slot(member) {
                Some(slot) => self.store(&slot, seen),
                None => self.pass_as(seen, &self.program.member_type(member)),
            },
            Symbol::Engine(_, property) => {
                self.escape(&seen.value);
                self.pass_as(seen, &self.program.accepted(&Ty::Variant, property.result))
            }
            _ => {}
        }
    }
}

impl<'p> Evaluation<'p, '_> {
    /// That of a field or a constant in a script that is followed.
    pub fn field_slot(&self, member: gdts_sema::MemberId) -> Option<Slot<'p>> {
        let variable =
            self.program.member(member).variable().filter(|_| self.world.is_followed(member))?;
        Some(Slot {
            cell: Cell::Field(member),
            stated: self.world.stated(self.world.file_of(member), variable),
        })
    }
}
