//! Links tstogd's shared packages into `tstogd_modules`, where Godot finds their scripts, and
//! hides `node_modules` from it.

use std::fs;

use gdts::disk::{Folder, Package};

use crate::disk::absolute;
use crate::failure::{Failure, OnDisk, Result};
use crate::terminal;

pub fn link(project: &Folder) -> Result<()> {
    let godot_root = &project.godot_root();
    for Package { folder, link: mount, .. } in project.packages()? {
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
    }
    Ok(())
}

/// Godot would import and export what is there, and find each class of a shared package twice.
///
/// Beside a `package.json` the folder is made in advance, since npm keeps the marker when it fills it.
pub fn hide(project: &Folder) -> Result<()> {
    let (files, root) = (project.files()?, project.godot_root());
    let manifests = files.iter().filter(|file| file.ends_with("package.json"));
    let homes = manifests.filter_map(|file| file.parent()).map(|home| (home, true));
    let own = project.root().join(project.layout().home());
    for (home, is_package) in homes.chain([(root.as_path(), false), (own.as_path(), false)]) {
        let (folder, marker) = (home.join("node_modules"), home.join("node_modules/.gdignore"));
        // A link may lead to what others share.
        let is_own = absolute(home).is_ok_and(|real| real == home) && !folder.is_symlink();
        let is_awaited = is_package && (home == root || home == own) && home.starts_with(&root);
        if is_own
            && (folder.is_dir() || is_awaited)
            && fs::symlink_metadata(&marker).is_err()
            && let Err(failure) = fs::create_dir_all(&folder)
                .and_then(|()| fs::write(&marker, ""))
                .on_disk("write", &marker)
        {
            terminal::warning(&format!("{failure}; Godot will import and export that folder"));
        }
    }
    Ok(())
}

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
