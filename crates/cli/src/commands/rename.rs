//! `gdts rename`.

use std::path::PathBuf;

use gdts::Replacement;

use super::Outcome;
use super::build::{self, Choices};
use crate::failure::{Failure, Result};
use crate::outputs::BACKUPS;
use crate::outputs::transaction::Transaction;
use crate::terminal::{self, count};
use crate::workspace::{Purpose, Workspace};

#[derive(clap::Args)]
pub struct Arguments {
    /// The TypeScript file or the script, in which the member has its new name already
    file: PathBuf,
    /// The name that scenes and resources still have
    old: String,
    /// The name of the method, the signal or the exported property now
    new: String,
    /// Only say what would change
    #[arg(long)]
    dry_run: bool,
}

pub fn run(Arguments { file, old, new, dry_run }: &Arguments) -> Result<Outcome> {
    let workspace = Workspace::find(file)?;
    let path = workspace.inside(file)?;
    let lock = (!dry_run).then(|| workspace.lock()).transpose()?;
    let project = workspace.read(Purpose::Building)?.project;
    let edits = match project.snapshot().rename_in_scenes(&path, old, new) {
        Ok(edits) => edits,
        Err(refusal) => {
            terminal::error(&refusal.to_string());
            return Ok(Outcome::InputErrors);
        }
    };
    if edits.is_empty() {
        terminal::say(&format!("No scene or resource has `{old}` for this script."));
        return Ok(Outcome::Success);
    }

    let (mut transaction, mut changed) = (Transaction::new(&workspace), Vec::new());
    for edits in edits.chunk_by(|one, other| one.location.path == other.location.path) {
        let scene = &edits[0].location.path;
        let before = workspace.existing_text(scene)?.unwrap_or_default();
        let after = edited(&before, edits, old).ok_or_else(|| {
            Failure::Misuse(format!(
                "{} was saved meanwhile, so nothing is changed; try again",
                workspace.shown(scene)
            ))
        })?;
        if !dry_run {
            transaction.replace(scene, before.as_bytes(), after.as_bytes())?;
        }
        changed.push(workspace.shown(scene));
    }
    transaction.commit();
    let (verb, places) =
        (if *dry_run { "Would rename" } else { "Renamed" }, count(edits.len(), "place"));
    terminal::list(&format!("{verb} `{old}` to `{new}` at {places}, in:"), &changed);
    if *dry_run {
        return Ok(Outcome::Success);
    }
    terminal::say(&format!(
        "Kept a copy of each in {}/.",
        workspace.shown(&workspace.private(BACKUPS))
    ));
    drop(lock);

    // Godot drops a stored value that the script on the disk does not export.
    let twin = workspace.layout().typescript_path(&path);
    let is_built = path.ends_with(".ts") || twin.is_some_and(|twin| project.text(&twin).is_some());
    if is_built { build::build(&workspace, &Choices::default()) } else { Ok(Outcome::Success) }
}

/// `None` if the text does not have the old name at each place.
fn edited(text: &str, edits: &[Replacement], old: &str) -> Option<String> {
    let mark = text.len() - text.trim_start_matches('\u{feff}').len();
    let (mut result, mut done) = (String::new(), 0);
    for edit in edits {
        let (start, end) = (mark + edit.location.range.start, mark + edit.location.range.end);
        text.get(start..end).filter(|name| name.trim_matches('"') == old.trim_end_matches('$'))?;
        result.extend([text.get(done..start)?, &edit.text]);
        done = end;
    }
    Some(result + &text[done..])
}
