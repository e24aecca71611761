//! The types that GDCC needs written out.

use gdts_core_ir::*;
use gdts_project::Restriction;
use gdts_sema::{Facts, Symbol, Ty};
use rustc_hash::FxHashSet;

use super::{Pass, spelling};

pub const CALLBACKS: [&str; 3] = ["_ready", "_process", "_physics_process"];

/// Replaces `:=` on a property or a parameter, and wherever a rewrite could change what it infers.
pub fn state_types(pass: &mut Pass, facts: &Facts, module: &mut Module) {
    let program = pass.program;
    let (mut needed, mut constants) = (FxHashSet::default(), FxHashSet::default());
    each::members(module, |member| match &member.kind {
        MemberKind::Field(field) if pass.forbids(Restriction::InferredProperty) => {
            needed.extend([field.variable.id])
        }
        MemberKind::Constant(constant) => constants.extend([constant.id]),
        _ => {}
    });
    each::statements(module, |statement| {
        if let StatementKind::Constant(constant) = &statement.kind {
            constants.insert(constant.id);
        }
    });
    if pass.forbids(Restriction::ParameterDefault) {
        each::functions(module, |function| {
            needed.extend(function.parameters.items.iter().map(|parameter| parameter.variable.id))
        });
    }
    let is_rewritten = |part: &Expression| {
        use ExpressionKind::{Array, Cast, Conditional, Dictionary, Lambda};
        let fact = facts.get(part.id);
        matches!(
            part.kind,
            Array(_) | Cast { .. } | Conditional { .. } | Dictionary { .. } | Lambda(_)
        ) || matches!(fact.ty, Ty::Enum(_))
            || matches!(fact.symbol, Symbol::Member(member) if program.member(member).variable().is_some() && program.member(member).role.is_constant())
            || matches!(fact.symbol, Symbol::Local(local) if constants.contains(&local))
            || spelling::is_nameless(program, fact.place.class, &fact.ty)
            || part.arguments_of("preload").is_some()
            || crate::callees::constructor(program, facts, part).is_some()
    };
    walk::variables(module, |variable| {
        let Some(value) = variable
            .value
            .as_ref()
            .filter(|_| variable.is_inferred && !constants.contains(&variable.id))
        else {
            return;
        };
        if !needed.contains(&variable.id) && !each::any(value, is_rewritten) {
            return;
        }
        let fact = facts.get(variable.id);
        variable.declared = spelling::written(program, fact.place.class, &fact.ty, variable.span)
            .map(|written| Type { id: NodeId::NONE, ..written });
        variable.is_inferred = false;
        if variable.declared.is_none() {
            pass.report(
                variable.span,
                format!(
                    "gdts cannot tell the type that `:=` gives `{}`, and GDCC needs it written",
                    variable.name
                ),
                "write the type",
            );
        }
    });
}

/// An override of the engine's must have exactly its types.
pub fn match_callbacks(pass: &mut Pass, facts: &Facts, module: &mut Module) {
    let program = pass.program;
    program.walk_classes(program.file_class(pass.file), &mut module.class, &mut |id, class| {
        for member in &mut class.members.items {
            let MemberKind::Function(function) = &mut member.kind else { continue };
            let Some(callback) = function.name.as_ref().and_then(|name| program.callback(id, name))
            else {
                continue;
            };
            if pass.forbids(Restriction::Virtual) && !CALLBACKS.contains(&callback.name) {
                continue;
            }
            let span = function.span;
            let exact =
                |declared| spelling::written(program, id, &program.engine_type(declared), span);
            let mut fits = function.parameters.items.len() == callback.parameters().count();
            let mut assigned = FxHashSet::default();
            each::statements(function, |statement| {
                if let StatementKind::Assign { target, .. } = &statement.kind
                    && let Symbol::Local(local) = facts.symbol(target)
                {
                    assigned.insert(local);
                }
            });
            for (Parameter { variable, .. }, given) in
                function.parameters.items.iter_mut().zip(callback.parameters())
            {
                let (own, wanted) =
                    (&facts.get(variable.id).ty, program.engine_type(given.declared));
                // With a type, a parameter would convert what is assigned to it.
                fits &= *own == wanted || own.is_dynamic() && !assigned.contains(&variable.id);
                variable.declared = exact(given.declared);
            }
            if program.engine_type(callback.result) == Ty::Void {
                fits &= !function.body.as_ref().is_some_and(Block::returns_value);
                function.returns = Some(Type::new(TypeKind::Void, span));
            } else {
                function.returns = exact(callback.result);
            }
            if !fits {
                pass.report(
                    span,
                    "GDCC needs an override to have exactly the engine's parameters and result",
                    "write the types of the class reference",
                );
            }
        }
    });
}
