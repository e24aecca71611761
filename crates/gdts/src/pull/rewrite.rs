//! Splices and builds until the TypeScript gives the merged script.

use std::collections::HashSet;

use gdts_core_ir::{Member, Module, Name, Span};
use gdts_printers::{Fragments, Mark};
use gdts_sema::{Language, Program};

use super::draft::{self, Draft, Drafter, source_at};
use super::finish::Edits;
use super::merge::Merged;
use super::splice::{Spliced, Splicer};
use super::{Pull, Refusable, built, check, finish, modern, simplified};
use crate::sources::{self, Problems, Text};
use crate::{Diagnostic, Project, Severity};

/// Each attempt builds the file, and mends one place in every member that needs it.
const MOST_ATTEMPTS: usize = 24;

pub struct Rewrite<'a> {
    pub pull: &'a Pull<'a>,
    pub built: &'a Module,
    /// They lead from `built` to the TypeScript.
    pub marks: &'a [Mark],
    pub merged: Merged,
    pub fragments: Fragments<'a>,
}

/// The new text, and the warnings about it.
pub type Rewritten = (String, Problems);

/// A rewrite that has its drafts, and no result yet.
struct Underway<'a> {
    /// Among all the rewrites.
    position: usize,
    rewrite: &'a Rewrite<'a>,
    drafter: &'a Drafter<'a>,
    new: &'a Draft,
    /// The names of its members.
    declared: HashSet<&'a Name>,
    splicer: Splicer<'a>,
}

/// A spliced text that has a tree, with the imports that it needs.
struct Imported {
    tree: Module,
    /// The same, with its assignments folded.
    folded: Module,
    edits: Edits,
    warnings: Problems,
}

/// What is wrong with an attempt.
struct Fault {
    member: String,
    /// In the merged script.
    place: Span,
    message: String,
}

/// The result of each.
pub fn run(
    project: &Project,
    program: &Program,
    rewrites: &[Rewrite],
) -> Vec<Refusable<Rewritten>> {
    let kept = |own: &Rewrite| Ok((own.pull.typescript.body().to_owned(), Problems::new()));
    let mut results: Vec<Refusable<_>> = rewrites.iter().map(kept).collect();
    let changed = rewrites.iter().enumerate().filter(|(_, own)| !own.merged.changes.is_empty());
    let changed = Vec::from_iter(changed.map(|(position, own)| {
        let (file, body) = (own.pull.file, own.pull.typescript.body());
        (position, own, Drafter::new(program, file, body, &project.configuration, own.fragments))
    }));
    if changed.is_empty() {
        return results;
    }
    let built = Vec::from_iter(changed.iter().map(|(_, own, drafter)| (drafter, own.built)));
    let merged =
        Vec::from_iter(changed.iter().map(|(_, own, drafter)| (drafter, &own.merged.module)));
    let (olds, news) = (draft::drafts(program, &built), draft::drafts(program, &merged));

    let mut underway = Vec::new();
    for ((position, rewrite, drafter), drafts) in changed.iter().zip(olds.iter().zip(&news)) {
        let Rewrite { pull, marks, merged, fragments, .. } = rewrite;
        let (Some(old), Some(new)) = drafts else {
            let message = "the edited script cannot be written in TypeScript";
            results[*position] = Err(pull.refused(rewrite.first_change(), message));
            continue;
        };
        let declared = new.tree.class.members.items.iter().filter_map(Member::name).collect();
        let changed = merged.changes.keys().map(|member| drafter.modern.path(member, &declared));
        let own = (pull.typescript.body(), program.file(pull.file).module);
        let splicer = Splicer::new(own, marks, [old, new], changed.collect(), fragments.level);
        underway.push(Underway { position: *position, rewrite, drafter, new, declared, splicer });
    }
    for _ in 0..MOST_ATTEMPTS {
        let mut spliced = Vec::new();
        underway.retain(|own| {
            let kept = own.splice().map(|text| spliced.push(text));
            kept.map_err(|refusal| results[own.position] = Err(refusal)).is_ok()
        });
        if underway.is_empty() {
            break;
        }
        let outcomes = underway.iter().zip(&spliced).collect::<Vec<_>>();
        let outcomes = attempt(project, program, &outcomes);
        for (mut own, outcome) in std::mem::take(&mut underway).into_iter().zip(outcomes) {
            let is_mended = outcome.as_ref().is_err_and(|faults| own.mend(faults));
            results[own.position] = outcome.map_err(|faults| own.refusal(&faults));
            underway.extend(is_mended.then_some(own));
        }
    }
    results
}

