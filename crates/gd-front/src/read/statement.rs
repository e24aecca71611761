//! Blocks and statements.

use gdts_core_ir::*;
use tree_sitter::Node;

use super::{Reader, named_children};
use crate::token::TokenKind;
use crate::{Result, syntax_error};

impl Reader<'_> {
    pub(super) fn block(&mut self, body: Node) -> Result<Block> {
        let statements = self.statements(body)?;
        Ok(self.indented(statements, self.span(body)))
    }

    pub(super) fn statements(&mut self, body: Node) -> Result<Vec<Statement>> {
        let mut statements = Vec::with_capacity(body.named_child_count());
        let mut annotations: Vec<Annotation> = Vec::new();
        for node in named_children(body) {
            let kind = if self.first_token(node).kind == TokenKind::Annotation {
                let annotation = self.annotation(node)?;
                if !annotation.stands_alone() || !annotations.is_empty() {
                    annotations.push(annotation);
                    continue;
                }
                StatementKind::Annotation(annotation)
            } else if node.kind() == "pass_statement" && annotations.is_empty() {
                continue;
            } else {
                self.statement(node)?
            };
            let span = self.span(node);
            let span = annotations.first().map_or(span, |first| first.span.to(span));
            statements.push(Statement {
                annotations: std::mem::take(&mut annotations),
                ..Statement::new(kind, span)
            });
        }
        match annotations.first() {
            Some(annotation) => {
                Err(syntax_error(annotation.span, "this annotation has no statement below it"))
            }
            None => Ok(statements),
        }
    }

    fn statement(&mut self, node: Node) -> Result<StatementKind> {
        Ok(match node.kind() {
            "expression_statement" => {
                self.expression_statement(node.named_child(0).unwrap_or(node))?
            }
            "variable_statement" => StatementKind::Variable(Box::new(self.variable(node)?)),
            "const_statement" => StatementKind::Constant(Box::new(self.variable(node)?)),
            "return_statement" => StatementKind::Return(
                node.named_child(0).map(|value| self.expression(value)).transpose()?,
            ),
            "pass_statement" => StatementKind::Pass,
            "break_statement" => StatementKind::Break,
            "continue_statement" => StatementKind::Continue,
            "breakpoint_statement" => StatementKind::Breakpoint,
            "if_statement" => self.branches(node)?,
            "while_statement" => StatementKind::While {
                condition: Box::new(self.expression(self.field(node, "condition")?)?),
                body: self.block(self.field(node, "body")?)?,
            },
            "for_statement" => {
                let name = self.field(node, "left")?;
                let declared = node
                    .child_by_field_name("type")
                    .map(|written| self.written_type(written))
                    .transpose()?;
                StatementKind::For {
                    variable: Box::new(Variable {
                        declared,
                        ..Variable::new(self.name(name), self.span(name))
                    }),
                    iterable: Box::new(self.expression(self.field(node, "right")?)?),
                    body: self.block(self.field(node, "body")?)?,
                }
            }
            "match_statement" => StatementKind::Match(Box::new(Match {
                subject: self.expression(self.field(node, "value")?)?,
                arms: self.arms(self.field(node, "body")?)?,
                is_helper: false,
                has_breaks: false,
            })),
            _ => return Err(self.unexpected(node)),
        })
    }

    fn expression_statement(&mut self, node: Node) -> Result<StatementKind> {
        if !matches!(node.kind(), "assignment" | "augmented_assignment") {
            let expression = self.expression(node)?;
            return Ok(match expression.kind {
                ExpressionKind::Text { kind: TextKind::String, multiline: true, .. }
                    if !expression.trivia.has_comments() =>
                {
                    StatementKind::Note(self.note(expression.span)?)
                }
                ExpressionKind::Lambda(_) => {
                    return Err(syntax_error(expression.span, "a lambda cannot stand alone"));
                }
                _ => StatementKind::Expression(expression),
            });
        }
        let target = Box::new(self.expression(self.field(node, "left")?)?);
        if !matches!(
            target.kind,
            ExpressionKind::Name(_) | ExpressionKind::Member { .. } | ExpressionKind::Index { .. }
        ) {
            return Err(syntax_error(target.span, "this cannot be assigned to"));
        }
        let symbol =
            node.child_by_field_name("op").and_then(|symbol| symbol.kind().strip_suffix('='));
        let value = Box::new(self.expression(self.field(node, "right")?)?);
        Ok(StatementKind::Assign {
            target,
            operator: symbol.and_then(BinaryOperator::from_symbol),
            value,
        })
    }

    fn branches(&mut self, node: Node) -> Result<StatementKind> {
        let clauses: Vec<_> =
            node.children_by_field_name("alternative", &mut node.walk()).collect();
        let mut branches = Vec::with_capacity(1 + clauses.len());
        for clause in std::iter::once(node).chain(clauses) {
            let condition = clause
                .child_by_field_name("condition")
                .map(|condition| self.expression(condition))
                .transpose()?;
            let body = self.field(clause, "body")?;
            let span = self.first_token(clause).span.to(self.span(body));
            let mut branch =
                Branch { condition, body: self.block(body)?, span, trivia: Trivia::default() };
            if !branches.is_empty() {
                branch.trivia.leading =
                    self.comments.take(self.token_before(span.start).span.until(span));
                branch.trivia.leading.extend(self.comments.take(span));
            }
            branches.push(branch);
        }
        Ok(StatementKind::If(branches))
    }

    fn arms(&mut self, body: Node) -> Result<List<Arm>> {
        let mut arms = Vec::new();
        let mut annotations: Vec<Annotation> = Vec::new();
        for node in named_children(body) {
            if self.first_token(node).kind == TokenKind::Annotation {
                annotations.push(self.annotation(node)?);
                continue;
            }
            if self.name(node) == "pass" {
                continue;
            }
            let (mut patterns, mut guard) = (Vec::new(), None);
            for part in named_children(node) {
                match part.kind() {
                    "body" => {}
                    "pattern_guard" => {
                        guard = Some(self.expression(part.named_child(0).unwrap_or(part))?)
                    }
                    _ => patterns = self.patterns(part)?,
                }
            }
            let body = self.block(self.field(node, "body")?)?;
            let span = self.span(node);
            let span = annotations.first().map_or(span, |first| first.span.to(span));
            arms.push(Arm {
                patterns,
                guard,
                body,
                annotations: std::mem::take(&mut annotations),
                span,
                trivia: Trivia::default(),
            });
        }
        Ok(self.indented(arms, self.span(body)))
    }
}
