//! The tokens that one placeholder stands for.

use gdts_core_ir::{Diagnostic, Span};
use tree_sitter::Node;

use super::{Reader, named_children};
use crate::token::{Token, TokenKind};
use crate::{Result, syntax_error, unexpected};

pub(super) struct Run<'a, 'tree> {
    source: &'a str,
    /// Those of the whole file.
    tokens: &'a [Token],
    pub position: usize,
    end: usize,
    /// The text of the next token; empty at the end.
    pub next: &'a str,
    /// The lambdas that are still to come.
    pub lambdas: std::vec::IntoIter<Node<'tree>>,
}

impl<'a> Run<'a, '_> {
    pub fn move_to(&mut self, position: usize) {
        self.position = position.min(self.end);
        self.next = self.rest().first().map_or("", |token| token.span.text(self.source));
    }

    pub fn rest(&self) -> &'a [Token] {
        self.tokens.get(self.position..self.end).unwrap_or_default()
    }

    pub fn kind(&self) -> TokenKind {
        self.rest().first().map_or(TokenKind::End, |token| token.kind)
    }

    /// That of the next token, or at the end of the last.
    pub fn span(&self) -> Span {
        self.tokens
            .get(self.position.min(self.end.saturating_sub(1)))
            .map(|token| token.span)
            .unwrap_or_default()
    }

    /// From `start` to the end of the last token that was taken.
    pub fn since(&self, start: Span) -> Span {
        self.tokens.get(self.position.wrapping_sub(1)).map_or(start, |last| start.to(last.span))
    }

    pub fn take(&mut self) -> (&'a str, Span) {
        let taken = (self.next, self.span());
        self.move_to(self.position + 1);
        taken
    }

    pub fn skip(&mut self, text: &str) -> bool {
        let is_next = self.next == text;
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.skip(text) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// The word after a dot, which may be a keyword.
    pub fn member_name(&mut self) -> Result<(&'a str, Span)> {
        if self.kind() != TokenKind::Word || gdts_core_ir::names::is_gdscript_literal(self.next) {
            return Err(self.unexpected());
        }
        Ok(self.take())
    }

    pub fn name(&mut self) -> Result<(&'a str, Span)> {
        if gdts_core_ir::names::is_gdscript_keyword(self.next) {
            Err(self.unexpected())
        } else {
            self.member_name()
        }
    }

    /// Reads items with commas between them, from after an opening bracket to after its closer.
    pub fn items(
        &mut self,
        closer: &str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        while self.next != closer {
            item(self)?;
            if !self.skip(",") {
                break;
            }
        }
        self.expect(closer)
    }

    pub fn unexpected(&self) -> Diagnostic {
        match self.next {
            "yield" => crate::godot_3(self.span(), self.next),
            "" => syntax_error(self.span(), "expected more after this"),
            _ => unexpected(self.span(), self.source),
        }
    }
}

impl<'a> Reader<'a> {
    /// `read` must take all the tokens of the placeholder.
    pub(super) fn read<'tree, T>(
        &mut self,
        placeholder: Node<'tree>,
        read: impl FnOnce(&mut Self, &mut Run<'a, 'tree>) -> Result<T>,
    ) -> Result<T> {
        let origin = self
            .skeleton
            .origin_from(placeholder.start_byte())
            .ok_or_else(|| self.unexpected(placeholder))?;
        let has_lambdas = placeholder.byte_range().len() > "x".len();
        let enclosed = has_lambdas
            .then(|| placeholder.child_by_field_name("arguments"))
            .flatten()
            .map(named_children);
        let lambdas: Vec<_> =
            enclosed.iter().flatten().filter_map(|enclosed| enclosed.named_child(0)).collect();
        let mut run = Run {
            source: self.source,
            tokens: self.tokens,
            position: 0,
            end: origin.last_token + 1,
            next: "",
            lambdas: lambdas.into_iter(),
        };
        run.move_to(origin.first_token);
        let result = read(self, &mut run)?;
        if run.next.is_empty() { Ok(result) } else { Err(run.unexpected()) }
    }
}
