//! TypeScript to GDScript.

use std::collections::BTreeSet;

use gdts_core_ir::{GdTree, Module};
use gdts_printers::{Layout, Printed, Whitespace};
use gdts_project::{Configuration, LineEnds, Style, Target, header};
use gdts_sema::{FileId, Language, Program};
use rayon::prelude::*;

use crate::analysis::{Analysis, Lowered, Store};
use crate::sources::{self, Problems, Source};
use crate::{Output, Project, programs};

/// For a state of the project that nothing else is asked of.
pub fn build(project: &Project, is_wanted: &(dyn Fn(&str) -> bool + Sync)) -> Vec<Output> {
    project.snapshot().build_where(is_wanted)
}

pub fn outputs(analysis: &Analysis, is_wanted: &(dyn Fn(&str) -> bool + Sync)) -> Vec<Output> {
    let Store { project, sources, .. } = analysis.store;
    let is_built =
        |file: &FileId| sources[*file].is_built(project) && is_wanted(&sources[*file].twin);
    let wanted: Vec<_> = (0..sources.len()).into_par_iter().filter(is_built).collect();
    if project.configuration.target == Some(Target::Gdcc) {
        let scripts = analysis.scripts();
        let compilation = scripts.compilation(None);
        let convert = |file: &FileId| {
            finish(project, &sources[*file], scripts.convert(compilation.as_ref(), *file))
        };
        return wanted.par_iter().map(convert).collect();
    }
    let output = |(file, lowered): (&FileId, Option<&Lowered>)| {
        let (printed, problems) = lowered.cloned().unzip();
        finish(project, &sources[*file], (printed, problems.unwrap_or_default()))
    };
    wanted.par_iter().zip(analysis.lowered(&wanted)).map(output).collect()
}

/// A TypeScript file as GDScript for the project's version of the engine.
pub fn lower(project: &Project, program: &Program, file: FileId) -> Lowered {
    let facts = program.facts(file);
    let newer = gdts_targets::versions::newer_names(program, file, &facts);
    let (mut module, mut problems) =
        gdts_adapt::lower(program, file, facts, &project.configuration);
    problems.extend(newer);
    problems.extend(gdts_targets::versions::lower(program, file, &mut module));
    (print(&module, &project.configuration, &mut problems), problems)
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

/// A node that has no GDScript is a problem, unless an error already stands in for it.
pub fn print(module: &Module, configuration: &Configuration, problems: &mut Problems) -> Printed {
    let tree = match GdTree::new(module) {
        Ok(tree) => tree,
        Err(leftover) => {
            problems.extend((!sources::has_errors(problems)).then_some(leftover));
            return Printed::default();
        }
    };
    let layout =
        if configuration.style == Style::Explicit { Layout::Uniform } else { Layout::StyleGuide };
    let whitespace = Whitespace {
        spaces: configuration.indent_spaces.map(u8::from),
        is_crlf: configuration.line_ends == LineEnds::Crlf,
    };
    gdts_printers::gdscript(tree, layout, whitespace)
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
