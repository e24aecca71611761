//! A `preload` of a file that the project lacks.

use gdts_roundtrip::{Files, describe};

const SETTINGS: (&str, &str) = ("project.godot", "config_version=5\n");

fn warnings(path: &str, others: &[(&str, &str)]) -> String {
    let source = format!("export class _Case extends Node {{ held = preload(\"{path}\"); }}");
    let files = Files::new(&[&[("ts/ui/case.ts", source.as_str())], others].concat());
    files.project().build().iter().map(|output| describe(&output.diagnostics)).collect()
}

#[test]
fn only_a_file_that_is_sure_to_be_missing_draws_a_warning() {
    let project = [
        SETTINGS,
        ("ui/table.json", ""),
        ("tool.gd", "extends Node\n"),
        ("ts/unbuilt.ts", "export class _Unbuilt extends Node {}"),
    ];
    for path in ["res://table.json", "gone.tscn", "../gone.gd"] {
        assert!(warnings(path, &project).contains("unknown-name"), "{path}");
        assert_eq!(warnings(path, &[]), "", "{path}, in a part of a project");
    }
    let present = ["table.json", "res://ui/table.json", "../tool.gd", "res://unbuilt.gd"];
    for path in present.into_iter().chain(["uid://abc", "user://a.tres", "res://.made/a.tres"]) {
        assert_eq!(warnings(path, &project), "", "{path}");
    }
}

#[test]
fn a_migrated_script_builds_without_it() {
    let script = "extends Node\nconst A = preload(\"a.png\")\nconst B = preload(\"b.gd\")\n\
                  func f():\n\tif true:\n\t\tprint(preload(\"c.png\"))\n";
    let built = Files::new(&[SETTINGS, ("case.gd", script)]).migrated().project().build();
    assert_eq!(describe(&built[0].diagnostics), "");
}
