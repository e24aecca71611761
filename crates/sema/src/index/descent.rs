//! The tree of inheritance in a form that answers without a walk through it.
//!
//! The classes are numbered depth first, so a class and all that extend it have one range of numbers.

use std::ops::Range;

use gdts_core_ir::{Name, names};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{ClassId, MemberId, Parent, Program};

pub(super) struct Descent {
    /// The classes, by their numbers.
    pub order: Vec<ClassId>,
    /// By class. The range starts with its own number.
    ranges: Vec<Range<u32>>,
    /// By class: the nearest ancestor that is inside some other class than it is.
    foreign_ancestors: Vec<Option<ClassId>>,
    /// Only for classes that extend a script or that one extends.
    names: FxHashMap<Name, Namesakes>,
}

#[derive(Default)]
struct Namesakes {
    /// In the order of their classes' numbers.
    members: SmallVec<[MemberId; 4]>,
    /// What the classes have from each number on.
    stretches: SmallVec<[(u32, Option<Declared>); 2]>,
}

/// Among the members of one name in a class and its ancestors.
#[derive(Clone, Copy)]
pub(super) struct Declared {
    pub nearest: MemberId,
    pub topmost: MemberId,
}

impl Namesakes {
    fn at(&self, number: u32) -> Option<Declared> {
        let after = self.stretches.partition_point(|(start, _)| *start <= number);
        self.stretches[after.checked_sub(1)?].1
    }
}

enum Step {
    Enter(ClassId),
    Leave(ClassId),
}

impl Descent {
    pub fn of(program: &Program) -> Self {
        let mut descent = Self {
            order: Vec::new(),
            ranges: vec![0..0; program.classes.len()],
            foreign_ancestors: vec![None; program.classes.len()],
            names: FxHashMap::default(),
        };
        let roots = program.classes().filter(|class| program.script_parent(*class).is_none());
        let mut steps: Vec<_> = roots.map(Step::Enter).collect();
        while let Some(step) = steps.pop() {
            match step {
                Step::Enter(class) => {
                    descent.enter(program, class);
                    steps.push(Step::Leave(class));
                    let children = program.class(class).children.iter().rev();
                    steps.extend(children.copied().map(Step::Enter));
                }
                Step::Leave(class) => descent.leave(program, class),
            }
        }
        descent
    }

    fn enter(&mut self, program: &Program, class: ClassId) {
        let number = self.order.len() as u32;
        self.order.push(class);
        self.ranges[class.position()].start = number;
        if let Parent::Script(parent) = program.parent(class) {
            let outer = program.class(parent).outer;
            let is_foreign = outer.is_some() && outer != program.class(class).outer;
            self.foreign_ancestors[class.position()] =
                if is_foreign { Some(parent) } else { self.foreign_ancestor(parent) };
        }
        for (name, member) in shared_members(program, class) {
            let namesakes = self.names.entry(name.clone()).or_default();
            let topmost = namesakes.at(number).map_or(*member, |above| above.topmost);
            namesakes.members.push(*member);
            namesakes.stretches.push((number, Some(Declared { nearest: *member, topmost })));
        }
    }

    fn leave(&mut self, program: &Program, class: ClassId) {
        let end = self.order.len() as u32;
        self.ranges[class.position()].end = end;
        let parent = program.script_parent(class).map(|parent| self.number(parent));
        for (name, _) in shared_members(program, class) {
            if let Some(namesakes) = self.names.get_mut(name) {
                let above = parent.and_then(|parent| namesakes.at(parent));
                namesakes.stretches.push((end, above));
            }
        }
    }

    /// A class's is greater than its ancestors'.
    pub fn number(&self, class: ClassId) -> u32 {
        self.ranges[class.position()].start
    }

    pub fn numbers(&self, base: ClassId) -> Range<u32> {
        self.ranges[base.position()].clone()
    }

    pub fn extends(&self, heir: ClassId, base: ClassId) -> bool {
        self.ranges[base.position()].contains(&self.number(heir))
    }

    pub fn family(&self, base: ClassId) -> &[ClassId] {
        let Range { start, end } = self.ranges[base.position()];
        &self.order[start as usize..end as usize]
    }

    pub fn foreign_ancestor(&self, class: ClassId) -> Option<ClassId> {
        self.foreign_ancestors[class.position()]
    }

    /// `base` must have a subclass.
    pub fn declared(&self, base: ClassId, name: &str) -> Option<Declared> {
        self.names.get(names::unescape(name))?.at(self.number(base))
    }

    pub fn below(&self, program: &Program, base: ClassId, name: &str) -> &[MemberId] {
        let Some(Namesakes { members, .. }) = self.names.get(names::unescape(name)) else {
            return &[];
        };
        let Range { start, end } = self.ranges[base.position()];
        let number = |member: &MemberId| self.number(program.member(*member).class);
        let from = |bound| members.partition_point(|member| number(member) < bound);
        &members[from(start + 1)..from(end)]
    }
}

/// All that a class declares, unless it stands alone.
fn shared_members<'p>(
    program: &'p Program,
    class: ClassId,
) -> impl Iterator<Item = (&'p Name, &'p MemberId)> {
    let is_related = program.has_subclasses(class) || program.script_parent(class).is_some();
    let info = is_related.then(|| program.class(class));
    info.into_iter().flat_map(|info| info.members.iter().chain(&info.top_level))
}
