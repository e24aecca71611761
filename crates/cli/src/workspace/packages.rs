//! Links tstogd's shared packages into `tstogd_modules`, where Godot finds their scripts.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use gdts_project::paths;
use gdts_project::tstogd::{self, Tstogd};

use crate::disk::absolute;
use crate::failure::{Failure, OnDisk, Result};

fn is_library(folder: &Path) -> bool {
    fs::read_to_string(folder.join(tstogd::FILE))
        .is_ok_and(|text| Tstogd::parse(&text).is_ok_and(|package| package.lib))
}

fn manifest(folder: &Path) -> serde_json::Value {
    fs::read(folder.join("package.json"))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default()
}

/// Where Node would find a package.
fn installed(from: &Path, name: &str) -> Option<PathBuf> {
    from.ancestors()
        .find_map(|folder| dunce::canonicalize(folder.join("node_modules").join(name)).ok())
}

/// Each package's folder, and its name below `tstogd_modules`.
fn find(root: &Path, settings: &Tstogd) -> Result<BTreeMap<PathBuf, String>> {
    let mut found = BTreeMap::new();
    for package in &settings.external_packages {
        let folder =
            installed(root, &package.from).filter(|_| !package.from.starts_with(['.', '/']));
        let folder = folder.map_or_else(|| absolute(&root.join(&package.from)), Ok)?;
        if !is_library(&folder) {
            return Err(Failure::Misuse(format!(
                "{} needs a tstogd.json with `\"lib\": true`",
                folder.display()
            )));
        }
        let own_name = manifest(&folder)["name"]
            .as_str()
            .unwrap_or(paths::file_name(&package.from))
            .to_owned();
        found.insert(folder, package.to.clone().unwrap_or(own_name));
    }
    let mut waiting: Vec<_> = found.keys().cloned().chain([root.to_owned()]).collect();
    while let Some(user) = waiting.pop() {
        let manifest = manifest(&user);
        let lists = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
        for name in lists
            .iter()
            .filter_map(|list| manifest[list].as_object())
            .flat_map(serde_json::Map::keys)
        {
            if let Some(folder) = installed(&user, name).filter(|folder| {
                is_library(folder) && folder != root && !found.contains_key(folder)
            }) {
                waiting.push(folder.clone());
                found.insert(folder, name.clone());
            }
        }
    }
    Ok(found)
}

pub fn link(root: &Path, godot_root: &Path, settings: &Tstogd) -> Result<()> {
    for (folder, name) in find(root, settings)? {
        let inside = paths::join("", &name).filter(|name| !name.is_empty());
        let inside = inside.ok_or_else(|| {
            Failure::Misuse(format!("`{name}` is not a folder below {}", tstogd::MODULES))
        })?;
        let mount = godot_root.join(tstogd::MODULES).join(inside);
        if absolute(&mount).is_ok_and(|target| target == folder) {
            continue;
        }
        let parent =
            mount.parent().and_then(|parent| parent.ancestors().find(|folder| folder.exists()));
        if !absolute(parent.unwrap_or(godot_root))?.starts_with(absolute(godot_root)?) {
            return Err(Failure::LeadsOutside(mount));
        }
        // A real folder of that name is the user's, and makes the link below fail.
        if mount.is_symlink() {
            fs::remove_file(&mount)
                .or_else(|_| fs::remove_dir(&mount))
                .on_disk("replace", &mount)?;
        }
        mount
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| symlink(&folder, &mount))
            .on_disk("link", &mount)?;
        // Godot would otherwise find each class twice.
        let marker = root.join("node_modules/.gdignore");
        let is_own =
            fs::symlink_metadata(root.join("node_modules")).is_ok_and(|found| found.is_dir());
        if is_own && fs::symlink_metadata(&marker).is_err() {
            fs::write(&marker, "").on_disk("write", &marker)?;
        }
    }
    Ok(())
}

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
