//! What `tsc` takes, Godot does not load, and no rewrite can mend.

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_sema::{ClassId, Role, Symbol, Ty};
use rustc_hash::FxHashSet;

use crate::Context;

fn refuse(context: &mut Context, span: Span, message: impl Into<String>, hint: &str) {
    context.report(Code::GodotRefuses, span, message, hint);
}

pub fn inspect(context: &mut Context, module: &Module) {
    context.program.classes_in(context.file).for_each(|class| names(context, class));
    each::members(module, |member| {
        let MemberKind::Enum { enumerators, .. } = &member.kind else { return };
        for value in enumerators.items.iter().flat_map(|enumerator| &enumerator.value) {
            if *context.facts.ty(value) == Ty::FLOAT {
                refuse(
                    context,
                    value.span,
                    "the values of a GDScript enum are integers",
                    "use constants for other numbers",
                );
            }
        }
    });
    each::expressions(module, |expression| match &expression.kind {
        ExpressionKind::Super { method, .. } => parent_call(context, expression, method.as_deref()),
        ExpressionKind::Binary { operator, left, right, .. } => {
            let is_shift =
                matches!(operator, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight);
            if is_shift
                && left
                    .as_integer()
                    .zip(right.as_integer())
                    .is_some_and(|(left, right)| left.min(right) < 0)
            {
                refuse(
                    context,
                    expression.span,
                    "GDScript shifts no negative constant",
                    "multiply, or divide and use `floori`",
                );
            }
            let divides = matches!(operator, BinaryOperator::Divide | BinaryOperator::Remainder);
            if divides && left.as_integer().is_some() && right.as_integer() == Some(0) {
                refuse(
                    context,
                    expression.span,
                    "GDScript divides no integer by zero",
                    "write `INF` or `NAN`",
                );
            }
        }
        _ => {}
    });
}

/// A class has one namespace for all its members, static or not, and shares it with its ancestors.
fn names(context: &mut Context, class: ClassId) {
    let (program, mut seen) = (context.program, FxHashSet::default());
    for member in &program.class(class).node.members.items {
        let Some(name) = member.name().map(|name| names::unescape(name)) else { continue };
        let Some(own) = program.own_member(class, name) else { continue };
        let role = program.member(own).role;
        let owner = match program.inherited(own) {
            _ if !seen.insert(name) => "this class",
            Some(Symbol::Member(other)) => match (role, program.member(other).role) {
                (Role::Method { .. } | Role::Field { is_static: false }, other)
                    if other == role =>
                {
                    continue;
                }
                // Godot looks for a function's namesake among functions and variables alone.
                (Role::Method { .. }, other) if other.is_constant() => continue,
                (_, Role::Method { .. }) if role.is_constant() => continue,
                _ => "a parent class",
            },
            Some(Symbol::Engine(_, other)) => match (role, other.kind) {
                (Role::Method { .. }, _)
                | (Role::Field { is_static: false }, EngineKind::Property) => continue,
                (_, EngineKind::Property | EngineKind::Signal | EngineKind::Constant) => {
                    "the engine's class"
                }
                _ => continue,
            },
            _ if name == "script" && !matches!(role, Role::Method { .. }) => "the engine's class",
            _ if !matches!(role, Role::Method { .. }) && program.api.class(name).is_some() => {
                refuse(
                    context,
                    member.name_span(),
                    format!("in GDScript a member cannot have the name of the engine's `{name}`"),
                    "rename it",
                );
                continue;
            }
            _ => continue,
        };
        refuse(
            context,
            member.name_span(),
            format!("in GDScript {owner} already has a member `{name}`"),
            "rename one of them",
        );
    }
}

fn parent_call(context: &mut Context, call: &Expression, method: Option<&str>) {
    let (program, place) = (context.program, context.facts.place(call));
    let Some(name) = method.filter(|name| *name != "_init") else { return };
    let is_in_script =
        program.lineage(place.class).skip(1).any(|owner| program.own_member(owner, name).is_some());
    if !is_in_script && program.callback(place.class, name).is_some() {
        let message = format!("the engine has no `{name}` of its own to call");
        refuse(
            context,
            call.span,
            message,
            "remove the call: the engine does its own part without it",
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn a_static_and_an_instance_member_of_one_name() {
        let source = "static make() {} make() {}";
        insta::assert_snapshot!(lowered(source), @r"
        static func make():
            pass
        func make():
            pass
        godot-refuses at `make`: in GDScript this class already has a member `make`
        ");
    }

    #[test]
    fn a_call_of_the_engines_virtual_method() {
        let source = "_ready() { super._ready(); }";
        insta::assert_snapshot!(lowered(source), @r"
        func _ready():
            super()
        godot-refuses at `super._ready()`: the engine has no `_ready` of its own to call
        ");
    }
}
