//! The nodes that an expression may stand for, in all the scenes that use its script.

use std::cell::RefCell;
use std::rc::Rc;

use gdts_sema::{ClassId, MemberId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Route;
use crate::Wiring;
use crate::document::string;
use crate::shape::{Script, Shape};
use crate::tree::{Spot, Walk};

/// A field's value may be another field's, in a cycle too.
const MOST_FIELDS: usize = 3;

/// Any script may hold an instance of any class, so one that serves more scenes or has more
/// subclasses is not followed into them from outside.
const MOST_INSTANCES: usize = 100;

/// Where a path first led nowhere.
#[derive(Clone)]
pub struct Miss {
    pub from: Spot,
    pub at: Spot,
    /// Among the segments of the path.
    pub position: usize,
}

#[derive(Clone, Default)]
pub struct Reach {
    pub spots: Vec<Spot>,
    /// It may be something that no scene shows.
    pub is_open: bool,
    pub miss: Option<Miss>,
}

impl Reach {
    fn open() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    fn at(spots: Vec<Spot>) -> Self {
        Self { is_open: spots.is_empty(), spots, miss: None }
    }

    fn absorb(&mut self, other: Self) {
        self.spots.extend(other.spots);
        self.is_open |= other.is_open;
        self.miss = self.miss.take().or(other.miss);
    }

    /// The nodes, if there are some and they are all that it can be.
    pub fn known(&self) -> Option<&[Spot]> {
        (!self.is_open && !self.spots.is_empty()).then_some(&self.spots)
    }
}

type Table<Value> = RefCell<FxHashMap<(Option<ClassId>, Route), Rc<Value>>>;

/// A script that serves many scenes is followed through them once for each route.
#[derive(Default)]
pub struct Memory {
    reaches: Table<Reach>,
    shapes: Table<Vec<Shape>>,
}

fn remembered<Value>(
    table: &Table<Value>,
    class: ClassId,
    route: &Route,
    work_out: impl FnOnce() -> Value,
) -> Rc<Value> {
    let mut start = route;
    while let Route::Path(from, _) | Route::Owner(from) | Route::Field(from, _) = start {
        start = from;
    }
    let key = ((*start == Route::This).then_some(class), route.clone());
    let known = table.borrow().get(&key).cloned();
    known.unwrap_or_else(|| {
        let value = Rc::new(work_out());
        table.borrow_mut().insert(key, value.clone());
        value
    })
}

impl Wiring<'_> {
    /// For a route in the code of `class`.
    pub(crate) fn reach(&self, class: ClassId, route: &Route) -> Rc<Reach> {
        remembered(&self.memory.reaches, class, route, || {
            let mut reach = self.follow(route, &|| self.placed(class), 0);
            let mut seen = FxHashSet::default();
            reach.spots.retain(|spot| seen.insert(spot.clone()));
            reach
        })
    }

    fn is_everywhere(&self, class: ClassId) -> bool {
        let placed = self.placements.get(&class).map_or(0, Vec::len);
        placed.max(self.program.family(class).len()) > MOST_INSTANCES
    }

    fn placed(&self, class: ClassId) -> Reach {
        Reach::at(self.placements.get(&class).cloned().unwrap_or_default())
    }

    fn follow(&self, route: &Route, this: &dyn Fn() -> Reach, fields: usize) -> Reach {
        let from_each = |from: &Route, step: &dyn Fn(&Spot) -> Reach| {
            let start = self.follow(from, this, fields);
            let mut reach = Reach { is_open: start.known().is_none(), ..Reach::default() };
            start.spots.iter().for_each(|spot| reach.absorb(step(spot)));
            reach
        };
        match route {
            Route::This => this(),
            Route::Instance(class) if !self.is_everywhere(*class) => self.placed(*class),
            Route::Root(path) => {
                Reach::at(Vec::from_iter(self.files.position(path).map(Spot::root)))
            }
            Route::Path(from, path) if **from == Route::Window => self.below_window(path),
            Route::Path(from, path) => from_each(from, &|spot| self.along(spot, path)),
            Route::Owner(from) => {
                from_each(from, &|spot| Reach::at(Vec::from_iter(self.files.owner(spot))))
            }
            Route::Field(from, field) if fields < MOST_FIELDS => {
                from_each(from, &|spot| self.field(spot, *field, fields + 1))
            }
            _ => Reach::open(),
        }
    }

    /// The scenes whose root may be the child of `/root` with this name. `None` for no such child.
    pub(crate) fn top_scenes(&self, name: &str) -> Option<Vec<usize>> {
        match self.files.autoloads.get(name) {
            Some(file) => {
                Some(Vec::from_iter(file.as_ref().and_then(|file| self.files.position(file))))
            }
            None => self.files.roots.get(name).cloned(),
        }
    }

    fn below_window(&self, path: &str) -> Reach {
        let (name, rest) = path.split_once('/').unwrap_or((path, ""));
        let scenes = self.top_scenes(name).unwrap_or_default();
        let mut reach = Reach { is_open: scenes.is_empty(), ..Reach::default() };
        scenes.into_iter().for_each(|scene| reach.absorb(self.along(&Spot::root(scene), rest)));
        reach.miss.iter_mut().for_each(|miss| miss.position += 1);
        reach
    }

    /// What a path finds in the node's own scene, or else in those around it, which may add nodes.
    pub(crate) fn along(&self, from: &Spot, path: &str) -> Reach {
        if path.starts_with('/') {
            return Reach::open();
        }
        if let Walk::Found(spot) = self.files.walk(from, path) {
            return Reach::at(vec![spot]);
        }
        let mut reach = Reach::default();
        for from in self.files.surroundings(from) {
            match self.files.walk(&from, path) {
                Walk::Found(spot) => reach.spots.push(spot),
                Walk::Open => reach.is_open = true,
                Walk::Outside => {
                    reach.is_open |= self.is_loaded(from.scene)
                        || !self.files.instances.contains_key(&from.scene);
                }
                Walk::Missing(at, position) => {
                    if reach.miss.as_ref().is_none_or(|miss| miss.position < position) {
                        reach.miss = Some(Miss { from, at, position });
                    }
                }
            }
        }
        reach
    }

    /// What the scene stores in a field, and all that code gives it.
    fn field(&self, holder: &Spot, field: MemberId, fields: usize) -> Reach {
        let (name, run_time) = (self.program.member(field).name.as_str(), self.run_time());
        let mut reach = Reach { is_open: run_time.assigned.contains(name), ..Reach::default() };
        for route in run_time.fields.get(&field).into_iter().flatten() {
            if !reach.is_open {
                reach.absorb(self.follow(route, &|| Reach::at(vec![holder.clone()]), fields));
            }
        }
        if self.has_annotation(field, "export") {
            let stored =
                self.files.stored(holder, name).filter(|(_, value)| value.starts_with("NodePath("));
            let path = stored.and_then(|(_, value)| string(value));
            reach.absorb(path.map_or_else(Reach::open, |path| self.along(holder, &path)));
        }
        Reach { is_open: reach.known().is_none(), miss: None, ..reach }
    }

    /// All that a node is, in its scene and in those around it.
    pub(crate) fn node_shapes(&self, spots: &[Spot]) -> Vec<Shape> {
        let mut seen = FxHashSet::default();
        let everywhere = spots.iter().flat_map(|spot| self.files.surroundings(spot));
        everywhere.map(|spot| self.node_shape(&spot)).filter(|shape| seen.insert(*shape)).collect()
    }

    /// All that the object can be; nothing if that is not known.
    pub(crate) fn shapes(&self, class: ClassId, route: &Route) -> Rc<Vec<Shape>> {
        remembered(&self.memory.shapes, class, route, || match route {
            Route::This => self.family_shapes(class),
            Route::Instance(class) if self.is_everywhere(*class) => {
                let own = self.instance_shape(*class);
                vec![own, Shape::at_least(own.class)]
            }
            Route::Instance(class) => self.family_shapes(*class),
            _ => match (self.reach(class, route).known(), self.autoload_script(route)) {
                (Some(spots), _) => self.node_shapes(spots),
                (None, Some(Script::Known(class))) => vec![self.instance_shape(class)],
                _ => Vec::new(),
            },
        })
    }

    fn autoload_script(&self, route: &Route) -> Option<Script> {
        let Route::Path(from, name) = route else { return None };
        let file = self.files.autoloads.get(name).filter(|_| **from == Route::Window)?;
        Some(self.script_in(file.as_deref()))
    }

    /// A script that extends `Node` may be on a node of any class.
    fn family_shapes(&self, class: ClassId) -> Vec<Shape> {
        let spots = self.placements.get(&class).map_or([].as_slice(), Vec::as_slice);
        let mut family = self.program.family(class).to_vec();
        family.sort_unstable();
        let family = family.iter().map(|class| {
            let shape = self.instance_shape(*class);
            Shape { is_exact: !spots.is_empty() || !self.extends(shape.class, "Node"), ..shape }
        });
        let mut seen = FxHashSet::default();
        let placed = spots.iter().map(|spot| self.node_shape(spot));
        family.chain(placed).filter(|shape| seen.insert(*shape)).collect()
    }
}
