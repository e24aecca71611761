//! Decides, for each unit of three versions of a script, whose version counts.
//!
//! *Base* is the script as it was written, *built* is what the TypeScript gives today, and
//! *edited* is what is on the disk.

use gdts_core_ir::*;
use gdts_printers::{Layout, Whitespace};
use indexmap::IndexSet;
use similar::{Algorithm, DiffTag, TextDiff};

use super::Conflict;
use super::units::{self, Headed, Key, Unit};

/// How much of a unit's TypeScript gives way. What stays may have types that GDScript lacks.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Nothing,
    /// A function's body, or a variable's value.
    Content,
    Whole,
}

pub struct Change {
    /// The inner classes that lead to the unit.
    pub path: Vec<Name>,
    pub key: Key,
    pub extent: Extent,
    pub is_moved: bool,
    /// In the edited script.
    pub span: Span,
}

impl Change {
    pub fn name(&self) -> String {
        name(&self.path, &self.key)
    }
}

fn name(path: &[Name], key: &Key) -> String {
    let own = match key {
        Key::Header => "(header)",
        Key::Member(name) => name,
        Key::End => "(end)",
    };
    path.iter().map(Name::as_str).chain([own]).collect::<Vec<_>>().join(".")
}

#[derive(Default)]
pub struct Plan {
    /// For each class, in the order of the edited script.
    pub changes: Vec<Change>,
    pub conflicts: Vec<Conflict>,
}

fn same(one: Option<&Module>, other: Option<&Module>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => compare(one, other).is_none(),
        _ => one.is_none() && other.is_none(),
    }
}

impl Plan {
    /// Without a base, each unit counts as new on its side, which loses none.
    pub fn of(base: Option<&Module>, built: &Module, edited: &Module) -> Self {
        let mut plan = Self::default();
        plan.class(&[], base.map(Headed::file), Headed::file(built), Headed::file(edited));
        plan
    }

    fn class(&mut self, path: &[Name], base: Option<Headed>, built: Headed, edited: Headed) {
        let [old, own, new] = [base, Some(built), Some(edited)].map(|side| side.map(Headed::alone));
        let change = |key: &Key, extent, is_moved, span| Change {
            path: path.to_vec(),
            key: key.clone(),
            extent,
            is_moved,
            span,
        };
        if self.takes(path, &Key::Header, old.as_ref(), own.as_ref(), new.as_ref()) {
            self.changes.push(change(&Key::Header, Extent::Whole, false, edited.class.span));
        }

        let sides = [base, Some(built), Some(edited)]
            .map(|side| side.map(|side| units::of(side.class)).unwrap_or_default());
        let moved = moved(&sides);
        let keys: IndexSet<_> = sides.iter().rev().flatten().map(|unit| &unit.key).collect();
        for key in keys {
            let found = sides
                .each_ref()
                .map(|side| side.iter().find(|unit| unit.key == *key && !unit.is_empty()));
            let [old, own, new] = found.map(|unit| Headed::inner(unit?.named()?));
            let mut extent = Extent::Nothing;
            if let (Key::Member(name), Some(own), Some(new)) = (key, own, new) {
                self.class(&[path, std::slice::from_ref(name)].concat(), old, own, new);
            } else {
                let [old, own, new] = found.map(|unit| unit.map(Unit::alone));
                if self.takes(path, key, old.as_ref(), own.as_ref(), new.as_ref()) {
                    let frames = own.and_then(frame).zip(new.and_then(frame));
                    let is_framed_alike =
                        frames.is_some_and(|(own, new)| compare(&own, &new).is_none());
                    extent = if is_framed_alike { Extent::Content } else { Extent::Whole };
                }
            }
            let is_moved = moved.contains(key);
            if extent != Extent::Nothing || is_moved {
                let span =
                    found[2].and_then(Unit::named).map_or(edited.class.span, Member::name_span);
                self.changes.push(change(key, extent, is_moved, span));
            }
        }
    }

    /// Whether the edited version replaces the built one.
    fn takes(
        &mut self,
        path: &[Name],
        key: &Key,
        base: Option<&Module>,
        built: Option<&Module>,
        edited: Option<&Module>,
    ) -> bool {
        if same(built, edited) || same(base, edited) {
            return false;
        }
        let is_taken = same(base, built);
        if !is_taken {
            let print = |side: Option<&Module>| {
                side.map(|side| {
                    gdts_printers::gdscript(side, Layout::StyleGuide, Whitespace::default()).text
                })
                .unwrap_or_default()
            };
            let diff = TextDiff::from_lines(print(built), print(edited)).unified_diff().to_string();
            self.conflicts.push(Conflict { member: name(path, key), diff });
        }
        is_taken
    }
}

/// A unit without its content, if it has any.
fn frame(mut unit: Module) -> Option<Module> {
    match &mut unit.class.members.items.last_mut()?.kind {
        MemberKind::Function(function) => drop(function.body.replace(Block::default())?),
        MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) => {
            drop(variable.value.take()?)
        }
        _ => return None,
    }
    Some(unit)
}

/// The units that the edit has moved, and that the TypeScript does not have in that place yet.
fn moved(sides: &[Vec<Unit>; 3]) -> Vec<Key> {
    let mut moved = Vec::new();
    for in_namespace in [true, false] {
        let has = |side: &Vec<Unit>, key: &Key| {
            side.iter().any(|unit| unit.key == *key && unit.is_in_namespace() == in_namespace)
        };
        let [base, built, edited] = sides.each_ref().map(|side| {
            let keys = side.iter().map(|unit| unit.key.clone());
            keys.filter(|key| *key != Key::End && sides.iter().all(|side| has(side, key)))
                .collect::<Vec<_>>()
        });
        for step in similar::capture_diff_slices(Algorithm::Myers, &base, &edited) {
            if step.tag() != DiffTag::Equal && built != edited {
                moved.extend_from_slice(&edited[step.new_range()]);
            }
        }
    }
    moved
}
