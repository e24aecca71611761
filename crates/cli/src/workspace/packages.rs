//! Links tstogd's shared packages into `tstogd_modules`, where Godot finds their scripts.

use std::fs;

use gdts::disk::{Folder, Package};

use crate::disk::absolute;
use crate::failure::{Failure, OnDisk, Result};

pub fn link(project: &Folder) -> Result<()> {
    let (root, godot_root) = (project.root().join(project.layout().home()), &project.godot_root());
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
