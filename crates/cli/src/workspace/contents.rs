//! Reads a project's files into memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gdts::Project;
use gdts_project::{Settings, Style, header, paths, resource, tstogd};
use rayon::prelude::*;

use super::set_up::Habits;
use super::{CONFIGURATION, SETTINGS, Workspace};
use crate::disk::{self, Listing, has_extension, read_if_present};
use crate::failure::Result;
use crate::{progress, terminal};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Every script is a source, and a project without a `gdts.json` gets the idiomatic style.
    Migrating,
    /// An output whose TypeScript is gone is no source, and the default style is the explicit one.
    Building,
}

/// What a walk over the project found. Paths are from its root.
#[derive(Default)]
pub struct Contents {
    pub project: Project,
    /// Each `.gd` and `.ts` file, with the checksum that its header states, if it has one.
    pub code: BTreeMap<String, Option<u32>>,
    /// The generated scripts whose TypeScript is gone.
    pub orphans: Vec<String>,
    /// Scripts and TypeScript files that are not UTF-8.
    pub undecodable: Vec<String>,
    pub with_built_in_scripts: Vec<String>,
    pub uids: Vec<String>,
    pub habits: Habits,
    pub loops: Vec<PathBuf>,
    pub is_godot_3: bool,
}

impl Contents {
    pub fn scripts(&self) -> impl Iterator<Item = &String> {
        self.code.keys().filter(|path| path.ends_with(".gd"))
    }
}

impl Workspace {
    /// What Godot sees, the TypeScript, and the shared packages.
    pub fn list(&self) -> Result<Listing> {
        let modules = self.godot_root().join(tstogd::MODULES);
        let is_ignored = |folder: &Path| {
            folder == modules || folder.join(".gdignore").exists() || folder.join(SETTINGS).exists()
        };
        let mut all = disk::files(&self.godot_root(), |folder| !is_ignored(folder))?;
        all.files.retain(|file| !has_extension(file, &["ts"]));
        let mut typescript =
            disk::files(&self.root.join(&self.configuration.ts_dir), |folder| folder != modules)?;
        typescript.files.retain(|file| has_extension(file, &["ts"]));
        for more in [typescript, disk::files(&modules, |_| true)?] {
            all.files.extend(more.files);
            all.loops.extend(more.loops);
        }
        let tsconfig = self.root.join(self.configuration.at_home("tsconfig.json"));
        if tsconfig.is_file() && !all.files.contains(&tsconfig) {
            all.files.push(tsconfig);
        }
        Ok(all)
    }

    pub fn read(&self, purpose: Purpose) -> Result<Contents> {
        let Listing { files, loops } = self.list()?;
        let mut contents = Contents { loops, ..Contents::default() };
        let mut configuration = self.configuration.clone();
        if !self.is_configured && purpose == Purpose::Building {
            configuration.style = Style::Explicit;
        }
        match &self.tstogd {
            Some(text) => contents.project.add(tstogd::FILE, text)?,
            None => contents.project.add(CONFIGURATION, &configuration.to_json())?,
        }
        self.target.into_iter().for_each(|target| contents.project.set_target(target));
        progress::show(&mut contents.project);

        let read = |file: &PathBuf| {
            let path = self.relative(file).filter(|path| paths::is_plain(path));
            let text = if has_extension(file, &["gd", "ts"]) {
                disk::if_present(disk::read_source_file(file), file)?
            } else if path.as_deref().is_some_and(Settings::needs_text) {
                read_if_present(file)?.map(disk::decode)
            } else {
                Some(Some(String::new()))
            };
            Ok((path, text))
        };
        let texts: Vec<_> = files.par_iter().map(read).collect::<Result<_>>()?;
        let code = texts
            .iter()
            .filter_map(|(path, text)| Some((path.as_ref()?, text.as_ref()?)))
            .filter(|(path, _)| is_code(path));
        contents.code = code
            .map(|(path, text)| (path.clone(), text.as_deref().and_then(header::stated_checksum)))
            .collect();

        for (file, (path, text)) in files.iter().zip(texts) {
            match (path, text) {
                // It has gone since it was listed.
                (_, None) => {}
                (Some(path), Some(Some(text))) => self.take(&mut contents, path, &text, purpose)?,
                (path, _) if has_extension(file, &["gd", "ts"]) => {
                    contents
                        .undecodable
                        .push(path.unwrap_or_else(|| file.to_string_lossy().into_owned()));
                }
                (Some(path), _) => contents.project.add(&path, "")?,
                (None, _) => {}
            }
        }
        Ok(contents)
    }

    fn take(
        &self,
        contents: &mut Contents,
        path: String,
        text: &str,
        purpose: Purpose,
    ) -> Result<()> {
        if path == CONFIGURATION || path == tstogd::FILE {
            return Ok(());
        }
        if purpose == Purpose::Building && self.is_orphan(contents, &path, text) {
            contents.orphans.push(path.clone());
            if header::is_pristine(text) {
                return Ok(());
            }
        }
        contents.project.add(&path, text)?;
        if path.ends_with(".gd") && !self.is_configured {
            contents.habits.count(&path, text);
        } else if path.ends_with(".gd.uid") {
            contents.uids.push(text.trim().to_owned());
        } else if path == SETTINGS {
            let mut settings = Settings::default();
            settings.read(&path, text);
            contents.is_godot_3 = settings.is_godot_3;
        } else if purpose == Purpose::Migrating
            && !is_code(&path)
            && resource::has_built_in_script(text)
        {
            contents.with_built_in_scripts.push(path);
        }
        Ok(())
    }

    /// Deleting the whole folder of the TypeScript is the way back to GDScript, and orphans nothing.
    fn is_orphan(&self, contents: &Contents, script: &str, text: &str) -> bool {
        let twin =
            self.configuration.typescript_path(script).filter(|_| !tstogd::is_shared(script));
        twin.is_some_and(|twin| header::names(text, &twin) && !contents.code.contains_key(&twin))
            && self.root.join(&self.configuration.ts_dir).is_dir()
    }

    /// Reports the links that loop and the wanted files that are not UTF-8, and counts the latter.
    pub fn report_unread(&self, contents: &Contents, is_wanted: impl Fn(&str) -> bool) -> usize {
        for link in &contents.loops {
            let shown = self.shown(&self.relative(link).unwrap_or_default());
            terminal::warning(&format!("the link {shown} makes a loop, so it is not followed"));
        }
        let report = |path: &String| {
            terminal::error(&format!("{} is not UTF-8; save it as UTF-8", self.shown(path)))
        };
        contents.undecodable.iter().filter(|path| is_wanted(path)).map(report).count()
    }
}

fn is_code(path: &str) -> bool {
    path.ends_with(".gd") || path.ends_with(".ts")
}
