//! Follows, statement by statement, which nullable values Redot knows not to be `null`.
//!
//! It knows less than `tsc`. A member's narrowing ends wherever other code can run, and a guard
//! counts only if it returns.

use gdts_core_ir::*;
use gdts_sema::{Facts, MemberId, Program, Ty};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Local(NodeId),
    Member(MemberId),
    /// A member of the instance that a local holds.
    Field(NodeId, MemberId),
}

pub type Known = FxHashSet<Slot>;

pub struct Narrower<'n, 'a> {
    pub program: &'n Program<'a>,
    pub facts: &'n Facts,
    /// The locals whose types are nullable.
    pub nullable: FxHashSet<NodeId>,
    pub known: Known,
    /// Whether the current function's result has a type that is not nullable.
    returns_strictly: bool,
    pub found: Vec<(Span, &'static str)>,
}

pub fn both(one: &Known, other: &Known) -> Known {
    one.intersection(other).copied().collect()
}

fn always_returns(block: &Block) -> bool {
    block.items.iter().any(|statement| match &statement.kind {
        StatementKind::Return(_) => true,
        StatementKind::If(branches) => {
            branches.last().is_some_and(|last| last.condition.is_none())
                && branches.iter().all(|branch| always_returns(&branch.body))
        }
        StatementKind::Match(choice) => {
            choice.arms.items.iter().any(Arm::is_default)
                && choice.arms.items.iter().all(|arm| always_returns(&arm.body))
        }
        _ => false,
    })
}

impl<'n, 'a> Narrower<'n, 'a> {
    pub fn run(
        program: &'n Program<'a>,
        facts: &'n Facts,
        module: &Module,
    ) -> Vec<(Span, &'static str)> {
        let (nullable, known, found) = Default::default();
        let mut narrower = Self { program, facts, nullable, known, returns_strictly: false, found };
        each::members(module, |member| {
            narrower.known.clear();
            match &member.kind {
                MemberKind::Function(function) => narrower.function(function, None),
                MemberKind::Field(field) => {
                    narrower.variable(&field.variable);
                    for accessor in &field.accessors.items {
                        if let AccessorBody::Inline(function) = &accessor.body {
                            narrower.function(function, field.variable.declared.as_ref());
                        }
                    }
                }
                _ => {}
            }
        });
        narrower.found
    }

    pub fn is_strict(&self, written: &Type) -> bool {
        !written.is_nullable() && !matches!(self.facts.get(written.id).ty, Ty::Variant | Ty::Void)
    }

    /// `property` is the type of the field that the function is an accessor of.
    pub fn function(&mut self, function: &Function, property: Option<&Type>) {
        let returns_strictly =
            function.returns.as_ref().or(property).is_some_and(|written| self.is_strict(written));
        let outside =
            (self.known.clone(), std::mem::replace(&mut self.returns_strictly, returns_strictly));
        self.forget_members();
        for Parameter { variable, .. } in &function.parameters.items {
            self.variable(variable);
            self.nullable
                .extend(property.filter(|written| written.is_nullable()).map(|_| variable.id));
            self.known.remove(&Slot::Local(variable.id));
        }
        function.body.iter().for_each(|body| self.block(body));
        (self.known, self.returns_strictly) = outside;
    }

    pub fn forget_members(&mut self) {
        self.known.retain(|slot| matches!(slot, Slot::Local(_)));
    }

    fn variable(&mut self, variable: &Variable) {
        let may_be_null = variable.value.as_ref().is_some_and(|value| {
            self.transfer(
                value,
                variable.declared.as_ref().is_some_and(|written| self.is_strict(written)),
            )
        });
        if variable.declared.as_ref().map_or(variable.is_inferred && may_be_null, Type::is_nullable)
        {
            self.nullable.insert(variable.id);
            self.assigned(
                Slot::Local(variable.id),
                &self.facts.get(variable.id).ty,
                variable.value.as_ref().filter(|_| !may_be_null),
            );
        }
    }

