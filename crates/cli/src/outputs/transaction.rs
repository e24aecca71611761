//! Several changes of a project's files, which are all made or all taken back.

use std::fs;
use std::path::Path;

use crate::failure::{Failure, Result};
use crate::terminal;
use crate::workspace::Workspace;

enum Step {
    Replaced { path: String, old: Option<Vec<u8>>, new: Vec<u8> },
    Moved { from: String, to: String },
}

/// Dropping it takes back all that it has done, unless it was committed. The caller holds the lock.
pub struct Transaction<'a> {
    workspace: &'a Workspace,
    steps: Vec<Step>,
}

impl<'a> Transaction<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, steps: Vec::new() }
    }

    /// Keeps a copy of `old`, which the file must still hold.
    pub fn replace(&mut self, path: &str, old: &[u8], new: &[u8]) -> Result<()> {
        super::back_up(self.workspace, path, old)?;
        self.put(path, Some(old), new)
    }

    /// The same without a copy, and for a file that may be new.
    pub fn put(&mut self, path: &str, old: Option<&[u8]>, new: &[u8]) -> Result<()> {
        if !self.workspace.replace(path, old, new)? {
            let shown = self.workspace.shown(path);
            return Err(Failure::Misuse(format!(
                "{shown} was saved meanwhile, so nothing is changed; try again"
            )));
        }
        self.steps.push(Step::Replaced {
            path: path.to_owned(),
            old: old.map(Vec::from),
            new: new.to_vec(),
        });
        Ok(())
    }

    pub fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        self.workspace.rename(from, to).inspect_err(|_| self.remove_empty_folders(to))?;
        self.steps.push(Step::Moved { from: from.to_owned(), to: to.to_owned() });
        Ok(())
    }

    pub fn commit(mut self) {
        for step in std::mem::take(&mut self.steps) {
            if let Step::Moved { from, .. } = step {
                self.remove_empty_folders(&from);
            }
        }
    }

    /// Those that a file has left behind.
    fn remove_empty_folders(&self, file: &str) {
        let folders =
            Path::new(file).ancestors().skip(1).take_while(|folder| folder.parent().is_some());
        let kept = Path::new(self.workspace.layout().ts_dir());
        // The first that still holds something ends it.
        let _ = folders
            .take_while(|folder| *folder != kept)
            .try_for_each(|folder| fs::remove_dir(self.workspace.root().join(folder)));
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        for step in self.steps.iter().rev() {
            let undone = match step {
                Step::Replaced { path, old: None, .. } => self.workspace.remove(path),
                Step::Replaced { path, old: Some(old), new } => {
                    self.workspace.replace(path, Some(new), old).map(drop)
                }
                Step::Moved { from, to } => {
                    self.workspace.rename(to, from).inspect(|()| self.remove_empty_folders(to))
                }
            };
            if let Err(failure) = undone {
                let copies = self.workspace.shown(&self.workspace.private(super::BACKUPS));
                terminal::error(&format!(
                    "one change could not be taken back, and {copies}/ has the old texts: {failure}"
                ));
            }
        }
    }
}
