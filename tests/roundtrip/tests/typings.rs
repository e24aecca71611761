//! The typings, judged by real `tsc`.

use gdts::Style;
use gdts_roundtrip::{Files, describe, godot, tsc};

const LEVEL: &str = r#"[gd_scene format=3 uid="uid://level"]
[ext_resource type="Script" path="res://level.gd" id="1"]
[ext_resource type="PackedScene" path="res://fancy_door.tscn" id="2"]
[ext_resource type="Script" path="res://hud.gd" id="3"]
[node name="Level" type="Node2D" groups=["levels"]]
script = ExtResource("1")
[node name="Hud" type="Control" parent="." groups=["shown"]]
script = ExtResource("3")
[node name="Odd \"name\" */" type="Label" parent="Hud"]
[node name="Score" type="Label" parent="Hud" groups=["shown"]]
unique_name_in_owner = true
[node name="Door" parent="." instance=ExtResource("2")]
"#;

const DOOR: &str = r#"[gd_scene format=3]
[node name="Door" type="Area2D"]
[node name="Hinge" type="Marker2D" parent="."]
"#;

const FANCY_DOOR: &str = r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://door.tscn" id="1"]
[node name="Door" instance=ExtResource("1")]
[node name="Bell" type="AudioStreamPlayer" parent="."]
"#;

const ADDON: &str = "class_name Ledger\nextends Node\nsignal paid(amount: int)\nenum Coin { GOLD }\nconst LIMIT = 9\n\
                     class Entry:\n\tvar note := \"\"\nfunc pay(amount: int, note := \"\") -> Entry:\n\treturn null\n\
                     func duplicate(flags = 0):\n\tpass\nvar constructor\n";

/// Each line that ends in `// wrong` must draw an error, and no other may.
const CHECKED: &str = r#"export class _Level extends Node2D {
  hit = gd.signal<[damage: int, by: Node]>();
  heal(amount: int, loud: boolean): void {}

  async engine(names: string[], prices: Dictionary<string, int>) {
    this.position = gd.ops.add(Vector2i.ONE, Vector2i(1, 2));
    this.posiiton; // wrong
    this.rotate("left"); // wrong
    this.position = Color.RED; // wrong
    gd.ops.add(Vector2.ONE, Vector3.ONE); // wrong
    let area: float = gd.ops.mul(Vector2.ONE, 2); // wrong
    this.process_mode = Node.ProcessMode.PROCESS_MODE_ALWAYS;
    this.process_mode = Key.KEY_A; // wrong
    RegEx.create_from_string("a").search("a").get_string(); // wrong
    new GridMap().clear();
    Input.is_action_pressed("jump");

    names.append("a");
    names.append(1); // wrong
    names.push("a"); // wrong
    "a".toUpperCase(); // wrong
    PackedInt32Array([1])[0] = "a"; // wrong
    prices["tea"] = "dear"; // wrong
    gd.coerce<Vector2>(Color.RED); // wrong

    this.hit.emit(1, this);
    this.hit.emit("much", this); // wrong
    this.hit.emit(1); // wrong
    this.hit.connect((damage, by) => by.queue_free());
    this.hit.connect((damage: string, by: Node) => {}); // wrong
    this.heal.bind(true).call(1);
    this.heal.bind("yes"); // wrong
    this.heal.bind(true).call(1, true); // wrong
    let both: [int, Node] = await this.hit;
    let child: Node = await this.child_entered_tree;
    let nothing: int = await this.ready; // wrong
  }

  project() {
    this.get_node("Hud/Score").text = "1";
    this.get_node('Hud/Odd "name" */').text = "1";
    this.get_node("%Score").text = 1; // wrong
    this.get_node("Door").monitoring = true;
    this.get_node("Door/Hinge").gizmo_extents = 1;
    this.get_node("Door/Bell").play();
    this.get_node("Missing").play(); // wrong
    this.get_node_or_null("Door").monitoring; // wrong

    let level: _Level = preload("uid://level").instantiate();
    let door: Area2D = load("res://fancy_door.tscn").instantiate();
    let broken: Node2D = load("res://broken.tscn").instantiate(); // wrong
    let icon: Texture2D = preload("res://icon.png");
    let sound: AudioStream = preload("res://icon.png"); // wrong
    let curve: Curve = load("res://slope.tres");

    let entry: Ledger.Entry | null = Bank.pay(Ledger.LIMIT);
    let coin: Bank.Coin = Bank.Coin.GOLD;
    new Ledger().paid.emit("all"); // wrong
    let action: keyof gd.InputActions = "jump";
    let group: keyof gd.Groups = "level"; // wrong
  }

  scenes(other: Node) {
    let hud = this.get_node("Hud");
    hud.get_parent().heal(1, true);
    hud.get_parent().hael(1, true); // wrong
    let level: _Level = hud.get_parent();
    let sprite: Sprite2D = hud.get_parent(); // wrong
    this.get_parent().heal(1, true); // wrong
    hud.get_child(0).text = "1";
    this.get_child(0).text = "1"; // wrong
    this.get_tree().get_first_node_in_group("levels").heal(1, true);
    for (let shown of this.get_tree().get_nodes_in_group("shown")) shown.text = "";
    let mixed: (Label | Control)[] = this.get_tree().get_nodes_in_group("shown");
    let typed: _Level[] = this.get_tree().get_nodes_in_group("levels"); // wrong
    let bank: Ledger = this.get_node("/root/Bank");

    // All that took a plain `Node` still does.
    let walker = hud.get_parent();
    walker = other;
    (walker as Sprite2D).flip_h = walker === hud;
    (hud.get_child(0) as Timer).start();
    let found = this.get_tree().get_nodes_in_group("levels");
    found.append(other);

    let scene: GodotSceneName = "res://door.tscn";
    let image: GodotSceneName = "res://icon.png"; // wrong
    let file: GodotResourceName = "res://icon.png";
    let group: GodotGroupName = "levels";
    let script: GodotScripts["res://level.gd"] = _Level;
    let member: GodotGroups["levels"]["res://level.tscn"] = this;
  }
}
"#;

