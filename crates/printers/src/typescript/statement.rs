//! Blocks and statements.

use gdts_core_ir::*;

use super::expression::starts_with_brace;
use super::{Context, class, comments, types};
use crate::document::{Document, document};
use crate::quoting;

fn label(number: usize) -> String {
    if number > 1 { format!("loop{number}") } else { "loop".into() }
}

fn keyword(variable: &Variable) -> &'static str {
    if variable.is_const { "const " } else { "let " }
}

/// Whether a `break` of this loop stands in a `switch`.
fn needs_label(body: &Block) -> bool {
    let breaks = |statement: &Statement| matches!(statement.kind, StatementKind::Break);
    body.any_statement(false, &|statement| match &statement.kind {
        StatementKind::Match(choice) => {
            choice.arms.items.iter().any(|arm| arm.body.any_statement(false, &breaks))
        }
        _ => false,
    })
}

impl Context<'_> {
    pub fn block(self, block: &Block) -> Document {
        comments::block(block, |statement| self.statement(statement))
    }

    /// What follows the head of an `if`, a loop or a `case`.
    pub fn clause(self, head: Document, body: &Block) -> Document {
        match body.inline_statement() {
            Some(only) => {
                let statement = document![Document::line(), self.statement(only)].indent();
                document![head, statement, comments::trailing(&only.trivia.trailing)].group()
            }
            None => document![head, " ", self.block(body)],
        }
    }

    /// A keyword and an expression in parentheses.
    pub fn head(self, keyword: &str, condition: &Expression) -> Document {
        let inside = document![Document::soft_line(), self.unindented(condition)].indent();
        document![keyword, " (", inside, Document::soft_line(), ")"].group()
    }

    fn statement(self, statement: &Statement) -> Document {
        let code = match &statement.kind {
            StatementKind::Expression(_) | StatementKind::Assign { .. } => {
                document![self.effect(statement), ";"]
            }
            StatementKind::Variable(variable) => {
                document![keyword(variable), self.variable(variable, None), ";"]
            }
            StatementKind::Constant(variable) => {
                document!["const ", self.variable(variable, Some("gd.const")), ";"]
            }
            StatementKind::If(branches) => self.branches(branches),
            StatementKind::While { condition, body } => {
                self.repeat(self.head("while", condition), body)
            }
            StatementKind::For { variable, iterable, body } => {
                let iterable = match &variable.declared {
                    Some(declared) => {
                        self.helper(&format!("gd.each<{}>", types::text(declared)), &[iterable])
                    }
                    None => self.expression(iterable),
                };
                self.repeat(
                    document!["for (", keyword(variable), &variable.name, " of ", iterable, ")"],
                    body,
                )
            }
            StatementKind::Match(choice) => self.choice(choice),
            StatementKind::Return(None) => "return;".into(),
            StatementKind::Return(Some(value)) => document!["return ", self.returned(value), ";"],
            StatementKind::Break if self.in_switch => document!["break ", label(self.labels), ";"],
            StatementKind::Break => "break;".into(),
            StatementKind::Continue => "continue;".into(),
            StatementKind::Breakpoint => "debugger;".into(),
            StatementKind::Annotation(annotation) => class::directive(annotation),
            StatementKind::Note(text) => comments::note(text).into(),
            StatementKind::Verbatim(code) => {
                document!["gd.eval(", quoting::single_line(code), ");"]
            }
            StatementKind::Scope(body) => self.block(body),
            StatementKind::SkipParentInit => document!["super(...gd.no_init(", self.base(), "));"],
            StatementKind::Pass => ";".into(),
            // A `TsTree` has none.
            StatementKind::Loop(_) => Document::default(),
        };
        document![Document::mark(statement.span), self.annotations(&statement.annotations), code]
    }

    /// A statement that TypeScript reads as an expression, without its semicolon.
    pub fn effect(self, statement: &Statement) -> Document {
        let first = |value: &Expression| match starts_with_brace(value) {
            true => document!["(", self.expression(value), ")"],
            false => self.expression(value),
        };
        match &statement.kind {
            StatementKind::Assign { target, operator, value } => {
                let symbol = format!(" {}=", operator.map_or("", BinaryOperator::symbol));
                let target = match target.kind {
                    ExpressionKind::Assertion { .. } => {
                        document!["(", self.expression(target), ")"]
                    }
                    _ => first(target),
                };
                self.assignment(target, &symbol, value)
            }
            StatementKind::Expression(value) | StatementKind::Return(Some(value)) => first(value),
            _ => Document::default(),
        }
    }

    pub fn assignment(self, target: Document, symbol: &str, value: &Expression) -> Document {
        let is_chain = |value: &Expression| {
            matches!(value.kind, ExpressionKind::Binary { spelling: Spelling::Operator, .. })
        };
        let breaks_first = match &value.kind {
            ExpressionKind::Conditional { condition, .. } => is_chain(condition),
            ExpressionKind::Text { kind: TextKind::String, multiline: false, .. } => true,
            _ => is_chain(value) || !value.trivia.leading.is_empty(),
        };
        if breaks_first {
            document![
                target,
                symbol,
                document![Document::line(), self.unindented(value)].indent().group()
            ]
        } else {
            document![target, symbol, " ", self.expression(value)]
        }
    }

    /// A line break directly after `return` would end the statement.
    fn returned(self, value: &Expression) -> Document {
        let is_chain =
            matches!(value.kind, ExpressionKind::Binary { spelling: Spelling::Operator, .. });
        let starts_with_comment =
            super::expression::left_edge(value).any(|part| !part.trivia.leading.is_empty());
        if !is_chain && !starts_with_comment {
            return self.expression(value);
        }
        let inside = document![Document::soft_line(), self.unindented(value)].indent();
        document![Document::if_broken("("), inside, Document::soft_line(), Document::if_broken(")")]
            .group()
    }

    fn branches(self, branches: &[Branch]) -> Document {
        let mut parts = Vec::new();
        let mut follows_brace = None;
        for branch in branches {
            let keyword = if follows_brace.is_some() { "else if" } else { "if" };
            let head = branch
                .condition
                .as_ref()
                .map_or("else".into(), |condition| self.head(keyword, condition));
            let clause = self.clause(document![Document::mark(branch.span), head], &branch.body);
            parts.push(match follows_brace {
                None => clause,
                Some(true) if branch.trivia.leading.is_empty() => document![" ", clause],
                Some(_) => comments::line(&branch.trivia, false, clause),
            });
            follows_brace = Some(branch.body.inline_statement().is_none());
        }
        parts.into_iter().collect()
    }

    fn repeat(self, head: Document, body: &Block) -> Document {
        let is_labelled = needs_label(body);
        let inside =
            Self { labels: self.labels + usize::from(is_labelled), in_switch: false, ..self };
        document![
            is_labelled.then(|| format!("{}: ", label(inside.labels))),
            inside.clause(head, body)
        ]
    }
}
