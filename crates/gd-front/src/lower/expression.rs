//! Operands: names, literals and whatever stands in brackets.

use gdts_core_ir::*;
use tree_sitter::Node;

use super::{Lowering, children, named_children};
use crate::token::{Token, TokenKind};
use crate::{Result, literal, syntax_error};

impl Lowering<'_> {
    pub(super) fn operand(&mut self, node: Node) -> Result<Expression> {
        let span = self.span(node);
        let kind = match node.kind() {
            "identifier" => self.atom(node)?,
            "lambda" => ExpressionKind::Lambda(Box::new(self.function(node)?)),
            "array" => ExpressionKind::Array(self.arguments(node)?),
            "dictionary" => self.dictionary(node)?,
            "parenthesized_expression" => {
                let mut inner =
                    self.expression(node.named_child(0).ok_or_else(|| self.unexpected(node))?)?;
                self.comments.around(&mut inner, span);
                inner.parenthesized = inner.is_operation();
                if !matches!(inner.kind, ExpressionKind::Text { .. }) || inner.trivia.has_comments()
                {
                    inner.span = span;
                }
                return Ok(inner);
            }
            _ => return Err(self.unexpected(node)),
        };
        Ok(Expression::new(kind, span))
    }

    fn atom(&self, node: Node) -> Result<ExpressionKind> {
        let tokens = self.tokens_of(node);
        let token = tokens.first().ok_or_else(|| self.unexpected(node))?;
        Ok(match (token.kind, token.span.text(self.source)) {
            (TokenKind::Number, _) => literal::number(token.span, self.source)?,
            (TokenKind::Text, _) => {
                let literal::Text { value, kind, multiline } =
                    literal::text(token.span, self.source)?;
                ExpressionKind::Text { value, kind, multiline }
            }
            (_, "$" | "%") => ExpressionKind::GetNode(self.node_path(tokens)?),
            (_, "null") => ExpressionKind::Null,
            (_, "true") => ExpressionKind::Bool(true),
            (_, "false") => ExpressionKind::Bool(false),
            (_, "self") => ExpressionKind::This,
            (_, "void" | "_" | "super") => return Err(self.unexpected(node)),
            (_, name) => ExpressionKind::Name(name.into()),
        })
    }

    fn node_path(&self, tokens: &[Token]) -> Result<String> {
        let mut path = String::new();
        for token in tokens {
            match token.span.text(self.source) {
                _ if token.kind == TokenKind::Text => {
                    path += &literal::text(token.span, self.source)?.value
                }
                "$" => {}
                text => path += text,
            }
        }
        Ok(path)
    }

    /// The expressions between a pair of brackets.
    pub(super) fn arguments(&mut self, node: Node) -> Result<List<Expression>> {
        let items = named_children(node)
            .into_iter()
            .map(|item| self.expression(item))
            .collect::<Result<_>>()?;
        Ok(self.bracketed(items, node))
    }

    fn dictionary(&mut self, node: Node) -> Result<ExpressionKind> {
        let mut entries = Vec::new();
        let mut style = None;
        for pair in named_children(node) {
            let [key, separator, value] = children(pair)[..] else {
                return Err(syntax_error(self.span(pair), "expected a key and a value"));
            };
            let is_lua = separator.kind() == "=";
            if pair.kind() != "pair" || *style.get_or_insert(is_lua) != is_lua {
                return Err(self.unexpected(separator));
            }
            let mut key = self.expression(key)?;
            if is_lua {
                let value = key.as_name().map(Name::as_str).or(key.as_string());
                let value = value
                    .ok_or_else(|| {
                        syntax_error(key.span, "a key before `=` is a name or a string")
                    })?
                    .to_owned();
                key.kind = ExpressionKind::Text { value, kind: TextKind::Name, multiline: false };
            }
            entries.push(Entry {
                key,
                value: self.expression(value)?,
                span: self.span(pair),
                trivia: Trivia::default(),
            });
        }
        Ok(ExpressionKind::Dictionary {
            entries: self.bracketed(entries, node),
            lua_style: style == Some(true),
        })
    }
}
