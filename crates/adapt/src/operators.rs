//! Operators. One that is written as an operator has TypeScript's meaning; `gd.ops`, `gd.in`,
//! `gd.format` and `gd.is` have GDScript's. Operators on `any` have GDScript's too.

use gdts_core_ir::BinaryOperator::*;
use gdts_core_ir::*;
use gdts_project::Style;
use gdts_sema::{Facts, Symbol, Ty};

use crate::{Context, walk};

/// Where TypeScript's operator and GDScript's part ways, though both accept the operands.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    JoinsText,
    FloatRemainder,
    IntegerDivision,
    NegativePower,
    ComparesContents,
    TestsElement,
    ComparesKinds,
    BitsOfFraction,
    NumberDivision,
}

/// Whether a `float` may be an `int` at run time, since no annotation in the GDScript converts it.
fn may_be_integer(facts: &Facts, operand: &Expression) -> bool {
    let is_nested = |array: &Expression| {
        matches!(facts.ty(array), Ty::Array(_))
            && (matches!(array.kind, ExpressionKind::Index { .. })
                || facts.symbol(array) == Symbol::Key)
    };
    facts.ty(operand).parts().iter().any(Ty::is_integer)
        || match (&operand.kind, facts.symbol(operand)) {
            (_, Symbol::Key) => true,
            (_, Symbol::Local(local)) => facts.get(local).ty.is_nullable(),
            (ExpressionKind::Index { object, .. }, _) => is_nested(object),
            (
                ExpressionKind::Assertion { value: inner, target: None }
                | ExpressionKind::Unary { operand: inner, .. },
                _,
            ) => may_be_integer(facts, inner),
            (
                ExpressionKind::Binary { operator: Add | Subtract | Multiply, left, right, .. },
                _,
            ) => may_be_integer(facts, right) && may_be_integer(facts, left),
            _ => false,
        }
}

fn gap(facts: &Facts, operator: BinaryOperator, operands: [&Expression; 2]) -> Option<Gap> {
    let ([left, right], right_operand) = (operands.map(|operand| facts.ty(operand)), operands[1]);
    let is_other = |ty: &Ty| !ty.is_text() && !ty.is_dynamic();
    let is_fraction = |ty: &Ty| ty.is_numeric() && !ty.is_integer();
    let is_mixed = |ty: &Ty| {
        let present = ty.without_null();
        present.parts().len() > 1
            && !present.is_numeric()
            && !present.is_text()
            && !present.is_object()
    };
    let are_integers = left.is_integer() && right.is_integer();
    let is_negative =
        matches!(right_operand.kind, ExpressionKind::Unary { operator: UnaryOperator::Negate, .. });
    match operator {
        Add if left.is_text() && is_other(right) || right.is_text() && is_other(left) => {
            Some(Gap::JoinsText)
        }
        Remainder if is_fraction(left) || left.is_numeric() && is_fraction(right) => {
            Some(Gap::FloatRemainder)
        }
        Divide if are_integers => Some(Gap::IntegerDivision),
        Power if are_integers && is_negative => Some(Gap::NegativePower),
        Equal | NotEqual
            if left.without_null().is_container() && right.without_null().is_container() =>
        {
            Some(Gap::ComparesContents)
        }
        Equal | NotEqual
            if [left, right].into_iter().any(is_mixed) && ![left, right].contains(&&Ty::Null) =>
        {
            Some(Gap::ComparesKinds)
        }
        Divide
            if left.is_numeric()
                && right.is_numeric()
                && ([left, right].contains(&&Ty::Number)
                    || operands.iter().all(|operand| may_be_integer(facts, operand))) =>
        {
            Some(Gap::NumberDivision)
        }
        BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight
            if is_fraction(left) || is_fraction(right) =>
        {
            Some(Gap::BitsOfFraction)
        }
        In if matches!(right.without_null(), Ty::Array(_) | Ty::Value(_)) => {
            Some(Gap::TestsElement)
        }
        _ => None,
    }
}

