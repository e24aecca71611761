//! Moves files, and keeps the imports and the paths between them right.

use std::collections::BTreeMap;

use gdts_project::relocation::Relocation;
use gdts_project::{imports, paths, tstogd};

use crate::{Output, Project};

impl Project {
    /// What moving TypeScript files takes. `moves` has the new path of each, by its old one.
    ///
    /// There is an output for each file that moves, and for each whose imports must change.
    /// Only the paths in imports differ from its source.
    ///
    /// ```
    /// let mut project = gdts::Project::new();
    /// project.add("ts/door.ts", "export class Door extends Node {}\n")?;
    /// project.add("ts/gate.ts", "import { Door } from './door';\n")?;
    ///
    /// let outputs = project.moved(&[("ts/door.ts".into(), "ts/house/door.ts".into())].into());
    /// assert_eq!(outputs[0].path, "ts/house/door.ts");
    /// assert_eq!(outputs[1].text.as_deref(), Some("import { Door } from './house/door';\n"));
    /// # Ok::<(), gdts::Error>(())
    /// ```
    pub fn moved(&self, moves: &BTreeMap<String, String>) -> Vec<Output> {
        let own = self.files.iter().filter(|(path, _)| {
            path.ends_with(".ts")
                && paths::is_inside(path, &self.configuration.ts_dir)
                && !tstogd::is_shared(path)
        });
        let output = |(source, old): (&String, &str)| {
            let (path, mut text, mut done) =
                (moves.get(source).unwrap_or(source), String::new(), 0);
            for range in imports::specifiers(old) {
                if let Some(new) = self.moved_import(source, &old[range.clone()], moves) {
                    let quote = &old[range.start - 1..range.start];
                    text += &old[done..range.start];
                    text += &new.replace(quote, &format!("\\{quote}"));
                    done = range.end;
                }
            }
            text += &old[done..];
            (path != source || text != old).then(|| Output {
                source: source.clone(),
                path: path.clone(),
                text: Some(text),
                ..Output::default()
            })
        };
        own.map(|(path, text)| (path, text.as_str())).filter_map(output).collect()
    }

    /// The `text` of the file at `path`, with the paths that Godot reads in it rewritten for `moves`.
    ///
    /// `moves` has the new path of each file or whole folder, by its old one; of a TypeScript file,
    /// that of its script counts. Imports are left to [`Project::moved`], and nothing else changes.
    ///
    /// ```
    /// let moves = [("art".into(), "assets/art".into())].into();
    /// let moved = gdts::Project::new().with_moved_paths("door.gd", "preload('res://art/door.png')", &moves);
    /// assert_eq!(moved, "preload('res://assets/art/door.png')");
    /// ```
    pub fn with_moved_paths(
        &self,
        path: &str,
        text: &str,
        moves: &BTreeMap<String, String>,
    ) -> String {
        let script = self.layout(path).script_path(path);
        let relocation = Relocation { godot_dir: &self.configuration.godot_dir, moves };
        relocation.rewritten(script.as_deref().unwrap_or(path), text)
    }

    /// `None` if the import is right as it is.
    fn moved_import(
        &self,
        from: &str,
        specifier: &str,
        moves: &BTreeMap<String, String>,
    ) -> Option<String> {
        let imports = &self.settings().imports;
        let new_from = moves.get(from).map_or(from, String::as_str);
        let target = imports.files(from, specifier).find(|path| self.files.contains_key(path));
        let Some(target) = target.and_then(|path| moves.get(&path)) else {
            let place = paths::reach(paths::folder(from), specifier);
            let has_moved = paths::folder(new_from) != paths::folder(from);
            return (has_moved && specifier.starts_with('.'))
                .then(|| paths::relative(new_from, &place));
        };
        let ending = [".ts", ".js"].into_iter().find(|ending| specifier.ends_with(ending));
        let is_right = imports.files(new_from, specifier).any(|path| path == *target);
        let stem = target.strip_suffix(".ts").filter(|_| !is_right)?;
        Some(paths::relative(new_from, stem) + ending.unwrap_or_default())
    }
}
