//! The files that paths and imports lead to.

use gdts_core_ir::{Import, Name};

use super::{FileId, Program};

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
            if !module.types_only && self.typescript_name(file) == name
                || module.alias(&name).is_some()
            {
                return Some((file, name));
            }
            seen.push((file, name.clone()));
            for export in module
                .reexports
                .iter()
                .filter(|export| export.name == "*" || *export.local_name() == name)
            {
                let inner = if export.name == "*" { &name } else { &export.name };
                waiting.extend(
                    self.specified_file(file, &export.specifier)
                        .map(|next| (next, inner.clone()))
                        .filter(|next| !seen.contains(next)),
                );
            }
        }
        None
    }

    /// The imported file, if the import names its class and not one of its types.
    pub fn imported_class_file(&self, from: FileId, import: &Import) -> Option<FileId> {
        self.imported(from, import)
            .filter(|(file, name)| self.typescript_name(*file) == *name)
            .map(|(file, _)| file)
    }

    /// The import that gives a file this name for a class, and the class's file.
    pub(crate) fn class_import(&self, file: FileId, name: &str) -> Option<(&'a Import, FileId)> {
        *self.imported_classes[file].get(name)?
    }
}
