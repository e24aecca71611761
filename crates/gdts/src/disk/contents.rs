//! Reads a project's files into memory.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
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
    /// The scripts that are another one of them, seen through a link.
    pub aliases: BTreeSet<String>,
    /// The absolute paths of the files that an import or `tsconfig.json` has led to.
    pub imported: Vec<PathBuf>,
    /// What each `.gd.uid` file says, by its script, if that or its TypeScript exists.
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
        Ok(self.list()?.0.files)
    }

    /// With the folders that Godot passes over.
    fn list(&self) -> Result<(Listing, Vec<PathBuf>)> {
        let modules = self.root.join(self.layout.modules_dir());
        let is_ignored = |folder: &Path| {
            folder == modules || folder.join(".gdignore").exists() || folder.join(SETTINGS).exists()
        };
        let list_game = || {
            let ignored = RefCell::new(Vec::new());
            let all = reading::files(&self.godot_root(), |folder| {
                let enters = !is_ignored(folder);
                ignored
                    .borrow_mut()
                    .extend((!enters && folder != modules).then(|| folder.to_owned()));
                enters
            });
            (all, ignored.into_inner())
        };
        let list_typescript =
            || reading::files(&self.root.join(self.layout.ts_dir()), |folder| folder != modules);
        let ((all, ignored), typescript) =
            crate::threads::run(|| rayon::join(list_game, list_typescript));
        let (mut all, mut typescript) = (all?, typescript?);
        all.files.retain(|file| !has_extension(file, &["ts"]));
        typescript.files.retain(|file| has_extension(file, &["ts"]));
        for more in [typescript, reading::files(&modules, |_| true)?] {
            all.files.extend(more.files);
            all.loops.extend(more.loops);
        }
        all.files.retain(|file| !reading::is_hidden(file));
        let tsconfig = self.root.join(self.layout.at_home("tsconfig.json"));
        if tsconfig.is_file() && !all.files.contains(&tsconfig) {
            all.files.push(tsconfig);
        }
        Ok((all, ignored))
    }

    /// Reads every file of the project into memory.
    pub fn read(&self, purpose: Purpose) -> Result<Contents> {
        let (listing, ignored) = self.list()?;
        let aliases = listing.aliases().into_iter().filter(|file| has_extension(file, &["gd"]));
        let aliases = aliases.filter_map(|file| self.relative(file)).collect();
        let Listing { files, loops, .. } = listing;
        let mut contents = Contents { loops, aliases, ..Contents::default() };
        let mut configuration = self.layout.0.clone();
        if !self.is_configured() && purpose == Purpose::Building {
            configuration.style = Style::Explicit;
        }
        match &self.tstogd {
            Some(text) => contents.project.add(tstogd::FILE, text)?,
            None => contents.project.add(FILE, &configuration.to_json())?,
        }

        // A game can still open their files, so a path into one is not reported as missing.
        for folder in ignored.iter().filter_map(|folder| self.relative(folder)) {
            if paths::is_plain(&folder) {
                contents.project.add(&paths::child(&folder, ".gdignore"), "")?;
            }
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

        let listed: HashSet<_> = files.iter().map(|file| file.as_os_str()).collect();
        for (file, (path, text)) in files.iter().zip(texts) {
            let is_left_over = |path: &str| {
                has_extension(file, &["uid", "import"])
                    && !listed.contains(file.with_extension("").as_os_str())
                    && !self.will_be_built(&contents, path.trim_end_matches(".uid"))
            };
            match (path, text) {
                // It has gone since it was listed.
                (_, None) => {}
                // The file that it describes has gone, so it means nothing to Godot.
                (Some(path), _) if is_left_over(&path) => {}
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
        self.add_imported(&mut contents);
        Ok(contents)
    }

    fn will_be_built(&self, contents: &Contents, script: &str) -> bool {
        let twin = contents.project.twin(script);
        twin.is_some_and(|twin| contents.code.contains_key(&twin))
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
    /// Nor does an add-on that its authors built, and that came without its TypeScript.
    fn is_orphan(&self, contents: &Contents, script: &str, text: &str) -> bool {
        let twin = self.layout.typescript_path(script).filter(|_| !tstogd::is_shared(script));
        let folder = || {
            let addons = self.layout.resource_file("addons");
            let (name, _) = paths::below(script, &addons)?.split_once('/')?;
            let inside = self.layout.typescript_path(&format!("{addons}/{name}/plugin.gd"))?;
            Some(paths::folder(&inside).to_owned())
        };
        twin.is_some_and(|twin| header::names(text, &twin) && !contents.code.contains_key(&twin))
            && self.root.join(folder().as_deref().unwrap_or(self.layout.ts_dir())).is_dir()
    }
}
