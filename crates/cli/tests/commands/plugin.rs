//! The plugin, in a headless editor, and what Godot is kept from seeing.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use gdts_roundtrip::{godot, process};
use tempfile::TempDir;

use crate::{read, replace, succeeds, write};

const FILES: &[(&str, &str)] = &[
    (
        "project.godot",
        "config_version=5\n[application]\nrun/main_scene=\"res://main.tscn\"\n\
         [editor]\nrun/main_run_args=\"--headless\"\n\
         [editor_plugins]\nenabled=PackedStringArray(\"res://addons/driver/plugin.cfg\")\n",
    ),
    (
        "main.tscn",
        "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://main.gd\" id=\"1\"]\n\
         [node name=\"Main\" type=\"Node\"]\nscript = ExtResource(\"1\")\n",
    ),
    (
        "ts/main.ts",
        "export class _Main extends Node {\n  _ready(): void {\n    print(\"@@ stale\");\n    \
         this.get_tree().quit();\n  }\n}\n",
    ),
    ("ts/slime.ts", "export class Slime extends Node {}\n"),
    (
        "addons/driver/plugin.cfg",
        "[plugin]\nname=\"driver\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"driver.gd\"\n",
    ),
    ("addons/driver/driver.gd", include_str!("plugin_driver.gd")),
    (
        "export_presets.cfg",
        "[preset.0]\nname=\"pack\"\nrunnable=false\nplatform=\"Linux\"\nexport_filter=\"all_resources\"\n\
         include_filter=\"\"\nexclude_filter=\"\"\n[preset.0.options]\nbinary_format/embed_pck=false\n",
    ),
    ("package.json", "{}"),
    ("node_modules/typescript/messages.json", "{}"),
    ("levels.json", "[]"),
];

/// It quits after so many frames, should the driver break.
const EDITOR: [&str; 3] = ["--editor", "--quit-after", "20000"];

struct Game {
    home: TempDir,
    root: PathBuf,
}

impl Game {
    fn new(init: &[&str]) -> Self {
        let home = tempfile::tempdir().unwrap();
        // Godot starts a command through a shell.
        let root = home.path().join("my $game `é`");
        FILES.iter().for_each(|(path, text)| write(&root, path, text));
        succeeds(&root, init);
        succeeds(&root, &["build"]);
        Self { home, root }
    }

    /// Godot, on a machine without gdts.
    fn bare(&self, folder: &Path) -> Command {
        let mut command = Command::new(godot::path());
        let homes = ["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"];
        command.envs(homes.map(|name| (name, self.home.path()))).env_remove("GDTS_PATH");
        command.env("PATH", "").arg("--headless").current_dir(folder);
        command
    }

    fn godot(&self) -> Command {
        let mut command = self.bare(&self.root);
        command.env("GDTS_PATH", env!("CARGO_BIN_EXE_gdts"));
        command
    }

    /// Whether it succeeded, and the text of the pack.
    fn export(&self) -> (bool, String) {
        let (succeeded, _) =
            process::run(self.godot().args(["--export-pack", "pack", "../game.pck"]));
        let pack = fs::read(self.home.path().join("game.pck")).unwrap();
        (succeeded, String::from_utf8_lossy(&pack).into_owned())
    }
}

fn findings(printed: &str) -> Vec<&str> {
    printed.lines().filter_map(|line| line.strip_prefix("@@ ")).collect()
}

#[test]
fn play_builds_and_the_editors_changes_reach_the_typescript() {
    let game = Game::new(&["init", "--plugin"]);
    let (_, printed) = process::run(game.godot().args(EDITOR).env("DRIVE", "_work"));
    let mut found = findings(&printed);
    // The game prints too, in its own time.
    found.sort_by_key(|line| *line != "fresh");
    let expected = ["fresh", "plays: true", "plays: false", "has the handler: true", "done"];
    assert_eq!(found, expected, "{printed}");
    assert!(printed.contains("ts/main.ts:4:") && !printed.contains("SCRIPT ERROR"), "{printed}");

    let source = read(&game.root, "ts/main.ts");
    assert!(source.contains("_on_renamed(): void") && source.contains("Word"), "{source}");
    assert!(game.root.join("ts/foes/slime.ts").exists() && !game.root.join("ts/slime.ts").exists());
    assert!(succeeds(&game.root, &["build"]).messages.contains("Wrote 0 scripts"));
}

#[test]
fn without_gdts_the_game_plays_as_it_is() {
    let game = Game::new(&["init", "--plugin"]);
    replace(&game.root, "ts/main.ts", "stale", "fresh");
    let (_, printed) = process::run(game.bare(&game.root).args(EDITOR).env("DRIVE", "_play"));
    let mut found = findings(&printed);
    found.sort_unstable();
    assert_eq!(found, ["done", "plays: true", "stale"], "{printed}");
    assert!(!printed.contains("gdts") && !printed.contains("SCRIPT ERROR"), "{printed}");
}

#[test]
fn an_export_is_fresh_and_holds_no_tooling() {
    let game = Game::new(&["init", "--plugin"]);
    write(
        &game.root,
        "ts/word.ts",
        "export class Word extends RefCounted { static TEXT = \"@@ fresh\"; }\n",
    );
    replace(&game.root, "ts/main.ts", "\"@@ stale\"", "Word.TEXT");
    replace(&game.root, "ts/main.ts", "export", "import { Word } from \"./word\";\nexport");
    let (succeeded, pack) = game.export();
    assert!(succeeded && pack.contains("levels.json"));
    for tooling in ["node_modules", "gdts.json", "tsconfig", "package.json", "exporter.gdc"] {
        assert!(!pack.contains(tooling), "{tooling}");
    }
    let (_, printed) =
        process::run(game.bare(game.home.path()).args(["--main-pack", "game.pck", "--quit"]));
    assert_eq!(findings(&printed), ["fresh"], "{printed}");

    // Godot cannot be shown a new folder in time, and that fails the export as an error does.
    write(&game.root, "ts/new/thing.ts", "export class Thing extends Node {}\n");
    assert!(!game.export().0);
}

#[test]
fn packages_are_not_shipped_without_the_plugin_either() {
    let game = Game::new(&["init"]);
    // As after `npm ci`, which starts afresh.
    fs::remove_dir_all(game.root.join("node_modules")).unwrap();
    for folder in ["", "server/"] {
        write(&game.root, &format!("{folder}package.json"), "{}");
        write(&game.root, &format!("{folder}node_modules/typescript/messages.json"), "{}");
    }
    succeeds(&game.root, &["build"]);
    let (_, pack) = game.export();
    assert!(pack.contains("levels.json") && !pack.contains("node_modules"));
}

#[test]
fn installing_again_mends_the_plugin_and_keeps_what_was_there() {
    let game = Game::new(&["init", "--plugin"]);
    assert!(succeeds(&game.root, &["init", "--plugin"]).messages.contains("already set up"));
    write(&game.root, "addons/gdts/plugin.gd", "# mine\n");
    succeeds(&game.root, &["init", "--plugin"]);
    assert!(read(&game.root, "addons/gdts/plugin.gd").contains("_build"));
    assert_eq!(read(&game.root, ".gdts/originals/addons/gdts/plugin.gd"), "# mine\n");
}
