//! `gdts upgrade`.

use gdts::Dialect;

use super::{Outcome, Place};
use crate::failure::{Failure, Result};
use crate::outputs::transaction::Transaction;
use crate::terminal::{self, count};
use crate::workspace::{CONFIGURATION, Purpose};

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
    let mut transaction = Transaction::new(&workspace);
    transaction.put(CONFIGURATION, stored.as_deref().map(str::as_bytes), keyed.as_bytes())?;
    for file in &files {
        let [old, new] = [contents.project.text(&file.path), file.text.as_deref()];
        let [old, new] = [old, new].map(|text| text.unwrap_or_default().as_bytes());
        transaction.replace(&file.path, old, new)?;
    }
    transaction.commit();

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
