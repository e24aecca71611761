//! The configuration of a project that has none yet.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

use gdts_project::{Configuration, Dialect, FILE, LineEnds, Style, paths};

use super::reading::{files, has_extension, is_hidden};
use super::{Contents, Folder, prettier};

/// How many scripts have each kind of line end and of indentation.
#[derive(Debug, Default)]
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

impl Folder {
    /// The path and the text of each configuration file that `gdts init` would add. They keep the
    /// line ends and the indentation that most of the scripts have.
    pub fn missing_files(&self, contents: &Contents) -> Vec<(String, String)> {
        if self.is_tstogd() {
            return Vec::new();
        }
        let (mut configuration, habits) = (self.layout.0.clone(), &contents.habits);
        configuration.line_ends =
            if commonest(&habits.is_crlf) { LineEnds::Crlf } else { LineEnds::Lf };
        configuration.indent_spaces = commonest(&habits.spaces);
        let folder = &configuration.ts_dir;
        let mut wanted = vec![
            (FILE.to_owned(), configuration.to_json()),
            ("tsconfig.json".to_owned(), configuration.tsconfig()),
        ];
        if !holds_game_files(&self.root.join(folder)) {
            wanted.push((format!("{folder}/.gdignore"), String::new()));
        }
        if configuration.dialect == Dialect::Modern
            && !prettier::is_configured(&self.root.join(folder))
        {
            wanted.push((prettier::FILE.to_owned(), prettier::TEXT.to_owned()));
        }
        wanted.retain(|(path, _)| !self.root.join(path).exists());
        wanted
    }
}

/// Whether a `.gdignore` here would hide something from Godot.
fn holds_game_files(folder: &Path) -> bool {
    let is_ours = |file: &PathBuf| has_extension(file, &["ts"]) || is_hidden(file);
    files(folder, |_| true).map_or(true, |found| !found.files.iter().all(is_ours))
}

/// That of a project without one. TypeScript that is already there keeps the dialect that it had.
pub fn configuration(root: &Path) -> Configuration {
    let mut configuration = Configuration::new(&free_folder(root), Style::Idiomatic);
    let found = files(&root.join(&configuration.ts_dir), |_| true);
    if !found.is_ok_and(|found| found.files.iter().any(|file| has_extension(file, &["ts"]))) {
        configuration.dialect = Dialect::Modern;
    }
    configuration
}

fn free_folder(root: &Path) -> String {
    let mut names = ["ts".to_owned(), "typescript".to_owned()]
        .into_iter()
        .chain((2..100).map(|number| format!("ts{number}")));
    names
        .find(|name| !holds_game_files(&root.join(name)))
        .unwrap_or_else(|| "gdts-source".to_owned())
}
