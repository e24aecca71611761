//! The whole project as GDScript, which is what the targets and the checks work on.
//!
//! A TypeScript file is built, and its text is read again. So they also see what `gd.eval` holds,
//! and the printer's marks lead back to the TypeScript.

use std::sync::OnceLock;

use gdts_core_ir::{Diagnostic, Module, Span};
use gdts_printers::{Mark, Printed};
use gdts_project::Target;
use gdts_sema::{File, FileId, Language, Program};
use gdts_targets::gdcc::{Compilation, Membership};
use rayon::prelude::*;

use crate::analysis::{Analysis, Lowered, Store, kept};
use crate::sources::{self, Problems, Source};
use crate::{Project, build};

/// What reading a TypeScript file's GDScript gives. There is no tree if it has an error.
pub type Reread = (Option<Module>, Problems);

/// A TypeScript file's GDScript.
struct Built<'a> {
    printed: &'a Printed,
    problems: Problems,
}

impl<'a> Built<'a> {
    fn new(source: &Source, (printed, problems): &'a Lowered, (_, misread): &Reread) -> Self {
        let mut built = Self { printed, problems: problems.clone() };
        if !sources::has_errors(problems) && !sources::has_errors(&source.problems) {
            built.problems = built.problems_with(misread.clone());
        }
        built
    }

    /// Its own, and `more` from the GDScript moved to the source.
    fn problems_with(&self, more: Problems) -> Problems {
        let moved = more.into_iter().map(|problem| Diagnostic {
            span: self.printed.source_of(problem.span.start),
            ..problem
        });
        self.problems.iter().cloned().chain(moved).collect()
    }
}

pub struct Scripts<'a> {
    project: &'a Project,
    sources: &'a [Source],
    built: Vec<Option<Built<'a>>>,
    pub program: Program<'a>,
    for_gdcc: Vec<OnceLock<(Module, Problems)>>,
}

impl<'a> Scripts<'a> {
    pub fn new(analysis: &Analysis<'a>) -> Self {
        let Store { project, sources, reread, .. } = analysis.store;
        let lowered = analysis.lowered(&Vec::from_iter(0..sources.len()));
        let read = |(printed, _): &Lowered| sources::parse(Language::GdScript, &printed.text);
        let step = analysis.progress.stage("Reading the scripts", lowered.len());
        let reread = kept(reread, || {
            lowered.par_iter().map(|file| file.map(read)).inspect(|_| step()).collect()
        });

        let files = sources.iter().zip(reread).map(|(source, reread)| {
            let written = Some(source.file())
                .filter(|file| file.language == Language::GdScript)
                .map(|file| file.module);
            let module = reread
                .as_ref()
                .and_then(|(module, _)| module.as_ref())
                .or(written)
                .unwrap_or(&sources::UNREADABLE);
            File { language: Language::GdScript, module, ..source.file() }
        });
        let built =
            |file: FileId| Some(Built::new(&sources[file], lowered[file]?, reread[file].as_ref()?));
        Self {
            project,
            sources,
            built: (0..sources.len()).map(built).collect(),
            program: Program::new(project.api(), project.settings(), files.collect()),
            for_gdcc: sources.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn is_sound(&self, file: FileId) -> bool {
        let source = &self.sources[file];
        source.is_parsed()
            && source.has_class()
            && !sources::has_errors(&source.problems)
            && !self.built[file].as_ref().is_some_and(|built| sources::has_errors(&built.problems))
    }

    /// Those of the first step, with `more` from the GDScript moved to the source.
    pub fn problems(&self, file: FileId, more: Problems) -> Problems {
        match &self.built[file] {
            Some(built) => built.problems_with(more),
            None => more,
        }
    }

    /// Where the code at a span of a file's GDScript is in its source.
    pub fn source_span(&self, file: FileId, span: Span) -> Span {
        self.built[file].as_ref().map_or(span, |built| built.printed.source_of(span.start))
    }

    /// The TypeScript is what GDCC compiles, and with it the one script that `also` names.
    pub fn compilation(&self, also: Option<FileId>) -> Option<Compilation<'_, 'a>> {
        let membership = |(file, source): (FileId, &Source)| match source.language {
            _ if also == Some(file) => Membership::Converted,
            Language::TypeScript => Membership::Converted,
            Language::GdScript if also.is_some() => Membership::Possible,
            Language::GdScript => Membership::Outside,
        };
        let configuration = &self.project.configuration;
        let members = self.sources.iter().enumerate().map(membership).collect();
        (configuration.target == Some(Target::Gdcc))
            .then(|| Compilation::new(&self.program, members, &configuration.gdcc_allows))
    }

    /// The result is kept, so every compilation of one analysis must have the same members.
    pub fn for_gdcc(&self, compilation: &Compilation, file: FileId) -> &(Module, Problems) {
        kept(&self.for_gdcc[file], || compilation.convert(file))
    }

    /// The file as GDScript for the project's target.
    pub fn convert(
        &self,
        compilation: Option<&Compilation>,
        file: FileId,
    ) -> (Option<Printed>, Problems) {
        let program = &self.program;
        if !self.is_sound(file) {
            return (None, self.problems(file, Vec::new()));
        }
        let (mut module, mut problems) = match compilation {
            Some(compilation) => self.for_gdcc(compilation, file).clone(),
            None => (program.file(file).module.clone(), Vec::new()),
        };
        if self.built[file].is_none() {
            problems.extend(gdts_targets::versions::newer_names(
                program,
                file,
                &program.analyze_as_godot(file, program.file(file).module),
            ));
            if !self.project.settings().has_nullable_types {
                gdts_targets::nullable::drop_marks(program, file, &mut module);
            }
            problems.extend(gdts_targets::versions::lower(program, file, &mut module));
        }
        let mut configuration = self.project.configuration.clone();
        let Some(built) = &self.built[file] else {
            configuration.style = gdts_project::Style::Idiomatic;
            return (Some(build::print(&module, &configuration, &mut problems)), problems);
        };
        let mut printed = build::print(&module, &configuration, &mut problems);
        printed.marks.iter_mut().for_each(|mark| {
            *mark = Mark { source: built.printed.source_of(mark.source.start), ..*mark }
        });
        (Some(printed), self.problems(file, problems))
    }
}
