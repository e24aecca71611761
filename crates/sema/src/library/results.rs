//! What the library's functions give.

use std::sync::Arc;

use gdts_core_ir::{Expression, ExpressionKind};

use super::calls::Call;
use super::{Gives, Owner};
use crate::body::Analyzer;
use crate::{Structure, Ty};

fn pair(key: Ty, value: Ty) -> Ty {
    Ty::Tuple([key, value].into())
}

fn record(values: Ty) -> Ty {
    Ty::Structure(Arc::new(Structure { rest: Some(values), ..Structure::default() }))
}

/// The key and the value of an entry.
fn halves(entry: &Ty) -> [Ty; 2] {
    [0, 1].map(|position| {
        Ty::union(entry.parts().iter().map(|part| match part {
            Ty::Tuple(parts) => parts.get(position).cloned().unwrap_or_default(),
            // A literal that nothing made a tuple.
            Ty::Array(element) if element.parts().len() == 1 => (**element).clone(),
            Ty::Array(element) if element.parts().len() == 2 => element.parts()[position].clone(),
            _ => Ty::Variant,
        }))
    })
}

impl Analyzer<'_, '_> {
    /// The elements of an array or a set, or the values of a map.
    pub(super) fn held(&self, container: &Ty) -> Ty {
        match container {
            Ty::Map(types) => types[1].clone(),
            _ => self.program.element(container),
        }
    }

    /// The elements that `Array.from` finds in a value.
    pub(super) fn listed(&self, source: &Ty) -> Ty {
        self.program.element(&source.erased())
    }

    pub(super) fn first_sum(&self, call: &Call) -> Ty {
        let first = call.stated.first().or(call.given.get(1)).cloned();
        first.filter(|ty| *ty != Ty::Null).unwrap_or_else(|| {
            if call.given.len() > 1 { Ty::Variant } else { self.held(&call.receiver) }
        })
    }

    /// One level less of arrays.
    fn flattened(&self, ty: &Ty) -> Ty {
        // An empty literal adds nothing.
        let is_telling = |part: &&Ty| ty.parts().len() == 1 || **part != Ty::array(Ty::Variant);
        Ty::union(ty.parts().iter().filter(is_telling).map(|part| match part.library_owner() {
            Some(Owner::Array) => self.listed(part),
            _ => part.clone(),
        }))
    }

    pub(super) fn library_result(&self, call: &Call) -> Ty {
        let held = || self.held(&call.receiver);
        match call.builtin.gives {
            Gives::Found => Ty::union([held(), Ty::Null]),
            Gives::Itself => call.receiver.clone(),
            Gives::Alike if call.builtin.name == "slice" => call.receiver.clone(),
            Gives::Alike => Ty::array(held()),
            Gives::NewArray => Ty::array(self.new_element(call)),
            Gives::Numeric => call.numeric_result(),
            Gives::Derived => self.derived(call),
            gives => gives.fixed().unwrap_or_default(),
        }
    }

    fn new_element(&self, call: &Call) -> Ty {
        let (held, first) = (self.held(&call.receiver), call.given(0));
        let [key, value] = match (&call.receiver, first.erased()) {
            (_, Ty::Dictionary(types)) if call.builtin.is_static => (*types).clone(),
            (_, Ty::Structure(structure)) if call.builtin.is_static => {
                [Ty::STRING, structure.values()]
            }
            (_, Ty::Meta(values)) if matches!(*values, Ty::Enum(_)) => [Ty::STRING, Ty::INT],
            _ if call.builtin.is_static => [Ty::STRING, self.listed(&first)],
            (Ty::Map(types), _) => (**types).clone(),
            (Ty::Set(_), _) => [held.clone(), held.clone()],
            _ => [Ty::INT, held.clone()],
        };
        let element = match (call.builtin.name, call.stated.last()) {
            ("keys", _) => key,
            ("values", _) => value,
            ("entries", _) => pair(key, value),
            ("new" | "of" | "from" | "map", Some(stated)) => stated.clone(),
            ("map", _) => call.returned(0),
            ("flatMap", _) => self.flattened(&call.returned(0)),
            ("from", _) if call.given.len() > 1 => call.returned(1),
            ("from", _) => self.listed(&first),
            ("new", _) if call.given.len() == 1 && first.is_numeric() => Ty::Variant,
            ("new" | "of", _) => Ty::union(call.given.iter().cloned()),
            ("concat", _) => Ty::union(
                [held].into_iter().chain(
                    call.given
                        .iter()
                        .map(|part| self.flattened(part))
                        .filter(|part| *part != Ty::Variant),
                ),
            ),
            _ => match call.arguments.first().map_or(Some(1), Expression::as_integer) {
                Some(depth @ 0..8) => (0..depth).fold(held, |ty, _| self.flattened(&ty)),
                _ => Ty::Variant,
            },
        };
        if matches!(element, Ty::Void | Ty::Null) { Ty::Variant } else { element }
    }

