//! The files that paths and imports lead to.

use gdts_core_ir::{Import, MemberKind, Name, names};

use super::{ClassId, FileId, Program};
use crate::Symbol;

impl<'a> Program<'a> {
    /// The script that a `res://`, `uid://` or relative path in the file `from` names.
    pub fn script_at(&self, from: FileId, written: &str) -> Option<FileId> {
        let path = self.settings.resolve(self.file(from).script, written)?;
        self.file_at(&path)
    }

    pub fn file_at(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    fn specified_file(&self, from: FileId, specifier: &str) -> Option<FileId> {
        let mut files = self.settings.imports.files(self.file(from).typescript?, specifier);
        files.find_map(|path| self.file_at(&path))
    }

    /// The file that declares what an import names, through any re-exports, and its name there.
    pub fn imported(&self, from: FileId, import: &Import) -> Option<(FileId, Name)> {
        let mut waiting =
            vec![(self.specified_file(from, &import.specifier)?, import.name.clone())];
        let mut seen = Vec::new();
        while let Some((file, name)) = waiting.pop() {
            let module = self.file(file).module;
            let own = module
                .exports
                .iter()
                .find(|(alias, _)| *alias == name)
                .map_or(&name, |(_, own)| own);
            if name == "*" || self.declares_at_top(file, own) {
                return Some((file, own.clone()));
            }
            // `import { a } from "…"; export { a }`.
            let passed_on = module.imports.iter().filter(|import| {
                import.local_name() == own && module.exports.iter().any(|(alias, _)| *alias == name)
            });
            let next = passed_on.filter_map(|import| {
                Some((self.specified_file(file, &import.specifier)?, import.name.clone()))
            });
            waiting.extend(next.filter(|next| !seen.contains(next)));
            seen.push((file, name.clone()));
            for export in module
                .reexports
                .iter()
                .filter(|export| [name.as_str(), "*"].contains(&export.local_name().as_str()))
            {
                let inner = if export.local_name() == "*" { &name } else { &export.name };
                waiting.extend(
                    self.specified_file(file, &export.specifier)
                        .map(|next| (next, inner.clone()))
                        .filter(|next| !seen.contains(next)),
                );
            }
        }
        None
    }

    /// This is asked while the index is made, so it reads the tree.
    fn declares_at_top(&self, file: FileId, name: &Name) -> bool {
        let module = self.file(file).module;
        let is_wanted = |own: &Name| names::from_file_level(own) == Some(name);
        !module.types_only && self.typescript_name(file) == *name
            || module.alias(name).is_some()
            || module.class.members.items.iter().any(|member| match &member.kind {
                MemberKind::Enum { name: None, enumerators } => {
                    enumerators.items.iter().any(|value| is_wanted(&value.name))
                }
                _ => member.name().is_some_and(is_wanted),
            })
    }

    /// What a name means at the top of a file, if that is no import of a script's class by its name.
    pub(crate) fn file_level(&self, file: FileId, name: &str) -> Option<Symbol> {
        let declared = |file: FileId, name: &str| {
            self.file_level_members[file].get(name).copied().map(Symbol::Member)
        };
        match self.imports[file].others.get(name) {
            Some((source, own)) if own == "*" => Some(Symbol::Class(self.file_class(*source))),
            Some((source, own)) => declared(*source, own),
            None => declared(file, name),
        }
    }

    /// What `module.name` is, after `import * as module`.
    pub(crate) fn exported(&self, class: ClassId, name: &str) -> Option<Symbol> {
        let (file, module) = (self.class(class).file, self.file_of(class).module);
        if self.class(class).outer.is_some() || !self.settings.is_modern {
            return None;
        }
        let own =
            module.exports.iter().find(|(alias, _)| alias == name).map_or(name, |(_, own)| own);
        self.file_level(file, own)
            .or_else(|| (module.class.name.as_deref() == Some(own)).then_some(Symbol::Class(class)))
    }

    /// The imported file, if the import names its class and not one of its types.
    pub fn imported_class_file(&self, from: FileId, import: &Import) -> Option<FileId> {
        self.class_file(&self.imported(from, import)?)
    }

    /// The file, if this is the name of its class.
    pub(super) fn class_file(&self, (file, name): &(FileId, Name)) -> Option<FileId> {
        (self.typescript_name(*file) == *name).then_some(*file)
    }

    /// The import that gives a file this name for a class, and the class's file.
    pub(crate) fn class_import(&self, file: FileId, name: &str) -> Option<(&'a Import, FileId)> {
        *self.imports[file].classes.get(name)?
    }
}
