//! Assignments that give a value, that take a value apart, or that may not happen.

use gdts_core_ir::*;
use swc_ecma_ast::{self as ast, AssignOp};

use super::patterns::Binding;
use crate::{Reader, span};

impl Reader<'_> {
    /// A target that may be written more than once, and stays the same place whatever the value assigns.
    pub(super) fn stable_target(
        &mut self,
        mut target: Expression,
        above: &mut Vec<Statement>,
    ) -> Expression {
        let mut stabilize = |part: &mut Box<Expression>| {
            **part = match std::mem::take(&mut **part) {
                name if name.as_name().is_some() => self.store(name, "value", above),
                other => self.stable(other, above),
            }
        };
        match &mut target.kind {
            ExpressionKind::Member { object, .. } => stabilize(object),
            ExpressionKind::Index { object, index } => {
                [object, index].into_iter().for_each(stabilize)
            }
            ExpressionKind::Assertion { value, .. } => {
                **value = self.stable_target(std::mem::take(value), above)
            }
            _ => {}
        }
        target
    }

    /// For `=` on a pattern, and `??=`, `||=` and `&&=`; `None` for any other assignment.
    pub fn modern_assignment(
        &mut self,
        assignment: &ast::AssignExpr,
        gives_value: bool,
    ) -> Option<Expression> {
        let (mut statements, whole) = (Vec::new(), span(assignment));
        let target = match &assignment.left {
            ast::AssignTarget::Pat(pattern) => {
                self.modern(pattern, "destructuring", "assign each name by itself");
                let mut value = self.expression(&assignment.right);
                let result = if gives_value {
                    value = self.store(value, "value", &mut statements);
                    value.clone()
                } else {
                    build::null(whole)
                };
                self.bind(&pattern.clone().into(), value, Binding::Assign, &mut statements);
                return Some(Expression::sequence(statements, result, whole));
            }
            ast::AssignTarget::Simple(target) if assignment.op.may_short_circuit() => {
                Box::<ast::Expr>::from(target.clone())
            }
            ast::AssignTarget::Simple(_) => return None,
        };
        self.modern(
            assignment,
            &format!("`{}`", assignment.op),
            "write the test and the assignment out",
        );
        let target = self.expression(&target);
        let target = self.stable_target(target, &mut statements);
        let mut present = target.clone().lenient();
        let mut store =
            vec![build::assign(target.clone(), None, self.expression(&assignment.right))];
        if gives_value && target.as_name().is_none() {
            // A getter runs once, and the value is not read back through it.
            present = self.store(present, "value", &mut statements);
            if let StatementKind::Assign { value, .. } = &mut store[0].kind {
                let given = std::mem::replace(&mut **value, present.clone());
                store.insert(0, build::assign(present.clone(), None, given));
            }
        }
        let condition = match assignment.op {
            AssignOp::NullishAssign => build::is_null(present.clone()),
            AssignOp::OrAssign => build::not(present.clone()),
            _ => present.clone(),
        };
        statements.push(Statement { span: whole, ..build::when(condition, store) });
        Some(Expression::sequence(
            statements,
            if gives_value { present } else { build::null(whole) },
            whole,
        ))
    }

    /// An assignment, `++` or `--` whose value is used.
    pub fn assignment_value(&mut self, written: &ast::Expr) -> ExpressionKind {
        if let Some(sequence) =
            written.as_assign().and_then(|assignment| self.modern_assignment(assignment, true))
        {
            return sequence.kind;
        }
        let StatementKind::Assign { target, operator, value } = self.effect(written) else {
            return ExpressionKind::Null;
        };
        let (mut statements, whole) = (Vec::new(), span(written));
        let target = self.stable_target(*target, &mut statements);
        let mut value = *value;
        let result = match operator {
            Some(operator) if written.as_update().is_some_and(|update| !update.prefix) => {
                let old = self.store(target.clone(), "old", &mut statements);
                statements.push(match target.as_name() {
                    Some(_) => build::assign(target, Some(operator), value),
                    None => {
                        build::assign(target, None, build::binary(old.clone(), operator, value))
                    }
                });
                old
            }
            _ if target.as_name().is_some() => {
                // `x += (x = 1)` reads `x` first.
                let is_plain = !each::any(&value, |part| {
                    matches!(part.kind, ExpressionKind::Sequence(_) | ExpressionKind::Call { .. })
                });
                statements.push(match operator.filter(|_| !is_plain) {
                    Some(operator) => build::assign(
                        target.clone(),
                        None,
                        build::binary(target.clone(), operator, value),
                    ),
                    None => build::assign(target.clone(), operator, value),
                });
                target
            }
            _ => {
                if let Some(operator) = operator {
                    value = build::binary(target.clone(), operator, value);
                }
                let value = self.stable(value, &mut statements);
                statements.push(build::assign(target, None, value.clone()));
                value
            }
        };
        Expression::sequence(statements, result, whole).kind
    }
}
