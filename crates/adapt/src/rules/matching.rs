//! `match`. A plain `switch` means what it does in TypeScript; `gd.match` and `gd.pattern` mean
//! what they do in GDScript, where a number matches only a number of its own type.

use gdts_core_ir::*;
use gdts_sema::Ty;

use crate::{Context, walk};

/// Whether a whole number in a pattern would never match.
fn has_float_subject(context: &Context, choice: &Match) -> bool {
    context
        .facts
        .ty(&choice.subject)
        .parts()
        .iter()
        .any(|part| [Ty::FLOAT, Ty::Number].contains(part))
}

/// The comments which say that their author expects one case to run on into the next.
fn falling_through(choice: &Match) -> impl Iterator<Item = &Comment> {
    let between =
        choice.arms.items.iter().flat_map(|arm| arm.trivia.leading.iter().chain(&arm.body.closing));
    between.filter(|comment| {
        let text = comment.text.to_lowercase().replace([' ', '-'], "");
        text.contains("fallthrough") || text.contains("fallsthrough")
    })
}

/// Returns whether any spelling has changed.
pub fn protect(context: &Context, member: &mut Member) -> bool {
    let mut has_changed = false;
    walk::statements(member, |statement| {
        let StatementKind::Match(choice) = &mut statement.kind else { return };
        if choice.is_helper {
            return;
        }
        let is_plain = choice.arms.items.split_last().is_some_and(|(last, others)| {
            (last.is_plain() || last.is_default()) && others.iter().all(Arm::is_plain)
        });
        let subject = context.facts.ty(&choice.subject);
        let is_refused = |pattern: &Pattern| matches!(pattern, Pattern::Value(label) if !context.program.are_comparable(subject, context.facts.ty(label)));
        choice.is_helper = !is_plain
            || context.facts.is_settled(&choice.subject)
            || choice.arms.items.iter().flat_map(|arm| &arm.patterns).any(is_refused)
            || has_float_subject(context, choice)
            || falling_through(choice).next().is_some();
        has_changed |= choice.is_helper;
    });
    has_changed
}

pub fn lower(context: &mut Context, module: &mut Module) {
    walk::statements(module, |statement| {
        let StatementKind::Match(choice) = &mut statement.kind else { return };
        if choice.is_helper {
            return;
        }
        for comment in falling_through(choice) {
            let hint = "repeat the shared statements, or move them into a function";
            context.report(
                Code::DifferentMeaning,
                comment.span,
                "a case never falls through in GDScript",
                hint,
            );
        }
        if has_float_subject(context, choice) {
            choice
                .arms
                .items
                .iter_mut()
                .for_each(|arm| add_float_twins(context, &mut arm.patterns));
        }
    });
}

fn add_float_twins(context: &mut Context, patterns: &mut Vec<Pattern>) {
    for pattern in std::mem::take(patterns) {
        let twin = match &pattern {
            Pattern::Value(value) if context.facts.ty(value).is_integer() => {
                let twin = as_float(value);
                if twin.is_none() {
                    let hint = "switch on an `int`, or compare with `if`";
                    context.report(
                        Code::DifferentMeaning,
                        value.span,
                        "in GDScript this `int` matches no `float`",
                        hint,
                    );
                }
                twin
            }
            _ => None,
        };
        patterns.extend([Some(pattern), twin.map(Pattern::Value)].into_iter().flatten());
    }
}

fn as_float(literal: &Expression) -> Option<Expression> {
    match &literal.kind {
        ExpressionKind::Number { digits, .. } if !digits.contains(['x', 'b']) => {
            Some(Expression::new(
                ExpressionKind::Number { digits: format!("{digits}.0").into(), is_float: true },
                literal.span,
            ))
        }
        ExpressionKind::Unary { operator, operand, .. } => {
            Some(Expression::unary(*operator, as_float(operand)?, literal.span))
        }
        _ => None,
    }
}
