//! `??` without a variable for its left side, where the types tell when that side is missing.

use gdts_core_ir::*;
use gdts_rewrite::{build, effects};
use gdts_sema::{Symbol, Ty};

use crate::{Context, walk};

/// Returns whether it has changed the member.
pub fn rewrite(context: &Context, member: &mut Member) -> bool {
    let mut has_changed = false;
    walk::expressions(member, |whole| {
        let Some((value, fallback)) = sides(whole) else { return };
        if end_chain(context, value, fallback, true) || pass_default(context, value, fallback) {
            let value = std::mem::take(value);
            whole.replace_with(value);
            has_changed = true;
        }
    });
    has_changed
}

/// Those of a `??`, as the front end writes it.
fn sides(whole: &mut Expression) -> Option<(&mut Expression, &Expression)> {
    let ExpressionKind::Sequence(sequence) = &mut whole.kind else { return None };
    let [Statement { kind: StatementKind::Variable(variable), .. }] =
        sequence.statements.items.as_mut_slice()
    else {
        return None;
    };
    let ExpressionKind::Conditional { condition, then, otherwise } = &sequence.value.kind else {
        return None;
    };
    let is_fallback = then.as_name() == Some(&variable.name)
        && condition.same_as(&build::is_present((**then).clone()));
    Some((variable.value.as_mut().filter(|_| is_fallback)?, otherwise))
}

fn is_scalar_literal(value: &Expression) -> bool {
    value.as_integer().is_some()
        || matches!(
            value.kind,
            ExpressionKind::Number { .. } | ExpressionKind::Text { .. } | ExpressionKind::Bool(_)
        )
}

/// Whatever the types say, an object may be `null` and a key may be missing.
fn is_always_there(context: &Context, value: &Expression) -> bool {
    let ty = context.facts.ty(value);
    let is_declared = match (&value.kind, context.facts.symbol(value)) {
        (ExpressionKind::Call { callee, .. }, _) => {
            match (&callee.kind, context.facts.symbol(callee)) {
                // A container's method may give an element that is not there.
                (ExpressionKind::Member { object, .. }, Symbol::Engine(..)) => {
                    context.facts.ty(object).without_null().is_class()
                }
                (_, symbol) => matches!(symbol, Symbol::Member(_)),
            }
        }
        (ExpressionKind::Member { .. }, symbol) => {
            matches!(symbol, Symbol::Member(_) | Symbol::Engine(..) | Symbol::Library(_))
        }
        _ => false,
    };
    is_declared
        && !ty.is_nullable()
        && (ty.is_numeric() || ty.is_text() || ty.is_composite() || *ty == Ty::BOOL)
}

/// `a?.b ?? c` is `a.b if a != null else c`.
fn end_chain(
    context: &Context,
    chain: &mut Expression,
    fallback: &Expression,
    is_first: bool,
) -> bool {
    let ExpressionKind::Sequence(link) = &mut chain.kind else { return false };
    let ExpressionKind::Conditional { then, otherwise, .. } = &mut link.value.kind else {
        return false;
    };
    // Each further link needs a copy of the fallback.
    let ends = matches!(otherwise.kind, ExpressionKind::Null)
        && (is_first || is_scalar_literal(fallback))
        && (is_always_there(context, then) || end_chain(context, then, fallback, false));
    if ends {
        **otherwise = fallback.clone();
    }
    ends
}

/// `map.get(key) ?? 0` is `map.get(key, 0)`.
fn pass_default(context: &Context, call: &mut Expression, fallback: &Expression) -> bool {
    let Context { program, facts, .. } = *context;
    let ExpressionKind::Call { callee, arguments } = &mut call.kind else { return false };
    let (ExpressionKind::Member { object, name, .. }, [key]) =
        (&callee.kind, arguments.items.as_slice())
    else {
        return false;
    };
    let fits = name == "get"
        && matches!(facts.ty(object), Ty::Map(types) if types[1] == *facts.ty(fallback))
        && is_scalar_literal(fallback)
        && (facts.ty(key).is_integer() || facts.ty(key).is_text())
        && [&**object, key].iter().all(|part| !effects::has_effects(program, facts, part));
    if fits {
        arguments.items.push(fallback.clone());
        *call = std::mem::take(call).asserted(None);
    }
    fits
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn a_chain_ends_in_its_fallback() {
        let source = "f(node: Node2D | null): float { return node?.rotation ?? 0.5; }";
        insta::assert_snapshot!(lowered(source), @r"
        func f(node: Node2D) -> float:
            return node.rotation if node != null else 0.5
        ");
    }
}
