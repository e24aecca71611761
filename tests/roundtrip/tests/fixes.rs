//! Each fix gives code that passes `tsc`, draws no diagnostic, and does what its title says.

use gdts::Style;
use gdts_roundtrip::{Files, describe, godot, tsc};

const MEMBERS: &str = "count = 1; next() { this.count++; return 10; } grid: int[][] = [[1]];
row(): int[] { return [0]; } kept: int[] = []; static make() { return 1; }";

/// A title, the body of a method that is offered it, and what the body then prints.
const CASES: &[(&str, &str, &str)] = &[
    ("Declare it a `float`", "let time = 0; time += 0.5; print(time);", "0.5"),
    ("Drop the fraction", "let time = 0; time += 1.5; print(time);", "1"),
    ("Keep the fraction", "print((this.count + 2) / (this.count + 1));", "1.5"),
    ("Drop the fraction", "print((this.count + 2) / (this.count + 1));", "1"),
    ("Keep the fraction", "print(this.count * 3 / 2);", "1.5"),
    ("Compare identity", "print((this.row()) === this.row());", "false"),
    ("Compare contents", "print(this.row() !== (this.row()));", "false"),
    ("Test for an element", "print((this.count - 1) in this.row());", "true"),
    ("Take the boolean", "const some = (this.count) || (2); print(some);", "true"),
    (
        "Compare with 0",
        "const all = [2, 3, 1]; all.sort_custom((a, b) => a - b); print(all);",
        "[1, 2, 3]",
    ),
    (
        "Compare with 0",
        "const all = [2, 3, 1]; all.sort_custom((a, b) => (b - a)); print(all);",
        "[3, 2, 1]",
    ),
    ("Pass a copy", "this.kept = this.grid[0]; this.kept[0] = 5; print(this.grid);", "[[1]]"),
    ("Keep TypeScript's order", "this.count += this.next(); print(this.count);", "11"),
    ("Keep TypeScript's order", "this.count += (this.next()); print(this.count);", "11"),
    (
        "Keep TypeScript's order",
        "const all = [[1], [2]];\nall.pop_front()!.append_array(all.pop_front()!); print(all);",
        "[]",
    ),
    ("Compare the texts", "print(StringName(\"b\") < StringName(\"a\"));", "false"),
];

#[test]
fn each_fix_does_what_its_title_says() {
    let mut fixed = Files::default();
    for (number, (title, body, _)) in CASES.iter().enumerate() {
        let mut text = format!(
            "// @gd.typed\nexport class _Case extends RefCounted {{\n{MEMBERS}\ntest() {{\n{body}\n}}\n}}\n"
        );
        let found = gdts::to_gdscript(&text, Style::Idiomatic).diagnostics;
        let mut fixes = found.iter().flat_map(|diagnostic| &diagnostic.fixes);
        let fix = fixes.find(|fix| fix.title == *title).unwrap_or_else(|| panic!("{body}"));
        for edit in fix.edits.iter().rev() {
            text.replace_range(edit.range.clone(), &edit.replacement);
        }
        fixed.0.insert(format!("ts/case{number}.ts"), text);
    }
    let left = fixed.project().build().into_iter().flat_map(|output| output.diagnostics);
    assert_eq!(describe(&left.collect::<Vec<_>>()), "");
    assert_eq!(tsc::errors("7", &fixed), [""; 0]);
    let printed = godot::test_output(&fixed.built(Style::Idiomatic));
    for (number, (title, body, expected)) in CASES.iter().enumerate() {
        assert_eq!(printed[&format!("case{number}.gd")], *expected, "{title}: {body}");
    }
}
