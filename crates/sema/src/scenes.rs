//! What the project's scenes and resources say about types.

use std::collections::BTreeMap;
use std::sync::Arc;

use gdts_godot_api::ApiType;
use gdts_project::scene::{Reference, Scene};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ClassId, DEEPEST_INSTANCE, Instances, Program, Ty, Unfolding};

/// How many nodes of one scene are looked at.
const MOST_NODES: usize = 20_000;

#[derive(Clone)]
struct Placed {
    class: Ty,
    script: Option<ClassId>,
    /// The path of the root of the scene that names this node with `%`.
    unique_in: Option<String>,
    /// The path of the root of the scene that declares the node.
    owner: String,
    /// This very scene gives the node its script, or has it as its root.
    is_own: bool,
}

impl Placed {
    fn ty(&self) -> Ty {
        self.script.map_or_else(|| self.class.clone(), Ty::Script)
    }
}

/// Each node of a scene and of those that it instances, by its path.
type Tree = BTreeMap<String, Placed>;

#[derive(Default)]
pub(crate) struct Scenes {
    /// What each script finds at each node path, in all the scenes that have the path.
    nodes: FxHashMap<ClassId, BTreeMap<String, Ty>>,
    /// The engine's class of those nodes whose scripts extend only an ancestor of it.
    classes: FxHashMap<ClassId, BTreeMap<String, Ty>>,
    /// For each script and method, the type and the signal that a scene connects to it.
    connections: FxHashMap<(ClassId, String), Vec<(Ty, String)>>,
}

fn joined(parent: &str, child: &str) -> String {
    if parent.is_empty() || child.is_empty() {
        [parent, child].concat()
    } else {
        format!("{parent}/{child}")
    }
}

/// The nodes below one, by their paths from it.
fn below<'tree>(
    tree: &'tree Tree,
    path: &str,
) -> impl Iterator<Item = (&'tree str, &'tree Placed)> {
    let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
    let inside = tree
        .range(prefix.clone()..)
        .map_while(move |(path, node)| Some((path.strip_prefix(&prefix)?, node)));
    inside.filter(|(path, _)| !path.is_empty())
}

