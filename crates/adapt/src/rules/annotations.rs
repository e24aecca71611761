//! Annotations: decorators where TypeScript allows them, and `// @gd.eval:` elsewhere.

use gdts_core_ir::*;

use crate::{Context, walk};

pub fn raise(context: &Context, module: &mut Module) {
    let is_modern = context.program.settings.is_modern;
    attach_sections(&mut module.class.members.items, is_modern);
    walk::members(module, |member| {
        let takes_decorators = match &mut member.kind {
            MemberKind::Class(class) => {
                attach_sections(&mut class.members.items, is_modern);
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

fn is_documentation(comment: &Comment) -> bool {
    comment.kind == CommentKind::Documentation
}

/// Makes each `@export_group` a decorator of the field that it touches. In the modern dialect, the
/// field's documentation may stand between them, and goes above both.
fn attach_sections(members: &mut Vec<Member>, is_modern: bool) {
    for position in (1..members.len()).rev() {
        let [above, below] = &mut members[position - 1..=position] else { continue };
        if let MemberKind::Annotation(section) = &above.kind
            && section.is_export_section()
            && above.trivia.trailing.is_none()
            && matches!(below.kind, MemberKind::Field(_))
            && match is_modern {
                true => {
                    !above.trivia.leading.last().is_some_and(is_documentation)
                        && below.trivia.leading.iter().all(is_documentation)
                        && !below.trivia.leading.iter().skip(1).any(|comment| comment.blank_before)
                        && (below.trivia.leading.is_empty() || !below.trivia.blank_before)
                }
                false => below.trivia.leading.is_empty() && !below.trivia.blank_before,
            }
        {
            below.annotations.insert(
                0,
                Annotation { form: AnnotationForm::Native, own_line: true, ..section.clone() },
            );
            if let Some(first) = below.trivia.leading.first_mut() {
                first.blank_before = std::mem::take(&mut above.trivia.blank_before);
            }
            above.trivia.leading.append(&mut below.trivia.leading);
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

/// Godot takes only the comment directly above a field for its documentation, so a section goes above that.
fn detach_sections(class: &mut Class) {
    for mut member in std::mem::take(&mut class.members.items) {
        let leading = &mut member.trivia.leading;
        let start = leading
            .iter()
            .rposition(|comment| !is_documentation(comment))
            .map_or(0, |last| last + 1);
        if start < leading.len() {
            let mut above: Comments = leading.drain(..start).collect();
            let count = class.members.items.len();
            for section in member.annotations.extract_if(.., |one| one.is_export_section()) {
                let span = section.span;
                let mut line = Member::new(MemberKind::Annotation(section), span);
                line.trivia.blank_before = std::mem::take(&mut leading[0].blank_before);
                line.trivia.leading = std::mem::take(&mut above);
                class.members.items.push(line);
            }
            // Only the section kept the other decorators off the field's line.
            if class.members.items.len() > count
                && let Some(last) = member.annotations.last_mut()
            {
                last.own_line = false;
            }
            above.append(leading);
            *leading = above;
        }
        class.members.items.push(member);
    }
}

pub fn lower(context: &Context, module: &mut Module) {
    if context.program.settings.is_modern {
        walk::every_class(module, detach_sections);
    }
    // Godot needs a type or a value under a bare `@export`.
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
