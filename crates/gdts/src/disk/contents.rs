//! Reads a project's files into memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gdts_project::{FILE, Settings, Style, header, paths, resource, tstogd};
use rayon::prelude::*;

use super::reading::{self, Listing, has_extension, read_if_present};
use super::set_up::Habits;
use super::{Folder, Result, SETTINGS};
use crate::{Project, threads};

/// What a project is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// Every script is a source, and a project without a `gdts.json` gets the idiomatic style.
    Migrating,
    /// An output whose TypeScript is gone is no source, and the default style is the explicit one.
    Building,
}

/// What a walk over the project found. Paths are from its root.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Contents {
    pub project: Project,
    /// Each `.gd` and `.ts` file, with the checksum that its header states, if it has one.
    pub code: BTreeMap<String, Option<u32>>,
    /// The generated scripts whose TypeScript is gone.
    pub orphans: Vec<String>,
    /// Scripts and TypeScript files that are not UTF-8.
    pub undecodable: Vec<String>,
    /// The scenes and resources with a script built in. Only a migration looks for them.
    pub with_built_in_scripts: Vec<String>,
    /// What each `.gd.uid` file says, by its script.
    pub uids: BTreeMap<String, String>,
    /// The links that lead back to themselves, by their absolute paths. They are not followed.
    pub loops: Vec<PathBuf>,
    pub is_godot_3: bool,
    pub(super) habits: Habits,
}

impl Contents {
    /// The `.gd` files of [`Contents::code`].
    pub fn scripts(&self) -> impl Iterator<Item = &String> {
        self.code.keys().filter(|path| path.ends_with(".gd"))
    }
}

impl Folder {
    /// The absolute paths of all that [`Folder::read`] would take in: what Godot sees, the
    /// TypeScript, and the shared packages.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        Ok(self.list()?.files)
    }

    fn list(&self) -> Result<Listing> {
        let modules = self.root.join(self.layout.modules_dir());
        let is_ignored = |folder: &Path| {
            folder == modules || folder.join(".gdignore").exists() || folder.join(SETTINGS).exists()
        };
        let mut all = reading::files(&self.godot_root(), |folder| !is_ignored(folder))?;
        all.files.retain(|file| !has_extension(file, &["ts"]));
        let mut typescript =
            reading::files(&self.root.join(self.layout.ts_dir()), |folder| folder != modules)?;
        typescript.files.retain(|file| has_extension(file, &["ts"]));
        for more in [typescript, reading::files(&modules, |_| true)?] {
            all.files.extend(more.files);
            all.loops.extend(more.loops);
        }
        let tsconfig = self.root.join(self.layout.at_home("tsconfig.json"));
        if tsconfig.is_file() && !all.files.contains(&tsconfig) {
            all.files.push(tsconfig);
        }
        Ok(all)
    }

    /// Reads every file of the project into memory.
    pub fn read(&self, purpose: Purpose) -> Result<Contents> {
        let Listing { files, loops } = self.list()?;
        let mut contents = Contents { loops, ..Contents::default() };
        let mut configuration = self.layout.0.clone();
        if !self.is_configured() && purpose == Purpose::Building {
            configuration.style = Style::Explicit;
        }
        match &self.tstogd {
            Some(text) => contents.project.add(tstogd::FILE, text)?,
            None => contents.project.add(FILE, &configuration.to_json())?,
        }

        let read = |file: &PathBuf| {
            let path = self.relative(file).filter(|path| paths::is_plain(path));
            let text = if has_extension(file, &["gd", "ts"]) {
                reading::if_present(reading::read_source_file(file), file)?
            } else if path.as_deref().is_some_and(Settings::needs_text) {
                read_if_present(file)?.map(reading::decode)
            } else {
                Some(Some(String::new()))
            };
            Ok((path, text))
        };
        let texts: Vec<_> = threads::run(|| files.par_iter().map(read).collect::<Result<_>>())?;
        let code = texts
            .iter()
            .filter_map(|(path, text)| Some((path.as_ref()?, text.as_ref()?)))
            .filter(|(path, _)| paths::is_code(path));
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
        if path == FILE || path == tstogd::FILE {
            return Ok(());
        }
        if purpose == Purpose::Building && self.is_orphan(contents, &path, text) {
            contents.orphans.push(path.clone());
            if header::is_pristine(text) {
                return Ok(());
            }
        }
        contents.project.add(&path, text)?;
        if path.ends_with(".gd") && !self.is_configured() {
            contents.habits.count(&path, text);
        } else if let Some(stem) = path.strip_suffix(".gd.uid") {
            contents.uids.insert(format!("{stem}.gd"), text.trim().to_owned());
        } else if path == SETTINGS {
            let mut settings = Settings::default();
            settings.read(&path, text);
            contents.is_godot_3 = settings.is_godot_3;
        } else if purpose == Purpose::Migrating
            && !paths::is_code(&path)
            && resource::has_built_in_script(text)
        {
            contents.with_built_in_scripts.push(path);
        }
        Ok(())
    }

    /// Deleting the whole folder of the TypeScript is the way back to GDScript, and orphans nothing.
    fn is_orphan(&self, contents: &Contents, script: &str, text: &str) -> bool {
        let twin = self.layout.typescript_path(script).filter(|_| !tstogd::is_shared(script));
        twin.is_some_and(|twin| header::names(text, &twin) && !contents.code.contains_key(&twin))
            && self.root.join(self.layout.ts_dir()).is_dir()
    }
}
