//! A project as the editor has it: its files from the disk, under the texts that are open.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use gdts::{Diagnostic, Mismatch, Project, Snapshot};
use notify::RecommendedWatcher;

use super::documents::Document;
use super::priority::ahead_of_checks;
use super::protocol;
use super::scenes::SceneCheck;
use crate::commands::watch::alarm;
use crate::failure::Result;
use crate::workspace::{Contents, Purpose, Workspace};

/// The checks against scenes read the whole project. With more bytes of code, they wait for a pause.
const LARGE: usize = 256 << 10;

/// When diagnostics are asked for, which decides how long they may take.
#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Typing,
    Pause,
    End,
}

pub struct OpenProject {
    pub workspace: Workspace,
    /// The path of each open document, by its URI.
    pub paths: BTreeMap<String, String>,
    project: Project,
    snapshot: Snapshot,
    scenes: SceneCheck,
    /// What a build finds in the open documents.
    pub diagnostics: Vec<Diagnostic>,
    pub mismatches: Vec<Mismatch>,
    /// The text has changed since its check against scenes began.
    is_behind: bool,
    is_large: bool,
    /// Absent where the system sends no notifications. Then only a save reads the disk.
    watcher: Option<(RecommendedWatcher, Receiver<Vec<PathBuf>>)>,
}

impl OpenProject {
    /// Takes over what an `earlier` reading has worked out.
    pub fn read(
        workspace: Workspace,
        paths: BTreeMap<String, String>,
        earlier: Option<Self>,
    ) -> Result<Self> {
        let (known, snapshot, scenes, mismatches, watcher) = match earlier {
            Some(Self { project, snapshot, scenes, mismatches, watcher, .. }) => {
                (project, snapshot, scenes, mismatches, watcher)
            }
            None => {
                let (sender, events) = mpsc::channel();
                let watcher = alarm::watch(workspace.root().to_owned(), sender).ok();
                let (known, snapshot, scenes, mismatches) = Default::default();
                (known, snapshot, scenes, mismatches, watcher.map(|watcher| (watcher, events)))
            }
        };
        let Contents { mut project, code, .. } = workspace.read(Purpose::Building)?;
        // So that both snapshots have the same trees.
        project.reuse(&known);
        let bytes: usize = code.keys().filter_map(|path| project.text(path)).map(str::len).sum();
        let (diagnostics, is_large) = (Vec::new(), bytes > LARGE);
        Ok(Self {
            workspace,
            paths,
            project,
            snapshot,
            scenes,
            diagnostics,
            mismatches,
            is_behind: true,
            is_large,
            watcher,
        })
    }

    /// Since this was last asked.
    pub fn has_changed_on_disk(&self) -> bool {
        self.watcher.as_ref().is_some_and(|(_, events)| events.try_iter().count() > 0)
    }

    pub fn update(&mut self, open: &BTreeMap<String, Document>) -> Result<()> {
        for (path, document) in
            self.paths.iter().filter_map(|(uri, path)| Some((path, open.get(uri)?)))
        {
            self.project.add(path, &document.text)?;
        }
        ahead_of_checks(|| self.snapshot.update(&self.project));
        self.is_behind = true;
        Ok(())
    }

    /// Takes the checks against scenes as far as the moment allows, and returns whether they have
    /// new results.
    pub fn check_scenes(&mut self, moment: Moment) -> bool {
        let waits = !self.is_large || moment == Moment::End;
        let mut found = self.scenes.finish(waits);
        if self.is_behind && waits {
            (found, self.is_behind) = (Some(self.snapshot.mismatches()), false);
            self.scenes.snapshot = None;
        } else if self.is_behind && moment == Moment::Pause {
            self.is_behind = !self.scenes.start(&self.project);
        }
        found.map(|found| self.mismatches = found).is_some()
    }

    /// Of the mismatches of an earlier text, it keeps those whose lines are as they were.
    pub fn analyze(&mut self) {
        let is_open = |source: &str| self.paths.values().any(|path| path == source);
        let outputs = ahead_of_checks(|| self.snapshot.build_where(is_open));
        self.diagnostics = outputs.into_iter().flat_map(|output| output.diagnostics).collect();
        if self.is_behind {
            self.mismatches.retain(|Mismatch { diagnostic: found, .. }| {
                self.project
                    .text(&found.path)
                    .is_none_or(|text| text.lines().nth(found.line - 1) == Some(&found.source_line))
            });
        }
    }

    /// One of the present text; if it can be had, that which has read the scenes already.
    pub fn snapshot(&self) -> &Snapshot {
        self.scenes.snapshot.as_ref().filter(|_| !self.is_behind).unwrap_or(&self.snapshot)
    }

    /// The editor's own for an open file. Any other is spelled like one of those.
    pub fn uri(&self, path: &str) -> String {
        let open = self.paths.iter().find(|(_, own)| *own == path).map(|(uri, _)| uri.clone());
        let beside =
            || self.paths.first_key_value().map(|(uri, own)| protocol::sibling(uri, own, path));
        open.or_else(beside).unwrap_or_default()
    }
}
