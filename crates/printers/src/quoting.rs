//! String literals. Both languages read the escapes that are used here in the same way.

/// On one line, in whichever quotes need fewer escapes.
pub fn single_line(value: &str) -> String {
    let quote = if value.matches('"').count() > value.matches('\'').count() { '\'' } else { '"' };
    between(quote, value)
}

pub fn between(quote: char, value: &str) -> String {
    enclose(value, quote.encode_utf8(&mut [0; 4]), false, |rest| rest.starts_with(quote))
}

pub fn triple_quoted(value: &str) -> String {
    enclose(value, "\"\"\"", true, |rest| {
        matches!(rest, "\"" | "\"\"") || rest.starts_with("\"\"\"")
    })
}

/// For a text whose line ends will become CRLF, which Godot keeps inside a string.
pub fn triple_quoted_for_crlf(value: &str) -> String {
    let line = |line: &str| {
        let literal = triple_quoted(line).replace('\n', "\\n");
        literal[3..literal.len() - 3].to_owned()
    };
    format!("\"\"\"{}\"\"\"", value.split("\r\n").map(line).collect::<Vec<_>>().join("\n"))
}

pub fn template(value: &str, delimiter: &str) -> String {
    enclose(value, delimiter, true, |rest| rest.starts_with('`') || rest.starts_with("${"))
}

fn enclose(
    value: &str,
    quote: &str,
    keeps_lines: bool,
    is_special: impl Fn(&str) -> bool,
) -> String {
    let mut literal = String::with_capacity(value.len() + 2 * quote.len());
    literal += quote;
    for (offset, character) in value.char_indices() {
        match character {
            '\n' | '\t' if keeps_lines => literal.push(character),
            '\n' => literal += "\\n",
            '\t' => literal += "\\t",
            '\r' => literal += "\\r",
            '\\' => literal += "\\\\",
            _ if is_invisible(character) => {
                literal += &format!("\\u{:04x}", u32::from(character));
            }
            _ if is_special(&value[offset..]) => literal.extend(['\\', character]),
            _ => literal.push(character),
        }
    }
    literal + quote
}

/// Godot refuses the marks of text direction in a literal, and the rest would mislead a reader.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{a0}' | '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}'
        )
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}
