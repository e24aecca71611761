//! Which files a move takes along, and whether it can be made. It changes nothing.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use crate::disk::{absolute, is_inside};
use crate::failure::{Failure, OnDisk, Result};
use crate::workspace::Workspace;

/// What describes a file to Godot, and lies beside it.
const COMPANIONS: [&str; 2] = [".uid", ".import"];

pub struct Plan {
    pub from: String,
    pub to: String,
    /// The new path of each file on the disk that moves.
    pub files: BTreeMap<String, String>,
    /// The same with the folders that move whole, and the scripts that are yet to be built.
    pub paths: BTreeMap<String, String>,
}

fn refuse<T>(reason: String) -> Result<T> {
    Err(Failure::Misuse(reason))
}

fn exists(workspace: &Workspace, path: &str) -> bool {
    workspace.root().join(path).symlink_metadata().is_ok()
}

/// All that lies at or below a path, hidden or not. A link counts as a file.
fn files_at(workspace: &Workspace, path: &str) -> Result<Vec<String>> {
    let whole = workspace.root().join(path);
    if !whole.is_dir() || whole.is_symlink() {
        return Ok(Vec::from_iter(exists(workspace, path).then(|| path.to_owned())));
    }
    let mut files = Vec::new();
    for entry in whole.read_dir().on_disk("read", &whole)? {
        let entry = entry.on_disk("read", &whole)?.path();
        let Some(inner) = workspace.folder.relative(&entry) else {
            return refuse(format!("the name of {} is not Unicode", entry.display()));
        };
        files.extend(files_at(workspace, &inner)?);
    }
    Ok(files)
}

/// As for `mv`, a folder that exists or ends in `/` is one to move into.
fn destination(workspace: &Workspace, from: &str, to: &Path) -> Result<String> {
    let is_itself = to.file_name() != Path::new(from).file_name()
        && workspace.inside(to).is_ok_and(|to| to == from);
    let is_folder =
        to.is_dir() && !is_itself || to.to_string_lossy().ends_with(std::path::is_separator);
    let to = if is_folder {
        to.join(Path::new(from).file_name().unwrap_or_default())
    } else {
        to.to_owned()
    };
    let whole = std::path::absolute(&to).on_disk("find", &to)?;
    let present = whole.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&whole);
    let rest = whole.strip_prefix(present).unwrap_or(&whole);
    let is_plain = rest.components().all(|part| matches!(part, Component::Normal(_)));
    match workspace.folder.relative(&absolute(present)?.join(rest)).filter(|_| is_plain) {
        Some(path) => Ok(path),
        None => refuse(format!(
            "{} is not in the project at {}",
            to.display(),
            workspace.root().display()
        )),
    }
}

impl Plan {
    pub fn new(workspace: &Workspace, from: &Path, to: &Path) -> Result<Self> {
        if from.is_symlink() {
            return refuse(format!("{} is a link; move what it leads to", from.display()));
        }
        let from = workspace.inside(from)?;
        let to = destination(workspace, &from, to)?;
        let mut plan = Self { from, to, files: BTreeMap::new(), paths: BTreeMap::new() };
        plan.check_ends(workspace)?;
        plan.gather(workspace)?;
        for (old, new) in &plan.files {
            workspace.confined(old).and(workspace.confined(new))?;
            // Two names that differ in case can be one file.
            let is_itself = || {
                absolute(&workspace.root().join(new)).ok()
                    == absolute(&workspace.root().join(old)).ok()
            };
            if exists(workspace, new) && !(old.eq_ignore_ascii_case(new) && is_itself()) {
                return refuse(format!("{} exists already", workspace.shown(new)));
            }
        }
        Ok(plan)
    }

