//! The types of calls.

use std::sync::Arc;

use gdts_core_ir::{Expression, ExpressionKind};

use crate::body::Analyzer;
use crate::{Parent, Signature, Symbol, Ty};

/// The typings check this many arguments of `bind`.
const CHECKED_BINDINGS: usize = 3;

impl Analyzer<'_, '_> {
    pub fn call(&mut self, callee: &Expression, arguments: &[Expression]) -> Ty {
        let (symbol, mut function) = self.infer_as(callee, true);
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
        self.arguments(&function, arguments);
        let program = self.program;
        let known = match (symbol, arguments.first().and_then(Expression::as_string), &object) {
            (Symbol::Global(global), Some(written), _)
                if matches!(global.name, "preload" | "load") =>
            {
                let path =
                    program.settings.resolve(program.file_of(self.place.class).script, written);
                path.and_then(|path| program.resource_type(&path))
            }
            (Symbol::Engine(_, method), Some(path), Ty::Script(class))
                if matches!(method.name, "get_node" | "get_node_or_null") =>
            {
                program.node_type(*class, path).map(|node| {
                    Ty::union(
                        [node].into_iter().chain(method.may_find_nothing().then_some(Ty::Null)),
                    )
                })
            }
            (Symbol::Engine(_, method), _, Ty::Scene(root)) if method.name == "instantiate" => {
                Some((**root).clone())
            }
            (Symbol::Member(method), ..) if !self.sees_as_godot() => {
                self.generic_result(method, arguments)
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
            Parent::Script(class) => Ty::Script(class),
            Parent::Unknown => Ty::Foreign,
        };
        let own = self.place.member.map(|member| program.member(member).name.as_str());
        let function = match (method, own) {
            (None, Some("_init")) => program.access(&parent.meta(), "new", true).1,
            (Some("_init"), _) => Ty::function(Ty::Void),
            _ => method.or(own).map_or(Ty::Variant, |name| program.access(&parent, name, true).1),
        };
        self.arguments(&function, arguments);
        let returns = result(&function);
        self.facts.parents.insert(call.id, function);
        returns
    }

    /// A lambda's parameters take their types from the slot that it goes into.
    fn arguments(&mut self, function: &Ty, arguments: &[Expression]) {
        for (position, argument) in arguments.iter().enumerate() {
            let slot = function
                .signature()
                .and_then(|signature| signature.parameters.get(position)?.signature());
            if let (ExpressionKind::Lambda(lambda), Some(slot)) = (&argument.kind, slot) {
                let ty = self.lambda(lambda, &slot.parameters);
                self.record(argument.id, Symbol::Unresolved, ty, false);
            } else {
                self.infer(argument);
            }
        }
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
        _ => Ty::Variant,
    }))
}
