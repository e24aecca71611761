//! Types, in annotations and as the values that `gd.as` and `gd.is` take.

use std::borrow::Cow;

use gdts_core_ir::{Member, MemberKind, StatementKind, Type, TypeKind, each, walk};

const INSTANCE: [&str; 2] = ["gd", "Instance"];

/// A local constant can name a class or an enum, and is no type to `tsc`: `Kind` becomes
/// `gd.Instance<typeof Kind>`. No local has the name of another type that its member uses.
pub fn with_local_types(member: &Member) -> Cow<'_, Member> {
    let mut constants = Vec::new();
    if !matches!(member.kind, MemberKind::Class(_)) {
        each::statements(member, |statement| {
            if let StatementKind::Constant(constant) = &statement.kind {
                constants.push(constant.name.clone());
            }
        });
    }
    let mut member = Cow::Borrowed(member);
    if !constants.is_empty() {
        walk::written_types(member.to_mut(), |written| {
            if let TypeKind::Named { path, arguments } = &mut written.kind
                && path.first().is_some_and(|root| constants.contains(root))
            {
                let value = std::mem::replace(path, INSTANCE.map(Into::into).into());
                *arguments = vec![Type::new(TypeKind::Query(value), written.span)];
            }
        });
    }
    member
}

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
        TypeKind::Query(path) => format!("typeof {}", path.join(".")),
        // No GDScript type raises to any of the others.
        _ => "any".into(),
    }
}

/// Whether the type is written as a name, and not as a keyword, an array or a union.
pub fn is_reference(written: &Type) -> bool {
    let text = text(written);
    !matches!(text.as_str(), "any" | "void" | "boolean" | "string" | "number")
        && !text.ends_with("[]")
        && !matches!(written.kind, TypeKind::Union(_) | TypeKind::Nullable(_))
}

/// The type argument and the value that together name a type at run time.
pub fn as_value(written: &Type) -> (Option<String>, String) {
    match &written.kind {
        TypeKind::Named { path, arguments } if *path == INSTANCE => {
            arguments.first().map(as_value).unwrap_or_default()
        }
        TypeKind::Query(path) => (None, path.join(".")),
        TypeKind::Named { path, arguments } => {
            ((!arguments.is_empty()).then(|| format!("<{}>", text(written))), path.join("."))
        }
        _ => (None, text(written)),
    }
}
