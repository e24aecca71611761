//! `tstogd.json`, which a project that was set up for tstogd has in the place of `gdts.json`.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use crate::{Configuration, ConfigurationError, Style, paths};

pub const FILE: &str = "tstogd.json";

/// Where shared packages are linked in.
pub const MODULES: &str = "tstogd_modules";

/// Whether a file belongs to a shared package.
pub fn is_shared(path: &str) -> bool {
    path.split('/').any(|part| part == MODULES)
}

/// The keys that are not here set up tools which gdts does not run.
#[derive(Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tstogd {
    root_dir: String,
    ts_dir: String,
    gd_dir: String,
    typings_dir: String,
    project_file: String,
    exclude: Vec<String>,
    pub lib: bool,
    pub external_packages: Vec<Package>,
    /// Set by `generate-typings --output`. tstogd's own typings stay in `typingsDir`.
    gdts_typings_dir: String,
}

#[derive(Debug, Deserialize)]
pub struct Package {
    /// A package's name, or a folder.
    pub from: String,
    /// A folder below `tstogd_modules`.
    pub to: Option<String>,
}

impl Default for Tstogd {
    fn default() -> Self {
        Self {
            root_dir: String::new(),
            ts_dir: "src".into(),
            gd_dir: "scripts".into(),
            typings_dir: "_gdtots".into(),
            project_file: "project.godot".into(),
            exclude: Vec::new(),
            lib: false,
            external_packages: Vec::new(),
            gdts_typings_dir: paths::TYPINGS.into(),
        }
    }
}

impl Tstogd {
    pub fn parse(text: &str) -> Result<Self, ConfigurationError> {
        Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?)
    }

    /// How many folders above the file's own its paths reach.
    pub fn levels_up(&self) -> usize {
        let is_inside = |levels: &usize| {
            let root = paths::join(&"x/".repeat(*levels), &self.root_dir);
            let used = [&self.ts_dir, &self.gd_dir, &self.project_file];
            root.is_some_and(|root| used.iter().all(|path| paths::join(&root, path).is_some()))
        };
        (0..8).find(is_inside).unwrap_or_default()
    }

    /// For a `tstogd.json` in `folder`.
    pub fn configuration(&self, folder: &str) -> Result<Configuration, ConfigurationError> {
        let inside = |base: &str, path: &str| {
            paths::join(base, path).ok_or_else(|| ConfigurationError::Folder(path.to_owned()))
        };
        let root = inside(folder, &self.root_dir)?;
        let mut configuration = Configuration::new(&inside(&root, &self.ts_dir)?, Style::Explicit);
        configuration.gd_dir = inside(&root, &self.gd_dir)?;
        configuration.typings_dir = inside(&root, &self.gdts_typings_dir)?;
        configuration.godot_dir = match self.lib {
            // A library's project.godot, if it has one, is that of a demo.
            true => root.clone(),
            false => paths::folder(&inside(&root, &self.project_file)?).to_owned(),
        };
        if !paths::is_inside(&configuration.gd_dir, &configuration.godot_dir) {
            return Err(ConfigurationError::Unreachable);
        }
        configuration.home.clone_from(&root);
        configuration.is_library = self.lib;
        configuration.excluded = globs(&root, self.exclude.iter().chain([&self.typings_dir]))?;
        Ok(configuration)
    }
}

fn globs<'a>(
    root: &str,
    patterns: impl Iterator<Item = &'a String>,
) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns.map(|pattern| pattern.trim_start_matches("./").trim_end_matches('/')) {
        let pattern = if root.is_empty() {
            pattern.to_owned()
        } else {
            format!("{}/{pattern}", globset::escape(root))
        };
        for form in [format!("{pattern}/**"), pattern] {
            set.add(GlobBuilder::new(&form).literal_separator(true).build()?);
        }
    }
    set.build()
}
