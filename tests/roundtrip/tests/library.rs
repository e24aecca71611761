//! How JavaScript's library stands beside Godot's names and a project's own. The cases that run are
//! under `modern/`.

use gdts::Style;
use gdts_roundtrip::{Files, describe, godot, tsc};

fn modern(files: &[(&str, &str)]) -> Files {
    Files::new(files).in_modern()
}

fn tsc_errors(files: &Files) -> Vec<String> {
    tsc::errors(tsc::VERSIONS[0], files)
}

#[test]
fn only_a_plain_object_has_a_dictionarys_methods() {
    let source = "export class _Case extends Node {
        f(node: Node, table: Dictionary, stock: Map<int, int>) {
            print(table.keys(), { a: 1 }.keys());
            node.keys();
            stock.erase(1);
        }
    }";
    let errors = tsc_errors(&modern(&[("ts/case.ts", source)]));
    let lines: Vec<_> = errors.iter().filter_map(|error| error.split(['(', ',']).nth(1)).collect();
    assert_eq!(lines, ["4", "5"], "{errors:?}");
}

#[test]
fn a_projects_class_takes_the_place_of_the_librarys() {
    let source = "export class _Case extends RefCounted {
        test() {
            const map: Map = new Map();
            print(map.size, Math.floor(1.5), new Set([1, 1]).size);
        }
    }";
    let files = modern(&[
        ("map.gd", "class_name Map\nvar size := 7\n"),
        (
            "math.gd",
            "class_name Math\nstatic func floor(_value: float) -> String:\n\treturn \"own\"\n",
        ),
        ("ts/case.ts", source),
    ]);
    assert_eq!(tsc_errors(&files), [""; 0]);
    assert_eq!(godot::test_output(&files.built(Style::Idiomatic))["case.gd"], "7own1");
}

#[test]
fn classic_code_builds_to_the_same_script() {
    let source = r#"export class _Case extends Node {
        f(ids: int[], text: string, steps: Callable[]) {
            ids.sort();
            ids.fill(0);
            this.ready.connect(() => ids.reverse());
            text.is_empty() ? ids.sort() : ids.reverse();
            print(ids.find(1), steps.find(this.f), ids.slice(1), text.split(",", false, 1));
            print(ids.map((id) => id * 2), ids.reduce((sum, id) => sum + id, 0));
            print(text.replace("a", "b").length(), JSON.stringify(ids, "  "));
        }
    }"#;
    let classic = Files::new(&[("ts/case.ts", source)]);
    let [classic, modern] = [classic.clone(), classic.in_modern()].map(|files| {
        let mut project = files.project();
        project.set_style(Style::Idiomatic);
        project.build().remove(0)
    });
    assert_eq!(describe(&classic.diagnostics), "");
    assert!(classic.text.is_some());
    assert_eq!(modern.text, classic.text);
}

#[test]
fn an_optional_key_may_have_the_name_of_a_dictionarys_method() {
    let source = "export class _Case extends Node {
        f(node: Node) {
            const options: { size?: int; keys?: string[]; values?: int[] } = {};
            print(options.size, { a: 1 }.size() + 1, { a: 1 }.keys().length);
            print(node.size + 1);
            print({ a: 1 }.size + 1);
        }
    }";
    let files = modern(&[("ts/case.ts", source)]);
    assert_eq!(tsc_errors(&files), [""; 0]);
    let said = files.project().build().remove(0).diagnostics;
    let messages: Vec<_> = said.iter().map(|one| one.message.as_str()).collect();
    assert_eq!(messages, ["this class has no `size`", "this object has no key `size`"]);
}

#[test]
fn an_operators_method_takes_only_what_godots_operator_does() {
    let source = "export class _Case extends Node2D {
        f(names: string[], prices: Dictionary<Vector2i, int>) {
            const spot: Vector2 = this.transform.mul(this.position).add(Vector2.ONE.mul(2)).neg();
            spot.add(Vector3.ONE);
            spot.add(1);
            const area: float = spot.mul(2);
            Color.RED.lt(Color.BLUE);
            names.plus(1);
            prices.set_at(Vector2i.UP, 'dear');
            this.get_at(spot);
        }
    }";
    let errors = tsc_errors(&modern(&[("ts/case.ts", source)]));
    let lines: Vec<_> = errors.iter().filter_map(|error| error.split(['(', ',']).nth(1)).collect();
    assert_eq!(lines, ["4", "5", "6", "7", "8", "9", "10"], "{errors:?}");
}

#[test]
fn an_operators_method_runs_wherever_it_is_written() {
    let source = r#"const STEP = Vector2(1, 2).mul(2);
    const TITLE = "%s of %d".sprintf("one", 2);
    export class _Case extends RefCounted {
        spots: Dictionary<Vector2, int> = {};
        add(amount: int): int { return amount + 1; }
        find(): Vector2 | null { return null; }
        test() {
            [STEP, STEP.neg()].forEach((spot, index) => this.spots.set_at(spot, this.add(index)));
            print(TITLE, " ", this.spots.get_at(STEP.neg()), " ", this.find()?.add(STEP) ?? STEP.div(2));
            print((7.5).idiv(2), " ", new Set([1]).add(2).size, " ", "b".in("abc"));
        }
    }"#;
    let files = modern(&[("ts/case.ts", source)]);
    assert_eq!(tsc_errors(&files), [""; 0]);
    let printed = godot::test_output(&files.built(Style::Idiomatic));
    assert_eq!(printed["case.gd"], "one of 2 2 (1.0, 2.0)\n3 2 true");
}
