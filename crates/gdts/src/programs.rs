//! The programs that TypeScript is converted and declared against.
//!
//! In them a script that stays GDScript has the tree that migrating it would give. So the rest of
//! the project sees the same types before and after that step, and needs no change when it comes.

use gdts_adapt::Usage;
use gdts_core_ir::Module;
use gdts_sema::{File, FileId, Language, Program};
use rayon::prelude::*;

use crate::Project;
use crate::sources::Source;

/// `files`, with TypeScript trees in the place of some. A later tree replaces an earlier one.
pub fn with_trees<'a>(
    project: &'a Project,
    files: &[File<'a>],
    trees: impl IntoIterator<Item = (FileId, &'a Module)>,
) -> Program<'a> {
    let mut files = files.to_vec();
    for (file, module) in trees {
        files[file] = File { language: Language::TypeScript, module, ..files[file] };
    }
    Program::new(project.api(), project.settings(), files)
}

pub fn in_gdscript(files: &[File]) -> Vec<FileId> {
    (0..files.len()).filter(|file| files[*file].language == Language::GdScript).collect()
}

pub fn files<'a>(sources: &'a [Source]) -> Vec<File<'a>> {
    sources.iter().map(Source::file).collect()
}

/// Each file with its own tree, in either language.
pub fn as_written<'a>(project: &'a Project, sources: &'a [Source]) -> Program<'a> {
    with_trees(project, &files(sources), [])
}

/// The tree that migrating it would give, for each script that stays GDScript.
pub fn stand_ins(project: &Project, sources: &[Source]) -> Vec<(FileId, Module)> {
    let scripts = in_gdscript(&files(sources));
    if scripts.is_empty() {
        return Vec::new();
    }
    let original = as_written(project, sources);
    let raise = |file: FileId| {
        let facts = original.facts(file);
        (file, gdts_adapt::raise(&original, file, &facts, &Usage::default(), None).0)
    };
    scripts.into_par_iter().map(raise).collect()
}

pub fn with_stand_ins<'a>(
    project: &'a Project,
    sources: &'a [Source],
    stand_ins: &'a [(FileId, Module)],
) -> Program<'a> {
    with_trees(project, &files(sources), stand_ins.iter().map(|(file, tree)| (*file, tree)))
}

/// For work that needs the program only once. An `Analysis` keeps it.
pub fn with_program<T>(
    project: &Project,
    sources: &[Source],
    work: impl FnOnce(&Program) -> T,
) -> T {
    work(&with_stand_ins(project, sources, &stand_ins(project, sources)))
}
