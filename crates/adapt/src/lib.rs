//! The rewrites between GDScript's meaning and TypeScript's. Each module holds one rule, in both
//! directions.
//!
//! Raising has two steps. [`raise`] turns a GDScript tree into a TypeScript one. [`protect`] then
//! looks at that tree with the very facts that [`lower`] will have, and marks each place where
//! lowering would otherwise take GDScript's meaning for TypeScript's.

mod annotations;
mod calls;
mod captures;
mod checker;
mod choices;
mod comments;
mod constructors;
mod declarations;
mod dictionaries;
mod equivalence;
mod evidence;
mod flows;
mod hazards;
mod locals;
mod logic;
mod loops;
mod matching;
mod operators;
mod order;
mod references;
mod style;
mod types;
mod walk;

use std::cell::{OnceCell, RefCell};

use gdts_core_ir::*;
use gdts_project::{Configuration, Style};
use gdts_sema::{Facts, FileId, Program, Symbol};

pub use equivalence::difference;
pub use references::Usage;
pub use style::simplify;

/// A downcast brings in new types, so the last rounds of escapes use only `any`, which needs no more.
const DOWNCAST_ROUNDS: usize = 2;
const LOOSENING_ROUNDS: usize = 2;

/// One file, what is known about it, and what has been found wrong with it.
struct Context<'p, 'a> {
    program: &'p Program<'a>,
    file: FileId,
    facts: &'p Facts,
    diagnostics: Vec<Diagnostic>,
    is_library: bool,
    static_facts: OnceCell<Facts>,
    names: RefCell<Option<locals::Names>>,
}

impl<'p, 'a> Context<'p, 'a> {
    fn new(program: &'p Program<'a>, file: FileId, facts: &'p Facts) -> Self {
        Self {
            program,
            file,
            facts,
            diagnostics: Vec::new(),
            is_library: false,
            static_facts: OnceCell::new(),
            names: RefCell::default(),
        }
    }

    /// What Godot will know of the declarations and the divisions in the file's own tree.
    fn static_facts(&self) -> &Facts {
        self.static_facts.get_or_init(|| {
            self.program
                .analyze_declarations_as_godot(self.file, self.program.file(self.file).module)
        })
    }

    /// A name for a new local, which nothing else in the file has.
    fn fresh_name(&self, wanted: &str) -> Name {
        let in_file = || locals::Names::of(self.program.file(self.file).module);
        self.names.borrow_mut().get_or_insert_with(in_file).fresh(wanted)
    }

    fn report(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) {
        self.diagnostics.push(Diagnostic::new(code, span, message, hint));
    }

    /// Gives the last diagnostic a fix.
    fn offer(&mut self, title: &'static str, edits: &[(Span, &str)]) {
        self.diagnostics.last_mut().into_iter().for_each(|last| last.offer(title, edits));
    }

