//! Turns the engine manual's BBCode into JSDoc.

use gdts_core_ir::comment_text::escape_block;

/// A comment above a declaration at this indentation.
pub fn comment(bbcode: &str, indent: &str) -> String {
    let text = escape_block(&markdown(bbcode));
    // A `@` that follows a space would open a JSDoc tag.
    let lines: Vec<_> = text.lines().map(|line| format!(" {line}").replace(" @", " \\@")).collect();
    match lines.as_slice() {
        [only] => format!("{indent}/**{only} */\n"),
        _ => format!(
            "{indent}/**\n{}{indent} */\n",
            lines.iter().map(|line| format!("{indent} *{}\n", line.trim_end())).collect::<String>()
        ),
    }
}

fn markdown(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some((before, (tag, after))) =
        rest.split_once('[').and_then(|(before, after)| Some((before, after.split_once(']')?)))
    {
        text += &before.replace('\n', "\n\n");
        let (name, value) = tag.split_once([' ', '=']).unwrap_or((tag, ""));
        let (inside, beyond) = after.split_once(&format!("[/{name}]")).unwrap_or((after, ""));
        rest = after;
        match name {
            "code" | "kbd" => (text, rest) = (text + "`" + inside + "`", beyond),
            "codeblock" | "gdscript" => {
                (text, rest) =
                    (text + "```gdscript\n" + inside.trim_matches('\n') + "\n```", beyond)
            }
            "url" => (text, rest) = (text + inside, beyond),
            "csharp" => rest = beyond.trim_start(),
            "codeblocks" | "/codeblocks" => rest = after.trim_start_matches('\n'),
            "b" | "/b" => text += "**",
            "i" | "/i" => text += "_",
            "br" => text += "\n",
            "lb" => text += "[",
            "rb" => text += "]",
            "u" | "/u" => {}
            _ => text.extend(["`", if value.is_empty() { name } else { value }, "`"]),
        }
    }
    text + &rest.replace('\n', "\n\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_translated_and_nothing_ends_the_comment() {
        let text = "See [method Node.free], [b]not[/b] [code]a[0] */ @x[/code].";
        assert_eq!(comment(text, ""), "/** See `Node.free`, **not** `a[0] *\\/ \\@x`. */\n");
    }
}
