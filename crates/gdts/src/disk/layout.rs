use gdts_project::{Configuration, paths, tstogd};

/// Where a project keeps each kind of file. Every path is from its root, with `/` between the
/// parts, and the root itself is the empty path.
///
/// Only a `tstogd.json` puts the scripts, `project.godot` or the home anywhere but at the root.
#[derive(Clone, Debug, Default)]
pub struct Layout(pub(super) Configuration);

impl Layout {
    /// The folder of the TypeScript.
    pub fn ts_dir(&self) -> &str {
        &self.0.ts_dir
    }

    /// The folder that scripts are built into.
    pub fn gd_dir(&self) -> &str {
        &self.0.gd_dir
    }

    /// The folder of `project.godot`.
    pub fn godot_dir(&self) -> &str {
        &self.0.godot_dir
    }

    /// The folder of the declaration files.
    pub fn typings_dir(&self) -> &str {
        &self.0.typings_dir
    }

    /// The folder of `tsconfig.json` and of `.gdts/`.
    pub fn home(&self) -> &str {
        &self.0.home
    }

    /// The path of a file in [`Layout::home`].
    pub fn at_home(&self, name: &str) -> String {
        self.0.at_home(name)
    }

    /// The path of what Godot calls `res://` and then `resource`.
    pub fn resource_file(&self, resource: &str) -> String {
        paths::child(self.godot_dir(), resource)
    }

    /// What Godot calls a file, without the `res://`. `None` for one that it cannot see.
    pub fn resource_name<'a>(&self, path: &'a str) -> Option<&'a str> {
        paths::below(path, self.godot_dir())
    }

    /// Where a script's twin belongs. `None` for a script outside [`Layout::gd_dir`].
    pub fn typescript_path(&self, script: &str) -> Option<String> {
        self.0.typescript_path(script)
    }

    /// Where a TypeScript file's script belongs. `None` for a declaration file, and for a file
    /// outside [`Layout::ts_dir`].
    pub fn script_path(&self, typescript: &str) -> Option<String> {
        self.0.script_path(typescript)
    }

    /// Whether the configuration leaves a file out of every conversion.
    pub fn is_excluded(&self, path: &str) -> bool {
        self.0.excluded.is_match(path)
    }

    /// Whether a file is an add-on's or a shared package's.
    pub fn is_third_party(&self, path: &str) -> bool {
        self.0.is_third_party(path)
    }

    /// The text of a `tsconfig.json` with which `tsc` checks the project.
    pub fn tsconfig(&self) -> String {
        self.0.tsconfig()
    }

    /// Where shared packages are linked in.
    pub(super) fn modules_dir(&self) -> String {
        self.resource_file(tstogd::MODULES)
    }
}
