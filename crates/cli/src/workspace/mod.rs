//! A project on the disk, as a command sees it: with its paths for the user, and its writes.

mod packages;
mod set_up;
mod writing;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use gdts::Diagnostic;
pub use gdts::disk::{Contents, Purpose};
use gdts::disk::{Folder, Layout};
pub use set_up::{CONFIGURATION, in_modern};

use crate::disk::{absolute, read_if_present};
use crate::failure::{Failure, Result};
use crate::{progress, terminal};

pub struct Workspace {
    pub folder: Folder,
    /// From the command line, in the place of the configured one.
    target: Option<gdts::Target>,
    /// The files that have been written, which a watcher must not take for edits.
    written: Mutex<Vec<PathBuf>>,
}

impl From<Folder> for Workspace {
    fn from(folder: Folder) -> Self {
        Self { folder, target: None, written: Mutex::default() }
    }
}

impl Workspace {
    /// The nearest project at or above `path`.
    pub fn around(path: &Path) -> Result<Option<Self>> {
        Ok(Folder::around(path)?.map(Self::from))
    }

    pub fn find(path: &Path) -> Result<Self> {
        Ok(Folder::find(path)?.into())
    }

    pub fn with_target(self, target: Option<gdts::Target>) -> Self {
        Self { target, ..self }
    }

    pub fn root(&self) -> &Path {
        self.folder.root()
    }

    pub fn layout(&self) -> &Layout {
        self.folder.layout()
    }

    /// The project's files, with the command line's target and a progress bar.
    pub fn read(&self, purpose: Purpose) -> Result<Contents> {
        let mut contents = self.folder.read(purpose)?;
        self.target.into_iter().for_each(|target| contents.project.set_target(target));
        progress::show(&mut contents.project);
        Ok(contents)
    }

    /// The path of a file in `.gdts/`.
    pub fn private(&self, name: &str) -> String {
        self.layout().at_home(&format!(".gdts/{name}"))
    }

    /// Lets Godot see the shared packages, and nothing else that npm has installed.
    pub fn link_packages(&self) -> Result<()> {
        packages::link(&self.folder)?;
        let is_set_up = self.folder.is_configured() || self.folder.is_tstogd();
        if is_set_up { packages::hide(&self.folder) } else { Ok(()) }
    }

    /// The paths that the user gave, from the project's root; the root itself if there are none.
    pub fn named(&self, paths: &[PathBuf]) -> Result<Vec<String>> {
        if paths.is_empty() {
            Ok(vec![String::new()])
        } else {
            paths.iter().map(|path| self.inside(path)).collect()
        }
    }

    /// A path from the project's root, for one that the user gave.
    pub fn inside(&self, path: &Path) -> Result<String> {
        let whole = absolute(path)?;
        let outside = || {
            Failure::Misuse(format!(
                "{} is not in the project at {}",
                path.display(),
                self.root().display()
            ))
        };
        self.folder.relative(&whole).ok_or_else(outside)
    }

    /// A path from the project's root, as seen from the current folder.
    pub fn shown(&self, path: &str) -> String {
        let whole = self.root().join(path);
        let current = absolute(Path::new(".")).unwrap_or_default();
        let shown = whole.strip_prefix(current).unwrap_or(&whole).to_string_lossy();
        if shown.is_empty() {
            ".".into()
        } else {
            shown.trim_end_matches(std::path::is_separator).to_owned()
        }
    }

    pub fn report<'a>(&self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        diagnostics
            .into_iter()
            .for_each(|found| terminal::diagnostic(found, &self.shown(&found.path)));
    }

    /// Reports the links that loop and the wanted files that are not UTF-8, and counts the latter.
    pub fn report_unread(&self, contents: &Contents, is_wanted: impl Fn(&str) -> bool) -> usize {
        for link in &contents.loops {
            let shown = self.shown(&self.folder.relative(link).unwrap_or_default());
            terminal::warning(&format!("the link {shown} makes a loop, so it is not followed"));
        }
        let report = |path: &String| {
            terminal::error(&format!("{} is not UTF-8; save it as UTF-8", self.shown(path)))
        };
        contents.undecodable.iter().filter(|path| is_wanted(path)).map(report).count()
    }

    /// Whether a link leads the path out of the project, to files that others may share.
    pub fn is_linked_in(&self, path: &str) -> bool {
        absolute(&self.root().join(path)).is_ok_and(|real| !real.starts_with(self.root()))
    }

    pub fn existing(&self, path: &str) -> Result<Option<Vec<u8>>> {
        read_if_present(&self.root().join(path))
    }

    pub fn existing_text(&self, path: &str) -> Result<Option<String>> {
        Ok(self.existing(path)?.map(|bytes| {
            String::from_utf8(bytes)
                .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
        }))
    }
}
