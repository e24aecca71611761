//! Applies the edits, and gives moved text the indentation of its new place.

use gdts_core_ir::Span;

use super::Splicer;
use super::outline::{Id, Kind, Outline};
use super::patch::{Edit, Patcher, Piece};
use super::text::{Text, line_end, margin, separator};

#[derive(Default)]
pub struct Spliced {
    pub text: String,
    /// The stretches that come from the draft, in order.
    pub drafted: Vec<Span>,
    /// What each edit has written, inner ones first, and the new node that it was for.
    pub(super) causes: Vec<(Span, Id)>,
    /// A member in which a type's declaration is gone while statements beside it are not, and the
    /// declaration's first words.
    pub lost: Option<(String, String)>,
}

/// The indentation that lines have, and the one that they get.
struct Shift<'a> {
    from: &'a str,
    to: String,
}

struct Writer<'a> {
    splicer: &'a Splicer<'a>,
    patcher: Patcher<'a>,
    line_end: &'static str,
    /// The highest number among the user's `$Anon` enums.
    anonymous_enums: usize,
    /// The stretches of the user's text that are in the result.
    copied: Vec<Span>,
    result: Spliced,
}

const ANONYMOUS_ENUM: &str = "$Anon";

fn anonymous_enum(token: &str) -> Option<usize> {
    token.strip_prefix(ANONYMOUS_ENUM)?.parse().ok()
}

pub fn write<'a>(splicer: &'a Splicer<'a>) -> Spliced {
    let text = &splicer.own.text;
    let numbers = text.tokens.iter().filter_map(|token| anonymous_enum(text.at(*token)));

    let mut writer = Writer {
        splicer,
        patcher: Patcher::new(splicer),
        line_end: line_end(text.source),
        anonymous_enums: numbers.max().unwrap_or(0),
        copied: Vec::new(),
        result: Spliced::default(),
    };
    let edits = writer.patcher.patch(0, 0).unwrap_or_default();
    writer.own(splicer.own[0].span, edits);
    Spliced { lost: lost(&splicer.own, writer.copied), ..writer.result }
}

fn lost(own: &Outline, mut copied: Vec<Span>) -> Option<(String, String)> {
    copied.sort_by_key(|span| span.start);
    let is_kept = |id: &Id| {
        let span = own[*id].span;
        let above = &copied[..copied.partition_point(|stretch| stretch.start < span.end)];
        above.last().is_some_and(|last| last.end > span.start)
    };
    let is_declaration =
        |id: &Id| own.listed_in(*id).is_some() && matches!(own.written(*id), "interface" | "type");
    let has_survivor = |id: &Id| {
        own[own[*id].parent].children.iter().filter(|line| own[**line].is_line()).any(is_kept)
    };
    let keyword =
        own.descendants(0).filter(is_declaration).filter(|id| !is_kept(id)).find(has_survivor)?;
    let member =
        own.ancestors(keyword).map(|outer| own[outer].member()).find(|name| !name.is_empty());
    let words = own[keyword].span.to(own.text.next(own[keyword].span.end));
    Some((member.unwrap_or_default().to_owned(), own.text.at(words).to_owned()))
}

impl<'a> Writer<'a> {
    fn end(&self) -> Span {
        Span::new(self.result.text.len(), self.result.text.len())
    }

