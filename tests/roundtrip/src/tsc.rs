//! Real `tsc`.

use std::path::Path;
use std::process::Command;

use crate::{Files, process};

/// The oldest version that the typings are for, and the newest.
pub const VERSIONS: [&str; 2] = ["5.9", "7"];

pub fn path(version: &str) -> std::path::PathBuf {
    process::install("install-tsc", &[version])
}

/// The errors that a version of `tsc` finds in a project and in its typings, one on each line.
pub fn errors(version: &str, files: &Files) -> Vec<String> {
    let root = files.with_typings().write();
    let mut command = Command::new(path(version));
    let (succeeded, printed) = process::run(
        command.args(["--pretty", "false", "--skipLibCheck", "false"]).current_dir(&root),
    );
    let errors: Vec<_> =
        printed.lines().filter(|line| line.contains("error TS")).map(str::to_owned).collect();
    assert_eq!(succeeded, errors.is_empty(), "{printed}");
    errors
}

/// Runs a script of `scripts/` in a folder, with TypeScript's API, and returns what it printed.
pub fn run_script(name: &str, folder: &Path) -> String {
    // Later versions have no API for JavaScript.
    let tsc = path("5.9");
    let packages = tsc.ancestors().nth(2).unwrap();
    let built = tempfile::tempdir().unwrap();
    let mut compile = Command::new(&tsc);
    compile.args(["--noCheck", "--target", "es2022", "--module", "commonjs", "--outDir"]);
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scripts/{name}.ts"));
    let (succeeded, printed) = process::run(compile.arg(built.path()).arg(source));
    assert!(succeeded, "{printed}");
    let mut node = Command::new("node");
    node.arg(built.path().join(format!("{name}.js"))).env("NODE_PATH", packages);
    let (succeeded, printed) = process::run(node.current_dir(folder));
    assert!(succeeded, "{printed}");
    printed
}
