//! The modern dialect's methods for operators, with an overload for each row of the engine's table.

use gdts_core_ir::BinaryOperator;
use gdts_godot_api::{Api, ApiType, Class, MemberKind};
use gdts_sema::{Operation, Ty};

use crate::engine::type_text;

const IN: &str = "  /** `this in container`. */\n  in(container: any): boolean;\n";

const FIXED: &str = "
// GDScript's operators, where TypeScript's would mean something else.
interface String {
  /** `this % values`. One argument is the operand itself, so an array gives several values. */
  sprintf(...values: any[]): string;
}
interface Number {
  /** Divides, and drops the fraction. */
  idiv(divisor: int): int;
}
interface DictionaryMethods<Index, Value> {
  /** `this[key]`, for a key of any type. Unlike `get`, it fails if there is none. */
  get_at(key: any): Value;
  /** `this[key] = value`, for a key of any type. */
  set_at(key: any, value: Value): void;
}
";

pub fn declarations(api: &Api) -> String {
    let mut text = format!("{FIXED}interface GodotObject {{\n{IN}}}\n");
    for class in api.classes().iter().filter(|class| class.is_value) {
        let (interface, receiver) = match class.name {
            "bool" | "float" | "StringName" | "Dictionary" | "Callable" | "Signal" => continue,
            // As in `gd.ops`, a number leaves an integer vector one.
            "int" => ("Number", Ty::FLOAT),
            "Array" => ("Array<Value = any>", Ty::array(Ty::Variant)),
            name => (name, Ty::Value(name)),
        };
        text += &format!("interface {interface} {{\n{IN}{}}}\n", methods(api, class, &receiver));
    }
    text
}

fn methods(api: &Api, class: &Class, receiver: &Ty) -> String {
    let rows = |symbol: &str| -> Vec<_> {
        let operators = class.members().iter().filter(|member| member.kind == MemberKind::Operator);
        let parts = operators.flat_map(|row| Some((row.name.split_once(' ')?, row.result)));
        parts.filter(|row| row.0.0 == symbol).map(|row| (row.0.1, row.1)).collect()
    };
    let mut text = String::new();
    for operator in BinaryOperator::ALL.iter().filter(|operator| **operator != BinaryOperator::In) {
        let (symbol, name) = (operator.symbol(), Operation::Binary(*operator).method(receiver));
        let mut rows = rows(symbol);
        // An `int` and a `float` are one type here, and the row for `int` comes first.
        let has_integer = rows.iter().any(|(right, _)| *right == "int");
        rows.retain(|(right, _)| match *right {
            "int" | "float" if receiver.is_numeric() => false,
            "float" => !has_integer,
            _ => *right != "Variant",
        });
        let Some(name) = name.filter(|_| !rows.is_empty()) else { continue };
        let open = if operator.yields_bool() { "boolean" } else { "any" };
        text += &format!("  {name}(right: gd.Dynamic): {open};\n");
        for (right, result) in rows {
            let right = if right == "int" {
                "number".into()
            } else {
                type_text(api, ApiType::Named(right))
            };
            text += &format!(
                "  /** `this {symbol} right`. */\n  {name}(right: {right}): {};\n",
                type_text(api, result)
            );
        }
    }
    for (name, (_, result)) in Operation::Negate.method(receiver).into_iter().zip(rows("unary-")) {
        text += &format!("  /** `-this`. */\n  {name}(): {};\n", type_text(api, result));
    }
    text
}
