//! The generated scripts on the disk: whose each one is, and what may become of it.

pub mod bases;
pub mod likeness;
pub mod merges;
pub mod moves;
pub mod originals;
pub mod settling;
pub mod transaction;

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
    /// A merge of two outputs, with conflict markers and no edit.
    Merged,
    /// It has conflict markers, and text that may be an edit.
    Conflicted,
    /// It was saved after the build had looked at it.
    Saved,
    /// It has changed since it was generated or migrated.
    Edited,
    /// Nothing says that the TypeScript came from it, and it is another program.
    Foreign,
    /// A link leads out of the folder for scripts.
    Linked,
    /// A link leads to another script of the project.
    Alias,
}

impl State {
    /// Whether only `pull` or `--force` leads on.
    pub fn may_hold_edits(self) -> bool {
        matches!(self, Self::Edited | Self::Foreign | Self::Conflicted)
    }

    /// Why a build leaves the script alone, and the way out.
    pub fn refusal(self) -> Option<(&'static str, &'static str)> {
        const PULL: &str =
            "`gdts pull` brings its changes to the TypeScript; `gdts build --force` replaces it";
        match self {
            Self::Edited => Some(("was edited by hand", PULL)),
            Self::Saved => Some(("was saved during the build", PULL)),
            Self::Conflicted => Some((
                "has a merge conflict, and text that its TypeScript does not give",
                "resolve any conflict below the header, and `gdts pull` brings the edits to the TypeScript; `gdts build --force` replaces it",
            )),
            Self::Alias => Some((
                "is another script of the project, seen through a link",
                "remove the link, or delete this TypeScript",
            )),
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

/// A state, and the bytes that it was told from. A write replaces only those.
pub struct Found {
    pub state: State,
    pub bytes: Option<Vec<u8>>,
}

pub fn states(
    workspace: &Workspace,
    contents: &Contents,
    originals: &Originals,
    outputs: &[Output],
) -> Result<Vec<Found>> {
    let look = |output: &Output| match contents.aliases.contains(&output.path) {
        true => Ok(Found { state: State::Alias, bytes: None }),
        false => look(workspace, originals, output),
    };
    let mut all: Vec<_> = outputs.par_iter().map(look).collect::<Result<_>>()?;
    let is_suspect = |(found, output): &(&mut Found, &Output)| {
        found.state == State::Foreign
            && found.bytes.as_deref() == contents.project.text(&output.path).map(str::as_bytes)
    };
    let (foreign, suspects): (Vec<_>, Vec<_>) =
        all.iter_mut().zip(outputs).filter(is_suspect).unzip();
    if !suspects.is_empty() {
        for (found, is_equivalent) in
            foreign.into_iter().zip(contents.project.are_equivalent(&suspects))
        {
            if is_equivalent {
                found.state = State::Original;
            }
        }
    }
    Ok(all)
}

/// Says `Foreign` without looking at the program.
pub fn look(workspace: &Workspace, originals: &Originals, output: &Output) -> Result<Found> {
    let Some(text) = &output.text else { return Ok(Found { state: State::Unbuilt, bytes: None }) };
    let bytes = workspace.existing(&output.path)?;
    let recorded = originals.checksum(&output.path);
    let is_held = |old: &str| {
        [recorded, Some(header::checksum(text))]
            .contains(&Some(header::checksum(&header::restored(old))))
    };
    let state = match bytes.as_deref().map(String::from_utf8_lossy) {
        Some(old) if old.trim_start_matches('\u{feff}').lines().eq(text.lines()) => State::Current,
        _ if workspace.confined(&output.path).is_err() => State::Linked,
        None => State::Missing,
        Some(old) if header::is_pristine(&old) => State::Outdated,
        Some(old) if is_held(&old) => State::Original,
        Some(old) => match merges::sides(&old) {
            Some(sides) if merges::is_all_generated(workspace, &output.path, &sides, text) => {
                State::Merged
            }
            Some(_) => State::Conflicted,
            None if recorded.or(header::stated_checksum(&old)).is_some() => State::Edited,
            None if workspace.folder.is_tstogd() => State::Original,
            None => State::Foreign,
        },
    };
    Ok(Found { state, bytes })
}

/// Keeps the bytes of a file that will be replaced, and never over an earlier copy.
/// Returns the copy's path.
pub fn back_up(workspace: &Workspace, file: &str, bytes: &[u8]) -> Result<String> {
    let first = workspace.private(&format!("{BACKUPS}/{file}"));
    let (mut path, mut number) = (first.clone(), 1);
    while workspace.existing(&path)?.is_some_and(|earlier| earlier != bytes) {
        number += 1;
        path = format!("{first}.{number}");
    }
    workspace.update(&path, bytes).map(|_| path)
}

/// The same, for a file as it is now.
pub fn back_up_file(workspace: &Workspace, file: &str) -> Result<String> {
    back_up(workspace, file, &workspace.existing(file)?.unwrap_or_default())
}
