//! A TypeScript text as a tree in which every token and every comment has a place.

use std::cmp::Reverse;
use std::hash::Hash;
use std::ops::Index;

use gdts_core_ir::{Module, Span};

use super::shapes::{digest, shapes};
use super::text::Text;

/// A node's position in its outline. Each node comes before those inside it.
pub type Id = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Members, statements or cases, with the comments between them.
    List(Form),
    /// The declaration of a class, or a block of its namespace.
    Class,
    Member,
    Statement,
    /// A branch, a case, a parameter, an entry, an enumerator or a decorator.
    Part,
    Expression,
    /// A colon and a type.
    Annotation,
    Type,
    Token,
    Comment,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    File,
    Braced,
    /// The body of an `if`, a loop or a `case`, without braces.
    Bare,
    /// An arrow's body that is an expression.
    Concise,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Loop,
    Match,
}

pub struct Node {
    pub kind: Kind,
    /// Tells the sorts of one kind apart, such as a call from a name.
    pub shape: u64,
    pub span: Span,
    /// Without the assertions around it, which nothing else in the node takes notice of.
    pub core: Span,
    pub parent: Id,
    pub children: Vec<Id>,
    /// The first node after all that are inside this one.
    pub end: Id,
    /// Of all that the node says, in whatever layout.
    pub hash: u64,
    /// Of the comments in it.
    pub comments: u64,
    /// Of the name that it declares.
    pub name: Option<u64>,
    /// For a member or a class: a name such as `Inner.speed`, a space, and which piece of it this is.
    pub path: String,
    pub is_leaf: bool,
    /// A loop or a `match`, each of which TypeScript has several shapes for.
    pub family: Option<Family>,
    /// An expression that needs no parentheses before `!` or `as`.
    pub binds_tightly: bool,
}

impl Node {
    pub fn new(kind: Kind, shape: u64, span: Span) -> Self {
        Self {
            kind,
            shape,
            span,
            core: span,
            parent: 0,
            children: Vec::new(),
            end: 0,
            hash: 0,
            comments: 0,
            name: None,
            path: String::new(),
            is_leaf: matches!(kind, Kind::Token | Kind::Comment),
            family: None,
            binds_tightly: false,
        }
    }

    pub fn named(&mut self, name: impl Hash) -> &mut Self {
        self.name = Some(digest(name));
        self
    }

    /// What finds the node again in another version.
    pub fn key(&self) -> u64 {
        self.name.unwrap_or(self.hash)
    }

    pub fn member(&self) -> &str {
        self.path.split(' ').next().unwrap_or_default()
    }

    pub fn form(&self) -> Option<Form> {
        if let Kind::List(form) = self.kind { Some(form) } else { None }
    }

    pub fn is_line(&self) -> bool {
        matches!(self.kind, Kind::Class | Kind::Member | Kind::Statement)
    }

    pub fn is_related(&self, other: &Self) -> bool {
        self.resembles(other) || self.family.is_some() && self.family == other.family
    }

    pub fn is_asserted(&self) -> bool {
        self.span != self.core
    }

    /// Whether the two are of one sort. How a list is enclosed makes no difference.
    pub fn resembles(&self, other: &Self) -> bool {
        self.shape == other.shape
            && (self.kind == other.kind || self.form().and(other.form()).is_some())
    }
}

pub struct Outline<'a> {
    pub text: Text<'a>,
    pub nodes: Vec<Node>,
}

impl Index<Id> for Outline<'_> {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

/// What a comment says, whichever way it is written.
pub fn comment_rows(comment: &str) -> impl Iterator<Item = &str> {
    let rows =
        comment.lines().map(|row| row.trim().trim_end_matches("*/").trim_start_matches(['/', '*']));
    rows.map(str::trim).filter(|row| !row.is_empty())
}

fn is_operator(token: &str) -> bool {
    token.chars().all(|sign| "+-*/%&|^<>=!".contains(sign))
}

impl<'a> Outline<'a> {
    pub fn new(source: &'a str, module: &Module) -> Self {
        let text = Text::new(source);
        let mut found = shapes(&text, module);
        // A node's shape says these, or its layout does.
        let is_implied = |token: &str| {
            matches!(token, "," | ";" | "return")
                || token.len() > 1 && token.starts_with(['`', '}'])
        };
        let tokens = text.tokens.iter().filter(|token| !is_implied(text.at(**token)));
        found.extend(tokens.map(|token| Node::new(Kind::Token, 0, *token)));
        found.extend(text.comments.iter().map(|comment| Node::new(Kind::Comment, 0, *comment)));
        found.sort_by_key(|node| (node.span.start, Reverse(node.span.end)));

        let mut outline = Self { text, nodes: Vec::new() };
        let mut open: Vec<Id> = Vec::new();
        for node in found {
            while open.len() > 1
                && open.last().is_some_and(|last| outline[*last].span.end <= node.span.start)
            {
                open.pop();
            }
            match open.last() {
                Some(parent) => open.extend(outline.adopt(*parent, node)),
                None => {
                    open.push(0);
                    outline.nodes.push(node);
                }
            }
        }
        (0..outline.nodes.len()).rev().for_each(|id| outline.summarize(id));
        outline
    }

