//! The nodes that a path, a name or a group leads to, by the scenes and by the code that adds nodes.

use std::sync::Arc;

use gdts_core_ir::NodeId;
use gdts_godot_api::ApiType;
use gdts_sema::{ClassId, Ty};

use super::{Evaluation, Seen};
use crate::cells::Cell;
use crate::value::{Atom, Value};

fn scripts(value: &Value) -> impl Iterator<Item = ClassId> + use<> {
    value.types().into_iter().filter_map(|ty| match ty.erased() {
        Ty::Script(class) => Some(class),
        _ => None,
    })
}

impl Evaluation<'_, '_> {
    fn plain_node(&self) -> Ty {
        self.program.engine_type(ApiType::Named("Node"))
    }

    /// Where in the scenes a value may stand.
    fn places(&self, value: &Value) -> Vec<u32> {
        let of = |atom: &Atom| match atom {
            Atom::Node(_, places) => places.to_vec(),
            Atom::Plain(Ty::Script(class) | Ty::Applied(class, _)) => {
                self.world.nodes.with_script(*class).to_vec()
            }
            _ => Vec::new(),
        };
        value.present().flat_map(of).collect()
    }

    fn nodes_at(&self, places: impl IntoIterator<Item = u32>) -> Value {
        let mut places: Vec<_> = places.into_iter().collect();
        places.sort_unstable();
        places.dedup();
        let mut kinds: Vec<(Ty, Vec<u32>)> = Vec::new();
        for place in places {
            let ty = self.world.nodes.ty(self.program, place).unwrap_or_else(|| self.plain_node());
            match kinds.iter_mut().find(|(known, _)| *known == ty) {
                Some((_, known)) => known.push(place),
                None => kinds.push((ty, vec![place])),
            }
        }
        let mut value = Value::default();
        kinds.into_iter().for_each(|(ty, places)| value.add(Atom::Node(ty, Arc::from(places))));
        value
    }

    /// The value of a lookup that has found these nodes from `start`, and that `tsc` takes for any node.
    fn found(&mut self, start: &Value, found: Value) -> Value {
        let mut found = found.held_to(self.program, &self.plain_node()).unproven();
        if start.is_open && found.is_blank() || self.world.is_proving {
            found.add(Atom::Plain(self.plain_node()));
        }
        found
    }

    /// The same, where no more will be found once `start` has a value.
    fn found_in_scenes(&mut self, start: &Value, found: Value) -> Value {
        self.found(start, if found.is_blank() && !start.is_blank() { Value::open() } else { found })
    }

    /// `$path`.
    pub fn own_node(&mut self, path: &str) -> Value {
        match self
            .program
            .node_type(self.program.member(self.unit.id).class, path)
            .filter(|_| !self.world.is_proving)
        {
            Some(known) => {
                let found = self
                    .at_path(&self.this(), path)
                    .filtered(|atom| !matches!(atom, Atom::Bound(_)));
                found.held_to(self.program, &known)
            }
            None => self.at_path(&self.this(), path),
        }
    }

    fn at_path(&mut self, start: &Value, path: &str) -> Value {
        let nodes = &self.world.nodes;
        let last = path.rsplit('/').next().unwrap_or_default().trim_start_matches('%');
        let autoload = path
            .strip_prefix("/root/")
            .map(|name| self.program.autoload_type(name))
            .filter(Ty::is_class);
        let mut found =
            self.nodes_at(self.places(start).into_iter().filter_map(|place| nodes.at(place, path)));
        if let Some(autoload) = autoload {
            found = Value::of(&autoload);
        } else if found.is_blank() && !start.is_blank() {
            found = self.named(last);
        }
        self.found_in_scenes(start, found)
    }

    /// The nodes of this name in any scene, if they are all of one class.
    fn named(&self, name: &str) -> Value {
        Some(self.nodes_at(self.world.nodes.named(name).iter().copied()))
            .filter(|found| found.types().len() == 1)
            .unwrap_or_default()
    }

    pub fn owner_node(&mut self, start: &Value) -> Value {
        let found = self.nodes_at(
            self.places(start).into_iter().filter_map(|place| self.world.nodes.owner(place)),
        );
        self.found_in_scenes(start, found)
    }

    fn added(&mut self, start: &Value, cell: fn(ClassId) -> Cell) -> Value {
        scripts(start).fold(Value::default(), |all, class| all.with(&self.read(&cell(class))))
    }

    /// A call of one of the engine's methods, if that finds or places nodes. `name` is its first argument, if a text.
    pub fn node_call(
        &mut self,
        id: NodeId,
        start: &Value,
        method: &str,
        name: Option<&str>,
        given: &[Seen],
    ) -> Option<Value> {
        let nodes = &self.world.nodes;
        // The scenes have the node, so it is missing only if the code expects that.
        let null = Value::atom(Atom::Unset);
        Some(match (method, name, given) {
            ("get_node", Some(path), _) => self.at_path(start, path),
            ("get_node_or_null", Some(path), _) => self.at_path(start, path).with(&null),
            ("find_child" | "find_parent", Some(name), _) => {
                let find = |place| {
                    if method == "find_child" {
                        nodes.below(place, name)
                    } else {
                        nodes.above(place, name)
                    }
                };
                let mut found = self.nodes_at(self.places(start).into_iter().filter_map(find));
                if found.is_blank() && !start.is_blank() {
                    found = self.named(name);
                }
                self.found_in_scenes(start, found).with(&null)
            }
            ("get_parent", ..) => {
                let placed = self.nodes_at(
                    self.places(start).into_iter().filter_map(|place| nodes.parent(place)),
                );
                let found = placed.with(&self.added(start, Cell::Parent));
                self.found_or_any(id, start, &found)
            }
            ("get_children" | "get_child", ..) => {
                let placed = self.nodes_at(
                    self.places(start)
                        .into_iter()
                        .flat_map(|place| nodes.children(place).iter().copied()),
                );
                let found = placed.with(&self.added(start, Cell::Children));
                let found = self.found_or_any(id, start, &found);
                if method == "get_child" { found } else { Value::atom(Atom::Array(self.site(id))) }
            }
            ("get_nodes_in_group" | "get_first_node_in_group", Some(group), _) => {
                let found = self
                    .nodes_at(nodes.in_group(group).iter().copied())
                    .with(&self.read(&Cell::Group(group.into())));
                let found = self.found_or_any(id, start, &found);
                if method == "get_nodes_in_group" {
                    Value::atom(Atom::Array(self.site(id)))
                } else {
                    found.with(&null)
                }
            }
            ("add_to_group", Some(group), _) => {
                self.write(Cell::Group(group.into()), start);
                return None;
            }
            ("add_child", _, [child, ..]) => {
                for class in scripts(&child.value).flat_map(|class| self.program.lineage(class)) {
                    self.write(Cell::Parent(class), start);
                }
                scripts(start).for_each(|class| self.write(Cell::Children(class), &child.value));
                return None;
            }
            _ => return None,
        })
    }

    /// Passes what was found through the call's own cell, which is any node if it stays empty.
    fn found_or_any(&mut self, id: NodeId, start: &Value, found: &Value) -> Value {
        let (cell, found) = (Cell::Elements(self.site(id)), self.found(start, found.clone()));
        self.write(cell.clone(), &found);
        let all = self.read(&cell);
        self.found(start, all)
    }
}
