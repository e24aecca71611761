//! Writes the changed units into the text of the TypeScript, and touches nothing else.

use gdts_core_ir::*;
use gdts_printers::Fragments;
use indexmap::IndexSet;

use super::merge::{Change, Extent};
use super::places::Places;
use super::units::{self, Headed, Key, Unit};

struct Splicer<'a> {
    places: Places<'a>,
    level: &'a str,
    anonymous_enums: usize,
    edits: Vec<(Span, String)>,
}

/// One class in each tree.
#[derive(Clone, Copy)]
struct Versions<'a> {
    existing: Headed<'a>,
    new: Headed<'a>,
    /// The edited GDScript, which gives the order.
    edited: &'a Class,
    depth: usize,
}

/// `existing` is the tree of `text`, and `new` is that tree with the changes in it.
pub fn splice(text: &str, [existing, new, edited]: [&Module; 3], changes: &[Change]) -> String {
    let places = Places(text);
    let numbers = text
        .split("$Anon")
        .skip(1)
        .filter_map(|rest| rest.split(|digit: char| !digit.is_ascii_digit()).next()?.parse().ok());
    let mut splicer = Splicer {
        places,
        level: places.level(&existing.class),
        anonymous_enums: numbers.max().unwrap_or(0),
        edits: Vec::new(),
    };
    for path in changes.iter().map(|change| &change.path).collect::<IndexSet<_>>() {
        if let [Some(existing), Some(new), Some(edited)] =
            [existing, new, edited].map(|module| Headed::at(module, path))
        {
            let own: Vec<_> = changes.iter().filter(|change| change.path == *path).collect();
            splicer
                .class(Versions { existing, new, edited: edited.class, depth: path.len() }, &own);
        }
    }
    splicer.imports(existing, new, changes);
    splicer.finish()
}

