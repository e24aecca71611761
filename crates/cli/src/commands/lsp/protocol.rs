//! The protocol's URIs, positions and diagnostics.

use std::path::PathBuf;

use gdts::{Diagnostic, Fix, Severity};
use serde_json::{Value, json};

/// `None` for anything but a local file.
pub fn file(uri: &str) -> Option<PathBuf> {
    let (_, rest) =
        uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_encoding::percent_decode_str(rest).decode_utf8().ok()?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(with_host) => with_host.split_once('/')?,
        None => ("", rest.strip_prefix('/')?),
    };
    Some(match host {
        "" | "localhost" if cfg!(windows) => path.into(),
        "" | "localhost" => format!("/{path}").into(),
        _ => format!("//{host}/{path}").into(),
    })
}

/// Columns are in UTF-16 units.
fn position(line: usize, before: &str) -> Value {
    json!({ "line": line, "character": before.encode_utf16().count() })
}

pub fn diagnostic(found: &Diagnostic) -> Value {
    let at = |characters: usize| {
        position(found.line - 1, &found.source_line.chars().take(characters).collect::<String>())
    };
    json!({
        "range": { "start": at(found.column - 1), "end": at(found.column - 1 + found.length) },
        "severity": if found.severity == Severity::Error { 1 } else { 2 },
        "code": found.code,
        "source": "gdts",
        "message": format!("{}: {}", found.message, found.hint),
    })
}

pub fn action(uri: &str, text: &str, found: &Diagnostic, fix: &Fix) -> Value {
    let at = |offset: usize| {
        let before = &text[..text.floor_char_boundary(offset)];
        position(before.matches('\n').count(), before.rsplit('\n').next().unwrap_or_default())
    };
    let edits = fix.edits.iter().map(|edit| json!({ "range": { "start": at(edit.range.start), "end": at(edit.range.end) }, "newText": edit.replacement }));
    json!({
        "title": fix.title,
        "kind": "quickfix",
        "diagnostics": [diagnostic(found)],
        "edit": { "changes": { uri: edits.collect::<Value>() } },
    })
}
