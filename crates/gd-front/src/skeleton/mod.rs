//! Writes tokens out in the plain form that tree-sitter's grammar reads correctly.
//!
//! | The grammar fails on | The plain form has |
//! |---|---|
//! | comments at odd indentation, `\` | neither |
//! | `if a: if b: c`, `a; if b:`, `class A: var a` | one statement a line |
//! | 32 or more tabs | one space a level |
//! | Unicode names, Godot 3's keywords as names | `x` for every name |
//! | the precedence of operators, `$A/%B`, `0xFF_`, Redot's `int?` | `x` for every expression, pattern and type |
//! | a lambda as an operand, condition or key | `x((lambda), (lambda))` for an expression with lambdas |
//! | annotations and strings in most places | a declaration standing in for each |
//! | `enum {}`, `func f(a :)`, a `match` with only `pass` | a filler, or one token less |
//!
//! Where blocks and lambdas end is decided here, by the rules of Godot's own parser.

mod expressions;
mod lines;

use gdts_core_ir::{Diagnostic, MAX_NESTING, names};

use crate::token::{Token, TokenKind, width};
use crate::{Result, syntax_error, unexpected};

pub struct Skeleton {
    pub text: String,
    /// One for each piece of `text` that stands for source. Fillers have none.
    origins: Vec<Origin>,
    /// For each offset in `text`, how many origins start before it.
    counts: Vec<u32>,
}

/// The tokens that a piece of the plain form stands for.
#[derive(Clone, Copy)]
pub struct Origin {
    pub first_token: usize,
    pub last_token: usize,
}

impl Skeleton {
    fn count_before(&self, offset: usize) -> usize {
        self.counts.get(offset).map_or(self.origins.len(), |count| *count as usize)
    }

    /// The first origin at or after an offset.
    pub fn origin_from(&self, offset: usize) -> Option<Origin> {
        self.origins.get(self.count_before(offset)).copied()
    }

    /// The last origin that starts before an offset.
    pub fn origin_before(&self, offset: usize) -> Option<Origin> {
        self.origins.get(self.count_before(offset).checked_sub(1)?).copied()
    }

    pub fn is_filler(&self, offset: usize) -> bool {
        self.count_before(offset) == self.count_before(offset + 1)
    }

    fn add(&mut self, origin: Origin) {
        self.counts.resize(self.text.len() + 1, self.origins.len() as u32);
        self.origins.push(origin);
    }
}

pub fn write(source: &str, tokens: &[Token]) -> Result<Skeleton> {
    let output = Skeleton { text: String::new(), origins: Vec::new(), counts: Vec::new() };
    let mut writer = Writer {
        source,
        tokens,
        position: 0,
        output,
        nesting: 0,
        open_lambdas: 0,
        has_lambda: false,
        lambda_ended: false,
        indent_byte: None,
    };
    writer.block(Line { place: Place::Class, depth: 0, indent: 0 })?;
    if writer.token(0).kind != TokenKind::End {
        return Err(writer.unexpected());
    }
    writer.output.text.push('\n');
    Ok(writer.output)
}

/// What the lines of a block are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Class,
    Code,
    Arms,
    Accessors,
}

#[derive(Clone, Copy)]
struct Line {
    place: Place,
    /// In the plain form.
    depth: usize,
    /// In the source.
    indent: usize,
}

struct Writer<'a> {
    source: &'a str,
    tokens: &'a [Token],
    position: usize,
    output: Skeleton,
    nesting: usize,
    open_lambdas: usize,
    /// Whether the expression being passed over has had a lambda.
    has_lambda: bool,
    /// A token that no statement can take has closed every block of the innermost lambda.
    lambda_ended: bool,
    /// A tab or a space, whichever the file used first.
    indent_byte: Option<u8>,
}

impl<'a> Writer<'a> {
    fn token(&self, ahead: usize) -> Token {
        self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    fn text(&self, ahead: usize) -> &'a str {
        self.token(ahead).span.text(self.source)
    }

    fn on_same_line(&self, text: &str) -> bool {
        self.text(0) == text && !self.token(0).starts_line
    }

