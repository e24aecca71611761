//! Keeps Godot from outliving gdts.
//!
//! A game plays on when its debugger goes, and a process that is killed cannot tidy up. So a second
//! gdts stands between the two. It ends Godot once its input closes, which the system sees to.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::time::Duration;

use super::Engine;
use crate::failure::{OnDisk, Result};

const GLANCE: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub struct Arguments {
    program: PathBuf,
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

/// Godot ends when this is dropped.
pub struct Tether {
    _input: Option<ChildStdin>,
}

impl Engine {
    /// The child has Godot's output and its status.
    pub fn tethered(
        &self,
        project: &Path,
        arguments: &[OsString],
        output: fn() -> Stdio,
    ) -> Result<(Child, Tether)> {
        let own = std::env::current_exe().on_disk("find", Path::new("gdts"))?;
        let mut command = Command::new(&own);
        command.arg("tether").arg(&self.0).arg("--").args(self.command(project).get_args());
        command.args(arguments).stdin(Stdio::piped()).stdout(output()).stderr(output());
        let mut child = command.spawn().on_disk("run", &own)?;
        let tether = Tether { _input: child.stdin.take() };
        Ok((child, tether))
    }
}

/// What the second gdts does. It returns Godot's status, and 0 if it has ended Godot.
pub fn hold(Arguments { program, arguments }: &Arguments) -> Result<i32> {
    let spawned = Command::new(program).args(arguments).stdin(Stdio::null()).spawn();
    let mut godot = spawned.on_disk("run", program)?;
    let input = std::thread::spawn(|| io::copy(&mut io::stdin(), &mut io::sink()));
    while !input.is_finished() {
        if let Some(status) = godot.try_wait().on_disk("run", program)? {
            return Ok(status.code().unwrap_or(1));
        }
        std::thread::sleep(GLANCE);
    }
    godot.kill().and_then(|()| godot.wait()).on_disk("end", program).map(|_| 0)
}
