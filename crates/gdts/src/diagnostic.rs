//! Problems, with their places in the user's terms.

use std::fmt;
use std::ops::Range;

use gdts_core_ir::Span;

use crate::lines::Lines;

/// A file of data can be one line, with a problem in every item.
const LONGEST_LINE: usize = 10_000;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The file was converted, and may not do what its author meant.
    Warning,
    /// The file was not converted.
    Error,
}

/// A problem at one place in one file, and the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The kind of problem, such as `syntax`. A code never changes its meaning.
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    pub hint: String,
    /// From the project's root.
    pub path: String,
    /// In bytes of the file's whole text, over as many lines as the problem covers.
    ///
    /// ```
    /// let typescript = "export class _Bad extends Node {\n  first = this.owner ?? this;\n}\n";
    /// let problem = &gdts::to_gdscript(typescript, gdts::Style::Explicit).diagnostics[0];
    /// assert_eq!(&typescript[problem.range.clone()], "this.owner ?? this");
    /// ```
    pub range: Range<usize>,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// How many characters of the line the problem covers.
    pub length: usize,
    /// The text of the line, up to its 10,000th character.
    pub source_line: String,
    /// The ways out that need no judgement.
    pub fixes: Vec<Fix>,
}

/// A change to a file that answers a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    pub title: String,
    /// In the order of the file. None overlaps another.
    pub edits: Vec<Edit>,
}

/// One part of a [`Fix`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// In bytes of the file's text.
    pub range: Range<usize>,
    pub replacement: String,
}

impl Diagnostic {
    /// The spans of `found` count from the offset `start` of the file.
    pub(crate) fn locate(
        found: gdts_core_ir::Diagnostic,
        path: &str,
        lines: &Lines,
        start: usize,
    ) -> Self {
        let range = |span: Span| start + span.start as usize..start + span.end as usize;
        let (line, before, after) = lines.at(range(found.span).start);
        let covered = after.floor_char_boundary(range(found.span).len());
        let fix = |fix: &gdts_core_ir::Fix| {
            let edit = |(span, text): &(Span, String)| Edit {
                range: range(*span),
                replacement: text.clone(),
            };
            Fix { title: fix.title.to_owned(), edits: fix.edits.iter().map(edit).collect() }
        };
        Self {
            code: found.code.name(),
            severity: if found.is_error() { Severity::Error } else { Severity::Warning },
            fixes: found.fixes.iter().map(fix).collect(),
            message: found.message,
            hint: found.hint,
            path: path.to_owned(),
            range: lines.within(range(found.span)),
            line: line + 1,
            column: before.chars().count() + 1,
            length: after[..covered].chars().count(),
            source_line: [before, after]
                .into_iter()
                .flat_map(str::chars)
                .take(LONGEST_LINE)
                .collect(),
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// One line: `path:line:column: severity[code]: message (hint)`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { path, line, column, severity, code, message, hint, .. } = self;
        write!(formatter, "{path}:{line}:{column}: {severity}[{code}]: {message} ({hint})")
    }
}