    fn indentation(&self) -> &'a str {
        let token = self.token(0);
        let before = self
            .source
            .get(token.line_start as usize..token.span.start as usize)
            .unwrap_or_default();
        // What follows a backslash does not count.
        before.split('\\').next().unwrap_or_default()
    }

    fn at_closer(&self) -> bool {
        matches!(self.text(0), ")" | "]" | "}" | "," | "")
    }

    fn unexpected(&self) -> Diagnostic {
        match self.text(0) {
            word @ ("export" | "onready" | "tool" | "setget" | "yield" | "remote" | "master"
            | "puppet" | "remotesync" | "mastersync" | "puppetsync") => {
                crate::godot_3(self.token(0).span, word)
            }
            _ => unexpected(self.token(0).span, self.source),
        }
    }

    fn fill(&mut self, text: &str) {
        self.output.text.push_str(text);
        self.output.text.push(' ');
    }

    /// Writes `text` in place of the next `count` tokens.
    fn replace(&mut self, text: &str, count: usize) {
        let last_token = (self.position + count - 1).min(self.tokens.len() - 1);
        let first_token = self.position.min(last_token);
        self.output.add(Origin { first_token, last_token });
        self.fill(text);
        self.position += count;
    }

    fn copy(&mut self) {
        self.replace(self.text(0), 1);
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.text(0) != text {
            return Err(syntax_error(self.token(0).span, format!("expected `{text}`")));
        }
        self.copy();
        Ok(())
    }

    fn check_name(&self) -> Result<()> {
        if self.token(0).kind != TokenKind::Word || names::is_gdscript_keyword(self.text(0)) {
            return Err(syntax_error(self.token(0).span, "expected a name"));
        }
        Ok(())
    }

    fn name(&mut self) -> Result<()> {
        self.check_name()?;
        self.replace("x", 1);
        Ok(())
    }

    fn new_line(&mut self, depth: usize) {
        self.output.text.push('\n');
        self.output.text.extend(std::iter::repeat_n(' ', depth));
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.nesting >= MAX_NESTING {
            return Err(Diagnostic::too_deep(self.token(0).span));
        }
        self.nesting += 1;
        write(self)?;
        self.nesting -= 1;
        Ok(())
    }

    fn block(&mut self, line: Line) -> Result<()> {
        while !self.lambda_ended && self.token(0).starts_line && !self.at_closer() {
            let indentation = self.indentation();
            if width(indentation) < line.indent {
                break;
            }
            if indentation.bytes().any(|byte| byte != *self.indent_byte.get_or_insert(byte)) {
                return Err(syntax_error(
                    self.token(0).span,
                    "the file is indented with both tabs and spaces",
                ));
            }
            if width(indentation) > line.indent {
                return Err(syntax_error(
                    self.token(0).span,
                    "this line's indentation matches no block above it",
                ));
            }
            self.statements(line)?;
        }
        Ok(())
    }

    /// What follows a colon: the rest of the line, or an indented block.
    fn suite(&mut self, place: Place, outer: Line) -> Result<()> {
        let inner = Line { place, depth: outer.depth + 1, ..outer };
        self.nested(|writer| {
            if writer.token(0).starts_line {
                let indent = width(writer.indentation());
                if indent <= outer.indent || writer.at_closer() {
                    return Err(syntax_error(
                        writer.token(0).span,
                        "expected an indented block above this",
                    ));
                }
                writer.block(Line { indent, ..inner })
            } else if place == Place::Class {
                writer.one_member(inner)
            } else {
                writer.statements(inner)
            }
        })
    }

    /// A class on one line holds one member, and what follows a `;` is the outer class's. An `extends`
    /// is no member, so after it Godot takes the next one, even from the line below.
    fn one_member(&mut self, line: Line) -> Result<()> {
        let is_base = self.text(0) == "extends";
        self.new_line(line.depth);
        self.statement(line)?;
        while is_base && self.on_same_line(";") {
            self.position += 1;
        }
        let goes_on = !self.token(0).starts_line || width(self.indentation()) == line.indent;
        if is_base && goes_on && !self.at_closer() {
            self.new_line(line.depth);
            self.statement(line)?;
        }
        Ok(())
    }

    /// The statements of one line of source.
    fn statements(&mut self, line: Line) -> Result<()> {
        loop {
            let (first, head, start) = (self.token(0), self.text(0), self.position);
            self.new_line(line.depth);
            self.statement(line)?;
            if self.position == start {
                return Err(self.unexpected());
            }
            if self.lambda_ended {
                return Ok(());
            }
            let mut goes_on =
                first.kind == TokenKind::Annotation || matches!(head, "class_name" | "extends");
            while self.on_same_line(";") {
                self.position += 1;
                goes_on = true;
            }
            let is_aligned = !self.token(0).starts_line || width(self.indentation()) == line.indent;
            if matches!(head, "if" | "elif")
                && is_aligned
                && matches!(self.text(0), "elif" | "else")
            {
                continue;
            }
            if self.token(0).starts_line {
                return Ok(());
            }
            if self.open_lambdas > 0
                && (self.at_closer() || !goes_on && matches!(self.text(0), ":" | "else"))
            {
                self.lambda_ended = true;
                return Ok(());
            }
            if !goes_on {
                return Err(self.unexpected());
            }
        }
    }
}
