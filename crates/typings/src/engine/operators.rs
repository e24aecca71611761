//! `gd.ops`, with an overload for each row of the engine's operator table.

use gdts_core_ir::{BinaryOperator, UnaryOperator};
use gdts_godot_api::{Api, ApiType, MemberKind};

use super::type_text;

pub fn declarations(api: &Api) -> String {
    let is_equality = |operator: &&BinaryOperator| {
        matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual)
    };
    let binary = BinaryOperator::ALL.iter().filter(|operator| !is_equality(operator)).filter_map(|operator| {
        let (name, result) = (operator.helper()?, if operator.yields_bool() { "boolean" } else { "any" });
        let dynamic = format!("  function {name}(left: Dynamic, right: any): {result};\n  function {name}(left: any, right: Dynamic): {result};\n");
        Some(dynamic + &overloads(api, name, operator.symbol()))
    });
    let unary = [UnaryOperator::Negate, UnaryOperator::Plus].into_iter().filter_map(|operator| {
        let name = operator.helper()?;
        Some(
            format!("  function {name}(operand: Dynamic): any;\n")
                + &overloads(api, name, &format!("unary{}", operator.symbol())),
        )
    });
    format!("declare namespace gd.ops {{\n{}}}\n", binary.chain(unary).collect::<String>())
}

fn overloads(api: &Api, name: &str, symbol: &str) -> String {
    let plain = |written| match written {
        ApiType::Named("int" | "float") => "number".to_owned(),
        ApiType::Named("StringName") => "string".to_owned(),
        _ => type_text(api, written),
    };
    let mut rows: Vec<(String, String)> = Vec::new();
    for class in api.classes().iter().filter(|class| class.is_value) {
        for operator in class.members().iter().filter(|member| member.kind == MemberKind::Operator)
        {
            let Some((_, right)) = operator.name.split_once(' ').filter(|(own, _)| *own == symbol)
            else {
                continue;
            };
            let left = plain(ApiType::Named(class.name));
            let parameters = match right {
                "" => format!("operand: {left}"),
                _ => format!("left: {left}, right: {}", plain(ApiType::Named(right))),
            };
            // An `int` and a `float` are one type here, and the row for `int` comes first.
            if rows.iter().all(|(known, _)| *known != parameters) {
                rows.push((parameters, plain(operator.result)));
            }
        }
    }
    rows.iter()
        .map(|(parameters, result)| format!("  function {name}({parameters}): {result};\n"))
        .collect()
}
