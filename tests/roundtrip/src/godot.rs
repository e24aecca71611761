//! Real Godot.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::{Files, process};

/// `GODOT_PATH`, or `godot` on the `PATH`, or else one that is installed into a cache.
pub fn path() -> &'static Path {
    static PATH: OnceLock<PathBuf> = OnceLock::new();
    PATH.get_or_init(|| {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let on_path = || {
            std::env::split_paths(&folders)
                .map(|folder| folder.join("godot"))
                .find(|file| file.is_file())
        };
        std::env::var_os("GODOT_PATH")
            .map(PathBuf::from)
            .or_else(on_path)
            .unwrap_or_else(|| process::install("install-godot", &[]))
    })
}

/// Imports the project at `root`, runs Godot in it, and returns all that it printed.
pub fn run(root: &Path, arguments: &[&str]) -> String {
    let home = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| {
        let mut command = Command::new(path());
        command.envs(
            ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, home.path())),
        );
        process::run(command.args(["--headless", "--path"]).arg(root).args(arguments)).1
    };
    run(&["--import"]);
    run(arguments)
}

/// What each script's `test()` prints; nothing for a script without one. Every script must load.
pub fn test_output(files: &Files) -> BTreeMap<String, String> {
    let loaded = |(path, result): (String, Result<String, String>)| {
        let output = result
            .unwrap_or_else(|said| panic!("{path} does not load:\n{said}\n{}", files.0[&path]));
        (path, output)
    };
    test_results(files).into_iter().map(loaded).collect()
}

/// What each script's `test()` prints, or else what Godot said when the script did not load.
pub fn test_results(files: &Files) -> BTreeMap<String, Result<String, String>> {
    let scripts: Vec<_> = files.0.keys().filter(|path| path.ends_with(".gd")).cloned().collect();
    let mut project = files.clone();
    project.0.insert(".harness/run.gd".into(), include_str!("run.gd").into());
    project.0.insert(".harness/scripts.txt".into(), scripts.join("\n"));
    let printed = run(project.write().path(), &["--script", "res://.harness/run.gd"]);
    let (printed, _) =
        printed.split_once("\n@@end").unwrap_or_else(|| panic!("Godot stopped early:\n{printed}"));
    let section = |section: &str| {
        let (path, rest) = section.split_once('\n').unwrap();
        let Some((_, output)) = rest.split_once("@@loaded\n") else {
            return (path.to_owned(), Err(rest.to_owned()));
        };
        // An error's line number may move.
        let is_place = |line: &&str| {
            ["at: ", "GDScript backtrace", "["]
                .iter()
                .any(|start| line.starts_with(' ') && line.trim_start().starts_with(start))
        };
        let lines: Vec<_> = output.lines().filter(|line| !is_place(line)).collect();
        (path.to_owned(), Ok(lines.join("\n").trim().to_owned()))
    };
    let outputs: BTreeMap<_, _> = printed.split("@@script ").skip(1).map(section).collect();
    assert_eq!(outputs.len(), scripts.len());
    outputs
}
