//! Lines and columns, for offsets in bytes.

use std::ops::Range;

use crate::Position;

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let others = text.match_indices('\n').map(|(offset, _)| offset + 1);
        Self { text, starts: std::iter::once(first).chain(others).collect() }
    }

    /// The nearest range that the text can be cut at.
    pub fn within(&self, range: Range<usize>) -> Range<usize> {
        let start = self.text.floor_char_boundary(range.start).max(self.starts[0]);
        start..self.text.floor_char_boundary(range.end).max(start)
    }

    /// The line that holds an offset, from 0, with its text before the offset and from it on.
    pub fn at(&self, offset: usize) -> (usize, &'a str, &'a str) {
        let offset = self.within(offset..offset).start;
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        let end = self.starts.get(line + 1).copied().unwrap_or(self.text.len());
        let after = self.text[offset..end].trim_end_matches(['\r', '\n']);
        (line, &self.text[self.starts[line]..offset], after)
    }

    pub fn position(&self, offset: usize) -> Position {
        let (line, before, _) = self.at(offset);
        Position { line: line + 1, column: before.encode_utf16().count() + 1 }
    }

    /// The line above one, which counts from 0.
    pub fn above(&self, line: usize) -> &'a str {
        line.checked_sub(1).map_or("", |above| self.at(self.starts[above]).2)
    }
}
