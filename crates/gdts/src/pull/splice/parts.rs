//! Edits within a line: its modifiers, types, parameters, operands and items.

use gdts_core_ir::Span;

use super::outline::{Id, Kind};
use super::patch::{DRAFTED_MODIFIERS, Edit, Gap, Patcher, Piece};
use super::text::Text;

/// New parts on their way into the user's text.
struct Run {
    /// The new node that they are parts of.
    parent: Id,
    /// In the draft.
    span: Span,
    /// Those that follow the run. They go behind the user's comma.
    comments: Vec<Piece>,
}

impl Run {
    fn piece(&self) -> Piece {
        Piece::New(self.parent, self.span)
    }

    fn at(&self, offset: u32, pieces: impl Into<Vec<Piece>>) -> Edit {
        Edit {
            span: Span { start: offset, end: offset },
            pieces: pieces.into(),
            cause: self.parent,
        }
    }
}

fn literal(text: &str) -> Piece {
    Piece::Text(text.into())
}

/// To the indentation of the line that an offset is in.
fn line_break(text: &Text, offset: u32) -> Piece {
    literal(&format!("\n{}", text.margin(offset)))
}

fn is_closing(text: &Text, token: Span) -> bool {
    text.at(token).starts_with([')', ']', '}'])
}

impl Patcher<'_> {
    pub fn parts(&mut self, old: Id, new: Id) -> Option<Vec<Edit>> {
        let (pairs, gaps) = self.align(old, new);
        let mut edits = self.promise(old, new).unwrap_or_default();
        for gap in gaps {
            edits.extend(self.part_gap(old, new, &gap)?);
        }
        for (old, new) in pairs {
            edits.extend(self.patch(old, new)?);
        }
        Some(edits)
    }

    /// The user's type for a node whose draft states none.
    fn hidden_type(&self, old: Id) -> Option<Id> {
        let own = self.own.child(self.twin(old)?, Kind::Annotation)?;
        self.old.child(old, Kind::Annotation).is_none().then_some(own)
    }

    /// Such a type of a result comes into a `Promise` with an `await`, and out of it without.
    fn promise(&self, old: Id, new: Id) -> Option<Vec<Edit>> {
        let result = self.own.child(self.hidden_type(old)?, Kind::Type)?;
        let [was_async, is_async] = [(&self.old, old), (&self.new, new)].map(|(outline, id)| {
            outline[id].children.iter().any(|part| outline.written(*part) == "async")
        });
        if was_async == is_async || self.new.child(new, Kind::Annotation).is_some() {
            return None;
        }
        let whole = self.own[result].span;
        if is_async {
            return Some(vec![
                Edit::text(whole.before(), "Promise<", new),
                Edit::text(whole.after(), ">", new),
            ]);
        }
        Some(vec![Edit::text(whole, self.own.written(self.own.child(result, Kind::Type)?), new)])
    }

    fn part_gap(&mut self, old: Id, new: Id, gap: &Gap) -> Option<Vec<Edit>> {
        let splicer = self.splicer();
        let (comments, code): (Vec<Id>, Vec<Id>) = splicer.old[old].children[gap.old.clone()]
            .iter()
            .partition(|id| splicer.old[**id].kind == Kind::Comment);
        let removal = |twin: Id| Edit::text(self.with_its_lines(splicer.own[twin].span), "", new);
        let mut edits: Vec<_> =
            comments.iter().filter_map(|id| self.twin(*id)).map(removal).collect();
        let arriving = &splicer.new[new].children[gap.new.clone()];
        let run = self.run_of(new, arriving);
        if run.is_none() && !arriving.is_empty() {
            edits.extend(self.insert_lines(old, new, gap)?);
        }
        if run.is_none() && code.is_empty() {
            return Some(edits);
        }

        let twin = self.twin(old).filter(|twin| splicer.own[*twin].resembles(&splicer.old[old]))?;
        let mut leaving = self.leaving(&code, twin)?;
        if let (Some(own), [first, rest @ ..]) = (self.hidden_type(old), arriving)
            && splicer.new[*first].kind == Kind::Annotation
        {
            // `any` says nothing that the script did not say before.
            if splicer.new.written(*first) == ": any" && rest.is_empty() {
                return Some(edits);
            }
            leaving.insert(0, splicer.own[own].span);
        }
        let place = leaving.first().zip(leaving.last()).map(|(first, last)| first.to(*last));
        edits.extend(match (place, run) {
            (place, None) => place.map(|place| Edit::text(self.with_its_separator(place), "", new)),
            (Some(_), Some(run)) if !run.comments.is_empty() => return None,
            (Some(span), Some(run)) => Some(Edit { span, pieces: vec![run.piece()], cause: new }),
            (None, Some(run)) => Some(self.insert_part(old, twin, gap, &run)?),
        });
        Some(edits)
    }

    /// `None` if there are only comments.
    fn run_of(&self, parent: Id, parts: &[Id]) -> Option<Run> {
        let last = parts.iter().rposition(|id| self.new[*id].kind != Kind::Comment)?;
        let comments = parts[last + 1..].iter().flat_map(|comment| {
            [literal(if self.is_trailing(*comment) { " " } else { "\n" }), Piece::Arrival(*comment)]
        });
        let span = self.new[parts[0]].span.to(self.new[parts[last]].span);
        Some(Run { parent, span, comments: comments.collect() })
    }

    /// What goes from the user's node `twin` when these old parts do.
    fn leaving(&mut self, parts: &[Id], twin: Id) -> Option<Vec<Span>> {
        let splicer = self.splicer();
        let mut spans = Vec::new();
        for &id in parts {
            self.release(id..splicer.old[id].end);
            match (self.twin(id), splicer.old[id].kind) {
                // `any` stands for a type that the script never had, so the edit is not about that.
                (Some(own), Kind::Annotation)
                    if splicer.old.written(id) == ": any"
                        && splicer.own[own].hash != splicer.old[id].hash => {}
                (Some(own), _) if splicer.own[own].parent == twin => {
                    spans.push(splicer.own[own].span)
                }
                (None, Kind::Token | Kind::Annotation) => {}
                _ => return None,
            }
        }
        Some(spans)
    }

    fn insert_part(&self, old: Id, twin: Id, gap: &Gap, run: &Run) -> Option<Edit> {
        let (draft, siblings) = (&self.new.text, &self.old[old].children);
        let is_code = |id: &&Id| self.old[**id].kind != Kind::Comment;
        let own = |id: Option<&Id>| self.twin(*id?).filter(|own| self.own[*own].parent == twin);
        let previous = siblings[..gap.old.start].iter().rfind(is_code);
        let next = own(siblings[gap.old.end..].iter().find(is_code));
        let comma = draft.next(run.span.end);
        if draft.at(draft.previous(run.span.start)) == "," {
            self.insert_item(own(previous)?, run)
        } else if draft.at(comma) == "," && !is_closing(draft, draft.next(comma.end)) {
            self.insert_first_item(next?, run)
        } else if !run.comments.is_empty() {
            None
        } else if previous.is_none() {
            Some(self.insert_prefix(next.or(self.own[twin].children.first().copied())?, run))
        } else if self.old.written(*previous?).starts_with('@')
            || DRAFTED_MODIFIERS.contains(&draft.at(run.span))
        {
            Some(self.insert_prefix(next?, run))
        } else {
            Some(self.insert_suffix(own(previous)?, run))
        }
    }

    /// An item with a line of its own, below the line that ends at `end`.
    fn row(&self, end: u32, neighbour: Span, run: &Run) -> Edit {
        let row = [line_break(&self.own.text, neighbour.start), run.piece(), literal(",")];
        run.at(end, [&row[..], &run.comments].concat())
    }

    fn insert_item(&self, previous: Id, run: &Run) -> Option<Edit> {
        let (draft, text, item) = (&self.new.text, &self.own.text, self.own[previous].span);
        let is_row = text.starts_line(item.start);
        if let Some(end) =
            text.line_end(item.end).filter(|_| is_row && text.at(text.next(item.end)) == ",")
        {
            return Some(self.row(end, item, run));
        }
        let pieces = if is_row {
            vec![literal(","), line_break(text, item.start), run.piece()]
        } else if draft.at(run.span).contains('\n') {
            vec![Piece::New(run.parent, draft.previous(run.span.start).to(run.span))]
        } else {
            vec![literal(", "), run.piece()]
        };
        run.comments.is_empty().then(|| run.at(item.end, pieces))
    }

    fn insert_first_item(&self, next: Id, run: &Run) -> Option<Edit> {
        let (text, item) = (&self.own.text, self.own[next].span);
        match text.line_end(text.previous(item.start).end) {
            Some(end) => Some(self.row(end, item, run)),
            None => {
                run.comments.is_empty().then(|| run.at(item.start, [run.piece(), literal(", ")]))
            }
        }
    }

    /// White space as the draft has it, at the indentation of the user's line.
    fn space(&self, space: Span, offset: u32) -> Piece {
        let space = self.new.text.at(space);
        if space.contains('\n') { line_break(&self.own.text, offset) } else { literal(space) }
    }

    /// Decorators go before the user's modifiers, and the draft's modifiers where `tsc` wants them.
    fn insert_prefix(&self, next: Id, run: &Run) -> Edit {
        let (text, prefix) = (&self.own.text, self.new.text.at(run.span));
        let precedes = |token: &str| match token {
            "private" | "protected" | "public" => prefix.starts_with('@'),
            "readonly" | "override" => prefix != "async",
            _ => false,
        };
        let mut offset = self.own[next].span.start;
        while precedes(text.at(text.previous(offset))) {
            offset = text.previous(offset).start;
        }
        run.at(offset, [run.piece(), self.space(self.new.text.space_after(run.span.end), offset)])
    }

    fn insert_suffix(&self, previous: Id, run: &Run) -> Edit {
        let (draft, text) = (&self.new.text, &self.own.text);
        let parent = &self.own[self.own[previous].parent];
        // What the user has written behind a name stays with it.
        let is_attached = |id: &&Id| {
            self.own[**id].kind == Kind::Annotation || matches!(self.own.written(**id), "!" | "?")
        };
        let later = parent.children.iter().skip_while(|id| **id <= previous);
        let anchor = later.take_while(is_attached).last().copied().unwrap_or(previous);
        let end = self.own[anchor].span.end;
        if draft.at(draft.next(run.span.start)) == "else"
            && !self.own.written(anchor).ends_with('}')
        {
            return run.at(
                text.line_end(end).unwrap_or(end),
                [line_break(text, parent.span.start), run.piece()],
            );
        }
        let (space, mut next) = (draft.space_before(run.span.start), draft.next(run.span.end));
        if draft.at(next) == "," {
            next = draft.next(next.end);
        }
        // The only items of a list bring their line breaks.
        if is_closing(draft, next) && draft.at(space).contains('\n') {
            return run.at(end, [Piece::New(run.parent, space.to(next.before()))]);
        }
        run.at(end, [self.space(space, parent.span.start), run.piece()])
    }

    /// A part, with the comma or the space that would be left over without it.
    fn with_its_separator(&self, part: Span) -> Span {
        let text = &self.own.text;
        let (previous, next) = (text.previous(part.start), text.next(part.end));
        let is_last = is_closing(text, text.next(next.end));
        if text.at(next) == "," && text.starts_line(part.start) && text.line_end(part.end).is_some()
        {
            return Span { start: text.space_before(part.start).start, end: next.end };
        }
        if text.at(next) == "," && !(is_last && text.at(previous) == ",") {
            return part.to(text.space_after(next.end));
        }
        if text.at(previous) == "," && text.space_before(part.start).start == previous.end {
            return previous.to(part);
        }
        let is_prefix =
            text.at(part).starts_with('@') || DRAFTED_MODIFIERS.contains(&text.at(part));
        if is_prefix {
            part.to(text.space_after(part.end))
        } else {
            text.space_before(part.start).to(part)
        }
    }
}
