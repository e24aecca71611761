//! Builds the IR from tree-sitter's tree of the plain form.
//!
//! The tree gives the structure. Every name and literal in it is `x`, so their text comes from the
//! source tokens that the normaliser mapped them to.

mod class;
mod expression;
mod operators;
mod statement;

use gdts_core_ir::{Comment, CommentPool, Commented, Diagnostic, List, Module, Name, Span};
use tree_sitter::Node;

use crate::normalise::{Normalised, Origin};
use crate::token::{Token, width};
use crate::{Result, unexpected};

pub fn module(
    source: &str,
    tokens: &[Token],
    normalised: &Normalised,
    comments: Vec<Comment>,
    root: Node,
) -> Result<Module> {
    let comments = CommentPool::new(source, comments);
    let mut lowering = Lowering {
        source,
        tokens,
        origins: &normalised.origins,
        comments,
        chained: 0,
        question_marks: Vec::new(),
    };
    if root.has_error() {
        return Err(lowering.first_error(root));
    }
    let module = lowering.module(root)?;
    let mut marks = tokens.iter().map(|token| token.span).filter(|span| span.text(source) == "?");
    lowering.question_marks.sort_unstable();
    match marks.find(|mark| lowering.question_marks.binary_search(&mark.start).is_err()) {
        Some(stray) => Err(unexpected(stray, source)),
        None => Ok(Module { has_nullable_types: !lowering.question_marks.is_empty(), ..module }),
    }
}

struct Lowering<'a> {
    source: &'a str,
    tokens: &'a [Token],
    origins: &'a [Origin],
    comments: CommentPool<'a>,
    /// The operators and operands of the expressions being lowered, which bounds the tree's depth.
    chained: usize,
    /// Where each `?` is that a type has taken.
    question_marks: Vec<u32>,
}

fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

fn named_children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

impl<'a> Lowering<'a> {
    fn first_error(&self, mut node: Node) -> Diagnostic {
        while let Some(child) = children(node).into_iter().find(Node::has_error) {
            node = child;
        }
        // The last token of a stretch that the grammar gave up on is nearest to the cause.
        let last = children(node).pop().unwrap_or(node);
        unexpected(self.first_token(last).span, self.source)
    }

    fn origin_at(&self, offset: usize) -> usize {
        self.origins.partition_point(|origin| origin.offset < offset)
    }

    /// The source tokens that a leaf stands for; none for a filler.
    fn tokens_of(&self, node: Node) -> &'a [Token] {
        let origin = self.origins.get(self.origin_at(node.start_byte()));
        let origin = origin.filter(|origin| origin.offset == node.start_byte());
        origin
            .and_then(|origin| self.tokens.get(origin.first_token..=origin.last_token))
            .unwrap_or_default()
    }

    fn token(&self, position: Option<usize>) -> Token {
        self.tokens[position.unwrap_or(usize::MAX).min(self.tokens.len() - 1)]
    }

    fn first_token(&self, node: Node) -> Token {
        self.token(
            self.origins.get(self.origin_at(node.start_byte())).map(|origin| origin.first_token),
        )
    }

    fn span(&self, node: Node) -> Span {
        let last = self.origins.get(self.origin_at(node.end_byte()).wrapping_sub(1));
        self.first_token(node).span.to(self.token(last.map(|origin| origin.last_token)).span)
    }

    fn name(&self, node: Node) -> Name {
        self.first_token(node).span.text(self.source).into()
    }

    fn unexpected(&self, node: Node) -> Diagnostic {
        unexpected(self.first_token(node).span, self.source)
    }

    fn field<'tree>(&self, node: Node<'tree>, name: &str) -> Result<Node<'tree>> {
        node.child_by_field_name(name).ok_or_else(|| self.unexpected(node))
    }

    /// The first token that starts at or after `offset`.
    fn token_after(&self, offset: u32) -> Token {
        self.token(Some(self.tokens.partition_point(|token| token.span.start < offset)))
    }

    fn token_before(&self, offset: u32) -> Token {
        self.token(self.tokens.partition_point(|token| token.span.start < offset).checked_sub(1))
    }

    /// The width of the indentation of the line that `offset` is the first thing on.
    fn indent_at(&self, offset: u32) -> usize {
        let before = Span { start: 0, end: offset }.text(self.source);
        width(before.rsplit('\n').next().unwrap_or_default())
    }

    /// A list between the brackets of `node`.
    fn bracketed<T: Commented>(&mut self, items: Vec<T>, node: Node) -> List<T> {
        let mut list = self.comments.list(items, self.span(node));
        list.expanded = list.items.iter().any(|item| item.trivia().starts_line);
        list
    }

    /// A list of the lines that `span` covers, which follow a colon. It also owns the comments
    /// below its last line, for as long as they are indented like it.
    fn indented<T: Commented>(&mut self, items: Vec<T>, span: Span) -> List<T> {
        let expanded = self.token_after(span.start).starts_line;
        let indent = if expanded { self.indent_at(span.start) } else { usize::MAX };
        let below = span.until(self.token_after(span.end).span);
        let is_outside = |comment: &&Comment| {
            self.comments.starts_line(comment.span.start)
                && self.indent_at(comment.span.start) < indent
        };
        let end = self
            .comments
            .peek(below)
            .find(is_outside)
            .map_or(below.end, |comment| comment.span.start);
        let start = self.token_before(span.start).span.end;
        List { expanded, ..self.comments.list(items, Span { start, end }) }
    }
}
