//! Damages texts.

use fastrand::Rng;

/// Tokens of either language and of scenes, and characters that readers get wrong.
const PIECES: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    ",",
    ":",
    ";",
    ".",
    "..",
    "...",
    "=",
    ":=",
    "=>",
    "->",
    "?",
    "!",
    "$",
    "%",
    "&",
    "^",
    "@",
    "#",
    "##",
    "\"",
    "'",
    "`",
    "${",
    "\"\"\"",
    "\\",
    "\\\n",
    "\\u",
    "//",
    "/*",
    "*/",
    "/**",
    "\n",
    "\n\t",
    "\n\t\t",
    "\r",
    "\r\n",
    "\t",
    " ",
    "\0",
    "é",
    "😀",
    "\u{feff}",
    "\u{2028}",
    "0",
    "-1",
    "0x",
    "1e",
    "9999999999999999999999",
    "_",
    "func",
    "func():",
    "var ",
    "const ",
    "let ",
    "class ",
    "enum ",
    "extends ",
    "static ",
    "signal ",
    "if ",
    " else ",
    "elif ",
    "for ",
    " in ",
    " as ",
    " is ",
    "not ",
    "match ",
    " when ",
    "await ",
    "async ",
    "return ",
    "break",
    "pass",
    "get",
    "set",
    "self",
    "this",
    "super",
    "new ",
    "null",
    "void",
    "typeof ",
    "namespace ",
    "type ",
    "gd.",
    "gd.eval(",
    "// @gd.eval: ",
    "// @gd.typed\n",
    "preload(",
    "parent=\".\"",
    "ExtResource(",
];

fn boundary(random: &mut Rng, text: &str) -> usize {
    text.floor_char_boundary(random.usize(..=text.len()))
}

/// A few characters, a word or a line.
fn stretch(random: &mut Rng, text: &str) -> std::ops::Range<usize> {
    let start = boundary(random, text);
    let ends: fn(char) -> bool = match random.u8(..3) {
        0 => return start..text.floor_char_boundary(start + random.usize(..12)),
        1 => |character| !character.is_alphanumeric() && character != '_',
        _ => |character| character == '\n',
    };
    text[..start].trim_end_matches(|character| !ends(character)).len()
        ..text[start..].find(ends).map_or(text.len(), |length| start + length)
}

/// `others` are texts of the same kind, to take parts from.
pub fn mutate(random: &mut Rng, text: &str, others: &[String]) -> String {
    let mut text = text.to_owned();
    for _ in 0..[1, 1, 1, 2, 2, 3, 6][random.usize(..7)] {
        let (range, other) = (stretch(random, &text), &others[random.usize(..others.len())]);
        let piece = match random.u8(..3) {
            0 => PIECES[random.usize(..PIECES.len())].to_owned(),
            1 => text[stretch(random, &text)].to_owned(),
            _ => other[stretch(random, other)].to_owned(),
        };
        match random.u8(..20) {
            0 => text.truncate(range.start),
            1 => text.insert_str(range.start, &piece.repeat(random.usize(2..40))),
            2..5 => text.replace_range(range, ""),
            5..10 => text.insert_str(range.start, &piece),
            _ => text.replace_range(range, &piece),
        }
    }
    text
}
