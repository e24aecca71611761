//! The imported copy of a project that `check` keeps in `.gdts/`, for the next run.
//!
//! It is trusted only while every file in it is as the last run left it. Whenever it cannot be had,
//! a temporary copy does the same work.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::Engine;
use super::fingerprint::Fingerprint;
use super::inputs::Inputs;
use super::sandbox::PROBE;
use crate::disk::{self, has_extension};
use crate::workspace::Workspace;

const PROJECT: &str = "project";
const RECORD: &str = "record.json";

#[derive(Default, Deserialize, Serialize)]
struct Record {
    assets: u64,
    index: u64,
    /// The files that may be deleted without a new import of the assets.
    listed: BTreeSet<PathBuf>,
    /// The checksum of every file in the copy, with those that Godot wrote.
    contents: BTreeMap<PathBuf, u32>,
}

pub struct Kept {
    folder: PathBuf,
    pub lock: File,
    record: Record,
    pub needs_import: bool,
}

impl Kept {
    /// The copy, with the files of `inputs`. `None` if another run has it, if it cannot be written,
    /// or if the project has no `.gdts/`.
    pub fn updated(workspace: &Workspace, engine: &Engine, inputs: &Inputs) -> Option<Self> {
        let private = |name| workspace.confined(&workspace.private(name)).ok();
        // Only with this file does the copy stay out of git.
        private(".gitignore").filter(|file| file.is_file())?;
        let lock =
            File::options().create(true).append(true).read(true).open(private("check.lock")?);
        let lock = lock.ok().filter(|lock| lock.try_lock().is_ok())?;
        let folder = private("check").filter(|folder| !folder.is_symlink())?;

        let tools = (env!("CARGO_PKG_VERSION"), engine.identity().ok()?, &folder);
        let now = Fingerprint::of(inputs, tools).ok()?;
        let mut kept = Self { folder, lock, record: Record::default(), needs_import: true };
        kept.update(inputs, now).map(|()| kept)
    }

    pub fn project(&self) -> PathBuf {
        self.folder.join(PROJECT)
    }

    /// For after an import that went well. Without it, the next run starts afresh.
    pub fn remember(&mut self) -> Option<()> {
        self.record.contents = self.contents()?;
        self.store()
    }

    fn update(&mut self, inputs: &Inputs, now: Fingerprint) -> Option<()> {
        let Fingerprint { assets, index, imported, listed } = now;
        match self.stored(assets) {
            Some(record) => {
                self.needs_import = record.index != index;
                self.record = record;
                if self.needs_import {
                    self.forget_index(inputs).ok()?;
                }
            }
            None => {
                if self.folder.exists() {
                    fs::remove_dir_all(&self.folder).ok()?;
                }
                self.copy(inputs, &imported)?;
            }
        }
        self.copy(inputs, &listed)?;
        (self.record.assets, self.record.index) = (assets, index);
        self.record.listed = listed.into_keys().collect();
        if self.needs_import { Some(()) } else { self.store() }
    }

    /// The last run's record, if it is of these assets and the copy still answers to it.
    fn stored(&self, assets: u64) -> Option<Record> {
        let record: Record = serde_json::from_slice(&self.read(RECORD)?).ok()?;
        (record.assets == assets && record.contents == self.contents()?).then_some(record)
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(Some(self.folder.join(name)).filter(|file| !file.is_symlink())?).ok()
    }

    fn store(&self) -> Option<()> {
        disk::write(&self.folder.join(RECORD), serde_json::to_vec(&self.record).ok()?).ok()
    }

    /// `None` if there is a link, through which a write would leave the copy.
    fn contents(&self) -> Option<BTreeMap<PathBuf, u32>> {
        let project = self.project();
        let entries = WalkDir::new(&project).into_iter().collect::<Result<Vec<_>, _>>().ok()?;
        let is_plain = |kind: fs::FileType| kind.is_dir() || kind.is_file();
        entries.iter().all(|entry| is_plain(entry.file_type())).then_some(())?;
        let checksum = |file: &Path| {
            let path = file.strip_prefix(&project).ok()?;
            Some((path.to_owned(), crc32fast::hash(&fs::read(file).ok()?)))
        };
        let files = entries.par_iter().filter(|entry| entry.file_type().is_file());
        files
            .filter(|file| !file.path().ends_with(PROBE))
            .map(|file| checksum(file.path()))
            .collect()
    }

    /// Writes those that differ. `None` also if one has been saved since its checksum was taken.
    fn copy(&mut self, inputs: &Inputs, checksums: &BTreeMap<PathBuf, u32>) -> Option<()> {
        for (path, checksum) in checksums {
            if self.record.contents.insert(path.clone(), *checksum) != Some(*checksum) {
                let bytes = inputs.files.get(path)?.read().ok()?;
                (crc32fast::hash(&bytes) == *checksum).then_some(())?;
                disk::write(&self.project().join(path), bytes).ok()?;
            }
        }
        Some(())
    }

    /// Removes the files that have gone, and all that Godot has made but the imported assets.
    fn forget_index(&self, inputs: &Inputs) -> io::Result<()> {
        let is_outdated = |path: &&PathBuf| {
            let is_index = path.starts_with(".godot") && !path.starts_with(".godot/imported")
                || has_extension(path, &["uid"]);
            (is_index || self.record.listed.contains(*path)) && !inputs.files.contains_key(*path)
        };
        for path in self.record.contents.keys().filter(is_outdated) {
            let file = self.project().join(path);
            fs::remove_file(&file)?;
            // This ends at the first folder that is not empty.
            let _ = file.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        Ok(())
    }
}

/// Godot shares the lock, and so may a process that it has started and left running.
impl Drop for Kept {
    fn drop(&mut self) {
        let _ = self.lock.unlock();
    }
}
