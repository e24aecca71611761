//! A project on the disk.

mod contents;
mod packages;
mod set_up;
mod writing;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use gdts::Diagnostic;
use gdts_project::tstogd::{self, Tstogd};
use gdts_project::{Configuration, Style, paths};

use crate::disk::{absolute, read_if_present};
use crate::failure::{Failure, Result};
use crate::terminal;

pub use contents::{Contents, Purpose};

pub const CONFIGURATION: &str = "gdts.json";
const SETTINGS: &str = "project.godot";

pub struct Workspace {
    pub root: PathBuf,
    /// The folder of the configuration file. A `tstogd.json` may name folders above its own.
    configured_in: PathBuf,
    /// From `gdts.json`, or else the one that a command would write.
    pub configuration: Configuration,
    pub is_configured: bool,
    /// The text of the `tstogd.json` that stands in for a `gdts.json`.
    tstogd: Option<String>,
    /// From the command line, in the place of the configured one.
    target: Option<gdts::Target>,
    /// The files that have been written or removed, which a watcher must not take for edits.
    touched: Mutex<Vec<PathBuf>>,
}

impl Workspace {
    /// The nearest project at or above `path`.
    pub fn around(path: &Path) -> Result<Option<Self>> {
        let path = absolute(path)?;
        let has = |folder: &Path, name| folder.join(name).is_file();
        let Some(nearest) =
            path.ancestors().find(|folder| has(folder, SETTINGS) || has(folder, tstogd::FILE))
        else {
            return Ok(None);
        };
        // A tstogd.json may lie above the project.godot that it names.
        let is_unconfigured = !has(nearest, CONFIGURATION) && !has(nearest, tstogd::FILE);
        let outer = nearest.ancestors().find(|folder| is_unconfigured && has(folder, tstogd::FILE));
        let outer = outer
            .and_then(|folder| Self::at(folder).ok())
            .filter(|outer| outer.godot_root() == nearest);
        outer.map_or_else(|| Self::at(nearest), Ok).map(Some)
    }

    pub fn find(path: &Path) -> Result<Self> {
        Self::around(path)?.ok_or_else(|| Failure::NoProject(absolute(path).unwrap_or_default()))
    }

    /// Takes a folder for a project, whether or not it has a `project.godot`.
    pub fn at(root: &Path) -> Result<Self> {
        let stored = read_if_present(&root.join(CONFIGURATION))?;
        if stored.is_none() && root.join(tstogd::FILE).is_file() {
            return Self::with_tstogd(root, &[]);
        }
        let configuration = match &stored {
            Some(bytes) => {
                Configuration::parse(&String::from_utf8_lossy(bytes)).map_err(|error| {
                    Failure::Misuse(format!(
                        "{} is not valid: {error}",
                        root.join(CONFIGURATION).display()
                    ))
                })?
            }
            None => Configuration::new(&set_up::free_folder(root), Style::Idiomatic),
        };
        Ok(Self {
            root: root.to_owned(),
            configured_in: root.to_owned(),
            configuration,
            is_configured: stored.is_some(),
            tstogd: None,
            target: None,
            touched: Mutex::default(),
        })
    }

    /// For one of tstogd's commands, whose flags take the place of keys in `tstogd.json`.
    pub fn for_tstogd(path: &Path, overrides: &[(&str, Option<&str>)]) -> Result<Self> {
        match Self::around(path)? {
            Some(own) if own.is_configured && own.tstogd.is_none() => {
                match overrides.iter().all(|(_, value)| value.is_none()) {
                    true => Ok(own),
                    false => Err(Failure::Misuse(
                        "this project has a gdts.json, so its folders cannot be set by flags"
                            .into(),
                    )),
                }
            }
            found => Self::with_tstogd(
                &found.map_or_else(|| absolute(path), |found| Ok(found.configured_in))?,
                overrides,
            ),
        }
    }

