//! Names, members, and the expressions that need no file of their own.

use gdts_core_ir::*;
use gdts_sema::{MemberId, Role, Symbol, Ty};

use super::{Evaluation, Reflection, Seen};
use crate::cells::{self, Cell, Routine};
use crate::uses::{self, Use};
use crate::value::{Atom, Callee, Types, Value};

/// A name that more classes have says too little about an object.
const MOST_SUBCLASSES: usize = 8;

impl Evaluation<'_, '_> {
    pub fn expression(&mut self, expression: &Expression) -> Seen {
        let seen = self.effect(expression);
        // Godot refuses to take a value from a call that it knows to give none yet.
        self.suspect_unless(|_| {
            !seen.value.types().iter().any(|ty| matches!(ty, Ty::Void | Ty::Promise(_)))
        });
        seen
    }

    /// An expression whose value may be thrown away.
    pub fn effect(&mut self, expression: &Expression) -> Seen {
        let plain = || Value::of(self.facts.ty(expression));
        let seen = match &expression.kind {
            _ if Self::is_test(expression) => {
                self.condition(expression);
                Value::of(&Ty::BOOL).into()
            }
            ExpressionKind::Name(_) => {
                self.symbol(self.facts.symbol(expression), self.facts.ty(expression))
            }
            ExpressionKind::This => self.this().into(),
            ExpressionKind::GetNode(path) => self.own_node(path).into(),
            ExpressionKind::Member { object, name, .. } => {
                let owner = self.expression(object);
                self.note_member(expression, &owner, name, None);
                self.get_member(&owner.value, name)
            }
            ExpressionKind::Index { object, index } => {
                let (owner, key) = (self.expression(object), self.expression(index));
                self.note_index(&owner, &key);
                let name = self.constant_text(index).map(Name::from);
                if name.is_none() && self.world.is_proving {
                    self.reflect(Reflection::Methods, &owner.value.known());
                }
                self.take(&owner.value, name.as_deref())
            }
            ExpressionKind::Call { callee, arguments } => {
                self.call(expression, callee, &arguments.items)
            }
            ExpressionKind::Super { method, arguments } => {
                self.super_call(expression, method.as_ref(), &arguments.items)
            }
            ExpressionKind::Unary { operator, operand, .. } => {
                let seen = self.expression(operand);
                self.sign(*operator, &seen).into()
            }
            ExpressionKind::Binary { operator, left, right, .. } => {
                let (left, right) = (self.expression(left), self.expression(right));
                self.operation(*operator, &left, &right, expression.id).into()
            }
            ExpressionKind::Conditional { condition, then, otherwise } => {
                let (before, mut seen) = (self.flow.clone(), Seen::default());
                for (flow, branch) in self.condition(condition).into_iter().zip([then, otherwise]) {
                    self.flow = flow;
                    seen.join(self.expression(branch));
                }
                self.flow = before;
                self.suspect_unless(|_| seen.value.types().len() < 2 && !seen.value.may_be_null());
                seen
            }
            ExpressionKind::Cast { value, target } => {
                let (seen, target) = (self.expression(value), &self.facts.get(target.id).ty);
                self.suspect_unless(|_| {
                    seen.value.types().iter().all(|ty| {
                        ty == target || ty.is_numeric() && [Ty::INT, Ty::FLOAT].contains(target)
                    })
                });
                if target.is_dynamic() { seen.value } else { self.passing(&seen.value, target) }
                    .into()
            }
            ExpressionKind::Await(awaited) => {
                let seen = self.effect(awaited);
                self.awaited(seen)
            }
            ExpressionKind::Array(items) => self.array(expression.id, &items.items).into(),
            ExpressionKind::Dictionary { entries, .. } => {
                self.dictionary(expression.id, &entries.items).into()
            }
            ExpressionKind::Lambda(function) => {
                let routine = Routine::Lambda(self.site(expression.id));
                let inside = self.flow.in_lambda();
                let outer = std::mem::replace(&mut self.flow, inside);
                self.function(function, routine);
                self.flow = outer;
                self.function_value(routine, function.parameters.items.len()).into()
            }
            _ => plain().into(),
        };
        self.narrowed(expression, seen)
    }

