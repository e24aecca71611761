//! Enum values that follow one which `tsc` cannot work out. It wants them written, so they read
//! `NEXT = PREVIOUS! + 1`.

use gdts_core_ir::*;
use gdts_rewrite::build;

use crate::walk;

fn successor(previous: &Name, span: Span) -> Expression {
    let previous =
        Expression::name(names::untagged(previous).unwrap_or(previous), span).asserted(None);
    build::binary(previous, BinaryOperator::Add, Expression::integer(1, span))
}

/// `known` are the earlier values that `tsc` has worked out.
fn is_known(value: &Expression, known: &[Name]) -> bool {
    use BinaryOperator::{Add, BitAnd, BitOr, BitXor, Multiply, ShiftLeft, ShiftRight, Subtract};
    !each::any(value, |part| match &part.kind {
        ExpressionKind::Number { digits, .. } => digits.len() > 15,
        ExpressionKind::Unary { .. } => false,
        ExpressionKind::Name(name) => !known.contains(name),
        ExpressionKind::Binary { operator, .. } => {
            ![Add, Subtract, Multiply, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor]
                .contains(operator)
        }
        _ => true,
    })
}

/// Returns how many values it has written.
pub fn protect(member: &mut Member) -> usize {
    let MemberKind::Enum { enumerators, .. } = &mut member.kind else { return 0 };
    let (mut known, mut unknown_above, mut count) = (Vec::new(), None, 0);
    for Enumerator { name, value, span, .. } in &mut enumerators.items {
        if let (None, Some(previous)) = (&value, unknown_above.take()) {
            *value = Some(successor(&previous, *span));
            count += 1;
        }
        match value.as_ref().is_none_or(|value| is_known(value, &known)) {
            true => known.push(name.clone()),
            false => unknown_above = Some(name.clone()),
        }
    }
    count
}

pub fn lower(module: &mut Module) {
    walk::members(module, |member| {
        let MemberKind::Enum { enumerators, .. } = &mut member.kind else { return };
        let mut previous = None;
        for Enumerator { name, value, span, .. } in &mut enumerators.items {
            if let Some(previous) = previous.replace(&*name) {
                value.take_if(|value| value.same_as(&successor(previous, *span)));
            }
        }
    });
}
