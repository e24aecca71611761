//! Puts every file and uid where it belongs, before anything that is written is converted.
//!
//! A script that follows its TypeScript takes its uid along, so that scenes still find it. One whose
//! TypeScript is deleted goes to `.gdts/removed/`, from where its uid can come back.

use std::collections::{BTreeMap, BTreeSet};

use gdts::{Output, Snapshot, header};

use super::moves::{self, Move, Plan, Stray, uid};
use super::originals::Originals;
use crate::commands::is_named;
use crate::disk::has_extension;
use crate::failure::{Failure, Result};
use crate::terminal;
use crate::workspace::{Contents, Purpose, Workspace};

/// One move can uncover another. More rounds than this mean that files are still being moved.
const MOST_ROUNDS: usize = 5;

/// Reads the project, with everything in its place, and moves `snapshot` on to it. Also gives the
/// outputs of the TypeScript at or below the `named` paths; all of them if there are none.
/// The caller holds the lock.
pub fn settled(
    workspace: &Workspace,
    snapshot: &mut Snapshot,
    named: &[String],
) -> Result<(Contents, Vec<Output>)> {
    let is_whole = named.iter().all(String::is_empty);
    for _ in 0..MOST_ROUNDS {
        let contents = workspace.read(Purpose::Building)?;
        snapshot.update(&contents.project);
        let outputs = snapshot.build_where(|source| is_whole || is_named(source, named));
        let originals = Originals::read(workspace)?;
        let plan =
            moves::plan(workspace, &contents, &originals, snapshot, is_whole.then_some(&outputs))?;
        let mut mover = Mover { workspace, contents: &contents, originals, has_moved: false };
        mover.carry_out(&plan, &outputs)?;
        if !mover.has_moved {
            for Stray { script, reason, hint } in &plan.strays {
                terminal::warning(&format!("{} {reason}; {hint}", workspace.shown(script)));
            }
            return Ok((contents, outputs));
        }
    }
    Err(Failure::Misuse("the project's files are still being moved; try again".into()))
}

struct Mover<'a> {
    workspace: &'a Workspace,
    contents: &'a Contents,
    originals: Originals,
    has_moved: bool,
}