/// Finishes each spliced text, and builds them all.
fn attempt(
    project: &Project,
    program: &Program,
    all: &[(&Underway, &Spliced)],
) -> Vec<Result<Rewritten, Vec<Fault>>> {
    let finished = finished(program, all);
    let pulls: Vec<_> = all.iter().map(|(own, _)| own.rewrite.pull).collect();
    let mut after = project.clone();
    for (pull, (text, _)) in pulls.iter().zip(&finished) {
        after.files.insert(pull.twin.to_owned(), Text::new(text));
    }
    let built = after.snapshot().ask(|analysis| built(analysis, &pulls));
    let trees = pulls.iter().zip(&built);
    let scripts = simplified(
        program,
        trees.filter_map(|(pull, built)| Some((pull.file, &built.as_ref().ok()?.0))),
    );
    let results = all.iter().zip(finished).zip(&built);
    results
        .map(|(((own, spliced), rewritten), built)| {
            built
                .as_ref()
                .map_err(|errors| unbuilt(errors, &own.splicer, spliced, &rewritten.0))?;
            let faults = own.faults(program, &scripts[&own.rewrite.pull.file]);
            if faults.is_empty() { Ok(rewritten) } else { Err(faults) }
        })
        .collect()
}

fn finished(program: &Program, all: &[(&Underway, &Spliced)]) -> Vec<Rewritten> {
    let imported: Vec<_> = all.iter().map(|(own, spliced)| own.imported(spliced)).collect();
    let trees = all.iter().zip(&imported).filter_map(|((own, _), imported)| {
        Some((own.rewrite.pull.file, &imported.as_ref()?.folded))
    });
    let program = program.with_trees(Language::TypeScript, trees);
    let finished = all.iter().zip(&imported).map(|((own, spliced), imported)| {
        let Some(Imported { tree, edits, warnings, .. }) = imported else {
            return (spliced.text.clone(), Problems::new());
        };
        let (file, mut edits) = (own.rewrite.pull.file, edits.clone());
        edits.extend(finish::escapes(&program, file, tree, spliced, own.rewrite.fragments));
        edits.extend(finish::reassigned(&program, file, spliced));
        (finish::apply(&spliced.text, edits), warnings.clone())
    });
    finished.collect()
}

impl Rewrite<'_> {
    fn first_change(&self) -> Span {
        self.merged.changes.first().map(|(_, first)| first.place).unwrap_or_default()
    }

    /// In the edited script.
    fn place(&self, fault: &Fault, new: &Draft) -> Span {
        let Some(change) = self.merged.changes.get(&fault.member) else {
            return self.first_change();
        };
        let place = source_at(&new.script.marks, fault.place.start);
        if change.extent.contains(place) { place } else { change.place }
    }
}

