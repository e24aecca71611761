//! `gdts init`.

use std::path::PathBuf;

use gdts_project::Style;

use super::Outcome;
use crate::failure::Result;
use crate::terminal;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project, or any folder in it
    #[arg(default_value = ".")]
    project: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let workspace = Workspace::find(&arguments.project)?;
    let written: Vec<_> = workspace.set_up()?.iter().map(|path| workspace.shown(path)).collect();
    super::typings::update(&workspace, &workspace.read(Style::Idiomatic)?.project)?;
    if written.is_empty() {
        terminal::say("The project is already set up.");
    }
    terminal::list("Wrote:", &written);
    let folder = workspace.shown(&workspace.configuration.ts_dir);
    terminal::say(&format!(
        "Next: write classes in {folder}/, then run `{}`.",
        super::build::command_line(&workspace)
    ));
    Ok(Outcome::Success)
}
