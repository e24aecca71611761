//! Places a file's problems, and leaves out the warnings that are silenced.

use crate::lines::Lines;
use crate::sources::{Problems, Text};
use crate::{Diagnostic, Edit, Fix};

const DIRECTIVE: &str = "@gd.ignore:";

/// `ignored` are the codes that the whole project silences.
pub fn report(
    mut problems: Problems,
    path: &str,
    text: &Text,
    ignored: &[String],
) -> Vec<Diagnostic> {
    if problems.is_empty() {
        return Vec::new();
    }
    let lines = Lines::new(text.as_str());
    problems.sort_by_key(|problem| problem.span.start);
    problems.into_iter().filter_map(|problem| place(problem, path, text, &lines, ignored)).collect()
}

/// `None` for a warning that is silenced.
pub fn place(
    problem: gdts_core_ir::Diagnostic,
    path: &str,
    text: &Text,
    lines: &Lines,
    ignored: &[String],
) -> Option<Diagnostic> {
    let (start, is_typescript) = (text.start(), path.ends_with(".ts"));
    if problem.is_error() {
        return Some(Diagnostic::locate(problem, path, lines, start));
    }
    let (code, offset) = (problem.code.name(), start + problem.span.start as usize);
    let (line, before, after) = lines.at(offset);
    let above = Some(lines.above(line))
        .filter(|above| above.trim_start().starts_with(if is_typescript { "//" } else { "#" }));
    let names_code = |line: &str| {
        line.split_once(DIRECTIVE)
            .is_some_and(|(_, codes)| codes.split(',').any(|named| named.trim() == code))
    };
    if ignored.iter().any(|ignored| ignored == code)
        || above.into_iter().chain([after]).any(names_code)
    {
        return None;
    }
    let mut found = Diagnostic::locate(problem, path, lines, start);
    if is_typescript {
        let (upper, _) = text.as_str().split_at_checked(offset - before.len())?;
        let edit = match above.filter(|above| above.contains(DIRECTIVE)) {
            Some(_) => insertion(upper.trim_end().len(), format!(", {code}")),
            None => {
                let margin = &found.source_line
                    [..found.source_line.len() - found.source_line.trim_start().len()];
                let line_end = if upper.ends_with("\r\n") { "\r\n" } else { "\n" };
                insertion(upper.len(), format!("{margin}// {DIRECTIVE} {code}{line_end}"))
            }
        };
        found.fixes.push(Fix { title: format!("Ignore `{code}` on this line"), edits: vec![edit] });
    }
    Some(found)
}

fn insertion(offset: usize, replacement: String) -> Edit {
    Edit { range: offset..offset, replacement }
}
