//! Rewrites the paths in a text for files that move. The text need not parse.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::paths;

const SCHEME: &str = "res://";
const QUOTES: [char; 3] = ['"', '\'', '`'];

pub struct Relocation<'a> {
    pub godot_dir: &'a str,
    /// The new path of each file or whole folder, by its old one.
    pub moves: &'a BTreeMap<String, String>,
}

impl Relocation<'_> {
    /// Where a file ends up.
    pub fn destination(&self, path: &str) -> String {
        let upward = std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0));
        let moved = upward
            .filter_map(|old| Some(format!("{}{}", self.moves.get(old)?, &path[old.len()..])))
            .next();
        moved.unwrap_or_else(|| path.to_owned())
    }

    /// `origin` is the file whose folder the text's relative paths start at.
    pub fn rewritten(&self, origin: &str, text: &str) -> String {
        let mut edits: Vec<_> = self.absolute(text).chain(self.relative(origin, text)).collect();
        edits.sort_by_key(|(range, _)| range.start);
        let (mut result, mut done) = (String::new(), 0);
        for (range, new) in edits {
            if let Some(kept) = text.get(done..range.start) {
                result.extend([kept, &new]);
                done = range.end;
            }
        }
        result + &text[done..]
    }

    fn absolute(&self, text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
        text.match_indices(SCHEME).filter_map(move |(at, _)| {
            // An autoload's path follows a `*`, and a `:` ends a path before a locale or a sub-resource.
            let quote = text[..at]
                .trim_end_matches('*')
                .chars()
                .next_back()
                .filter(|last| QUOTES.contains(last));
            let is_end = |letter: char| match quote {
                _ if "\\:\r\n".contains(letter) => true,
                Some(quote) => letter == quote,
                None => QUOTES.contains(&letter) || " \t[]()<>,".contains(letter),
            };
            let start = at + SCHEME.len();
            let written = text[start..].split(is_end).next()?;
            let written = if quote.is_some() { written } else { written.trim_end_matches('.') };
            let slash = if written.ends_with('/') { "/" } else { "" };
            let old = paths::join(self.godot_dir, written.trim_start_matches('/'))?;
            let new = Some(self.destination(&old)).filter(|new| *new != old)?;
            Some((
                start..start + written.len(),
                format!("{}{slash}", paths::below(&new, self.godot_dir)?),
            ))
        })
    }

    fn relative(&self, origin: &str, text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
        let (new_origin, root) =
            (self.destination(origin), paths::child(self.godot_dir, "project.godot"));
        let openers: &[&str] = match origin.rsplit('.').next() {
            Some("gd") => &["preload(", "load(", "icon(", "extends"],
            Some("tscn" | "tres") => &["path="],
            Some("gdshader" | "gdshaderinc") => &["#include"],
            _ if paths::file_name(origin) == "plugin.cfg" => &["script="],
            _ => &[],
        };
        text.match_indices(QUOTES).filter_map(move |(at, quote)| {
            let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
            let before = text[..at].trim_end();
            let opens = |opener: &&&str| {
                before.strip_suffix(**opener).is_some_and(|rest| !rest.ends_with(is_in_word))
            };
            let (from, new_from) = match *openers.iter().find(opens)? {
                "load(" => (root.as_str(), root.as_str()),
                _ => (origin, new_origin.as_str()),
            };
            let written = text[at + 1..].lines().next()?.split_once(quote)?.0;
            let target = self.destination(
                &paths::join(paths::folder(from), written).filter(|_| written.contains('.'))?,
            );
            if paths::join(paths::folder(new_from), written).as_ref() == Some(&target) {
                return None;
            }
            let new = paths::relative(new_from, &target);
            let new = new.strip_prefix("./").filter(|_| !written.starts_with("./")).unwrap_or(&new);
            Some((at + 1..at + 1 + written.len(), new.to_owned()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_paths_of_what_moves_change() {
        let moves = [("foes", "actors/foes"), ("a.gd", "ui/b.gd")]
            .map(|(old, new)| (old.into(), new.into()));
        let relocation = Relocation { godot_dir: "", moves: &moves.into() };
        for (origin, old, new) in [
            (
                "x.gd",
                r#"load("res://foes/%s.tscn" % a)"#,
                r#"load("res://actors/foes/%s.tscn" % a)"#,
            ),
            (
                "x.gd",
                r#"["res://foes", 'res://foes/', "res://foes2/a.gd"]"#,
                r#"["res://actors/foes", 'res://actors/foes/', "res://foes2/a.gd"]"#,
            ),
            (
                "x.gd",
                "# See res://a.gd.\r\n\"res://a.gdshader\"",
                "# See res://ui/b.gd.\r\n\"res://a.gdshader\"",
            ),
            (
                "x.gd",
                r#"load("foes/it's.png") + unload("a.gd")"#,
                r#"load("actors/foes/it's.png") + unload("a.gd")"#,
            ),
            (
                "foes/x.gd",
                r#"extends "../a.gd" preload( "y.gd")"#,
                r#"extends "../../ui/b.gd" preload( "y.gd")"#,
            ),
            ("a.gd", r#"@icon("./icon.svg")"#, r#"@icon("../icon.svg")"#),
            (
                "project.godot",
                r#"A="*res://a.gd" "res://foes/a.png:es""#,
                r#"A="*res://ui/b.gd" "res://actors/foes/a.png:es""#,
            ),
            (
                "x.tscn",
                r#"path="a.gd" source = "load(\"res://a.gd\")""#,
                r#"path="ui/b.gd" source = "load(\"res://ui/b.gd\")""#,
            ),
        ] {
            assert_eq!(relocation.rewritten(origin, old), new);
        }
    }
}
