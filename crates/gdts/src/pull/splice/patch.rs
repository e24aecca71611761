//! Turns the difference between an old node and a new one into edits of the user's text.

use std::collections::{HashMap, VecDeque};
use std::ops::{Deref, Range};

use gdts_core_ir::Span;

use super::outline::{Form, Id, Kind};
use super::{Grain, Splicer};
use crate::pull::align;

#[derive(Clone, PartialEq)]
pub enum Piece {
    Text(String),
    /// A stretch of a new node. What the user has written for nodes inside it is kept.
    New(Id, Span),
    /// A new node that may have come from another place as a whole.
    Arrival(Id),
}

pub struct Edit {
    pub span: Span,
    pub pieces: Vec<Piece>,
    /// The new node that the edit is for.
    pub cause: Id,
}

impl Edit {
    pub fn text(span: Span, text: impl Into<String>, cause: Id) -> Self {
        Self { span, pieces: vec![Piece::Text(text.into())], cause }
    }
}

/// Children between two pairs: the old ones go, and the new ones come.
pub struct Gap {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub struct Patcher<'a> {
    splicer: &'a Splicer<'a>,
    /// For a new node inside one that is written anew, the old node that it is a version of.
    carried: HashMap<Id, Id>,
    /// The old nodes that have lost their places, by key. A new one may be one of them, moved.
    spare: HashMap<u64, VecDeque<Id>>,
}

impl<'a> Deref for Patcher<'a> {
    type Target = Splicer<'a>;

    fn deref(&self) -> &Splicer<'a> {
        self.splicer
    }
}

pub const DRAFTED_MODIFIERS: [&str; 3] = ["static", "abstract", "async"];
/// Those that GDScript has no word for.
const MODIFIERS: [&str; 5] = ["private", "protected", "public", "readonly", "override"];

impl<'a> Patcher<'a> {
    pub fn new(splicer: &'a Splicer<'a>) -> Self {
        Self { splicer, carried: HashMap::new(), spare: HashMap::new() }
    }

    pub fn splicer(&self) -> &'a Splicer<'a> {
        self.splicer
    }

    /// `None` if the node around this one has to be written anew.
    pub fn patch(&mut self, old: Id, new: Id) -> Option<Vec<Edit>> {
        if self.is_unchanged(old, new) {
            return Some(Vec::new());
        }
        match self.new[new].kind {
            Kind::List(_) => self.lines(old, new),
            Kind::Comment => self.comment(old, new),
            _ if self.is_divisible(old, new) => {
                self.parts(old, new).or_else(|| self.replace(old, new))
            }
            _ => self.replace(old, new),
        }
    }

    fn is_divisible(&self, old: Id, new: Id) -> bool {
        let (before, after) = (&self.old[old], &self.new[new]);
        let is_expression = after.kind == Kind::Expression;
        // `a + b` is not `a + b + c` with other operands.
        let is_nested = || {
            self.new.head(new).any(|inner| self.new[inner].hash == before.hash)
                || self.old.head(old).any(|inner| self.old[inner].hash == after.hash)
        };
        let is_fine = match self.grain(new) {
            Grain::Tokens => true,
            Grain::Expressions => !is_expression,
            Grain::Line => false,
        };
        is_fine && !after.is_leaf && before.resembles(after) && !(is_expression && is_nested())
    }

    /// The children that are versions of each other, and those in between.
    pub fn align(&self, old: Id, new: Id) -> (Vec<(Id, Id)>, Vec<Gap>) {
        let (before, after) = (&self.old[old].children, &self.new[new].children);
        let keys = [self.old.keys(before), self.new.keys(after)];
        let mut surplus = HashMap::<u64, isize>::new();
        for (side, step) in keys.iter().zip([1, -1]) {
            side.iter().for_each(|key| *surplus.entry(*key).or_default() += step);
        }
        let is_listed = self.new[new].form().is_some();
        let likeness = |one: usize, other: usize| {
            let is_moved = surplus[&keys[0][one]] <= 0 || surplus[&keys[1][other]] >= 0;
            let is_token = self.new[after[other]].kind == Kind::Token;
            if is_moved && !is_token {
                0
            } else {
                self.likeness(before[one], after[other], is_listed)
            }
        };
        let mut pairs = align::pairs(&keys[0], &keys[1], likeness);
        pairs.retain(|(one, other)| {
            let (before, after) = (&self.old[before[*one]], &self.new[after[*other]]);
            before.kind != Kind::Member || before.resembles(after)
        });
        let (mut gaps, mut start) = (Vec::new(), (0, 0));
        for end in pairs.iter().copied().chain([(before.len(), after.len())]) {
            gaps.extend((start != end).then_some(Gap { old: start.0..end.0, new: start.1..end.1 }));
            start = (end.0 + 1, end.1 + 1);
        }
        (pairs.into_iter().map(|(one, other)| (before[one], after[other])).collect(), gaps)
    }

