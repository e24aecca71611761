//! The Redot target. Redot itself is not run.

use gdts::{Checks, Project, Severity, Target};
use gdts_roundtrip::{Files, describe, godot, modern_module, stacked, tsc};

/// Each line that ends in `# unsafe` draws the warning, and no other does.
const SCRIPT: &str = include_str!("../redot/narrowing.gd");

fn files() -> Files {
    Files::new(&[("a.gd", SCRIPT), ("gdts.json", r#"{ "target": "redot", "style": "idiomatic" }"#)])
}

#[test]
fn nullable_types_come_back_and_pass_tsc() {
    let migrated = files().migrated();
    insta::assert_snapshot!(stacked(&[
        ("GDScript", SCRIPT),
        ("TypeScript", &migrated.0["ts/a.ts"])
    ]));
    assert!(gdts::round_trip(SCRIPT).holds());
    assert_eq!(tsc::errors("7", &migrated), [""; 0]);
}

#[test]
fn the_warning_falls_on_the_marked_lines_in_both_languages() {
    for (files, path) in [(files(), "a.gd"), (files().migrated(), "ts/a.ts")] {
        let marked = files.0[path]
            .lines()
            .enumerate()
            .filter(|(_, line)| line.ends_with(" unsafe"))
            .map(|(number, _)| number + 1);
        let found = files.project().check(Checks::Errors);
        assert_eq!(
            found.iter().map(|found| found.line).collect::<Vec<_>>(),
            marked.collect::<Vec<_>>(),
            "{}",
            describe(&found)
        );
    }
}

#[test]
fn the_project_sets_the_severity() {
    for (level, severity) in [(0, None), (1, Some(Severity::Warning)), (2, Some(Severity::Error))] {
        let mut project = files().project();
        project
            .add(
                "project.godot",
                &format!("[debug]\ngdscript/warnings/unsafe_nullable_access={level}\n"),
            )
            .unwrap();
        assert_eq!(project.check(Checks::Errors).first().map(|found| found.severity), severity);
    }
}

#[test]
fn stock_godot_gets_no_marks_from_either_language() {
    let mut project = Files::new(&[("a.gd", SCRIPT)]).project();
    let from_gdscript = project.retarget("a.gd").text.unwrap();
    project.add("ts/a.ts", &files().migrated().0["ts/a.ts"]).unwrap();
    for script in [from_gdscript, project.build().remove(0).text.unwrap()] {
        assert!(script.contains("var level = 1\nvar prey: Node\n"), "{script}");
        let known: Vec<_> =
            script.lines().filter(|line| !line.contains("@warning_ignore")).collect();
        assert_eq!(
            godot::test_output(&Files::new(&[("a.gd", &(known.join("\n") + "\n"))]))["a.gd"],
            ""
        );
    }
}

#[test]
fn a_mark_where_redot_allows_none_is_an_error() {
    for member in [
        "var a: Array[int?]",
        "var a: Dictionary[int, Node?]?",
        "var a: Variant?",
        "func a() -> void?: pass",
        "var a = b?",
        "var a: int??",
    ] {
        let mut project = Project::new();
        project.add("a.gd", member).unwrap();
        project.set_target(Target::REDOT);
        assert_eq!(project.migrate()[0].diagnostics[0].code, "syntax", "{member}");
    }
}

#[test]
fn a_modern_optional_chain_is_a_safe_access() {
    let mut project = modern_module().project();
    project.set_target(Target::REDOT);
    assert!(project.build().remove(0).text.unwrap().contains("node: Node?"));
    assert_eq!(describe(&project.check(Checks::Errors)), "");
}
