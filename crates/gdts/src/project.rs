//! A project's files, in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use gdts_godot_api::Api;
use gdts_project::tstogd::{self, Tstogd};
use gdts_project::{Configuration, ConfigurationError, FILE, Settings, header, paths};
use gdts_sema::Language;
use rayon::prelude::*;

use crate::other_files::OtherFiles;
use crate::progress::Progress;
use crate::sources::Text;
use crate::{
    Diagnostic, Migration, Output, Pulled, RoundTrip, Snapshot, Style, Target, Typing, Upgraded,
    build, migrate, pull, retarget, round_trip, threads, upgrade,
};

/// How much [`Project::check`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Checks {
    /// What a build reports, what Godot rejects, and the target's own warnings.
    Errors,
    /// Also where the code departs from Godot's idioms.
    Style,
}

/// Why a file could not be added to a [`Project`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("the configuration is not valid: {0}")]
    Configuration(String),
    #[error("extension_api.json is not valid: {0}")]
    ExtensionApi(String),
    #[error("`{0}` is not a path inside the project")]
    Path(String),
}

/// The files of a Godot project.
///
/// `a/b.gd` and `ts/a/b.ts` are twins. Where both are present, the TypeScript is the source.
///
/// ```
/// let mut project = gdts::Project::new();
/// project.add("enemy.gd", "class_name Enemy\nextends Node2D\n")?;
/// project.add("boss.gd", "extends Enemy\n\nfunc step():\n\tposition += Vector2.UP\n")?;
///
/// let outputs = project.migrate();
/// assert_eq!(outputs[0].path, "ts/boss.ts");
/// let boss = outputs[0].text.as_deref().unwrap_or_default();
/// assert!(boss.contains(r#"import { Enemy } from "./enemy.ts";"#));
/// assert!(boss.contains("this.position = gd.ops.add(this.position, Vector2.UP);"));
/// # Ok::<(), gdts::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// The `.gd` and `.ts` files.
    pub(crate) files: BTreeMap<String, Arc<Text>>,
    pub(crate) other_files: OtherFiles,
    pub(crate) progress: Progress,
    pub(crate) configuration: Configuration,
    /// The shared packages, by the folders that they are linked in at.
    packages: BTreeMap<String, Configuration>,
    /// From the project's own `extension_api.json`.
    custom_api: Option<&'static Api>,
}

/// For a `tstogd.json` in `folder`.
fn for_tstogd(text: &str, folder: &str) -> Result<Configuration, ConfigurationError> {
    Tstogd::parse(text)?.configuration(folder)
}

fn api_path(configuration: &Configuration) -> String {
    paths::child(&configuration.godot_dir, "extension_api.json")
}

fn is_package_file(path: &str) -> bool {
    paths::file_name(path) == tstogd::FILE && tstogd::is_shared(path)
}

