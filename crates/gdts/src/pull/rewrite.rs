//! Splices and builds until the TypeScript gives the merged script.

use gdts_core_ir::{Module, Span};
use gdts_printers::{Fragments, Mark};
use gdts_sema::{FileId, Language, Program};

use super::draft::{Draft, Drafter, source_at};
use super::merge::Merged;
use super::splice::{Spliced, Splicer};
use super::{Pull, check, finish, modern, simplified};
use crate::sources::{self, Problems, Text};
use crate::{Diagnostic, Severity};

/// Each attempt builds the file, and mends one place in every member that needs it.
const MOST_ATTEMPTS: usize = 24;

pub struct Rewrite<'a> {
    pub pull: &'a Pull<'a>,
    pub program: &'a Program<'a>,
    pub file: FileId,
    pub merged: &'a Merged,
    pub fragments: Fragments<'a>,
}

/// What is wrong with an attempt.
struct Fault {
    member: String,
    /// In the merged script.
    place: Span,
    message: String,
}

impl Rewrite<'_> {
    /// The new text and the warnings about it. `marks` lead from `built` to the TypeScript.
    pub fn run(
        &self,
        built: &Module,
        marks: &[Mark],
    ) -> Result<(String, Problems), Vec<Diagnostic>> {
        let Self { pull, program, file, merged, fragments } = *self;
        let (body, existing) = (pull.typescript.body(), program.file(file).module);
        let drafter = Drafter::new(program, file, body, &pull.project.configuration, fragments);
        let (Some(old), Some(new)) = (drafter.draft(built), drafter.draft(&merged.module)) else {
            return Err(pull.refused(
                self.first_change(),
                "the edited script cannot be written in TypeScript",
            ));
        };
        let declared = |member: &str| drafter.modern.path(member, &new.tree);
        let changed: Vec<_> = merged.changes.keys().map(|member| declared(member)).collect();
        let changed = changed.iter().map(String::as_str).collect();
        let mut splicer =
            Splicer::new((body, existing), marks, [&old, &new], changed, fragments.level);
        let mut faults = Vec::new();
        for _ in 0..MOST_ATTEMPTS {
            let spliced = splicer.splice();
            if let Some((member, declaration)) = &spliced.lost {
                let place =
                    merged.changes.get(member).map_or(self.first_change(), |change| change.place);
                let message = format!(
                    "`{member}` would lose the block that declares `{declaration}` in the TypeScript"
                );
                return Err(pull.refused(place, message));
            }
            match self.attempt(&splicer, &spliced, &new) {
                Ok(result) => return Ok(result),
                Err(found) => faults = found,
            }
            let mended = faults
                .iter()
                .filter(|fault| splicer.coarsen(&declared(&fault.member), fault.place));
            if mended.count() == 0 {
                break;
            }
        }
        // An edit that is missing says more than what follows from it.
        let first = faults.iter().min_by_key(|fault| !merged.changes.contains_key(&fault.member));
        Err(first
            .map(|fault| pull.refused(self.place(fault, &new), &fault.message))
            .unwrap_or_default())
    }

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

    fn attempt(
        &self,
        splicer: &Splicer,
        spliced: &Spliced,
        new: &Draft,
    ) -> Result<(String, Problems), Vec<Fault>> {
        let is_changed = |name: &str| self.merged.changes.contains_key(name);

        let (text, warnings) = self.finished(spliced, new);
        let mut after = self.pull.project.clone();
        after.files.insert(self.pull.twin.to_owned(), Text::new(&text));
        let result = match self.pull.built(&after) {
            Ok((result, _)) => simplified(self.program, self.file, &result),
            Err(errors) => return Err(unbuilt(&errors, splicer, spliced, &text)),
        };
        let fault = |check::Mismatch { name, span }| {
            let message = if is_changed(&name) {
                format!("with its TypeScript kept, `{name}` would not come back the same")
            } else {
                format!("in the TypeScript, the edits would change what `{name}` means")
            };
            Fault { member: name, place: span, message }
        };
        let is_mixed = modern::is_mixed(self.program, self.file);
        let mismatches = check::mismatches(&new.script_tree, &result, &is_changed, is_mixed);
        if mismatches.is_empty() {
            Ok((text, warnings))
        } else {
            Err(mismatches.into_iter().map(fault).collect())
        }
    }

    fn finished(&self, spliced: &Spliced, new: &Draft) -> (String, Problems) {
        let Some(mut tree) = sources::parse(Language::TypeScript, &spliced.text).0 else {
            return (spliced.text.clone(), Problems::new());
        };
        let (imports, externals) =
            finish::needs(&tree, new, spliced, |name| self.merged.changes.contains_key(name));
        let lines = self.fragments.imports(&imports, &externals);
        let mut edits = Vec::from_iter(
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
        let program = self.program.with_tree(self.file, Language::TypeScript, &folded);
        edits.extend(finish::escapes(&program, self.file, &tree, spliced, self.fragments));
        edits.extend(finish::reassigned(&program, self.file, spliced));
        (finish::apply(&spliced.text, edits), warnings)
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
