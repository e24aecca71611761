//! Whether `.godot/` is behind the project. Only the editor or an import tells a game of its
//! global classes, its uids and its assets.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::disk::{self, has_extension};
use crate::failure::Result;
use crate::outputs::likeness::class_name;
use crate::workspace::{Contents, Workspace};

/// What a game cannot load before it is imported.
const ASSETS: &[&str] =
    &["png", "jpg", "jpeg", "webp", "svg", "wav", "ogg", "mp3", "ttf", "otf", "glb", "gltf"];

/// The string that follows `key`.
fn after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split_once(key)?.1.split('"').nth(1)
}

/// Each uid and its path. The file has their count, then for each its number, a length and the path.
fn cached_uids(bytes: &[u8]) -> BTreeSet<(u64, &[u8])> {
    let mut rest = bytes.get(4..).unwrap_or_default();
    let next = || {
        let (number, after) = rest.split_first_chunk()?;
        let (length, after) = after.split_first_chunk()?;
        let path;
        (path, rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some((u64::from_le_bytes(*number), path))
    };
    // Godot appends what changes, so the last entry of a uid counts.
    std::iter::from_fn(next).collect::<std::collections::BTreeMap<_, _>>().into_iter().collect()
}

/// A uid is written in base 34, with the digits `a` to `y` and then `0` to `8`.
fn number(uid: &str) -> Option<u64> {
    let add = |number: u64, digit: u8| {
        let value = match digit {
            b'a'..=b'z' => digit - b'a',
            b'0'..=b'9' => digit - b'0' + 25,
            _ => return None,
        };
        Some(number.wrapping_mul(34).wrapping_add(value.into()))
    };
    Some(uid.strip_prefix("uid://")?.bytes().try_fold(0, add)? & (u64::MAX >> 1))
}

fn first_line(file: &Path) -> Option<String> {
    BufReader::new(File::open(file).ok()?).lines().next()?.ok()
}

/// An asset that is new, or whose imported form is missing.
fn needs_import(file: &Path, root: &Path) -> bool {
    let mut settings = file.as_os_str().to_owned();
    settings.push(".import");
    let Ok(text) = std::fs::read_to_string(PathBuf::from(settings)) else { return true };
    let imported = after(&text, "\ndest_files=").and_then(|path| path.strip_prefix("res://"));
    imported.is_some_and(|path| !root.join(path).exists())
}

/// A file's path, with its old bytes and its new ones.
type Change = (String, Vec<u8>, Vec<u8>);

/// The caches by which a game would look for moved files in their old places until the next import.
/// `moved` rewrites the paths in a text.
pub fn moved_caches(workspace: &Workspace, moved: impl Fn(&str) -> String) -> Result<Vec<Change>> {
    let of_classes = |bytes: &[u8]| moved(&String::from_utf8_lossy(bytes)).into_bytes();
    let of_uids = |bytes: &[u8]| {
        let uids = cached_uids(bytes);
        let mut new = (uids.len() as u32).to_le_bytes().to_vec();
        for (number, path) in uids {
            let quoted = moved(&format!("\"{}\"", String::from_utf8_lossy(path)));
            let path = quoted.trim_matches('"');
            new.extend(
                number
                    .to_le_bytes()
                    .into_iter()
                    .chain((path.len() as u32).to_le_bytes())
                    .chain(path.bytes()),
            );
        }
        new
    };
    let mut changes = Vec::new();
    for name in ["global_script_class_cache.cfg", "uid_cache.bin"] {
        let path = workspace.layout().resource_file(&format!(".godot/{name}"));
        if let Some(old) = workspace.existing(&path)?.filter(|_| workspace.confined(&path).is_ok())
        {
            let new = if name.ends_with(".bin") { of_uids(&old) } else { of_classes(&old) };
            changes.extend((new != old).then_some((path, old, new)));
        }
    }
    Ok(changes)
}

pub fn is_cache_stale(workspace: &Workspace, contents: &Contents) -> Result<bool> {
    let (layout, root) = (workspace.layout(), workspace.folder.godot_root());
    let cached = |name: &str| disk::read_if_present(&root.join(".godot").join(name));
    let Some(classes) = cached("global_script_class_cache.cfg")? else { return Ok(true) };
    let resource = |path: &str| Some(format!("res://{}", layout.resource_name(path)?));

    let classes = String::from_utf8_lossy(&classes);
    let entry = |entry| Some((after(entry, "\"class\":")?, after(entry, "\"path\":")?.to_owned()));
    let known: BTreeSet<_> =
        classes.split("}, {").filter_map(entry).filter(|(_, path)| path.ends_with(".gd")).collect();
    let declared =
        |script: &String| Some((class_name(contents.project.text(script)?)?, resource(script)?));
    if known != contents.scripts().filter_map(declared).collect() {
        return Ok(true);
    }

    let uids = cached("uid_cache.bin")?.unwrap_or_default();
    let uids = cached_uids(&uids);
    let is_unknown = |path: &str, uid: &str| {
        number(uid)
            .zip(resource(path))
            .is_some_and(|(uid, path)| !uids.contains(&(uid, path.as_bytes())))
    };
    let is_behind = |file: &PathBuf| {
        if has_extension(file, &["tscn", "tres"]) {
            let (header, path) =
                (first_line(file).unwrap_or_default(), workspace.folder.relative(file));
            path.zip(after(&header, " uid=")).is_some_and(|(path, uid)| is_unknown(&path, uid))
        } else {
            has_extension(file, ASSETS) && needs_import(file, &root)
        }
    };
    Ok(contents.uids.iter().any(|(script, uid)| is_unknown(script, uid))
        || workspace.folder.files()?.iter().any(is_behind))
}
