//! The texts that an editor has open, and their diagnostics among the files of their projects.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gdts::{Diagnostic, Snapshot};

use super::protocol;
use crate::disk;
use crate::failure::Result;
use crate::workspace::{Purpose, Workspace};

#[derive(Default)]
pub struct Document {
    pub text: String,
    pub version: i64,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Documents {
    /// By URI.
    pub open: BTreeMap<String, Document>,
    /// By root. Each is of the project as the last analysis saw it.
    snapshots: BTreeMap<PathBuf, Snapshot>,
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

/// Gives each of a project's open documents its diagnostics.
fn analyze(
    workspace: &Workspace,
    documents: &mut [(String, &mut Document)],
    snapshot: &mut Snapshot,
) -> Result<()> {
    let mut project = workspace.read(Purpose::Building)?.project;
    documents.iter().try_for_each(|(path, document)| project.add(path, &document.text))?;
    snapshot.update(&project);
    let outputs = snapshot.build_where(|source| documents.iter().any(|(path, _)| path == source));
    for found in outputs.into_iter().flat_map(|output| output.diagnostics) {
        if let Some((_, document)) = documents.iter_mut().find(|(path, _)| *path == found.path) {
            document.diagnostics.push(found);
        }
    }
    Ok(())
}

impl Documents {
    /// Reads the rest of each project from the disk again, since Godot and git change it unannounced.
    /// Returns what is wrong with the projects that it had to pass over.
    pub fn analyze(&mut self) -> BTreeSet<String> {
        let (mut by_root, mut failures) = (BTreeMap::new(), Vec::new());
        for (uri, document) in &mut self.open {
            document.diagnostics.clear();
            let file = protocol::file(uri).filter(|file| disk::has_extension(file, &["ts", "gd"]));
            match file.map_or(Ok(None), |file| locate(&file)) {
                Ok(Some((workspace, path))) => {
                    let project = by_root.entry(workspace.root().to_owned());
                    project.or_insert((workspace, Vec::new())).1.push((path, document));
                }
                other => failures.extend(other.err()),
            }
        }
        self.snapshots.retain(|root, _| by_root.contains_key(root));
        for (root, (workspace, mut documents)) in by_root {
            let snapshot = self.snapshots.entry(root).or_default();
            failures.extend(analyze(&workspace, &mut documents, snapshot).err());
        }
        failures.iter().map(ToString::to_string).collect()
    }
}
