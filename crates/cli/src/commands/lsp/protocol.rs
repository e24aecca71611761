//! The protocol's URIs, positions and diagnostics.

use std::path::PathBuf;

use gdts::{Diagnostic, Fix, Location, Replacement, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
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

/// The URI of the file at `path`, in the project that has the file `uri` at `own_path`.
pub fn sibling(uri: &str, own_path: &str, path: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-').remove(b'~');
    let root = uri.rsplitn(own_path.split('/').count() + 1, '/').last().unwrap_or_default();
    format!("{root}/{}", percent_encoding::utf8_percent_encode(path, RESERVED))
}

/// The byte of a text at a position. One past the end of its line is that end.
pub fn offset(text: &str, position: &Value) -> Option<usize> {
    let [line, mut units] =
        [position["line"].as_u64()?, position["character"].as_u64()?].map(|number| number as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let before = text[start..].lines().next().unwrap_or_default().chars().map_while(|letter| {
        units = units.checked_sub(letter.len_utf16())?;
        Some(letter.len_utf8())
    });
    Some(start + before.sum::<usize>())
}

pub fn range(location: &Location) -> Value {
    let [start, end] = [location.start, location.end]
        .map(|place| json!({ "line": place.line - 1, "character": place.column - 1 }));
    json!({ "start": start, "end": end })
}

pub fn edit(replacement: &Replacement) -> Value {
    json!({ "range": range(&replacement.location), "newText": replacement.text })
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
