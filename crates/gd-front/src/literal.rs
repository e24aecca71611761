//! The values of number and string tokens.

use std::str::CharIndices;

use gdts_core_ir::{ExpressionKind, Span, TextKind};

use crate::{Result, syntax_error};

/// Checks a number, and spells it so that TypeScript reads the same one: `010` is ten in GDScript.
pub fn number(span: Span, source: &str) -> Result<ExpressionKind> {
    let text = span.text(source);
    if text.bytes().all(|digit| digit.is_ascii_digit()) && (text == "0" || !text.starts_with('0')) {
        return Ok(ExpressionKind::Number { digits: text.into(), is_float: false });
    }
    let invalid = || syntax_error(span, format!("`{text}` is not a number"));
    let digits = |run: &'_ str, radix: u32| -> Result<String> {
        let is_valid = run.starts_with(|first: char| first.is_digit(radix))
            && run.chars().all(|digit| digit == '_' || digit.is_digit(radix))
            && !run.contains("__");
        if is_valid { Ok(run.trim_end_matches('_').to_owned()) } else { Err(invalid()) }
    };
    for (prefixes, radix) in [(["0x", "0X"], 16), (["0b", "0B"], 2)] {
        if let Some(run) = prefixes.iter().find_map(|prefix| text.strip_prefix(prefix)) {
            let digits = format!("{}{}", prefixes[0], digits(run, radix)?).into();
            return Ok(ExpressionKind::Number { digits, is_float: false });
        }
    }
    let (mantissa, exponent) =
        text.split_once(['e', 'E']).map_or((text, None), |(left, right)| (left, Some(right)));
    let (whole, fraction) =
        mantissa.split_once('.').map_or((mantissa, None), |(left, right)| (left, Some(right)));
    let or_zero = |run: &str| if run.is_empty() { Ok("0".to_owned()) } else { digits(run, 10) };
    let mut spelled = or_zero(or_zero(whole)?.trim_start_matches(['0', '_']))?;
    if let Some(fraction) = fraction {
        spelled = format!("{spelled}.{}", or_zero(fraction)?);
    }
    if let Some(exponent) = exponent {
        let sign = if exponent.starts_with('-') { "-" } else { "" };
        let run = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        spelled = format!("{spelled}e{sign}{}", digits(run, 10)?);
    }
    Ok(ExpressionKind::Number {
        digits: spelled.into(),
        is_float: fraction.is_some() || exponent.is_some(),
    })
}

pub struct Text {
    pub value: String,
    pub kind: TextKind,
    pub multiline: bool,
}

pub fn text(span: Span, source: &str) -> Result<Text> {
    let whole = span.text(source);
    let quoted = whole.trim_start_matches(['r', '&', '^']);
    let kind = match whole.as_bytes().first() {
        Some(b'&') => TextKind::Name,
        Some(b'^') => TextKind::Path,
        _ => TextKind::String,
    };
    let is_triple = quoted.starts_with("\"\"\"") || quoted.starts_with("'''");
    // Godot lets a string in single quotes run over lines too.
    let multiline = is_triple || quoted.contains('\n') && !quoted.contains("\\\n");
    let quotes = if is_triple { 3 } else { 1 };
    let body = quoted.get(quotes..quoted.len().saturating_sub(quotes)).unwrap_or_default();
    if whole.starts_with('r') || !body.contains('\\') {
        return Ok(Text { value: body.to_owned(), kind, multiline });
    }
    let body_start = span.end as usize - quotes - body.len();
    let mut value = String::with_capacity(body.len());
    let mut characters = body.char_indices();
    while let Some((offset, character)) = characters.next() {
        if character != '\\' {
            value.push(character);
        } else if unescape(&mut characters, &mut value).is_none() {
            let span = Span::new(body_start + offset, body_start + characters.offset());
            return Err(syntax_error(span, "this is not a valid escape"));
        }
    }
    Ok(Text { value, kind, multiline })
}

/// Reads what follows a backslash.
fn unescape(characters: &mut CharIndices, value: &mut String) -> Option<()> {
    let character = match characters.next()?.1 {
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        same @ ('\'' | '"' | '\\') => same,
        // Godot takes only the CR of an escaped CRLF, and leaves the LF in the string.
        '\n' | '\r' => return Some(()),
        letter => {
            let code = code_point(letter, characters)?;
            match char::from_u32(code) {
                Some(character) => character,
                None => {
                    characters.next().filter(|(_, character)| *character == '\\')?;
                    let second = code_point(characters.next()?.1, characters)?;
                    let pair = [u16::try_from(code).ok()?, u16::try_from(second).ok()?];
                    char::decode_utf16(pair).next()?.ok()?
                }
            }
        }
    };
    value.push(character);
    Some(())
}

fn code_point(letter: char, characters: &mut CharIndices) -> Option<u32> {
    let length = match letter {
        'u' => 4,
        'U' => 6,
        _ => return None,
    };
    (0..length).try_fold(0, |code, _| Some(code * 16 + characters.next()?.1.to_digit(16)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(source: &str) -> Option<String> {
        match number(Span::new(0, source.len()), source) {
            Ok(ExpressionKind::Number { digits, .. }) => Some(digits.into()),
            _ => None,
        }
    }

    #[test]
    fn numbers_are_spelled_for_both_languages() {
        for (source, expected) in [
            ("010", "10"),
            ("0", "0"),
            ("0XF_F_", "0xF_F"),
            (".5", "0.5"),
            ("5.", "5.0"),
            ("1_.E+3", "1.0e3"),
        ] {
            assert_eq!(spelled(source).as_deref(), Some(expected));
        }
        for source in ["1__0", "0x", "0b2", "1._5", "1.2.3", "1e", "12px", "0x_1"] {
            assert_eq!(spelled(source), None, "{source}");
        }
    }

    #[test]
    fn escapes_are_decoded() {
        let value =
            |source: &str| text(Span::new(0, source.len()), source).ok().map(|text| text.value);
        assert_eq!(value(r#""\uD83D\uDE00 \U01F600""#).as_deref(), Some("😀 😀"));
        assert_eq!(value(r#"r"\d\"""#).as_deref(), Some(r#"\d\""#));
        assert_eq!(value(r#""\d""#), None);
        assert_eq!(value(r#""\uD83D""#), None);
    }
}
