//! Every node of every scene, with the scenes that it instances written out, and what a lookup finds from one.

use std::collections::BTreeMap;
use std::ops::Range;

use gdts_core_ir::Name;
use gdts_project::scene::Scene;
use gdts_sema::{ClassId, DEEPEST_INSTANCE, Instances, MemberId, Program, Symbol, Ty, Unfolding};
use rustc_hash::{FxHashMap, FxHashSet};

/// Of one scene. Past it, no more instances are written out.
const MOST_NODES: usize = 5_000;
/// A level holds thousands of copies of a scene, and a few of each kind say all that they can.
const MOST_COPIES: usize = 4;

#[derive(Default)]
struct Node {
    name: Name,
    class: Option<&'static gdts_godot_api::Class>,
    script: Option<ClassId>,
    parent: Option<u32>,
    /// The root of the scene that declares it.
    owner: Option<u32>,
    is_unique: bool,
    children: Vec<u32>,
    groups: Vec<Name>,
}

#[derive(Default)]
pub struct Nodes {
    all: Vec<Node>,
    by_name: FxHashMap<Name, Vec<u32>>,
    by_group: FxHashMap<Name, Vec<u32>>,
    /// A node is listed under its script and under each that this extends.
    by_script: FxHashMap<ClassId, Vec<u32>>,
    /// The first of each name, by its parent.
    children: FxHashMap<(u32, Name), u32>,
    /// Where each node comes when the trees are searched in depth, and where those below it end.
    ranges: Vec<Range<u32>>,
    /// All the nodes of each name, in that order.
    namesakes: FxHashMap<Name, Vec<u32>>,
    /// By the owner and the name.
    unique: FxHashMap<(u32, Name), u32>,
    connections: FxHashMap<MemberId, Vec<Connection>>,
}

/// The type that has the signal, and its name. `None` where the scene binds or drops arguments.
pub type Connection = Option<(Ty, Name)>;

impl Nodes {
    pub fn of(program: &Program) -> Self {
        let (mut nodes, instances) = (Self::default(), Instances::of(program));
        let mut bound = FxHashSet::default();
        for (path, scene) in &program.settings.scenes {
            let Some(scene) = scene else { continue };
            let root = nodes.add(None, None, "");
            let extent = (&instances.unfolding(path), root as usize + MOST_NODES);
            nodes.fill(program, path, root, Some(extent), 0);
            nodes.connect(program, scene, root, &mut bound);
        }
        nodes.number();
        for (id, node) in (0..).zip(&nodes.all) {
            nodes.by_name.entry(node.name.clone()).or_default().push(id);
            node.groups
                .iter()
                .for_each(|group| nodes.by_group.entry(group.clone()).or_default().push(id));
            node.script
                .iter()
                .for_each(|script| nodes.by_script.entry(*script).or_default().push(id));
            nodes.unique.extend(
                node.owner.filter(|_| node.is_unique).map(|owner| ((owner, node.name.clone()), id)),
            );
        }
        let all = &nodes.all;
        let kind =
            |id: u32| (all[id as usize].script, all[id as usize].class.map(|class| class.name));
        for listed in nodes
            .by_name
            .values_mut()
            .chain(nodes.by_group.values_mut())
            .chain(nodes.by_script.values_mut())
        {
            let mut copies = FxHashMap::<_, usize>::default();
            listed.retain(|id| {
                let node = &all[*id as usize];
                let count = copies
                    .entry((
                        kind(*id),
                        node.parent.map(kind),
                        node.owner.map(kind),
                        node.children.len(),
                    ))
                    .or_default();
                *count += 1;
                *count <= MOST_COPIES
            });
        }
        let mut by_script = FxHashMap::<_, Vec<u32>>::default();
        for (script, listed) in &nodes.by_script {
            program
                .lineage(*script)
                .for_each(|class| by_script.entry(class).or_default().extend(listed));
        }
        by_script.values_mut().for_each(|listed| listed.sort_unstable());
        nodes.by_script = by_script;
        nodes
    }

    fn add(&mut self, parent: Option<u32>, owner: Option<u32>, name: &str) -> u32 {
        let id = self.all.len() as u32;
        self.all.push(Node { parent, owner, ..Node::default() });
        if let Some(parent) = parent {
            self.all[parent as usize].children.push(id);
            self.children.entry((parent, name.into())).or_insert(id);
        }
        id
    }

    fn number(&mut self) {
        self.ranges = vec![0..0; self.all.len()];
        let roots = (0..).zip(&self.all).filter(|(_, node)| node.parent.is_none());
        let (mut waiting, mut order): (Vec<u32>, _) =
            (roots.map(|(id, _)| id).collect(), Vec::new());
        while let Some(id) = waiting.pop() {
            order.push(id);
            let node = &self.all[id as usize];
            self.namesakes.entry(node.name.clone()).or_default().push(id);
            waiting.extend(node.children.iter().rev());
        }
        for (number, id) in (0..order.len() as u32).zip(order).rev() {
            let last = self.children(id).last().map(|last| self.ranges[*last as usize].end);
            self.ranges[id as usize] = number..last.unwrap_or(number + 1);
        }
    }

