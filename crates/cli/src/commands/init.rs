//! `gdts init`.

use super::{Outcome, Place};
use crate::failure::Result;
use crate::terminal;
use crate::workspace::Purpose;

pub fn run(place: &Place) -> Result<Outcome> {
    let workspace = place.workspace()?;
    let _lock = workspace.lock()?;
    let contents = workspace.read(Purpose::Migrating)?;
    let written: Vec<_> =
        workspace.set_up(&contents)?.iter().map(|path| workspace.shown(path)).collect();
    super::typings::update(&workspace, &contents.project.typings())?;
    if written.is_empty() {
        terminal::say("The project is already set up.");
    }
    terminal::list("Wrote:", &written);
    let folder = workspace.shown(workspace.layout().ts_dir());
    terminal::say(&format!(
        "Next: write classes in {folder}/, then run `{}`.",
        super::build::command_line(&workspace)
    ));
    Ok(Outcome::Success)
}
