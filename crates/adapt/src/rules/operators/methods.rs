//! The modern dialect's methods for GDScript's operators, such as `a.add(b)`. They are written last
//! and read first, so that every other rule sees the operation itself.

use gdts_core_ir::BinaryOperator::*;
use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Operation, Symbol, Ty};
use rustc_hash::FxHashSet;

use super::exhaustion::EnumTests;
use crate::{Context, walk};

/// Whether the engine has the operator for these types, or they cannot be told.
fn is_defined(context: &Context, operator: BinaryOperator, left: &Ty, right: &Ty) -> bool {
    let (Some(left), Some(right)) = (left.built_in_name(), right.built_in_name()) else {
        return true;
    };
    let class = context.program.api.class(left);
    operator == In || class.is_some_and(|class| class.operator(operator.symbol(), right).is_some())
}

/// The method for a helper on these operands, where the typings have one.
fn method(
    context: &Context,
    operator: BinaryOperator,
    [left, right]: [&Ty; 2],
) -> Option<&'static str> {
    let has_members = |part: &Ty| {
        matches!(part, Ty::Variant | Ty::Array(_) | Ty::Enum(_) | Ty::Number)
            || part.is_object()
            || matches!(part, Ty::Value(name) if !matches!(*name, "bool" | "Callable" | "Signal"))
    };
    let operation = match operator {
        _ if !left.parts().iter().all(has_members) => return None,
        In => Operation::Binary(In),
        Remainder if left.is_text() => Operation::Format,
        Divide if left.is_integer() && right.is_integer() => Operation::WholeDivision,
        _ if left.is_numeric() && !right.is_composite() => return None,
        // Without a type for its operand, only a vector or a colour is sure to have the method.
        _ if right.is_dynamic()
            && !left.built_in_name().is_some_and(|name| is_defined_on(context, name, operator)) =>
        {
            return None;
        }
        _ if left.parts().len() > 1 && !left.is_numeric()
            || right.built_in_name().is_none() && !right.is_dynamic() && !right.is_numeric()
            || !is_defined(context, operator, left, right) =>
        {
            return None;
        }
        NotEqual => Operation::Binary(Equal),
        _ => Operation::Binary(operator),
    };
    operation.method(left)
}

fn is_defined_on(context: &Context, name: &'static str, operator: BinaryOperator) -> bool {
    let own = Ty::Value(name);
    is_defined(context, operator, &own, &own)
}

/// The arguments of `sprintf`. An array of one stays an array, since one value alone means another thing.
fn values_to_format(values: Expression) -> List<Expression> {
    match values.kind {
        ExpressionKind::Array(items) if items.items.len() > 1 => items,
        _ => vec![values].into(),
    }
}

fn operand(part: &mut Expression) -> Expression {
    Expression { parenthesized: false, ..std::mem::take(part) }
}

/// The key of a dictionary that `tsc` takes only as `any`, without that assertion.
fn loosened_key(context: &Context, place: &mut Expression) -> Option<[Expression; 2]> {
    let ExpressionKind::Index { object, index } = &mut place.kind else { return None };
    let is_plain = matches!(context.facts.ty(object), Ty::Dictionary(_))
        && !object.trivia.has_comments()
        && !index.trivia.has_comments();
    match &mut index.kind {
        ExpressionKind::Assertion { value, target: Some(target) }
            if is_plain
                && matches!(target.kind, TypeKind::Any)
                && *context.facts.ty(value) != Ty::Void =>
        {
            Some([operand(object), operand(value)])
        }
        _ => None,
    }
}

