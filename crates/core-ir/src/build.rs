//! Builds the nodes of a rewrite. Each takes the place in the source of what it is made from.

use crate::*;

pub fn call(function: &str, arguments: Vec<Expression>, span: Span) -> Expression {
    Expression::name(function, span).call(arguments)
}

pub fn method(object: Expression, name: &str, arguments: Vec<Expression>) -> Expression {
    object.member(name).call(arguments)
}

pub fn flag(value: bool, span: Span) -> Expression {
    Expression::new(ExpressionKind::Bool(value), span)
}

pub fn not(operand: Expression) -> Expression {
    let span = operand.span;
    let parenthesized = operand.is_operation();
    Expression::unary(UnaryOperator::Not, Expression { parenthesized, ..operand }, span)
}

pub fn binary(left: Expression, operator: BinaryOperator, right: Expression) -> Expression {
    Expression::binary(operator, left, right, Spelling::Operator)
}

/// `None` if there are no operands.
pub fn joined(
    operator: BinaryOperator,
    operands: impl IntoIterator<Item = Expression>,
) -> Option<Expression> {
    operands.into_iter().reduce(|left, right| binary(left, operator, right))
}

pub fn conditional(condition: Expression, then: Expression, otherwise: Expression) -> Expression {
    let span = condition.span.to(otherwise.span);
    let [condition, then, otherwise] = [condition, then, otherwise].map(Box::new);
    Expression::new(ExpressionKind::Conditional { condition, then, otherwise }, span)
}

pub fn cast(value: Expression, target: Type) -> Expression {
    let span = value.span;
    Expression::new(ExpressionKind::Cast { value: Box::new(value), target: Box::new(target) }, span)
}

/// `typeof(value) == TYPE_…`.
pub fn has_type(value: Expression, constant: &str) -> Expression {
    let span = value.span;
    binary(
        call("typeof", vec![value], span),
        BinaryOperator::Equal,
        Expression::name(constant, span),
    )
}

pub fn effect(value: Expression) -> Statement {
    let span = value.span;
    Statement::new(StatementKind::Expression(value), span)
}

pub fn assign(
    target: Expression,
    operator: Option<BinaryOperator>,
    value: Expression,
) -> Statement {
    let span = value.span;
    Statement::new(
        StatementKind::Assign {
            target: Box::new(target),
            operator,
            value: Box::new(Expression { parenthesized: false, ..value }),
        },
        span,
    )
}

pub fn declare(
    name: &Name,
    declared: Option<Type>,
    value: Option<Expression>,
    span: Span,
) -> Statement {
    let value = value.map(|value| Expression { parenthesized: false, ..value });
    let variable = Variable { declared, value, ..Variable::new(name.clone(), span) };
    Statement::new(StatementKind::Variable(Box::new(variable)), span)
}

pub fn branch(condition: Option<Expression>, body: Vec<Statement>, span: Span) -> Branch {
    let condition = condition.map(|condition| Expression { parenthesized: false, ..condition });
    Branch { condition, body: List::expanded(body), span, trivia: Trivia::default() }
}

pub fn when(condition: Expression, body: Vec<Statement>) -> Statement {
    let span = condition.span;
    Statement::new(StatementKind::If(vec![branch(Some(condition), body, span)]), span)
}

pub fn either(
    condition: Expression,
    then: Vec<Statement>,
    otherwise: Vec<Statement>,
    span: Span,
) -> Statement {
    let branches = vec![branch(Some(condition), then, span), branch(None, otherwise, span)];
    Statement::new(StatementKind::If(branches), span)
}

/// Removes the items that pass a test, and leaves their comments.
pub fn remove_where<T: Commented>(list: &mut List<T>, is_removed: impl Fn(&T) -> bool) {
    for position in (0..list.items.len()).rev() {
        if is_removed(&list.items[position]) {
            let was_apart = list.items[position].trivia().is_set_apart();
            list.remove(position);
            list.items
                .get_mut(position)
                .filter(|_| was_apart)
                .into_iter()
                .for_each(|next| next.trivia_mut().set_apart(true));
        }
    }
}

pub fn parameter(variable: Variable) -> Parameter {
    Parameter { span: variable.span, variable, is_rest: false, trivia: Trivia::default() }
}

pub fn null(span: Span) -> Expression {
    Expression::new(ExpressionKind::Null, span)
}

pub fn this(span: Span) -> Expression {
    Expression::new(ExpressionKind::This, span)
}

/// A new use of a variable. It carries the variable's own id, and so its type, and a renaming finds it.
pub fn reference(variable: &Variable) -> Expression {
    Expression { id: variable.id, ..Expression::name(variable.name.clone(), variable.span) }
}

/// Writes `as any` after an expression.
pub fn loosen(expression: &mut Expression) {
    assert_type(expression, TypeKind::Any);
}

pub fn assert_type(expression: &mut Expression, kind: TypeKind) {
    let target = Type::new(kind, expression.span);
    expression.wrap(|inner| inner.asserted(Some(target)));
}

/// Passes an expression to a global function.
pub fn pass_to(function: &str, expression: &mut Expression) {
    let span = expression.span;
    expression.wrap(|inner| call(function, vec![inner], span));
}

pub fn is_null(value: Expression) -> Expression {
    let span = value.span;
    binary(value, BinaryOperator::Equal, null(span))
}

pub fn is_present(value: Expression) -> Expression {
    let span = value.span;
    binary(value, BinaryOperator::NotEqual, null(span))
}

pub fn array(items: Vec<Expression>, span: Span) -> Expression {
    Expression::new(ExpressionKind::Array(items.into()), span)
}

/// One statement that stands for any number.
pub fn scope(mut statements: Vec<Statement>) -> StatementKind {
    match statements.pop() {
        Some(only) if statements.is_empty() => only.kind,
        last => StatementKind::Scope(List::expanded(statements.into_iter().chain(last).collect())),
    }
}

/// The opposite of a condition, without a `not` where it can do without.
pub fn negated(mut condition: Expression) -> Expression {
    match &mut condition.kind {
        ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } => {
            return std::mem::take(operand);
        }
        ExpressionKind::Binary { operator: operator @ BinaryOperator::Equal, .. } => {
            *operator = BinaryOperator::NotEqual
        }
        ExpressionKind::Binary { operator: operator @ BinaryOperator::NotEqual, .. } => {
            *operator = BinaryOperator::Equal
        }
        _ => return not(condition),
    }
    condition
}
