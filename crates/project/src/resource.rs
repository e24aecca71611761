//! Reads Godot's text format, which `project.godot`, scenes and resources share.
//!
//! Values stay text. The reader only needs to know where each ends, so it accepts anything.

use std::borrow::Cow;

#[derive(Debug, Default)]
pub struct Section<'a> {
    /// Empty for the lines above the first header.
    pub name: &'a str,
    /// What the header says after the name.
    pub attributes: Vec<(&'a str, &'a str)>,
    pub properties: Vec<(Cow<'a, str>, &'a str)>,
}

impl<'a> Section<'a> {
    /// An attribute or a property, as written.
    pub fn raw(&self, key: &str) -> Option<&'a str> {
        let attribute = self.attributes.iter().find(|(name, _)| *name == key);
        let property = || self.properties.iter().find(|(name, _)| name == key);
        attribute.map(|(_, value)| *value).or_else(|| Some(property()?.1))
    }

    /// The first string in a value, so `"a"` and `ExtResource("a")` both give `a`.
    pub fn string(&self, key: &str) -> Option<String> {
        strings(self.raw(key)?).next()
    }
}

/// The strings in a value.
pub fn strings(mut value: &str) -> impl Iterator<Item = String> {
    std::iter::from_fn(move || {
        let mut characters = value.split_once('"')?.1.chars();
        let mut text = String::new();
        loop {
            match characters.next()? {
                '"' => break,
                '\\' => text.extend(unescape(&mut characters)),
                plain => text.push(plain),
            }
        }
        value = characters.as_str();
        Some(text)
    })
}

/// The items of a value in any kind of brackets; none for another value.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    let inside =
        list.strip_prefix(['[', '{', '(']).and_then(|rest| rest.strip_suffix([']', '}', ')']));
    let mut rest = inside.unwrap_or_default();
    std::iter::from_fn(move || {
        let item;
        (item, rest) = split_outside(rest, b',');
        Some(item.trim()).filter(|item| !item.is_empty())
    })
}

/// The keys and values of a dictionary, as written.
pub fn entries(dictionary: &str) -> impl Iterator<Item = (&str, &str)> {
    items(dictionary)
        .map(|entry| split_outside(entry, b':'))
        .map(|(key, value)| (key.trim(), value.trim()))
}

/// A dictionary's value under a string.
pub fn entry<'a>(dictionary: &'a str, name: &str) -> Option<&'a str> {
    let is_named = |(key, _): &(&str, &str)| key.trim_start_matches('&').trim_matches('"') == name;
    entries(dictionary).find(is_named).map(|(_, value)| value)
}

/// Reads what follows a backslash.
fn unescape(characters: &mut std::str::Chars) -> Option<char> {
    let code_point = |characters: &mut std::str::Chars, digits| {
        char::from_u32(u32::from_str_radix(&characters.take(digits).collect::<String>(), 16).ok()?)
    };
    match characters.next()? {
        'b' => Some('\x08'),
        'f' => Some('\x0c'),
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'u' => code_point(characters, 4),
        'U' => code_point(characters, 6),
        same => Some(same),
    }
}

pub fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    let mut current = Section::default();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (line, after) = split_outside(rest, b'\n');
        rest = after.trim_start();
        if let Some(header) =
            line.trim_end().strip_prefix('[').and_then(|header| header.strip_suffix(']'))
        {
            let (name, mut attributes) = split_outside(header, b' ');
            sections.push(std::mem::replace(&mut current, Section { name, ..Section::default() }));
            while let Some((key, value)) = attributes.split_once('=') {
                let (value, others) = split_outside(value.trim_start(), b' ');
                current.attributes.push((key.trim(), value));
                attributes = others;
            }
        } else if !line.is_empty() {
            let (key, value) = split_outside(line, b'=');
            let quoted = strings(key).next().filter(|_| key.starts_with('"'));
            current.properties.push((quoted.map_or(key.trim().into(), Cow::Owned), value.trim()));
        }
    }
    sections.push(current);
    sections
}

/// Splits at the first `separator` or comment that is in no string and no brackets.
fn split_outside(text: &str, separator: u8) -> (&str, &str) {
    let (mut depth, mut in_string, mut is_escaped) = (0_usize, false, false);
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = in_string,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b';' => {
                let next_line =
                    bytes.find(|(_, byte)| *byte == b'\n').map_or(text.len(), |(end, _)| end + 1);
                if depth == 0 {
                    return (&text[..offset], &text[next_line..]);
                }
            }
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ if byte == separator && depth == 0 => return (&text[..offset], &text[offset + 1..]),
            _ => {}
        }
    }
    (text, "")
}

/// Whether a scene or a resource holds a script of its own.
pub fn has_built_in_script(text: &str) -> bool {
    text.contains("\"GDScript\"")
        && sections(text).iter().any(|section| {
            section.name == "sub_resource" && section.string("type").as_deref() == Some("GDScript")
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_may_end_any_line_and_escapes_are_decoded() {
        let sections = sections(
            "[node name=\"a\\tb\\u0041\"] ; one \"\nlist = [1, ; two \"\n2] ; [\nlast = \";\"",
        );
        assert_eq!(sections[1].string("name").as_deref(), Some("a\tbA"));
        assert_eq!(
            sections[1].properties.iter().map(|(key, _)| key.as_ref()).collect::<Vec<_>>(),
            ["list", "last"]
        );
        assert_eq!(sections[1].string("last").as_deref(), Some(";"));
    }

    #[test]
    fn a_value_may_span_lines_and_hold_anything() {
        let text = "; it's [a comment\n[node name=\"A ]\" groups=[\"x\", \"y\"]]\ntext = \"one\n[two \\\" ]\"\nmap = {\n\"a\": [1]\n}\n[next]";
        let sections = sections(text);
        assert_eq!(
            sections.iter().map(|section| section.name).collect::<Vec<_>>(),
            ["", "node", "next"]
        );
        assert_eq!(sections[1].string("name").as_deref(), Some("A ]"));
        assert_eq!(strings(sections[1].raw("groups").unwrap()).collect::<Vec<_>>(), ["x", "y"]);
        assert_eq!(sections[1].string("text").as_deref(), Some("one\n[two \" ]"));
        assert_eq!(sections[1].properties.len(), 2);
    }
}
