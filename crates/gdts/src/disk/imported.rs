//! Reads the files that no walk over the project finds, since only an import or `tsconfig.json`
//! leads to them. Their paths may start with `..`.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

use gdts_project::imports::{self, Imports};
use gdts_project::tsconfig::Tsconfig;
use gdts_project::{manifest, paths, tstogd};
use rayon::prelude::*;

use super::reading::{is_hidden, read_source_file, visible_files};
use super::{Contents, Folder};
use crate::sources::Text;
use crate::threads;

/// Links can make a chain of imports endless.
const MOST_FILES: usize = 5_000;

/// The options of `tsconfig.json` that say where files are, with all that it inherits. A tool that
/// extends it from another folder must state them again. Every path is absolute.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TypeScriptPaths {
    pub include: Option<Vec<PathBuf>>,
    pub base_url: Option<PathBuf>,
    /// Each pattern of `paths`, and what it stands for.
    pub paths: Vec<(String, Vec<PathBuf>)>,
    pub root_dirs: Vec<PathBuf>,
    pub type_roots: Option<Vec<PathBuf>>,
    /// As written.
    pub types: Option<Vec<String>>,
}

impl Folder {
    /// A file that cannot be read is one that the import does not find, which its importer reports.
    fn text(&self, path: &str) -> Option<String> {
        read_source_file(&self.root.join(path)).ok().flatten()
    }

    /// What the project's `tsconfig.json` says about paths.
    pub fn typescript_paths(&self) -> TypeScriptPaths {
        let read = Tsconfig::read(self.layout.home(), &|path| self.text(path));
        let all = |paths: Vec<String>| paths.iter().map(|path| self.root.join(path)).collect();
        TypeScriptPaths {
            include: read.include.map(all),
            base_url: read.base_url.map(|path| self.root.join(path)),
            paths: read.paths.into_iter().map(|(pattern, paths)| (pattern, all(paths))).collect(),
            root_dirs: all(read.root_dirs),
            type_roots: read.type_roots.map(all),
            types: read.types,
        }
    }

    /// The imports of a file that may lead out of the TypeScript's folder, each after the file's path.
    fn far_imports(&self, from: &str, text: &str) -> Vec<(String, String)> {
        let is_near = |specifier: &str| {
            let place = paths::join(paths::folder(from), specifier);
            specifier.starts_with('.')
                && place.is_some_and(|place| paths::is_inside(&place, self.layout.ts_dir()))
                && !from.contains("node_modules/")
        };
        let specifiers = imports::specifiers(text).map(|range| &text[range]);
        specifiers.filter(|found| !is_near(found)).map(|far| (from.into(), far.into())).collect()
    }

    /// The user's `.d.ts` files in each of the other folders that `include` names.
    fn included_declarations(&self, tsconfig: &Tsconfig) -> Vec<Vec<String>> {
        let is_own = |path: &String| {
            let generated = [self.layout.ts_dir(), self.layout.typings_dir()];
            !generated.iter().any(|folder| paths::is_inside(path, folder))
                && !path.contains("node_modules")
                && !tstogd::is_shared(path)
                && !self.layout.is_excluded(path)
        };
        let folder = |pattern: &String| {
            let parts = pattern.split('/').take_while(|part| !part.contains(['*', '?']));
            Vec::from_iter(parts).join("/")
        };
        let declarations = |folder: String| {
            let files = visible_files(&self.root.join(folder)).unwrap_or_default().into_iter();
            let paths =
                files.filter(|file| !is_hidden(file)).filter_map(|file| self.relative(&file));
            paths.filter(|path| path.ends_with(".d.ts")).filter(is_own).collect()
        };
        tsconfig.include.iter().flatten().map(folder).filter(is_own).map(declarations).collect()
    }

    pub(super) fn add_imported(&self, contents: &mut Contents) {
        let project = &mut contents.project;
        let tried = RefCell::new(BTreeMap::new());
        let texts = |path: &str| {
            tried.borrow_mut().entry(path.to_owned()).or_insert_with(|| self.text(path)).clone()
        };
        let mut imports = Imports::new(self.layout.home(), &texts);
        let is_shared =
            |path: &&str| tstogd::is_shared(path) && paths::file_name(path) == manifest::FILE;
        project
            .other_files
            .paths()
            .filter(is_shared)
            .for_each(|path| imports.add_manifest(path, &texts));

        let mut waiting: Vec<_> = threads::run(|| {
            let typescript = project.files.par_iter().filter(|(path, _)| path.ends_with(".ts"));
            typescript.flat_map(|(path, text)| self.far_imports(path, text.as_str())).collect()
        });
        let mut added = 0;
        while let Some((from, specifier)) = waiting.pop().filter(|_| added < MOST_FILES) {
            let find = |imports: &Imports| {
                let exists =
                    |path: &String| project.files.contains_key(path) || texts(path).is_some();
                imports.files(&from, &specifier).find(exists)
            };
            let found = find(&imports).or_else(|| {
                let manifests = Imports::manifests_for(&from, &specifier);
                manifests.iter().for_each(|path| imports.add_manifest(path, &texts));
                find(&imports)
            });
            // One that would be built is hidden, or the walk would have found it.
            let is_new = |path: &String| {
                !project.files.contains_key(path) && self.layout.script_path(path).is_none()
            };
            if let Some((text, path)) =
                found.filter(is_new).and_then(|path| Some((texts(&path)?, path)))
            {
                waiting.extend(self.far_imports(&path, &text));
                // Under its own name, a declaration file would give its types to every file.
                let path =
                    path.strip_suffix(".d.ts").map_or(path.clone(), |stem| format!("{stem}.ts"));
                project.files.insert(path, Text::new(&text));
                added += 1;
            }
        }
        for folder in self.included_declarations(&Tsconfig::read(self.layout.home(), &texts)) {
            let read = folder.into_iter().filter_map(|path| Some((texts(&path)?, path)));
            let read: Vec<_> = read.collect();
            // Another tool's typings of the engine would hide the engine's own types.
            if read.iter().any(|(text, _)| text.contains("type int =")) {
                continue;
            }
            let is_module = |line: &str| line.starts_with("import ") || line.starts_with("export ");
            let global = read.into_iter().filter(|(text, _)| !text.lines().any(is_module));
            project.files.extend(global.map(|(text, path)| (path, Text::new(&text))));
        }
        for (path, text) in tried.into_inner() {
            let Some(text) = text else { continue };
            contents.imported.push(self.root.join(&path));
            if !paths::is_code(&path) {
                project.other_files.insert(path, &text);
            }
        }
    }
}
