//! Gives TypeScript's operators their meaning in GDScript, or reports that they have none.

use gdts_core_ir::BinaryOperator::*;
use gdts_core_ir::*;
use gdts_project::Style;
use gdts_rewrite::build;
use gdts_sema::{Symbol, Ty};

use super::{Gap, gap, is_repeatable, repeated_target};
use crate::{Context, walk};

pub fn lower(context: &mut Context, module: &mut Module, style: Style) {
    walk::nodes(module, |node| match node {
        walk::Node::Statement(statement) => assignment(context, statement, style),
        walk::Node::Expression(expression) => operation(context, expression, style),
        _ => {}
    });
}

fn assignment(context: &mut Context, statement: &mut Statement, style: Style) {
    let facts = context.facts;
    let StatementKind::Assign { target, operator, value } = &mut statement.kind else { return };
    if let Some(compound) = *operator {
        match gap(facts, compound, [target, value]) {
            None => {}
            Some(Gap::JoinsText) if facts.ty(target).is_text() => to_text(context, value),
            Some(Gap::IntegerDivision) => warn_of_truncation(context, statement.span),
            Some(Gap::NumberDivision) if has_true_float(context, [target, value]) => {}
            Some(Gap::NumberDivision) => build::pass_to("float", value),
            Some(Gap::BitsOfFraction) => refuse_bits(context, statement.span),
            Some(_) if is_repeatable(target) => {
                **value = Expression::binary(
                    compound,
                    (**target).clone(),
                    std::mem::take(value),
                    Spelling::Operator,
                );
                *operator = None;
            }
            Some(_) => {
                let message = "GDScript would have to work this target out twice";
                context.report(
                    Code::Unsupported,
                    target.span,
                    message,
                    "store the object or the index in a variable first",
                );
            }
        }
    } else if style == Style::Idiomatic
        && repeated_target(target, value).is_some()
        && let ExpressionKind::Binary { operator: compound, right, .. } =
            std::mem::take(&mut value.kind)
    {
        *operator = Some(compound);
        value.replace_with(*right);
    }
}

fn operation(context: &mut Context, expression: &mut Expression, style: Style) {
    let facts = context.facts;
    match &expression.kind {
        ExpressionKind::Binary { spelling: Spelling::Operator, .. } => bridge(context, expression),
        ExpressionKind::Binary { operator, spelling: Spelling::Helper, .. }
            if operator.helper().is_some() =>
        {
            expression.parenthesized |= style == Style::Explicit;
        }
        ExpressionKind::Unary { spelling: Spelling::Helper, .. } => {
            expression.parenthesized |= style == Style::Explicit
        }
        ExpressionKind::Unary { operator: UnaryOperator::Complement, operand, .. }
            if facts.ty(operand).is_numeric()
                && !facts.ty(operand).is_integer()
                && has_true_float(context, [operand, operand]) =>
        {
            refuse_bits(context, expression.span)
        }
        ExpressionKind::Template(_) => concatenate(context, expression, style),
        _ => {}
    }
}

/// A `number` is a `float` only where an annotation has made it one.
fn has_true_float(context: &Context, operands: [&Expression; 2]) -> bool {
    operands.iter().any(|operand| *context.static_facts().ty(operand) == Ty::FLOAT)
}

fn bridge(context: &mut Context, expression: &mut Expression) {
    let (facts, span) = (context.facts, expression.span);
    let ExpressionKind::Binary { operator, left, right, .. } = &mut expression.kind else { return };
    match gap(facts, *operator, [left, right]) {
        None => {}
        Some(Gap::JoinsText) => {
            [left, right]
                .into_iter()
                .filter(|part| !facts.ty(part).is_text())
                .for_each(|part| to_text(context, part));
        }
        Some(Gap::OrdersName) => {
            [left, right]
                .into_iter()
                .filter(|part| *facts.ty(part) != Ty::STRING)
                .for_each(|part| build::pass_to("str", part));
        }
        Some(Gap::FloatRemainder) => {
            let operands = [left, right]
                .map(|part| Expression { parenthesized: false, ..std::mem::take(part) });
            expression.kind = Expression::name("fmod", span).call(operands.into()).kind;
            expression.parenthesized = false;
        }
        Some(Gap::NumberDivision) if has_true_float(context, [left, right]) => {}
        Some(Gap::BitsOfFraction) => refuse_bits(context, span),
        Some(Gap::AddsOrJoins) => {
            let operands = [left, right]
                .map(|part| Expression { parenthesized: false, ..std::mem::take(part) });
            expression.kind = build::call("_ts_add", operands.into(), span).kind;
        }
        Some(Gap::MixedRemainder) => {
            let message = "this variable began as an `int` and is given a fraction, and GDScript's `%` takes none";
            context.report(Code::DifferentMeaning, span, message, "declare it `: float`");
        }
        Some(Gap::UnknownOperand) => {
            let message = "cannot tell whether this operand is an `int` or a `float`";
            context.report(
                Code::UnknownType,
                span,
                message,
                "write `as int` or `as float` after it",
            );
        }
        Some(Gap::ComparesKinds | Gap::ComparesUnknown) => compare_kinds(context, expression),
        Some(Gap::NumberDivision | Gap::NegativePower) => build::pass_to("float", left),
        Some(Gap::IntegerDivision) => {
            warn_of_truncation(context, span);
            context.offer(
                "Keep the fraction",
                &[(left.span.before(), "float("), (left.span.after(), ")")],
            );
            context.offer("Drop the fraction", &as_call("gd.ops.div(", left, right));
        }
        Some(Gap::ComparesContents) => {
            let hint = "write `is_same(a, b)` to compare identity, or `gd.ops.eq(a, b)` to compare contents";
            context.report(
                Code::DifferentMeaning,
                span,
                "GDScript compares what two containers hold",
                hint,
            );
            let [identity, contents] = if *operator == Equal {
                ["is_same(", "gd.ops.eq("]
            } else {
                ["!is_same(", "gd.ops.ne("]
            };
            context.offer("Compare identity", &as_call(identity, left, right));
            context.offer("Compare contents", &as_call(contents, left, right));
        }
        Some(Gap::TestsElement) => {
            let message = "`in` tests for an index in TypeScript, and for an element in GDScript";
            context.report(
                Code::Unsupported,
                span,
                message,
                "write `values.has(value)` or `gd.in(value, values)`",
            );
            context.offer("Test for an element", &as_call("gd.in(", left, right));
        }
    }
}

