//! Values as text: for the user, and for Godot's evaluator.

use crate::variant::Value;

/// A container's summary stops after about so many bytes.
const SUMMARY: usize = 100;

pub fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Int(_) => "int",
        Value::Float(_) => "float",
        Value::Text(_) => "string",
        Value::Name(_) => "StringName",
        Value::Path(_) => "NodePath",
        Value::Struct(name, _) | Value::Array(name, _) => name,
        Value::Object(_) | Value::Resource(_) => "GodotObject",
        Value::Bytes(_) => "PackedByteArray",
        Value::Dictionary(_) => "Dictionary",
        Value::Opaque(_) | Value::Missing(_) => "unknown",
    }
}

pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn number(number: f64) -> String {
    match number.is_infinite() {
        true => if number > 0.0 { "Infinity" } else { "-Infinity" }.to_owned(),
        false => format!("{number:?}"),
    }
}

/// As in a template, where a string has no quotes.
pub fn plain(value: &Value) -> String {
    match value {
        Value::Text(text) | Value::Name(text) | Value::Path(text) => text.to_string(),
        _ => summary(value),
    }
}

/// On one line, as TypeScript would write it.
pub fn summary(value: &Value) -> String {
    summary_within(value, usize::MAX)
}

fn summary_within(value: &Value, room: usize) -> String {
    let inner = room.min(SUMMARY);
    match value {
        Value::Null => "null".into(),
        Value::Bool(truth) => truth.to_string(),
        Value::Int(whole) => whole.to_string(),
        Value::Float(real) => number(*real),
        Value::Text(text) if text.len() > room => {
            quoted(&text[..text.floor_char_boundary(room)]) + "…"
        }
        Value::Text(text) => quoted(text),
        Value::Name(text) | Value::Path(text) => format!("{}({})", type_name(value), quoted(text)),
        Value::Struct(name, fields) => {
            let field = |(_, field): &(_, Value)| match field {
                // These have 32 bits in most builds, whose last digits are noise.
                Value::Float(real) if real.is_finite() && f64::from(*real as f32) == *real => {
                    (*real as f32).to_string()
                }
                _ => summary(field),
            };
            format!("{name}({})", fields.iter().map(field).collect::<Vec<_>>().join(", "))
        }
        Value::Object(_) => "GodotObject".into(),
        Value::Resource(path) => format!("Resource({})", quoted(path)),
        Value::Array(..) | Value::Bytes(_) => {
            let items = (0..).map_while(|index| value.item(index));
            let items = listed(items, inner, |item, room| summary_within(&item, room));
            match type_name(value) {
                "Array" => format!("[{items}]"),
                name => format!("{name}([{items}])"),
            }
        }
        Value::Dictionary(entries) if entries.is_empty() => "{}".into(),
        Value::Dictionary(entries) => {
            let entry = |(key, value): &(Value, Value), room| {
                format!("{}: {}", key_name(key), summary_within(value, room))
            };
            format!("{{ {} }}", listed(entries.iter(), inner, entry))
        }
        Value::Opaque(text) => text.to_string(),
        Value::Missing(reason) => format!("<{reason}>"),
    }
}

/// Each level has less room than the one around it, so a deep value is cut short too.
fn listed<T>(
    items: impl Iterator<Item = T>,
    room: usize,
    show: impl Fn(T, usize) -> String,
) -> String {
    let (mut parts, mut left) = (Vec::new(), room.saturating_sub(10));
    for item in items {
        if left == 0 {
            parts.push("…".to_owned());
            break;
        }
        let part = show(item, left);
        left = left.saturating_sub(part.len() + 2);
        parts.push(part);
    }
    parts.join(", ")
}

pub fn key_name(key: &Value) -> String {
    let is_word = |text: &&str| gdts_core_ir::names::is_gdscript_identifier(text);
    key.as_text().filter(is_word).map_or_else(|| summary_within(key, SUMMARY), str::to_owned)
}

/// An expression that gives Godot's evaluator this value, or a copy of it.
pub fn literal(value: &Value) -> Option<String> {
    fn all(parts: impl Iterator<Item = Option<String>>) -> Option<String> {
        Some(parts.collect::<Option<Vec<_>>>()?.join(", "))
    }
    Some(match value {
        Value::Float(real) if real.is_nan() => "NAN".into(),
        Value::Float(real) if real.is_infinite() => format!("({:?} * INF)", real.signum()),
        Value::Int(_) | Value::Float(_) => format!("({})", summary(value)),
        Value::Struct(name, fields) => {
            format!("{name}({})", all(fields.iter().map(|(_, field)| literal(field)))?)
        }
        Value::Object(id) => format!("instance_from_id({id})"),
        Value::Resource(path) => format!("ResourceLoader.load({})", quoted(path)),
        Value::Array(..) | Value::Bytes(_) => {
            let items = (0..).map_while(|index| value.item(index));
            format!("{}([{}])", type_name(value), all(items.map(|item| literal(&item)))?)
        }
        Value::Dictionary(entries) => {
            let entry = |(key, value): &_| Some(format!("{}: {}", literal(key)?, literal(value)?));
            format!("{{{}}}", all(entries.iter().map(entry))?)
        }
        Value::Opaque(_) | Value::Missing(_) => return None,
        _ => summary(value),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_or_deep_value_is_cut_short() {
        let long = Value::array(Vec::from_iter((0..100_000).map(Value::Int)));
        let deep = (0..200).fold(long.clone(), |inner, _| Value::array([inner.clone(), inner]));
        for value in [long, deep, Value::array([Value::text(&"é".repeat(1000))])] {
            let shown = summary(&value);
            assert!(shown.len() < 3 * SUMMARY && shown.contains('…'), "{shown}");
        }
    }
}
