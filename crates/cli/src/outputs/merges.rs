//! Scripts that version control has left with conflict markers.
//!
//! Two branches that build one script always differ in its checksum, so their merge always
//! conflicts there. What counts is whether the script holds anything that no build wrote.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};

use gdts::header;

use crate::workspace::Workspace;

/// Where git has the two sides during a merge, a rebase or the like, and just after one.
const REVISIONS: [&str; 9] = [
    ":2",
    ":3",
    "HEAD",
    "MERGE_HEAD",
    "REBASE_HEAD",
    "CHERRY_PICK_HEAD",
    "HEAD^1",
    "HEAD^2",
    "stash",
];

/// The text with each conflict settled for one side, and for the other. `None` if it has none.
pub fn sides(text: &str) -> Option<[String; 2]> {
    let (mut sides, mut keeps, mut conflicts) = ([String::new(), String::new()], [true, true], 0);
    for line in text.trim_start_matches('\u{feff}').split_inclusive('\n') {
        match (line.get(..7), keeps) {
            (Some("<<<<<<<"), [true, true]) => keeps = [true, false],
            (Some("|||||||"), [true, false]) => keeps = [false, false],
            (Some("======="), [_, false]) => keeps = [false, true],
            (Some(">>>>>>>"), [false, true]) => (keeps, conflicts) = ([true, true], conflicts + 1),
            _ => sides
                .iter_mut()
                .zip(keeps)
                .filter(|(_, keeps)| *keeps)
                .for_each(|(side, _)| *side += line),
        }
    }
    (conflicts > 0 && keeps == [true, true]).then_some(sides)
}

/// The unedited versions of a script that git has near the present one; none without git.
pub fn committed(workspace: &Workspace, script: &str) -> Vec<String> {
    let ask = || {
        let mut git = Command::new("git");
        git.args(["cat-file", "--batch"]).current_dir(workspace.root());
        let mut git =
            git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let names = REVISIONS.map(|revision| format!("{revision}:./{script}\n")).concat();
        // It ends at once outside a repository, and must be waited for even so.
        let _ = git.stdin.take()?.write_all(names.as_bytes());
        git.wait_with_output().ok()
    };
    let answer = ask().map(|done| done.stdout).unwrap_or_default();
    let (mut rest, mut versions) = (answer.as_slice(), Vec::new());
    while let Some(end) = rest.iter().position(|byte| *byte == b'\n') {
        let heading = String::from_utf8_lossy(&rest[..end]);
        let length = heading.rsplit_once(" blob ").and_then(|(_, length)| length.parse().ok());
        let Some((text, after)) = rest[end + 1..].split_at_checked(length.unwrap_or(0)) else {
            break;
        };
        versions.push(String::from_utf8_lossy(text).into_owned());
        rest = after;
    }
    versions.retain(|version| header::is_pristine(version));
    versions
}

fn line_counts(script: &str) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    let lines = header::strip(script).lines().filter(|line| !line.trim().is_empty());
    lines.for_each(|line| *counts.entry(line).or_default() += 1);
    counts
}

/// Whether builds wrote all that a conflicted script has. `built` is what its TypeScript gives now.
pub fn is_all_generated(
    workspace: &Workspace,
    script: &str,
    sides: &[String; 2],
    built: &str,
) -> bool {
    let is_known = |side: &String| {
        header::is_pristine(side) || header::checksum(side) == header::checksum(built)
    };
    if sides.iter().all(is_known) {
        return true;
    }
    // Each side also has what was merged in from the other, so only git knows them as they were.
    let versions = committed(workspace, script);
    let parents = sides.each_ref().map(|side| {
        versions
            .iter()
            .find(|version| header::stated_checksum(version) == header::stated_checksum(side))
    });
    let [Some(ours), Some(theirs)] = parents else { return false };
    let counts = [ours, theirs, built, &sides[0], &sides[1]].map(line_counts);
    counts.iter().flat_map(HashMap::keys).all(|line| {
        let [ours, theirs, built, left, right] =
            counts.each_ref().map(|all| all.get(line).copied().unwrap_or(0));
        let (before, merged) = (ours.max(theirs), left.max(right));
        let is_added_by_hand = merged > before.max(built);
        let is_removed_by_hand = merged < before.min(built);
        !is_added_by_hand && !is_removed_by_hand
    })
}
