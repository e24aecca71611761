//! Hands a file's comments out to its nodes.
//!
//! A front end builds children before parents. Each list takes the comments that are still in the
//! pool between its brackets, so a comment goes to the innermost list around it, and one that
//! stands where no printer could put it back rises above the item that holds it. The file's own
//! list comes last and takes whatever is left: no comment can be dropped.

use std::collections::BTreeMap;

use crate::{Comment, Commented, Comments, Expression, List, Span, Trivia};

pub struct CommentPool<'source> {
    source: &'source str,
    /// Keyed by offset, then by line within a comment that spans several.
    comments: BTreeMap<(u32, usize), Comment>,
    /// The offsets of all the comments, which tell at little cost that a range has none.
    starts: Vec<u32>,
}

impl<'source> CommentPool<'source> {
    pub fn new(source: &'source str, comments: Vec<Comment>) -> Self {
        let starts = comments.iter().map(|comment| comment.span.start).collect();
        let mut pool = Self { source, comments: BTreeMap::new(), starts };
        let mut previous = None;
        for (position, mut comment) in comments.into_iter().enumerate() {
            comment.blank_before =
                previous != Some(comment.span) && pool.blank_before(comment.span.start);
            previous = Some(comment.span);
            pool.comments.insert((comment.span.start, position), comment);
        }
        pool
    }

    /// How many line ends, up to two, the white space before `offset` has; and whether it opens the file.
    fn breaks_before(&self, offset: u32) -> (usize, bool) {
        let before = self.source.as_bytes().get(..offset as usize).unwrap_or_default();
        let mut breaks = 0;
        for byte in before.iter().rev() {
            breaks += usize::from(*byte == b'\n');
            if breaks == 2 || !byte.is_ascii_whitespace() {
                return (breaks, false);
            }
        }
        (breaks, true)
    }

    pub fn starts_line(&self, offset: u32) -> bool {
        self.breaks_before(offset) != (0, false)
    }

    pub fn blank_before(&self, offset: u32) -> bool {
        self.breaks_before(offset).0 == 2
    }

    pub fn same_line(&self, start: u32, end: u32) -> bool {
        !self
            .source
            .as_bytes()
            .get(start as usize..end as usize)
            .is_some_and(|between| between.contains(&b'\n'))
    }

    /// The comma after a lambda's block can have a line of its own.
    fn follows_comma(&self, offset: u32) -> bool {
        let before = Span { start: 0, end: offset }.text(self.source);
        before.rsplit('\n').next().is_some_and(|line| line.trim() == ",")
    }

    /// The comments that start in `range` and have no owner yet.
    pub fn peek(&self, range: Span) -> impl Iterator<Item = &Comment> {
        let keys = (range.start, 0)..(range.end.max(range.start), 0);
        self.comments.range(keys).map(|(_, comment)| comment)
    }

    pub fn take(&mut self, range: Span) -> Comments {
        self.take_where(range, |_| true)
    }

    pub fn take_where(&mut self, range: Span, wanted: impl Fn(&Comment) -> bool) -> Comments {
        let next = self.starts.get(self.starts.partition_point(|start| *start < range.start));
        if next.is_none_or(|next| *next >= range.end) {
            return Comments::new();
        }
        let keys = (range.start, 0)..(range.end.max(range.start), 0);
        self.comments
            .extract_if(keys, |_, comment| wanted(comment))
            .map(|(_, found)| found)
            .collect()
    }

    /// Makes a list of `items`, in source order, with the comments that lie in `range`.
    pub fn list<T: Commented>(&mut self, items: Vec<T>, range: Span) -> List<T> {
        let mut list = List::from(items);
        list.items.shrink_to_fit();
        for item in &mut list.items {
            let breaks = self.breaks_before(item.span().start);
            item.trivia_mut().starts_line = breaks != (0, false);
            item.trivia_mut().blank_before = breaks.0 == 2;
        }
        let mut above: Vec<Comments> = Vec::new();
        for mut comment in self.take(range) {
            let start = comment.span.start;
            let next = list.items.partition_point(|item| item.span().end <= start);
            let inside = list.items.get(next).is_some_and(|item| item.span().start <= start);
            if !inside && !self.starts_line(start) && !comment.text.contains('\n') {
                match next.checked_sub(1).and_then(|previous| list.items.get_mut(previous)) {
                    Some(item)
                        if self.same_line(item.span().end, start) || self.follows_comma(start) =>
                    {
                        item.trivia_mut().add_trailing(comment);
                        continue;
                    }
                    None if list.opening.is_none() && above.is_empty() => {
                        list.opening = Some(Box::new(comment));
                        continue;
                    }
                    _ => {}
                }
            }
            if let Some(item) = list.items.get_mut(next).filter(|_| inside) {
                comment.blank_before = std::mem::take(&mut item.trivia_mut().blank_before);
            }
            above.resize_with(above.len().max(next + 1), Comments::new);
            above[next].push(comment);
        }
        for (position, comments) in above.into_iter().enumerate() {
            match list.items.get_mut(position) {
                Some(item) => drop(item.trivia_mut().leading.splice(..0, comments)),
                None => list.closing = comments,
            }
        }
        list
    }

    /// Attaches the comments between two operands.
    pub fn between(&mut self, left: &mut Expression, right: &mut Expression) {
        let comments = self.take(left.span.until(right.span));
        if comments.is_empty() {
            return;
        }
        let mut comments = comments.into_iter().peekable();
        if let Some(comment) = comments.next_if(|comment| !self.starts_line(comment.span.start)) {
            left.trivia.add_trailing(comment);
        }
        right.trivia.leading.splice(..0, comments);
    }

    /// Attaches the comments between a pair of parentheses to the expression inside.
    pub fn around(&mut self, inner: &mut Expression, parentheses: Span) {
        for comment in self.take(parentheses) {
            if comment.span.start >= inner.span.end {
                inner.trivia.add_trailing(comment);
            } else {
                inner.trivia.leading.push(comment);
            }
        }
    }

    /// The line break before the dot of a member access, if there is one, with its comments.
    pub fn line_break(&mut self, gap: Span) -> Option<Box<Trivia>> {
        (!self.same_line(gap.start, gap.end))
            .then(|| Box::new(Trivia { leading: self.take(gap), ..Trivia::default() }))
    }
}