fn project() -> Files {
    Files::new(&[
        (
            "project.godot",
            "config_version=5\n[autoload]\nBank=\"*res://addons/ledger.gd\"\n[input]\njump={\n\"events\": []\n}\n",
        ),
        ("level.tscn", LEVEL),
        ("door.tscn", DOOR),
        ("fancy_door.tscn", FANCY_DOOR),
        ("broken.tscn", &format!("{DOOR}<<<<<<< ours\n")),
        ("binary.scn", ""),
        ("icon.png", ""),
        ("slope.tres", "[gd_resource type=\"Curve\" format=3]\n[resource]\n"),
        ("addons/ledger.gd", ADDON),
        ("ts/level.ts", CHECKED),
        ("ts/hud.ts", "export class _Hud extends Control {}"),
    ])
}

#[test]
fn mistakes_are_caught_and_nothing_else_is() {
    let marked = CHECKED.lines().zip(1..).filter(|(line, _)| line.ends_with("// wrong"));
    let expected: Vec<_> = marked.map(|(_, number)| format!("ts/level.ts({number}")).collect();
    for version in tsc::VERSIONS {
        let errors = tsc::errors(version, &project());
        let mut found: Vec<_> =
            errors.iter().map(|error| error.split(',').next().unwrap()).collect();
        found.dedup();
        assert_eq!(found, expected, "TypeScript {version}: {errors:#?}");
    }
}