pub fn protect(context: &Context, module: &mut Module) {
    let facts = context.facts;
    if !context.program.settings.is_modern {
        return;
    }
    // No call can be assigned to, and `!a.equals(b)` is `a != b`.
    let mut kept = FxHashSet::default();
    walk::statements(module, |statement| {
        let StatementKind::Assign { target, operator, value } = &mut statement.kind else { return };
        let is_plain =
            operator.is_none() && !value.trivia.has_comments() && !target.trivia.has_comments();
        match is_plain.then(|| loosened_key(context, target)).flatten() {
            Some([object, key]) => {
                let stored = build::method(object, "set_at", vec![key, operand(value)]);
                statement.kind = StatementKind::Expression(stored);
            }
            None => kept.extend([target.unasserted().id]),
        }
    });
    each::expressions(module, |expression| {
        if let ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } =
            &expression.kind
            && matches!(operand.kind, ExpressionKind::Binary { operator: Equal, .. })
        {
            kept.insert(operand.id);
        }
    });
    let tests = EnumTests::of(context, module);
    // The calls whose result has no type, and yet is known to have these methods.
    let mut open = FxHashSet::default();
    walk::expressions(module, |expression| {
        let call = match &mut expression.kind {
            _ if kept.contains(&expression.id) => return,
            ExpressionKind::Binary {
                operator,
                left,
                right,
                spelling: Spelling::Helper | Spelling::Format,
            } if !left.trivia.has_comments()
                && !right.trivia.has_comments()
                && !tests.may_exhaust(context, left) =>
            {
                let types = [tsc_type(context, left), tsc_type(context, right)];
                let chained = Operation::Binary(*operator)
                    .after_operation()
                    .filter(|_| open.contains(&left.id));
                let Some(name) = chained.or_else(|| method(context, *operator, types)) else {
                    return;
                };
                open.extend(
                    (*facts.get(expression.id).ty.parts() == [Ty::Variant] && name != "plus")
                        .then_some(expression.id),
                );
                let (span, callee) = (left.span, Box::new(operand(left).member(name)));
                let arguments = match name {
                    "sprintf" => values_to_format(operand(right)),
                    _ => vec![operand(right)].into(),
                };
                let call = Expression::new(ExpressionKind::Call { callee, arguments }, span);
                if *operator == NotEqual {
                    Expression::unary(UnaryOperator::Not, call, span)
                } else {
                    call
                }
            }
            ExpressionKind::Unary {
                operator: UnaryOperator::Negate,
                operand: value,
                spelling: Spelling::Helper,
            } if !value.trivia.has_comments() => {
                let Some(name) = Operation::Negate.method(facts.ty(value)) else { return };
                build::method(operand(value), name, Vec::new())
            }
            _ => {
                let Some([object, key]) = loosened_key(context, expression) else { return };
                build::method(object, "get_at", vec![key])
            }
        };
        (expression.kind, expression.parenthesized) = (call.kind, false);
    });
}

/// An assertion that was added after the last analysis has the fact of the value under it.
fn tsc_type<'p>(context: &Context<'p, '_>, value: &Expression) -> &'p Ty {
    match &value.kind {
        ExpressionKind::Assertion { target: Some(target), .. }
            if matches!(target.kind, TypeKind::Any) =>
        {
            &Ty::Variant
        }
        _ => context.facts.ty(value),
    }
}

/// Warns of a call that reads as an operator, on a value of any type, where no class has such a method.
pub fn inspect(context: &mut Context, module: &Module) {
    let (program, facts) = (context.program, context.facts);
    if !program.settings.is_modern {
        return;
    }
    let mut doubtful = Vec::new();
    each::expressions(module, |call| {
        if let ExpressionKind::Call { callee, .. } = &call.kind
            && let ExpressionKind::Member { object, name, .. } = &callee.kind
            && matches!(facts.ty(object), Ty::Variant | Ty::Unknown)
            && facts.symbol(callee) == Symbol::Unresolved
            && Operation::is_computing_method(name)
            && program.classes_declaring(name).is_empty()
        {
            doubtful.push((call.id, call.span, name.clone()));
        }
    });
    if doubtful.is_empty() {
        return;
    }
    let dropped = walk::dropped_values(module);
    for (_, span, name) in doubtful.into_iter().filter(|(call, ..)| !dropped.contains(call)) {
        let message =
            format!("cannot tell whether this `{name}` is an object's method or an operator");
        let hint =
            "it is built as a method; for the operator, give the value its type or use `gd.ops`";
        context.report(Code::UnknownType, span, message, hint);
    }
}

