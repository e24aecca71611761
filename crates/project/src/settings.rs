//! What Godot's own files say: `project.godot`, scenes, resources and uids.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::scene::{self, Reference, Scene};
use crate::{paths, resource};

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
    /// How an import that is not relative may start, and the path that this stands for.
    import_roots: BTreeMap<String, String>,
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
            warning_levels: BTreeMap::new(),
            autoloads: IndexMap::new(),
            uids: IndexMap::new(),
            scenes: BTreeMap::new(),
            resources: BTreeMap::new(),
            input_actions: BTreeSet::new(),
            global_groups: BTreeSet::new(),
            import_roots: BTreeMap::new(),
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
        ) || [".uid", ".import", ".tscn", ".tres"].iter().any(|ending| path.ends_with(ending))
    }

    /// Takes in any file of the project, once.
    pub fn read(&mut self, path: &str, text: &str) {
        let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
        match extension {
            "godot" if stem == paths::child(&self.godot_dir, "project") => self.read_project(text),
            "json" if stem == paths::child(&self.home, "tsconfig") => {
                self.read_path_aliases(&json5::from_str(text).unwrap_or_default())
            }
            "json" if paths::file_name(stem) == "package" && crate::tstogd::is_shared(path) => {
                let manifest: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
                self.import_roots.extend(
                    manifest["name"]
                        .as_str()
                        .map(|name| (format!("{name}/"), format!("{}/", paths::folder(path)))),
                );
            }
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

    fn read_path_aliases(&mut self, tsconfig: &serde_json::Value) {
        let options = &tsconfig["compilerOptions"];
        let base = paths::child(&self.home, options["baseUrl"].as_str().unwrap_or("."));
        for (alias, targets) in options["paths"].as_object().into_iter().flatten() {
            let target = targets[0]
                .as_str()
                .map(|target| format!("{base}/{}", target.trim_end_matches('*')));
            self.import_roots
                .extend(target.map(|target| (alias.trim_end_matches('*').to_owned(), target)));
        }
    }

    /// The path that an import in the TypeScript file `from` names, perhaps without its ending.
    pub fn resolve_import(&self, from: &str, specifier: &str) -> Option<String> {
        if specifier.starts_with('.') {
            return paths::join(paths::folder(from), specifier);
        }
        let mut roots = self.import_roots.iter().rev();
        paths::join(
            "",
            &roots.find_map(|(start, root)| Some(root.clone() + specifier.strip_prefix(start)?))?,
        )
    }

    /// Notes the file's uid, and returns its class.
    fn read_header(&mut self, path: &str, sections: &[resource::Section]) -> Option<String> {
        let header = sections.get(1)?;
        self.uids.extend(header.string("uid").map(|uid| (uid, path.to_owned())));
        header.string("type")
    }

    fn read_project(&mut self, text: &str) {
        for section in resource::sections(text) {
            match section.name {
                "" => self.is_godot_3 = matches!(section.raw("config_version"), Some("3" | "4")),
                "application" => {
                    let mut features =
                        resource::strings(section.raw("config/features").unwrap_or_default());
                    let minor =
                        features.find_map(|feature| feature.strip_prefix("4.")?.parse().ok());
                    self.minor_version = minor.unwrap_or(DEFAULT_MINOR_VERSION);
                }
                "autoload" => {
                    // Only a `*` makes the autoload's name a global.
                    let global = |(name, value): &(&str, &str)| {
                        Some((
                            (*name).to_owned(),
                            resource::strings(value).next()?.strip_prefix('*')?.to_owned(),
                        ))
                    };
                    self.autoloads.extend(section.properties.iter().filter_map(global));
                }
                "debug" => {
                    let level = |(key, value): &(&str, &str)| {
                        let level = match *value {
                            "false" => 0,
                            "true" => 1,
                            number => number.parse().ok()?,
                        };
                        Some((key.strip_prefix("gdscript/warnings/")?.to_owned(), level))
                    };
                    self.warning_levels.extend(section.properties.iter().filter_map(level));
                }
                "input" => self
                    .input_actions
                    .extend(section.properties.iter().map(|(name, _)| (*name).to_owned())),
                "global_group" => self
                    .global_groups
                    .extend(section.properties.iter().map(|(name, _)| (*name).to_owned())),
                _ => {}
            }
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
