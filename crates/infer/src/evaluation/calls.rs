//! Calls: their arguments go to the parameters, and their values come from the results.

use gdts_core_ir::*;
use gdts_godot_api as api;
use gdts_sema::{ClassId, MemberId, Symbol, Ty};

use super::{Evaluation, Reflection, Seen, Slot};
use crate::cells::{self, Cell, Routine};
use crate::uses::Use;
use crate::value::{Atom, Callee, Value};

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

/// One call, with its arguments evaluated.
struct Call<'c> {
    id: NodeId,
    arguments: &'c [Expression],
    given: &'c [Seen],
}

impl Evaluation<'_, '_> {
    fn given(&mut self, arguments: &[Expression]) -> Vec<Seen> {
        arguments.iter().map(|argument| self.expression(argument)).collect()
    }

    fn text_at(&self, call: &Call, position: usize) -> Option<Name> {
        self.constant_text(call.arguments.get(position)?).map(Name::from)
    }

    pub fn call(
        &mut self,
        whole: &Expression,
        callee: &Expression,
        arguments: &[Expression],
    ) -> Seen {
        let owner = match &callee.kind {
            ExpressionKind::Member { object, .. } => Some(self.expression(object)),
            _ => None,
        };
        let given = self.given(arguments);
        let call = Call { id: whole.id, arguments, given: &given };
        match (&callee.kind, owner, self.facts.symbol(callee)) {
            (ExpressionKind::Member { object, name, .. }, Some(owner), _) => {
                self.note_member(callee, &owner, name, Some(arguments.len()));
                if matches!(
                    name.as_str(),
                    "has_method" | "has_signal" | "is_class" | "is_in_group" | "has_meta"
                ) {
                    self.note(&owner, Use::TypeTest);
                }
                match self.text_at(&call, 0).filter(|_| object.is_this() && name == "get_node") {
                    Some(path) => self.own_node(&path).into(),
                    None => self.method(&owner.value, name, &call),
                }
            }
            (_, _, Symbol::Global(function)) => self.global(whole, function, &call).into(),
            (_, _, Symbol::EngineClass(class)) => self.construct(class, &call).into(),
            (_, _, Symbol::Member(method)) => self.script_call(method, &given),
            (ExpressionKind::Name(name), ..) if name == "new" => {
                self.initialize(self.program.member(self.unit.id).class, 0, &given);
                self.this().into()
            }
            (ExpressionKind::Name(name), ..) => match self
                .text_at(&call, 0)
                .filter(|_| name.starts_with("get_node") && arguments.len() == 1)
            {
                Some(path) if name == "get_node" => self.own_node(&path).into(),
                Some(path) => self.own_node(&path).with(&Value::atom(Atom::Unset)).into(),
                None => self.method(&self.this(), name, &call),
            },
            _ => Value::open().into(),
        }
    }

    pub fn super_call(
        &mut self,
        whole: &Expression,
        method: Option<&Name>,
        arguments: &[Expression],
    ) -> Seen {
        let (given, own) = (self.given(arguments), self.program.member(self.unit.id));
        let name = method.unwrap_or(&own.name);
        match self
            .program
            .lineage(own.class)
            .skip(1)
            .find_map(|class| self.program.own_member(class, name))
        {
            Some(parent) => self.script_call(parent, &given),
            None => Value::of(self.facts.ty(whole)).into(),
        }
    }

    fn initialize(&mut self, class: ClassId, skipped: usize, given: &[Seen]) {
        if let Some(init) = self
            .program
            .lineage(class)
            .skip(skipped)
            .find_map(|class| self.program.own_member(class, "_init"))
        {
            self.pass(init, given);
        }
    }

    /// Gives arguments to a method or a signal.
    fn pass(&mut self, member: MemberId, given: &[Seen]) {
        let (routine, file) = (self.world.routine(member), self.world.file_of(member));
        let declared = self.program.member(member).node.map_or([].as_slice(), cells::parameters);
        for (position, seen) in given.iter().enumerate() {
            let own = declared.get(position).filter(|own| !own.is_rest);
            let stated = own.and_then(|own| self.world.stated(file, &own.variable));
            self.store(&Slot { cell: self.world.parameter(routine, position), stated }, seen);
        }
    }

