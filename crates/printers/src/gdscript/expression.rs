//! Expressions.

use gdts_core_ir::*;

use super::Layout;
use super::list::Rows;
use super::writer::{Body, Writer};
use crate::quoting;

/// A chain of operators longer than this gets a line for each operand.
const LONGEST_CHAIN: usize = 140;

fn precedence(expression: &Expression) -> Precedence {
    match &expression.kind {
        ExpressionKind::Lambda(_) | ExpressionKind::Verbatim(_) => Precedence::Lambda,
        ExpressionKind::Cast { .. } => Precedence::Cast,
        ExpressionKind::Conditional { .. } => Precedence::Conditional,
        ExpressionKind::Binary { operator, .. } => operator.precedence(),
        ExpressionKind::Test { .. } => Precedence::Test,
        ExpressionKind::Await(_) => Precedence::Await,
        ExpressionKind::Unary { operator, operand, .. } => match operator {
            UnaryOperator::Not if is_bare_test(operand) => Precedence::Test,
            UnaryOperator::Not => Precedence::Not,
            UnaryOperator::Complement => Precedence::Complement,
            UnaryOperator::Negate | UnaryOperator::Plus => Precedence::Sign,
        },
        _ => Precedence::Primary,
    }
}

/// Under `not`, such a test is written `is not`.
fn is_bare_test(expression: &Expression) -> bool {
    matches!(expression.kind, ExpressionKind::Test { .. })
        && !expression.parenthesized
        && !expression.trivia.has_comments()
}

/// The operand that an expression's text starts with.
fn leftmost(expression: &Expression) -> Option<&Expression> {
    match &expression.kind {
        ExpressionKind::Binary { left: first, .. }
        | ExpressionKind::Member { object: first, .. }
        | ExpressionKind::Index { object: first, .. }
        | ExpressionKind::Call { callee: first, .. }
        | ExpressionKind::Test { value: first, .. } => Some(first),
        ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } => Some(operand),
        _ => None,
    }
}

fn ends_in_node_path(expression: &Expression) -> bool {
    !expression.parenthesized
        && match &expression.kind {
            ExpressionKind::Binary { right: last, .. }
            | ExpressionKind::Unary { operand: last, .. }
            | ExpressionKind::Await(last) => ends_in_node_path(last),
            kind => matches!(kind, ExpressionKind::GetNode(_)),
        }
}

/// Whether comments stand between the operands, where only brackets make room for them.
fn has_loose_comments(expression: &Expression) -> bool {
    let within = |inner: &Expression| inner.trivia.has_comments() || has_loose_comments(inner);
    match &expression.kind {
        ExpressionKind::Binary { left, right, .. } => within(right) || within(left),
        ExpressionKind::Member { line_break: Some(gap), .. } if gap.has_comments() => true,
        ExpressionKind::Conditional { condition, then, otherwise } => {
            within(condition) || within(then) || within(otherwise)
        }
        ExpressionKind::Unary { operand: inner, .. }
        | ExpressionKind::Await(inner)
        | ExpressionKind::Cast { value: inner, .. } => within(inner),
        _ => leftmost(expression).is_some_and(within),
    }
}

fn node_path(path: &str) -> String {
    let is_plain = |part: &str| {
        let name = part.strip_prefix('%').unwrap_or(part);
        names::is_gdscript_identifier(name) && !names::is_gdscript_keyword(name)
    };
    match (path.strip_prefix('%'), path.split('/').all(is_plain)) {
        (Some(_), true) => path.to_owned(),
        (Some(rest), false) => format!("%{}", quoting::single_line(rest)),
        (None, true) => format!("${path}"),
        (None, false) => format!("${}", quoting::single_line(path)),
    }
}

impl Writer {
    /// An expression that is no operand, and so may be spread over lines between parentheses.
    pub fn whole_expression(&mut self, expression: &Expression) {
        let is_long = matches!(expression.kind, ExpressionKind::Binary { .. })
            && self
                .measure(LONGEST_CHAIN, |trial| trial.unwrapped(expression, false))
                .is_some_and(|width| width > LONGEST_CHAIN);
        let has_comments = expression.trivia.has_comments() || has_loose_comments(expression);
        if self.is_single_line || !is_long && !has_comments {
            return self.expression(expression);
        }
        self.bracketed("(", ")", |writer| {
            writer.end_line();
            writer.indented(|writer| {
                writer.comment_lines(&expression.trivia.leading, true);
                writer.unwrapped(expression, true);
                writer.trailing(expression.trivia.trailing.as_deref());
            });
            writer.end_line();
        });
    }

    pub fn expression(&mut self, expression: &Expression) {
        self.operand(expression, Precedence::Lambda);
    }