/// How TypeScript writes GDScript's operator on these operands.
fn spelling(context: &Context, operator: BinaryOperator, operands: [&Expression; 2]) -> Spelling {
    let types = operands.map(|operand| context.facts.ty(operand));
    let [left, right] = types;
    let is_number = |ty: &Ty| ty.is_numeric() || ty.is_dynamic();
    let is_text = |ty: &Ty| ty.is_text() || ty.is_dynamic();
    let is_native = match operator {
        Remainder if left.is_text() => return Spelling::Format,
        _ if operator.helper().is_none() && operator != In => true,
        _ if gap(context.facts, operator, operands).is_some() => false,
        In => left.is_text() && matches!(right, Ty::Dictionary(_)),
        Equal | NotEqual => {
            let is_by_value = |ty: &&Ty| {
                ty.is_composite() || ty.is_container() || ty.without_null().parts().len() > 1
            };
            let is_null =
                operands.iter().any(|operand| matches!(operand.kind, ExpressionKind::Null));
            // The type of `this` could be any subclass, so `tsc` compares it only with what it fits.
            let is_this = |(one, other): (usize, usize)| {
                operands[one].is_this() && !context.program.fits(types[one], types[other])
            };
            let is_refused = [(0, 1), (1, 0)].into_iter().any(is_this);
            is_null
                || !is_refused
                    && !types.iter().any(is_by_value)
                    && context.program.are_comparable(left, right)
        }
        Add | Less | LessOrEqual | Greater | GreaterOrEqual if types.into_iter().all(is_text) => {
            true
        }
        _ => types.into_iter().all(is_number),
    };
    if is_native { Spelling::Operator } else { Spelling::Helper }
}

/// Whether writing the target twice changes nothing.
fn is_repeatable(target: &Expression) -> bool {
    !target.trivia.has_comments() && !target.is_logical() && match &target.kind {
            ExpressionKind::Name(_)
            | ExpressionKind::This
            | ExpressionKind::Number { .. }
            | ExpressionKind::Text { .. } => true,
            ExpressionKind::Member { object: inner, line_break: None, .. }
            | ExpressionKind::Assertion { value: inner, .. } => is_repeatable(inner),
            ExpressionKind::Index { object: left, index: right }
            | ExpressionKind::Binary { left, right, .. } => {
                is_repeatable(left) && is_repeatable(right)
            }
            ExpressionKind::Unary { operand, .. } => is_repeatable(operand),
            ExpressionKind::Call { callee, arguments } => {
                let finds_node = matches!(&callee.kind, ExpressionKind::Member { object, name, .. } if name == "get_node" && object.is_this());
                finds_node
                    && !arguments.has_comments()
                    && arguments.items.iter().all(|path| path.as_string().is_some())
            }
            _ => false,
        }
}

/// The left operand of `target = gd.ops.add(target, …)`, which stands for `target += …`.
fn repeated_target<'tree>(
    target: &Expression,
    value: &'tree mut Expression,
) -> Option<&'tree mut Expression> {
    match &mut value.kind {
        ExpressionKind::Binary { operator, left, spelling, .. }
            if *spelling != Spelling::Operator
                && !operator.yields_bool()
                && is_repeatable(left)
                && left.same_as(target) =>
        {
            Some(left)
        }
        _ => None,
    }
}

pub fn protect(context: &Context, module: &mut Module) {
    let facts = context.facts;
    walk::expressions(module, |expression| {
        let (is_settled, result) = (facts.is_settled(expression), facts.ty(expression));
        match &mut expression.kind {
            ExpressionKind::Binary { operator, left, right, spelling: spelled } => {
                if *spelled == Spelling::Operator {
                    *spelled = if is_settled && operator.yields_bool() {
                        Spelling::Helper
                    } else {
                        spelling(context, *operator, [left, right])
                    };
                }
                // The typings cannot tell a `Vector2i` times a `float` from one times an `int`.
                let types = [facts.ty(left), facts.ty(right)];
                if let Ty::Value(name) = result
                    && types.contains(&&Ty::FLOAT)
                    && types.iter().any(|operand| matches!(operand, Ty::Value(own) if own.strip_suffix('i') == Some(name)))
                {
                    walk::assert_type(expression, TypeKind::Coerced(Box::new(Type::named(name, expression.span))));
                }
            }
            ExpressionKind::Unary { operator, operand, spelling }
                if operator.helper().is_some() && facts.ty(operand).is_composite() =>
            {
                *spelling = Spelling::Helper;
            }
            ExpressionKind::Test { value, target, spelling } => {
                let is_primitive = |ty: &Ty| {
                    ty.is_numeric()
                        || ty.is_text()
                        || [Ty::BOOL, Ty::Null, Ty::Void, Ty::Never].contains(ty)
                };
                if !facts.get(target.id).ty.is_object() || is_primitive(facts.ty(value)) {
                    *spelling = Spelling::Helper;
                }
            }
            _ => {}
        }
    });
    walk::statements(module, |statement| {
        let StatementKind::Assign { target, operator, value } = &mut statement.kind else { return };
        let Some(compound) = *operator else {
            // GDScript's `a += f()` calls `f` before it reads `a`, so `a = a + f()` must not become it.
            return repeated_target(target, value)
                .into_iter()
                .for_each(|left| left.wrap(|left| left.asserted(None)));
        };
        match spelling(context, compound, [target, value]) {
            Spelling::Operator => {}
            spelling if is_repeatable(target) => {
                **value = Expression::binary(
                    compound,
                    (**target).clone(),
                    std::mem::take(value),
                    spelling,
                );
                *operator = None;
            }
            _ => {
                if compound != Add && !facts.ty(value).is_numeric() && !facts.ty(value).is_dynamic()
                {
                    walk::loosen(value);
                }
                walk::loosen(target);
            }
        }
    });
}

