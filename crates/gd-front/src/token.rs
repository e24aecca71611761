//! Splits GDScript into tokens, and sets its comments aside.

use gdts_core_ir::limits::MAX_SCRIPT_WEIGHT;
use gdts_core_ir::{Code, Comment, CommentKind, Diagnostic, Span};

use crate::{Result, syntax_error};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Number,
    /// A string of any kind, with its prefix.
    Text,
    Annotation,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// First on its line, and that line does not continue the one before with a backslash.
    pub starts_line: bool,
    /// Where the line starts, if `starts_line`.
    pub line_start: u32,
}

/// Longest first.
const LONG_SYMBOLS: &[&str] = &[
    "**=", "<<=", ">>=", "...", "..", "**", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->", ":=",
];

/// The width of a run of indentation, as Godot counts it.
pub fn width(indentation: &str) -> usize {
    indentation.bytes().map(|byte| if byte == b'\t' { 4 } else { 1 }).sum()
}

/// How many of the tokens make up the node path that they open with a `$` or a `%`.
pub fn node_path_length(source: &str, tokens: &[Token]) -> Result<usize> {
    let text = |position: usize| tokens.get(position).map_or("", |token| token.span.text(source));
    let mut count = 1;
    loop {
        while matches!(text(count), "/" | "%") {
            count += 1;
        }
        let name = tokens.get(count);
        if !name.is_some_and(|name| matches!(name.kind, TokenKind::Word | TokenKind::Text)) {
            let span = name.or(tokens.last()).map(|token| token.span).unwrap_or_default();
            return Err(syntax_error(span, "expected a node's name"));
        }
        count += 1;
        if text(count) != "/" {
            return Ok(count);
        }
    }
}

/// The tokens always end with one of the kind `End`.
pub fn tokenise(source: &str) -> Result<(Vec<Token>, Vec<Comment>)> {
    let mut scanner = Scanner { source, position: 0 };
    let (mut tokens, mut comments) = (Vec::with_capacity(source.len() / 6), Vec::new());
    let (mut starts_line, mut is_continued, mut line_start) = (true, false, 0);
    let mut weight = 0;
    while scanner.position < source.len() {
        let start = scanner.position;
        match scanner.peek(0) {
            b'\r' if scanner.peek(1) != b'\n' => {
                let hint = "save the script with LF or CRLF line ends";
                return Err(Diagnostic::new(
                    Code::Syntax,
                    Span::new(start, start + 1),
                    "this line ends in a carriage return alone",
                    hint,
                ));
            }
            b' ' | b'\t' | b'\r' => scanner.position += 1,
            b'\n' => {
                scanner.position += 1;
                starts_line |= !is_continued;
                if !is_continued {
                    line_start = scanner.position;
                }
            }
            b'#' => {
                comments.push(scanner.comment());
                weight += 1;
            }
            b'\\' if matches!((scanner.peek(1), scanner.peek(2)), (b'\n', _) | (b'\r', b'\n')) => {
                scanner.position += 1;
                is_continued = true;
            }
            _ => {
                let kind = scanner.token()?;
                weight += weight_of(kind, source.as_bytes().get(start..).unwrap_or_default());
                let line_start = Span::new(line_start, start).start;
                tokens.push(Token {
                    kind,
                    span: scanner.span_from(start),
                    starts_line,
                    line_start,
                });
                (starts_line, is_continued) = (false, false);
            }
        }
        if weight > MAX_SCRIPT_WEIGHT {
            return Err(too_heavy(scanner.span_from(start)));
        }
    }
    let span = scanner.span_from(source.len());
    tokens.push(Token { kind: TokenKind::End, span, starts_line: true, line_start: span.start });
    Ok((tokens, comments))
}

/// By the memory that converting the token takes which `text` starts with.
fn weight_of(kind: TokenKind, text: &[u8]) -> usize {
    match (kind, text) {
        (TokenKind::Number | TokenKind::Text, _) | (_, [b'-', b'0'..=b'9', ..]) => 1,
        (_, [b',' | b';' | b':' | b'.' | b')' | b']' | b'}', ..]) => 0,
        _ => 3,
    }
}

fn too_heavy(span: Span) -> Diagnostic {
    let hint = "split it above this place, or keep the data in a resource or a JSON file";
    Diagnostic::new(Code::Limit, span, "this file has too many values, names and operators", hint)
}