    /// Adds parentheses if the expression binds more loosely than `floor`.
    pub fn operand(&mut self, expression: &Expression, floor: Precedence) {
        self.comments_above(&expression.trivia.leading);
        self.enclosed(expression, precedence(expression) < floor);
        self.trailing(expression.trivia.trailing.as_deref());
    }

    fn enclosed(&mut self, expression: &Expression, is_needed: bool) {
        if is_needed || expression.parenthesized {
            self.bracketed("(", ")", |writer| writer.unwrapped(expression, false));
        } else {
            self.unwrapped(expression, false);
        }
    }

    fn comments_above(&mut self, comments: &[Comment]) {
        if self.in_brackets {
            self.comment_lines(comments, true);
        } else {
            self.trailing(comments);
        }
    }

    /// With `is_spread`, each operator of the outermost chain starts a line.
    fn unwrapped(&mut self, expression: &Expression, is_spread: bool) {
        if self.is_over_budget() {
            return;
        }
        self.mark(expression.span);
        match &expression.kind {
            ExpressionKind::Null => self.write("null"),
            ExpressionKind::Bool(value) => self.write(if *value { "true" } else { "false" }),
            // There the word would open a `match` statement.
            ExpressionKind::Name(name) if name == "match" && self.is_at_head => {
                self.write("(match)")
            }
            ExpressionKind::Number { digits: text, .. } | ExpressionKind::Name(text) => {
                self.write(text)
            }
            ExpressionKind::Text { value, kind, multiline } => {
                self.write(match kind {
                    TextKind::String => "",
                    TextKind::Name => "&",
                    TextKind::Path => "^",
                });
                let is_triple = *multiline && !self.is_single_line;
                self.write(&if is_triple && self.whitespace.is_crlf {
                    quoting::triple_quoted_for_crlf(value)
                } else if is_triple {
                    quoting::triple_quoted(value)
                } else if self.layout == Layout::Uniform {
                    quoting::between('"', value)
                } else {
                    quoting::single_line(value)
                });
            }
            ExpressionKind::This => self.write("self"),
            ExpressionKind::GetNode(path) => self.write(&node_path(path)),
            ExpressionKind::Member { object, name, line_break } => {
                let is_number = matches!(object.kind, ExpressionKind::Number { .. });
                self.postfix_operand(object, is_number);
                match line_break.as_ref().filter(|_| !self.is_single_line) {
                    Some(gap) if self.after_body.is_none() => self.indented(|writer| {
                        writer.comments_above(&gap.leading);
                        writer.continue_line();
                        writer.write(".");
                    }),
                    gap => {
                        self.trailing(gap.iter().flat_map(|gap| &gap.leading));
                        self.write(".");
                    }
                }
                self.write(name);
            }
            ExpressionKind::Index { object, index } => {
                self.postfix_operand(object, false);
                self.bracketed("[", "]", |writer| writer.expression(index));
            }
            ExpressionKind::Call { callee, arguments } => {
                self.postfix_operand(callee, false);
                self.arguments(arguments);
            }
            ExpressionKind::Super { method, arguments } => {
                self.write("super");
                if let Some(method) = method {
                    self.write(".");
                    self.write(method);
                }
                self.arguments(arguments);
            }
            ExpressionKind::Unary { operator, operand, .. } => self.unary(*operator, operand),
            ExpressionKind::Binary { operator, left, right, .. } => {
                self.binary(*operator, left, right, is_spread);
            }
            ExpressionKind::Conditional { condition, then, otherwise } => {
                self.operand(then, Precedence::Or);
                self.write(" if ");
                self.operand(condition, Precedence::Or);
                self.write(" else ");
                self.operand(otherwise, Precedence::Conditional);
            }
            ExpressionKind::Cast { value, target } => {
                self.operand(value, Precedence::Sign);
                self.write(" as ");
                self.written_type(target);
            }
            ExpressionKind::Test { value, target, .. } => self.test(value, " is ", target),
            ExpressionKind::Await(awaited) => {
                self.write("await ");
                self.operand(awaited, Precedence::Await);
            }
            ExpressionKind::Array(elements) => {
                self.list(["[", "]"], elements, Rows::Kept, Self::item)
            }
            ExpressionKind::Dictionary { entries, lua_style } => {
                self.dictionary(entries, *lua_style)
            }
            ExpressionKind::Lambda(function) => self.lambda(function),
            ExpressionKind::Verbatim(code) => self.verbatim(code),
            // A `GdTree` has none of these.
            ExpressionKind::Assertion { .. }
            | ExpressionKind::Template(_)
            | ExpressionKind::ReadOnly(_)
            | ExpressionKind::Sequence(_) => {}
        }
    }

