//! The texts that an editor has open, and their diagnostics among the files of their projects.

use std::collections::BTreeMap;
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

impl Documents {
    /// Reads the rest of each project from the disk again, since Godot and git change it unannounced.
    pub fn analyze(&mut self) -> Result<()> {
        let mut by_root: BTreeMap<_, (_, Vec<_>)> = BTreeMap::new();
        for (uri, document) in &mut self.open {
            document.diagnostics.clear();
            let file = protocol::file(uri).filter(|file| disk::has_extension(file, &["ts", "gd"]));
            if let Some((workspace, path)) = file.map(|file| locate(&file)).transpose()?.flatten() {
                by_root
                    .entry(workspace.root().to_owned())
                    .or_insert((workspace, Vec::new()))
                    .1
                    .push((path, document));
            }
        }
        let mut earlier = std::mem::take(&mut self.snapshots);
        for (root, (workspace, mut documents)) in by_root {
            let mut project = workspace.read(Purpose::Building)?.project;
            documents.iter().try_for_each(|(path, document)| project.add(path, &document.text))?;
            let mut snapshot = earlier.remove(&root).unwrap_or_default();
            snapshot.update(&project);
            let paths: Vec<_> = documents.iter().map(|(path, _)| path.clone()).collect();
            for found in snapshot
                .build_where(|source| paths.iter().any(|path| path == source))
                .into_iter()
                .flat_map(|output| output.diagnostics)
            {
                if let Some((_, document)) =
                    documents.iter_mut().find(|(path, _)| *path == found.path)
                {
                    document.diagnostics.push(found);
                }
            }
            self.snapshots.insert(root, snapshot);
        }
        Ok(())
    }
}
