//! Rewrites a script into the subset that the GDCC compiler takes.
//!
//! Each pass rewrites what it can faithfully, and leaves the rest. `remains` then reports whatever
//! is left that the subset lacks, so no construct gets through unannounced.

mod constants;
mod constructors;
mod conversions;
mod declarations;
mod defaults;
mod hoisting;
mod loops;
mod matching;
mod reflection;
mod remains;
mod shorthands;
mod spelling;

use std::sync::OnceLock;

use gdts_core_ir::*;
use gdts_project::Restriction;
use gdts_rewrite::Names;
use gdts_sema::{ClassId, Facts, FileId, Program};

/// How a file stands to the module that GDCC compiles.
#[derive(Clone, Copy, PartialEq)]
pub enum Membership {
    Converted,
    /// It is not converted now, but may be by itself.
    Possible,
    Outside,
}

/// What the conversions of a project's files share.
pub struct Compilation<'p, 'a> {
    program: &'p Program<'a>,
    members: Vec<Membership>,
    allowed: Vec<Restriction>,
    facts: Vec<OnceLock<Facts>>,
    uses: OnceLock<reflection::Uses>,
}

impl<'p, 'a> Compilation<'p, 'a> {
    pub fn new(
        program: &'p Program<'a>,
        members: Vec<Membership>,
        allowed: &[Restriction],
    ) -> Self {
        let facts = members.iter().map(|_| OnceLock::new()).collect();
        Self { program, members, allowed: allowed.to_vec(), facts, uses: OnceLock::new() }
    }

    fn forbids(&self, restriction: Restriction) -> bool {
        !self.allowed.contains(&restriction)
    }

    /// Whether this very node can only be said with statements.
    fn needs_statements(&self, expression: &Expression) -> bool {
        match &expression.kind {
            ExpressionKind::Array(_) => self.forbids(Restriction::ArrayLiteral),
            ExpressionKind::Dictionary { .. } => self.forbids(Restriction::DictionaryLiteral),
            ExpressionKind::Conditional { .. } => self.forbids(Restriction::Ternary),
            ExpressionKind::Cast { value, .. } => {
                self.forbids(Restriction::As) || self.needs_statements(value)
            }
            ExpressionKind::Test { .. } => self.forbids(Restriction::Is),
            ExpressionKind::ReadOnly(_) => true,
            _ => false,
        }
    }

    fn is_converted(&self, class: ClassId) -> bool {
        self.members[self.program.class(class).file] == Membership::Converted
    }

    /// Of a file as it was written.
    fn facts(&self, file: FileId) -> &Facts {
        self.facts[file]
            .get_or_init(|| self.program.analyze_as_godot(file, self.program.file(file).module))
    }

    fn uses(&self) -> &reflection::Uses {
        self.uses.get_or_init(|| reflection::Uses::of(self))
    }

    /// The tree is only right if no diagnostic is an error.
    pub fn convert(&self, file: FileId) -> (Module, Vec<Diagnostic>) {
        let (program, mut module) = (self.program, self.program.file(file).module.clone());
        crate::nullable::drop_marks(program, file, &mut module);
        let mut pass = Pass {
            compilation: self,
            program,
            file,
            names: Names::for_members(&module),
            diagnostics: Vec::new(),
        };
        let written = self.facts(file);
        reflection::check(&mut pass, written);
        declarations::state_types(&mut pass, written, &mut module);
        defaults::fill(&pass, written, &mut module);
        constants::inline(&mut pass, written, &mut module);
        declarations::match_callbacks(&mut pass, written, &mut module);

        // Each of these needs the types of what the one before has made.
        for rewrite in [statements, conversions::convert, hoisting::hoist] {
            module.number_nodes();
            rewrite(&mut pass, &program.analyze_as_godot(file, &module), &mut module);
        }
        constructors::rename(&pass, &mut module);
        loops::add_support(&pass, &mut module);
        module.number_nodes();
        remains::report(&mut pass, &program.analyze_as_godot(file, &module), &module);
        pass.diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        pass.diagnostics.dedup_by_key(|diagnostic| (diagnostic.span, diagnostic.code));
        (module, pass.diagnostics)
    }
}

fn statements(pass: &mut Pass, facts: &Facts, module: &mut Module) {
    shorthands::rewrite(pass, facts, module);
    walk::members(module, |member| {
        if matches!(member.kind, MemberKind::Class(_)) {
            return;
        }
        pass.names.enter(member);
        walk::blocks(member, |block| {
            for statement in std::mem::take(&mut block.items) {
                match statement.kind {
                    StatementKind::For { .. } if pass.forbids(Restriction::For) => {
                        loops::unroll(pass, facts, statement, &mut block.items)
                    }
                    StatementKind::Match(_) if pass.forbids(Restriction::Match) => {
                        matching::unfold(pass, facts, statement, &mut block.items)
                    }
                    _ => block.items.push(statement),
                }
            }
        });
    });
}

/// The conversion of one file.
struct Pass<'c, 'p, 'a> {
    compilation: &'c Compilation<'p, 'a>,
    program: &'p Program<'a>,
    file: FileId,
    names: Names,
    diagnostics: Vec<Diagnostic>,
}

impl Pass<'_, '_, '_> {
    fn forbids(&self, restriction: Restriction) -> bool {
        self.compilation.forbids(restriction)
    }

    fn report(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.diagnostics.push(Diagnostic::new(Code::Gdcc, span, message, hint));
    }
}
