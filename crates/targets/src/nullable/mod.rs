//! Redot's nullable types.

mod expressions;
mod narrowing;

use gdts_core_ir::*;
use gdts_sema::{FileId, Program};

use crate::Checker;
use narrowing::Narrower;

/// The warning's name in `@warning_ignore` and in the project's settings.
const WARNING: &str = "unsafe_nullable_access";

/// For stock Godot, where only an object may be `null`, and any other such annotation goes.
pub fn drop_marks(program: &Program, file: FileId, module: &mut Module) {
    if !std::mem::take(&mut module.has_nullable_types) {
        return;
    }
    let facts = program.analyze_as_godot(file, module);
    let drop_mark = |declared: &mut Option<Type>| {
        if let Some(Type { kind: TypeKind::Nullable(present), .. }) =
            declared.take_if(|declared| declared.is_nullable())
        {
            *declared = facts.get(present.id).ty.is_object().then_some(*present);
        }
    };
    walk::members(module, |member| {
        let is_exported = member.annotations.iter().any(|annotation| annotation.name == "export");
        if let MemberKind::Field(Field {
            variable: Variable { declared: declared @ Some(_), span, .. },
            ..
        }) = &mut member.kind
        {
            drop_mark(declared);
            // Godot needs a type there.
            *declared =
                declared.take().or_else(|| is_exported.then(|| Type::named("Variant", *span)));
        }
    });
    walk::variables(module, |variable| drop_mark(&mut variable.declared));
    walk::functions(module, |function| drop_mark(&mut function.returns));
    // What took its type from such a value has none to take now.
    let plain = program
        .with_tree(file, gdts_sema::Language::GdScript, module)
        .analyze_as_godot(file, module);
    walk::variables(module, |variable| {
        variable.is_inferred &=
            facts.get(variable.id).ty.is_dynamic() || !plain.get(variable.id).ty.is_dynamic();
    });
}

pub(crate) fn check(checker: &mut Checker) {
    let levels = &checker.program.settings.warning_levels;
    let level = levels.get(WARNING).copied().unwrap_or(1);
    if level == 0 || levels.get("enable") == Some(&0) {
        return;
    }
    let ignored = ignored(checker.module);
    let mut found = Narrower::run(checker.program, checker.facts, checker.module);
    found.retain(|(span, _)| !ignored.iter().any(|range| range.contains(span.before())));
    for (span, message) in found {
        let hint = "test it for `null` first; copy a member into a local if a call or an `await` comes between";
        let severity = if level > 1 { Severity::Error } else { Severity::Warning };
        checker.diagnostics.push(Diagnostic {
            severity,
            ..Diagnostic::new(Code::UnsafeNullableAccess, span, message, hint)
        });
    }
}

/// The code for which annotations turn the warning off. On a block, that is only its head.
fn ignored(module: &Module) -> Vec<Span> {
    let names_it = |annotation: &Annotation, name: &str| {
        let mut arguments = annotation.arguments.iter().flat_map(|list| &list.items);
        annotation.name == name
            && arguments.any(|argument| {
                argument.as_string().is_some_and(|text| text.eq_ignore_ascii_case(WARNING))
            })
    };
    let has_one = |annotations: &[Annotation]| {
        annotations.iter().any(|annotation| names_it(annotation, "warning_ignore"))
    };
    let mut ranges = Vec::new();
    each::members(module, |member| {
        let head = match &member.kind {
            MemberKind::Function(function) => function
                .body
                .iter()
                .flat_map(|body| body.items.first())
                .map(|first| member.span.before().until(first.span))
                .next(),
            MemberKind::Class(class) => Some(class.span),
            _ => None,
        };
        ranges.extend(has_one(&member.annotations).then(|| head.unwrap_or(member.span)));
    });
    each::statements(module, |statement| {
        let head = match &statement.kind {
            StatementKind::If(branches) => {
                branches.first().and_then(|first| first.condition.as_ref())
            }
            StatementKind::While { condition: head, .. }
            | StatementKind::For { iterable: head, .. } => Some(&**head),
            StatementKind::Match(choice) => Some(&choice.subject),
            _ => None,
        };
        ranges.extend(
            has_one(&statement.annotations)
                .then(|| head.map_or(statement.span, |head| statement.span.to(head.span))),
        );
    });
    let mut start = None;
    each::annotations(module, |annotation| {
        if names_it(annotation, "warning_ignore_start") {
            start.get_or_insert(annotation.span);
        } else if names_it(annotation, "warning_ignore_restore") {
            ranges.extend(start.take().map(|start| start.to(annotation.span)));
        }
    });
    ranges.extend(start.map(|start| Span { end: u32::MAX, ..start }));
    ranges
}
