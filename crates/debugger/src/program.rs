//! The scripts that a game runs, and where they come from.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gdts::disk::{Contents, Folder, Layout};
use gdts::{Output, Project, Snapshot};

use crate::link::Frame;
use crate::outline::{Line, Outline, Part};

/// A project after a build without errors. A script is outlined when it is first asked about.
pub struct Program {
    /// The project's folder, as the user spells it.
    root: PathBuf,
    layout: Layout,
    project: Project,
    /// By their names in Godot: each script's path, and its conversion if it has TypeScript.
    scripts: BTreeMap<String, (String, Option<Output>)>,
    snapshot: OnceCell<Snapshot>,
    outlines: RefCell<BTreeMap<String, Option<Arc<Outline>>>>,
}

impl Program {
    pub fn new(folder: &Folder, contents: &Contents, outputs: Vec<Output>) -> Self {
        let mut program = Self::of(contents.project.clone(), contents.scripts(), outputs);
        program.place(folder.root(), folder.layout());
        program
    }

    /// Until it is placed, the scripts are known by their paths.
    fn of<'a>(
        mut project: Project,
        paths: impl Iterator<Item = &'a String>,
        mut outputs: Vec<Output>,
    ) -> Self {
        outputs.retain(|output| output.text.is_some() && project.add_output(output).is_ok());
        let built = outputs.into_iter().map(|output| (output.path.clone(), Some(output)));
        let all = paths.map(|path| (path.clone(), None)).chain(built);
        let scripts = all.map(|(path, output)| (path.clone(), (path, output))).collect();
        let (root, layout, snapshot, outlines) = Default::default();
        Self { root, layout, project, scripts, snapshot, outlines }
    }

    fn place(&mut self, root: &Path, layout: &Layout) {
        (self.root, self.layout) = (root.to_owned(), layout.clone());
        let scripts = std::mem::take(&mut self.scripts).into_iter();
        self.scripts =
            scripts.filter_map(|(path, script)| Some((self.name_of(&path)?, script))).collect();
    }

    #[cfg(test)]
    pub(crate) fn built(files: &[(&str, &str)]) -> Self {
        let mut project = Project::new();
        project.configure(&r#"{ "dialect": "modern" }"#.parse().unwrap()).unwrap();
        files.iter().for_each(|(path, text)| project.add(path, text).unwrap());
        let outputs = project.build();
        assert!(outputs.iter().all(|output| output.text.is_some()), "{outputs:?}");
        let paths: Vec<_> = files.iter().map(|(path, _)| path.to_string()).collect();
        let scripts = paths.iter().filter(|path| path.ends_with(".gd"));
        let mut program = Self::of(project, scripts, outputs);
        program.place(Path::new(""), &Layout::default());
        program
    }

    /// With the scripts as they were built.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// An editor takes a file that it reaches through a link for another file.
    pub(crate) fn spell_root_as(&mut self, inside: &Path) {
        let is_root = |folder: &&Path| dunce::canonicalize(folder).is_ok_and(|it| it == self.root);
        if let Some(spelled) = inside.ancestors().find(is_root) {
            self.root = spelled.to_owned();
        }
    }

    fn name_of(&self, path: &str) -> Option<String> {
        Some(format!("res://{}", self.layout.resource_name(path)?))
    }

    pub(crate) fn scripts(&self) -> impl Iterator<Item = &str> {
        self.scripts.keys().map(String::as_str)
    }

    /// Whether both have the same scripts, from the same sources.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let is_same = |path: &str| self.project.text(path) == other.project.text(path);
        self.scripts().eq(other.scripts())
            && self.scripts.iter().all(|(script, (path, _))| {
                is_same(path) && self.source(script).is_some_and(is_same)
            })
    }

    pub(crate) fn text(&self, script: &str) -> Option<&str> {
        self.project.text(&self.scripts.get(script)?.0)
    }

    /// The path of what the user edits: a script's TypeScript, or else the script.
    pub(crate) fn source(&self, script: &str) -> Option<&str> {
        let (path, output) = self.scripts.get(script)?;
        Some(output.as_ref().map_or(path, |output| &output.source))
    }

    pub(crate) fn source_file(&self, script: &str) -> Option<PathBuf> {
        Some(self.root.join(self.source(script)?.split('/').collect::<PathBuf>()))
    }

    /// The script that a file of the editor's is or becomes, and whether the file is its source.
    pub(crate) fn script_at(&self, file: &Path) -> Option<(&str, bool)> {
        let real = || {
            let [file, root] = [file, &self.root].map(|path| dunce::canonicalize(path).ok());
            Some(file?.strip_prefix(root?).ok()?.to_owned())
        };
        let relative = file.strip_prefix(&self.root).ok().map(Path::to_owned).or_else(real)?;
        self.scripts.iter().find_map(|(script, (path, _))| {
            let is_source = relative == Path::new(self.source(script)?);
            (is_source || relative == Path::new(path)).then_some((script.as_str(), is_source))
        })
    }

    /// `None` for a script that is built into a scene, or that has a syntax error.
    pub(crate) fn outline(&self, script: &str) -> Option<Arc<Outline>> {
        let make = || {
            let origin = self.scripts.get(script)?.1.as_ref().and_then(|output| {
                let snapshot = self.snapshot.get_or_init(|| self.project.snapshot());
                Some((output.source_map()?, snapshot.declarations(&output.source)))
            });
            Outline::new(self.text(script)?, origin).map(Arc::new)
        };
        self.outlines.borrow_mut().entry(script.to_owned()).or_insert_with(make).clone()
    }

    pub(crate) fn line(&self, frame: &Frame) -> Option<Line> {
        self.part(frame, frame.part)
    }

    /// Any part of a frame's line.
    pub(crate) fn part(&self, frame: &Frame, part: Part) -> Option<Line> {
        self.outline(&frame.script)?.lines.get(&(frame.line, part)).copied()
    }

    /// Whether the frame is in a function that gdts has added.
    pub(crate) fn is_support(&self, frame: &Frame) -> bool {
        self.line(frame).is_some_and(|line| line.is_support)
    }

    /// The script with this `class_name`.
    pub(crate) fn class(&self, name: &str) -> Option<&str> {
        let mentions = |script: &&str| {
            let declares = |line: &str| line.contains("class_name") && line.contains(name);
            self.text(script).is_some_and(|text| text.lines().any(declares))
        };
        self.scripts().filter(mentions).find(|script| {
            self.outline(script).is_some_and(|outline| outline.class_name.as_deref() == Some(name))
        })
    }

    /// A script, and then those that it extends.
    pub(crate) fn lineage(&self, script: &str) -> Vec<(String, Arc<Outline>)> {
        let (mut lineage, mut next) = (Vec::<(String, _)>::new(), Some(script.to_owned()));
        while let Some(script) = next.filter(|next| lineage.iter().all(|(seen, _)| seen != next)) {
            let Some(outline) = self.outline(&script) else { break };
            next = outline.base.as_deref().map(|base| self.class(base).unwrap_or(base).to_owned());
            lineage.push((script, outline));
        }
        lineage
    }
}
