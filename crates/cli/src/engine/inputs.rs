//! The files that a copy of a project is made of.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use gdts::disk::{Layout, visible_files};

use crate::failure::{OnDisk, Result};
use crate::workspace::Workspace;

pub enum Input<'a> {
    File(PathBuf),
    Text(&'a str),
}

impl Input<'_> {
    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        Ok(match self {
            Self::File(file) => fs::read(file).on_disk("read", file)?.into(),
            Self::Text(text) => text.as_bytes().into(),
        })
    }
}

pub struct Inputs<'a> {
    layout: Option<&'a Layout>,
    /// By their paths from `res://`.
    pub files: BTreeMap<PathBuf, Input<'a>>,
}

impl<'a> Inputs<'a> {
    /// Without a workspace, those of an empty project.
    pub fn of(workspace: Option<&'a Workspace>) -> Result<Self> {
        let mut files =
            BTreeMap::from([("project.godot".into(), Input::Text("config_version=5\n"))]);
        if let Some(root) = workspace.map(|workspace| workspace.folder.godot_root()) {
            // With what Godot has imported already, it need not do that again.
            let imported = visible_files(&root.join(".godot/imported"))?;
            for file in visible_files(&root)?.into_iter().chain(imported) {
                let path = file.strip_prefix(&root).unwrap_or(&file).to_owned();
                files.insert(path, Input::File(file));
            }
        }
        Ok(Self { layout: workspace.map(Workspace::layout), files })
    }

    /// What Godot calls a file of the workspace, without the `res://`.
    pub fn inside<'path>(&self, path: &'path str) -> &'path str {
        self.layout.and_then(|layout| layout.resource_name(path)).unwrap_or(path)
    }

    pub fn insert(&mut self, path: &str, text: &'a str) {
        self.files.insert(self.inside(path).into(), Input::Text(text));
    }

    pub fn remove(&mut self, path: &str) {
        self.files.remove(Path::new(self.inside(path)));
    }
}
