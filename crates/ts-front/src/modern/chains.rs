//! `?.` and `??`.

use gdts_core_ir::*;
use swc_ecma_ast::{self as ast, Expr};

use crate::{Reader, span};

/// A value that must not be `null` for the rest of a chain to run, and what works it out.
type Guard = (Vec<Statement>, Expression);

impl Reader<'_> {
    pub fn optional_chain(&mut self, written: &Expr) -> ExpressionKind {
        self.modern(written, "`?.`", "test for `null` first, or use `.get(key)` on a dictionary");
        let (mut guards, whole) = (Vec::new(), span(written));
        let last = self.link(written, &mut guards);
        let guarded = |rest: Expression, (above, value): Guard| {
            Expression::sequence(
                above,
                build::conditional(build::is_present(value), rest, build::null(whole)),
                whole,
            )
        };
        guards.into_iter().rev().fold(last, guarded).kind
    }

    fn link(&mut self, written: &Expr, guards: &mut Vec<Guard>) -> Expression {
        let whole = span(written);
        let (inner, is_optional): (&Expr, _) = match written {
            _ if guards.len() > MAX_NESTING => {
                self.diagnostics.push(Diagnostic::too_deep(whole));
                return Expression::default();
            }
            Expr::OptChain(chain) => match &*chain.base {
                ast::OptChainBase::Member(member) => (&member.obj, chain.optional),
                ast::OptChainBase::Call(call) => (&call.callee, chain.optional),
            },
            Expr::Member(member) if is_chain(written) => (&member.obj, false),
            Expr::Call(ast::CallExpr { callee: ast::Callee::Expr(callee), .. })
                if is_chain(written) =>
            {
                (callee, false)
            }
            Expr::TsNonNull(inner) if is_chain(written) => {
                return self.link(&inner.expr, guards).asserted(None);
            }
            _ => return self.expression(written),
        };
        let mut object = self.link(inner, guards);
        if is_optional {
            let mut above = Vec::new();
            object = self.stable(object.lenient(), &mut above);
            guards.push((above, object.clone()));
        }
        let range = Span { start: span(inner).end, ..whole };
        let call = |reader: &mut Self, arguments, callee| ExpressionKind::Call {
            callee: Box::new(callee),
            arguments: reader.arguments(arguments, range),
        };
        let kind = match written {
            Expr::OptChain(chain) => match &*chain.base {
                ast::OptChainBase::Member(member) => self.property_of(object, &member.prop),
                ast::OptChainBase::Call(called) => call(self, &called.args, object),
            },
            Expr::Member(member) => self.property_of(object, &member.prop),
            Expr::Call(called) => call(self, &called.args, object),
            _ => ExpressionKind::Null,
        };
        Expression::new(kind, whole)
    }

    pub fn nullish(&mut self, binary: &ast::BinExpr) -> ExpressionKind {
        self.unsupported(binary, "`??`", "write `a !== null ? a : b`");
        let left = span(&binary.left);
        // Anything else might not bear being worked out twice.
        if left.text(self.source).split('.').all(names::is_gdscript_identifier) {
            let test = format!(" !== null ? {} : ", left.text(self.source));
            let edits = [
                (left.before(), "("),
                (left.until(span(&binary.right)), &test),
                (span(binary).after(), ")"),
            ];
            self.offer("Test for `null`", &edits);
        }
        self.only_in_classic();
        let (value, fallback) = (self.expression(&binary.left), self.expression(&binary.right));
        self.or_else(value, fallback).kind
    }

    pub(super) fn or_else(&mut self, value: Expression, fallback: Expression) -> Expression {
        let (mut above, whole) = (Vec::new(), value.span.to(fallback.span));
        let value = self.stable(value.lenient(), &mut above);
        Expression::sequence(
            above,
            build::conditional(build::is_present(value.clone()), value, fallback),
            whole,
        )
    }
}

/// Whether a `?.` in it skips the whole expression.
pub fn is_chain(mut written: &Expr) -> bool {
    loop {
        written = match written {
            Expr::OptChain(_) => return true,
            Expr::Member(member) => &member.obj,
            Expr::Call(ast::CallExpr { callee: ast::Callee::Expr(callee), .. }) => callee,
            Expr::TsNonNull(inner) => &inner.expr,
            _ => return false,
        };
    }
}
