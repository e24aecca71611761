//! The crate, as a program that embeds it uses it.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use gdts::{Checks, Configuration, LineEnds, OpenError, Output, Project, Target};
use gdts_roundtrip::{Files, example_game};

const SCRIPT: &str = "extends Node\n\nvar speed := 2\n";
const DOOR: &str = "export class Door extends Node {\n  key = preload(\"uid://key\");\n}\n";

fn texts(outputs: Vec<Output>) -> Vec<(String, Option<String>)> {
    outputs.into_iter().map(|output| (output.path, output.text)).collect()
}

/// All that a project converts to, less the engine's own declarations.
fn results(project: &Project) -> Vec<(String, Option<String>)> {
    let snapshot = project.snapshot();
    let own_typings = snapshot.typings().pop();
    texts(snapshot.build().into_iter().chain(own_typings).collect())
}

/// Every other file's meaning depends on `tstogd.json`, and two files claim one uid.
fn tstogd_game() -> Files {
    Files::new(&[
        ("tstogd.json", r#"{ "gdDir": "game/out", "projectFile": "game/project.godot" }"#),
        ("game/project.godot", "[autoload]\nScore=\"*res://score.gd\"\n"),
        ("game/score.gd", SCRIPT),
        ("game/a/key.tres", "[gd_resource type=\"Curve\" uid=\"uid://key\"]\n"),
        ("game/a.tres", "[gd_resource type=\"Gradient\" uid=\"uid://key\"]\n"),
        ("src/door.ts", DOOR),
    ])
}

#[test]
fn files_may_come_in_any_order() {
    let game = tstogd_game();
    let expected = results(&Project::open(game.write().path()).unwrap());
    assert_eq!(expected[0].0, "game/out/door.gd");
    assert!(expected[1].1.as_ref().unwrap().contains("Score"));

    let (mut files, mut random) = (Vec::from_iter(&game.0), fastrand::Rng::with_seed(1));
    for _ in 0..6 {
        random.shuffle(&mut files);
        let mut project = Project::new();
        files.iter().for_each(|(path, text)| project.add(path, text).unwrap());
        assert_eq!(results(&project), expected, "{files:?}");
    }
}

#[test]
fn a_removed_file_leaves_nothing_behind() {
    let mut game = tstogd_game();
    game.0.insert("gdts.json".into(), r#"{ "tsDir": "src" }"#.into());
    let mut project = game.project();
    let mut before = results(&project);
    for path in ["gdts.json", "game/a.tres", "game/project.godot", "game/score.gd", "tstogd.json"] {
        assert!(project.remove(path) && !project.remove(path));
        game.0.remove(path);
        let after = results(&project);
        assert_eq!(after, results(&game.project()), "{path}");
        assert_ne!(after, before, "{path}");
        before = after;
    }
}

#[test]
fn a_replaced_file_leaves_nothing_behind() {
    let (mut project, mut game) = (tstogd_game().project(), tstogd_game());
    assert_eq!(project.build().len(), 1);
    project.add("game/project.godot", "").unwrap();
    game.0.remove("game/project.godot");
    assert_eq!(results(&project), results(&game.project()));
}

#[test]
fn a_project_is_opened_from_anywhere_in_it_with_only_what_godot_sees() {
    let game = Files::new(&[
        ("actors/hero.gd", SCRIPT),
        ("ignored/.gdignore", ""),
        ("ignored/a.gd", SCRIPT),
        ("nested/project.godot", ""),
        ("nested/b.gd", SCRIPT),
        ("node_modules/c.gd", SCRIPT),
    ])
    .write();
    let sources = |path: &str| -> Vec<_> {
        let project = Project::open(game.path().join(path)).unwrap();
        project.migrate().into_iter().map(|output| output.source).collect()
    };
    for path in ["", "actors", "actors/hero.gd", "ignored"] {
        assert_eq!(sources(path), ["actors/hero.gd"]);
    }
    assert_eq!(sources("nested"), ["b.gd"]);
}

#[test]
fn opening_says_what_is_wrong() {
    let game = Files::new(&[("gdts.json", "{ \"tsdir\": 1 }")]).write();
    let root = game.path();
    let error = || Project::open(root).unwrap_err();
    assert!(matches!(Project::open(root.join("absent")), Err(OpenError::Disk { .. })));
    assert!(
        error()
            .to_string()
            .ends_with("gdts.json is not valid: there is no key `tsdir`; did you mean `tsDir`?")
    );
    fs::remove_file(root.join("gdts.json")).unwrap();
    fs::write(root.join("latin.gd"), b"# caf\xe9\n").unwrap();
    assert!(matches!(error(), OpenError::Encoding(file) if file.ends_with("latin.gd")));
    fs::remove_file(root.join("project.godot")).unwrap();
    assert!(matches!(error(), OpenError::NoProject(_)));
}

#[test]
fn the_typed_configuration_is_that_of_the_file() {
    let text = r#"{ "tsDir": "code", "style": "idiomatic", "target": "gdcc", "gdccAllows": ["preload"],
        "lineEnds": "crlf", "indentSpaces": 3, "ignore": ["unknown-name"] }"#;
    let from_file = Files::new(&[("gdts.json", text), ("code/door.ts", DOOR)]).project();
    let mut configuration = from_file.configuration();
    assert_eq!(
        (configuration.target, configuration.line_ends),
        (Some(Target::GDCC), LineEnds::Crlf)
    );
    assert_eq!(configuration.gdcc_allows[0].to_string(), "preload");
    assert_eq!(configuration.to_json().parse::<Configuration>().unwrap(), configuration);

    let mut typed = Files::new(&[("code/door.ts", DOOR)]).project();
    typed.configure(&configuration).unwrap();
    assert_eq!(results(&typed), results(&from_file));
    configuration.ts_dir = "../outside".into();
    assert!(typed.configure(&configuration).is_err());
    assert_eq!(typed.configuration(), from_file.configuration());
}

#[test]
fn a_snapshot_answers_as_the_project_does_in_any_order_and_reads_once() {
    let mut game = example_game().migrated();
    game.0.insert("odd.gd".into(), "extends Node\n\nvar count = 1\n".into());
    for target in ["godot-4.4", "gdcc"] {
        let mut project = game.project();
        project.set_target(target.parse().unwrap());
        let expected = (texts(project.build()), project.check(Checks::Style));
        assert!(!expected.1.is_empty());

        let reads = Arc::new(AtomicUsize::new(0));
        let counter = reads.clone();
        project.on_progress(move |stage, done, _| {
            counter.fetch_add(usize::from(stage == "Reading" && done == 1), Ordering::Relaxed);
        });
        let snapshot = project.snapshot();
        std::thread::scope(|scope| {
            scope.spawn(|| assert_eq!(snapshot.check(Checks::Style), expected.1));
            assert_eq!(texts(snapshot.build()), expected.0);
        });
        assert_eq!((texts(snapshot.build()), snapshot.check(Checks::Style)), expected);
        assert_eq!(reads.load(Ordering::Relaxed), 1);
    }
}

fn failure(path: &Path) -> String {
    let panic = std::panic::catch_unwind(|| gdts::assert_round_trips(path)).unwrap_err();
    *panic.downcast().unwrap()
}

#[test]
fn a_failed_round_trip_is_shown_as_a_diff() {
    let game = Files::new(&[
        ("bad.gd", "extends Node\n\nfunc oops(:\n"),
        ("different.gd", "extends Node\n\n\nfunc go():\n\tvar a = 1\n\tvar a = 2\n"),
        ("good/same.gd", SCRIPT),
        ("empty/notes.txt", ""),
    ])
    .write();
    let root = game.path();
    insta::assert_snapshot!(failure(root));
    gdts::assert_round_trips(root.join("good"));
    assert!(failure(&root.join("empty")).contains("no script"));
    fs::write(root.join("good/latin.gd"), b"# caf\xe9\n").unwrap();
    assert!(failure(&root.join("good")).contains("latin.gd is not UTF-8"));
}

/// Losing one of these would break programs that were written against the first release.
const _: fn() = || {
    fn is_shareable<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    is_shareable::<(Project, gdts::Error, Output, gdts::Diagnostic, gdts::SourceMap)>();
};
