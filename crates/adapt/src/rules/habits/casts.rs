//! Under `// @gd.typed: casts`, `value as Class` is Godot's cast, which checks the object.

use gdts_core_ir::*;
use gdts_sema::Ty;

use super::Tally;
use crate::{Context, walk};

/// Whether `tsc` would take this cast as an assertion.
fn is_assertable(context: &Context, cast: &Expression) -> bool {
    let (program, facts) = (context.program, context.facts);
    let ExpressionKind::Cast { value, target } = &cast.kind else { return false };
    let (own, wanted) = (facts.ty(value).without_null(), &facts.get(target.id).ty);
    facts.names_class(target)
        && !cast.needs_long_form
        && !value.is_this()
        && !value.trivia.has_comments()
        && (own == Ty::Variant
            || own.is_class() && (program.fits(wanted, &own) || program.fits(&own, wanted)))
}

fn asserts_class(context: &Context, expression: &Expression) -> bool {
    matches!(&expression.kind, ExpressionKind::Assertion { target: Some(target), .. } if context.facts.names_class(target))
}

pub fn tally(context: &Context, module: &Module) -> Tally {
    let mut tally = Tally::default();
    each::expressions(module, |expression| {
        tally.saved += usize::from(is_assertable(context, expression));
        tally.exceptions += usize::from(asserts_class(context, expression));
    });
    tally
}

pub fn protect(context: &Context, module: &mut Module) {
    walk::expressions(module, |expression| {
        let (is_cast, is_exception) =
            (is_assertable(context, expression), asserts_class(context, expression));
        expression.kind = match std::mem::take(&mut expression.kind) {
            ExpressionKind::Cast { value, target } if is_cast => {
                ExpressionKind::Assertion { value, target: Some(target) }
            }
            ExpressionKind::Assertion { value, target: Some(target) } if is_exception => {
                let span = target.span;
                value.asserted(Some(Type::new(TypeKind::Erased(target), span))).kind
            }
            other => other,
        };
    });
}

/// Returns whether it has changed the member.
pub fn rewrite(context: &Context, member: &mut Member) -> bool {
    let mut has_changed = false;
    if context.program.file(context.file).module.habits.casts {
        walk::expressions(member, |expression| {
            if asserts_class(context, expression)
                && let ExpressionKind::Assertion { value, target: Some(target) } =
                    std::mem::take(&mut expression.kind)
            {
                (expression.kind, has_changed) = (ExpressionKind::Cast { value, target }, true);
            }
        });
    }
    has_changed
}
