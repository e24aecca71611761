//! What Godot's own files say: `project.godot`, scenes, resources and uids.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::imports::Imports;
use crate::scene::{self, Reference, Scene};
use crate::tsconfig::Texts;
use crate::{manifest, paths, resource};

/// Where a project states no version.
const DEFAULT_MINOR_VERSION: u8 = 6;

#[derive(Clone, Debug)]
pub struct Settings {
    /// As in the configuration. They must be set before any file is read.
    pub godot_dir: String,
    pub home: String,
    /// Of Godot 4.
    pub minor_version: u8,
    pub is_godot_3: bool,
    /// The target is Redot.
    pub has_nullable_types: bool,
    /// The TypeScript is in the modern dialect.
    pub is_modern: bool,
    /// For `debug/gdscript/warnings/…`: 0 ignores the warning, 1 gives it and 2 makes it an error.
    pub warning_levels: BTreeMap<String, u8>,
    /// Each global name, and the `res://` or `uid://` path of its script or scene.
    pub autoloads: IndexMap<String, String>,
    /// Each `uid://…`, and the path of its file.
    pub uids: IndexMap<String, String>,
    /// By path; `None` for a scene that is binary or damaged.
    pub scenes: BTreeMap<String, Option<Arc<Scene>>>,
    /// What loading each other file gives, by path.
    pub resources: BTreeMap<String, ResourceKind>,
    pub input_actions: BTreeSet<String>,
    pub global_groups: BTreeSet<String>,
    pub imports: Imports,
    /// The file that `project.godot` names as overriding it.
    overrides: Option<String>,
    /// Those of all files but the code.
    paths: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub struct ResourceKind {
    pub class: String,
    pub script: Option<Reference>,
}

/// What an asset becomes by default, for a project that Godot has not imported yet.
const ASSETS: &[(&str, &str)] = &[
    ("png jpg jpeg webp svg bmp tga", "Texture2D"),
    ("wav", "AudioStreamWAV"),
    ("ogg", "AudioStreamOggVorbis"),
    ("mp3", "AudioStreamMP3"),
    ("ttf otf woff woff2", "FontFile"),
    ("glb gltf blend fbx", "PackedScene"),
    ("gdshader", "Shader"),
    ("gdshaderinc", "ShaderInclude"),
];

impl Default for Settings {
    fn default() -> Self {
        Self {
            godot_dir: String::new(),
            home: String::new(),
            minor_version: DEFAULT_MINOR_VERSION,
            is_godot_3: false,
            has_nullable_types: false,
            is_modern: false,
            warning_levels: BTreeMap::new(),
            autoloads: IndexMap::new(),
            uids: IndexMap::new(),
            scenes: BTreeMap::new(),
            resources: BTreeMap::new(),
            input_actions: BTreeSet::new(),
            global_groups: BTreeSet::new(),
            imports: Imports::default(),
            overrides: None,
            paths: BTreeSet::new(),
        }
    }
}

impl Settings {
    /// Whether [`Settings::read`] looks at more than the file's name.
    pub fn needs_text(path: &str) -> bool {
        matches!(
            paths::file_name(path),
            "project.godot"
                | "tsconfig.json"
                | "package.json"
                | "tstogd.json"
                | "extension_api.json"
        ) || [".uid", ".import", ".tscn", ".tres", ".cfg"]
            .iter()
            .any(|ending| path.ends_with(ending))
    }

    /// Takes in any file of the project, once.
    pub fn read(&mut self, path: &str, text: &str) {
        self.paths.insert(path.to_owned());
        let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
        match extension {
            "godot" if stem == paths::child(&self.godot_dir, "project") => self.read_project(text),
            "uid" => self.uids.extend([(text.trim().to_owned(), stem.to_owned())]),
            "scn" => self.scenes.extend([(path.to_owned(), None)]),
            "tscn" => {
                let sections = resource::sections(text);
                self.read_header(path, &sections);
                self.scenes.insert(path.to_owned(), Scene::read(&sections).map(Arc::new));
            }
            "tres" | "import" => {
                let (path, sections) =
                    (if extension == "import" { stem } else { path }, resource::sections(text));
                let script = sections
                    .iter()
                    .find(|section| section.name == "resource")
                    .and_then(|own| own.raw("script"));
                let script = script.map(|value| scene::References::of(&sections).get(value));
                if let Some(class) = self.read_header(path, &sections) {
                    self.resources.insert(path.to_owned(), ResourceKind { class, script });
                }
            }
            _ => {
                let is_listed = |(extensions, _): &&(&str, &str)| {
                    extensions.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
                };
                if let Some((_, class)) = ASSETS.iter().find(is_listed) {
                    self.resources
                        .entry(path.to_owned())
                        .or_insert(ResourceKind { class: (*class).to_owned(), script: None });
                }
            }
        }
    }

    /// Takes in the files that others name. `paths` are those of all that [`Settings::read`] got.
    pub fn finish<'a>(&mut self, paths: impl Iterator<Item = &'a str>, texts: Texts) {
        let usual = paths::child(&self.godot_dir, "override.cfg");
        texts(&usual).into_iter().for_each(|text| self.read_project(&text));
        let named = self.overrides.take().and_then(|written| self.resolve_loaded(&written));
        named.and_then(|path| texts(&path)).into_iter().for_each(|text| self.read_project(&text));

        self.imports = Imports::new(&self.home, texts);
        let manifests = paths.filter(|path| paths::file_name(path) == manifest::FILE);
        manifests.for_each(|path| self.imports.add_manifest(path, texts));
    }

