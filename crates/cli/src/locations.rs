//! From a line of a generated script to its TypeScript.

use std::collections::BTreeMap;
use std::ops::Range;

use gdts::{Position, Project, Snapshot, SourceMap};
use similar::{DiffTag, TextDiff};

use crate::workspace::Workspace;

/// `res://a/b.gd:12`, in a line that Godot printed.
pub struct Mention<'a> {
    pub range: Range<usize>,
    pub script: &'a str,
    pub line: usize,
}

pub fn find(text: &str) -> impl Iterator<Item = Mention<'_>> {
    text.match_indices("res://").filter_map(|(start, scheme)| {
        let rest = text[start + scheme.len()..].split(scheme).next()?;
        let script = &rest[..rest.find(".gd:")? + ".gd".len()];
        let digits =
            rest[script.len() + 1..].split(|digit: char| !digit.is_ascii_digit()).next()?;
        let end = start + scheme.len() + script.len() + 1 + digits.len();
        Some(Mention { range: start..end, script, line: digits.parse().ok()? })
    })
}

struct Mapped {
    source: String,
    map: SourceMap,
    /// For each line on the disk, the same line in what the TypeScript gives today.
    lines: BTreeMap<usize, usize>,
}

/// Builds each script in memory when it is first asked for.
pub struct Locations<'a> {
    workspace: &'a Workspace,
    project: Project,
    snapshot: Option<Snapshot>,
    scripts: BTreeMap<String, Option<Mapped>>,
}

impl<'a> Locations<'a> {
    pub fn new(workspace: &'a Workspace, project: Project) -> Self {
        Self { workspace, project, snapshot: None, scripts: BTreeMap::new() }
    }

    /// A script's TypeScript, if it has any.
    pub fn twin(&self, script: &str) -> Option<String> {
        let twin = self.workspace.layout().typescript_path(script);
        twin.filter(|twin| self.project.text(twin).is_some())
    }

    /// `None` for a script without TypeScript, and for a line that its TypeScript does not give.
    pub fn source_of(
        &mut self,
        script: &str,
        line: usize,
        column: usize,
    ) -> Option<(&str, Position)> {
        let (twin, project) = (self.twin(script)?, &self.project);
        let map = || {
            let snapshot = self.snapshot.get_or_insert_with(|| project.snapshot());
            let output = snapshot.build_where(|source| source == twin).pop()?;
            let [present, built] =
                [project.text(script)?, output.text.as_ref()?].map(|text| text.replace('\r', ""));
            let diff = TextDiff::from_lines(&present, &built);
            let equal = diff.ops().iter().filter(|step| step.tag() == DiffTag::Equal);
            let mut lines: BTreeMap<_, _> = equal
                .flat_map(|step| step.old_range().zip(step.new_range()))
                .map(|(old, new)| (old + 1, new + 1))
                .collect();
            lines.insert(1, 1);
            Some(Mapped { map: output.source_map()?, source: twin, lines })
        };
        let mapped = self.scripts.entry(script.to_owned()).or_insert_with(map).as_ref()?;
        Some((&mapped.source, mapped.map.source_of(*mapped.lines.get(&line)?, column)?))
    }

    /// A line of Godot's output, with each place in a generated script as its place in TypeScript.
    pub fn rewrite(&mut self, text: &str) -> String {
        let workspace = self.workspace;
        let (mut rewritten, mut done) = (String::new(), 0);
        for Mention { range, script, line } in find(text) {
            let script = workspace.layout().resource_file(script);
            if let Some((source, position)) = self.source_of(&script, line, 1) {
                rewritten += &format!(
                    "{}{}:{}",
                    &text[done..range.start],
                    workspace.shown(source),
                    position.line
                );
                done = range.end;
            }
        }
        rewritten + &text[done..]
    }
}
