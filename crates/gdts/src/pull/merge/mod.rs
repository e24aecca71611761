//! Makes one script of three versions.
//!
//! *Base* is the script as it was written, *built* is what the TypeScript gives today, and
//! *edited* is what is on the disk.

mod statements;

use std::collections::HashMap;

use gdts_core_ir::*;
use indexmap::{IndexMap, IndexSet};
use similar::TextDiff;

use super::units::{self, Headed, Key, Unit};
use super::{Conflict, align, print};

/// A unit that the edit has added, changed, moved or removed.
pub struct Change {
    /// Its name in the edited script.
    pub place: Span,
    /// All of it there.
    pub extent: Span,
}

#[derive(Default)]
pub struct Merged {
    /// The built script with every edit that is in no conflict.
    pub module: Module,
    /// By name, and for each class in the order of the edited script.
    pub changes: IndexMap<String, Change>,
    pub conflicts: Vec<Conflict>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Built,
    Edited,
}

/// Whose version counts, if one side alone has changed it.
fn choose<T: ?Sized>(
    [base, built, edited]: [&T; 3],
    same: impl Fn(&T, &T) -> bool,
) -> Option<Side> {
    if same(built, edited) || same(base, edited) {
        Some(Side::Built)
    } else {
        same(base, built).then_some(Side::Edited)
    }
}

fn is_same_code(one: &Option<Module>, other: &Option<Module>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => compare(one, other).is_none(),
        _ => one.is_none() && other.is_none(),
    }
}

fn text(unit: &Option<Module>) -> String {
    unit.as_ref().map(|unit| print(unit).text).unwrap_or_default()
}

/// Whether the comments stand in the same places too.
fn is_same_unit(one: &Option<Module>, other: &Option<Module>) -> bool {
    let is_word = |word: &&str| !word.is_empty() && *word != "pass";
    is_same_code(one, other) && {
        let one = text(one);
        !one.contains('#')
            || align::words(&one).filter(is_word).eq(align::words(&text(other)).filter(is_word))
    }
}

impl Merged {
    /// Without a base, each unit counts as new on its side, which loses none.
    pub fn of(base: Option<&Module>, built: &Module, edited: &Module) -> Self {
        let mut merged = Self::default();
        merged.module =
            merged.class("", base.map(Headed::file), Headed::file(built), Headed::file(edited));
        merged
    }

    /// The result has the header as a file has it.
    fn class(&mut self, path: &str, base: Option<Headed>, built: Headed, edited: Headed) -> Module {
        let headers = [base, Some(built), Some(edited)].map(|side| side.map(Headed::alone));
        let whole = Change { place: edited.class.span, extent: edited.class.span };
        let mut module = self.unit(Key::Header.name(path), headers, whole).unwrap_or_default();

        let sides = [base, Some(built), Some(edited)]
            .map(|side| side.map(|side| units::of(side.class)).unwrap_or_default());
        let moved = moved(&sides);
        let keys: IndexSet<_> = sides.iter().rev().flat_map(IndexMap::keys).collect();
        let mut merged = HashMap::new();
        for key in keys {
            let (name, found) = (key.name(path), sides.each_ref().map(|side| side.get(key)));
            let named = found[2].and_then(Unit::named);
            let change = || Change {
                place: named.map_or(edited.class.span, Member::name_span),
                extent: named.map_or(edited.class.span, |member| member.span),
            };
            let [old, own, new] = found.map(|unit| Headed::inner(unit?.named()?));
            let members = if let (Some(own), Some(new), Some(member)) = (own, new, named) {
                let inner = self.class(&format!("{name}."), old, own, new);
                Some(vec![inner_class(member, inner.class)].into())
            } else {
                let versions = found.map(|unit| unit.map(Unit::alone));
                self.unit(name.clone(), versions, change()).map(|unit| unit.class.members)
            };
            merged.extend(members.map(|members| (key, members)));
            if moved.contains(key) {
                self.changes.insert(name, change());
            }
        }

        let [_, built, edited] = &sides;
        let order = if moved.is_empty() { order(built, edited) } else { order(edited, built) };
        for unit in order.into_iter().filter_map(|key| merged.remove(key)) {
            module.class.members.items.extend(unit.items);
            module.class.members.closing.extend(unit.closing);
        }
        module
    }

    fn unit(
        &mut self,
        name: String,
        versions: [Option<Module>; 3],
        change: Change,
    ) -> Option<Module> {
        let side = choose(versions.each_ref(), is_same_unit)
            .or_else(|| choose(versions.each_ref(), is_same_code));
        let [base, built, edited] = versions;
        let merged = match (side, &base, &built, &edited) {
            (Some(Side::Built), ..) => return built,
            (Some(Side::Edited), ..) => Some(edited.clone()),
            (None, Some(base), Some(built), Some(edited)) => {
                statements::unit([base, built, edited]).map(Some)
            }
            _ => None,
        };
        let Some(merged) = merged else {
            let diff = TextDiff::from_lines(text(&built), text(&edited)).unified_diff().to_string();
            self.conflicts.push(Conflict { member: name, diff });
            return built;
        };
        if !is_same_unit(&merged, &built) {
            self.changes.insert(name, change);
        }
        merged
    }
}

fn inner_class(edited: &Member, mut class: Class) -> Member {
    let leading = std::mem::take(&mut class.description);
    Member {
        annotations: std::mem::take(&mut class.annotations),
        kind: MemberKind::Class(class),
        span: edited.span,
        trivia: Trivia { leading, ..edited.trivia.clone() },
    }
}

/// The keys of `leader`, with each that only `follower` has below the one that is above it there.
fn order<'a>(leader: &'a IndexMap<Key, Unit>, follower: &'a IndexMap<Key, Unit>) -> Vec<&'a Key> {
    let mut placed: Vec<_> = (1..).zip(leader.keys()).collect();
    let mut above = 0;
    for key in follower.keys() {
        match leader.get_index_of(key) {
            Some(position) => above = position + 1,
            None => placed.push((above, key)),
        }
    }
    placed.sort_by_key(|(position, key)| (**key == Key::End, *position));
    placed.into_iter().map(|(_, key)| key).collect()
}

/// The units that the edit has moved, and that the TypeScript does not have in that place yet.
fn moved<'a>(sides: &'a [IndexMap<Key, Unit>; 3]) -> IndexSet<&'a Key> {
    let mut moved = IndexSet::new();
    for in_namespace in [true, false] {
        let has = |side: &IndexMap<Key, Unit>, key: &Key| {
            side.get(key).is_some_and(|unit| unit.is_in_namespace() == in_namespace)
        };
        let [base, built, edited] = sides.each_ref().map(|side| {
            side.keys().filter(|key| sides.iter().all(|side| has(side, key))).collect::<Vec<_>>()
        });
        if built != edited {
            let kept = align::pairs(&base, &edited, |_, _| 0);
            let is_kept = |position| kept.binary_search_by_key(&position, |pair| pair.1).is_ok();
            moved.extend((0..edited.len()).filter(|at| !is_kept(*at)).map(|at| edited[at]));
        }
    }
    moved
}
