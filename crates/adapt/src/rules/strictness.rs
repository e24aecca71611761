//! A project can make errors of Godot's warnings. What gdts adds must then not draw them.

use gdts_core_ir::*;
use gdts_sema::{Symbol, Ty};

use crate::{Context, walk};

/// Those that a value without a type draws. `tsc` has checked what they doubt.
const UNSAFE: [&str; 4] =
    ["unsafe_property_access", "unsafe_method_access", "unsafe_cast", "unsafe_call_argument"];

/// Whether the GDScript has values without a type where the TypeScript has one.
fn loses_types(context: &Context, module: &Module) -> bool {
    let facts = context.facts;
    let is_added = |name: &Name| context.is_fresh(name) || name.starts_with("_ts_");
    let is_typed_for_tsc = |part: &Expression| {
        matches!(facts.ty(part), Ty::Structure(_)) && part.as_path().is_some()
            || facts.symbol(part) == Symbol::Key
    };
    each::any(module, |part| is_typed_for_tsc(part) || part.as_name().is_some_and(is_added))
}

pub fn lower(context: &Context, module: &mut Module) {
    if context.warns_of("untyped_declaration") {
        let add_type = |variable: &mut Variable| {
            if variable.declared.is_none()
                && !variable.is_inferred
                && context.is_fresh(&variable.name)
            {
                variable.declared = Some(Type::named("Variant", variable.span));
            }
        };
        walk::variables(module, add_type);
    }
    let span = module.class.span;
    let ignored: Vec<_> = UNSAFE
        .into_iter()
        .filter(|warning| context.warns_of(warning))
        .map(|warning| Expression::string(warning, span))
        .collect();
    if !ignored.is_empty() && loses_types(context, module) {
        let annotation = Annotation {
            name: "warning_ignore_start".into(),
            arguments: Some(ignored.into()),
            form: AnnotationForm::Native,
            own_line: true,
            span,
        };
        module.class.members.items.insert(0, Member::new(MemberKind::Annotation(annotation), span));
    }
}