/// Returns whether the member needs a new analysis: an operator has the facts of its call, but an index has others.
pub fn rewrite(context: &mut Context, member: &mut Member) -> bool {
    let (facts, mut has_changed) = (context.facts, false);
    let is_method = |part: &Expression| match &part.kind {
        ExpressionKind::Member { object, name, .. } => match facts.symbol(part) {
            Symbol::Unresolved => {
                let receiver = facts.ty(object);
                !receiver.is_dynamic()
                    && !receiver.is_container()
                    && !receiver.is_object()
                    && Operation::of(receiver, name).is_some()
            }
            symbol => matches!(symbol, Symbol::Operator(_)),
        },
        _ => false,
    };
    if !context.program.settings.is_modern || !each::any(member, is_method) {
        return false;
    }
    walk::statements(member, |statement| {
        if let StatementKind::Expression(call) = &mut statement.kind
            && facts.operation(call) == Some(Operation::Store)
            && let Some((object, mut given)) = operands(context, call, 2)
        {
            statement.kind = store(object, &mut given).kind;
            has_changed = true;
        }
    });
    let mut comparisons = FxHashSet::default();
    walk::expressions(member, |expression| {
        if let Some(operation) = facts.operation(expression) {
            has_changed |= operate(context, expression, operation);
            comparisons.extend((operation == Operation::Binary(Equal)).then_some(expression.id));
        } else if is_method(expression) && !facts.get(expression.id).is_callee {
            let message = "this method stands for an operator, which is no value";
            context.report(
                Code::Unsupported,
                expression.span,
                message,
                "call it in an arrow function",
            );
        } else if let ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } =
            &mut expression.kind
            && comparisons.contains(&operand.id)
            && let ExpressionKind::Binary { operator, .. } = &mut operand.kind
        {
            *operator = NotEqual;
            let comparison = std::mem::take(&mut **operand);
            expression.replace_with(comparison);
        }
    });
    has_changed
}

/// Takes a call apart, or reports that it has not this many plain arguments.
fn operands(
    context: &mut Context,
    call: &mut Expression,
    count: usize,
) -> Option<(Expression, List<Expression>)> {
    let ExpressionKind::Call { callee, arguments } = &mut call.kind else { return None };
    let ExpressionKind::Member { object, name, line_break } = &mut callee.kind else { return None };
    let is_spread = |argument: &Expression| argument.arguments_of(intrinsic::SPREAD).is_some();
    if arguments.items.len() != count || arguments.items.iter().any(is_spread) {
        let message = format!("`{name}` stands for an operator, and cannot take these arguments");
        context.report(Code::Unsupported, call.span, message, "pass each operand by itself");
        arguments.items.clear();
        return None;
    }
    call.trivia.leading.extend(line_break.take().into_iter().flat_map(|gap| gap.leading));
    Some((operand(object), std::mem::take(arguments)))
}

/// The next argument, which is no longer an item of a list. It takes the list's own comments.
fn next(given: &mut List<Expression>) -> Expression {
    let mut value = given.items.remove(0);
    value.trivia.leading.extend(given.opening.take().map(|comment| *comment));
    value.trivia.leading.append(&mut given.closing);
    (value.trivia.starts_line, value.parenthesized) = (false, false);
    value
}

fn store(object: Expression, given: &mut List<Expression>) -> Statement {
    build::assign(object.index(next(given)), None, next(given))
}

