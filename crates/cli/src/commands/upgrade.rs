//! `gdts upgrade`.

use gdts::Dialect;

use super::{Outcome, Place};
use crate::failure::{Failure, Result};
use crate::outputs;
use crate::terminal::{self, count};
use crate::workspace::{CONFIGURATION, Purpose, Workspace};

/// A file, with the text that it had when it was read and the text that it gets.
struct Change<'a> {
    path: &'a str,
    old: Option<&'a str>,
    new: &'a str,
}

pub fn run(place: &Place) -> Result<Outcome> {
    let workspace = place.workspace()?;
    if workspace.folder.is_tstogd() {
        let reason = "a tstogd.json cannot name a dialect; give the project a gdts.json first";
        return Err(Failure::Misuse(reason.to_owned()));
    }
    let _lock = workspace.lock()?;
    let stored = workspace.existing_text(CONFIGURATION)?;
    let mut contents = workspace.read(Purpose::Building)?;
    let mut configuration = contents.project.configuration();
    if configuration.dialect == Dialect::Modern {
        terminal::say("The project is already in the modern dialect.");
        return Ok(Outcome::Success);
    }
    let unread = workspace.report_unread(&contents, |path| path.ends_with(".ts"));
    let upgraded = contents.project.upgrade();
    let Some(files) = upgraded.outputs.filter(|_| unread == 0) else {
        workspace.report(&upgraded.diagnostics);
        terminal::say("Nothing was changed. Mend the errors, and run `gdts upgrade` again.");
        return Ok(Outcome::InputErrors);
    };

    configuration.dialect = Dialect::Modern;
    let keyed = match &stored {
        None => configuration.to_json(),
        Some(stored) => crate::workspace::in_modern(stored, &configuration).ok_or_else(|| {
            Failure::Misuse("cannot set `dialect` in gdts.json; remove that key".to_owned())
        })?,
    };
    // The key goes first: after a kill, classic text builds with it, and a `break` does not without.
    let mut changes = vec![Change { path: CONFIGURATION, old: stored.as_deref(), new: &keyed }];
    for file in &files {
        let (path, new) = (file.path.as_str(), file.text.as_deref().unwrap_or_default());
        changes.push(Change { path, old: contents.project.text(path), new });
    }
    apply(&workspace, &changes)?;

    contents.project.configure(&configuration)?;
    files.iter().try_for_each(|file| contents.project.add_output(file))?;
    super::typings::update(&workspace, &contents.project.typings())?;
    workspace.report(&upgraded.diagnostics);
    terminal::say(&format!(
        "The project is now in the modern dialect, and builds to the same program. Changed {} of TypeScript.",
        count(files.len(), "file")
    ));
    terminal::say(&format!("Next: run `{}`.", super::build::command_line(&workspace)));
    Ok(Outcome::Success)
}

/// Makes every change, or takes back those that it has made.
fn apply(workspace: &Workspace, changes: &[Change]) -> Result<()> {
    for (position, change) in changes.iter().enumerate() {
        let Err(failure) = make(workspace, change) else { continue };
        for Change { path, old, new } in changes[..position].iter().rev() {
            match old {
                Some(old) => _ = workspace.replace(path, Some(new.as_bytes()), old.as_bytes())?,
                None => workspace.remove(path)?,
            }
        }
        return Err(failure);
    }
    Ok(())
}

fn make(workspace: &Workspace, &Change { path, old, new }: &Change) -> Result<()> {
    let old = old.map(str::as_bytes);
    if let Some(old) = old.filter(|_| path != CONFIGURATION) {
        outputs::back_up(workspace, path, old)?;
    }
    if workspace.replace(path, old, new.as_bytes())? {
        return Ok(());
    }
    let shown = workspace.shown(path);
    Err(Failure::Misuse(format!("{shown} was saved during the upgrade; run `gdts upgrade` again")))
}
