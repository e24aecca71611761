//! Types that the GDScript does not state but shows: what can be `null`, what an override or a
//! signal's handler is given, and what a family of overrides returns. None comes back as GDScript.

use gdts_core_ir::*;
use gdts_sema::{ClassId, Language, MemberId, Program, Symbol, Ty};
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
                type_parameters(
                    context,
                    function,
                    &given_parameters(context.program, id, &connected),
                    assignments,
                );
                type_result(context, function, id);
            }
        }
    });
}

/// The signals that this file connects to each method.
fn connections(context: &Context, module: &mut Module) -> Vec<(MemberId, Ty)> {
    let mut connected = Vec::new();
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
            connected.push((handler, context.facts.ty(object).clone()));
        }
    });
    // A direct call may pass anything.
    connected.extend(used_otherwise.into_iter().map(|called| (called, Ty::Variant)));
    connected
}

/// The method that this one overrides.
fn overridden(program: &Program, method: MemberId) -> Option<Symbol> {
    let method = program.member(method);
    let inherited = program
        .lineage(method.class)
        .skip(1)
        .find_map(|owner| program.own_member(owner, &method.name));
    inherited.map(Symbol::Member).or_else(|| {
        let (symbol, _) =
            program.access(&Ty::Engine(program.engine_base(method.class)?), &method.name, true);
        Some(symbol).filter(|symbol| *symbol != Symbol::Unresolved)
    })
}

fn ancestors(program: &Program, method: MemberId) -> Vec<Symbol> {
    let above = |symbol: &Symbol| {
        if let Symbol::Member(method) = symbol { overridden(program, *method) } else { None }
    };
    std::iter::successors(overridden(program, method), above).collect()
}

/// What the callers that are known pass to a method.
fn given_parameters(program: &Program, method: MemberId, connected: &[(MemberId, Ty)]) -> Vec<Ty> {
    if let Some(root) = ancestors(program, method).pop() {
        return program
            .symbol_type(root)
            .signature()
            .map(|root| root.parameters.clone())
            .unwrap_or_default();
    }
    let info = program.member(method);
    let mut signals = program.scene_signals(info.class, &info.name);
    signals.extend(
        connected
            .iter()
            .filter(|(handler, _)| *handler == method)
            .map(|(_, signal)| signal.clone()),
    );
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

fn function_of<'a>(program: &Program<'a>, symbol: Symbol) -> Option<(ClassId, &'a Function)> {
    let Symbol::Member(member) = symbol else { return None };
    match &program.member(member).node?.kind {
        MemberKind::Function(function) => Some((program.member(member).class, function)),
        _ => None,
    }
}

fn returns_null(function: &Function) -> bool {
    fn can_be_null(value: &Expression) -> bool {
        match &value.kind {
            ExpressionKind::Conditional { then, otherwise, .. } => {
                can_be_null(then) || can_be_null(otherwise)
            }
            kind => matches!(kind, ExpressionKind::Null),
        }
    }
    let gives_null = |statement: &Statement| matches!(&statement.kind, StatementKind::Return(Some(value)) if can_be_null(value));
    function.body.as_ref().is_some_and(|body| body.any_statement(true, &gives_null))
}

/// An override's result must fit that of the method above it, so a family of them decides together.
fn type_result(context: &Context, function: &mut Function, method: MemberId) {
    let program = context.program;
    let above = ancestors(program, method);
    let top = above
        .iter()
        .rev()
        .find_map(|symbol| if let Symbol::Member(top) = symbol { Some(*top) } else { None })
        .unwrap_or(method);
    let with_overrides = |method: MemberId| {
        let below = program.overrides(program.member(method).class, &program.member(method).name);
        below
            .into_iter()
            .chain([method])
            .filter_map(|one| Some(function_of(program, Symbol::Member(one))?.1))
            .collect::<Vec<_>>()
    };
    let (family, own_and_below) = (with_overrides(top), with_overrides(method));
    let awaits = |function: &&Function| {
        function.is_async || function.body.as_ref().is_some_and(Block::awaits)
    };
    let result = |symbol: &Symbol| {
        program
            .symbol_type(*symbol)
            .signature()
            .map(|signature| signature.returns.clone())
            .unwrap_or_default()
    };
    let is_value = |ty: &Ty| !ty.is_dynamic() && *ty != Ty::Void;
    // A method that is already TypeScript keeps the result that it has.
    let is_open = |symbol: &Symbol| {
        let file = function_of(program, *symbol).map(|(class, _)| program.file_of(class));
        file.is_some_and(|file| file.language == Language::GdScript)
    };
    let is_free = above.iter().all(|symbol| is_open(symbol) || !is_value(&result(symbol)));

    let states_value =
        above.iter().chain(&[Symbol::Member(method)]).any(|symbol| is_value(&result(symbol)));
    let is_promise = |symbol: &Symbol| {
        matches!(result(symbol), Ty::Promise(_))
            || function_of(program, *symbol).is_some_and(|(_, function)| awaits(&function))
    };
    function.is_async =
        above.iter().any(is_promise) || is_free && states_value && family.iter().any(awaits);
    match &mut function.returns {
        Some(written)
            if is_free
                && context.facts.get(written.id).ty.is_class()
                && own_and_below.iter().any(|one| returns_null(one)) =>
        {
            or_null(context, written)
        }
        None if states_value
            || family.iter().any(|one| one.body.as_ref().is_none_or(Block::returns_value)) =>
        {
            function.returns = Some(Type::new(TypeKind::Any, function.span));
        }
        _ => {}
    }
}
