//! Measures how deep brackets nest before swc, which recurses without a limit, sees them.

use gdts_core_ir::{MAX_CHAIN, Span};

use crate::comments;

/// The first bracket that is too deep. An operator in GDScript can become a call in TypeScript, so
/// the limit is that of a chain.
pub fn too_deep(source: &str) -> Option<Span> {
    let mut depth = 0_usize;
    let mut offset = 0;
    while let Some(character) = source[offset..].chars().next() {
        let rest = &source[offset..];
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > 2 * MAX_CHAIN {
            return Some(Span::new(offset, offset + 1));
        }
        offset += match character {
            '"' | '\'' => string_length(rest, character),
            _ => comments::length(rest).unwrap_or(character.len_utf8()),
        };
    }
    None
}

fn string_length(text: &str, quote: char) -> usize {
    let mut is_escaped = true;
    let ends = |character| {
        let was_escaped = std::mem::take(&mut is_escaped);
        is_escaped = !was_escaped && character == '\\';
        !was_escaped && (character == quote || character == '\n')
    };
    text.find(ends).map_or(text.len(), |last| last + 1)
}
