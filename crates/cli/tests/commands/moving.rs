//! Files that move, on either side.

use std::fs;
use std::path::Path;

use crate::safety::{TWO_METHODS, built, migrated};
use crate::{SCRIPT, gdts, read, replace, succeeds, write};

const CHECK: [&str; 5] = ["check", "--no-tsc", "--no-godot", "--format", "short"];

fn rename(root: &Path, from: &str, to: &str) {
    fs::create_dir_all(root.join(to).parent().unwrap()).unwrap();
    fs::rename(root.join(from), root.join(to)).unwrap();
}

fn move_in_godot(root: &Path, from: &str, to: &str) {
    rename(root, from, to);
    rename(root, &format!("{from}.uid"), &format!("{to}.uid"));
}

#[test]
fn typescript_follows_its_script_and_imports_follow_it() {
    for first in [migrated, built] {
        let project = first(&[
            ("base.gd", "class_name Base\nextends Node\n"),
            ("menu.gd", "class_name Menu\nextends Base\n\nvar speed := 2\n"),
            ("menu.gd.uid", "uid://menu"),
            ("pause.gd", "extends Menu\n"),
        ]);
        let root = project.path();
        move_in_godot(root, "menu.gd", "ui/title.gd");
        replace(root, "ts/menu.ts", "2", "3");
        assert!(
            gdts(root, &CHECK).output.contains("this script has moved, and ts/menu.ts has not")
        );
        succeeds(root, &["migrate"]);

        succeeds(root, &["build"]);
        assert!(read(root, "ui/title.gd").contains("speed := 3"));
        assert!(!root.join("menu.gd").exists() && !root.join("ts/menu.ts").exists());
        assert!(read(root, "ts/ui/title.ts").contains(r#"from "../base.ts""#));
        assert!(read(root, "ts/pause.ts").contains(r#"from "./ui/title.ts""#));
        assert!(read(root, ".gdts/originals/ts/pause.ts").contains(r#"from "./menu.ts""#));
        assert_eq!(succeeds(root, &CHECK).output, "");
    }
}

#[test]
fn scripts_may_trade_places() {
    let project = built(&[("a.gd", SCRIPT), ("b.gd", TWO_METHODS)]);
    let root = project.path();
    [("a.gd", "c.gd"), ("b.gd", "a.gd"), ("c.gd", "b.gd")]
        .into_iter()
        .for_each(|(from, to)| rename(root, from, to));
    succeeds(root, &["build"]);
    assert!(read(root, "ts/b.ts").contains("speed") && read(root, "b.gd").ends_with(SCRIPT));
    assert!(read(root, "ts/a.ts").contains("two") && read(root, "a.gd").ends_with(TWO_METHODS));
}

#[test]
fn a_copy_is_named_and_takes_nothing_over() {
    let project = built(&[("a.gd", SCRIPT), ("a.gd.uid", "uid://a")]);
    let root = project.path();
    write(root, "copy.gd", &read(root, "a.gd"));
    write(root, "copy.gd.uid", "uid://copy");
    assert!(succeeds(root, &CHECK).output.starts_with("copy.gd:1:1: warning[stray-output]"));
    fs::remove_file(root.join("a.gd")).unwrap();
    assert!(
        succeeds(root, &["build"]).messages.contains("copy.gd is a copy of what ts/a.ts builds")
    );
    assert!(root.join("a.gd").exists() && root.join("ts/a.ts").exists());
}

#[test]
fn an_edit_moves_along_and_can_be_pulled() {
    for (from, to) in [("a.gd", "b.gd"), ("ts/a.ts", "ts/b.ts")] {
        let long = format!("{TWO_METHODS}\n\nfunc three():\n\treturn 3\n");
        let project = built(&[("a.gd", &long), ("a.gd.uid", "uid://a")]);
        let root = project.path();
        replace(root, "a.gd", "return 1", "return 10");
        rename(root, from, to);
        assert_eq!(gdts(root, &["build"]).status, 1);
        replace(root, "ts/b.ts", "return 3", "return 30");
        let before = read(root, "ts/b.ts");
        succeeds(root, &["pull"]);
        assert_eq!(read(root, "ts/b.ts"), before.replace("return 1", "return 10"));
        assert_eq!(
            [read(root, ".gdts/originals/ts/b.ts"), read(root, "b.gd.uid")],
            [&before, "uid://a"]
        );
    }
}

#[test]
fn the_build_that_moves_a_script_knows_it_by_its_uid() {
    for first in [migrated, built] {
        let project = first(&[
            ("project.godot", "config_version=5\n[autoload]\nGame=\"*uid://game\"\n"),
            ("game.gd", "extends Node\nvar speed: float = 5.5\n"),
            ("game.gd.uid", "uid://game"),
        ]);
        let root = project.path();
        write(
            root,
            "ts/hud.ts",
            "export class _Hud extends Node { go() { print(Game.speed % 2); } }",
        );
        rename(root, "ts/game.ts", "ts/autoload/state.ts");
        succeeds(root, &["build"]);
        assert!(read(root, "hud.gd").contains("fmod(") && !root.join("game.gd").exists());
        assert_eq!(read(root, "autoload/state.gd.uid"), "uid://game");
    }
}

#[test]
fn a_script_follows_typescript_that_does_not_build_yet() {
    let child = TWO_METHODS.replace("Node", "Base");
    let project = built(&[
        ("base.gd", "class_name Base\nextends Node\n"),
        ("a.gd", &child),
        ("a.gd.uid", "uid://a"),
    ]);
    let root = project.path();
    rename(root, "ts/a.ts", "ts/deep/b.ts");
    replace(root, "ts/deep/b.ts", "return 2;", "throw 2;");
    assert_eq!(gdts(root, &["build"]).status, 1);
    assert_eq!(read(root, "deep/b.gd.uid"), "uid://a");
}

#[test]
fn equal_scripts_in_a_renamed_folder_keep_their_own_uids() {
    let project = built(&[
        ("old/bat/state.gd", SCRIPT),
        ("old/bat/state.gd.uid", "uid://bat"),
        ("old/rat/state.gd", SCRIPT),
        ("old/rat/state.gd.uid", "uid://rat"),
    ]);
    let root = project.path();
    rename(root, "ts/old", "ts/new");
    succeeds(root, &["build"]);
    assert_eq!(
        ["bat", "rat"].map(|name| read(root, &format!("new/{name}/state.gd.uid"))),
        ["uid://bat", "uid://rat"]
    );
}

#[test]
fn a_namesake_does_not_inherit_a_uid() {
    let project = built(&[
        ("enemy/state.gd", "extends Node\n\nfunc _ready() -> void:\n\tprint(1)\n"),
        ("enemy/state.gd.uid", "uid://a"),
    ]);
    let root = project.path();
    fs::remove_file(root.join("ts/enemy/state.ts")).unwrap();
    write(
        root,
        "ts/ui/state.ts",
        "export class _State extends Node { _ready(): void { print(2); } }",
    );
    succeeds(root, &["build"]);
    assert!(!root.join("ui/state.gd.uid").exists());
}

#[test]
fn a_script_waits_while_another_is_in_its_way() {
    let project = built(&[
        ("a.gd", TWO_METHODS),
        ("a.gd.uid", "uid://a"),
        ("drafts/.gdignore", ""),
        ("drafts/a.gd", SCRIPT),
    ]);
    let root = project.path();
    rename(root, "ts/a.ts", "ts/drafts/a.ts");
    assert_eq!((gdts(root, &["build"]).status, read(root, "drafts/a.gd")), (1, SCRIPT.into()));
    rename(root, "ts/drafts/a.ts", "ts/b.ts");
    succeeds(root, &["build"]);
    assert_eq!(read(root, "b.gd.uid"), "uid://a");
}

#[test]
fn an_addon_that_its_authors_built_stays() {
    let script =
        read(built(&[("a.gd", SCRIPT)]).path(), "a.gd").replace("ts/a.ts", "ts/addons/kit/a.ts");
    let project = built(&[("b.gd", SCRIPT)]);
    write(project.path(), "addons/kit/a.gd", &script);
    succeeds(project.path(), &["build"]);
    assert_eq!(read(project.path(), "addons/kit/a.gd"), script);
}

#[test]
fn migrating_by_force_keeps_the_typescript_that_it_replaces() {
    let project = built(&[("a.gd", SCRIPT)]);
    let (root, own) = (project.path(), "export class _A extends Node {}\ninterface Only {}\n");
    write(root, "ts/a.ts", own);
    assert!(succeeds(root, &["migrate", "--force"]).messages.contains(".gdts/originals/ts/a.ts"));
    assert_eq!(read(root, ".gdts/originals/ts/a.ts"), own);
}

#[test]
fn a_line_above_the_header_is_pulled() {
    let project = built(&[("a.gd", SCRIPT)]);
    let root = project.path();
    write(root, "a.gd", &format!("@tool\n{}", read(root, "a.gd")));
    succeeds(root, &["pull"]);
    assert!(
        read(root, "ts/a.ts").contains("@tool") && !read(root, "ts/a.ts").contains("Generated")
    );
}

#[test]
fn a_path_that_a_move_breaks_is_named() {
    let scene = |uid| {
        format!(
            "[gd_scene format=3]\n[ext_resource type=\"Script\"{uid} path=\"res://a.gd\" id=\"1\"]\n[node name=\"A\"]\n"
        )
    };
    let project = built(&[
        ("a.gd", SCRIPT),
        ("b.gd", "extends Node\n\nvar other = load(\"res://a.gd\")\n"),
        ("by_path.tscn", &scene("")),
        ("by_uid.tscn", &scene(" uid=\"uid://a\"")),
    ]);
    rename(project.path(), "ts/a.ts", "ts/c.ts");
    let messages = succeeds(project.path(), &["build"]).messages;
    let named = messages
        .lines()
        .filter_map(|line| line.strip_suffix(" still names res://a.gd, which has moved"));
    assert_eq!(Vec::from_iter(named), ["warning: by_path.tscn", "warning: ts/b.ts"]);
}
