//! The walks that need to know the program, and small changes to expressions.

pub use gdts_core_ir::walk::*;
use gdts_core_ir::*;
use gdts_sema::ClassId;
use rustc_hash::FxHashSet;

use crate::Context;

pub fn classes(context: &Context, module: &mut Module, mut visit: impl FnMut(ClassId, &mut Class)) {
    context.program.walk_classes(
        context.program.file_class(context.file),
        &mut module.class,
        &mut visit,
    );
}

/// Visits each member that is not an inner class: the unit within which locals can clash.
pub fn leaf_members(module: &mut Module, mut visit: impl FnMut(&mut Member)) {
    members(module, |member| {
        if !matches!(member.kind, MemberKind::Class(_)) {
            visit(member);
        }
    });
}

/// The expressions that are whole statements.
pub fn dropped_values(module: &Module) -> FxHashSet<NodeId> {
    let mut dropped = FxHashSet::default();
    each::statements(module, |statement| {
        if let StatementKind::Expression(effect) = &statement.kind {
            dropped.insert(effect.id);
        }
    });
    dropped
}
