//! Finds the shared packages that a `tstogd.json` or a `package.json` names.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use gdts_project::paths;
use gdts_project::tstogd::{self, Tstogd};

use super::reading::absolute;
use super::{Folder, OpenError, Result};

/// One of tstogd's shared packages. Godot and [`Folder::read`] see it only through its link.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// Where it is installed.
    pub folder: PathBuf,
    /// Where the link to it belongs, below `tstogd_modules`.
    pub link: PathBuf,
}

impl Folder {
    /// The shared packages that the project uses, with absolute paths. `gdts build` makes their links.
    pub fn packages(&self) -> Result<Vec<Package>> {
        let settings = self.tstogd.as_deref().and_then(|text| Tstogd::parse(text).ok());
        let Some(settings) = settings else { return Ok(Vec::new()) };
        let package = |(folder, name): (PathBuf, String)| {
            let inside = paths::join("", &name).filter(|name| !name.is_empty());
            let inside = inside.ok_or_else(|| {
                OpenError::Configuration(format!(
                    "`{name}` is not a folder below {}",
                    tstogd::MODULES
                ))
            })?;
            Ok(Package { folder, link: self.root.join(self.layout.modules_dir()).join(inside) })
        };
        find(&self.root.join(self.layout.home()), &settings)?.into_iter().map(package).collect()
    }
}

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
            return Err(OpenError::Configuration(format!(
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
