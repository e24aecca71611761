//! Calls of the engine's methods, constructors and functions.

use gdts_core_ir::*;
use gdts_godot_api as api;
use gdts_sema::{Symbol, Ty};
use smallvec::SmallVec;

use super::calls::Call;
use super::{Evaluation, Reflection, Seen};
use crate::uses::Use;
use crate::value::Value;

fn takes(member: &api::Member, count: usize) -> bool {
    let required = member.parameters().filter(|parameter| !parameter.is_optional).count();
    count >= required && (member.is_variadic() || count <= member.parameters().count())
}

impl Evaluation<'_, '_> {
    pub fn engine_call(
        &mut self,
        own: &Value,
        class: &api::Class,
        method: &api::Member,
        function: &Ty,
        call: &Call,
    ) -> Value {
        let name = self.text_at(call, 0);
        // `emit_signal("died", …)` is `died.emit(…)`.
        if let (Some(signal), "Object", "emit_signal" | "connect" | "disconnect" | "is_connected") =
            (&name, class.name, method.name)
        {
            let signals = self.get_member(own, signal).value;
            if matches!(method.name, "emit_signal" | "connect") {
                let method = method.name.trim_end_matches("_signal");
                signals
                    .present()
                    .for_each(|signal| self.signal_call(signal, method, &call.given[1..]));
            }
            return Value::of(&self.program.engine_type(method.result));
        }
        if (class.name, method.name, &name) == ("Object", "get", &None) {
            self.reflect(Reflection::Methods, own);
        }
        if !class.is_value {
            self.reach_by_name(own, method.name, call);
        }
        let result = self.signature_call(function, call.given);
        match (class.name, method.name) {
            ("Node" | "SceneTree", _) if !self.world.is_proving => self
                .node_call(call.id, own, method.name, name.as_deref(), call.given)
                .unwrap_or(result),
            ("PackedScene", "instantiate") => {
                Value::of(&self.program.engine_type(api::ApiType::Named("Node")))
            }
            _ if method.is_generic() => result.unproven(),
            _ => result,
        }
    }

    fn signature_call(&mut self, function: &Ty, given: &[Seen]) -> Value {
        given.iter().for_each(|seen| self.escape(&seen.value));
        let Some(signature) = function.signature() else { return Value::open() };
        given.iter().zip(&signature.parameters).for_each(|(seen, slot)| self.pass_as(seen, slot));
        Value::of(&signature.returns)
    }

    pub fn construct(&mut self, class: &'static api::Class, call: &Call) -> Value {
        call.given.iter().for_each(|seen| self.escape(&seen.value));
        let constructors =
            class.members().iter().filter(|member| member.kind == api::MemberKind::Constructor);
        let (program, count) = (self.program, call.given.len());
        let fitting: SmallVec<[_; 4]> =
            constructors.filter(|member| takes(member, count)).collect();
        let signature = |member: &api::Member| program.engine_signature(&Ty::Variant, member);
        if let [only] = fitting.as_slice() {
            let only = signature(only);
            call.given
                .iter()
                .zip(&only.parameters)
                .for_each(|(seen, slot)| self.pass_as(seen, slot));
        } else if self.world.is_proving {
            let takes = |(seen, slot): (&Seen, &Ty)| {
                seen.value.types().iter().all(|ty| {
                    slot.parts().first() == Some(ty)
                        || ty.is_numeric() && slot.parts().first().is_some_and(Ty::is_numeric)
                })
            };
            self.suspect_unless(|_| {
                fitting
                    .iter()
                    .any(|member| call.given.iter().zip(&signature(member).parameters).all(takes))
            });
        }
        if let ("Callable", [object, _]) = (class.name, call.given) {
            match self.text_at(call, 1) {
                Some(name) => self.call_unseen(&name),
                None => self.reflect(Reflection::Methods, &object.value),
            }
        }
        Value::of(&self.program.instance(class))
    }

    pub fn global(
        &mut self,
        whole: &Expression,
        function: &'static api::Member,
        call: &Call,
    ) -> Value {
        let result = self.signature_call(
            &self.program.symbol_type(Symbol::Global(function)),
            if function.name == "assert" { &[] } else { call.given },
        );
        let numbers = |given: &[Seen]| {
            let all = given.iter().fold(Value::default(), |all, seen| all.with(&seen.value));
            all.types().iter().fold(all.emptied(), |all, ty| {
                all.with(&Value::of(if ty.is_integer() { &Ty::INT } else { ty }))
            })
        };
        match (function.name, call.given) {
            ("min" | "max" | "clamp", given) => {
                let all = numbers(given);
                // They take only numbers beside a number.
                if all.is_open && all.types().iter().any(Ty::is_numeric) {
                    Value::of(&Ty::Number).unproven()
                } else {
                    all
                }
            }
            ("abs" | "sign" | "floor" | "ceil" | "round", given) => numbers(given),
            ("lerp", [from, ..]) => {
                let from = numbers(std::slice::from_ref(from));
                from.types().iter().fold(from.emptied().unproven(), |all, ty| {
                    all.with(&Value::of(if ty.is_numeric() { &Ty::FLOAT } else { ty }))
                })
            }
            ("typeof" | "is_instance_of", [tested, ..]) => {
                self.note(tested, Use::TypeTest);
                result
            }
            ("range", given) => {
                given.iter().for_each(|seen| self.pass_as(seen, &Ty::INT));
                Value::of(&Ty::array(Ty::INT))
            }
            ("len", [measured]) => {
                self.suspect_unless(|_| {
                    measured
                        .value
                        .types()
                        .iter()
                        .all(|ty| ty.is_container() || ty.is_text() || ty.is_packed())
                });
                result
            }
            ("preload", _) => Value::of(self.facts.ty(whole)),
            ("load", _) => {
                let path = self
                    .text_at(call, 0)
                    .and_then(|path| self.program.settings.resolve_loaded(&path));
                let loaded = path.and_then(|path| self.program.resource_type(&path));
                loaded.map_or(result, |loaded| Value::of(&loaded)).unproven()
            }
            _ => result,
        }
    }
}
