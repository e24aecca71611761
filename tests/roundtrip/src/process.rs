//! Runs a tool, with a time limit.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

const TIME_LIMIT: Duration = Duration::from_secs(600);

/// Whether the command succeeded, and all that it printed.
pub fn run(command: &mut Command) -> (bool, String) {
    let mut log = tempfile::tempfile().unwrap();
    command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log.try_clone().unwrap());
    let mut child =
        command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let status = child.wait_timeout(TIME_LIMIT).unwrap();
    if status.is_none() {
        child.kill().unwrap();
    }
    child.wait().unwrap();
    let mut printed = Vec::new();
    log.rewind().and_then(|()| log.read_to_end(&mut printed)).unwrap();
    let printed = String::from_utf8_lossy(&printed).into_owned();
    (status.unwrap_or_else(|| panic!("{command:?} did not finish:\n{printed}")).success(), printed)
}

/// Runs one of the repository's installers, which prints the installed program's path last.
pub fn install(script: &str, arguments: &[&str]) -> std::path::PathBuf {
    // Test programs may run side by side, and two installers must not.
    let lock = std::fs::File::create(std::env::temp_dir().join("gdts-install.lock")).unwrap();
    lock.lock().unwrap();
    let (succeeded, printed) =
        run(Command::new(crate::repository().join("tools").join(script)).args(arguments));
    assert!(succeeded, "tools/{script} failed:\n{printed}");
    printed.lines().last().unwrap().into()
}
