//! The arguments of a call into the library, and the choice where Godot has a method of that name.

use std::sync::Arc;

use gdts_core_ir::{Expression, ExpressionKind};

use super::{Builtin, Gives, Owner, Takes};
use crate::body::Analyzer;
use crate::{Details, Signature, Symbol, Ty};

/// A reducer may be inferred twice, which would take exponential time in nested ones.
const DEEPEST_REDUCER: u16 = 3;

/// A call whose arguments have their types.
pub(super) struct Call<'tree> {
    pub builtin: &'static Builtin,
    pub receiver: Ty,
    pub arguments: &'tree [Expression],
    /// For a spread, the type of each of its values.
    pub given: Vec<Ty>,
    /// The type arguments that are written out.
    pub stated: Vec<Ty>,
}

impl Call<'_> {
    pub fn given(&self, position: usize) -> Ty {
        self.given.get(position).cloned().unwrap_or_default()
    }

    /// What the function at a position returns.
    pub fn returned(&self, position: usize) -> Ty {
        self.given(position).signature().map_or(Ty::Variant, |function| function.returns.clone())
    }
}

fn is_lambda(value: &Expression) -> bool {
    matches!(value.unasserted().kind, ExpressionKind::Lambda(_))
}

impl Analyzer<'_, '_> {
    /// `None` if the callee, which has its facts, is none of the library's. The arguments are then untouched.
    pub fn library_call(&mut self, callee: &Expression, arguments: &[Expression]) -> Option<Ty> {
        let found = self.facts.symbol(callee);
        let (builtin, receiver) = match (&callee.kind, found) {
            _ if !self.has_library() => return None,
            (ExpressionKind::Member { object, name, .. }, _) => {
                // A `$` says that the choice has been made.
                let name = name.strip_prefix('$').unwrap_or(name);
                let builtin = self
                    .builtin_member(object, name)
                    .or_else(|| self.builtin_of_dynamic(object, name, arguments))?;
                (builtin, self.facts.ty(object).without_null())
            }
            (_, Symbol::Library(builtin)) => (builtin, Ty::Variant),
            _ => return None,
        };
        let is_shared = matches!(found, Symbol::Engine(..));
        if builtin.takes.is_none() || is_shared && is_godots_by_form(builtin, arguments) {
            return None;
        }
        let stated =
            self.program.file_of(self.place.class).module.type_arguments.get(&callee.span.end);
        let stated = stated.into_iter().flatten().map(|written| self.resolve(written)).collect();
        let mut call = Call {
            builtin,
            receiver,
            arguments,
            given: vec![Ty::Variant; arguments.len()],
            stated,
        };
        let is_unchecked = match &callee.kind {
            ExpressionKind::Member { object, .. } if !builtin.is_static => {
                self.has_unchecked_elements(object)
            }
            _ => true,
        };
        self.library_arguments(&mut call, is_unchecked);
        if is_shared && self.is_godots_by_type(&call) {
            return Some(if builtin.name == "find" { Ty::INT } else { self.library_result(&call) });
        }
        let returns = self.library_result(&call);
        let slot = |position| match builtin.slot(position) {
            Takes::Held | Takes::RestHeld => self.held(&call.receiver),
            // A function is given only what it takes.
            Takes::Visitor | Takes::Reducer | Takes::Comparison => {
                let own = call.given[position].signature().map_or(0, |own| own.parameters.len());
                Signature::callback(self.passed(&call, position).into_iter().take(own).collect())
            }
            Takes::Plain | Takes::Rest => Ty::Variant,
        };
        let mut signature =
            Signature::fixed((0..arguments.len()).map(slot).collect(), returns.clone());
        if builtin.name == "isArray" {
            let predicate = Some((0, Ty::array(Ty::Variant)));
            signature.details = Some(Arc::new(Details { predicate, ..Details::default() }));
        }
        self.record(callee.id, Symbol::Library(builtin), Ty::Function(Arc::new(signature)), true);
        Some(if self.sees_as_godot() { call.as_godot_sees(returns) } else { returns })
    }

