//! Tells which files have changed. A notification only says that it is worth looking.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rayon::prelude::*;

use crate::disk::has_extension;

/// The coarsest clock that a file system has.
const TICK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Only for a text so new that a second save could leave the rest the same.
    checksum: Option<u32>,
}

fn checksum(file: &Path) -> Option<u32> {
    Some(crc32fast::hash(&fs::read(file).ok()?))
}

impl Stamp {
    fn of(file: &Path) -> Option<Self> {
        let metadata = fs::metadata(file).ok()?;
        let modified = metadata.modified().ok();
        let is_new = modified.is_none_or(|modified| modified.elapsed().unwrap_or_default() < TICK);
        let is_text = has_extension(file, &["ts", "gd", "json", "tscn", "tres", "godot", "uid"]);
        Some(Self {
            length: metadata.len(),
            modified,
            checksum: (is_new && is_text).then(|| checksum(file)).flatten(),
        })
    }

    fn is_same(self, now: Self, file: &Path) -> bool {
        (self.length, self.modified) == (now.length, now.modified)
            && self
                .checksum
                .is_none_or(|earlier| Some(earlier) == now.checksum.or_else(|| checksum(file)))
    }
}

/// By the text of each path, which is much quicker to compare than its parts.
#[derive(Default)]
pub struct Stamps(HashMap<OsString, Stamp>);

#[derive(Default)]
pub struct Changes {
    pub modified: Vec<PathBuf>,
    /// A file has come or gone.
    pub is_structural: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.modified.is_empty() && !self.is_structural
    }
}

impl Stamps {
    /// `files` are all that there are now.
    pub fn update(&mut self, files: Vec<PathBuf>) -> Changes {
        let now: Vec<_> = files
            .into_par_iter()
            .filter_map(|file| Stamp::of(&file).map(|stamp| (file, stamp)))
            .collect();
        let is_modified = |(file, stamp): &&(PathBuf, Stamp)| {
            self.0.get(file.as_os_str()).is_some_and(|earlier| !earlier.is_same(*stamp, file))
        };
        let modified = now.iter().filter(is_modified).map(|(file, _)| file.clone()).collect();
        let now: HashMap<_, _> =
            now.into_iter().map(|(file, stamp)| (file.into(), stamp)).collect();
        let is_structural =
            now.len() != self.0.len() || now.keys().any(|file| !self.0.contains_key(file));
        self.0 = now;
        Changes { modified, is_structural }
    }

    /// What has become of some files. A temporary one that has come and gone is no change.
    pub fn among(&self, files: BTreeSet<PathBuf>) -> Changes {
        let mut changes = Changes::default();
        for file in files {
            match (self.0.get(file.as_os_str()), Stamp::of(&file)) {
                (Some(earlier), Some(now)) if !earlier.is_same(now, &file) => {
                    changes.modified.push(file)
                }
                (earlier, now) => changes.is_structural |= earlier.is_some() != now.is_some(),
            }
        }
        changes
    }

    /// Takes the present state of a file that was written for the known one. If it has gone
    /// already, the next look finds that.
    pub fn accept(&mut self, file: PathBuf) {
        let gone = Stamp { length: 0, modified: None, checksum: None };
        let stamp = Stamp::of(&file).unwrap_or(gone);
        self.0.insert(file.into(), stamp);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_files_are_told_apart_without_a_look_at_the_rest() -> std::io::Result<()> {
        let folder = tempfile::tempdir()?;
        let [saved, same, unnamed, temporary, new] =
            ["saved.ts", "same.ts", "unnamed.ts", "saved.ts~", "new.ts"]
                .map(|name| folder.path().join(name));
        let known = vec![saved.clone(), same.clone(), unnamed.clone()];
        known.iter().try_for_each(|file| fs::write(file, "old"))?;
        let mut stamps = Stamps::default();
        stamps.update(known.clone());
        [&saved, &unnamed, &new].into_iter().try_for_each(|file| fs::write(file, "new"))?;

        let changes = stamps.among([saved.clone(), same.clone(), temporary].into());
        assert_eq!((changes.modified, changes.is_structural), (vec![saved.clone()], false));
        assert!(stamps.among([new].into()).is_structural);
        // The whole look that follows still finds everything.
        assert_eq!(stamps.update(known).modified, [saved, unnamed]);
        fs::remove_file(&same)?;
        assert!(stamps.among([same].into()).is_structural);
        Ok(())
    }
}
