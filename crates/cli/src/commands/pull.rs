//! `gdts pull`.

use gdts::{Conflict, Output, Pulled, Snapshot, header};

use super::{Outcome, Place, build};
use crate::failure::Result;
use crate::outputs::originals::Originals;
use crate::outputs::{self, Found, State, bases, merges, settling};
use crate::terminal;
use crate::workspace::Workspace;

pub fn run(place: &Place) -> Result<Outcome> {
    let workspace = place.workspace()?;
    let _lock = workspace.lock()?;
    let mut snapshot = Snapshot::default();
    let (mut contents, outputs) = settling::settled(&workspace, &mut snapshot, &[])?;
    let (originals, read) = (Originals::read(&workspace)?, contents.project.clone());
    let states = outputs::states(&workspace, &contents, &originals, &outputs)?;

    let (mut edited, mut failed) = (Vec::new(), 0);
    for (output, Found { state, .. }) in outputs.iter().zip(states) {
        let script = read.text(&output.path).unwrap_or_default();
        let checksum = originals.checksum(&output.path).or(header::stated_checksum(script));
        let is_edited = checksum.is_some_and(|checksum| checksum != header::checksum(script));
        if !(state.may_hold_edits() || state == State::Unbuilt && is_edited) {
            continue;
        }
        if contents.undecodable.contains(&output.path) {
            failed += workspace.report_unread(&contents, |path| path == output.path);
        } else if state == State::Unbuilt && merges::sides(script).is_some() {
            workspace.report(&output.diagnostics);
            let (source, build) =
                (workspace.shown(&output.source), build::command_line(&workspace));
            terminal::say(&format!("Finish the merge in {source} first, then run `{build}`."));
            failed += 1;
        } else if resolve(&workspace, &mut contents.project, &output.path)? {
            edited.push((output, base(&workspace, &contents.project, output, checksum)?));
        } else {
            failed += 1;
        }
    }
    let scripts: Vec<_> =
        edited.iter().map(|(output, base)| (output.path.as_str(), base.as_deref())).collect();
    let mut pulled = Vec::new();
    for ((output, base), result) in edited.iter().zip(contents.project.pull_all(&scripts)) {
        if write(&workspace, &mut contents.project, output, result, base.is_some())? {
            pulled.push(*output);
        } else {
            failed += 1;
        }
    }
    if pulled.is_empty() && failed == 0 {
        terminal::say("No script has been edited, so there is nothing to pull.");
    }
    // A script that was saved again in the meantime has edits that are not pulled.
    pulled.retain(|Output { path, .. }| {
        workspace.existing_text(path).is_ok_and(|now| now.as_deref() == read.text(path))
    });
    if !pulled.is_empty() {
        let (sources, scripts): (Vec<_>, Vec<_>) =
            pulled.iter().map(|output| (output.source.clone(), output.path.clone())).unzip();
        snapshot.update(&contents.project);
        let outputs = snapshot.build_where(|source| super::is_named(source, &sources));
        let choices = build::Choices { forced: &scripts, ..build::Choices::default() };
        let outcome = build::publish(&workspace, &contents, &snapshot, &outputs, &choices)?;
        failed += usize::from(outcome != Outcome::Success);
    }
    Ok(Outcome::of(failed))
}

/// Takes a merge's conflict out of a script's header. Returns whether no other conflict is left.
fn resolve(workspace: &Workspace, project: &mut gdts::Project, script: &str) -> Result<bool> {
    let Some([ours, theirs]) = project.text(script).and_then(merges::sides) else {
        return Ok(true);
    };
    let [one, other] = [&ours, &theirs].map(|side| header::checksum(&header::restored(side)));
    if one == other {
        project.add(script, &ours)?;
    } else {
        terminal::error(&format!(
            "{} has a merge conflict below its header: resolve it and pull again, or run `{} --force` if the TypeScript has all that you want",
            workspace.shown(script),
            build::command_line(workspace)
        ));
    }
    Ok(one == other)
}

/// The script as it was before the edits.
fn base(
    workspace: &Workspace,
    project: &gdts::Project,
    output: &Output,
    checksum: Option<u32>,
) -> Result<Option<String>> {
    let Some(checksum) = checksum else { return Ok(None) };
    let edited = project.text(&output.path).unwrap_or_default();
    bases::find(
        workspace,
        &output.path,
        checksum,
        edited,
        output.text.as_deref().unwrap_or_default(),
    )
}

/// Returns whether the TypeScript now has every edit.
fn write(
    workspace: &Workspace,
    project: &mut gdts::Project,
    output: &Output,
    pulled: Pulled,
    has_base: bool,
) -> Result<bool> {
    let (script, typescript) = (workspace.shown(&output.path), workspace.shown(&output.source));
    workspace.report(&pulled.diagnostics);
    let Some(text) = pulled.text else {
        terminal::say(&format!("Nothing was pulled from {script}."));
        return Ok(false);
    };
    let old = project.text(&pulled.path).unwrap_or_default();
    if old != text {
        outputs::back_up(workspace, &pulled.path, old.as_bytes())?;
        if !workspace.replace(&pulled.path, Some(old.as_bytes()), text.as_bytes())? {
            terminal::error(&format!(
                "{typescript} was saved during the pull; run `gdts pull` again"
            ));
            return Ok(false);
        }
    }
    project.add(&pulled.path, &text)?;

    if !has_base {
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
