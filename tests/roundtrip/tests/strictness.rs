//! What gdts adds to a script loads in a project that makes an error of each of Godot's warnings.

use gdts::Style;
use gdts_roundtrip::{Files, godot};

const WARNINGS: &str = "
    unassigned_variable unassigned_variable_op_assign unused_variable unused_local_constant
    unused_private_class_variable unused_parameter unused_signal shadowed_variable
    shadowed_variable_base_class shadowed_global_identifier unreachable_code unreachable_pattern
    standalone_expression standalone_ternary incompatible_ternary untyped_declaration
    inferred_declaration unsafe_property_access unsafe_method_access unsafe_cast
    unsafe_call_argument unsafe_void_return return_value_discarded static_called_on_instance
    missing_tool redundant_static_unload redundant_await missing_await assert_always_true
    assert_always_false integer_division narrowing_conversion int_as_enum_without_cast
    int_as_enum_without_match enum_variable_without_default empty_file deprecated_keyword
    confusable_identifier confusable_local_declaration confusable_local_usage
    confusable_capture_reassignment inference_on_variant native_method_override
    get_node_default_without_onready onready_with_export";

/// The members of a class. Each states all its types, and has a file of its own.
const CASES: &[&str] = &[
    "f(n: int): int { const add: () => void = (): void => { n++; }; add(); return n; }",
    "f(): void { let n: int = 0; do { n++; } while (n < 2); for (let k = 0; k < 2; k++) print(k); }",
    "f(): int { for (let i: int = 0; i < 9; i += 2) { if (i < 2) continue; return i; } return 1; }",
    "f(n: int): void { if (n) { const j: int = 1; print(j); } for (let j: int = 0; j < 4; j += 2) print(j); }",
    "f(n: int): string { switch (n + 1) { case n * 2: return 'a'; default: return 'b'; } }",
    "f(side: _Case.Hand): _Case.Hand { switch (side) { case _Case.Hand.LEFT: return side; } }
     } export namespace _Case { export enum Hand { LEFT = 1 }",
    "f(pair: [float, float]): float { return pair[0] / pair[1] + pair[0] % 2; }",
    "f(at: Vector2 | null): float { if (at) return at.length(); return 0; }",
    "f(grid: int[][]): int { return absi(grid[0][0]); }",
    "f<T>(one: T, other: T): boolean { if (one) return one === other; return false; }",
    "f(item: { node: Node }): void { print(item.node.name); }",
    "hit = gd.signal<[a: int]>(); f(): int { return this.hit.connect((): void => print(1)); }",
];

#[test]
fn added_code_draws_no_warning() {
    let levels = WARNINGS.split_whitespace().map(|name| format!("gdscript/warnings/{name}=2\n"));
    let settings = format!("config_version=5\n[debug]\n{}", levels.collect::<String>());
    let mut files = Files::new(&[("project.godot", &settings)]);
    for (number, members) in CASES.iter().enumerate() {
        let text = format!("export class _Case extends RefCounted {{\n{members}\n}}\n");
        files.0.insert(format!("ts/case{number}.ts"), text);
    }
    for style in [Style::Explicit, Style::Idiomatic] {
        assert_eq!(godot::test_output(&files.built(style)).len(), CASES.len());
    }
}
