//! Projects that were set up for tstogd.

use gdts_roundtrip::{Files, godot};

use crate::{SCRIPT, gdts, read};

#[test]
fn a_tstogd_project_builds_with_its_shared_package() {
    let shop = "import { Purse } from '@acme/coins/src/purse';\nimport { _Coin } from '@acme/coins/src/coin';\n\
                export class _Shop extends Node { test() { print(new Purse().first().worth + new _Coin().worth); } }\n";
    let purse = "import { _Coin } from './coin';\nexport class Purse extends RefCounted { first() { return new _Coin(); } }\n";
    let project = Files::new(&[
        ("tstogd.json", r#"{ "exclude": ["**/*.test.ts"], "disableGodotLint": true }"#),
        ("package.json", r#"{ "dependencies": { "@acme/coins": "1" } }"#),
        ("src/shop.ts", shop),
        ("src/shop.test.ts", "describe();"),
        ("node_modules/@acme/coins/package.json", r#"{ "name": "@acme/coins" }"#),
        ("node_modules/@acme/coins/tstogd.json", r#"{ "lib": true, "gdDir": "dist" }"#),
        ("node_modules/@acme/coins/src/coin.ts", "export class _Coin extends RefCounted { worth = 2; }"),
        ("node_modules/@acme/coins/src/purse.ts", purse),
        ("play.gd", "extends SceneTree\nfunc _initialize():\n\tload(\"res://scripts/shop.gd\").new().test()\n\tquit()\n"),
    ])
    .write();
    let root = project.path();
    assert_eq!(gdts(root, &["convert", "--root-dir", "node_modules/@acme/coins"]).status, 0);
    assert!(
        read(root, "node_modules/@acme/coins/dist/purse.gd").contains(r#"preload("./coin.gd")"#)
    );

    let run = gdts(root, &["convert", "--no-check", "--no-cache"]);
    assert_eq!(run.status, 0, "{}", run.messages);
    assert!(
        read(root, "scripts/shop.gd")
            .contains(r#"preload("res://tstogd_modules/@acme/coins/dist/coin.gd")"#)
    );
    let printed = godot::run(root, &["--script", "res://play.gd", "--quit-after", "100"]);
    assert!(printed.lines().any(|line| line == "4"), "{printed}");
}

#[test]
fn tstogd_commands_take_their_flags() {
    let project = Files::new(&[("code/a.gd", SCRIPT), ("other.gd", SCRIPT)]).write();
    let root = project.path();
    assert_eq!(
        gdts(root, &["initial-convert-gd-to-ts", "--gd-dir", "code", "--unsafe-use-any"]).status,
        0
    );
    assert_eq!(Files::read(&root.join("src")).0.keys().collect::<Vec<_>>(), ["a.ts"]);
    let run = gdts(root, &["convert", "--gd-dir", "code", "--no-emit"]);
    assert!(run.messages.contains("code/a.gd is out of date") && read(root, "code/a.gd") == SCRIPT);
    gdts(root, &["generate-typings", "-o", "src/types"]);
    assert!(read(root, "src/types/project.d.ts").contains(r#"from "../a.ts""#));
}

#[test]
fn a_tstogd_project_may_keep_godot_and_typescript_apart() {
    let inside = r#"{ "tsDir": "../src", "gdDir": "out" }"#;
    let above = r#"{ "projectFile": "game/project.godot", "gdDir": "game/out" }"#;
    for configuration in [("game/tstogd.json", inside), ("tstogd.json", above)] {
        let project = Files::new(&[
            configuration,
            ("game/project.godot", ""),
            ("src/a.ts", "import { _B } from './b';\nexport class _A extends _B {}"),
            ("src/b.ts", "export class _B extends Node {}"),
        ])
        .write();
        assert_eq!(gdts(&project.path().join("game"), &["convert"]).status, 0);
        assert!(read(project.path(), "game/out/a.gd").contains("extends \"res://out/b.gd\""));
    }
}
