//! Which classes extend or hold which.

use gdts_godot_api as api;

use super::{ClassId, FileId, MemberId, Parent, Program};

impl Program<'_> {
    /// A class and its script ancestors, nearest first.
    pub fn lineage(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |class| match self.parent(*class) {
            Parent::Script(parent) => Some(parent),
            _ => None,
        })
    }

    pub fn engine_base(&self, class: ClassId) -> Option<&'static api::Class> {
        match self.parent(self.lineage(class).last()?) {
            Parent::Engine(base) => Some(base),
            _ => None,
        }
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

    pub fn has_subclasses(&self, class: ClassId) -> bool {
        !self.class(class).children.is_empty()
    }

    /// The members of this name in the classes that extend `class`.
    pub fn overrides(&self, class: ClassId, name: &str) -> Vec<MemberId> {
        let (mut waiting, mut found) = (Vec::new(), Vec::new());
        if self.has_subclasses(class) && !self.classes_declaring(name).is_empty() {
            waiting.extend(self.class(class).children.iter().rev());
        }
        while let Some(&heir) = waiting.pop() {
            found.extend(self.own_member(heir, name));
            waiting.extend(self.class(heir).children.iter().rev());
        }
        found
    }
}
