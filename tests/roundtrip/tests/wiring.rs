//! The checks against scenes, on the game in `wiring/`, into which each row plants one mistake.

#![allow(clippy::unwrap_used, clippy::panic)]

use gdts::{Mismatch, Project, Style};
use gdts_roundtrip::{Files, godot, repository};

/// The file, a text in it, the mistake that takes its place, the code, and a part of the hint.
type Mistake = [&'static str; 5];

#[rustfmt::skip]
const IN_SCENES: &[Mistake] = &[
    ["hero.gd", "func _on_timer_timeout", "func _on_tick", "missing-handler", "`_on_tick`"],
    ["level.gd", "func _on_hero_hurt", "func _on_hero_hit", "missing-handler", "`_on_hero_hit`"],
    ["level.tscn", "signal=\"hurt\"", "signal=\"hurts\"", "missing-signal", "`hurt`"],
    ["hero.tscn", "signal=\"timeout\"", "signal=\"time_out\"", "missing-signal", "`timeout`"],
    ["hero.tscn", "from=\"Timer\"", "from=\"Timr\"", "unknown-node", "`Timer`"],
    ["hero.gd", "_on_timer_timeout()", "_on_timer_timeout(_late: bool)", "handler-parameters", "`_on_timer_timeout()`"],
    ["hero.gd", "entered(_body: Node2D)", "entered()", "handler-parameters", "(Node2D)"],
    ["hero.gd", "entered(_body: Node2D)", "entered(_body: Control)", "handler-parameters", "(Node2D)"],
    ["level.gd", "_amount: int", "_amount: String", "handler-parameters", "(int)"],
    ["hero.gd", "_tag: String", "_tag: Vector2", "handler-parameters", "(String)"],
    ["hero.gd", "var speed", "var pace", "stored-property", "`pace`"],
    ["hero.gd", "@export var lives", "var lives", "stored-property", "export it"],
    ["items/item.gd", "var price", "var cost", "stored-property", "`cost`"],
    ["hero.gd", "speed := 100.0", "speed := 100", "stored-type", ""],
    ["hero.gd", "speed := 100.0", "speed := Vector2.ONE", "stored-type", ""],
    ["hero.gd", "lives: int = 1", "lives: String = \"\"", "stored-type", ""],
    ["items/item.gd", "title := \"\"", "title := 0", "stored-type", ""],
    ["hero.gd", "weapon: Item", "weapon: Texture2D", "stored-type", ""],
    ["hero.gd", "bag: Array[Item]", "bag: Array[Curve]", "stored-type", ""],
    ["hero.gd", "tags: Array[String]", "tags: Array[int]", "stored-type", ""],
    ["hero.tscn", "NodePath(\"Player\")", "NodePath(\"Timer\")", "stored-type", ""],
    ["hero.tscn", "NodePath(\"Player\")", "NodePath(\"Gone\")", "stored-type", ""],
    ["hero.tscn", "&\"strike\"", "&\"strik\"", "animated-member", "`strike`"],
    ["hero.tscn", "\"args\": [2]", "\"args\": []", "animated-member", ""],
    ["hero.tscn", ".:glow", ".:glows", "animated-member", "`glow`"],
    ["level.tscn", "res://level.gd", "res://levels.gd", "missing-script", "`res://level.gd`"],
    ["hero.tscn", "res://items/item.gd", "res://item.gd", "missing-script", "`res://items/item.gd`"],
    ["hero.tscn", "res://art/frames", "res://Art/frames", "path-case", "`res://art/frames.tres`"],
    ["project.godot", "level.tscn", "levl.tscn", "missing-file", "`res://level.tscn`"],
    ["door.tscn", "type=\"Node2D\"", "type=\"Control\"", "node-class", "`Control`"],
];

#[rustfmt::skip]
const IN_SCRIPTS: &[Mistake] = &[
    ["hero.gd", "= $Body/Sprite", "= $Body/Sprit", "unknown-node", "`Body/Sprite`"],
    ["hero.gd", "= $Body/Sprite", "= $Sprite", "unknown-node", "`Body/Sprite`"],
    ["hero.gd", "%Label", "%Lable", "unknown-node", "`%Label`"],
    ["hero.gd", "%Label", "%Timer", "unknown-node", "`Timer`"],
    ["hero.gd", "get_node(\"Timer\").", "get_node(\"timer\").", "unknown-node", "`Timer`"],
    ["hero.gd", "^\"Sensor\"", "^\"Censor\"", "unknown-node", "`Sensor`"],
    ["hero.gd", "get_node(\"Sprite\")", "get_node(\"Sprites\")", "unknown-node", "`Sprite`"],
    ["hero.gd", "../Door", "../Doors", "unknown-node", "`../Door`"],
    ["hero.gd", "get_node(\"Door\")", "get_node(\"Dor\")", "unknown-node", "`Door`"],
    ["hero.gd", "/root/Score", "/root/Scores", "unknown-node", "`/root/Score`"],
    ["level.gd", "%Label", "%Labels", "unknown-node", "`%Label`"],
    ["level.gd", "$Hero/Body/", "$Hero/Bdy/", "unknown-node", "`Hero/Body/Sprite`"],
    ["hero.gd", "as Label", "as Button", "node-class", "`Label`"],
    ["hero.gd", "timer: Timer", "timer: AudioStreamPlayer", "node-class", "`Timer`"],
    ["hero.gd", "sprite: AnimatedSprite2D", "sprite: AnimatedSprite3D", "node-class", "`AnimatedSprite2D`"],
    ["level.gd", "hero: Hero", "hero: Control", "node-class", "`Hero`"],
    ["hero.gd", "pressed(\"jump\")", "pressed(\"jmup\")", "unknown-action", "`jump`"],
    ["hero.gd", "DASH = &\"jump\"", "DASH = &\"dash\"", "unknown-action", "Input Map"],
    ["hero.gd", "move_left", "moveleft", "unknown-action", "`move_left`"],
    ["hero.gd", "ui_cancel", "ui_cancle", "unknown-action", "`ui_cancel`"],
    ["hero.gd", "\"heroes\"", "\"heros\"", "unknown-group", "`heroes`"],
    ["hero.gd", "\"saved\"", "\"save\"", "unknown-group", "`saved`"],
    ["hero.gd", "\"doors\"", "\"door\"", "unknown-group", "`doors`"],
    ["hero.gd", "play(\"walk\")", "play(\"walking\")", "unknown-animation", "`walk`"],
    ["hero.gd", "&\"idle\"", "&\"Idle\"", "unknown-animation", "`idle`"],
    ["hero.gd", "play(\"swing\")", "play(\"attack\")", "unknown-animation", "`swing`"],
    ["hero.gd", "queue(\"swing\")", "queue(\"swng\")", "unknown-animation", "`swing`"],
    ["hero.gd", "== \"walk\"", "== \"wakl\"", "unknown-animation", "`walk`"],
    ["hero.gd", "art/frames.tres", "art/frame.tres", "missing-file", "`res://art/frames.tres`"],
    ["hero.gd", "art/frames.tres", "art/Frames.tres", "path-case", "`res://art/frames.tres`"],
    ["hero.gd", "\"items/item.gd\"", "\"item.gd\"", "missing-script", "`res://items/item.gd`"],
    ["hero.gd", "items/sword.tres", "items/axe.tres", "missing-file", ""],
    ["hero.gd", "uid://bsword1", "uid://bswrd1", "missing-file", "`uid://bsword1`"],
    ["hero.gd", "Loader.load(\"res://door", "Loader.load(\"res://art/door", "missing-file", "`res://door.tscn`"],
    ["hero.gd", "call(\"strike\", 1)", "call(\"strik\", 1)", "unknown-member", "`strike`"],
    ["hero.gd", "&\"strike\"", "&\"hit\"", "unknown-member", ""],
    ["hero.gd", "callv(\"strike\"", "callv(\"Strike\"", "unknown-member", "`strike`"],
    ["hero.gd", "node.call(\"heal\")", "node.call(\"recover\")", "unknown-member", ""],
    ["hero.gd", "deferred(\"heal\")", "deferred(\"hael\")", "unknown-member", "`heal`"],
    ["hero.gd", "call(\"add\"", "call(\"ad_d\"", "unknown-member", "`add`"],
    ["hero.gd", "self, \"heal\"", "self, \"heals\"", "unknown-member", "`heal`"],
    ["hero.gd", "\"lives\"", "\"live\"", "unknown-member", "`lives`"],
    ["hero.gd", "\"monitoring\"", "\"disabled\"", "unknown-member", ""],
    ["hero.gd", "signal(\"hurt\"", "signal(\"hurts\"", "unknown-member", "`hurt`"],
    ["hero.gd", "\"timeout\"", "\"time_out\"", "unknown-member", "`timeout`"],
    ["hero.gd", "\"changed\"", "\"change\"", "unknown-member", "`changed`"],
    ["hero.gd", "rpc(\"heal\")", "rpc(\"heall\")", "unknown-member", "`heal`"],
    ["hero.gd", "1, \"heal\"", "1, \"find_nodes\"", "unknown-member", "`@rpc`"],
    ["hero.gd", "modulate:a", "modulat:a", "unknown-member", "`modulate:a`"],
    ["hero.gd", "modulate:a", "modulate:alpha", "unknown-member", ""],
    ["hero.gd", "^\"glow\"", "^\"glo\"", "unknown-member", "`glow`"],
    ["hero.gd", "\"strike\", 1)", "\"strike\")", "wrong-arguments", ""],
    ["hero.gd", "[3]", "[3, 4]", "wrong-arguments", ""],
    ["hero.gd", "\"hurt\", 1", "\"hurt\"", "wrong-arguments", ""],
];

fn game() -> Files {
    Files::read(&repository().join("tests/roundtrip/wiring"))
}

fn planted(mut files: Files, path: &str, right: &str, wrong: &str) -> Files {
    let text = files.0.get_mut(path).unwrap();
    assert!(text.contains(right), "{path} has no {right}");
    *text = text.replacen(right, wrong, 1);
    files
}

/// The files as GDScript, and as TypeScript that builds in each style.
fn spellings(files: &Files) -> [Project; 3] {
    let migrated = files.clone().in_modern().migrated();
    assert!(migrated.0.contains_key("ts/hero.ts"));
    let in_style = |style| {
        let mut project = migrated.project();
        project.set_style(style);
        project
    };
    [files.project(), in_style(Style::Explicit), in_style(Style::Idiomatic)]
}

fn described(found: &[Mismatch]) -> String {
    found.iter().map(|one| format!("{}\n", one.diagnostic)).collect()
}

fn assert_caught(mistakes: &[Mistake]) {
    let mut missed = Vec::new();
    for [path, right, wrong, code, hint] in mistakes {
        for project in spellings(&planted(game(), path, right, wrong)) {
            let found = project.snapshot().mismatches();
            let is_it =
                |one: &Mismatch| one.diagnostic.code == *code && one.diagnostic.hint.contains(hint);
            if found.is_empty() || !found.iter().all(is_it) {
                missed.push(format!("{wrong}:\n{}", described(&found)));
            }
        }
    }
    assert!(missed.is_empty(), "{}", missed.concat());
}

#[test]
fn the_game_as_it_is_draws_no_warning_and_runs_without_an_error() {
    for project in spellings(&game()) {
        assert_eq!(described(&project.snapshot().mismatches()), "");
    }
    let folder = game().write();
    let log = godot::run(folder.path(), &["--quit-after", "3"]);
    assert!(log.contains("Slot1") && !log.contains("ERROR"), "{log}");
}

#[test]
fn what_a_scene_expects_in_vain_is_caught() {
    assert_caught(IN_SCENES);
}

#[test]
fn what_a_script_expects_in_vain_is_caught() {
    assert_caught(IN_SCRIPTS);
}

#[test]
fn a_fix_puts_what_was_meant_in_its_place() {
    let mut fixed = 0;
    for [path, right, wrong, ..] in IN_SCENES.iter().chain(IN_SCRIPTS) {
        let files = planted(game(), path, right, wrong);
        for files in [files.migrated(), files] {
            let found = files.project().snapshot().mismatches().remove(0).diagnostic;
            let Some(fix) = found.fixes.iter().find(|fix| fix.title.starts_with("Change to"))
            else {
                continue;
            };
            let (mut text, mut project) = (files.0[&found.path].clone(), files.project());
            text.replace_range(fix.edits[0].range.clone(), &fix.edits[0].replacement);
            project.add(&found.path, &text).unwrap();
            let left = project.snapshot().mismatches();
            assert!(
                left.iter().all(|one| one.diagnostic.code != found.code),
                "{wrong}: {}",
                described(&left)
            );
            fixed += 1;
        }
    }
    assert!(fixed > 80, "{fixed}");
}

#[test]
fn typescript_has_spellings_of_its_own() {
    let door = r#"import { Hero } from "./hero";
const CHAIN = "Chian";
export class _Door extends Node2D {
  open(): void {
    const chain = this.get_node("Chain") as Sprite2D;
    const hero = this.get_node<Hero>("Chain");
    this.get_node(CHAIN)?.call(`hide`);
    this.get_node_or_null("Chain")?.call('hid');
    // @gd.ignore: unknown-node
    print(chain, hero, this.get_node("Bolt"), this.get_node("Chain") as Node2D);
  }
}
"#;
    let mut project = game().in_modern().migrated().project();
    project.add("ts/door.ts", door).unwrap();
    insta::assert_snapshot!(described(&project.snapshot().mismatches()), @r"
        ts/door.ts:5:34: warning[node-class]: `Gate/Chain` in res://level.tscn is of the class `Node2D`, and no `Sprite2D` (did you mean `Node2D`?)
        ts/door.ts:6:39: warning[node-class]: `Gate/Chain` in res://level.tscn is of the class `Node2D`, and no `Hero` (did you mean `Node2D`?)
        ts/door.ts:7:19: warning[unknown-node]: `Door` has no child `Chian` in res://door.tscn (add the node, or use `get_node_or_null` if it may be absent)
        ts/door.ts:8:43: warning[unknown-member]: `Node2D` has no method `hid` (did you mean `hide`?)
        ");
    assert!(project.build().iter().all(|output| output.diagnostics.is_empty()));
}

#[test]
fn an_editor_gets_the_names_that_fit_and_their_lines() {
    let last = |line: &str| {
        let (mut project, text) =
            (game().project(), format!("{}\n\nfunc last():\n\t{line}", game().0["hero.gd"]));
        project.add("hero.gd", &text.replace('|', "")).unwrap();
        (project.snapshot(), text.find('|').unwrap())
    };
    let choices = |line: &str| {
        let (snapshot, offset) = last(line);
        let all =
            snapshot.completions("hero.gd", offset).into_iter().take(4).map(|choice| choice.text);
        format!("{line} {}\n", Vec::from_iter(all).join(" "))
    };
    let lines = [
        "$|",
        "$Body/|",
        "get_node(\"|\")",
        "get_node(\"../|",
        "sprite.play('|')",
        "if is_in_group(\"|",
        "Input.is_action_pressed(\"j|\")",
        "load(\"res://items/|\")",
        "emit_signal(\"|\")",
        "print(\"|\")",
    ];
    insta::assert_snapshot!(lines.map(choices).concat(), @r#"
        $| Body Player Timer Sensor
        $Body/| Body/Sprite Body/Label Body/%Label
        get_node("|") Body Player Timer Sensor
        get_node("../| ../Door ../Gate ../Hero ../Gate/Chain
        sprite.play('|') idle walk
        if is_in_group("| doors heroes saved slots
        Input.is_action_pressed("j|") jump move_left ui_accept ui_select
        load("res://items/|") res://items/item.gd res://items/sword.tres
        emit_signal("|") hurt input_event mouse_entered mouse_exited
        print("|")
        "#);

    let places = |line: &str| {
        let (snapshot, offset) = last(line);
        let all = snapshot.definitions("hero.gd", offset).into_iter();
        format!(
            "{line} {}\n",
            Vec::from_iter(all.map(|place| format!("{}:{}", place.path, place.start.line)))
                .join(" ")
        )
    };
    let lines = [
        "$Bo|dy/Sprite",
        "$Body/Spr|ite",
        "%La|bel",
        "$Player.play(\"sw|ing\")",
        "is_in_group(\"|doors\")",
    ];
    insta::assert_snapshot!(lines.map(places).concat(), @r#"
        $Bo|dy/Sprite hero.tscn:46
        $Body/Spr|ite hero.tscn:48
        %La|bel hero.tscn:51
        $Player.play("sw|ing") hero.tscn:34
        is_in_group("|doors") door.tscn:5 level.tscn:13
        "#);
}

#[test]
fn damaged_and_cyclic_scenes_are_passed_over() {
    let mut random = fastrand::Rng::with_seed(18);
    let cyclic = planted(game(), "door.tscn", "res://door.gd\"", "res://door.tscn\"");
    let cyclic = planted(cyclic, "door.tscn", "type=\"Node2D\"", "instance=ExtResource(\"1\")");
    assert!(
        cyclic
            .project()
            .snapshot()
            .mismatches()
            .iter()
            .all(|one| one.diagnostic.code != "missing-file")
    );
    for _ in 0..200 {
        let mut files = game();
        let text = files
            .0
            .get_mut(["hero.tscn", "level.tscn", "items/sword.tres"][random.usize(..3)])
            .unwrap();
        let start = random.usize(..text.len());
        let end = text.len().min(start + random.usize(..8));
        text.replace_range(start..end, ["", "\"", "[", "é", "\n=", "/"][random.usize(..6)]);
        for found in files.project().snapshot().mismatches() {
            assert!(files.0[&found.diagnostic.path].get(found.diagnostic.range).is_some());
        }
    }
}
