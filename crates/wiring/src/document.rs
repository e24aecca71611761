//! A scene, a resource or `project.godot`, with the place of everything in it.

use std::sync::Arc;

use gdts_core_ir::{Name, Span};
use gdts_project::scene::Reference;
use gdts_project::{Settings, resource};
use rustc_hash::FxHashMap;

use crate::Site;

#[derive(Debug)]
pub struct Document {
    pub path: String,
    pub text: Arc<str>,
    blocks: Vec<Block>,
    /// The file of each `ext_resource`, by its id.
    external: FxHashMap<Name, Option<String>>,
    /// The block of each `sub_resource`, by its id.
    internal: FxHashMap<Name, usize>,
    /// The block of each node, by its path from the root.
    nodes: FxHashMap<String, usize>,
    /// The paths of the nodes that this file lists below each.
    children: FxHashMap<String, Vec<String>>,
    /// The path of the first node of each name.
    pub first_named: FxHashMap<String, String>,
    /// The path of each node that `%` finds, by its name.
    pub unique: FxHashMap<String, String>,
}

#[derive(Debug)]
struct Block {
    kind: Span,
    attributes: Vec<(Span, Span)>,
    /// Each name, its place with any quotes, and its value.
    properties: Vec<(Name, Span, Span)>,
    node_path: Option<String>,
}

/// One section of a document.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub document: &'a Document,
    block: &'a Block,
}

#[derive(Clone, Copy)]
pub struct Property<'a> {
    pub name: &'a str,
    pub key: Span,
    pub value: &'a str,
}

/// Where a slice of a text lies in it.
fn span_in(text: &str, slice: &str) -> Span {
    let start = slice.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    Span::new(start, start.saturating_add(slice.len()))
}

/// The first string in a value.
pub fn string(value: &str) -> Option<String> {
    resource::strings(value).next()
}

/// What stands between the quotes of a value that has one string, with its escapes.
pub fn quoted(value: &str) -> Option<&str> {
    Some(value.split_once('"')?.1.rsplit_once('"')?.0)
}

/// The id in `ExtResource("1_a")` and its like.
fn id<'a>(value: &'a str, function: &str) -> Option<&'a str> {
    Some(value.strip_prefix(function)?.trim_matches(['(', ')', ' ', '"']))
}

pub fn joined(parent: &str, child: &str) -> String {
    if parent.is_empty() || child.is_empty() {
        [parent, child].concat()
    } else {
        format!("{parent}/{child}")
    }
}

impl Document {
    /// `None` for a damaged one, as a merge conflict leaves it.
    pub fn read(path: &str, text: &Arc<str>, settings: &Settings) -> Option<Self> {
        let (blocks, external, internal, nodes, children, first_named, unique) = Default::default();
        let (path, own) = (path.to_owned(), text.clone());
        let mut document = Self {
            path,
            text: own,
            blocks,
            external,
            internal,
            nodes,
            children,
            first_named,
            unique,
        };
        for section in resource::sections(text) {
            let property = |(name, value): &(std::borrow::Cow<str>, &str)| {
                let value = Some(span_in(text, value)).filter(|_| !value.is_empty())?;
                let before = text.get(..value.start as usize)?.trim_end().strip_suffix('=')?;
                let key = before.rsplit('\n').next()?.trim();
                (!name.is_empty()).then(|| (Name::new(name), span_in(text, key), value))
            };
            let attributes = section.attributes.iter();
            let block = Block {
                kind: span_in(text, section.name),
                attributes: attributes
                    .map(|(key, value)| (span_in(text, key), span_in(text, value)))
                    .collect(),
                properties: section.properties.iter().map(property).collect::<Option<_>>()?,
                node_path: None,
            };
            document.add(block, settings)?;
        }
        Some(document)
    }

