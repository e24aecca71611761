//! TypeScript to GDScript.

use std::collections::BTreeSet;

use gdts_core_ir::Module;
use gdts_printers::{Layout, Printed, Whitespace};
use gdts_project::{Configuration, LineEnds, Style, Target, header};
use gdts_sema::{FileId, Language, Program};
use rayon::prelude::*;

use crate::scripts::Scripts;
use crate::sources::{self, Problems, Source};
use crate::{Output, Project, programs};

pub fn build(project: &Project, is_wanted: &(dyn Fn(&str) -> bool + Sync)) -> Vec<Output> {
    let sources = sources::read(project, &|_| false);
    let is_built =
        |file: &FileId| sources[*file].is_built(project) && is_wanted(&sources[*file].twin);
    let wanted: Vec<_> = (0..sources.len()).filter(is_built).collect();
    if project.configuration.target == Some(Target::Gdcc) {
        let scripts = Scripts::new(project, &sources);
        let program = scripts.program();
        let compilation = scripts.compilation(&program, None);
        let convert = |file: &FileId| {
            finish(project, &sources[*file], scripts.convert(&program, compilation.as_ref(), *file))
        };
        return wanted.par_iter().map(convert).collect();
    }
    let step = project.progress.stage("Building", wanted.len());
    programs::with_program(project, &sources, |program| {
        let convert = |file: &FileId| {
            let source = &sources[*file];
            let (printed, problems) = (source.is_parsed() && source.has_class())
                .then(|| lower(project, program, *file))
                .unzip();
            finish(project, source, (printed, problems.unwrap_or_default()))
        };
        wanted.par_iter().map(convert).inspect(|_| step()).collect()
    })
}

/// A TypeScript file as GDScript for the project's version of the engine.
pub fn lower(project: &Project, program: &Program, file: FileId) -> (Printed, Problems) {
    let facts = program.facts(file);
    let (mut module, mut problems) =
        gdts_adapt::lower(program, file, &facts, &project.configuration);
    problems.extend(gdts_targets::versions::newer_names(program, file, &facts));
    problems.extend(gdts_targets::versions::lower(program, file, &mut module));
    (print(&module, &project.configuration), problems)
}

fn finish(
    project: &Project,
    source: &Source,
    (mut printed, problems): (Option<Printed>, Problems),
) -> Output {
    if let Some(Printed { text, .. }) = &mut printed {
        text.insert_str(
            0,
            &(header::line(&source.twin, text) + project.configuration.line_ends.text()),
        );
    }
    source.output(printed, problems)
}

pub fn print(module: &Module, configuration: &Configuration) -> Printed {
    let layout =
        if configuration.style == Style::Explicit { Layout::Uniform } else { Layout::StyleGuide };
    let whitespace = Whitespace {
        spaces: configuration.indent_spaces.map(u8::from),
        is_crlf: configuration.line_ends == LineEnds::Crlf,
    };
    gdts_printers::gdscript(module, layout, whitespace)
}

pub fn are_equivalent(project: &Project, outputs: &[&Output]) -> Vec<bool> {
    let scripts: BTreeSet<_> = outputs.iter().map(|output| output.path.as_str()).collect();
    let sources = sources::read(project, &|script| scripts.contains(script));
    let program = programs::as_written(project, &sources);
    let is_equivalent = |output: &Output| {
        let file = program.file_at(&output.path).filter(|file| {
            sources[*file].language == Language::GdScript && sources[*file].is_parsed()
        })?;
        let built = sources::parse(Language::GdScript, header::strip(output.text.as_ref()?)).0?;
        Some(gdts_adapt::difference(&program, file, built).is_none())
    };
    outputs.par_iter().map(|output| is_equivalent(output) == Some(true)).collect()
}
