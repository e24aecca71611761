//! Which expressions may be `null`, and where that is unsafe.

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_sema::{Role, Symbol, Ty};

use super::narrowing::{Known, Narrower, Slot, both};
use crate::callees;

/// Neither an object nor an enum.
pub fn is_built_in(ty: &Ty) -> bool {
    !matches!(ty, Ty::Enum(_)) && ty.built_in_name().is_some()
}

impl Narrower<'_, '_> {
    fn has_accessors(&self, expression: &Expression) -> bool {
        let Symbol::Member(member) = self.facts.symbol(expression) else { return false };
        self.program.member(member).field().is_some_and(|field| !field.accessors.items.is_empty())
    }

    /// What a guard on this expression would narrow.
    pub fn slot(&self, expression: &Expression) -> Option<Slot> {
        let member = match self.facts.symbol(expression) {
            Symbol::Local(local) => return Some(Slot::Local(local)),
            Symbol::Member(member) if !self.has_accessors(expression) => member,
            _ => return None,
        };
        let is_static = self.program.member(member).role == Role::Field { is_static: true };
        match &expression.kind {
            ExpressionKind::Member { object, .. } if !object.is_this() && !is_static => {
                match self.facts.symbol(object) {
                    Symbol::Local(local) => Some(Slot::Field(local, member)),
                    _ => None,
                }
            }
            _ => Some(Slot::Member(member)),
        }
    }

    pub fn is_declared_nullable(&self, expression: &Expression) -> bool {
        match self.facts.symbol(expression) {
            Symbol::Local(local) => self.nullable.contains(&local),
            Symbol::Member(member) => self
                .program
                .member(member)
                .variable()
                .and_then(|field| field.declared.as_ref())
                .is_some_and(Type::is_nullable),
            _ => false,
        }
    }

    /// Whether this very node may run a script's code.
    pub fn runs_code(&self, expression: &Expression) -> bool {
        match (&expression.kind, self.facts.symbol(expression)) {
            (
                ExpressionKind::Call { .. }
                | ExpressionKind::Super { .. }
                | ExpressionKind::Await(_),
                _,
            ) => true,
            (_, Symbol::Engine(owner, member)) => {
                !owner.is_value && member.kind == EngineKind::Property
            }
            (
                ExpressionKind::Member { object, .. } | ExpressionKind::Index { object, .. },
                Symbol::Unresolved,
            ) => self.facts.ty(object).is_object() || self.facts.ty(object).is_dynamic(),
            _ => self.has_accessors(expression),
        }
    }

    /// A value that goes into a place. Returns whether it may be `null`.
    pub fn transfer(&mut self, value: &Expression, is_strict: bool) -> bool {
        let may_be_null = self.value(value);
        self.found.extend(
            (may_be_null && is_strict)
                .then_some((value.span, "this may be `null`, and goes where that is not allowed")),
        );
        may_be_null
    }

    /// A value that is computed with, read from or iterated over.
    pub fn used(&mut self, value: &Expression) {
        let may_be_null = self.value(value);
        self.report_use(value, may_be_null);
    }

    fn report_use(&mut self, value: &Expression, may_be_null: bool) {
        self.found.extend(
            (may_be_null && is_built_in(self.facts.ty(value)))
                .then_some((value.span, "this may be `null` here")),
        );
    }

    /// Works operands out, and says of each whether it may be `null` once all of them have been.
    fn operands(&mut self, operands: &[&Expression]) -> Vec<bool> {
        let early: Vec<_> = operands.iter().map(|operand| self.value(operand)).collect();
        operands
            .iter()
            .zip(early)
            .map(|(operand, early)| early || self.is_open(operand) && self.slot(operand).is_some())
            .collect()
    }

    fn is_open(&self, expression: &Expression) -> bool {
        self.is_declared_nullable(expression)
            && !self.slot(expression).is_some_and(|slot| self.known.contains(&slot))
    }