pub fn lower(context: &mut Context, module: &mut Module, style: Style) {
    let facts = context.facts;
    walk::statements(module, |statement| {
        let StatementKind::Assign { target, operator, value } = &mut statement.kind else { return };
        if let Some(compound) = *operator {
            match gap(facts, compound, [target, value]) {
                None => {}
                Some(Gap::JoinsText) if facts.ty(target).is_text() => to_text(context, value),
                Some(Gap::IntegerDivision) => warn_of_truncation(context, statement.span),
                Some(Gap::NumberDivision)
                    if [&**target, &**value]
                        .iter()
                        .any(|part| *context.static_facts().ty(part) == Ty::FLOAT) => {}
                Some(Gap::NumberDivision) => walk::pass_to("float", value),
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
    });
    walk::expressions(module, |expression| match &expression.kind {
        ExpressionKind::Binary { spelling: Spelling::Operator, .. } => bridge(context, expression),
        ExpressionKind::Binary { operator, spelling: Spelling::Helper, .. }
            if operator.helper().is_some() =>
        {
            expression.parenthesized |= style == Style::Explicit;
        }
        ExpressionKind::Unary { spelling: Spelling::Helper, .. } => {
            expression.parenthesized |= style == Style::Explicit
        }
        ExpressionKind::Template(_) => concatenate(context, expression, style),
        _ => {}
    });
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
        Some(Gap::FloatRemainder) => {
            let operands = [left, right]
                .map(|part| Expression { parenthesized: false, ..std::mem::take(part) });
            expression.kind = Expression::name("fmod", span).call(operands.into()).kind;
            expression.parenthesized = false;
        }
        // A `number` is a `float` only where an annotation has made it one.
        Some(Gap::NumberDivision)
            if [&**left, &**right]
                .iter()
                .any(|part| *context.static_facts().ty(part) == Ty::FLOAT) => {}
        Some(Gap::BitsOfFraction) => {
            let message = "GDScript has no bit operations on a `float`";
            context.report(
                Code::Unsupported,
                span,
                message,
                "convert it with `int(x)`, or type it `int`",
            );
        }
        Some(Gap::ComparesKinds) => compare_kinds(context, expression),
        Some(Gap::NumberDivision | Gap::NegativePower) => walk::pass_to("float", left),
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
    let (mixed, other) =
        if facts.ty(left).parts().len() > 1 { (&**left, &**right) } else { (&**right, &**left) };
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
        .filter(|_| is_repeatable(mixed))
        .map(test)
        .reduce(|one, other| Expression::binary(Or, one, other, Spelling::Helper));
    let (left, right) = (std::mem::take(&mut **left), std::mem::take(&mut **right));
    let equal = match guard {
        Some(guard) => Expression::binary(
            And,
            guard,
            Expression::binary(Equal, left, right, Spelling::Helper),
            Spelling::Helper,
        ),
        None => Expression::name("is_same", span).call(vec![left, right]),
    };
    comparison.kind =
        if *operator == Equal { equal } else { Expression::unary(UnaryOperator::Not, equal, span) }
            .kind;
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
    walk::pass_to("str", value);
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
