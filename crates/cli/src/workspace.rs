//! A project on the disk.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use gdts::{Diagnostic, Project};
use gdts_project::{Configuration, Settings, Style, paths, resource};
use walkdir::{DirEntry, WalkDir};

use crate::failure::{Failure, OnDisk, Result};
use crate::terminal;

pub const CONFIGURATION: &str = "gdts.json";
const EXTENSION_API: &str = "extension_api.json";
const SETTINGS: &str = "project.godot";

pub struct Workspace {
    pub root: PathBuf,
    /// From `gdts.json`, or else the one that a command would write.
    pub configuration: Configuration,
    pub is_configured: bool,
}

/// What a walk over the project found. Paths are from its root.
#[derive(Default)]
pub struct Contents {
    pub project: Project,
    pub scripts: Vec<String>,
    /// Scripts and TypeScript files that are not UTF-8.
    pub undecodable: Vec<String>,
    pub with_built_in_scripts: Vec<String>,
    pub is_godot_3: bool,
}

impl Workspace {
    /// The nearest project at or above `path`.
    pub fn around(path: &Path) -> Result<Option<Self>> {
        let path = absolute(path)?;
        path.ancestors().find(|folder| folder.join(SETTINGS).is_file()).map(Self::at).transpose()
    }

    pub fn find(path: &Path) -> Result<Self> {
        Self::around(path)?.ok_or_else(|| Failure::NoProject(absolute(path).unwrap_or_default()))
    }

    /// Takes a folder for a project, whether or not it has a `project.godot`.
    pub fn at(root: &Path) -> Result<Self> {
        let stored = read_if_present(&root.join(CONFIGURATION))?;
        let configuration = match &stored {
            Some(bytes) => {
                Configuration::parse(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}'))
                    .map_err(|error| {
                        Failure::Misuse(format!(
                            "{} is not valid: {error}",
                            root.join(CONFIGURATION).display()
                        ))
                    })?
            }
            None => Configuration::new(&free_folder(root), Style::Idiomatic),
        };
        Ok(Self { root: root.to_owned(), configuration, is_configured: stored.is_some() })
    }

    /// A path from the project's root, for one that the user gave.
    pub fn inside(&self, path: &Path) -> Result<String> {
        let whole = absolute(path)?;
        let outside = || {
            Failure::Misuse(format!(
                "{} is not in the project at {}",
                path.display(),
                self.root.display()
            ))
        };
        self.relative(&whole).ok_or_else(outside)
    }

