//! Works out which files must follow one that was moved or deleted. It changes nothing.
//!
//! A script's header, or else its record, says which TypeScript it came from. If that is not its
//! twin, the script was moved. If it is gone, the TypeScript was moved or deleted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use gdts::{Output, Snapshot, header};

use super::likeness::{self, Features};
use super::originals::Originals;
use crate::failure::Result;
use crate::workspace::{Contents, Workspace};

/// One of a pair of twins has moved, and the other must follow.
pub struct Move {
    pub old_script: String,
    pub old_source: String,
    pub script: String,
    pub source: String,
}

/// A script that stays where it is, and that no build updates.
pub struct Stray {
    pub script: String,
    pub reason: String,
    pub hint: &'static str,
}

#[derive(Default)]
pub struct Plan {
    /// The script has moved, as in Godot's file dock.
    pub sources: Vec<Move>,
    /// The TypeScript has moved.
    pub scripts: Vec<Move>,
    /// Both have, so only the uid may be behind.
    pub both: Vec<Move>,
    /// Unedited outputs whose TypeScript is gone.
    pub removed: Vec<String>,
    pub strays: Vec<Stray>,
}

const DISOWN: &str = "delete it, or only its first line";

pub fn uid(script: &str) -> String {
    format!("{script}.uid")
}

/// Where a script or a uid is kept once its TypeScript is deleted.
pub fn removed(workspace: &Workspace, path: &str) -> String {
    workspace.private(&format!("removed/{path}"))
}

struct Planner<'a> {
    workspace: &'a Workspace,
    contents: &'a Contents,
    originals: &'a Originals,
    /// The source of each script whose twin is another file.
    displaced: BTreeMap<&'a str, String>,
    plan: Plan,
}

/// With the outputs of the `whole` project, the plan also has the scripts to remove.
pub fn plan(
    workspace: &Workspace,
    contents: &Contents,
    originals: &Originals,
    snapshot: &Snapshot,
    whole: Option<&[Output]>,
) -> Result<Plan> {
    let mut planner = Planner::new(workspace, contents, originals);
    planner.follow_scripts();
    planner.follow_sources(snapshot, whole)?;
    Ok(planner.plan)
}

/// Only the scripts that have moved, and whose TypeScript has yet to follow.
pub fn of_scripts(workspace: &Workspace, contents: &Contents, originals: &Originals) -> Vec<Move> {
    let mut planner = Planner::new(workspace, contents, originals);
    planner.follow_scripts();
    planner.plan.sources
}

impl<'a> Planner<'a> {
    fn new(workspace: &'a Workspace, contents: &'a Contents, originals: &'a Originals) -> Self {
        let (displaced, plan) = Default::default();
        let mut planner = Self { workspace, contents, originals, displaced, plan };
        let vanished = originals.checksums().filter(|(script, _)| !planner.has(script));
        let mut vanished: Vec<_> = vanished.collect();
        vanished.retain(|(script, _)| !workspace.root().join(uid(script)).exists());
        for script in contents.scripts().filter(|script| !contents.aliases.contains(*script)) {
            let (text, twin) =
                (contents.project.text(script).unwrap_or_default(), planner.twin(script));
            let source = match header::source(text) {
                Some(_) if twin.as_ref().is_some_and(|twin| header::names(text, twin)) => None,
                Some(source) => Some(source.to_owned()),
                None if vanished.is_empty() || twin.is_some_and(|twin| planner.has(&twin)) => None,
                // Two scripts may well be the same, so only a uid that is gone too shows a move.
                None if !contents.uids.contains_key(script) => None,
                None if workspace.layout().is_third_party(script) => None,
                None => {
                    let checksum = header::checksum(text);
                    let same = vanished.iter().filter(|(_, recorded)| *recorded == checksum);
                    let same = same.map(|(old, _)| *old);
                    only(same, |old| is_namesake(old, script)).and_then(|old| planner.twin(old))
                }
            };
            planner.displaced.extend(source.map(|source| (script.as_str(), source)));
        }
        planner
            .displaced
            .retain(|script, _| !script.split('/').any(|part| part == "tstogd_modules"));
        planner
    }

