//! Finds and reads projects, for tools that need more than [`Project::open`].
//!
//! This is the only part of the crate that touches the disk, and it never writes.
//!
//! ```
//! use gdts::disk::{Folder, Purpose};
//!
//! # let examples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
//! let folder = Folder::find(&examples.join("snake/ts/game.ts"))?;
//! assert!(folder.root().ends_with("snake"));
//! assert_eq!(folder.layout().script_path("ts/game.ts").as_deref(), Some("game.gd"));
//!
//! let contents = folder.read(Purpose::Building)?;
//! assert!(contents.undecodable.is_empty());
//! assert_eq!(contents.project.build().len(), 2);
//! # Ok::<(), gdts::OpenError>(())
//! ```

mod contents;
mod folder;
mod imported;
mod layout;
mod packages;
mod prettier;
mod reading;
mod set_up;

use std::io;
use std::path::{Path, PathBuf};

pub use contents::{Contents, Purpose};
pub use folder::Folder;
pub use imported::TypeScriptPaths;
pub use layout::Layout;
pub use packages::Package;
pub(crate) use reading::absolute;
pub use reading::{read_source, visible_files};

use crate::Project;

const SETTINGS: &str = "project.godot";

/// Why a project could not be found or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    #[error("cannot {action} {}: {cause}", path.display())]
    #[non_exhaustive]
    Disk { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("there is no project.godot in {} or above it; name the folder of a Godot project", .0.display())]
    NoProject(PathBuf),
    /// A mistake in `gdts.json` or `tstogd.json`. The message names the file.
    #[error("{0}")]
    Configuration(String),
    #[error("{} is not UTF-8; save it as UTF-8", .0.display())]
    Encoding(PathBuf),
    /// The project refused one of its files.
    #[error(transparent)]
    File(#[from] crate::Error),
}

type Result<T> = std::result::Result<T, OpenError>;

impl Project {
    /// Finds the nearest project at or above a file or a folder, and reads it as `gdts build` does.
    ///
    /// A script or a TypeScript file that is not UTF-8 is an error here, since it would be missing
    /// from every result. [`Folder::read`] lists such files and goes on.
    ///
    /// ```
    /// # let game = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/snake");
    /// let project = gdts::Project::open(game)?;
    /// let scripts: Vec<_> = project.build().into_iter().map(|output| output.path).collect();
    /// assert_eq!(scripts, ["game.gd", "snake.gd"]);
    /// # Ok::<(), gdts::OpenError>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let folder = Folder::find(path.as_ref())?;
        let Contents { project, undecodable, .. } = folder.read(Purpose::Building)?;
        match undecodable.first() {
            Some(path) => Err(OpenError::Encoding(folder.root().join(path))),
            None => Ok(project),
        }
    }
}
