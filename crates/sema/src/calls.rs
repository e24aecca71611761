//! The types of calls.

use std::sync::Arc;

use gdts_core_ir::{Expression, ExpressionKind};

use crate::body::Analyzer;
use crate::generics::Bindings;
use crate::{Parent, Signature, Symbol, Ty};

/// The typings check this many arguments of `bind`.
const CHECKED_BINDINGS: usize = 3;

impl Analyzer<'_, '_> {
    pub fn call(&mut self, callee: &Expression, arguments: &[Expression]) -> Ty {
        let (symbol, mut function) = self.infer_as(callee, true);
        if let Some(result) =
            self.library_call(callee, arguments).or_else(|| self.operator_call(callee, arguments))
        {
            return result;
        }
        let object = match &callee.kind {
            ExpressionKind::Member { object, .. } => self.facts.ty(object).without_null(),
            _ => Ty::Script(self.place.class),
        };
        if let (Symbol::Engine(_, method), Ty::Function(bound)) = (symbol, &object)
            && let Some(signature) =
                (method.name == "bind").then(|| binding(bound, arguments.len())).flatten()
        {
            function = Ty::Function(Arc::new(signature));
            self.record(callee.id, symbol, function.clone(), true);
        }
        if let Some(folded) = self.fold(symbol, &object, arguments) {
            return folded;
        }
        let mut bindings = self.stated_type_arguments(callee, &function);
        let is_unchecked = self.passes_on_unchecked(callee);
        self.arguments(&function, arguments, &mut bindings, is_unchecked);
        if function.signature().is_some_and(|signature| signature.details.is_some()) {
            function = bindings.apply(&function);
            self.record(callee.id, symbol, function.clone(), true);
            self.note_unchecked(callee);
        }
        let program = self.program;
        let first = arguments.first().filter(|first| self.facts.literals(first).len() < 2);
        let text = first.and_then(|first| self.facts.texts(first).next()).map(str::to_owned);
        let known = match (symbol, text.as_deref(), &object) {
            (Symbol::Global(global), Some(written), _)
                if matches!(global.name, "preload" | "load") =>
            {
                let script = program.file_of(self.place.class).script;
                let path = match global.name {
                    "load" => program.settings.resolve_loaded(written),
                    _ => program.settings.resolve(script, written),
                };
                path.and_then(|path| program.resource_type(&path))
            }
            (Symbol::Engine(_, method), Some(path), Ty::Script(class))
                if matches!(method.name, "get_node" | "get_node_or_null") =>
            {
                program.node_type(*class, path).map(|node| {
                    let node = match (node, program.hidden_node_class(*class, path)) {
                        (Ty::Script(script), Some(own))
                            if !self.sees_as_godot() && !program.is_generic(script) =>
                        {
                            Ty::Applied(script, [own].into())
                        }
                        (node, _) => node,
                    };
                    Ty::union(
                        [node].into_iter().chain(method.may_find_nothing().then_some(Ty::Null)),
                    )
                })
            }
            (Symbol::Engine(_, method), _, Ty::Array(_)) if method.name == "map" => {
                self.mapped(arguments)
            }
            (Symbol::Engine(_, method), _, Ty::Scene(root)) if method.name == "instantiate" => {
                Some((**root).clone())
            }
            _ => None,
        };
        known.unwrap_or_else(|| result(&function))
    }

    pub fn super_call(
        &mut self,
        call: &Expression,
        method: Option<&str>,
        arguments: &[Expression],
    ) -> Ty {
        let program = self.program;
        let parent = match program.parent(self.place.class) {
            Parent::Engine(class) => Ty::Engine(class),
            Parent::Script(class) if self.place.is_static => Ty::Script(class).meta(),
            Parent::Script(class) => Ty::Script(class),
            Parent::Unknown => Ty::Foreign,
        };
        let own = self.place.member.map(|member| program.member(member).name.as_str());
        let function = match (method, own) {
            (None, Some("_init")) => program.access(&parent.meta(), "new", true).1,
            (Some("_init"), _) => Ty::function(Ty::Void),
            _ => method.or(own).map_or(Ty::Variant, |name| program.access(&parent, name, true).1),
        };
        self.arguments(&function, arguments, &mut Bindings::default(), false);
        let returns =
            if (method, own) == (None, Some("_init")) { Ty::Void } else { result(&function) };
        self.facts.parents.insert(call.id, function);
        returns
    }

    fn stated_type_arguments(&mut self, callee: &Expression, function: &Ty) -> Bindings {
        let Some(details) = function.signature().and_then(|signature| signature.details.as_ref())
        else {
            return Bindings::default();
        };
        let stated =
            self.program.file_of(self.place.class).module.type_arguments.get(&callee.span.end);
        Bindings::new(
            &details.type_parameters,
            stated.into_iter().flatten().map(|written| self.resolve(written)),
        )
    }

    /// With `is_unchecked`, so is what the function passes to a lambda.
    fn arguments(
        &mut self,
        function: &Ty,
        arguments: &[Expression],
        bindings: &mut Bindings,
        is_unchecked: bool,
    ) {
        let slot = |position| function.signature().and_then(|signature| signature.slot(position));
        let is_inferred = bindings.is_open();
        // A lambda's parameters take their types from the other arguments.
        let waits = |argument: &Expression| {
            is_inferred && matches!(argument.kind, ExpressionKind::Lambda(_))
        };
        for is_late in [false, true] {
            for (position, argument) in
                arguments.iter().enumerate().filter(|(_, one)| waits(one) == is_late)
            {
                let Some(slot) = slot(position) else {
                    self.infer(argument);
                    continue;
                };
                self.passes_unchecked = is_unchecked;
                let given = if is_late {
                    self.infer_for(argument, &bindings.apply(slot))
                } else {
                    self.infer_for(argument, slot)
                };
                if is_inferred {
                    bindings.unify(slot, &given);
                }
            }
        }
        self.passes_unchecked = false;
    }
}

/// `bind` takes the last parameters, and leaves a function of the others.
fn binding(function: &Signature, count: usize) -> Option<Signature> {
    let is_fixed = !function.is_variadic && function.required == function.parameters.len();
    let kept = function
        .parameters
        .len()
        .checked_sub(count)
        .filter(|_| is_fixed && (1..=CHECKED_BINDINGS).contains(&count))?;
    let (kept, bound) = function.parameters.split_at(kept);
    let rest = Signature::fixed(kept.to_vec(), function.returns.clone());
    Some(Signature::fixed(bound.to_vec(), Ty::Function(Arc::new(rest))))
}

/// What calling a value of this type gives.
fn result(callee: &Ty) -> Ty {
    if let Ty::Function(signature) = callee {
        return signature.returns.clone();
    }
    Ty::union(callee.without_null().parts().iter().map(|part| match part {
        Ty::Function(signature) => signature.returns.clone(),
        Ty::Meta(instance) => (**instance).clone(),
        Ty::Foreign | Ty::Unknown => part.clone(),
        Ty::Parameter(_, bound) => result(bound),
        _ => Ty::Variant,
    }))
}
