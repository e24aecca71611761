//! Under `// @gd.lua`, an object literal whose keys are names is `{ key = value }`.

use gdts_core_ir::*;
use gdts_sema::{Symbol, Ty};

use crate::{Context, walk};

/// Whether the habit decides the style of a literal with these entries. A key with the name of a
/// dictionary's method needs a helper in either style.
fn has_names(context: &Context, entries: &List<Entry>) -> bool {
    let is_name = |Entry { key, .. }: &Entry| {
        matches!(&key.kind, ExpressionKind::Text { value, kind: TextKind::String | TextKind::Name, .. }
            if names::is_gdscript_identifier(value)
                && !names::is_gdscript_keyword(value)
&& !names::is_gdscript_literal(value)
                && context.program.access(&Ty::dictionary(), value, true).0 == Symbol::Unresolved)
            && !key.needs_long_form
            && !key.trivia.has_comments()
    };
    !entries.items.is_empty() && entries.items.iter().all(is_name)
}

fn is_plain(entries: &List<Entry>) -> bool {
    entries.items.iter().all(|entry| entry.key.as_string().is_some())
}

fn set_keys(entries: &mut List<Entry>, wanted: TextKind) {
    for Entry { key, .. } in &mut entries.items {
        if let ExpressionKind::Text { kind, .. } = &mut key.kind {
            *kind = wanted;
        }
    }
}

/// Whether a GDScript tree has the habit.
pub fn is_habit(context: &Context, module: &Module) -> bool {
    let mut tally = super::Tally::default();
    each::expressions(module, |expression| match &expression.kind {
        ExpressionKind::Dictionary { entries, lua_style } if has_names(context, entries) => {
            tally.saved += usize::from(*lua_style);
            tally.exceptions += usize::from(is_plain(entries));
        }
        _ => {}
    });
    tally.is_worthwhile(false)
}

pub fn raise(context: &Context, module: &mut Module) {
    if !module.habits.lua {
        return;
    }
    walk::expressions(module, |expression| match &mut expression.kind {
        ExpressionKind::Dictionary { entries, lua_style } if has_names(context, entries) => {
            if std::mem::take(lua_style) {
                set_keys(entries, TextKind::String);
            } else {
                entries.items[0].key.needs_long_form = true;
            }
        }
        _ => {}
    });
}

pub fn lower(context: &Context, module: &mut Module) {
    if !module.habits.lua {
        return;
    }
    walk::expressions(module, |expression| match &mut expression.kind {
        ExpressionKind::Dictionary { entries, lua_style }
            if is_plain(entries) && has_names(context, entries) =>
        {
            *lua_style = true;
            set_keys(entries, TextKind::Name);
        }
        _ => {}
    });
}
