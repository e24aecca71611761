//! Expressions.

use gdts_core_ir::*;

use super::lists::{self, Brackets};
use super::{Context, comments, types};
use crate::document::{Document, document};
use crate::quoting;

/// TypeScript's precedence, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Arrow,
    /// Binds like a comparison, but Prettier encloses it wherever it is an operand.
    Assertion,
    Conditional,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Power,
    Unary,
    Number,
    Primary,
}

fn operator_level(operator: BinaryOperator) -> Level {
    match operator.precedence() {
        _ if matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual) => {
            Level::Equality
        }
        Precedence::Or => Level::Or,
        Precedence::And => Level::And,
        Precedence::BitOr => Level::BitOr,
        Precedence::BitXor => Level::BitXor,
        Precedence::BitAnd => Level::BitAnd,
        Precedence::Shift => Level::Shift,
        Precedence::Sum => Level::Sum,
        Precedence::Product => Level::Product,
        Precedence::Power => Level::Power,
        _ => Level::Relation,
    }
}

fn level(expression: &Expression) -> Level {
    match &expression.kind {
        ExpressionKind::Lambda(function)
            if function.name.is_none() && !function.captures_by_value =>
        {
            Level::Arrow
        }
        ExpressionKind::Assertion { target: Some(target), .. }
            if !matches!(target.kind, TypeKind::Coerced(_)) =>
        {
            Level::Assertion
        }
        ExpressionKind::Conditional { .. } => Level::Conditional,
        ExpressionKind::Binary { operator, spelling: Spelling::Operator, .. } => {
            operator_level(*operator)
        }
        ExpressionKind::Test { spelling: Spelling::Operator, .. } => Level::Relation,
        ExpressionKind::Unary { spelling: Spelling::Operator, .. } | ExpressionKind::Await(_) => {
            Level::Unary
        }
        ExpressionKind::Number { .. } => Level::Number,
        _ => Level::Primary,
    }
}

/// An expression, the operand that its text starts with, that operand's, and so on.
pub fn left_edge(expression: &Expression) -> impl Iterator<Item = &Expression> {
    std::iter::successors(Some(expression), |outer| match &outer.kind {
        ExpressionKind::Binary { left: first, spelling: Spelling::Operator, .. }
        | ExpressionKind::Test { value: first, spelling: Spelling::Operator, .. }
        | ExpressionKind::Conditional { condition: first, .. }
        | ExpressionKind::Member { object: first, .. }
        | ExpressionKind::Index { object: first, .. }
        | ExpressionKind::Call { callee: first, .. }
        | ExpressionKind::Assertion { value: first, .. } => Some(first),
        _ => None,
    })
}

fn is_object_literal(expression: &Expression) -> bool {
    matches!(&expression.kind, ExpressionKind::Dictionary { entries, lua_style: false }
        if entries.items.iter().all(|entry| entry.key.as_string().is_some() && !entry.key.needs_long_form && !entry.key.trivia.has_comments()))
}

/// At the start of a statement or of an arrow's body, a brace would open a block.
pub fn starts_with_brace(expression: &Expression) -> bool {
    left_edge(expression).any(is_object_literal)
}

pub fn property_name(name: &str) -> String {
    if names::is_gdscript_identifier(name) && name.is_ascii() {
        name.to_owned()
    } else {
        quoting::single_line(name)
    }
}

/// Whether `object.new()` can be written `new object()`. Both mean the same.
fn names_a_class(object: &Expression) -> bool {
    left_edge(object).all(|part| {
        matches!(
            part.kind,
            ExpressionKind::Name(_)
                | ExpressionKind::Member { line_break: None, .. }
                | ExpressionKind::This
        ) && !part.trivia.has_comments()
    })
}

/// Whether a last argument may break over lines while the call's head stays on one.
fn can_hug(argument: &Expression) -> bool {
    match &argument.kind {
        ExpressionKind::Assertion { value, .. } => can_hug(value),
        ExpressionKind::Array(elements) => !elements.items.is_empty(),
        ExpressionKind::Dictionary { entries, .. } => !entries.items.is_empty(),
        ExpressionKind::Lambda(_) | ExpressionKind::Text { multiline: true, .. } => true,
        _ => false,
    }
}

fn has_operator(expression: &Expression, wanted: &[BinaryOperator]) -> bool {
    match &expression.kind {
        ExpressionKind::Binary { operator, left, right, spelling: Spelling::Operator } => {
            wanted.contains(operator) || has_operator(right, wanted) || has_operator(left, wanted)
        }
        ExpressionKind::Conditional { condition, otherwise, .. } => {
            has_operator(condition, wanted) || has_operator(otherwise, wanted)
        }
        _ => false,
    }
}

