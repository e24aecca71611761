//! Comments that read better a line away from where GDScript had them.

use gdts_core_ir::*;

use crate::walk;

pub fn raise(module: &mut Module) {
    // Godot takes documentation above the header as the class's, and an editor must find it there.
    if module.class.description.is_empty() {
        let is_documentation = |comment: &&Comment| comment.kind == CommentKind::Documentation;
        let touching =
            module.preamble.chunk_by(|_, below| !below.blank_before).last().unwrap_or_default();
        let count = touching.iter().rev().take_while(is_documentation).count();
        module.class.description = module.preamble.split_off(module.preamble.len() - count);
    }
    // With these out of the way, a property may not need `gd.getset`.
    walk::members(module, |member| {
        if let MemberKind::Field(field) = &mut member.kind
            && field.variable.value.is_none()
        {
            // Godot takes only the comments that touch a member as its documentation.
            let is_documented = member
                .trivia
                .leading
                .iter()
                .any(|comment| comment.kind == CommentKind::Documentation);
            if let Some(mut comment) = field.accessors.opening.take_if(|_| !is_documented) {
                comment.blank_before = std::mem::take(&mut member.trivia.blank_before);
                member.trivia.leading.push(*comment);
            }
        }
    });
}
