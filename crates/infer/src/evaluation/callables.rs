//! Functions and signals as values.

use gdts_core_ir::Parameter;
use gdts_sema::Ty;

use super::{Evaluation, Seen, Slot};
use crate::cells::{self, Cell, Routine};
use crate::value::{Atom, Callee, Value};

impl Evaluation<'_, '_> {
    /// Calls a value.
    pub fn invoke(&mut self, function: &Value, given: &[Seen]) -> Value {
        let mut result = function.emptied().unproven();
        for atom in function.present() {
            match atom {
                Atom::Function(Callee { routine, count }) => {
                    for (position, seen) in given.iter().enumerate().take(*count) {
                        self.feed(self.world.parameter(*routine, position), &seen.value);
                    }
                    result.join(&self.read(&self.world.result(*routine)));
                }
                _ => result.join(&Value::open()),
            }
        }
        result
    }

    /// `bind` gives the last parameters.
    pub fn bind(&mut self, function: &Value, given: &[Seen]) -> Value {
        let mut bound = Value::default();
        for atom in function.present() {
            match atom {
                Atom::Function(Callee { routine, count }) if *count >= given.len() => {
                    let count = count - given.len();
                    (count..).zip(given).for_each(|(position, seen)| {
                        self.feed(self.world.parameter(*routine, position), &seen.value)
                    });
                    bound.add(Atom::Function(Callee { routine: *routine, count }));
                }
                _ => bound.add(Atom::Plain(Ty::Value("Callable"))),
            }
        }
        bound
    }

    pub fn signal_call(&mut self, signal: &Atom, method: &str, given: &[Seen]) {
        let emitted: Vec<Seen> = match (signal, method) {
            (Atom::Signal(signal), "emit") => return self.pass(*signal, given),
            (Atom::Plain(Ty::Signal(parameters)), "emit") => {
                return given
                    .iter()
                    .zip(parameters.iter())
                    .for_each(|(seen, slot)| self.pass_as(seen, slot));
            }
            _ => match self.emitted(signal) {
                Some(emitted) => emitted.into_iter().map(Seen::from).collect(),
                None => return given.iter().for_each(|seen| self.escape(&seen.value)),
            },
        };
        given.iter().take(1).for_each(|handler| drop(self.invoke(&handler.value, &emitted)));
    }

    /// What a signal gives its handlers, if that is known.
    pub fn emitted(&mut self, signal: &Atom) -> Option<Vec<Value>> {
        match signal {
            Atom::Signal(signal) => {
                let (file, node) =
                    (self.world.file_of(*signal), self.program.member(*signal).node?);
                let load = |(position, own): (usize, &Parameter)| {
                    let cell = Cell::Parameter(Routine::Member(*signal), position);
                    self.load(&Slot { cell, stated: self.world.stated(file, &own.variable) }).value
                };
                Some(cells::parameters(node).iter().enumerate().map(load).collect())
            }
            Atom::Plain(Ty::Signal(parameters)) => Some(parameters.iter().map(Value::of).collect()),
            _ => None,
        }
    }
}
