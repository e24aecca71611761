//! Moves what only statements can say above the statement that holds it, in the order of evaluation.
//!
//! A pass says which nodes need statements, and gives them. [`Hoist`] finds the place for those: in
//! a loop's condition, an `elif`, a branch of a conditional or the right side of `and`. It stores
//! each operand that they would overtake.

use gdts_core_ir::*;
use gdts_sema::{Facts, Program};

use crate::{build, effects};

pub trait Hoist: Sized {
    fn program(&self) -> &Program<'_>;

    fn facts(&self) -> &Facts;

    /// What must run before the statement being rewritten.
    fn above(&mut self) -> &mut Vec<Statement>;

    /// Whether this very node can only be said with statements.
    fn needs_statements(&self, expression: &Expression) -> bool;

    /// Adds the statements of such a node to `above`, and leaves what stands for its value.
    fn expand(&mut self, expression: &mut Expression);

    fn fresh_name(&mut self, wanted: &str) -> Name;

    /// For a variable that holds this value.
    fn annotation(&self, value: &Expression) -> Option<Type>;

    /// Reports a place whose order cannot be kept.
    fn refuse(&mut self, span: Span, message: &str, hint: &str);

    /// Whether no code can change the value, and working it out changes nothing.
    fn is_fixed(&self, operand: &Expression) -> bool {
        effects::is_fixed(self.program(), self.facts(), operand)
    }

    /// Whether an operand that later statements overtake needs no storing all the same.
    fn may_be_overtaken(&self, operand: &Expression) -> bool {
        effects::is_read_late(self.program(), self.facts(), operand)
            || self.needs_statements(operand)
    }

    fn expression(&mut self, expression: &mut Expression) {
        walk_expression(self, expression);
    }

    /// A statement that has become `pass` is dropped for those above it.
    fn statement(&mut self, statement: &mut Statement) {
        walk_statement(self, statement);
    }

    fn block(&mut self, block: &mut Block) {
        for mut statement in std::mem::take(&mut block.items) {
            let mut above = self.collect(|pass| pass.statement(&mut statement));
            if above.is_empty() {
                block.items.push(statement);
                continue;
            }
            let kind = std::mem::replace(&mut statement.kind, StatementKind::Pass);
            above.extend(
                (!matches!(kind, StatementKind::Pass))
                    .then(|| Statement::new(kind, statement.span)),
            );
            replace(statement, above, &mut block.items);
        }
    }

    /// The statements that `work` needs run first.
    fn collect(&mut self, work: impl FnOnce(&mut Self)) -> Vec<Statement> {
        let outside = std::mem::take(self.above());
        work(self);
        std::mem::replace(self.above(), outside)
    }

    fn holds_statements(&self, expression: &Expression) -> bool {
        each::any(expression, |part| self.needs_statements(part))
    }

    /// Rewrites operands, given in the order of evaluation. One that later statements could
    /// overtake is stored.
    fn operands(&mut self, operands: Vec<&mut Expression>) {
        let last = operands.iter().rposition(|operand| self.holds_statements(operand));
        let Some(last) = last else {
            return operands.into_iter().for_each(|operand| self.expression(operand));
        };
        let (program, facts) = (self.program(), self.facts());
        let mut are_stored = vec![false; operands.len()];
        // Whether the statements of a later operand read anything, and change anything.
        let (mut reads, mut changes) = (false, false);
        for position in (0..last).rev() {
            let (operand, next) = (&*operands[position], &*operands[position + 1]);
            let is_moved = self.holds_statements(next) || reads || changes;
            reads |= is_moved && !self.is_fixed(next);
            changes |= is_moved && effects::has_effects(program, facts, next);
            let is_overtaken = changes && !self.is_fixed(operand)
                || reads && effects::has_effects(program, facts, operand);
            are_stored[position] = is_overtaken && !self.may_be_overtaken(operand);
        }
        for (operand, is_stored) in operands.into_iter().zip(are_stored) {
            self.expression(operand);
            if is_stored {
                self.store(operand);
            }
        }
    }

