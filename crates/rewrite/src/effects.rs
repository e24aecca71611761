//! When Godot reads an operand, and what can come between.
//!
//! Operands are worked out from left to right, but a call's object comes after its arguments. A local
//! or a plain field is not copied: it is read when its operator runs.

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_sema::{Facts, Program, Role, Symbol, Ty};

/// Whether Godot reads the operand only when its operator runs.
pub fn is_read_late(program: &Program, facts: &Facts, operand: &Expression) -> bool {
    let is_own = matches!(&operand.kind, ExpressionKind::Member { object, .. } if object.is_this());
    (is_own || operand.as_name().is_some())
        && match facts.symbol(operand) {
            Symbol::Local(_) => true,
            Symbol::Member(member) => program.member(member).field().is_some_and(|field| {
                !field.is_static && field.accessors.items.iter().all(|accessor| accessor.is_setter)
            }),
            _ => false,
        }
}

/// Whether no code can change the value, and working it out changes nothing.
pub fn is_fixed(program: &Program, facts: &Facts, operand: &Expression) -> bool {
    !each::any(operand, |part| match (&part.kind, facts.symbol(part)) {
        (ExpressionKind::Name(_) | ExpressionKind::Member { .. }, Symbol::Member(member)) => {
            matches!(program.member(member).role, Role::Field { .. })
        }
        (ExpressionKind::Name(_) | ExpressionKind::Member { .. }, Symbol::Engine(_, member)) => {
            member.kind == EngineKind::Property
        }
        (ExpressionKind::Name(_), Symbol::Local(_)) => {
            !matches!(facts.ty(part), Ty::Value("int" | "float" | "bool" | "String" | "StringName"))
        }
        (ExpressionKind::Name(_) | ExpressionKind::Member { .. }, symbol) => {
            symbol == Symbol::Unresolved
        }
        (ExpressionKind::Index { .. }, _) => true,
        _ => is_effect(program, facts, part),
    })
}

/// Whether this very node, apart from its operands, may change anything.
pub fn is_effect(program: &Program, facts: &Facts, part: &Expression) -> bool {
    match (&part.kind, facts.symbol(part)) {
        (ExpressionKind::Sequence(sequence), _) => {
            let assigns =
                |statement: &Statement| matches!(statement.kind, StatementKind::Assign { .. });
            sequence.statements.any_statement(true, &assigns)
        }
        _ if part.as_intrinsic().is_some() => part.arguments_of(intrinsic::DELETE).is_some(),
        (ExpressionKind::Call { callee, .. }, _) => {
            !matches!(facts.symbol(callee), Symbol::EngineClass(_))
                && part.arguments_of("typeof").is_none()
        }
        (ExpressionKind::Super { .. } | ExpressionKind::Await(_), _) => true,
        (_, Symbol::Member(member)) => {
            program.member(member).field().is_some_and(|field| !field.accessors.items.is_empty())
        }
        _ => false,
    }
}

pub fn has_effects(program: &Program, facts: &Facts, operand: &Expression) -> bool {
    each::any(operand, |part| is_effect(program, facts, part))
}

/// Whether writing the target twice changes nothing.
pub fn is_repeatable(target: &Expression) -> bool {
    !target.trivia.has_comments()
        && !target.is_logical()
        && match &target.kind {
            ExpressionKind::Name(_)
            | ExpressionKind::This
            | ExpressionKind::Number { .. }
            | ExpressionKind::Text { .. } => true,
            ExpressionKind::Member { object: inner, line_break: None, .. }
            | ExpressionKind::Assertion { value: inner, .. } => is_repeatable(inner),
            ExpressionKind::Index { object: left, index: right }
            | ExpressionKind::Binary { left, right, .. } => {
                is_repeatable(left) && is_repeatable(right)
            }
            ExpressionKind::Unary { operand, .. } => is_repeatable(operand),
            ExpressionKind::Call { callee, arguments } => {
                let finds_node = matches!(&callee.kind, ExpressionKind::Member { object, name, .. } if name == "get_node" && object.is_this());
                let is_literal =
                    callee.as_name().is_some_and(|name| name == "StringName" || name == "NodePath");
                (finds_node || is_literal)
                    && !arguments.has_comments()
                    && arguments.items.iter().all(|path| path.as_string().is_some())
            }
            _ => false,
        }
}

/// Whether a method of an array, a dictionary or a packed array changes it.
pub fn changes_container(method: &str) -> bool {
    const PREFIXES: [&str; 7] =
        ["append", "push", "pop", "sort", "remove", "get_or_add", "encode_"];
    const NAMES: [&str; 17] = [
        "assign",
        "clear",
        "erase",
        "fill",
        "insert",
        "merge",
        "resize",
        "reverse",
        "set",
        "set_at",
        "shuffle",
        "make_read_only",
        "shift",
        "unshift",
        "splice",
        "add",
        "delete",
    ];
    NAMES.contains(&method) || PREFIXES.iter().any(|prefix| method.starts_with(prefix))
}
