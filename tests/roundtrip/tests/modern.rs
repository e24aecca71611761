//! Ordinary TypeScript. Each `.ts` under `modern/` is a case: it passes `tsc` and prints its `.out`,
//! which is what Node prints. Those under `modern/modules/` are there to be imported.

use std::path::{Path, PathBuf};

use gdts::Style;
use gdts_roundtrip::{Files, describe, godot, stacked, tsc};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("modern")
}

fn project() -> Files {
    let sources = Files::read(&root()).0.into_iter().filter(|(path, _)| path.ends_with(".ts"));
    Files(sources.map(|(path, text)| (format!("ts/{path}"), text)).collect()).in_modern()
}

#[test]
fn each_case_converts_as_its_snapshot() {
    let files = project();
    let mut project = files.project();
    project.set_style(Style::Idiomatic);
    for output in project.build() {
        let parts = [
            ("TypeScript", files.0[&output.source].as_str()),
            ("GDScript", gdts::header::strip(output.text.as_deref().unwrap_or_default())),
            ("Diagnostics", &describe(&output.diagnostics)),
        ];
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(format!("modern@{}", output.source["ts/".len()..].replace('/', "__")), stacked(&parts));
        });
    }
}

#[test]
fn each_case_prints_what_node_does() {
    let cases = Files::read(&root()).0;
    for style in [Style::Explicit, Style::Idiomatic] {
        let printed = godot::test_output(&project().built(style));
        for (path, expected) in &cases {
            if let Some(name) = path.strip_suffix(".out") {
                assert_eq!(printed[&format!("{name}.gd")], expected.trim(), "{name} ({style:?})");
            }
        }
    }
}

#[test]
fn each_case_passes_tsc() {
    for version in tsc::VERSIONS {
        assert_eq!(tsc::errors(version, &project()), [""; 0]);
    }
}

#[test]
fn what_is_built_can_be_migrated() {
    let mut scripts = project().built(Style::Idiomatic);
    scripts.0.retain(|path, _| !path.ends_with(".ts"));
    for trip in scripts.project().round_trip() {
        assert!(trip.holds(), "{}\n{}{}", trip.path, describe(&trip.diagnostics), trip.diff());
    }
}