    /// Works an operand out now, and leaves a variable in its place.
    fn store(&mut self, operand: &mut Expression) {
        let (name, declared, span) =
            (self.fresh_name("value"), self.annotation(operand), operand.span);
        let value = std::mem::replace(operand, Expression::name(name.clone(), span));
        self.above().push(build::declare(&name, declared, Some(value), span));
    }

    /// Declares a variable, and gives it the value of a conditional by way of an `if`.
    fn choose(&mut self, parts: [Expression; 3], name: &Name, declared: Option<Type>, span: Span) {
        let [mut condition, then, otherwise] = parts;
        self.expression(&mut condition);
        let [then, otherwise] = [then, otherwise].map(|mut value| {
            let mut body = self.collect(|pass| pass.expression(&mut value));
            body.push(build::assign(Expression::name(name.clone(), span), None, value));
            body
        });
        self.above().extend([
            build::declare(name, declared, None, span),
            build::either(condition, then, otherwise, span),
        ]);
    }
}

/// Lambdas are not entered, since their statements stay their own.
pub fn walk_expression(pass: &mut impl Hoist, expression: &mut Expression) {
    if pass.needs_statements(expression) {
        return pass.expand(expression);
    }
    let is_logical = expression.is_logical();
    match &mut expression.kind {
        ExpressionKind::Binary { .. } if is_logical => short_circuit(pass, expression),
        ExpressionKind::Binary { left, right, .. }
        | ExpressionKind::Index { object: left, index: right } => pass.operands(vec![left, right]),
        ExpressionKind::Member { object: inner, .. }
        | ExpressionKind::Unary { operand: inner, .. }
        | ExpressionKind::Await(inner)
        | ExpressionKind::Cast { value: inner, .. }
        | ExpressionKind::Test { value: inner, .. } => pass.expression(inner),
        ExpressionKind::Call { callee, arguments } => {
            pass.operands(arguments.items.iter_mut().chain([&mut **callee]).collect());
        }
        ExpressionKind::Super { arguments, .. } => {
            pass.operands(arguments.items.iter_mut().collect())
        }
        ExpressionKind::Array(items) => pass.operands(items.items.iter_mut().collect()),
        ExpressionKind::Dictionary { entries, .. } => pass.operands(
            entries.items.iter_mut().flat_map(|entry| [&mut entry.key, &mut entry.value]).collect(),
        ),
        ExpressionKind::Conditional { condition, then, otherwise } => {
            if !pass.holds_statements(then) && !pass.holds_statements(otherwise) {
                return pass.expression(condition);
            }
            let parts = [condition, then, otherwise].map(|part| std::mem::take(&mut **part));
            let (name, declared) = (pass.fresh_name("choice"), pass.annotation(expression));
            pass.choose(parts, &name, declared, expression.span);
            *expression = Expression::name(name, expression.span);
        }
        _ => {}
    }
}

pub fn walk_statement(pass: &mut impl Hoist, statement: &mut Statement) {
    let span = statement.span;
    match &mut statement.kind {
        StatementKind::Expression(value) | StatementKind::Return(Some(value)) => {
            pass.expression(value)
        }
        StatementKind::Variable(variable) => {
            variable.value.iter_mut().for_each(|value| pass.expression(value))
        }
        StatementKind::Assign { target, value, .. } => assignment(pass, target, value),
        StatementKind::If(all) => branches(pass, all),
        StatementKind::While { condition, body } => {
            let mut test = pass.collect(|pass| pass.expression(condition));
            pass.block(body);
            if !test.is_empty() {
                let condition = std::mem::replace(&mut **condition, build::flag(true, span));
                test.push(build::when(
                    build::not(condition),
                    vec![Statement::new(StatementKind::Break, span)],
                ));
                body.prepend_outside(test);
            }
        }
        StatementKind::For { iterable, body, .. } => {
            pass.expression(iterable);
            pass.block(body);
        }
        StatementKind::Match(choice) => {
            pass.expression(&mut choice.subject);
            choice.arms.items.iter_mut().for_each(|arm| pass.block(&mut arm.body));
        }
        _ => {}
    }
}

