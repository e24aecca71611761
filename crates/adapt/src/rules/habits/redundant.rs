//! The annotation of a `for` that says only what the type of its values does. Godot compiles the loop alike without it.

use gdts_core_ir::*;
use gdts_sema::{Facts, FileId, Program, Ty};

use crate::{Context, walk};

fn has_typed_loops(module: &Module) -> bool {
    let mut is_found = false;
    each::statements(
        module,
        |statement| is_found |= matches!(&statement.kind, StatementKind::For { variable, .. } if variable.declared.is_some()),
    );
    is_found
}

/// `facts` are Godot's view of the tree.
fn drop_annotations(
    program: &Program,
    facts: &Facts,
    module: &mut Module,
    is_wanted: impl Fn(&Variable, &Expression) -> bool,
) {
    walk::statements(module, |statement| {
        let StatementKind::For { variable, iterable, .. } = &mut statement.kind else { return };
        let values = facts.ty(iterable);
        let element = program.element(values);
        if (matches!(values, Ty::Array(_) | Ty::Value("int")) || values.is_packed())
            && (element.is_class() || matches!(element, Ty::Value(_)))
            && is_wanted(variable, iterable)
        {
            variable.declared.take_if(|declared| facts.get(declared.id).ty == element);
        }
    });
}

/// For a file without the habit of typed loops, in a project that does not ask for the annotation.
pub fn protect(context: &Context, module: &mut Module) {
    let program = context.program;
    let is_asked_for = context.warns_of("inferred_declaration");
    if program.settings.is_modern && !is_asked_for && has_typed_loops(module) {
        let facts = program.analyze_declarations_as_godot(context.file, module);
        drop_annotations(program, &facts, module, |variable, iterable| {
            super::loops::is_plain(context, variable, iterable)
        });
    }
}

/// The tree is a numbered GDScript one.
pub fn simplify(program: &Program, file: FileId, module: &mut Module) {
    if has_typed_loops(module) {
        drop_annotations(
            program,
            &program.analyze_declarations_as_godot(file, module),
            module,
            |_, _| true,
        );
    }
}