struct Scanner<'source> {
    source: &'source str,
    position: usize,
}

impl<'source> Scanner<'source> {
    fn peek(&self, ahead: usize) -> u8 {
        self.source.as_bytes().get(self.position + ahead).copied().unwrap_or(0)
    }

    fn rest(&self) -> &'source str {
        self.source.get(self.position..).unwrap_or_default()
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.position)
    }

    fn skip_word(&mut self) {
        while self.peek(0).is_ascii_alphanumeric() || self.peek(0) == b'_' {
            self.position += 1;
        }
        if !self.peek(0).is_ascii() {
            let rest = self.rest();
            self.position +=
                rest.len() - rest.trim_start_matches(unicode_ident::is_xid_continue).len();
        }
    }

    fn comment(&mut self) -> Comment {
        let start = self.position;
        self.position += self.rest().find('\n').unwrap_or(self.rest().len());
        let whole = self.span_from(start).text(self.source).trim_end();
        // A row of hashes is a banner, and reads badly inside a documentation comment.
        let (kind, text) = match whole.strip_prefix("##").filter(|text| !text.starts_with('#')) {
            Some(text) => (CommentKind::Documentation, text),
            None => (CommentKind::Line, whole.get(1..).unwrap_or_default()),
        };
        Comment { kind, text: text.to_owned(), span: self.span_from(start), blank_before: false }
    }

    fn token(&mut self) -> Result<TokenKind> {
        let start = self.position;
        let first = self.rest().chars().next().unwrap_or_default();
        match (first, self.peek(1)) {
            ('"' | '\'', _) => self.text(start),
            ('r' | '&' | '^', b'"' | b'\'') => {
                self.position += 1;
                self.text(start)
            }
            ('0'..='9', _) | ('.', b'0'..=b'9') => Ok(self.number()),
            ('@', _) => {
                self.position += 1;
                self.skip_word();
                Ok(TokenKind::Annotation)
            }
            _ if first == '_' || unicode_ident::is_xid_start(first) => {
                self.skip_word();
                Ok(TokenKind::Word)
            }
            ('(' | ')' | '[' | ']' | '{' | '}' | ',' | ';' | '$' | '~' | '?', _) => {
                self.position += 1;
                Ok(TokenKind::Symbol)
            }
            _ if "*<>.=!&|+-/%^:".contains(first) => {
                let rest = self.rest();
                if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| rest.starts_with(marker)) {
                    return Err(syntax_error(
                        Span::new(start, start + 7),
                        "a merge conflict is unresolved",
                    ));
                }
                let may_be_long = b"*<>.=&|".contains(&self.peek(1));
                let long = || LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
                self.position += may_be_long.then(long).flatten().map_or(1, |symbol| symbol.len());
                Ok(TokenKind::Symbol)
            }
            _ => {
                let span = Span::new(start, start + first.len_utf8());
                Err(syntax_error(span, format!("unexpected character `{}`", first.escape_debug())))
            }
        }
    }

    fn text(&mut self, start: usize) -> Result<TokenKind> {
        let quote = self.peek(0);
        let count = if self.peek(1) == quote && self.peek(2) == quote { 3 } else { 1 };
        self.position += count;
        while !(0..count).all(|ahead| self.peek(ahead) == quote) {
            if self.position >= self.source.len() {
                return Err(syntax_error(Span::new(start, start + 1), "this string never ends"));
            }
            self.position += if self.peek(0) == b'\\' { 2 } else { 1 };
        }
        self.position += count;
        Ok(TokenKind::Text)
    }

    /// Takes in letters too, so that `12px` is one bad number and not two good tokens.
    fn number(&mut self) -> TokenKind {
        let is_decimal =
            !(self.peek(0) == b'0' && matches!(self.peek(1), b'x' | b'X' | b'b' | b'B'));
        loop {
            self.skip_word();
            let previous = self.source.as_bytes().get(self.position.wrapping_sub(1));
            match self.peek(0) {
                b'.' if self.peek(1) != b'.' => self.position += 1,
                b'+' | b'-' if is_decimal && matches!(previous, Some(b'e' | b'E')) => {
                    self.position += 1
                }
                _ => return TokenKind::Number,
            }
        }
    }
}
