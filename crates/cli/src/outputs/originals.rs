//! `gdts.originals.json`: the checksums of the scripts that are migrated and not yet replaced.
//!
//! It is committed, so that an edit to such a script shows on every clone. The build that replaces
//! the last of them removes it.

use std::collections::BTreeMap;

use gdts::header;
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::workspace::Workspace;

const FILE: &str = "gdts.originals.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Originals {
    version: u32,
    #[serde(default)]
    scripts: BTreeMap<String, String>,
}

impl Originals {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let path = workspace.layout().at_home(FILE);
        let Some(text) = workspace.existing_text(&path)? else { return Ok(Self::default()) };
        let invalid = |cause: String| {
            Failure::Misuse(format!("{} is not valid: {cause}", workspace.shown(&path)))
        };
        let mut all = Self::default();
        // After a merge, the scripts that either branch has migrated count.
        for text in super::merges::sides(&text).map_or(vec![text], Vec::from) {
            let read: Self = json5::from_str(text.trim_start_matches('\u{feff}'))
                .map_err(|error| invalid(format!("{error}; restore it, or delete it")))?;
            if read.version > FORMAT_VERSION {
                let newer = read.version;
                return Err(invalid(format!(
                    "it has format version {newer}, which needs a newer gdts"
                )));
            }
            all.scripts.extend(read.scripts);
        }
        Ok(all)
    }

    pub fn checksum(&self, script: &str) -> Option<u32> {
        u32::from_str_radix(self.scripts.get(script)?, 16).ok()
    }

    pub fn checksums(&self) -> impl Iterator<Item = (&str, u32)> {
        self.scripts.keys().filter_map(|script| Some((script.as_str(), self.checksum(script)?)))
    }

    pub fn record(&mut self, script: &str, text: &str) {
        self.scripts.insert(script.to_owned(), format!("{:08x}", header::checksum(text)));
    }

    /// Returns whether the script has a record.
    pub fn rename(&mut self, from: &str, to: &str) -> bool {
        let checksum = self.scripts.remove(from);
        checksum.map(|checksum| self.scripts.insert(to.to_owned(), checksum)).is_some()
    }

    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.scripts.retain(|script, _| keeps(script));
    }

    pub fn save(&mut self, workspace: &Workspace) -> Result<()> {
        let path = workspace.layout().at_home(FILE);
        self.version = FORMAT_VERSION;
        if !self.scripts.is_empty() {
            let text = format!("{:#}\n", serde_json::json!(self));
            let is_same =
                workspace.existing_text(&path)?.is_some_and(|old| old.lines().eq(text.lines()));
            return if is_same { Ok(()) } else { workspace.write(&path, text.as_bytes()) };
        }
        if workspace.root().join(&path).exists() { workspace.remove(&path) } else { Ok(()) }
    }
}