    fn shift(&self, text: &Text<'a>, offset: u32) -> Shift<'a> {
        Shift { from: text.margin(offset), to: margin(&self.result.text).to_owned() }
    }

    /// `is_verbatim` tells, by its offset in `text`, a line break whose next line stays as it is.
    fn push(
        &mut self,
        text: &str,
        shift: &Shift,
        line_end: &str,
        is_verbatim: impl Fn(u32) -> bool,
    ) {
        let mut offset = 0;
        for (position, mut line) in text.split('\n').enumerate() {
            let length = line.len() as u32;
            if position > 0 {
                self.result.text += line_end;
                let is_blank =
                    matches!(line, "" | "\r") && ((offset + length) as usize) < text.len();
                if let Some(rest) =
                    line.strip_prefix(shift.from).filter(|_| !is_blank && !is_verbatim(offset - 1))
                {
                    self.result.text += &shift.to;
                    line = rest;
                }
            }
            self.result.text += line;
            offset += length + 1;
        }
    }

    fn copy(&mut self, span: Span, shift: &Shift) {
        let text = &self.splicer.own.text;
        self.copied.extend((!text.at(span).trim().is_empty()).then_some(span));
        self.push(text.at(span), shift, "\n", |offset| text.is_verbatim(span.start + offset));
    }

    fn copy_draft(&mut self, span: Span, shift: &Shift) {
        let (text, start) = (&self.splicer.new.text, self.end());
        self.push(text.at(span), shift, self.line_end, |offset| {
            text.is_verbatim(span.start + offset)
        });
        let written = start.to(self.end());
        let above = self.result.drafted.pop_if(|last| last.end == written.start);
        self.result.drafted.push(above.unwrap_or(written).to(written));
    }

    /// A stretch of the user's text, with edits.
    fn own(&mut self, span: Span, mut edits: Vec<Edit>) {
        let shift = self.shift(&self.splicer.own.text, span.start);
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        let (mut done, mut last) = (span.start, None);
        for Edit { span: place, pieces, cause } in edits {
            // A build copies the step of a `for (;;)`, so its edit can come more than once.
            let is_repeated = last.replace(place) == Some(place) && place.start < place.end;
            if is_repeated
                || !span.contains(place) && place.start >= span.end && place != span.after()
            {
                continue;
            }
            self.copy(Span { start: done, end: place.start }, &shift);
            let start = self.end();
            for piece in pieces {
                match piece {
                    Piece::Text(text) => self.push(&text, &shift, self.line_end, |_| false),
                    Piece::New(id, span) => self.draft(id, span),
                    Piece::Arrival(id) => self.arrive(id),
                }
            }
            self.result.causes.push((start.to(self.end()), cause));
            done = done.max(place.end);
        }
        self.copy(Span { start: done, end: span.end }, &shift);
    }

    fn arrive(&mut self, id: Id) {
        let new = &self.splicer.new;
        if new[id].kind == Kind::Statement {
            self.result.text += separator(&self.result.text, new.written(id));
        }
        if !self.keep(id) {
            self.draft(id, new[id].span);
        }
    }

    /// Writes the user's text for a new node, if there is some.
    fn keep(&mut self, new: Id) -> bool {
        let splicer = self.splicer;
        let Some(old) = self.patcher.earlier(new) else { return false };
        let (Some(twin), Some(edits)) = (splicer.twin(old), self.patcher.patch(old, new)) else {
            return false;
        };
        let (own, after, written) =
            (&splicer.own[twin], &splicer.new[new], splicer.own.written(twin));
        let is_loose = !own.binds_tightly || own.is_asserted() && !written.ends_with('!');
        let is_enclosed = splicer.own.text.at(splicer.own.text.next(own.span.start)) == "("
            && written.ends_with(')')
            && !splicer.own.text.is_loose(own.span);
        let needs_parentheses = after.kind == Kind::Expression
            && is_loose
            && !is_enclosed
            && !splicer.new.text.is_loose(after.span)
            && (own.is_asserted() || splicer.new.written(new).starts_with('('));
        self.result.text.extend(needs_parentheses.then_some('('));
        self.own(own.span, edits);
        self.result.text.extend(needs_parentheses.then_some(')'));
        true
    }

    fn draft(&mut self, id: Id, span: Span) {
        let new = &self.splicer.new;
        let shift = self.shift(&new.text, span.start);
        let (mut done, mut inner) = (span.start, id + 1);
        while inner < new[id].end {
            let node = &new[inner];
            if node.span.end <= span.start || node.span.start >= span.end {
                inner = node.end;
                continue;
            }
            self.copy_draft(Span { start: done, end: node.span.start }, &shift);
            done = done.max(node.span.start);
            if let Some(number) = anonymous_enum(new.written(inner)) {
                self.result.text += &format!("{ANONYMOUS_ENUM}{}", number + self.anonymous_enums);
            } else if !(span.contains(node.span) && self.keep(inner)) {
                inner += 1;
                continue;
            }
            (done, inner) = (node.span.end, node.end);
        }
        self.copy_draft(Span { start: done, end: span.end }, &shift);
    }
}
