//! The walks that need to know the program, and small changes to expressions.

pub use gdts_core_ir::walk::*;
use gdts_core_ir::*;
use gdts_sema::ClassId;

use crate::Context;

pub fn classes(context: &Context, module: &mut Module, mut visit: impl FnMut(ClassId, &mut Class)) {
    context.program.walk_classes(
        context.program.file_class(context.file),
        &mut module.class,
        &mut visit,
    );
}

/// Visits each member that is not an inner class: the unit within which locals can clash.
pub fn leaf_members(module: &mut Module, mut visit: impl FnMut(&mut Member)) {
    members(module, |member| {
        if !matches!(member.kind, MemberKind::Class(_)) {
            visit(member);
        }
    });
}

/// An expression without the `as T` and `!` around it.
pub fn unasserted(expression: &Expression) -> &Expression {
    match &expression.kind {
        ExpressionKind::Assertion { value, .. } => unasserted(value),
        _ => expression,
    }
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
    expression.wrap(|inner| Expression::name(function, inner.span).call(vec![inner]));
}
