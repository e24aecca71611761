//! Each script as it was before anybody edited it, which `pull` needs to tell who changed what.
//!
//! `.gdts/bases/` keeps copies, and is only a cache. A base is known by its checksum, so on a fresh
//! clone it can often be put together from the edited script and today's output.

use std::collections::BTreeSet;

use gdts::header;
use similar::{DiffTag, TextDiff};

use crate::failure::Result;
use crate::workspace::Workspace;

/// Each way to choose a side in so many differences is tried.
const MOST_DIFFERENCES: usize = 12;

fn name(script: &str, checksum: u32) -> String {
    format!("{:08x}-{checksum:08x}", crc32fast::hash(script.as_bytes()))
}

fn path(workspace: &Workspace, name: &str) -> String {
    workspace.private(&format!("bases/{name}"))
}

pub fn keep(workspace: &Workspace, script: &str, text: &str) -> Result<()> {
    let path = path(workspace, &name(script, header::checksum(text)));
    if workspace.root().join(&path).exists() {
        Ok(())
    } else {
        workspace.write(&path, text.as_bytes())
    }
}

/// Removes all but the bases of these scripts, with these checksums.
pub fn prune<'a>(
    workspace: &Workspace,
    needed: impl Iterator<Item = (&'a str, u32)>,
) -> Result<()> {
    let needed: BTreeSet<_> = needed.map(|(script, checksum)| name(script, checksum)).collect();
    let entries = std::fs::read_dir(workspace.root().join(path(workspace, "")))
        .into_iter()
        .flatten()
        .flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    names
        .filter(|name| !needed.contains(name))
        .try_for_each(|name| workspace.remove(&path(workspace, &name)))
}

pub fn find(
    workspace: &Workspace,
    script: &str,
    checksum: u32,
    edited: &str,
    built: &str,
) -> Result<Option<String>> {
    let kept = workspace.existing_text(&path(workspace, &name(script, checksum)))?;
    let [edited, built] = [edited, built].map(|text| header::strip(text).replace('\r', ""));
    let kept = kept.filter(|kept| header::checksum(kept) == checksum);
    Ok(kept.or_else(|| start_of(&edited, checksum)).or_else(|| mixture(&edited, &built, checksum)))
}

/// Godot's editor adds a handler at the end.
fn start_of(edited: &str, checksum: u32) -> Option<String> {
    let (mut hasher, mut length) = (crc32fast::Hasher::new(), 0);
    for line in edited.split_inclusive('\n') {
        hasher.update(line.as_bytes());
        length += line.len();
        if hasher.clone().finalize() == checksum {
            return Some(edited[..length].to_owned());
        }
    }
    None
}

/// Where only one side has changed some lines, the other still has the base's.
fn mixture(edited: &str, built: &str, checksum: u32) -> Option<String> {
    if header::checksum(built) == checksum {
        return Some(built.to_owned());
    }
    let lines = [built, edited].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let diff = TextDiff::from_lines(built, edited);
    let parts: Vec<_> = diff
        .ops()
        .iter()
        .map(|step| {
            (
                step.tag() != DiffTag::Equal,
                [lines[0][step.old_range()].concat(), lines[1][step.new_range()].concat()],
            )
        })
        .collect();
    let differences = parts.iter().filter(|(differs, _)| *differs).count();
    let mixed = |mut choices: usize| -> String {
        let choose = |(differs, sides): &(bool, [String; 2])| {
            let side = sides[choices & 1].clone();
            choices >>= usize::from(*differs);
            side
        };
        parts.iter().map(choose).collect()
    };
    (0..1 << differences.min(MOST_DIFFERENCES))
        .map(mixed)
        .find(|base| header::checksum(base) == checksum)
}
