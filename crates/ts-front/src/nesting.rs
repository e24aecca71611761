//! Bounds how deep a text nests before swc, which recurses without a limit, sees it.
//!
//! This is no parser: it counts every token that could add a level, and starts again where a
//! statement or an item of a list must end.

use gdts_core_ir::limits::MAX_TYPESCRIPT_NESTING;
use gdts_core_ir::{Code, Diagnostic, Span};

use crate::comments;

/// A chain such as `a.b + c` is parsed in a loop, and only dropping its tree recurses.
const MOST_LINKS: usize = 100_000;

/// Words after which the parser calls itself.
fn nests(word: &[u8]) -> bool {
    matches!(
        word,
        b"await"
            | b"delete"
            | b"do"
            | b"else"
            | b"extends"
            | b"for"
            | b"if"
            | b"infer"
            | b"keyof"
            | b"module"
            | b"namespace"
            | b"new"
            | b"readonly"
            | b"typeof"
            | b"unique"
            | b"void"
            | b"while"
            | b"with"
            | b"yield"
    )
}

/// What is between one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The depth at the opening bracket, and now.
    floor: usize,
    depth: usize,
    /// Each `<` so far. It may open type arguments, which a comma does not end.
    angles: usize,
    /// The links in the current item, with those in its tallest brackets; and the most in any item.
    links: usize,
    inner_links: usize,
    most_links: usize,
    is_template: bool,
}

impl Level {
    fn end_item(&mut self) {
        self.most_links = self.most_links.max(self.links + self.inner_links);
        (self.depth, self.links, self.inner_links) = (self.floor + self.angles, 0, 0);
    }

    fn end_statement(&mut self) {
        self.angles = 0;
        self.end_item();
    }
}

#[derive(Default)]
struct Scanner<'source> {
    source: &'source str,
    offset: usize,
    level: Level,
    outer: Vec<Level>,
    previous: &'source [u8],
    after_operand: bool,
    after_line_end: bool,
}

pub fn check(source: &str) -> Result<(), Diagnostic> {
    let mut scanner = Scanner { source, ..Scanner::default() };
    while let Some(&byte) = source.as_bytes().get(scanner.offset) {
        let start = scanner.offset;
        if scanner.skip_blank(byte) {
            continue;
        }
        scanner.token(byte)?;
        let Level { depth, links, inner_links, .. } = scanner.level;
        if depth > MAX_TYPESCRIPT_NESTING || links + inner_links > MOST_LINKS {
            return Err(Diagnostic::too_deep(Span::new(start, scanner.offset)));
        }
    }
    Ok(())
}

