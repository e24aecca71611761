//! A project on the disk.

use std::fs;
use std::path::{Path, PathBuf};

use gdts::{Diagnostic, Project};
use gdts_project::tstogd::{self, Tstogd};
use gdts_project::{Configuration, Settings, Style, paths, resource};

use crate::disk::{absolute, files, has_extension, read_if_present};
use crate::failure::{Failure, OnDisk, Result};
use crate::terminal;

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
        Ok(Self {
            root: root.to_owned(),
            configured_in: root.to_owned(),
            configuration,
            is_configured: stored.is_some(),
            tstogd: None,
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
        })
    }

    /// The folder of `project.godot`.
    pub fn godot_root(&self) -> PathBuf {
        self.root.join(&self.configuration.godot_dir)
    }

    pub fn link_packages(&self) -> Result<()> {
        let settings = self.tstogd.as_deref().and_then(|text| Tstogd::parse(text).ok());
        settings.map_or(Ok(()), |settings| {
            crate::packages::link(
                &self.root.join(&self.configuration.home),
                &self.godot_root(),
                &settings,
            )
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
        match &self.tstogd {
            Some(text) => contents.project.add(tstogd::FILE, text)?,
            None => contents.project.add(CONFIGURATION, &configuration.to_json())?,
        }
        let typescript = self.root.join(&configuration.ts_dir);
        let modules = self.godot_root().join(tstogd::MODULES);
        let is_ignored = |folder: &Path| {
            folder == modules || folder.join(".gdignore").exists() || folder.join(SETTINGS).exists()
        };
        let for_godot = files(&self.godot_root(), |folder| !is_ignored(folder))?
            .into_iter()
            .filter(|file| !has_extension(file, &["ts"]));
        let for_gdts = files(&typescript, |folder| folder != modules)?
            .into_iter()
            .filter(|file| has_extension(file, &["ts"]));
        let tsconfig = Some(self.root.join(configuration.at_home("tsconfig.json")))
            .filter(|file| file.is_file());
        for file in for_godot.chain(for_gdts).chain(tsconfig).chain(files(&modules, |_| true)?) {
            let is_code = has_extension(&file, &["gd", "ts"]);
            let path =
                self.relative(&file).filter(|path| paths::join("", path).as_ref() == Some(path));
            let is_read = is_code || path.as_ref().is_some_and(|path| Settings::needs_text(path));
            let bytes = if is_read { fs::read(&file).on_disk("read", &file)? } else { Vec::new() };
            match (String::from_utf8(bytes), path) {
                (_, Some(path)) if path == CONFIGURATION || path == tstogd::FILE => {}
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
        if self.tstogd.is_some() {
            return Ok(Vec::new());
        }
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
