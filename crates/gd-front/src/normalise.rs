//! Writes tokens out in the plain form that tree-sitter's grammar reads correctly.
//!
//! | The grammar fails on | The plain form has |
//! |---|---|
//! | comments at odd indentation, `\` | neither |
//! | `if a: if b: c`, `a; if b:`, `class A: var a` | one statement a line |
//! | 32 or more tabs | one space a level |
//! | Unicode names, Godot 3's keywords as names, `$A/%B`, `0xFF_` | `x` for every name and literal |
//! | a lambda as an operand, condition or key | parentheses around every lambda |
//! | annotations and strings in most places | a declaration standing in for each |
//! | `enum {}`, `[1, ..,]`, `func f(a :)`, a `match` with only `pass` | a filler, or one token less |
//! | Redot's `int?` | no `?` |
//!
//! Where blocks and lambdas end is decided here, by the rules of Godot's own parser.

use gdts_core_ir::{Code, Diagnostic, MAX_NESTING, names};

use crate::token::{Token, TokenKind, width};
use crate::{Result, syntax_error, unexpected};

pub struct Normalised {
    pub text: String,
    /// One for each piece of `text` that stands for source. Fillers have none.
    pub origins: Vec<Origin>,
}

#[derive(Clone, Copy)]
pub struct Origin {
    pub offset: usize,
    pub first_token: usize,
    pub last_token: usize,
}

