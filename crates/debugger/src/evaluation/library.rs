//! The names that a condition or a watch is likely to have, and that Godot's evaluator lacks.

use std::f64::consts;

use gdts_core_ir::BinaryOperator;

use super::operators::are_equal;
use crate::variant::Value::{self, Bool, Float, Int};

pub fn constant(name: &str) -> Option<Value> {
    match name {
        "undefined" => Some(Value::Null),
        "NaN" | "NAN" => Some(Float(f64::NAN)),
        "Infinity" | "INF" => Some(Float(f64::INFINITY)),
        "Math.PI" | "PI" => Some(Float(consts::PI)),
        "TAU" => Some(Float(consts::TAU)),
        _ => vector(name),
    }
}

fn vector(name: &str) -> Option<Value> {
    let (class, constant) = name.split_once('.')?;
    let class =
        ["Vector2", "Vector2i", "Vector3", "Vector3i"].into_iter().find(|it| *it == class)?;
    let (size, up) = if class.contains('2') { (2, -1) } else { (3, 1) };
    let parts = match constant {
        "ZERO" => [0, 0, 0],
        "ONE" => [1, 1, 1],
        "LEFT" => [-1, 0, 0],
        "RIGHT" => [1, 0, 0],
        "UP" => [0, up, 0],
        "DOWN" => [0, -up, 0],
        "FORWARD" if size == 3 => [0, 0, -1],
        "BACK" if size == 3 => [0, 0, 1],
        _ => return None,
    };
    let number = |part: i64| if class.ends_with('i') { Int(part) } else { Float(part as f64) };
    Some(Value::Struct(
        class,
        ["x", "y", "z"].into_iter().zip(parts.map(number)).take(size).collect(),
    ))
}

/// Godot's function for one of `Math`, where the two agree.
pub fn function(name: &str) -> Option<&'static str> {
    const SAME: &[&str] =
        &["abs", "min", "max", "sign", "sqrt", "pow", "sin", "cos", "tan", "atan2", "exp", "log"];
    match name.strip_prefix("Math.")? {
        "floor" => Some("floori"),
        "ceil" => Some("ceili"),
        name => SAME.iter().copied().find(|same| *same == name),
    }
}

/// The symbol for a function of `gd.ops`.
pub fn operator(helper: &str) -> Option<&'static str> {
    let mut all = BinaryOperator::ALL.iter();
    all.find(|operator| operator.helper() == Some(helper)).map(|operator| operator.symbol())
}

fn entry(entries: &[(Value, Value)], wanted: &Value) -> Option<Value> {
    entries.iter().find(|(key, _)| are_equal(key, wanted)).map(|(_, value)| value.clone())
}

/// What an index or a dot reads from a value that has come whole.
pub fn part(whole: &Value, key: &Value) -> Option<Value> {
    let index = key.as_int().map(|index| usize::try_from(index).unwrap_or(usize::MAX));
    let count = |count: usize| Int(count as i64);
    match (whole, key.as_text()) {
        (Value::Dictionary(entries), name) => {
            let size = (name == Some("size")).then(|| count(entries.len()));
            Some(entry(entries, key).or(size).unwrap_or_default())
        }
        (Value::Struct(_, fields), Some(name)) => {
            fields.iter().find(|(field, _)| *field == name).map(|(_, value)| value.clone())
        }
        (Value::Text(text) | Value::Name(text), Some("length")) => {
            Some(count(text.chars().count()))
        }
        (Value::Text(text), None) => Some(Value::text(&text.chars().nth(index?)?.to_string())),
        (_, Some("length")) => whole.length().map(count),
        _ => whole.item(index?),
    }
}

/// A method that changes nothing.
pub fn method(whole: &Value, name: &str, arguments: &[Value]) -> Option<Value> {
    let find = |items: &[Value], wanted| items.iter().position(|item| are_equal(item, wanted));
    Some(match (whole, name, arguments) {
        (Value::Array(_, items), "includes" | "has", [item]) => Bool(find(items, item).is_some()),
        (Value::Array(_, items), "indexOf", [item]) => {
            Int(find(items, item).map_or(-1, |index| index as i64))
        }
        (Value::Array(_, items), "at", [Int(index)]) => {
            let index = if *index < 0 { index + items.len() as i64 } else { *index };
            part(whole, &Int(index)).unwrap_or_default()
        }
        (Value::Array(_, items), "size", []) => Int(items.len() as i64),
        (Value::Dictionary(entries), "size", []) => Int(entries.len() as i64),
        (Value::Dictionary(entries), "has", [key]) => Bool(entry(entries, key).is_some()),
        (Value::Dictionary(entries), "get", [key]) => entry(entries, key).unwrap_or_default(),
        (_, "includes", [part]) => Bool(whole.as_text()?.contains(part.as_text()?)),
        (_, "startsWith", [part]) => Bool(whole.as_text()?.starts_with(part.as_text()?)),
        (_, "endsWith", [part]) => Bool(whole.as_text()?.ends_with(part.as_text()?)),
        (_, "toLowerCase", []) => Value::text(&whole.as_text()?.to_lowercase()),
        (_, "toUpperCase", []) => Value::text(&whole.as_text()?.to_uppercase()),
        _ => return None,
    })
}
