//! The project's files that are not scripts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gdts_project::{Settings, paths, resource};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::{Document, Part, string};
use crate::tree::Spot;

/// They depend on no script, so they outlast an edit of one.
#[derive(Debug, Default)]
pub struct Files {
    pub(crate) paths: BTreeSet<String>,
    /// In the order of their paths.
    pub(crate) documents: Vec<Document>,
    positions: FxHashMap<String, usize>,
    /// The scenes and resources that cannot be read, with their texts.
    pub(crate) damaged: Vec<(String, Arc<str>)>,
    /// The nodes that are instances of each scene; first those that are changed there.
    pub(crate) instances: FxHashMap<usize, Vec<Spot>>,
    /// The scenes whose root has each name.
    pub(crate) roots: BTreeMap<String, Vec<usize>>,
    /// The files that a property or a setting names, so that the game loads them as it runs.
    pub(crate) held: FxHashSet<String>,
    /// The file of each autoload, global or not.
    pub(crate) autoloads: BTreeMap<String, Option<String>>,
    pub(crate) groups: BTreeSet<String>,
    pub(crate) has_settings: bool,
    pub(crate) has_unread_scenes: bool,
    pub(crate) has_foreign_code: bool,
    /// Some uids, groups and names are in files that only Godot reads.
    pub(crate) has_binary_resources: bool,
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}

impl Files {
    pub fn read<'t>(
        settings: &Settings,
        texts: impl Iterator<Item = (&'t str, &'t Arc<str>)>,
    ) -> Self {
        let mut files = Self { groups: settings.global_groups.clone(), ..Self::default() };
        files.has_unread_scenes = settings.scenes.values().any(Option::is_none);
        let own_settings = paths::child(&settings.godot_dir, "project.godot");
        for (path, text) in texts {
            files.paths.insert(path.to_owned());
            files.has_settings |= path == own_settings;
            files.has_foreign_code |= has_extension(path, &["cs", "gdextension"]);
            files.has_binary_resources |=
                has_extension(path, &["scn", "res", "material", "mesh", "anim", "theme", "lmbake"]);
            if path == own_settings || has_extension(path, &["tscn", "tres"]) {
                match Document::read(path, text, settings) {
                    Some(document) => {
                        files.positions.insert(path.to_owned(), files.documents.len());
                        files.documents.push(document);
                    }
                    None => files.damaged.push((path.to_owned(), text.clone())),
                }
            }
        }
        let documents = std::mem::take(&mut files.documents);
        for (position, document) in documents.iter().enumerate() {
            document.parts().for_each(|part| files.index(settings, position, part));
        }
        for (name, written) in &settings.autoloads {
            files.autoloads.insert(name.clone(), settings.resolve_loaded(written));
        }
        for spots in files.instances.values_mut() {
            spots.sort_by_cached_key(|spot| documents[spot.scene].children(&spot.path).is_empty());
        }
        Self { documents, ..files }
    }

    fn index(&mut self, settings: &Settings, scene: usize, part: Part) {
        for property in part.properties() {
            let references = property.value.match_indices("ExtResource(");
            let references =
                references.filter_map(|(at, _)| property.value[at..].split(')').next());
            let held = references.filter_map(|value| part.document.file(value));
            self.held.extend(held.map(str::to_owned));
            if property.value.contains("://") {
                let loaded = |path: String| settings.resolve_loaded(path.trim_start_matches('*'));
                self.held.extend(resource::strings(property.value).filter_map(loaded));
                if part.kind() == "autoload" {
                    let file = string(property.value).and_then(loaded);
                    self.autoloads.insert(property.name.to_owned(), file);
                }
            }
        }
        let Some(path) = part.node_path() else { return };
        self.groups.extend(resource::strings(part.attribute("groups").unwrap_or_default()));
        if let Some(source) = self.instanced(part) {
            self.instances.entry(source).or_default().push(Spot { scene, path: path.to_owned() });
        }
        if let Some(name) = part.attribute("name").and_then(string).filter(|_| path.is_empty()) {
            self.roots.entry(name).or_default().push(scene);
        }
    }

    pub(crate) fn position(&self, path: &str) -> Option<usize> {
        self.positions.get(path).copied()
    }

    /// The scene that a node is an instance of, if that can be read.
    pub(crate) fn instanced(&self, node: Part) -> Option<usize> {
        self.position(node.document.file(node.attribute("instance")?)?)
    }

    /// The resource that a value in a section stands for, if that can be read.
    pub(crate) fn resource<'a>(&'a self, part: Part<'a>, value: &str) -> Option<Part<'a>> {
        let in_file = || self.documents[self.position(part.document.file(value)?)?].main_resource();
        part.document.sub_resource(value).or_else(in_file)
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = (usize, Part<'_>)> {
        let documents = self.documents.iter().enumerate();
        documents.flat_map(|(scene, document)| document.parts().map(move |part| (scene, part)))
    }

    /// Each node that a scene lists itself.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (Spot, Part<'_>)> {
        self.parts().filter_map(|(scene, part)| {
            Some((Spot { scene, path: part.node_path()?.to_owned() }, part))
        })
    }
}
