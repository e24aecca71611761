//! Carries the difference between two drafts over to the user's TypeScript.
//!
//! The three texts are outlined alike: *old* is the draft of the built script, *new* that of the
//! merged one, and *own* is the user's. `twins` ties old to own, `patch` turns each
//! difference between old and new into the smallest edit of own, and `write` applies the edits.

mod comments;
mod lines;
mod outline;
mod parts;
mod patch;
mod placing;
mod shapes;
mod text;
mod twins;
mod write;

use std::collections::{HashMap, HashSet};

use gdts_core_ir::{Module, Span};
use gdts_printers::Mark;

use super::draft::{Draft, source_at};
use outline::{Form, Id, Kind, Outline};
pub use text::{Text, line_end, separator};
use twins::Twins;
pub use write::Spliced;

/// How much of a changed line is taken from the draft.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Grain {
    /// The tokens that differ.
    #[default]
    Tokens,
    /// Each outermost expression that differs, less the parts that the user's text has too.
    Expressions,
    /// All but its blocks, unless that holds something that only TypeScript has.
    Line,
}

pub struct Splicer<'a> {
    old: Outline<'a>,
    new: Outline<'a>,
    own: Outline<'a>,
    drafts: [&'a Draft; 2],
    twins: Twins,
    /// The text of one level of indentation.
    level: &'a str,
    /// The members that the edit is about.
    changed: HashSet<String>,
    /// The new statements, by where they are in the merged script.
    statements: Vec<(Span, Id)>,
    /// The pieces of each new member.
    members: HashMap<String, Vec<Id>>,
    grains: HashMap<Id, Grain>,
    /// The new members whose unedited statements may change too, as when a lambda now has to copy
    /// what it captures.
    opened: HashSet<Id>,
    /// The edit renames the class, which the TypeScript of any member may name.
    is_renamed: bool,
}

/// Where a statement of a draft is in the draft's script.
fn script_span(draft: &Draft, outline: &Outline, id: Id) -> Option<Span> {
    let is_marked =
        outline[id].kind == Kind::Statement && outline.listed_in(id) != Some(Form::Concise);
    is_marked.then(|| source_at(&draft.typescript.marks, outline[id].span.start))
}

fn script<'a>(draft: &'a Draft, outline: &Outline, id: Id) -> Option<&'a str> {
    Some(script_span(draft, outline, id)?.text(&draft.script.text))
}

impl<'a> Splicer<'a> {
    /// `marks` lead from the built script to `text`, whose tree is `tree`.
    pub fn new(
        (text, tree): (&'a str, &Module),
        marks: &[Mark],
        drafts: [&'a Draft; 2],
        changed: HashSet<String>,
        level: &'a str,
    ) -> Self {
        let [old, new] = drafts.map(|draft| Outline::new(&draft.typescript.text, &draft.tree));
        let own = Outline::new(text, tree);
        let twins = twins::twins(&old, &own, |id| {
            let built = source_at(&drafts[0].script.marks, script_span(drafts[0], &old, id)?.start);
            Some(source_at(marks, built.start))
        });
        let mut statements: Vec<_> = new
            .descendants(0)
            .filter_map(|id| Some((script_span(drafts[1], &new, id)?, id)))
            .collect();
        statements.sort_by_key(|(span, _)| span.start);
        let mut members = HashMap::<_, Vec<_>>::new();
        for id in new.descendants(0).filter(|id| new[*id].kind == Kind::Member) {
            members.entry(new[id].member().to_owned()).or_default().push(id);
        }
        let is_renamed = drafts[0].tree.class.name != drafts[1].tree.class.name;
        let (grains, opened) = Default::default();
        Self {
            old,
            new,
            own,
            drafts,
            twins,
            level,
            changed,
            statements,
            members,
            grains,
            opened,
            is_renamed,
        }
    }

    pub fn splice(&self) -> Spliced {
        write::write(self)
    }

    /// Takes more from the draft next time, at a place in a member of the merged script. Returns
    /// whether there is more to take.
    pub fn coarsen(&mut self, member: &str, place: Span) -> bool {
        let Some(pieces) = self.members.get(member).filter(|_| self.changed.contains(member))
        else {
            return false;
        };
        let above = &self.statements
            [..self.statements.partition_point(|(span, _)| span.start <= place.start)];
        let holds = |id: &Id| {
            script_span(self.drafts[1], &self.new, *id).is_some_and(|span| span.contains(place))
        };
        let statement = above.last().and_then(|(_, last)| self.new.ancestors(*last).find(holds));
        let lines = statement.map_or_else(|| pieces.clone(), |statement| vec![statement]);
        let grain = match self.grain(lines[0]) {
            Grain::Tokens => Grain::Expressions,
            _ if !self.opened.contains(&pieces[0]) => {
                self.opened.extend(pieces);
                return true;
            }
            Grain::Expressions => Grain::Line,
            Grain::Line => return false,
        };
        self.grains.extend(lines.into_iter().map(|line| (line, grain)));
        true
    }

    /// The member, and the place in the merged script, of the edit that is nearest to a spliced line.
    pub fn cause(&self, spliced: &Spliced, line: Span) -> Option<(String, Span)> {
        let distance =
            |span: &Span| span.start.saturating_sub(line.end) + line.start.saturating_sub(span.end);
        let (_, id) = spliced.causes.iter().min_by_key(|(span, _)| distance(span))?;
        let member = self.new.ancestors(*id).find(|outer| self.new[*outer].kind == Kind::Member)?;
        let place =
            self.new.ancestors(*id).find_map(|outer| script_span(self.drafts[1], &self.new, outer));
        Some((self.new[member].member().to_owned(), place.unwrap_or_default()))
    }

    fn twin(&self, old: Id) -> Option<Id> {
        self.twins.twins[old]
    }

    /// That of the line around a new node.
    fn grain(&self, new: Id) -> Grain {
        let is_line =
            |id: &Id| self.new[*id].is_line() && self.new.listed_in(*id) != Some(Form::Concise);
        let line = self.new.ancestors(new).find(is_line);
        line.and_then(|line| self.grains.get(&line)).copied().unwrap_or_default()
    }

    /// Whether the user's text for `old` will do for `new`.
    fn is_unchanged(&self, old: Id, new: Id) -> bool {
        let (before, after) = (&self.old[old], &self.new[new]);
        if before.hash == after.hash {
            return true;
        }
        if self.is_renamed {
            return false;
        }
        // What follows from an edit elsewhere is no reason to touch a line.
        match after.kind {
            Kind::Member => {
                let mut outer = self.new.ancestors(new).map(|id| self.new[id].member());
                before.path == after.path && !outer.any(|name| self.changed.contains(name))
            }
            Kind::Statement if before.comments == after.comments => {
                let before = script(self.drafts[0], &self.old, old);
                before.is_some()
                    && before == script(self.drafts[1], &self.new, new)
                    && !self.new.ancestors(new).any(|outer| self.opened.contains(&outer))
            }
            _ => false,
        }
    }
}
