//! Source maps and fixes.

use std::process::Command;

use gdts::Style;
use gdts_roundtrip::{Files, describe, process, stacked};

/// Each word `at_…` stands once in either text, at the start of a node.
const TYPESCRIPT: &str = "\u{feff}export class _A extends Node {\r\n  @exports at_field = [\"é😀\", at_item];\r\n\r\n  \
    at_method() {\r\n    for (let i = 0; i <= 2; i++) {\r\n      if (i) print(1); else if (at_test) at_call();\r\n    }\r\n  }\r\n}\r\n";

fn places(text: &str) -> Vec<[usize; 2]> {
    let lines = text.trim_start_matches('\u{feff}').lines().enumerate();
    lines
        .flat_map(|(number, line)| {
            line.match_indices("at_")
                .map(move |(offset, _)| [number, line[..offset].encode_utf16().count()])
        })
        .collect()
}

#[test]
fn node_reads_the_map_as_it_is_meant() {
    let files = Files::new(&[
        ("gdts.json", r#"{ "lineEnds": "crlf", "indentSpaces": 3 }"#),
        ("ts/b/a.ts", TYPESCRIPT),
    ]);
    let output = files.project().build().remove(0);
    let program = "const map = new (require('module').SourceMap)(JSON.parse(process.argv[1]));\
        const entries = JSON.parse(process.argv[2]).map(([line, column]) => map.findEntry(line, column));\
        console.log(entries[0].originalSource, JSON.stringify(entries.map((entry) => [entry.originalLine, entry.originalColumn])));";
    let asked = format!("{:?}", places(output.text.as_ref().unwrap()));
    let (_, printed) = process::run(Command::new("node").args([
        "-e",
        program,
        &output.source_map().unwrap().to_json(),
        &asked,
    ]));
    assert_eq!(
        printed.trim(),
        format!("../ts/b/a.ts {}", format!("{:?}", places(TYPESCRIPT)).replace(' ', ""))
    );
}

#[test]
fn migration_has_a_map_too() {
    let output = gdts::to_typescript(
        "extends Node\n\n\nfunc go():\n\t# why\n\tif true:\n\t\tqueue_free()\n",
    );
    let line =
        output.text.as_ref().unwrap().lines().position(|line| line.contains("queue_free")).unwrap();
    assert_eq!(
        output.source_map().unwrap().source_of(line + 1, 1).map(|place| (place.line, place.column)),
        Some((7, 3))
    );
}

#[test]
fn each_fix_answers_its_diagnostic() {
    let mut classes = vec![
        "export class _A {}".to_owned(),
        "export class _A extends Object {}".to_owned(),
        "export class _A extends Node {}\nexport namespace _A { const B = 1; }".to_owned(),
    ];
    let members = [
        "go(times?: int) {}",
        "go() { var a = undefined; }",
        "a = (1 + 6) / 2;",
        "a = [1] !== [2];",
        "a = 1 in [1];",
        "a = this.name || 1;",
        "a = this.owner ?? this;",
        "a = () => void print();",
        "go() { switch (1) { case 1: break; case 2: print(); break; } }",
    ];
    classes
        .extend(members.map(|member| format!("export class _A extends Node {{\n  {member}\n}}")));
    let mut shown = Vec::new();
    for class in &classes {
        let before = gdts::to_gdscript(class, Style::Explicit).diagnostics;
        assert!(
            !before.is_empty() && before.iter().all(|found| !found.fixes.is_empty()),
            "{class}"
        );
        for fix in before.iter().flat_map(|found| &found.fixes) {
            let mut fixed = class.clone();
            fix.edits
                .iter()
                .rev()
                .for_each(|edit| fixed.replace_range(edit.range.clone(), &edit.replacement));
            let after = gdts::to_gdscript(&fixed, Style::Explicit).diagnostics;
            assert_eq!(after.len() + 1, before.len(), "{fixed}\n{}", describe(&after));
            shown.push(stacked(&[(&fix.title, &fixed)]));
        }
    }
    insta::assert_snapshot!(shown.concat());
}
