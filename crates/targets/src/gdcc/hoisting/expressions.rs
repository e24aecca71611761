//! The statements for one expression.

use gdts_core_ir::*;
use gdts_project::Restriction;
use gdts_sema::{Symbol, Ty};

use super::Hoister;
use crate::gdcc::{operands, spelling};
use crate::syntax::{self, assign, call, declare, effect, method};

impl Hoister<'_, '_, '_, '_> {
    pub fn expression(&mut self, expression: &mut Expression) {
        let span = expression.span;
        if operands::needs_statements(self.pass.compilation, expression) {
            let declared = self.written(self.facts.ty(expression), span);
            let name = self.pass.names.fresh(match (&expression.kind, self.facts.ty(expression)) {
                (ExpressionKind::Conditional { .. }, _) => "choice",
                (_, Ty::Array(_)) => "array",
                (_, Ty::Dictionary(_)) => "dictionary",
                _ => "value",
            });
            let kind = std::mem::replace(&mut expression.kind, ExpressionKind::Name(name.clone()));
            self.build(
                Expression { id: expression.id, ..Expression::new(kind, span) },
                &name,
                declared,
            );
            expression.parenthesized = false;
            return;
        }
        let is_logical = expression.is_logical();
        match &mut expression.kind {
            ExpressionKind::Lambda(_) => self.lambda(expression, false),
            ExpressionKind::Binary { .. } if is_logical => self.short_circuit(expression),
            ExpressionKind::Binary { left, right, .. }
            | ExpressionKind::Index { object: left, index: right } => {
                self.operands(vec![left, right])
            }
            ExpressionKind::Member { object: inner, .. }
            | ExpressionKind::Unary { operand: inner, .. }
            | ExpressionKind::Await(inner)
            | ExpressionKind::Cast { value: inner, .. }
            | ExpressionKind::Test { value: inner, .. } => self.expression(inner),
            ExpressionKind::Call { callee, arguments } => {
                let connects = matches!(&callee.kind, ExpressionKind::Member { name, .. } | ExpressionKind::Name(name) if name == "connect");
                if connects && self.pass.forbids(Restriction::Lambda) {
                    arguments.items.iter_mut().for_each(|handler| self.lambda(handler, true));
                }
                self.operands(arguments.items.iter_mut().chain([&mut **callee]).collect());
            }
            ExpressionKind::Super { arguments, .. } => {
                self.operands(arguments.items.iter_mut().collect())
            }
            ExpressionKind::Array(items) => self.operands(items.items.iter_mut().collect()),
            ExpressionKind::Dictionary { entries, .. } => self.operands(
                entries
                    .items
                    .iter_mut()
                    .flat_map(|entry| [&mut entry.key, &mut entry.value])
                    .collect(),
            ),
            // Where the ternary is allowed and a branch needs statements, it has to go all the same.
            ExpressionKind::Conditional { condition, then, otherwise } => {
                if [then, otherwise].iter().any(|branch| self.holds_statements(branch)) {
                    let (name, declared) = (
                        self.pass.names.fresh("choice"),
                        self.written(self.facts.ty(expression), span),
                    );
                    self.build(
                        std::mem::replace(expression, Expression::name(name.clone(), span)),
                        &name,
                        declared,
                    );
                } else {
                    self.expression(condition);
                }
            }
            _ => {}
        }
    }

    fn holds_statements(&self, expression: &Expression) -> bool {
        each::any(expression, |part| operands::needs_statements(self.pass.compilation, part))
    }

