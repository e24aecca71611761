//! A second opinion on the subset, from the text alone. It shares no code with the rewrites.

/// The words and signs of a line, with each string as `"`.
fn tokens(script: &str) -> Vec<Vec<String>> {
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    let mut rest = script;
    while let Some(first) = rest.chars().next() {
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => {
                let quote = if rest.starts_with("\"\"\"") { &rest[..3] } else { &rest[..1] };
                let mut end = quote.len();
                while !rest.as_bytes()[end..].starts_with(quote.as_bytes()) {
                    end += if rest.as_bytes()[end] == b'\\' { 2 } else { 1 };
                }
                end + quote.len()
            }
            _ if is_word(first) => rest.find(|character| !is_word(character)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        match first {
            '\n' => lines.push(std::mem::take(&mut line)),
            '#' | ' ' | '\t' => {}
            '"' | '\'' => line.push("\"".to_owned()),
            _ => line.push(rest[..length].to_owned()),
        }
        rest = &rest[length..];
    }
    lines
}

/// Each line that has something the reference forbids.
pub fn violations(script: &str) -> Vec<String> {
    const WORDS: [&str; 13] = [
        "for",
        "match",
        "assert",
        "await",
        "const",
        "enum",
        "preload",
        "as",
        "is",
        "super",
        "breakpoint",
        "$",
        "?",
    ];
    let is_wrong = |line: &Vec<String>| {
        let at = |position: usize| line.get(position).map_or("", String::as_str);
        let is_signature = at(0) == "func" || at(1) == "func";
        (0..line.len()).any(|position| {
            let (before, word, after) =
                (at(position.wrapping_sub(1)), at(position), at(position + 1));
            let follows_operand = !["", "return", "in", "not", "and", "or", "if", "elif", "while"]
                .contains(&before)
                && before.ends_with(|last: char| last.is_alphanumeric() || "_)]\"".contains(last));
            let is_keyword = before != "."
                && !(word == "match" && (position > 0 || ["=", ".", "("].contains(&after)));
            match word {
                "[" => !follows_operand,
                "{" => true,
                "%" | "^" => !follows_operand && position > 0,
                "if" => position > 0 && before != ":" && before != ".",
                "not" => after == "in",
                "func" => before != "." && !["", "static"].contains(&before),
                "static" => after == "var",
                "=" => {
                    is_signature
                        && !line[..position]
                            .windows(2)
                            .any(|pair| pair == [")", ":"] || pair == ["-", ">"])
                }
                "extends" => after == "\"" || at(position + 2) == ".",
                "@" => !["export", "onready"].contains(&after),
                "new" => after == "(" && ![")", ""].contains(&at(position + 2)),
                _ => is_keyword && WORDS.contains(&word),
            }
        })
    };
    tokens(script).into_iter().filter(is_wrong).map(|line| line.join(" ")).collect()
}

#[test]
fn each_forbidden_form_is_seen() {
    let forms = [
        "for a in b:",
        "match a:",
        "func f(a = 1):",
        "var a = [1]",
        "return {}",
        "a = b if c else d",
        "a = $B",
        "a = %B",
        "a = b not in c",
        "f(func(): pass)",
        "static var a",
        "extends \"a.gd\"",
        "@tool",
        "A.new(1)",
        "a = b as C",
    ];
    assert_eq!(
        violations(&(forms.join("\n") + "\nvar a: Array[int] = b[\"for\"] % 2 # match\n")).len(),
        forms.len()
    );
}
