//! A project can make errors of Godot's warnings. What gdts adds must then not draw them.

use gdts_core_ir::*;
use gdts_sema::{Symbol, Ty};

use crate::{Context, walk};

/// Those that a value without a type draws. `tsc` has checked what they doubt.
const UNSAFE: [&str; 4] =
    ["unsafe_property_access", "unsafe_method_access", "unsafe_cast", "unsafe_call_argument"];

/// `@warning_ignore_start` came with this minor version. Before it, ignoring covered a whole function.
const IGNORED_REGIONS: u8 = 4;

/// Whether an annotation says what no GDScript could. Migration writes none of these.
fn is_beyond_gdscript(context: &Context, written: &Type) -> bool {
    let fact = context.facts.get(written.id);
    match &written.kind {
        TypeKind::Tuple(_) | TypeKind::Parameter(..) => true,
        TypeKind::Union(_) => {
            let present = fact.ty.without_null();
            !present.is_object()
                && !present.is_dynamic()
                && !fact.ty.is_text()
                && !context.program.settings.has_nullable_types
        }
        TypeKind::Named { arguments, .. } => {
            let is_alias = fact.symbol == Symbol::Unresolved
                && (fact.ty.is_numeric() || fact.ty.is_composite() || fact.ty.is_class());
            is_alias
                || arguments.iter().any(|element| {
                    context.facts.get(element.id).ty.has_element_type()
                        || is_beyond_gdscript(context, element)
                })
        }
        _ => false,
    }
}

/// Whether an annotation turns a warning off, for its target or from there on.
pub fn ignores(annotation: &Annotation, warning: &str) -> bool {
    let mut arguments = annotation.arguments.iter().flat_map(|arguments| &arguments.items);
    matches!(annotation.name.as_str(), "warning_ignore" | "warning_ignore_start")
        && (arguments.any(|argument| argument.as_string() == Some(warning))
            || matches!(&annotation.form, AnnotationForm::Verbatim(text) if text.contains(warning)))
}

/// Whether the file has a region in which a warning is off.
pub fn has_ignored_region(module: &Module, warning: &str) -> bool {
    let starts = |text: &str| text.contains("warning_ignore_start") && text.contains(warning);
    let mut is_found = module.class.annotations.iter().any(|one| ignores(one, warning));
    each::members(module, |member| {
        is_found |= match &member.kind {
            MemberKind::Annotation(annotation) => ignores(annotation, warning),
            MemberKind::Verbatim(text) => starts(text),
            _ => false,
        }
    });
    each::statements(module, |statement| {
        is_found |= match &statement.kind {
            StatementKind::Annotation(annotation) => ignores(annotation, warning),
            StatementKind::Verbatim(text) => starts(text),
            _ => false,
        }
    });
    is_found
}

/// Whether the GDScript has values without a type where the TypeScript has one.
fn loses_types(context: &Context, module: &Module) -> bool {
    let facts = context.facts;
    let is_added = |name: &Name| context.is_fresh(name) || name.starts_with("_ts_");
    let is_typed_for_tsc = |part: &Expression| {
        matches!(facts.ty(part), Ty::Structure(_)) && part.as_path().is_some()
            || facts.symbol(part) == Symbol::Key
    };
    let (mut is_lost, written) = (false, context.program.file(context.file).module);
    each::variables(written, |variable| {
        is_lost |=
            variable.declared.as_ref().is_some_and(|declared| is_beyond_gdscript(context, declared))
    });
    each::functions(written, |function| {
        is_lost |=
            function.returns.as_ref().is_some_and(|returns| is_beyond_gdscript(context, returns))
    });
    is_lost
        || each::any(module, |part| is_typed_for_tsc(part) || part.as_name().is_some_and(is_added))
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
        // Godot refuses to start ignoring a warning twice.
        .filter(|warning| context.warns_of(warning) && !has_ignored_region(module, warning))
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
        if context.program.api.minor_version() < IGNORED_REGIONS {
            return walk::members(module, |member| {
                if matches!(member.kind, MemberKind::Field(_) | MemberKind::Function(_)) {
                    member.annotations.insert(
                        0,
                        Annotation { name: "warning_ignore".into(), ..annotation.clone() },
                    );
                }
            });
        }
        module.class.members.items.insert(0, Member::new(MemberKind::Annotation(annotation), span));
    }
}
