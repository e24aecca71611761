//! Groups operators by Godot's precedence.
//!
//! The grammar's own grouping is wrong in ordinary code: it reads `a + b.c.d` as `(a + b.c).d`,
//! and `not a == b` as `(not a) == b`. So each run of operators is flattened back into its pieces
//! and parsed again here.

use gdts_core_ir::*;
use tree_sitter::Node;

use super::{Lowering, named_children};
use crate::token::TokenKind;
use crate::{Result, syntax_error, unexpected};

#[derive(Clone, Copy)]
pub(super) enum Piece<'tree> {
    Operand(Node<'tree>),
    Symbol(&'tree str, Span),
    Arguments(Node<'tree>),
    Subscript(Node<'tree>),
}

/// The pieces that are still to be read, last first.
struct Run<'tree> {
    pieces: Vec<Piece<'tree>>,
    whole: Span,
}

impl<'tree> Run<'tree> {
    fn symbol(&self) -> Option<&'tree str> {
        match self.pieces.last()? {
            Piece::Symbol(symbol, _) => Some(symbol),
            _ => None,
        }
    }

    fn skip(&mut self, symbol: &str) -> bool {
        let found = self.symbol() == Some(symbol);
        if found {
            self.pieces.pop();
        }
        found
    }

    fn operand(&mut self) -> Result<Node<'tree>> {
        match self.pieces.pop() {
            Some(Piece::Operand(node)) if node.kind() == "identifier" => Ok(node),
            _ => Err(syntax_error(self.whole, "expected a name in this expression")),
        }
    }
}

