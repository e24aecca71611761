//! Writes the configuration of a project that has none yet, and adds keys to one that it has.

use gdts::Configuration;

use super::{Contents, Workspace};
use crate::failure::Result;

pub const CONFIGURATION: &str = "gdts.json";

impl Workspace {
    /// Writes the configuration files that are missing, and returns their paths.
    pub fn set_up(&self, contents: &Contents) -> Result<Vec<String>> {
        super::packages::hide(&self.folder)?;
        let missing = self.folder.missing_files(contents).into_iter();
        missing.map(|(path, text)| self.write(&path, text.as_bytes()).map(|()| path)).collect()
    }

    /// Adds a target to a `gdts.json` that has none, and keeps the rest of its text.
    pub fn record_target(&self, target: gdts::Target) -> Result<bool> {
        let stored = self.existing_text(CONFIGURATION)?.unwrap_or_default();
        let text = with_key(&stored, "target", &target.to_string())
            .find(|text| text.parse::<Configuration>().is_ok_and(|read| read.target.is_some()));
        text.map(|text| self.write(CONFIGURATION, text.as_bytes()))
            .transpose()
            .map(|written| written.is_some())
    }
}

/// The text of a classic `gdts.json`, changed only so far that it says `modern`.
pub fn in_modern(stored: &str, modern: &Configuration) -> Option<String> {
    let renamed = stored.match_indices("classic").map(|(start, word)| {
        format!("{}modern{}", &stored[..start], &stored[start + word.len()..])
    });
    let mut texts = renamed.chain(with_key(stored, "dialect", "modern"));
    texts.find(|text| text.parse::<Configuration>().is_ok_and(|read| read == *modern))
}

/// The text with a key after each of its braces in turn, since a comment may hold a brace too.
fn with_key(stored: &str, key: &str, value: &str) -> impl Iterator<Item = String> {
    let line_end = if stored.contains("\r\n") { "\r\n" } else { "\n" };
    stored.match_indices('{').map(move |(brace, _)| {
        let (before, after) = stored.split_at(brace + 1);
        let comma = if after.trim_start().starts_with('}') { "" } else { "," };
        format!("{before}{line_end}  \"{key}\": \"{value}\"{comma}{after}")
    })
}
