//! What the engine declares, for each supported version of Godot.
//!
//! The tables are built into the binary (`build.rs` gives their format). A class's members are
//! read when first asked for, so a conversion pays only for the classes that it meets.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

/// The oldest minor version of Godot 4 that has a table.
const OLDEST: u8 = 2;

macro_rules! tables {
    ($($version:literal),*) => {
        [$(include_str!(concat!(env!("OUT_DIR"), "/", $version, ".tsv"))),*]
    };
}

static TABLES: [&str; 6] = tables!("4.2", "4.3", "4.4", "4.5", "4.6", "4.7");

/// One version of the engine.
pub struct Api {
    minor: u8,
    globals: Class,
    classes: FxHashMap<&'static str, Class>,
}

/// An object class, or a value type such as `Vector2`.
#[derive(Debug)]
pub struct Class {
    pub name: &'static str,
    pub is_value: bool,
    /// What indexing a value type gives.
    pub element: Option<ApiType>,
    parent: &'static str,
    lines: &'static str,
    members: OnceLock<Members>,
}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[derive(Debug, Default)]
struct Members {
    /// Apart from the rest, since a property and a method can share a name.
    methods: FxHashMap<&'static str, Member>,
    values: FxHashMap<&'static str, Member>,
    operators: FxHashMap<(&'static str, &'static str), ApiType>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Member {
    pub name: &'static str,
    pub kind: MemberKind,
    /// The member's type, or what a method returns.
    pub result: ApiType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    /// Among the globals, a singleton.
    Property,
    Method,
    StaticMethod,
    Signal,
    Constant,
    Enum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApiType {
    /// A class, a value type, `Variant` or `void`.
    Named(&'static str),
    /// The enum's full name, such as `Node.ProcessMode`.
    Enum(&'static str),
    ArrayOf(&'static str),
}

impl ApiType {
    fn read(text: &'static str) -> Self {
        match text.split_once("::") {
            Some(("enum" | "bitfield", name)) => Self::Enum(name),
            Some(("typedarray", element)) => {
                Self::ArrayOf(element.rsplit(':').next().unwrap_or(element))
            }
            Some(_) => Self::Named("Dictionary"),
            None => Self::Named(text.split(',').next().unwrap_or(text)),
        }
    }
}

impl Api {
    /// The table for Godot 4.`minor`, or the nearest one that exists.
    pub fn for_minor_version(minor: u8) -> &'static Self {
        static LOADED: [OnceLock<Api>; TABLES.len()] = [const { OnceLock::new() }; TABLES.len()];
        let minor = minor.clamp(OLDEST, OLDEST + TABLES.len() as u8 - 1);
        let position = usize::from(minor - OLDEST);
        LOADED[position].get_or_init(|| {
            let (globals, classes) = TABLES[position].split_once("\n\n").unwrap_or_default();
            let classes = classes.split("\n\n").map(Class::read).map(|class| (class.name, class));
            Self { minor, globals: Class::read(globals), classes: classes.collect() }
        })
    }

    pub fn minor_version(&self) -> u8 {
        self.minor
    }

    pub fn class(&self, name: &str) -> Option<&Class> {
        self.classes.get(name)
    }

    /// The global functions, constants, enums and singletons.
    pub fn globals(&self) -> &Class {
        &self.globals
    }

    /// A class and its ancestors, nearest first.
    pub fn lineage<'a>(&'a self, class: &'a Class) -> impl Iterator<Item = &'a Class> {
        std::iter::successors(Some(class), |class| self.class(class.parent))
    }
}

impl Class {
    fn read(text: &'static str) -> Self {
        let (header, lines) = text.split_once('\n').unwrap_or((text, ""));
        let [name, parent, kind, element] = fields(header);
        let element = (!element.is_empty()).then(|| ApiType::read(element));
        Self { name, is_value: kind == "value", element, parent, lines, members: OnceLock::new() }
    }

    fn members(&self) -> &Members {
        self.members.get_or_init(|| {
            let mut members = Members::default();
            for [kind, name, result] in self.lines.lines().map(fields) {
                let result = ApiType::read(result);
                let (table, kind) = match kind {
                    "method" => (&mut members.methods, MemberKind::Method),
                    "static" => (&mut members.methods, MemberKind::StaticMethod),
                    "property" => (&mut members.values, MemberKind::Property),
                    "signal" => (&mut members.values, MemberKind::Signal),
                    "constant" => (&mut members.values, MemberKind::Constant),
                    "enum" => (&mut members.values, MemberKind::Enum),
                    _ => {
                        members.operators.insert(name.rsplit_once(' ').unwrap_or_default(), result);
                        continue;
                    }
                };
                table.insert(name, Member { name, kind, result });
            }
            members
        })
    }

    /// A method that this class itself declares.
    pub fn method(&self, name: &str) -> Option<&Member> {
        self.members().methods.get(name)
    }

    /// Any member that this class itself declares; a method only if nothing else has the name.
    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members().values.get(name).or_else(|| self.method(name))
    }

    /// The result of `self symbol right`.
    pub fn operator(&self, symbol: &'static str, right: &'static str) -> Option<ApiType> {
        self.members().operators.get(&(symbol, right)).copied()
    }
}

fn fields<const COUNT: usize>(line: &'static str) -> [&'static str; COUNT] {
    let mut fields = line.split('\t');
    std::array::from_fn(|_| fields.next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_version_has_its_own_classes() {
        assert!(Api::for_minor_version(2).class("TileMapLayer").is_none());
        assert!(Api::for_minor_version(3).class("TileMapLayer").is_some());
        assert_eq!(Api::for_minor_version(0).minor_version(), 2);
        assert_eq!(Api::for_minor_version(99).minor_version(), 7);
    }

    #[test]
    fn members_are_found_through_ancestors() {
        let api = Api::for_minor_version(6);
        let find =
            |name| api.lineage(api.class("Sprite2D").unwrap()).find_map(|class| class.member(name));
        assert_eq!(find("process_mode").unwrap().result, ApiType::Enum("Node.ProcessMode"));
        assert_eq!(find("get_children").unwrap().result, ApiType::ArrayOf("Node"));
        assert_eq!(find("free").unwrap().kind, MemberKind::Method);
        assert_eq!(find("no_such_member"), None);
    }

    #[test]
    fn operators_have_result_types() {
        let vector = Api::for_minor_version(6).class("Vector2i").unwrap();
        assert_eq!(vector.operator("*", "float"), Some(ApiType::Named("Vector2")));
        assert_eq!(vector.operator("+", "Vector3"), None);
    }
}
