//! A parameter property has its value before any other field. In Godot it gets that in the
//! constructor, so the fields that read it are worked out there too.

use gdts_core_ir::*;
use gdts_rewrite::build;

use crate::{Context, spelling, walk};

pub fn lower(context: &Context, module: &mut Module) {
    let program = context.program;
    walk::classes(context, module, |id, class| {
        let Some(init) =
            program.own_member(id, "_init").and_then(|init| program.member(init).function())
        else {
            return;
        };
        let is_property = |variable: &Variable| {
            init.parameters.items.iter().any(|parameter| parameter.variable.span == variable.span)
        };
        let fields = || {
            class.members.items.iter().filter_map(|member| {
                if let MemberKind::Field(field) = &member.kind {
                    Some(&field.variable)
                } else {
                    None
                }
            })
        };
        let Some(last) = fields().rfind(|field| is_property(field)).map(|last| last.span) else {
            return;
        };
        let mut assignments = Vec::new();
        for member in class.members.items.iter_mut().filter(|member| {
            member.annotations.iter().all(|annotation| annotation.name != "onready")
        }) {
            let MemberKind::Field(Field { variable, is_static: false, .. }) = &mut member.kind
            else {
                continue;
            };
            let Some(value) = variable.value.take_if(|value| value.uses_this()) else { continue };
            if std::mem::take(&mut variable.is_inferred) {
                let ty = context.static_facts().ty(&value);
                variable.declared = spelling::spell(context, ty).filter(|_| {
                    ty.built_in_name().is_some() && !ty.is_container() && !ty.is_script_enum()
                });
            }
            assignments.push(build::assign(
                build::this(variable.span).member(variable.name.clone()),
                None,
                value,
            ));
        }
        let bodies = class.members.items.iter_mut().filter_map(|member| match &mut member.kind {
            MemberKind::Function(function) if function.span == init.span => function.body.as_mut(),
            _ => None,
        });
        for body in bodies {
            let start = body
                .items
                .iter()
                .position(|statement| statement.span == last)
                .map_or(0, |last| last + 1);
            body.items.splice(start..start, std::mem::take(&mut assignments));
        }
    });
}
