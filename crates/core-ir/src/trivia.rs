//! What surrounds a node without changing its meaning: comments and line breaks.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CommentKind {
    /// `# text` or `// text`.
    Line,
    /// `## text`, or one line of `/** text */`.
    Documentation,
    /// TypeScript only: `/* text */`. Its text may hold line breaks.
    Block,
    /// TypeScript only: `// @gd.text`, an instruction to the converter.
    Directive,
}

#[derive(Clone, Debug)]
pub struct Comment {
    pub kind: CommentKind,
    /// What follows the marker, leading spaces included.
    pub text: String,
    pub span: Span,
    pub blank_before: bool,
}

/// Every node has room for comments and few have any, so an empty list takes one word.
pub type Comments = thin_vec::ThinVec<Comment>;

#[derive(Clone, Debug, Default)]
pub struct Trivia {
    /// Comments on lines of their own, above the node.
    pub leading: Comments,
    /// The comment at the end of the node's last line.
    pub trailing: Option<Box<Comment>>,
    /// A blank line stands directly above the node, below its leading comments.
    pub blank_before: bool,
    /// The node is the first thing on its line.
    pub starts_line: bool,
}

impl Trivia {
    pub fn has_comments(&self) -> bool {
        !self.leading.is_empty() || self.trailing.is_some()
    }

    /// Whether a blank line stands above the node and its leading comments.
    pub fn is_set_apart(&self) -> bool {
        self.leading.first().map_or(self.blank_before, |comment| comment.blank_before)
    }

    pub fn set_apart(&mut self, apart: bool) {
        match self.leading.first_mut() {
            Some(comment) => comment.blank_before = apart,
            None => self.blank_before = apart,
        }
    }

    /// Adds a trailing comment. A line has room for one, so an earlier one moves above the node.
    pub fn add_trailing(&mut self, comment: Comment) {
        if let Some(earlier) = self.trailing.replace(Box::new(comment)) {
            self.leading.push(*earlier);
        }
    }

    /// Takes over the comments of a node that is going away.
    pub fn absorb(&mut self, other: Self) {
        self.leading.extend(other.leading);
        if let Some(comment) = other.trailing {
            self.add_trailing(*comment);
        }
    }

    /// Removes all the comments, in source order.
    pub fn take_comments(&mut self) -> Comments {
        let mut comments = std::mem::take(&mut self.leading);
        comments.extend(self.trailing.take().map(|comment| *comment));
        comments
    }
}

/// A node that comments can attach to.
pub trait Commented {
    fn span(&self) -> Span;
    fn trivia(&self) -> &Trivia;
    fn trivia_mut(&mut self) -> &mut Trivia;
}

macro_rules! commented {
    ($($node:ident),*) => {$(
        impl Commented for crate::$node {
            fn span(&self) -> Span {
                self.span
            }
            fn trivia(&self) -> &Trivia {
                &self.trivia
            }
            fn trivia_mut(&mut self) -> &mut Trivia {
                &mut self.trivia
            }
        }
    )*};
}

commented!(Expression, Entry, Statement, Branch, Arm, Member, Parameter, Accessor, Enumerator);

/// Nodes between brackets, or the lines of a block.
#[derive(Clone, Debug)]
pub struct List<T> {
    pub items: Vec<T>,
    /// The comment on the line that opens the list.
    pub opening: Option<Box<Comment>>,
    /// Comments below the last item.
    pub closing: Comments,
    /// The author spread the list over lines, or gave the block lines of its own.
    pub expanded: bool,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, opening: None, closing: Comments::new(), expanded: false }
    }
}

impl<T> List<T> {
    pub fn expanded(items: Vec<T>) -> Self {
        Self { expanded: true, ..items.into() }
    }
}

impl<T: Commented> List<T> {
    /// Whether comments stand in the list itself; those deeper in an item do not count.
    pub fn has_comments(&self) -> bool {
        self.opening.is_some()
            || !self.closing.is_empty()
            || self.items.iter().any(|item| item.trivia().has_comments())
    }

    /// Removes an item and leaves its comments where they stood.
    pub fn remove(&mut self, position: usize) -> T {
        let mut item = self.items.remove(position);
        let comments = item.trivia_mut().take_comments();
        let below = match self.items.get_mut(position) {
            Some(next) => &mut next.trivia_mut().leading,
            None => &mut self.closing,
        };
        below.splice(..0, comments);
        item
    }
}