    fn relative(&self, path: &Path) -> Option<String> {
        let parts: Option<Vec<_>> =
            path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str()).collect();
        Some(parts?.join("/"))
    }

    /// A path from the project's root, as seen from the current folder.
    pub fn shown(&self, path: &str) -> String {
        let whole = self.root.join(path);
        let current = absolute(Path::new(".")).unwrap_or_default();
        let shown = whole.strip_prefix(current).unwrap_or(&whole).to_string_lossy();
        if shown.is_empty() { ".".into() } else { shown.trim_end_matches('/').to_owned() }
    }

    pub fn report<'a>(&self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        diagnostics
            .into_iter()
            .for_each(|found| terminal::diagnostic(found, &self.shown(&found.path)));
    }

    /// Whether a link leads the path out of the project, to files that others may share.
    pub fn is_linked_in(&self, path: &str) -> bool {
        absolute(&self.root.join(path)).is_ok_and(|real| !real.starts_with(&self.root))
    }

    /// Reads what Godot sees, and the TypeScript. `style` is for a project without a `gdts.json`.
    pub fn read(&self, style: Style) -> Result<Contents> {
        let mut contents = Contents::default();
        let configuration = if self.is_configured {
            self.configuration.clone()
        } else {
            Configuration::new(&self.configuration.ts_dir, style)
        };
        contents.project.add(CONFIGURATION, &configuration.to_json())?;
        let typescript = self.root.join(&configuration.ts_dir);
        let is_ignored =
            |folder: &Path| folder.join(".gdignore").exists() || folder.join(SETTINGS).exists();
        let for_godot = files(&self.root, |folder| !is_ignored(folder))?
            .into_iter()
            .filter(|file| !has_extension(file, &["ts"]));
        let for_gdts =
            files(&typescript, |_| true)?.into_iter().filter(|file| has_extension(file, &["ts"]));
        for file in for_godot.chain(for_gdts) {
            let is_code = has_extension(&file, &["gd", "ts"]);
            let path =
                self.relative(&file).filter(|path| paths::join("", path).as_ref() == Some(path));
            let is_read = is_code
                || path
                    .as_ref()
                    .is_some_and(|path| path == EXTENSION_API || Settings::needs_text(path));
            let bytes = if is_read { fs::read(&file).on_disk("read", &file)? } else { Vec::new() };
            match (String::from_utf8(bytes), path) {
                (_, Some(path)) if path == CONFIGURATION => {}
                (Ok(text), Some(path)) => {
                    contents.project.add(&path, &text)?;
                    if path.ends_with(".gd") {
                        contents.scripts.push(path);
                    } else if path == SETTINGS {
                        let mut settings = Settings::default();
                        settings.read(&path, &text);
                        contents.is_godot_3 = settings.is_godot_3;
                    } else if !is_code && resource::has_built_in_script(&text) {
                        contents.with_built_in_scripts.push(path);
                    }
                }
                (_, path) if is_code => contents
                    .undecodable
                    .push(path.unwrap_or_else(|| file.to_string_lossy().into_owned())),
                (_, Some(path)) => contents.project.add(&path, "")?,
                _ => {}
            }
        }
        Ok(contents)
    }

    /// Reports the files among `paths` that are not UTF-8, and returns how many there are.
    pub fn report_undecodable<'a>(&self, paths: impl IntoIterator<Item = &'a String>) -> usize {
        let report = |path: &String| {
            terminal::error(&format!("{} is not UTF-8; save it as UTF-8", self.shown(path)))
        };
        paths.into_iter().map(report).count()
    }

    /// Writes the configuration files that are missing, and returns their paths.
    pub fn set_up(&self) -> Result<Vec<String>> {
        let folder = &self.configuration.ts_dir;
        let mut wanted = vec![
            (CONFIGURATION.to_owned(), self.configuration.to_json()),
            ("tsconfig.json".to_owned(), self.configuration.tsconfig()),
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

    pub fn existing(&self, path: &str) -> Result<Option<Vec<u8>>> {
        read_if_present(&self.root.join(path))
    }

    /// Replaces a file in one step, so that an interrupted run leaves no half of one.
    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let folder = self.root.join(paths::folder(path));
        let (target, draft) =
            (self.root.join(path), folder.join(format!(".gdts-{}.tmp", std::process::id())));
        fs::create_dir_all(&folder).on_disk("create", &folder)?;
        let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, &target));
        written.inspect_err(|_| drop(fs::remove_file(&draft))).on_disk("write", &target)
    }
}

pub fn absolute(path: &Path) -> Result<PathBuf> {
    fs::canonicalize(path).on_disk("find", path)
}

fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).on_disk("read", path),
    }
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|extension| extensions.iter().any(|wanted| extension == *wanted))
}

/// The files below `root` that are in no hidden folder and in none that `enters` refuses.
pub fn files(root: &Path, enters: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let is_visible = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !entry.file_type().is_dir()
            || !name.starts_with('.') && name != "node_modules" && enters(entry.path())
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
    {
        match entry {
            Ok(entry) => found.extend(entry.file_type().is_file().then(|| entry.into_path())),
            // A link that loops or dangles holds nothing, and neither does a missing folder.
            Err(error)
                if error.io_error().is_none_or(|cause| cause.kind() == ErrorKind::NotFound) => {}
            Err(error) => return Err(error).on_disk("read", root),
        }
    }
    Ok(found)
}

/// Whether a `.gdignore` here would hide something from Godot.
fn holds_game_files(folder: &Path) -> bool {
    let is_ours = |file: &PathBuf| {
        has_extension(file, &["ts"])
            || file.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'))
    };
    files(folder, |_| true).map_or(true, |files| !files.iter().all(is_ours))
}

fn free_folder(root: &Path) -> String {
    let names = ["ts".to_owned(), "typescript".to_owned()]
        .into_iter()
        .chain((2..100).map(|number| format!("ts{number}")));
    names
        .into_iter()
        .find(|name| !holds_game_files(&root.join(name)))
        .unwrap_or_else(|| "gdts-source".to_owned())
}