fn short_circuit(pass: &mut impl Hoist, expression: &mut Expression) {
    let span = expression.span;
    let ExpressionKind::Binary { operator, left, right, .. } = &mut expression.kind else { return };
    pass.expression(left);
    let mut needed = pass.collect(|pass| pass.expression(right));
    if needed.is_empty() {
        return;
    }
    let (name, is_and) = (pass.fresh_name("holds"), *operator == BinaryOperator::And);
    let result = Expression::name(name.clone(), span);
    let [left, right] = [left, right]
        .map(|side| std::mem::take(&mut **side))
        .map(|side| if is_and { side } else { build::not(side) });
    needed.push(build::when(
        right,
        vec![build::assign(result.clone(), None, build::flag(is_and, span))],
    ));
    let declared = Some(Type::named("bool", span));
    pass.above().extend([
        build::declare(&name, declared, Some(build::flag(!is_and, span)), span),
        build::when(left, needed),
    ]);
    (expression.kind, expression.parenthesized) = (result.kind, false);
}

/// Godot works out the target's object, then the value, and then the target's last key.
fn assignment(pass: &mut impl Hoist, target: &mut Expression, value: &mut Expression) {
    let (object, key) = match &mut target.kind {
        ExpressionKind::Member { object, .. } => (object, None),
        ExpressionKind::Index { object, index } => (object, Some(&mut **index)),
        _ => return pass.expression(value),
    };
    let ty = pass.facts().ty(object);
    let (is_shared, id, span) = (ty.is_object() || ty.is_container(), object.id, object.span);
    pass.operands([&mut **object, value].into_iter().chain(key).collect());
    // A copy of a value would take the assignment in its place.
    if object.id != id && !is_shared {
        pass.refuse(
            span,
            "the value needs statements of its own, which would run before this target is read",
            "store the value in a variable first",
        );
    }
}

/// An `elif` whose condition needs statements becomes an `if` in an `else`.
fn branches(pass: &mut impl Hoist, branches: &mut Vec<Branch>) {
    let mut splits = Vec::new();
    for (position, branch) in branches.iter_mut().enumerate() {
        let mut above = pass.collect(|pass| {
            branch.condition.iter_mut().for_each(|condition| pass.expression(condition))
        });
        pass.block(&mut branch.body);
        if position == 0 {
            pass.above().append(&mut above);
        }
        splits.extend((!above.is_empty()).then_some((position, above)));
    }
    if splits.len() > MAX_NESTING / 2 {
        return pass.refuse(
            branches[0].span,
            "too many of these conditions need statements of their own",
            "work their operands out above the `if`",
        );
    }
    for (position, mut above) in splits.into_iter().rev() {
        let mut rest = branches.split_off(position);
        let (span, trivia) = (rest[0].span, std::mem::take(&mut rest[0].trivia));
        above.push(Statement::new(StatementKind::If(rest), span));
        branches.push(Branch { trivia, ..build::branch(None, above, span) });
    }
}

/// Puts statements in the place of one, below its comments.
pub fn replace(mut old: Statement, mut new: Vec<Statement>, block: &mut Vec<Statement>) {
    if new.is_empty() {
        new.push(Statement::new(StatementKind::Pass, old.span));
    }
    let mut comments = old.trivia.take_comments();
    comments.append(&mut new[0].trivia.leading);
    (new[0].trivia.leading, new[0].trivia.blank_before) = (comments, old.trivia.blank_before);
    new[0].annotations.splice(..0, old.annotations);
    block.append(&mut new);
}