impl Project {
    /// An empty project for Godot 4.6, with its TypeScript in `ts/` and the explicit style.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn with_file(path: &str, text: &str) -> Self {
        Self { files: [(path.to_owned(), Text::new(text))].into(), ..Self::default() }
    }

    /// Adds or replaces a file, by its path from the project's root.
    ///
    /// Besides `.gd` and `.ts` files, a project reads `gdts.json` or `tstogd.json`, `project.godot`,
    /// `override.cfg`, `extension_api.json`, `package.json`, `tsconfig.json` with what it extends, and
    /// `.uid`, `.import`, `.tscn` and `.tres` files. Of any other file only the path counts, as
    /// something that `load` can name, so its text may be left empty. A `.ts` file outside the folder
    /// of the TypeScript gives its types to those that import it, and is not built.
    ///
    /// The order in which files are added does not count, and `gdts.json` wins over `tstogd.json`.
    /// A file that is refused leaves the project as it was.
    pub fn add(&mut self, path: &str, text: &str) -> Result<(), Error> {
        let path = paths::join("", path).ok_or_else(|| Error::Path(path.to_owned()))?;
        if paths::is_code(&path) {
            if self.text(&path) != Some(text) {
                self.files.insert(path, Text::new(text));
            }
            return Ok(());
        }
        let text = text.trim_start_matches('\u{feff}');
        let invalid = |error: ConfigurationError| Error::Configuration(format!("{path}: {error}"));
        if path == FILE {
            self.adopt(Configuration::parse(text).map_err(invalid)?)?;
        } else if path == tstogd::FILE && self.other_files.get(FILE).is_none() {
            self.adopt(for_tstogd(text, "").map_err(invalid)?)?;
        } else if is_package_file(&path) {
            let folder = paths::folder(&path);
            self.packages.insert(folder.to_owned(), for_tstogd(text, folder).map_err(invalid)?);
        } else if path == api_path(&self.configuration) {
            self.custom_api = Some(Api::from_json(text).map_err(Error::ExtensionApi)?);
        }
        self.other_files.insert(path, text);
        Ok(())
    }

    /// Removes a file of any kind, with all that it said, and returns whether the project had it.
    ///
    /// ```
    /// let mut project = gdts::Project::new();
    /// project.add("coin.gd", "extends Area2D\n")?;
    /// assert!(project.remove("coin.gd"));
    /// assert!(project.migrate().is_empty());
    /// # Ok::<(), gdts::Error>(())
    /// ```
    pub fn remove(&mut self, path: &str) -> bool {
        let Some(path) = paths::join("", path) else { return false };
        if !self.other_files.remove(&path) {
            return self.files.remove(&path).is_some();
        }
        if path == FILE || path == tstogd::FILE && self.other_files.get(FILE).is_none() {
            let next =
                self.other_files.get(tstogd::FILE).and_then(|text| for_tstogd(text, "").ok());
            self.configuration = next.unwrap_or_default();
            self.custom_api = self.api_for(&self.configuration).ok().flatten();
        } else if is_package_file(&path) {
            self.packages.remove(paths::folder(&path));
        } else if path == api_path(&self.configuration) {
            self.custom_api = None;
        }
        true
    }

    fn api_for(&self, configuration: &Configuration) -> Result<Option<&'static Api>, Error> {
        let text = self.other_files.get(&api_path(configuration));
        text.map(Api::from_json).transpose().map_err(Error::ExtensionApi)
    }

    fn adopt(&mut self, configuration: Configuration) -> Result<(), Error> {
        if configuration.godot_dir != self.configuration.godot_dir {
            self.custom_api = self.api_for(&configuration)?;
        }
        self.configuration = configuration;
        self.other_files.forget_settings();
        Ok(())
    }

    /// What `gdts.json` says, with any change that was made since it was added.
    pub fn configuration(&self) -> crate::Configuration {
        crate::Configuration::of(&self.configuration)
    }

    /// Changes the configuration, until another `gdts.json` is added.
    /// Fails if its `ts_dir` is not a folder inside the project.
    pub fn configure(&mut self, configuration: &crate::Configuration) -> Result<(), Error> {
        let whole = configuration.over(self.configuration.clone());
        // A `tstogd.json` may keep its TypeScript at the root, which `gdts.json` may not.
        let is_moved = whole.ts_dir != self.configuration.ts_dir;
        let whole = if is_moved { whole.with_plain_ts_dir() } else { Ok(whole) };
        self.adopt(whole.map_err(|error| Error::Configuration(error.to_string()))?)
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.other_files.settings(&self.configuration)
    }

    /// Adds an output's text at its path, if it has one. A migration's TypeScript is not parsed again.
    pub fn add_output(&mut self, output: &Output) -> Result<(), Error> {
        let Some(text) = &output.text else { return Ok(()) };
        self.add(&output.path, text)?;
        let parsed = output
            .parsed
            .as_ref()
            .filter(|parsed| parsed.as_str() == text && output.path.ends_with(".ts"));
        if let (Some(added), Some(parsed)) = (self.files.get_mut(&output.path), parsed) {
            added.clone_from(parsed);
        }
        Ok(())
    }

    /// The text of a `.gd` or `.ts` file that was added.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.files.get(path).map(|text| text.as_str())
    }

    /// Takes over the parsing that an earlier project has done, for each file that has not changed.
    pub fn reuse(&mut self, earlier: &Self) {
        for (path, text) in &mut self.files {
            let is_same =
                |known: &&Arc<Text>| Arc::ptr_eq(known, text) || known.as_str() == text.as_str();
            if let Some(known) = earlier.files.get(path).filter(is_same) {
                text.clone_from(known);
            }
        }
    }

    /// Calls `listener` from any thread as each file passes a stage of a conversion, with the
    /// stage's name, the files that have passed it and all that will.
    pub fn on_progress(
        &mut self,
        listener: impl Fn(&str, usize, usize) + Send + Sync + std::panic::RefUnwindSafe + 'static,
    ) {
        self.progress = Progress(Some(Arc::new(listener)));
    }

    /// The configuration that says where a file's twin is.
    pub(crate) fn layout(&self, path: &str) -> &Configuration {
        let package = self.packages.iter().rev().find(|(folder, _)| paths::is_inside(path, folder));
        package.map_or(&self.configuration, |(_, configuration)| configuration)
    }

    pub(crate) fn twin(&self, script: &str) -> Option<String> {
        self.layout(script).typescript_path(script)
    }

    pub(crate) fn has_twin(&self, script: &str) -> bool {
        self.twin(script).is_some_and(|twin| self.files.contains_key(&twin))
    }

    /// Whether a script is this project's to convert. A shared package comes converted.
    pub(crate) fn owns(&self, script: &str) -> bool {
        !tstogd::is_shared(script)
            && !self.configuration.excluded.is_match(script)
            && self.twin(script).is_some()
    }

    pub(crate) fn api(&self) -> &'static Api {
        let minor = match self.configuration.target {
            Some(gdts_project::Target::Godot(minor)) => Some(minor),
            _ => None,
        };
        let custom = self
            .custom_api
            .filter(|custom| minor.is_none_or(|minor| minor == custom.minor_version()));
        custom.unwrap_or_else(|| {
            Api::for_minor_version(minor.unwrap_or(self.settings().minor_version))
        })
    }

    /// Whether a script that stays GDScript is the project's own work, and so worth checking.
    pub(crate) fn is_own_script(&self, script: &str) -> bool {
        !self.configuration.is_third_party(script) && !self.configuration.excluded.is_match(script)
    }

    /// Chooses the target, as `gdts.json` does.
    pub fn set_target(&mut self, target: Target) {
        self.configuration.target = Some(target.0);
        self.other_files.forget_settings();
    }

    fn target(&self) -> Option<Target> {
        self.configuration.target.map(Target)
    }

    /// Redot, if the project has no target and a script has a nullable type. A migration is then for
    /// that target, so its TypeScript must be built for it too.
    pub fn implied_target(&self) -> Option<Target> {
        let is_nullable = |(path, text): (&String, &Arc<Text>)| {
            path.ends_with(".gd")
                && text.as_str().contains('?')
                && text
                    .parsed(Language::GdScript)
                    .0
                    .as_ref()
                    .is_some_and(|module| module.has_nullable_types)
        };
        (self.target().is_none() && threads::run(|| self.files.par_iter().any(is_nullable)))
            .then_some(Target::REDOT)
    }

    /// The project with its implied target. GDCC's rewrites have no way back, so they are left out.
    fn for_migration(&self) -> Cow<'_, Self> {
        let mut project = Cow::Borrowed(self);
        match self.implied_target() {
            Some(implied) => project.to_mut().set_target(implied),
            None if self.target() == Some(Target::GDCC) => {
                project.to_mut().configuration.target = None
            }
            None => {}
        }
        project
    }

    /// Chooses the style, as `gdts.json` does.
    pub fn set_style(&mut self, style: Style) {
        self.configuration.style = style.inner();
    }

    /// The project as it is now, for asking several questions of one analysis.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(self)
    }

    /// Converts each script that has no twin to TypeScript, in the order of their paths.
    ///
    /// Each result is converted back and compared. A script that would not come back the same has
    /// an error and no text, and the others are converted so that it can stay GDScript.
    pub fn migrate(&self) -> Vec<Output> {
        self.migrate_where(|script| !self.has_twin(script))
    }

    /// Like [`Project::migrate`], for the scripts whose paths `is_wanted` accepts, twin or no twin.
    pub fn migrate_where(&self, is_wanted: impl Fn(&str) -> bool + Sync) -> Vec<Output> {
        self.migration(is_wanted, Typing::Kept).outputs
    }

    /// Like [`Project::migrate_where`], with a choice of typing, and with an account of what has a type.
    ///
    /// ```
    /// let mut project = gdts::Project::new();
    /// project.add("door.gd", "extends Node\n\nfunc _ready():\n\tvar turns = 3\n\tprint(turns)\n")?;
    ///
    /// let migration = project.migration(|_| true, gdts::Typing::Static);
    /// assert!(migration.outputs[0].text.as_ref().is_some_and(|text| text.contains("turns: int = 3")));
    /// assert_eq!(migration.typed_uses, migration.uses);
    /// # Ok::<(), gdts::Error>(())
    /// ```
    pub fn migration(&self, is_wanted: impl Fn(&str) -> bool + Sync, typing: Typing) -> Migration {
        let migrated = threads::run(|| migrate::migrate(&self.for_migration(), &is_wanted, typing));
        Migration::of(
            migrated
                .into_iter()
                .map(|migrated| (migrated.file, migrated.output, migrated.coverage)),
        )
    }

    /// Converts each TypeScript file that holds a class to GDScript, in the order of their paths.
    ///
    /// Each text opens with a comment line that names its source.
    pub fn build(&self) -> Vec<Output> {
        self.build_where(|_| true)
    }

    /// Like [`Project::build`], for the TypeScript files whose paths `is_wanted` accepts.
    pub fn build_where(&self, is_wanted: impl Fn(&str) -> bool + Sync) -> Vec<Output> {
        self.snapshot().build_where(is_wanted)
    }

    /// Converts the script at `path` to GDScript for the project's [`Target`].
    pub fn retarget(&self, path: &str) -> Output {
        threads::run(|| retarget::retarget(self, path))
    }

    /// The problems of each TypeScript file, and of each script without a twin outside `addons/`,
    /// in the order of their paths.
    pub fn check(&self, checks: Checks) -> Vec<Diagnostic> {
        self.snapshot().check(checks)
    }

    /// Whether each output of a build is the same program as the script that the project has at its
    /// path, comments included.
    pub fn are_equivalent(&self, outputs: &[&Output]) -> Vec<bool> {
        threads::run(|| build::are_equivalent(self, outputs))
    }

    /// Brings the edits in the project's script at `path` to its TypeScript, member by member.
    ///
    /// `base` is the script before those edits. Without it, no member is removed, and each
    /// that differs is a conflict. The rest of the TypeScript stays byte for byte.
    ///
    /// ```
    /// let mut project = gdts::Project::new();
    /// project.add("ts/door.ts", "export class Door extends Node {\n  locked = true; // for now\n}\n")?;
    /// let built = project.build().remove(0).text.unwrap_or_default();
    /// project.add("door.gd", &format!("{built}\nfunc open():\n\tlocked = false\n"))?;
    ///
    /// let pulled = project.pull("door.gd", Some(&built));
    /// assert_eq!(pulled.members, ["open"]);
    /// let expected = "// for now\n\n  open() {\n    this.locked = false;\n  }\n}\n";
    /// assert!(pulled.text.is_some_and(|text| text.ends_with(expected)));
    /// # Ok::<(), gdts::Error>(())
    /// ```
    pub fn pull(&self, path: &str, base: Option<&str>) -> Pulled {
        let mut project = Cow::Borrowed(self);
        if let Some(Cow::Owned(restored)) = self.text(path).map(header::restored) {
            project.to_mut().files.insert(path.to_owned(), Text::new(&restored));
        }
        threads::run(|| pull::pull(&project, path, base))
    }

    /// Respells classic TypeScript for the modern dialect, which the caller then configures.
    ///
    /// It is refused unless the project builds now, and would then build to the same program.
    ///
    /// ```
    /// let mut project = gdts::Project::new();
    /// project.add("ts/sign.ts", "export class Sign extends Node {\n  width = \"Inn\".length();\n}\n")?;
    ///
    /// let outputs = project.upgrade().outputs.expect("nothing changes its meaning");
    /// assert!(outputs[0].text.as_ref().is_some_and(|text| text.contains("\"Inn\".length;")));
    /// # Ok::<(), gdts::Error>(())
    /// ```
    pub fn upgrade(&self) -> Upgraded {
        threads::run(|| upgrade::upgrade(self))
    }

    /// The declaration files with which `tsc` checks the project's TypeScript. They have no `source`.
    pub fn typings(&self) -> Vec<Output> {
        self.snapshot().typings()
    }

    /// Converts each source to the other language and back, twice, in the order of their paths.
    ///
    /// GDScript always comes back in the idiomatic style, as it does in a migrated project.
    ///
    /// ```
    /// let mut project = gdts::Project::new();
    /// project.add("coin.gd", "extends Area2D\n\nsignal collected(value: int)\n")?;
    /// for trip in project.round_trip() {
    ///     assert!(trip.holds(), "{} changed:\n{}", trip.path, trip.diff());
    /// }
    /// # Ok::<(), gdts::Error>(())
    /// ```
    pub fn round_trip(&self) -> Vec<RoundTrip> {
        threads::run(|| round_trip::round_trip(&self.for_migration()))
    }
}
