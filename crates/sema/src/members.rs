//! The members of a type, and the types of a script's members.

use std::sync::Arc;

use gdts_core_ir::{
    Block, Expression, ExpressionKind, Field, Member, MemberKind, Name, Type, TypeKind, Variable,
    each, names,
};
use gdts_godot_api::ApiType;
use rustc_hash::FxHashSet;

use crate::body::Analyzer;
use crate::{
    ClassId, EnumId, Language, MemberId, Parent, Place, Program, Role, Signature, Symbol, Ty,
};

impl Program<'_> {
    pub fn member_type(&self, member: MemberId) -> Ty {
        let info = self.member(member);
        let work_out = || match (info.role, info.node) {
            (Role::Class(class), _) => Ty::Script(class).meta(),
            (Role::Import(file), _) => Ty::Script(self.file_class(file)).meta(),
            (Role::Enum, _) => Ty::Enum(EnumId::Script(member)).meta(),
            // The first value of an enum without a name stands for the enum.
            (Role::EnumValue, Some(node)) => node
                .name()
                .and_then(|first| self.own_member(info.class, first))
                .map_or(Ty::INT, |first| Ty::Enum(EnumId::Script(first))),
            (_, None) => Ty::Variant,
            (_, Some(node)) => Analyzer::new(self, info.class, self.file_of(info.class).language)
                .declared_member(node),
        };
        info.ty.get(info.is_stated, work_out).unwrap_or_default()
    }

    /// A member that a class declares or inherits, from a script or from the engine.
    pub fn class_member(&self, class: ClassId, name: &str, is_call: bool) -> Option<Symbol> {
        self.nearest_member(class, name)
            .map(Symbol::Member)
            .or_else(|| self.engine_member(self.engine_base(class)?, name, is_call))
    }

    /// The member of the same name that a member's class inherits.
    pub fn inherited(&self, member: MemberId) -> Option<Symbol> {
        let info = self.member(member);
        match self.parent(info.class) {
            // What stands at the top of a base's file is another declaration, and gets another name.
            _ if names::from_file_level(&info.name).is_some() => None,
            Parent::Script(parent) => self.class_member(parent, &info.name, false),
            Parent::Engine(base) => self.engine_member(base, &info.name, false),
            Parent::Unknown => None,
        }
    }

    /// The engine's virtual method that a class's function of this name overrides.
    pub fn callback(&self, class: ClassId, name: &str) -> Option<&'static gdts_godot_api::Member> {
        match self.engine_member(self.engine_base(class)?, name, true)? {
            Symbol::Engine(_, method) if method.is_virtual() && name != "_init" => Some(method),
            _ => None,
        }
    }

    /// Whether a place is in a getter or a setter of the field. Godot goes by the function's name, so
    /// an override counts.
    pub fn is_in_accessor(&self, place: Place, field: MemberId) -> bool {
        place.member.is_some_and(|own| {
            let names_it = self.member(field).has_accessor(&self.member(own).name);
            own == field && place.in_accessor
                || names_it && self.extends(place.class, self.member(field).class)
        })
    }

    /// What `owner.name` refers to, and its type.
    pub fn access(&self, owner: &Ty, name: &str, is_call: bool) -> (Symbol, Ty) {
        let engine = |class: &str| self.engine_member(self.api.class(class)?, name, is_call);
        let symbol = match owner {
            Ty::Variant | Ty::Foreign | Ty::Unknown => return (Symbol::Unresolved, owner.clone()),
            Ty::Scene(_) => engine("PackedScene"),
            Ty::Map(_) | Ty::Set(_) => None,
            Ty::Tuple(_) | Ty::Parameter(..) | Ty::Folded(..) => {
                return self.access(&owner.erased(), name, is_call);
            }
            Ty::Applied(class, arguments) => {
                return self.instance_member(*class, arguments, name, is_call);
            }
            Ty::Union(_) => return self.union_member(owner, name, is_call),
            Ty::Structure(structure) => {
                match (
                    structure.property(name),
                    &structure.class,
                    engine("Dictionary").filter(|_| is_call),
                ) {
                    (None, Some(class), _) => return self.access(class, name, is_call),
                    (None, _, Some(method)) => Some(method),
                    (own, ..) => {
                        let ty = own.or(structure.rest.as_ref());
                        return (Symbol::Key, ty.cloned().unwrap_or(Ty::Unknown));
                    }
                }
            }
            Ty::Dictionary(types) if !is_call && engine("Dictionary").is_none() => {
                return (Symbol::Unresolved, types[1].clone());
            }
            Ty::Meta(instance) if name == "new" && is_call => {
                return (Symbol::Unresolved, self.constructor(instance));
            }
            Ty::Meta(instance) => match &**instance {
                Ty::Enum(enumeration) if !is_call => return self.enumerator(*enumeration, name),
                Ty::Enum(_) => engine("Dictionary"),
                Ty::Variant => {
                    self.api.globals().member(&format!("Variant.{name}")).map(Symbol::Global)
                }
                Ty::Script(class) => {
                    let own = self
                        .class_member(*class, name, is_call)
                        .filter(|own| !self.needs_instance(*own))
                        .or_else(|| self.exported(*class, name))
                        .or_else(|| self.class_member(*class, name, is_call));
                    own.filter(|own| !self.needs_instance(*own))
                        .or_else(|| engine("GDScript"))
                        .or(own)
                }
                other => return self.access(other, name, is_call),
            },
            Ty::Script(class) => return self.instance_member(*class, &[], name, is_call),
            Ty::Engine(class) => self.engine_member(class, name, is_call),
            Ty::Value("StringName") => engine("String"),
            _ => owner.built_in_name().and_then(engine),
        };
        self.found_in(owner, name, symbol)
    }

    fn instance_member(
        &self,
        class: ClassId,
        arguments: &[Ty],
        name: &str,
        is_call: bool,
    ) -> (Symbol, Ty) {
        let symbol = self.class_member(class, name, is_call);
        if let Some((owner, ty)) = self.ambient_field(class, name) {
            return (symbol.unwrap_or_default(), self.as_inherited(ty, owner, class, arguments));
        }
        match symbol {
            None if self.engine_base(class).is_none() => (Symbol::Unresolved, Ty::Foreign),
            None if let [own] = arguments
                && !self.is_generic(class) =>
            {
                self.access(own, name, is_call)
            }
            Some(symbol @ Symbol::Member(member)) => (
                symbol,
                self.as_inherited(
                    self.member_type(member),
                    self.member(member).class,
                    class,
                    arguments,
                ),
            ),
            _ => self.found_in(&Ty::Script(class), name, symbol),
        }
    }

    fn union_member(&self, union: &Ty, name: &str, is_call: bool) -> (Symbol, Ty) {
        let present = union.without_null();
        // `tsc` has let the code read the key, so it is of a member that has one.
        let lacks = |part: &&Ty| matches!(part, Ty::Structure(structure) if structure.property(name).is_none() && structure.rest.is_none());
        let has_key = !present.parts().iter().all(|part| lacks(&part));
        let parts = present.parts().iter().filter(|part| !(has_key && lacks(part)));
        let (symbols, types): (Vec<_>, Vec<_>) =
            parts.map(|part| self.access(part, name, is_call)).unzip();
        let symbol = symbols
            .into_iter()
            .reduce(|first, other| if other == Symbol::Unresolved { other } else { first });
        (symbol.unwrap_or_default(), Ty::union(types))
    }

    fn found_in(&self, owner: &Ty, name: &str, symbol: Option<Symbol>) -> (Symbol, Ty) {
        match symbol {
            Some(symbol @ Symbol::Engine(_, member)) => (
                symbol,
                checked_method(owner, name)
                    .unwrap_or_else(|| self.engine_member_type(owner, member)),
            ),
            Some(symbol) => (symbol, self.symbol_type(symbol)),
            None => (Symbol::Unresolved, Ty::Variant),
        }
    }

    fn constructor(&self, instance: &Ty) -> Ty {
        let init = match instance {
            Ty::Script(class) if self.engine_base(*class).is_none() => {
                return Ty::function(instance.clone());
            }
            Ty::Script(class) => self
                .namesakes(*class, "_init")
                .find(|init| self.is_constructor(*init))
                .map(|init| {
                    self.as_inherited(self.member_type(init), self.member(init).class, *class, &[])
                }),
            Ty::Engine(_) => None,
            _ => return Ty::function(instance.clone()),
        };
        let init = init.as_ref().and_then(Ty::signature);
        let mut signature =
            Signature { returns: instance.clone(), ..init.cloned().unwrap_or_default() };
        if let Ty::Script(class) = instance
            && let Some(types) = self.class_types(*class)
        {
            let open = |name: &Name| Ty::Parameter(name.clone().into(), Arc::new(Ty::Unknown));
            signature.returns = Ty::applied(*class, types.parameters.iter().map(open).collect());
            Arc::make_mut(signature.details.get_or_insert_default())
                .type_parameters
                .clone_from(&types.parameters);
        }
        Ty::Function(Arc::new(signature))
    }

    /// An `_init` that TypeScript has as a plain method does not count.
    pub fn is_constructor(&self, init: MemberId) -> bool {
        self.member(init).function().is_some_and(gdts_core_ir::Function::is_constructor)
    }

    /// What TypeScript calls a member. It has a `$` if TypeScript reserves its name, or would not
    /// let it hide the engine's member of that name, as GDScript does.
    pub fn typescript_member_name(&self, member: MemberId) -> Name {
        let info = self.member(member);
        if let Some(name) = self.plain_name(member) {
            return name.into();
        }
        if info.role.is_constant() {
            let file = self.file_of(info.class);
            let hidden = || {
                self.engine_member(self.engine_base(info.class)?, &info.name, false)
                    .filter(|hidden| !self.needs_instance(*hidden))
            };
            return match (file.language, info.node.and_then(Member::name)) {
                _ if info.role == Role::EnumValue => names::typescript_member_name(&info.name),
                (Language::TypeScript, Some(declared)) => declared.clone(),
                _ if file.typescript.is_some() && hidden().is_some() => names::escape(&info.name),
                _ => names::typescript_member_name(&info.name),
            };
        }
        let top = self.topmost_member(info.class, &info.name).unwrap_or(member);
        let top_info = self.member(top);
        if self.file_of(top_info.class).language == Language::TypeScript {
            return top_info.node.and_then(|node| node.name()).unwrap_or(&info.name).clone();
        }
        // A class is a function to `tsc`, and has these already.
        if matches!(&*info.name, "name" | "length" | "caller" | "arguments" | "prototype")
            && !top_info.role.needs_instance()
            && self.file_of(top_info.class).typescript.is_some()
        {
            return names::escape(&info.name);
        }
        let hidden = self
            .engine_base(info.class)
            .and_then(|base| self.engine_member(base, &info.name, false));
        let Some(Symbol::Engine(_, hidden)) = hidden.filter(|_| top_info.role.needs_instance())
        else {
            return info.name.clone();
        };
        let fits = match (top_info.role, self.engine_member_type(&Ty::Variant, hidden)) {
            (Role::Method { .. }, Ty::Function(_)) if hidden.is_virtual() => true,
            (Role::Method { .. }, Ty::Function(slot))
                if hidden.result != ApiType::Named("@Self") =>
            {
                self.fits(
                    &self.member_type(top),
                    &Ty::Function(Arc::new(Signature { is_callback: true, ..(*slot).clone() })),
                )
            }
            _ => false,
        };
        if fits { info.name.clone() } else { names::escape(&info.name) }
    }

    pub fn needs_instance(&self, symbol: Symbol) -> bool {
        use gdts_godot_api::MemberKind::{Method, Property, Signal};
        match symbol {
            Symbol::Member(member) => self.member(member).role.needs_instance(),
            Symbol::Engine(_, member) => matches!(member.kind, Property | Method | Signal),
            _ => false,
        }
    }

    fn enumerator(&self, enumeration: EnumId, name: &str) -> (Symbol, Ty) {
        let symbol = match enumeration {
            EnumId::Script(member) if self.member(member).has_value(name) => Symbol::Enumerator,
            EnumId::Script(_) => return (Symbol::Unresolved, Ty::Variant),
            EnumId::Engine(full_name) => {
                let global = self
                    .api
                    .globals()
                    .member(name)
                    .filter(|value| value.result == ApiType::Enum(full_name));
                global.map_or(Symbol::Enumerator, Symbol::Global)
            }
        };
        (symbol, Ty::Enum(enumeration))
    }
}

