//! Finds nodes through instanced and inherited scenes, none of which is ever unfolded.

use gdts_project::paths;

use crate::Files;
use crate::document::{Part, joined, string};

/// How deep scenes may be instanced within each other, which also ends a cycle.
const DEEPEST: usize = 32;

/// How many uses of a scene in others are looked at, for one question.
const MOST_SURROUNDINGS: usize = 200;

/// How many of a node's children are offered in the place of one that is missing.
const MOST_CHILDREN: usize = 200;

/// A node, by its path from the root of a scene that holds it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub scene: usize,
    pub path: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Present,
    Absent,
    /// It would be part of a model, a placeholder, or a scene that cannot be read.
    Hidden,
}

/// The scenes that have a say about a node, outermost first, each with the node's path in it.
pub struct Layers<'s> {
    scenes: Vec<(usize, &'s str)>,
    presence: Presence,
}

/// Where a node path leads.
pub enum Walk {
    Found(Spot),
    /// No scene can tell.
    Open,
    /// Above the scene's root.
    Outside,
    /// The node has nothing under this segment of the path.
    Missing(Spot, usize),
}

impl Spot {
    pub fn root(scene: usize) -> Self {
        Self { scene, path: String::new() }
    }

    pub fn below(&self, path: &str) -> Self {
        Self { scene: self.scene, path: joined(&self.path, path) }
    }

    /// The node path from this node to another of its scene.
    pub fn path_to(&self, other: &str) -> String {
        let relative = paths::relative(&joined(&self.path, "_"), other);
        relative.strip_prefix("./").unwrap_or(&relative).to_owned()
    }
}

impl Layers<'_> {
    pub fn is_hidden(&self) -> bool {
        self.presence == Presence::Hidden
    }
}

impl Files {
    pub(crate) fn layers<'s>(&self, spot: &'s Spot) -> Layers<'s> {
        let (mut scenes, mut scene, mut path) = (Vec::new(), spot.scene, spot.path.as_str());
        let presence = loop {
            scenes.push((scene, path));
            let upward = std::iter::successors(Some(path), |path| {
                (!path.is_empty()).then(|| paths::folder(path))
            });
            let is_made_here = |node: &Part| {
                ["type", "instance", "instance_placeholder"]
                    .iter()
                    .any(|key| node.attribute(key).is_some())
            };
            let maker =
                upward.filter_map(|path| self.documents[scene].node(path)).find(is_made_here);
            let Some(maker) = maker.filter(|_| scenes.len() < DEEPEST) else {
                break Presence::Hidden;
            };
            let rest = paths::below(path, maker.node_path().unwrap_or_default()).unwrap_or("");
            match self.instanced(maker) {
                Some(source) => (scene, path) = (source, rest),
                None if maker.class().is_none() || maker.attribute("instance").is_some() => {
                    break Presence::Hidden;
                }
                None if rest.is_empty() => break Presence::Present,
                None => break Presence::Absent,
            }
        };
        Layers { scenes, presence }
    }

    /// The sections that describe a node. An earlier one overrides a later one.
    pub(crate) fn sections(&self, spot: &Spot) -> Vec<Part<'_>> {
        let scenes = self.layers(spot).scenes;
        scenes.into_iter().filter_map(|(scene, path)| self.documents[scene].node(path)).collect()
    }

    /// A node's stored value, and the section that has it.
    pub(crate) fn stored(&self, spot: &Spot, property: &str) -> Option<(Part<'_>, &str)> {
        self.sections(spot).into_iter().find_map(|part| Some((part, part.property(property)?)))
    }

    pub(crate) fn child_names(&self, spot: &Spot) -> Vec<&str> {
        let scenes = self.layers(spot).scenes.into_iter();
        let children = scenes.flat_map(|(scene, path)| self.documents[scene].children(path));
        children.take(MOST_CHILDREN).map(|path| paths::file_name(path)).collect()
    }

    /// The root of the scene that brings a node in.
    pub(crate) fn owner(&self, spot: &Spot) -> Option<Spot> {
        let (_, inner) =
            self.layers(spot).scenes.into_iter().rfind(|(_, path)| !path.is_empty())?;
        let path = spot.path.strip_suffix(inner)?.trim_end_matches('/');
        Some(Spot { scene: spot.scene, path: path.to_owned() })
    }

    /// Where `%` looks: in the scenes that the node is the root of, and then in its owner's.
    fn unique_scopes(&self, spot: &Spot) -> Vec<(Spot, usize)> {
        let mut scopes = Vec::new();
        for root in [spot.clone()].into_iter().chain(self.owner(spot)) {
            let scenes = self.layers(&root).scenes.into_iter().filter(|(_, path)| path.is_empty());
            scopes.extend(scenes.map(|(scene, _)| (root.clone(), scene)));
        }
        scopes
    }

    /// With their `%`.
    pub(crate) fn unique_names(&self, spot: &Spot) -> Vec<String> {
        let scopes = self.unique_scopes(spot).into_iter();
        let names = scopes.flat_map(|(_, scene)| self.documents[scene].unique.keys());
        let mut names: Vec<_> = names.map(|name| format!("%{name}")).collect();
        names.sort();
        names
    }

    fn unique(&self, spot: &Spot, name: &str) -> Option<Spot> {
        let mut scopes = self.unique_scopes(spot).into_iter();
        scopes.find_map(|(root, scene)| Some(root.below(self.documents[scene].unique.get(name)?)))
    }

    /// Follows a path that is not absolute.
    pub(crate) fn walk(&self, from: &Spot, path: &str) -> Walk {
        let mut here = from.clone();
        for (position, name) in path.split('/').enumerate() {
            let next = match name {
                "" | "." => continue,
                ".." if here.path.is_empty() => return Walk::Outside,
                ".." => Some(Spot { scene: here.scene, path: paths::folder(&here.path).into() }),
                _ => match name.strip_prefix('%') {
                    Some(name) => self.unique(&here, name),
                    None => Some(here.below(name)),
                },
            };
            let presence = match &next {
                Some(next) => self.layers(next).presence,
                None if self.layers(&here).is_hidden() && !here.path.is_empty() => Presence::Hidden,
                None => Presence::Absent,
            };
            match (next, presence) {
                (Some(next), Presence::Present | Presence::Hidden) => here = next,
                (None, Presence::Hidden) => return Walk::Open,
                _ => return Walk::Missing(here, position),
            }
        }
        Walk::Found(here)
    }

    /// The same node in the scenes that instance or inherit its own.
    pub(crate) fn in_outer_scenes(&self, spot: &Spot) -> impl Iterator<Item = Spot> {
        let instances = self.instances.get(&spot.scene).into_iter().flatten();
        instances.map(|instance| instance.below(&spot.path))
    }

    /// The node itself, and then in each scene around it, however far out.
    pub(crate) fn surroundings(&self, spot: &Spot) -> Vec<Spot> {
        let (mut all, mut next) = (vec![spot.clone()], 0);
        while let Some(inner) = all.get(next).cloned() {
            all.extend(self.in_outer_scenes(&inner).take(MOST_SURROUNDINGS - all.len()));
            next += 1;
        }
        all
    }

    /// What the user calls a node.
    pub(crate) fn node_name(&self, spot: &Spot) -> String {
        let root = || self.documents[spot.scene].node("")?.attribute("name").and_then(string);
        if spot.path.is_empty() { root().unwrap_or_default() } else { spot.path.clone() }
    }
}
