//! Real `tsc`.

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
