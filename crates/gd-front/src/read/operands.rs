//! Operands: names, literals and whatever stands in brackets.

use gdts_core_ir::*;

use super::Reader;
use super::run::Run;
use crate::token::{TokenKind, node_path_length};
use crate::{Result, literal, syntax_error};

impl Reader<'_> {
    pub(super) fn operand(&mut self, run: &mut Run) -> Result<Expression> {
        let start = run.span();
        let kind = match run.next {
            "(" => return self.parenthesized(run),
            "func" => return self.lambda(run),
            "[" => ExpressionKind::Array(self.list(run, "]")?),
            "{" => self.dictionary(run)?,
            "$" | "%" => ExpressionKind::GetNode(self.node_path(run)?),
            "super" => self.super_call(run)?,
            _ => {
                let kind = self.atom(run)?;
                run.take();
                kind
            }
        };
        Ok(Expression::new(kind, run.since(start)))
    }

    fn atom(&self, run: &Run) -> Result<ExpressionKind> {
        Ok(match (run.kind(), run.next) {
            (TokenKind::Number, _) => literal::number(run.span(), self.source)?,
            (TokenKind::Text, _) => {
                let literal::Text { value, kind, multiline } =
                    literal::text(run.span(), self.source)?;
                ExpressionKind::Text { value, kind, multiline }
            }
            (_, "null") => ExpressionKind::Null,
            (_, "true") => ExpressionKind::Bool(true),
            (_, "false") => ExpressionKind::Bool(false),
            (_, "self") => ExpressionKind::This,
            (TokenKind::Word, name)
                if !names::is_gdscript_keyword(name) || matches!(name, "preload" | "assert") =>
            {
                ExpressionKind::Name(name.into())
            }
            _ => return Err(run.unexpected()),
        })
    }

    fn parenthesized(&mut self, run: &mut Run) -> Result<Expression> {
        let (_, start) = run.take();
        let mut inner = self.whole(run)?;
        run.expect(")")?;
        let span = run.since(start);
        self.comments.around(&mut inner, span);
        inner.parenthesized = inner.is_operation();
        if !matches!(inner.kind, ExpressionKind::Text { .. }) || inner.trivia.has_comments() {
            inner.span = span;
        }
        Ok(inner)
    }

    fn lambda(&mut self, run: &mut Run) -> Result<Expression> {
        let node = run.lambdas.next().ok_or_else(|| run.unexpected())?;
        let mut lambda = Expression::new(
            ExpressionKind::Lambda(Box::new(self.function(node)?)),
            self.span(node),
        );
        self.comments.around(&mut lambda, self.span(node));
        run.move_to(self.last_position(node).map_or(usize::MAX, |last| last + 1));
        while run.skip(";") {}
        Ok(lambda)
    }

    fn node_path(&self, run: &mut Run) -> Result<String> {
        let mut path = String::new();
        for _ in 0..node_path_length(self.source, run.rest())? {
            match (run.kind(), run.take()) {
                (TokenKind::Text, (_, span)) => path += &literal::text(span, self.source)?.value,
                (_, ("$", _)) => {}
                (_, (text, _)) => path += text,
            }
        }
        Ok(path)
    }

    fn super_call(&mut self, run: &mut Run) -> Result<ExpressionKind> {
        let (_, span) = run.take();
        let method = if run.skip(".") { Some(run.member_name()?.0.into()) } else { None };
        if run.next != "(" {
            return Err(syntax_error(span, "`super` can only be called"));
        }
        Ok(ExpressionKind::Super { method, arguments: Box::new(self.list(run, ")")?) })
    }

    /// The expressions between a pair of brackets.
    pub(super) fn list(&mut self, run: &mut Run, closer: &str) -> Result<List<Expression>> {
        let ((_, start), first) = (run.take(), self.items.len());
        run.items(closer, |run| self.whole(run).map(|item| self.items.push(item)))?;
        // A table of data is not worth copying, nor its room worth keeping.
        let items = if first == 0 && self.items.len() > 1_000 {
            std::mem::take(&mut self.items)
        } else {
            self.items.drain(first..).collect()
        };
        Ok(self.bracketed(items, run.since(start)))
    }

    fn dictionary(&mut self, run: &mut Run) -> Result<ExpressionKind> {
        let (_, opening) = run.take();
        let (mut entries, mut separator) = (Vec::new(), None);
        run.items("}", |run| {
            let start = run.span();
            let mut key = self.whole(run)?;
            let separator = *separator.get_or_insert(if run.next == "=" { "=" } else { ":" });
            run.expect(separator)?;
            if separator == "=" {
                let value = key.as_name().map(Name::as_str).or(key.as_string());
                let value = value
                    .ok_or_else(|| {
                        syntax_error(key.span, "a key before `=` is a name or a string")
                    })?
                    .to_owned();
                key.kind = ExpressionKind::Text { value, kind: TextKind::Name, multiline: false };
            }
            let value = self.whole(run)?;
            entries.push(Entry { key, value, span: run.since(start), trivia: Trivia::default() });
            Ok(())
        })?;
        Ok(ExpressionKind::Dictionary {
            entries: self.bracketed(entries, run.since(opening)),
            lua_style: separator == Some("="),
        })
    }
}