impl<'source> Scanner<'source> {
    fn rest(&self) -> &'source [u8] {
        self.source.as_bytes().get(self.offset..).unwrap_or_default()
    }

    fn skip_blank(&mut self, byte: u8) -> bool {
        let length = match byte {
            b'!'..=b'.' | b'0'..=b'~' => return false,
            b' ' => {
                self.offset += self.rest().iter().take_while(|byte| **byte == b' ').count();
                return true;
            }
            b'/' => self.source.get(self.offset..).and_then(comments::length).unwrap_or(0),
            _ if byte.is_ascii() => {
                self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).count()
            }
            _ => self
                .source
                .get(self.offset..)
                .and_then(|rest| rest.chars().next())
                .filter(|space| is_space(*space))
                .map_or(0, char::len_utf8),
        };
        self.after_line_end |= self.rest()[..length].contains(&b'\n');
        self.offset += length;
        length > 0
    }

    fn token(&mut self, first: u8) -> Result<(), Diagnostic> {
        let (start, rest) = (self.offset, self.rest());
        let is_word = first.is_ascii_alphanumeric() || matches!(first, b'_' | b'$' | 0x80..);
        self.offset += if is_word {
            word_length(self.source.get(start..).unwrap_or_default()).max(1)
        } else {
            1
        };
        let text = &rest[..self.offset - start];
        let is_infix = matches!(text, b"as" | b"in" | b"instanceof" | b"satisfies");
        let starts_anew = self.previous == b";"
            || text == b"case" && self.previous != b"."
            || (is_word || first == b'@')
                && self.after_operand
                && (self.after_line_end || self.previous == b"}");
        if starts_anew && !is_infix && !matches!(text, b"else" | b"extends") {
            self.level.end_statement();
        }
        let mut is_operand = false;
        match first {
            _ if is_word && self.previous == b"." => is_operand = true,
            _ if is_infix => self.level.links += 1,
            _ if is_word && nests(text) => {
                self.level.depth += usize::from(self.previous != b"else" || text != b"if")
            }
            _ if is_word => is_operand = !matches!(text, b"return" | b"case" | b"throw"),
            b'<' | b'=' | b'>'
                if self.after_line_end
                    && [b"<<<<<<<", b"=======", b">>>>>>>"]
                        .iter()
                        .any(|marker| rest.starts_with(*marker)) =>
            {
                return Err(Diagnostic::new(
                    Code::Syntax,
                    Span::new(start, start + 7),
                    "a merge conflict is unresolved",
                    "keep one side of it, and remove the marks",
                ));
            }
            b'"' | b'\'' => {
                self.skip_quoted(first);
                is_operand = true;
            }
            b'/' if !self.after_operand => {
                self.skip_quoted(first);
                is_operand = true;
            }
            b'`' => {
                self.level.links += 1;
                is_operand = self.skip_template();
            }
            b'(' | b'[' | b'{' => self.open(false),
            b')' | b']' | b'}' => is_operand = !self.close() || self.skip_template(),
            b',' => self.level.end_item(),
            b';' => {}
            _ => is_operand = self.operator(rest),
        }
        (self.previous, self.after_operand, self.after_line_end) = (text, is_operand, false);
        Ok(())
    }

    /// Returns whether it ends an operand, as `!` and `++` can.
    fn operator(&mut self, rest: &[u8]) -> bool {
        let (length, nests) = match rest {
            [b'=' | b'!', b'=', b'=', ..] => (3, false),
            [b'=' | b'!', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => (2, false),
            [b'*', b'*', ..] | [b'=', b'>', ..] => (2, true),
            [b'+', b'+', ..] | [b'-', b'-', ..] => (2, !self.after_operand),
            [b'=' | b'?' | b'<' | b'@', ..] => (1, true),
            // A label nests. The `:` of a conditional or of a `case` is counted too, to be safe.
            [b':', ..] => (1, true),
            _ => (1, !self.after_operand),
        };
        self.offset += length - 1;
        self.level.depth += usize::from(nests);
        self.level.links += 1;
        self.level.angles += usize::from(rest[0] == b'<');
        self.after_operand && matches!(rest[..length], [b'!'] | [b'+', b'+'] | [b'-', b'-'])
    }

    fn open(&mut self, is_template: bool) {
        self.level.links += 1;
        let floor = self.level.depth + 1;
        self.outer.push(std::mem::replace(
            &mut self.level,
            Level { floor, depth: floor, is_template, ..Level::default() },
        ));
    }

    /// Returns whether a template's text goes on.
    fn close(&mut self) -> bool {
        let Some(outer) = self.outer.pop() else { return false };
        let mut inner = std::mem::replace(&mut self.level, outer);
        inner.end_item();
        self.level.inner_links = self.level.inner_links.max(inner.most_links);
        inner.is_template
    }

    /// A string or a regular expression, neither of which runs past its line.
    fn skip_quoted(&mut self, quote: u8) {
        let mut in_class = false;
        while let Some(&byte) = self.rest().first() {
            self.offset += match self.rest() {
                [b'\\', b'\r', b'\n', ..] => 3,
                [b'\\', _, ..] => 2,
                _ => 1,
            };
            in_class = quote == b'/' && (byte == b'[' || in_class && byte != b']');
            if byte == b'\n' || byte == quote && !in_class {
                break;
            }
        }
    }

    /// Returns whether the template has ended, and not come to a substitution.
    fn skip_template(&mut self) -> bool {
        loop {
            match self.rest() {
                [] => return true,
                [b'`', ..] => {
                    self.offset += 1;
                    return true;
                }
                [b'$', b'{', ..] => {
                    self.offset += 2;
                    self.open(true);
                    return false;
                }
                [b'\\', _, ..] => self.offset += 2,
                _ => self.offset += 1,
            }
        }
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn word_length(text: &str) -> usize {
    let ends = |character: char| match character.is_ascii() {
        true => !character.is_ascii_alphanumeric() && !matches!(character, '_' | '$'),
        false => is_space(character),
    };
    let plain =
        text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    text[plain..].find(ends).map_or(text.len(), |length| plain + length)
}
