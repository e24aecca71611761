//! What an import depends on, so that an edit costs only as much of one as it can change.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::inputs::{Input, Inputs};
use super::settings::IMPORT_HOOKS;
use crate::disk::has_extension;
use crate::failure::Result;
use crate::outputs::likeness::class_name;

/// Besides the plugins, a script that extends one of these runs in an import.
const IMPORTING_CLASSES: [&str; 3] =
    ["EditorScenePostImport", "ResourceFormatLoader", "ResourceFormatSaver"];

/// The files that can lead an importer to others.
const LINKED: [&str; 5] = ["gd", "tscn", "tres", "import", "uid"];

pub struct Fingerprint {
    /// Of the settings, the assets, and all that may run to import them.
    pub assets: u64,
    /// Of what Godot lists about the other files: their paths, uids and global classes.
    pub index: u64,
    /// The checksum of each file that counts towards `assets`.
    pub imported: BTreeMap<PathBuf, u32>,
    /// That of each other file.
    pub listed: BTreeMap<PathBuf, u32>,
}

struct File<'a> {
    path: &'a Path,
    checksum: u32,
    /// Only of a linked file.
    text: Option<String>,
}

impl Fingerprint {
    /// `tools` tells one version of Godot and of gdts from another.
    pub fn of(inputs: &Inputs, tools: impl Hash) -> Result<Self> {
        let files = inputs.files.par_iter().map(|(path, input)| File::read(path, input));
        let files: Vec<_> = files.collect::<Result<_>>()?;
        let reached = reached_by_importers(&files);

        let (mut assets, mut index) = (DefaultHasher::new(), DefaultHasher::new());
        let (mut imported, mut listed) = (BTreeMap::new(), BTreeMap::new());
        for file in &files {
            let outline = file.outline().filter(|_| !reached.contains(file.path));
            let kind = if outline.is_some() { &mut listed } else { &mut imported };
            kind.insert(file.path.to_owned(), file.checksum);
            (file.path, outline).hash(&mut index);
        }
        (tools, &imported).hash(&mut assets);
        Ok(Self { assets: assets.finish(), index: index.finish(), imported, listed })
    }
}

impl<'a> File<'a> {
    fn read(path: &'a Path, input: &Input) -> Result<Self> {
        let bytes = input.read()?;
        let checksum = crc32fast::hash(&bytes);
        let text = has_extension(path, &LINKED).then(|| String::from_utf8(bytes.into_owned()));
        Ok(Self { path, checksum, text: text.and_then(std::result::Result::ok) })
    }

    fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    /// The part that Godot lists; `None` if an importer may read the whole.
    fn outline(&self) -> Option<String> {
        let (name, text) = (self.name(), self.text.as_deref());
        match name.rsplit_once('.')? {
            (_, "gd") => text.map(declarations),
            (_, "tscn" | "tres") => text?.split(']').next().map(str::to_owned),
            (_, "uid") => text.map(str::to_owned),
            ("", "gdignore") => None,
            ("", _)
            | (_, "ts" | "md" | "gdshader" | "gdshaderinc")
            | ("gdts" | "gdts.originals" | "tsconfig", "json") => Some(String::new()),
            _ => None,
        }
    }

    fn mentions_with_folder(&self, other: &Self) -> bool {
        let folder = other.path.parent().and_then(Path::file_name).unwrap_or_default();
        let ending = format!("{}/{}", folder.to_string_lossy(), other.name());
        self.text.as_ref().is_some_and(|text| text.contains(&ending))
    }

    /// The words by which another file can refer to this one.
    fn names(&self) -> impl Iterator<Item = &str> {
        let text = self.text.as_deref().unwrap_or_default();
        let header = text.split(']').next().unwrap_or_default();
        let own = if has_extension(self.path, &["gd"]) {
            class_name(text)
        } else {
            header.split_once("uid://").and_then(|(_, rest)| words(rest).next())
        };
        own.into_iter().chain(words(self.name()).last())
    }
}

/// A dot is part of a word, as in a file's name.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '.'))
}

fn without_comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim_start().starts_with('#'))
}

/// A script up to its name and its base, since an error there may hide them, and its inner classes.
fn declarations(script: &str) -> String {
    let code = Vec::from_iter(without_comments(script)).join("\n").replace("\\\n", " ");
    let lines: Vec<_> = code.lines().collect();
    let is_header = |line: &&str| line.contains("class_name") || line.starts_with("extends");
    let (header, body) = lines.split_at(lines.iter().rposition(is_header).map_or(0, |at| at + 1));
    let inner = body.iter().filter(|line| line.contains("extends") || line.contains("class "));
    header.iter().chain(inner).flat_map(|line| [line, "\n"]).collect()
}

/// The importers, the assets' settings, and all that they mention, at any remove.
fn reached_by_importers<'a>(files: &'a [File]) -> BTreeSet<&'a Path> {
    let by_path: BTreeMap<_, _> = files.iter().map(|file| (file.path, file)).collect();
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for file in files.iter().filter(|file| !has_extension(file.path, &["import"])) {
        let described = has_extension(file.path, &["uid"]).then(|| file.path.with_extension(""));
        let named = described.and_then(|path| by_path.get(path.as_path()).copied());
        file.names().for_each(|name| by_name.entry(name).or_default().push(named.unwrap_or(file)));
    }

    let imports = |file: &&File| {
        let mut marks = IMPORT_HOOKS.iter().chain(&IMPORTING_CLASSES);
        let script = file.text.as_ref().filter(|_| has_extension(file.path, &["gd"]));
        script.is_some_and(|script| marks.any(|mark| script.contains(mark)))
    };
    let is_plugin = |folder: &&Path| by_path.contains_key(folder.join("plugin.cfg").as_path());
    let whole_plugin = |file: &'a File| file.path.ancestors().find(is_plugin).unwrap_or(file.path);
    let importers: BTreeSet<_> = files.iter().filter(imports).map(whole_plugin).collect();
    let is_start = |file: &&File| {
        has_extension(file.path, &["import"])
            || importers.iter().any(|importer| file.path.starts_with(importer))
    };

    let (mut reached, mut waiting) =
        (BTreeSet::new(), Vec::from_iter(files.iter().filter(is_start)));
    while let Some(file) = waiting.pop() {
        if reached.insert(file.path) {
            let mentioned =
                file.text.iter().flat_map(|text| without_comments(text)).flat_map(words);
            let names = mentioned.flat_map(|word| word.split('.').take(1).chain([word]));
            let plugin = file.path.ancestors().find(is_plugin);
            for name in names {
                // Many plugins have a `settings.gd`, and so may the game.
                let is_meant = |named: &mut &File| {
                    name != named.name()
                        || plugin.is_none_or(|plugin| {
                            named.path.starts_with(plugin) || file.mentions_with_folder(named)
                        })
                };
                waiting.extend(
                    by_name
                        .get_mut(name)
                        .into_iter()
                        .flat_map(|named| named.extract_if(.., is_meant)),
                );
            }
        }
    }
    reached
}