/// Godot must refuse the same lines as `tsc`, and run the others without an error.
const ENGINE_RULES: &str = r#"let row: HBoxContainer = new VBoxContainer(); // wrong
let bar: HSlider = new VSlider(); // wrong
let shape: AnimatableBody2D = new RigidBody2D(); // wrong
let box: BoxContainer = new HBoxContainer(); let row: HBoxContainer = box; row.free();
new CanvasItem(); // wrong
new FileAccess(); // wrong
new Input(); // wrong
new Time(); // wrong
assert(node instanceof CanvasItem && gd.as(node, CanvasItem) === node && new Texture2D() !== null);
new Timer().time_left = 1; // wrong
node.multiplayer = null; // wrong
let mode: Sprite2D.ProcessMode = Sprite2D.PROCESS_MODE_ALWAYS; node.process_mode = mode;
let flags: Sprite2D.ConnectFlags = Sprite2D.CONNECT_DEFERRED;
node.modulate = "red"; node.set_modulate(0xff0000ff);
node.modulate = Vector2.ONE; // wrong
node.visible = 1; node.rotate(true); node.set_z_index(false);
node.rotate("1"); // wrong
node.editor_description = NodePath("a");
node.position = Vector2i.ONE; node.transform = Transform3D.IDENTITY;
let solid = new Node3D(); solid.basis = Quaternion.IDENTITY; solid.quaternion = Basis.IDENTITY; solid.transform = Basis.IDENTITY; solid.free();
RenderingServer.canvas_item_set_material(node.get_canvas_item(), new ShaderMaterial());
RenderingServer.canvas_item_set_material(node.get_canvas_item(), "a"); // wrong
let list: any[] = []; list.append_array(PackedInt32Array([1])); node.callv("rotate", PackedFloat32Array([1]));"#;

#[test]
fn tsc_and_godot_agree_on_the_engines_rules() {
    let lines: Vec<_> = ENGINE_RULES.lines().collect();
    let mut files = Files::default();
    for (number, line) in lines.iter().enumerate() {
        let class = format!(
            "export class _Rule extends RefCounted {{\n  run(node: Node2D) {{\n    {line}\n  }}\n}}"
        );
        files.0.insert(format!("ts/rule{number}.ts"), class);
    }
    let driver = format!(
        "extends SceneTree\nfunc _initialize():\n\tvar node := Node2D.new()\n\tfor number in {}:\n\t\t\
         print(\"@@\")\n\t\tvar script = load(\"res://rule%d.gd\" % number)\n\t\t\
         if script.can_instantiate(): script.new().run(node)\n\tprint(\"@@\")\n\tquit()\n",
        lines.len()
    );
    let mut built = files.built(Style::Idiomatic);
    built.0.insert("driver.gd".into(), driver);
    let printed = godot::run(built.write().path(), &["--script", "res://driver.gd"]);
    let sections: Vec<_> = printed.split("@@").skip(1).collect();
    let errors = tsc::VERSIONS.map(|version| tsc::errors(version, &files));
    for (number, line) in lines.iter().enumerate() {
        let (is_wrong, file) = (line.ends_with("// wrong"), format!("ts/rule{number}.ts"));
        assert_eq!(sections[number].contains("ERROR"), is_wrong, "{line}{}", sections[number]);
        for errors in &errors {
            let is_refused = errors.iter().any(|error| error.starts_with(&file));
            assert_eq!(is_refused, is_wrong, "{line}\n{errors:#?}");
        }
    }
}

#[test]
fn a_script_may_assign_what_an_unknown_base_declares() {
    let script = "extends \"res://game/settings.gd\"\nfunc apply():\n\tfog = false\n\tdepth += 1\n\t\
                  sun.energy = depth\n\tself.rain = redraw(fog)\n";
    let migrated = Files::new(&[("a.gd", script)]).migrated();
    assert_eq!(tsc::errors("7", &migrated), [""; 0]);
}

