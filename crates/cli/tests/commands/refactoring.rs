//! `mv`, `rename`, and the flags and the language server's answers that go with the checks against scenes.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command};

use gdts_roundtrip::{Files, godot, repository};
use lsp_server::Message;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{command, finish, gdts, read, replace, succeeds, write};

const CHECK: [&str; 5] = ["check", "--no-tsc", "--no-godot", "--format=short", "--deny-warnings"];

/// The game of the checks' own test, as TypeScript that is built. One scene has Windows' line ends.
fn game() -> TempDir {
    let project = Files::read(&repository().join("tests/roundtrip/wiring")).write();
    let root = project.path();
    replace(root, "hero.tscn", "\n", "\r\n");
    let report =
        "\tprint(\"stored: \", hero.speed, \" \", hero.weapon.price, \" \", hero.bag[0].price)\n";
    replace(
        root,
        "level.gd",
        "-> void:\n\tprint",
        &format!("-> void:\n{report}\thero.hurt.emit(7)\n\tprint"),
    );
    replace(root, "level.gd", "\tpass", "\tprint(\"hurt: \", _amount)");
    succeeds(root, &["migrate"]);
    succeeds(root, &["build"]);
    project
}

/// Without an import first, so that Godot has only the caches that are there.
#[track_caller]
fn assert_plays(root: &Path) {
    let home = tempfile::tempdir().unwrap();
    let mut engine = Command::new(godot::path());
    engine.env("XDG_DATA_HOME", home.path()).args(["--headless", "--quit-after", "3", "--path"]);
    let done = engine.arg(root).output().unwrap();
    let log = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
    assert!(
        log.contains("stored: 300.0 30 12\nhurt: 7")
            && !log.contains("ERROR")
            && !log.contains("WARNING"),
        "{log}"
    );
}

fn own_files(root: &Path) -> Files {
    Files::read_where(root, |path| !path.starts_with(".gdts/"))
}

#[test]
fn the_game_plays_with_its_stored_values_after_moves_and_renames() {
    let project = game();
    let root = project.path();
    godot::run(root, &["--quit"]);
    let (scene, uid) = (read(root, "hero.tscn"), read(root, "hero.gd.uid"));

    succeeds(root, &["mv", "items", "things/for sale"]);
    succeeds(root, &["mv", "ts/hero.ts", "ts/actors/"]);
    succeeds(root, &["mv", "ts/actors", "ts/people"]);
    succeeds(root, &["mv", "score.gd", "globals/points.gd"]);
    succeeds(root, &["mv", "level.tscn", "things"]);
    assert_eq!(read(root, "people/hero.gd.uid"), uid);
    assert!(
        ["items", "ts/items", "actors", "ts/score.ts"].iter().all(|old| !root.join(old).exists())
    );
    succeeds(root, &CHECK);
    assert_plays(root);

    for (source, old, new) in [
        ("ts/people/hero.ts", "speed", "pace"),
        ("ts/people/hero.ts", "player", "animator"),
        ("ts/people/hero.ts", "glow", "shine"),
        ("ts/people/hero.ts", "strike", "hit"),
        ("ts/things/for sale/item.ts", "price", "größe"),
        ("ts/level.ts", "_on_hero_hurt", "_on_pain"),
        ("ts/people/hero.ts", "hurt", "wounded"),
    ] {
        for (path, text) in own_files(root).0.iter().filter(|(path, _)| path.ends_with(".ts")) {
            write(root, path, &text.replace(old, new).replace("wounded: \"", "hurt: \""));
        }
        let found = gdts(root, &CHECK).output;
        assert!(found.contains(&format!(" {old} {new}`")), "{found}");
        succeeds(root, &["rename", source, old, new]);
    }
    succeeds(root, &CHECK);
    assert_plays(root);

    assert_eq!(read(root, ".gdts/originals/hero.tscn"), scene);
    let changes = [
        ("res://items/", "res://things/for sale/"),
        ("res://hero.gd", "res://people/hero.gd"),
        ("speed =", "pace ="),
        ("player", "animator"),
        ("glow", "shine"),
        ("strike", "hit"),
        ("price", "\"größe\""),
    ];
    assert_eq!(
        read(root, "hero.tscn"),
        changes.iter().fold(scene, |text, (old, new)| text.replace(old, new))
    );
}

