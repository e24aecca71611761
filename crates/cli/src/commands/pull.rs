//! `gdts pull`.

use gdts::{Conflict, Output, header};

use super::{Outcome, Place, build};
use crate::failure::Result;
use crate::outputs::originals::Originals;
use crate::outputs::{self, State, bases};
use crate::terminal;
use crate::workspace::{Purpose, Workspace};

pub fn run(place: &Place) -> Result<Outcome> {
    let workspace = place.workspace()?;
    let _lock = workspace.lock()?;
    let mut contents = workspace.read(Purpose::Building)?;
    let (originals, outputs) = (Originals::read(&workspace)?, contents.project.build());
    let states = outputs::states(&workspace, &contents, &originals, &outputs)?;

    let (mut sources, mut scripts, mut failed) = (Vec::new(), Vec::new(), 0);
    for (output, state) in outputs.iter().zip(states) {
        let script = contents.project.text(&output.path).unwrap_or_default();
        let checksum = originals.checksum(&output.path).or(header::stated_checksum(script));
        let is_edited = checksum.is_some_and(|checksum| checksum != header::checksum(script));
        if !(matches!(state, State::Edited | State::Foreign)
            || state == State::Unbuilt && is_edited)
        {
            continue;
        }
        if contents.undecodable.contains(&output.path) {
            failed += workspace.report_unread(&contents, |path| path == output.path);
        } else if pull(&workspace, &mut contents.project, output, checksum)? {
            sources.push(output.source.clone());
            scripts.push(output.path.clone());
        } else {
            failed += 1;
        }
    }
    if scripts.is_empty() && failed == 0 {
        terminal::say("No script has been edited, so there is nothing to pull.");
    }
    // A script that was saved again in the meantime has edits that are not pulled.
    scripts.retain(|script| {
        workspace
            .existing_text(script)
            .is_ok_and(|now| now.as_deref() == contents.project.text(script))
    });
    if !scripts.is_empty() {
        let choices = build::Choices { named: &sources, forced: &scripts, written: 0 };
        let outcome =
            build::publish(&workspace, &contents, &contents.project.snapshot(), &choices)?;
        failed += usize::from(outcome != Outcome::Success);
    }
    Ok(Outcome::of(failed))
}

/// Returns whether the TypeScript now has every edit.
fn pull(
    workspace: &Workspace,
    project: &mut gdts::Project,
    output: &Output,
    checksum: Option<u32>,
) -> Result<bool> {
    let (script, typescript) = (workspace.shown(&output.path), workspace.shown(&output.source));
    let (edited, built) = (
        project.text(&output.path).unwrap_or_default(),
        output.text.as_deref().unwrap_or_default(),
    );
    let base = checksum
        .map(|checksum| bases::find(workspace, &output.path, checksum, edited, built))
        .transpose()?
        .flatten();
    let pulled = project.pull(&output.path, base.as_deref());
    workspace.report(&pulled.diagnostics);
    let Some(text) = pulled.text else {
        terminal::say(&format!("Nothing was pulled from {script}."));
        return Ok(false);
    };
    if workspace.existing_text(&pulled.path)?.as_deref() != project.text(&pulled.path) {
        terminal::error(&format!("{typescript} was saved during the pull; run `gdts pull` again"));
        return Ok(false);
    }
    workspace.update(&pulled.path, text.as_bytes())?;
    project.add(&pulled.path, &text)?;

    if base.is_none() {
        terminal::warning(&format!(
            "the earlier text of {script} is not known, so no member is removed, and each that differs is a conflict"
        ));
    }
    if !pulled.members.is_empty() {
        terminal::say(&format!("Pulled into {typescript}: {}.", pulled.members.join(", ")));
    }
    for Conflict { member, diff, .. } in &pulled.conflicts {
        terminal::error(&format!(
            "conflict: `{member}` has changed in both {typescript} and {script}"
        ));
        let diff = format!("--- {typescript}, as GDScript\n+++ {script}\n{diff}");
        terminal::say(&(terminal::painted_diff(&diff).collect::<Vec<_>>().join("\n") + "\n"));
    }
    if !pulled.conflicts.is_empty() {
        terminal::say(&format!(
            "{script} is as it was. Put what you want of it in the TypeScript, then run `{} --force`.",
            build::command_line(workspace)
        ));
    }
    Ok(pulled.conflicts.is_empty())
}
