//! The whole project as GDScript, which is what the targets and the checks work on.
//!
//! A TypeScript file is built, and its text is read again. So they also see what `gd.eval` holds,
//! and the printer's marks lead back to the TypeScript.

use gdts_core_ir::{Diagnostic, Module};
use gdts_printers::{Mark, Printed};
use gdts_project::Target;
use gdts_sema::{File, FileId, Language, Program};
use gdts_targets::gdcc::{Compilation, Membership};
use rayon::prelude::*;

use crate::sources::{self, Problems, Source};
use crate::{Checks, Output, Project, build, programs};

/// A TypeScript file's GDScript.
struct Built {
    printed: Printed,
    /// Absent if the file has an error.
    module: Option<Module>,
    problems: Problems,
}

pub struct Scripts<'a> {
    project: &'a Project,
    sources: &'a [Source<'a>],
    built: Vec<Option<Built>>,
}

impl<'a> Scripts<'a> {
    pub fn new(project: &'a Project, sources: &'a [Source<'a>]) -> Self {
        let step = project.progress.stage("Building", sources.len());
        let build = |program: &Program, file: FileId| {
            let source = &sources[file];
            (source.language == Language::TypeScript && source.is_parsed() && source.has_class())
                .then(|| {
                    let (printed, mut problems) = build::lower(project, program, file);
                    let (module, misread) = sources::parse(Language::GdScript, &printed.text);
                    if !sources::has_errors(&problems) && !sources::has_errors(&source.problems) {
                        problems.extend(misread.into_iter().map(|problem| Diagnostic {
                            span: printed.source_of(problem.span.start),
                            ..problem
                        }));
                    }
                    Built { printed, module, problems }
                })
        };
        let has_typescript = sources.iter().any(|source| source.language == Language::TypeScript);
        let built = match has_typescript {
            true => programs::with_program(project, sources, |program| {
                (0..sources.len())
                    .into_par_iter()
                    .map(|file| build(program, file))
                    .inspect(|_| step())
                    .collect()
            }),
            false => sources.iter().map(|_| None).collect(),
        };
        Self { project, sources, built }
    }

    pub fn program(&self) -> Program<'_> {
        let files = self.sources.iter().zip(&self.built).map(|(source, built)| {
            let written = Some(source.file())
                .filter(|file| file.language == Language::GdScript)
                .map(|file| file.module);
            let module = built
                .as_ref()
                .and_then(|built| built.module.as_ref())
                .or(written)
                .unwrap_or(&sources::UNREADABLE);
            File { language: Language::GdScript, module, ..source.file() }
        });
        Program::new(self.project.api(), &self.project.settings, files.collect())
    }

    fn is_sound(&self, file: FileId) -> bool {
        let source = &self.sources[file];
        source.is_parsed()
            && source.has_class()
            && !sources::has_errors(&source.problems)
            && !self.built[file].as_ref().is_some_and(|built| sources::has_errors(&built.problems))
    }

    /// Those of the first step, with `more` from the GDScript moved to the source.
    fn problems(&self, file: FileId, more: Problems) -> Problems {
        let Some(built) = &self.built[file] else { return more };
        let moved = more.into_iter().map(|problem| Diagnostic {
            span: built.printed.source_of(problem.span.start),
            ..problem
        });
        built.problems.iter().cloned().chain(moved).collect()
    }

    /// The TypeScript is what GDCC compiles, and with it the one script that `also` names.
    pub fn compilation<'p, 'b>(
        &self,
        program: &'p Program<'b>,
        also: Option<FileId>,
    ) -> Option<Compilation<'p, 'b>> {
        let membership = |(file, source): (FileId, &Source)| match source.language {
            _ if also == Some(file) => Membership::Converted,
            Language::TypeScript => Membership::Converted,
            Language::GdScript if also.is_some() => Membership::Possible,
            Language::GdScript => Membership::Outside,
        };
        let configuration = &self.project.configuration;
        let members = self.sources.iter().enumerate().map(membership).collect();
        (configuration.target == Some(Target::Gdcc))
            .then(|| Compilation::new(program, members, &configuration.gdcc_allows))
    }

    /// The file as GDScript for the project's target.
    pub fn convert(
        &self,
        program: &Program,
        compilation: Option<&Compilation>,
        file: FileId,
    ) -> (Option<Printed>, Problems) {
        if !self.is_sound(file) {
            return (None, self.problems(file, Vec::new()));
        }
        let (mut module, mut problems) = match compilation {
            Some(compilation) => compilation.convert(file),
            None => (program.file(file).module.clone(), Vec::new()),
        };
        if self.built[file].is_none() {
            problems.extend(gdts_targets::versions::newer_names(
                program,
                file,
                &program.analyze_as_godot(file, program.file(file).module),
            ));
            if !self.project.settings.has_nullable_types {
                gdts_targets::nullable::drop_marks(program, file, &mut module);
            }
            problems.extend(gdts_targets::versions::lower(program, file, &mut module));
        }
        let mut configuration = self.project.configuration.clone();
        let Some(built) = &self.built[file] else {
            configuration.style = gdts_project::Style::Idiomatic;
            return (Some(build::print(&module, &configuration)), problems);
        };
        let mut printed = build::print(&module, &configuration);
        printed.marks.iter_mut().for_each(|mark| {
            *mark = Mark { source: built.printed.source_of(mark.source.start), ..*mark }
        });
        (Some(printed), self.problems(file, problems))
    }
}

pub fn retarget(project: &Project, script: &str) -> Output {
    let sources = sources::read(project, &|path| path == script);
    let file = sources
        .iter()
        .position(|source| source.script == script && source.language == Language::GdScript);
    let output = file.map(|file| {
        let scripts = Scripts::new(project, &sources);
        let program = scripts.program();
        let (printed, problems) =
            scripts.convert(&program, scripts.compilation(&program, Some(file)).as_ref(), file);
        sources[file].output(printed, problems)
    });
    Output { source: script.to_owned(), path: script.to_owned(), ..output.unwrap_or_default() }
}

pub fn check(project: &Project, checks: Checks) -> Vec<crate::Diagnostic> {
    let sources = sources::read(project, &|_| false);
    let scripts = Scripts::new(project, &sources);
    let program = scripts.program();
    let compilation = scripts.compilation(&program, None);
    let step = project.progress.stage("Checking", sources.len());
    let check = |(file, source): (FileId, &Source)| {
        let is_script = source.language == Language::GdScript;
        if !(source.is_built(project) || is_script && project.is_own_script(&source.script)) {
            return Vec::new();
        }
        let mut problems = Vec::new();
        if scripts.is_sound(file) {
            problems = gdts_targets::check(&program, file, checks == Checks::Style);
            if is_script {
                problems.extend(gdts_targets::versions::lacking(&program, file));
            } else {
                problems
                    .extend(compilation.iter().flat_map(|compilation| compilation.convert(file).1));
            }
        }
        source.output(None, scripts.problems(file, problems)).diagnostics
    };
    sources.par_iter().enumerate().map(check).inspect(|_| step()).flatten().collect()
}
