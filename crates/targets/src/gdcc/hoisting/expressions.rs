//! The statements for one expression.

use gdts_core_ir::*;
use gdts_rewrite::hoist::Hoist;
use gdts_sema::{Symbol, Ty};

use super::Hoister;
use crate::gdcc::spelling;
use gdts_rewrite::build::{self, assign, call, declare, effect, method};
use gdts_rewrite::effects;

impl Hoister<'_, '_, '_, '_> {
    /// Declares a variable, and gives it the value of a node that needs statements.
    pub fn build(&mut self, mut value: Expression, name: &Name, declared: Option<Type>) {
        let (span, facts) = (value.span, self.facts);
        let own = || Expression::name(name.clone(), span);
        let is_hoisted = self.pass.compilation.needs_statements(&value);
        match std::mem::take(&mut value.kind) {
            ExpressionKind::ReadOnly(value) => {
                self.build(*value, name, declared);
                self.above.push(effect(method(own(), "make_read_only", Vec::new())));
            }
            ExpressionKind::Array(items) if is_hoisted => {
                let items = self.elements(name, declared, "Array", items.items);
                self.above.extend(
                    items.into_iter().map(|item| effect(method(own(), "push_back", vec![item]))),
                );
            }
            ExpressionKind::Dictionary { entries, .. } if is_hoisted => {
                let parts =
                    entries.items.into_iter().flat_map(|entry| [entry.key, entry.value]).collect();
                let mut parts = self.elements(name, declared, "Dictionary", parts).into_iter();
                while let Some((key, value)) = parts.next().zip(parts.next()) {
                    self.above.push(assign(own().index(key), None, value));
                }
            }
            ExpressionKind::Conditional { condition, then, otherwise } => {
                self.choose([*condition, *then, *otherwise], name, declared, span);
            }
            ExpressionKind::Cast { value, target }
                if facts.get(target.id).ty.is_container()
                    && matches!(
                        value.kind,
                        ExpressionKind::Array(_) | ExpressionKind::Dictionary { .. }
                    ) =>
            {
                self.build(*value, name, Some(*target));
            }
            ExpressionKind::Cast { value, target } => self.cast(*value, *target, name),
            ExpressionKind::Test { value, target, .. } => self.test_elements(*value, *target, name),
            kind => {
                value.kind = kind;
                self.expression(&mut value);
                self.above.push(declare(name, declared, Some(value), span));
            }
        }
    }

    /// Declares an empty container, and returns its elements, ready to be added one by one.
    fn elements(
        &mut self,
        name: &Name,
        declared: Option<Type>,
        kind: &str,
        mut elements: Vec<Expression>,
    ) -> Vec<Expression> {
        let (program, facts) = (self.pass.program, self.facts);
        let span = declared
            .as_ref()
            .map(|declared| declared.span)
            .or(elements.first().map(|first| first.span))
            .unwrap_or_default();
        // A literal reads a field after all else, and an assignment reads its key after its value.
        let is_field = |element: &Expression| {
            effects::is_read_late(program, facts, element)
                && !matches!(facts.symbol(element), Symbol::Local(_))
        };
        let has_moving_key = kind == "Dictionary"
            && elements.iter().step_by(2).any(|key| !effects::is_fixed(program, facts, key));
        let stores = (has_moving_key || elements.iter().any(is_field))
            && elements.iter().any(|element| effects::has_effects(program, facts, element));
        if stores {
            for element in &mut elements {
                let is_stored = !effects::is_fixed(program, facts, element)
                    && !effects::is_read_late(program, facts, element);
                self.expression(element);
                if is_stored {
                    self.store(element);
                }
            }
        } else {
            self.operands(elements.iter_mut().collect());
        }
        // `Array()` has no type for its elements, and a typed variable starts empty.
        let is_typed = declared.as_ref().is_some_and(|declared| !declared.is_named(kind));
        let mut declaration =
            declare(name, declared, (!is_typed).then(|| call(kind, Vec::new(), span)), span);
        declaration
            .trivia
            .leading
            .extend(elements.iter_mut().flat_map(|element| element.trivia.take_comments()));
        self.above.push(declaration);
        elements.into_iter().map(|element| Expression { parenthesized: false, ..element }).collect()
    }

    /// Stores a value without its type, so that it may cross to any other.
    fn dynamic(&mut self, mut value: Expression) -> Expression {
        if self.facts.ty(&value).is_dynamic()
            && effects::is_read_late(self.pass.program, self.facts, &value)
        {
            return value;
        }
        self.expression(&mut value);
        value.id = NodeId::NONE;
        self.store(&mut value);
        value
    }

    fn cast(&mut self, mut value: Expression, target: Type, name: &Name) {
        let (span, ty) = (value.span, &self.facts.get(target.id).ty);
        let TypeKind::Named { path, .. } = &target.kind else { return };
        if *ty == Ty::Variant {
            self.expression(&mut value);
            return self.above.push(declare(name, Some(target), Some(value), span));
        }
        let value = self.dynamic(value);
        if !ty.is_object() {
            return self.above.push(declare(name, Some(target), Some(value), span));
        }
        let test = call("is_instance_of", vec![value.clone(), Expression::path(path, span)], span);
        let null = Expression::new(ExpressionKind::Null, span);
        self.above.extend([
            declare(name, Some(target), Some(null), span),
            build::when(test, vec![assign(Expression::name(name.clone(), span), None, value)]),
        ]);
    }

    /// `value is Array[int]`.
    fn test_elements(&mut self, value: Expression, target: Type, name: &Name) {
        let span = value.span;
        let constant = spelling::type_constant(self.pass.program, &self.facts.get(target.id).ty)
            .unwrap_or_default();
        let (value, sample) = (self.dynamic(value), self.pass.names.fresh("sample"));
        let is_same =
            method(value.clone(), "is_same_typed", vec![Expression::name(sample.clone(), span)]);
        let test = build::binary(build::has_type(value, &constant), BinaryOperator::And, is_same);
        self.above.extend([
            declare(&sample, Some(target), None, span),
            declare(name, Some(Type::named("bool", span)), Some(test), span),
        ]);
    }
}
