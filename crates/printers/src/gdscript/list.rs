//! The lists between brackets.

use gdts_core_ir::{Commented, List};

use super::writer::Writer;

/// How the items of an expanded list share lines.
#[derive(Clone, Copy, PartialEq)]
pub enum Rows {
    /// As they did in the source, with a comma after the last.
    Kept,
    /// All on one line if they fit, else a line each.
    OneOrEach,
}

impl Writer {
    pub fn separated<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        for (position, item) in items.iter().enumerate() {
            if position > 0 {
                self.write(", ");
            }
            write(self, item);
        }
    }

    pub fn list<T: Commented>(
        &mut self,
        [open, close]: [&str; 2],
        list: &List<T>,
        rows: Rows,
        write: impl Fn(&mut Self, &T),
    ) {
        let has_comments = list.has_comments();
        if list.items.is_empty() && !has_comments {
            return self.bracketed(open.trim(), close.trim(), |_| {});
        }
        if self.is_single_line || !list.expanded && !has_comments {
            return self.bracketed(open, close, |writer| writer.separated(&list.items, &write));
        }
        self.bracketed(open.trim(), close.trim(), |writer| {
            writer.trailing(list.opening.as_deref());
            writer.end_line();
            writer.indented(|writer| {
                let room = writer.room();
                let is_one_row = rows == Rows::OneOrEach
                    && !has_comments
                    && writer
                        .measure(room, |trial| trial.separated(&list.items, &write))
                        .is_some_and(|width| width <= room);
                if is_one_row {
                    writer.separated(&list.items, &write);
                } else {
                    writer.rows(list, rows, &write);
                }
            });
            writer.end_line();
        });
    }

    fn rows<T: Commented>(&mut self, list: &List<T>, rows: Rows, write: impl Fn(&mut Self, &T)) {
        let mut row_is_over = true;
        for (position, item) in list.items.iter().enumerate() {
            let trivia = item.trivia();
            if row_is_over || trivia.starts_line || !trivia.leading.is_empty() {
                self.leading(trivia, position == 0);
            } else {
                self.write(" ");
            }
            write(self, item);
            let is_last = position + 1 == list.items.len();
            if !is_last || rows == Rows::Kept && self.after_body.is_none() {
                self.write(",");
            }
            self.trailing(trivia.trailing.as_deref());
            row_is_over = rows == Rows::OneOrEach || trivia.trailing.is_some();
        }
        self.comment_lines(&list.closing, list.items.is_empty());
    }
}
