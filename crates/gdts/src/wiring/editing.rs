//! An editor's questions about the string or the member at a place in a source.

use gdts_core_ir::Span;
use gdts_sema::FileId;
use gdts_wiring::Wiring;

use super::places::{Places, narrowed};
use super::{Location, Replacement, spelled, wiring};
use crate::analysis::Analysis;
use crate::{Snapshot, sources};

impl Snapshot {
    /// What may stand in the string at a byte of a source: node paths, input actions, groups,
    /// animations, files or members, the nearest first. The string need not be closed yet.
    ///
    /// ```
    /// let script = "extends Node\n\nfunc _ready():\n\tInput.action_press(\"";
    /// let mut project = gdts::Project::new();
    /// project.add("project.godot", "[input]\njump={}\n")?;
    /// project.add("hero.gd", script)?;
    /// assert_eq!(project.snapshot().completions("hero.gd", script.len())[0].text, "jump");
    /// # Ok::<(), gdts::Error>(())
    /// ```
    pub fn completions(&self, path: &str, offset: usize) -> Vec<Replacement> {
        self.ask(|analysis| {
            // Editors ask at every word, and an answer takes the whole project's analysis.
            let before = analysis
                .store
                .project
                .text(path)
                .and_then(|text| text.get(..offset)?.rsplit('\n').next());
            if !before.is_some_and(|line| line.contains(['"', '\'', '`', '$', '%'])) {
                return Vec::new();
            }
            let Some(text) = closed(analysis, path, offset) else {
                return completions(analysis, path, offset, usize::MAX).unwrap_or_default();
            };
            let mut project = analysis.store.project.clone();
            let ask = |analysis: &Analysis| completions(analysis, path, offset, offset);
            project
                .add(path, &text)
                .ok()
                .and_then(|()| project.snapshot().ask(ask))
                .unwrap_or_default()
        })
    }

    /// Where the scenes have what stands at a byte of a source: the node, animation, group, input
    /// action or file that a string names, or each connection and stored value of a member.
    pub fn definitions(&self, path: &str, offset: usize) -> Vec<Location> {
        self.ask(|analysis| definitions(analysis, path, offset)).unwrap_or_default()
    }
}

fn source_at(analysis: &Analysis, path: &str) -> Option<FileId> {
    analysis.store.sources.iter().position(|source| source.path() == path)
}

/// For a source that does not parse, its text with what is being typed finished, if that mends it.
fn closed(analysis: &Analysis, path: &str, offset: usize) -> Option<String> {
    let source = &analysis.store.sources[source_at(analysis, path)?];
    let (before, after) =
        source.text.as_str().split_at_checked(offset).filter(|_| !source.is_parsed())?;
    let quote = before.rsplit('\n').next()?.rmatches(['"', '\'', '`']).next();
    // `_` is the name after GDScript's `$`, and a `:` ends its `if`.
    let endings = quote.into_iter().chain(["_", ""]).flat_map(|start| {
        ["", ")", "))", "): pass", ") {}", ")) {}"]
            .map(|end| format!("{before}{start}{end}{after}"))
    });
    endings
        .into_iter()
        .find(|text| sources::parse(source.language, gdts_project::header::strip(text)).0.is_some())
}

/// The number and the place of the string that holds an offset of a source's body.
fn string_at(
    analysis: &Analysis,
    wiring: &Wiring,
    file: FileId,
    offset: usize,
) -> Option<(usize, Span)> {
    let body = analysis.store.sources[file].text.body();
    wiring.strings(file).enumerate().find_map(|(position, (span, text))| {
        let span = narrowed(body, analysis.scripts().source_span(file, span), text)?;
        span.contains(Span::new(offset, offset)).then_some((position, span))
    })
}

/// No replacement reaches past `limit`.
fn completions(
    analysis: &Analysis,
    path: &str,
    offset: usize,
    limit: usize,
) -> Option<Vec<Replacement>> {
    let file = source_at(analysis, path)?;
    let (text, wiring) = (&analysis.store.sources[file].text, wiring(analysis));
    let (position, span) = string_at(analysis, &wiring, file, offset.checked_sub(text.start())?)?;
    let [start, end] = [span.start, span.end].map(|offset| text.start() + offset as usize);
    let location = Places::new(analysis).at(path, start..end.min(limit));
    let choices = wiring.choices(file, position, text.as_str().get(start..offset)?).into_iter();
    let replacement = |choice: String| Replacement {
        location: location.clone(),
        text: spelled(text.body(), span, &choice),
    };
    Some(choices.map(replacement).collect())
}

fn definitions(analysis: &Analysis, path: &str, offset: usize) -> Option<Vec<Location>> {
    let file = source_at(analysis, path)?;
    let (text, wiring) = (&analysis.store.sources[file].text, wiring(analysis));
    let (body, offset) = (text.body(), offset.checked_sub(text.start())?);
    // The `$` before a path and the quote before a string count as part of it.
    let string =
        [offset, offset + 1].into_iter().find_map(|at| string_at(analysis, &wiring, file, at));
    let sites = match string {
        Some((position, span)) => wiring.declarations(
            file,
            position,
            body.get(span.start as usize..offset).unwrap_or_default(),
        ),
        None => {
            let is_outside = |letter: char| !letter.is_alphanumeric() && letter != '_';
            let (before, after) = body.split_at_checked(offset)?;
            let word =
                [before.rsplit(is_outside).next()?, after.split(is_outside).next()?].concat();
            let (scripts, here) = (analysis.scripts(), Span::new(offset, offset));
            let member = scripts.program.own_member(scripts.program.file_class(file), &word)?;
            let declared =
                scripts.source_span(file, scripts.program.member(member).node?.name_span());
            let header = declared.text(body).lines().next()?.len();
            let header = Span::new(declared.start as usize, declared.start as usize + header);
            wiring.uses(header.contains(here).then_some(member)?)
        }
    };
    let places = Places::new(analysis);
    let mut found: Vec<_> = sites.iter().map(|site| places.of(site)).collect();
    found.dedup();
    Some(found)
}
