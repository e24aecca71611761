//! Brings edits of a generated script back to its TypeScript.
//!
//! `merge` makes one script of the built and the edited one. `draft` converts the built script and
//! the merged one as `migrate` would, and `splice` carries the difference between the two drafts
//! over to the user's text, which `finish` completes. `check` builds the result. Where that is not
//! the merged script, more of the draft is taken, until it is or the user's TypeScript would go.
//!
//! The scripts of one of the `groups` take each of these steps together.

mod align;
mod check;
mod draft;
mod finish;
mod groups;
mod merge;
mod modern;
mod rewrite;
mod splice;
mod units;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use gdts_core_ir::{Code, Module, Span};
use gdts_printers::{Fragments, Layout, Mark, Printed, Whitespace};
use gdts_project::header;
use gdts_sema::{FileId, Language, Program};

use crate::analysis::{Analysis, Store};
use crate::sources::{self, Problems, Text};
use crate::{Diagnostic, Project, build, reporting, threads};
use merge::Merged;
use rewrite::{Rewrite, Rewritten};

/// What [`Project::pull`] makes of an edited script.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pulled {
    /// The TypeScript file.
    pub path: String,
    /// Its new text, with every edit that is in no conflict. Absent if a diagnostic is an error.
    pub text: Option<String>,
    /// Those that were added, changed, moved or removed, such as `Inner.speed`.
    pub members: Vec<String>,
    pub conflicts: Vec<Conflict>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A member in which the same part has changed in both languages, and differently.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conflict {
    pub member: String,
    /// A unified diff in GDScript, from what the TypeScript says to what the script says.
    pub diff: String,
}

/// A result, or why the script is not pulled.
type Refusable<T> = Result<T, Vec<Diagnostic>>;

/// A script's path, and its text before the edits.
type Edited<'a> = (&'a str, Option<&'a str>);

impl Project {
    /// As [`Project::pull`], for several scripts, each with its `base`. The results are in their order.
    ///
    /// This is much quicker than a call for each. Where one script uses another, the second to be
    /// pulled sees the new TypeScript of the first.
    pub fn pull_all(&self, scripts: &[(&str, Option<&str>)]) -> Vec<Pulled> {
        threads::run(|| pull_all(self.clone(), scripts))
    }
}

pub fn pull(project: &Project, script: &str, base: Option<&str>) -> Pulled {
    together(project, &[(script, base)]).pop().unwrap_or_default()
}

fn pull_all(mut project: Project, scripts: &[Edited]) -> Vec<Pulled> {
    let paths: Vec<_> = scripts.iter().map(|(path, _)| *path).collect();
    for path in &paths {
        if let Some(Cow::Owned(restored)) = project.text(path).map(header::restored) {
            project.files.insert((*path).to_owned(), Text::new(&restored));
        }
    }
    let mut results = vec![Pulled::default(); scripts.len()];
    let mut waiting = VecDeque::from(groups::independent(&project, &paths));
    while let Some(group) = waiting.pop_front() {
        let members: Vec<_> = group.iter().map(|position| scripts[*position]).collect();
        for (position, pulled) in group.iter().zip(together(&project, &members)) {
            match &pulled.text {
                Some(text) => _ = project.files.insert(pulled.path.clone(), Text::new(text)),
                // Another of the group may have had a part in the refusal, by way of a third file.
                None if group.len() > 1 => waiting.push_back(vec![*position]),
                None => {}
            }
            results[*position] = pulled;
        }
    }
    results
}

fn together(project: &Project, scripts: &[Edited]) -> Vec<Pulled> {
    let twins: Vec<_> =
        scripts.iter().map(|(script, _)| project.twin(script).unwrap_or_default()).collect();
    let results = project.snapshot().ask(|analysis| {
        let pulls = scripts
            .iter()
            .zip(&twins)
            .map(|(edited, twin)| Pull::new(analysis.store, *edited, twin));
        for_the_rest(pulls.collect(), |pulls| run(analysis, &pulls))
    });
    let named = |(result, path): (Refusable<Pulled>, String)| match result {
        Ok(pulled) => Pulled { path, ..pulled },
        Err(diagnostics) => Pulled { path, diagnostics, ..Pulled::default() },
    };
    results.into_iter().zip(twins).map(named).collect()
}

/// Takes a step with all that have not failed. It gives a result for each of them.
fn for_the_rest<T, U, E>(
    all: Vec<Result<T, E>>,
    step: impl FnOnce(Vec<T>) -> Vec<Result<U, E>>,
) -> Vec<Result<U, E>> {
    let mut rest = Vec::new();
    let failures: Vec<_> = all.into_iter().map(|one| one.map(|one| rest.push(one)).err()).collect();
    let mut results = if rest.is_empty() { Vec::new() } else { step(rest) }.into_iter();
    failures.into_iter().filter_map(|failure| failure.map(Err).or_else(|| results.next())).collect()
}

fn refusal(span: Span, message: String) -> gdts_core_ir::Diagnostic {
    let hint = "make the edit in the TypeScript, then run `gdts build --force`";
    gdts_core_ir::Diagnostic::new(Code::CannotPull, span, message, hint)
}

/// The one layout in which versions of a script are compared and converted.
fn print(module: &Module) -> Printed {
    // One with a leftover matches no script, so the pull is refused.
    let print = |tree| gdts_printers::gdscript(tree, Layout::StyleGuide, Whitespace::default());
    gdts_core_ir::GdTree::new(module).map(print).unwrap_or_default()
}

