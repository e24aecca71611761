//! JavaScript's library, which the modern dialect has beside Godot's: what a name in it refers to.

mod calls;
mod results;
mod table;

use std::sync::Arc;

use gdts_core_ir::{Expression, ExpressionKind};
pub use table::{Builtin, Gives, Owner, Takes};

use crate::body::Analyzer;
use crate::{Facts, Language, Program, Symbol, Ty};

impl Ty {
    pub fn map(key: Self, value: Self) -> Self {
        Self::Map(Arc::new([key, value]))
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Set(_))
    }

    pub fn is_packed(&self) -> bool {
        matches!(self, Self::Value(name) if name.starts_with("Packed"))
    }

    /// Whether this is a union of which only a part has a member of the library. `tsc` takes a use of
    /// one where it has narrowed the union further than inference does.
    pub fn has_mixed_owners(&self) -> bool {
        self.library_owner().is_none()
            && self.parts().iter().any(|part| part.library_owner().is_some())
    }

    /// The part of the library that a value of this type has.
    pub fn library_owner(&self) -> Option<Owner> {
        let of = |part: &Self| match part {
            Self::Array(_) | Self::Tuple(_) => Some(Owner::Array),
            Self::Map(_) => Some(Owner::Map),
            Self::Set(_) => Some(Owner::Set),
            _ if part.is_packed() => Some(Owner::Array),
            _ if part.is_text() => Some(Owner::String),
            _ => (part.is_numeric() || *part == Self::BOOL).then_some(Owner::Number),
        };
        let is_sequence = |owner| matches!(owner, Owner::Array | Owner::String | Owner::Sequence);
        let owners = self.parts().iter().filter(|part| **part != Self::Null).map(of);
        owners.reduce(|one, other| match (one?, other?) {
            (one, other) if one == other => Some(one),
            (one, other) => (is_sequence(one) && is_sequence(other)).then_some(Owner::Sequence),
        })?
    }
}

impl Facts {
    /// The library's function that an expression calls.
    pub fn builtin(&self, call: &Expression) -> Option<&'static Builtin> {
        match &call.kind {
            ExpressionKind::Call { callee, .. } => match self.symbol(callee) {
                Symbol::Library(builtin) => Some(builtin),
                _ => None,
            },
            _ => None,
        }
    }

    /// The part of the library that a global such as `Math` or `Array` stands for.
    pub fn library_namespace(&self, object: &Expression) -> Option<Owner> {
        let name = match self.symbol(object) {
            Symbol::Library(global) if global.owner == Owner::Global => global.name,
            Symbol::EngineClass(class) => class.name,
            _ => return None,
        };
        Some(match name {
            "Array" => Owner::Array,
            "String" => Owner::String,
            "Number" => Owner::Number,
            "Map" => Owner::Map,
            "Set" => Owner::Set,
            "Math" => Owner::Math,
            "Object" => Owner::Object,
            "JSON" => Owner::Json,
            "console" => Owner::Console,
            "Promise" => Owner::Promise,
            _ => return None,
        })
    }
}

impl Program<'_> {
    /// The method of an array, a string or a number that this name would be on a value of any type.
    pub fn builtin_of_any(&self, name: &str) -> Option<&'static Builtin> {
        let owners = [Owner::Sequence, Owner::Number, Owner::Array, Owner::String];
        let is_godots = || self.api.classes_declaring(name).any(|class| class.is_value);
        owners
            .into_iter()
            .find_map(|owner| Builtin::find(owner, false, name))
            .filter(|_| !is_godots())
    }
}

impl Analyzer<'_, '_> {
    pub fn has_library(&self) -> bool {
        self.language == Language::TypeScript && self.program.settings.is_modern
    }

    /// For a name that nothing in the project or the engine has.
    pub fn library_global(&self, name: &str) -> Option<(Symbol, Ty)> {
        self.has_library().then(|| Builtin::find(Owner::Global, true, name))?.map(as_value)
    }