impl Mover<'_> {
    /// In each step the uid goes first, so a run that is cut short is finished by the next.
    fn carry_out(&mut self, plan: &Plan, outputs: &[Output]) -> Result<()> {
        let workspace = self.workspace;
        plan.both.iter().chain(&plan.sources).try_for_each(|found| self.fetch_uid(found))?;
        if !plan.sources.is_empty() {
            self.move_sources(&plan.sources)?;
        }
        for found @ Move { old_script, script, .. } in &plan.scripts {
            if self.exists(&uid(old_script)) {
                if self.exists(&uid(script)) && script.to_lowercase() != old_script.to_lowercase() {
                    self.rename(&uid(script), &self.removed(&uid(script)))?;
                }
                self.rename(&uid(old_script), &uid(script))?;
            }
            self.rename(old_script, script)?;
            self.record(found)?;
            let [from, to] = [old_script, script].map(|path| workspace.shown(path));
            terminal::say(&format!("Moved {from} to {to}."));
        }
        for script in &plan.removed {
            if self.exists(&uid(script)) {
                self.rename(&uid(script), &self.removed(&uid(script)))?;
            }
            self.rename(script, &self.removed(script))?;
            terminal::say(&format!(
                "Removed {}, whose TypeScript is gone.",
                workspace.shown(script)
            ));
        }
        self.report_old_paths(plan.scripts.iter().chain(&plan.sources))?;
        if self.has_moved { Ok(()) } else { self.restore_uids(outputs) }
    }

    fn exists(&self, path: &str) -> bool {
        self.workspace.root().join(path).is_file()
    }

    fn removed(&self, path: &str) -> String {
        moves::removed(self.workspace, path)
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        self.has_moved = true;
        self.workspace.rename(from, to)
    }

    /// Godot moves a script's uid with it, and a shell does not.
    fn fetch_uid(&mut self, Move { old_script, script, .. }: &Move) -> Result<()> {
        let is_left = self.exists(&uid(old_script)) && !self.exists(old_script);
        if is_left && !self.exists(&uid(script)) && self.workspace.confined(script).is_ok() {
            self.rename(&uid(old_script), &uid(script))?;
        }
        Ok(())
    }

    /// Makes the header and the record say where the twins are now, even if the next build fails.
    fn record(&mut self, Move { old_script, script, source, .. }: &Move) -> Result<()> {
        if let Some(Ok(old)) = self.workspace.existing(script)?.map(String::from_utf8) {
            let new = header::with_source(&old, source);
            if new != old && self.workspace.confined(script).is_ok() {
                self.workspace.replace(script, Some(old.as_bytes()), new.as_bytes())?;
            }
        }
        if self.originals.rename(old_script, script) {
            self.originals.save(self.workspace)?;
        }
        Ok(())
    }

    fn move_sources(&mut self, moves: &[Move]) -> Result<()> {
        let (workspace, project) = (self.workspace, &self.contents.project);
        let places: BTreeMap<_, _> =
            moves.iter().map(|found| (found.old_source.clone(), found.source.clone())).collect();
        let taken: BTreeSet<_> = places.values().collect();
        // Files that trade places need a third name, which no reader of the project sees.
        let aside = |path: &str| workspace.private(&format!("moving/{path}"));
        for path in places.keys().filter(|path| taken.contains(path)) {
            super::back_up_file(workspace, path)?;
            self.rename(path, &aside(path))?;
        }
        for found @ Move { old_source, source, script, .. } in moves {
            let from = if taken.contains(old_source) { &aside(old_source) } else { old_source };
            self.rename(from, source)?;
            self.record(found)?;
            let [from, to, script] = [old_source, source, script].map(|path| workspace.shown(path));
            terminal::say(&format!("Moved {from} to {to}, after {script}."));
        }

        let mut changed = Vec::new();
        for Output { source, path, text, .. } in project.moved(&places) {
            let Some((old, new)) = project.text(&source).zip(text).filter(|(old, new)| old != new)
            else {
                continue;
            };
            super::back_up(workspace, &source, old.as_bytes())?;
            if workspace.confined(&path).is_ok()
                && workspace.replace(&path, Some(old.as_bytes()), new.as_bytes())?
            {
                changed.push(workspace.shown(&path));
            } else {
                terminal::warning(&format!(
                    "the imports in {} could not follow; mend them",
                    workspace.shown(&path)
                ));
            }
        }
        terminal::list("Changed the imports in:", &changed);
        Ok(())
    }

    /// A path in a string is not rewritten, and neither is one that a scene has without a uid.
    fn report_old_paths<'a>(&self, moves: impl Iterator<Item = &'a Move>) -> Result<()> {
        let workspace = self.workspace;
        let gone = moves.map(|found| &found.old_script).filter(|script| !self.exists(script));
        let gone: BTreeSet<_> =
            gone.filter_map(|script| workspace.layout().resource_name(script)).collect();
        if gone.is_empty() {
            return Ok(());
        }
        let files = workspace.folder.files()?.into_iter();
        let files =
            files.filter(|file| has_extension(file, &["ts", "gd", "tscn", "tres", "godot"]));
        for path in files.filter_map(|file| workspace.folder.relative(&file)) {
            let text =
                workspace.existing_text(&path)?.filter(|text| header::source(text).is_none());
            let lines =
                text.iter().flat_map(|text| text.lines()).filter(|line| !line.contains(" uid=\""));
            let named = lines.flat_map(|line| line.split("res://").skip(1));
            let named: BTreeSet<_> =
                named.filter_map(|rest| gone.get(rest.split(['"', '\'', '`']).next()?)).collect();
            for old in named {
                terminal::warning(&format!(
                    "{} still names res://{old}, which has moved",
                    workspace.shown(&path)
                ));
            }
        }
        Ok(())
    }

    /// For TypeScript that is back after it was deleted.
    fn restore_uids(&mut self, outputs: &[Output]) -> Result<()> {
        let Self { workspace, contents, .. } = *self;
        let new = outputs.iter().filter(|output| !contents.code.contains_key(&output.path));
        for Output { path, .. } in new.filter(|output| output.text.is_some()) {
            let kept = self.removed(&uid(path));
            let is_unused = |kept: String| !contents.uids.values().any(|used| used == kept.trim());
            if workspace.existing_text(&kept)?.is_some_and(is_unused)
                && !self.exists(&uid(path))
                && workspace.confined(path).is_ok()
            {
                self.rename(&kept, &uid(path))?;
            }
        }
        Ok(())
    }
}
