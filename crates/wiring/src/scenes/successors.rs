//! What a member that a scene misses may have been renamed to.

use gdts_sema::{ClassId, FileId, MemberId, Symbol};
use rustc_hash::FxHashSet;

use super::{Demand, Expectation};
use crate::shape::Kind;
use crate::{Wiring, spelling};

const MOST_SUCCESSORS: usize = 5;

/// What tells a renamed member from the others.
pub struct Clues<'c> {
    /// Those that some scene expects under their present names.
    pub used: FxHashSet<MemberId>,
    pub was_built_with: &'c dyn Fn(FileId, &str) -> bool,
}

impl<'a> Wiring<'a> {
    /// The members that a missing one may have been renamed to, and whether the first stands out.
    /// They have a similar name, or else they fit and no scene uses them.
    pub(super) fn successors(
        &self,
        expectation: &Expectation<'a>,
        class: ClassId,
        clues: &Clues,
    ) -> (Vec<MemberId>, bool) {
        let (program, name, kind) = (self.program, &expectation.name, expectation.demand.kind());
        let name_of = |member: &MemberId| program.member(*member).name.as_str();
        let mut members = self.script_members(class, kind);
        members.truncate(spelling::MOST_CANDIDATES);
        members.retain(|member| match expectation.demand {
            Demand::Stored(_) => {
                self.has_annotation(*member, "export")
                    && expectation.part.property(name_of(member)).is_none()
            }
            _ => program.callback(class, name_of(member)).is_none() && name_of(member) != "_init",
        });
        // Until the next build, the script on the disk shows what has taken a name's place.
        let is_new = |member: &MemberId| {
            let file = program.class(program.member(*member).class).file;
            (clues.was_built_with)(file, name) && !(clues.was_built_with)(file, name_of(member))
        };
        let has_new = members.iter().any(is_new);
        members.retain(|member| !has_new || is_new(member));
        let is_called = |member: &MemberId| {
            let script = &self.mentions[program.class(program.member(*member).class).file];
            script.as_ref().is_some_and(|script| script.uses_method(*member))
        };
        // Nothing but a scene calls most handlers, and the editor animates only exports.
        let is_for_scenes = |member: &MemberId| match kind {
            _ if has_new => true,
            Kind::Method if matches!(expectation.demand, Demand::Called(_)) => true,
            Kind::Method => {
                !is_called(member) || name_of(member).trim_start_matches('_').starts_with("on")
            }
            Kind::Property => self.has_annotation(*member, "export"),
            Kind::Signal => true,
        };
        let slip = spelling::misspelled(name, members.iter().map(name_of));
        members.retain(|member| {
            slip.as_deref() == Some(name_of(member))
                || !clues.used.contains(member)
                    && self.judge_fit(expectation, Symbol::Member(*member)).is_none()
        });
        let similar = slip.or_else(|| spelling::similar(name, members.iter().map(name_of)));
        members
            .retain(|member| similar.as_deref() == Some(name_of(member)) || is_for_scenes(member));
        let rank =
            |member: &MemberId| (similar.as_deref() != Some(name_of(member)), is_called(member));
        members.sort_by_cached_key(|member| {
            (rank(member), spelling::unlikeness(name, name_of(member)))
        });
        members.truncate(MOST_SUCCESSORS);
        let is_likely = match members.as_slice() {
            [first, second, ..] => rank(first) != rank(second),
            _ => true,
        };
        (members, is_likely)
    }
}