impl Lowering<'_> {
    /// In source order. Walks with a cursor, as a long chain is a very deep tree.
    pub(super) fn pieces<'tree>(&self, node: Node<'tree>) -> Vec<Piece<'tree>> {
        let mut pieces = Vec::new();
        let mut cursor = node.walk();
        loop {
            let part = cursor.node();
            match part.kind() {
                "binary_operator"
                | "unary_operator"
                | "conditional_expression"
                | "await_expression"
                | "attribute"
                | "attribute_call"
                | "attribute_subscript"
                | "subscript"
                | "call"
                | "type"
                    if cursor.goto_first_child() =>
                {
                    continue;
                }
                "arguments" => pieces.push(Piece::Arguments(part)),
                "subscript_arguments" => pieces.push(Piece::Subscript(part)),
                _ if part.is_named() => pieces.push(Piece::Operand(part)),
                symbol => pieces.push(Piece::Symbol(symbol, self.first_token(part).span)),
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return pieces;
                }
            }
        }
    }

    fn read_run<T>(
        &mut self,
        node: Node,
        read: impl FnOnce(&mut Self, &mut Run) -> Result<T>,
    ) -> Result<T> {
        let mut run = Run { pieces: self.pieces(node), whole: self.span(node) };
        run.pieces.reverse();
        let length = run.pieces.len();
        self.chained += length;
        if self.chained > 2 * MAX_CHAIN {
            return Err(Diagnostic::too_deep(self.first_token(node).span));
        }
        let result = read(self, &mut run)?;
        self.chained -= length;
        match run.pieces.pop() {
            None => Ok(result),
            Some(Piece::Symbol(_, span)) => Err(unexpected(span, self.source)),
            Some(Piece::Operand(node) | Piece::Arguments(node) | Piece::Subscript(node)) => {
                Err(self.unexpected(node))
            }
        }
    }

    /// A whole expression, whose own parentheses group nothing.
    pub(super) fn expression(&mut self, node: Node) -> Result<Expression> {
        let whole = if node.kind() == "identifier" {
            self.operand(node)?
        } else {
            self.read_run(node, |lowering, run| lowering.above(run, Precedence::Lambda))?
        };
        Ok(Expression { parenthesized: false, ..whole })
    }

    pub(super) fn written_type(&mut self, node: Node) -> Result<Type> {
        let written = self.read_run(node, Self::type_in)?;
        let mark = self.token_after(written.span.end).span;
        if mark.text(self.source) != "?" {
            return Ok(written);
        }
        let span = written.span.to(mark);
        if matches!(written.kind, TypeKind::Void) || written.is_named("Variant") {
            let message = format!("`{}` cannot be nullable", written.span.text(self.source));
            return Err(Diagnostic::new(Code::Syntax, span, message, "remove the `?`"));
        }
        self.question_marks.push(mark.start);
        Ok(Type { span, ..written.or_null() })
    }

    fn type_in(&mut self, run: &mut Run) -> Result<Type> {
        let first = run.operand()?;
        let (mut path, mut span) = (vec![self.name(first)], self.span(first));
        if self.first_token(first).kind != TokenKind::Word {
            return Err(syntax_error(span, "expected a type"));
        }
        if path == ["void"] {
            return Ok(Type::new(TypeKind::Void, span));
        }
        let mut arguments = Vec::new();
        if let Some(Piece::Subscript(list)) =
            run.pieces.pop_if(|piece| matches!(piece, Piece::Subscript(_)))
        {
            arguments = named_children(list)
                .into_iter()
                .map(|argument| self.written_type(argument))
                .collect::<Result<_>>()?;
            span = span.to(self.span(list));
            if let Some(element) = arguments.iter().find(|element: &&Type| element.is_nullable()) {
                let hint = "remove the `?`, or put it after the whole type";
                return Err(Diagnostic::new(
                    Code::Syntax,
                    element.span,
                    "the type of an element cannot be nullable",
                    hint,
                ));
            }
        } else {
            while run.skip(".") {
                let next = run.operand()?;
                path.push(self.name(next));
                span = span.to(self.span(next));
            }
        }
        Ok(Type::new(TypeKind::Named { path, arguments }, span))
    }

    /// An expression whose operators all bind tighter than `floor`.
    fn above(&mut self, run: &mut Run, floor: Precedence) -> Result<Expression> {
        let mut left = self.prefix(run)?;
        while let Some(&piece) = run.pieces.last() {
            let precedence = match piece {
                Piece::Arguments(_) | Piece::Subscript(_) | Piece::Symbol(".", _) => {
                    Precedence::Primary
                }
                Piece::Symbol("as", _) => Precedence::Cast,
                Piece::Symbol("if", _) => Precedence::Conditional,
                Piece::Symbol("is", _) => Precedence::Test,
                Piece::Symbol("not", _) => Precedence::In,
                Piece::Symbol(symbol, _) => BinaryOperator::from_symbol(symbol)
                    .map_or(Precedence::Lambda, BinaryOperator::precedence),
                Piece::Operand(_) => break,
            };
            if precedence <= floor {
                break;
            }
            run.pieces.pop();
            left = match piece {
                Piece::Symbol(".", _)
                | Piece::Operand(_)
                | Piece::Arguments(_)
                | Piece::Subscript(_) => self.postfix(run, left, piece)?,
                Piece::Symbol(symbol, _) => self.infix(run, left, symbol)?,
            };
        }
        Ok(left)
    }

    fn prefix(&mut self, run: &mut Run) -> Result<Expression> {
        let (symbol, span) = match run.pieces.pop() {
            Some(Piece::Operand(node))
                if self.name(node) == "super" && node.kind() == "identifier" =>
            {
                return self.super_call(run, self.span(node));
            }
            Some(Piece::Operand(node)) => return self.operand(node),
            Some(Piece::Symbol(symbol, span)) => (symbol, span),
            _ => return Err(syntax_error(run.whole, "this expression is incomplete")),
        };
        // A sign that touches a digit is part of the number: `-2 ** 2` is 4.
        let touches_digit =
            self.source.as_bytes().get(span.end as usize).is_some_and(u8::is_ascii_digit);
        let sign_floor = if touches_digit { Precedence::Primary } else { Precedence::Sign };
        let (operator, floor) = match symbol {
            "not" | "!" => (UnaryOperator::Not, Precedence::Not),
            "-" => (UnaryOperator::Negate, sign_floor),
            "+" => (UnaryOperator::Plus, sign_floor),
            "~" => (UnaryOperator::Complement, Precedence::Complement),
            "await" => {
                let awaited = Box::new(self.above(run, Precedence::Await)?);
                let span = span.to(awaited.span);
                return Ok(Expression::new(ExpressionKind::Await(awaited), span));
            }
            _ => return Err(unexpected(span, self.source)),
        };
        let operand = self.above(run, floor)?;
        let span = span.to(operand.span);
        Ok(Expression::unary(operator, operand, span))
    }

    fn super_call(&mut self, run: &mut Run, span: Span) -> Result<Expression> {
        let method = if run.skip(".") { Some(self.name(run.operand()?)) } else { None };
        let Some(Piece::Arguments(list)) = run.pieces.pop() else {
            return Err(syntax_error(span, "`super` can only be called"));
        };
        let arguments = Box::new(self.arguments(list)?);
        Ok(Expression::new(ExpressionKind::Super { method, arguments }, span.to(self.span(list))))
    }

    fn postfix(&mut self, run: &mut Run, left: Expression, piece: Piece) -> Result<Expression> {
        let (start, object) = (left.span, Box::new(left));
        let (kind, last) = match piece {
            Piece::Arguments(list) => {
                if !matches!(object.kind, ExpressionKind::Name(_) | ExpressionKind::Member { .. }) {
                    return Err(syntax_error(
                        start,
                        "only a name can be called; a Callable needs `.call()`",
                    ));
                }
                (ExpressionKind::Call { callee: object, arguments: self.arguments(list)? }, list)
            }
            Piece::Subscript(list) => {
                let [index] = named_children(list)[..] else { return Err(self.unexpected(list)) };
                (ExpressionKind::Index { object, index: Box::new(self.expression(index)?) }, list)
            }
            Piece::Symbol(..) | Piece::Operand(_) => {
                let name = run.operand()?;
                let line_break = self.comments.line_break(start.until(self.span(name)));
                (ExpressionKind::Member { object, name: self.name(name), line_break }, name)
            }
        };
        Ok(Expression::new(kind, start.to(self.span(last))))
    }

    fn infix(&mut self, run: &mut Run, mut left: Expression, symbol: &str) -> Result<Expression> {
        let start = left.span;
        let is_negated = symbol == "not" && run.skip("in") || symbol == "is" && run.skip("not");
        let result = match symbol {
            "as" | "is" => {
                let (value, target) = (Box::new(left), Box::new(self.type_in(run)?));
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
