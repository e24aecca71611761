//! Annotations: decorators where TypeScript allows them, and `// @gd.eval:` elsewhere.

use gdts_core_ir::*;

use crate::walk;

pub fn raise(module: &mut Module) {
    attach_sections(&mut module.class.members.items);
    walk::members(module, |member| {
        let takes_decorators = match &mut member.kind {
            MemberKind::Class(class) => {
                attach_sections(&mut class.members.items);
                true
            }
            MemberKind::Annotation(annotation) => {
                to_directives(std::slice::from_mut(annotation), &mut member.trivia);
                false
            }
            MemberKind::Function(function) => {
                let is_special = matches!(function.name.as_deref(), Some("_init" | "_static_init"));
                function.body.is_some() && !is_special
            }
            kind => matches!(kind, MemberKind::Field(_) | MemberKind::Signal { .. }),
        };
        if !takes_decorators {
            to_directives(&mut member.annotations, &mut member.trivia);
        }
    });
    walk::statements(module, |statement| {
        to_directives(&mut statement.annotations, &mut statement.trivia);
        match &mut statement.kind {
            StatementKind::Annotation(annotation) => {
                to_directives(std::slice::from_mut(annotation), &mut statement.trivia)
            }
            StatementKind::Match(choice) => {
                choice
                    .arms
                    .items
                    .iter_mut()
                    .for_each(|arm| to_directives(&mut arm.annotations, &mut arm.trivia));
            }
            _ => {}
        }
    });
}

/// Makes each `@export_group` a decorator of the field that it touches.
fn attach_sections(members: &mut Vec<Member>) {
    for position in (1..members.len()).rev() {
        let [above, below] = &mut members[position - 1..=position] else { continue };
        if let MemberKind::Annotation(section) = &above.kind
            && section.is_export_section()
            && above.trivia.trailing.is_none()
            && matches!(below.kind, MemberKind::Field(_))
            && below.trivia.leading.is_empty()
            && !below.trivia.blank_before
        {
            below.annotations.insert(
                0,
                Annotation { form: AnnotationForm::Native, own_line: true, ..section.clone() },
            );
            below.trivia = Trivia {
                trailing: below.trivia.trailing.take(),
                ..std::mem::take(&mut above.trivia)
            };
            members.remove(position - 1);
        }
    }
}

/// A directive is one line that runs to its end, so the comments on it move above it.
fn to_directives(annotations: &mut [Annotation], owner: &mut Trivia) {
    for annotation in annotations {
        annotation.form = AnnotationForm::Directive;
        if annotation.stands_alone() {
            owner.leading.extend(owner.trailing.take().map(|comment| *comment));
        }
        let Some(arguments) = &mut annotation.arguments else { continue };
        owner.leading.extend(arguments.opening.take().map(|comment| *comment));
        for argument in &mut arguments.items {
            walk::expressions(argument, |part| owner.leading.extend(part.trivia.take_comments()));
        }
        owner.leading.append(&mut arguments.closing);
    }
}

/// Godot needs a type or a value under a bare `@export`.
pub fn lower(module: &mut Module) {
    walk::members(module, |member| {
        if let MemberKind::Field(Field { variable, .. }) = &mut member.kind
            && variable.declared.is_none()
            && variable.value.is_none()
            && member.annotations.iter().any(|annotation| annotation.name == "export")
        {
            variable.declared = Some(Type::named("Variant", variable.span));
        }
    });
}
