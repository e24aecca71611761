//! A constant whose value Godot cannot work out while it compiles is a static variable.

use gdts_core_ir::*;

use crate::{Context, walk};

pub fn lower(context: &Context, module: &mut Module) {
    let program = context.program;
    walk::classes(context, module, |id, class| {
        let members = &mut class.members.items;
        for position in (0..members.len()).rev() {
            let member = &mut members[position];
            let MemberKind::Constant(variable) = &mut member.kind else { continue };
            if program.own_member(id, &variable.name).is_none_or(|own| program.is_folded(own)) {
                continue;
            }
            // A constant has the type of its value, and other code counts on that.
            let is_typed = variable
                .value
                .as_ref()
                .is_some_and(|value| !context.static_facts().ty(value).is_dynamic());
            variable.is_inferred = variable.declared.is_none() && is_typed;
            member.kind = MemberKind::Field(Field {
                variable: std::mem::take(variable),
                is_static: true,
                accessors: List::default(),
            });
            // A namespace's members stand first in the tree, though they may run after the class's.
            let start = member.span.start;
            let runs_before = |other: &Member| {
                matches!(other.kind, MemberKind::Field(Field { is_static: true, .. }))
                    && other.span.start < start
            };
            if let Some(last) =
                members.iter().rposition(runs_before).filter(|last| *last > position)
            {
                members[position..=last].rotate_left(1);
            }
        }
    });
}