    /// The declaration of the local, or of the field of this file, that an expression names.
    fn declaration(&self, expression: &Expression) -> Option<NodeId> {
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

    fn finish(mut self, mut module: Module) -> (Module, Vec<Diagnostic>) {
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        self.diagnostics.dedup();
        module.number_nodes();
        (module, self.diagnostics)
    }
}

/// `facts` are those of the file's GDScript tree, and `usage` covers the whole program.
pub fn raise(
    program: &Program,
    file: FileId,
    facts: &Facts,
    usage: &Usage,
) -> (Module, Vec<Diagnostic>) {
    raise_with(program, file, facts, usage, None)
}

/// Raises a script to match TypeScript that already exists for it, in its habits and its class's name.
pub fn raise_beside(
    program: &Program,
    file: FileId,
    existing: &Module,
) -> (Module, Vec<Diagnostic>) {
    let facts = program.facts(file);
    let usage = Usage::of(program, file, &facts);
    let (mut module, diagnostics) =
        raise_with(program, file, &facts, &usage, Some(existing.habits));
    if let (Some(given), Some(kept)) = (module.class.name.clone(), &existing.class.name)
        && names::gdscript_class_name(&given) == names::gdscript_class_name(kept)
    {
        let rename = |name: &mut Name| {
            if *name == given {
                name.clone_from(kept)
            }
        };
        walk::expressions(&mut module, |part| {
            if let ExpressionKind::Name(name) = &mut part.kind {
                rename(name)
            }
        });
        walk::written_types(&mut module, |written| {
            if let TypeKind::Named { path, .. } = &mut written.kind {
                path.iter_mut().take(1).for_each(rename)
            }
        });
        module.class.name = Some(kept.clone());
    }
    (module, diagnostics)
}

fn raise_with(
    program: &Program,
    file: FileId,
    facts: &Facts,
    usage: &Usage,
    habits: Option<Habits>,
) -> (Module, Vec<Diagnostic>) {
    let mut module = program.file(file).module.clone();
    let mut context = Context::new(program, file, facts);
    context.diagnostics = program.cycles(file, facts);
    module.habits = habits.unwrap_or_else(|| declarations::habits(&mut module));
    comments::raise(&mut module);
    annotations::raise(&mut module);
    references::raise(&mut context, &mut module, usage);
    locals::raise(&context, &mut module);
    let assignments = evidence::Assignments::of(&context, &mut module);
    evidence::raise(&context, &mut module, &assignments);
    declarations::raise(&context, &mut module, &assignments);
    types::raise(&mut module);
    constructors::raise(&context, &mut module);
    order::raise(&mut module);
    context.finish(module)
}

/// In `program`, the file and all that are migrated with it have their raised trees.
pub fn protect(program: &Program, file: FileId) -> Module {
    let mut module = program.file(file).module.clone();
    let mut facts = program.facts(file);
    let all: Vec<_> = (0..module.class.members.items.len()).collect();
    let mut change = |positions: &[usize], rule: &dyn Fn(&Context, &mut Member) -> bool| {
        let (context, members) =
            (Context::new(program, file, &facts), &mut module.class.members.items);
        let changed: Vec<_> = positions
            .iter()
            .copied()
            .filter(|position| rule(&context, &mut members[*position]))
            .collect();
        program.reanalyze(file, &mut module, &changed, &mut facts);
        changed
    };
    change(&all, &dictionaries::protect);
    // An escape changes the types of what is computed from it, which may then need one too.
    (0..DOWNCAST_ROUNDS + LOOSENING_ROUNDS).fold(all, |unsettled, round| {
        change(&unsettled, &|context, member| {
            matching::protect(context, member)
                | choices::protect(context, member)
                | checker::protect(context, member, round < DOWNCAST_ROUNDS)
        })
    });
    let context = Context::new(program, file, &facts);
    declarations::protect(&context, &mut module);
    captures::protect(&context, &mut module);
    hazards::protect(&context, &mut module);
    flows::protect(&context, &mut module);
    calls::protect(&context, &mut module);
    calls::shorten_lambdas(&context, &mut module);
    operators::protect(&context, &mut module);
    logic::protect(&context, &mut module);
    module
}

/// The GDScript tree of a TypeScript file with these facts. It is only right if no diagnostic is an error.
pub fn lower(
    program: &Program,
    file: FileId,
    facts: &Facts,
    configuration: &Configuration,
) -> (Module, Vec<Diagnostic>) {
    let mut module = program.file(file).module.clone();
    let mut context = Context::new(program, file, facts);
    context.diagnostics = program.cycles(file, facts);
    let style = configuration.style;
    context.is_library = configuration.is_library;

    let shared = captures::shared(&context, &module);
    hazards::lower(&mut context, &mut module);
    let needed_types = flows::lower(&mut context, &mut module);
    checker::lower(&context, &mut module);
    constructors::lower(&context, &mut module);
    matching::lower(&mut context, &mut module);
    logic::lower(&mut context, &mut module);
    calls::lower(&context, &mut module);
    choices::lower(&context, &mut module);
    dictionaries::lower(&mut context, &mut module);
    operators::lower(&mut context, &mut module, style);
    declarations::lower(&mut context, &mut module, needed_types);
    types::lower_targets(&mut context, &mut module);
    annotations::lower(&mut module);
    order::lower(&mut context, &mut module, style);
    references::lower(&mut context, &mut module, style);
    types::drop_assertions(&mut module);
    loops::lower(&context, &mut module, &shared);
    captures::lower(&context, &mut module, &shared);
    locals::lower(&context, &mut module);
    let (mut module, diagnostics) = context.finish(module);
    match style {
        Style::Explicit => style::spell_out(&mut module),
        Style::Idiomatic => simplify(program, file, &mut module),
    }
    (module, diagnostics)
}
