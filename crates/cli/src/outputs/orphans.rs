//! Generated scripts whose TypeScript is gone. One that was renamed takes its uid along, so that
//! scenes still find it. Any other goes to `.gdts/removed/`, from where its uid can come back.

use std::path::Path;

use gdts::{Output, header};
use similar::TextDiff;

use crate::failure::Result;
use crate::terminal;
use crate::workspace::{Contents, Workspace};

/// Below this share of equal lines, a script of another name is another script.
const LIKENESS: f32 = 0.7;

pub struct Orphan {
    pub script: String,
    pub text: String,
}

/// With those whose TypeScript has lost its class. `outputs` are those of the whole project.
pub fn find(workspace: &Workspace, contents: &Contents, outputs: &[Output]) -> Result<Vec<Orphan>> {
    let layout = workspace.layout();
    let has_output =
        |script: &String| outputs.binary_search_by(|output| output.path.cmp(script)).is_ok();
    let mut orphans = Vec::new();
    for (script, _) in
        contents.code.iter().filter(|(script, stated)| stated.is_some() && !has_output(script))
    {
        let Some(twin) = layout.typescript_path(script) else { continue };
        let is_classless = contents.code.contains_key(&twin)
            && !contents.undecodable.contains(&twin)
            && ![script, &twin].iter().any(|path| layout.is_excluded(path));
        let is_candidate = (is_classless || contents.orphans.contains(script))
            && workspace.confined(script).is_ok();
        if let Some(text) = workspace
            .existing_text(script)?
            .filter(|text| is_candidate && header::names(text, &twin))
        {
            orphans.push(Orphan { script: script.clone(), text });
        }
    }
    Ok(orphans)
}

fn uid(script: &str) -> String {
    format!("{script}.uid")
}

fn removed(workspace: &Workspace, path: &str) -> String {
    workspace.private(&format!("removed/{path}"))
}

fn likeness(orphan: &Orphan, output: &Output) -> f32 {
    let [old, new] = [Some(&orphan.text), output.text.as_ref()]
        .map(|text| header::strip(text.map_or("", String::as_str)).replace('\r', ""));
    let class_name =
        |text: &str| text.lines().find(|line| line.starts_with("class_name ")).map(str::to_owned);
    let is_same_class = class_name(&old).is_some_and(|name| Some(name) == class_name(&new));
    let is_same_file = Path::new(&orphan.script).file_name() == Path::new(&output.path).file_name();
    let code = |text: &str| -> String {
        text.split_inclusive('\n')
            .filter(|line| !line.trim().is_empty() && !line.starts_with("class_name "))
            .collect()
    };
    TextDiff::from_lines(code(&old), code(&new)).ratio()
        + f32::from(u8::from(is_same_class))
        + 0.4 * f32::from(u8::from(is_same_file))
}

/// The one position with the highest score, if that is high enough.
fn best(scores: impl Iterator<Item = f32> + Clone) -> Option<usize> {
    let highest = scores.clone().fold(LIKENESS, f32::max);
    let mut winners = scores.enumerate().filter(|(_, score)| *score >= highest);
    winners.next().filter(|_| winners.next().is_none()).map(|(position, _)| position)
}

/// Runs before the outputs are written, since two names that differ in case can be one file.
pub fn settle(workspace: &Workspace, contents: &Contents, outputs: &[Output]) -> Result<()> {
    let (orphans, edited): (Vec<_>, Vec<_>) = find(workspace, contents, outputs)?
        .into_iter()
        .partition(|orphan| header::is_pristine(&orphan.text));
    for Orphan { script, .. } in edited {
        terminal::warning(&format!(
            "{} has lost its TypeScript, and stays because it was edited; delete it, or only its first line",
            workspace.shown(&script)
        ));
    }
    let is_new = |output: &&Output| {
        !contents.code.contains_key(&output.path) && workspace.confined(&output.path).is_ok()
    };
    let new: Vec<_> = outputs.iter().filter(is_new).collect();
    let exists = |path: &str| workspace.root().join(path).is_file();
    let scores: Vec<Vec<_>> = orphans
        .iter()
        .map(|orphan| new.iter().map(|output| likeness(orphan, output)).collect())
        .collect();
    for (position, Orphan { script, .. }) in orphans.iter().enumerate() {
        let heir = best(scores[position].iter().copied())
            .filter(|heir| best(scores.iter().map(|row| row[*heir])) == Some(position));
        let target = match heir {
            Some(heir) => new[heir].path.clone(),
            // A new file with an error may be this one, renamed.
            None if new.iter().any(|output| output.text.is_none()) => continue,
            None => removed(workspace, script),
        };
        // The uid goes first: a run that is cut short in between is finished by the next.
        if exists(&uid(script)) {
            let is_taken =
                heir.is_some() && exists(&uid(&target)) && !target.eq_ignore_ascii_case(script);
            workspace.rename(
                &uid(script),
                &uid(&if is_taken { removed(workspace, script) } else { target.clone() }),
            )?;
        }
        workspace.rename(script, &target)?;
        terminal::say(&match heir {
            Some(_) => {
                format!("Moved {} to {}.", workspace.shown(script), workspace.shown(&target))
            }
            None => format!("Removed {}, whose TypeScript is gone.", workspace.shown(script)),
        });
    }
    for output in new.iter().filter(|output| output.text.is_some() && !exists(&uid(&output.path))) {
        let kept = removed(workspace, &uid(&output.path));
        if workspace
            .existing_text(&kept)?
            .is_some_and(|kept| !contents.uids.values().any(|used| used == kept.trim()))
        {
            workspace.rename(&kept, &uid(&output.path))?;
        }
    }
    Ok(())
}
