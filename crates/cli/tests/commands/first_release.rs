//! What the first release stored keeps working. See `tests/first-release`.

use std::path::Path;

use gdts_roundtrip::{Files, godot, repository};

use crate::{gdts, read, replace, succeeds};

pub fn stored() -> Files {
    Files::read(&repository().join("tests/first-release/game"))
}

#[track_caller]
pub fn assert_plays(root: &Path, expected: &str) {
    let printed = godot::run(root, &["--quit-after", "2000"]);
    assert!(printed.lines().any(|line| line == expected), "{printed}");
    assert!(!printed.contains("SCRIPT ERROR"), "{printed}");
}

#[test]
fn its_game_builds_and_plays() {
    let (before, game) = (stored(), stored().write());
    let root = game.path();
    // An output of that release is replaced without a question, like the recorded original.
    replace(root, "ts/rules.ts", "tax: 10", "tax: 20");
    replace(root, "ts/journal.ts", "\"; \"", "\", \"");
    succeeds(root, &["build"]);

    assert_eq!(read(root, ".gdts/originals/journal.gd"), before.0["journal.gd"]);
    assert!(!root.join("gdts.originals.json").exists());
    for kept in ["gdts.json", "ts/main.ts", "main.gd.uid", ".gdts/originals/main.gd"] {
        assert_eq!(read(root, kept), before.0[kept]);
    }
    succeeds(root, &["check", "--no-godot"]);
    assert_plays(
        root,
        "Troll has 10, Troll has 6, Troll has 2, fell at (16.0, 0.0), Troll has 0, reward 20",
    );
}

/// Neighbouring lines change on the two sides, so only the stored base can tell who changed which.
fn edit_both_sides(root: &Path) {
    replace(
        root,
        "ts/actors/fighter.ts",
        "  stance = Fighter.Stance.GUARDED",
        "  stance = Fighter.Stance.OPEN",
    );
    replace(root, "actors/fighter.gd", "var health := 10", "var health := 12");
}

#[test]
fn edits_of_its_scripts_are_kept_and_pulled() {
    let game = stored().write();
    let root = game.path();
    edit_both_sides(root);
    replace(root, "journal.gd", "\"; \"", "\" | \"");

    let refused = gdts(root, &["build"]);
    assert_eq!(refused.status, 1);
    for script in ["fighter.gd", "journal.gd"] {
        let refusal = format!("{script} was edited by hand");
        assert!(refused.messages.contains(&refusal), "{}", refused.messages);
    }

    succeeds(root, &["pull"]);
    assert!(read(root, "ts/journal.ts").contains("\" | \".join(this.lines)"));
    succeeds(root, &["build"]);
    assert_plays(root, "Troll has 8 | Troll has 4 | fell at (12.0, 0.0) | Troll has 0 | reward 30");
}