impl Context<'_> {
    pub fn expression(self, expression: &Expression) -> Document {
        with_comments(expression, self.bare(expression, true))
    }

    /// For a place that already indents the lines after the first.
    pub fn unindented(self, expression: &Expression) -> Document {
        with_comments(expression, self.bare(expression, false))
    }

    fn operand(self, operand: &Expression, floor: Level) -> Document {
        self.enclosed(operand, level(operand) < floor)
    }

    fn enclosed(self, operand: &Expression, is_needed: bool) -> Document {
        let printed = self.bare(operand, true);
        let is_enclosed = is_needed || operand.parenthesized && level(operand) < Level::Unary;
        with_comments(operand, if is_enclosed { document!["(", printed, ")"] } else { printed })
    }

    /// Without the expression's own comments and parentheses.
    fn bare(self, expression: &Expression, indents: bool) -> Document {
        match &expression.kind {
            ExpressionKind::Null => "null".into(),
            ExpressionKind::Bool(value) => if *value { "true" } else { "false" }.into(),
            ExpressionKind::Name(name) if name == "typeof" => "gd.typeof".into(),
            ExpressionKind::Number { digits: text, .. } | ExpressionKind::Name(text) => text.into(),
            ExpressionKind::Text { value, kind, multiline } => {
                let literal = if *multiline {
                    quoting::template(value, "`")
                } else {
                    quoting::single_line(value)
                };
                match kind {
                    TextKind::String => literal.into(),
                    TextKind::Name => document!["StringName(", literal, ")"],
                    TextKind::Path => document!["NodePath(", literal, ")"],
                }
            }
            ExpressionKind::This => "this".into(),
            ExpressionKind::GetNode(path) => {
                document!["this.get_node(", quoting::single_line(path), ")"]
            }
            ExpressionKind::Member { .. }
            | ExpressionKind::Index { .. }
            | ExpressionKind::Call { .. } => {
                let (head, broken_off) = self.chain(expression);
                document![head, broken_off.map(Document::indent)]
            }
            ExpressionKind::Super { method, arguments } => {
                document![
                    "super",
                    method.as_ref().map(|method| document![".", method]),
                    self.arguments(arguments)
                ]
            }
            ExpressionKind::Unary { operator, operand, spelling } => match operator.helper() {
                Some(name) if *spelling == Spelling::Helper => {
                    self.helper(&format!("gd.ops.{name}"), &[operand])
                }
                helper => {
                    let would_merge = helper.is_some()
                        && matches!(operand.kind, ExpressionKind::Unary { operator: inner, .. } if inner == *operator);
                    document![
                        operator.symbol(),
                        self.enclosed(operand, would_merge || level(operand) < Level::Unary)
                    ]
                }
            },
            ExpressionKind::Binary { operator, left, right, spelling } => {
                match (spelling, operator.helper()) {
                    (Spelling::Operator, _) => {
                        let (first, rest) = self.operands(*operator, [left, right], false);
                        document![first, if indents { rest.indent() } else { rest }].group()
                    }
                    (Spelling::Format, _) => self.helper("gd.format", &[left, right]),
                    (Spelling::Helper, Some(name)) => {
                        self.helper(&format!("gd.ops.{name}"), &[left, right])
                    }
                    (Spelling::Helper, None) => self.helper("gd.in", &[left, right]),
                }
            }
            ExpressionKind::Conditional { condition, then, otherwise } => {
                let branches = document![
                    Document::line(),
                    "? ",
                    self.operand(then, Level::Or),
                    Document::line(),
                    ": ",
                    self.operand(otherwise, Level::Conditional)
                ];
                document![self.operand(condition, Level::Or), branches.indent()].group()
            }
            ExpressionKind::Cast { value, target } => {
                self.type_helper("gd.as", value, target, expression.needs_long_form)
            }
            ExpressionKind::Test { value, target, spelling: Spelling::Operator } => {
                document![
                    self.operand(value, Level::Unary),
                    " instanceof ",
                    types::as_value(target).1
                ]
            }
            ExpressionKind::Test { value, target, .. } => {
                self.type_helper("gd.is", value, target, expression.needs_long_form)
            }
            ExpressionKind::Await(awaited) => {
                document!["await ", self.operand(awaited, Level::Unary)]
            }
            ExpressionKind::Array(elements) => {
                lists::list(Brackets::Square, elements, self.items(&elements.items))
            }
            ExpressionKind::Dictionary { entries, lua_style } => {
                self.dictionary(entries, *lua_style, is_object_literal(expression))
            }
            ExpressionKind::Lambda(function) => {
                let mut arrow = self.lambda(function);
                if let Some(name) = &function.name {
                    arrow = document!["gd.named(", quoting::single_line(name), ", ", arrow, ")"];
                }
                if function.captures_by_value {
                    document!["gd.by_value(", arrow, ")"]
                } else {
                    arrow
                }
            }
            ExpressionKind::Assertion { value, target: None } => {
                document![self.operand(value, Level::Number), "!"]
            }
            ExpressionKind::Assertion { value, target: Some(target) } => {
                if let TypeKind::Coerced(stated) = &target.kind {
                    return self.helper(&format!("gd.coerce<{}>", types::text(stated)), &[value]);
                }
                let target =
                    if target.is_named("Array") { "Array".into() } else { types::text(target) };
                document![self.operand(value, Level::Unary), " as ", target]
            }
            ExpressionKind::Template(parts) => {
                let parts = parts.iter().map(|part| match part.as_string() {
                    Some(text) => quoting::template(text, "").into(),
                    None => document!["${", self.expression(part).unbroken(), "}"],
                });
                document!["`", parts.collect::<Document>(), "`"]
            }
            // A `TsTree` has none.
            ExpressionKind::ReadOnly(_) | ExpressionKind::Sequence(_) => Document::default(),
            ExpressionKind::Verbatim(code) => {
                document!["gd.eval(", quoting::single_line(code), ")"]
            }
        }
    }

    /// A run of member accesses, indexes and calls: up to its first line break, and from it on.
    fn chain(self, expression: &Expression) -> (Document, Option<Document>) {
        let (inner, link, gap) = match &expression.kind {
            ExpressionKind::Member { object, name, line_break } => {
                (object, document![".", name], line_break.as_ref())
            }
            // In a conditional, swc takes the colon before an arrow's result type for the conditional's.
            ExpressionKind::Index { object, index }
                if matches!(index.kind, ExpressionKind::Lambda(_)) =>
            {
                (object, document!["[(", self.expression(index), ")]"], None)
            }
            ExpressionKind::Index { object, index } => {
                (object, document!["[", self.expression(index), "]"], None)
            }
            ExpressionKind::Call { callee, arguments } => match &callee.kind {
                ExpressionKind::Member { object, name, line_break: None }
                    if name == "new"
                        && !callee.needs_long_form
                        && names_a_class(object)
                        && !callee.trivia.has_comments() =>
                {
                    return (
                        document!["new ", self.expression(object), self.arguments(arguments)],
                        None,
                    );
                }
                _ => (callee, self.arguments(arguments), None),
            },
            _ if level(expression) == Level::Assertion => {
                let inside = document![Document::soft_line(), self.expression(expression)].indent();
                return (document!["(", inside, Document::soft_line(), ")"].group(), None);
            }
            _ => return (self.operand(expression, Level::Primary), None),
        };
        let (head, broken_off) = match inner.trivia.has_comments() {
            true => (self.operand(inner, Level::Primary), None),
            false => self.chain(inner),
        };
        match (gap, broken_off) {
            (None, None) => (document![head, link], None),
            (None, Some(earlier)) => (head, Some(document![earlier, link])),
            (Some(gap), earlier) => (
                head,
                Some(document![earlier, Document::hard_line(), comments::leading(gap), link]),
            ),
        }
    }

    /// A run of operators of one level: its first operand, and all that follows.
    fn operands(
        self,
        operator: BinaryOperator,
        [left, right]: [&Expression; 2],
        is_chained: bool,
    ) -> (Document, Document) {
        let own = operator_level(operator);
        let groups_left = match &left.kind {
            _ if level(left) != own => false,
            ExpressionKind::Binary { operator: inner, .. } if own == Level::Product => {
                *inner == operator
            }
            _ => !matches!(own, Level::Equality | Level::Relation | Level::Power),
        };
        let (first, earlier) = match &left.kind {
            ExpressionKind::Binary { operator, left: inner, right, .. }
                if groups_left && !left.parenthesized =>
            {
                let (first, earlier) = self.operands(*operator, [inner, right], true);
                (
                    document![comments::leading(&left.trivia), first],
                    document![earlier, trailing(left)],
                )
            }
            _ => {
                let is_ambiguous = own == Level::Power && level(left) == Level::Unary;
                (self.enclosed(left, is_ambiguous || level(left) <= own), Document::default())
            }
        };
        let symbol = match operator {
            BinaryOperator::Or => "||",
            BinaryOperator::And => "&&",
            BinaryOperator::Equal => "===",
            BinaryOperator::NotEqual => "!==",
            _ => operator.symbol(),
        };
        let rest =
            document![" ", symbol, Document::line(), self.enclosed(right, level(right) <= own)];
        // A lone operator stays on the last line of a left operand that breaks.
        let is_alone = !left.is_operation() && !right.is_operation() && !left.trivia.has_comments();
        (
            first,
            if is_alone && !operator.is_logical() && !is_chained {
                rest.group()
            } else {
                document![earlier, rest]
            },
        )
    }

    fn dictionary(self, entries: &List<Entry>, lua_style: bool, is_literal: bool) -> Document {
        let parts = entries.items.iter().map(|Entry { key, value, .. }| match &key.kind {
            ExpressionKind::Text { value: name, .. } if lua_style || is_literal => {
                self.assignment(property_name(name).into(), ":", value)
            }
            _ if can_hug(value) => {
                document!["[", self.expression(key), ", ", self.expression(value), "]"]
            }
            _ => {
                lists::fitted(Brackets::Square, vec![self.expression(key), self.expression(value)])
            }
        });
        match (lua_style, is_literal) {
            (true, _) => {
                document!["gd.lua(", lists::list(Brackets::Curly, entries, parts.collect()), ")"]
            }
            (_, true) => lists::list(Brackets::Curly, entries, parts.collect()),
            _ => {
                document!["gd.dict(", lists::list(Brackets::Square, entries, parts.collect()), ")"]
            }
        }
    }

    pub fn lambda(self, function: &Function) -> Document {
        let states_value = function.returns.as_ref().is_some_and(Type::states_value);
        let only = function.body.as_ref().and_then(Block::inline_statement).filter(|only| {
            (matches!(only.kind, StatementKind::Return(Some(_)))
                || matches!(only.kind, StatementKind::Assign { .. }) && !states_value)
                && !only.trivia.has_comments()
        });
        let body =
            only.map_or_else(|| document![" ", self.body(function)], |only| self.concise(only));
        document![
            function.is_async.then_some("async "),
            self.signature(function).unbroken(),
            " =>",
            body
        ]
    }

    /// An arrow's body without braces, and the space before it.
    pub fn concise(self, statement: &Statement) -> Document {
        match &statement.kind {
            StatementKind::Assign { .. } => document![" (", self.effect(statement), ")"],
            StatementKind::Return(Some(value)) if can_hug(value) => {
                document![" ", self.effect(statement)]
            }
            _ => document![Document::line(), self.effect(statement)].indent().group(),
        }
    }

    /// The items of a list, whose comments the list prints.
    fn items(self, items: &[Expression]) -> Vec<Document> {
        // `a < b, c > (d)` would be read as a call with type arguments.
        let closers = [BinaryOperator::Greater, BinaryOperator::ShiftRight];
        let last_closer = items.iter().rposition(|item| has_operator(item, &closers));
        let print = |(position, item): (usize, &Expression)| {
            let could_open = last_closer.is_some_and(|closer| position < closer)
                && has_operator(item, &[BinaryOperator::Less]);
            if could_open {
                document!["(", self.bare(item, true), ")"]
            } else {
                self.bare(item, true)
            }
        };
        items.iter().enumerate().map(print).collect()
    }

    pub fn arguments(self, arguments: &List<Expression>) -> Document {
        let parts = self.items(&arguments.items);
        if !arguments.expanded
            && !arguments.has_comments()
            && arguments.items.last().is_some_and(can_hug)
        {
            lists::hugging(parts)
        } else {
            lists::list(Brackets::Round, arguments, parts)
        }
    }

    pub fn helper(self, name: &str, arguments: &[&Expression]) -> Document {
        let parts = arguments.iter().map(|argument| self.expression(argument)).collect();
        let hugs =
            arguments.last().is_some_and(|last| can_hug(last) && !last.trivia.has_comments());
        document![
            name,
            if hugs { lists::hugging(parts) } else { lists::fitted(Brackets::Round, parts) }
        ]
    }

    fn type_helper(
        self,
        name: &str,
        value: &Expression,
        target: &Type,
        is_stated: bool,
    ) -> Document {
        let (needed, constructor) = types::as_value(target);
        let type_argument = needed.or(is_stated.then(|| format!("<{}>", types::text(target))));
        document![
            name,
            type_argument,
            lists::fitted(Brackets::Round, vec![self.expression(value), constructor.into()])
        ]
    }
}

fn trailing(expression: &Expression) -> Document {
    let suffix = comments::trailing(&expression.trivia.trailing);
    if expression.trivia.trailing.is_some() { suffix.broken() } else { suffix }
}

fn with_comments(expression: &Expression, printed: Document) -> Document {
    if !expression.trivia.has_comments() {
        return printed;
    }
    document![comments::leading(&expression.trivia), printed, trailing(expression)]
}
