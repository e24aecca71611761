//! The example game in the modern dialect.

use gdts_roundtrip::{Files, godot, repository};

use crate::{succeeds, write};

#[test]
fn the_dungeon_builds_passes_tsc_and_plays() {
    let is_source = |path: &str| !path.ends_with(".gd") && !path.starts_with('.');
    let game = Files::read_where(&repository().join("examples/dungeon"), is_source).write();
    let root = game.path();
    succeeds(root, &["build"]);
    assert_eq!(succeeds(root, &["check", "--no-godot", "--format", "short"]).output, "");

    write(root, "player.gd", include_str!("dungeon_player.gd"));
    let (won, lost) = ("up,right,right,right,right,right,right", "down,down,right,right");
    let arguments = ["--quit-after", "2000", "--script", "player.gd", "--", won, lost];
    let printed = godot::run(root, &arguments);
    let expected = "The guard is chasing.\nThe guard is resting.\nYou win! 30 points: coin x2, gem x1\n\
                    The guard is chasing.\nCaught! 0 points: nothing\n";
    assert!(printed.contains(expected) && !printed.contains("ERROR"), "{printed}");
}
