//! What `tsc` takes, Godot does not load, and no rewrite can mend.

mod constants;
mod decorators;
pub mod folding;

use std::cell::LazyCell;

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_sema::{ClassId, Facts, Parent, Role, Symbol, Ty};
use rustc_hash::FxHashSet;

use crate::Context;

fn refuse(context: &mut Context, span: Span, message: impl Into<String>, hint: &str) {
    context.report(Code::GodotRefuses, span, message, hint);
}

pub fn inspect(context: &mut Context, module: &Module) {
    for class in context.program.classes_in(context.file) {
        names(context, class);
        base(context, class);
        decorators::inspect(context, class);
    }
    constants::inspect_members(context, module);
    let local_constants = LazyCell::new(|| constants::local_constants(module));
    each::nodes(module, |node| match node {
        each::Node::Variable(variable) => asserted_value(context, variable),
        each::Node::Statement(statement) => assigned_method(context, statement),
        each::Node::Expression(expression) => {
            constants::inspect(context, expression, |local| local_constants.contains(&local));
            call(context, expression);
        }
        _ => {}
    });
}

fn assigned_method(context: &mut Context, statement: &Statement) {
    if let StatementKind::Assign { target, .. } = &statement.kind
        && let Symbol::Member(member) = context.facts.symbol(target)
        && context.program.member(member).function().is_some()
    {
        refuse(
            context,
            target.span,
            "GDScript cannot assign to a method",
            "make it a field that holds an arrow function",
        );
    }
}

fn call(context: &mut Context, expression: &Expression) {
    match &expression.kind {
        ExpressionKind::Super { method, .. } => parent_call(context, expression, method.as_deref()),
        ExpressionKind::Member { object, name, .. } if name == "new" => {
            construction(context, object)
        }
        ExpressionKind::Call { callee, arguments } if !arguments.items.is_empty() => {
            filled_array(context, callee)
        }
        _ => {}
    }
}

fn base(context: &mut Context, class: ClassId) {
    let program = context.program;
    if let (Parent::Engine(parent), Some(written)) =
        (program.parent(class), &program.class(class).node.base)
        && program.api.is_singleton(parent)
    {
        refuse(
            context,
            written.span,
            format!("`{}` is a singleton, which no script can extend", parent.name),
            "extend `RefCounted`, and call the singleton",
        );
    }
}

fn construction(context: &mut Context, class: &Expression) {
    if let Ty::Meta(instance) = context.facts.ty(class)
        && let Ty::Script(script) = **instance
        && !matches!(context.facts.symbol(class), Symbol::Local(_))
        && let Some(base) = context.program.engine_base(script).filter(|base| base.is_abstract)
    {
        refuse(
            context,
            class.span,
            format!("Godot makes no instance of a script that extends `{}`", base.name),
            "extend one of its subclasses",
        );
    }
}

/// Only the modern dialect's library has JavaScript's `new Array(…)`.
fn filled_array(context: &mut Context, callee: &Expression) {
    if let ExpressionKind::Member { object, name, .. } = &callee.kind
        && name == "new"
        && !context.program.settings.is_modern
        && matches!(context.facts.symbol(object), Symbol::EngineClass(class) if class.name == "Array")
    {
        let message = "Godot's `Array` takes neither a length nor elements";
        refuse(context, callee.span, message, "write a literal, and `resize` it");
    }
}

/// An assertion leaves nothing in the GDScript, so Godot sees the value's own type.
fn asserted_value(context: &mut Context, variable: &Variable) {
    let Some(value) = variable.value.as_ref().filter(|value| {
        variable.declared.is_some() && matches!(value.kind, ExpressionKind::Assertion { .. })
    }) else {
        return;
    };
    let refusing = |facts: &Facts| {
        let (slot, own) = (&facts.get(variable.id).ty, facts.ty(value.unasserted()));
        let is_number = |ty: &Ty| ty.is_numeric() || *ty == Ty::BOOL;
        let is_refused = match own {
            Ty::Null => !context.program.settings.has_nullable_types,
            _ => {
                is_number(own) && (slot.is_text() || slot.is_container())
                    || own.is_text() && (is_number(slot) || slot.is_container())
            }
        };
        slot.built_in_name().filter(|_| is_refused)
    };
    // Godot knows no more than `tsc`, so its view need seldom be worked out.
    if let Some(name) = refusing(context.facts).and_then(|_| refusing(context.static_facts())) {
        refuse(
            context,
            value.span,
            format!(
                "in GDScript a variable of the type `{name}` cannot hold this, whatever is asserted"
            ),
            "leave the value out, convert it, or widen the variable's type",
        );
    }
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
        let name = names::untagged(name).unwrap_or(name);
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
    let is_in_script = program.member_above(place.class, name).is_some();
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

    #[test]
    fn an_array_of_some_length() {
        insta::assert_snapshot!(lowered("cells = new Array(3);"), @r"
        var cells = Array(3)
        godot-refuses at `Array`: Godot's `Array` takes neither a length nor elements
        ");
    }
}