/// The text of one level of indentation.
fn level<'a>(text: &'a str, tree: &Module) -> &'a str {
    let lines = tree.class.members.items.iter().filter_map(|member| {
        Span { start: 0, end: member.span.start }.text(text).rsplit('\n').next()
    });
    lines.filter(|line| !line.is_empty() && line.trim().is_empty()).min().unwrap_or("  ")
}

struct Pull<'a> {
    script: &'a str,
    twin: &'a str,
    file: FileId,
    edited: &'a Text,
    edited_tree: &'a Module,
    base: Option<Module>,
    typescript: &'a Text,
}

/// The tree of the GDScript that some TypeScript gives, and the marks that lead back.
type Built = (Module, Vec<Mark>);

impl<'a> Pull<'a> {
    fn new(store: &'a Store, (script, base): Edited<'a>, twin: &'a str) -> Refusable<Self> {
        let Store { project, sources, .. } = store;
        let Some((edited, typescript)) = project.files.get(script).zip(project.files.get(twin))
        else {
            let problem =
                refusal(Span::default(), "the project lacks this script or its TypeScript".into());
            return Err(reporting::report(vec![problem], script, &Text::new(""), &[]));
        };
        let (tree, problems) = edited.parsed(Language::GdScript);
        let edited_tree = tree
            .as_ref()
            .ok_or_else(|| reporting::report(problems.clone(), script, edited, &[]))?;
        let file = sources
            .binary_search_by(|source| source.script.as_str().cmp(script))
            .map_err(|_| Vec::new())?;
        let base = base.and_then(|base| sources::parse(Language::GdScript, header::strip(base)).0);
        Ok(Self { script, twin, file, edited, edited_tree, base, typescript })
    }

    fn report(&self, problems: Problems) -> Vec<Diagnostic> {
        reporting::report(problems, self.script, self.edited, &[])
    }

    fn refused(&self, span: Span, message: impl Into<String>) -> Vec<Diagnostic> {
        self.report(vec![refusal(span, message.into())])
    }

    fn pulled(&self, merged: Merged, (body, warnings): Rewritten) -> Pulled {
        Pulled {
            text: Some(self.typescript.as_str()[..self.typescript.start()].to_owned() + &body),
            members: merged.changes.into_keys().collect(),
            conflicts: merged.conflicts,
            diagnostics: self.report(warnings),
            ..Pulled::default()
        }
    }
}

/// What the TypeScript of each gives in this state of the project.
fn built(analysis: &Analysis, pulls: &[&Pull]) -> Vec<Refusable<Built>> {
    let twins: BTreeSet<_> = pulls.iter().map(|pull| pull.twin).collect();
    let outputs = build::outputs(analysis, &|path| twins.contains(path));
    let mut outputs: BTreeMap<_, _> =
        outputs.into_iter().map(|output| (output.source.clone(), output)).collect();
    let read = |pull: &&Pull| {
        let refused = |message| pull.refused(Span::default(), message);
        let output =
            outputs.remove(pull.twin).ok_or_else(|| refused("the TypeScript has no class"))?;
        let text = output.text.ok_or(output.diagnostics)?;
        let tree = sources::parse(Language::GdScript, header::strip(&text))
            .0
            .ok_or_else(|| refused("what `gd.eval` holds is not GDScript"))?;
        Ok((tree, output.origin.map(|(_, marks)| marks).unwrap_or_default()))
    };
    pulls.iter().map(read).collect()
}

fn run(analysis: &Analysis, pulls: &[Pull]) -> Vec<Refusable<Pulled>> {
    let built = built(analysis, &Vec::from_iter(pulls));
    let built = built.into_iter().zip(pulls).map(|(built, pull)| Ok((pull, built?)));
    for_the_rest(built.collect(), |pulls| {
        let program = analysis.program();
        let built = simplified(program, pulls.iter().map(|(pull, (tree, _))| (pull.file, tree)));
        let edited =
            simplified(program, pulls.iter().map(|(pull, _)| (pull.file, pull.edited_tree)));
        let bases = pulls.iter().filter_map(|(pull, _)| Some((pull.file, pull.base.as_ref()?)));
        let bases = simplified(program, bases);

        let rewrites = pulls.iter().map(|(pull, (_, marks))| {
            let (file, built) = (pull.file, &built[&pull.file]);
            let merged = Merged::of(bases.get(&file), built, &edited[&file]);
            let level = level(pull.typescript.body(), program.file(file).module);
            Rewrite { pull, built, marks, merged, fragments: Fragments { level } }
        });
        let rewrites: Vec<_> = rewrites.collect();
        let results = rewrite::run(&analysis.store.project, program, &rewrites);
        let results = rewrites.into_iter().zip(results);
        results.map(|(own, result)| Ok(own.pull.pulled(own.merged, result?))).collect()
    })
}

fn simplified<'m>(
    program: &Program,
    scripts: impl IntoIterator<Item = (FileId, &'m Module)>,
) -> BTreeMap<FileId, Module> {
    let scripts = Vec::from_iter(scripts);
    let program = program.with_trees(Language::GdScript, scripts.iter().copied());
    let simplify = |(file, module): (FileId, &Module)| {
        let mut simple = module.clone();
        gdts_adapt::simplify(&program, file, &mut simple);
        (file, simple)
    };
    scripts.iter().copied().map(simplify).collect()
}
