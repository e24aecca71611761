//! From a GDScript tree to a TypeScript one, by the facts of the GDScript.

use std::borrow::Cow;

use gdts_core_ir::*;
use gdts_infer::Types;
use gdts_sema::{Facts, FileId, Program};

use super::Draft;
use crate::Usage;
use crate::rules::*;

/// `facts` are those of the file's GDScript tree, and `usage` and `types` come from the whole program.
pub fn raise(
    program: &Program,
    file: FileId,
    facts: &Facts,
    usage: &Usage,
    types: Option<&Types>,
) -> (Module, Vec<Diagnostic>) {
    let (mut module, diagnostics) = raise_with(program, file, facts, usage, None);
    types.iter().for_each(|types| found_types::write(program, file, &mut module, types));
    (module, diagnostics)
}

/// Raises a script to match TypeScript that already exists for it, which `beside` has: in its habits, its
/// class's name and the types that it has for `tsc` alone.
pub fn raise_beside(
    program: &Program,
    file: FileId,
    beside: &Program,
) -> (Module, Vec<Diagnostic>) {
    let existing = beside.file(file).module;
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
    found_types::keep(beside, file, &mut module);
    (module, diagnostics)
}

fn raise_with(
    program: &Program,
    file: FileId,
    facts: &Facts,
    usage: &Usage,
    habits: Option<Habits>,
) -> (Module, Vec<Diagnostic>) {
    let mut draft = Draft::new(program, file, Cow::Borrowed(facts));
    draft.notes.diagnostics = program.cycles(file, facts);
    draft.run(|context, module| {
        module.habits = habits.unwrap_or_else(|| declarations::habits(context, module));
        comments::raise(module);
        annotations::raise(context, module);
        references::raise(context, module, usage);
        // `references` would take the names of these new types for unknown ones.
        if program.settings.is_modern {
            modern::accessors::state_types(context, module);
        }
        // These write types, which `references` would take for unknown names. What a habit makes plain
        // comes back as it was, so it goes first.
        self::habits::names::raise(module);
        self::habits::tables::raise(context, module);
        plain_strings::raise(context, module);
        // A local must not hide the names that `references` has written.
        locals::raise(context, module);
        let assignments = inferred_types::Assignments::of(context, module);
        inferred_types::raise(context, module, &assignments);
        // What has no type by now gets `any`.
        declarations::raise(context, module, &assignments);
        unassigned::raise(context, module);
        types::raise(module);
        matching::raise(context, module);
        // Whether `super(…)` can open a constructor depends on each `this` being written out.
        constructors::raise(context, module);
        member_order::raise(module);
    });
    draft.finish()
}