/// The methods of a function or a signal whose types follow from its parameters.
fn checked_method(owner: &Ty, name: &str) -> Option<Ty> {
    let signature = match (owner, name) {
        (Ty::Function(_), "call") => return Some(owner.clone()),
        (Ty::Function(signature), "call_deferred") => {
            Signature { returns: Ty::Void, ..(**signature).clone() }
        }
        (Ty::Signal(parameters), "emit") => Signature::fixed(parameters.to_vec(), Ty::Void),
        (Ty::Signal(parameters), "connect") => Signature {
            required: 1,
            ..Signature::fixed(vec![Signature::callback(parameters.to_vec()), Ty::INT], Ty::INT)
        },
        _ => return None,
    };
    Some(Ty::Function(Arc::new(signature)))
}

/// Whether a member's annotations and literals say all about its type, so that no other member's has a part in it.
pub(crate) fn states_its_type(member: &Member, aliases: &FxHashSet<&str>) -> bool {
    fn is_plain(written: &Type, aliases: &FxHashSet<&str>) -> bool {
        let are_plain = |parts: &[Type]| parts.iter().all(|part| is_plain(part, aliases));
        match &written.kind {
            TypeKind::Named { path, arguments } => {
                are_plain(arguments) && !path.iter().any(|name| aliases.contains(name.as_str()))
            }
            TypeKind::Union(parts) => are_plain(parts),
            TypeKind::Promise(inner) | TypeKind::Nullable(inner) | TypeKind::Erased(inner) => {
                is_plain(inner, aliases)
            }
            kind => {
                matches!(kind, TypeKind::Void | TypeKind::Any | TypeKind::Null | TypeKind::Number)
            }
        }
    }
    let is_named = |written: &Type| is_plain(written, aliases);
    let is_stated = |variable: &Variable| {
        use ExpressionKind::{
            Array, Assertion, Binary, Bool, Dictionary, Null, Number, Text, Unary,
        };
        let asks = |part: &Expression| match &part.kind {
            Null
            | Bool(_)
            | Number { .. }
            | Text { .. }
            | Array(_)
            | Dictionary { .. }
            | Unary { .. }
            | Binary { .. } => false,
            Assertion { target, .. } => !target.as_deref().is_none_or(is_named),
            _ => true,
        };
        let is_literal = |value: &Expression| !each::any(value, asks);
        match variable.declared.as_ref().filter(|_| !variable.is_inferred) {
            Some(declared) => is_named(declared),
            None => variable.declared.is_none() && variable.value.iter().all(is_literal),
        }
    };
    match &member.kind {
        MemberKind::Function(function) => {
            let gives_nothing = || !function.body.as_ref().is_some_and(Block::returns_value);
            function.parameters.items.iter().all(|parameter| is_stated(&parameter.variable))
                && function.returns.as_ref().map_or_else(gives_nothing, is_named)
        }
        // A getter may give it its type.
        MemberKind::Field(field) if !field.accessors.items.is_empty() => {
            field.variable.declared.is_some() && is_stated(&field.variable)
        }
        MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) => {
            is_stated(variable)
        }
        _ => false,
    }
}
