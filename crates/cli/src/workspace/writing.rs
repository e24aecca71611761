//! Every change to a project's files. Each is atomic, and stays inside the folder that it is for.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::PoisonError;
use std::time::Duration;

use super::Workspace;
use crate::disk::{absolute, is_inside};
use crate::failure::{Failure, OnDisk, Result};
use crate::terminal;

/// Where a path really is, or would be if it were made.
fn resolved(path: &Path) -> Option<PathBuf> {
    let present = path.ancestors().find(|part| fs::symlink_metadata(part).is_ok())?;
    Some(absolute(present).ok()?.join(path.strip_prefix(present).ok()?))
}

/// Whether a path has only names in it, with no `..`, root or drive.
fn leads_down(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

/// Windows refuses to rename over a file that another program has open, as Godot, an editor or a
/// virus scanner has for a moment after each change.
const PAUSES: &[u64] = if cfg!(windows) { &[5, 20, 50, 100, 300, 500, 1000] } else { &[] };

/// Tries again after each of `pauses`, in milliseconds, for as long as the file is in use.
fn patiently<T>(pauses: &[u64], mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const SHARING_VIOLATION: i32 = 32;
    let is_in_use = |cause: &io::Error| {
        cause.kind() == ErrorKind::PermissionDenied
            || cause.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for pause in pauses {
        match attempt() {
            Err(cause) if is_in_use(&cause) => std::thread::sleep(Duration::from_millis(*pause)),
            done => return done,
        }
    }
    attempt()
}

fn whole(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes)
}

/// Puts `draft` in the place of `target` if that holds `expected`, and returns whether it stays there.
fn swap(draft: &Path, target: &Path, expected: Option<&[u8]>) -> io::Result<bool> {
    let old = match File::open(target) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        opened => Some(opened?),
    };
    if old.as_ref().map(whole).transpose()?.as_deref() != expected {
        return Ok(false);
    }
    // Except on Windows, the open file still shows a save that slips in before the rename.
    let old = old.filter(|_| !cfg!(windows));
    fs::rename(draft, target)?;
    match old.as_ref().map(whole).transpose()? {
        Some(saved) if Some(saved.as_slice()) != expected => {
            fs::write(target, saved).map(|()| false)
        }
        _ => Ok(true),
    }
}

impl Workspace {
    /// Keeps other runs from writing, until the file is dropped or this process ends.
    pub fn lock(&self) -> Result<File> {
        let path = self.confined(&self.private("lock"))?;
        let folder = self.root().join(self.private(""));
        fs::create_dir_all(&folder).on_disk("create", &folder)?;
        let file = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(&path)
            .on_disk("create", &path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                terminal::say("Waiting for another run of gdts in this project.");
                file.lock().on_disk("lock", &path)?;
            }
            // Some network drives have no locks. Each write is atomic even so.
            Ok(()) | Err(TryLockError::Error(_)) => {}
        }
        self.update(&self.private(".gitignore"), b"*\n")?;
        Ok(file)
    }

    /// The file, unless a link leads it out of the project or out of the folder for its kind.
    pub fn confined(&self, path: &str) -> Result<PathBuf> {
        let (layout, file) = (self.layout(), self.root().join(path));
        if leads_down(path)
            && !file.ancestors().take_while(|part| *part != self.root()).any(Path::is_symlink)
        {
            return Ok(file);
        }
        let own = if path.ends_with(".ts") { layout.ts_dir() } else { layout.gd_dir() };
        let folders = [self.private("").trim_end_matches('/').to_owned(), own.to_owned()];
        let folder =
            folders.iter().find(|folder| is_inside(path, folder)).map_or("", String::as_str);
        let stays_inside = resolved(&file).zip(resolved(&self.root().join(folder))).is_some_and(
            |(real, folder)| real.starts_with(&folder) && folder.starts_with(self.root()),
        );
        if stays_inside { Ok(file) } else { Err(Failure::LeadsOutside(file)) }
    }

    /// Replaces a file in one step, so that a kill or a full disk leaves it old or new.
    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        self.put(path, bytes, |draft, target| fs::rename(draft, target).map(|()| true)).map(drop)
    }

    /// The same, only if the file still holds `old`, or is still missing. Returns whether it did.
    pub fn replace(&self, path: &str, old: Option<&[u8]>, bytes: &[u8]) -> Result<bool> {
        self.put(path, bytes, |draft, target| swap(draft, target, old))
    }

    fn put(
        &self,
        path: &str,
        bytes: &[u8],
        place: impl Fn(&Path, &Path) -> io::Result<bool>,
    ) -> Result<bool> {
        let target = self.confined(path)?;
        let folder = target.parent().unwrap_or(self.root());
        // The name is the same in every run, so the next one clears up after a kill.
        let draft = folder.join(format!(".gdts-{:08x}.tmp", crc32fast::hash(path.as_bytes())));
        let create = || File::create_new(&draft);
        let mut file = create()
            .or_else(|_| {
                let _ = fs::remove_file(&draft);
                fs::create_dir_all(folder).and_then(|()| create())
            })
            .on_disk("write", &target)?;
        let written = file.write_all(bytes).and_then(|()| {
            fs::metadata(&target).map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        });
        drop(file);
        let placed = written.and_then(|()| patiently(PAUSES, || place(&draft, &target)));
        if matches!(placed, Ok(true)) {
            self.written.lock().unwrap_or_else(PoisonError::into_inner).push(target.clone());
        } else {
            let _ = fs::remove_file(&draft);
        }
        placed.on_disk("write", &target)
    }

    /// Leaves a file alone unless it changes, since editors read each new one. Returns whether it did.
    pub fn update(&self, path: &str, bytes: &[u8]) -> Result<bool> {
        let is_new = self.existing(path)?.as_deref() != Some(bytes);
        if is_new {
            self.write(path, bytes)?;
        }
        Ok(is_new)
    }

    pub fn rename(&self, from: &str, to: &str) -> Result<()> {
        let (source, target) = (self.confined(from)?, self.confined(to)?);
        fs::create_dir_all(target.parent().unwrap_or(self.root()))
            .and_then(|()| patiently(PAUSES, || fs::rename(&source, &target)))
            .on_disk("move", &source)
    }

    pub fn remove(&self, path: &str) -> Result<()> {
        let file = self.confined(path)?;
        patiently(PAUSES, || fs::remove_file(&file)).on_disk("remove", &file)
    }

    pub fn take_written(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.written.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_in_use_is_tried_again() {
        for (cause, expected) in [(ErrorKind::PermissionDenied, 3), (ErrorKind::NotFound, 1)] {
            let mut attempts = 0;
            let done = patiently(&[0; 5], || {
                attempts += 1;
                if attempts < 3 { Err(cause.into()) } else { Ok(()) }
            });
            assert_eq!((attempts, done.is_ok()), (expected, expected == 3));
        }
    }

    #[test]
    fn a_file_that_was_saved_since_is_not_replaced() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let [draft, target] = ["draft", "target"].map(|name| folder.path().join(name));
        fs::write(&draft, "built")?;
        fs::write(&target, "saved")?;
        assert!(!swap(&draft, &target, Some(b"seen"))? && !swap(&draft, &target, None)?);
        assert_eq!(fs::read(&target)?, b"saved");
        assert!(swap(&draft, &target, Some(b"saved"))?);
        assert_eq!(fs::read(&target)?, b"built");
        Ok(())
    }
}
