//! Files in the modern dialect.

use gdts::Pulled;
use gdts_roundtrip::{Files, describe, stacked};

use crate::edited;

const LOOT: &str = r#"export const LIMIT = 9;

export function clamp(node: Node2D | null, [low, high = 2]: int[]): float {
  print("clamping");
  return node?.rotation ?? low + high;
}

export function worth(kind: int): int {
  switch (kind) {
    case 0:
      print("copper");
      break;
    default:
      print("gold");
  }
  return kind;
}
"#;

const HERO: &str = r#"import { worth } from "./loot";

const SPEED = 5;

class Bag {}

export class _Hero extends Node {
  #kinds: int[] = [1];

  best(): int {
    return worth(this.#kinds.at(-1) ?? SPEED);
  }
}

export function rest(): void {}
"#;

fn pulled(script: &str, edit: impl Fn(&str) -> String) -> Pulled {
    let files = Files::new(&[("ts/loot.ts", LOOT), ("ts/hero.ts", HERO)]).in_modern();
    let mut project = files.project();
    let output = project.build().into_iter().find(|output| output.path == script);
    let base = output.unwrap().text.unwrap();
    project.add(script, &edit(&base)).unwrap();
    project.pull(script, Some(&base))
}

fn text(pulled: Pulled) -> String {
    pulled.text.unwrap_or_else(|| panic!("{}", describe(&pulled.diagnostics)))
}

#[test]
fn an_edit_of_a_module_leaves_the_rest_alone() {
    let edits = [("= 9", "= 8"), ("\"clamping\"", "\"clamping\", LIMIT"), ("copper", "tin")];
    assert_eq!(text(pulled("loot.gd", |base| edited(base, &edits))), edited(LOOT, &edits));
}

#[test]
fn new_members_name_the_others_as_the_typescript_does() {
    let function = "\n\nstatic func most() -> int:\n\treturn worth(LIMIT)\n";
    let handler = "\n\nfunc _on_hit() -> void:\n\tprint(_kinds, SPEED, _Loot.LIMIT)\n";
    let [loot, hero] = [("loot.gd", function), ("hero.gd", handler)]
        .map(|(script, added)| text(pulled(script, |base| [base, added].concat())));
    insta::assert_snapshot!(stacked(&[("loot.ts", &loot), ("hero.ts", &hero)]));
}

#[test]
fn an_edit_of_added_code_is_refused() {
    let edits = [("high == null", "high != null")];
    let pulled = pulled("loot.gd", |base| edited(base, &edits));
    assert_eq!((pulled.text, pulled.diagnostics[0].code), (None, "cannot-pull"));
}

const GAUGE: &str = r#"export const MOST = 10;
export const STEPS = Object.freeze([1, 2]);

export class Gauge extends Node {
  @initial(MOST)
  set level(value: int) {
    this.level = mini(value, MOST);
  }
  @exports @setter("set_title") title: string = "a";
  older: int = gd.getset({ value: 1, set: this.set_older, get: null });

  set_title(value: string): void {
    this.title = value;
  }

  set_older(value: int): void {
    this.older = value + STEPS[0];
  }
}
"#;

#[test]
fn constants_and_properties_keep_their_forms() {
    let mut project = Files::new(&[("ts/gauge.ts", GAUGE)]).in_modern().project();
    let base = project.build().remove(0).text.unwrap();
    let edits = [
        ("[1, 2]", "[1, 3]\nconst NAMES: Array[String] = [\"b\"]"),
        ("int = MOST:", "int = MOST - 1:"),
        ("= \"a\"", "= NAMES[0]"),
        ("older: int = 1", "older: int = 2"),
    ];
    let added = "\n\nvar newer: int = MOST: set = set_older\n";
    project.add("gauge.gd", &(edited(&base, &edits) + added)).unwrap();
    insta::assert_snapshot!(text(project.pull("gauge.gd", Some(&base))));
}