    /// For a type's name that nothing in the project or the engine has.
    pub fn library_type(&self, name: &str, arguments: &[Ty]) -> Option<(Symbol, Ty)> {
        let name = name.strip_prefix("Readonly").unwrap_or(name);
        let argument = |position| arguments.get(position).cloned().unwrap_or_default();
        let ty = match name {
            "Map" => Ty::map(argument(0), argument(1)),
            "Set" => Ty::Set(Arc::new(argument(0))),
            _ => return None,
        };
        Some((self.library_global(name)?.0, ty))
    }

    /// For a member that is not called. `found` is what Godot has under the name.
    pub fn library_property(
        &self,
        object: &Expression,
        name: &str,
        found: Symbol,
    ) -> Option<(Symbol, Ty)> {
        let is_length = name == "length" && self.facts.ty(object).library_owner().is_some();
        let is_open = self.has_library() && (found == Symbol::Unresolved || is_length);
        is_open.then(|| self.builtin_member(object, name))?.map(as_value)
    }

    fn builtin_member(&self, object: &Expression, name: &str) -> Option<&'static Builtin> {
        match self.facts.library_namespace(object) {
            Some(owner) => Builtin::find(owner, true, name),
            None => Builtin::find(self.facts.ty(object).library_owner()?, false, name),
        }
    }

    /// A value of any type has a method of the library if no script could have one of that name, and
    /// Godot's own would not take these arguments.
    fn builtin_of_dynamic(
        &self,
        object: &Expression,
        name: &str,
        arguments: &[Expression],
    ) -> Option<&'static Builtin> {
        let program = self.program;
        let ty = self.facts.ty(object);
        if !matches!(ty, Ty::Variant | Ty::Unknown | Ty::Never) && !ty.has_mixed_owners()
            || self.sees_as_godot()
            || !program.classes_declaring(name).is_empty()
            || !program.file_of(self.place.class).module.externals.is_empty()
        {
            return None;
        }
        let required = match arguments.first().map(|first| &first.kind) {
            Some(ExpressionKind::Lambda(lambda)) => Some(
                lambda
                    .parameters
                    .items
                    .iter()
                    .filter(|own| own.variable.value.is_none() && !own.is_rest)
                    .count(),
            ),
            _ => None,
        };
        match (name, required) {
            // Godot's arrays have a `slice` that takes a start, and its strings have none.
            ("slice", _)
                if arguments.is_empty() || arguments.len() < 3 && self.shows_text(object) =>
            {
                Builtin::find(Owner::Sequence, false, name)
            }
            ("join", _) if arguments.iter().all(|separator| separator.as_string().is_some()) => {
                Builtin::find(Owner::Array, false, name)
            }
            ("find" | "sort", Some(_)) | ("map" | "filter", Some(2..)) | ("reduce", Some(3..)) => {
                Builtin::find(Owner::Array, false, name)
            }
            _ => program
                .builtin_of_any(name)
                .filter(|_| program.api.classes_declaring(name).next().is_none()),
        }
    }
}

fn as_value(builtin: &'static Builtin) -> (Symbol, Ty) {
    let ty = match builtin.takes {
        None => builtin.gives.fixed().unwrap_or(Ty::Foreign),
        Some(_) => Ty::function(builtin.gives.fixed().unwrap_or_default()),
    };
    (Symbol::Library(builtin), ty)
}

impl Gives {
    /// The type, if it is always the same.
    fn fixed(self) -> Option<Ty> {
        match self {
            Self::Nothing => Some(Ty::Void),
            Self::Int => Some(Ty::INT),
            Self::Float => Some(Ty::FLOAT),
            Self::Bool => Some(Ty::BOOL),
            Self::Text => Some(Ty::STRING),
            Self::Anything => Some(Ty::Variant),
            _ => None,
        }
    }
}
