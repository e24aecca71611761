//! The engine's table, in the terms of inference.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use gdts_godot_api::{self as api, ApiType, MemberKind};

use crate::{EnumId, Program, Signature, Ty};

impl Program<'_> {
    /// The type of an engine class's instances.
    pub fn instance(&self, class: &'static api::Class) -> Ty {
        match class.name {
            "Array" => Ty::array(Ty::Variant),
            "Dictionary" => Ty::dictionary(),
            name if class.is_value => Ty::Value(name),
            _ => Ty::Engine(class),
        }
    }

    pub fn engine_type(&self, written: ApiType) -> Ty {
        self.type_within(&Ty::Variant, written)
    }

    /// A type in a member of `owner`, which may depend on what the owner holds.
    fn type_within(&self, owner: &Ty, written: ApiType) -> Ty {
        let element = || match owner {
            Ty::Array(element) => (**element).clone(),
            Ty::Dictionary(types) => types[1].clone(),
            _ => Ty::Variant,
        };
        match (written, owner) {
            (ApiType::Named("void"), _) => Ty::Void,
            (ApiType::Named("@Self"), Ty::Structure(_) | Ty::Meta(_)) => Ty::Variant,
            (ApiType::Named("@Self"), _) => owner.clone(),
            (ApiType::Named("@Key"), Ty::Dictionary(types)) => types[0].clone(),
            (ApiType::Named("@Element"), _) => element(),
            (ApiType::Named("@Callback"), _) => Signature::callback(vec![element()]),
            (ApiType::Named("@Comparison"), _) => Signature::callback(vec![element(), element()]),
            (ApiType::Named(name), _) => {
                self.api.class(name).map_or(Ty::Variant, |class| self.instance(class))
            }
            (ApiType::Enum(name), _) => Ty::Enum(EnumId::Engine(name)),
            (ApiType::ArrayOf(element), _) => {
                Ty::array(self.type_within(owner, ApiType::Named(element)))
            }
        }
    }

    /// All that a parameter or a property of this type takes.
    pub fn accepted(&self, owner: &Ty, declared: ApiType) -> Ty {
        let own = self.type_within(owner, declared);
        let is_object = matches!(declared, ApiType::Named(name) if self.api.class(name).is_some_and(|class| !class.is_value));
        let other = self.api.also_takes(declared).map(|other| self.engine_type(other));
        Ty::union([own].into_iter().chain(other).chain(is_object.then_some(Ty::Null)))
    }

    pub fn engine_signature(&self, owner: &Ty, member: &api::Member) -> Signature {
        let is_given = member.is_virtual() || member.kind == MemberKind::Signal;
        let parameter = |parameter: api::Parameter| match is_given {
            true => self.engine_type(parameter.declared),
            false => self.accepted(owner, parameter.declared),
        };
        Signature {
            parameters: member.parameters().map(parameter).collect(),
            required: member.parameters().filter(|parameter| !parameter.is_optional).count(),
            is_variadic: member.is_variadic(),
            is_callback: false,
            details: None,
            returns: Ty::union(
                [self.type_within(owner, member.result)]
                    .into_iter()
                    .chain(member.may_find_nothing().then_some(Ty::Null)),
            ),
        }
    }

    pub(crate) fn engine_member_type(&self, owner: &Ty, member: &'static api::Member) -> Ty {
        thread_local! {
        /// By the member's address: the last owner of a generic member, and the type.
        static KNOWN: RefCell<FxHashMap<usize, (Option<Ty>, Ty)>> = RefCell::default();
        }
        KNOWN.with_borrow_mut(|known| {
            let address = std::ptr::from_ref(member).addr();
            match known.get(&address) {
                Some((last, ty)) if last.as_ref().is_none_or(|last| last == owner) => ty.clone(),
                _ => {
                    let ty = self.read_member_type(owner, member);
                    known.insert(address, (member.is_generic().then(|| owner.clone()), ty.clone()));
                    ty
                }
            }
        })
    }

    fn read_member_type(&self, owner: &Ty, member: &api::Member) -> Ty {
        match member.kind {
            MemberKind::Method | MemberKind::StaticMethod => {
                Ty::Function(Arc::new(self.engine_signature(owner, member)))
            }
            MemberKind::Signal => {
                Ty::Signal(self.engine_signature(owner, member).parameters.into())
            }
            MemberKind::Enum => self.engine_type(member.result).meta(),
            _ => self.engine_type(member.result),
        }
    }

    /// What a `for` over such a value gives.
    pub fn element(&self, iterable: &Ty) -> Ty {
        match iterable.without_null() {
            Ty::Array(element) | Ty::Set(element) => (*element).clone(),
            Ty::Map(types) if *types != [Ty::Variant, Ty::Variant] => {
                Ty::Tuple(types.to_vec().into())
            }
            Ty::Dictionary(types) => types[0].clone(),
            number if number.is_integer() => Ty::INT,
            number if number.is_numeric() => number,
            Ty::Value(name)
                if name.starts_with("Packed") || name.starts_with("Vector") || name == "String" =>
            {
                self.indexed_value(name)
            }
            Ty::Value("StringName") => Ty::STRING,
            Ty::Union(parts) => Ty::union(parts.iter().map(|part| self.element(part))),
            Ty::Unknown => Ty::Unknown,
            _ => Ty::Variant,
        }
    }

    pub fn indexed_value(&self, name: &str) -> Ty {
        let class = self.api.class(if name == "StringName" { "String" } else { name });
        class
            .and_then(|class| class.element)
            .map_or(Ty::Variant, |element| self.engine_type(element))
    }
}
