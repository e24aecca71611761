//! `gdts watch`.
//!
//! Each change leads to a whole build, which parses only the files that changed. So the output is
//! always that of a clean build. A file that was just saved is written ahead of the rest,
//! and the whole build goes on from that analysis unless more has changed.

pub mod alarm;
mod stamps;

use std::collections::BTreeSet;
use std::path::PathBuf;

use gdts::{OpenError, Output, Project, Snapshot};

use super::{Outcome, Place, build};
use crate::disk;
use crate::failure::{Failure, Result};
use crate::outputs::originals::Originals;
use crate::outputs::{self, State, settling};
use crate::terminal;
use crate::workspace::{Contents, Workspace};
use alarm::Alarm;
use stamps::{Changes, Stamps};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Place,
    /// Look for changes four times a second, for drives that send no notifications
    #[arg(long)]
    poll: bool,
}

/// One whole build.
pub struct Built<'a> {
    pub workspace: &'a Workspace,
    pub contents: Contents,
    pub outputs: Vec<Output>,
    pub outcome: Outcome,
}

pub struct Watcher {
    alarm: Alarm,
    workspace: Workspace,
    /// As the last build saw it, if that got so far.
    project: Option<Project>,
    snapshot: Snapshot,
    stamps: Stamps,
    /// The files that the last notifications were about.
    named: BTreeSet<PathBuf>,
    /// The files outside the usual folders that the last build read.
    imported: Vec<PathBuf>,
    /// A failure that is not repeated while it lasts.
    reported: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    Watcher::new(first_valid(&arguments.place)?, arguments.poll)
        .follow(|_| terminal::say("Watching for changes."))
}

/// Waits for a broken configuration to be mended.
fn first_valid(place: &Place) -> Result<Workspace> {
    let mut reported = String::new();
    loop {
        match place.workspace() {
            Err(Failure::Open(OpenError::Configuration(message))) if message != reported => {
                terminal::error(&message);
                reported = message;
            }
            Err(Failure::Open(OpenError::Configuration(_))) => std::thread::sleep(alarm::POLLING),
            found => return found,
        }
    }
}

impl Watcher {
    pub fn new(workspace: Workspace, polls: bool) -> Self {
        Self {
            alarm: Alarm::new(workspace.root(), polls),
            workspace,
            project: None,
            snapshot: Snapshot::default(),
            stamps: Stamps::default(),
            named: BTreeSet::new(),
            imported: Vec::new(),
            reported: None,
        }
    }

    /// Builds after every change, for as long as the process lives.
    pub fn follow(mut self, mut take: impl FnMut(Built)) -> ! {
        loop {
            let looked = self.look().map(|built| built.map(&mut take));
            let failure = looked.err().map(|failure| failure.to_string());
            if let Some(message) = failure.as_ref().filter(|_| failure != self.reported) {
                terminal::error(message);
            }
            if failure.is_some() {
                self.project = None;
            }
            self.reported = failure;
            self.named = self.alarm.wait();
        }
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = self.workspace.folder.files()?;
        files.extend(self.workspace.folder.configuration_files());
        files.extend_from_slice(&self.imported);
        Ok(files)
    }

    /// Builds, unless nothing has changed since the last look.
    pub fn look(&mut self) -> Result<Option<Built<'_>>> {
        // Looking at every file takes a fifth of the time to a saved file's script, so that comes second.
        let named = self.stamps.among(std::mem::take(&mut self.named));
        let mut written = self.write_saved(&named)?;
        let changes = self.stamps.update(self.files()?);
        // After a failure, such as a full disk, it is worth trying again with no change.
        if changes.is_empty() && named.modified.is_empty() && self.project.is_some() {
            return Ok(None);
        }
        if written == 0 {
            written = self.write_saved(&changes)?;
        }

        let _lock = self.workspace.lock()?;
        self.workspace = self.workspace.folder.reopened()?.into();
        self.workspace.link_packages()?;
        let (contents, outputs) = settling::settled(&self.workspace, &mut self.snapshot, &[])?;
        let outcome = build::publish(
            &self.workspace,
            &contents,
            &self.snapshot,
            &outputs,
            &build::Choices { written, ..build::Choices::default() },
        )?;
        self.accept_own_writes();
        self.imported.clone_from(&contents.imported);
        self.project = Some(contents.project.clone());
        Ok(Some(Built { workspace: &self.workspace, contents, outputs, outcome }))
    }

    fn accept_own_writes(&mut self) {
        let private = self.workspace.root().join(self.workspace.private(""));
        // TypeScript whose imports were changed may have been saved again since.
        let is_output =
            |file: &PathBuf| !file.starts_with(&private) && !disk::has_extension(file, &["ts"]);
        let written = self.workspace.take_written().into_iter();
        written.filter(is_output).for_each(|file| self.stamps.accept(file));
    }

    /// If nothing but TypeScript files were saved, writes their scripts, and counts them.
    fn write_saved(&mut self, changes: &Changes) -> Result<usize> {
        let workspace = &self.workspace;
        let saved: Option<Vec<_>> = changes
            .modified
            .iter()
            .map(|file| {
                workspace
                    .folder
                    .relative(file)
                    .filter(|path| path.ends_with(".ts") && !path.starts_with(".."))
            })
            .collect();
        let (Some(project), Some(saved), false) = (&mut self.project, saved, changes.is_structural)
        else {
            return Ok(0);
        };
        if saved.is_empty() {
            return Ok(0);
        }
        let _lock = workspace.lock()?;
        for path in &saved {
            match workspace.existing(path)?.map(String::from_utf8) {
                Some(Ok(text)) => project.add(path, &text)?,
                _ => return Ok(0),
            }
        }
        self.snapshot.update(project);
        let mut written = 0;
        for output in self.snapshot.build_where(|source| saved.iter().any(|path| path == source)) {
            let found = outputs::look(workspace, &Originals::default(), &output)?;
            if found.state == State::Outdated {
                written += usize::from(build::put(workspace, &output, &found)? == State::Outdated);
            }
        }
        self.accept_own_writes();
        Ok(written)
    }
}