    pub fn this(&self) -> Value {
        Value::of(&Ty::Script(self.program.member(self.unit.id).class))
    }

    /// The text of a literal, or of a constant that is one.
    pub fn constant_text<'e>(&'e self, expression: &'e Expression) -> Option<&'e str> {
        let literal = match self.facts.symbol(expression) {
            Symbol::Member(member) if self.program.member(member).role == Role::Constant => {
                self.program.member(member).variable()?.value.as_ref()?
            }
            _ => expression,
        };
        match &literal.kind {
            ExpressionKind::Text { value, .. } => Some(value),
            _ => None,
        }
    }

    fn function_value(&mut self, routine: Routine, count: usize) -> Value {
        let value = Value::atom(Atom::Function(Callee { routine, count }));
        if self.world.is_proving {
            self.escape(&value);
        }
        value
    }

    /// `ty` is what analysis has for the symbol.
    fn symbol(&mut self, symbol: Symbol, ty: &Ty) -> Seen {
        match symbol {
            Symbol::Local(local) => {
                let Some(local) = self.locals.get(&local).cloned() else {
                    return Value::open().into();
                };
                let mut seen = self.load(&local.slot);
                if let Some(sources) = local.sources.filter(|_| local.slot.stated.is_none()) {
                    if self.world.is_proving {
                        self.trail.extend(sources.iter().cloned());
                    }
                    seen.origins = sources.into();
                }
                seen
            }
            Symbol::Member(member) => self.member_value(member, ty),
            Symbol::Engine(owner, property) if owner.name == "Node" && property.name == "owner" => {
                self.owner_node(&self.this()).into()
            }
            _ => Value::of(ty).into(),
        }
    }

    fn member_value(&mut self, member: MemberId, ty: &Ty) -> Seen {
        let info = self.program.member(member);
        match (info.role, self.field_slot(member)) {
            _ if !self.world.is_followed(member) => Value::of(ty).unproven().into(),
            (Role::Constant, Some(slot)) if ty.is_container() || ty.is_dynamic() => {
                self.load(&slot).value.into()
            }
            (Role::Field { .. }, Some(slot)) => self.load(&slot),
            (Role::Method { .. }, _) => {
                let count = info.node.map_or(0, |node| cells::parameters(node).len());
                self.function_value(self.world.routine(member), count).into()
            }
            (Role::Signal, _) => Value::atom(Atom::Signal(member)).into(),
            _ => Value::of(ty).into(),
        }
    }

    /// What a name means on a value of a type, or else in each subclass that has it.
    pub fn members(&mut self, owner: &Ty, name: &str, is_call: bool) -> Vec<(Symbol, Ty)> {
        let own = self.program.access(owner, name, is_call);
        if own.0 != Symbol::Unresolved || !owner.erased().is_class() {
            return vec![own];
        }
        let subclasses = self.world.subclasses_with(owner, name);
        let is_followed = self.world.is_proving || subclasses.len() <= MOST_SUBCLASSES;
        let found = subclasses
            .iter()
            .take_while(|_| is_followed)
            .map(|class| self.program.access(class, name, is_call));
        // A script may make up members with `_get`.
        let is_unknown = subclasses.is_empty() || !is_followed || self.world.is_proving;
        found.chain(is_unknown.then_some((Symbol::Unresolved, Ty::Variant))).collect()
    }

    /// The types among a value's that a member is looked up in. Code does not reach it on the others.
    pub fn owners(&self, owner: &Value, name: &str, is_call: bool) -> Types {
        let types = owner.types();
        if types.len() < 2 || self.world.is_proving {
            return types;
        }
        let may_have = |ty: &Ty| {
            !ty.erased().is_class()
                || self.program.access(ty, name, is_call).0 != Symbol::Unresolved
                || !self.world.subclasses_with(ty, name).is_empty()
        };
        let having: Types = types.iter().filter(|ty| may_have(ty)).cloned().collect();
        if having.is_empty() { types } else { having }
    }

