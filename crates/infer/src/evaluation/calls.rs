//! Calls: their arguments go to the parameters, and their values come from the results.

use gdts_core_ir::*;
use gdts_sema::{ClassId, MemberId, Symbol, Ty};

use super::{Evaluation, Seen, Slot};
use crate::cells::{self, Cell};
use crate::uses::Use;
use crate::value::{Atom, Value};

/// One call, with its arguments evaluated.
pub struct Call<'c> {
    pub id: NodeId,
    pub arguments: &'c [Expression],
    pub given: &'c [Seen],
    pub is_discarded: bool,
}

impl Evaluation<'_, '_> {
    fn given(&mut self, arguments: &[Expression]) -> Vec<Seen> {
        arguments.iter().map(|argument| self.expression(argument)).collect()
    }

    pub fn text_at(&self, call: &Call, position: usize) -> Option<Name> {
        self.constant_text(call.arguments.get(position)?).map(Name::from)
    }

    pub fn call(
        &mut self,
        whole: &Expression,
        callee: &Expression,
        arguments: &[Expression],
    ) -> Seen {
        let is_discarded = whole.id == self.discarded;
        let owner = match &callee.kind {
            ExpressionKind::Member { object, .. } => Some(self.expression(object)),
            _ => None,
        };
        let given = self.given(arguments);
        let call = Call { id: whole.id, arguments, given: &given, is_discarded };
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
            (_, _, Symbol::Member(method)) => self.method_call(method, &call),
            (ExpressionKind::Name(name), ..) if name == "new" => {
                self.initialize(self.program.member(self.unit.id).class, &given);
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
        match self.program.member_above(own.class, name) {
            Some(parent) => self.script_call(parent, &given),
            None => Value::of(self.facts.ty(whole)).into(),
        }
    }

    fn initialize(&mut self, class: ClassId, given: &[Seen]) {
        if let Some(init) = self.program.nearest_member(class, "_init") {
            self.pass(init, given);
        }
    }

    /// Gives arguments to a method or a signal.
    pub fn pass(&mut self, member: MemberId, given: &[Seen]) {
        let (routine, file) = (self.world.routine(member), self.world.file_of(member));
        let declared = self.program.member(member).node.map_or([].as_slice(), cells::parameters);
        let is_alone = self.world.family(member).len() == 1;
        for (position, seen) in given.iter().enumerate() {
            let own = declared.get(position).filter(|own| !own.is_rest);
            let stated = own.and_then(|own| self.world.stated(file, &own.variable));
            match (self.world.parameter(routine, position), stated) {
                // Nothing reads such a cell: the method has its annotation, and no other shares it.
                (Cell::Parameter(..), Some(stated @ Ty::Value(_)))
                    if is_alone && !self.world.is_proving =>
                {
                    self.pass_as(seen, stated);
                    self.escape(&seen.value);
                }
                (cell, _) => self.store(&Slot { cell, stated }, seen),
            }
        }
    }

    /// A caller that has no use for the result need not wait for it to grow.
    fn method_call(&mut self, method: MemberId, call: &Call) -> Seen {
        let is_function = self.program.member(method).function().is_some();
        if call.is_discarded
            && !self.world.is_proving
            && is_function
            && self.world.is_followed(method)
        {
            self.pass(method, call.given);
            return Seen::default();
        }
        self.script_call(method, call.given)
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
                        Some(own) => Seen { value: own.value.clone(), origins: [cell].into() },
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
                    Symbol::Member(method) => self.method_call(method, call),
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
                    self.initialize(class, call.given);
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
}