#[test]
fn what_is_refused_or_fails_halfway_changes_nothing() {
    let project = game();
    let root = project.path();
    replace(root, "ts/hero.ts", "speed", "pace");
    write(root, "stock/sword.tres/keep", "");
    write(root, "wall", "");
    let before = own_files(root).0;
    for (arguments, status, reason) in [
        (["mv", "ts/hero.ts", "ts/level.ts"].as_slice(), 2, "exists already"),
        (&["mv", "items/sword.tres", "stock"], 2, "exists already"),
        (&["mv", "ts/hero.ts", "hero2.ts"], 2, "both paths"),
        (&["mv", "ts/hero.ts", "ts/hero"], 2, "another extension"),
        (&["mv", "items", "items/old"], 2, "into itself"),
        (&["mv", "items", "../items"], 2, "not in the project"),
        (&["mv", "items", "a\"b"], 2, "a character"),
        (&["mv", "ts", "source"], 2, "set-up"),
        (&["mv", "ts/items", "ts/wall/items"], 2, "cannot move"),
        (&["mv", "items", "things", "--dry-run"], 0, "Would move"),
        (&["rename", "ts/hero.ts", "lives", "pace"], 1, "still has `lives`"),
        (&["rename", "ts/hero.ts", "speed", "haste"], 1, "has no method, signal or property"),
        (&["rename", "ts/hero.ts", "speed", "lives"], 1, "stores both"),
        (&["rename", "ts/hero.ts", "speed", "pace", "--dry-run"], 0, "at 2 places"),
    ] {
        let run = gdts(root, arguments);
        assert!(
            run.status == status && run.messages.contains(reason),
            "{arguments:?}: {}",
            run.messages
        );
        assert!(own_files(root).0 == before, "{arguments:?}");
    }
}

#[test]
fn a_move_keeps_edits_and_scripts_that_are_not_built_yet() {
    let project = Files::read(&repository().join("tests/roundtrip/wiring")).write();
    let root = project.path();
    succeeds(root, &["migrate"]);
    succeeds(root, &["mv", "items", "things"]);
    assert!(!read(root, "hero.gd").starts_with('#'));
    succeeds(root, &["build"]);

    write(root, "hero.gd", &(read(root, "hero.gd") + "\n\nfunc added():\n\tpass\n"));
    succeeds(root, &["mv", "ts/hero.ts", "ts/people/hero.ts"]);
    assert!(gdts(root, &["build"]).messages.contains("edited by hand"));
    succeeds(root, &["pull"]);
    assert!(read(root, "ts/people/hero.ts").contains("added()"));
    succeeds(root, &CHECK);
}

#[test]
fn only_the_flags_make_warnings_and_missing_tools_fail() {
    let project = game();
    let root = project.path();
    replace(root, "level.tscn", "_on_hero_hurt", "_on_hero_hit");
    assert!(!succeeds(root, &["build"]).messages.contains("warning"));
    assert!(succeeds(root, &CHECK[..4]).output.starts_with("level.tscn:24:"));
    assert_eq!(gdts(root, &CHECK).status, 1);

    let without_tools = |arguments: &[&str]| {
        let mut check = command(root, arguments);
        finish(check.env_remove("GODOT_PATH").env_remove("TSC_PATH").env("PATH", ""), "").status
    };
    assert_eq!(without_tools(&["check"]), 0);
    assert_eq!(without_tools(&["check", "--require-tools", "--no-godot"]), 1);
    assert_eq!(without_tools(&["check", "--require-tools", "--no-godot", "--no-tsc"]), 0);
}

struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Editor {
    fn send(&mut self, message: Value) {
        let input = self.server.stdin.as_mut().unwrap();
        serde_json::from_value::<Message>(message).unwrap().write(input).unwrap();
    }

    fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let mut messages = std::iter::from_fn(|| Message::read(&mut self.output).unwrap());
        messages.find_map(|message| Some(json!(message)).filter(&is_wanted)).unwrap()
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": parameters }));
        self.until(|message| message["id"] == 1)["result"].clone()
    }
}

#[test]
fn the_server_completes_goes_to_scenes_and_renames_in_them() {
    let project = game();
    let root = project.path();
    let uri = |path: &str| format!("file://{}/{path}", root.display());
    let mut server = command(root, &["lsp"]).spawn().unwrap();
    let mut editor = Editor { output: BufReader::new(server.stdout.take().unwrap()), server };
    editor.ask("initialize", json!({}));
    let text = read(root, "ts/hero.ts").replace("speed", "pace");
    let document = json!({ "uri": uri("ts/hero.ts"), "version": 1, "text": text });
    editor
        .send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }));
    let after = |words: &str| {
        let before = &text[..text.find(words).unwrap() + words.len()];
        let position = json!({ "line": before.lines().count() - 1, "character": before.lines().last().unwrap().len() });
        json!({ "textDocument": document, "position": position, "range": { "start": position, "end": position } })
    };

    let found = editor.until(|message| message["params"]["uri"] == uri("ts/hero.ts"));
    assert_eq!(
        found["params"]["diagnostics"][0]["relatedInformation"][1]["location"]["uri"],
        uri("level.tscn")
    );
    let fix = editor.ask("textDocument/codeAction", after("pace"))[0].clone();
    let edit = &fix["edit"]["changes"][uri("level.tscn")][0];
    assert_eq!(
        (&edit["newText"], &edit["range"]["end"]),
        (&json!("pace"), &json!({ "line": 19, "character": 5 }))
    );

    assert_eq!(editor.ask("textDocument/completion", after("sprite.play(\""))[1]["label"], "walk");
    for (words, line) in [("\"Body/Spr", 47), ("_on_timer_", 62)] {
        let place = editor.ask("textDocument/definition", after(words))[0].clone();
        assert_eq!(
            (&place["uri"], &place["range"]["start"]["line"]),
            (&json!(uri("hero.tscn")), &json!(line))
        );
    }

    // The editor saves its edit before it asks for the copies, and does not announce the save.
    let scene = read(root, "level.tscn");
    replace(root, "level.tscn", "speed", "pace");
    editor.until(|message| {
        message["params"] == json!({ "uri": uri("level.tscn"), "diagnostics": [] })
    });
    editor.ask("workspace/executeCommand", fix["command"].clone());
    assert_eq!(read(root, ".gdts/originals/level.tscn"), scene);
    editor.ask("shutdown", Value::Null);
    editor.send(json!({ "method": "exit" }));
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn edits_that_wait_are_analyzed_once() {
    let project = game();
    let (uri, text) = (
        format!("file://{}/ts/hero.ts", project.path().display()),
        read(project.path(), "ts/hero.ts"),
    );
    let edit = |version: usize| {
        let document =
            json!({ "uri": uri, "version": version, "text": format!("{text}// {version}") });
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } })
    };
    let [start, end] = [(1, "initialize"), (2, "shutdown")]
        .map(|(id, method)| json!({ "id": id, "method": method }));
    let messages =
        [start].into_iter().chain((1..=50).map(edit)).chain([end]).map(|body| body.to_string());
    let framed: String =
        messages.map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len())).collect();
    let output = crate::piped(project.path(), &["lsp"], &framed).output;
    // The first few may come before the rest have been read.
    assert!(
        output.matches("publishDiagnostics").count() < 10 && output.contains("\"version\":50"),
        "{output}"
    );
}
