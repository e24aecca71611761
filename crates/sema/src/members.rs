//! The members of a type, and the types of a script's members.

use gdts_core_ir::MemberKind;
use gdts_godot_api::ApiType;

use crate::body::Analyzer;
use crate::{ClassId, EnumId, MemberId, Program, Role, Symbol, Ty};

impl Program<'_> {
    pub fn member_type(&self, member: MemberId) -> Ty {
        let info = self.member(member);
        let work_out = || match (info.role, info.node) {
            (Role::Class(class), _) => Ty::Script(class).meta(),
            (Role::Import(file), _) => Ty::Script(self.file_class(file)).meta(),
            (Role::Enum, _) => Ty::Enum(EnumId::Script(member)).meta(),
            (Role::Signal, _) => Ty::Value("Signal"),
            (Role::EnumValue, _) | (_, None) => Ty::INT,
            (_, Some(node)) => Analyzer::declared_member(self, info.class, node),
        };
        info.ty.get(work_out).unwrap_or_default()
    }

    /// A member that a class declares or inherits, from a script or from the engine.
    pub fn class_member(&self, class: ClassId, name: &str, is_call: bool) -> Option<Symbol> {
        let declared = self.lineage(class).find_map(|owner| self.own_member(owner, name));
        declared
            .map(Symbol::Member)
            .or_else(|| self.engine_member(self.engine_base(class)?, name, is_call))
    }

    /// What `owner.name` refers to, and its type.
    pub fn access(&self, owner: &Ty, name: &str, is_call: bool) -> (Symbol, Ty) {
        let engine = |class: &str| self.engine_member(self.api.class(class)?, name, is_call);
        let symbol = match owner {
            Ty::Variant | Ty::Foreign | Ty::Unknown => return (Symbol::Unresolved, owner.clone()),
            Ty::Union(_) => {
                let present = owner.without_null();
                let found: Vec<_> =
                    present.parts().iter().map(|part| self.access(part, name, is_call)).collect();
                return (
                    found.first().map(|first| first.0).unwrap_or_default(),
                    Ty::union(found.into_iter().map(|one| one.1)),
                );
            }
            Ty::Structure(structure) => {
                let own =
                    structure.properties.iter().find(|(key, _)| key == name).map(|(_, ty)| ty);
                match (own, engine("Dictionary").filter(|_| is_call)) {
                    (None, Some(method)) => Some(method),
                    _ => {
                        return (
                            Symbol::Key,
                            own.or(structure.rest.as_ref()).cloned().unwrap_or_default(),
                        );
                    }
                }
            }
            Ty::Dictionary(types) if !is_call && engine("Dictionary").is_none() => {
                return (Symbol::Unresolved, types[1].clone());
            }
            Ty::Meta(instance) if name == "new" && is_call => {
                return (Symbol::Unresolved, Ty::Function(instance.clone()));
            }
            Ty::Meta(instance) => match &**instance {
                Ty::Enum(enumeration) if !is_call => return self.enumerator(*enumeration, name),
                Ty::Enum(_) => engine("Dictionary"),
                Ty::Variant => {
                    self.api.globals().member(&format!("Variant.{name}")).map(Symbol::Global)
                }
                Ty::Script(class) => {
                    let own = self.class_member(*class, name, is_call);
                    own.filter(|own| !self.needs_instance(*own))
                        .or_else(|| engine("GDScript"))
                        .or(own)
                }
                other => return self.access(other, name, is_call),
            },
            Ty::Script(class) => match self.class_member(*class, name, is_call) {
                None if self.engine_base(*class).is_none() => {
                    return (Symbol::Unresolved, Ty::Foreign);
                }
                found => found,
            },
            Ty::Engine(class) => self.engine_member(class, name, is_call),
            _ => owner.built_in_name().and_then(engine),
        };
        match symbol {
            Some(symbol) => (
                symbol,
                generic_method(owner, name).map_or_else(|| self.symbol_type(symbol), Ty::function),
            ),
            None => (Symbol::Unresolved, Ty::Variant),
        }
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
            EnumId::Script(member) => match self.member(member).node.map(|node| &node.kind) {
                Some(MemberKind::Enum { enumerators, .. })
                    if enumerators.items.iter().any(|one| one.name == name) =>
                {
                    Symbol::Enumerator
                }
                _ => return (Symbol::Unresolved, Ty::Variant),
            },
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

/// What a container's method returns, where that depends on what the container holds.
fn generic_method(owner: &Ty, name: &str) -> Option<Ty> {
    match (owner, name) {
        (
            Ty::Array(element),
            "front" | "back" | "get" | "pick_random" | "pop_back" | "pop_front" | "pop_at" | "min"
            | "max",
        ) => Some((**element).clone()),
        (Ty::Array(_), "duplicate" | "duplicate_deep" | "slice" | "filter")
        | (Ty::Dictionary(_), "duplicate" | "duplicate_deep") => Some(owner.clone()),
        (Ty::Dictionary(types), "keys") => Some(Ty::array(types[0].clone())),
        (Ty::Dictionary(types), "values") => Some(Ty::array(types[1].clone())),
        _ => None,
    }
}
