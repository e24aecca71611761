//! Writes the configuration of a project that has none yet.

use gdts::Configuration;

use super::{Contents, Workspace};
use crate::failure::Result;

const CONFIGURATION: &str = "gdts.json";

impl Workspace {
    /// Writes the configuration files that are missing, and returns their paths.
    pub fn set_up(&self, contents: &Contents) -> Result<Vec<String>> {
        let missing = self.folder.missing_files(contents).into_iter();
        missing.map(|(path, text)| self.write(&path, text.as_bytes()).map(|()| path)).collect()
    }

    /// Adds a target to a `gdts.json` that has none, and keeps the rest of its text.
    pub fn record_target(&self, target: gdts::Target) -> Result<bool> {
        let stored = self.existing_text(CONFIGURATION)?.unwrap_or_default();
        let added = |(brace, _): (usize, &str)| {
            let (before, after) = stored.split_at(brace + 1);
            let line_end = if stored.contains("\r\n") { "\r\n" } else { "\n" };
            let comma = if after.trim_start().starts_with('}') { "" } else { "," };
            format!("{before}{line_end}  \"target\": \"{target}\"{comma}{after}")
        };
        // A comment may hold a brace too.
        let mut texts = stored.match_indices('{').map(added);
        let text = texts
            .find(|text| text.parse::<Configuration>().is_ok_and(|read| read.target.is_some()));
        text.map(|text| self.write(CONFIGURATION, text.as_bytes()))
            .transpose()
            .map(|written| written.is_some())
    }
}
