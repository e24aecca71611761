//! Which names each language allows, and how one stands for a name of the other.
//!
//! No GDScript name holds a `$`, so TypeScript can add one to any name that it cannot use.

use crate::Name;

pub fn is_gdscript_identifier(name: &str) -> bool {
    let mut characters = name.chars();
    characters.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && characters.all(unicode_ident::is_xid_continue)
}

/// Words that GDScript allows after a dot and nowhere else.
pub fn is_gdscript_keyword(name: &str) -> bool {
    matches!(
        name,
        "and"
            | "as"
            | "assert"
            | "await"
            | "break"
            | "breakpoint"
            | "class"
            | "class_name"
            | "const"
            | "continue"
            | "elif"
            | "else"
            | "enum"
            | "extends"
            | "for"
            | "func"
            | "if"
            | "in"
            | "is"
            | "namespace"
            | "not"
            | "or"
            | "pass"
            | "preload"
            | "return"
            | "self"
            | "signal"
            | "static"
            | "super"
            | "trait"
            | "var"
            | "void"
            | "while"
            | "yield"
            | "_"
    ) || is_gdscript_literal(name)
}

/// Words that GDScript does not even allow after a dot.
pub fn is_gdscript_literal(name: &str) -> bool {
    matches!(name, "true" | "false" | "null")
}

/// Words that cannot name a variable in a TypeScript module, or that the dialect needs.
pub fn is_typescript_reserved(name: &str) -> bool {
    matches!(
        name,
        "arguments"
            | "async"
            | "await"
            | "break"
            | "case"
            | "catch"
            | "class"
            | "const"
            | "continue"
            | "debugger"
            | "default"
            | "delete"
            | "do"
            | "else"
            | "enum"
            | "eval"
            | "export"
            | "extends"
            | "false"
            | "finally"
            | "for"
            | "function"
            | "gd"
            | "if"
            | "implements"
            | "import"
            | "in"
            | "instanceof"
            | "interface"
            | "let"
            | "new"
            | "null"
            | "package"
            | "private"
            | "protected"
            | "public"
            | "return"
            | "static"
            | "super"
            | "switch"
            | "this"
            | "throw"
            | "true"
            | "try"
            | "typeof"
            | "undefined"
            | "var"
            | "void"
            | "while"
            | "with"
            | "yield"
    )
}

/// Words that cannot name a class, an enum or a constant that may stand for one.
pub fn is_typescript_reserved_type(name: &str) -> bool {
    is_typescript_reserved(name)
        || matches!(
            name,
            "any"
                | "bigint"
                | "boolean"
                | "never"
                | "number"
                | "object"
                | "string"
                | "symbol"
                | "unknown"
                | "keyof"
                | "infer"
                | "readonly"
                | "unique"
                | "prototype"
                | "GodotObject"
                | "Promise"
                | "TSOnly"
                | "Void"
        )
}

/// Global types that `tsc` or the dialect needs, so that no script's class can be a global there.
pub fn is_typescript_global(name: &str) -> bool {
    const TAKEN: &str = "Awaited Boolean CallableFunction Exclude Extract Function IArguments Iterable \
        IterableIterator Iterator IteratorResult NewableFunction NoInfer NonNullable Number Omit Parameters Partial Pick \
        PromiseLike Readonly ReadonlyArray Record RegExp Required ReturnType Symbol TemplateStringsArray";
    TAKEN.split(' ').any(|taken| taken == name)
}

pub fn escape(name: &str) -> Name {
    format!("{name}$").into()
}

/// The GDScript name that a TypeScript name stands for.
pub fn unescape(name: &str) -> &str {
    if name.as_bytes().last() == Some(&b'$') { name.trim_end_matches('$') } else { name }
}

/// A name that no source has, for what the GDScript is to call `wanted` if that is free. The tag tells
/// it from its namesakes.
pub fn tagged(wanted: &str, tag: impl std::fmt::Display) -> Name {
    format!("{wanted}$${tag}").into()
}

/// The `wanted` of a [`tagged`] name.
pub fn untagged(name: &str) -> Option<&str> {
    // Few names have a tag, and a search for one byte tells so much sooner.
    let (wanted, tag) = name.as_bytes().contains(&b'$').then(|| name.rsplit_once("$$"))??;
    (!tag.is_empty()).then_some(wanted)
}

/// The name of the member that a declaration at the top of a file becomes.
pub fn file_level(name: &str) -> Name {
    tagged(name, "file")
}

/// The `name` of a [`file_level`] one.
pub fn from_file_level(name: &str) -> Option<&str> {
    name.strip_suffix("$$file")
}

/// The name of `#name`. A subclass's private name is another member, whatever it is called.
pub fn private(name: &str, class: &str) -> Name {
    tagged(&format!("_{}", name.trim_start_matches('_')), format_args!("{name}_{class}"))
}

/// The `#name` that a [`private`] name was made from.
pub fn private_spelling(name: &str) -> Option<Name> {
    let (wanted, tag) = name.rsplit_once("$$")?;
    let underscores = &tag[..tag.len() - tag.trim_start_matches('_').len()];
    Some(format!("#{underscores}{}", wanted.strip_prefix('_')?).into())
}

/// The TypeScript name of a class, enum or constant that a namespace declares.
pub fn typescript_member_name(name: &Name) -> Name {
    if is_typescript_reserved_type(name) { escape(name) } else { name.clone() }
}

/// The TypeScript name of a file's class. A leading `_` marks a script without a `class_name`.
pub fn typescript_class_name(class_name: Option<&Name>, file_stem: &str) -> Name {
    match class_name {
        Some(name) if name.starts_with('_') => format!("G{name}").into(),
        Some(name) if name.starts_with("G_") => escape(name),
        Some(name) => typescript_member_name(name),
        None => {
            let is_separator =
                |character| character == '_' || !unicode_ident::is_xid_continue(character);
            let mut name = String::from("_");
            for word in file_stem.split(is_separator) {
                let mut characters = word.chars();
                name.extend(
                    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters),
                );
            }
            name.into()
        }
    }
}

/// The `class_name` that a file's TypeScript class declares, if any.
pub fn gdscript_class_name(name: &str) -> Option<Name> {
    match name.strip_prefix('G') {
        _ if name.starts_with('_') => None,
        Some(rest) if rest.starts_with('_') && !name.ends_with('$') => Some(rest.into()),
        _ => Some(unescape(name).into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_class_name_comes_back() {
        for name in ["Player", "_Hidden", "G_Force", "G", "number", "delete"].map(Name::from) {
            let typescript = typescript_class_name(Some(&name), "file");
            assert_eq!(gdscript_class_name(&typescript), Some(name));
        }
    }

    #[test]
    fn a_script_without_a_class_name_is_named_after_its_file() {
        assert_eq!(typescript_class_name(None, "main_menu"), "_MainMenu");
        assert_eq!(typescript_class_name(None, "3d tree-view.old"), "_3dTreeViewOld");
        assert_eq!(gdscript_class_name("_MainMenu"), None);
    }
}
