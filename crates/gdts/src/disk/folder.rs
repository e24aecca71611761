//! Finds a project and its configuration.

use std::path::{Path, PathBuf};

use gdts_project::tstogd::{self, Tstogd};
use gdts_project::{Configuration, FILE, paths};

use super::reading::{absolute, read_if_present};
use super::{Layout, OpenError, Result, SETTINGS, set_up};

/// A project on the disk, of which only the configuration has been read.
#[derive(Clone, Debug)]
pub struct Folder {
    pub(super) root: PathBuf,
    /// The folder of the configuration file. A `tstogd.json` may name folders above its own.
    configured_in: PathBuf,
    /// From `gdts.json`, or else the one that a command would write.
    pub(super) layout: Layout,
    is_configured: bool,
    /// The text of the `tstogd.json` that stands in for a `gdts.json`.
    pub(super) tstogd: Option<String>,
}

impl Folder {
    /// The nearest project at or above a file or a folder, if there is one.
    pub fn around(path: &Path) -> Result<Option<Self>> {
        let path = absolute(path)?;
        let has = |folder: &Path, name| folder.join(name).is_file();
        let Some(nearest) =
            path.ancestors().find(|folder| has(folder, SETTINGS) || has(folder, tstogd::FILE))
        else {
            return Ok(None);
        };
        // A tstogd.json may lie above the project.godot that it names.
        let is_unconfigured = !has(nearest, FILE) && !has(nearest, tstogd::FILE);
        let outer = nearest.ancestors().find(|folder| is_unconfigured && has(folder, tstogd::FILE));
        let outer = outer
            .and_then(|folder| Self::at(folder).ok())
            .filter(|outer| outer.godot_root() == nearest);
        outer.map_or_else(|| Self::at(nearest), Ok).map(Some)
    }

    /// The same, where none is an error.
    pub fn find(path: &Path) -> Result<Self> {
        Self::around(path)?.ok_or_else(|| OpenError::NoProject(absolute(path).unwrap_or_default()))
    }

    /// The same for a folder, which is itself taken for the project if it is in none.
    pub fn around_or_at(folder: &Path) -> Result<Self> {
        Self::around(folder)?.map_or_else(|| Self::at(&absolute(folder)?), Ok)
    }

    fn at(root: &Path) -> Result<Self> {
        let stored = read_if_present(&root.join(FILE))?;
        if stored.is_none() && root.join(tstogd::FILE).is_file() {
            return Self::with_tstogd(root, &[]);
        }
        let configuration = match &stored {
            Some(bytes) => {
                Configuration::parse(&String::from_utf8_lossy(bytes)).map_err(|error| {
                    OpenError::Configuration(format!(
                        "{} is not valid: {error}",
                        root.join(FILE).display()
                    ))
                })?
            }
            None => set_up::configuration(root),
        };
        Ok(Self {
            root: root.to_owned(),
            configured_in: root.to_owned(),
            layout: Layout(configuration),
            is_configured: stored.is_some(),
            tstogd: None,
        })
    }

    /// For one of tstogd's commands, whose flags take the place of keys in `tstogd.json`.
    /// A folder with neither configuration file gets tstogd's defaults.
    pub fn for_tstogd(path: &Path, overrides: &[(&str, Option<&str>)]) -> Result<Self> {
        match Self::around(path)? {
            Some(own) if own.is_configured && own.tstogd.is_none() => {
                match overrides.iter().all(|(_, value)| value.is_none()) {
                    true => Ok(own),
                    false => Err(OpenError::Configuration(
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
            OpenError::Configuration(format!("{} is not valid: {error}", file.display()))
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
            layout: Layout(configuration),
            is_configured: true,
            tstogd: Some(text),
        })
    }

    /// The absolute path that the project's paths start from.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The folder of `project.godot`.
    pub fn godot_root(&self) -> PathBuf {
        self.root.join(self.layout.godot_dir())
    }

    /// With the configuration as it is now.
    pub fn reopened(&self) -> Result<Self> {
        Self::at(&self.configured_in)
    }

    /// Whether there is a `gdts.json` or a `tstogd.json`.
    pub fn is_configured(&self) -> bool {
        self.is_configured
    }

    /// Whether a `tstogd.json` stands in for `gdts.json`.
    pub fn is_tstogd(&self) -> bool {
        self.tstogd.is_some()
    }

    /// The files that may hold the configuration, whether or not they exist.
    pub fn configuration_files(&self) -> [PathBuf; 2] {
        [FILE, tstogd::FILE].map(|name| self.configured_in.join(name))
    }

    /// The path in the project of an absolute one. `None` if it is outside, or is not Unicode.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let parts: Option<Vec<_>> =
            path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str()).collect();
        Some(parts?.join("/"))
    }
}
