//! The tokens and the lines of a TypeScript text that parses.

use gdts_core_ir::Span;

use crate::pull::align::is_in_word;

pub struct Text<'a> {
    pub source: &'a str,
    /// Strings, pieces of templates, words, and single signs.
    pub tokens: Vec<Span>,
    /// Documentation comments that touch count as one, as they do in GDScript.
    pub comments: Vec<Span>,
}

/// The length of a string's rest, or of a template's rest up to its next substitution.
fn quoted_length(rest: &str, quote: u8) -> usize {
    let (bytes, mut at) = (rest.as_bytes(), 1);
    while at < bytes.len() && bytes[at] != quote {
        if quote == b'`' && bytes[at..].starts_with(b"${") {
            return at + 2;
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}

impl<'a> Text<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut text = Self { source, tokens: Vec::new(), comments: Vec::new() };
        // For each open brace, whether it is a template's.
        let (mut rest, mut braces) = (source.trim_start(), Vec::new());
        while let Some(first) = rest.chars().next() {
            let length = match first {
                _ if rest.starts_with("//") => rest.find(['\r', '\n']).unwrap_or(rest.len()),
                _ if rest.starts_with("/*") => {
                    rest[2..].find("*/").map_or(rest.len(), |end| end + 4)
                }
                '"' | '\'' | '`' => quoted_length(rest, first as u8),
                '}' if braces.pop() == Some(true) => quoted_length(rest, b'`'),
                _ if is_in_word(first) => rest.find(|next| !is_in_word(next)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let start = source.len() - rest.len();
            let (token, span) = (&rest[..length], Span::new(start, start + length));
            if token.starts_with("//") || token.starts_with("/*") {
                text.add_comment(span);
            } else {
                braces.extend(token.ends_with('{').then_some(length > 1));
                text.tokens.push(span);
            }
            rest = rest[length..].trim_start();
        }
        text
    }

    fn add_comment(&mut self, comment: Span) {
        let continues = |above: &Span| {
            let gap = self.at(above.until(comment));
            [*above, comment].iter().all(|one| self.at(*one).starts_with("/**"))
                && gap.trim().is_empty()
                && gap.matches('\n').count() == 1
                && self.starts_line(above.start)
        };
        let above = self.comments.last().copied().filter(continues);
        self.comments.pop_if(|_| above.is_some());
        self.comments.push(above.unwrap_or(comment).to(comment));
    }

    pub fn at(&self, span: Span) -> &'a str {
        span.text(self.source)
    }

    pub fn before(&self, offset: u32) -> &'a str {
        self.at(Span { start: 0, end: offset })
    }

    pub fn after(&self, offset: u32) -> &'a str {
        self.source.get(offset as usize..).unwrap_or_default()
    }

    /// The number of tokens that start before an offset.
    pub fn position(&self, offset: u32) -> usize {
        self.tokens.partition_point(|token| token.start < offset)
    }

    pub fn previous(&self, offset: u32) -> Span {
        self.tokens[..self.position(offset)].last().copied().unwrap_or_default()
    }

    pub fn next(&self, offset: u32) -> Span {
        self.tokens.get(self.position(offset)).copied().unwrap_or_default()
    }

    pub fn tokens_in(&self, span: Span) -> &[Span] {
        self.tokens.get(self.position(span.start)..self.position(span.end)).unwrap_or_default()
    }

    /// The pair of braces that the first of these tokens opens, or else closes.
    pub fn braces<'s>(&self, mut tokens: impl Iterator<Item = &'s Span>) -> Option<Span> {
        let first = *tokens.next().filter(|first| matches!(self.at(**first), "{" | "}"))?;
        let mut depth = 1;
        let other = tokens.find(|token| {
            if matches!(self.at(**token), "{" | "}") {
                depth += if self.at(**token) == self.at(first) { 1 } else { -1 };
            }
            depth == 0
        })?;
        Some(Span { start: first.start.min(other.start), end: first.end.max(other.end) })
    }

    /// Whether an offset is in a string or a note, whose white space counts.
    pub fn is_verbatim(&self, offset: u32) -> bool {
        let above = self.comments.partition_point(|comment| comment.start < offset);
        let comment = self.comments[..above].last();
        self.previous(offset).end > offset
            || comment.is_some_and(|last| last.end > offset && !self.at(*last).starts_with("/**"))
    }

    /// Whether an expression of any precedence can stand here without parentheses.
    pub fn is_loose(&self, span: Span) -> bool {
        let before = self.before(self.previous(span.start).end);
        let is_assigned = before.ends_with('=')
            && !["==", "!=", "<=", ">="].iter().any(|sign| before.ends_with(sign));
        let next = self.next(span.end);
        (is_assigned
            || ["(", "[", "{", ",", ":", "=>", "return"].iter().any(|sign| before.ends_with(sign)))
            && (self.at(next).starts_with([')', ']', '}', ',', ';'])
                || self.starts_line(next.start) && self.at(next).starts_with(is_in_word))
    }

    /// The indentation of the line that an offset is in.
    pub fn margin(&self, offset: u32) -> &'a str {
        margin(self.before(offset))
    }

    pub fn starts_line(&self, offset: u32) -> bool {
        let before = self.before(offset).trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }

    /// The white space that ends at an offset.
    pub fn space_before(&self, offset: u32) -> Span {
        Span::new(self.before(offset).trim_end().len(), offset as usize)
    }

    pub fn space_after(&self, offset: u32) -> Span {
        Span::new(offset as usize, self.source.len() - self.after(offset).trim_start().len())
    }

    pub fn is_blank(&self, space: Span) -> bool {
        self.at(space).matches('\n').count() > 1
    }

    /// The end of the line, if only a separator and comments follow on it.
    pub fn line_end(&self, mut offset: u32) -> Option<u32> {
        let next = self.next(offset);
        if matches!(self.at(next), "," | ";") && self.space_after(offset).end == next.start {
            offset = next.end;
        }
        loop {
            let space = self.space_after(offset);
            if let Some(end) = self.at(space).find(['\r', '\n']) {
                return Some(offset + end as u32);
            }
            match self.comments.binary_search_by_key(&space.end, |comment| comment.start) {
                Ok(comment) => offset = self.comments[comment].end,
                Err(_) => return self.after(space.end).is_empty().then_some(space.end),
            }
        }
    }
}

/// The indentation of a text's last line.
pub fn margin(text: &str) -> &str {
    let line = text.rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// What ends a text's first line.
pub fn line_end(text: &str) -> &'static str {
    if text.split('\n').next().is_some_and(|first| first.ends_with('\r')) { "\r\n" } else { "\n" }
}

/// A semicolon, if a statement would otherwise continue the one above it, which has none.
pub fn separator(before: &str, statement: &str) -> &'static str {
    let above = before.trim_end();
    let continues = statement.starts_with(['(', '[', '`'])
        && !above.ends_with([';', '{', '}', ':'])
        && before[above.len()..].contains('\n')
        && margin(above) == margin(before);
    if continues { ";" } else { "" }
}
