//! From the classic dialect to the modern one.

use std::path::Path;

use gdts_roundtrip::Files;

use crate::first_release::{assert_plays, stored};
use crate::{gdts, read, replace, succeeds, write};

const SIGN: &str = "\u{feff}export class Sign extends Node {\r
  // Größe\r
  words: string[] = [];\r
\r
  width(text: string, kind: int): int {\r
    let isBare = false\r
    switch (kind) {\r
      case 0: isBare = !this.words\r
      case 1:\r
        text = text.replace( 'a', 'b' ).replace('c', ''); // all\r
      default:\r
        if (this.words && !isBare) return 0;\r
    }\r
    return text.length();\r
  }\r
}\r
";

fn own_files(root: &Path) -> Files {
    Files::read_where(root, |path| !path.starts_with(".gdts/"))
}

#[test]
fn the_first_releases_game_upgrades_and_plays() {
    let (before, game) = (stored(), stored().write());
    let root = game.path();
    succeeds(root, &["upgrade"]);

    let mut expected = own_files(before.write().path());
    for (path, old, new) in [
        ("gdts.json", "{\n", "{\n  \"dialect\": \"modern\",\n"),
        ("ts/actors/fighter.ts", "Stance.OPEN;\n", "Stance.OPEN;\n        break;\n"),
    ] {
        expected.0.insert(path.into(), before.0[path].replace(old, new));
    }
    assert_eq!(own_files(root).0, expected.0);
    assert_eq!(
        read(root, ".gdts/originals/ts/actors/fighter.ts"),
        before.0["ts/actors/fighter.ts"]
    );
    assert!(succeeds(root, &["upgrade"]).messages.contains("already in the modern dialect"));

    replace(root, "ts/journal.ts", "\"; \".join(this.lines)", "this.lines.join(\"; \")");
    succeeds(root, &["build"]);
    let checked = succeeds(root, &["check", "--no-godot", "--format", "short"]);
    assert_eq!(checked.output, "");
    assert_plays(
        root,
        "Troll has 10; Troll has 6; Troll has 2; fell at (16.0, 0.0); Troll has 0; reward 22",
    );
}

#[test]
fn only_the_fixes_and_the_key_change_even_where_warnings_are_off() {
    let configuration =
        "// { was classic\n{ \"dialect\": \"classic\", \"ignore\": [\"different-meaning\"] }\n";
    let files = [("project.godot", ""), ("gdts.json", configuration), ("ts/sign.ts", SIGN)];
    let project = Files::new(&files).write();
    let root = project.path();
    succeeds(root, &["upgrade"]);

    assert_eq!(read(root, "gdts.json"), configuration.replace("\"classic", "\"modern"));
    let expected = SIGN
        .replace("!this.words\r", "!bool(this.words); break;\r")
        .replace(".replace(", ".replaceAll(")
        .replace("// all\r\n", "// all\r\n        break;\r\n")
        .replace("(this.words &&", "(bool(this.words) &&")
        .replace("length()", "length");
    assert_eq!(read(root, "ts/sign.ts"), expected);
}

#[test]
fn a_project_without_a_configuration_keeps_its_style() {
    let project = Files::new(&[("project.godot", ""), ("ts/sign.ts", SIGN)]).write();
    let root = project.path();
    succeeds(root, &["upgrade"]);
    succeeds(root, &["build"]);
    assert!(read(root, "sign.gd").contains("if self.words and"), "{}", read(root, "sign.gd"));
}

#[test]
fn a_refusal_says_where_and_changes_nothing() {
    for (statement, reason) in [
        ("thing.push(1);", "would build to another program"),
        ("print(thing ?? 1);", "GDScript has no `??`"),
    ] {
        let game = stored().write();
        let root = game.path();
        let member = format!("  }}\r\n  use(thing: any) {{\r\n    {statement}\r\n  }}\r\n}}");
        write(root, "ts/sign.ts", &SIGN.replace("  }\r\n}", &member));
        let before = own_files(root);

        let refused = gdts(root, &["upgrade"]);
        assert_eq!(refused.status, 1, "{}", refused.messages);
        for part in [reason, "sign.ts:17:", "Nothing was changed"] {
            assert!(refused.messages.contains(part), "{}", refused.messages);
        }
        assert!(own_files(root) == before);
    }
}

#[test]
fn a_failed_write_takes_the_others_back() {
    let game = stored().write();
    let root = game.path();
    write(root, "ts/signs/sign.ts", SIGN);
    // The last file's copy finds a file in the place of its folder.
    write(root, ".gdts/originals/ts/signs", "");
    let before = own_files(root);

    assert_eq!(gdts(root, &["upgrade"]).status, 2);
    assert!(root.join(".gdts/originals/ts/actors/fighter.ts").exists());
    assert!(own_files(root) == before);
}
