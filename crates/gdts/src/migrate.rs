//! GDScript to TypeScript, with the check that each result converts back to the same program.

use std::collections::BTreeMap;
use std::sync::Arc;

use gdts_adapt::Usage;
use gdts_core_ir::{Code, Diagnostic, Module, Span, TsTree};
use gdts_printers::{Printed, TypeScriptLayout};
use gdts_project::Style;
use gdts_sema::{FileId, Language, Program};
use indexmap::IndexMap;
use rayon::prelude::*;

use crate::lines::Lines;
use crate::programs::{self, with_trees};
use crate::sources::{self, Problems, Source, Text};
use crate::{Output, Project, build};

pub struct Migrated {
    pub output: Output,
    /// The GDScript that the TypeScript gave back, whether or not it was the same.
    pub back: Option<String>,
}

#[derive(Default)]
struct Attempt {
    typescript: Printed,
    /// The same text, with its tree.
    text: Option<Arc<Text>>,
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
        let Attempt { typescript, text, back, problems } =
            attempts.swap_remove(&file).unwrap_or_default();
        Migrated {
            output: Output { parsed: text, ..sources[file].output(Some(typescript), problems) },
            back,
        }
    };
    wanted.into_iter().map(finish).collect()
}

fn attempt(project: &Project, sources: &[Source], moving: &[FileId]) -> Vec<Attempt> {
    let mut files = programs::files(sources);
    for file in moving {
        files[*file].typescript = Some(&sources[*file].twin);
    }
    let original = with_trees(project, &files, []);
    let (mut trees, mut problems): (BTreeMap<_, _>, BTreeMap<_, _>) =
        raise(&original, &programs::in_gdscript(&files))
            .into_iter()
            .map(|(file, (tree, problems))| ((file, tree), (file, problems)))
            .unzip();

    let program = with_trees(project, &files, trees.iter().map(|(file, tree)| (*file, tree)));
    let step = project.progress.stage("Converting", moving.len());
    let layout = if program.settings.is_modern {
        TypeScriptLayout::Prettier
    } else {
        TypeScriptLayout::Hinted
    };
    let print = |file: &FileId| {
        let mut tree = gdts_adapt::protect(&program, *file);
        gdts_adapt::arrange(&program, *file, &mut tree);
        TsTree::new(&tree).map(|tree| gdts_printers::typescript(tree, layout))
    };
    let printed: Vec<_> = moving.par_iter().map(print).inspect(|_| step()).collect();
    let or_report = |(file, printed): (&FileId, Result<Printed, _>)| {
        printed
            .map_err(|leftover| problems.entry(*file).or_default().push(leftover))
            .unwrap_or_default()
    };
    let printed: Vec<_> = moving.iter().zip(printed).map(or_report).collect();

    // Each raised tree makes way for the one that is read from its text, which halves their memory.
    let raised: Vec<_> = moving.iter().map(|file| trees.remove(file)).collect();
    let reread = |(printed, raised): (&Printed, Option<Module>)| {
        let text = Text::new(&printed.text);
        let stand_in = raised.filter(|_| text.parsed(Language::TypeScript).0.is_none());
        (text, stand_in)
    };
    let texts: Vec<_> = printed.par_iter().zip(raised).map(reread).collect();
    let moved = moving.iter().zip(&texts).filter_map(|(file, (text, stand_in))| {
        Some((*file, text.parsed(Language::TypeScript).0.as_ref().or(stand_in.as_ref())?))
    });
    let program =
        with_trees(project, &files, trees.iter().map(|(file, tree)| (*file, tree)).chain(moved));

    let problems: Vec<_> =
        moving.iter().map(|file| problems.remove(file).unwrap_or_default()).collect();
    let check = |(file, typescript, (text, _), mut problems): (
        &FileId,
        Printed,
        &(Arc<Text>, _),
        Problems,
    )| {
        let (back, failure) =
            match text.parsed(Language::TypeScript).1.iter().find(|problem| problem.is_error()) {
                _ if sources::has_errors(&problems) => (None, None),
                Some(problem) => (None, Some(unconvertible(problem, &typescript))),
                None => convert_back(project, &original, &program, *file, &typescript),
            };
        problems.extend(failure);
        Attempt { typescript, text: Some(text.clone()), back, problems }
    };
    let step = project.progress.stage("Checking", moving.len());
    (moving, printed, &texts, problems).into_par_iter().map(check).inspect(|_| step()).collect()
}

/// The TypeScript trees of `scripts`, which depend on how every file uses their members.
fn raise(program: &Program, scripts: &[FileId]) -> Vec<(FileId, (Module, Problems))> {
    let analyze = |file| {
        let facts = program.facts(file);
        let usage = Usage::of(program, file, &facts);
        (scripts.binary_search(&file).is_ok().then_some((file, facts)), usage)
    };
    let (facts, usage): (Vec<_>, Vec<_>) =
        (0..program.file_count()).into_par_iter().map(analyze).unzip();
    let usage = usage.into_iter().fold(Usage::default(), Usage::merge);
    facts
        .into_par_iter()
        .flatten()
        .map(|(file, facts)| (file, gdts_adapt::raise(program, file, &facts, &usage)))
        .collect()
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
    let (lowered, mut problems) =
        gdts_adapt::lower(migrated, file, &migrated.facts(file), &configuration);
    let back = build::print(&lowered, &configuration, &mut problems);
    if let Some(problem) = problems.iter().find(|problem| problem.is_error()) {
        return (None, Some(unconvertible(problem, typescript)));
    }
    drop(lowered);
    let failure = match sources::parse(Language::GdScript, &back.text) {
        (Some(after), _) => gdts_adapt::difference(original, file, after)
            .map(|difference| different(difference.span, &difference.description)),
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
        Code::DuplicateClass | Code::Limit => Diagnostic { span, ..problem.clone() },
        _ => different(span, &format!("{}, in `{}{after}`", problem.message, before.trim_start())),
    }
}
