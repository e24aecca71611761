//! Which of the instances in a scene are written out, node by node.
//!
//! Instances within instances multiply, so a few small files can stand for millions of nodes.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Program;

/// How deep scenes may be instanced within each other.
pub const DEEPEST_INSTANCE: usize = 12;

/// How many nodes the instances within instances may have, for each that the files declare.
const MOST_GROWTH: usize = 32;

/// What each scene instances.
pub struct Instances<'a>(FxHashMap<&'a str, Parts<'a>>);

struct Parts<'a> {
    nodes: usize,
    /// With how often.
    instanced: BTreeMap<&'a str, usize>,
}

/// For one scene. Of any other instance in it, only the root is known.
#[derive(Default)]
pub struct Unfolding<'a>(FxHashSet<(&'a str, usize)>);

impl Unfolding<'_> {
    /// The scene itself has the depth 0.
    pub fn has(&self, scene: &str, depth: usize) -> bool {
        self.0.contains(&(scene, depth))
    }
}

impl<'a> Instances<'a> {
    pub fn of(program: &Program<'a>) -> Self {
        // Godot loads none of a cycle.
        let cyclic = FxHashSet::from_iter(program.cyclic_scenes());
        let parts = program.settings.scenes.iter().filter_map(|(path, scene)| {
            let mut parts =
                Parts { nodes: scene.as_ref()?.nodes.len(), instanced: BTreeMap::new() };
            for source in program.instanced_by(path).filter(|source| !cyclic.contains(source)) {
                *parts.instanced.entry(source).or_default() += 1;
            }
            Some((path.as_str(), parts))
        });
        Self(parts.collect())
    }

    /// Goes level by level. In each, the scenes with the fewest copies come first.
    pub fn unfolding(&self, scene: &'a str) -> Unfolding<'a> {
        let (mut unfolding, mut seen) = (Unfolding::default(), FxHashSet::default());
        let (mut level, mut allowance) = (BTreeMap::from([(scene, 1_usize)]), 0_usize);
        for depth in 0..DEEPEST_INSTANCE {
            let mut scenes = Vec::from_iter(std::mem::take(&mut level));
            scenes.sort_by_key(|(_, copies)| *copies);
            for (scene, copies) in scenes {
                let Some(Parts { nodes, instanced }) = self.0.get(scene) else { continue };
                if seen.insert(scene) {
                    allowance += MOST_GROWTH * nodes;
                }
                let cost = if depth > 1 { copies.saturating_mul(*nodes) } else { 0 };
                let Some(left) = allowance.checked_sub(cost) else { continue };
                allowance = left;
                unfolding.0.insert((scene, depth));
                for (inner, count) in instanced {
                    let total = level.entry(inner).or_default();
                    *total = total.saturating_add(copies.saturating_mul(*count));
                }
            }
        }
        unfolding
    }
}

impl<'a> Program<'a> {
    /// The scene of each instance that the scene at `path` declares.
    pub(crate) fn instanced_by(&self, path: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let settings = self.settings;
        let nodes = settings.scenes.get(path).into_iter().flatten().flat_map(|scene| &scene.nodes);
        let sources = nodes.filter_map(move |node| settings.locate(path, node.instance.as_ref()?));
        sources.filter_map(move |source| Some(settings.scenes.get_key_value(&source)?.0.as_str()))
    }
}