impl<'a> Splicer<'a> {
    fn fragments<'class>(&self, class: &'class Class, depth: usize) -> Fragments<'class>
    where
        'a: 'class,
    {
        Fragments { class, level: self.level, depth }
    }

    fn new_line(&self, depth: usize) -> String {
        format!("\n{}", self.level.repeat(depth))
    }

    fn delete(&mut self, pieces: impl IntoIterator<Item = Span>) {
        self.edits.extend(
            pieces.into_iter().map(|piece| (self.places.with_its_lines(piece), String::new())),
        );
    }

    fn class(&mut self, class: Versions, changes: &[&Change]) {
        let mut arriving = Vec::new();
        for change in changes {
            if change.key == Key::Header {
                self.header(class);
            } else if let Some(text) = self.unit(class, change) {
                arriving.push((&change.key, text));
            }
        }
        let leaves = |key: &Key| changes.iter().any(|change| change.key == *key && change.is_moved);
        for in_namespace in [false, true] {
            // Each run of new units goes below the unit that is above it in the edited script.
            let (mut anchor, mut run) = (None, String::new());
            for unit in
                units::of(class.edited).iter().filter(|unit| unit.is_in_namespace() == in_namespace)
            {
                if let Some((_, text)) = arriving.iter().find(|(key, _)| **key == unit.key) {
                    let is_apart = unit.members.first().map_or(
                        unit.closing.iter().take(1).any(|first| first.blank_before),
                        |first| first.trivia.is_set_apart(),
                    );
                    let gap =
                        if is_apart && (anchor.is_some() || !run.is_empty()) { "\n" } else { "" };
                    run.extend([gap, &self.new_line(class.depth + 1), text]);
                } else if let Some(end) = self.end_of(class, unit).filter(|_| !leaves(&unit.key)) {
                    self.insert(
                        class,
                        in_namespace,
                        anchor.replace(end),
                        &std::mem::take(&mut run),
                    );
                }
            }
            self.insert(class, in_namespace, anchor, &run);
        }
    }

    /// Where the TypeScript of a unit of the edited script ends.
    fn end_of(&self, class: Versions, edited: &Unit) -> Option<u32> {
        let existing = units::find(class.existing.class, &edited.key)
            .filter(|existing| existing.is_in_namespace() == edited.is_in_namespace())?;
        existing.named()?;
        Some(self.places.unit(&existing).last()?.end)
    }

    /// Returns the unit's text, if it needs a new place.
    fn unit(&mut self, class: Versions, change: &Change) -> Option<String> {
        let [old, new] = [class.existing, class.new]
            .map(|side| units::find(side.class, &change.key).filter(|unit| !unit.is_empty()));
        let mut pieces = old.as_ref().map(|old| self.places.unit(old)).unwrap_or_default();
        let Some(new) = new else {
            self.delete(pieces);
            return None;
        };
        let fragments = self.fragments(class.new.class, class.depth + 1);
        let content = old
            .as_ref()
            .and_then(|old| self.places.content(old.named()?))
            .filter(|_| change.extent == Extent::Content);
        let content = content.zip(new.named().and_then(|member| match &member.kind {
            MemberKind::Function(function) => Some(fragments.body(function)),
            MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) => {
                Some(fragments.value(variable.value.as_ref()?))
            }
            _ => None,
        }));
        let source = self.places.0;
        let text = match content {
            Some(edit) if !change.is_moved => {
                self.edits.push(edit);
                return None;
            }
            None if change.extent != Extent::Nothing => {
                fragments.members(&new.members, new.closing, &mut self.anonymous_enums)
            }
            content => {
                let kept =
                    |piece: &Span| match content.as_ref().filter(|(span, _)| piece.contains(*span))
                    {
                        Some((span, text)) => [
                            piece.before().until(*span).text(source),
                            text,
                            span.until(piece.after()).text(source),
                        ]
                        .concat(),
                        None => piece.text(source).to_owned(),
                    };
                pieces
                    .iter()
                    .map(kept)
                    .collect::<Vec<_>>()
                    .join(&self.new_line(class.depth + 1))
                    .replace("\r\n", "\n")
            }
        };
        let stays = old
            .as_ref()
            .filter(|old| !change.is_moved && old.is_in_namespace() == new.is_in_namespace());
        let main = stays
            .and_then(Unit::named)
            .and_then(|named| pieces.iter().position(|piece| piece.contains(named.span)));
        let main = main.map(|main| pieces.remove(main));
        self.delete(pieces);
        let Some(main) = main else { return Some(text) };
        let rest = if self.places.line_end(main.end).is_some() {
            String::new()
        } else {
            self.new_line(class.depth + 1)
        };
        self.edits.push((main, text + &rest));
        None
    }

    /// Each unit in `run` starts with a line break. Without an anchor they go to the top.
    fn insert(&mut self, class: Versions, in_namespace: bool, anchor: Option<u32>, run: &str) {
        let own = class.existing.class;
        let Some(declaration) = own.declarations.first().filter(|_| !run.is_empty()) else {
            return;
        };
        let outside = self.new_line(class.depth);
        let start = match (anchor, own.declarations.get(1)) {
            (Some(anchor), _) => anchor,
            (None, _) if !in_namespace => {
                self.places.inside_brace(own.base.as_ref().map_or(own.span, |base| base.span).end)
            }
            (None, Some(block)) => self.places.inside_brace(block.start),
            (None, None) => {
                let name = class.new.class.name.as_deref().unwrap_or_default();
                let end = self.places.line_end(declaration.end).unwrap_or(declaration.end);
                let block = format!("\n{outside}export namespace {name} {{{run}{outside}}}");
                return self.edits.push((Span { start: end, end }, block));
            }
        };
        let (end, rest) =
            self.places.line_end(start).map_or((start, outside.as_str()), |end| (end, ""));
        self.edits.push((Span { start: end, end }, [run, rest].concat()));
    }

    fn header(&mut self, class: Versions) {
        let (old, new) = (class.existing, class.new);
        let (Some(declaration), Some(base)) = (old.class.declarations.first(), &old.class.base)
        else {
            return;
        };
        let fragments = self.fragments(new.class, class.depth);
        let texts = |side: Headed| -> Vec<String> {
            side.preamble.iter().chain(side.comments).map(|comment| comment.text.clone()).collect()
        };
        let keeps_comments = texts(old) == texts(new);

        let mut pieces: Vec<_> = old
            .annotations
            .iter()
            .map(|annotation| annotation.span)
            .chain([declaration.to(base.span)])
            .collect();
        if !keeps_comments {
            pieces.extend(old.preamble.iter().chain(old.comments).map(|comment| comment.span));
            if !new.preamble.is_empty() {
                self.edits
                    .push((Span::default(), fragments.members(&[], new.preamble, &mut 0) + "\n\n"));
            }
        }
        let mut pieces = self.places.joined(pieces);
        let header =
            fragments.header(if keeps_comments { &[] } else { new.comments }, new.annotations);
        self.edits.extend(pieces.pop().map(|main| (main, header)));
        self.delete(pieces);
    }

    /// Adds the imports and the declarations that the new text needs.
    fn imports(&mut self, existing: &Module, new: &Module, changes: &[Change]) {
        let is_separator =
            |character: char| !character.is_alphanumeric() && !"_$".contains(character);
        let is_used = |name: &Name| {
            self.edits
                .iter()
                .flat_map(|(_, text)| text.split(is_separator))
                .any(|word| word == name)
                || changes.iter().any(|change| change.key == Key::Member(name.clone()))
        };
        let imports: Vec<_> = new
            .imports
            .iter()
            .skip(existing.imports.len())
            .filter(|import| is_used(import.local_name()))
            .cloned()
            .collect();
        let externals: Vec<_> = new
            .externals
            .iter()
            .skip(existing.externals.len())
            .filter(|name| is_used(name))
            .cloned()
            .collect();
        let text = self.fragments(&new.class, 0).imports(&imports, &externals);
        if text.is_empty() {
            return;
        }
        let line_end = |offset: u32| {
            offset + self.places.after(offset).lines().next().unwrap_or_default().len() as u32
        };
        let last_import = existing.imports.last().and_then(|last| {
            Some(line_end(
                last.span.end + self.places.after(last.span.end).find(['"', '\''])? as u32,
            ))
        });
        let top = Span { start: 0, end: existing.class.span.start }.text(self.places.0);
        let habits = top.find("// @gd.typed").map(|offset| line_end(offset as u32));
        let (end, text) = match (
            last_import,
            habits.or(existing.preamble.last().map(|last| line_end(last.span.end))),
        ) {
            (Some(end), _) => (end, format!("\n{text}")),
            (None, Some(end)) => (end, format!("\n\n{text}")),
            (None, None) => (0, format!("{text}\n\n")),
        };
        self.edits.push((Span { start: end, end }, text));
    }

    fn finish(mut self) -> String {
        let source = self.places.0;
        let line_end = if source.contains("\r\n") { "\r\n" } else { "\n" };
        self.edits.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut result, mut done) = (String::new(), 0);
        for (span, text) in &self.edits {
            result.extend([
                Span { start: done, end: span.start }.text(source),
                &text.replace('\n', line_end),
            ]);
            done = done.max(span.end);
        }
        result + self.places.after(done)
    }
}
