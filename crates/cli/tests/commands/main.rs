//! The command, as a user runs it.

#![allow(clippy::unwrap_used, clippy::panic)]

mod basics;
mod checking;
mod debugging;
mod editors;
mod example;
mod first_release;
mod merging;
mod mixing;
mod moving;
mod plugin;
#[cfg(unix)]
mod rechecking;
mod refactoring;
mod safety;
mod saved_files;
mod surroundings;
mod tstogd;
mod upgrading;
mod watching;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use gdts_roundtrip::{godot, tsc};

const SCRIPT: &str = "extends Node\n\nvar speed := 2\n";

struct Run {
    status: i32,
    output: String,
    messages: String,
}

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gdts"));
    if arguments.iter().any(|word| ["--godot", "check", "run"].contains(word)) {
        command.env("GODOT_PATH", godot::path()).env("TSC_PATH", tsc::path("7"));
    }
    command.args(arguments).current_dir(folder).env("NO_COLOR", "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(command: &mut Command, input: &str) -> Run {
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let done = child.wait_with_output().unwrap();
    let [output, messages] =
        [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: done.status.code().unwrap(), output, messages }
}

fn piped(folder: &Path, arguments: &[&str], input: &str) -> Run {
    finish(&mut command(folder, arguments), input)
}

fn gdts(folder: &Path, arguments: &[&str]) -> Run {
    piped(folder, arguments, "")
}

#[track_caller]
fn succeeds(folder: &Path, arguments: &[&str]) -> Run {
    let run = gdts(folder, arguments);
    assert_eq!(run.status, 0, "{}{}", run.output, run.messages);
    run
}

fn read(root: &Path, path: &str) -> String {
    fs::read_to_string(root.join(path)).unwrap()
}

fn write(root: &Path, path: &str, text: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), text).unwrap();
}

#[track_caller]
fn replace(root: &Path, path: &str, old: &str, new: &str) {
    assert!(read(root, path).contains(old), "{}", read(root, path));
    write(root, path, &read(root, path).replace(old, new));
}
