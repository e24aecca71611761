//! `gdts typings`, which `init`, `migrate` and `build` also do.

use gdts::Project;

use super::{Outcome, Place};
use crate::failure::Result;
use crate::terminal::{self, count};
use crate::workspace::{Purpose, Workspace};

pub fn run(place: &Place) -> Result<Outcome> {
    refresh(&place.workspace()?)
}

pub fn refresh(workspace: &Workspace) -> Result<Outcome> {
    let _lock = workspace.lock()?;
    let written = update(workspace, &workspace.read(Purpose::Building)?.project)?;
    terminal::say(&format!(
        "Wrote {} in {}/.",
        count(written, "file"),
        workspace.shown(&workspace.configuration.typings_dir)
    ));
    Ok(Outcome::Success)
}

/// Returns how many files changed.
pub fn update(workspace: &Workspace, project: &Project) -> Result<usize> {
    let mut written = 0;
    for output in project.typings() {
        workspace.report(&output.diagnostics);
        written += usize::from(
            workspace.update(&output.path, output.text.unwrap_or_default().as_bytes())?,
        );
    }
    Ok(written)
}
