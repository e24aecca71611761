//! Members that come, go and move.

use gdts::{Pulled, Style};
use gdts_roundtrip::{Files, describe, repository, stacked};

use crate::pulled;

const HERO: &str = r#"// Written by hand.

import { _Hud } from './hud';

interface Stats { hp?: int }

export class _Hero extends Node2D {
    @exports   speed = 200.0;   // aligned on purpose
    private stats: Stats = { hp: 3 };
    unused = 0;

    get alive() { return this.stats.hp !== 0; }

    /** Keeps its signature. */
    private hurt(by: Stats): void {
        print(by.hp);
    }

    last() { return new _Hud(); }
}

export namespace _Hero {
    export class Shot extends Node {
        fly() {}
        range = 1;
    }
}
"#;

fn shown(pulled: &Pulled) -> String {
    let parts = [
        ("TypeScript", pulled.text.as_deref().unwrap_or_default()),
        ("Members", &pulled.members.join(", ")),
        ("Diagnostics", &describe(&pulled.diagnostics)),
    ];
    stacked(&parts)
}

#[test]
fn each_kind_of_edit_touches_only_its_member() {
    let edits = [
        ("extends Node2D", "extends Area2D"),
        ("200.0", "250.0"),
        ("var unused = 0\n", "signal hit(by: Foe)\n"),
        ("\tprint(by.get(\"hp\"))", "\tprint(by.get(\"hp\"), stats.hp)\n\tadd_child(_Hud.new())"),
        ("\tvar range = 1", "\tvar range = 1\n\tconst LIMIT = 9"),
        ("func fly():", "func fly(height := LIMIT):"),
        ("class Shot", "enum Mood { CALM }\n\nclass Shot"),
    ];
    insta::assert_snapshot!(shown(&pulled(HERO, Style::Idiomatic, &edits)));
}

#[test]
fn a_moved_member_keeps_its_text() {
    let edits = [("var unused = 0\n", ""), ("@export", "var unused = 0\n@export")];
    let expected = HERO
        .replace("    unused = 0;\n", "")
        .replace("    @exports", "    unused = 0;\n    @exports");
    assert_eq!(pulled(HERO, Style::Explicit, &edits).text.unwrap(), expected);
}

#[test]
fn a_respelling_changes_nothing() {
    let pulled = pulled(HERO, Style::Explicit, &[("self.stats", "(stats)"), ("\n\n", "\n\n\n")]);
    assert_eq!((pulled.text.as_deref(), pulled.members.len()), (Some(HERO), 0));
}

#[test]
fn a_class_on_one_line_and_its_line_ends_are_respected() {
    let edits = [("extends Node\n", "extends Node\nconst A = 1\nvar b = A # why\n")];
    let pulled = pulled("\u{feff}export class _Other extends Node {}\r\n", Style::Explicit, &edits);
    let expected = "\u{feff}export class _Other extends Node {\n  b = _Other.A; // why\n}\n\nexport namespace _Other {\n  export const A = 1;\n}\n";
    assert_eq!(pulled.text.unwrap(), expected.replace('\n', "\r\n"));
}

#[test]
fn an_edit_that_would_change_another_member_is_refused() {
    let typescript = "export class _Hero extends Node {\n  level: int = 1;\n  odd() { return this.level % 2; }\n}\n";
    let pulled = pulled(typescript, Style::Idiomatic, &[("level: int", "level: float")]);
    assert!(
        pulled.text.is_none() && describe(&pulled.diagnostics).contains("what `odd` means"),
        "{}",
        shown(&pulled)
    );
}

/// Each script among the cases is pulled into an empty class, and then emptied again.
#[test]
fn whole_scripts_come_and_go() {
    let cases = Files::read_where(&repository().join("tests/roundtrip/cases"), |path| {
        path.ends_with(".gd") && !path.starts_with("project/")
    });
    let (empty, mut refused) = ("extends Node\n", Vec::new());
    for (path, script) in &cases.0 {
        let mut project =
            Files::new(&[("ts/a.ts", "export class _A extends Node {\n}\n"), ("a.gd", script)])
                .project();
        project.set_style(Style::Idiomatic);
        let there = project.pull("a.gd", Some(empty));
        let Some(text) = there.text else {
            refused.push(format!("{path}: {}", describe(&there.diagnostics)));
            continue;
        };
        project.add("ts/a.ts", &text).unwrap();
        project.add("a.gd", empty).unwrap();
        let back = project.pull("a.gd", Some(script));
        assert!(back.text.is_some() && back.conflicts.is_empty(), "{path}\n{text}\n{back:?}");
    }
    assert_eq!(refused, [""; 0]);
}
