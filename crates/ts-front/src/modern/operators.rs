//! `typeof`, `delete`, `void`, the comma, and comparisons with `undefined`.

use gdts_core_ir::*;
use swc_ecma_ast::{self as ast, BinaryOp, Expr};

use crate::{Reader, span};

fn is_undefined(written: &Expr) -> bool {
    written.unwrap_parens().is_ident_ref_to("undefined")
}

impl Reader<'_> {
    pub fn word_operator(&mut self, unary: &ast::UnaryExpr) -> ExpressionKind {
        let (whole, what) = (span(unary), format!("`{}` operator", unary.op));
        match unary.op {
            ast::UnaryOp::TypeOf => {
                self.modern(unary, &what, "use `gd.is` or `gd.typeof`");
                build::call(intrinsic::TYPE_OF, vec![self.expression(&unary.arg).lenient()], whole)
                    .kind
            }
            ast::UnaryOp::Delete => {
                self.modern(unary, &what, "call `erase` on the dictionary");
                let mut target = self.expression(&unary.arg);
                self.delete(&mut target);
                target.kind
            }
            _ => {
                self.unsupported(unary, &what, "drop it");
                if unary.arg.is_call() {
                    self.offer("Drop `void`", &[(whole.before().until(span(&unary.arg)), "")]);
                }
                self.only_in_classic();
                let effect = Statement::new(self.effect(&unary.arg), whole);
                Expression::sequence(vec![effect], build::null(whole), whole).kind
            }
        }
    }

    fn delete(&mut self, target: &mut Expression) {
        let whole = target.span;
        let arguments = match &mut target.kind {
            ExpressionKind::Member { object, name, .. } => {
                vec![std::mem::take(&mut **object), Expression::string(name.as_str(), whole)]
            }
            ExpressionKind::Index { object, index } => {
                vec![std::mem::take(&mut **object), std::mem::take(&mut **index)]
            }
            ExpressionKind::Sequence(chain) => return self.delete(&mut chain.value),
            ExpressionKind::Conditional { then, otherwise, .. } => {
                otherwise.kind = ExpressionKind::Bool(true);
                return self.delete(then);
            }
            _ => {
                return self.report(
                    Code::Unsupported,
                    whole,
                    "only a key can be deleted",
                    "name an object and its key",
                );
            }
        };
        let effect = build::effect(build::call(intrinsic::DELETE, arguments, whole));
        target.kind = Expression::sequence(vec![effect], build::flag(true, whole), whole).kind;
    }

    pub fn comma(&mut self, sequence: &ast::SeqExpr) -> ExpressionKind {
        self.modern(sequence, "comma operator", "write one statement for each part");
        let Some((last, others)) = sequence.exprs.split_last() else { return ExpressionKind::Null };
        let effects =
            others.iter().map(|part| Statement::new(self.effect(part), span(part))).collect();
        Expression::sequence(effects, self.expression(last), span(sequence)).kind
    }

    /// For a comparison with `undefined`, or of a `typeof`; `None` for any other.
    pub fn modern_comparison(&mut self, binary: &ast::BinExpr) -> Option<ExpressionKind> {
        let is_negated = match binary.op {
            BinaryOp::EqEq | BinaryOp::EqEqEq => false,
            BinaryOp::NotEq | BinaryOp::NotEqEq => true,
            _ => return None,
        };
        let sides = [(&*binary.left, &*binary.right), (&*binary.right, &*binary.left)];
        let with_null = |value: Expression| {
            if is_negated { build::is_present(value) } else { build::is_null(value) }
        };
        let is_strict = matches!(binary.op, BinaryOp::EqEqEq | BinaryOp::NotEqEq);
        if let Some((value, absent)) = sides
            .into_iter()
            .find(|(_, other)| is_undefined(other) || matches!(other, Expr::Lit(ast::Lit::Null(_))))
        {
            if is_strict {
                self.tells_apart(binary, value, is_undefined(absent));
            }
            if !is_undefined(absent) {
                return None;
            }
            self.undefined(span(absent));
            return Some(with_null(self.expression(value).lenient()).kind);
        }
        let (tested, name) = sides.into_iter().find_map(|(one, other)| {
            Some((
                one.unwrap_parens().as_unary().filter(|unary| unary.op == ast::UnaryOp::TypeOf)?,
                other.as_lit()?.as_str()?,
            ))
        })?;
        let ExpressionKind::Call { mut arguments, .. } = self.word_operator(tested) else {
            return None;
        };
        let (value, name) =
            (arguments.items.pop()?, Expression::string(self.string(name), span(name)));
        if name.as_string() == Some("undefined") {
            return Some(with_null(value).kind);
        }
        let test = build::call(intrinsic::HAS_TYPE, vec![value, name], span(binary));
        Some(if is_negated { build::not(test) } else { test }.kind)
    }

    /// `undefined` is `null` in GDScript, so code that tests one value for each in turn goes wrong.
    fn tells_apart(&mut self, test: &ast::BinExpr, value: &Expr, is_for_undefined: bool) {
        let (text, whole) = (span(value).text(self.source), span(test));
        let is_other = |(earlier, was_for_undefined, _): &&(String, bool, Span)| {
            earlier == text && *was_for_undefined != is_for_undefined
        };
        let other = self.jumps.absence_tests.iter().find(is_other).map(|(.., earlier)| *earlier);
        let is_one_test = other.is_some_and(|earlier| {
            matches!(earlier.until(whole).text(self.source).trim(), "||" | "&&")
        });
        let is_literal = if is_for_undefined {
            matches!(value, Expr::Lit(ast::Lit::Null(_)))
        } else {
            is_undefined(value)
        };
        if is_literal || other.is_some() && !is_one_test {
            let hint = "test for both at once, or keep the difference in another variable";
            self.report(
                Code::DifferentMeaning,
                whole,
                "in GDScript `undefined` is `null`, so no test tells them apart",
                hint,
            );
            self.only_in_modern();
        }
        self.jumps.absence_tests.truncate(MOST_TESTS);
        self.jumps.absence_tests.insert(0, (text.to_owned(), is_for_undefined, whole));
    }
}

/// Of one function's tests for `null` and `undefined`, so many are remembered.
const MOST_TESTS: usize = 32;
