//! Lets scenes and resources follow a member that a script has renamed.

use gdts_project::tstogd;
use gdts_wiring::Refusal;

use super::places::Places;
use super::{Replacement, wiring};
use crate::Snapshot;
use crate::analysis::Analysis;

/// Why scenes cannot follow a renamed member. Its text gives the reason and the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RenameError(String);

impl Snapshot {
    /// The edits of scenes and resources, now that the method, signal or property `old` of the
    /// source at `path` is called `new`. They are in the order of the files, and of each file.
    ///
    /// ```
    /// let scene = "[gd_scene]\n[ext_resource path=\"res://door.gd\" id=\"1\"]\n\
    ///     [node name=\"Door\" type=\"Node\"]\nscript = ExtResource(\"1\")\nshut = true\n";
    /// let mut project = gdts::Project::new();
    /// project.add("door.tscn", scene)?;
    /// project.add("ts/door.ts", "export class Door extends Node {\n  @exports locked = false;\n}\n")?;
    ///
    /// let edits = project.snapshot().rename_in_scenes("ts/door.ts", "shut", "locked")?;
    /// assert_eq!((&scene[edits[0].location.range.clone()], &*edits[0].text), ("shut", "locked"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rename_in_scenes(
        &self,
        path: &str,
        old: &str,
        new: &str,
    ) -> Result<Vec<Replacement>, RenameError> {
        let answer = self.ask(|analysis| Some(rename(analysis, path, old, new)));
        answer.unwrap_or(Ok(Vec::new())).map_err(RenameError)
    }
}

fn rename(
    analysis: &Analysis,
    path: &str,
    old: &str,
    new: &str,
) -> Result<Vec<Replacement>, String> {
    let file = analysis.scripts().program.file_at(path);
    let file = file.ok_or_else(|| format!("{path} is no script of the project"))?;
    let path = analysis.store.sources[file].path();
    let [old, new] = [old, new].map(gdts_core_ir::names::unescape);
    let edits = wiring(analysis).renaming(file, old, new).map_err(|refusal| match refusal {
        Refusal::Unreadable => format!("{path}, or a script that it extends, has an error; mend that first"),
        Refusal::NoNewMember => {
            format!("{path} has no method, signal or property `{new}`; rename `{old}` there first")
        }
        Refusal::OldMemberStays => format!("{path} still has `{old}`; rename it there first"),
        Refusal::NotExported => format!("`{new}` is not exported, so scenes cannot store it; export it first"),
        Refusal::StoresBoth(scene) => format!("{scene} stores both `{old}` and `{new}`; remove one of them"),
        Refusal::Shared(scene) => {
            format!("a track in {scene} also serves a script that still has `{old}`; rename it there too")
        }
        Refusal::Damaged(scene) => format!("{scene} has `{old}` and is damaged, as by a merge; mend it first"),
    })?;
    let places = Places::new(analysis);
    let own = edits.into_iter().filter(|(site, _)| !tstogd::is_shared(&site.path));
    Ok(own.map(|(site, text)| Replacement { location: places.of(&site), text }).collect())
}
