//! Paths, programs, and single files. The crate finds and reads whole projects.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::failure::{OnDisk, Result};

pub fn absolute(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).on_disk("find", path)
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).on_disk("read", path),
    }
}

/// Whether a path of the project is `folder` or lies below it. The empty folder is the root.
pub fn is_inside(path: &str, folder: &str) -> bool {
    Path::new(path).starts_with(folder)
}

/// The first of these programs on the `PATH`, unless the environment's `variable` names one.
pub fn program(variable: &str, names: &[&str]) -> Option<PathBuf> {
    let named = std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    // A bare name is left for the system to look up.
    let named = named
        .map(|path| if path.exists() { std::path::absolute(&path).unwrap_or(path) } else { path });
    named.or_else(|| on_path(names))
}

pub fn on_path(names: &[&str]) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| program_in(&folder, names))
}

pub fn program_in(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    let files = names
        .iter()
        .flat_map(|name| endings.iter().map(move |ending| folder.join(format!("{name}{ending}"))));
    files.into_iter().find(|file| file.is_file())
}

/// For a scratch folder. The project's own files go through `Workspace::write`.
pub fn write(file: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    file.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(file, bytes))
        .on_disk("write", file)
}

pub fn scratch() -> Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix("gdts-").tempdir().on_disk("create", &std::env::temp_dir())
}

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|extension| extensions.iter().any(|wanted| extension == *wanted))
}
