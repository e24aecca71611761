//! What is worked out about one state of a project. Each part is made when it is first needed.
//!
//! A program borrows its trees, so those are kept in a [`Store`], and the programs in the
//! [`Analysis`] that borrows it.

use std::sync::OnceLock;

use gdts_core_ir::Module;
use gdts_printers::Printed;
use gdts_sema::{FileId, Program};
use gdts_wiring::Mentions;
use rayon::prelude::*;

use crate::as_gdscript::{Reread, Scripts};
use crate::progress::Progress;
use crate::sources::{self, Problems, Source};
use crate::{Project, build, programs};

/// A TypeScript file's GDScript, which is only right if no problem is an error.
pub type Lowered = (Printed, Problems);

pub struct Store {
    pub project: Project,
    /// A file's id is its position here.
    pub sources: Vec<Source>,
    stand_ins: OnceLock<Vec<(FileId, Module)>>,
    pub lowered: Vec<OnceLock<Lowered>>,
    pub reread: OnceLock<Vec<Option<Reread>>>,
}

impl Store {
    pub fn new(project: Project, sources: Vec<Source>) -> Self {
        let lowered = sources.iter().map(|_| OnceLock::new()).collect();
        Self { project, sources, stand_ins: OnceLock::new(), lowered, reread: OnceLock::new() }
    }

    /// A script with a twin is the source if `prefers_script` says so.
    pub fn read(project: &Project, prefers_script: &(dyn Fn(&str) -> bool + Sync)) -> Self {
        Self::new(project.clone(), sources::read(project, prefers_script))
    }

    /// Whether all that is worked out from this store holds for another state of the project.
    pub fn is_of(&self, project: &Project, sources: &[Source]) -> bool {
        self.project.configuration() == project.configuration()
            && self.project.other_files == project.other_files
            && self.sources.len() == sources.len()
            && self.sources.iter().zip(sources).all(|(own, other)| own.is_same(other))
    }
}

pub struct Analysis<'a> {
    pub store: &'a Store,
    pub progress: Progress,
    program: OnceLock<Program<'a>>,
    scripts: OnceLock<Scripts<'a>>,
    /// The names and paths in each script that has no error.
    pub mentions: OnceLock<Vec<Option<Mentions>>>,
}

impl<'a> Analysis<'a> {
    pub fn new(store: &'a Store) -> Self {
        let progress = store.project.progress.clone();
        let (program, scripts, mentions) = Default::default();
        Self { store, progress, program, scripts, mentions }
    }

    /// What TypeScript is converted and declared against.
    pub fn program(&self) -> &Program<'a> {
        let Store { project, sources, stand_ins, .. } = self.store;
        kept(&self.program, || {
            let stand_ins = kept(stand_ins, || programs::stand_ins(project, sources));
            programs::with_stand_ins(project, sources, stand_ins)
        })
    }

    /// The GDScript of each of `files`; nothing for one that is not a class in TypeScript.
    pub fn lowered(&self, files: &[FileId]) -> Vec<Option<&'a Lowered>> {
        let Store { project, sources, lowered, .. } = self.store;
        let can_be_lowered = |file: &FileId| sources[*file].is_typescript_class();
        let program = files.iter().any(can_be_lowered).then(|| self.program());
        let lower = |file: &FileId| {
            let program = program.filter(|_| can_be_lowered(file))?;
            Some(kept(&lowered[*file], || build::lower(project, program, *file)))
        };
        let step = self.progress.stage("Building", files.len());
        files.par_iter().map(lower).inspect(|_| step()).collect()
    }

    /// The whole project as GDScript.
    pub fn scripts(&self) -> &Scripts<'a> {
        kept(&self.scripts, || Scripts::new(self))
    }
}

/// Like `get_or_init`, but holds no lock while `make` runs. A thread that waits for parallel work
/// takes on other work, which may need this very cell.
pub fn kept<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}
