//! A temporary copy of a project, in which Godot may write what it likes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use gdts::disk::{Layout, visible_files};
use wait_timeout::ChildExt;

use super::Engine;
use super::settings::{self, Stage};
use crate::disk;
use crate::failure::{Failure, OnDisk, Result};
use crate::workspace::Workspace;

const TIME_LIMIT: Duration = Duration::from_secs(600);

pub struct Sandbox<'a> {
    engine: &'a Engine,
    scratch: tempfile::TempDir,
    layout: Option<&'a Layout>,
    /// The path and the user's text of each file with settings.
    settings: Vec<(PathBuf, String)>,
}

impl<'a> Sandbox<'a> {
    pub fn new(engine: &'a Engine, workspace: Option<&'a Workspace>) -> Result<Self> {
        let layout = workspace.map(Workspace::layout);
        let mut sandbox = Self { engine, scratch: disk::scratch()?, layout, settings: Vec::new() };
        disk::write(&sandbox.project().join("project.godot"), "config_version=5\n")?;
        let Some(root) = workspace.map(|workspace| workspace.folder.godot_root()) else {
            return Ok(sandbox);
        };
        // With what Godot has imported already, it need not do that again.
        let imported = visible_files(&root.join(".godot/imported"))?;
        for file in visible_files(&root)?.into_iter().chain(imported) {
            let copy = sandbox.project().join(file.strip_prefix(&root).unwrap_or(&file));
            disk::write(&copy, fs::read(&file).on_disk("read", &file)?)?;
        }
        for file in ["project.godot", "override.cfg"].map(|name| sandbox.project().join(name)) {
            let text = disk::read_if_present(&file)?;
            sandbox
                .settings
                .extend(text.map(|text| (file, String::from_utf8_lossy(&text).into_owned())));
        }
        Ok(sandbox)
    }

    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    fn project(&self) -> PathBuf {
        self.folder().join("project")
    }

    /// What Godot calls a file of the workspace, without the `res://`.
    pub fn inside<'path>(&self, path: &'path str) -> &'path str {
        self.layout.and_then(|layout| layout.resource_name(path)).unwrap_or(path)
    }

    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        disk::write(&self.project().join(self.inside(path)), text)
    }

    pub fn remove(&self, path: &str) -> Result<()> {
        let file = self.project().join(self.inside(path));
        fs::remove_file(&file).on_disk("remove", &file)
    }

    /// Runs a script that finds `scripts` in `scripts.json`, in the folder that it is passed.
    /// Returns what Godot wrote to standard error.
    pub fn probe(&self, probe: &str, scripts: &[&str]) -> Result<String> {
        let scripts: Vec<_> = scripts.iter().map(|script| self.inside(script)).collect();
        disk::write(&self.folder().join("scripts.json"), serde_json::json!(scripts).to_string())?;
        disk::write(&self.project().join(".gdts/probe.gd"), probe)?;
        // Class names and uids resolve only after an import.
        self.run(Stage::Importing, &["--import"])?;
        self.run(
            Stage::Loading,
            &["--script", "res://.gdts/probe.gd", "--", &self.folder().to_string_lossy()],
        )
    }

    fn run(&self, stage: Stage, arguments: &[&str]) -> Result<String> {
        for (file, text) in &self.settings {
            disk::write(file, settings::for_stage(text, stage, &self.project()))?;
        }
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
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(fs::File::create(&log).on_disk("create", &log)?);
        let mut child = command.spawn().on_disk("run", program)?;
        if child.wait_timeout(TIME_LIMIT).on_disk("run", program)?.is_none() {
            child.kill().and_then(|()| child.wait()).on_disk("stop", program)?;
            return Err(Failure::Misuse(format!(
                "Godot did not finish within {} seconds",
                TIME_LIMIT.as_secs()
            )));
        }
        Ok(String::from_utf8_lossy(&fs::read(&log).on_disk("read", &log)?).into_owned())
    }
}

pub fn stopped_early(log: &str) -> Failure {
    Failure::Misuse(format!("Godot stopped before it had loaded every script. It said:\n{log}"))
}
