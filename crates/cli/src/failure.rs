//! What stops a command, as opposed to what is wrong with one of its input files.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("cannot {action} {}: {cause}", path.display())]
    Disk { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("a link leads {} out of its folder, so it is not written", .0.display())]
    LeadsOutside(PathBuf),
    #[error("{0}")]
    Misuse(String),
    #[error(transparent)]
    Project(#[from] gdts::Error),
    #[error(transparent)]
    Open(#[from] gdts::OpenError),
}

pub type Result<T> = std::result::Result<T, Failure>;

pub trait OnDisk<T> {
    /// Says what was being done to which file.
    fn on_disk(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T, Cause: Into<io::Error>> OnDisk<T> for std::result::Result<T, Cause> {
    fn on_disk(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Failure::Disk { action, path: path.to_owned(), cause: cause.into() })
    }
}