    fn script_call(&mut self, method: MemberId, given: &[Seen]) -> Seen {
        self.pass(method, given);
        let ty = self.program.member_type(method);
        match self.program.member(method).function().filter(|_| self.world.is_followed(method)) {
            Some(function) => {
                let stated = self.world.stated_result(self.world.file_of(method), function);
                let cell = self.world.result(self.world.routine(method));
                let mut seen =
                    match self.world.echoed(method).and_then(|position| given.get(position)) {
                        // Each caller gets back what it gave, whatever the others do.
                        Some(own) => Seen { value: own.value.clone(), origins: vec![cell] },
                        None => self.load(&Slot { cell, stated }),
                    };
                // Only `await` gets a coroutine's value for certain.
                if self.world.is_proving && function.body.as_ref().is_some_and(Block::awaits) {
                    seen.value.add(Atom::Plain(Ty::Promise(Ty::Variant.into())));
                }
                seen
            }
            None => {
                given.iter().for_each(|seen| self.escape(&seen.value));
                let signature = ty.signature();
                for (seen, slot) in
                    given.iter().zip(signature.iter().flat_map(|own| &own.parameters))
                {
                    self.pass_as(seen, slot);
                }
                Value::of(signature.map_or(&Ty::Variant, |own| &own.returns)).unproven().into()
            }
        }
    }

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

    fn method(&mut self, owner: &Value, name: &Name, call: &Call) -> Seen {
        let mut seen = Seen::from(owner.emptied());
        if owner.is_open {
            seen.value = self.unknown_method(owner, name, call);
        }
        for ty in self.owners(owner, name, true) {
            let own = owner.known().filtered(|atom| atom.ty().as_ref() == Some(&ty));
            if name == "new" {
                seen.value.join(&self.instance(&ty, call));
                continue;
            }
            if let Some(result) = self.special_call(&ty, &own, name, call) {
                seen.join(result);
                continue;
            }
            for (symbol, function) in self.members(&ty, name, true) {
                seen.join(match symbol {
                    Symbol::Member(method) => self.script_call(method, call.given),
                    Symbol::Engine(class, method) => {
                        self.engine_call(&own, class, method, &function, call).into()
                    }
                    _ => self.unknown_method(&Value::open(), name, call).into(),
                });
            }
        }
        seen
    }

    fn instance(&mut self, class: &Ty, call: &Call) -> Value {
        match class {
            Ty::Meta(instance) => {
                if let Ty::Script(class) = **instance {
                    self.initialize(class, 0, call.given);
                }
                Value::of(instance)
            }
            _ => self.unknown_method(&Value::open(), &"new".into(), call),
        }
    }

    /// Any method of the name may be meant.
    fn unknown_method(&mut self, owner: &Value, name: &Name, call: &Call) -> Value {
        self.reach_by_name(owner, name, call);
        if let Some(method) = self.only_member(name) {
            return self.script_call(method, call.given).value.unproven();
        }
        let name = if name == "new" { &"_init".into() } else { name };
        // Constructors have nothing in common, so that only doubt is passed on.
        if self.world.is_proving || name != "_init" {
            self.pass_by_name(name, call.given);
        }
        match self.text_at(call, 0).filter(|_| {
            matches!(
                name.as_str(),
                "find_child" | "find_parent" | "get_node" | "add_to_group" | "get_nodes_in_group"
            )
        }) {
            Some(text) if !self.world.is_proving => self
                .node_call(call.id, &Value::open(), name, Some(&text), call.given)
                .unwrap_or_else(Value::open),
            _ => self.agreed_result(name),
        }
    }

    /// What a method gives that only the engine has, if all of its name give the same.
    fn agreed_result(&self, name: &str) -> Value {
        let classes = self.program.api.classes_declaring(name);
        let mut results =
            classes.filter_map(|class| class.method(name)).map(|method| method.result);
        let first = results.next().filter(|first| results.all(|other| other == *first));
        match first
            .filter(|_| self.program.classes_declaring(name).is_empty() && !self.world.is_proving)
        {
            Some(result) => Value::of(&self.program.engine_type(result)).unproven(),
            None => Value::open(),
        }
    }

