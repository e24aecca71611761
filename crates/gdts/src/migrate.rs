//! GDScript to TypeScript, with the check that each result converts back to the same program.

use std::collections::BTreeMap;
use std::sync::Arc;

use gdts_adapt::Usage;
use gdts_core_ir::{Code, Diagnostic, Module, Span, TsTree};
use gdts_infer::{Coverage, Types};
use gdts_printers::{Printed, TypeScriptLayout};
use gdts_project::Style;
use gdts_sema::{Facts, FileId, Language, Program};
use indexmap::IndexMap;
use rayon::prelude::*;

use crate::inference::{self, Reach};
use crate::lines::Lines;
use crate::programs::{self, with_trees};
use crate::sources::{self, Problems, Source, Text};
use crate::{Output, Project, Typing, build};

pub struct Migrated {
    pub file: FileId,
    pub coverage: Coverage,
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
    coverage: Coverage,
    problems: Problems,
}

pub fn migrate(
    project: &Project,
    is_wanted: &(dyn Fn(&str) -> bool + Sync),
    typing: Typing,
) -> Vec<Migrated> {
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
    let mut reach = Reach::default();
    loop {
        let mut run = |tried: &[FileId], reach: &Reach| {
            let made = attempt(project, &sources, &moving, tried, typing, &reach.of(&moving));
            attempts.extend(tried.iter().copied().zip(made));
            Vec::from_iter(
                tried.iter().copied().filter(|file| sources::has_errors(&attempts[file].problems)),
            )
        };
        let failed = run(&moving, &reach);
        if failed.is_empty() {
            break;
        }
        let infers = (project.settings().is_modern || typing != Typing::Kept)
            && !reach.of(&moving).is_empty();
        let staying = if infers { run(&failed, &Reach::NONE) } else { failed.clone() };
        if staying.is_empty() {
            reach.shrink(&failed);
        }
        // A script that stays GDScript cannot be imported, so the others are converted again.
        moving.retain(|file| staying.binary_search(file).is_err());
    }
    let finish = |file: FileId| {
        let Attempt { typescript, text, back, coverage, problems } =
            attempts.swap_remove(&file).unwrap_or_default();
        Migrated {
            file,
            coverage,
            output: Output { parsed: text, ..sources[file].output(Some(typescript), problems) },
            back,
        }
    };
    wanted.into_iter().map(finish).collect()
}

