//! Godot itself.

mod cache;
mod errors;
mod fingerprint;
mod inputs;
mod kept;
mod members;
mod sandbox;
mod settings;
pub mod tether;

use std::hash::Hash;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::failure::{Failure, OnDisk, Result};
use crate::workspace::{Contents, Workspace};
use crate::{disk, terminal};

pub use cache::moved_caches;
pub use members::NEVER_LOADED;
pub use tether::Tether;

pub const HOW_TO_INSTALL: &str = "set GODOT_PATH, or put `godot` on the PATH";

pub struct Engine(pub PathBuf);

impl Engine {
    pub fn find() -> Option<Self> {
        let bundle = PathBuf::from("/Applications/Godot.app/Contents/MacOS/Godot");
        disk::program("GODOT_PATH", &["godot", "godot4"])
            .or(bundle.is_file().then_some(bundle))
            .map(Self)
    }

    pub fn require() -> Result<Self> {
        Self::find().ok_or_else(|| Failure::Misuse(format!("this needs Godot 4: {HOW_TO_INSTALL}")))
    }

    /// The major and the minor one, from a text such as `4.6.3.stable`.
    pub fn version(&self) -> Result<(u32, u32)> {
        let read = |line: &str| {
            let mut numbers = line.split('.').map(|number| number.parse().ok());
            numbers.next()?.zip(numbers.next()?)
        };
        let unknown = || Failure::Misuse(format!("{} does not say its version", self.0.display()));
        self.whole_version()?.lines().find_map(read).ok_or_else(unknown)
    }

    fn whole_version(&self) -> Result<String> {
        let output = Command::new(&self.0).args(["--headless", "--version"]).output();
        Ok(String::from_utf8_lossy(&output.on_disk("run", &self.0)?.stdout).into_owned())
    }

    /// What tells it from another build. The file alone does not, as it may only start Godot.
    fn identity(&self) -> Result<impl Hash> {
        let file = self.0.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        Ok((self.whole_version()?, file))
    }

    /// Lets a game find all of the project's classes, uids and assets.
    pub fn import_if_stale(&self, workspace: &Workspace, contents: &Contents) -> Result<()> {
        if cache::is_cache_stale(workspace, contents)? {
            terminal::say("Importing the project.");
            let (root, arguments) = (workspace.folder.godot_root(), ["--headless", "--import"]);
            let (mut import, _tether) =
                self.tethered(&root, &arguments.map(Into::into), Stdio::null)?;
            import.wait().on_disk("run", &self.0)?;
        }
        Ok(())
    }

    pub fn command(&self, project: &std::path::Path) -> Command {
        let mut command = Command::new(&self.0);
        command.arg("--path").arg(project);
        command
    }
}