/// Returns whether the result has other facts than the call.
fn operate(context: &mut Context, call: &mut Expression, operation: Operation) -> bool {
    let (facts, span) = (context.facts, call.span);
    let count = match (operation, &call.kind) {
        (Operation::Format, ExpressionKind::Call { arguments, .. }) => arguments.items.len(),
        (Operation::Negate, _) => 0,
        (Operation::Store, _) => 2,
        _ => 1,
    };
    let Some((left, mut given)) = operands(context, call, count) else { return false };
    let types = [Some(&left), given.items.first()]
        .map(|part| part.map_or(&Ty::Variant, |part| facts.ty(part)));
    let is_whole = types.into_iter().all(Ty::is_integer);
    let result = match operation {
        Operation::Binary(operator) => {
            if !is_defined(context, operator, types[0], types[1]) {
                let message =
                    format!("GDScript has no `{}` for these two types", operator.symbol());
                context.report(Code::GodotRefuses, span, message, "convert one of the operands");
            }
            Expression::binary(operator, left, next(&mut given), Spelling::Helper)
        }
        Operation::WholeDivision => {
            let quotient = Expression::binary(Divide, left, next(&mut given), Spelling::Helper);
            if is_whole { quotient } else { build::call("int", vec![quotient], span) }
        }
        Operation::Format => {
            let values = match count {
                1 => next(&mut given),
                _ => Expression::new(ExpressionKind::Array(given), span),
            };
            Expression::binary(Remainder, left, values, Spelling::Format)
        }
        Operation::Negate => {
            let (operator, operand) = (UnaryOperator::Negate, Box::new(left));
            Expression::new(
                ExpressionKind::Unary { operator, operand, spelling: Spelling::Helper },
                span,
            )
        }
        Operation::Read => left.index(next(&mut given)),
        Operation::Store => {
            Expression::sequence(vec![store(left, &mut given)], build::null(span), span)
        }
    };
    call.kind = result.kind;
    match operation {
        Operation::Read | Operation::Store => true,
        Operation::WholeDivision => !is_whole,
        // What a sum of arrays holds is only as sure as what they do.
        Operation::Binary(Add) => types[0].is_container(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{lowered_in_modern, raised_in_modern};

    #[test]
    fn migration_writes_methods_that_chain() {
        let source = "var spot: Vector2\nfunc f(speed: float, n: int, ids: PackedInt32Array, other):\n\
            \tspot += Vector2.RIGHT * speed * 2\n\tspot = -(speed * spot) + other\n\
            \tprint(spot != Vector2.ZERO, ids != ids + ids, not ids == ids, (n + 1) / 2, other + spot)\n\
            \tprint('%s' % n, '%s' % [n], '%s %s' % [n, spot], n in ids, other in [1], n in {})";
        insta::assert_snapshot!(raised_in_modern(source), @r#"
        spot!: Vector2;
        f(speed: float, n: int, ids: PackedInt32Array, other: any) {
          this.spot = this.spot.add(Vector2.RIGHT.mul(speed).mul(2));
          this.spot = speed.mul(this.spot).neg().add(other);
          print(
            this.spot !== Vector2.ZERO,
            !ids.equals(ids.plus(ids)),
            !gd.ops.eq(ids, ids),
            (n + 1).idiv(2),
            gd.ops.add(other, this.spot)
          );
          print(
            "%s".sprintf(n),
            "%s".sprintf([n]),
            "%s %s".sprintf(n, this.spot),
            n.in(ids),
            other.in([1]),
            n.in({})
          );
        }
        "#);
    }

    #[test]
    fn a_key_of_any_type_needs_no_cast() {
        let source = "func f(cells: Dictionary[Vector2i, Vector2], at: Vector2i):\n\
            \tcells[at] = cells[-at]\n\tcells[at].x = 1\n\tcells[at] += Vector2.ONE";
        insta::assert_snapshot!(raised_in_modern(source), @r"
        f(cells: Dictionary<Vector2i, Vector2>, at: Vector2i) {
          cells.set_at(at, cells.get_at(at.neg()));
          cells.get_at(at).x = 1;
          cells.set_at(at, cells.get_at(at).add(Vector2.ONE));
        }
        ");
    }

    #[test]
    fn methods_are_operators() {
        let source = r#"spot = Vector2(); f(n: int, x: float, ids: int[], cells: Dictionary, other: any) {
            this.spot = this.spot.add(x.mul(this.spot.sub(other)).neg());
            print(!ids.equals(ids.plus([n])), n.idiv(2), x.idiv(2), "%s %s".sprintf(n, x), other.in(ids), other.mul(1));
            cells.set_at(this.spot, cells.get_at(n));
        }"#;
        insta::assert_snapshot!(lowered_in_modern(source), @r#"
        var spot = Vector2()
        func f(n: int, x: float, ids: Array[int], cells: Dictionary, other):
            spot += -(x * (spot - other))
            print(ids != ids + [n], n / 2, int(x / 2), "%s %s" % [n, x], other in ids, other.mul(1))
            cells[spot] = cells[n]
        unknown-type at `other.mul(1)`: cannot tell whether this `mul` is an object's method or an operator
        "#);
    }

    #[test]
    fn what_no_operator_can_say_is_reported() {
        let source = r#"f(spot: Vector2, ids: int[]) { print(spot.add, "%s".sprintf(...ids), ids.plus(PackedInt32Array())); }"#;
        insta::assert_snapshot!(lowered_in_modern(source), @r#"
        func f(spot: Vector2, ids: Array[int]):
            print(spot.add, "%s".sprintf(), ids + PackedInt32Array())
        unsupported at `spot.add`: this method stands for an operator, which is no value
        unsupported at `"%s".sprintf(...ids)`: `sprintf` stands for an operator, and cannot take these arguments
        godot-refuses at `ids.plus(PackedInt32Array())`: GDScript has no `+` for these two types
        "#);
    }
}