    /// Rewrites operands, given in Godot's order. One that later statements could overtake is stored.
    pub fn operands(&mut self, operands: Vec<&mut Expression>) {
        let (program, facts) = (self.pass.program, self.facts);
        let last = operands.iter().rposition(|operand| self.holds_statements(operand));
        let Some(last) = last else {
            return operands.into_iter().for_each(|operand| self.expression(operand));
        };
        // For each operand: whether the statements of a later one read anything, and change anything.
        let mut later = vec![(false, false); operands.len()];
        for position in (0..last).rev() {
            let (next, (reads, changes)) = (&*operands[position + 1], later[position + 1]);
            let is_moved = self.holds_statements(next) || reads || changes;
            later[position] = (
                reads || is_moved && !operands::is_fixed(program, facts, next),
                changes || is_moved && operands::has_effects(program, facts, next),
            );
        }
        for (operand, (reads, changes)) in operands.into_iter().zip(later) {
            let is_overtaken = changes && !operands::is_fixed(program, facts, operand)
                || reads && operands::has_effects(program, facts, operand);
            let is_stored = is_overtaken
                && !operands::is_read_late(program, facts, operand)
                && !operands::needs_statements(self.pass.compilation, operand);
            self.expression(operand);
            if is_stored {
                self.store(operand);
            }
        }
    }

    fn store(&mut self, operand: &mut Expression) {
        let (name, span) = (self.pass.names.fresh("value"), operand.span);
        let declared = self.written(self.facts.ty(operand), span);
        let value = std::mem::replace(operand, Expression::name(name.clone(), span));
        self.above.push(declare(&name, declared, Some(value), span));
    }

    fn short_circuit(&mut self, expression: &mut Expression) {
        let span = expression.span;
        let ExpressionKind::Binary { operator, left, right, .. } = &mut expression.kind else {
            return;
        };
        self.expression(left);
        let mut needed = self.collect(|hoister| hoister.expression(right));
        if needed.is_empty() {
            return;
        }
        let (name, is_and) = (self.pass.names.fresh("holds"), *operator == BinaryOperator::And);
        let result = Expression::name(name.clone(), span);
        let [left, right] = [left, right]
            .map(|side| std::mem::take(&mut **side))
            .map(|side| if is_and { side } else { syntax::not(side) });
        needed.push(syntax::when(
            right,
            vec![assign(result.clone(), None, syntax::flag(is_and, span))],
        ));
        self.above.extend([
            declare(
                &name,
                Some(Type::named("bool", span)),
                Some(syntax::flag(!is_and, span)),
                span,
            ),
            syntax::when(left, needed),
        ]);
        (expression.kind, expression.parenthesized) = (result.kind, false);
    }

    /// Declares a variable, and gives it the value of a node that needs statements.
    pub fn build(&mut self, mut value: Expression, name: &Name, declared: Option<Type>) {
        let (span, facts) = (value.span, self.facts);
        let own = || Expression::name(name.clone(), span);
        let is_hoisted = operands::needs_statements(self.pass.compilation, &value);
        match std::mem::take(&mut value.kind) {
            ExpressionKind::Assertion { value, .. } => {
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
            ExpressionKind::Conditional { mut condition, then, otherwise } => {
                self.expression(&mut condition);
                let [then, otherwise] = [then, otherwise].map(|mut value| {
                    let mut body = self.collect(|hoister| hoister.expression(&mut value));
                    body.push(assign(own(), None, *value));
                    body
                });
                let branches = vec![
                    syntax::branch(Some(*condition), then, span),
                    syntax::branch(None, otherwise, span),
                ];
                self.above.extend([
                    declare(name, declared, None, span),
                    Statement::new(StatementKind::If(branches), span),
                ]);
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
            operands::is_read_late(program, facts, element)
                && !matches!(facts.symbol(element), Symbol::Local(_))
        };
        let has_moving_key = kind == "Dictionary"
            && elements.iter().step_by(2).any(|key| !operands::is_fixed(program, facts, key));
        let stores = (has_moving_key || elements.iter().any(is_field))
            && elements.iter().any(|element| operands::has_effects(program, facts, element));
        if stores {
            for element in &mut elements {
                let is_stored = !operands::is_fixed(program, facts, element)
                    && !operands::is_read_late(program, facts, element);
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
            && operands::is_read_late(self.pass.program, self.facts, &value)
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
            syntax::when(test, vec![assign(Expression::name(name.clone(), span), None, value)]),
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
        let test = syntax::binary(syntax::has_type(value, &constant), BinaryOperator::And, is_same);
        self.above.extend([
            declare(&sample, Some(target), None, span),
            declare(name, Some(Type::named("bool", span)), Some(test), span),
        ]);
    }
}
