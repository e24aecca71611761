//! `gdts init`.

use super::{Outcome, Place};
use crate::failure::Result;
use crate::workspace::Purpose;
use crate::{plugin, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Place,
    /// Also install or update the plugin for Godot's editor, which builds before Play
    #[arg(long)]
    plugin: bool,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let workspace = arguments.place.workspace()?;
    let _lock = workspace.lock()?;
    let contents = workspace.read(Purpose::Migrating)?;
    let mut written = workspace.set_up(&contents)?;
    if arguments.plugin {
        written.extend(plugin::install(&workspace)?);
    }
    let written: Vec<_> = written.iter().map(|path| workspace.shown(path)).collect();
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
