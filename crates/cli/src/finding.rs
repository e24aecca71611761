//! A problem at a place, whichever tool found it.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use gdts::{Diagnostic, Severity};
use serde::Serialize;

/// Laying a line of source out takes long, and a line of data can have millions of columns.
const LONGEST_MARK: usize = 1_000;

#[derive(Clone, PartialEq, Serialize)]
pub struct Finding {
    /// `gdts`, `tsc` or `godot`.
    pub tool: &'static str,
    pub code: String,
    /// `error` or `warning`.
    pub severity: String,
    /// As seen from the current folder.
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
    pub hint: String,
    #[serde(skip)]
    length: usize,
    #[serde(skip)]
    source_line: String,
}

impl Finding {
    pub fn of(found: &Diagnostic, shown_path: &str) -> Self {
        Self {
            tool: "gdts",
            code: found.code.to_owned(),
            severity: found.severity.to_string(),
            path: shown_path.to_owned(),
            line: found.line,
            column: found.column,
            message: found.message.clone(),
            hint: found.hint.clone(),
            length: found.length,
            source_line: found.source_line.clone(),
        }
    }

    /// An error at a line and a column of a file's `text`.
    pub fn error(
        tool: &'static str,
        code: &str,
        (path, text): (String, &str),
        (line, column): (usize, usize),
        message: &str,
    ) -> Self {
        let source_line = text
            .trim_start_matches('\u{feff}')
            .lines()
            .nth(line.saturating_sub(1))
            .unwrap_or_default()
            .to_owned();
        let word = source_line
            .chars()
            .skip(column.saturating_sub(1))
            .take_while(|letter| letter.is_alphanumeric() || *letter == '_');
        Self {
            tool,
            code: code.to_owned(),
            severity: Severity::Error.to_string(),
            path,
            line,
            column,
            message: message.to_owned(),
            hint: String::new(),
            length: word.count(),
            source_line,
        }
    }

    pub fn with_hint(mut self, hint: &str) -> Self {
        hint.clone_into(&mut self.hint);
        self
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning.to_string(), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error.to_string()
    }

    /// With the line of source, and a blank line below.
    pub fn rendered(&self) -> String {
        if self.column > LONGEST_MARK {
            return self.one_line() + "\n";
        }
        let whole = &self.source_line;
        let offset = |column: usize| {
            whole
                .char_indices()
                .nth(column.saturating_sub(1))
                .map_or(whole.len(), |(offset, _)| offset)
        };
        let line = &whole[..offset(self.column + LONGEST_MARK)];
        let marked = AnnotationKind::Primary
            .span(offset(self.column)..offset(self.column + self.length.min(LONGEST_MARK)));
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let report = level
            .primary_title(&self.message)
            .id(&self.code)
            .element(
                Snippet::source(line).line_start(self.line).path(&self.path).annotation(marked),
            )
            .elements((!self.hint.is_empty()).then(|| Level::HELP.message(&self.hint)));
        format!("{}\n", Renderer::styled().render(&[report]))
    }

    /// `path:line:column: severity[code]: message (hint)`.
    pub fn one_line(&self) -> String {
        let Self { path, line, column, severity, code, message, hint, .. } = self;
        let hint = if hint.is_empty() { String::new() } else { format!(" ({hint})") };
        let message = message.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        format!("{path}:{line}:{column}: {severity}[{code}]: {message}{hint}")
            .replace(char::is_control, " ")
    }
}
