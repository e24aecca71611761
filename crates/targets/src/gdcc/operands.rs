//! When Godot reads an operand, and what can come between.
//!
//! Operands are worked out from left to right, but a call's object comes after its arguments. A local
//! or a plain field is not copied: it is read when its operator runs.

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_project::Restriction;
use gdts_sema::{Facts, Program, Role, Symbol, Ty};

use super::Compilation;

/// Whether this very node can only be said with statements.
pub fn needs_statements(compilation: &Compilation, expression: &Expression) -> bool {
    match &expression.kind {
        ExpressionKind::Array(_) => compilation.forbids(Restriction::ArrayLiteral),
        ExpressionKind::Dictionary { .. } => compilation.forbids(Restriction::DictionaryLiteral),
        ExpressionKind::Conditional { .. } => compilation.forbids(Restriction::Ternary),
        ExpressionKind::Cast { value, .. } => {
            compilation.forbids(Restriction::As) || needs_statements(compilation, value)
        }
        ExpressionKind::Test { .. } => compilation.forbids(Restriction::Is),
        ExpressionKind::Assertion { .. } => true,
        _ => false,
    }
}

pub fn size(expression: &Expression) -> usize {
    let mut size = 0;
    each::expressions(expression, |_| size += 1);
    size
}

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

fn is_effect(program: &Program, facts: &Facts, part: &Expression) -> bool {
    match (&part.kind, facts.symbol(part)) {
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