    /// Only a local of a built-in type is narrowed by what it is given.
    fn assigned(&mut self, slot: Slot, ty: &Ty, value: Option<&Expression>) {
        let is_present = value
            .map(|value| self.facts.ty(value))
            .is_some_and(|given| !given.is_dynamic() && *given != Ty::Null);
        if is_present && matches!(slot, Slot::Local(_)) && super::expressions::is_built_in(ty) {
            self.known.insert(slot);
        } else {
            self.known.remove(&slot);
        }
    }

    fn block(&mut self, block: &Block) {
        block.items.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Expression(value) => _ = self.value(value),
            StatementKind::Variable(variable) | StatementKind::Constant(variable) => {
                self.variable(variable)
            }
            StatementKind::Return(Some(value)) => _ = self.transfer(value, self.returns_strictly),
            StatementKind::Assign { target, operator, value } => {
                self.assignment(target, operator.is_some(), value)
            }
            StatementKind::If(branches) => {
                let mut ends = Vec::new();
                for branch in branches {
                    let [holds, fails] = match &branch.condition {
                        Some(condition) => self.condition(condition),
                        None => [self.known.clone(), Known::default()],
                    };
                    self.known = holds;
                    self.block(&branch.body);
                    let end = std::mem::replace(&mut self.known, fails);
                    ends.extend((!always_returns(&branch.body)).then_some(end));
                }
                ends.extend(
                    branches
                        .last()
                        .is_some_and(|last| last.condition.is_some())
                        .then(|| self.known.clone()),
                );
                self.known =
                    ends.into_iter().reduce(|one, other| both(&one, &other)).unwrap_or_default();
            }
            StatementKind::While { condition, body } => {
                self.forget_changed(statement);
                let before = self.known.clone();
                [self.known, _] = self.condition(condition);
                self.block(body);
                self.known = before;
            }
            StatementKind::For { variable, iterable, body } => {
                self.used(iterable);
                self.variable(variable);
                self.forget_changed(body);
                if self.facts.ty(iterable).is_object() || self.facts.ty(iterable).is_dynamic() {
                    self.forget_members();
                }
                let before = self.known.clone();
                self.block(body);
                self.known = before;
            }
            StatementKind::Match(choice) => {
                self.value(&choice.subject);
                let mut after = self.known.clone();
                for arm in &choice.arms.items {
                    let mut next = self.known.clone();
                    if let Some(guard) = &arm.guard {
                        let [holds, fails] = self.condition(guard);
                        (next, self.known) = (both(&next, &fails), holds);
                    }
                    self.block(&arm.body);
                    after = both(
                        &both(&after, &next),
                        if always_returns(&arm.body) { &next } else { &self.known },
                    );
                    self.known = next;
                }
                self.known = after;
            }
            _ => {}
        }
    }

    fn assignment(&mut self, target: &Expression, is_compound: bool, value: &Expression) {
        let (slot, ty) = (self.slot(target), self.facts.ty(target));
        let may_be_null = if is_compound {
            self.used(value);
            self.used(target);
            false
        } else {
            let may_be_null =
                self.transfer(value, !ty.is_dynamic() && !self.is_declared_nullable(target));
            self.value(target);
            may_be_null
        };
        self.forget_written(target);
        if let Some(slot) = slot.filter(|_| !is_compound && !may_be_null) {
            self.assigned(slot, ty, Some(value));
        }
    }

    /// A write to another instance's member may be one to this instance's.
    fn forget_written(&mut self, target: &Expression) {
        match self.facts.symbol(target) {
            gdts_sema::Symbol::Local(local) => self.known.retain(
                |slot| !matches!(slot, Slot::Local(own) | Slot::Field(own, _) if *own == local),
            ),
            gdts_sema::Symbol::Member(member) if !self.runs_code(target) => {
                self.known.retain(|slot| !matches!(slot, Slot::Member(own) | Slot::Field(_, own) if *own == member));
            }
            _ if self.runs_code(target) => self.forget_members(),
            _ => {}
        }
    }

    /// A later round of a loop sees what an earlier one has done.
    fn forget_changed(&mut self, repeated: &impl each::Tree) {
        each::statements(repeated, |statement| {
            if let StatementKind::Assign { target, .. } = &statement.kind {
                self.forget_written(target);
            }
        });
        if each::any(repeated, |part| self.runs_code(part)) {
            self.forget_members();
        }
    }
}