    pub fn get_member(&mut self, owner: &Value, name: &Name) -> Seen {
        let mut seen = Seen::from(owner.emptied());
        if owner.is_open
            && let Some(member) = self.only_member(name)
        {
            // It may as well be a key of a dictionary.
            seen.value.join(&self.member_value(member, &self.program.member_type(member)).value);
        }
        for ty in self.owners(owner, name, false) {
            if matches!(ty, Ty::Dictionary(_)) {
                let own = owner.clone().filtered(|atom| atom.ty().as_ref() == Some(&ty));
                seen.join(self.take(&own, Some(name)));
                continue;
            }
            for (symbol, ty) in self.members(&ty, name, false) {
                seen.join(match symbol {
                    Symbol::Member(member) => self.member_value(member, &ty),
                    Symbol::Engine(class, _) if class.name == "Node" && name == "owner" => {
                        self.owner_node(owner).into()
                    }
                    _ => Value::of(&ty).into(),
                });
            }
        }
        seen
    }

    /// The member that a name must mean on any object, since no other class has one.
    pub fn only_member(&self, name: &str) -> Option<MemberId> {
        let classes = self.program.classes_declaring(name);
        let first = self.program.own_member(*classes.first()?, name)?;
        let family = self.world.family(first);
        let is_only = classes.len() == family.len().max(1)
            && self.program.api.classes_declaring(name).next().is_none();
        let root = match self.world.routine(first) {
            Routine::Member(root) => root,
            Routine::Lambda(_) => first,
        };
        (is_only && !self.world.is_proving).then_some(root)
    }

    /// `access` is `owner.name`, which is called with so many `arguments` or not at all.
    pub fn note_member(
        &mut self,
        access: &Expression,
        owner: &Seen,
        name: &Name,
        arguments: Option<usize>,
    ) {
        self.note(owner, Use::Member(name.clone(), arguments));
        if self.world.is_proving {
            let types = owner.value.types();
            self.suspect_unless(|this| {
                types.iter().all(|ty| this.is_plain_member(ty, name, arguments))
            });
        } else if self.facts.symbol(access) == Symbol::Unresolved
            && !owner.value.is_open
            && let types = owner.value.types()
            && !types.is_empty()
            && types.iter().all(|ty| ty.erased().is_class())
        {
            self.outcome.findings.objects.push((
                access.span,
                name.clone(),
                arguments,
                types.into_vec(),
            ));
        }
    }

    /// Godot calls the engine's method straight away where it knows the class, and passes over a script's of that name.
    fn is_plain_member(&self, owner: &Ty, name: &str, arguments: Option<usize>) -> bool {
        let is_hidden = owner.is_class()
            && !self.program.classes_declaring(name).is_empty()
            && self
                .program
                .ancestry(owner)
                .any(|class| matches!(class, Ty::Engine(class) if class.member(name).is_some()));
        !is_hidden && uses::has_member(self.program, owner, name, arguments)
    }

    pub fn reflect(&mut self, reflection: Reflection, owner: &Value) {
        if self.world.is_proving {
            self.outcome.findings.reflected.push((reflection, owner.clone()));
        }
    }

    fn awaited(&mut self, seen: Seen) -> Seen {
        let mut value = seen.value.emptied();
        for atom in seen.value.atoms() {
            match atom {
                Atom::Signal(signal) => value.join(&match self
                    .program
                    .member(*signal)
                    .node
                    .map_or(0, |node| cells::parameters(node).len())
                {
                    1 => self.read(&Cell::Parameter(Routine::Member(*signal), 0)).unproven(),
                    _ => Value::open(),
                }),
                Atom::Plain(ty @ (Ty::Signal(_) | Ty::Value("Signal") | Ty::Promise(_))) => {
                    value.join(&Value::of(&ty.awaited()).unproven())
                }
                _ => value.add(atom.clone()),
            }
        }
        Seen { value, origins: seen.origins }
    }
}