    /// Notes the file's uid, and returns its class.
    fn read_header(&mut self, path: &str, sections: &[resource::Section]) -> Option<String> {
        let header = sections.get(1)?;
        self.uids.extend(header.string("uid").map(|uid| (uid, path.to_owned())));
        header.string("type")
    }

    /// A setting's name is its section's and its own, joined, and a later value replaces an earlier one.
    fn read_project(&mut self, text: &str) {
        for section in resource::sections(text) {
            for (key, value) in &section.properties {
                let name = paths::child(section.name, key);
                let (group, rest) = name.split_once('/').unwrap_or(("", &name));
                self.read_setting(group, rest, value);
            }
        }
    }

    fn read_setting(&mut self, group: &str, name: &str, value: &str) {
        let mut strings = resource::strings(value);
        match (group, name) {
            ("", "config_version") => self.is_godot_3 = matches!(value, "3" | "4"),
            ("application", "config/features") => {
                let minor = strings.find_map(|feature| feature.strip_prefix("4.")?.parse().ok());
                self.minor_version = minor.unwrap_or(DEFAULT_MINOR_VERSION);
            }
            ("application", "config/project_settings_override") => self.overrides = strings.next(),
            // Only a `*` makes the autoload's name a global.
            ("autoload" | "autoload_prepend", _) => {
                match strings.next().as_deref().and_then(|path| path.strip_prefix('*')) {
                    Some(path) => self.autoloads.insert(name.to_owned(), path.to_owned()),
                    None => self.autoloads.shift_remove(name),
                };
            }
            ("debug", _) => {
                let level = match value {
                    "false" => Some(0),
                    "true" => Some(1),
                    number => number.parse().ok(),
                };
                let warning = name.strip_prefix("gdscript/warnings/").map(str::to_owned);
                self.warning_levels.extend(warning.zip(level));
            }
            ("input", _) => self.input_actions.extend([name.to_owned()]),
            ("global_group", _) => self.global_groups.extend([name.to_owned()]),
            _ => {}
        }
    }

    pub fn locate(&self, from: &str, reference: &Reference) -> Option<String> {
        let by_uid = reference.uid.as_ref().and_then(|uid| self.uids.get(uid).cloned());
        by_uid
            .or_else(|| self.resolve(from, &reference.path).filter(|_| !reference.path.is_empty()))
    }

    /// What Godot calls a file of the project.
    pub fn resource_path(&self, path: &str) -> String {
        format!("res://{}", paths::below(path, &self.godot_dir).unwrap_or(path))
    }

    /// The file that `load` reads. Unlike `preload`, it starts a relative path at `res://`.
    pub fn resolve_loaded(&self, written: &str) -> Option<String> {
        self.resolve(&paths::child(&self.godot_dir, "project.godot"), written)
    }

    /// What [`Settings::resolve`] gives, if only code could be there. Nothing is known to be missing
    /// without a `project.godot`, outside the project, or in a hidden place, where nobody has looked.
    pub fn missing(&self, from: &str, written: &str) -> Option<String> {
        let is_inside =
            written.starts_with("res://") || !written.starts_with('/') && !written.contains(':');
        let path = self.resolve(from, written).filter(|_| is_inside)?;
        let is_missing = self.paths.contains(&paths::child(&self.godot_dir, "project.godot"))
            && !path.split('/').any(|part| part.starts_with('.'))
            && !self.paths.contains(&path)
            && !self.resources.contains_key(&path);
        is_missing.then_some(path)
    }

    /// The file that a path in the file `from` stands for.
    pub fn resolve(&self, from: &str, written: &str) -> Option<String> {
        match written.strip_prefix("res://") {
            Some(path) => paths::join(&self.godot_dir, path.trim_start_matches('/')),
            None if written.starts_with("uid://") => self.uids.get(written).cloned(),
            None => paths::join(paths::folder(from), written),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overrides_come_last_and_names_are_unescaped() {
        let mut settings = Settings::default();
        settings.read(
            "project.godot",
            "[application]\nconfig/features=PackedStringArray(\"4.3\")\n\
             config/project_settings_override=\"res://local.cfg\"\n\
             [autoload_prepend]\nFirst=\"*res://a.gd\"\n[autoload]\nGone=\"*res://b.gd\"\n\
             [input]\n\"say \\\"hi\\\"\"={}\n",
        );
        settings.finish([].into_iter(), &|path| match path {
            "override.cfg" => Some("[application]\nname=1\n[autoload]\nGone=null\n".into()),
            "local.cfg" => Some("autoload/Last=\"*res://c.gd\"\n".into()),
            _ => None,
        });
        assert_eq!(settings.minor_version, 3);
        assert_eq!(settings.autoloads.keys().collect::<Vec<_>>(), ["First", "Last"]);
        assert_eq!(Vec::from_iter(settings.input_actions), ["say \"hi\""]);
    }

    #[test]
    fn the_version_and_the_autoloads_are_read() {
        let mut settings = Settings::default();
        settings.read("a/game.gd.uid", "uid://abc\n");
        settings.read(
            "project.godot",
            "config_version=5\n[application]\nconfig/features=PackedStringArray(\"4.3\", \"Mobile\")\n\
             [autoload]\nGame=\"*uid://abc\"\nQuiet=\"res://quiet.gd\"\n",
        );
        assert_eq!((settings.minor_version, settings.is_godot_3), (3, false));
        assert_eq!(settings.autoloads.keys().collect::<Vec<_>>(), ["Game"]);
        assert_eq!(settings.resolve("", &settings.autoloads["Game"]).as_deref(), Some("a/game.gd"));
        assert_eq!(settings.resolve("a/b/c.gd", "../d.gd").as_deref(), Some("a/d.gd"));
    }
}
