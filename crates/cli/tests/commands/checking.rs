//! Errors, at TypeScript lines.

use gdts_roundtrip::Files;

use crate::{command, finish, gdts, piped, replace, succeeds, write};

const CRASHING: &str = "\
import { Helper } from \"./my tools/helper.ts\";

interface Unused {
  spacing: int;
}

export class _Main extends Node {
  _ready() {
    this.get_tree().quit(7);
    new Helper().fail(null);
  }
}
";
const HELPER: &str = "\
export class Helper extends RefCounted {
  /**
   * Fails.
   */
  fail(target: any) {
    let total = 0;
    for (let i = 0; i <= 2; i++) total += i;
    target.missing();
  }
}
";
const SCENE: &str = "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://main.gd\" id=\"1\"]\n\
    [node name=\"Main\" type=\"Node\"]\nscript = ExtResource(\"1\")\n";

fn game() -> Files {
    Files::new(&[("ts/main.ts", CRASHING), ("ts/my tools/helper.ts", HELPER), ("main.tscn", SCENE)])
}

#[test]
fn run_reports_a_runtime_error_at_its_typescript_line() {
    let (project, home) = (game().write(), tempfile::tempdir().unwrap());
    let mut run = command(
        project.path(),
        &["run", "--", "--headless", "res://main.tscn", "--quit-after", "50"],
    );
    let run = finish(
        run.envs(
            ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, home.path())),
        ),
        "",
    );
    for place in ["(ts/my tools/helper.ts:8)", "(ts/main.ts:10)"] {
        assert!(run.messages.contains(place) && !run.messages.contains(".gd:"), "{}", run.messages);
    }
    assert_eq!(run.status, 7);
}

#[test]
fn trace_rewrites_only_what_it_is_sure_of() {
    let project = game().write();
    let root = project.path();
    succeeds(root, &["build"]);
    let script = crate::read(root, "main.gd");
    let line = script.lines().position(|line| line.contains("fail(")).unwrap() + 1;
    let log = format!("at: res://main.gd:{line} and res://other.gd:3\r\nres://main.gd\nno end");
    assert_eq!(
        piped(root, &["trace"], &log).output,
        "at: ts/main.ts:10 and res://other.gd:3\r\nres://main.gd\nno end"
    );

    replace(root, "ts/main.ts", "  _ready", "  added = 1;\n  _ready");
    assert!(piped(root, &["trace"], &log).output.contains("ts/main.ts:11"));
    replace(root, "ts/main.ts", "null", "1");
    assert_eq!(piped(root, &["trace"], &log).output, log);
}

#[test]
fn check_gathers_every_tool_and_writes_nothing() {
    let project = Files::new(&[
        ("ts/ours.ts", "export class _Ours extends Node {\n  half = 7 / 2;\n}\n"),
        ("ts/types.ts", "export class _Types extends Node {\n\n  count: int = this.get_nod();\n}\n"),
        ("ts/engine.ts", "export class _Engine extends Node {\n  go() {\n    /** Why. */\n\n    gd.eval(\"nothing()\");\n  }\n}\n"),
        ("plain.gd", "extends Node\n\nvar count: int = \"many\"\n"),
    ])
    .write();
    let root = project.path();
    succeeds(root, &["build"]);
    replace(root, "ts/ours.ts", "7", "9");
    std::fs::remove_dir_all(root.join(".gdts")).unwrap();
    let before = Files::read(root);

    let run = gdts(root, &["check", "--format", "short"]);
    insta::assert_snapshot!(run.output + &run.messages);
    assert_eq!(run.status, 1);
    assert!(Files::read(root) == before && !root.join(".godot").exists());
}

#[test]
fn check_says_which_tool_is_missing() {
    let project = game().write();
    succeeds(project.path(), &["build"]);
    write(project.path(), "main.gd", &(crate::read(project.path(), "main.gd") + "var added\n"));
    let mut check = command(project.path(), &["check", "--format", "json"]);
    let run = finish(check.env("PATH", "").env_remove("GODOT_PATH").env_remove("TSC_PATH"), "");
    let report: serde_json::Value = serde_json::from_str(&run.output).unwrap();
    assert_eq!(report["tools"]["tsc"], "missing");
    assert_eq!(
        [&report["diagnostics"][0]["code"], &report["diagnostics"][0]["path"]],
        ["edited-output", "ts/main.ts"]
    );
    assert!(run.status == 1 && run.messages.contains("tsc is not installed"));
}
