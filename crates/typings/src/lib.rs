//! The declaration files that `tsc` and editors read.
//!
//! They must agree with `gdts_sema`, which predicts from the same tables what `tsc` will say.

mod engine;
mod library;
mod operator_methods;
mod project;
mod scenes;
mod scripts;

use gdts_godot_api::Api;
pub use library::modern;
pub use project::project;

/// The dialect's own types and the `gd` namespace, which no version of the engine changes.
pub const DIALECT: &str = include_str!("dialect.d.ts");

/// The declarations for each of [`Api::built_in`], compressed.
static PREPARED: &[&[u8]] = &include!(concat!(env!("OUT_DIR"), "/prepared.rs"));

/// The declarations for the engine's classes, value types and globals.
pub fn engine(api: &'static Api) -> String {
    let prepared = api
        .built_in_position()
        .and_then(|position| gdts_godot_api::decompress(PREPARED.get(position)?));
    prepared.unwrap_or_else(|| engine::declarations(api))
}

/// A string literal type or a property's name.
fn quoted(text: &str) -> String {
    // JSON leaves these two as they are, and TypeScript would count them as line ends.
    serde_json::Value::from(text)
        .to_string()
        .replace('\u{2028}', "\\u2028")
        .replace('\u{2029}', "\\u2029")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_version_gets_its_own_prepared_declarations() {
        let api = Api::for_minor_version(3);
        assert!(api.built_in_position().is_some() && engine(api) == engine::declarations(api));
    }
}
