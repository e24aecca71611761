//! What gdts must read as Godot, `tsc` and Node do.

use std::path::Path;

use gdts_roundtrip::Files;

use crate::{SCRIPT, command, finish, gdts, read, replace, succeeds, write};

const TILL: &str =
    "export class _Till extends RefCounted { read(order: Order) { print(order.note); } }\n";
const ORDER: &str = "export interface Order { note?: string }\n";

#[test]
fn types_may_come_from_anywhere() {
    let project = Files::new(&[
        ("game/project.godot", ""),
        ("game/tstogd.json", r#"{ "exclude": ["src/left-out"] }"#),
        ("game/tsconfig.json", r#"{ "extends": "../base.json" }"#),
        (
            "base.json",
            r#"{ "compilerOptions": { "paths": { "@shared": ["./shared/index.ts"] } } }"#,
        ),
        ("shared/index.ts", "export * from './order';\n"),
        ("shared/order.ts", &format!("{ORDER}export class Server {{ run() {{ throw 1; }} }}\n")),
        ("game/types/order.ts", ORDER),
        ("game/src/left-out/order.ts", ORDER),
        (
            "node_modules/wire/package.json",
            r#"{ "exports": { ".": { "types": "./lib/main.d.ts" } } }"#,
        ),
        ("node_modules/wire/lib/main.d.ts", ORDER),
    ])
    .write();
    let root = &project.path().join("game");
    for from in ["../../shared/order", "../types/order.js", "./left-out/order", "@shared", "wire"] {
        write(root, "src/till.ts", &format!("import type {{ Order }} from '{from}';\n{TILL}"));
        let run = succeeds(root, &["build"]);
        assert!(
            read(root, "scripts/till.gd").contains("order.get(\"note\")"),
            "{from}: {}",
            run.messages
        );
        succeeds(root, &["check", "--no-tsc", "--no-godot"]);
    }
    assert_eq!(Files::read(&root.join("scripts")).0.len(), 1);

    write(
        root,
        "src/till.ts",
        "import { Server } from '@shared';\nexport class _Till extends Server {}",
    );
    assert!(gdts(root, &["build"]).messages.contains("cannot find `Server`"));
}

#[test]
fn only_a_declaration_file_that_is_no_module_gives_its_types_to_all() {
    let project = Files::new(&[
        ("tsconfig.json", r#"{ "include": ["ts", "types/*.d.ts", "vendor"] }"#),
        ("vendor/godot.d.ts", "type int = number;\ninterface Timer { paused: boolean }\n"),
        ("types/order.d.ts", ORDER.trim_start_matches("export ")),
        ("types/clock.d.ts", "export interface Clock { hour: int }\nexport interface Timer { paused?: bool }\n"),
        ("ts/till.ts", TILL),
        ("ts/a.ts", "import type { Clock } from '../types/clock';\nexport class _A extends Node { go(a: Clock, b: Timer) { print(a.hour, b.paused); } }"),
    ])
    .write();
    succeeds(project.path(), &["build"]);
    assert!(read(project.path(), "till.gd").contains("order.get(\"note\")"));
    assert!(read(project.path(), "a.gd").contains("print(a.get(\"hour\"), b.paused)"));
}

#[test]
fn check_takes_tsconfig_as_tsc_does() {
    let main = "import { _Hud } from '@/hud.ts';\nexport class _Main extends _Hud { user?: SteamUser; own?: Own; }";
    let project = Files::new(&[
        ("ts/main.ts", main),
        ("ts/hud.ts", "export class _Hud extends Node {}"),
        ("node_modules/@types/steam/index.d.ts", "interface SteamUser { id: number }"),
        ("more/own.d.ts", "interface Own { id: number }"),
    ])
    .write();
    let root = project.path();
    succeeds(root, &["init"]);
    replace(
        root,
        "tsconfig.json",
        r#""types": []"#,
        r#""types": ["steam"], "paths": { "@/*": ["${configDir}/ts/*"] }"#,
    );
    replace(root, "tsconfig.json", r#""include": ["#, r#""include": ["more", "#);
    write(root, "base.json", &read(root, "tsconfig.json"));
    write(root, "tsconfig.json", r#"{ "extends": "./base" }"#);
    succeeds(root, &["build"]);
    succeeds(root, &["check", "--no-godot"]);
}

#[test]
fn nodes_and_files_have_the_types_that_godot_finds() {
    let room = "[gd_scene format=3]\n\
        [ext_resource type=\"PackedScene\" path=\"res://lamp.tscn\" id=\"1\"]\n\
        [ext_resource type=\"Script\" path=\"res://deep/room.gd\" id=\"2\"]\n\
        [ext_resource type=\"Script\" uid=\"uid://blink\" path=\"res://blink.gd\" id=\"3\"]\n\
        [ext_resource type=\"Script\" path=\"res://lamp.gd\" id=\"4\"]\n\
        [node name=\"Room\" type=\"Node\"]\nscript = ExtResource(\"2\")\n\
        [node name=\"Lamp\" parent=\".\" instance=ExtResource(\"1\")]\nunique_name_in_owner = true\nscript = ExtResource(\"4\")\n\
        [node name=\"Bulb\" type=\"Timer\" parent=\".\"]\nunique_name_in_owner = true\n\
        [node name=\"Icon\" type=\"Sprite2D\" parent=\".\"]\nscript = ExtResource(\"3\")\n";
    let lamp = "[gd_scene format=3]\n[node name=\"Lamp\" type=\"Node2D\"]\n\
        [node name=\"Bulb\" type=\"PointLight2D\" parent=\".\"]\nunique_name_in_owner = true\n";
    let class = "export class _Room extends Node {\n  go() {\n    \
        print(this.get_node('Lamp/%Bulb').energy, this.get_node('%Lamp/%Bulb').energy, this.get_node('%Bulb').wait_time);\n    \
        print(this.get_node('Icon').flip_h, this.get_node('Icon').speed, load('lamp.tscn').instantiate().skew, Extra.speed);\n    \
        const icon = this.get_node('Icon');\n    print('at ' + icon.frame);\n  }\n}\n";
    let project = Files::new(&[
        ("room.tscn", room),
        ("lamp.tscn", lamp),
        ("deep/lamp.tscn", "[gd_scene format=3]\n[node name=\"Other\" type=\"Timer\"]\n"),
        ("blink.gd", SCRIPT),
        ("blink.gd.uid", "uid://blink"),
        ("gone.gd.uid", "uid://blink"),
        ("override.cfg", "[autoload]\nExtra=\"*uid://blink\"\n"),
        ("ts/deep/room.ts", class),
        (
            "ts/lamp.ts",
            "export class _Lamp extends Node2D { go() { print(this.get_node('%Bulb').energy); } }",
        ),
    ])
    .write();
    succeeds(project.path(), &["build"]);
    succeeds(project.path(), &["check", "--no-godot"]);
    assert!(read(project.path(), "deep/room.gd").contains("str(icon.frame)"));
}

#[cfg(unix)]
#[test]
fn hidden_files_and_second_names_are_no_sources() {
    let project =
        Files::new(&[("real/a.gd", SCRIPT), (".a.gd", SCRIPT), ("ts/._a.ts", "\0\u{5}")]).write();
    let root = project.path();
    std::os::unix::fs::symlink("real", root.join("alias")).unwrap();
    succeeds(root, &["migrate"]);
    assert_eq!(
        Vec::from_iter(Files::read(&root.join("ts")).0.into_keys()),
        ["._a.ts", ".gdignore", "real/a.ts"]
    );
    succeeds(root, &["build"]);
    assert_eq!(succeeds(root, &["check", "--no-tsc", "--no-godot"]).output, "");
}

const IMPORTER: &str = r#"@tool
extends EditorPlugin
class Importer extends EditorImportPlugin:
	func _get_importer_name(): return "talk"
	func _get_visible_name(): return "talk"
	func _get_recognized_extensions(): return PackedStringArray(["talk"])
	func _get_save_extension(): return "tres"
	func _get_resource_type(): return "Resource"
	func _get_preset_count(): return 0
	func _get_import_options(_path, _preset): return []
	func _import(_source, to, _options, _variants, _files): return ResourceSaver.save(Resource.new(), to + ".tres")
var importer = Importer.new()
func _enter_tree(): add_import_plugin(importer)
"#;

#[test]
fn godot_runs_only_the_plugins_that_import_and_keeps_to_its_copy() {
    let outside = tempfile::tempdir().unwrap();
    let trace = |name: &str| {
        format!("\tFileAccess.open({:?}, FileAccess.WRITE)\n", outside.path().join(name))
    };
    let tool = |base: &str, name| format!("@tool\nextends {base}\nfunc _ready():\n{}", trace(name));
    let plugin = "[plugin]\nname=\"a\"\ndescription=\"\"\nauthor=\"\"\nversion=\"1\"\nscript=\"plugin.gd\"\n";
    let settings = "config_version=5\n[application]\nrun/disable_stderr=true\nrun/main_scene=\"res://main.tscn\"\n\
        [autoload]\nGame=\"*res://game.gd\"\nSaves=\"*res://saves.gd\"\n\
        [editor_plugins]\nenabled=PackedStringArray(\"res://addons/dock/plugin.cfg\", \"res://addons/talk/plugin.cfg\")\n";
    let scene = "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://main.gd\" id=\"1\"]\n\
        [node name=\"Main\" type=\"Node\"]\nscript = ExtResource(\"1\")\n";
    let project = Files::new(&[
        ("project.godot", settings),
        ("override.cfg", "[application]\nrun/disable_stderr=true\n"),
        ("addons/talk/plugin.cfg", plugin),
        ("addons/talk/plugin.gd", IMPORTER),
        ("addons/dock/plugin.cfg", plugin),
        ("addons/dock/plugin.gd", &tool("EditorPlugin", "plugin")),
        ("game.gd", &tool("Node", "autoload")),
        ("main.gd", &tool("Node", "scene")),
        ("main.tscn", scene),
        ("saves.gd", "extends Node\nfunc _init():\n\tFileAccess.open(OS.get_environment(\"HOME\") + \"/save\", FileAccess.WRITE)\n"),
        ("intro.talk", "hello"),
        ("user.gd", "extends Node\nvar intro = preload(\"res://intro.talk\")\nvar game = Game\n"),
    ])
    .write();
    let run = finish(command(project.path(), &["check"]).env("HOME", outside.path()), "");
    assert_eq!(run.status, 0, "{}{}", run.output, run.messages);
    assert_eq!(Files::read(outside.path()), Files::default());
}

#[test]
fn the_probes_load_where_every_warning_is_an_error() {
    let warnings = "untyped_declaration inferred_declaration unsafe_property_access unsafe_method_access \
        unsafe_cast unsafe_call_argument return_value_discarded";
    let levels: String =
        warnings.split(' ').map(|name| format!("gdscript/warnings/{name}=2\n")).collect();
    let settings = format!("config_version=5\n[debug]\n{levels}");
    let project = Files::new(&[("project.godot", &settings), ("a.gd", "extends Node\n")]).write();
    succeeds(project.path(), &["roundtrip", "--godot"]);
    succeeds(project.path(), &["check"]);
}

#[test]
fn the_probes_suit_the_oldest_godot() {
    let project = Files::new(&[
        ("errors.gd", include_str!("../../src/engine/errors.gd")),
        ("members.gd", include_str!("../../src/engine/members.gd")),
    ])
    .write();
    let run = succeeds(project.path(), &["check", "--no-godot", "--target", "godot-4.2"]);
    assert_eq!(run.output, "");
    for probe in ["errors.gd", "members.gd"] {
        assert!(!read(project.path(), probe).contains("@warning_ignore_start"));
    }
}

#[test]
fn run_imports_when_godot_is_behind_and_only_then() {
    let (project, home) = (Files::new(&[]).write(), tempfile::tempdir().unwrap());
    let root = project.path();
    let imports = |root: &Path, scene: &[&str]| {
        let mut run =
            command(root, &[&["run", "--", "--headless", "--quit-after", "2"], scene].concat());
        let homes = ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"];
        let run = finish(run.envs(homes.map(|name| (name, home.path()))), "");
        assert!(run.output.contains("ran"), "{}{}", run.output, run.messages);
        run.messages.contains("Importing")
    };
    let scene = "[gd_scene format=3 uid=\"uid://c4cp0al3ljsjv\"]\n\
        [ext_resource type=\"Script\" uid=\"uid://b1xq7k2m3n4pa\" path=\"res://old.gd\" id=\"1\"]\n\
        [node name=\"A\" type=\"Node\"]\nscript = ExtResource(\"1\")\n";
    write(root, "main.tscn", scene);
    write(root, "old.gd.uid", "uid://b1xq7k2m3n4pa\n");
    write(root, "ts/old.ts", "export class _Old extends Node { _ready() { print(\"ran\"); } }");
    let changes: [&dyn Fn(); 4] = [
        &|| {},
        &|| std::fs::rename(root.join("ts/old.ts"), root.join("ts/new.ts")).unwrap(),
        &|| write(root, "shape.gd", "@abstract class_name Shape\n"),
        &|| {
            write(
                root,
                "icon.svg",
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>"#,
            )
        },
    ];
    for change in changes {
        change();
        assert!(imports(root, &["res://main.tscn"]));
    }
    assert!(!imports(root, &["res://main.tscn"]));
}

#[test]
fn a_new_project_gets_the_prettier_configuration_of_the_manual() {
    let manual = read(&gdts_roundtrip::repository(), "docs/linting.md");
    for command in ["init", "migrate"] {
        let project = Files::new(&[("a.gd", SCRIPT), ("package.json", "{}")]).write();
        assert_eq!(gdts(project.path(), &[command]).status, 0);
        assert!(manual.contains(&format!("```json\n{}```", read(project.path(), ".prettierrc"))));
    }
}

#[test]
fn a_project_that_configures_prettier_or_is_classic_gets_no_configuration() {
    for file in [
        ("game/.prettierrc.yaml", "semi: false"),
        ("game/ts/.prettierrc", "{}"),
        ("prettier.config.mjs", "export default {};"),
        ("package.json", r#"{ "prettier": {} }"#),
        ("game/gdts.json", "{}"),
    ] {
        let folder = Files::new(&[
            ("game/project.godot", "config_version=5\n"),
            ("game/a.gd", SCRIPT),
            file,
        ])
        .write();
        let root = folder.path().join("game");
        assert_eq!(gdts(&root, &["migrate"]).status, 0);
        assert!(root.join("ts/a.ts").exists() && !root.join(".prettierrc").exists(), "{file:?}");
    }
}
