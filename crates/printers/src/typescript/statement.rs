//! Blocks and statements.

use gdts_core_ir::*;

use super::layout::Place;
use super::{Context, class, comments};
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
        self.layout.block(block, |statement| self.statement(statement))
    }

    /// What follows the head of an `if`, a loop or a `case`.
    pub fn clause(self, head: Document, body: &Block) -> Document {
        match body.inline_statement() {
            Some(only) => {
                let statement = document![Document::line(), self.statement(only)].indent();
                document![head, statement, comments::trailing(&only.trivia.trailing)].group()
            }
            None if body.items.is_empty() && !body.has_comments() && !self.layout.keeps_hints() => {
                document![head, " {", Document::hard_line(), "}"]
            }
            None => document![head, " ", self.block(body)],
        }
    }

    /// A keyword and an expression in parentheses.
    pub fn head(self, keyword: &str, condition: &Expression) -> Document {
        document![keyword, " ", self.layout.condition(&self.code(condition))]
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
            StatementKind::While { condition, body } if body.items.is_empty() => {
                document![self.head("while", condition), " ", self.block(body)]
            }
            StatementKind::While { condition, body } => {
                self.repeat(self.head("while", condition), body)
            }
            StatementKind::For { variable, iterable, body } => {
                let iterable = match &variable.declared {
                    Some(declared) => self.typed_helper("gd.each", declared, iterable),
                    None if variable.is_inferred => {
                        super::code::Code::path("gd.untyped").call(vec![self.code(iterable)])
                    }
                    None => self.code(iterable),
                };
                let iterable = self.layout.code(&iterable, Place::Other);
                self.repeat(
                    document!["for (", keyword(variable), &variable.name, " of ", iterable, ")"],
                    body,
                )
            }
            StatementKind::Match(choice) => self.choice(choice),
            StatementKind::Return(None) => "return;".into(),
            StatementKind::Return(Some(value)) => {
                document!["return ", self.layout.returned(&self.code(value)), ";"]
            }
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
        let first = |value: &Expression| self.code(value).without_leading_brace();
        match &statement.kind {
            StatementKind::Assign { target, operator, value } => {
                let symbol = format!(" {}=", operator.map_or("", BinaryOperator::symbol));
                let place = if target.as_name().is_some() { Place::Assigned } else { Place::Rigid };
                let mut written = first(target);
                written.is_enclosed |=
                    matches!(target.kind, ExpressionKind::Assertion { target: Some(_), .. });
                let target = self.layout.code(&written, Place::Rigid);
                self.layout.assignment(target, &symbol, &self.code(value), place)
            }
            StatementKind::Expression(value) | StatementKind::Return(Some(value)) => {
                self.layout.code(&first(value), Place::Statement)
            }
            _ => Document::default(),
        }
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