    fn check_ends(&self, workspace: &Workspace) -> Result<()> {
        let (Self { from, to, .. }, layout) = (self, workspace.layout());
        let [shown_from, shown_to] = [from, to].map(|path| workspace.shown(path));
        let fixed = [
            layout.ts_dir().to_owned(),
            layout.gd_dir().to_owned(),
            layout.resource_file("project.godot"),
        ];
        let fixed = fixed.into_iter().chain(
            ["gdts.json", "gdts.originals.json", "tstogd.json", "tsconfig.json"]
                .map(|name| layout.at_home(name)),
        );
        let is_unseen = |path: &str| {
            path.split('/').any(|name| {
                name.starts_with('.') || ["node_modules", "tstogd_modules"].contains(&name)
            })
        };
        let is_typescript = |path: &str| is_inside(path, layout.ts_dir());
        let [old_kind, new_kind] = [from, to].map(|path| Path::new(path).extension());
        if fixed.into_iter().any(|path| is_inside(&path, from)) || is_unseen(from) {
            refuse(format!("{shown_from} is part of the project's set-up, and stays where it is"))
        } else if COMPANIONS.iter().any(|ending| from.ends_with(ending)) {
            refuse(format!("{shown_from} moves with the file that it describes; name that"))
        } else if is_inside(to, from) {
            refuse(format!("{shown_from} cannot move to itself, or into itself"))
        } else if is_unseen(to) || !is_typescript(to) && layout.resource_name(to).is_none() {
            refuse(format!("Godot would not see {shown_to}"))
        } else if is_typescript(from) != is_typescript(to) {
            let folder = workspace.shown(layout.ts_dir());
            refuse(format!(
                "give both paths inside {folder}/, or both outside it; the twins follow"
            ))
        } else if workspace.root().join(from).is_file() && old_kind != new_kind {
            refuse(format!(
                "{shown_to} has another extension than {shown_from}; end a folder with `/`"
            ))
        } else if to.contains(|letter: char| letter.is_control() || "\"'`\\:%{".contains(letter)) {
            refuse(format!(
                "{shown_to} has a character that means something else in a script's strings"
            ))
        } else {
            Ok(())
        }
    }

    /// Adds a file, or all in a folder.
    fn add(&mut self, workspace: &Workspace, from: &str, to: &str) -> Result<()> {
        let files = files_at(workspace, from)?.into_iter();
        self.paths.extend(files.map(|file| (file.clone(), format!("{to}{}", &file[from.len()..]))));
        Ok(())
    }

    fn gather(&mut self, workspace: &Workspace) -> Result<()> {
        let (layout, (from, to)) = (workspace.layout(), (self.from.clone(), self.to.clone()));
        self.add(workspace, &from, &to)?;
        let is_folder = workspace.root().join(&from).is_dir();
        let twin_folder = |folder: &str| {
            let twin = layout
                .script_path(&format!("{folder}/_.ts"))
                .or_else(|| layout.typescript_path(&format!("{folder}/_.gd")))?;
            Some(twin.rsplit_once('/')?.0.to_owned())
        };
        let twins = twin_folder(&from).zip(twin_folder(&to)).filter(|_| is_folder);
        // A folder of the game takes all its TypeScript along. One of TypeScript takes only its scripts.
        if let Some((old, new)) = twins.as_ref().filter(|_| !is_inside(&from, layout.ts_dir())) {
            self.add(workspace, old, new)?;
        }
        for (old, new) in self.paths.clone() {
            let twin = |path: &str| match old.ends_with(".ts") {
                true => layout.script_path(path),
                false => layout.typescript_path(path),
            };
            match (twin(&old), twin(&new)) {
                (Some(twin), _) if !old.ends_with(".ts") && !exists(workspace, &twin) => {}
                (Some(old), Some(new)) => drop(self.paths.insert(old, new)),
                (Some(_), None) => {
                    return refuse(format!("{} could have no twin", workspace.shown(&new)));
                }
                (None, _) => {}
            }
        }
        for (old, new) in &self.paths {
            let all = [""]
                .into_iter()
                .chain(COMPANIONS)
                .map(|ending| (format!("{old}{ending}"), format!("{new}{ending}")));
            self.files.extend(all.filter(|(old, _)| exists(workspace, old)));
        }
        if self.files.is_empty() {
            return refuse(format!("{} has no files", workspace.shown(&from)));
        }
        for (old, new) in twins.into_iter().chain(is_folder.then_some((from, to))) {
            if files_at(workspace, &old)?.iter().all(|file| self.files.contains_key(file)) {
                self.paths.insert(old, new);
            }
        }
        Ok(())
    }
}
