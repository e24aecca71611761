//! Godot knows no types of a tuple's elements, so `:=` cannot take them from it.

use gdts_core_ir::*;
use gdts_sema::{Symbol, Ty};
use rustc_hash::FxHashSet;

use crate::{Context, walk};

/// Annotates the numbers that a pattern takes from a tuple. Returns whether there are any.
pub fn rewrite(context: &Context, member: &mut Member) -> bool {
    let Context { program, facts, file, .. } = *context;
    if !program.file(file).module.habits.variables
        || !facts.has_tuples()
        || !each::any(member, |part| part.is_lenient)
    {
        return false;
    }
    let (mut assigned, mut has_changed) = (FxHashSet::default(), false);
    each::statements(member, |statement| {
        if let StatementKind::Assign { target, .. } = &statement.kind
            && let Symbol::Local(local) = facts.symbol(target.unasserted())
        {
            assigned.insert(local);
        }
    });
    walk::variables(member, |variable| {
        if let Some(value) = variable.value.as_ref().filter(|value| value.is_lenient)
            && let ExpressionKind::Index { object, .. } = &value.kind
            && matches!(facts.exact(object.id), Ty::Tuple(_))
            && let Ty::Value(name @ ("int" | "float")) = facts.ty(value)
            && variable.declared.is_none()
            && names::untagged(&variable.name).is_none()
            && !assigned.contains(&variable.id)
        {
            variable.declared = Some(Type::named(name, variable.span));
            has_changed = true;
        }
    });
    has_changed
}
