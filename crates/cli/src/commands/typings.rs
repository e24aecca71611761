//! `gdts typings`, which `init`, `migrate` and `build` also do.

use gdts::Output;
use rayon::prelude::*;

use super::{Outcome, Place};
use crate::failure::Result;
use crate::terminal::{self, count};
use crate::workspace::{Purpose, Workspace};

pub fn run(place: &Place) -> Result<Outcome> {
    refresh(&place.workspace()?)
}

pub fn refresh(workspace: &Workspace) -> Result<Outcome> {
    let _lock = workspace.lock()?;
    let written = update(workspace, &workspace.read(Purpose::Building)?.project.typings())?;
    terminal::say(&format!(
        "Wrote {} in {}/.",
        count(written, "file"),
        workspace.shown(workspace.layout().typings_dir())
    ));
    Ok(Outcome::Success)
}

/// Returns how many files changed.
pub fn update(workspace: &Workspace, typings: &[Output]) -> Result<usize> {
    typings.iter().for_each(|output| workspace.report(&output.diagnostics));
    write(workspace, typings)
}

/// The same, without their diagnostics.
pub fn write(workspace: &Workspace, typings: &[Output]) -> Result<usize> {
    let update = |output: &Output| {
        workspace.update(&output.path, output.text.as_deref().unwrap_or_default().as_bytes())
    };
    typings.par_iter().map(|output| update(output).map(usize::from)).sum()
}