    fn with_tstogd(root: &Path, overrides: &[(&str, Option<&str>)]) -> Result<Self> {
        let file = root.join(tstogd::FILE);
        let invalid = |error: &dyn std::error::Error| {
            Failure::Misuse(format!("{} is not valid: {error}", file.display()))
        };
        let stored = read_if_present(&file)?
            .map_or("{}".into(), |bytes| String::from_utf8_lossy(&bytes).into_owned());
        let mut keys: serde_json::Map<_, _> =
            serde_json::from_str(stored.trim_start_matches('\u{feff}'))
                .map_err(|error| invalid(&error))?;
        keys.extend(
            overrides.iter().filter_map(|(key, value)| Some(((*key).to_owned(), (*value)?.into()))),
        );
        let written =
            Tstogd::parse(&serde_json::json!(keys).to_string()).map_err(|error| invalid(&error))?;
        let top = root.ancestors().nth(written.levels_up()).unwrap_or(root);
        let own = root.strip_prefix(top).unwrap_or(root).to_string_lossy();
        let root_dir = keys.get("rootDir").and_then(serde_json::Value::as_str).unwrap_or_default();
        keys.insert("rootDir".into(), paths::child(&own, root_dir).into());
        let text = serde_json::json!(keys).to_string();
        let configuration = Tstogd::parse(&text)
            .and_then(|read| read.configuration(""))
            .map_err(|error| invalid(&error))?;
        Ok(Self {
            root: top.to_owned(),
            configured_in: root.to_owned(),
            configuration,
            is_configured: true,
            tstogd: Some(text),
            target: None,
            touched: Mutex::default(),
        })
    }

    /// The folder of `project.godot`.
    pub fn godot_root(&self) -> PathBuf {
        self.root.join(&self.configuration.godot_dir)
    }

    pub fn with_target(self, target: Option<gdts::Target>) -> Self {
        Self { target, ..self }
    }

    /// With the configuration as it is now.
    pub fn reopened(&self) -> Result<Self> {
        Self::at(&self.configured_in)
    }

    pub fn is_tstogd(&self) -> bool {
        self.tstogd.is_some()
    }

    /// The files that may hold the configuration, whether or not they exist.
    pub fn configuration_files(&self) -> [PathBuf; 2] {
        [CONFIGURATION, tstogd::FILE].map(|name| self.configured_in.join(name))
    }

    /// The path of a file in `.gdts/`.
    pub fn private(&self, name: &str) -> String {
        self.configuration.at_home(&format!(".gdts/{name}"))
    }

    pub fn link_packages(&self) -> Result<()> {
        let settings = self.tstogd.as_deref().and_then(|text| Tstogd::parse(text).ok());
        settings.map_or(Ok(()), |settings| {
            packages::link(&self.root.join(&self.configuration.home), &self.godot_root(), &settings)
        })
    }

    /// The paths that the user gave, from the project's root; the root itself if there are none.
    pub fn named(&self, paths: &[PathBuf]) -> Result<Vec<String>> {
        if paths.is_empty() {
            Ok(vec![String::new()])
        } else {
            paths.iter().map(|path| self.inside(path)).collect()
        }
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

    pub fn relative(&self, path: &Path) -> Option<String> {
        let parts: Option<Vec<_>> =
            path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str()).collect();
        Some(parts?.join("/"))
    }

    /// A path from the project's root, as seen from the current folder.
    pub fn shown(&self, path: &str) -> String {
        let whole = self.root.join(path);
        let current = absolute(Path::new(".")).unwrap_or_default();
        let shown = whole.strip_prefix(current).unwrap_or(&whole).to_string_lossy();
        if shown.is_empty() {
            ".".into()
        } else {
            shown.trim_end_matches(std::path::is_separator).to_owned()
        }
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

    pub fn existing(&self, path: &str) -> Result<Option<Vec<u8>>> {
        read_if_present(&self.root.join(path))
    }

    pub fn existing_text(&self, path: &str) -> Result<Option<String>> {
        Ok(self.existing(path)?.map(|bytes| {
            String::from_utf8(bytes)
                .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
        }))
    }
}