impl Program<'_> {
    fn plain_node(&self) -> Ty {
        self.engine_type(ApiType::Named("Node"))
    }

    fn scene(&self, path: &str) -> Option<&Scene> {
        self.settings.scenes.get(path)?.as_deref()
    }

    fn script_of(&self, from: &str, script: &Reference) -> Option<ClassId> {
        Some(self.file_class(self.file_at(&self.settings.locate(from, script)?)?))
    }

    fn object_class(&self, name: &str) -> Option<Ty> {
        self.api.class(name).filter(|class| !class.is_value).map(Ty::Engine)
    }

    /// What loading a file gives.
    pub fn resource_type(&self, path: &str) -> Option<Ty> {
        if self.settings.scenes.contains_key(path) {
            let root = self.tree(path, &Unfolding::default()).remove("");
            return Some(Ty::Scene(Arc::new(
                root.map_or_else(|| self.plain_node(), |root| root.ty()),
            )));
        }
        if let Some(script) = self.file_at(path) {
            return Some(Ty::Script(self.file_class(script)).meta());
        }
        let resource = self.settings.resources.get(path)?;
        let script = resource.script.as_ref().and_then(|script| self.script_of(path, script));
        script.map(Ty::Script).or_else(|| self.object_class(&resource.class))
    }

    pub fn autoload_type(&self, name: &str) -> Ty {
        let path = self
            .settings
            .autoloads
            .get(name)
            .and_then(|written| self.settings.resolve("", written));
        match path.and_then(|path| self.resource_type(&path)) {
            Some(Ty::Meta(instance) | Ty::Scene(instance)) => (*instance).clone(),
            _ => Ty::Foreign,
        }
    }

    fn tree(&self, path: &str, unfolding: &Unfolding) -> Tree {
        let mut tree = Tree::new();
        self.fill(&mut tree, "", path, Some(unfolding), 0);
        tree
    }

    /// Makes the node at `root` an instance of the scene at `path`.
    fn fill(
        &self,
        tree: &mut Tree,
        root: &str,
        path: &str,
        unfolding: Option<&Unfolding>,
        depth: usize,
    ) {
        let Some(scene) = self.scene(path).filter(|_| depth < DEEPEST_INSTANCE) else { return };
        let unfolding =
            unfolding.filter(|unfolding| tree.len() <= MOST_NODES && unfolding.has(path, depth));
        for node in scene.nodes.iter().take(if unfolding.is_some() { usize::MAX } else { 1 }) {
            let own = joined(root, &node.path);
            let source =
                node.instance.as_ref().and_then(|instance| self.settings.locate(path, instance));
            if let Some(source) = &source {
                self.fill(tree, &own, source, unfolding, depth + 1);
            }
            let placed = tree.entry(own).or_insert_with(|| Placed {
                class: self.plain_node(),
                script: None,
                unique_in: None,
                owner: root.to_owned(),
                is_own: false,
            });
            if source.is_some() {
                root.clone_into(&mut placed.owner);
            }
            if let Some(class) = node.class.as_ref().and_then(|class| self.object_class(class)) {
                placed.class = class;
            }
            if let Some(script) = &node.script {
                placed.script = self.script_of(path, script);
            }
            placed.is_own = depth == 0 && (node.script.is_some() || node.path.is_empty());
            if node.is_unique {
                placed.unique_in = Some(root.to_owned());
            }
        }
    }

    fn hides_its_class(&self, node: &Placed) -> bool {
        node.script.is_some() && !self.inherits(&node.ty(), &node.class)
    }

    fn widen(&self, known: &mut Ty, other: &Ty) {
        if known != other {
            *known = self.common_ancestor(known, other).unwrap_or_else(|| self.plain_node());
        }
    }

    fn scenes(&self) -> &Scenes {
        self.scenes.get_or_init(|| {
            let (mut scenes, instances) = (Scenes::default(), Instances::of(self));
            for path in self.settings.scenes.keys() {
                let tree = self.tree(path, &instances.unfolding(path));
                let mut paths = Paths::new(&tree);
                for (own, placed) in tree.iter().filter(|(_, placed)| placed.is_own) {
                    let Some(script) = placed.script else { continue };
                    let known = scenes.nodes.entry(script).or_default();
                    let classes = scenes.classes.entry(script).or_default();
                    for (path, node) in paths.reachable(script, own, placed) {
                        if let Some(class) = classes.get_mut(&path) {
                            self.widen(class, &node.class);
                        }
                        if let Some(ty) = known.get_mut(&path) {
                            self.widen(ty, &node.ty());
                            continue;
                        }
                        if self.hides_its_class(node) {
                            classes.insert(path.clone(), node.class.clone());
                        }
                        known.insert(path, node.ty());
                    }
                }
                for connection in self.scene(path).into_iter().flat_map(|scene| &scene.connections)
                {
                    if let (Some(from), Some(script)) = (
                        tree.get(&connection.from),
                        tree.get(&connection.to).and_then(|to| to.script),
                    ) {
                        let source =
                            if self.access(&from.class, &connection.signal, false).1.is_dynamic() {
                                from.ty()
                            } else {
                                from.class.clone()
                            };
                        scenes
                            .connections
                            .entry((script, connection.method.clone()))
                            .or_default()
                            .push((source, connection.signal.clone()));
                    }
                }
            }
            scenes
        })
    }

    /// The node paths that scenes give this very class; its ancestors may have more.
    pub fn own_node_paths(&self, class: ClassId) -> impl Iterator<Item = &String> {
        self.scenes().nodes.get(&class).into_iter().flat_map(BTreeMap::keys)
    }

    /// What `get_node(path)` gives. A class can only refine what its base says.
    pub fn node_type(&self, class: ClassId, path: &str) -> Option<Ty> {
        let known =
            self.lineage(class).filter_map(|owner| self.scenes().nodes.get(&owner)?.get(path));
        known.reduce(|own, base| if self.inherits(own, base) { own } else { base }).cloned()
    }

    /// The engine's class of the node at a path, where [`Self::node_type`] does not tell it: a
    /// `Sprite2D` whose script extends `Node` is still a `Sprite2D`.
    pub fn hidden_node_class(&self, class: ClassId, path: &str) -> Option<Ty> {
        let known =
            self.lineage(class).filter_map(|owner| self.scenes().classes.get(&owner)?.get(path));
        let hidden = known.last()?;
        (!self.inherits(&self.node_type(class, path)?, hidden)).then(|| hidden.clone())
    }

    /// The signals that scenes connect to a method.
    pub fn scene_signals(&self, class: ClassId, method: &str) -> Vec<Ty> {
        let connected =
            self.scenes().connections.get(&(class, method.to_owned())).into_iter().flatten();
        connected.map(|(source, signal)| self.access(source, signal, false).1).collect()
    }
}