    fn likeness(&self, old: Id, new: Id, is_listed: bool) -> u32 {
        let (before, after) = (&self.old[old], &self.new[new]);
        let texts = [self.old.written(old), self.new.written(new)];
        let shared = || align::shared_words(texts[0], texts[1]);
        match after.kind {
            Kind::List(_) => 200 * u32::from(before.form().is_some()),
            _ if before.kind != after.kind => 0,
            Kind::Token => {
                let [one, other] = texts.map(|text| {
                    (
                        text.starts_with(align::is_in_word),
                        DRAFTED_MODIFIERS.contains(&text),
                        text.starts_with(['(', ')', '[', ']', '{', '}']),
                    )
                });
                u32::from(one == other && !one.1)
            }
            Kind::Expression | Kind::Type => 1 + 50 * u32::from(before.resembles(after)) + shared(),
            _ if !before.is_related(after) => 0,
            // Another declaration must not get this one's type and modifiers.
            _ if is_listed && after.name.is_some() => {
                Some(shared()).filter(|shared| *shared >= 50).unwrap_or(0)
            }
            _ => 1 + shared(),
        }
    }

    /// Writes the new node in the place of the old one's twin.
    pub fn replace(&mut self, old: Id, new: Id) -> Option<Vec<Edit>> {
        let twin = self.twin(old)?;
        let splicer = self.splicer;
        let (before, after, own) = (&splicer.old[old], &splicer.new[new], &splicer.own[twin]);
        let is_concise = |form| form == Some(Form::Concise);
        let owner = &splicer.own[own.parent];
        let is_overloaded_name = owner.member().rsplit('.').next()
            == Some(splicer.own.written(twin))
            && splicer.own.has_overloads(own.parent);
        if is_overloaded_name
            || splicer.own.has_overloads(twin)
            || self.would_lose(old, twin, self.grain(new))
            || after.kind == Kind::Statement
                && is_concise(self.own.listed_in(twin)) != is_concise(self.new.listed_in(new))
        {
            return None;
        }
        let is_inner =
            |inner: Id| splicer.old[inner].hash == after.hash && splicer.twin(inner).is_some();
        if matches!(after.kind, Kind::Expression | Kind::Type)
            && splicer.old.head(old).any(is_inner)
        {
            self.release(splicer.old.descendants(old));
            return Some(vec![Edit {
                span: own.span,
                pieces: vec![Piece::Arrival(new)],
                cause: new,
            }]);
        }
        let (mut span, mut source) = (own.span, after.span);
        if after.kind == Kind::Expression {
            if let Some(text) = self.respelled_string(twin, new) {
                return Some(vec![Edit::text(own.core, text?, new)]);
            }
            // An assertion is about the place, as long as the value is of a like sort.
            let is_literal = after.is_leaf && !before.resembles(after);
            let is_wrapped = self.new.head(new).any(|inner| self.new[inner].hash == before.hash);
            if own.is_asserted() && after.binds_tightly && !is_literal && !is_wrapped {
                (span, source) = (own.core, after.core);
            } else if before.is_asserted() && !own.is_asserted() && after.binds_tightly {
                source = after.core;
            }
        } else if after.kind == Kind::Statement
            && (self.own.listed_in(twin).is_none() || !self.own.written(twin).ends_with([';', '}']))
        {
            source.end -= u32::from(self.new.written(new).ends_with(';'));
        }
        self.carry(old, new);
        self.release(if before.is_line() || span != own.span {
            self.old.descendants(old)
        } else {
            old..before.end
        });
        Some(vec![Edit { span, pieces: vec![Piece::New(new, source)], cause: new }])
    }

    /// A string in the quotes that the user's has. The inner `None` is for one that cannot have them.
    fn respelled_string(&self, twin: Id, new: Id) -> Option<Option<String>> {
        let own = self.own.text.at(self.own[twin].core);
        let content =
            self.new.written(new).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let content = content.filter(|_| self.new[new].is_leaf);
        let start = self.own[twin].core.start;
        if self.own.text.previous(start).end >= start
            && self.own.text.before(start).ends_with(['`', '}'])
        {
            let escaped =
                |text: &str| text.replace("\\\"", "\"").replace('`', "\\`").replace("${", "\\${");
            return Some(content.map(escaped));
        }
        let content = content.filter(|content| own.starts_with('\'') && !content.contains('\''))?;
        self.own[twin].is_leaf.then(|| Some(format!("'{content}'")))
    }