    fn postfix_operand(&mut self, object: &Expression, always_enclosed: bool) {
        self.comments_above(&object.trivia.leading);
        self.enclosed(object, always_enclosed || precedence(object) < Precedence::Primary);
        self.trailing(object.trivia.trailing.as_deref());
    }

    fn test(&mut self, value: &Expression, keyword: &str, target: &Type) {
        self.operand(value, Precedence::Await);
        self.write(keyword);
        self.written_type(target);
    }

    fn unary(&mut self, operator: UnaryOperator, operand: &Expression) {
        match (operator, &operand.kind) {
            (UnaryOperator::Not, ExpressionKind::Test { value, target, .. })
                if is_bare_test(operand) =>
            {
                self.test(value, " is not ", target);
            }
            (UnaryOperator::Not, kind) => {
                let is_plain = matches!(
                    kind,
                    ExpressionKind::Binary { operator: BinaryOperator::In, .. }
                        | ExpressionKind::Unary { .. }
                );
                self.write("not ");
                self.operand(operand, if is_plain { Precedence::Not } else { Precedence::Sign });
            }
            (_, kind) => {
                // A sign that touches a digit is part of the number.
                let first =
                    std::iter::successors(Some(operand), |inner| leftmost(inner)).skip(1).last();
                let would_join =
                    first.is_some_and(|first| matches!(first.kind, ExpressionKind::Number { .. }));
                self.write(operator.symbol());
                if would_join
                    || precedence(operand) < Precedence::Await
                        && !matches!(
                            kind,
                            ExpressionKind::Unary { operator: UnaryOperator::Complement, .. }
                        )
                {
                    self.postfix_operand(operand, true);
                } else {
                    self.expression(operand);
                }
            }
        }
    }

    fn binary(
        &mut self,
        operator: BinaryOperator,
        left: &Expression,
        right: &Expression,
        is_spread: bool,
    ) {
        let level = operator.precedence();
        // Godot would take the operator for a part of the path.
        if matches!(operator, BinaryOperator::Divide | BinaryOperator::Remainder)
            && ends_in_node_path(left)
        {
            self.postfix_operand(left, true);
        } else if precedence(left) == level && !left.parenthesized {
            self.comments_above(&left.trivia.leading);
            self.unwrapped(left, is_spread);
            self.trailing(left.trivia.trailing.as_deref());
        } else {
            self.operand(left, level);
        }
        let has_comment = left.trivia.trailing.is_some() || !right.trivia.leading.is_empty();
        if self.in_brackets && !self.is_single_line && (is_spread || has_comment) {
            self.end_line();
        } else {
            self.write(" ");
        }
        self.comments_above(&right.trivia.leading);
        self.write(operator.symbol());
        self.write(" ");
        self.enclosed(right, precedence(right) <= level);
        self.trailing(right.trivia.trailing.as_deref());
    }

    fn dictionary(&mut self, entries: &List<Entry>, lua_style: bool) {
        self.list(["{ ", " }"], entries, Rows::Kept, |writer, entry| {
            match &entry.key.kind {
                ExpressionKind::Text { value, .. } if lua_style => {
                    let is_name =
                        names::is_gdscript_identifier(value) && !names::is_gdscript_keyword(value);
                    writer.write(&if is_name {
                        value.clone()
                    } else {
                        quoting::single_line(value)
                    });
                }
                _ => writer.operand(&entry.key, Precedence::Conditional),
            }
            writer.write(if lua_style { " = " } else { ": " });
            writer.whole_expression(&entry.value);
        });
    }

    fn lambda(&mut self, function: &Function) {
        self.signature(function);
        let Some(body) = &function.body else { return };
        let outside = std::mem::take(&mut self.in_brackets);
        self.block(body);
        self.in_brackets = outside;
        let is_inline = body.inline_statement().is_some()
            || body.items.is_empty() && !body.expanded && !body.has_comments();
        if !is_inline {
            let takes_comma = body
                .items
                .last()
                .map_or(!body.has_comments(), |last| last.is_simple() && !ends_in_lambda(last));
            self.after_body = Some(Body { indent: self.indent + 1, takes_comma });
        }
    }

    pub fn arguments(&mut self, arguments: &List<Expression>) {
        self.list(["(", ")"], arguments, Rows::OneOrEach, Self::item);
    }

    /// An item of a list, whose comments the list writes.
    fn item(&mut self, item: &Expression) {
        self.enclosed(item, false);
    }
}

fn ends_in_lambda(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Return(Some(value)) => matches!(value.kind, ExpressionKind::Lambda(_)),
        StatementKind::Assign { value, .. } => matches!(value.kind, ExpressionKind::Lambda(_)),
        _ => false,
    }
}
