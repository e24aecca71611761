//! From the classic dialect to the modern one.

use gdts_core_ir::{Code, Fix, Severity, Span};
use gdts_project::Dialect;
use gdts_sema::{FileId, Language};

use crate::analysis::{Analysis, Store};
use crate::sources::{self, Problems, Source, Text};
use crate::{Diagnostic, Output, Project, build};

/// The fixes that say in the modern dialect what the classic text means.
const FIXES: [&str; 4] =
    ["Test for contents", "Write `.length`", "Write `replaceAll`", "End each case"];

/// What [`Project::upgrade`] gives.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Upgraded {
    /// The new text of each TypeScript file that changes. Absent if the upgrade is refused.
    pub outputs: Option<Vec<Output>>,
    /// Why it is refused, at places in the old text; or else the warnings of the new text.
    pub diagnostics: Vec<Diagnostic>,
}

/// In the order of the file.
type Edits = Vec<(Span, String)>;

pub fn upgrade(classic: &Project) -> Upgraded {
    let old = Store::read(classic, &|_| false);
    let before = Analysis::new(&old);
    let files: Vec<_> =
        (0..old.sources.len()).filter(|file| old.sources[*file].is_built(classic)).collect();
    if let Some(refusal) = refusal(&old, &files, problems(&before, &files)) {
        return refusal;
    }

    let mut modern = classic.clone();
    modern.configuration.dialect = Dialect::Modern;
    modern.other_files.forget_settings();
    let found = problems(&Analysis::new(&Store::read(&modern, &|_| false)), &files);
    let edits: Vec<_> = found.iter().map(edits).collect();
    let mut outputs = Vec::new();
    for (file, edits) in files.iter().zip(&edits).filter(|(_, edits)| !edits.is_empty()) {
        let Source { twin, text, .. } = &old.sources[*file];
        let text = edited(text, edits);
        modern.files.insert(twin.clone(), Text::new(&text));
        let (source, path) = (twin.clone(), twin.clone());
        outputs.push(Output { source, path, text: Some(text), ..Output::default() });
    }

    let new = Store::read(&modern, &|_| false);
    let after = Analysis::new(&new);
    let judge = |((file, edits), mut problems): ((&FileId, &Edits), Problems)| {
        if !sources::has_errors(&problems) {
            return difference(&before, &new, *file);
        }
        for problem in &mut problems {
            let Span { start, end } = problem.span;
            problem.span = Span { start: unedited(start, edits), end: unedited(end, edits) };
            problem.message.insert_str(0, "in the modern dialect, ");
            problem.fixes.clear();
        }
        problems
    };
    let found = files.iter().zip(&edits).zip(problems(&after, &files)).map(judge).collect();
    refusal(&old, &files, found).unwrap_or_else(|| {
        let built = build::outputs(&after, &|_| true).into_iter();
        let warnings = built.flat_map(|output| output.diagnostics).collect();
        Upgraded { outputs: Some(outputs), diagnostics: warnings }
    })
}

/// Those of each file, silenced or not: `tsc` rejects `text.length()` even where the warning is off.
fn problems(analysis: &Analysis, files: &[FileId]) -> Vec<Problems> {
    let whole = |(file, lowered): (&FileId, Option<&(_, Problems)>)| {
        let later = lowered.iter().flat_map(|(_, problems)| problems);
        analysis.store.sources[*file].problems.iter().chain(later).cloned().collect()
    };
    files.iter().zip(analysis.lowered(files)).map(whole).collect()
}

fn refusal(store: &Store, files: &[FileId], problems: Vec<Problems>) -> Option<Upgraded> {
    let mut diagnostics = Vec::new();
    for (file, mut problems) in files.iter().zip(problems) {
        let Source { twin, text, .. } = &store.sources[*file];
        problems.retain(gdts_core_ir::Diagnostic::is_error);
        diagnostics.extend(crate::reporting::report(problems, twin, text, &[]));
    }
    (!diagnostics.is_empty()).then_some(Upgraded { outputs: None, diagnostics })
}

fn edits(problems: &Problems) -> Edits {
    let mut edits = Edits::new();
    for title in FIXES {
        let offered = problems.iter().flat_map(|problem| &problem.fixes);
        let mut fixes: Vec<&Fix> = offered.filter(|fix| fix.title == title).collect();
        // A rewrite that copies an expression has it reported twice.
        fixes.sort_by_key(|fix| Vec::from_iter(fix.edits.iter().map(|(span, _)| span.start)));
        fixes.dedup();
        edits.extend(fixes.into_iter().flat_map(|fix| fix.edits.clone()));
    }
    // The sort is stable, so a bracket closes before the `break` that comes at the same place.
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    edits
}

fn edited(text: &Text, edits: &Edits) -> String {
    let (whole, body) = (text.as_str(), text.body());
    let (mut result, mut copied) = (whole[..whole.len() - body.len()].to_owned(), 0);
    for (span, replacement) in edits {
        result += Span { start: copied, end: span.start.max(copied) }.text(body);
        result += replacement;
        copied = span.end.max(copied);
    }
    result + Span::new(copied as usize, body.len()).text(body)
}

/// Where an offset of the edited text was before the edits.
fn unedited(offset: u32, edits: &Edits) -> u32 {
    let (mut left, mut old) = (offset, 0);
    for (span, replacement) in edits {
        let kept = span.start.saturating_sub(old);
        if left < kept + replacement.len() as u32 {
            return old + left.min(kept);
        }
        (left, old) = (left - kept - replacement.len() as u32, span.end);
    }
    old + left
}

/// An error at the first place of the old text that would build to another program.
/// Both sides have been lowered.
fn difference(before: &Analysis, after: &Store, file: FileId) -> Problems {
    let (old, new) = (before.store.lowered[file].get(), after.lowered[file].get());
    let (Some((old, _)), Some((new, _))) = (old, new) else {
        return Vec::new();
    };
    if old.text == new.text {
        return Vec::new();
    }
    let (span, reason) = match sources::parse(Language::GdScript, &new.text).0 {
        None => (Span::default(), "its GDScript cannot be read".to_owned()),
        Some(tree) => match gdts_adapt::difference(&before.scripts().program, file, tree) {
            Some(found) => (old.source_of(found.span.start), found.description.to_string()),
            None => return Vec::new(),
        },
    };
    let mut problem = gdts_core_ir::Diagnostic::new(
        Code::DifferentMeaning,
        span,
        format!("in the modern dialect this would build to another program: {reason}"),
        "say this in another way; or set `\"dialect\": \"modern\"` in gdts.json yourself, to take the new meaning",
    );
    problem.severity = Severity::Error;
    vec![problem]
}
