//! `ready ? go() : wait()` and `ready && go()` as statements. GDScript takes no call that gives
//! nothing as an operand, so they become `if`.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_rewrite::effects::changes_container;
use gdts_sema::Ty;

use crate::{Context, walk};

/// The operands that only run for their effect.
fn outcomes(choice: &mut Expression) -> Vec<&mut Expression> {
    let is_logical = choice.is_logical();
    match &mut choice.kind {
        ExpressionKind::Conditional { then, otherwise, .. } => vec![then, otherwise],
        ExpressionKind::Binary { right, .. } if is_logical => vec![right],
        _ => Vec::new(),
    }
}

fn gives_nothing(context: &Context, outcome: &mut Expression) -> bool {
    let is_call =
        matches!(outcome.kind, ExpressionKind::Call { .. } | ExpressionKind::Super { .. });
    // Godot's `append` and `sort` give nothing, where the library's names for them do.
    let changes =
        context.facts.builtin(outcome).is_some_and(|builtin| changes_container(builtin.name));
    is_call && *context.facts.ty(outcome) == Ty::Void
        || changes
        || outcomes(outcome).into_iter().any(|inner| gives_nothing(context, inner))
}

/// Returns whether any type has changed.
pub fn protect(context: &Context, member: &mut Member) -> bool {
    let mut has_changed = false;
    walk::statements(member, |statement| {
        let StatementKind::Expression(choice) = &mut statement.kind else { return };
        for outcome in outcomes(choice) {
            if gives_nothing(context, outcome) {
                build::loosen(outcome);
                has_changed = true;
            }
        }
    });
    has_changed
}

pub fn lower(context: &Context, tree: &mut impl walk::Tree) {
    walk::statements(tree, |statement| unfold(context, statement));
}

fn unfold(context: &Context, statement: &mut Statement) {
    let span = statement.span;
    let StatementKind::Expression(choice) = &mut statement.kind else { return };
    if !outcomes(choice).into_iter().any(|outcome| gives_nothing(context, outcome)) {
        return;
    }
    let branch = |condition: Option<Expression>, effect: Expression| {
        let mut only = Statement::new(
            StatementKind::Expression(Expression { parenthesized: false, ..effect }),
            span,
        );
        unfold(context, &mut only);
        build::branch(condition, vec![only], span)
    };
    let branches = match std::mem::take(&mut choice.kind) {
        ExpressionKind::Conditional { condition, then, otherwise } => {
            vec![branch(Some(*condition), *then), branch(None, *otherwise)]
        }
        ExpressionKind::Binary { operator: BinaryOperator::And, left, right, .. } => {
            vec![branch(Some(*left), *right)]
        }
        ExpressionKind::Binary { left, right, .. } => {
            vec![branch(Some(Expression::unary(UnaryOperator::Not, *left, span)), *right)]
        }
        _ => return,
    };
    statement.kind = StatementKind::If(branches);
}

#[cfg(test)]
mod tests {
    use crate::testing::{lowered, lowered_in_modern, raised};

    #[test]
    fn a_choice_between_calls_becomes_an_if() {
        let source = "f(ready: boolean) { ready ? this.queue_free() : print(1); }";
        insta::assert_snapshot!(lowered(source), @r"
        func f(ready: bool):
            if ready:
                queue_free()
            else:
                print(1)
        ");
    }

    #[test]
    fn gdscripts_own_choice_stays_one() {
        let source = "func f(ready: bool): print(1) if ready else print(2)";
        insta::assert_snapshot!(raised(source), @r"
        f(ready: boolean) {
          ready ? (print(1) as any) : (print(2) as any);
        }
        ");
    }

    #[test]
    fn a_choice_between_changes_of_an_array() {
        let source = "f(ids: int[], up: boolean) { up ? ids.sort() : ids.push(1); }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f(ids: Array[int], up: bool):
            if up:
                ids.sort()
            else:
                ids.append(1)
        ");
    }
}