/// Converts and checks those of the `moving` scripts that are `tried`. Those that are `inferred` get inferred types.
fn attempt(
    project: &Project,
    sources: &[Source],
    moving: &[FileId],
    tried: &[FileId],
    typing: Typing,
    inferred: &[FileId],
) -> Vec<Attempt> {
    let mut files = programs::files(sources);
    for file in moving {
        files[*file].typescript = Some(&sources[*file].twin);
    }
    // These scripts are migrated as if they had been written so, and the check holds the result to that.
    let annotated = match typing {
        Typing::Kept => Vec::new(),
        Typing::Static => inference::annotated(project, &files, inferred),
    };
    annotated.iter().for_each(|(file, module)| files[*file].module = module);
    let original = with_trees(project, &files, []);
    let (mut trees, mut problems, mut types) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for (file, tree, own, found) in raise(&original, inferred) {
        trees.insert(file, tree);
        problems.insert(file, own);
        types.insert(file, found);
    }

    let program = with_trees(project, &files, trees.iter().map(|(file, tree)| (*file, tree)));
    let step = project.progress.stage("Converting", tried.len());
    let layout = if program.settings.is_modern {
        TypeScriptLayout::Prettier
    } else {
        TypeScriptLayout::Hinted
    };
    let print = |file: &FileId| {
        let mut tree = gdts_adapt::protect(&program, *file, types[file].as_ref());
        gdts_adapt::arrange(&program, *file, &mut tree);
        TsTree::new(&tree).map(|tree| gdts_printers::typescript(tree, layout))
    };
    let printed: Vec<_> = tried.par_iter().map(print).inspect(|_| step()).collect();
    let or_report = |(file, printed): (&FileId, Result<Printed, _>)| {
        printed
            .map_err(|leftover| problems.entry(*file).or_default().push(leftover))
            .unwrap_or_default()
    };
    let printed: Vec<_> = tried.iter().zip(printed).map(or_report).collect();

    // Each raised tree makes way for the one that is read from its text, which halves their memory.
    let raised: Vec<_> = tried.iter().map(|file| trees.remove(file)).collect();
    let reread = |(printed, raised): (&Printed, Option<Module>)| {
        let text = Text::new(&printed.text);
        let stand_in = raised.filter(|_| text.parsed(Language::TypeScript).0.is_none());
        (text, stand_in)
    };
    let texts: Vec<_> = printed.par_iter().zip(raised).map(reread).collect();
    let moved = tried.iter().zip(&texts).filter_map(|(file, (text, stand_in))| {
        Some((*file, text.parsed(Language::TypeScript).0.as_ref().or(stand_in.as_ref())?))
    });
    let program =
        with_trees(project, &files, trees.iter().map(|(file, tree)| (*file, tree)).chain(moved));

    let problems: Vec<_> =
        tried.iter().map(|file| problems.remove(file).unwrap_or_default()).collect();
    let check = |(file, typescript, (text, _), mut problems): (
        &FileId,
        Printed,
        &(Arc<Text>, _),
        Problems,
    )| {
        let mut coverage = Coverage::default();
        let (back, failure) =
            match text.parsed(Language::TypeScript).1.iter().find(|problem| problem.is_error()) {
                _ if sources::has_errors(&problems) => (None, None),
                Some(problem) => (None, Some(unconvertible(problem, &typescript))),
                None => {
                    let facts = program.facts(*file);
                    coverage = gdts_infer::coverage(&program, *file, &facts);
                    convert_back(project, &original, &program, *file, facts, &typescript)
                }
            };
        problems.extend(failure);
        Attempt { typescript, text: Some(text.clone()), back, coverage, problems }
    };
    let step = project.progress.stage("Checking", tried.len());
    (tried, printed, &texts, problems).into_par_iter().map(check).inspect(|_| step()).collect()
}

/// The TypeScript trees of the scripts, which depend on how every file uses their members.
fn raise(program: &Program, inferred: &[FileId]) -> Vec<(FileId, Module, Problems, Option<Types>)> {
    let analyze = |file| {
        let facts = program.facts(file);
        let usage = Usage::of(program, file, &facts);
        ((program.file(file).language == Language::GdScript).then_some(facts), usage)
    };
    let (facts, usage): (Vec<_>, Vec<_>) =
        (0..program.file_count()).into_par_iter().map(analyze).unzip();
    let usage = usage.into_iter().fold(Usage::default(), Usage::merge);
    let infers = program.settings.is_modern && !inferred.is_empty();
    let mut found =
        if infers { gdts_infer::types(program, &facts, inferred) } else { Default::default() };
    let found: Vec<_> = (0..program.file_count()).map(|file| found.remove(&file)).collect();
    let raise_one = |(file, (facts, types)): (FileId, (Option<Facts>, Option<Types>))| {
        let (tree, problems) = gdts_adapt::raise(program, file, &facts?, &usage, types.as_ref());
        Some((file, tree, problems, types))
    };
    facts.into_par_iter().zip(found).enumerate().filter_map(raise_one).collect()
}

fn convert_back(
    project: &Project,
    original: &Program,
    migrated: &Program,
    file: FileId,
    facts: Facts,
    typescript: &Printed,
) -> (Option<String>, Option<Diagnostic>) {
    let mut configuration = project.configuration.clone();
    (configuration.style, configuration.is_library) = (Style::Idiomatic, false);
    let (lowered, mut problems) = gdts_adapt::lower(migrated, file, facts, &configuration);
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
