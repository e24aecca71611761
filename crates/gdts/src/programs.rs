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
    Program::new(project.api(), &project.settings, files)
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

pub fn with_program<T>(
    project: &Project,
    sources: &[Source],
    work: impl FnOnce(&Program) -> T,
) -> T {
    let (files, original) = (files(sources), as_written(project, sources));
    let scripts = in_gdscript(&files);
    if scripts.is_empty() {
        return work(&original);
    }
    let raise = |file: &FileId| {
        let facts = original.facts(*file);
        gdts_adapt::raise(&original, *file, &facts, &Usage::default()).0
    };
    let raised: Vec<_> = scripts.par_iter().map(raise).collect();
    work(&with_trees(project, &files, scripts.into_iter().zip(&raised)))
}
