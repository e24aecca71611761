//! The targets `godot-4.2` to `godot-4.7`, and what `check` finds.

use gdts::{Checks, Project, Style};
use gdts_roundtrip::{Files, MODERN_OUTPUT, describe, godot, modern_module, repository, stacked};

fn project(files: &[(&str, &str)], target: &str) -> Project {
    let mut project = Files::new(files).project();
    project.set_target(target.parse().unwrap());
    project.set_style(Style::Idiomatic);
    project
}

const LOWERED: &str = r#"export abstract class _A extends Node {
  // @gd.eval: @warning_ignore_start("unused_parameter")
  prices: Dictionary<string, int> = {};
  abstract size(): Vector2;
  abstract go(): void;
  other(node: Node) { return !(node instanceof Timer); }
}
"#;

#[test]
fn what_a_version_lacks_is_lowered() {
    let built = ["godot-4.2", "godot-4.4", "godot-4.7"].map(|target| {
        (target, project(&[("ts/a.ts", LOWERED)], target).build().remove(0).text.unwrap())
    });
    let mut parts = vec![("TypeScript", LOWERED)];
    parts.extend(built.iter().map(|(target, text)| (*target, text.as_str())));
    insta::assert_snapshot!(stacked(&parts));

    let from_gdscript =
        project(&[("a.gd", &built[2].1)], "godot-4.2").retarget("a.gd").text.unwrap();
    assert_eq!(from_gdscript, built[0].1.split_once('\n').unwrap().1);
    let heir =
        "extends \"res://a.gd\"\nfunc go() -> void:\n\tprint(\"went\")\nfunc test():\n\tgo()\n";
    assert_eq!(
        godot::test_output(&Files::new(&[("a.gd", &from_gdscript), ("heir.gd", heir)]))["heir.gd"],
        "went"
    );
}

#[test]
fn the_rest_is_reported_in_both_languages() {
    let typescript = "export class _A extends Node2D {\n  @export_storage layer = new TileMapLayer();\n  \
        go(...rest: any[]) {\n    print([1].find_custom(() => true), this.get_tree().scene_changed);\n  }\n}\n";
    let gdscript = project(&[("ts/a.ts", typescript)], "godot-4.7").build().remove(0).text.unwrap();
    let found = [("ts/a.ts", typescript), ("a.gd", &gdscript)]
        .map(|file| describe(&project(&[file], "godot-4.2").check(Checks::Errors)));
    insta::assert_snapshot!(stacked(&[
        ("TypeScript", typescript),
        ("Diagnostics", &found[0]),
        ("GDScript", &gdscript),
        ("Diagnostics", &found[1])
    ]));
}

#[test]
fn modern_code_builds_for_the_oldest_version() {
    let mut project = modern_module().project();
    project.set_target("godot-4.2".parse().unwrap());
    let built = Files::default().with(project.build());
    let found =
        self::project(&[("loot.gd", &built.0["loot.gd"])], "godot-4.2").check(Checks::Errors);
    assert_eq!(describe(&found), "");
    assert_eq!(godot::test_output(&built)["loot.gd"], MODERN_OUTPUT);
}

/// Members of a `Node`, each with the code that it draws, if any.
const MEMBERS: [(&str, &str); 18] = [
    ("abstract-method", "@abstract class A:\n\t@abstract func f()\nclass B extends A:\n\tpass"),
    ("abstract-method", "@abstract func f()"),
    (
        "",
        "@abstract class A:\n\t@abstract func f()\n@abstract class B extends A:\n\tfunc f(): pass\nclass C extends B:\n\tpass",
    ),
    ("rest-parameter", "func f(...rest: Array[int]): pass"),
    ("rest-parameter", "func f(...rest: Variant): pass"),
    ("rest-parameter", "func f(...rest, last): pass"),
    ("rest-parameter", "func f(...rest = []): pass"),
    ("", "func f(...rest: Array): pass\nfunc g(...rest): pass"),
    ("callback-signature", "func _process(): pass"),
    ("callback-signature", "func _process(delta: int): pass"),
    ("callback-signature", "func _input(event: InputEventKey): pass"),
    ("callback-signature", "func _ready() -> int: return 1"),
    ("callback-signature", "static func _ready(): pass"),
    ("callback-signature", "func _set(property: StringName, value: int) -> bool: return true"),
    ("", "func _input(event: Object, extra = 1): pass\nfunc _process(...rest) -> void: pass"),
    ("", "func _get_property_list() -> Array: return []\nfunc _get(property): return 1"),
    ("missing-await", "func f():\n\tawait ready\n\treturn 1\nfunc g(): print(f())"),
    ("", "func f():\n\tawait ready\n\treturn 1\nfunc g():\n\tf()\n\tprint(await f())"),
];

#[test]
fn an_error_is_what_godot_rejects() {
    let mut files = Files::default();
    for (number, (code, member)) in MEMBERS.iter().enumerate() {
        let script = format!("extends Node\n{member}\n");
        let found = Files::new(&[("a.gd", &script)]).project().check(Checks::Errors);
        assert_eq!(found.iter().map(|found| found.code).collect::<String>(), *code, "{member}");
        files.0.insert(format!("{number}.gd"), script);
    }
    let probe = format!(
        "extends SceneTree\nfunc _initialize():\n\tfor number in {}:\n\t\tprint(\"loads \", load(\"res://%d.gd\" % number).can_instantiate())\n\tquit()\n",
        MEMBERS.len()
    );
    files.0.insert(".probe/run.gd".into(), probe);
    let printed = godot::run(files.write().path(), &["--script", "res://.probe/run.gd"]);
    let verdicts: Vec<_> =
        printed.lines().filter_map(|line| Some(line.strip_prefix("loads ")? == "true")).collect();
    assert_eq!(verdicts, MEMBERS.map(|(code, _)| code.is_empty()));
}

#[test]
fn no_error_is_found_in_scripts_that_load() {
    let found =
        Files::read(&repository().join("tests/roundtrip/cases")).project().check(Checks::Errors);
    assert_eq!(describe(&found), "");
}

#[test]
fn the_idioms_are_the_same_in_both_languages() {
    let gdscript = r#"extends Node2D

var untyped = 1
var scenes: Array = [load("res://a.tscn")]
var inferred := load("user://saved.tres")


func _init() -> void:
	$Sprite.show()


func _process(_elapsed: float) -> void:
	get_node("Sprite").add_to_group("seen")
	add_to_group(&"fine")
	draw_circle(Vector2.ZERO, [1.0][0], Color.RED)


func _physics_process(_delta: float) -> void:
	pass


func _draw() -> void:
	outline()


func outline() -> void:
	draw_circle(Vector2.ZERO, 1.0, Color.RED)


func double(value: int) -> int:
	return value * 2
"#;
    let files = Files::new(&[("a.gd", gdscript)]);
    let [own, migrated] =
        [files.clone(), files.migrated()].map(|files| files.project().check(Checks::Style));
    insta::assert_snapshot!(stacked(&[("GDScript", gdscript), ("Diagnostics", &describe(&own))]));
    assert!(
        own.iter().map(|found| found.code).eq(migrated.iter().map(|found| found.code)),
        "{}",
        describe(&migrated)
    );
    assert!(migrated.iter().any(|found| found.code == "node-in-init"
        && found.source_line.contains("this.get_node(\"Sprite\")")));
    assert_eq!(describe(&files.project().check(Checks::Errors)), "");
}
