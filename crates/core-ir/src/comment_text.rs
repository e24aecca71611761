//! Keeps a GDScript comment's text inert inside a TypeScript comment, and gets it back.
//!
//! Text could otherwise close a block comment, end a line comment early, or pass for an instruction
//! to `tsc` or to the converter. Each escape adds a backslash, also to text that already looks
//! escaped, so that it can be undone exactly.

/// Characters that end a line in TypeScript and not in GDScript.
const LINE_ENDS: [(char, &str); 3] =
    [('\r', "u000D"), ('\u{2028}', "u2028"), ('\u{2029}', "u2029")];

pub fn escape_line(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        let rest = &text[offset..];
        let run = || &text[text[..offset].trim_end_matches('\\').len()..offset];
        if let Some((_, code)) = LINE_ENDS.iter().find(|(end, _)| *end == character) {
            escaped.extend([run(), "\\", code]);
            continue;
        }
        if LINE_ENDS.iter().any(|(_, code)| rest.starts_with(code)) {
            escaped += run();
        } else if is_pragma(rest) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

pub fn unescape_line(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, _)) = rest.split_once('\\') {
        let after = rest[before.len()..].trim_start_matches('\\');
        let mut run = rest.len() - before.len() - after.len();
        let line_end = LINE_ENDS.iter().find(|(_, code)| after.starts_with(code));
        let restored = line_end.filter(|_| run % 2 == 1);
        if line_end.is_some() {
            run /= 2;
        } else if is_pragma(after) {
            run -= 1;
        }
        plain += before;
        plain.extend(std::iter::repeat_n('\\', run).chain(restored.map(|(end, _)| *end)));
        rest = &after[restored.map_or(0, |(_, code)| code.len())..];
    }
    plain + rest
}

fn is_pragma(text: &str) -> bool {
    text.starts_with("@gd.") || text.starts_with("@ts-")
}

/// For all that stands between `/*` and `*/`.
pub fn escape_block(text: &str) -> String {
    around_closers(text, |run| run + 1)
}

pub fn unescape_block(text: &str) -> String {
    around_closers(text, |run| run.saturating_sub(1))
}

/// Changes the number of backslashes between each `*` and a `/`.
fn around_closers(text: &str, change: impl Fn(usize) -> usize) -> String {
    let mut parts = text.split('*');
    let mut changed = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let after = part.trim_start_matches('\\');
        let run = part.len() - after.len();
        let run = if after.starts_with('/') { change(run) } else { run };
        changed.extend(["*", &"\\".repeat(run), after]);
    }
    changed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_is_inert_and_comes_back() {
        let pieces = ["\\", "*", "/", "@gd.", "@ts-", "\r", "\u{2028}", "u2028", "é"];
        for number in 0..pieces.len().pow(4) {
            let digit = |place| number / pieces.len().pow(place) % pieces.len();
            let text: String = (0..4).map(|place| pieces[digit(place)]).collect();
            let (line, block) = (escape_line(&text), escape_block(&text));
            assert!(!line.contains(['\r', '\u{2028}']) && !is_pragma(&line), "{line}");
            assert!(!block.contains("*/"), "{block}");
            assert_eq!(unescape_line(&line), text);
            assert_eq!(unescape_block(&block), text);
        }
    }
}
