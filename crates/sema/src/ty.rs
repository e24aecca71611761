//! What inference knows about a value.

use std::sync::Arc;

use gdts_core_ir::{Name, Tag};
use gdts_godot_api as api;

use smallvec::SmallVec;

use crate::{ClassId, FileId, MemberId};

/// A table of data can have a shape for each row, and comparing them all would take quadratic time.
const LARGEST_UNION: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Ty {
    /// Truly dynamic: `Variant` or `any`.
    #[default]
    Variant,
    /// From an extension or a script that could not be read. It is no dictionary.
    Foreign,
    /// A TypeScript type that inference does not model.
    Unknown,
    /// `tsc` believes that no value gets here.
    Never,
    Void,
    Null,
    /// TypeScript's `number`.
    Number,
    /// A built-in type other than `Array` and `Dictionary`, by its name.
    Value(&'static str),
    Engine(&'static api::Class),
    Script(ClassId),
    Enum(EnumId),
    // Those that own memory come last, so that one comparison tells whether a drop has any work.
    Array(Arc<Ty>),
    Dictionary(Arc<[Ty; 2]>),
    /// JavaScript's `Map` and `Set`, which are dictionaries in GDScript.
    Map(Arc<[Ty; 2]>),
    Set(Arc<Ty>),
    /// A class or an enum itself.
    Meta(Arc<Ty>),
    /// A method or a lambda.
    Function(Arc<Signature>),
    /// A signal whose parameters are known.
    Signal(Arc<[Ty]>),
    /// A `PackedScene` whose root is known.
    Scene(Arc<Ty>),
    /// What a coroutine gives when it is not awaited.
    Promise(Arc<Ty>),
    /// A TypeScript object type, which is a dictionary in GDScript.
    Structure(Arc<Structure>),
    Union(Arc<[Ty]>),
    /// This and the next three are for inference itself. A [`crate::Fact`] has them only inside
    /// another type; see [`Ty::erased`].
    Tuple(Arc<[Ty]>),
    /// A type parameter, and what it `extends`.
    Parameter(Arc<Name>, Arc<Ty>),
    /// An instance of a generic class. Of any other class, the argument is the engine's class of
    /// a node whose script extends only an ancestor of it.
    Applied(ClassId, Arc<[Ty]>),
    /// An interface or an alias inside itself, with its type arguments. It is unfolded where it is used.
    Folded(Arc<Folded>),
}

// Every node has one, so its size shows in the time and the memory of each pass.
const _: () = assert!(size_of::<Ty>() <= 24);

#[derive(Debug, PartialEq, Eq)]
pub struct Folded {
    pub file: FileId,
    pub name: Name,
    pub arguments: Vec<Ty>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnumId {
    /// By its full name, such as `Node.ProcessMode`.
    Engine(&'static str),
    Script(MemberId),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Structure {
    pub properties: Vec<(Name, Ty)>,
    /// The type under any other key.
    pub rest: Option<Ty>,
    pub tags: Vec<Tag>,
    /// The class that an interface extends.
    pub class: Option<Ty>,
}

impl Structure {
    /// The type under a key that is not known.
    pub fn values(&self) -> Ty {
        Ty::union(self.properties.iter().map(|(_, ty)| ty).chain(&self.rest).cloned())
    }

    pub fn property(&self, name: &str) -> Option<&Ty> {
        self.properties.iter().find(|(key, _)| key == name).map(|(_, ty)| ty)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub parameters: Vec<Ty>,
    /// How many parameters have no default.
    pub required: usize,
    /// Any number of further arguments may follow.
    pub is_variadic: bool,
    /// A function that goes here may ask for more than it is sure to get, as GDScript lets it.
    pub is_callback: bool,
    pub returns: Ty,
    /// Absent for most functions.
    pub details: Option<Arc<Details>>,
}

/// What only hand-written TypeScript says about a function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Details {
    pub type_parameters: Vec<Name>,
    /// The type of each further argument.
    pub rest: Option<Ty>,
    /// The position of the argument that the function tests, and the type that it tests for.
    pub predicate: Option<(usize, Ty)>,
}

impl Signature {
    pub fn fixed(parameters: Vec<Ty>, returns: Ty) -> Self {
        Self { required: parameters.len(), parameters, returns, ..Self::default() }
    }

    pub fn callback(parameters: Vec<Ty>) -> Ty {
        Ty::Function(Arc::new(Self { is_callback: true, ..Self::fixed(parameters, Ty::Variant) }))
    }

    /// What the argument at a position goes into.
    pub fn slot(&self, position: usize) -> Option<&Ty> {
        self.parameters.get(position).or_else(|| self.details.as_ref()?.rest.as_ref())
    }

    pub fn takes(&self, count: usize) -> bool {
        count >= self.required && (self.is_variadic || count <= self.parameters.len())
    }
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

    /// A function that takes anything.
    pub fn function(returns: Self) -> Self {
        Self::Function(Arc::new(Signature { is_variadic: true, returns, ..Signature::default() }))
    }

    pub fn signature(&self) -> Option<&Signature> {
        match self {
            Self::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// A tuple as an array, a type parameter as its bound, and a class without its type arguments.
    pub fn erased(&self) -> Self {
        match self {
            Self::Tuple(parts) => Self::array(Self::union(parts.iter().cloned())),
            Self::Parameter(_, bound) => bound.erased(),
            Self::Folded(..) => Self::Unknown,
            Self::Applied(class, _) => Self::Script(*class),
            Self::Union(parts) if self.is_exact() => Self::union(parts.iter().map(Self::erased)),
            _ => self.clone(),
        }
    }

    /// Whether [`Self::erased`] loses anything.
    pub(crate) fn is_exact(&self) -> bool {
        self.parts().iter().any(|part| {
            matches!(
                part,
                Self::Tuple(_) | Self::Parameter(..) | Self::Applied(..) | Self::Folded(..)
            )
        })
    }

    /// What an object type or a dictionary holds under a key.
    pub fn under(&self, key: Option<&str>) -> Self {
        Self::union(self.parts().iter().filter_map(|part| match part {
            Self::Structure(structure) => {
                key.and_then(|key| structure.property(key)).or(structure.rest.as_ref()).cloned()
            }
            Self::Dictionary(types) => Some(types[1].clone()),
            _ => None,
        }))
    }

    /// An array or a dictionary that says what it holds.
    pub fn has_element_type(&self) -> bool {
        match self {
            Self::Array(element) => !element.is_dynamic(),
            Self::Dictionary(types) => !types.iter().all(Self::is_dynamic),
            _ => false,
        }
    }

    /// What `await` gives.
    pub fn awaited(&self) -> Self {
        match self {
            Self::Promise(result) => (**result).clone(),
            Self::Signal(arguments) => match &**arguments {
                [] => Self::Null,
                [only] => only.clone(),
                _ => Self::array(Self::Variant),
            },
            Self::Value("Signal") => Self::Variant,
            _ => self.clone(),
        }
    }

    /// The parts of a union that pass a test.
    pub fn filtered(&self, keeps: impl Fn(&Self) -> bool) -> Self {
        Self::union(
            std::iter::once(Self::Never)
                .chain(self.parts().iter().filter(|part| keeps(part)).cloned()),
        )
    }

    pub fn union(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut distinct = SmallVec::<[_; 4]>::new();
        let mut empty = Self::Variant;
        for part in parts {
            if part == Self::Never {
                empty = part;
                continue;
            }
            if part.is_dynamic() && !matches!(part, Self::Parameter(..) | Self::Folded(..)) {
                return part;
            }
            for one in part.parts() {
                if !distinct.contains(one) {
                    distinct.push(one.clone());
                }
            }
            if distinct.len() > LARGEST_UNION {
                return Self::Unknown;
            }
        }
        if distinct.len() > 1 {
            Self::Union(distinct.into_iter().collect())
        } else {
            distinct.pop().unwrap_or(empty)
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
        matches!(
            self,
            Self::Variant
                | Self::Foreign
                | Self::Unknown
                | Self::Never
                | Self::Parameter(..)
                | Self::Folded(..)
        )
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
        self.parts().iter().all(|part| {
            matches!(part, Self::Engine(_) | Self::Script(_) | Self::Scene(_) | Self::Foreign)
        })
    }

    /// One class, of the engine or of a script.
    pub fn is_class(&self) -> bool {
        matches!(self, Self::Engine(_) | Self::Script(_))
    }

    pub fn is_script_enum(&self) -> bool {
        matches!(self, Self::Enum(EnumId::Script(_)))
    }

    pub fn is_container(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Tuple(_) | Self::Dictionary(_) | Self::Structure(_))
            || self.is_collection()
    }

    /// A built-in type that TypeScript has no operators for, such as `Vector2` or `NodePath`.
    pub fn is_composite(&self) -> bool {
        matches!(self, Self::Signal(_))
            || matches!(self, Self::Value(name) if !matches!(*name, "bool" | "int" | "float" | "String" | "StringName"))
    }

    /// The built-in type that holds such a value at run time.
    pub fn built_in_name(&self) -> Option<&'static str> {
        match self {
            Self::Value(name) => Some(name),
            Self::Number => Some("float"),
            Self::Enum(_) => Some("int"),
            Self::Array(_) | Self::Tuple(_) => Some("Array"),
            Self::Dictionary(_) | Self::Structure(_) | Self::Map(_) | Self::Set(_) => {
                Some("Dictionary")
            }
            Self::Function(_) => Some("Callable"),
            Self::Signal(_) => Some("Signal"),
            _ => None,
        }
    }
}
