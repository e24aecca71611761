//! Finds the place for new lines among the user's.

use gdts_core_ir::Span;

use super::outline::{Form, Id, Kind};
use super::patch::{Edit, Gap, Patcher, Piece};
use super::script;
use crate::pull::align;

impl Patcher<'_> {
    /// New lines, each with the white space before it.
    pub fn run(&self, lines: &[Id], margin: &str) -> Vec<Piece> {
        let draft = &self.new.text;
        let line = |id: &Id| {
            let start = self.new[*id].span.start;
            let space = match self.new[*id].kind {
                Kind::Comment if !draft.starts_line(start) => " ".to_owned(),
                _ if draft.is_blank(draft.space_before(start)) => format!("\n\n{margin}"),
                _ => format!("\n{margin}"),
            };
            [Piece::Text(space), Piece::Arrival(*id)]
        };
        lines.iter().flat_map(line).collect()
    }

    /// The user's node beside which a neighbour of an old node can go.
    fn anchor(&self, sibling: Id, parent: Option<Id>) -> Option<Id> {
        let own = self.twin(sibling).or_else(|| self.twins.homes.get(&sibling).copied())?;
        let Some(parent) = parent else { return self.own.listed_in(own).and(Some(own)) };
        let is_in = |outer: Id| self.own[own].parent == outer;
        let is_in_scope = self.own.descendants(parent).contains(&own)
            && self.own[own].kind == Kind::Statement
            && self.own.listed_in(own) == Some(Form::Braced);
        (is_in(parent) || is_in_scope || matches!(self.own[own].kind, Kind::Member | Kind::Class))
            .then_some(own)
    }

    /// How many of some new lines belong in the scope that `anchor` is the last statement of, and the
    /// statement that opens that scope. The others go below it. `above` are the old lines before them.
    fn scoped(
        &self,
        anchor: Id,
        list: Option<Id>,
        above: &[Id],
        lines: &[Id],
    ) -> Option<(usize, Id)> {
        let scope = &self.own[self.own[anchor].parent];
        let is_last =
            scope.children.iter().rfind(|line| self.own[**line].is_line()) == Some(&anchor);
        if !is_last || list? == self.own[anchor].parent || self.own[scope.parent].span != scope.span
        {
            return None;
        }
        // In the script, unlike in a draft, a local that hides another has a name of its own.
        let is_in_scope = |line: &&Id| {
            self.old[**line].name.is_some()
                && self
                    .twin(**line)
                    .is_some_and(|twin| self.own[twin].parent == self.own[anchor].parent)
        };
        let declarations = above
            .iter()
            .filter(is_in_scope)
            .filter_map(|line| script(self.drafts[0], &self.old, *line));
        let declared: Vec<_> = declarations.filter_map(|text| align::words(text).nth(1)).collect();
        let needs_scope = |line: &Id| {
            script(self.drafts[1], &self.new, *line)
                .is_some_and(|text| align::words(text).any(|word| declared.contains(&word)))
        };
        let count = lines.iter().rposition(needs_scope).map_or(0, |last| last + 1);
        Some((
            count + usize::from(lines.get(count).is_some_and(|next| self.is_trailing(*next))),
            scope.parent,
        ))
    }

    pub fn is_trailing(&self, new: Id) -> bool {
        self.new[new].kind == Kind::Comment && !self.new.text.starts_line(self.new[new].span.start)
    }

    pub fn insert_lines(&self, old: Id, new: Id, gap: &Gap) -> Option<Vec<Edit>> {
        let (siblings, list) = (&self.old[old].children, self.twin(old));
        let mut lines = &self.new[new].children[gap.new.clone()];
        let previous = siblings[..gap.old.start].iter().rev().find_map(|id| self.anchor(*id, list));
        let next = siblings[gap.old.end..].iter().find_map(|id| self.anchor(*id, list));
        if let Some(edit) = next.and_then(|next| self.insert_above(next, previous, list, lines)) {
            return Some(vec![edit]);
        }
        let Some(mut previous) = previous else {
            let (text, own) = (&self.own.text, &self.own[list?]);
            let first = own.children.first().map(|first| self.own[*first].span.start);
            let margin = match first.filter(|first| text.starts_line(*first)) {
                Some(first) => text.margin(first).to_owned(),
                None => [text.margin(own.span.start), self.level].concat(),
            };
            let is_braced = own.form() == Some(Form::Braced);
            let start =
                if is_braced { own.span.start + 1 } else { text.previous(own.span.start).end };
            return Some(Vec::from_iter(self.insert_below(start, &margin, list, lines)));
        };
        let below = |anchor: Id, lines: &[Id]| {
            let span = self.own[anchor].span;
            let is_deeper = list.is_some_and(|list| self.is_crowded(list))
                || self.own.written(anchor).ends_with(['(', '[', '{']);
            let margin =
                [self.own.text.margin(span.start), if is_deeper { self.level } else { "" }];
            self.insert_below(span.end, &margin.concat(), list, lines)
        };
        let mut edits = Vec::new();
        while let Some((count, scope)) =
            self.scoped(previous, list, &siblings[..gap.old.start], lines)
        {
            edits.extend(below(previous, &lines[..count]));
            (previous, lines) = (scope, &lines[count..]);
        }
        edits.extend(below(previous, lines));
        Some(edits)
    }

    /// For lines that belong with the next one more than with the previous one.
    fn insert_above(
        &self,
        next: Id,
        previous: Option<Id>,
        list: Option<Id>,
        lines: &[Id],
    ) -> Option<Edit> {
        let (text, draft) = (&self.own.text, &self.new.text);
        let (first, last) = (&self.new[*lines.first()?], &self.new[*lines.last()?]);
        let start = self.own[next].span.start;
        let is_apart = draft.is_blank(draft.space_after(last.span.end));
        let is_top = previous.is_none() && list == Some(0);
        let joins_next = !is_apart
            && draft.is_blank(draft.space_before(first.span.start))
            && text.is_blank(text.space_before(start))
            && Some(self.own[next].parent) == list
            && !self.own.has_overloads(next);
        let are_comments = lines.iter().all(|line| self.new[*line].kind == Kind::Comment);
        if self.is_trailing(lines[0])
            || !text.starts_line(start)
            || !(are_comments || joins_next || is_top || previous.or(list).is_none())
        {
            return None;
        }
        // A licence goes above the imports.
        let start = if is_top && is_apart { 0 } else { start };
        let margin = text.margin(start);
        let mut pieces = self.run(lines, margin).split_off(1);
        pieces.push(Piece::Text(format!("{}\n{margin}", if is_apart { "\n" } else { "" })));
        Some(Edit { span: Span { start, end: start }, pieces, cause: lines[0] })
    }

    fn insert_below(&self, end: u32, margin: &str, list: Option<Id>, lines: &[Id]) -> Option<Edit> {
        let (cause, line_end) = (*lines.first()?, self.own.text.line_end(end));
        let mut pieces = self.run(lines, margin);
        let text = &self.own.text;
        let mut span = Span { start: end, end };
        match line_end {
            Some(end) => span = Span { start: end, end },
            None if list.is_some_and(|list| {
                self.is_crowded(list) || self.own[list].form() == Some(Form::Bare)
            }) => {}
            // The rest of the line must not end up in a comment.
            None => {
                let comma = Some(text.next(end)).filter(|next| text.at(*next) == ",");
                span = text.space_after(comma.unwrap_or(span).end);
                pieces.push(Piece::Text(format!("\n{margin}")));
            }
        }
        Some(Edit { span, pieces, cause })
    }
}
