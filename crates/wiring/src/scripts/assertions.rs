//! The casts that only TypeScript has.

use gdts_core_ir::{Expression, ExpressionKind, Type, TypeKind, each};
use gdts_sema::{FileId, Language, Place, Program, Ty};

use super::gathering::{call_parts, unconverted};
use super::{Assertion, Cast, Route};

impl Assertion {
    /// Those of a TypeScript file's class. `written` has its tree, and `built` its GDScript.
    pub fn all_in(written: &Program, built: &Program, file: FileId) -> Vec<Self> {
        fn route(value: &Expression) -> Route {
            match call_parts(value.unasserted()) {
                Some((Some(object), "get_node" | "get_node_or_null", [path])) => {
                    let path = unconverted(path).as_string();
                    path.map_or(Route::Unknown, |path| route(object).along(path))
                }
                _ if value.unasserted().is_this() => Route::This,
                _ => Route::Unknown,
            }
        }
        let place = Place::of(written.file_class(file));
        let class_of = |target: &Type| {
            let named = match &target.kind {
                TypeKind::Union(parts)
                    if parts.len() == 2 && matches!(parts[1].kind, TypeKind::Null) =>
                {
                    &parts[0]
                }
                _ => target,
            };
            let TypeKind::Named { path, .. } = &named.kind else { return None };
            let [name] = path.as_slice() else { return None };
            match written.symbol_as_class(written.lookup_type(Language::TypeScript, place, name)) {
                Ty::Meta(class) => match *class {
                    Ty::Script(class) if written.class(class).outer.is_none() => {
                        Some(Ty::Script(built.file_class(written.class(class).file)))
                    }
                    Ty::Engine(class) => Some(Ty::Engine(class)),
                    _ => None,
                },
                _ => None,
            }
        };
        let (module, mut found) = (written.file(file).module, Vec::new());
        for member in module.class.members.items.iter().filter(|member| !member.is_in_namespace()) {
            each::expressions(member, |expression| {
                let (value, target) = match &expression.kind {
                    ExpressionKind::Assertion { value, target } => (&**value, target.as_deref()),
                    ExpressionKind::Call { callee, .. } => (
                        expression,
                        module.type_arguments.get(&callee.span.end).and_then(|types| types.first()),
                    ),
                    _ => return,
                };
                if let Some(target) = target.and_then(class_of)
                    && let route @ Route::Path(..) = route(value)
                {
                    let class = built.file_class(file);
                    found.push(Self(Cast { span: value.unasserted().span, class, route, target }));
                }
            });
        }
        found
    }
}
