//! What the engine declares, for each supported version of Godot.
//!
//! The tables are built into the binary. A class's members are read when first asked for, so a
//! conversion pays only for the classes that it meets.

mod class;
mod conversions;
pub mod since;
mod table;

use std::borrow::Cow;
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

pub use class::{ApiType, Class, Member, MemberKind, Parameter};
use table::Table;

/// The oldest minor version of Godot 4 that has a table.
const OLDEST: u8 = 2;

macro_rules! tables {
    ($($version:literal),*) => {
        [$((
            include_str!(concat!(env!("OUT_DIR"), "/", $version, ".tsv")),
            include_bytes!(concat!(env!("OUT_DIR"), "/", $version, ".docs")),
        )),*]
    };
}

static TABLES: [(&str, &[u8]); 6] = tables!("4.2", "4.3", "4.4", "4.5", "4.6", "4.7");

/// For the large texts that are built into the binary.
pub fn compress(text: &str) -> std::io::Result<Vec<u8>> {
    zstd::bulk::compress(text.as_bytes(), 0)
}

pub fn decompress(bytes: &[u8]) -> Option<String> {
    let size = zstd::zstd_safe::get_frame_content_size(bytes).ok()??;
    let (size, mut text) = (usize::try_from(size).ok()?, Vec::new());
    // Adding a little to megabytes must not move them.
    text.try_reserve(size.checked_add(size / 8)?).ok()?;
    zstd::bulk::Decompressor::new().ok()?.decompress_to_buffer(bytes, &mut text).ok()?;
    String::from_utf8(text).ok()
}

/// One version or one build of the engine.
pub struct Api {
    minor: u8,
    table: &'static str,
    /// Compressed.
    documentation: Cow<'static, [u8]>,
    globals: Class,
    classes: Vec<Class>,
    positions: FxHashMap<&'static str, usize>,
    /// The positions of the classes that declare a member of each name.
    declarers: OnceLock<FxHashMap<&'static str, Vec<usize>>>,
}

impl std::fmt::Debug for Api {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Godot 4.{}", self.minor)
    }
}

impl Api {
    /// The table for Godot 4.`minor`, or the nearest one that exists.
    pub fn for_minor_version(minor: u8) -> &'static Self {
        static LOADED: [OnceLock<Api>; TABLES.len()] = [const { OnceLock::new() }; TABLES.len()];
        let minor = minor.clamp(OLDEST, OLDEST + TABLES.len() as u8 - 1);
        let position = usize::from(minor - OLDEST);
        let (table, documentation) = TABLES[position];
        LOADED[position].get_or_init(|| Self::read(minor, table, documentation.into()))
    }

    /// The table of each version, oldest first.
    pub fn built_in() -> impl Iterator<Item = &'static Self> {
        (OLDEST..).take(TABLES.len()).map(Self::for_minor_version)
    }

    /// Among [`Api::built_in`]; `None` for a project's own dump.
    pub fn built_in_position(&self) -> Option<usize> {
        std::ptr::eq(self, Self::for_minor_version(self.minor))
            .then(|| usize::from(self.minor - OLDEST))
    }

    /// From what `godot --dump-extension-api` writes. Each distinct API stays in memory for good.
    pub fn from_json(json: &str) -> Result<&'static Self, String> {
        static LOADED: Mutex<Vec<&Api>> = Mutex::new(Vec::new());
        let table = Table::of(&serde_json::from_str(json).map_err(|error| error.to_string())?);
        if !["\nObject\t", "\nVector2\t"].iter().all(|class| table.members.contains(class)) {
            return Err("it lacks the engine's own classes".into());
        }
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = loaded.iter().find(|known| known.table == table.members) {
            return Ok(known);
        }
        // A dump without documentation borrows that of its version.
        let documentation = match table.documentation.as_str() {
            "" => Self::for_minor_version(table.minor).documentation.clone(),
            text => compress(text).map_err(|error| error.to_string())?.into(),
        };
        let api = Box::leak(Box::new(Self::read(table.minor, table.members.leak(), documentation)));
        loaded.push(api);
        Ok(api)
    }

    fn read(minor: u8, table: &'static str, documentation: Cow<'static, [u8]>) -> Self {
        let (globals, classes) = table.split_once("\n\n").unwrap_or_default();
        let mut classes: Vec<_> = classes.split("\n\n").map(Class::read).collect();
        let positions: FxHashMap<_, _> =
            classes.iter().enumerate().map(|(position, class)| (class.name, position)).collect();
        classes
            .iter_mut()
            .for_each(|class| class.parent_position = positions.get(class.parent).copied());
        Self {
            minor,
            table,
            documentation,
            globals: Class::read(globals),
            classes,
            positions,
            declarers: OnceLock::new(),
        }
    }

    /// The tables of the versions after this one, oldest first.
    pub fn newer(&self) -> impl Iterator<Item = &'static Self> + use<> {
        (self.minor.saturating_add(1)..OLDEST + TABLES.len() as u8).map(Self::for_minor_version)
    }

    pub fn minor_version(&self) -> u8 {
        self.minor
    }

    pub fn class(&self, name: &str) -> Option<&Class> {
        self.classes.get(*self.positions.get(name)?)
    }

    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    pub fn classes_declaring(&self, member: &str) -> impl Iterator<Item = &Class> {
        let index = || {
            let mut declarers: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (position, class) in self.classes.iter().enumerate() {
                class
                    .member_names()
                    .for_each(|name| declarers.entry(name).or_default().push(position));
            }
            declarers.values_mut().for_each(Vec::dedup);
            declarers
        };
        self.declarers
            .get_or_init(index)
            .get(member)
            .into_iter()
            .flatten()
            .map(|position| &self.classes[*position])
    }

    /// The global functions, constants, enums and singletons.
    pub fn globals(&self) -> &Class {
        &self.globals
    }

    pub fn is_singleton(&self, class: &Class) -> bool {
        self.globals.member(class.name).is_some_and(|global| global.kind == MemberKind::Property)
    }

    /// A class and its ancestors, nearest first.
    pub fn lineage<'a>(&'a self, class: &'a Class) -> impl Iterator<Item = &'a Class> {
        // A user's dump could have a cycle.
        std::iter::successors(Some(class), |class| self.classes.get(class.parent_position?))
            .take(64)
    }

    /// The manual's BBCode, by `Class` and by `Class.member`.
    pub fn documentation(&self) -> FxHashMap<String, String> {
        let text = decompress(&self.documentation).unwrap_or_default();
        text.split('\0')
            .filter_map(|entry| entry.split_once('\t'))
            .map(|(key, text)| (key.to_owned(), text.to_owned()))
            .collect()
    }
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
    fn each_built_in_type_has_its_constant() {
        let api = Api::for_minor_version(6);
        for class in api.classes().iter().filter(|class| class.is_value) {
            assert!(
                api.globals().member(&class.type_constant()).is_some(),
                "{}",
                class.type_constant()
            );
        }
    }

    #[test]
    fn operators_have_result_types() {
        let vector = Api::for_minor_version(6).class("Vector2i").unwrap();
        assert_eq!(vector.operator("*", "float"), Some(ApiType::Named("Vector2")));
        assert_eq!(vector.operator("+", "Vector3"), None);
    }
}
