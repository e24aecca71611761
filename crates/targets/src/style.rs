//! The idioms of Godot 4.7 that need no judgement.

use gdts_core_ir::*;
use gdts_godot_api as api;
use gdts_sema::{ClassId, MemberId, Symbol, Ty};
use rustc_hash::FxHashSet;

use crate::{Checker, callees};

pub fn check(checker: &mut Checker) {
    untyped(checker);
    each::expressions(checker.module, |expression| {
        fixed_load(checker, expression);
        if let ExpressionKind::Call { arguments, .. } = &expression.kind {
            let slots = callees::parameters(checker.program, checker.facts, expression);
            arguments
                .items
                .iter()
                .zip(slots)
                .for_each(|(argument, slot)| plain_string(checker, argument, &slot));
        }
    });
    each::variables(checker.module, |variable| {
        variable
            .value
            .iter()
            .for_each(|value| plain_string(checker, value, &checker.facts.get(variable.id).ty));
    });
    each::statements(checker.module, |statement| {
        if let StatementKind::Assign { target, operator: None, value } = &statement.kind {
            plain_string(checker, value, checker.facts.ty(target));
        }
    });

    let drawing = drawing_methods(checker);
    for (class, function) in checker.methods() {
        let name = function.name.as_deref().unwrap_or_default();
        match checker.program.callback(class, name) {
            Some(callback) => renamed_parameters(checker, function, callback),
            None => could_be_static(checker, class, function),
        }
        let is_per_frame = matches!(name, "_process" | "_physics_process")
            && checker.program.callback(class, name).is_some();
        let may_draw =
            checker.program.own_member(class, name).is_some_and(|own| drawing.contains(&own));
        each::expressions(function, |expression| {
            let (is_own, span) = (checker.facts.place(expression).lambdas == 0, expression.span);
            if is_per_frame && is_own && finds_node(checker, expression) {
                checker.report(
                    Code::PerFrame,
                    span,
                    "this looks a node up in every frame",
                    "keep it in an `@onready` variable",
                );
            } else if is_per_frame && is_own && allocates(checker, expression) {
                checker.report(
                    Code::PerFrame,
                    span,
                    "this allocates in every frame",
                    "make the value once, and use it again",
                );
            } else if name == "_init"
                && is_own
                && finds_node(checker, expression)
                && is_on_self(expression)
            {
                checker.report(
                    Code::NodeInInit,
                    span,
                    "`_init` runs before the node has its scene's children",
                    "use `@onready` or `_ready`",
                );
            } else if !may_draw && is_own && is_on_self(expression) && draws(checker, expression) {
                checker.report(
                    Code::DrawOutsideDraw,
                    span,
                    "a node can only draw during `_draw`",
                    "move this there, and call `queue_redraw()` here",
                );
            }
        });
    }
}

fn untyped(checker: &mut Checker) {
    let mut found = Vec::new();
    // These have no room for a type, or take that of their value.
    let mut excused = FxHashSet::default();
    each::patterns(checker.module, |pattern| {
        if let Pattern::Binding(bound) = pattern {
            excused.insert(bound.id);
        }
    });
    each::statements(checker.module, |statement| match &statement.kind {
        StatementKind::Constant(constant) => excused.extend([constant.id]),
        StatementKind::For { variable, .. } if !checker.facts.get(variable.id).ty.is_dynamic() => {
            excused.extend([variable.id])
        }
        _ => {}
    });
    let mut accessors = Vec::new();
    each::members(checker.module, |member| match &member.kind {
        MemberKind::Constant(constant) => excused.extend([constant.id]),
        MemberKind::Field(field) => {
            for accessor in &field.accessors.items {
                if let AccessorBody::Inline(function) = &accessor.body {
                    accessors.push(function.span);
                    excused.extend(function.parameters.items.iter().map(|value| value.variable.id));
                }
            }
        }
        _ => {}
    });
    let bare_container =
        |written: &Type| ["Array", "Dictionary"].into_iter().find(|name| written.is_named(name));
    let can_type = |name: &&str| *name == "Array" || checker.program.api.minor_version() >= 4;
    each::functions(checker.module, |function| {
        excused.extend(
            function
                .parameters
                .items
                .iter()
                .filter(|rest| rest.is_rest && rest.variable.declared.is_some())
                .map(|rest| rest.variable.id),
        );
        match &function.returns {
            None if !accessors.contains(&function.span) => {
                found.push((function.span, "this function's result has no type".to_owned()))
            }
            written => found.extend(
                written.as_ref().and_then(bare_container).filter(can_type).map(|name| {
                    (
                        function.span,
                        format!(
                            "the `{name}` that this function gives has no type for its elements"
                        ),
                    )
                }),
            ),
        }
    });
    each::variables(
        checker.module,
        |Variable { id, name, declared, is_inferred, span, .. }| match declared {
            _ if excused.contains(id) || *is_inferred => {}
            None => found.push((*span, format!("`{name}` has no type"))),
            Some(written) => found.extend(
                bare_container(written)
                    .filter(can_type)
                    .map(|_| (*span, format!("`{name}` has no type for its elements"))),
            ),
        },
    );
    found.into_iter().for_each(|(span, message)| {
        checker.report(Code::Untyped, span, message, "write one, or `Variant` if any value will do")
    });
}

fn fixed_load(checker: &mut Checker, call: &Expression) {
    let Some(path) = call.argument_of("load").and_then(Expression::as_string) else { return };
    // What is outside the project may not exist when the script is compiled.
    if path.starts_with("res://") || path.starts_with("uid://") {
        checker.report(
            Code::FixedLoad,
            call.span,
            "this loads a fixed path at run time",
            "write `preload`",
        );
    }
}

