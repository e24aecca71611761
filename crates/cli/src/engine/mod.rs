//! Godot itself.

mod cache;
mod errors;
mod members;
mod sandbox;
mod settings;

use std::path::PathBuf;
use std::process::Command;

use crate::disk;
use crate::failure::{Failure, Result};

pub use cache::is_cache_stale;
pub use members::NEVER_LOADED;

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

    pub fn command(&self, project: &std::path::Path) -> Command {
        let mut command = Command::new(&self.0);
        command.arg("--path").arg(project);
        command
    }
}
