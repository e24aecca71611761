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

/// The name of each copy, and its checksum.
fn kept(workspace: &Workspace) -> impl Iterator<Item = (String, Option<u32>)> {
    let entries = std::fs::read_dir(workspace.root().join(path(workspace, ""))).into_iter();
    let names =
        entries.flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
    names.map(|name| {
        let checksum =
            name.split_once('-').and_then(|(_, digits)| u32::from_str_radix(digits, 16).ok());
        (name, checksum)
    })
}

/// Removes all but the bases with these checksums. Their paths do not count, since scripts move.
pub fn prune(workspace: &Workspace, needed: &BTreeSet<u32>) -> Result<()> {
    kept(workspace)
        .filter(|(_, checksum)| !checksum.is_some_and(|checksum| needed.contains(&checksum)))
        .try_for_each(|(name, _)| workspace.remove(&path(workspace, &name)))
}

pub fn find(
    workspace: &Workspace,
    script: &str,
    checksum: u32,
    edited: &str,
    built: &str,
) -> Result<Option<String>> {
    let is_base = |text: &String| header::checksum(text) == checksum;
    let mut copy = workspace.existing_text(&path(workspace, &name(script, checksum)))?;
    if copy.is_none()
        && let Some((name, _)) = kept(workspace).find(|(_, own)| *own == Some(checksum))
    {
        copy = workspace.existing_text(&path(workspace, &name))?;
    }
    let [edited, built] =
        [&header::restored(edited), built].map(|text| header::strip(text).replace('\r', ""));
    Ok((copy.filter(is_base))
        .or_else(|| start_of(&edited, checksum))
        .or_else(|| mixture(&edited, &built, checksum))
        .or_else(|| super::merges::committed(workspace, script).into_iter().find(is_base)))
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
