//! Where a migration meets whole-program inference.

use std::collections::BTreeSet;

use gdts_core_ir::Module;
use gdts_infer::Outside;
use gdts_sema::{File, FileId};

use crate::Project;
use crate::programs::with_trees;

/// The scripts among `moving` that Godot can be told more types in, with those written in.
pub fn annotated(project: &Project, files: &[File], moving: &[FileId]) -> Vec<(FileId, Module)> {
    let paths = || project.other_files.paths();
    let has_ending =
        |path: &str, endings: &[&str]| endings.iter().any(|ending| path.ends_with(ending));
    let scenes = paths().filter(|path| has_ending(path, &[".tscn", ".tres"]));
    let is_unread = |file: &File| std::ptr::eq(file.module, &*crate::sources::UNREADABLE);
    let outside = Outside {
        texts: scenes.filter_map(|path| project.other_files.get(path)).collect(),
        is_unknown: paths().any(|path| has_ending(path, &[".scn", ".cs"]))
            || files.iter().any(is_unread),
    };
    gdts_infer::annotated(&with_trees(project, files, []), moving, &outside)
}

/// How much of the inferred types a migration writes. It gives way to the check, so that no script stays
/// GDScript for their sake.
#[derive(Default)]
pub struct Reach {
    /// The scripts that get no inferred types of their own.
    plain: BTreeSet<FileId>,
    is_off: bool,
}

impl Reach {
    pub const NONE: Self = Self { plain: BTreeSet::new(), is_off: true };

    /// Those among the scripts that get inferred types.
    pub fn of(&self, scripts: &[FileId]) -> Vec<FileId> {
        scripts.iter().copied().filter(|file| !self.is_off && !self.plain.contains(file)).collect()
    }

    /// `failed` pass the check without inferred types, and not with them.
    pub fn shrink(&mut self, failed: &[FileId]) {
        self.is_off = failed.iter().any(|file| self.plain.contains(file));
        self.plain.extend(failed);
    }
}
