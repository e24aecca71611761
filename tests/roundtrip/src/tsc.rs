//! Real `tsc`.

use std::path::Path;
use std::process::Command;

use crate::process;

/// The errors that a version of `tsc` finds in the project at `root`, one on each line.
pub fn errors(version: &str, root: &Path) -> Vec<String> {
    let mut command = Command::new(process::install("install-tsc", &[version]));
    let (succeeded, printed) = process::run(command.args(["--pretty", "false"]).current_dir(root));
    let errors: Vec<_> =
        printed.lines().filter(|line| line.contains("error TS")).map(str::to_owned).collect();
    assert_eq!(succeeded, errors.is_empty(), "{printed}");
    errors
}
