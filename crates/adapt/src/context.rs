//! What a rule may know about the file that it works on.

use std::cell::{OnceCell, RefCell};

use gdts_core_ir::*;
use gdts_godot_api::since::TYPED_DICTIONARIES;
use gdts_rewrite::Names;
use gdts_sema::{Facts, FileId, Program, Symbol, Ty};
use rustc_hash::FxHashSet;

pub struct Context<'p, 'a> {
    pub program: &'p Program<'a>,
    pub file: FileId,
    pub facts: &'p Facts,
    pub notes: Notes,
}

/// What one stage hands on to the next, beside the tree.
#[derive(Default)]
pub struct Notes {
    pub diagnostics: Vec<Diagnostic>,
    /// Worked out from the program's own tree when first asked for, unless a stage has set it.
    pub godot_view: OnceCell<Facts>,
    /// The `length`s that stay the same while the loop that they end runs.
    pub steady_lengths: FxHashSet<NodeId>,
    names: RefCell<Option<Names>>,
    added: RefCell<FxHashSet<Name>>,
}

impl<'p, 'a> Context<'p, 'a> {
    pub fn new(program: &'p Program<'a>, file: FileId, facts: &'p Facts) -> Self {
        Self { program, file, facts, notes: Notes::default() }
    }

    /// What Godot will know of the file's declarations and divisions.
    pub fn static_facts(&self) -> &Facts {
        self.notes.godot_view.get_or_init(|| {
            self.program
                .analyze_declarations_as_godot(self.file, self.program.file(self.file).module)
        })
    }

    /// Whether the project has turned on one of the warnings that Godot has off.
    pub fn warns_of(&self, warning: &str) -> bool {
        self.program.settings.warning_levels.get(warning).is_some_and(|level| *level > 0)
    }

    /// Whether the project's Godot can hold a container to this type's elements.
    pub fn types_elements(&self, ty: &Ty) -> bool {
        ty.has_element_type()
            && (matches!(ty, Ty::Array(_))
                || self.program.api.minor_version() >= TYPED_DICTIONARIES)
    }

    /// A name for a new local, which nothing else in the file has.
    pub fn fresh_name(&self, wanted: &str) -> Name {
        let in_file = || Names::for_file(self.program.file(self.file).module);
        self.note_fresh(self.notes.names.borrow_mut().get_or_insert_with(in_file).fresh(wanted))
    }

    pub fn note_fresh(&self, name: Name) -> Name {
        self.notes.added.borrow_mut().insert(name.clone());
        name
    }

    /// Whether [`Self::fresh_name`] gave this name.
    pub fn is_fresh(&self, name: &Name) -> bool {
        self.notes.added.borrow().contains(name)
    }

    /// The declaration of the local, or of the field of this file, that an expression names.
    pub fn declaration(&self, expression: &Expression) -> Option<NodeId> {
        let program = self.program;
        match self.facts.symbol(expression) {
            Symbol::Local(local) => Some(local),
            Symbol::Member(member)
                if program.class(program.member(member).class).file == self.file =>
            {
                Some(program.member(member).field()?.variable.id)
            }
            _ => None,
        }
    }
}

impl Report for Context<'_, '_> {
    fn diagnostics(&mut self) -> &mut Vec<Diagnostic> {
        &mut self.notes.diagnostics
    }
}
