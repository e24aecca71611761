//! The plugin for Godot's editor, and its installation.

use crate::failure::{Failure, Result};
use crate::outputs;
use crate::workspace::Workspace;

const FOLDER: &str = "addons/gdts";
const FILES: [(&str, &str); 4] = [
    ("plugin.cfg", include_str!("plugin.cfg")),
    ("plugin.gd", include_str!("plugin.gd")),
    ("command.gd", include_str!("command.gd")),
    ("exporter.gd", include_str!("exporter.gd")),
];
const ENTRY: &str = "\"res://addons/gdts/plugin.cfg\"";

/// Writes or updates the plugin and turns it on. Returns the paths that have changed.
pub fn install(workspace: &Workspace) -> Result<Vec<String>> {
    let settings = workspace.layout().resource_file("project.godot");
    let stored = workspace.existing(&settings)?.and_then(|bytes| String::from_utf8(bytes).ok());
    let enabled = stored.as_deref().and_then(with_plugin).ok_or_else(|| {
        let shown = workspace.shown(&settings);
        Failure::Misuse(format!("cannot read the list of plugins in {shown}; save it from Godot"))
    })?;

    let mut written = Vec::new();
    for (name, text) in FILES {
        let path = workspace.layout().resource_file(&format!("{FOLDER}/{name}"));
        let old = workspace.existing_text(&path)?;
        // Git may have given it other line ends.
        if old.as_ref().is_some_and(|old| old.lines().eq(text.lines())) {
            continue;
        }
        old.map(|old| outputs::back_up(workspace, &path, old.as_bytes())).transpose()?;
        workspace.write(&path, text.as_bytes())?;
        written.push(path);
    }
    written.extend(workspace.update(&settings, enabled.as_bytes())?.then_some(settings));
    Ok(written)
}

/// The text of a `project.godot` with the plugin among the enabled ones, and no other change.
fn with_plugin(settings: &str) -> Option<String> {
    let line_end = if settings.contains("\r\n") { "\r\n" } else { "\n" };
    let key = format!("enabled=PackedStringArray({ENTRY})");
    let ends = settings.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end, line))
    });
    let mut below = ends.skip_while(|(_, line)| line.trim() != "[editor_plugins]");
    let Some((section, heading)) = below.next() else {
        let gap = if settings.is_empty() || settings.ends_with('\n') { "" } else { line_end };
        return Some(format!(
            "{settings}{gap}{line_end}[editor_plugins]{line_end}{line_end}{key}{line_end}"
        ));
    };
    let is_list = |line: &str| line.split('=').next().is_some_and(|key| key.trim() == "enabled");
    let mut keys = below.take_while(|(_, line)| !line.starts_with('['));
    let Some((end, line)) = keys.find(|(_, line)| is_list(line)) else {
        let (above, rest) = settings.split_at(section);
        let gap = if heading.ends_with('\n') { "" } else { line_end };
        return Some(format!("{above}{gap}{line_end}{key}{line_end}{rest}"));
    };
    let (above, list) = settings.split_at(end - line.len() + line.find('(')? + 1);
    let comma = if list.trim_start().starts_with(')') { "" } else { ", " };
    Some(if list.contains(ENTRY) {
        settings.to_owned()
    } else {
        format!("{above}{ENTRY}{comma}{list}")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plugin_joins_whatever_list_there_is() {
        let cases = [
            ("a=1", "a=1\n\n[editor_plugins]\n\nenabled=PackedStringArray(@)\n"),
            ("a=1\r\n", "a=1\r\n\r\n[editor_plugins]\r\n\r\nenabled=PackedStringArray(@)\r\n"),
            (
                "[editor_plugins]\n[xr]\nenabled=true\n",
                "[editor_plugins]\n\nenabled=PackedStringArray(@)\n[xr]\nenabled=true\n",
            ),
            (
                "[editor_plugins]\nenabled=PackedStringArray()",
                "[editor_plugins]\nenabled=PackedStringArray(@)",
            ),
            (
                "[editor_plugins]\nenabled = PackedStringArray(\"res://a (1)/b.cfg\")\n",
                "[editor_plugins]\nenabled = PackedStringArray(@, \"res://a (1)/b.cfg\")\n",
            ),
        ];
        for (before, after) in cases {
            let after = after.replace('@', ENTRY);
            assert_eq!(with_plugin(before).as_ref(), Some(&after));
            assert_eq!(with_plugin(&after), Some(after));
        }
        assert_eq!(with_plugin("[editor_plugins]\nenabled=true\n"), None);
    }
}
