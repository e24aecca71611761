//! Builds the IR from tree-sitter's tree of the plain form.
//!
//! The tree gives the declarations and the statements. Every name, expression, pattern and type in
//! it is `x`, and is read from the source tokens that the skeleton mapped it to.

mod class;
mod operands;
mod operators;
mod patterns;
mod run;
mod statement;
mod types;

use gdts_core_ir::{
    Comment, CommentPool, Commented, Diagnostic, Expression, List, Module, Name, Span,
};
use tree_sitter::Node;

use crate::skeleton::Skeleton;
use crate::token::{Token, width};
use crate::{Result, unexpected};

pub fn module(
    source: &str,
    tokens: &[Token],
    skeleton: &Skeleton,
    comments: Vec<Comment>,
    root: Node,
) -> Result<Module> {
    let comments = CommentPool::new(source, comments);
    let mut reader = Reader {
        source,
        tokens,
        skeleton,
        comments,
        depth: 0,
        height: 0,
        items: Vec::new(),
        has_nullable_types: false,
    };
    if root.has_error() {
        return Err(reader.first_error(root));
    }
    let module = reader.module(root)?;
    Ok(Module { has_nullable_types: reader.has_nullable_types, ..module })
}

struct Reader<'a> {
    source: &'a str,
    tokens: &'a [Token],
    skeleton: &'a Skeleton,
    comments: CommentPool<'a>,
    /// How many expressions stand around the one being read.
    depth: usize,
    /// How many operations stack up in the tallest part that has been read of the current expression.
    height: usize,
    /// Those of all the open lists, so that each list is allocated once, at its size.
    items: Vec<Expression>,
    has_nullable_types: bool,
}

fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

fn named_children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

impl<'a> Reader<'a> {
    fn first_error(&self, mut node: Node) -> Diagnostic {
        while let Some(child) = children(node).into_iter().find(Node::has_error) {
            node = child;
        }
        // The last token of a stretch that the grammar gave up on is nearest to the cause.
        let last = children(node).pop().unwrap_or(node);
        unexpected(self.first_token(last).span, self.source)
    }

    fn token(&self, position: Option<usize>) -> Token {
        self.tokens[position.unwrap_or(usize::MAX).min(self.tokens.len() - 1)]
    }

    fn first_token(&self, node: Node) -> Token {
        self.token(self.skeleton.origin_from(node.start_byte()).map(|origin| origin.first_token))
    }

    fn last_position(&self, node: Node) -> Option<usize> {
        self.skeleton.origin_before(node.end_byte()).map(|origin| origin.last_token)
    }

    fn span(&self, node: Node) -> Span {
        self.first_token(node).span.to(self.token(self.last_position(node)).span)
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

    /// A list between a pair of brackets.
    fn bracketed<T: Commented>(&mut self, items: Vec<T>, brackets: Span) -> List<T> {
        let mut list = self.comments.list(items, brackets);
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
