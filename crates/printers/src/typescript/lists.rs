//! The lists between brackets.

use gdts_core_ir::*;

use super::comments;
use crate::document::{Document, document};

#[derive(Clone, Copy, PartialEq)]
pub enum Brackets {
    Round,
    Square,
    Curly,
}

impl Brackets {
    fn text(self) -> (&'static str, &'static str) {
        match self {
            Self::Round => ("(", ")"),
            Self::Square => ("[", "]"),
            Self::Curly => ("{", "}"),
        }
    }
}

/// `parts` are the list's items, printed without their comments.
pub fn list<T: Commented>(brackets: Brackets, list: &List<T>, parts: Vec<Document>) -> Document {
    if list.has_comments() || list.expanded || parts.is_empty() {
        rows(brackets, list, parts, brackets == Brackets::Round)
    } else {
        fitted(brackets, parts)
    }
}

pub fn rows<T: Commented>(
    brackets: Brackets,
    list: &List<T>,
    parts: Vec<Document>,
    one_each: bool,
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
        one_each
            || item.trivia().starts_line
            || !item.trivia().leading.is_empty()
            || previous.trivia().trailing.is_some()
    };
    let mut rows = Vec::new();
    for (position, (item, part)) in list.items.iter().zip(parts).enumerate() {
        let part =
            if starts_row(position) && starts_row(position + 1) { part } else { part.unbroken() };
        let part = document![part, (position + 1 < count || list.expanded).then_some(",")];
        rows.push(if starts_row(position) {
            comments::line(item.trivia(), position == 0, part)
        } else {
            document![" ", part, comments::trailing(&item.trivia().trailing)]
        });
    }
    rows.push(comments::closing(&list.closing, count == 0));
    let rows = rows.into_iter().collect::<Document>().indent();
    document![open, comments::trailing(&list.opening), rows, Document::hard_line(), close]
}

/// All on one line if they fit, else a line each.
pub fn fitted(brackets: Brackets, parts: Vec<Document>) -> Document {
    let (open, close) = brackets.text();
    let padding =
        if brackets == Brackets::Curly { Document::line() } else { Document::soft_line() };
    let inside =
        document![padding.clone(), Document::join(parts, document![",", Document::line()])];
    document![open, inside.indent(), padding, close].group()
}

/// Arguments whose last one may break while the others stay on the line of the call.
pub fn hugging(parts: Vec<Document>) -> Document {
    let Some((last, others)) = parts.split_last() else { return "()".into() };
    if others.iter().any(Document::must_break) {
        return fitted(Brackets::Round, parts);
    }
    let others = others.iter().map(|other| document![other.clone().unbroken(), ", "]);
    let hugged = document!["(", others.collect::<Document>(), last.clone(), ")"];
    hugged.or_else(fitted(Brackets::Round, parts))
}
