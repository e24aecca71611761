//! The stage in which every node has its type.

use std::borrow::Cow;

use gdts_core_ir::{Member, Module};
use gdts_sema::{Facts, FileId, Program};

use super::Draft;
use crate::Context;

/// A TypeScript tree with a fact for every node. It changes only by [`Self::rewrite_members`], so a
/// rewrite that brings in new values or variables belongs here: all later rules see their types.
pub(super) struct Analyzed<'p, 'a> {
    draft: Draft<'p, 'a>,
    is_rewritten: bool,
}

impl<'p, 'a> Analyzed<'p, 'a> {
    pub fn new(program: &'p Program<'a>, file: FileId, facts: Facts) -> Self {
        Self { draft: Draft::new(program, file, Cow::Owned(facts)), is_rewritten: false }
    }

    /// The positions of the members of the file's class.
    pub fn members(&self) -> Vec<usize> {
        (0..self.draft.tree.class.members.items.len()).collect()
    }

    /// The members for which `rule` says that it changed a type are analyzed again, and returned.
    pub fn rewrite_members(
        &mut self,
        mut positions: Vec<usize>,
        mut rule: impl FnMut(&mut Context, &mut Member) -> bool,
    ) -> Vec<usize> {
        self.draft.run(|context, tree| {
            positions.retain(|position| rule(context, &mut tree.class.members.items[*position]));
        });
        if !positions.is_empty() {
            let Draft { program, file, tree, facts, .. } = &mut self.draft;
            program.reanalyze(*file, tree, &positions, facts.to_mut());
            self.is_rewritten = true;
        }
        positions
    }

    pub fn inspect<T>(&mut self, rules: impl FnOnce(&mut Context, &Module) -> T) -> T {
        self.draft.run(|context, tree| rules(context, tree))
    }

    /// Fixes the facts. From here on a node that replaces another keeps its id, and so the type of
    /// the TypeScript that it stands for; any other new node has none, and no rule may ask for it.
    pub fn freeze(self) -> Draft<'p, 'a> {
        self.draft
    }

    /// The same, for the stages that also ask what Godot will know.
    pub fn freeze_with_godot_view(mut self) -> Draft<'p, 'a> {
        if self.is_rewritten {
            let Draft { program, file, tree, notes, .. } = &mut self.draft;
            notes.godot_view = program.analyze_declarations_as_godot(*file, tree).into();
        }
        self.draft
    }
}
