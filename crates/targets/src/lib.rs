//! Passes over GDScript trees, for what one engine or compiler accepts.
//!
//! Both languages get here as GDScript, so each rule is written once. But for [`versions`], the
//! passes take a program in which every file is GDScript, and see the types that Godot does.

mod callees;
mod errors;
pub mod gdcc;
pub mod nullable;
mod style;
pub mod versions;

use gdts_core_ir::*;
use gdts_sema::{ClassId, Facts, FileId, Program};

/// One script, what Godot knows about it, and what has been found wrong with it.
struct Checker<'p, 'a> {
    program: &'p Program<'a>,
    module: &'a Module,
    file: FileId,
    facts: &'p Facts,
    diagnostics: Vec<Diagnostic>,
}

impl Report for Checker<'_, '_> {
    fn diagnostics(&mut self) -> &mut Vec<Diagnostic> {
        &mut self.diagnostics
    }
}

impl<'a> Checker<'_, 'a> {
    fn methods(&self) -> Vec<(ClassId, &'a Function)> {
        let members = self
            .program
            .classes_in(self.file)
            .flat_map(|class| self.program.class(class).members.values());
        members
            .map(|member| self.program.member(*member))
            .filter_map(|member| Some((member.class, member.function()?)))
            .collect()
    }
}

/// What Godot would reject, the target's own warnings, and with `has_style` the idioms.
/// `facts` are those that Godot has.
pub fn check(program: &Program, file: FileId, facts: &Facts, has_style: bool) -> Vec<Diagnostic> {
    let module = program.file(file).module;
    let mut checker =
        Checker { program, module, file, facts, diagnostics: program.cycles(file, facts) };
    errors::check(&mut checker);
    if program.settings.has_nullable_types {
        nullable::check(&mut checker);
    }
    if has_style {
        style::check(&mut checker);
    }
    checker.diagnostics
}
