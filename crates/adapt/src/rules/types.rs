//! Which annotations reach the GDScript: only those that are sure to be valid there.

use gdts_core_ir::*;
use gdts_godot_api::since::TYPED_DICTIONARIES;
use gdts_sema::{Symbol, Ty};

use crate::{Context, walk};

pub fn raise(module: &mut Module) {
    if std::mem::take(&mut module.has_nullable_types) {
        walk::written_types(module, |written| {
            if let TypeKind::Nullable(present) = &written.kind {
                written.kind = TypeKind::Union(vec![
                    (**present).clone(),
                    Type::new(TypeKind::Null, written.span),
                ]);
            }
        });
    }
}

/// `T | null`. Stock Godot lets only an object be `null`.
fn nullable(context: &mut Context, parts: Vec<Type>) -> Option<Type> {
    let facts = context.facts;
    let (nulls, present): (Vec<_>, Vec<_>) = parts
        .into_iter()
        .partition(|part| facts.get(part.id).ty == Ty::Null || is_unstated_null(part));
    let ty = Ty::union(present.iter().map(|part| facts.get(part.id).ty.clone()));
    let lowered = match <[_; 1]>::try_from(present) {
        Ok([only]) => lower(context, only)?,
        Err(literals) => Type::named(
            ty.built_in_name().filter(|_| [Ty::STRING, Ty::BOOL].contains(&ty))?,
            literals.first()?.span,
        ),
    };
    if context.program.settings.has_nullable_types
        && !nulls.iter().all(is_unstated_null)
        && !lowered.is_nullable()
        && ty != Ty::Variant
    {
        return Some(lowered.or_null());
    }
    (ty.is_object() || lowered.is_nullable()).then_some(lowered)
}

fn is_unstated_null(written: &Type) -> bool {
    matches!(&written.kind, TypeKind::Erased(inner) if matches!(inner.kind, TypeKind::Null))
}

pub fn lower(context: &mut Context, written: Type) -> Option<Type> {
    let fact = context.facts.get(written.id);
    let named = |name| Some(Type::named(name, written.span));
    match written.kind {
        TypeKind::Named { .. } if matches!(fact.symbol, Symbol::Library(_)) => named("Dictionary"),
        TypeKind::Named { mut path, arguments } if fact.symbol != Symbol::Unresolved => {
            let is_generic = match &fact.ty {
                Ty::Array(_) => true,
                Ty::Dictionary(_) => context.program.api.minor_version() >= TYPED_DICTIONARIES,
                Ty::Foreign
                    if fact.symbol != Symbol::External && !is_foreign(context, fact.symbol) =>
                {
                    return None;
                }
                _ => false,
            };
            // One value of an enum stands for the enum.
            let owner = context.program.follow(
                context.program.symbol_as_class(fact.symbol),
                path.get(1..).unwrap_or_default(),
            );
            path.pop_if(|_| matches!(owner, Ty::Enum(_)));
            let arguments = if is_generic { element_types(context, arguments) } else { Vec::new() };
            Some(Type { kind: TypeKind::Named { path, arguments }, ..written })
        }
        TypeKind::Union(parts)
            if fact.ty.parts().iter().any(|part| matches!(part, Ty::Promise(_))) =>
        {
            lower(
                context,
                parts.into_iter().find(|part| matches!(part.kind, TypeKind::Promise(_)))?,
            )
        }
        // An unknown class swallows the `null` beside it.
        TypeKind::Union(parts) if fact.ty.is_nullable() || fact.ty == Ty::Foreign => {
            nullable(context, parts)
        }
        TypeKind::Named { .. } | TypeKind::Union(_) if fact.ty == Ty::STRING => named("String"),
        TypeKind::Named { .. } | TypeKind::Union(_) if fact.ty == Ty::BOOL => named("bool"),
        TypeKind::Query(_) => match &fact.ty {
            Ty::Value(name) => named(name),
            Ty::Engine(class) => named(class.name),
            Ty::Number => named("float"),
            _ => None,
        },
        TypeKind::Number => named("float"),
        TypeKind::Function { .. } => named("Callable"),
        TypeKind::Tuple(_) => named("Array"),
        TypeKind::Predicate(..) => named("bool"),
        TypeKind::Loosened(_) if fact.ty.is_container() => named(fact.ty.built_in_name()?),
        TypeKind::Promise(_) => {
            let message = "GDScript has no value for a promise";
            context.report(Code::Unsupported, written.span, message, "use `Promise` only as the return type of an `async` function, and `await` the call");
            None
        }
        _ => None,
    }
}

/// Whether the program cannot see into what a path starts from, and so must trust the rest.
fn is_foreign(context: &Context, root: Symbol) -> bool {
    match root {
        Symbol::EngineClass(_) | Symbol::Engine(..) | Symbol::Global(_) => false,
        Symbol::Member(member) if !context.program.member(member).role.is_constant() => false,
        _ => !matches!(context.program.symbol_type(root), Ty::Value(_)),
    }
}

/// No element's type is nullable, though one that is an object may be `null`.
fn element_type(context: &mut Context, written: Type) -> Option<Type> {
    let is_object = context.facts.get(written.id).ty.without_null().is_object();
    match lower(context, written)? {
        Type { kind: TypeKind::Nullable(present), .. } => is_object.then_some(*present),
        plain => Some(plain),
    }
}

/// None at all if no element has a type. GDScript does not nest typed containers.
fn element_types(context: &mut Context, arguments: Vec<Type>) -> Vec<Type> {
    let lowered: Vec<_> = arguments
        .into_iter()
        .map(|argument| (argument.span, element_type(context, argument)))
        .collect();
    if lowered.iter().all(|(_, element)| element.is_none()) {
        return Vec::new();
    }
    let flat = |(span, element): (Span, Option<Type>)| {
        let mut element = element.unwrap_or_else(|| Type::named("Variant", span));
        if let TypeKind::Named { arguments, .. } = &mut element.kind {
            arguments.clear();
        }
        element
    };
    lowered.into_iter().map(flat).collect()
}

/// The target of a cast or a test is kept whatever it is, but its element types are annotations.
pub fn lower_targets(context: &mut Context, module: &mut Module) {
    walk::expressions(module, |expression| {
        if let ExpressionKind::Cast { target, .. } | ExpressionKind::Test { target, .. } =
            &mut expression.kind
            && let TypeKind::Named { arguments, .. } = &mut target.kind
        {
            *arguments = element_types(context, std::mem::take(arguments));
        }
    });
}

pub fn drop_assertion(expression: &mut Expression) {
    if let ExpressionKind::Assertion { value, .. } = &mut expression.kind {
        let value = std::mem::take(&mut **value);
        expression.replace_with(value);
    }
}
