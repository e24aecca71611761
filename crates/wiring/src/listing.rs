//! Whether a `res://` or `uid://` path leads to a file.

use std::collections::BTreeSet;

use gdts_core_ir::{Code, Span};
use gdts_project::paths;
use rustc_hash::FxHashMap;

use crate::{Finding, Wiring, spelling};

/// Every file and folder that Godot sees.
#[derive(Default)]
pub struct Listing {
    by_lower_case: FxHashMap<String, String>,
    by_name: FxHashMap<String, Vec<String>>,
    /// The names in each folder. That of a folder ends in `/`.
    by_folder: FxHashMap<String, BTreeSet<String>>,
}

impl Listing {
    fn add(&mut self, file: &str) {
        self.by_name.entry(paths::file_name(file).to_owned()).or_default().push(file.to_owned());
        let (mut path, mut ending) = (file, "");
        while !path.is_empty() {
            self.by_lower_case.insert(path.to_lowercase(), path.to_owned());
            let names = self.by_folder.entry(paths::folder(path).to_owned()).or_default();
            if !names.insert([paths::file_name(path), ending].concat()) {
                break;
            }
            (path, ending) = (paths::folder(path), "/");
        }
    }

    pub fn names_in(&self, folder: &str) -> impl Iterator<Item = &String> {
        self.by_folder.get(folder).into_iter().flatten()
    }
}

impl Wiring<'_> {
    pub(crate) fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| {
            let scripts = (0..self.program.file_count()).map(|file| self.program.file(file).script);
            let others = self.files.paths.iter().map(String::as_str).filter(|path| {
                ![".uid", ".import", ".gdignore"].iter().any(|ending| path.ends_with(ending))
            });
            let mut listing = Listing::default();
            scripts.filter(|path| path.ends_with(".gd")).chain(others).for_each(|path| {
                listing.add(path);
            });
            listing
        })
    }

    pub(crate) fn has_file(&self, path: &str) -> bool {
        self.files.paths.contains(path)
            || path.ends_with(".gd") && self.program.file_at(path).is_some()
    }

    /// Whether the project would not list such a file, though Godot can open it.
    fn is_unlisted(&self, path: &str) -> bool {
        let mut upward = std::iter::successors(Some(path), |path| {
            Some(paths::folder(path)).filter(|folder| !folder.is_empty())
        });
        // Importing a table writes its translations, which are seldom committed.
        [".ts", ".translation", "gdts.json"].iter().any(|ending| path.ends_with(ending))
            || path.split('/').any(|name| name.starts_with('.') || name == "node_modules")
            || upward.any(|folder| self.files.paths.contains(&paths::child(folder, ".gdignore")))
    }

    /// What is wrong with a path in the file `from`, if anything.
    pub(crate) fn judge_path(&self, from: &str, written: &str, span: Span) -> Option<Finding> {
        let settings = self.program.settings;
        let finding = |code, message, hint| Finding::new(code, span, written, message, hint);
        // What follows `::` is a resource inside the file.
        let whole = written.split("::").next().filter(|_| self.files.has_settings)?;
        let Some(path) = settings.resolve(from, whole) else {
            let uid = whole.starts_with("uid://").then_some(whole)?;
            let meant = spelling::misspelled(uid, settings.uids.keys());
            let (message, hint) =
                (format!("no file has the uid `{uid}`"), "copy the file's uid again, in Godot");
            return (meant.is_some() || !self.files.has_binary_resources)
                .then(|| finding(Code::MissingFile, message, hint).meaning(meant));
        };
        if path.is_empty() || self.has_file(&path) || self.is_unlisted(&path) {
            return None;
        }
        let listing = self.listing();
        if listing.by_folder.contains_key(&path) {
            return None;
        }
        if let Some(real) = listing.by_lower_case.get(&path.to_lowercase()) {
            let message = format!(
                "`{written}` differs from the file in letter case, so it fails on Linux and in an exported game"
            );
            return Some(
                finding(Code::PathCase, message, "").meaning(Some(settings.resource_path(real))),
            );
        }
        let (folder, name) = (paths::folder(&path), paths::file_name(&path));
        let meant = self.likely_file(folder, name).map(|path| settings.resource_path(&path));
        let shown = settings.resource_path(&path);
        let hint = "restore it, or name the file that has taken its place";
        let found = match path.ends_with(".gd") {
            true => finding(Code::MissingScript, format!("there is no script `{shown}`"), hint),
            false => finding(Code::MissingFile, format!("there is no file `{shown}`"), hint),
        };
        Some(found.meaning(meant))
    }

    /// One of the same name in another folder, or of a similar name in the same one.
    fn likely_file(&self, folder: &str, name: &str) -> Option<String> {
        let listing = self.listing();
        let namesakes = listing.by_name.get(name).into_iter().flatten().take(50);
        let moved = namesakes.min_by_key(|path| spelling::unlikeness(paths::folder(path), folder));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let siblings = || {
            listing
                .by_folder
                .get(folder)
                .into_iter()
                .flat_map(|all| spelling::neighbours(name, all))
        };
        let renamed = || {
            let stems =
                siblings().filter_map(|name| name.strip_suffix(extension)?.strip_suffix('.'));
            spelling::similar(stem, stems).map(|stem| format!("{stem}.{extension}"))
        };
        let retyped = || {
            siblings()
                .find(|name| name.rsplit_once('.').is_some_and(|(own, _)| own == stem))
                .map(str::to_owned)
        };
        moved.cloned().or_else(|| Some(paths::child(folder, &renamed().or_else(retyped)?)))
    }
}
