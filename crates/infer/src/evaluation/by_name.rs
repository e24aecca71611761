//! Members that code reaches by their names alone.

use gdts_core_ir::Name;

use super::calls::Call;
use super::{Evaluation, Reflection, Seen};
use crate::cells::Cell;
use crate::value::Value;

/// The engine's methods that reach a member by its name, and the position of that name among their arguments.
fn by_name(method: &str) -> Option<(Reflection, usize)> {
    Some(match method {
        "call"
        | "call_deferred"
        | "callv"
        | "rpc"
        | "propagate_call"
        | "call_thread_safe"
        | "call_deferred_thread_group" => (Reflection::Methods, 0),
        "call_group" | "rpc_id" | "add_do_method" | "add_undo_method" => (Reflection::Methods, 1),
        "call_group_flags" => (Reflection::Methods, 2),
        "set"
        | "set_deferred"
        | "set_indexed"
        | "set_thread_safe"
        | "set_deferred_thread_group" => (Reflection::Fields, 0),
        "set_group" | "tween_property" | "add_do_property" | "add_undo_property" => {
            (Reflection::Fields, 1)
        }
        "set_group_flags" => (Reflection::Fields, 2),
        _ => return None,
    })
}

impl Evaluation<'_, '_> {
    pub fn pass_by_name(&mut self, name: &Name, given: &[Seen]) {
        for (position, seen) in given.iter().enumerate() {
            self.write(Cell::Argument(name.clone(), position), &seen.value.clone().unproven());
        }
    }

    /// `call("name", …)`, `set("name", …)` and their kin.
    pub fn reach_by_name(&mut self, owner: &Value, method: &str, call: &Call) {
        // These lists have the types.
        match method {
            "get_method_list" => self.reflect(Reflection::Methods, owner),
            "get_property_list" => self.reflect(Reflection::Fields, owner),
            _ => {}
        }
        let Some((reflection, position)) =
            by_name(method).filter(|(_, position)| *position < call.arguments.len())
        else {
            return;
        };
        let rest = &call.given[position + 1..];
        match (self.text_at(call, position), reflection, rest) {
            (None, ..) if position == 0 && method != "propagate_call" => {
                self.reflect(reflection, owner)
            }
            (None, ..) => self.reflect(reflection, &Value::open()),
            (Some(name), Reflection::Fields, [value, ..]) if position == 0 => {
                self.set_member(owner, &name, &value.value.clone().into())
            }
            (Some(name), Reflection::Fields, [value, ..]) => {
                self.write(Cell::Assigned(name), &value.value)
            }
            (Some(name), Reflection::Methods, _)
                if !matches!(method, "callv" | "propagate_call") =>
            {
                self.pass_by_name(&name, rest)
            }
            (Some(name), Reflection::Methods, _) => self.call_unseen(&name),
            _ => {}
        }
    }

    /// Methods of this name are given arguments that cannot be followed.
    pub fn call_unseen(&mut self, name: &Name) {
        let methods = self
            .program
            .classes_declaring(name)
            .iter()
            .filter_map(|class| self.program.own_member(*class, name));
        let count = methods
            .filter_map(|method| self.program.member(method).function())
            .map(|own| own.parameters.items.len())
            .max();
        self.pass_by_name(name, &vec![Value::open().into(); count.unwrap_or(0)]);
    }
}
