//! Problems, with their places in the user's terms.

use std::fmt;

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
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// How many characters of the line the problem covers.
    pub length: usize,
    /// The text of the line.
    pub source_line: String,
}

impl Diagnostic {
    /// The span of `found` counts from `body`, which is the end of the file's `text`.
    pub(crate) fn locate(
        found: gdts_core_ir::Diagnostic,
        path: &str,
        text: &str,
        body: &str,
    ) -> Self {
        let offset =
            |position: u32| text.floor_char_boundary(text.len() - body.len() + position as usize);
        let (before, after) = text.split_at(offset(found.span.start));
        let line_start =
            before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        let line_end = after.lines().next().unwrap_or_default();
        let covered =
            line_end.floor_char_boundary(offset(found.span.end).saturating_sub(before.len()));
        Self {
            code: found.code.name(),
            severity: if found.is_error() { Severity::Error } else { Severity::Warning },
            message: found.message,
            hint: found.hint,
            path: path.to_owned(),
            line: before.matches('\n').count() + 1,
            column: line_start.chars().count() + 1,
            length: line_end[..covered].chars().count(),
            source_line: format!("{line_start}{line_end}"),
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
