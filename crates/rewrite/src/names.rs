//! Names for new variables and methods.

use gdts_core_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Hands out names that hide nothing that the code around them uses.
#[derive(Default)]
pub struct Names {
    members: FxHashSet<Name>,
    taken: FxHashSet<Name>,
    /// The last number that was put after each wanted name.
    numbers: Option<FxHashMap<Name, usize>>,
}

impl Names {
    /// Each name is new in the whole file.
    pub fn for_file(module: &Module) -> Self {
        let mut names = Self::default().counted();
        names.take_all_in(module);
        names
    }

    /// Each name is no member's, and is new in the member that was entered last.
    pub fn for_members(module: &Module) -> Self {
        let mut names = Self::default();
        each::members(module, |member| names.members.extend(member.name().cloned()));
        names
    }

    /// Puts the numbers after each name in order, at the cost of remembering them.
    pub fn counted(self) -> Self {
        Self { numbers: Some(FxHashMap::default()), ..self }
    }

    pub fn enter(&mut self, member: &Member) {
        self.numbers.iter_mut().for_each(FxHashMap::clear);
        self.taken.clear();
        self.take_all_in(member);
    }

    fn take_all_in(&mut self, tree: &impl each::Tree) {
        each::variables(tree, |variable| {
            self.taken.extend([names::unescape(&variable.name).into()])
        });
        each::expressions(tree, |expression| self.taken.extend(expression.as_name().cloned()));
    }

    pub fn fresh(&mut self, wanted: &str) -> Name {
        let numbered = |number: usize| match number {
            1 => Name::from(wanted),
            _ => format!("{wanted}_{number}").into(),
        };
        // Skipping the numbers that are likely taken keeps a long function linear.
        let first = match &self.numbers {
            Some(numbers) => numbers.get(wanted).map_or(1, |last| last + 1),
            None if [1, 9].iter().all(|number| self.is_used(&numbered(*number))) => {
                self.taken.len()
            }
            None => 1,
        };
        let number = (first..).find(|number| !self.is_used(&numbered(*number))).unwrap_or(first);
        self.numbers.iter_mut().for_each(|numbers| numbers.extend([(wanted.into(), number)]));
        self.taken.insert(numbered(number));
        numbered(number)
    }

    /// The same, where `is_free` knows of more names to keep clear of.
    pub fn fresh_where(&mut self, wanted: &str, is_free: impl Fn(&str) -> bool) -> Name {
        std::iter::repeat_with(|| self.fresh(wanted)).find(|name| is_free(name)).unwrap_or_default()
    }

    pub fn fresh_member(&mut self, wanted: &str) -> Name {
        let name = self.fresh(wanted);
        self.members.insert(name.clone());
        name
    }

    fn is_used(&self, name: &Name) -> bool {
        names::is_gdscript_keyword(name) || self.members.contains(name) || self.taken.contains(name)
    }
}