    fn add(&mut self, mut block: Block, settings: &Settings) -> Option<()> {
        let (part, position) = (Part { document: self, block: &block }, self.blocks.len());
        let id = part.attribute("id").map(|id| Name::new(id.trim_matches('"')));
        match part.kind() {
            "ext_resource" => {
                let file = settings.locate(&self.path, &part.reference());
                self.external.insert(id?, file);
            }
            "sub_resource" => drop(self.internal.insert(id?, position)),
            "node" => {
                let name = part.attribute("name").and_then(string)?;
                let parent = part.attribute("parent").and_then(string).map(|parent| {
                    Vec::from_iter(parent.split('/').filter(|part| *part != ".")).join("/")
                });
                let path = parent.as_ref().map(|parent| joined(parent, &name)).unwrap_or_default();
                if part.property("unique_name_in_owner") == Some("true") {
                    self.unique.insert(name.clone(), path.clone());
                }
                if let Some(parent) = parent {
                    self.first_named.entry(name).or_insert_with(|| path.clone());
                    self.children.entry(parent).or_default().push(path.clone());
                }
                self.nodes.insert(path.clone(), position);
                block.node_path = Some(path);
            }
            _ => {}
        }
        self.blocks.push(block);
        Some(())
    }

    pub fn span(&self, slice: &str) -> Span {
        span_in(&self.text, slice)
    }

    pub fn parts(&self) -> impl DoubleEndedIterator<Item = Part<'_>> {
        self.blocks.iter().map(|block| Part { document: self, block })
    }

    fn part(&self, position: usize) -> Option<Part<'_>> {
        Some(Part { document: self, block: self.blocks.get(position)? })
    }

    pub fn node(&self, path: &str) -> Option<Part<'_>> {
        self.part(*self.nodes.get(path)?)
    }

    pub fn children(&self, path: &str) -> &[String] {
        self.children.get(path).map_or(&[], Vec::as_slice)
    }

    /// What a `.tres` file holds.
    pub fn main_resource(&self) -> Option<Part<'_>> {
        self.parts().next_back().filter(|part| part.kind() == "resource")
    }

    /// The file that an `ExtResource(…)` names.
    pub fn file(&self, value: &str) -> Option<&str> {
        self.external.get(id(value, "ExtResource")?)?.as_deref()
    }

    /// The section that a `SubResource(…)` names.
    pub fn sub_resource(&self, value: &str) -> Option<Part<'_>> {
        self.part(*self.internal.get(id(value, "SubResource")?)?)
    }
}

impl<'a> Part<'a> {
    fn text(self, span: Span) -> &'a str {
        span.text(&self.document.text)
    }

    pub fn kind(self) -> &'a str {
        self.text(self.block.kind)
    }

    pub fn node_path(self) -> Option<&'a str> {
        self.block.node_path.as_deref()
    }

    pub fn attribute(self, key: &str) -> Option<&'a str> {
        let found = self.block.attributes.iter().find(|(name, _)| self.text(*name) == key);
        found.map(|(_, value)| self.text(*value))
    }

    pub fn properties(self) -> impl Iterator<Item = Property<'a>> {
        let all = self.block.properties.iter();
        all.map(move |(name, key, value)| Property { name, key: *key, value: self.text(*value) })
    }

    pub fn property(self, name: &str) -> Option<&'a str> {
        self.properties().find(|property| property.name == name).map(|property| property.value)
    }

    /// The engine's class of a resource, or of a node that this file makes.
    pub fn class(self) -> Option<&'a str> {
        let header = if self.kind() == "resource" { self.document.part(1)? } else { self };
        header.attribute("type").and_then(quoted)
    }

    /// Of an `ext_resource`.
    pub fn reference(self) -> Reference {
        let [uid, path] = ["uid", "path"].map(|key| self.attribute(key).and_then(string));
        Reference { uid, path: path.unwrap_or_default() }
    }

    /// A node's name, or else the word that opens the section.
    pub fn site(self) -> Site {
        let name = self.attribute("name").and_then(quoted);
        self.site_of(name.unwrap_or(self.kind()))
    }

    pub fn site_of(self, slice: &str) -> Site {
        Site { path: self.document.path.clone(), span: self.document.span(slice) }
    }
}