/// The paths that lead from the scripted nodes of a tree to the others.
struct Paths<'tree> {
    tree: &'tree Tree,
    /// For the root of each scene in the tree, the paths of the nodes that it names with `%`.
    unique: FxHashMap<&'tree str, Vec<&'tree str>>,
    /// The owners and the parents whose nodes each script has been given. Very many nodes with one
    /// script can share them.
    owners: FxHashSet<(ClassId, &'tree str)>,
    parents: FxHashSet<(ClassId, &'tree str)>,
}

impl<'tree> Paths<'tree> {
    fn new(tree: &'tree Tree) -> Self {
        let mut unique = FxHashMap::<&str, Vec<&str>>::default();
        for (path, node) in tree {
            if let Some(root) = &node.unique_in {
                unique.entry(root).or_default().push(path);
            }
        }
        Self { tree, unique, owners: FxHashSet::default(), parents: FxHashSet::default() }
    }

    /// What a node finds below itself, through `%`, and by way of its parent, less what an earlier
    /// one with its script has found in the same way.
    fn reachable(
        &mut self,
        script: ClassId,
        own: &'tree str,
        placed: &'tree Placed,
    ) -> Vec<(String, &'tree Placed)> {
        let (tree, unique) = (self.tree, &self.unique);
        let named_by = |root: &str| {
            let name = |path: &str| format!("%{}", path.rsplit('/').next().unwrap_or_default());
            unique.get(root).into_iter().flatten().map(move |path| (name(path), *path))
        };
        let with_descendants = |name: String, path: &str| {
            let nodes = tree.get(path).map(|node| ("", node)).into_iter().chain(below(tree, path));
            let entry = |(rest, node)| (joined(&name, rest), joined(path, rest), node);
            nodes.map(entry).filter(|(name, ..)| !name.is_empty()).collect::<Vec<_>>()
        };
        // Godot looks among a node's own unique nodes before its owner's, so those replace these.
        let mut starts = BTreeMap::new();
        if unique.contains_key(own) || self.owners.insert((script, &placed.owner)) {
            starts.extend(named_by(&placed.owner));
        }
        starts.extend(named_by(own).chain([(String::new(), own)]));
        let mut found = Vec::new();
        for (name, path, node) in
            starts.into_iter().flat_map(|(name, path)| with_descendants(name, path))
        {
            for (inner, path) in named_by(&path) {
                let nodes = with_descendants(joined(&name, &inner), path);
                found.extend(nodes.into_iter().map(|(name, _, node)| (name, node)));
            }
            found.push((name, node));
        }
        let parent = own.rsplit_once('/').map_or("", |(parent, _)| parent);
        if !own.is_empty() && self.parents.insert((script, parent)) {
            found.extend(tree.get(parent).map(|parent| ("..".to_owned(), parent)));
            for (rest, node) in below(tree, parent).filter(|(rest, _)| !rest.contains('/')) {
                if !unique.is_empty() {
                    let inner = named_by(&joined(parent, rest));
                    found.extend(
                        inner.map(|(name, path)| (format!("../{rest}/{name}"), &tree[path])),
                    );
                }
                found.push((format!("../{rest}"), node));
            }
        }
        found
    }
}
