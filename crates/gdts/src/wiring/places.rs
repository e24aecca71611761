//! Places in any file of a project, for those that the checks give in a scene or in built GDScript.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use gdts_core_ir::Span;
use gdts_sema::FileId;
use gdts_wiring::Site;

use crate::Position;
use crate::analysis::Analysis;
use crate::lines::Lines;

/// A stretch of a file of the project.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// From the project's root.
    pub path: String,
    /// In bytes. Those of a scene or a resource count from after any byte order mark.
    pub range: Range<usize>,
    pub start: Position,
    pub end: Position,
}

/// Text, and the stretch of a file that it takes the place of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replacement {
    pub location: Location,
    pub text: String,
}

/// The very bytes of a name, in a span that holds it as a string or is it.
pub fn narrowed(text: &str, span: Span, name: &str) -> Option<Span> {
    let (whole, start) = (span.text(text), span.start as usize);
    let is_quoted = |at: &usize| {
        let [before, after] =
            [whole[..*at].chars().next_back(), whole[at + name.len()..].chars().next()];
        matches!(before, Some('"' | '\'' | '`')) && before == after
    };
    let bare = (!name.is_empty() && whole.trim_start_matches('$') == name)
        .then(|| whole.len() - name.len());
    let at = bare.or_else(|| whole.match_indices(name).map(|(at, _)| at).find(is_quoted))?;
    Some(Span::new(start + at, start + at + name.len()))
}

pub struct Places<'p, 'a> {
    analysis: &'p Analysis<'a>,
    lines: RefCell<HashMap<String, Lines<'a>>>,
}

impl<'p, 'a> Places<'p, 'a> {
    pub fn new(analysis: &'p Analysis<'a>) -> Self {
        Self { analysis, lines: RefCell::default() }
    }

    pub fn at(&self, path: &str, range: Range<usize>) -> Location {
        let project = &self.analysis.store.project;
        let text = project.text(path).or_else(|| project.other_files.get(path));
        let mut known = self.lines.borrow_mut();
        let lines =
            known.entry(path.to_owned()).or_insert_with(|| Lines::new(text.unwrap_or_default()));
        let range = lines.within(range);
        let [start, end] = [range.start, range.end].map(|offset| lines.position(offset));
        Location { path: path.to_owned(), range, start, end }
    }

    /// A script that is built stands for its TypeScript.
    pub fn of(&self, Site { path, span }: &Site) -> Location {
        let source = self.analysis.scripts().program.file_at(path);
        let path = source.map_or(path.as_str(), |file| self.analysis.store.sources[file].path());
        self.at(path, span.start as usize..span.end as usize)
    }

    /// The first line of a span of a file's GDScript, in its source.
    pub fn in_script(&self, file: FileId, span: Span) -> Option<Location> {
        let source = self.analysis.store.sources.get(file)?;
        let span = self.analysis.scripts().source_span(file, span);
        let start = source.text.start() + span.start as usize;
        let line = span.text(source.text.body()).lines().next().unwrap_or_default();
        Some(self.at(source.path(), start..start + line.len()))
    }
}
