//! Finding and reading files.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::failure::{OnDisk, Result};

pub fn absolute(path: &Path) -> Result<PathBuf> {
    fs::canonicalize(path).on_disk("find", path)
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).on_disk("read", path),
    }
}

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|extension| extensions.iter().any(|wanted| extension == *wanted))
}

/// The files below `root` that are in no hidden folder and in none that `enters` refuses.
pub fn files(root: &Path, enters: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let is_visible = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !entry.file_type().is_dir()
            || !name.starts_with('.') && name != "node_modules" && enters(entry.path())
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
    {
        match entry {
            Ok(entry) => found.extend(entry.file_type().is_file().then(|| entry.into_path())),
            // A link that loops or dangles holds nothing, and neither does a missing folder.
            Err(error)
                if error.io_error().is_none_or(|cause| cause.kind() == ErrorKind::NotFound) => {}
            Err(error) => return Err(error).on_disk("read", root),
        }
    }
    Ok(found)
}
