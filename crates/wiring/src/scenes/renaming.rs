//! The names in scenes and resources that stand for one member of a script.

use gdts_sema::{ClassId, FileId, MemberId, Symbol};
use rustc_hash::FxHashSet;

use super::{Demand, Expectation};
use crate::shape::{Has, Kind, Script};
use crate::{Site, Wiring};

/// Why scenes cannot follow a member. Each path is that of a scene or a resource.
#[derive(Debug)]
pub enum Refusal {
    /// The script, or one that it extends, has an error.
    Unreadable,
    NoNewMember,
    OldMemberStays,
    NotExported,
    /// It has a value under both names.
    StoresBoth(String),
    /// It also serves a script that still has the old member.
    Shared(String),
    /// It has the old name, and cannot be read.
    Damaged(String),
}

impl Expectation<'_> {
    fn site(&self) -> Site {
        Site { path: self.part.document.path.clone(), span: self.span }
    }
}

impl Wiring<'_> {
    /// What must change in scenes and resources, now that a script's member `old` is called `new`.
    pub fn renaming(
        &self,
        file: FileId,
        old: &str,
        new: &str,
    ) -> Result<Vec<(Site, String)>, Refusal> {
        let program = self.program;
        let Script::Known(class) = self.known(program.file_class(file)) else {
            return Err(Refusal::Unreadable);
        };
        let found = program.topmost_member(class, new);
        let member = found.ok_or(Refusal::NoNewMember)?;
        let (owner, kind) = (
            program.member(member).class,
            Kind::of(program.member(member).role).ok_or(Refusal::NoNewMember)?,
        );
        if self.script_member(class, kind, old).is_some() {
            return Err(Refusal::OldMemberStays);
        }
        if let Some((path, _)) = self.files.damaged.iter().find(|(_, text)| text.contains(old)) {
            return Err(Refusal::Damaged(path.clone()));
        }

        let mut named = self.expectations().all;
        named.retain(|one| one.name == old && one.demand.kind() == kind);
        let (following, others): (Vec<_>, Vec<_>) =
            named.iter().partition(|one| self.follows(one, owner));
        let staying = others.into_iter().filter(|one| !self.is_missing(one));
        let staying: FxHashSet<_> =
            staying.map(|one| (&one.part.document.path, one.span)).collect();
        let mut edits = Vec::new();
        for one in following {
            let (path, is_stored) =
                (&one.part.document.path, matches!(one.demand, Demand::Stored(_)));
            if staying.contains(&(path, one.span)) {
                return Err(Refusal::Shared(path.clone()));
            } else if is_stored && one.part.property(new).is_some() {
                return Err(Refusal::StoresBoth(path.clone()));
            } else if is_stored && !self.has_annotation(member, "export") {
                return Err(Refusal::NotExported);
            }
            // Godot reads a bare key as ASCII.
            edits.push((
                one.site(),
                if is_stored && !new.is_ascii() { format!("\"{new}\"") } else { new.to_owned() },
            ));
        }
        edits.sort_by(|(one, _), (other, _)| {
            (&one.path, one.span.start).cmp(&(&other.path, other.span.start))
        });
        edits.dedup();
        Ok(edits)
    }

    /// Whether the name was that of a member of `owner`, and now leads nowhere.
    fn follows(&self, expectation: &Expectation, owner: ClassId) -> bool {
        let mut shapes = self.node_shapes(expectation.node.as_slice());
        shapes.push(self.holder(expectation));
        let is_declared = |shape| {
            matches!(
                self.has(shape, expectation.demand.kind(), &expectation.name),
                Has::Declared(_)
            )
        };
        let extends_owner =
            |script| matches!(script, Script::Known(class) if self.program.extends(class, owner));
        !is_declared(self.holder(expectation))
            && shapes.iter().any(|shape| extends_owner(shape.script))
    }

    /// Where scenes and resources connect, store or animate a member.
    pub fn uses(&self, member: MemberId) -> Vec<Site> {
        let info = self.program.member(member);
        let is_use = |one: &&Expectation| {
            let Script::Known(class) = self.holder(one).script else { return false };
            matches!(
                self.has(self.holder(one), one.demand.kind(), &one.name),
                Has::Declared(Symbol::Member(_))
            ) && self.program.extends(class, info.class)
        };
        let all = self.expectations().all;
        let named =
            all.iter().filter(|one| one.name == info.name && !matches!(one.demand, Demand::Listed));
        named.filter(is_use).map(Expectation::site).collect()
    }
}
