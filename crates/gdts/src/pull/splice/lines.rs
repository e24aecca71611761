//! Edits of a list of lines: members, statements, cases and the comments between them.

use gdts_core_ir::Span;

use super::outline::{Form, Id, Kind, Node};
use super::patch::{Edit, Gap, Patcher, Piece};

impl Patcher<'_> {
    pub fn lines(&mut self, old: Id, new: Id) -> Option<Vec<Edit>> {
        let splicer = self.splicer();
        let (pairs, gaps) = self.align(old, new);
        let twin = self.twin(old);
        let is_concise = twin.is_some_and(|twin| splicer.own[twin].form() == Some(Form::Concise));
        if is_concise && !gaps.is_empty() {
            return self.unfold(old, new);
        }
        let mut edits = Vec::new();
        for (old_line, new_line) in pairs {
            match self.patch(old_line, new_line) {
                Some(found) => edits.extend(found),
                None if is_concise => return self.unfold(old, new),
                // A case can only be written anew with its `switch`.
                None if splicer.new[new_line].kind == Kind::Part => return None,
                // The line stays, and the check of the result finds what is missing.
                None => {}
            }
        }
        let arriving = |gap: &Gap| &splicer.new[new].children[gap.new.clone()];
        let is_case = |id: &Id| splicer.new[*id].kind == Kind::Part;
        if twin.is_none() && gaps.iter().flat_map(arriving).any(is_case) {
            return None;
        }
        let (mut leaving, mut inserted) = (Vec::new(), Vec::new());
        for gap in &gaps {
            let lines = &splicer.old[old].children[gap.old.clone()];
            lines.iter().for_each(|line| self.release(*line..splicer.old[*line].end));
            let places = self.joined(lines.iter().flat_map(|line| self.places(*line)).collect());
            if let Some(edit) = self.exchange(&places, arriving(gap), twin) {
                edits.push(edit);
                continue;
            }
            leaving.extend(places);
            if !gap.new.is_empty() {
                inserted.extend(self.insert_lines(old, new, gap).into_iter().flatten());
            }
        }
        edits.extend(self.rearrange(twin, new, self.joined(leaving), inserted));
        Some(edits)
    }

    /// Puts new lines where the old ones were, if those had their lines to themselves.
    fn exchange(&self, places: &[Span], lines: &[Id], list: Option<Id>) -> Option<Edit> {
        let ([span], [first, rest @ ..]) = (places, lines) else { return None };
        let text = &self.own.text;
        let is_one = rest.is_empty()
            && self.new[*first].kind == Kind::Statement
            && self.new[*first].name.is_none();
        let fits = match list.is_some_and(|list| self.needs_braces(list)) {
            true => is_one && !self.new.written(*first).contains('\n'),
            false => {
                !self.is_trailing(*first)
                    && text.starts_line(span.start)
                    && text.line_end(span.end).is_some()
            }
        };
        let pieces = self.run(lines, text.margin(span.start)).split_off(1);
        fits.then_some(Edit { span: *span, pieces, cause: *first })
    }

    /// Removes and inserts lines, and gives the list the braces and the line breaks that this takes.
    fn rearrange(
        &self,
        list: Option<Id>,
        cause: Id,
        leaving: Vec<Span>,
        inserted: Vec<Edit>,
    ) -> Vec<Edit> {
        let text = &self.own.text;
        let remove = |span| Edit::text(span, "", cause);
        let is_emptied = list
            .is_some_and(|list| leaving.iter().any(|piece| piece.contains(self.own[list].span)));
        let reshaped = list.filter(|list| {
            !inserted.is_empty() && (self.needs_braces(*list) || self.is_crowded(*list))
        });
        let Some(list) = reshaped else {
            // A head needs a body, and a case without one would stack onto the next.
            let is_left_bare = is_emptied && inserted.is_empty();
            let removal = |piece: Span| match is_left_bare {
                true => Edit::text(text.space_before(piece.start).to(piece), " {}", cause),
                false => remove(self.with_its_lines(piece)),
            };
            return inserted.into_iter().chain(leaving.into_iter().map(removal)).collect();
        };
        let (span, is_bare) = (self.own[list].span, self.own[list].form() == Some(Form::Bare));
        let head = if is_bare { text.previous(span.start) } else { span.before() };
        let margin = text.margin(head.start);
        let mut edits = Vec::from_iter(is_bare.then(|| Edit::text(head.after(), " {", cause)));
        edits.extend(inserted);
        edits.extend(leaving.iter().map(|piece| remove(text.space_before(piece.start).to(*piece))));
        let lines = self.own[list].children.iter().map(|line| &self.own[*line]);
        let stays =
            |line: &&Node| line.is_line() && !leaving.iter().any(|piece| piece.contains(line.span));
        for line in lines.filter(stays).filter(|line| !text.starts_line(line.span.start)) {
            edits.push(Edit::text(
                text.space_before(line.span.start),
                format!("\n{margin}{}", self.level),
                cause,
            ));
        }
        let end = text.line_end(span.end).unwrap_or(span.end);
        edits.push(match is_bare {
            true => Edit::text(Span { start: end, end }, format!("\n{margin}}}"), cause),
            false => Edit::text(text.space_before(span.end - 1), format!("\n{margin}"), cause),
        });
        edits
    }

    /// Whether one of the user's lists cannot take another line as it is.
    fn needs_braces(&self, list: Id) -> bool {
        let (text, start) = (&self.own.text, self.own[list].span.start);
        let is_open_case = text.at(text.previous(start)) == ":" && text.starts_line(start);
        self.own[list].form() == Some(Form::Bare) && !is_open_case
    }

    /// Whether one of the user's lists is all on the line of its head.
    pub fn is_crowded(&self, list: Id) -> bool {
        match self.own[list].form() {
            Some(Form::Braced) => !self.own.written(list).contains('\n'),
            Some(Form::Bare) => !self.own.text.starts_line(self.own[list].span.start),
            _ => false,
        }
    }

    /// Writes the body of an arrow anew, with the user's text for what stays in it.
    fn unfold(&mut self, old: Id, new: Id) -> Option<Vec<Edit>> {
        let splicer = self.splicer();
        let (own, after) = (&splicer.own[self.twin(old)?], &splicer.new[new]);
        if after.form() == Some(Form::Bare) {
            return None;
        }
        self.carry(old, new);
        self.release(splicer.old.descendants(old));
        let span = splicer.own.text.space_before(own.span.start).to(own.span);
        let pieces = vec![Piece::Text(" ".into()), Piece::New(new, after.span)];
        Some(vec![Edit { span, pieces, cause: new }])
    }

    /// What goes from the user's text when an old line does.
    fn places(&self, line: Id) -> Vec<Span> {
        let is_listed = |twin: &Id| {
            self.own.listed_in(*twin).is_some() || self.own[*twin].kind == Kind::Comment
        };
        let twin = self.twin(line).filter(is_listed).filter(|twin| !self.own.has_overloads(*twin));
        // A namespace may be in several blocks, and may hold types.
        if self.old[line].kind == Kind::Class && self.old[line].path.ends_with("namespace") {
            let members = self.old[line].children.last().map(|list| &self.old[*list].children);
            let mut places: Vec<_> =
                members.into_iter().flatten().flat_map(|member| self.places(*member)).collect();
            let is_emptied = |twin: &Id| {
                self.own[*twin].children.last().is_some_and(|list| {
                    self.own[*list]
                        .children
                        .iter()
                        .all(|child| self.own[*child].kind != Kind::Token)
                })
            };
            places.extend(twin.filter(is_emptied).map(|twin| self.own[twin].span));
            return places;
        }
        let Some(twin) = twin else { return Vec::new() };
        let (text, mut span) = (&self.own.text, self.own[twin].span);
        // One of several in a declaration.
        if text.at(text.previous(span.start)) == "," && self.own[twin].name.is_some() {
            span = text.previous(span.start).to(span);
        } else if text.at(text.next(span.end)) == "," && self.own[twin].name.is_some() {
            span = span.to(text.space_after(text.next(span.end).end));
        }
        vec![span]
    }

    /// Joins the pieces that only white space parts.
    fn joined(&self, mut pieces: Vec<Span>) -> Vec<Span> {
        pieces.sort_by_key(|piece| piece.start);
        pieces.dedup_by(|next, run| {
            let touches = self.own.text.space_after(run.end).end >= next.start;
            if touches {
                run.end = run.end.max(next.end);
            }
            touches
        });
        pieces
    }

    /// A piece, with the white space that would be left over without it.
    pub fn with_its_lines(&self, piece: Span) -> Span {
        let text = &self.own.text;
        let (above, below) = (text.space_before(piece.start), text.space_after(piece.end));
        let is_last = text.after(below.end).chars().next().is_none_or(|next| next == '}');
        let is_first = above.start == 0 || text.before(above.start).ends_with('{');
        let ends_line = text.at(below).contains('\n') || below.end as usize == text.source.len();
        if !text.starts_line(piece.start) {
            return if ends_line || is_last {
                above.to(piece)
            } else if text.at(above).is_empty() {
                piece
            } else {
                piece.to(below)
            };
        }
        if !is_last && (is_first || !ends_line || text.is_blank(above)) {
            piece.to(below)
        } else {
            above.to(piece)
        }
    }
}
