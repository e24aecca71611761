//! `dap` and `run --watch`, as VS Code's test client drives them from the files in `tests/debugger`.

use std::process::Command;

use gdts_roundtrip::{godot, process, repository, tsc};

fn passes(name: &str) {
    // These take turns with the other tests' installers, which the script would not.
    process::install("install-debug-client", &[]);
    tsc::path("5.9");
    let mut command = Command::new(repository().join("tools/test-debugger"));
    command.env("GDTS", env!("CARGO_BIN_EXE_gdts")).env("GODOT_PATH", godot::path());
    let (succeeded, printed) = process::run(command.arg(name));
    assert!(succeeded, "{printed}");
}

#[test]
fn stepping() {
    passes("stepping");
}

#[test]
fn values() {
    passes("values");
}

#[test]
fn lifetime() {
    passes("lifetime");
}
