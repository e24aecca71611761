//! TypeScript to GDScript.

use gdts_printers::Layout;
use gdts_project::{Style, header};
use gdts_sema::{Language, Program};
use rayon::prelude::*;

use crate::{Output, Project, programs, sources};

pub fn build(project: &Project) -> Vec<Output> {
    let sources = sources::read(project, &|_| false);
    programs::with_program(project, &sources, |program| convert_all(project, &sources, program))
}

fn convert_all(project: &Project, sources: &[sources::Source], program: &Program) -> Vec<Output> {
    let is_wanted = |source: &sources::Source| {
        source.language == Language::TypeScript
            && project.owns(&source.script)
            && (source.has_class() || source.script != source.twin && !source.problems.is_empty())
    };
    let layout = if project.configuration.style == Style::Explicit {
        Layout::Uniform
    } else {
        Layout::StyleGuide
    };
    let convert = |(file, source): (usize, &sources::Source)| {
        if !source.is_parsed() || !source.has_class() {
            return source.output(None, Vec::new());
        }
        let (module, problems) = gdts_adapt::lower(program, file, &project.configuration);
        source.output(
            Some(header::add(&source.twin, &gdts_printers::gdscript(&module, layout))),
            problems,
        )
    };
    sources.par_iter().enumerate().filter(|(_, source)| is_wanted(source)).map(convert).collect()
}
