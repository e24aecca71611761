//! The lists between brackets.

use std::mem::discriminant;

use gdts_core_ir::{Commented, List};

use super::{Layout, Place};
use crate::document::{Document, document};
use crate::typescript::code::Code;
use crate::typescript::comments;

#[derive(Clone, Copy, PartialEq)]
pub enum Brackets {
    Round,
    Square,
    Curly,
    Angle,
}

impl Brackets {
    fn text(self) -> (&'static str, &'static str) {
        match self {
            Self::Round => ("(", ")"),
            Self::Square => ("[", "]"),
            Self::Curly => ("{", "}"),
            Self::Angle => ("<", ">"),
        }
    }
}

/// How the items of a list that is spread share lines.
#[derive(Clone, Copy, PartialEq)]
pub enum Rows {
    OneEach,
    /// As they did in the source.
    Kept,
    /// As many on a line as fit.
    Filled,
}

pub fn is_numbers(elements: &List<Code>) -> bool {
    let is_number = |item: &Code| item.is_signed_number() && item.trivia.trailing.is_none();
    elements.items.len() > 1 && elements.items.iter().all(is_number)
}

/// Whether an array holds several arrays or several objects, each of several items.
fn is_table(elements: &[Code]) -> bool {
    let is_row = |row: &Code| {
        row.items().is_some_and(|cells| cells.items.len() > 1)
            && discriminant(&row.kind) == discriminant(&elements[0].kind)
    };
    elements.len() > 1 && elements.iter().all(is_row)
}

impl Layout {
    /// Whether a list takes several lines, however short it is.
    pub(super) fn is_spread<T: Commented>(self, brackets: Brackets, list: &List<T>) -> bool {
        list.has_comments()
            || list.expanded
                && (self.keeps_hints()
                    || brackets == Brackets::Curly
                    || list.items.iter().skip(1).any(|item| item.trivia().is_set_apart()))
    }

    /// `parts` are the list's items, printed without their comments.
    pub(in crate::typescript) fn list<T: Commented>(
        self,
        brackets: Brackets,
        list: &List<T>,
        parts: Vec<Document>,
    ) -> Document {
        if !self.is_spread(brackets, list) {
            return fitted(brackets, parts);
        }
        let keeps_rows = self.keeps_hints() && brackets != Brackets::Round;
        self.rows(brackets, list, parts, if keeps_rows { Rows::Kept } else { Rows::OneEach })
    }

    fn items(self, list: &List<Code>) -> Vec<Document> {
        list.items.iter().map(|item| self.item(item, Place::Other)).collect()
    }

    pub(super) fn object(self, properties: &List<Code>) -> Document {
        self.list(Brackets::Curly, properties, self.items(properties))
    }

    pub(super) fn array(self, elements: &List<Code>) -> Document {
        let (parts, is_spread) = (self.items(elements), self.is_spread(Brackets::Square, elements));
        match is_numbers(elements) {
            _ if self.keeps_hints() && is_spread => self.list(Brackets::Square, elements, parts),
            true if is_spread => self.rows(Brackets::Square, elements, parts, Rows::Filled),
            true => {
                let fill = |(position, number)| match position {
                    0 => number,
                    _ => document![",", document![Document::line(), number].group()],
                };
                fitted(Brackets::Square, vec![parts.into_iter().enumerate().map(fill).collect()])
            }
            false if is_table(&elements.items) && !self.keeps_hints() => {
                self.rows(Brackets::Square, elements, parts, Rows::OneEach)
            }
            false => self.list(Brackets::Square, elements, parts),
        }
    }

    pub(in crate::typescript) fn rows<T: Commented>(
        self,
        brackets: Brackets,
        list: &List<T>,
        parts: Vec<Document>,
        sharing: Rows,
    ) -> Document {
        let (open, close) = brackets.text();
        let count = parts.len();
        if count == 0 && !list.has_comments() {
            return document![open, close];
        }
        let starts_row = |position: usize| {
            let (Some(item), Some(previous)) =
                (list.items.get(position), list.items.get(position.wrapping_sub(1)))
            else {
                return true;
            };
            let is_wanted = match sharing {
                Rows::OneEach => true,
                Rows::Kept => item.trivia().starts_line,
                Rows::Filled => item.trivia().is_set_apart(),
            };
            is_wanted || !item.trivia().leading.is_empty() || previous.trivia().trailing.is_some()
        };
        let mut rows = vec![self.opening(list)];
        for (position, (item, part)) in list.items.iter().zip(parts).enumerate() {
            let part = if starts_row(position) && starts_row(position + 1) {
                part
            } else {
                part.unbroken()
            };
            let has_comma = position + 1 < count || list.expanded && self.keeps_hints();
            let part = document![part, has_comma.then_some(",")];
            rows.push(match sharing {
                _ if starts_row(position) => self.declaration(item.trivia(), position == 0, part),
                Rows::Filled => document![Document::line(), part].group(),
                _ => document![" ", part, comments::trailing(&item.trivia().trailing)],
            });
        }
        rows.push(comments::closing(&list.closing, count == 0));
        let rows = rows.into_iter().collect::<Document>().indent();
        document![open, rows, Document::hard_line(), close].group()
    }
}

/// All on one line if they fit, else a line each.
pub fn fitted(brackets: Brackets, parts: Vec<Document>) -> Document {
    let (open, close) = brackets.text();
    if parts.is_empty() {
        return document![open, close];
    }
    let padding =
        if brackets == Brackets::Curly { Document::line() } else { Document::soft_line() };
    let inside =
        document![padding.clone(), Document::join(parts, document![",", Document::line()])];
    document![open, inside.indent(), padding, close].group()
}
