//! `typeof`, `delete`, `>>>`, the keys of `for … in`, the rest of a pattern, and reads that may find nothing.

use gdts_core_ir::*;
use gdts_rewrite::{build, effects};
use gdts_sema::{Symbol, Ty};

use crate::Context;
use crate::rules::refusals::folding;

fn is_dictionary(ty: &Ty) -> bool {
    ty.without_null().parts().iter().all(|part| {
        matches!(part, Ty::Dictionary(_) | Ty::Structure(_))
            || matches!(part, Ty::Meta(class) if class.is_script_enum())
    })
}

pub fn lower(context: &mut Context, expression: &mut Expression) {
    // `for … in` gives an array's indices as texts.
    if let ExpressionKind::Index { object, index } = &mut expression.kind
        && matches!(context.facts.ty(object), Ty::Array(_))
        && context.facts.ty(index).is_text()
        && index.as_string().is_none()
    {
        build::pass_to("int", index);
    }
    if std::mem::take(&mut expression.is_lenient) {
        return lenient_read(context, expression);
    }
    let (facts, span) = (context.facts, expression.span);
    let Some(name) = expression.as_intrinsic().map(|(name, _)| Name::from(name)) else { return };
    let ExpressionKind::Call { callee, arguments } = &mut expression.kind else { return };
    let first = arguments.items.first().map(|first| facts.ty(first).clone()).unwrap_or_default();
    let mut as_method = |method: &str| {
        let mut rest = std::mem::take(&mut arguments.items);
        build::method(rest.remove(0), method, rest)
    };
    let function = match name.as_str() {
        intrinsic::KEYS if is_dictionary(&first) => {
            return expression.kind = as_method("keys").kind;
        }
        intrinsic::DELETE if is_dictionary(&first) || first == Ty::Variant => {
            return expression.kind = as_method("erase").kind;
        }
        intrinsic::DELETE => {
            context.report(
                Code::Unsupported,
                span,
                "GDScript deletes a key from a dictionary, and nothing else",
                "assign `null`, or call `remove_at` on an array",
            );
            "is_same"
        }
        intrinsic::HAS_TYPE => {
            return expression.kind =
                has_type(context, std::mem::take(&mut arguments.items), span).kind;
        }
        intrinsic::KEYS => "_ts_keys_in",
        intrinsic::TYPE_OF => "_ts_type_of",
        intrinsic::SHIFT => "_ts_shift_right",
        intrinsic::TAIL => "_ts_tail",
        intrinsic::WITHOUT => "_ts_without",
        _ => return,
    };
    callee.kind = ExpressionKind::Name(function.into());
}

fn has_type(context: &Context, mut arguments: Vec<Expression>, span: Span) -> Expression {
    let (name, value) = (arguments.pop().unwrap_or_default(), arguments.pop().unwrap_or_default());
    let kinds: &[&str] = match name.as_string() {
        Some("number") => &["int", "float"],
        Some("string") => &["String", "StringName"],
        Some("boolean") => &["bool"],
        Some("function") => &["Callable"],
        _ => &[],
    };
    // Godot refuses `is` where the value's own type rules it out.
    let is_open = context.facts.ty(&value).is_dynamic()
        || context.facts.ty(&value).without_null().parts().len() > 1;
    let test = |kind: &&str| {
        let (value, target) = (Box::new(value.clone()), Box::new(Type::named(kind, span)));
        Expression::new(ExpressionKind::Test { value, target, spelling: Spelling::Helper }, span)
    };
    let tests = kinds.iter().filter(|_| is_open && value.as_name().is_some()).map(test);
    let joined = tests
        .reduce(|one, other| Expression::binary(BinaryOperator::Or, one, other, Spelling::Helper));
    joined.unwrap_or_else(|| {
        Expression::binary(
            BinaryOperator::Equal,
            build::call("_ts_type_of", vec![value], span),
            name,
            Spelling::Helper,
        )
    })
}

/// Without a call, which would cost several times as much as the read.
fn element_or_null(array: Expression, index: Expression) -> Expression {
    let span = index.span;
    let test = |left, operator, right| Expression::binary(operator, left, right, Spelling::Helper);
    let size = build::method(array.clone(), "size", Vec::new());
    let mut is_inside = test(size, BinaryOperator::Greater, index.clone());
    if index.as_integer().is_none_or(i64::is_negative) {
        let zero = Expression::integer(0, span);
        let is_natural = test(index.clone(), BinaryOperator::GreaterOrEqual, zero);
        is_inside = test(is_natural, BinaryOperator::And, is_inside);
    }
    build::conditional(is_inside, array.index(index), build::null(span))
}

fn lenient_read(context: &Context, read: &mut Expression) {
    let (facts, span) = (context.facts, read.span);
    if facts.symbol(read) != Symbol::Unresolved {
        return;
    }
    let is_certain = !facts.ty(read).is_nullable();
    let (object, key) = match &mut read.kind {
        ExpressionKind::Member { object, name, .. }
            if is_dictionary(facts.ty(object)) || *facts.ty(object) == Ty::Variant =>
        {
            (object, Expression::string(name.as_str(), span))
        }
        ExpressionKind::Index { object, index } => {
            match (facts.exact(object.id), index.as_integer()) {
                (Ty::Tuple(parts), Some(position))
                    if is_certain && (0..parts.len() as i64).contains(&position) =>
                {
                    return;
                }
                _ => (object, std::mem::take(&mut **index)),
            }
        }
        _ => return,
    };
    let object = std::mem::take(&mut **object);
    let is_plain = |part: &Expression| {
        part.as_path().is_some() && !effects::has_effects(context.program, facts, part)
    };
    let is_element = matches!(facts.ty(&object), Ty::Array(_))
        && is_plain(&object)
        // Godot would refuse the read, though it never runs.
        && !folding::lacks(context, &object, &key)
        && (key.as_integer().is_some() || is_plain(&key) && facts.ty(&key).is_integer());
    read.kind = match is_dictionary(facts.ty(&object)) {
        _ if is_element => element_or_null(object, key).kind,
        true => build::method(object, "get", vec![key]).kind,
        false => build::call("_ts_read", vec![object, key], span).kind,
    };
}