    /// Whether writing a node anew would drop something that only its TypeScript has.
    fn would_lose(&self, old: Id, twin: Id, grain: Grain) -> bool {
        if !matches!(self.own[twin].kind, Kind::Class | Kind::Member | Kind::Statement | Kind::Part)
        {
            return false;
        }
        let drafted: HashMap<_, _> =
            self.old.head(old).filter_map(|id| Some((self.twin(id)?, id))).collect();
        self.own.head(twin).any(|id| {
            let (node, draft) = (&self.own[id], drafted.get(&id).map(|draft| &self.old[*draft]));
            match node.kind {
                Kind::Token => draft.is_none() && MODIFIERS.contains(&self.own.written(id)),
                Kind::Type => draft.is_none_or(|draft| draft.hash != node.hash),
                Kind::Expression if grain == Grain::Line => {
                    node.is_asserted() && draft.is_none_or(|draft| !draft.is_asserted())
                }
                _ => false,
            }
        })
    }

    /// Notes the blocks and the lines that live on in a node that is written anew.
    pub fn carry(&mut self, old: Id, new: Id) {
        let splicer = self.splicer;
        if splicer.old[old].form().is_some() {
            let lines =
                self.align(old, new).0.into_iter().filter(|(old, _)| splicer.twin(*old).is_some());
            return self.carried.extend(lines.map(|(old, new)| (new, old)));
        }
        let [before, after] =
            [(&splicer.old, old), (&splicer.new, new)].map(|(outline, id)| outline.bodies(id));
        let likeness = |one: usize, other: usize| {
            1 + align::shared_words(
                splicer.old.written(before[one]),
                splicer.new.written(after[other]),
            )
        };
        for (one, other) in
            align::pairs(&splicer.old.keys(&before), &splicer.new.keys(&after), likeness)
        {
            let (old, new) = (before[one], after[other]);
            let is_braced = splicer
                .twin(old)
                .is_some_and(|twin| splicer.own[twin].form() == Some(Form::Braced));
            if is_braced {
                self.carried.insert(new, old);
            } else {
                self.carry(old, new);
            }
        }
    }

    /// Lets new nodes take the user's text for these old ones.
    pub fn release(&mut self, nodes: Range<Id>) {
        for old in nodes {
            if let Some(key) = self.twin(old).and(spare_key(&self.old, old)) {
                self.spare.entry(key).or_default().push_back(old);
            }
        }
    }

    /// The old node that a new one is a version of, if the user's text for it can stand there.
    pub fn earlier(&mut self, new: Id) -> Option<Id> {
        let old = match self.carried.remove(&new) {
            Some(old) => old,
            None => {
                let spare = self.spare.get_mut(&spare_key(&self.splicer.new, new)?)?;
                // The last stays, for a line that was copied.
                if spare.len() > 1 { spare.pop_front()? } else { *spare.front()? }
            }
        };
        let (twin, after) = (self.twin(old)?, &self.new[new]);
        let (before, own) = (&self.old[old], &self.own[twin]);
        let written = self.own.written(twin);
        let fits = match after.kind {
            Kind::Statement => {
                let is_whole = |form| matches!(form, Some(Form::Braced | Form::Bare));
                let is_declarator = own.name.is_some()
                    && !written.starts_with("let")
                    && !written.starts_with("const");
                is_whole(self.own.listed_in(twin))
                    && is_whole(self.new.listed_in(new))
                    && !is_declarator
            }
            Kind::Expression => {
                let is_literal = own.is_leaf && !own.is_asserted() && !written.starts_with('\'');
                self.grain(new) != Grain::Line && !is_literal && written != self.old.written(old)
            }
            Kind::Comment => {
                before.resembles(own)
                    && written.starts_with("/**") == self.old.written(old).starts_with("/**")
            }
            _ => true,
        };
        (fits && before.resembles(after)).then_some(old)
    }
}

/// An expression means the same only within its member.
fn spare_key(outline: &super::Outline, id: Id) -> Option<u64> {
    let node = &outline[id];
    let member = || outline.ancestors(id).find(|outer| outline[*outer].kind == Kind::Member);
    let within = |key: u64| Some(key ^ outline[member()?].key());
    match node.kind {
        Kind::Class | Kind::Member | Kind::Comment => Some(node.key()),
        Kind::Statement if node.name.is_none() => Some(node.hash),
        Kind::Statement | Kind::Part => within(node.key() ^ node.shape),
        Kind::Expression | Kind::Type => within(node.hash),
        _ => None,
    }
}