    fn derived(&self, call: &Call) -> Ty {
        let first = call.given(0);
        let stated = |position: usize, otherwise: Ty| {
            call.stated.get(position).cloned().unwrap_or(otherwise)
        };
        match (call.builtin.owner, call.builtin.name) {
            (Owner::Map, _) => {
                let [key, value] = halves(&self.listed(&first));
                Ty::map(stated(0, key), stated(1, value))
            }
            (Owner::Set, _) => Ty::Set(Arc::new(stated(0, self.listed(&first)))),
            (Owner::Promise, name) => {
                let results = match call.arguments.first().map(|tasks| &tasks.kind) {
                    Some(ExpressionKind::Array(tasks)) => Ty::Tuple(
                        tasks.items.iter().map(|task| settled(self.facts.ty(task))).collect(),
                    ),
                    _ => Ty::array(settled(&self.listed(&first))),
                };
                Ty::Promise(Arc::new(if name == "all" { results } else { self.listed(&results) }))
            }
            (_, "reduce" | "reduceRight") => match (self.first_sum(call), call.returned(0)) {
                (_, sum) if sum.is_dynamic() || sum.is_numeric() => sum,
                (first, sum) if first == Ty::array(Ty::Variant) => sum,
                (first, _) => first,
            },
            (_, "split") => Ty::Value("PackedStringArray"),
            (_, "parseInt") => Ty::INT,
            (_, "Number") => Ty::Number,
            (_, "fromEntries") => record(halves(&self.listed(&first))[1].clone()),
            _ => assigned(&call.given),
        }
    }
}

fn settled(task: &Ty) -> Ty {
    Ty::union(
        task.parts()
            .iter()
            .map(|part| Some(part.awaited()).filter(|ty| *ty != Ty::Void).unwrap_or(Ty::Null)),
    )
}

/// What `Object.assign` gives.
fn assigned(objects: &[Ty]) -> Ty {
    let mut merged = Structure::default();
    for object in objects.iter().rev() {
        match object {
            Ty::Structure(own) => {
                merged.properties.extend(own.properties.iter().cloned());
                merged.rest = merged.rest.or(own.rest.clone());
            }
            _ if matches!(objects[0], Ty::Structure(_)) => merged.rest = Some(Ty::Variant),
            _ => return objects[0].clone(),
        }
    }
    Ty::Structure(Arc::new(merged))
}

impl Call<'_> {
    fn numeric_result(&self) -> Ty {
        let are_integers = self.given.iter().all(Ty::is_integer);
        if self.builtin.name == "pow" {
            let exponent = self.arguments.get(1).and_then(Expression::as_integer);
            let is_whole = are_integers && exponent.is_some_and(|exponent| exponent >= 0);
            return if is_whole { Ty::INT } else { Ty::FLOAT };
        }
        match self.given.iter().all(Ty::is_numeric) {
            true if are_integers && !self.given.is_empty() => Ty::INT,
            true if self.given.contains(&Ty::FLOAT) => Ty::FLOAT,
            _ => Ty::Number,
        }
    }

    /// What Godot knows of the GDScript that the call becomes.
    pub fn as_godot_sees(&self, result: Ty) -> Ty {
        let is_plain = |argument: &Expression| {
            !matches!(argument.kind, ExpressionKind::Assertion { .. })
                && argument.argument_of("$spread").is_none()
        };
        let are_known =
            !self.given.iter().any(Ty::is_dynamic) && self.arguments.iter().all(is_plain);
        let count = if self.builtin.name == "abs" { 1 } else { 2 };
        match (self.builtin.gives, result) {
            // The separator is what `join` is called on.
            (Gives::Text, _) if self.builtin.name == "join" && !are_known => Ty::Variant,
            (Gives::Numeric, number)
                if are_known && self.given.len() == count && number != Ty::Number =>
            {
                number
            }
            (Gives::Alike | Gives::NewArray, _) => Ty::array(Ty::Variant),
            (Gives::Derived, Ty::Map(_)) => Ty::Map(Arc::default()),
            (Gives::Derived, Ty::Set(_)) => Ty::Set(Arc::default()),
            (gives, _) => gives.fixed().unwrap_or_default(),
        }
    }
}
