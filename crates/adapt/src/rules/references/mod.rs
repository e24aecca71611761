//! How code names what is not a local.
//!
//! GDScript reaches a member by its bare name. TypeScript needs `this.` for an instance's members,
//! the class's name for its constants and statics, and an import for another file's class.

mod imports;
mod lower;
pub mod qualifiers;
mod raise;

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_sema::{ClassId, Fact, Language, Place, Program, Role, Symbol};

use crate::{Context, walk};

pub use imports::Usage;
pub use lower::lower;
pub use raise::raise;

/// Whether `self.name` does something else than the bare `name`: it runs the accessor that it
/// stands in, or it asks `_get` and `_set` before the engine.
pub fn self_differs(program: &Program, fact: &Fact) -> bool {
    let class = fact.place.class;
    match fact.symbol {
        Symbol::Member(member) => {
            fact.place.lambdas == 0 && program.is_in_accessor(fact.place, member)
        }
        Symbol::Engine(_, member) if member.kind == EngineKind::Property => {
            ["_get", "_set"].iter().any(|hook| may_have(program, class, hook))
        }
        _ => false,
    }
}

/// Whether a script may give an instance of the class this function.
fn may_have(program: &Program, class: ClassId, function: &str) -> bool {
    program.nearest_member(class, function).is_some()
        || !program.overrides(class, function).is_empty()
}

/// Whether an instance reaches a subclass's static function of this name, where the class does not.
pub fn is_virtual_static(program: &Program, fact: &Fact) -> bool {
    let Symbol::Member(member) = fact.symbol else { return false };
    let member = program.member(member);
    member.role == Role::Method { is_static: true }
        && !fact.place.is_static
        && !program.overrides(fact.place.class, &member.name).is_empty()
}

/// Whether a bare call goes straight to the engine's method, where `self.name()` reaches a script's
/// function of that name. TypeScript writes the first as `this!.name()`.
pub fn skips_overrides(program: &Program, fact: &Fact) -> bool {
    let class = fact.place.class;
    let name = match fact.symbol {
        _ if !fact.is_callee || !program.needs_instance(fact.symbol) => return false,
        Symbol::Member(member) => program.member(member).name.as_str(),
        Symbol::Engine(_, method) if !program.overrides(class, method.name).is_empty() => {
            method.name
        }
        _ => return false,
    };
    let native =
        program.engine_base(class).and_then(|base| program.engine_member(base, name, true));
    matches!(native, Some(Symbol::Engine(_, method)) if !method.is_virtual() && name != "free")
}

/// Whether `self.name` is a static function as a value. It is bound to the instance, and `name` is not.
pub fn binds_instance(program: &Program, fact: &Fact) -> bool {
    !fact.is_callee
        && matches!(fact.symbol, Symbol::Member(member) if program.member(member).role == Role::Method { is_static: true })
}

/// Whether the bare name finds the same thing in GDScript, locals aside.
pub fn is_in_scope(program: &Program, fact: &Fact, name: &str) -> bool {
    if fact.symbol == Symbol::Unresolved || names::is_gdscript_keyword(name) {
        return false;
    }
    let found = program.lookup(Language::GdScript, fact.place, name, fact.is_callee);
    // Among the values of an enum, their own names come first.
    let is_sibling = fact.place.member.is_some_and(|own| program.member(own).has_value(name));
    // Godot's analyzer finds a class in the outer class of a base, and its compiler does not.
    let is_out_of_reach = matches!(fact.symbol, Symbol::Member(member) if matches!(program.member(member).role, Role::Class(_)))
        && !program.nesting(fact.place.class).any(|class| Some(class) == found.through);
    // A constant that is a static variable in Godot is not seen from an inner class.
    let is_static_outside = matches!(fact.symbol, Symbol::Member(member) if found.through != Some(fact.place.class) && !program.is_folded(member));
    found.symbol == fact.symbol && !is_sibling && !is_out_of_reach && !is_static_outside
}

/// The same for the first name of a type, which even a local that is declared below it hides.
fn is_type_in_scope(context: &Context, place: Place, meant: Symbol, name: &str) -> bool {
    let (program, name) = (context.program, names::unescape(name));
    let mut is_hidden = false;
    if let Some(member) = place
        .member
        .and_then(|own| program.member(own).node)
        .filter(|_| context.facts.has_local_named(name))
    {
        let own = crate::rules::locals::own_variable(member);
        each::variables(member, |variable| {
            is_hidden |= variable.name == name && Some(variable.id) != own
        });
    }
    !is_hidden
        && !names::is_gdscript_keyword(name)
        && program.lookup_type(Language::GdScript, place, name) == meant
}

/// What each name of a type's path refers to, given what the first one does.
pub fn path_symbols(program: &Program, root: Symbol, path: &[Name]) -> Vec<Symbol> {
    let mut owner = program.symbol_as_class(root);
    let rest = path.iter().skip(1).map(|name| {
        let symbol;
        (symbol, owner) = program.access(&owner, name, false);
        symbol
    });
    std::iter::once(root).chain(rest).collect()
}

/// Drops as many classes from the front of a type's path as GDScript can do without.
pub fn shorten_path(context: &Context, place: Place, root: Symbol, path: &mut Vec<Name>) -> bool {
    if path.len() < 2 {
        return false;
    }
    let program = context.program;
    let symbols = path_symbols(program, root, path);
    let is_class = |symbol: &&Symbol| match symbol {
        Symbol::Member(member) => matches!(program.member(*member).role, Role::Class(_)),
        _ => matches!(symbol, Symbol::Class(_)),
    };
    let classes = symbols.iter().take_while(is_class).count();
    let start = (1..path.len().min(classes + 1)).rev().find(|start| {
        matches!(symbols[*start], Symbol::Member(_))
            && is_type_in_scope(context, place, symbols[*start], &path[*start])
    });
    start.map(|start| path.drain(..start)).is_some()
}

/// Godot takes a member as a pattern only by its bare name.
pub fn bare_pattern(pattern: &mut Pattern) {
    let Pattern::Value(value) = pattern else { return };
    walk::expressions(value, |part| match &part.kind {
        ExpressionKind::Member { object, name, .. }
            if object.unasserted().is_this() && !names::is_gdscript_keyword(name) =>
        {
            part.kind = ExpressionKind::Name(name.clone())
        }
        _ => {}
    });
}
