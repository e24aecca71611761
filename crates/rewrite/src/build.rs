//! Builds the nodes of a rewrite: those of `gdts_core_ir::build`, and those that depend on a type.

pub use gdts_core_ir::build::*;
use gdts_core_ir::*;
use gdts_sema::Ty;

/// The `return` of a function that gives up: the default value of its result, as in Godot.
pub fn give_up(returns: Option<(&Type, &Ty)>, span: Span) -> Statement {
    let value = returns.and_then(|(written, ty)| match ty {
        Ty::Void => None,
        Ty::Array(_) => Some(Expression::new(ExpressionKind::Array(List::default()), span)),
        Ty::Dictionary(_) => Some(Expression::new(
            ExpressionKind::Dictionary { entries: List::default(), lua_style: false },
            span,
        )),
        Ty::Enum(_) => Some(cast(Expression::integer(0, span), written.clone())),
        Ty::Value(name) => Some(call(name, Vec::new(), span)),
        _ => Some(null(span)),
    });
    Statement::new(StatementKind::Return(value), span)
}
