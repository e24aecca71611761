//! Types, in annotations and as the values that `gd.as` and `gd.is` take.

use gdts_core_ir::{Type, TypeKind};

pub fn text(written: &Type) -> String {
    let joined =
        |parts: &[Type], separator| parts.iter().map(text).collect::<Vec<_>>().join(separator);
    match &written.kind {
        TypeKind::Named { path, arguments } => {
            match (path.join(".").as_str(), arguments.as_slice()) {
                ("String", []) => "string".into(),
                ("bool", []) => "boolean".into(),
                ("Object", []) => "GodotObject".into(),
                ("Array", []) => "any[]".into(),
                ("Array", [element]) if matches!(element.kind, TypeKind::Union(_)) => {
                    format!("({})[]", text(element))
                }
                ("Array", [element]) => format!("{}[]", text(element)),
                (name, []) => name.into(),
                (name, _) => format!("{name}<{}>", joined(arguments, ", ")),
            }
        }
        TypeKind::Void => "void".into(),
        TypeKind::Null => "null".into(),
        TypeKind::Nullable(present) => format!("{} | null", text(present)),
        TypeKind::Number | TypeKind::NumberLiteral => "number".into(),
        TypeKind::Union(parts) => joined(parts, " | "),
        TypeKind::Tuple(parts) => format!("[{}]", joined(parts, ", ")),
        TypeKind::Promise(inner) => format!("Promise<{}>", text(inner)),
        TypeKind::Erased(inner) => format!("TSOnly<{}>", text(inner)),
        // No GDScript type raises to any of the others.
        _ => "any".into(),
    }
}

/// The type argument and the value that together name a type at run time.
pub fn as_value(written: &Type) -> (Option<String>, String) {
    match &written.kind {
        TypeKind::Named { path, arguments } => {
            ((!arguments.is_empty()).then(|| format!("<{}>", text(written))), path.join("."))
        }
        _ => (None, text(written)),
    }
}