    fn adopt(&mut self, parent: Id, node: Node) -> Option<Id> {
        let owner = &self[parent];
        let is_brace = owner.form() == Some(Form::Braced)
            && (node.span.start == owner.span.start || node.span.end == owner.span.end);
        let room = if node.kind == Kind::Comment { owner.span } else { owner.core };
        if owner.is_leaf || is_brace || !room.contains(node.span) {
            return None;
        }
        if let Some(&last) = owner.children.last()
            && [self[last].kind, node.kind] == [Kind::Token; 2]
            && is_operator(self.text.at(self[last].span.to(node.span)))
        {
            let whole = self[last].span.to(node.span);
            (self.nodes[last].span, self.nodes[last].core) = (whole, whole);
            return None;
        }
        let id = self.nodes.len();
        self.nodes[parent].children.push(id);
        self.nodes.push(Node { parent, ..node });
        Some(id)
    }

    fn summarize(&mut self, id: Id) {
        let (node, written) = (&self[id], self.text.at(self[id].core));
        let children = || node.children.iter().map(|child| &self[*child]);
        let mut shape = node.shape;
        let content = match node.kind {
            Kind::Comment => {
                shape = digest(self.text.starts_line(node.span.start));
                digest(written.lines().map(str::trim).collect::<Vec<_>>())
            }
            Kind::Token if written.starts_with("$Anon") => 0,
            Kind::Token | Kind::Type if node.is_leaf => {
                digest(written.replace(char::is_whitespace, ""))
            }
            _ => children().fold(node.hash, |hash, child| digest((hash, child.hash))),
        };
        let hash = digest((std::mem::discriminant(&node.kind), shape, content));
        let own = if node.kind == Kind::Comment { hash } else { 0 };
        let comments = children().map(|child| child.comments).fold(own, u64::wrapping_add);
        let end = children().next_back().map_or(id + 1, |last| last.end);
        let node = &mut self.nodes[id];
        (node.shape, node.hash, node.comments, node.end) = (shape, hash, comments, end);
    }

    pub fn written(&self, id: Id) -> &'a str {
        self.text.at(self[id].span)
    }

    pub fn descendants(&self, id: Id) -> std::ops::Range<Id> {
        id + 1..self[id].end
    }

    /// The node, its parent, and so on.
    pub fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |id| (*id > 0).then(|| self[*id].parent))
    }

    /// The node and those inside it, without the ones in its lists.
    pub fn head(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), move |last| {
            let next = if self[*last].form().is_some() { self[*last].end } else { last + 1 };
            (next < self[id].end).then_some(next)
        })
    }

    /// The outermost lists in a node. The cases of a `switch` give their bodies.
    pub fn bodies(&self, id: Id) -> Vec<Id> {
        let mut found = Vec::new();
        for list in self.head(id).filter(|inner| self[*inner].form().is_some()) {
            let cases = self[list].children.iter().filter(|line| self[**line].kind == Kind::Part);
            match cases.clone().next() {
                Some(_) => found.extend(cases.flat_map(|case| self.bodies(*case))),
                None => found.push(list),
            }
        }
        found
    }

    /// The form of the list that the node is a line of.
    pub fn listed_in(&self, id: Id) -> Option<Form> {
        self[self[id].parent].form()
    }

    /// Whether signatures stand above a method, which would have to follow its name and its place.
    pub fn has_overloads(&self, member: Id) -> bool {
        let siblings = &self[self[member].parent].children;
        let above = siblings[..siblings.partition_point(|other| *other < member)].iter().rev();
        let name = self[member].member().rsplit('.').next().filter(|name| !name.is_empty());
        let is_signature = |token: &Id| {
            let next = self.text.at(self.text.next(self[*token].span.end));
            Some(self.written(*token)) == name && matches!(next, "(" | "<")
        };
        name.is_some() && above.take_while(|other| !self[**other].is_line()).any(is_signature)
    }

    pub fn child(&self, id: Id, kind: Kind) -> Option<Id> {
        self[id].children.iter().copied().find(|child| self[*child].kind == kind)
    }

    pub fn keys(&self, ids: &[Id]) -> Vec<u64> {
        ids.iter().map(|id| self[*id].key()).collect()
    }
}
