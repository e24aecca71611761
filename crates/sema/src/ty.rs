//! What inference knows about a value.

use std::sync::Arc;

use gdts_core_ir::Name;
use gdts_godot_api::{self as api, ApiType};

use crate::{ClassId, MemberId, Program};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Ty {
    /// Truly dynamic: `Variant` or `any`.
    #[default]
    Variant,
    /// From an extension or a script that could not be read. It is no dictionary.
    Foreign,
    /// A TypeScript type that inference does not model.
    Unknown,
    Void,
    Null,
    /// TypeScript's `number`.
    Number,
    /// A built-in type other than `Array` and `Dictionary`, by its name.
    Value(&'static str),
    Array(Arc<Ty>),
    Dictionary(Arc<[Ty; 2]>),
    Engine(&'static api::Class),
    Script(ClassId),
    Enum(EnumId),
    /// A class or an enum itself.
    Meta(Arc<Ty>),
    /// A method or a lambda, and what it returns.
    Function(Arc<Ty>),
    /// A TypeScript object type, which is a dictionary in GDScript.
    Structure(Arc<Structure>),
    Union(Arc<[Ty]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EnumId {
    /// By its full name, such as `Node.ProcessMode`.
    Engine(&'static str),
    Script(MemberId),
}

#[derive(Debug, Default, PartialEq)]
pub struct Structure {
    pub properties: Vec<(Name, Ty)>,
    /// The type under any other key.
    pub rest: Option<Ty>,
}

impl Ty {
    pub const BOOL: Self = Self::Value("bool");
    pub const INT: Self = Self::Value("int");
    pub const FLOAT: Self = Self::Value("float");
    pub const STRING: Self = Self::Value("String");

    pub fn array(element: Self) -> Self {
        Self::Array(Arc::new(element))
    }

    pub fn dictionary() -> Self {
        Self::Dictionary(Arc::default())
    }

    pub fn meta(self) -> Self {
        Self::Meta(Arc::new(self))
    }

    pub fn function(returns: Self) -> Self {
        Self::Function(Arc::new(returns))
    }

    pub fn union(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut distinct = Vec::new();
        for part in parts {
            if part.is_dynamic() {
                return part;
            }
            for one in part.parts() {
                if !distinct.contains(one) {
                    distinct.push(one.clone());
                }
            }
        }
        if distinct.len() > 1 {
            Self::Union(distinct.into())
        } else {
            distinct.pop().unwrap_or_default()
        }
    }

    /// The types of a union, or else this type alone.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Union(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_nullable(&self) -> bool {
        self.parts().contains(&Self::Null)
    }

    pub fn without_null(&self) -> Self {
        match self {
            Self::Union(parts) => {
                Self::union(parts.iter().filter(|part| **part != Self::Null).cloned())
            }
            _ => self.clone(),
        }
    }

    pub fn is_dynamic(&self) -> bool {
        matches!(self, Self::Variant | Self::Foreign | Self::Unknown)
    }

    pub fn is_integer(&self) -> bool {
        self.parts().iter().all(|part| matches!(part, Self::Value("int") | Self::Enum(_)))
    }

    /// Whether TypeScript sees a `number`.
    pub fn is_numeric(&self) -> bool {
        self.parts()
            .iter()
            .all(|part| matches!(part, Self::Value("int" | "float") | Self::Enum(_) | Self::Number))
    }

    /// Whether TypeScript sees a `string`.
    pub fn is_text(&self) -> bool {
        self.parts().iter().all(|part| matches!(part, Self::Value("String" | "StringName")))
    }

    pub fn is_object(&self) -> bool {
        self.parts()
            .iter()
            .all(|part| matches!(part, Self::Engine(_) | Self::Script(_) | Self::Foreign))
    }

    pub fn is_container(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Dictionary(_) | Self::Structure(_))
    }

    /// A built-in type that TypeScript has no operators for, such as `Vector2` or `NodePath`.
    pub fn is_composite(&self) -> bool {
        matches!(self, Self::Value(name) if !matches!(*name, "bool" | "int" | "float" | "String" | "StringName"))
    }

    /// The built-in type that holds such a value at run time.
    pub fn built_in_name(&self) -> Option<&'static str> {
        match self {
            Self::Value(name) => Some(name),
            Self::Number => Some("float"),
            Self::Enum(_) => Some("int"),
            Self::Array(_) => Some("Array"),
            Self::Dictionary(_) | Self::Structure(_) => Some("Dictionary"),
            Self::Function(_) => Some("Callable"),
            _ => None,
        }
    }
}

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
        match written {
            ApiType::Named("void") => Ty::Void,
            ApiType::Named(name) => {
                self.api.class(name).map_or(Ty::Variant, |class| self.instance(class))
            }
            ApiType::Enum(name) => Ty::Enum(EnumId::Engine(name)),
            ApiType::ArrayOf(element) => Ty::array(self.engine_type(ApiType::Named(element))),
        }
    }

    /// Whether every instance of `class` is one of `ancestor` too.
    pub fn inherits(&self, class: &Ty, ancestor: &Ty) -> bool {
        let engine = match (class, ancestor) {
            (Ty::Script(class), Ty::Script(ancestor)) => {
                return self.lineage(*class).any(|one| one == *ancestor);
            }
            (Ty::Script(class), _) => self.engine_base(*class),
            (Ty::Engine(class), _) => Some(*class),
            _ => None,
        };
        engine
            .is_some_and(|engine| self.api.lineage(engine).any(|one| Ty::Engine(one) == *ancestor))
    }

    /// Whether `tsc` lets a value of one type into a slot of the other.
    pub fn fits(&self, value: &Ty, slot: &Ty) -> bool {
        value.parts().iter().all(|value| {
            slot.parts().iter().any(|slot| match (value, slot) {
                _ if value == slot || value.is_dynamic() || slot.is_dynamic() => true,
                (Ty::Enum(_), Ty::Enum(_)) => false,
                (Ty::Array(value), Ty::Array(slot)) => self.fits(value, slot),
                (Ty::Dictionary(_) | Ty::Structure(_), Ty::Dictionary(_)) => true,
                (Ty::Function(_), Ty::Function(_) | Ty::Value("Callable")) => true,
                _ => {
                    value.is_numeric() && slot.is_numeric()
                        || value.is_text() && slot.is_text()
                        || self.inherits(value, slot)
                }
            })
        })
    }

    /// What a `for` over such a value gives.
    pub fn element(&self, iterable: &Ty) -> Ty {
        match iterable.without_null() {
            Ty::Array(element) => (*element).clone(),
            Ty::Dictionary(types) => types[0].clone(),
            Ty::Value("Vector2" | "Vector3") => Ty::FLOAT,
            number if number.is_numeric() => number,
            Ty::Value(name) => self.indexed_value(name),
            Ty::Unknown => Ty::Unknown,
            _ => Ty::Variant,
        }
    }

    pub(crate) fn indexed_value(&self, name: &str) -> Ty {
        self.api
            .class(name)
            .and_then(|class| class.element)
            .map_or(Ty::Variant, |element| self.engine_type(element))
    }
}
