//! Gives `#private` members and those from the top of a file their names. Until then the program
//! knows them by their tagged ones, so this comes last.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{FileId, Program};
use rustc_hash::FxHashMap;

use crate::rules::style;
use crate::walk;

pub fn lower(program: &Program, file: FileId, module: &mut Module) {
    let members = program.classes_in(file).flat_map(|class| &program.class(class).members);
    let tagged = members.filter(|(name, _)| names::untagged(name).is_some());
    let renamed: FxHashMap<_, _> =
        tagged.map(|(name, member)| (name, program.gdscript_name(*member))).collect();
    if renamed.is_empty() {
        return;
    }
    let rename = |name: &mut Name| renamed.get(name).map(|new| name.clone_from(new)).is_some();
    walk::leaf_members(module, |member| {
        let is_renamed = |part: &Expression| matches!(&part.kind, ExpressionKind::Member { name, .. } | ExpressionKind::Name(name) if name.contains('$') && renamed.contains_key(name));
        if !each::any(member, is_renamed) {
            return;
        }
        let locals = style::local_names(member);
        walk::expressions(member, |part| match &mut part.kind {
            ExpressionKind::Member { name, .. } => _ = rename(name),
            ExpressionKind::Name(name) => {
                let is_hidden = rename(name) && locals.contains(name);
                if is_hidden {
                    part.kind = build::this(part.span).member(name.clone()).kind;
                }
            }
            _ => {}
        });
    });
    walk::members(module, |member| walk::declared_names(member, |name| _ = rename(name)));
}
