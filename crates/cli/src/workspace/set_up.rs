//! The configuration of a project that has none yet.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

use gdts_project::{Configuration, LineEnds, paths};

use super::{CONFIGURATION, Workspace};
use crate::disk::{files, has_extension};
use crate::failure::Result;

/// How many scripts have each kind of line end and of indentation.
#[derive(Default)]
pub struct Habits {
    is_crlf: BTreeMap<bool, usize>,
    spaces: BTreeMap<Option<NonZeroU8>, usize>,
}

impl Habits {
    pub fn count(&mut self, path: &str, script: &str) {
        // An add-on is laid out by its own authors, so it only breaks a tie.
        let weight = if paths::is_inside(path, "addons") { 1 } else { 10_000 };
        if let Some((line, _)) = script.split_once('\n') {
            *self.is_crlf.entry(line.ends_with('\r')).or_default() += weight;
        }
        let code = || {
            script
                .lines()
                .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
        };
        let opens_block =
            |line: &str| !line.starts_with([' ', '\t']) && line.trim_end().ends_with(':');
        if let Some((_, inside)) = code().zip(code().skip(1)).find(|(line, _)| opens_block(line)) {
            let spaces = inside.len() - inside.trim_start_matches(' ').len();
            *self.spaces.entry(u8::try_from(spaces).ok().and_then(NonZeroU8::new)).or_default() +=
                weight;
        }
    }
}

fn commonest<T: Copy + Default>(counts: &BTreeMap<T, usize>) -> T {
    counts.iter().rev().max_by_key(|(_, count)| **count).map(|(kind, _)| *kind).unwrap_or_default()
}

impl Workspace {
    /// Writes the configuration files that are missing, and returns their paths.
    pub fn set_up(&self, habits: &Habits) -> Result<Vec<String>> {
        if self.is_tstogd() {
            return Ok(Vec::new());
        }
        let mut configuration = self.configuration.clone();
        configuration.line_ends =
            if commonest(&habits.is_crlf) { LineEnds::Crlf } else { LineEnds::Lf };
        configuration.indent_spaces = commonest(&habits.spaces);
        let folder = &configuration.ts_dir;
        let mut wanted = vec![
            (CONFIGURATION.to_owned(), configuration.to_json()),
            ("tsconfig.json".to_owned(), configuration.tsconfig()),
        ];
        if !holds_game_files(&self.root.join(folder)) {
            wanted.push((format!("{folder}/.gdignore"), String::new()));
        }
        wanted.retain(|(path, _)| !self.root.join(path).exists());
        wanted
            .into_iter()
            .map(|(path, text)| self.write(&path, text.as_bytes()).map(|()| path))
            .collect()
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
        let text =
            texts.find(|text| Configuration::parse(text).is_ok_and(|read| read.target.is_some()));
        text.map(|text| self.write(CONFIGURATION, text.as_bytes()))
            .transpose()
            .map(|written| written.is_some())
    }
}

/// Whether a `.gdignore` here would hide something from Godot.
fn holds_game_files(folder: &Path) -> bool {
    let is_ours = |file: &PathBuf| {
        has_extension(file, &["ts"])
            || file.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'))
    };
    files(folder, |_| true).map_or(true, |found| !found.files.iter().all(is_ours))
}

pub fn free_folder(root: &Path) -> String {
    let mut names = ["ts".to_owned(), "typescript".to_owned()]
        .into_iter()
        .chain((2..100).map(|number| format!("ts{number}")));
    names
        .find(|name| !holds_game_files(&root.join(name)))
        .unwrap_or_else(|| "gdts-source".to_owned())
}
