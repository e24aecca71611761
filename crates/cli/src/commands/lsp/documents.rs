//! The texts that an editor has open, and the projects that they are in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::project::OpenProject;
use super::protocol;
use crate::disk;
use crate::failure::Result;
use crate::workspace::Workspace;

pub struct Document {
    pub text: String,
    pub version: i64,
}

#[derive(Default)]
pub struct Documents {
    /// By URI.
    pub open: BTreeMap<String, Document>,
    /// By root.
    pub projects: BTreeMap<PathBuf, OpenProject>,
    /// What is wrong with the projects that had to be passed over.
    pub failures: BTreeSet<String>,
    pub has_edits: bool,
    /// A file has been opened, closed or saved.
    pub must_read: bool,
}

/// The project of a file that may not have been saved yet, and the file's path in it.
fn locate(file: &Path) -> Result<Option<(Workspace, String)>> {
    let Some(present) = file.ancestors().skip(1).find(|folder| folder.exists()) else {
        return Ok(None);
    };
    let file = disk::absolute(present)?.join(file.strip_prefix(present).unwrap_or(file));
    Ok(Workspace::around(present)?
        .and_then(|workspace| workspace.folder.relative(&file).map(|path| (workspace, path))))
}

impl Documents {
    /// The project of an open document, and its path there.
    pub fn find(&self, uri: &str) -> Option<(&OpenProject, &str)> {
        self.projects.values().find_map(|project| Some((project, project.paths.get(uri)?.as_str())))
    }

    /// Brings each snapshot up to date, and returns whether anything may have changed. An edit alone
    /// reads nothing from the disk.
    pub fn update(&mut self) -> bool {
        // Godot and git change files unannounced.
        let changed =
            self.projects.values().filter(|project| project.has_changed_on_disk()).count();
        let must_read = std::mem::take(&mut self.must_read) || changed > 0;
        if must_read {
            self.read();
        }
        let is_new = std::mem::take(&mut self.has_edits) || must_read;
        for project in self.projects.values_mut().filter(|_| is_new) {
            self.failures
                .extend(project.update(&self.open).err().map(|failure| failure.to_string()));
        }
        is_new
    }

    fn read(&mut self) {
        let (mut by_root, mut failures) = (BTreeMap::new(), Vec::new());
        for uri in self.open.keys() {
            let file = protocol::file(uri)
                .filter(|file| disk::has_extension(file, &["ts", "gd", "tscn", "tres"]));
            match file.map_or(Ok(None), |file| locate(&file)) {
                Ok(Some((workspace, path))) => {
                    let project = by_root.entry(workspace.root().to_owned());
                    project.or_insert((workspace, BTreeMap::new())).1.insert(uri.clone(), path);
                }
                other => failures.extend(other.err()),
            }
        }
        let mut earlier = std::mem::take(&mut self.projects);
        for (root, (workspace, paths)) in by_root {
            match OpenProject::read(workspace, paths, earlier.remove(&root)) {
                Ok(project) => drop(self.projects.insert(root, project)),
                Err(failure) => failures.push(failure),
            }
        }
        self.failures = failures.iter().map(ToString::to_string).collect();
    }
}
