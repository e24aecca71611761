//! Groups operators by Godot's precedence.
//!
//! The grammar's own grouping is wrong in ordinary code: it reads `a + b.c.d` as `(a + b.c).d`,
//! and `not a == b` as `(not a) == b`. So it is given no expression to read.

use gdts_core_ir::*;
use tree_sitter::Node;

use super::Reader;
use super::run::Run;
use crate::{Result, syntax_error};

impl Reader<'_> {
    pub(super) fn expression(&mut self, node: Node) -> Result<Expression> {
        self.read(node, Self::whole)
    }

    /// A whole expression, whose own parentheses group nothing.
    pub(super) fn whole(&mut self, run: &mut Run) -> Result<Expression> {
        let mut whole = self.above(run, Precedence::Lambda)?;
        whole.parenthesized = false;
        Ok(whole)
    }

    /// An expression whose operators all bind tighter than `floor`.
    fn above(&mut self, run: &mut Run, floor: Precedence) -> Result<Expression> {
        if self.depth > MAX_CHAIN + MAX_NESTING {
            return Err(Diagnostic::too_deep(run.span()));
        }
        self.depth += 1;
        let beside = std::mem::take(&mut self.height);
        let mut left = self.prefix(run)?;
        loop {
            let precedence = match run.next {
                "(" | "[" | "." => Precedence::Primary,
                "as" => Precedence::Cast,
                "if" => Precedence::Conditional,
                "is" => Precedence::Test,
                "not" => Precedence::In,
                symbol => BinaryOperator::from_symbol(symbol)
                    .map_or(Precedence::Lambda, BinaryOperator::precedence),
            };
            if precedence <= floor {
                break;
            }
            // A method's name and its call count as one.
            let is_counted = run.next != "(";
            left = if precedence == Precedence::Primary {
                self.postfix(run, left)?
            } else {
                self.infix(run, left)?
            };
            if is_counted {
                self.stack_up(left.span)?;
            }
        }
        self.height = self.height.max(beside);
        self.depth -= 1;
        Ok(left)
    }

    fn stack_up(&mut self, operation: Span) -> Result<()> {
        self.height += 1;
        if self.height > MAX_CHAIN { Err(Diagnostic::too_deep(operation)) } else { Ok(()) }
    }

    fn prefix(&mut self, run: &mut Run) -> Result<Expression> {
        let start = run.span();
        // A sign that touches a digit is part of the number: `-2 ** 2` is 4.
        let touches_digit =
            self.source.as_bytes().get(start.end as usize).is_some_and(u8::is_ascii_digit);
        let sign_floor = if touches_digit { Precedence::Primary } else { Precedence::Sign };
        let (operator, floor) = match run.next {
            "not" | "!" => (Some(UnaryOperator::Not), Precedence::Not),
            "-" => (Some(UnaryOperator::Negate), sign_floor),
            "+" => (Some(UnaryOperator::Plus), sign_floor),
            "~" => (Some(UnaryOperator::Complement), Precedence::Complement),
            "await" => (None, Precedence::Await),
            _ => return self.operand(run),
        };
        run.take();
        let operand = self.above(run, floor)?;
        let span = start.to(operand.span);
        self.stack_up(span)?;
        Ok(match operator {
            Some(operator) => Expression::unary(operator, operand, span),
            None => Expression::new(ExpressionKind::Await(Box::new(operand)), span),
        })
    }

    fn postfix(&mut self, run: &mut Run, left: Expression) -> Result<Expression> {
        let (start, object) = (left.span, Box::new(left));
        let kind = if run.skip(".") {
            let (name, span) = run.member_name()?;
            ExpressionKind::Member {
                object,
                name: name.into(),
                line_break: self.comments.line_break(start.until(span)),
            }
        } else if run.skip("[") {
            let index = Box::new(self.whole(run)?);
            run.expect("]")?;
            ExpressionKind::Index { object, index }
        } else if matches!(object.kind, ExpressionKind::Name(_) | ExpressionKind::Member { .. }) {
            ExpressionKind::Call { callee: object, arguments: self.list(run, ")")? }
        } else {
            return Err(syntax_error(
                start,
                "only a name can be called; a Callable needs `.call()`",
            ));
        };
        Ok(Expression::new(kind, run.since(start)))
    }

    fn infix(&mut self, run: &mut Run, mut left: Expression) -> Result<Expression> {
        let (start, (symbol, _)) = (left.span, run.take());
        if symbol == "not" {
            run.expect("in")?;
        }
        let is_negated = symbol == "not" || symbol == "is" && run.skip("not");
        let result = match symbol {
            "as" | "is" => {
                let (value, target) = (Box::new(left), Box::new(self.plain_type(run)?));
                let span = start.to(target.span);
                match symbol {
                    "as" => Expression::new(ExpressionKind::Cast { value, target }, span),
                    _ => Expression::new(
                        ExpressionKind::Test { value, target, spelling: Spelling::Operator },
                        span,
                    ),
                }
            }
            "if" => {
                let condition = Box::new(self.above(run, Precedence::Cast)?);
                if !run.skip("else") {
                    return Err(syntax_error(condition.span, "expected `else` after this"));
                }
                let otherwise = Box::new(self.above(run, Precedence::Cast)?);
                let span = start.to(otherwise.span);
                Expression::new(
                    ExpressionKind::Conditional { condition, then: Box::new(left), otherwise },
                    span,
                )
            }
            _ => {
                let operator = BinaryOperator::from_symbol(symbol).unwrap_or(BinaryOperator::In);
                let mut right = self.above(run, operator.precedence())?;
                self.comments.between(&mut left, &mut right);
                Expression::binary(operator, left, right, Spelling::Operator)
            }
        };
        let span = result.span;
        Ok(if is_negated { Expression::unary(UnaryOperator::Not, result, span) } else { result })
    }
}
