//! `dap` and `run --watch`, as VS Code's test client drives them from the files in `tests/debugger`.

use std::process::Command;

use gdts_roundtrip::{godot, process, repository, tsc};

fn passes(name: &str) {
    let (packages, built) =
        (process::install("install-debug-client", &[]), tempfile::tempdir().unwrap());
    let mut compile = Command::new(tsc::path("5.9"));
    compile.args(["--noCheck", "--target", "es2022", "--module", "commonjs", "--esModuleInterop"]);
    compile.arg("--outDir").arg(built.path());
    let (succeeded, printed) =
        process::run(compile.arg(repository().join(format!("tests/debugger/{name}.ts"))));
    assert!(succeeded, "{printed}");

    let mut node = Command::new("node");
    node.arg(built.path().join(format!("{name}.js"))).env("NODE_PATH", packages);
    node.env("GDTS", env!("CARGO_BIN_EXE_gdts")).env("GODOT_PATH", godot::path());
    let (succeeded, printed) = process::run(&mut node);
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
