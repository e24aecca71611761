//! `gdts typings`, which `init`, `migrate` and `build` also do.

use std::path::PathBuf;

use gdts::Project;
use gdts_project::Style;

use super::Outcome;
use crate::failure::Result;
use crate::terminal::{self, count};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project, or any folder in it
    #[arg(default_value = ".")]
    project: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    refresh(&Workspace::find(&arguments.project)?)
}

pub fn refresh(workspace: &Workspace) -> Result<Outcome> {
    let written = update(workspace, &workspace.read(Style::Explicit)?.project)?;
    terminal::say(&format!(
        "Wrote {} in {}/.",
        count(written, "file"),
        workspace.shown(&workspace.configuration.typings_dir)
    ));
    Ok(Outcome::Success)
}

/// Leaves a file alone unless it changes, since an editor reads each new one. Returns how many did.
pub fn update(workspace: &Workspace, project: &Project) -> Result<usize> {
    let mut written = 0;
    for output in project.typings() {
        workspace.report(&output.diagnostics);
        let text = output.text.unwrap_or_default();
        if workspace.existing(&output.path)?.as_deref() != Some(text.as_bytes()) {
            workspace.write(&output.path, text.as_bytes())?;
            written += 1;
        }
    }
    Ok(written)
}
