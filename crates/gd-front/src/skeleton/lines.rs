//! Declarations and statements.

use super::expressions::{Extent, is_assignment};
use super::{Line, Place, Writer};
use crate::token::TokenKind;
use crate::{Result, syntax_error};

impl Writer<'_> {
    pub(super) fn statement(&mut self, line: Line) -> Result<()> {
        if self.token(0).kind == TokenKind::Annotation {
            return self.annotation(line);
        }
        match line.place {
            Place::Class => self.member(line),
            Place::Code => self.code(line),
            Place::Arms if self.text(0) == "pass" => {
                self.replace("x : pass", 1);
                Ok(())
            }
            Place::Arms => {
                self.expression(line, Extent::Patterns)?;
                if self.on_same_line("when") {
                    self.copy();
                    self.expression(line, Extent::Line)?;
                }
                self.expect(":")?;
                self.suite(Place::Code, line)
            }
            Place::Accessors => self.accessor(line),
        }
    }

    fn annotation(&mut self, line: Line) -> Result<()> {
        let (before, after) =
            if line.place == Place::Arms { ("", ": pass") } else { ("var x = ", "") };
        self.output.text.push_str(before);
        self.placeholder(|writer| {
            writer.position += 1;
            if writer.on_same_line("(") { writer.pass_group(line) } else { Ok(()) }
        })?;
        self.fill(after);
        Ok(())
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
            "enum" => self.enumeration(line),
            "signal" => {
                self.copy();
                self.name()?;
                if self.on_same_line("(") { self.parameters(line) } else { Ok(()) }
            }
            "func" => {
                self.copy();
                self.name()?;
                self.signature(line)?;
                if self.on_same_line(":") {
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
        self.placeholder(|writer| {
            if writer.token(0).kind != TokenKind::Text {
                writer.check_name()?;
            }
            writer.position += 1;
            while writer.on_same_line(".") {
                writer.position += 1;
                writer.check_name()?;
                writer.position += 1;
            }
            Ok(())
        })
    }

    /// Items with commas between them, in brackets.
    fn list(
        &mut self,
        [opener, closer]: [&str; 2],
        item: impl Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.expect(opener)?;
        while self.text(0) != closer {
            item(self)?;
            if self.text(0) != "," {
                break;
            }
            self.copy();
        }
        self.expect(closer)
    }

    fn enumeration(&mut self, line: Line) -> Result<()> {
        self.copy();
        if self.text(0) != "{" {
            self.name()?;
        }
        if (self.text(0), self.text(1)) == ("{", "}") {
            self.replace("{ x", 1);
            return self.expect("}");
        }
        self.list(["{", "}"], |writer| {
            writer.name()?;
            writer.after(&["="], line, Extent::Item)
        })
    }

    /// One of `symbols` and the expression or the type after it, if it is there.
    fn after(&mut self, symbols: &[&str], line: Line, extent: Extent) -> Result<()> {
        if symbols.contains(&self.text(0)) && (extent == Extent::Item || !self.token(0).starts_line)
        {
            self.copy();
            self.expression(line, extent)?;
        }
        Ok(())
    }

    fn type_and_value(&mut self, line: Line, extent: Extent) -> Result<()> {
        match (self.text(0), self.text(1)) {
            (":", "=") => self.copy(),
            (":", ")" | ",") if extent == Extent::Item => self.position += 1,
            _ => self.after(&[":"], line, extent)?,
        }
        self.after(&["=", ":="], line, extent)
    }

    fn parameters(&mut self, line: Line) -> Result<()> {
        self.list(["(", ")"], |writer| {
            if writer.text(0) == "..." {
                writer.copy();
            }
            writer.name()?;
            writer.type_and_value(line, Extent::Item)
        })
    }

    pub(super) fn signature(&mut self, line: Line) -> Result<()> {
        self.parameters(line)?;
        self.after(&["->"], line, Extent::Line)
    }

    fn variable(&mut self, line: Line) -> Result<()> {
        self.copy();
        self.name()?;
        let is_field = line.place == Place::Class;
        let opens_accessors = self.token(1).starts_line || matches!(self.text(1), "get" | "set");
        if !(is_field && opens_accessors && self.text(0) == ":") {
            self.type_and_value(line, Extent::Line)?;
        }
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
                if self.on_same_line("(") {
                    self.parameters(line)?;
                }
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
            "return" => {
                self.copy();
                let is_bare = self.token(0).starts_line
                    || self.at_closer()
                    || matches!(self.text(0), ";" | ":" | "else");
                if is_bare { Ok(()) } else { self.expression(line, Extent::Line) }
            }
            "if" | "elif" | "else" | "while" | "for" | "match" => {
                self.copy();
                if head == "for" {
                    self.name()?;
                    self.after(&[":"], line, Extent::CounterType)?;
                    self.expect("in")?;
                }
                if head != "else" {
                    self.expression(line, Extent::Line)?;
                }
                if self.token(0).starts_line {
                    let previous = self.tokens[self.position.min(self.tokens.len()) - 1];
                    return Err(syntax_error(previous.span, "expected `:` after this"));
                }
                self.expect(":")?;
                self.suite(if head == "match" { Place::Arms } else { Place::Code }, line)
            }
            _ if self.at_closer() => Ok(()),
            _ => {
                self.expression(line, Extent::Statement)?;
                if is_assignment(self.text(0)) {
                    self.after(&[self.text(0)], line, Extent::Line)?;
                }
                Ok(())
            }
        }
    }
}
