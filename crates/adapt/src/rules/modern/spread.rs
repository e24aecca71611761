//! `...values`, in an array, an object or a call.

use gdts_core_ir::*;
use gdts_godot_api::since::MERGED;
use gdts_rewrite::{build, effects};
use gdts_sema::{Symbol, Ty};

use crate::Context;

fn is_spread(part: &Expression) -> bool {
    part.arguments_of(intrinsic::SPREAD).is_some()
}

fn spread_value(part: Expression) -> Expression {
    match part.kind {
        ExpressionKind::Call { mut arguments, .. } if is_spread(&part) => {
            arguments.items.pop().unwrap_or_default()
        }
        _ => part,
    }
}

/// Its operands have been lowered.
pub fn lower(context: &mut Context, expression: &mut Expression) {
    let (span, name) =
        (expression.span, expression.as_intrinsic().map(|(name, _)| Name::from(name)));
    match (&mut expression.kind, name.as_deref()) {
        (ExpressionKind::Call { arguments, .. }, Some(intrinsic::CONCAT)) => {
            expression.kind =
                concatenated(context, std::mem::take(&mut arguments.items), true).kind;
        }
        (ExpressionKind::Call { arguments, .. }, Some(intrinsic::MERGE)) => {
            expression.kind = merged(context, std::mem::take(&mut arguments.items), span).kind;
        }
        (ExpressionKind::Call { callee, arguments }, None)
            if arguments.items.iter().any(is_spread) && takes_array(context, callee) =>
        {
            let values =
                concatenated(context, grouped(std::mem::take(&mut arguments.items)), false);
            expression.kind = build::method(std::mem::take(callee), "callv", vec![values]).kind;
        }
        (ExpressionKind::Super { arguments, .. }, _) if arguments.items.iter().any(is_spread) => {
            arguments.items.clear();
            context.report(
                Code::Unsupported,
                span,
                "GDScript has no spread for a parent's method",
                "pass each argument by itself",
            );
        }
        _ => {}
    }
}

/// Whether the function is one that a `Callable` can hold.
fn takes_array(context: &Context, callee: &Expression) -> bool {
    matches!(
        context.facts.symbol(callee),
        Symbol::Unresolved
            | Symbol::Local(_)
            | Symbol::Member(_)
            | Symbol::Key
            | Symbol::Engine(..)
            | Symbol::Global(_)
    )
}

/// Arguments as the parts of an array.
pub fn grouped(arguments: Vec<Expression>) -> Vec<Expression> {
    let runs = arguments.chunk_by(|one, other| !is_spread(one) && !is_spread(other));
    runs.map(|run| {
        if is_spread(&run[0]) { run[0].clone() } else { build::array(run.to_vec(), run[0].span) }
    })
    .collect()
}

/// With `is_new`, the result is never one of the parts.
pub fn concatenated(context: &Context, parts: Vec<Expression>, is_new: bool) -> Expression {
    let Context { program, facts, .. } = *context;
    let span = parts.first().map(|first| first.span).unwrap_or_default();
    // `+` reads what its left side holds only after its right side has run.
    let is_overtaken =
        parts.get(1).is_some_and(|second| effects::has_effects(program, facts, second));
    let starts_empty =
        parts.first().is_some_and(is_spread) && (is_overtaken || is_new && parts.len() == 1);
    let as_array = |part: Expression| {
        let was_spread = is_spread(&part);
        let mut value = spread_value(part);
        if was_spread && facts.ty(&value).without_null().is_collection() {
            crate::rules::library::as_array(context, &mut value);
        } else if was_spread
            && !facts.ty(&value).parts().iter().all(|part| matches!(part, Ty::Array(_)))
        {
            build::pass_to("_ts_to_array", &mut value);
        }
        value
    };
    // A sum with an untyped array has no element type, which might convert what is put in later.
    let parts = starts_empty
        .then(|| build::array(Vec::new(), span))
        .into_iter()
        .chain(parts.into_iter().map(as_array));
    parts
        .reduce(|left, right| {
            Expression::binary(BinaryOperator::Add, left, right, Spelling::Helper)
        })
        .unwrap_or_default()
}

fn merged(context: &Context, parts: Vec<Expression>, span: Span) -> Expression {
    let Context { program, facts, .. } = *context;
    let is_plain = |part: &Expression| {
        part.arguments_of(intrinsic::SPREAD).and_then(<[_]>::first).is_none_or(
            |value| matches!(facts.ty(value), Ty::Structure(own) if own.class.is_none()),
        )
    };
    // A method works its arguments out before its object.
    let has_methods = program.api.minor_version() >= MERGED
        && parts.iter().all(is_plain)
        && !parts.iter().skip(1).any(|part| effects::has_effects(program, facts, part));
    let starts_empty = parts.first().is_some_and(is_spread) && !has_methods;
    let is_copy = matches!(parts.as_slice(), [only] if is_spread(only) && has_methods);
    let empty = Expression::new(
        ExpressionKind::Dictionary { entries: List::default(), lua_style: false },
        span,
    );
    let whole = starts_empty
        .then_some(empty)
        .into_iter()
        .chain(parts.into_iter().map(spread_value))
        .reduce(|whole, part| match has_methods {
            true => build::method(whole, "merged", vec![part, build::flag(true, span)]),
            false => build::call("_ts_merge", vec![whole, part], span),
        });
    let whole = whole.unwrap_or_default();
    if is_copy { build::method(whole, "duplicate", Vec::new()) } else { whole }
}
