//! What `project.godot` and the uid files say.

use indexmap::IndexMap;

use crate::{paths, resource};

/// Where a project states no version.
const DEFAULT_MINOR_VERSION: u8 = 6;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Of Godot 4.
    pub minor_version: u8,
    pub is_godot_3: bool,
    /// Each global name, and the `res://` or `uid://` path of its script or scene.
    pub autoloads: IndexMap<String, String>,
    /// Each `uid://…`, and the path of its file.
    pub uids: IndexMap<String, String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            minor_version: DEFAULT_MINOR_VERSION,
            is_godot_3: false,
            autoloads: IndexMap::new(),
            uids: IndexMap::new(),
        }
    }
}

impl Settings {
    /// Takes in any file of the project that has something to say.
    pub fn read(&mut self, path: &str, text: &str) {
        if path == "project.godot" {
            self.read_project(text);
        } else if let Some(owner) = path.strip_suffix(".uid") {
            self.uids.insert(text.trim().to_owned(), owner.to_owned());
        } else if path.ends_with(".tscn") || path.ends_with(".tres") {
            let header = resource::sections(text.lines().next().unwrap_or_default()).pop();
            self.uids.extend(
                header.and_then(|header| header.string("uid")).map(|uid| (uid, path.to_owned())),
            );
        }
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
                _ => {}
            }
        }
    }

    /// The file that a path in the file `from` stands for.
    pub fn resolve(&self, from: &str, written: &str) -> Option<String> {
        match written.strip_prefix("res://") {
            Some(path) => paths::join("", path.trim_start_matches('/')),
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
