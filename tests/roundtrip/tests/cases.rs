//! Every `.gd` under `cases/` is a case. Together they are one Godot project.

use std::path::{Path, PathBuf};

use gdts::Style;
use gdts_roundtrip::{Files, describe, godot, stacked, tsc};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("cases")
}

fn in_each_dialect() -> [Files; 2] {
    let files = Files::read(&root());
    [files.clone(), files.in_modern()]
}

#[test]
fn each_case_reads_as_its_snapshot() {
    let files = Files::read(&root());
    let migrated = files.project().migrate();
    let built = files.migrated().built(Style::Idiomatic);
    insta::glob!(root(), "**/*.gd", |file| {
        let output = migrated.iter().find(|output| file.ends_with(&output.source)).unwrap();
        let (_header, back) = built.0[&output.source].split_once('\n').unwrap();
        let snapshot = stacked(&[
            ("GDScript", &files.0[&output.source]),
            ("TypeScript", output.text.as_deref().unwrap()),
            ("GDScript again", back),
            ("Diagnostics", &describe(&output.diagnostics)),
        ]);
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!("case", snapshot);
        });
    });
}

#[test]
fn each_case_comes_back_equal_and_stays_so() {
    for trip in in_each_dialect().iter().flat_map(|files| files.project().round_trip()) {
        assert!(trip.holds(), "{}\n{}{}", trip.path, describe(&trip.diagnostics), trip.diff());
    }
}

#[test]
fn migrated_code_builds_without_a_word() {
    for output in in_each_dialect().iter().flat_map(|files| files.migrated().project().build()) {
        assert_eq!(describe(&output.diagnostics), "");
    }
}

#[test]
fn migrated_code_passes_tsc() {
    for migrated in in_each_dialect().iter().map(Files::migrated) {
        for version in tsc::VERSIONS {
            assert_eq!(tsc::errors(version, &migrated), [""; 0], "TypeScript {version}");
        }
    }
}

#[test]
fn a_project_passes_tsc_halfway_through_its_migration() {
    let pairs = [["hen.gd", "implicit_this.gd"], ["creature.gd", "egg.gd"]];
    for (files, halves) in
        in_each_dialect().iter().flat_map(|files| pairs.map(|pair| (files, pair)))
    {
        let outputs = files
            .project()
            .migrate_where(|script| halves.iter().any(|half| script.ends_with(half)));
        assert_eq!(tsc::errors("7", &files.clone().with(outputs)), [""; 0]);
    }
}

#[test]
fn each_case_prints_the_same_in_godot() {
    let files = Files::read(&root());
    let expected = godot::test_output(&files);
    for (script, printed) in &expected {
        if let Some(recorded) = files.0.get(&script.replace(".gd", ".out")) {
            assert_eq!(printed, recorded.trim(), "{script}");
        }
    }
    let [classic, modern] = in_each_dialect();
    for (files, style) in
        [(&classic, Style::Idiomatic), (&classic, Style::Explicit), (&modern, Style::Idiomatic)]
    {
        for (script, printed) in godot::test_output(&files.migrated().built(style)) {
            assert_eq!(printed, expected[&script], "{script} ({style:?})");
        }
    }
}
