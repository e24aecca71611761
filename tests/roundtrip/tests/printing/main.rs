//! Seeded property tests of the printers against the front ends, and of escaping.

mod trees;

use fastrand::Rng;
use gdts::Style;
use gdts_core_ir::{GdTree, Module, TsTree, compare};
use gdts_printers::{Layout, TypeScriptLayout, Whitespace};
use gdts_roundtrip::{Files, describe, godot, tsc};
use trees::{Generator, awkward_text};

fn gdscript(module: &Module) -> String {
    gdts_printers::gdscript(GdTree::new(module).unwrap(), Layout::StyleGuide, Whitespace::default())
        .text
}

#[test]
fn any_tree_comes_back_from_gdscript() {
    for seed in 0..2_000 {
        let module = Generator::new(seed, true).module();
        let text = gdscript(&module);
        let parsed = gdts_gd_front::parse(&text)
            .unwrap_or_else(|problem| panic!("{seed}: {problem:?}\n{text}"));
        assert_eq!(
            compare(&module, &parsed).map(|found| found.description),
            None,
            "{seed}:\n{text}"
        );
    }
}

#[test]
fn any_tree_that_needs_no_types_comes_back_from_typescript() {
    for seed in 0..2_000 {
        let module = Generator::new(seed, false).module();
        let layout = [TypeScriptLayout::Prettier, TypeScriptLayout::Hinted][seed as usize % 2];
        let text = gdts_printers::typescript(TsTree::new(&module).unwrap(), layout).text;
        let parsed = gdts_ts_front::parse(&text);
        assert_eq!(parsed.diagnostics, [], "{seed}:\n{text}");
        assert_eq!(
            compare(&module, &parsed.module.unwrap()).map(|found| found.description),
            None,
            "{seed}:\n{text}"
        );
    }
}

#[test]
fn any_tree_comes_back_through_both_languages() {
    // The trees pay no heed to types, so a few break a rule about them. Nothing else may stop one.
    let about_types = ["whatever is asserted", "bit operations on a `float`", "no such index"];
    let mut refused = 0;
    for seed in 0..500 {
        let text = gdscript(&Generator::new(seed, true).module());
        let output = gdts::to_typescript(&text);
        let said = describe(&output.diagnostics);
        if output.text.is_none() {
            assert!(about_types.iter().any(|rule| said.contains(rule)), "{seed}: {said}\n{text}");
            refused += 1;
        }
    }
    assert!(refused < 50, "{refused} were refused");
}

fn quoted(text: &str) -> String {
    let escaped = |character: char| match character {
        ' '..='~' if !matches!(character, '"' | '\\') => character.to_string(),
        _ => format!("\\U{:06x}", u32::from(character)),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// A scene holds all but two characters as they are.
fn quoted_for_scene(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

#[test]
fn any_string_comment_node_name_or_path_survives() {
    let (mut random, mut files) = (Rng::with_seed(3), Files::default());
    for number in 0..40 {
        let mut without =
            |refused: fn(char) -> bool| awkward_text(&mut random).replace(refused, "");
        let texts = [(); 8].map(|()| quoted(&without(|_| false))).join(", ");
        let [comment, documentation] =
            [(); 2].map(|()| without(|character| matches!(character, '\n' | '\r')));
        let name = format!("N{}", without(|character| ".:@/\"%".contains(character)));
        let (node, in_scene) = (quoted(&name), quoted_for_scene(&name));
        // Those that Windows refuses in a file's name.
        let stem = format!(
            "s{number}{}z",
            without(|character| character.is_control()
                || "\"*/\\".contains(character)
                || character == ':'
                || !character.is_ascii() && !character.is_alphanumeric())
        );
        let [helper, scene] = [format!("{stem}/b.gd"), format!("{stem}.tscn")]
            .map(|path| quoted(&format!("res://{path}")));
        let script = format!(
            "extends Node\nconst Helper = preload({helper})\n## {documentation}\nfunc find() -> Timer:\n\treturn ${node} # {comment}\n\
             func test():\n\tvar made = load({scene}).instantiate()\n\tprint(made.find().get_class(), Helper.NUMBER, var_to_bytes([{texts}]))\n\tmade.free()\n"
        );
        let tree = format!(
            "[gd_scene format=3]\n[ext_resource type=\"Script\" path={} id=\"1\"]\n[node name=\"Root\" type=\"Node\"]\nscript = ExtResource(\"1\")\n\
             [node name={in_scene} type=\"Timer\" parent=\".\" groups=[{in_scene}]]\n",
            quoted_for_scene(&format!("res://{stem}.gd"))
        );
        files.0.extend([
            (format!("{stem}.gd"), script),
            (format!("{stem}.tscn"), tree),
            (format!("{stem}/b.gd"), format!("const NUMBER = {number}\n")),
        ]);
    }
    let (expected, migrated) = (godot::test_output(&files), files.migrated());
    assert_eq!(expected.values().filter(|printed| printed.starts_with("Timer")).count(), 40);
    assert!(
        migrated.0.values().all(|text| !text.contains(" as Timer")),
        "a scene's node was not found"
    );
    assert_eq!(tsc::errors("7", &migrated), [""; 0]);
    assert_eq!(godot::test_output(&migrated.built(Style::Idiomatic)), expected);
}
