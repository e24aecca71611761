//! The GDCC target. GDCC itself is not run: the output is held against its reference, and runs in Godot.

mod order;
mod subset;

use std::path::Path;

use gdts::{Output, Style, Target};
use gdts_roundtrip::{Files, MODERN_OUTPUT, describe, godot, modern_module, stacked};

fn folder(name: &str) -> Files {
    Files::read_where(&Path::new(env!("CARGO_MANIFEST_DIR")).join(name), |path| {
        path.ends_with(".gd")
    })
}

fn alone(script: &str, configuration: &str) -> Output {
    let mut project = Files::new(&[("a.gd", script), ("gdts.json", configuration)]).project();
    project.set_target(Target::GDCC);
    project.retarget("a.gd")
}

/// Converts each script that can be, and returns their number. They must print what they did.
fn converts_faithfully(scripts: &Files) -> usize {
    let (mut before, mut after) = (Files::default(), Files::default());
    for (path, script) in &scripts.0 {
        let Some(text) = alone(script, "{}").text else { continue };
        assert_eq!(subset::violations(&text), [""; 0], "{path}\n{text}");
        // A second pass would add any conversion that the first had missed.
        assert_eq!(alone(&text, "{}").text.as_ref(), Some(&text), "{path}");
        before.0.insert(path.clone(), script.clone());
        after.0.insert(path.clone(), text);
    }
    let (expected, printed) = (godot::test_output(&before), godot::test_output(&after));
    for (path, text) in &after.0 {
        assert_eq!(printed[path], expected[path], "{path}\n{}\n{text}", before.0[path]);
    }
    after.0.len()
}

#[test]
fn each_case_converts_as_its_snapshot() {
    for (path, script) in folder("gdcc").0 {
        let output = alone(&script, "{}");
        let parts = [
            ("GDScript", script.as_str()),
            ("For GDCC", output.text.as_deref().unwrap_or_default()),
            ("Diagnostics", &describe(&output.diagnostics)),
        ];
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(path, stacked(&parts));
        });
    }
}

#[test]
fn the_cases_keep_to_the_subset_and_print_the_same() {
    let mut cases = folder("cases");
    cases.0.retain(|path, script| !path.starts_with("project/") && !script.contains("res://"));
    let total = cases.0.len();
    cases.0.extend(folder("gdcc").0);
    assert!(converts_faithfully(&cases) > total * 2 / 3);
}

#[test]
fn random_programs_keep_their_order_of_evaluation() {
    let programs =
        Files((0..150).map(|seed| (format!("order{seed}.gd"), order::program(seed))).collect());
    assert_eq!(converts_faithfully(&programs), programs.0.len());
}

#[test]
fn each_restriction_can_be_lifted() {
    let (cases, all) = (folder("gdcc"), gdts_project::Restriction::ALL);
    let allowing = |names: &[&str]| format!(r#"{{ "gdccAllows": {names:?} }}"#);
    let names: Vec<_> = all.iter().map(|restriction| restriction.row()[0]).collect();
    let script = cases.0["refused.gd"].replace("\tprint(get_method_list())\n", "");
    assert_eq!(alone(&script, &allowing(&names)).text, Some(script));

    let mut lifted = Files::default();
    for (name, path) in
        names.iter().flat_map(|name| ["statements.gd", "types.gd"].map(|path| (name, path)))
    {
        let output = alone(&cases.0[path], &allowing(&[name]));
        lifted.0.extend(output.text.map(|text| (format!("{name}/{path}"), text)));
    }
    assert!(
        lifted.0["for/statements.gd"].contains("\tfor suit in ")
            && !lifted.0["for/statements.gd"].contains("match ")
    );
    let printed = godot::test_output(&lifted);
    for (path, text) in &printed {
        assert_eq!(
            *text,
            printed[&format!("await/{}", path.rsplit('/').next().unwrap())],
            "{path}\n{}",
            lifted.0[path]
        );
    }
}

#[test]
fn typescript_builds_across_files_and_is_reported_at_its_own_lines() {
    let mut files = Files::new(&[
        ("gdts.json", r#"{ "target": "gdcc" }"#),
        (
            "ts/coin.ts",
            "export class Coin extends RefCounted {\n  worth: float;\n  constructor(worth: float) { this.worth = worth; }\n  twice(by = 2) { return this.worth * by; }\n}\nexport namespace Coin { export const GOLD = 5; }",
        ),
        (
            "ts/shop.ts",
            "import { Coin } from \"./coin\";\nexport class _Shop extends RefCounted {\n  test() { for (const coin of [new Coin(Coin.GOLD)]) print(new Coin(coin.worth).twice()); }\n}",
        ),
    ]);
    let built = files.built(Style::Explicit);
    assert_eq!(godot::test_output(&built)["shop.gd"], "10.0");
    assert!(
        ["coin.gd", "shop.gd"].iter().all(|path| subset::violations(&built.0[*path]).is_empty())
    );

    files.0.insert(
        "ts/late.ts".into(),
        "export class _Late extends Node {\n\n  async go() { await this.ready; }\n}".into(),
    );
    files.0.insert("stays.gd".into(), "var price = Coin.GOLD\n".into());
    let found = files.project().check(gdts::Checks::Errors);
    let places: Vec<_> =
        found.iter().map(|found| (found.path.as_str(), found.line, found.code)).collect();
    assert_eq!(places, [("ts/coin.ts", 6, "gdcc-caller"), ("ts/late.ts", 3, "gdcc")]);
}

#[test]
fn modern_code_keeps_to_the_subset() {
    let mut project = modern_module().project();
    project.set_target(Target::GDCC);
    let built = Files::default().with(project.build());
    assert_eq!(subset::violations(&built.0["loot.gd"]), [""; 0]);
    assert_eq!(godot::test_output(&built)["loot.gd"], MODERN_OUTPUT);
}