    /// Makes `root` an instance of the scene at `path`. `extent` tells which instances are written out, and
    /// up to which id.
    fn fill(
        &mut self,
        program: &Program,
        path: &str,
        root: u32,
        extent: Option<(&Unfolding, usize)>,
        depth: usize,
    ) {
        let Some(Some(scene)) =
            program.settings.scenes.get(path).filter(|_| depth < DEEPEST_INSTANCE)
        else {
            return;
        };
        let extent = extent
            .filter(|(unfolding, limit)| self.all.len() <= *limit && unfolding.has(path, depth));
        let mut declared = BTreeMap::from([("", root)]);
        for node in scene.nodes.iter().take(if extent.is_some() { usize::MAX } else { 1 }) {
            let find = |path: &str| declared.get(path).copied().or_else(|| self.at(root, path));
            let id = match node.path.rsplit_once('/').unwrap_or(("", &node.path)) {
                (_, "") => root,
                (above, _) => {
                    let Some(parent) = find(above) else { continue };
                    let is_new = node.class.is_some() || node.instance.is_some();
                    let known = if is_new { None } else { self.child(parent, &node.name) };
                    known.unwrap_or_else(|| self.add(Some(parent), Some(root), &node.name))
                }
            };
            declared.insert(&node.path, id);
            if let Some(source) =
                node.instance.as_ref().and_then(|instance| program.settings.locate(path, instance))
            {
                self.fill(program, &source, id, extent, depth + 1);
            }
            let own = &mut self.all[id as usize];
            own.name = node.name.as_str().into();
            own.class =
                node.class.as_ref().and_then(|class| program.api.class(class)).or(own.class);
            if let Some(script) = &node.script {
                let file = program
                    .settings
                    .locate(path, script)
                    .and_then(|script| program.file_at(&script));
                own.script = file.map(|file| program.file_class(file));
            }
            own.is_unique |= node.is_unique;
            own.groups.extend(node.groups.iter().map(Name::from));
        }
    }

    /// `bound` has the names of the handlers that some scene binds or drops arguments for.
    fn connect<'s>(
        &mut self,
        program: &Program,
        scene: &'s Scene,
        root: u32,
        bound: &mut FxHashSet<&'s str>,
    ) {
        let mut plain = FxHashMap::<&str, usize>::default();
        for connection in &scene.connections {
            *plain.entry(&connection.method).or_default() += 1;
            let find = |path: &str| if path.is_empty() { Some(root) } else { self.at(root, path) };
            let handler = find(&connection.to).and_then(|to| {
                program.class_member(self.get(to).script?, &connection.method, true)
            });
            let source = find(&connection.from).and_then(|from| self.ty(program, from));
            if let Some(Symbol::Member(method)) = handler {
                self.note(method, source.map(|source| (source, connection.signal.as_str().into())));
            }
        }
        for name in &scene.handlers {
            let count = plain.entry(name).or_default();
            match count.checked_sub(1) {
                Some(left) => *count = left,
                None if !bound.insert(name) => {}
                None => program
                    .classes_declaring(name)
                    .iter()
                    .filter_map(|class| program.own_member(*class, name))
                    .for_each(|method| self.note(method, None)),
            }
        }
    }

    fn note(&mut self, method: MemberId, connection: Connection) {
        let known = self.connections.entry(method).or_default();
        if !known.contains(&connection) {
            known.push(connection);
        }
    }

    pub fn connected_to(&self, method: MemberId) -> &[Connection] {
        self.connections.get(&method).map_or(&[], Vec::as_slice)
    }

    fn get(&self, id: u32) -> &Node {
        &self.all[id as usize]
    }

    pub fn ty(&self, program: &Program, id: u32) -> Option<Ty> {
        match (self.get(id).script.map(Ty::Script), self.get(id).class.map(Ty::Engine)) {
            (Some(script @ Ty::Script(own)), Some(class)) if !program.inherits(&script, &class) => {
                Some(Ty::Applied(own, [class].into()))
            }
            (script, class) => script.or(class),
        }
    }

    pub fn with_script(&self, class: ClassId) -> &[u32] {
        self.by_script.get(&class).map_or(&[], Vec::as_slice)
    }

    pub fn in_group(&self, group: &str) -> &[u32] {
        self.by_group.get(group).map_or(&[], Vec::as_slice)
    }

    pub fn named(&self, name: &str) -> &[u32] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn parent(&self, id: u32) -> Option<u32> {
        self.get(id).parent
    }

    pub fn owner(&self, id: u32) -> Option<u32> {
        self.get(id).owner
    }

    pub fn children(&self, id: u32) -> &[u32] {
        &self.get(id).children
    }

    pub fn child(&self, id: u32, name: &str) -> Option<u32> {
        self.children.get(&(id, name.into())).copied()
    }

    /// What `get_node` finds.
    pub fn at(&self, id: u32, path: &str) -> Option<u32> {
        path.split('/').try_fold(id, |id, step| match (step, step.strip_prefix('%')) {
            (".", _) => Some(id),
            ("..", _) => self.parent(id),
            (_, Some(name)) => [Some(id), self.owner(id)]
                .into_iter()
                .find_map(|owner| self.unique.get(&(owner?, name.into())).copied()),
            _ => self.child(id, step),
        })
    }

    /// What `find_child` finds.
    pub fn below(&self, id: u32, name: &str) -> Option<u32> {
        let (namesakes, range) = (self.namesakes.get(name)?, &self.ranges[id as usize]);
        let number = |node: &u32| self.ranges[*node as usize].start;
        let first = namesakes.get(namesakes.partition_point(|node| number(node) <= range.start))?;
        range.contains(&number(first)).then_some(*first)
    }

    /// What `find_parent` finds.
    pub fn above(&self, id: u32, name: &str) -> Option<u32> {
        std::iter::successors(self.parent(id), |id| self.parent(*id))
            .find(|id| self.get(*id).name == name)
    }
}
