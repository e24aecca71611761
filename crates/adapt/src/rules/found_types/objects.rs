//! The assertions that inferred types call for, in the place of `as any`.

use gdts_core_ir::*;
use gdts_infer::Types;
use gdts_rewrite::build;
use gdts_sema::{Symbol, Ty};

use super::is_container;
use crate::{Context, spelling, walk};

/// Casts an object that lacks a member to the class that it was found to have. Returns whether it has cast any.
pub fn assert_classes(context: &Context, member: &mut Member, types: &Types) -> bool {
    // The loop's variable may then need no cast of its own.
    if assert_iterables(context, member, types) {
        return true;
    }
    let (program, facts, mut has_changed) = (context.program, context.facts, false);
    if types.objects.is_empty() {
        return false;
    }
    walk::expressions(member, |access| {
        let (place, symbol) = ((access.span.start, access.span.end), facts.symbol(access));
        let (ExpressionKind::Member { object, .. }, Symbol::Unresolved, Some(found)) =
            (&mut access.kind, symbol, types.objects.get(&place))
        else {
            return;
        };
        let own = facts.ty(object).without_null();
        let is_below = |class: &Ty| {
            own.parts()
                .iter()
                .any(|part| part.is_class() && part != class && program.inherits(class, part))
        };
        let parts = found
            .parts()
            .iter()
            .map(|class| spelling::spell(context, class).filter(|_| is_below(class)));
        if let Some(mut parts) =
            parts.collect::<Option<Vec<_>>>().filter(|_| !object.unasserted().is_this())
        {
            parts.sort_by_cached_key(|part| {
                if let TypeKind::Named { path, .. } = &part.kind {
                    path.clone()
                } else {
                    Vec::new()
                }
            });
            build::assert_type(
                object,
                if parts.len() == 1 { parts.remove(0).kind } else { TypeKind::Union(parts) },
            );
            has_changed = true;
        }
    });
    has_changed
}

fn assert_iterables(context: &Context, member: &mut Member, types: &Types) -> bool {
    let mut has_changed = false;
    if types.iterables.is_empty() {
        return false;
    }
    walk::statements(member, |statement| {
        let StatementKind::For { iterable, .. } = &mut statement.kind else { return };
        let (Some(found @ Ty::Array(element)), Ty::Array(own)) = (
            types.iterables.get(&(iterable.span.start, iterable.span.end)),
            context.facts.ty(iterable),
        ) else {
            return;
        };
        let Some(written) = spelling::spell(context, found) else { return };
        match &mut iterable.kind {
            ExpressionKind::Assertion { value, target: Some(target) }
                if own.is_dynamic() && is_container(value) =>
            {
                **target = written
            }
            _ if own.is_class() && own != element && context.program.inherits(element, own) => {
                build::assert_type(iterable, written.kind)
            }
            _ => return,
        }
        has_changed = true;
    });
    has_changed
}

/// Writes `!` after the operands and the keys that may be `null`. Returns whether it has changed the member.
pub fn assert_operands(context: &Context, member: &mut Member) -> bool {
    use BinaryOperator::{And, Equal, In, NotEqual, Or, Remainder};
    let (facts, mut has_changed) = (context.facts, false);
    let mut assert = |operand: &mut Expression| {
        if facts.ty(operand).is_nullable() && *facts.ty(operand) != Ty::Null {
            operand.wrap(|inner| inner.asserted(None));
            has_changed = true;
        }
    };
    walk::expressions(member, |expression| match &mut expression.kind {
        ExpressionKind::Binary { operator: And | Or | Equal | NotEqual | In, .. }
        | ExpressionKind::Unary { operator: UnaryOperator::Not, .. } => {}
        ExpressionKind::Binary { operator: Remainder, left, .. }
            if facts.ty(left).without_null().is_text() =>
        {
            assert(left)
        }
        ExpressionKind::Binary { left, right, .. } => {
            [left, right].into_iter().for_each(|operand| assert(operand))
        }
        ExpressionKind::Unary { operand, .. } | ExpressionKind::Index { index: operand, .. } => {
            assert(operand)
        }
        _ => {}
    });
    let mut is_spelled = false;
    walk::statements(member, |statement| {
        if let StatementKind::Assign { target, operator: Some(_), value } = &mut statement.kind {
            [target, value].into_iter().for_each(|operand| assert(operand));
        }
        // An assignment of `any` would not tell `tsc` that the `null` is gone.
        if let StatementKind::Assign { target, operator: None, value } = &mut statement.kind
            && facts.ty(target).is_nullable()
            && !facts.ty(value).is_dynamic()
            && gdts_infer::misleads_tsc(facts, value)
        {
            build::assert_type(
                value,
                spelling::spell(context, facts.ty(value)).map_or(TypeKind::Any, |own| own.kind),
            );
            is_spelled = true;
        }
    });
    has_changed || is_spelled
}
