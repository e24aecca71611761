//! Finds the names of members in scenes and resources.

use gdts_core_ir::Code;
use gdts_project::resource;
use rustc_hash::FxHashMap;

use super::{Demand, Expectation, InScene};
use crate::document::{Part, quoted, string};
use crate::shape::Script;
use crate::tree::Spot;
use crate::{Finding, Wiring, animations, spelling};

#[derive(Default)]
pub struct Expectations<'a> {
    pub all: Vec<Expectation<'a>>,
    /// The connections and the calls of animations whose node is gone.
    pub lost: Vec<InScene<'a>>,
}

impl<'a> Expectations<'a> {
    /// `value` is a string, or any part of one.
    fn add(&mut self, part: Part<'a>, value: &str, node: Option<Spot>, demand: Demand<'a>) {
        let name = string(&format!("\"{value}\"")).unwrap_or_default();
        self.all.push(Expectation { part, name, span: part.document.span(value), node, demand });
    }
}

impl<'a> Wiring<'a> {
    pub(super) fn expectations(&self) -> Expectations<'a> {
        let mut found = Expectations::default();
        for (scene, part) in self.files.parts() {
            match (part.kind(), part.node_path()) {
                (_, Some(path)) => {
                    let node = Spot { scene, path: path.to_owned() };
                    self.stored_properties(part, Some(&node), &mut found);
                    self.tracks_of(part, &node, &mut found);
                }
                ("resource" | "sub_resource", _) => self.stored_properties(part, None, &mut found),
                ("connection", _) => self.connection(part, scene, &mut found),
                _ => {}
            }
        }
        found
    }

    fn stored_properties(&self, part: Part<'a>, node: Option<&Spot>, found: &mut Expectations<'a>) {
        let shape = node.map_or_else(|| self.resource_shape(part), |node| self.node_shape(node));
        if !matches!(shape.script, Script::Known(_)) {
            return;
        }
        // What stands above the script is set before the object has one.
        let script = part.properties().position(|property| property.name == "script");
        for property in part.properties().skip(script.map_or(0, |script| script + 1)) {
            let (name, span, demand) =
                (property.name.into(), property.key, Demand::Stored(property.value));
            found.all.push(Expectation { part, name, span, node: node.cloned(), demand });
        }
        let listed =
            part.attribute("node_paths").and_then(|list| list.strip_prefix("PackedStringArray"));
        for name in resource::items(listed.unwrap_or_default()).filter_map(quoted) {
            found.add(part, name, node.cloned(), Demand::Listed);
        }
    }

    /// The node at a path that a section has. One that is gone is reported.
    pub(super) fn node_at(
        &self,
        part: Part<'a>,
        from: &Spot,
        written: &str,
        lost: &mut Vec<InScene<'a>>,
    ) -> Option<Spot> {
        let path = string(&format!("\"{written}\""))?;
        let reach = self.along(from, &path);
        if let Some(miss) = reach.miss.filter(|_| reach.spots.is_empty() && !reach.is_open) {
            let mut names: Vec<_> = path.split('/').collect();
            let (holder, name) = (self.files.node_name(&miss.at), *names.get(miss.position)?);
            let meant = spelling::similar(name, self.files.child_names(&miss.at)).map(|name| {
                let mut names = std::mem::take(&mut names);
                names[miss.position] = &name;
                names.join("/")
            });
            let (span, message) =
                (part.document.span(written), format!("`{holder}` has no child `{name}`"));
            let finding = Finding::new(
                Code::UnknownNode,
                span,
                written,
                message,
                "choose the node again in Godot",
            );
            lost.push(InScene::new(part, finding.meaning(meant)));
        }
        reach.spots.into_iter().next()
    }

    fn connection(&self, part: Part<'a>, scene: usize, found: &mut Expectations<'a>) {
        let [from, to, signal, method] =
            ["from", "to", "signal", "method"].map(|key| part.attribute(key).and_then(quoted));
        let [from, to] =
            [from, to].map(|path| self.node_at(part, &Spot::root(scene), path?, &mut found.lost));
        if let (Some(signal), Some(_)) = (signal, &from) {
            found.add(part, signal, from.clone(), Demand::Signal);
        }
        if let (Some(method), Some(_)) = (method, &to) {
            found.add(part, method, to, Demand::Handler(from));
        }
    }

    /// What the animations and the synchronizer of this very section set and call.
    fn tracks_of(&self, part: Part<'a>, node: &Spot, found: &mut Expectations<'a>) {
        let root = |property| {
            let path = self.files.stored(node, property).and_then(|(_, value)| string(value));
            self.along(node, path.as_deref().unwrap_or("..")).spots.into_iter().next()
        };
        for (_, library) in animations::libraries(part) {
            let Some((library, root)) = self.files.resource(part, library).zip(root("root_node"))
            else {
                continue;
            };
            let all = animations::in_resource(self.files, library, "");
            all.into_iter()
                .filter_map(|animation| animation.tracks)
                .for_each(|tracks| self.tracks(tracks, &root, found));
        }
        let replicated =
            part.property("replication_config").and_then(|value| self.files.resource(part, value));
        if let Some((list, root)) = replicated.and_then(|list| Some((list, root("root_path")?))) {
            for path in list.properties().filter(|property| property.name.ends_with("/path")) {
                self.driven(list, path.value, &root, found);
            }
        }
    }

    fn tracks(&self, animation: Part<'a>, root: &Spot, found: &mut Expectations<'a>) {
        let values: FxHashMap<_, _> =
            animation.properties().map(|property| (property.name, property.value)).collect();
        for track in
            animation.properties().filter_map(|property| property.name.strip_suffix("/type"))
        {
            let of = |key: &str| values.get(&*format!("{track}/{key}")).copied();
            let Some(path) = of("path") else { continue };
            match of("type").and_then(quoted) {
                Some("value" | "bezier") => self.driven(animation, path, root, found),
                Some("method") => {
                    let node = quoted(path)
                        .and_then(|path| self.node_at(animation, root, path, &mut found.lost));
                    let calls = of("keys")
                        .filter(|_| node.is_some())
                        .and_then(|keys| resource::entry(keys, "values"));
                    for call in resource::items(calls.unwrap_or_default()) {
                        let count =
                            resource::items(resource::entry(call, "args").unwrap_or_default())
                                .count();
                        if let Some(method) = resource::entry(call, "method").and_then(quoted) {
                            found.add(animation, method, node.clone(), Demand::Called(count));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// For a `NodePath("Node:property")`.
    fn driven(&self, part: Part<'a>, path: &'a str, root: &Spot, found: &mut Expectations<'a>) {
        let mut names = quoted(path).unwrap_or_default().split(':');
        let (Some(path), Some(property)) = (names.next(), names.next()) else { return };
        // A library may serve several scenes, and Godot passes over the tracks that fit none.
        if let Some(node) = self.node_at(part, root, path, &mut Vec::new()) {
            found.add(part, property, Some(node), Demand::Driven);
        }
    }
}
