//! The generated scripts on the disk: whose each one is, and what may become of it.

pub mod bases;
pub mod originals;
pub mod orphans;

use gdts::{Output, header};
use rayon::prelude::*;

use crate::failure::Result;
use crate::workspace::{Contents, Workspace};
use originals::Originals;

pub const BACKUPS: &str = "originals";

/// What stands where an output belongs.
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// The file has an error, so whatever is there stays.
    Unbuilt,
    Current,
    Missing,
    /// An earlier output, as it was written.
    Outdated,
    /// A script that gdts did not write, and that the TypeScript holds all of.
    Original,
    /// It has changed since it was generated or migrated.
    Edited,
    /// Nothing says that the TypeScript came from it, and it is another program.
    Foreign,
    /// A link leads out of the folder for scripts.
    Linked,
}

impl State {
    /// Why a build leaves the script alone, and the way out.
    pub fn refusal(self) -> Option<(&'static str, &'static str)> {
        const PULL: &str =
            "`gdts pull` brings its changes to the TypeScript; `gdts build --force` replaces it";
        match self {
            Self::Edited => Some(("was edited by hand", PULL)),
            Self::Foreign => {
                Some(("was not written by gdts, and differs from its TypeScript", PULL))
            }
            Self::Linked => Some((
                "is behind a link that leads out of its folder",
                "remove the link, or move the TypeScript",
            )),
            _ => None,
        }
    }
}

pub fn states(
    workspace: &Workspace,
    contents: &Contents,
    originals: &Originals,
    outputs: &[Output],
) -> Result<Vec<State>> {
    let mut states: Vec<_> = outputs
        .par_iter()
        .map(|output| state(workspace, originals, output))
        .collect::<Result<_>>()?;
    let (foreign, suspects): (Vec<_>, Vec<_>) =
        states.iter_mut().zip(outputs).filter(|(state, _)| **state == State::Foreign).unzip();
    if !suspects.is_empty() {
        for (state, is_equivalent) in
            foreign.into_iter().zip(contents.project.are_equivalent(&suspects))
        {
            if is_equivalent {
                *state = State::Original;
            }
        }
    }
    Ok(states)
}

/// Says `Foreign` without looking at the program.
pub fn state(workspace: &Workspace, originals: &Originals, output: &Output) -> Result<State> {
    let Some(text) = &output.text else { return Ok(State::Unbuilt) };
    let old = workspace.existing_text(&output.path)?;
    let recorded = originals.checksum(&output.path);
    Ok(match old {
        Some(old) if old.trim_start_matches('\u{feff}').lines().eq(text.lines()) => State::Current,
        _ if workspace.confined(&output.path).is_err() => State::Linked,
        None => State::Missing,
        Some(old) if header::is_pristine(&old) => State::Outdated,
        Some(old)
            if [recorded, Some(header::checksum(text))].contains(&Some(header::checksum(&old))) =>
        {
            State::Original
        }
        Some(old) if recorded.or(header::stated_checksum(&old)).is_some() => State::Edited,
        Some(_) if workspace.folder.is_tstogd() => State::Original,
        Some(_) => State::Foreign,
    })
}

/// Copies a script before it is replaced, and never over an earlier copy. Returns the copy's path.
pub fn back_up(workspace: &Workspace, script: &str) -> Result<String> {
    let bytes = workspace.existing(script)?.unwrap_or_default();
    let first = workspace.private(&format!("{BACKUPS}/{script}"));
    let (mut path, mut number) = (first.clone(), 1);
    while workspace.existing(&path)?.is_some_and(|earlier| earlier != bytes) {
        number += 1;
        path = format!("{first}.{number}");
    }
    workspace.update(&path, &bytes).map(|_| path)
}
