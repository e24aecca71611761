//! Under `// @gd.names`, a string that is only compared or looked up is a `StringName`. Godot finds the
//! two equal, and compares names faster.

use gdts_core_ir::BinaryOperator::{Equal, In, NotEqual};
use gdts_core_ir::*;
use gdts_rewrite::build;

use super::Tally;
use crate::walk;

/// Visits each text that the habit covers. Few names are empty, and many strings are.
fn compared(module: &mut Module, mut visit: impl FnMut(&mut Expression, TextKind)) {
    let mut literal = |value: &mut Expression| match &value.kind {
        ExpressionKind::Text { value: text, kind, .. } if names::is_gdscript_identifier(text) => {
            let kind = *kind;
            visit(value, kind)
        }
        _ => {}
    };
    walk::nodes(module, |node| match node {
        walk::Node::Pattern(Pattern::Value(value)) => literal(value),
        walk::Node::Expression(expression) => match &mut expression.kind {
            ExpressionKind::Binary { operator: Equal | NotEqual, left, right, .. } => {
                [left, right].into_iter().for_each(|side| literal(side))
            }
            ExpressionKind::Binary { operator: In, right, .. } => {
                if let ExpressionKind::Array(items) = &mut right.kind {
                    items.items.iter_mut().for_each(&mut literal);
                }
            }
            ExpressionKind::Call { callee, arguments } => {
                if matches!(&callee.kind, ExpressionKind::Member { name, .. } if name == "get" || name == "has")
                {
                    arguments.items.iter_mut().take(1).for_each(&mut literal);
                }
            }
            _ => {}
        },
        _ => {}
    });
}

fn set_kind(literal: &mut Expression, wanted: TextKind) {
    if let ExpressionKind::Text { kind, .. } = &mut literal.kind {
        *kind = wanted;
    }
}

/// Whether a GDScript tree has the habit.
pub fn is_habit(module: &mut Module) -> bool {
    let mut tally = Tally::default();
    compared(module, |_, kind| {
        tally.saved += usize::from(kind == TextKind::Name);
        tally.exceptions += usize::from(kind == TextKind::String);
    });
    tally.is_worthwhile(false)
}

pub fn raise(module: &mut Module) {
    if module.habits.names {
        compared(module, |literal, kind| match kind {
            TextKind::Name => set_kind(literal, TextKind::String),
            TextKind::String => {
                build::assert_type(literal, Type::named("String", literal.span).kind)
            }
            TextKind::Path => {}
        });
    }
}

pub fn lower(module: &mut Module) {
    if module.habits.names {
        compared(module, |literal, kind| {
            if kind == TextKind::String {
                set_kind(literal, TextKind::Name);
            }
        });
    }
}
