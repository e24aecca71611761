//! Names types and classes without the help of constants and enums.

use gdts_core_ir::*;
use gdts_sema::{ClassId, Language, Place, Program, Role, Symbol, Ty};

use gdts_rewrite::build;

/// `None` for a class in a script without a `class_name`, unless it is in scope as an inner class.
pub fn class_path(program: &Program, from: ClassId, class: ClassId) -> Option<Vec<Name>> {
    let info = program.class(class);
    let name = info.name.clone()?;
    let Some(outer) = info.outer else { return Some(vec![name]) };
    let found = program.lookup(Language::GdScript, Place::of(from), &name, false);
    // The name must do as a type and as a value, which Godot looks up in different ways.
    if matches!(found.symbol, Symbol::Member(member) if program.member(member).role == Role::Class(class))
        && program.lookup_type(Language::GdScript, Place::of(from), &name) == found.symbol
        && program.nesting(from).any(|scope| Some(scope) == found.through)
    {
        return Some(vec![name]);
    }
    Some([class_path(program, from, outer)?, vec![name]].concat())
}

/// A class as a value.
pub fn class_value(program: &Program, from: ClassId, class: &Ty, span: Span) -> Option<Expression> {
    let Ty::Script(class) = class else {
        return if let Ty::Engine(class) = class {
            Some(Expression::name(class.name, span))
        } else {
            None
        };
    };
    let info = program.class(*class);
    Some(match (class_path(program, from, *class), info.outer) {
        (Some(path), _) => Expression::path(&path, span),
        (None, Some(outer)) => {
            class_value(program, from, &Ty::Script(outer), span)?.member(info.name.clone()?)
        }
        (None, None) => build::call(
            "load",
            vec![Expression::string(
                program.settings.resource_path(program.file(info.file).script),
                span,
            )],
            span,
        ),
    })
}

/// The annotation for a type: `int` for an enum, and for a class without a name its nearest ancestor
/// that has one. `None` for a type that is not known.
pub fn written(program: &Program, from: ClassId, ty: &Ty, span: Span) -> Option<Type> {
    let named = |path, arguments| Some(Type::new(TypeKind::Named { path, arguments }, span));
    let container = |name: &str, elements: &[Ty]| {
        let element =
            |ty| written(program, from, ty, span).unwrap_or_else(|| Type::named("Variant", span));
        named(
            vec![name.into()],
            elements.iter().filter(|_| !elements.iter().all(Ty::is_dynamic)).map(element).collect(),
        )
    };
    match ty {
        Ty::Engine(class) => Some(Type::named(class.name, span)),
        Ty::Scene(_) => Some(Type::named("PackedScene", span)),
        Ty::Script(class) => {
            match program.lineage(*class).find_map(|owner| class_path(program, from, owner)) {
                Some(path) => named(path, Vec::new()),
                None => Some(Type::named(program.engine_base(*class)?.name, span)),
            }
        }
        Ty::Meta(instance) => match **instance {
            Ty::Enum(_) => Some(Type::named("Dictionary", span)),
            Ty::Script(_) => Some(Type::named("GDScript", span)),
            _ => None,
        },
        Ty::Array(element) => container("Array", std::slice::from_ref(element)),
        Ty::Dictionary(types) => container("Dictionary", &**types),
        _ => Some(Type::named(ty.built_in_name()?, span)),
    }
}

/// Whether a type is a class that has no name here, or a container of one.
pub fn is_nameless(program: &Program, from: ClassId, ty: &Ty) -> bool {
    match ty {
        Ty::Script(class) => class_path(program, from, *class).is_none(),
        Ty::Meta(inner) | Ty::Array(inner) => is_nameless(program, from, inner),
        Ty::Dictionary(types) => types.iter().any(|ty| is_nameless(program, from, ty)),
        _ => false,
    }
}

/// The `TYPE_…` constant that `typeof` gives for every value of a type.
pub fn type_constant(program: &Program, ty: &Ty) -> Option<String> {
    match ty {
        Ty::Null => Some("TYPE_NIL".into()),
        _ => Some(program.api.class(ty.built_in_name()?)?.type_constant()),
    }
}
