//! The order in which the rules run.
//!
//! Raising has two steps. [`raise`] turns a GDScript tree into a TypeScript one. [`protect`] then
//! looks at that tree with the very facts that [`lower`] will have, and marks each place where
//! lowering would otherwise take GDScript's meaning for TypeScript's.

mod analyzed;
mod arrange;
mod lower;
mod protect;
mod raise;

use std::borrow::Cow;

use gdts_core_ir::{Diagnostic, Module};
use gdts_sema::{Facts, FileId, Program};

use crate::context::{Context, Notes};

pub use arrange::arrange;
pub use lower::lower;
pub use protect::protect;
pub use raise::{raise, raise_beside};

/// One file on its way through the stages. Each stage's type wraps it.
struct Draft<'p, 'a> {
    program: &'p Program<'a>,
    file: FileId,
    tree: Module,
    facts: Cow<'p, Facts>,
    notes: Notes,
}

impl<'p, 'a> Draft<'p, 'a> {
    /// `facts` are those of the file's own tree.
    fn new(program: &'p Program<'a>, file: FileId, facts: Cow<'p, Facts>) -> Self {
        let tree = program.file(file).module.clone();
        Self { program, file, tree, facts, notes: Notes::default() }
    }

    fn run<T>(&mut self, rules: impl FnOnce(&mut Context, &mut Module) -> T) -> T {
        let notes = std::mem::take(&mut self.notes);
        let mut context = Context { notes, ..Context::new(self.program, self.file, &self.facts) };
        let result = rules(&mut context, &mut self.tree);
        self.notes = context.notes;
        result
    }

    /// The tree, numbered anew, and the diagnostics in the order of the source.
    fn finish(self) -> (Module, Vec<Diagnostic>) {
        let Self { mut tree, notes: Notes { mut diagnostics, .. }, .. } = self;
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        diagnostics.dedup();
        tree.number_nodes();
        (tree, diagnostics)
    }
}
