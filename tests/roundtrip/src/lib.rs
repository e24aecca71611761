//! What the tests share: projects as maps of files, and the real tools that judge them.

pub mod godot;
pub mod process;
pub mod tsc;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use gdts::{Output, Project, Style};
use tempfile::TempDir;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

/// Without what the README's commands may have left in the folder.
pub fn example_game() -> Files {
    let mut game = Files::read(&repository().join("examples/coin-run"));
    game.0.retain(|path, _| !path.contains('/') && !path.ends_with(".json"));
    game
}

/// A project with `ts/loot.ts`, which has no class and prints [`MODERN_OUTPUT`].
pub fn modern_module() -> Files {
    Files::new(&[("ts/loot.ts", include_str!("modern.ts"))]).in_modern()
}

pub const MODERN_OUTPUT: &str = "one,many,none";

/// Each file's text, by its path from the project's root.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct Files(pub BTreeMap<String, String>);

impl Files {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self(files.iter().map(|(path, text)| ((*path).to_owned(), (*text).to_owned())).collect())
    }

    /// Leaves out Godot's cache.
    pub fn read(root: &Path) -> Self {
        Self::read_where(root, |_| true)
    }

    /// Also leaves out a file that goes while the folder is read.
    pub fn read_where(root: &Path, is_wanted: impl Fn(&str) -> bool) -> Self {
        let entries = walkdir::WalkDir::new(root)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".godot");
        let read = |entry: walkdir::DirEntry| {
            let path =
                entry.path().strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
            let bytes = is_wanted(&path).then(|| fs::read(entry.path()).ok())??;
            Some((path, String::from_utf8_lossy(&bytes).into_owned()))
        };
        Self(
            entries
                .flatten()
                .filter(|entry| entry.file_type().is_file())
                .filter_map(read)
                .collect(),
        )
    }

    /// Writes the files to a new folder, and makes it a Godot project if they do not.
    pub fn write(&self) -> TempDir {
        let root = tempfile::Builder::new().prefix("gdts").tempdir().unwrap();
        fs::write(root.path().join("project.godot"), "config_version=5\n").unwrap();
        for (path, text) in &self.0 {
            let file = root.path().join(path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        root
    }

    /// With a `gdts.json` that asks for the modern dialect.
    pub fn in_modern(mut self) -> Self {
        self.0
            .insert("gdts.json".into(), r#"{ "dialect": "modern", "style": "idiomatic" }"#.into());
        self
    }

    pub fn project(&self) -> Project {
        let mut project = Project::new();
        self.0.iter().for_each(|(path, text)| project.add(path, text).unwrap());
        project
    }

    /// With the outputs added. None of them may have an error.
    pub fn with(mut self, outputs: Vec<Output>) -> Self {
        for Output { path, text, diagnostics, .. } in outputs {
            self.0.insert(path, text.unwrap_or_else(|| panic!("{}", describe(&diagnostics))));
        }
        self
    }

    /// With TypeScript in the place of every script.
    pub fn migrated(&self) -> Self {
        let mut migrated = self.clone().with(self.project().migrate());
        migrated.0.retain(|path, _| !path.ends_with(".gd"));
        migrated
    }

    /// With what `tsc` needs in order to check the TypeScript and the typings themselves.
    pub fn with_typings(&self) -> Self {
        let mut files = self.clone().with(self.project().typings());
        files.0.insert("tsconfig.json".into(), gdts_project::Configuration::default().tsconfig());
        files
    }

    pub fn built(&self, style: Style) -> Self {
        let mut project = self.project();
        project.set_style(style);
        self.clone().with(project.build())
    }
}

pub fn describe(diagnostics: &[gdts::Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect()
}

/// The parts of a snapshot, one below the other.
pub fn stacked(parts: &[(&str, &str)]) -> String {
    let part =
        |(title, text): &(&str, &str)| format!("----- {title}\n{}\n", text.replace('\r', "<CR>"));
    parts.iter().filter(|(_, text)| !text.is_empty()).map(part).collect()
}
