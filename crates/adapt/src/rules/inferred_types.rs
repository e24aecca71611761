//! Types that the GDScript does not state but shows: what can be `null`, what an override or a
//! signal's handler is given, and what a family of overrides returns. None comes back as GDScript.

use gdts_core_ir::*;
use gdts_sema::{MemberId, Program, Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::spelling::spell;
use crate::{Context, walk};

/// The types of the values that are assigned to each variable, after its declaration.
pub struct Assignments(FxHashMap<NodeId, Vec<Ty>>);

impl Assignments {
    pub fn of(context: &Context, module: &mut Module) -> Self {
        let mut assigned: FxHashMap<_, Vec<_>> = FxHashMap::default();
        walk::statements(module, |statement| {
            if let StatementKind::Assign { target, operator, value } = &statement.kind
                && let Some(variable) = context.declaration(target)
            {
                let (slot, value) = (context.facts.ty(target), context.facts.ty(value));
                let result =
                    operator.map(|operator| context.program.binary_result(operator, slot, value));
                assigned.entry(variable).or_default().push(result.unwrap_or_else(|| value.clone()));
            }
        });
        Self(assigned)
    }

    fn of_variable(&self, variable: &Variable) -> &[Ty] {
        self.0.get(&variable.id).map_or(&[], Vec::as_slice)
    }

    pub fn all_fit(&self, program: &Program, variable: &Variable, slot: &Ty) -> bool {
        self.of_variable(variable).iter().all(|value| program.fits(value, slot))
    }
}

/// Where `T | null` stands for Redot's `T?`, a `null` that was only seen must stay out of the GDScript.
fn or_null(context: &Context, written: &mut Type) {
    let mut null = Type::new(TypeKind::Null, written.span);
    if context.program.settings.has_nullable_types {
        null = Type::new(TypeKind::Erased(Box::new(null)), written.span);
    }
    *written = Type::new(TypeKind::Union(vec![written.clone(), null]), written.span);
}

pub fn unstated(context: &Context, ty: &Ty) -> Option<Type> {
    let written = spell(context, ty).filter(|_| !ty.is_dynamic())?;
    Some(Type::new(TypeKind::Erased(Box::new(written)), Span::default()))
}

pub fn raise(context: &Context, module: &mut Module, assignments: &Assignments) {
    let facts = context.facts;
    walk::variables(module, |variable| {
        let first = variable.value.as_ref().map(|value| facts.ty(value));
        let can_be_null =
            first.into_iter().chain(assignments.of_variable(variable)).any(Ty::is_nullable);
        if let Some(declared) = variable
            .declared
            .as_mut()
            .filter(|declared| can_be_null && facts.get(declared.id).ty.is_class())
        {
            or_null(context, declared);
        }
    });
    let connected = connections(context, module);

    walk::classes(context, module, |class, node| {
        for member in &mut node.members.items {
            let MemberKind::Function(function) = &mut member.kind else { continue };
            let Some(id) =
                function.name.as_ref().and_then(|name| context.program.own_member(class, name))
            else {
                continue;
            };
            if function.name.as_deref() != Some("_init") {
                let given = match context.program.overridden(id).root {
                    Some(root) => parameters_of(context.program, root),
                    None => given_parameters(context.program, id, &connected),
                };
                type_parameters(context, function, &given, assignments);
                type_result(context, function, id);
            }
        }
    });
}

/// The signals that a file connects to each method.
type Connections = FxHashMap<MemberId, Vec<Ty>>;

fn connections(context: &Context, module: &mut Module) -> Connections {
    let mut connected = Connections::default();
    let mut used_otherwise = FxHashSet::default();
    walk::expressions(module, |expression| {
        let ExpressionKind::Call { callee, arguments } = &expression.kind else { return };
        if let Symbol::Member(called) = context.facts.symbol(callee) {
            used_otherwise.insert(called);
        }
        if let ExpressionKind::Member { object, name, .. } = &callee.kind
            && name == "connect"
            && let Some(Symbol::Member(handler)) =
                arguments.items.first().map(|first| context.facts.symbol(first))
        {
            connected.entry(handler).or_default().push(context.facts.ty(object).clone());
        }
    });
    // A direct call may pass anything.
    for called in used_otherwise {
        connected.entry(called).or_default().push(Ty::Variant);
    }
    connected
}

fn parameters_of(program: &Program, method: Symbol) -> Vec<Ty> {
    program
        .symbol_type(method)
        .signature()
        .map(|method| method.parameters.clone())
        .unwrap_or_default()
}

/// What the signals that are connected to a method pass to it.
fn given_parameters(program: &Program, method: MemberId, connected: &Connections) -> Vec<Ty> {
    let info = program.member(method);
    let mut signals = program.scene_signals(info.class, &info.name);
    signals.extend(connected.get(&method).into_iter().flatten().cloned());
    signals.dedup();
    match signals.as_slice() {
        [Ty::Signal(parameters)] => parameters.to_vec(),
        _ => Vec::new(),
    }
}

fn type_parameters(
    context: &Context,
    function: &mut Function,
    given: &[Ty],
    assignments: &Assignments,
) {
    for (Parameter { variable, is_rest, .. }, ty) in function.parameters.items.iter_mut().zip(given)
    {
        if !*is_rest
            && variable.declared.is_none()
            && variable.value.is_none()
            && assignments.all_fit(context.program, variable, ty)
        {
            variable.declared = unstated(context, ty);
        }
    }
}

/// An override's result must fit that of the method above it, so a family of them decides together.
fn type_result(context: &Context, function: &mut Function, method: MemberId) {
    let program = context.program;
    let above = program.overridden(method);
    let is_free = !above.fixes_result;
    let states_value = above.states_value || program.states_value(Symbol::Member(method));
    function.is_async =
        above.is_promise || is_free && states_value && program.family_awaits(method);
    match &mut function.returns {
        Some(written)
            if is_free
                && context.facts.get(written.id).ty.is_class()
                && program.may_give_null(method) =>
        {
            or_null(context, written)
        }
        None if states_value || program.family_gives_value(method) => {
            function.returns = Some(Type::new(TypeKind::Any, function.span));
        }
        _ => {}
    }
}
