//! GDScript to TypeScript, with the check that each result converts back to the same program.

use std::collections::BTreeMap;

use gdts_adapt::Usage;
use gdts_core_ir::{Code, Diagnostic, Span, compare};
use gdts_printers::Printed;
use gdts_project::Style;
use gdts_sema::{FileId, Language, Program};
use indexmap::IndexMap;
use rayon::prelude::*;

use crate::lines::Lines;
use crate::programs::{self, with_trees};
use crate::sources::{self, Problems, Source};
use crate::{Output, Project, build};

pub struct Migrated {
    pub output: Output,
    /// The GDScript that the TypeScript gave back, whether or not it was the same.
    pub back: Option<String>,
}

#[derive(Default)]
struct Attempt {
    typescript: Printed,
    back: Option<String>,
    problems: Problems,
}

pub fn migrate(project: &Project, is_wanted: &(dyn Fn(&str) -> bool + Sync)) -> Vec<Migrated> {
    let is_wanted = |script: &str| project.owns(script) && is_wanted(script);
    let sources = sources::read(project, &is_wanted);
    let wanted: Vec<_> = (0..sources.len())
        .filter(|file| {
            sources[*file].language == Language::GdScript && is_wanted(&sources[*file].script)
        })
        .collect();
    let mut moving: Vec<_> =
        wanted.iter().copied().filter(|file| sources[*file].problems.is_empty()).collect();
    let mut attempts = IndexMap::new();
    // A script that stays GDScript cannot be imported, so the others are converted again.
    loop {
        let results = attempt(project, &sources, &moving);
        attempts.extend(moving.iter().copied().zip(results));
        let count = moving.len();
        moving.retain(|file| !sources::has_errors(&attempts[file].problems));
        if moving.len() == count {
            break;
        }
    }
    let finish = |file: FileId| {
        let Attempt { typescript, back, problems } =
            attempts.swap_remove(&file).unwrap_or_default();
        Migrated { output: sources[file].output(Some(typescript), problems), back }
    };
    wanted.into_iter().map(finish).collect()
}

fn attempt(project: &Project, sources: &[Source], moving: &[FileId]) -> Vec<Attempt> {
    let mut files = programs::files(sources);
    for file in moving {
        files[*file].typescript = Some(&sources[*file].twin);
    }
    let original = with_trees(project, &files, []);
    let facts: Vec<_> = (0..files.len()).into_par_iter().map(|file| original.facts(file)).collect();
    let usage = facts
        .par_iter()
        .enumerate()
        .map(|(file, facts)| Usage::of(&original, file, facts))
        .reduce(Usage::default, Usage::merge);
    let raise = |file: FileId| (file, gdts_adapt::raise(&original, file, &facts[file], &usage));
    let raised: BTreeMap<_, _> = programs::in_gdscript(&files).into_par_iter().map(raise).collect();
    let raised_trees = || raised.iter().map(|(file, (module, _))| (*file, module));
    drop(facts);

    let program = with_trees(project, &files, raised_trees());
    let step = project.progress.stage("Converting", moving.len());
    let texts: Vec<_> = moving
        .par_iter()
        .map(|file| gdts_printers::typescript(&gdts_adapt::protect(&program, *file)))
        .inspect(|_| step())
        .collect();

    let reread: Vec<_> =
        texts.par_iter().map(|text| sources::parse(Language::TypeScript, &text.text)).collect();
    let trees = moving
        .iter()
        .zip(&reread)
        .filter_map(|(file, (module, _))| Some((*file, module.as_ref()?)));
    let program = with_trees(project, &files, raised_trees().chain(trees));
    let check = |(position, typescript): (usize, Printed)| {
        let file = moving[position];
        let (back, failure) = match reread[position].1.iter().find(|problem| problem.is_error()) {
            Some(problem) => (None, Some(unconvertible(problem, &typescript))),
            None => convert_back(project, &original, &program, file, &typescript),
        };
        let problems = raised[&file].1.iter().cloned().chain(failure).collect();
        Attempt { typescript, back, problems }
    };
    let step = project.progress.stage("Checking", moving.len());
    texts.into_par_iter().enumerate().map(check).inspect(|_| step()).collect()
}

fn convert_back(
    project: &Project,
    original: &Program,
    migrated: &Program,
    file: FileId,
    typescript: &Printed,
) -> (Option<String>, Option<Diagnostic>) {
    let mut configuration = project.configuration.clone();
    (configuration.style, configuration.is_library) = (Style::Idiomatic, false);
    let (lowered, problems) =
        gdts_adapt::lower(migrated, file, &migrated.facts(file), &configuration);
    if let Some(problem) = problems.iter().find(|problem| problem.is_error()) {
        return (None, Some(unconvertible(problem, typescript)));
    }
    let back = build::print(&lowered, &configuration);
    let failure = match sources::parse(Language::GdScript, &back.text) {
        (Some(mut after), _) => {
            let mut before = original.file(file).module.clone();
            [&mut before, &mut after]
                .into_iter()
                .for_each(|module| gdts_adapt::simplify(original, file, module));
            compare(&before, &after)
                .map(|difference| different(difference.span, &difference.description))
        }
        (None, problems) => problems.first().map(|problem| {
            let span = back.source_of(problem.span.start);
            unconvertible(&Diagnostic { span, ..problem.clone() }, typescript)
        }),
    };
    (Some(back.text), failure)
}

fn different(span: Span, reason: &str) -> Diagnostic {
    let hint = "the script stays GDScript, which works beside TypeScript; to migrate it, say this in another way";
    Diagnostic::new(
        Code::RoundTrip,
        span,
        format!("this would not come back the same from TypeScript: {reason}"),
        hint,
    )
}

/// Reports a problem in the TypeScript at the GDScript that it came from.
fn unconvertible(problem: &Diagnostic, typescript: &Printed) -> Diagnostic {
    let span = typescript.source_of(problem.span.start);
    let (_, before, after) = Lines::new(&typescript.text).at(problem.span.start as usize);
    match problem.code {
        Code::DuplicateClass => Diagnostic { span, ..problem.clone() },
        _ => different(span, &format!("{}, in `{}{after}`", problem.message, before.trim_start())),
    }
}
