//! Adds to a raised tree what `tsc` needs, and what keeps lowering from rewriting it.

use std::borrow::Cow;

use gdts_core_ir::Module;
use gdts_sema::{FileId, Program};

use super::analyzed::Analyzed;
use crate::excuses;
use crate::rules::*;

/// A downcast brings in new types, so the last rounds of escapes use only `any`, which needs no more.
const DOWNCAST_ROUNDS: usize = 2;
const LOOSENING_ROUNDS: usize = 2;

/// In `program`, the file and all that are migrated with it have their raised trees.
pub fn protect(program: &Program, file: FileId) -> Module {
    let mut analyzed = Analyzed::new(program, file, Cow::Owned(program.facts(file)));
    analyzed.rewrite_members(analyzed.members(), |context, member| {
        dictionaries::protect(context, member)
    });
    analyzed.rewrite_members(analyzed.members(), |context, member| {
        logic::protect_values(context, member)
    });
    // An escape changes the types of what is computed from it, which may then need one too.
    (0..DOWNCAST_ROUNDS + LOOSENING_ROUNDS).fold(analyzed.members(), |unsettled, round| {
        analyzed.rewrite_members(unsettled, |context, member| {
            matching::protect(context, member)
                | void_operands::protect(context, member)
                | tsc_escapes::protect(context, member, round < DOWNCAST_ROUNDS)
        })
    });
    analyzed
        .rewrite_members(analyzed.members(), |context, member| library::protect(context, member));
    let mut draft = analyzed.freeze();
    // These marks change no type that another of them asks for.
    draft.run(|context, module| {
        released_meaning::inspect(context, module);
        fatal_warnings::inspect(context, module);
        evaluation_order::inspect(context, module);
        library::inspect(context, module);
        excuses::write(module, std::mem::take(&mut context.notes.diagnostics));
        declarations::protect(context, module);
        captures::protect(context, module);
        different_meaning::protect(context, module);
        typed_slots::protect(context, module);
        calls::protect(context, module);
        // It writes the very `return` that `calls::protect` would mark.
        calls::shorten_lambdas(context, module);
        operators::protect(context, module);
        conversions::protect(context, module);
        logic::protect(context, module);
    });
    draft.tree
}
