//! A method and its overrides. They have one signature, so a place in it is open only if it is so in each.

use gdts_core_ir::Function;
use gdts_sema::MemberId;

use crate::cells::is_stated;

#[derive(Default)]
pub struct Family {
    pub methods: Vec<MemberId>,
    pub states_result: bool,
    /// By position, whether some method states the parameter's type.
    stated: Vec<bool>,
    /// The first position at which some method takes all the other arguments.
    rest: Option<usize>,
}

impl Family {
    pub fn add(&mut self, method: MemberId, function: &Function) {
        let parameters = &function.parameters.items;
        self.methods.push(method);
        self.states_result |= function.returns.is_some();
        self.stated.resize(self.stated.len().max(parameters.len()), false);
        for (stated, parameter) in self.stated.iter_mut().zip(parameters) {
            *stated |= is_stated(&parameter.variable);
        }
        self.rest =
            self.rest.into_iter().chain(parameters.iter().position(|own| own.is_rest)).min();
    }

    pub fn is_open_at(&self, position: usize) -> bool {
        self.stated.get(position) != Some(&true) && self.rest.is_none_or(|rest| position < rest)
    }
}
