//! Finds, for each node of the draft of the built script, what the user wrote for it.

use std::collections::{HashMap, HashSet};

use gdts_core_ir::Span;

use super::outline::{Id, Kind, Outline, comment_rows};
use crate::pull::align;

pub struct Twins {
    /// By the node of the draft.
    pub twins: Vec<Option<Id>>,
    /// For a statement that a build makes up, the statement that it is made from.
    pub homes: HashMap<Id, Id>,
}

struct Search<'a> {
    old: &'a Outline<'a>,
    own: &'a Outline<'a>,
    found: Twins,
    claimed: HashSet<Id>,
}

/// `origin` gives the place in `own` that a statement of `old` was built from.
pub fn twins(old: &Outline, own: &Outline, origin: impl Fn(Id) -> Option<Span>) -> Twins {
    let found = Twins { twins: vec![None; old.nodes.len()], homes: HashMap::new() };
    let mut search = Search { old, own, found, claimed: HashSet::new() };
    search.link(0, 0);
    search.members();
    search.statements(origin);
    (0..old.nodes.len()).for_each(|id| search.children(id));
    search.stray_comments();
    search.found
}

fn said(outline: &Outline, comment: Id) -> String {
    comment_rows(outline.written(comment)).collect::<String>().replace(['\\', ' '], "")
}

impl Search<'_> {
    fn link(&mut self, id: Id, twin: Id) {
        self.found.twins[id] = Some(twin);
        self.claimed.insert(twin);
    }

    fn members(&mut self) {
        let nodes = self.own.nodes.iter().enumerate().rev();
        let paths: HashMap<_, _> = nodes.map(|(id, node)| (node.path.as_str(), id)).collect();
        for (id, node) in
            self.old.nodes.iter().enumerate().filter(|(_, node)| !node.path.is_empty())
        {
            paths.get(node.path.as_str()).into_iter().for_each(|twin| self.link(id, *twin));
        }
    }

    fn statements(&mut self, origin: impl Fn(Id) -> Option<Span>) {
        let (old, own) = (self.old, self.own);
        let statements = |outline: &Outline| {
            outline
                .descendants(0)
                .filter(|id| outline[*id].kind == Kind::Statement)
                .collect::<Vec<_>>()
        };
        let spans: HashMap<_, _> =
            statements(own).into_iter().map(|id| (own[id].span, id)).collect();
        let homes =
            statements(old).into_iter().filter_map(|id| Some((id, *spans.get(&origin(id)?)?)));
        self.found.homes = homes.collect();
        // Of the `if` that `a && b()` builds to, only the whole is that statement.
        let homes = &self.found.homes;
        let is_outermost = |(id, home): &(Id, Id)| {
            old.ancestors(*id).skip(1).all(|outer| homes.get(&outer) != Some(home))
        };
        let outermost: Vec<_> =
            homes.iter().map(|(id, home)| (*id, *home)).filter(is_outermost).collect();
        let mut counts = HashMap::<Id, usize>::new();
        outermost.iter().for_each(|(_, home)| *counts.entry(*home).or_default() += 1);
        for (id, home) in outermost {
            let is_in_head = own.listed_in(home).is_none();
            if counts[&home] == 1 || is_in_head || old[id].is_related(&own[home]) {
                self.link(id, home);
            }
        }
    }

    fn children(&mut self, id: Id) {
        let (old, own) = (self.old, self.own);
        if old[id].form().is_some() && self.found.twins[id].is_none() {
            let lines = old[id].children.iter().filter_map(|child| self.found.twins[*child]);
            let list = lines.map(|line| own[line].parent).find(|list| own[*list].form().is_some());
            list.into_iter().for_each(|list| self.link(id, list));
        }
        let Some(twin) = self.found.twins[id] else { return };
        let is_free = |child: &&Id| {
            self.found.twins[**child].is_none() && !self.found.homes.contains_key(*child)
        };
        let left: Vec<_> = old[id].children.iter().filter(is_free).copied().collect();
        if !old[id].resembles(&own[twin]) {
            return left.into_iter().for_each(|child| self.seek(child, twin));
        }
        let is_list = old[id].form().is_some();
        let is_open = |child: &&Id| {
            !(self.claimed.contains(*child) || is_list && own[**child].kind == Kind::Token)
        };
        let open: Vec<_> = own[twin].children.iter().filter(is_open).copied().collect();
        let likeness = |one: usize, other: usize| {
            let (node, other_node) = (&old[left[one]], &own[open[other]]);
            let texts = [old.written(left[one]), own.written(open[other])];
            match node.kind {
                Kind::Comment => u32::from(
                    other_node.kind == Kind::Comment
                        && said(old, left[one]) == said(own, open[other]),
                ),
                Kind::Token => {
                    u32::from(other_node.kind == Kind::Token && is_respelling(texts[0], texts[1]))
                }
                Kind::List(_) => 200 * u32::from(other_node.form().is_some()),
                _ if node.kind != other_node.kind => 0,
                _ => {
                    1 + 50 * u32::from(node.resembles(other_node))
                        + align::shared_words(texts[0], texts[1])
                }
            }
        };
        let hashes = |outline: &Outline, ids: &[Id]| {
            ids.iter().map(|id| outline[*id].hash).collect::<Vec<_>>()
        };
        for (one, other) in align::pairs(&hashes(old, &left), &hashes(own, &open), likeness) {
            self.link(left[one], open[other]);
        }
        for child in left.into_iter().filter(|_| !is_list) {
            if self.found.twins[child].is_none() {
                self.seek(child, twin);
            }
        }
    }

    /// Looks for a node's parts in TypeScript of another build, such as a template or a `for (;;)`.
    fn seek(&mut self, id: Id, within: Id) {
        let (old, own) = (self.old, self.own);
        let is_list = old[id].form().is_some();
        if !is_list && !matches!(old[id].kind, Kind::Expression | Kind::Part) {
            return;
        }
        let is_twin = |other: &Id| {
            let is_alike = if is_list {
                own[*other].form().is_some()
            } else {
                own[*other].hash == old[id].hash
            };
            is_alike && (*other == within && !is_list || !self.claimed.contains(other))
        };
        match own.head(within).find(is_twin) {
            Some(twin) => self.link(id, twin),
            None if is_list => {}
            None => old[id].children.iter().for_each(|child| self.seek(*child, within)),
        }
    }

    /// A build moves the comments that GDScript has no room for.
    fn stray_comments(&mut self) {
        let (old, own) = (self.old, self.own);
        let mut strays = HashMap::<_, Vec<_>>::new();
        for id in own
            .descendants(0)
            .filter(|id| own[*id].kind == Kind::Comment && !self.claimed.contains(id))
        {
            strays.entry(said(own, id)).or_default().push(id);
        }
        for id in old.descendants(0).filter(|id| old[*id].kind == Kind::Comment) {
            if self.found.twins[id].is_some() {
                continue;
            }
            let Some(candidates) = strays.get_mut(&said(old, id)) else { continue };
            let mut around = old.ancestors(id).filter_map(|outer| self.found.twins[outer]);
            let nearest = around.find_map(|outer| {
                let first = candidates.partition_point(|candidate| *candidate < outer);
                candidates
                    .get(first)
                    .filter(|candidate| **candidate < own[outer].end)
                    .map(|_| first)
            });
            self.found.twins[id] = nearest.map(|position| candidates.remove(position));
        }
    }
}

fn is_respelling(draft: &str, own: &str) -> bool {
    matches!((draft, own), ("let", "const") | ("===", "==") | ("!==", "!=") | ("exports", "export"))
        || draft.trim_end_matches('$') == own.trim_end_matches('$')
}