pub fn normalise(source: &str, tokens: &[Token]) -> Result<Normalised> {
    let output = Normalised {
        text: String::with_capacity(source.len()),
        origins: Vec::with_capacity(tokens.len()),
    };
    let mut writer = Writer {
        source,
        tokens,
        position: 0,
        output,
        nesting: 0,
        open_lambdas: 0,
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
    output: Normalised,
    nesting: usize,
    open_lambdas: usize,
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
        self.source.get(token.line_start as usize..token.span.start as usize).unwrap_or_default()
    }

    fn at_closer(&self) -> bool {
        matches!(self.text(0), ")" | "]" | "}" | "," | "")
    }

    fn unexpected(&self) -> Diagnostic {
        match self.text(0) {
            word @ ("export" | "onready" | "tool" | "setget" | "yield" | "remote" | "master"
            | "puppet" | "remotesync" | "mastersync" | "puppetsync") => Diagnostic::new(
                Code::Godot3,
                self.token(0).span,
                format!("`{word}` is Godot 3's GDScript"),
                "gdts reads Godot 4: upgrade the project with `godot --convert-3to4` first",
            ),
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
        self.output.origins.push(Origin {
            offset: self.output.text.len(),
            first_token,
            last_token,
        });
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

    fn name(&mut self) -> Result<()> {
        if self.token(0).kind != TokenKind::Word || names::is_gdscript_keyword(self.text(0)) {
            return Err(syntax_error(self.token(0).span, "expected a name"));
        }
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
                // A class on one line holds one member; what follows a `;` is the outer class's.
                writer.new_line(inner.depth);
                writer.statement(inner)
            } else {
                writer.statements(inner)
            }
        })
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

    fn statement(&mut self, line: Line) -> Result<()> {
        if self.token(0).kind == TokenKind::Annotation {
            self.replace(if line.place == Place::Arms { "x" } else { "var x = x" }, 1);
            if self.on_same_line("(") {
                self.group(line, false)?;
            }
            if line.place == Place::Arms {
                self.fill(": pass");
            }
            return Ok(());
        }
        match line.place {
            Place::Class => self.member(line),
            Place::Code => self.code(line),
            Place::Arms if self.text(0) == "pass" => {
                self.replace("x : pass", 1);
                Ok(())
            }
            Place::Arms => {
                self.item(line, false)?;
                self.run(line, true)?;
                self.expect(":")?;
                self.suite(Place::Code, line)
            }
            Place::Accessors => self.accessor(line),
        }
    }

    fn member(&mut self, line: Line) -> Result<()> {
        if self.token(0).kind == TokenKind::Text {
            self.replace("var x", 1);
            return Ok(());
        }
        if self.text(0) == "static" && matches!(self.text(1), "var" | "func") {
            self.copy();
        }
        let head = self.text(0);
        match head {
            "var" | "const" => self.variable(line),
            "pass" => self.expect("pass"),
            "class_name" => self.expect(head).and_then(|()| self.name()),
            "extends" => self.base(),
            "class" => {
                self.copy();
                self.name()?;
                if self.text(0) == "extends" {
                    self.base()?;
                }
                self.expect(":")?;
                self.suite(Place::Class, line)
            }
            "enum" => {
                self.copy();
                if self.text(0) != "{" {
                    self.name()?;
                }
                if self.text(0) == "{" { self.group(line, true) } else { self.expect("{") }
            }
            "signal" | "func" => {
                self.copy();
                self.name()?;
                self.run(line, false)?;
                if head == "func" && self.on_same_line(":") {
                    self.copy();
                    self.suite(Place::Code, line)?;
                }
                Ok(())
            }
            _ => Err(self.unexpected()),
        }
    }

    fn base(&mut self) -> Result<()> {
        self.copy();
        if self.token(0).kind == TokenKind::Text {
            self.replace("x", 1);
        } else {
            self.name()?;
        }
        while self.on_same_line(".") {
            self.copy();
            self.name()?;
        }
        Ok(())
    }

    fn variable(&mut self, line: Line) -> Result<()> {
        self.copy();
        self.name()?;
        let is_field = line.place == Place::Class;
        let opens_accessors = self.token(1).starts_line || matches!(self.text(1), "get" | "set");
        if self.on_same_line(":") && !(is_field && opens_accessors) {
            self.copy();
        }
        self.run(line, false)?;
        if is_field && self.on_same_line(":") {
            self.copy();
            self.suite(Place::Accessors, line)?;
        }
        Ok(())
    }

    fn accessor(&mut self, line: Line) -> Result<()> {
        loop {
            if !matches!(self.text(0), "get" | "set") {
                return Err(syntax_error(self.token(0).span, "expected `get` or `set`"));
            }
            self.copy();
            if self.text(0) != "=" {
                self.run(line, false)?;
                self.expect(":")?;
                return self.suite(Place::Code, line);
            }
            self.copy();
            self.name()?;
            if self.text(0) != "," {
                return Ok(());
            }
            self.copy();
        }
    }

    fn code(&mut self, line: Line) -> Result<()> {
        let head = self.text(0);
        match head {
            "var" | "const" => self.variable(line),
            "pass" | "break" | "continue" | "breakpoint" => self.expect(head),
            "return" => self.expect(head).and_then(|()| self.run(line, false)),
            "if" | "elif" | "else" | "while" | "for" | "match" => {
                self.copy();
                if head == "for" {
                    self.name()?;
                    if self.text(0) == ":" {
                        self.copy();
                    }
                }
                self.run(line, false)?;
                if self.token(0).starts_line {
                    let previous = self.tokens[self.position.min(self.tokens.len()) - 1];
                    return Err(syntax_error(previous.span, "expected `:` after this"));
                }
                self.expect(":")?;
                self.suite(if head == "match" { Place::Arms } else { Place::Code }, line)
            }
            _ if self.at_closer() => Ok(()),
            _ => self.item(line, false).and_then(|_| self.run(line, false)),
        }
    }

    /// Whether the token before the next one ends an operand.
    fn after_operand(&self) -> bool {
        let written = self.output.text.trim_end().as_bytes();
        matches!(written.last(), Some(b'x' | b')' | b']' | b'}'))
    }

    /// Copies up to the end of the line, `;`, `:`, an `else` with no `if`, or a closer.
    fn run(&mut self, line: Line, in_patterns: bool) -> Result<()> {
        let mut open_conditionals = 0_usize;
        while !self.token(0).starts_line {
            match self.text(0) {
                "," if in_patterns => {}
                ";" | ":" | ")" | "]" | "}" | "," => break,
                "if" => open_conditionals += 1,
                "else" if open_conditionals == 0 => break,
                "else" => open_conditionals -= 1,
                _ => {}
            }
            self.item(line, self.after_operand())?;
        }
        Ok(())
    }

    /// A pair of brackets and all between them.
    fn group(&mut self, line: Line, is_enum: bool) -> Result<()> {
        let opening = self.token(0);
        let closer = match self.text(0) {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        self.copy();
        if is_enum && self.text(0) == closer {
            self.fill("x");
        }
        self.nested(|writer| {
            let mut in_value = false;
            loop {
                if in_value && writer.at_closer() {
                    writer.fill(")");
                    in_value = false;
                }
                match writer.text(0) {
                    "" => return Err(syntax_error(opening.span, "this bracket is never closed")),
                    ")" | "]" | "}" => return writer.expect(closer),
                    "=" if is_enum => {
                        writer.copy();
                        writer.fill("(");
                        in_value = true;
                    }
                    _ => writer.item(line, writer.after_operand())?,
                }
            }
        })
    }

    /// One token, bracket group, node path or lambda.
    fn item(&mut self, line: Line, after_operand: bool) -> Result<()> {
        match (self.token(0).kind, self.text(0)) {
            (_, "(" | "[" | "{") => self.group(line, false)?,
            (_, "$" | "%") if !after_operand => self.node_path()?,
            (_, "func") => self.lambda(line)?,
            (_, ":") if matches!(self.text(1), ")" | ",") => self.position += 1,
            (_, "?") if after_operand => self.position += 1,
            (_, "..") if self.text(1) == "," => {
                self.copy();
                self.position += 1;
            }
            (_, ".") => {
                if !after_operand
                    || self.token(1).kind != TokenKind::Word
                    || names::is_gdscript_literal(self.text(1))
                {
                    return Err(self.unexpected());
                }
                self.copy();
                self.replace("x", 1);
            }
            (_, "and" | "or" | "not" | "in" | "is" | "as" | "if" | "else" | "await" | "var") => {
                self.copy()
            }
            (_, "when") if after_operand => self.copy(),
            (TokenKind::Symbol, _) => self.copy(),
            (TokenKind::Annotation | TokenKind::End, _) => return Err(self.unexpected()),
            _ if after_operand => return Err(self.unexpected()),
            (
                _,
                "self" | "super" | "preload" | "assert" | "void" | "_" | "true" | "false" | "null",
            ) => self.replace("x", 1),
            (_, word) if names::is_gdscript_keyword(word) => return Err(self.unexpected()),
            _ => self.replace("x", 1),
        }
        Ok(())
    }

    fn node_path(&mut self) -> Result<()> {
        let mut count = 1;
        loop {
            while matches!(self.text(count), "/" | "%") {
                count += 1;
            }
            if !matches!(self.token(count).kind, TokenKind::Word | TokenKind::Text) {
                return Err(syntax_error(self.token(count).span, "expected a node's name"));
            }
            count += 1;
            if self.text(count) != "/" {
                self.replace("x", count);
                return Ok(());
            }
        }
    }

    fn lambda(&mut self, line: Line) -> Result<()> {
        self.fill("(");
        self.copy();
        self.nested(|writer| {
            writer.item(line, false)?;
            writer.run(line, false)
        })?;
        self.expect(":")?;
        self.open_lambdas += 1;
        self.suite(Place::Code, line)?;
        self.open_lambdas -= 1;
        self.lambda_ended = false;
        self.new_line(line.depth);
        self.fill(")");
        Ok(())
    }
}
