//! Every change to a project's files. Each is atomic, and stays inside the folder that it is for.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::sync::PoisonError;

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
        written
            .and_then(|()| fs::rename(&draft, &target))
            .inspect_err(|_| drop(fs::remove_file(&draft)))
            .on_disk("write", &target)?;
        self.touch(target);
        Ok(())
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
            .and_then(|()| fs::rename(&source, &target))
            .on_disk("move", &source)?;
        [source, target].into_iter().for_each(|file| self.touch(file));
        Ok(())
    }

    pub fn remove(&self, path: &str) -> Result<()> {
        let file = self.confined(path)?;
        fs::remove_file(&file).on_disk("remove", &file)?;
        self.touch(file);
        Ok(())
    }

    fn touch(&self, file: PathBuf) {
        self.touched.lock().unwrap_or_else(PoisonError::into_inner).push(file);
    }

    pub fn take_touched(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.touched.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
