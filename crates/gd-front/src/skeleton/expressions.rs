//! Finds where each expression ends, and writes a placeholder for it that holds only its lambdas.

use super::{Line, Origin, Place, Writer};
use crate::token::{TokenKind, node_path_length};
use crate::{Result, syntax_error};

/// How far an expression goes. Each ends at a closer, `;`, `:`, an assignment or an `else` with no `if`.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// From the start of a line to its end.
    Statement,
    /// The same, across commas and up to a `when`.
    Patterns,
    /// To the end of the line.
    Line,
    /// Up to the `in` of a `for`.
    CounterType,
    /// To the next comma in brackets, on whichever line.
    Item,
}

pub fn is_assignment(symbol: &str) -> bool {
    matches!(
        symbol,
        "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "**=" | "&=" | "|=" | "^=" | "<<=" | ">>="
    )
}

impl Writer<'_> {
    /// Writes `x` for the tokens that `pass` goes over, of which there must be some.
    pub(super) fn placeholder(&mut self, pass: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (first_token, own) = (self.position, self.output.origins.len());
        self.output.add(Origin { first_token, last_token: first_token });
        self.fill("x");
        let outer = std::mem::take(&mut self.has_lambda);
        pass(self)?;
        if self.position == first_token {
            let previous = self.tokens[first_token.saturating_sub(1)].span;
            return Err(if self.token(0).starts_line {
                syntax_error(previous, "expected more after this")
            } else {
                self.unexpected()
            });
        }
        let last_token = self.position - 1;
        self.output.origins[own].last_token = last_token;
        if std::mem::replace(&mut self.has_lambda, outer) {
            self.output.add(Origin { first_token: last_token, last_token });
            self.fill(")");
        }
        Ok(())
    }

    /// An expression, a type, or the patterns of an arm.
    pub(super) fn expression(&mut self, line: Line, extent: Extent) -> Result<()> {
        self.placeholder(|writer| {
            let mut crosses_line =
                matches!(extent, Extent::Statement | Extent::Patterns | Extent::Item);
            let (mut open_conditionals, mut after_operand) = (0_usize, false);
            while crosses_line || !writer.token(0).starts_line {
                match writer.text(0) {
                    "," if extent == Extent::Patterns => {}
                    "in" if extent == Extent::CounterType => break,
                    "when" if after_operand => break,
                    "" | ";" | ":" | ":=" | ")" | "]" | "}" | "," => break,
                    "if" => open_conditionals += 1,
                    "else" if open_conditionals == 0 => break,
                    "else" => open_conditionals -= 1,
                    symbol if is_assignment(symbol) => break,
                    _ => {}
                }
                after_operand = writer.pass_item(line, after_operand)?;
                crosses_line = extent == Extent::Item;
            }
            Ok(())
        })
    }

    /// A pair of brackets and all between them.
    pub(super) fn pass_group(&mut self, line: Line) -> Result<()> {
        let opening = self.token(0);
        let closer = match self.text(0) {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        self.position += 1;
        self.nested(|writer| {
            let mut after_operand = false;
            loop {
                match writer.text(0) {
                    "" => return Err(syntax_error(opening.span, "this bracket is never closed")),
                    found if found == closer => {
                        writer.position += 1;
                        return Ok(());
                    }
                    ")" | "]" | "}" => {
                        return Err(syntax_error(
                            writer.token(0).span,
                            format!("expected `{closer}`"),
                        ));
                    }
                    _ => after_operand = writer.pass_item(line, after_operand)?,
                }
            }
        })
    }

    /// One token, bracket group, node path or lambda. Returns whether it ends an operand.
    fn pass_item(&mut self, line: Line, after_operand: bool) -> Result<bool> {
        match self.text(0) {
            "(" | "[" | "{" => self.pass_group(line)?,
            "func" => self.lambda(line)?,
            // Keywords are plain names in a node's path and after a dot.
            "$" | "%" if !after_operand => {
                self.position += node_path_length(self.source, &self.tokens[self.position..])?
            }
            "." if self.token(1).kind == TokenKind::Word => self.position += 2,
            text => {
                let is_operator = self.token(0).kind == TokenKind::Symbol
                    || matches!(
                        text,
                        "and" | "or" | "not" | "in" | "is" | "as" | "if" | "else" | "await" | "var"
                    );
                self.position += 1;
                return Ok(!is_operator);
            }
        }
        Ok(true)
    }

    fn lambda(&mut self, line: Line) -> Result<()> {
        let separator = if std::mem::replace(&mut self.has_lambda, true) { "," } else { "(" };
        self.fill(separator);
        self.fill("(");
        self.copy();
        if self.text(0) != "(" {
            self.name()?;
        }
        self.nested(|writer| writer.signature(line))?;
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