    /// Returns whether the value may be `null` by its type.
    pub fn value(&mut self, expression: &Expression) -> bool {
        use BinaryOperator::{Equal, NotEqual};
        let mut may_be_null = false;
        match &expression.kind {
            ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } => {
                self.value(operand);
            }
            ExpressionKind::Binary { .. } if expression.is_logical() => {
                let [holds, fails] = self.condition(expression);
                self.known = both(&holds, &fails);
            }
            ExpressionKind::Binary { operator: Equal | NotEqual, left, right, .. } => {
                drop(self.operands(&[left, right]))
            }
            ExpressionKind::Binary { left, right, .. }
            | ExpressionKind::Index { object: left, index: right } => {
                let is_key = matches!(expression.kind, ExpressionKind::Index { .. })
                    && matches!(self.facts.ty(left), Ty::Dictionary(_) | Ty::Variant);
                let open = self.operands(&[left, right]);
                self.report_use(left, open[0]);
                self.report_use(right, open[1] && !is_key);
            }
            ExpressionKind::Unary { operand: inner, .. }
            | ExpressionKind::Member { object: inner, .. } => self.used(inner),
            ExpressionKind::Call { callee, arguments } => {
                may_be_null = self.call(expression, Some(callee), &arguments.items)
            }
            ExpressionKind::Super { arguments, .. } => {
                may_be_null = self.call(expression, None, &arguments.items)
            }
            ExpressionKind::Conditional { condition, then, otherwise } => {
                let ends = self.condition(condition).into_iter().zip([then, otherwise]).map(
                    |(known, value)| {
                        self.known = known;
                        may_be_null |= self.value(value);
                        self.known.clone()
                    },
                );
                let ends: Vec<_> = ends.collect();
                self.known = both(&ends[0], &ends[1]);
            }
            ExpressionKind::Await(inner) => may_be_null = self.value(inner),
            ExpressionKind::Cast { value, .. } | ExpressionKind::Test { value, .. } => {
                self.value(value);
            }
            ExpressionKind::Array(items) => {
                items.items.iter().for_each(|item| _ = self.value(item))
            }
            ExpressionKind::Dictionary { entries, .. } => entries
                .items
                .iter()
                .for_each(|entry| drop(self.operands(&[&entry.key, &entry.value]))),
            ExpressionKind::Lambda(function) => self.function(function, None),
            _ => {}
        }
        may_be_null |= self.is_open(expression);
        if self.runs_code(expression) {
            self.forget_members();
        }
        may_be_null
    }

    fn call(
        &mut self,
        call: &Expression,
        callee: Option<&Expression>,
        arguments: &[Expression],
    ) -> bool {
        let program = self.program;
        let function = callees::called(program, self.facts, call)
            .and_then(|called| program.member(called).function());
        let open = self.operands(&arguments.iter().collect::<Vec<_>>());
        for (position, (argument, slot)) in
            arguments.iter().zip(callees::parameters(program, self.facts, call)).enumerate()
        {
            let declared = function.and_then(|function| {
                function.parameters.items.get(position)?.variable.declared.as_ref()
            });
            if open[position] && !slot.is_dynamic() && !declared.is_some_and(Type::is_nullable) {
                self.found.push((
                    argument.span,
                    "this may be `null`, and the parameter does not allow that",
                ));
            }
        }
        if let Some(ExpressionKind::Member { object, .. }) = callee.map(|callee| &callee.kind) {
            self.used(object);
        }
        function.and_then(|function| function.returns.as_ref()).is_some_and(Type::is_nullable)
    }

    /// What is known if a condition holds, and if it fails.
    pub fn condition(&mut self, condition: &Expression) -> [Known; 2] {
        use BinaryOperator::{And, Equal, NotEqual, Or};
        let is_null = |side: &Expression| matches!(side.kind, ExpressionKind::Null);
        let (tested, outcome) = match &condition.kind {
            ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } => {
                let [holds, fails] = self.condition(operand);
                return [fails, holds];
            }
            ExpressionKind::Binary { operator: operator @ (And | Or), left, right, .. } => {
                let [holds, fails] = self.condition(left);
                let decided;
                (self.known, decided) =
                    if *operator == And { (holds, fails) } else { (fails, holds) };
                let [holds, fails] = self.condition(right);
                return if *operator == And {
                    [holds, both(&fails, &decided)]
                } else {
                    [both(&holds, &decided), fails]
                };
            }
            ExpressionKind::Binary {
                operator: operator @ (Equal | NotEqual), left, right, ..
            } if is_null(left) || is_null(right) => {
                (if is_null(left) { &**right } else { left }, usize::from(*operator == Equal))
            }
            _ => (condition, 0),
        };
        self.value(condition);
        let mut outcomes = [self.known.clone(), self.known.clone()];
        outcomes[outcome].extend(self.slot(tested));
        outcomes
    }
}
