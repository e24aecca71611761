//! TypeScript written by hand. Each `.ts` under `typescript/` is a case: it prints its `.out` in
//! Godot, or else draws the diagnostics that its snapshot shows.

use std::path::{Path, PathBuf};

use gdts::Style;
use gdts_roundtrip::{Files, describe, godot, repository, stacked, tsc};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("typescript")
}

#[test]
fn each_case_converts_as_its_snapshot() {
    insta::glob!(root(), "*.ts", |file| {
        let source = std::fs::read_to_string(file).unwrap();
        let output = gdts::to_gdscript(&source, Style::Explicit);
        let parts = [
            ("TypeScript", source.as_str()),
            ("GDScript", output.text.as_deref().unwrap_or_default()),
            ("Diagnostics", &describe(&output.diagnostics)),
        ];
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!("typescript", stacked(&parts));
        });
    });
}

#[test]
fn each_case_prints_what_typescript_would() {
    let cases = Files::read(&root()).0;
    let expected: Vec<_> = cases
        .iter()
        .filter_map(|(path, text)| Some((path.strip_suffix(".out")?, text.trim())))
        .collect();
    let sources = Files(
        expected
            .iter()
            .map(|(name, _)| (format!("ts/{name}.ts"), cases[&format!("{name}.ts")].clone()))
            .collect(),
    );
    for style in [Style::Explicit, Style::Idiomatic] {
        let printed = godot::test_output(&sources.built(style));
        for (name, text) in &expected {
            assert_eq!(printed[&format!("{name}.gd")], *text, "{name} ({style:?})");
        }
    }
}

#[test]
fn each_case_is_stable_from_the_second_trip_on() {
    let cases = Files::read(&root()).0.into_iter().filter(|(path, _)| path.ends_with(".ts"));
    let sources = Files(cases.map(|(path, text)| (format!("ts/{path}"), text)).collect());
    let project = sources.project();
    let outputs = project.build().into_iter();
    let refused: Vec<_> =
        outputs.filter(|output| output.text.is_none()).map(|output| output.source).collect();
    for trip in project.round_trip() {
        let is_right = if refused.contains(&trip.path) {
            trip.verdict == gdts::Verdict::Invalid
        } else {
            trip.holds()
        };
        assert!(is_right, "{}\n{}{}", trip.path, describe(&trip.diagnostics), trip.diff());
    }
}

#[test]
fn types_are_followed_across_files() {
    let user = "import { Boxed, Loot as Prize } from \"./index\";\nimport { _Chest } from \"@/chest\";\n\
                export class _User extends RefCounted {\n  open(box: Boxed<Prize>, saved: Saved, chest: _Chest) {\n    \
                prints(box.value.gold, box.node.name, saved.slot, chest.peek().gold);\n  }\n}\n";
    let files = Files::new(&[
        (
            "tsconfig.json",
            "{ // a comment\n\"compilerOptions\": { \"paths\": { \"@/*\": [\"./ts/*\"] }, } }",
        ),
        (
            "ts/types.ts",
            "export interface Boxed<T> { value: T; node: Node }\nexport type Loot = Partial<{ gold: int }>;",
        ),
        ("ts/index.ts", "export * from \"./types\";"),
        ("ts/globals.d.ts", "interface Saved { slot?: int }"),
        ("ts/chest.ts", "export class _Chest extends Node { peek() { return { gold: 1 }; } }"),
        ("ts/user.ts", user),
    ]);
    let built = &files.built(Style::Idiomatic).0["user.gd"];
    let reads = r#"box.get("value").get("gold"), box.get("node").name, saved.get("slot"), chest.peek().get("gold")"#;
    assert!(
        built.contains(reads) && built.contains("func open(box, saved, chest: _Chest):"),
        "{built}"
    );
}

#[test]
fn the_snake_game_builds_passes_tsc_and_plays() {
    let mut game = Files::read(&repository().join("examples/snake"));
    game.0.retain(|path, _| !path.ends_with(".gd") && !path.starts_with('.'));
    assert!(game.project().build().iter().all(|output| output.diagnostics.is_empty()));
    assert_eq!(tsc::errors("7", &game), [""; 0]);
    let mut game = game.built(Style::Idiomatic);
    let play = "func test():\n\tvar game = load(\"res://game.tscn\").instantiate()\n\tEngine.get_main_loop().root.add_child(game)\n\
                \tfor step in 3: game.advance()\n\tprint(game.get_node(\"Score\").text)\n";
    game.0.insert("play.gd".into(), play.into());
    assert_eq!(godot::test_output(&game)["play.gd"], "Length: 3");
}

#[test]
fn a_function_that_cases_share_is_refused() {
    let text = "export class _A extends Node {
        f(x: int) { switch (x) { case 1: g(); break; case 2: function g() {} } }
    }";
    let files = Files([("ts/a.ts".into(), text.into())].into()).in_modern();
    let said = describe(&files.project().build()[0].diagnostics);
    assert!(said.contains("function that the cases of a `switch` share"), "{said}");
}

#[test]
fn a_keyword_in_a_pattern_keeps_its_object() {
    let text =
        "export class _A extends Node { f(a: any) { switch (a) { case this.class: print(a); } } }";
    assert!(gdts::to_gdscript(text, Style::Idiomatic).text.unwrap().contains("\t\tself.class:"));
}
