//! A project's settings as the sandbox needs them: Godot says what is wrong, and runs as little of
//! the user's code as it can.

use std::fs;
use std::path::Path;

use gdts::disk::visible_files;

use crate::disk::has_extension;

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// The editor starts its plugins, the autoloads that are tools, and the main scene's tools.
    Importing,
    Loading,
}

/// What a plugin calls in order to take part in an import.
pub const IMPORT_HOOKS: [&str; 4] = [
    "add_import_plugin",
    "add_scene_format_importer_plugin",
    "add_scene_post_import_plugin",
    "register_gltf_document_extension",
];

/// An editor plugin without which some files cannot be loaded.
struct Importer {
    /// The `res://` path of its `plugin.cfg`.
    path: String,
    /// How the paths of its own files start, and their uids.
    own: Vec<String>,
}

fn importer(path: &str, project: &Path) -> Option<Importer> {
    let (folder, _) = path.rsplit_once('/')?;
    let files = visible_files(&project.join(folder.strip_prefix("res://")?)).ok()?;
    let texts = |extension| {
        let files = files.iter().filter(move |file| has_extension(file, &[extension]));
        files.filter_map(|file| fs::read_to_string(file).ok())
    };
    texts("gd").find(|script| IMPORT_HOOKS.iter().any(|hook| script.contains(hook)))?;
    let uids = texts("uid").map(|uid| format!("{}\"", uid.trim()));
    Some(Importer { path: path.to_owned(), own: uids.chain([format!("{folder}/")]).collect() })
}

/// Each line, after the whole name of the setting that it starts.
fn named_lines(text: &str) -> impl Iterator<Item = (String, &str)> {
    let mut section = "";
    text.trim_start_matches('\u{feff}').lines().map(move |line| {
        let header = line.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        section = header.unwrap_or(section);
        let name = line.split_once('=').map(|(key, _)| format!("{section}/{}", key.trim()));
        (name.unwrap_or_default().trim_start_matches('/').to_owned(), line)
    })
}

/// `text` is that of `project.godot` or `override.cfg`, in the folder `project`.
pub fn for_stage(text: &str, stage: Stage, project: &Path) -> String {
    const PLUGINS: &str = "editor_plugins/enabled";
    let enabled =
        named_lines(text).filter(|(name, _)| name == PLUGINS && stage == Stage::Importing);
    let enabled = enabled.flat_map(|(_, line)| line.split('"').skip(1).step_by(2));
    let importers: Vec<_> = enabled.filter_map(|path| importer(path, project)).collect();

    let changed = |(name, line): (String, &str)| {
        let is_idle_autoload =
            ["autoload/", "autoload_prepend/"].iter().any(|start| name.starts_with(start))
                && !importers.iter().flat_map(|plugin| &plugin.own).any(|own| line.contains(own));
        let would_run = is_idle_autoload || name.starts_with("application/run/main_scene");
        if name == PLUGINS {
            let paths: Vec<_> =
                importers.iter().map(|plugin| format!("\"{}\"", plugin.path)).collect();
            let key = line.split('=').next().unwrap_or_default();
            format!("{key}=PackedStringArray({})\n", paths.join(", "))
        } else if name.starts_with("application/run/disable_stderr")
            || would_run && stage == Stage::Importing
        {
            String::new()
        } else {
            format!("{line}\n")
        }
    };
    named_lines(text).map(changed).collect()
}
