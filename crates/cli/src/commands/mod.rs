//! One module for each command.

pub mod build;
pub mod check;
pub mod convert;
pub mod dap;
pub mod init;
mod live;
pub mod lsp;
pub mod migrate;
pub mod mv;
pub mod open_editor;
pub mod pull;
pub mod rename;
pub mod roundtrip;
pub mod run;
pub mod tstogd;
pub mod typings;
pub mod upgrade;
pub mod watch;

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::failure::Result;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Place {
    /// The project, or any folder in it
    #[arg(default_value = ".")]
    project: PathBuf,
}

impl Place {
    fn workspace(&self) -> Result<Workspace> {
        Workspace::find(&self.project)
    }
}

#[derive(clap::Args)]
pub struct Targeted {
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    choice: TargetChoice,
}

impl Targeted {
    fn workspace(&self) -> Result<Workspace> {
        Ok(self.place.workspace()?.with_target(self.choice.target))
    }
}

#[derive(clap::Args)]
pub struct TargetChoice {
    /// The GDScript to produce [default: as gdts.json says, or else that of the project's Godot version]
    #[arg(long, value_parser = PossibleValuesParser::new(gdts::Target::NAMES).try_map(|name| name.parse::<gdts::Target>()))]
    target: Option<gdts::Target>,
}

#[derive(PartialEq)]
pub enum Outcome {
    Success,
    InputErrors,
    /// Another program ran, and ended with this status.
    Passed(u8),
}

impl Outcome {
    fn of(failed_files: usize) -> Self {
        if failed_files == 0 { Self::Success } else { Self::InputErrors }
    }

    fn passed(status: std::process::ExitStatus) -> Self {
        Self::Passed(status.code().and_then(|code| code.try_into().ok()).unwrap_or(1))
    }
}

pub fn is_named(path: &str, named: &[String]) -> bool {
    named.iter().any(|folder| crate::disk::is_inside(path, folder))
}

/// The system frees a project's trees at once, much faster than they can be dropped one by one.
fn kept_until_exit<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}