fn plain_string(checker: &mut Checker, value: &Expression, slot: &Ty) {
    if value.as_string().is_some() && *slot == Ty::Value("StringName") {
        checker.report(
            Code::PlainString,
            value.span,
            "this string stands for a `StringName`",
            "write `&\"name\"`, which in TypeScript is `StringName(\"name\")`",
        );
    }
}

fn renamed_parameters(checker: &mut Checker, function: &Function, callback: &api::Member) {
    for (own, given) in function.parameters.items.iter().zip(callback.parameters()) {
        if own.variable.name.trim_start_matches('_') != given.name && !own.is_rest {
            let message = format!("the engine calls this parameter `{}`", given.name);
            checker.report(
                Code::CallbackParameter,
                own.variable.span,
                message,
                "rename it, with a leading `_` if it is unused",
            );
        }
    }
}

fn could_be_static(checker: &mut Checker, class: ClassId, function: &Function) {
    let (program, facts) = (checker.program, checker.facts);
    let (Some(name), Some(body)) = (&function.name, &function.body) else { return };
    let is_overridden = !program.overrides(class, name).is_empty()
        || program.member_above(class, name).is_some()
        || program
            .engine_base(class)
            .is_none_or(|base| program.engine_member(base, name, true).is_some());
    let is_called_by_engine = name == "_init"
        || !program.scene_signals(class, name).is_empty()
        || program.own_member(class, name).map(|own| program.member(own)).is_some_and(|own| {
            program
                .lineage(own.class)
                .flat_map(|class| program.class(class).members.values())
                .any(|field| program.member(*field).has_accessor(&own.name))
                || own.node.is_some_and(|node| {
                    node.annotations.iter().any(|annotation| annotation.name == "rpc")
                })
        });
    if !function.is_static
        && !body.items.is_empty()
        && !is_overridden
        && !is_called_by_engine
        && !callees::uses_instance(program, facts, function)
    {
        checker.report(
            Code::CouldBeStatic,
            function.span,
            format!("`{name}` uses nothing of its instance"),
            "make it `static`",
        );
    }
}

fn engine_method(checker: &Checker, call: &Expression) -> Option<(&'static str, &'static str)> {
    let ExpressionKind::Call { callee, .. } = &call.kind else { return None };
    let Symbol::Engine(owner, method) = checker.facts.symbol(callee) else { return None };
    Some((owner.name, method.name))
}

fn is_on_self(expression: &Expression) -> bool {
    match &expression.kind {
        ExpressionKind::Call { callee, .. } => is_on_self(callee),
        ExpressionKind::Member { object, .. } => object.is_this(),
        _ => true,
    }
}

fn finds_node(checker: &Checker, expression: &Expression) -> bool {
    matches!(expression.kind, ExpressionKind::GetNode(_))
        || matches!(
            engine_method(checker, expression),
            Some(("Node", "get_node" | "get_node_or_null"))
        )
}

fn allocates(checker: &Checker, expression: &Expression) -> bool {
    match &expression.kind {
        ExpressionKind::Array(_)
        | ExpressionKind::Dictionary { .. }
        | ExpressionKind::Lambda(_) => true,
        ExpressionKind::Call { callee, .. } => match (&callee.kind, checker.facts.symbol(callee)) {
            (_, Symbol::EngineClass(class)) => {
                class.name.ends_with("Array") || class.name == "Dictionary"
            }
            (_, Symbol::Engine(_, method)) => matches!(method.name, "instantiate" | "duplicate"),
            (kind, _) => matches!(kind, ExpressionKind::Member { name, .. } if name == "new"),
        },
        _ => false,
    }
}

fn draws(checker: &Checker, call: &Expression) -> bool {
    engine_method(checker, call)
        .is_some_and(|(owner, name)| owner == "CanvasItem" && name.starts_with("draw_"))
}

/// The file's methods that may run while a node draws: `_draw`, the handlers of signals, and all that
/// these call.
fn drawing_methods(checker: &Checker) -> FxHashSet<MemberId> {
    let (program, facts) = (checker.program, checker.facts);
    let mut calls = Vec::new();
    let mut drawing = FxHashSet::default();
    each::expressions(checker.module, |expression| {
        let fact = facts.get(expression.id);
        match (fact.symbol, fact.place.member) {
            (Symbol::Member(used), Some(user)) if fact.is_callee && fact.place.lambdas == 0 => {
                calls.push((user, used))
            }
            (Symbol::Member(used), _) => drawing.extend([used]),
            _ => {}
        }
    });
    for (class, function) in checker.methods() {
        let name = function.name.as_deref().unwrap_or_default();
        let Some(own) = program.own_member(class, name) else { continue };
        let is_callback = name == "_init" || program.callback(class, name).is_some();
        let is_inherited = program.member_above(class, name).is_some();
        // A subclass or a parent may call it from its own `_draw`.
        let is_open = !is_callback
            && (is_inherited
                || program.has_subclasses(class) && calls.iter().all(|(_, used)| *used != own));
        if matches!(name, "_draw" | "_notification")
            || is_open
            || !program.scene_signals(class, name).is_empty()
        {
            drawing.insert(own);
        }
    }
    while let Some((_, used)) =
        calls.iter().find(|(user, used)| drawing.contains(user) && !drawing.contains(used))
    {
        drawing.insert(*used);
    }
    drawing
}