impl Underway<'_> {
    fn splice(&self) -> Refusable<Spliced> {
        let (rewrite, spliced) = (self.rewrite, self.splicer.splice());
        let Some((member, declaration)) = &spliced.lost else { return Ok(spliced) };
        let change = rewrite.merged.changes.get(member);
        let message = format!(
            "`{member}` would lose the block that declares `{declaration}` in the TypeScript"
        );
        Err(rewrite.pull.refused(change.map_or(rewrite.first_change(), |own| own.place), message))
    }

    /// Returns whether the next attempt will differ.
    fn mend(&mut self, faults: &[Fault]) -> bool {
        let mended = faults.iter().filter(|fault| {
            let member = self.drafter.modern.path(&fault.member, &self.declared);
            self.splicer.coarsen(&member, fault.place)
        });
        mended.count() > 0
    }

    fn refusal(&self, faults: &[Fault]) -> Vec<Diagnostic> {
        let Self { rewrite, new, .. } = self;
        // An edit that is missing says more than what follows from it.
        let first =
            faults.iter().min_by_key(|fault| !rewrite.merged.changes.contains_key(&fault.member));
        first
            .map(|fault| rewrite.pull.refused(rewrite.place(fault, new), &fault.message))
            .unwrap_or_default()
    }

    /// `result` is the script that the attempt builds to.
    fn faults(&self, program: &Program, result: &Module) -> Vec<Fault> {
        let is_changed = |name: &str| self.rewrite.merged.changes.contains_key(name);
        let fault = |check::Mismatch { name, span }| {
            let message = if is_changed(&name) {
                format!("with its TypeScript kept, `{name}` would not come back the same")
            } else {
                format!("in the TypeScript, the edits would change what `{name}` means")
            };
            Fault { member: name, place: span, message }
        };
        let is_mixed = modern::is_mixed(program, self.rewrite.pull.file);
        let mismatches = check::mismatches(&self.new.script_tree, result, &is_changed, is_mixed);
        mismatches.into_iter().map(fault).collect()
    }

    fn imported(&self, spliced: &Spliced) -> Option<Imported> {
        let Self { rewrite: Rewrite { merged, fragments, .. }, new, .. } = self;
        let mut tree = sources::parse(Language::TypeScript, &spliced.text).0?;
        let (imports, externals) =
            finish::needs(&tree, new, spliced, |name| merged.changes.contains_key(name));
        let lines = fragments.imports(&imports, &externals);
        let edits = Vec::from_iter(
            (!lines.is_empty()).then(|| finish::below_imports(&spliced.text, &tree, &lines)),
        );
        let is_about_new = |warning: &&gdts_core_ir::Diagnostic| {
            externals.iter().any(|name| name == warning.span.text(&new.script.text))
        };
        let mut warnings: Problems = new.warnings.iter().filter(is_about_new).cloned().collect();
        for warning in &mut warnings {
            let start = source_at(&new.script.marks, warning.span.start).start;
            warning.span = Span { start, end: start + warning.span.end - warning.span.start };
        }
        tree.imports.extend(imports);
        tree.externals.extend(externals);
        let mut folded = tree.clone();
        finish::fold_assignments(&mut folded);
        Some(Imported { tree, folded, edits, warnings })
    }
}

/// `errors` are in `text`, which is the spliced text once it is finished.
fn unbuilt(errors: &[Diagnostic], splicer: &Splicer, spliced: &Spliced, text: &str) -> Vec<Fault> {
    let lines = similar::TextDiff::from_lines(spliced.text.as_str(), text);
    let fault = |error: &Diagnostic| {
        let step = lines.ops().iter().find(|step| step.new_range().contains(&(error.line - 1)));
        let line =
            step.map_or(0, |step| step.old_range().start + error.line - 1 - step.new_range().start);
        let start: usize = spliced.text.split_inclusive('\n').take(line).map(str::len).sum();
        let (member, place) = splicer
            .cause(spliced, Span::new(start, start + error.source_line.len()))
            .unwrap_or_default();
        let message = format!(
            "with the edits, the TypeScript would not build: {}, in `{}`",
            error.message,
            error.source_line.trim()
        );
        Fault { member, place, message }
    };
    let mut faults: Vec<_> = errors
        .iter()
        .filter(|found| found.severity == Severity::Error)
        .take(MOST_ATTEMPTS)
        .map(fault)
        .collect();
    faults.dedup_by(|one, other| one.member == other.member);
    faults
}
