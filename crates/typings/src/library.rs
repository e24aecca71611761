//! The declarations of the modern dialect: JavaScript's library, and the room that the others make for it.

use gdts_godot_api::ApiType;
use gdts_sema::Program;
use memchr::memmem;

use crate::engine::type_text;

const LIBRARY: &str = concat!(include_str!("library.d.ts"), include_str!("declarations.d.ts"));

/// A text, and what takes its place. TypeScript cannot add to a constant's type, or take a member away.
type Changes = &'static [(&'static str, &'static str)];

const IN_DIALECT: Changes = &[
    (
        "There is no standard library here, since none of it exists in Godot.",
        "engine.d.ts ends with the part of the standard library that converts.",
    ),
    (
        "interface Object extends DictionaryMethods<any, any> {}",
        "interface Object extends gd.PlainMethods {}",
    ),
    (
        "declare const Object: typeof GodotObject;",
        "declare const Object: typeof GodotObject & gd.ObjectConstructor;",
    ),
    ("declare const Promise: unknown;", "declare const Promise: gd.PromiseConstructor;"),
];

/// It must come after the sums of packed arrays, which are arrays too.
const SUM_OF_ARRAYS: &str = "  function add(left: any[], right: any[]): any[];\n";

const IN_ENGINE: Changes = &[
    (SUM_OF_ARRAYS, ""),
    ("  length(): int;\n", "  readonly length: int;\n"),
    ("declare const Array: {", "declare const Array: gd.ArrayConstructor & {"),
    ("declare const String: {", "declare const String: gd.StringConstructor & {"),
    (
        "  static stringify(",
        "  static stringify(data: any, replacer: null, indent?: string | int): string;\n  static stringify(",
    ),
];

fn changed(mut text: String, changes: Changes) -> String {
    for (old, new) in changes {
        if let Some(start) = memmem::find(text.as_bytes(), old.as_bytes()) {
            text.replace_range(start..start + old.len(), new);
        }
    }
    text
}

/// From the classic dialect's `dialect.d.ts` and `engine.d.ts`, the modern one's. The library comes
/// last, since `tsc` tries the later overloads of a method first.
pub fn modern(program: &Program, [dialect, engine]: [String; 2]) -> [String; 2] {
    let is_taken = |line: &&str| {
        let declared = line.strip_prefix("declare const ").or(line.strip_prefix("type "));
        declared.and_then(|rest| rest.split([':', '<']).next()).is_some_and(|name| {
            !gdts_core_ir::names::is_typescript_global(name)
                && (program.global_class(name).is_some()
                    || program.settings.autoloads.contains_key(name))
        })
    };
    let mut library: String =
        LIBRARY.split_inclusive('\n').filter(|line| !is_taken(line)).collect();
    library +=
        "\n// A packed array has an array's methods, and is copied where only an array will do.\n";
    for class in program
        .api
        .classes()
        .iter()
        .filter(|class| class.is_value && class.name.starts_with("Packed"))
    {
        let element = type_text(program.api, class.element.unwrap_or(ApiType::Named("Variant")));
        library += &format!(
            "interface {} extends Array<{element}> {{
  find(this: Callable[], what: Callable, from?: int): int;
  find(test: gd.Visitor<{element}>): {element} | undefined;
  sort(compare?: gd.Comparison<{element}>): this;
  reverse(): this;
  fill(value: {element}, start?: int, end?: int): this;
  slice(): this;
}}\n",
            class.name
        );
    }
    library += &crate::operator_methods::declarations(program.api);
    let mut engine = changed(engine, IN_ENGINE);
    if let Some(last) = memmem::rfind(engine.as_bytes(), b"  function add(left: Packed") {
        let end = engine[last..].find('\n').map_or(last, |length| last + length + 1);
        engine.insert_str(end, SUM_OF_ARRAYS);
    }
    [changed(dialect, IN_DIALECT), engine + "\n" + &library]
}

#[cfg(test)]
mod tests {
    use gdts_godot_api::Api;
    use gdts_sema::Builtin;

    use super::*;

    #[test]
    fn every_change_finds_its_place() {
        for api in Api::built_in() {
            for (text, changes) in
                [(crate::DIALECT.to_owned(), IN_DIALECT), (crate::engine(api), IN_ENGINE)]
            {
                for (old, _) in changes {
                    assert_eq!(text.matches(old).count(), 1, "{old} in 4.{}", api.minor_version());
                }
            }
        }
    }

    #[test]
    fn every_builtin_is_declared() {
        let elsewhere = ["split", "stringify", "Promise"];
        for Builtin { name, .. } in
            Builtin::all().iter().filter(|own| !elsewhere.contains(&own.name))
        {
            assert!(
                ["(", "<", ":", " ("]
                    .iter()
                    .any(|next| LIBRARY.contains(&format!(" {name}{next}"))),
                "{name}"
            );
        }
    }
}