/// The edits that make two operands the arguments of a call.
fn as_call(head: &'static str, left: &Expression, right: &Expression) -> [(Span, &'static str); 3] {
    [(left.span.before(), head), (left.span.until(right.span), ", "), (right.span.after(), ")")]
}

/// GDScript's `==` fails on values of different types, so the type is tested first.
fn compare_kinds(context: &mut Context, comparison: &mut Expression) {
    let (facts, span) = (context.facts, comparison.span);
    let ExpressionKind::Binary { operator, left, right, .. } = &mut comparison.kind else { return };
    let (mixed, other) = if facts.ty(left).parts().len() > 1 || *facts.ty(left) == Ty::Unknown {
        (&**left, &**right)
    } else {
        (&**right, &**left)
    };
    let kinds: &[&str] = match facts.ty(other) {
        ty if ty.is_numeric() => &["int", "float"],
        ty if ty.is_text() => &["String", "StringName"],
        _ => &[],
    };
    let test = |kind: &&str| {
        let (value, target) = (Box::new(mixed.clone()), Box::new(Type::named(kind, span)));
        Expression::new(ExpressionKind::Test { value, target, spelling: Spelling::Helper }, span)
    };
    let guard = kinds
        .iter()
        // Godot refuses a test that the type under an assertion rules out.
        .filter(|_| {
            is_repeatable(mixed)
                && !matches!(mixed.kind, ExpressionKind::Assertion { target: Some(_), .. })
        })
        .map(test)
        .reduce(|one, other| Expression::binary(Or, one, other, Spelling::Helper));
    let has_twin = |ty: &Ty| {
        ty.parts().iter().any(|part| part.is_numeric() || part.is_text() || part.is_dynamic())
    };
    // To `is_same`, 1 is not 1.0, and "a" is not &"a".
    let function = if has_twin(facts.ty(other)) { "_ts_equals" } else { "is_same" };
    let (left, right) = (std::mem::take(&mut **left), std::mem::take(&mut **right));
    let equal = match guard {
        Some(guard) => Expression::binary(
            And,
            guard,
            Expression::binary(Equal, left, right, Spelling::Helper),
            Spelling::Helper,
        ),
        None => build::call(function, vec![left, right], span),
    };
    comparison.kind =
        if *operator == Equal { equal } else { Expression::unary(UnaryOperator::Not, equal, span) }
            .kind;
}

fn refuse_bits(context: &mut Context, span: Span) {
    let message = "GDScript has no bit operations on a `float`";
    context.report(Code::Unsupported, span, message, "convert it with `int(x)`, or type it `int`");
}

fn warn_of_truncation(context: &mut Context, span: Span) {
    let hint = "write `float(a) / b` to keep the fraction, or `gd.ops.div(a, b)` to drop it";
    context.report(
        Code::DifferentMeaning,
        span,
        "GDScript drops the fraction when it divides two integers",
        hint,
    );
}

fn to_text(context: &mut Context, value: &mut Expression) {
    if *context.facts.ty(value) == Ty::Number {
        let hint = "type it `int` or `float`, or pass it through `int(…)`";
        context.report(
            Code::DifferentMeaning,
            value.span,
            "a `number` is a `float`, so Godot writes 3 as `3.0`",
            hint,
        );
    }
    let own = context.program.access(context.facts.ty(value), "toString", true).0;
    if matches!(own, Symbol::Member(_)) && context.facts.ty(value).is_class() {
        return value.wrap(|object| build::method(object, "toString", Vec::new()));
    }
    build::pass_to("str", value);
}

/// A template's texts and substitutions alternate, from a text on.
fn concatenate(context: &mut Context, template: &mut Expression, style: Style) {
    let ExpressionKind::Template(mut parts) = std::mem::take(&mut template.kind) else { return };
    parts.iter_mut().skip(1).step_by(2).for_each(|value| to_text(context, value));
    let first = parts.drain(..usize::from(style == Style::Explicit)).next();
    let parts =
        first.into_iter().chain(parts.into_iter().filter(|part| part.as_string() != Some("")));
    let joined = parts.reduce(|left, right| Expression::binary(Add, left, right, Spelling::Helper));
    template.kind = joined.unwrap_or_else(|| Expression::string("", template.span)).kind;
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn an_integer_that_joins_a_literal_of_floats_stays_one() {
        let source =
            "f() { const a = [0.5]; const b = [0.5]; a.append(3); print(a[1] / 2, b[0] / 2); }";
        insta::assert_snapshot!(lowered(source), @r"
        func f():
            var a = [0.5]
            var b = [0.5]
            a.append(3)
            print(a[1] / 2, b[0] / 2)
        different-meaning at `a[1] / 2`: GDScript drops the fraction when it divides two integers
        ");
    }

    #[test]
    fn bits_of_a_fraction_are_refused_whatever_the_target() {
        let said = lowered("f(ids: int[]) { ids[randi()] |= 0.5; }");
        assert!(said.ends_with("GDScript has no bit operations on a `float`"), "{said}");
    }
}
