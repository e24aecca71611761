//! The GDScript that a build must produce.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Target {
    /// By its minor version.
    Godot(u8),
    Gdcc,
    Redot,
}

impl Target {
    pub const NAMES: [&str; 8] = [
        "godot-4.2",
        "godot-4.3",
        "godot-4.4",
        "godot-4.5",
        "godot-4.6",
        "godot-4.7",
        "gdcc",
        "redot",
    ];
}

impl FromStr for Target {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let minor = name.strip_prefix("godot-4.").filter(|_| Self::NAMES.contains(&name));
        match (name, minor.and_then(|minor| minor.parse().ok())) {
            ("gdcc", _) => Ok(Self::Gdcc),
            ("redot", _) => Ok(Self::Redot),
            (_, Some(minor)) => Ok(Self::Godot(minor)),
            _ => Err(format!(
                "there is no target `{name}`; the targets are {}",
                Self::NAMES.join(", ")
            )),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Godot(minor) => write!(formatter, "godot-4.{minor}"),
            Self::Gdcc => formatter.write_str("gdcc"),
            Self::Redot => formatter.write_str("redot"),
        }
    }
}

impl TryFrom<String> for Target {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl From<Target> for String {
    fn from(target: Target) -> Self {
        target.to_string()
    }
}

macro_rules! restrictions {
    ($($variant:ident $name:literal $what:literal $alternative:literal;)*) => {
        /// Something that GDCC's reference leaves out, and that a newer release may accept.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Restriction { $(#[serde(rename = $name)] $variant),* }

        impl Restriction {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in `gdts.json`, what it forbids, and what to write where no rewrite is faithful.
            pub fn row(self) -> [&'static str; 3] {
                match self { $(Self::$variant => [$name, $what, $alternative]),* }
            }
        }
    };
}

restrictions! {
    For "for" "`for`" "write a `while`";
    Match "match" "`match`" "write `if` and `elif`";
    Assert "assert" "`assert` as a value" "make it a statement";
    Ternary "ternary" "conditional expression here" "work the value out in a function";
    ArrayLiteral "array-literal" "array literal here" "build the array in a function";
    DictionaryLiteral "dictionary-literal" "dictionary literal here" "build the dictionary in a function";
    Constant "const" "constants" "use a variable or a static function";
    Enum "enum" "enums" "use `int`";
    ParameterDefault "parameter-default" "default values for parameters" "remove the default, and pass the value in every call";
    NotIn "not-in" "`not in`" "write `not (value in container)`";
    NodeShorthand "node-shorthand" "`$Node` or `^\"path\"`" "call `get_node` or `NodePath`";
    Preload "preload" "`preload`" "call `load`";
    Is "is" "`is` here" "call `is_instance_of`";
    As "as" "`as` here" "use a constructor or a typed variable";
    ConstructorArguments "constructor-arguments" "arguments for a script class's `new`" "call `new()`, and then a method that takes them";
    InferredProperty "inferred-property" "`:=` on a property" "write the type";
    ImplicitConversion "implicit-conversion" "implicit conversions" "call the type's constructor";
    Lambda "lambda" "lambdas" "write a method, and `bind` what the lambda captures";
    Await "await" "`await`" "connect a method to the signal";
    StaticVariable "static-var" "static variables" "keep the value in an instance, such as an autoload";
    Base "base" "way to bind this base" "extend an engine class, or a class of the same module by its plain name";
    Annotation "annotation" "use for this annotation" "remove it; only `@export` and `@onready` have an effect";
    Accessor "accessor" "getters or setters" "write methods, and call them";
    Variadic "variadic" "rest parameters" "take an `Array`";
    Super "super" "`super`" "give the parent's code a method of its own, and call that";
    Virtual "virtual" "override of this engine method" "only `_ready`, `_process` and `_physics_process` are called; use a signal, or keep the script in GDScript";
    Breakpoint "breakpoint" "`breakpoint`" "remove it";
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schema_lists_every_name() {
        let schema: serde_json::Value = serde_json::from_str(crate::SCHEMA).unwrap();
        let restrictions: Vec<_> =
            Restriction::ALL.iter().map(|restriction| restriction.row()[0]).collect();
        assert_eq!(
            schema["properties"]["gdccAllows"]["items"]["enum"],
            serde_json::json!(restrictions)
        );
        assert_eq!(schema["properties"]["target"]["enum"], serde_json::json!(Target::NAMES));
    }
}
