//! Adds to a raised tree what `tsc` needs, and what keeps lowering from rewriting it.

use gdts_core_ir::{Module, Untyped};
use gdts_infer::Types;
use gdts_sema::{FileId, Program};

use super::analyzed::Analyzed;
use crate::excuses;
use crate::rules::*;

/// A downcast brings in new types, so the last rounds of escapes use only `any`, which needs no more.
const DOWNCAST_ROUNDS: usize = 2;
const LOOSENING_ROUNDS: usize = 2;
const LONGEST_CAST_CHAIN: usize = 5;

/// In `program`, the file and all that are migrated with it have their raised trees.
/// `found` are the types that the file was raised with.
pub fn protect(program: &Program, file: FileId, found: Option<&Types>) -> Module {
    let none = Types::default();
    let types = found.unwrap_or(&none);
    let mut analyzed = Analyzed::new(program, file, program.facts(file));
    // `pull` protects text that the user wrote, whose casts must not be taken for escapes.
    analyzed.rewrite_members(analyzed.members(), |context, member| {
        habits::write_out_casts(context, member)
    });
    // Each cast tells the type of one more link in a chain of members.
    (0..LONGEST_CAST_CHAIN).fold(analyzed.members(), |unsettled, _| {
        analyzed.rewrite_members(unsettled, |context, member| {
            found_types::assert_classes(context, member, types)
        })
    });
    analyzed.rewrite_members(analyzed.members(), |context, member| {
        dictionaries::protect(context, member)
    });
    analyzed.rewrite_members(analyzed.members(), |context, member| {
        logic::protect_values(context, member)
    });
    // A local that takes the type of its value may be an object literal's.
    let retyped = analyzed.rewrite_members(analyzed.members(), |context, member| {
        found_types::leave_out_locals(context, member, types)
    });
    analyzed.rewrite_members(retyped, |context, member| dictionaries::protect(context, member));
    analyzed.rewrite_members(analyzed.members(), |context, member| {
        context.program.settings.is_modern && found_types::assert_operands(context, member)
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
        found_types::leave_out_fields_and_results(context, module, types);
        released_meaning::inspect(context, module);
        fatal_warnings::inspect(context, module);
        evaluation_order::inspect(context, module);
        library::inspect(context, module);
        operators::methods::inspect(context, module);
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
        // Only spellings change from here on, and lowering first takes them back.
        habits::protect(context, module);
        operators::methods::protect(context, module);
        dictionaries::compute_keys(context, module);
    });
    if program.settings.is_modern {
        found_types::drop_unused(&mut draft.tree);
    }
    if found.is_some() {
        Untyped::fitting(&mut draft.tree).write(&mut draft.tree);
    }
    draft.tree
}
