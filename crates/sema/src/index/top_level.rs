//! The constants, enums and classes at the top of a TypeScript file. One that keeps its name in the
//! script is also a member by that name, as it is to every other script.

use gdts_core_ir::{Name, names};
use rayon::prelude::*;

use super::{Claims, MemberId, Parent, Program};
use crate::{Language, Place, Symbol};

impl Program<'_> {
    /// `tagged` has the members with tagged names, and the names that they want.
    pub(super) fn settle_plain_names(&mut self, tagged: Vec<(Name, MemberId)>) {
        let classes = self.classes.iter_mut();
        let assumed: Vec<_> = classes.flat_map(|class| class.top_level.drain()).collect();
        self.claims = Claims::new(self, tagged);
        let is_free = |(name, member): &(Name, MemberId)| {
            !self.class(self.member(*member).class).members.contains_key(name)
                && self.is_free_at_top(*member, name)
        };
        let free: Vec<_> = assumed.into_par_iter().filter(is_free).collect();
        for (name, member) in free {
            let class = self.member(member).class;
            self.classes[class.position()].top_level.insert(name, member);
        }
        // It was made without these names.
        self.descent.take();
    }

    /// The name that a declaration at the top of a file has in both languages, if it has one.
    pub fn plain_name(&self, member: MemberId) -> Option<&str> {
        let info = self.member(member);
        names::untagged(&info.name)
            .filter(|wanted| self.class(info.class).top_level.get(*wanted) == Some(&member))
    }

    /// The same, if the typings can give the class a member for it: the file exports both by name.
    pub fn name_in_class(&self, member: MemberId) -> Option<&str> {
        let file = self.class(self.member(member).class).file;
        let module = self.file(file).module;
        let exports = self.plain_exports[file].get_or_init(|| {
            module
                .exports
                .iter()
                .filter(|(alias, own)| alias == own)
                .map(|(_, own)| own.clone())
                .collect()
        });
        let is_exported = |name: &str| exports.contains(name);
        self.plain_name(member).filter(|name| {
            is_exported(name) && module.class.name.as_deref().is_some_and(is_exported)
        })
    }

    /// Whether a member of a file's class would keep this name if it were declared at the top of
    /// the file: nothing that the class inherits, sees or is extended by has it.
    pub fn is_free_at_top(&self, member: MemberId, name: &str) -> bool {
        let class = self.member(member).class;
        let is_seen = match self.parent(class) {
            Parent::Script(parent) => {
                self.lookup(Language::GdScript, Place::of(parent), name, false).symbol
                    != Symbol::Unresolved
            }
            Parent::Engine(base) => self.engine_member(base, name, false).is_some(),
            Parent::Unknown => false,
        };

        let is_ambient = |owner| {
            self.class_types(owner)
                .is_some_and(|types| types.properties.iter().any(|(own, _)| own == name))
        };
        !is_seen
            && !name.contains('$')
            && !self.is_reserved_in_scripts(name)
            && self.global(name).is_none()
            && self.overrides(class, name).is_empty()
            && !self.claims.has_rival(self, member, name)
            && !(self.ambient_names.contains(name) && self.lineage(class).any(is_ambient))
    }
}
