//! What a text scene says about its nodes.

use std::collections::BTreeMap;

use crate::resource::{self, Section};

/// A file that a scene refers to. Godot trusts the uid, and falls back on the path.
#[derive(Clone, Debug, Default)]
pub struct Reference {
    pub uid: Option<String>,
    pub path: String,
}

#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    pub connections: Vec<Connection>,
    /// The method of every connection.
    pub handlers: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    /// From the root, whose own path is empty.
    pub path: String,
    /// Absent where the node comes from another scene.
    pub class: Option<String>,
    pub instance: Option<Reference>,
    /// An empty path stands for a script that is built into the scene, or for none.
    pub script: Option<Reference>,
    pub is_unique: bool,
    pub groups: Vec<String>,
}

/// A signal that the scene connects, with no arguments bound or dropped.
#[derive(Clone, Debug)]
pub struct Connection {
    pub from: String,
    pub signal: String,
    pub to: String,
    pub method: String,
}

/// The files that a scene or a resource refers to, by their ids.
pub struct References<'a>(BTreeMap<&'a str, &'a Section<'a>>);

impl<'a> References<'a> {
    pub fn of(sections: &'a [Section<'a>]) -> Self {
        let external = sections.iter().rev().filter(|section| section.name == "ext_resource");
        Self(
            external
                .filter_map(|section| Some((section.raw("id")?.trim_matches('"'), section)))
                .collect(),
        )
    }

    /// What a value such as `ExtResource("1_a")` refers to.
    pub fn get(&self, value: &str) -> Reference {
        let found = value
            .strip_prefix("ExtResource(")
            .and_then(|rest| self.0.get(rest.trim_matches([')', ' ', '"'])));
        found
            .map(|found| Reference {
                uid: found.string("uid"),
                path: found.string("path").unwrap_or_default(),
            })
            .unwrap_or_default()
    }
}

fn node_path(written: String) -> String {
    if written == "." { String::new() } else { written.trim_start_matches("./").to_owned() }
}

impl Scene {
    /// `None` if the text is not a scene's, or is damaged.
    pub fn read(sections: &[Section]) -> Option<Self> {
        sections.get(1).filter(|header| header.name == "gd_scene")?;
        let (mut scene, references) = (Self::default(), References::of(sections));
        for section in sections {
            // A stray line, such as a merge conflict's, reads as a property without a value.
            if section.properties.iter().any(|(key, value)| key.is_empty() || value.is_empty()) {
                return None;
            }
            scene
                .handlers
                .extend(section.string("method").filter(|_| section.name == "connection"));
            if section.name == "node" {
                let name = section.string("name")?;
                let attribute = |key| {
                    section
                        .attributes
                        .iter()
                        .find(|(name, _)| *name == key)
                        .map(|(_, value)| *value)
                };
                let string = |key| resource::strings(attribute(key)?).next();
                scene.nodes.push(Node {
                    name: name.clone(),
                    path: match string("parent").map(node_path) {
                        None => String::new(),
                        Some(parent) if parent.is_empty() => name,
                        Some(parent) => format!("{parent}/{name}"),
                    },
                    class:
                        string("type")
                            .or(attribute("instance_placeholder")
                                .map(|_| "InstancePlaceholder".into())),
                    instance: attribute("instance").map(|value| references.get(value)),
                    script: section.raw("script").map(|value| references.get(value)),
                    is_unique: section.raw("unique_name_in_owner") == Some("true"),
                    groups: resource::strings(attribute("groups").unwrap_or_default()).collect(),
                });
            } else if section.name == "connection"
                && section.raw("binds").or(section.raw("unbinds")).is_none()
            {
                scene.connections.push(Connection {
                    from: node_path(section.string("from")?),
                    signal: section.string("signal")?,
                    to: node_path(section.string("to")?),
                    method: section.string("method")?,
                });
            }
        }
        scene.nodes.first().is_some_and(|root| root.path.is_empty()).then_some(scene)
    }
}
