//! Runs Godot in a copy of a project, where it may write what it likes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::Engine;
use super::inputs::Inputs;
use super::kept::Kept;
use super::settings::{self, Stage};
use crate::disk;
use crate::failure::{Failure, OnDisk, Result};

const TIME_LIMIT: Duration = Duration::from_secs(600);

/// Where in the copy the script goes that Godot is to run.
pub const PROBE: &str = ".gdts/probe.gd";

pub struct Sandbox<'a> {
    engine: &'a Engine,
    inputs: &'a Inputs<'a>,
    scratch: tempfile::TempDir,
    kept: Option<Kept>,
}

impl<'a> Sandbox<'a> {
    /// Without a `kept` copy of the inputs, it makes a temporary one.
    pub fn new(engine: &'a Engine, inputs: &'a Inputs, kept: Option<Kept>) -> Result<Self> {
        let sandbox = Self { engine, inputs, scratch: disk::scratch()?, kept };
        for (path, input) in inputs.files.iter().filter(|_| sandbox.kept.is_none()) {
            disk::write(&sandbox.project().join(path), input.read()?)?;
        }
        Ok(sandbox)
    }

    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    fn project(&self) -> PathBuf {
        self.kept.as_ref().map_or_else(|| self.folder().join("project"), Kept::project)
    }

    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        disk::write(&self.project().join(self.inputs.inside(path)), text)
    }

    /// Runs a script that finds `scripts` in `scripts.json`, in the folder that it is passed.
    /// Returns what Godot wrote to standard error.
    pub fn probe(&mut self, probe: &str, scripts: &[&str]) -> Result<String> {
        let scripts: Vec<_> = scripts.iter().map(|script| self.inputs.inside(script)).collect();
        disk::write(&self.folder().join("scripts.json"), serde_json::json!(scripts).to_string())?;
        disk::write(&self.project().join(PROBE), probe)?;
        // Class names and uids resolve only after an import.
        if self.kept.as_ref().is_none_or(|kept| kept.needs_import) {
            self.import()?;
        }
        let (probe, folder) = (format!("res://{PROBE}"), self.folder().to_string_lossy());
        self.run(&["--script", &probe, "--", &folder]).map(|(_, log)| log)
    }

    fn import(&mut self) -> Result<()> {
        self.configure(Stage::Importing)?;
        let (status, _) = self.run(&["--import"])?;
        self.configure(Stage::Loading)?;
        self.kept.as_mut().filter(|_| status.success()).and_then(Kept::remember);
        Ok(())
    }

    fn configure(&self, stage: Stage) -> Result<()> {
        let project = self.project();
        for name in ["project.godot", "override.cfg"].map(Path::new) {
            if let Some(input) = self.inputs.files.get(name) {
                let text = String::from_utf8_lossy(&input.read()?).into_owned();
                disk::write(&project.join(name), settings::for_stage(&text, stage, &project))?;
            }
        }
        Ok(())
    }

    fn run(&self, arguments: &[&str]) -> Result<(ExitStatus, String)> {
        let (log, program) = (self.folder().join("log"), &self.engine.0);
        let mut command = self.engine.command(&self.project());
        command.arg("--headless").args(arguments);
        // Keeps the game's saved data and the editor's settings out of reach. On macOS, Godot
        // follows only `HOME`.
        let homes = [
            "HOME",
            "XDG_DATA_HOME",
            "XDG_CONFIG_HOME",
            "XDG_CACHE_HOME",
            "APPDATA",
            "LOCALAPPDATA",
        ];
        let home = self.folder().join("home");
        fs::create_dir_all(&home).on_disk("create", &home)?;
        command.envs(homes.map(|name| (name, &home)));
        // As its empty input Godot holds the lock, so the copy stays taken if gdts is killed.
        let lock = self.kept.as_ref().and_then(|kept| kept.lock.try_clone().ok());
        command
            .stdin(lock.map_or_else(Stdio::null, Stdio::from))
            .stdout(Stdio::null())
            .stderr(fs::File::create(&log).on_disk("create", &log)?);
        let mut child = command.spawn().on_disk("run", program)?;
        let Some(status) = child.wait_timeout(TIME_LIMIT).on_disk("run", program)? else {
            child.kill().and_then(|()| child.wait()).on_disk("stop", program)?;
            return Err(Failure::Misuse(format!(
                "Godot did not finish within {} seconds",
                TIME_LIMIT.as_secs()
            )));
        };
        Ok((status, String::from_utf8_lossy(&fs::read(&log).on_disk("read", &log)?).into_owned()))
    }
}

pub fn stopped_early(log: &str) -> Failure {
    Failure::Misuse(format!("Godot stopped before it had loaded every script. It said:\n{log}"))
}
