//! How code names what is not a local.
//!
//! GDScript reaches a member by its bare name. TypeScript needs `this.` for an instance's members,
//! the class's name for its constants and statics, and an import for another file's class.

mod imports;
mod lower;
mod raise;

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_sema::{Fact, Language, Place, Program, Role, Symbol};

use crate::walk;

pub use imports::Usage;
pub use lower::lower;
pub use raise::raise;

/// Whether `self.name` does something else than the bare `name`: it runs the accessor that it
/// stands in, or it asks `_get` and `_set` before the engine.
pub fn self_differs(program: &Program, fact: &Fact) -> bool {
    let class = fact.place.class;
    match fact.symbol {
        Symbol::Member(member) => fact.place.accessor == Some(member) && fact.place.lambdas == 0,
        Symbol::Engine(_, member) if member.kind == EngineKind::Property => {
            ["_get", "_set"].iter().any(|hook| {
                program.lineage(class).any(|owner| program.own_member(owner, hook).is_some())
                    || !program.overrides(class, hook).is_empty()
            })
        }
        _ => false,
    }
}

/// Whether an instance reaches a subclass's static function of this name, where the class does not.
pub fn is_virtual_static(program: &Program, fact: &Fact) -> bool {
    let Symbol::Member(member) = fact.symbol else { return false };
    let member = program.member(member);
    member.role == Role::Method { is_static: true }
        && !fact.place.is_static
        && !program.overrides(fact.place.class, &member.name).is_empty()
}

/// Whether the bare name finds the same thing in GDScript, locals aside.
pub fn is_in_scope(program: &Program, fact: &Fact, name: &str) -> bool {
    fact.symbol != Symbol::Unresolved
        && !names::is_gdscript_keyword(name)
        && program.lookup(Language::GdScript, fact.place, name, fact.is_callee).symbol
            == fact.symbol
}

/// What each name of a type's path refers to, given what the first one does.
fn path_symbols(program: &Program, root: Symbol, path: &[Name]) -> Vec<Symbol> {
    let mut owner = program.symbol_as_class(root);
    let rest = path.iter().skip(1).map(|name| {
        let symbol;
        (symbol, owner) = program.access(&owner, name, false);
        symbol
    });
    std::iter::once(root).chain(rest).collect()
}

/// Drops as many classes from the front of a type's path as GDScript can do without.
pub fn shorten_path(program: &Program, place: Place, root: Symbol, path: &mut Vec<Name>) -> bool {
    let symbols = path_symbols(program, root, path);
    let is_class = |symbol: &&Symbol| match symbol {
        Symbol::Member(member) => matches!(program.member(*member).role, Role::Class(_)),
        _ => matches!(symbol, Symbol::Class(_)),
    };
    let classes = symbols.iter().take_while(is_class).count();
    let start = (1..path.len().min(classes + 1)).rev().find(|start| {
        let fact = Fact { symbol: symbols[*start], place, ..Fact::default() };
        matches!(fact.symbol, Symbol::Member(_))
            && is_in_scope(program, &fact, names::unescape(&path[*start]))
    });
    start.map(|start| path.drain(..start)).is_some()
}

/// Godot takes a member as a pattern only by its bare name.
pub fn bare_patterns(module: &mut Module) {
    walk::patterns(module, |pattern| {
        let Pattern::Value(value) = pattern else { return };
        walk::expressions(value, |part| match &part.kind {
            ExpressionKind::Member { object, name, .. } if walk::unasserted(object).is_this() => {
                part.kind = ExpressionKind::Name(name.clone())
            }
            _ => {}
        });
    });
}
