//! The configuration under which Prettier leaves migrated TypeScript as it is.

use std::fs;
use std::path::Path;

/// Godot neither imports nor exports a file whose name starts with a dot.
pub const FILE: &str = ".prettierrc";

/// The indentation is stated because an `.editorconfig` for GDScript would otherwise give tabs.
pub const TEXT: &str = r#"{
  "printWidth": 100,
  "tabWidth": 2,
  "useTabs": false,
  "trailingComma": "none",
  "endOfLine": "auto"
}
"#;

/// Whether Prettier would find a configuration for the files in a folder.
pub fn is_configured(folder: &Path) -> bool {
    let entries = folder.ancestors().flat_map(fs::read_dir).flatten().flatten();
    entries.map(|entry| entry.path()).any(|file| {
        let text = || fs::read_to_string(&file).unwrap_or_default();
        match file.file_name().and_then(|name| name.to_str()).unwrap_or_default() {
            "package.json" => {
                serde_json::from_str::<serde_json::Value>(text().trim_start_matches('\u{feff}'))
                    .is_ok_and(|manifest| manifest.get("prettier").is_some())
            }
            "package.yaml" => text().lines().any(|line| line.starts_with("prettier:")),
            name => name.starts_with(FILE) || name.starts_with("prettier.config."),
        }
    })
}