    fn pass_by_name(&mut self, name: &Name, given: &[Seen]) {
        for (position, seen) in given.iter().enumerate() {
            self.write(Cell::Argument(name.clone(), position), &seen.value.clone().unproven());
        }
    }

    /// `call("name", …)`, `set("name", …)` and their kin.
    fn reach_by_name(&mut self, owner: &Value, method: &str, call: &Call) {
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
    fn call_unseen(&mut self, name: &Name) {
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

    /// The methods of containers, functions and signals, which move values.
    fn special_call(&mut self, ty: &Ty, own: &Value, name: &str, call: &Call) -> Option<Seen> {
        let value = match (ty, name, call.given) {
            (Ty::Array(_) | Ty::Dictionary(_), ..) => {
                let key = self.text_at(call, 0);
                return self.container_call(call.id, own, name, key.as_deref(), call.given);
            }
            (Ty::Scene(root), "instantiate", _) if !self.world.is_proving => Value::of(root),
            (Ty::Value("Callable"), "call", given) => self.invoke(own, given),
            (Ty::Value("Callable"), "call_deferred", given) => {
                self.invoke(own, given);
                Value::of(&Ty::Void)
            }
            (Ty::Value("Callable"), "bind", given) => self.bind(own, given),
            (Ty::Value("Callable"), "unbind", _) => own.clone(),
            (Ty::Value("Callable"), "callv" | "bindv" | "rpc" | "rpc_id", _) => {
                self.escape(own);
                return None;
            }
            (Ty::Function(signature), "call" | "call_deferred", given) => {
                given
                    .iter()
                    .zip(&signature.parameters)
                    .for_each(|(seen, slot)| self.pass_as(seen, slot));
                Value::of(&signature.returns).unproven()
            }
            (Ty::Value("Signal") | Ty::Signal(_), "emit" | "connect", given) => {
                own.present().for_each(|signal| self.signal_call(signal, name, given));
                Value::of(if name == "emit" { &Ty::Void } else { &Ty::INT })
            }
            (Ty::Value("Signal") | Ty::Signal(_), "disconnect", _) => Value::of(&Ty::Void),
            (Ty::Value("Signal") | Ty::Signal(_), "is_connected", _) => Value::of(&Ty::BOOL),
            _ => return None,
        };
        Some(value.into())
    }

    /// `bind` gives the last parameters.
    fn bind(&mut self, function: &Value, given: &[Seen]) -> Value {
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

    fn signal_call(&mut self, signal: &Atom, method: &str, given: &[Seen]) {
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

    fn engine_call(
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

    fn construct(&mut self, class: &'static api::Class, call: &Call) -> Value {
        call.given.iter().for_each(|seen| self.escape(&seen.value));
        let constructors =
            class.members().iter().filter(|member| member.kind == api::MemberKind::Constructor);
        let signatures =
            constructors.map(|member| self.program.engine_signature(&Ty::Variant, member));
        let fitting: Vec<_> =
            signatures.filter(|signature| signature.takes(call.given.len())).collect();
        if let [only] = fitting.as_slice() {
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
            self.suspect_unless(
                fitting
                    .iter()
                    .any(|signature| call.given.iter().zip(&signature.parameters).all(takes)),
            );
        }
        if let ("Callable", [object, _]) = (class.name, call.given) {
            match self.text_at(call, 1) {
                Some(name) => self.call_unseen(&name),
                None => self.reflect(Reflection::Methods, &object.value),
            }
        }
        Value::of(&self.program.instance(class))
    }

    fn global(&mut self, whole: &Expression, function: &'static api::Member, call: &Call) -> Value {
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
                self.suspect_unless(
                    measured
                        .value
                        .types()
                        .iter()
                        .all(|ty| ty.is_container() || ty.is_text() || ty.is_packed()),
                );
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
