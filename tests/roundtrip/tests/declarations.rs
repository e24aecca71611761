//! What the modern dialect writes for constants, enums, inner classes, properties and `match`. The
//! scripts under `declarations/` are one project.

use std::path::Path;

use gdts::Style;
use gdts_roundtrip::{Files, describe, godot, stacked, tsc};

fn scripts() -> Files {
    Files::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("declarations")).in_modern()
}

fn build(typescript: &str) -> String {
    let files = Files::new(&[("ts/case.ts", typescript)]).in_modern();
    let output = files.project().build().remove(0);
    let text = gdts::header::strip(output.text.as_deref().unwrap_or_default()).to_owned();
    text + &describe(&output.diagnostics)
}

#[test]
fn each_script_reads_as_its_snapshot() {
    let files = scripts();
    for output in files.project().migrate() {
        let parts = [
            ("GDScript", files.0[&output.source].as_str()),
            ("TypeScript", output.text.as_deref().unwrap_or_default()),
        ];
        assert_eq!(describe(&output.diagnostics), "");
        insta::assert_snapshot!(output.source.as_str(), stacked(&parts));
    }
}

#[test]
fn each_script_comes_back_and_passes_tsc() {
    for trip in scripts().project().round_trip() {
        assert!(trip.holds(), "{}\n{}{}", trip.path, describe(&trip.diagnostics), trip.diff());
    }
    for version in tsc::VERSIONS {
        assert_eq!(tsc::errors(version, &scripts().migrated()), [""; 0], "TypeScript {version}");
    }
}

#[test]
fn each_script_prints_what_it_did() {
    let before = godot::test_output(&scripts());
    for style in [Style::Idiomatic, Style::Explicit] {
        assert_eq!(godot::test_output(&scripts().migrated().built(style)), before, "{style:?}");
    }
}

#[test]
fn a_migration_in_steps_is_clean_at_each() {
    for order in [["bag.gd", "player.gd", "runner.gd"], ["runner.gd", "player.gd", "bag.gd"]] {
        let mut files = scripts();
        for script in order {
            let outputs = files.project().migrate_where(|path| path == script);
            assert_eq!(describe(&outputs[0].diagnostics), "", "{script}");
            files = files.with(outputs);
            for output in files.project().build() {
                assert_eq!(describe(&output.diagnostics), "", "after {script}");
            }
            assert_eq!(tsc::errors("7", &files), [""; 0], "after {script}");
        }
    }
}

#[test]
fn a_decorator_of_a_property_is_refused_in_the_wrong_place() {
    insta::assert_snapshot!(build(
        r#"export const TWO = Object.freeze(2);
export class _Case extends Node {
  @initial(1) plain: int = 2;
  @setter("one") @setter("other") twice = 1;
  @getter("one") method() {}
  @initial(this.plain) set early(value: int) {}
}"#
    ));
}

#[test]
fn tsc_checks_the_decorators_of_a_property() {
    let source = r#"export class _Case extends Node {
  @setter("missing") one = 1;
  @initial("text") set other(value: int) {}
}"#;
    let files = Files::new(&[("ts/case.ts", source)]).in_modern();
    assert_eq!(tsc::errors("7", &files).iter().filter(|line| line.contains("error TS")).count(), 2);
}

/// Each TypeScript file above its script.
fn build_all(sources: &[(&str, &str)]) -> String {
    let files = Files::new(sources).in_modern();
    let show = |output: gdts::Output| {
        let text = gdts::header::strip(output.text.as_deref().unwrap_or_default());
        let built = text.to_owned() + &describe(&output.diagnostics);
        stacked(&[(&output.source, &files.0[&output.source]), (&output.path, &built)])
    };
    files.project().build().into_iter().map(show).collect()
}

#[test]
fn a_constant_keeps_its_name_unless_an_ancestor_or_an_heir_wants_it() {
    let script = |class: &str, base: &str, constants: &[&str]| {
        let constants = constants.iter().map(|name| format!("const {name} = 1;\n"));
        format!("{}export class {class} extends {base} {{}}\n", String::from_iter(constants))
    };
    insta::assert_snapshot!(build_all(&[
        ("ts/a_base.ts", &script("Base", "Node", &["SPEED"])),
        ("ts/b_left.ts", &script("Left", "Base", &["SIZE"])),
        ("ts/c_right.ts", &script("Right", "Base", &["SIZE"])),
        ("ts/d_heir.ts", &script("Heir", "Right", &["SPEED"])),
        ("ts/e_other.ts", &script("Other", "Node", &["SPEED", "SIZE"])),
    ]));
}

#[test]
fn an_alias_is_followed_under_every_name_that_leads_to_it() {
    insta::assert_snapshot!(build_all(&[
        ("ts/units.ts", "export type Count = int;\n"),
        ("ts/index.ts", "export type { Count as Amount } from \"./units\";\n"),
        (
            "ts/bag.ts",
            r#"import type { Amount as Coins } from "./index";
import type * as units from "./units";
export class Bag extends Node {
  coins: Coins = 1;
  keys: units.Count = 2;
  share() {
    return this.coins / this.keys;
  }
}
"#
        ),
    ]));
}

#[test]
fn the_top_of_a_file_does_not_clash_with_that_of_its_base() {
    let base = r#"export const SPEED = 1;
let count = 10;
export enum State { Idle, Done }
export function next(step: int): int { count += step; return count + SPEED; }
class Part { size = 1; }
export class Base extends RefCounted {
  first() { return [SPEED, next(1), State.Done, new Part().size]; }
}
"#;
    let heir = r#"import { SPEED as ABOVE, next as above, Base } from "./base";
const SPEED = 2;
let count = 20;
enum State { Idle, Busy, Done }
function next(): string { count += 1; return `${count} ${SPEED}`; }
class Part { size = 2; }
export class Heir extends Base {
  test() {
    print(this.first(), [SPEED, next(), State.Done, new Part().size], [ABOVE, above(5)]);
  }
}
"#;
    let files = Files::new(&[("ts/base.ts", base), ("ts/heir.ts", heir)]).in_modern();
    for style in [Style::Idiomatic, Style::Explicit] {
        let printed = godot::test_output(&files.built(style));
        assert_eq!(printed["heir.gd"].trim(), r#"[1, 12, 1, 1][2, "21 2", 2, 2][1, 17]"#);
    }
}
