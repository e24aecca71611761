//! TypeScript written by hand. Each `.ts` under `typescript/` is a case: it prints its `.out` in
//! Godot, or else draws the diagnostics that its snapshot shows.

use std::path::{Path, PathBuf};

use gdts::Style;
use gdts_roundtrip::{Files, describe, godot, stacked};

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