    fn library_arguments(&mut self, call: &mut Call, is_unchecked: bool) {
        let (builtin, arguments) = (call.builtin, call.arguments);
        let takes_function = |position| {
            matches!(builtin.slot(position), Takes::Visitor | Takes::Reducer | Takes::Comparison)
        };
        // A function's parameters take their types from the other arguments.
        for (position, argument) in
            arguments.iter().enumerate().filter(|(position, _)| !takes_function(*position))
        {
            let slot = match (builtin.slot(position), builtin.owner, builtin.name) {
                (Takes::Held | Takes::RestHeld, ..) => self.held(&call.receiver),
                (_, Owner::Map, "new") | (_, _, "fromEntries") => {
                    let part = |position| call.stated.get(position).cloned().unwrap_or_default();
                    Ty::array(Ty::Tuple([part(0), part(1)].into()))
                }
                _ => Ty::Variant,
            };
            call.given[position] = self.infer_for(argument, &slot);
            if let Some(spread) = argument.argument_of("$spread") {
                call.given[position] = self.program.element(self.facts.ty(spread));
            }
        }
        for (position, argument) in
            arguments.iter().enumerate().filter(|(position, _)| takes_function(*position))
        {
            let is_reducer = builtin.slot(position) == Takes::Reducer;
            let infer = |analyzer: &mut Self, call: &Call| {
                analyzer.passes_unchecked = is_unchecked || is_reducer;
                analyzer.infer_for(argument, &Signature::callback(analyzer.passed(call, position)))
            };
            call.given[position] = infer(self, call);
            // A sum that starts at 0 may go on in fractions.
            let sum = call.returned(position);
            if is_reducer && call.given(1) == Ty::INT && sum.is_numeric() && !sum.is_integer() {
                call.given[1] = sum;
                if self.place.lambdas < DEEPEST_REDUCER {
                    call.given[position] = infer(self, call);
                }
            }
        }
        self.passes_unchecked = false;
    }

    /// What the function at a position is called with.
    fn passed(&self, call: &Call, position: usize) -> Vec<Ty> {
        let (held, whole) = (self.held(&call.receiver), call.receiver.clone());
        match (call.builtin.slot(position), &call.receiver) {
            _ if call.builtin.is_static => vec![self.listed(&call.given(0)), Ty::INT],
            (Takes::Comparison, _) => vec![held.clone(), held],
            (Takes::Reducer, _) => vec![self.first_sum(call), held, Ty::INT, whole],
            (_, Ty::Map(types)) => vec![held, types[0].clone(), whole],
            (_, Ty::Set(_)) => vec![held.clone(), held, whole],
            _ => vec![held, Ty::INT, whole],
        }
    }

    /// Whether a call that both libraries take runs in Godot as it stands.
    fn is_godots_by_type(&self, call: &Call) -> bool {
        let first = call.given(0);
        let required = first.signature().map_or(0, |function| function.required);
        match call.builtin.name {
            "find" => {
                let held = self.held(&call.receiver);
                let may_hold_functions = held.is_dynamic()
                    || held.parts().iter().any(|part| part.built_in_name() == Some("Callable"));
                !call.arguments.first().is_some_and(is_lambda)
                    && (may_hold_functions || first.built_in_name() != Some("Callable"))
            }
            "map" | "filter" => required <= 1,
            "reduce" => required <= 2,
            "split" => !call.given(1).is_numeric(),
            _ => false,
        }
    }

    /// Whether only `tsc` vouches for the type of what a call gives.
    pub fn is_unchecked_builtin(&self, callee: &Expression, result: &Ty) -> Option<bool> {
        let object = match &callee.kind {
            ExpressionKind::Member { object, .. } => object,
            _ => callee,
        };
        match self.facts.symbol(callee) {
            Symbol::Library(builtin) => Some(match builtin.gives {
                Gives::Found => self.has_unchecked_elements(object),
                Gives::Itself => self.facts.is_unchecked(object),
                Gives::Numeric => !result.is_integer(),
                gives => gives.fixed().is_none(),
            }),
            Symbol::Engine(owner, method) if self.has_library() && owner.name == "Array" => {
                (method.name == "reduce" || method.name == "map" && result.has_element_type())
                    .then_some(true)
            }
            _ => None,
        }
    }

    /// `new Array(3)` takes its element type from the place that it goes into.
    pub fn constructed(&mut self, value: &Expression, slot: &Ty) -> Ty {
        let ty = self.infer(value);
        let is_open = ty == Ty::array(Ty::Variant)
            && self.facts.builtin(value).is_some_and(|builtin| builtin.name == "new");
        if !is_open || !matches!(slot, Ty::Array(_)) {
            return ty;
        }
        self.record(value.id, Symbol::Unresolved, slot.clone(), false);
        self.note_unchecked(value);
        slot.clone()
    }
}

/// Whether the arguments, whatever their types, ask for Godot's method.
fn is_godots_by_form(builtin: &Builtin, arguments: &[Expression]) -> bool {
    match (builtin.name, arguments) {
        ("slice", _) => !arguments.is_empty() && builtin.owner == Owner::Array,
        ("split", [_, limit]) => limit.as_integer() == Some(0),
        ("split", _) => true,
        ("stringify", [_, replacer, ..]) => !matches!(replacer.kind, ExpressionKind::Null),
        ("stringify", _) => true,
        _ => false,
    }
}
