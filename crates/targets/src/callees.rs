//! What a call goes to, and what that takes.

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_sema::{Facts, Program, Signature, Symbol, Ty};

/// The type of each parameter of a call, as far as Godot knows them.
pub fn parameters(program: &Program, facts: &Facts, call: &Expression) -> Vec<Ty> {
    let own = |signature: &Signature| {
        signature.parameters.iter().map(|slot| slot.parts()[0].clone()).collect()
    };
    let (callee, arguments) = match &call.kind {
        ExpressionKind::Call { callee, arguments } => (callee, &arguments.items),
        ExpressionKind::Super { .. } => {
            return facts.parent_function(call).signature().map(own).unwrap_or_default();
        }
        _ => return Vec::new(),
    };
    if let Some(init) = constructor(program, facts, call) {
        return program.static_member_type(init).signature().map(own).unwrap_or_default();
    }
    match facts.symbol(callee) {
        Symbol::EngineClass(class) => {
            let overloads =
                class.members().iter().filter(|member| member.kind == EngineKind::Constructor);
            let overloads =
                overloads.map(|member| own(&program.engine_signature(&Ty::Variant, member)));
            let distance = |slots: &Vec<Ty>| {
                arguments
                    .iter()
                    .zip(slots)
                    .map(|(argument, slot)| distance(facts.ty(argument), slot))
                    .sum::<usize>()
            };
            let fitting: Vec<_> =
                overloads.filter(|slots: &Vec<Ty>| slots.len() == arguments.len()).collect();
            let least = fitting.iter().map(distance).min();
            // Where several fit as well, Godot chooses at run time, and only what they share is known.
            let best = fitting.into_iter().filter(|slots| Some(distance(slots)) == least);
            let shared = |one: Vec<Ty>, other: Vec<Ty>| {
                one.into_iter()
                    .zip(other)
                    .map(|(one, other)| if one == other { one } else { Ty::Variant })
                    .collect()
            };
            best.reduce(shared).unwrap_or_default()
        }
        Symbol::Member(_) | Symbol::Engine(..) | Symbol::Global(_) => {
            facts.ty(callee).signature().map(own).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

fn distance(value: &Ty, slot: &Ty) -> usize {
    let family = |ty: &Ty| {
        let name = ty.built_in_name().unwrap_or("Object");
        match name {
            "int" | "float" | "bool" => "float",
            "StringName" | "NodePath" => "String",
            _ if name.ends_with("Array") => "Array",
            _ => name.trim_end_matches('i'),
        }
    };
    match () {
        () if value.is_dynamic()
            || slot.is_dynamic()
            || value.built_in_name() == slot.built_in_name() =>
        {
            0
        }
        () if family(value) == family(slot) => 1,
        () => 100,
    }
}

/// The class that `Class.new(…)` or a bare `new(…)` makes, if it is a script's.
pub fn constructed(facts: &Facts, call: &Expression) -> Option<gdts_sema::ClassId> {
    let ExpressionKind::Call { callee, .. } = &call.kind else { return None };
    match (&callee.kind, facts.ty(call)) {
        (ExpressionKind::Member { name, .. } | ExpressionKind::Name(name), Ty::Script(class))
            if name == "new" =>
        {
            Some(*class)
        }
        _ => None,
    }
}

/// The `_init` that such a call runs.
pub fn constructor(
    program: &Program,
    facts: &Facts,
    call: &Expression,
) -> Option<gdts_sema::MemberId> {
    program.nearest_member(constructed(facts, call)?, "_init")
}

/// The script's function that a call is known to go to.
pub fn called(program: &Program, facts: &Facts, call: &Expression) -> Option<gdts_sema::MemberId> {
    match &call.kind {
        ExpressionKind::Call { callee, .. } => match facts.symbol(callee) {
            Symbol::Member(member) => Some(member),
            _ => constructor(program, facts, call),
        },
        ExpressionKind::Super { method, .. } => {
            let place = facts.place(call);
            let name = method.as_ref().unwrap_or(&program.member(place.member?).name);
            program.member_above(place.class, name)
        }
        _ => None,
    }
}

/// Whether the code needs `self`. A name that nothing declares might.
pub fn uses_instance(program: &Program, facts: &Facts, code: &impl each::Tree) -> bool {
    each::any(code, |part| match &part.kind {
        ExpressionKind::This | ExpressionKind::GetNode(_) | ExpressionKind::Super { .. } => true,
        ExpressionKind::Name(_) => {
            program.needs_instance(facts.symbol(part)) || facts.symbol(part) == Symbol::Unresolved
        }
        _ => false,
    })
}
