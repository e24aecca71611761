//! Real Prettier and ESLint, with the configurations that the manual gives, on every case.

use std::fs;
use std::path::Path;
use std::process::Command;

use gdts::Style;
use gdts_core_ir::compare;
use gdts_roundtrip::{Files, describe, godot, process, repository};

/// The first block of code in this language on the manual's page.
fn from_manual(language: &str) -> String {
    let page = fs::read_to_string(repository().join("docs/linting.md")).unwrap();
    let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0.to_owned()
}

fn cases(folder: &str) -> Files {
    Files::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
}

fn written_by_hand() -> Files {
    let sources = cases("modern").0.into_iter().filter(|(path, _)| path.ends_with(".ts"));
    Files(sources.map(|(path, text)| (format!("ts/{path}"), text)).collect()).in_modern()
}

/// The files after a tool has run on their TypeScript, and what it printed.
fn after(files: &Files, tool: &str, arguments: &[&str]) -> (Files, String) {
    let packages = process::install("install-linters", &[]);
    let root = files.write();
    // ESLint's configuration imports packages from where it stands.
    let configuration = tempfile::tempdir_in(&packages).unwrap();
    let file = configuration.path().join(if tool == "eslint" {
        "eslint.config.mjs"
    } else {
        ".prettierrc"
    });
    fs::write(&file, from_manual(if tool == "eslint" { "js" } else { "json" })).unwrap();
    let mut command = Command::new(packages.join(".bin").join(tool));
    if !arguments.contains(&"--no-config") {
        command.arg("--config").arg(file);
    }
    let (succeeded, printed) = process::run(command.args(arguments).arg("ts").current_dir(&root));
    assert!(succeeded || printed.contains(" problem"), "{printed}");
    (Files::read(root.path()), printed)
}

fn assert_same_program(before: &Files, after: &Files) {
    let [before, after] = [before, after].map(|files| {
        let mut project = files.project();
        project.set_style(Style::Idiomatic);
        project.build()
    });
    assert_eq!(before.len(), after.len());
    let mut differences = String::new();
    for (old, new) in before.iter().zip(&after) {
        assert_eq!(old.diagnostics.len(), new.diagnostics.len(), "{}", describe(&new.diagnostics));
        let [old_tree, new_tree] = [old, new].map(|output| {
            gdts_gd_front::parse(gdts::header::strip(output.text.as_deref().unwrap())).unwrap()
        });
        if let Some(difference) = compare(&old_tree, &new_tree) {
            differences += &format!("{}: {}\n", old.path, difference.description);
        }
    }
    assert_eq!(differences, "");
}

#[test]
fn prettier_leaves_migrated_code_as_it_is() {
    let migrated = cases("cases").in_modern().migrated();
    let (formatted, _) = after(&migrated, "prettier", &["--write"]);
    let mut changes = String::new();
    for (path, text) in &migrated.0 {
        let kept: Vec<_> = formatted.0[path].lines().collect();
        changes.extend(
            text.lines()
                .filter(|line| !kept.contains(line))
                .map(|line| format!("{path}: {line}\n")),
        );
    }
    let lines: usize = migrated.0.values().map(|text| text.lines().count()).sum();
    assert!(changes.lines().count() * 200 < lines, "of {lines} lines:\n{changes}");
}

#[test]
fn prettier_changes_no_program() {
    for files in
        [cases("cases").in_modern().migrated(), cases("cases").migrated(), written_by_hand()]
    {
        for arguments in [&["--write"][..], &["--write", "--no-config"]] {
            let (formatted, _) = after(&files, "prettier", arguments);
            assert_same_program(&files, &formatted);
        }
    }
}

#[test]
fn eslint_has_nothing_to_fix_in_migrated_code() {
    let migrated = cases("cases").in_modern().migrated();
    let (fixed, printed) = after(&migrated, "eslint", &["--fix"]);
    assert!(printed.contains("no-explicit-any") && !printed.contains("Parsing error"), "{printed}");
    for (path, text) in &migrated.0 {
        assert_eq!(&fixed.0[path], text);
    }
}

#[test]
fn the_fixes_of_eslint_change_no_program() {
    let classic = cases("cases").migrated();
    let (fixed, _) = after(&classic, "eslint", &["--fix"]);
    assert_ne!(fixed, classic);
    assert_same_program(&classic, &fixed);
    assert_same_program(&written_by_hand(), &after(&written_by_hand(), "eslint", &["--fix"]).0);
}

#[test]
fn numbers_and_typed_arrays_are_the_same_in_godot_after_both_tools() {
    let script = "func test():\n\tprint(var_to_bytes([0.50, 2.00, 0.100000, 123.4560, 1_0.5_0, 1e0, 2.50E+00, 1e-05, 0xFF]))\n\
                  \tprint(Array([1], TYPE_INT, &\"\", null).is_typed())\n";
    let files = Files::new(&[("numbers.gd", script)]).in_modern();
    let migrated = files.migrated();
    assert!(
        migrated.0["ts/numbers.ts"]
            .contains("[0.5, 2.0, 0.1, 123.456, 1_0.5, 1.0, 2.5, 1e-5, 0xff]")
    );
    let (formatted, _) = after(&migrated, "prettier", &["--write"]);
    let rule = ["--fix", "--rule", "@typescript-eslint/no-array-constructor: error"];
    let built = after(&formatted, "eslint", &rule).0.built(Style::Idiomatic);
    assert_eq!(godot::test_output(&built), godot::test_output(&files));
}
