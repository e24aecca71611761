//! Finding and reading files.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{OpenError, Result};

fn failed(action: &'static str, path: &Path, cause: io::Error) -> OpenError {
    OpenError::Disk { action, path: path.to_owned(), cause }
}

pub fn absolute(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|cause| failed("find", path, cause))
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    if_present(fs::read(path), path)
}

pub fn if_present<T>(read: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match read {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|cause| failed("read", path, cause)),
    }
}

/// The text of a script or a TypeScript file, or `None` if it is not UTF-8. Of one that is too
/// large to convert, only enough is read to tell.
pub fn read_source(source: impl Read) -> io::Result<Option<String>> {
    read_expecting(source, 0)
}

fn read_expecting(source: impl Read, length: u64) -> io::Result<Option<String>> {
    let most = crate::MAX_FILE_BYTES as u64 + 1_000;
    let mut bytes = Vec::with_capacity(length.min(most) as usize + 1);
    if source.take(most).read_to_end(&mut bytes)? as u64 == most {
        return Ok(Some(String::from_utf8_lossy(&bytes).into_owned()));
    }
    Ok(decode(bytes))
}

pub fn read_source_file(path: &Path) -> io::Result<Option<String>> {
    let file = fs::File::open(path)?;
    read_expecting(&file, file.metadata()?.len())
}

/// UTF-16 without a byte order mark is valid UTF-8, but for its many zeros.
pub fn decode(bytes: Vec<u8>) -> Option<String> {
    String::from_utf8(bytes).ok().filter(|text| !text.bytes().take(2).any(|byte| byte == 0))
}

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|extension| extensions.iter().any(|wanted| extension == *wanted))
}

/// Godot and `tsc` both pass over such a file.
pub fn is_hidden(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    /// The links that lead back to themselves.
    pub loops: Vec<PathBuf>,
    /// The links that were followed.
    pub links: Vec<PathBuf>,
}

impl Listing {
    /// The files that a link gives a second name.
    pub fn aliases(&self) -> Vec<&PathBuf> {
        if self.links.is_empty() {
            return Vec::new();
        }
        let links: HashSet<_> = self.links.iter().map(PathBuf::as_path).collect();
        let is_linked = |file: &&PathBuf| file.ancestors().any(|part| links.contains(part));
        let (mut linked, plain): (Vec<_>, Vec<_>) = self.files.iter().partition(is_linked);
        let mut seen: HashSet<_> = plain.into_iter().cloned().collect();
        linked.retain(|file| absolute(file).is_ok_and(|real| !seen.insert(real)));
        linked
    }
}

fn is_looping_link(path: &Path) -> bool {
    let is_about_link = |cause: io::Error| {
        ![ErrorKind::NotFound, ErrorKind::PermissionDenied].contains(&cause.kind())
    };
    path.is_symlink() && fs::metadata(path).is_err_and(is_about_link)
}

/// The files below `root` that are in no hidden folder and no `node_modules`. Links are followed,
/// unless they loop or dangle.
pub fn visible_files(root: &Path) -> Result<Vec<PathBuf>> {
    Ok(files(root, |_| true)?.files)
}

/// The same, less the folders that `enters` refuses.
pub fn files(root: &Path, enters: impl Fn(&Path) -> bool) -> Result<Listing> {
    let is_visible = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !entry.file_type().is_dir()
            || !name.starts_with('.') && name != "node_modules" && enters(entry.path())
    };
    let mut found = Listing::default();
    for entry in WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
    {
        match entry {
            Ok(entry) => {
                found.links.extend(entry.path_is_symlink().then(|| entry.path().to_owned()));
                found.files.extend(entry.file_type().is_file().then(|| entry.into_path()));
            }
            Err(error)
                if error.loop_ancestor().is_some() || error.path().is_some_and(is_looping_link) =>
            {
                found.loops.extend(error.path().map(Path::to_owned));
            }
            // A link that dangles holds nothing, and neither does a missing folder.
            Err(error)
                if error.io_error().is_none_or(|cause| cause.kind() == ErrorKind::NotFound) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                let cause = error.into_io_error().unwrap_or_else(|| ErrorKind::Other.into());
                return Err(failed("read", &path, cause));
            }
        }
    }
    Ok(found)
}
