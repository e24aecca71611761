//! Which members with tagged names want which plain name. Hundreds of scripts may each have a `SPEED`.

use gdts_core_ir::Name;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{MemberId, Program};

/// Those for one name are in the order of their classes' numbers.
#[derive(Default)]
pub(super) struct Claims(FxHashMap<Name, SmallVec<[Claim; 2]>>);

struct Claim {
    member: MemberId,
    number: u32,
    /// The first number that is outside the families of this claim's class and of all before it.
    reach: u32,
}

impl Claims {
    pub fn new(program: &Program, mut wanted: Vec<(Name, MemberId)>) -> Self {
        let numbers = |member: &MemberId| program.numbers(program.member(*member).class);
        wanted.sort_by_cached_key(|(_, member)| numbers(member).start);
        let mut all = Self::default();
        all.0.reserve(wanted.len());
        for (name, member) in wanted {
            let (claims, family) = (all.0.entry(name).or_default(), numbers(&member));
            let reach = claims.last().map_or(0, |last| last.reach).max(family.end);
            claims.push(Claim { member, number: family.start, reach });
        }
        all
    }

    /// Whether another member wants the name in this one's class, or above or below that.
    pub fn has_rival(&self, program: &Program, member: MemberId, name: &str) -> bool {
        let Some(claims) = self.0.get(name) else { return false };
        let family = program.numbers(program.member(member).class);
        let (before, rest) =
            claims.split_at(claims.partition_point(|claim| claim.number < family.start));
        let mut within = rest.iter().take_while(|claim| claim.number < family.end);
        before.last().is_some_and(|last| last.reach > family.start)
            || within.any(|claim| claim.member != member)
    }
}