    fn has(&self, path: &str) -> bool {
        self.contents.code.contains_key(path)
    }

    fn twin(&self, script: &str) -> Option<String> {
        let layout = self.workspace.layout();
        layout
            .typescript_path(script)
            .filter(|twin| !layout.is_excluded(twin) && !layout.is_excluded(script))
    }

    /// Whether `script` is the one that was at `old`, and no copy of it.
    fn has_left(&self, old: &str, script: &str) -> bool {
        let [old_uid, uid] = [old, script].map(|path| self.contents.uids.get(path));
        if self.displaced.contains_key(old) {
            true
        } else if self.has(old) {
            // A build may have filled the gap since, but the uid is where the script went.
            let is_pristine = self.contents.project.text(old).is_some_and(header::is_pristine);
            is_pristine && old_uid.is_none() && uid.is_some()
        } else {
            // One that was still in its place when its TypeScript was deleted had not moved.
            let kept = |path: &str| {
                self.workspace.existing_text(&removed(self.workspace, path)).ok().flatten()
            };
            let was_removed = kept(old)
                .is_some_and(|text| header::stated_checksum(&text) == self.contents.code[script])
                && (uid.is_none() || kept(&self::uid(old)).is_some());
            !was_removed && (old_uid.is_none() || uid.is_none() || old_uid == uid)
        }
    }

    fn follow_scripts(&mut self) {
        let mut claims: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (script, old_source) in &self.displaced {
            let old_script = self.workspace.layout().script_path(old_source);
            if let Some((old_script, source)) = old_script.zip(self.twin(script))
                && self.has_left(&old_script, script)
            {
                let (old_source, script) = (old_source.clone(), (*script).to_owned());
                let claim = Move { old_script, old_source: old_source.clone(), script, source };
                claims.entry(old_source).or_default().push(claim);
            }
        }
        let is_likely = |claim: &Move| is_namesake(&claim.old_script, &claim.script);
        let sole = claims.into_values().filter_map(|claims| only(claims.into_iter(), is_likely));
        let (mut moves, mut both): (Vec<_>, Vec<_>) =
            sole.partition(|found| self.has(&found.old_source));
        both.retain(|found| self.has(&found.source) && !self.has(&found.old_script));

        moves.retain(|found| {
            [&found.old_source, &found.source]
                .iter()
                .all(|path| self.workspace.confined(path).is_ok())
                && self.contents.project.text(&found.old_source).is_some()
        });
        // A file may take the place of one that leaves too.
        loop {
            let leaving: BTreeSet<_> = moves.iter().map(|found| found.old_source.clone()).collect();
            moves.retain(|found| {
                leaving.contains(&found.source) || self.is_free(&found.source, &found.old_source)
            });
            if moves.len() == leaving.len() {
                break;
            }
        }

        let followed: BTreeSet<_> = moves.iter().map(|found| found.script.as_str()).collect();
        for (script, source) in &self.displaced {
            let has_twin = self.twin(script).is_some_and(|twin| self.has(&twin));
            if self.has(source) && !has_twin && !followed.contains(script) {
                let reason = format!(
                    "is a copy of what {} builds, and no build updates it",
                    self.workspace.shown(source)
                );
                self.plan.strays.push(Stray { script: (*script).to_owned(), reason, hint: DISOWN });
            }
        }
        (self.plan.sources, self.plan.both) = (moves, both);
    }

    /// Two names that differ in case can be one file.
    fn is_free(&self, path: &str, mover: &str) -> bool {
        let is_itself = !self.has(path) && path.to_lowercase() == mover.to_lowercase();
        is_itself || self.workspace.root().join(path).symlink_metadata().is_err()
    }