#[test]
fn a_relative_path_means_its_own_folders_file() {
    let heir = "extends \"base.gd\"\nconst Base = preload(\"base.gd\")\nconst Far = preload(\"res://a/base.gd\")\n\
                static func make() -> Base:\n\tprint(SIZE, Far.SIZE)\n\treturn new()\n";
    let mut migrated = Files::new(&[
        ("a/base.gd", "const SIZE = 1\nvar wide := true\n"),
        ("b/base.gd", "const SIZE = 2\nvar tall := true\n"),
        ("a/heir.gd", heir),
        ("b/heir.gd", heir),
    ])
    .migrated();
    let wrong = "export class _Wrong extends preload(\"base.gd\") { f() { return this.wide; } }";
    migrated.0.insert("ts/b/wrong.ts".into(), wrong.into());
    for version in tsc::VERSIONS {
        let errors = tsc::errors(version, &migrated);
        assert!(matches!(&errors[..], [only] if only.contains("'wide'")), "{errors:#?}");
    }
}

#[test]
fn an_unreadable_scene_draws_a_warning() {
    let warnings: String =
        project().project().typings().iter().map(|output| describe(&output.diagnostics)).collect();
    let places: Vec<_> =
        warnings.lines().map(|line| line.split(": this").next().unwrap()).collect();
    assert_eq!(
        places,
        ["binary.scn:1:1: warning[unreadable-scene]", "broken.tscn:1:1: warning[unreadable-scene]"]
    );
}

#[test]
fn inference_knows_the_scenes_too() {
    let mut files = project();
    files.0.remove("ts/level.ts");
    files.0.insert(
        "level.gd".into(),
        "extends Node2D\nfunc far():\n\treturn $Door/Hinge.position * 2\n".into(),
    );
    assert!(
        files.migrated().0["ts/level.ts"]
            .contains(r#"gd.ops.mul(this.get_node("Door/Hinge").position, 2)"#)
    );
}

#[test]
fn each_godot_version_has_typings_without_errors() {
    let code = "export class _Tiles extends TileMapLayer {}";
    for minor in 2..=7 {
        let settings = format!("[application]\nconfig/features=PackedStringArray(\"4.{minor}\")\n");
        let errors =
            tsc::errors("7", &Files::new(&[("project.godot", &settings), ("ts/tiles.ts", code)]));
        // That class came with 4.3.
        assert_eq!(errors.len(), usize::from(minor == 2), "Godot 4.{minor}: {errors:#?}");
    }
}

#[test]
fn a_custom_build_brings_its_own_classes() {
    let folder = Files::default().write();
    gdts_roundtrip::godot::run(folder.path(), &["--dump-extension-api"]);
    let dump = std::fs::read_to_string(folder.path().join("extension_api.json")).unwrap();
    let class = r#"{ "name": "Buoy", "inherits": "Node3D", "properties": [{ "name": "drift", "type": "Vector3" }, { "name": "a b;", "type": "int" }] },"#;
    let dump = dump.replacen("\n\t\"classes\": [", &format!("\n\t\"classes\": [{class}"), 1);
    let script = "extends Buoy\nfunc twice():\n\treturn drift * 2\n";
    let migrated = Files::new(&[("extension_api.json", &dump), ("buoy.gd", script)]).migrated();
    assert!(migrated.0["ts/buoy.ts"].contains("gd.ops.mul(this.drift, 2)"));
    assert_eq!(tsc::errors("7", &migrated), [""; 0]);
}

#[test]
fn the_example_game_passes_with_no_escape() {
    let migrated = gdts_roundtrip::example_game().migrated();
    assert_eq!(tsc::errors("7", &migrated), [""; 0]);
    assert!(migrated.0.iter().all(|(path, text)| !path.ends_with(".ts") || !text.contains("any")));
}

#[test]
fn a_type_inside_a_class_from_an_extension_is_declared() {
    let script =
        "func report(result: Steam.Result, deep: Steam.Lobby.Kind):\n\tprints(result, deep)\n";
    let files = Files::new(&[("a.gd", script)]);
    assert_eq!(tsc::errors("7", &files.migrated()), [""; 0]);
    assert!(gdts::round_trip(script).holds());
}
