//! Which classes extend or hold which.

use std::ops::Range;

use gdts_godot_api as api;

use super::descent::Descent;
use super::{ClassId, FileId, MemberId, Parent, Program};

impl Program<'_> {
    /// Absent while the bases are being found, when only a walk can answer.
    fn descent(&self) -> Option<&Descent> {
        self.has_all_parents.then(|| self.descent.get_or_init(|| Descent::of(self)))
    }

    /// The numbers of a class and all that extend it. Its own is the first.
    pub(crate) fn numbers(&self, class: ClassId) -> Range<u32> {
        self.descent().map_or(0..0, |descent| descent.numbers(class))
    }

    pub fn script_parent(&self, class: ClassId) -> Option<ClassId> {
        match self.parent(class) {
            Parent::Script(parent) => Some(parent),
            _ => None,
        }
    }

    /// A class and its script ancestors, nearest first. A walk through them for every class takes
    /// quadratic time, which the questions below do not.
    pub fn lineage(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |class| self.script_parent(*class))
    }

    /// The last of a class's lineage.
    pub(crate) fn top_class(&self, mut class: ClassId) -> ClassId {
        while let Some(parent) = self.script_parent(class) {
            class = self.class(class).far_ancestor.get().copied().unwrap_or(parent);
        }
        class
    }

    /// Whether `base` is in the lineage of `heir`.
    pub fn extends(&self, heir: ClassId, base: ClassId) -> bool {
        heir == base
            || self.script_parent(heir).is_some_and(|parent| match self.descent() {
                Some(descent) => descent.extends(parent, base),
                None => self.lineage(parent).any(|ancestor| ancestor == base),
            })
    }

    pub fn engine_base(&self, class: ClassId) -> Option<&'static api::Class> {
        match self.parent(self.top_class(class)) {
            Parent::Engine(base) => Some(base),
            _ => None,
        }
    }

    /// The first member of this name in a class's lineage.
    pub fn nearest_member(&self, class: ClassId, name: &str) -> Option<MemberId> {
        self.own_member(class, name).or_else(|| self.member_above(class, name))
    }

    /// The same, without the class's own.
    pub fn member_above(&self, class: ClassId, name: &str) -> Option<MemberId> {
        let parent = self.script_parent(class)?;
        match self.descent() {
            Some(descent) => Some(descent.declared(parent, name)?.nearest),
            None => self.lineage(parent).find_map(|owner| self.own_member(owner, name)),
        }
    }

    /// Each member of this name in a class's lineage, nearest first.
    pub fn namesakes(&self, class: ClassId, name: &str) -> impl Iterator<Item = MemberId> {
        self.own_member(class, name).into_iter().chain(self.namesakes_above(class, name))
    }

    /// The same, without the class's own.
    pub fn namesakes_above(&self, class: ClassId, name: &str) -> impl Iterator<Item = MemberId> {
        let next = |member: &MemberId| self.member_above(self.member(*member).class, name);
        std::iter::successors(self.member_above(class, name), next)
    }

    /// The last of [`Self::namesakes`].
    pub fn topmost_member(&self, class: ClassId, name: &str) -> Option<MemberId> {
        let above = self.script_parent(class).and_then(|parent| match self.descent() {
            Some(descent) => Some(descent.declared(parent, name)?.topmost),
            None => self.namesakes(parent, name).last(),
        });
        above.or_else(|| self.own_member(class, name))
    }

    /// The nearest ancestor that can add to what a name means: it declares the name, or it is
    /// inside another class.
    pub(crate) fn next_scope(&self, class: ClassId, name: &str) -> Option<ClassId> {
        let parent = self.script_parent(class)?;
        let Some(descent) = self.descent() else { return Some(parent) };
        let declarer = self.member_above(class, name).map(|member| self.member(member).class);
        let both = declarer.into_iter().chain(descent.foreign_ancestor(class));
        both.max_by_key(|ancestor| descent.number(*ancestor))
    }

    /// A class and those around it, innermost first.
    pub fn nesting(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |class| self.class(*class).outer)
    }

    pub fn classes(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.classes.len()).map(ClassId::at)
    }

    /// A file's class, and all those in it.
    pub fn classes_in(&self, file: FileId) -> impl Iterator<Item = ClassId> + use<> {
        let end =
            self.file_classes.get(file + 1).map_or(self.classes.len(), |next| next.position());
        (self.file_classes[file].position()..end).map(ClassId::at)
    }

    /// All classes, each after its parent.
    pub fn classes_from_the_top(&self) -> &[ClassId] {
        self.descent().map_or(&[], |descent| &descent.order)
    }

    /// A class, and then all that extend it.
    pub fn family(&self, base: ClassId) -> &[ClassId] {
        self.descent().map_or(&[], |descent| descent.family(base))
    }

    /// Those of [`Self::classes_declaring`] that inherit no such member from a script.
    pub fn classes_introducing(&self, name: &str) -> &[ClassId] {
        let Some(declarers) = self.declarers(name) else { return &[] };
        let is_first = |class: &ClassId| self.member_above(*class, name).is_none();
        declarers.first.get_or_init(|| declarers.all.iter().copied().filter(is_first).collect())
    }

    pub fn has_subclasses(&self, class: ClassId) -> bool {
        !self.class(class).children.is_empty()
    }

    /// The members of this name in the classes that extend `class`.
    pub fn overrides(&self, class: ClassId, name: &str) -> Vec<MemberId> {
        let descent = self.has_subclasses(class).then(|| self.descent()).flatten();
        descent.map_or_else(Vec::new, |descent| descent.below(self, class, name).to_vec())
    }
}