    /// The scripts whose TypeScript is gone or has lost its class, each with its text.
    fn lost(&self, whole: Option<&[Output]>) -> Result<Vec<(&'a String, String)>> {
        let Self { workspace, contents, .. } = *self;
        let mut lost = Vec::new();
        for script in contents.scripts().filter(|script| !contents.aliases.contains(*script)) {
            let Some(twin) = self.twin(script) else { continue };
            let is_lost = if let Some(source) = self.displaced.get(script.as_str()) {
                let old = workspace.layout().script_path(source);
                !self.has(&twin)
                    && !self.has(source)
                    && old.is_some_and(|old| !self.has(&old) && self.has_left(&old, script))
            } else if self.has(&twin) {
                let is_classless = |outputs: &[Output]| {
                    outputs.binary_search_by(|output| output.path.cmp(script)).is_err()
                };
                contents.code[script].is_some()
                    && whole.is_some_and(is_classless)
                    && !contents.undecodable.contains(&twin)
            } else {
                contents.orphans.contains(script)
                    || self.originals.checksum(script).is_some()
                        && workspace.root().join(workspace.layout().ts_dir()).is_dir()
            };
            if is_lost && workspace.confined(script).is_ok() {
                lost.extend(workspace.existing_text(script)?.map(|text| (script, text)));
            }
        }
        Ok(lost)
    }

    fn follow_sources(&mut self, snapshot: &Snapshot, whole: Option<&[Output]>) -> Result<()> {
        let lost = self.lost(whole)?;
        if lost.is_empty() {
            return Ok(());
        }
        let Self { workspace, contents, originals, .. } = *self;
        let leaving: BTreeSet<_> =
            self.plan.sources.iter().map(|found| &*found.old_source).collect();
        let is_unclaimed = |script: String| {
            contents.code.get(&script).is_none_or(Option::is_none)
                && originals.checksum(&script).is_none()
        };
        let layout = workspace.layout();
        let new = snapshot.build_where(|source| {
            !leaving.contains(source) && layout.script_path(source).is_some_and(is_unclaimed)
        });
        let features = |output: &Output| match &output.text {
            Some(text) => Features::of_script(&output.path, text),
            None => Features::of_typescript(
                &output.path,
                contents.project.text(&output.source).unwrap_or_default(),
            ),
        };
        let heirs = likeness::heirs(
            &Vec::from_iter(lost.iter().map(|(script, text)| Features::of_script(script, text))),
            &Vec::from_iter(new.iter().map(features)),
        );

        for ((script, text), heir) in lost.into_iter().zip(heirs) {
            let (script, old_source) = (script.clone(), self.twin(script).unwrap_or_default());
            let mut stays = |reason: &str, hint| {
                self.plan.strays.push(Stray {
                    script: script.clone(),
                    reason: reason.to_owned(),
                    hint,
                });
            };
            match heir.map(|heir| &new[heir]) {
                Some(Output { path, source, .. }) => {
                    // Otherwise the build reports what is in the way, and the script waits.
                    if self.is_free(path, &script) && workspace.confined(path).is_ok() {
                        let (old_script, script, source) = (script, path.clone(), source.clone());
                        self.plan.scripts.push(Move { old_script, old_source, script, source });
                    }
                }
                None if whole.is_none() || self.displaced.contains_key(script.as_str()) => {}
                None if header::source(&text).is_none() => {
                    stays(
                        "has lost its TypeScript, and stays GDScript",
                        "delete it if it was replaced",
                    );
                }
                None if !header::is_pristine(&text) => {
                    stays("has lost its TypeScript, and stays because it was edited", DISOWN);
                }
                // A new file with an error may be this one, renamed.
                None if new.iter().any(|output| output.text.is_none()) => {}
                None => self.plan.removed.push(script),
            }
        }
        Ok(())
    }
}

fn is_namesake(one: &str, other: &str) -> bool {
    Path::new(one).file_name() == Path::new(other).file_name()
}

/// The one item, or else the one that is likely.
fn only<T>(items: impl Iterator<Item = T>, is_likely: impl Fn(&T) -> bool) -> Option<T> {
    let mut items: Vec<_> = items.collect();
    if items.len() > 1 {
        items.retain(is_likely);
    }
    items.pop().filter(|_| items.is_empty())
}
