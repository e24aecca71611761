//! Runs of member accesses, indexes and calls.

use gdts_core_ir::Trivia;

use super::arguments::is_simple;
use super::{Layout, Place, inset};
use crate::document::{Document, document};
use crate::typescript::code::{Code, Kind, Level};
use crate::typescript::comments;

/// A name this short leaves no room for a call to stand below it.
const SHORT_NAME: usize = 2;

/// The head of a chain, and each of its links from the innermost on.
fn links(code: &Code) -> (&Code, Vec<&Code>) {
    let (mut head, mut links) = (code, Vec::new());
    while let Some(receiver) = head.receiver() {
        let is_link = match head.kind {
            Kind::Call { .. } => receiver.is_access() || is_call(receiver),
            _ => true,
        };
        if !links.is_empty() && (!is_link || head.trivia.has_comments() || head.is_enclosed) {
            break;
        }
        links.push(head);
        head = receiver;
    }
    links.reverse();
    (head, links)
}

fn is_call(code: &Code) -> bool {
    matches!(code.kind, Kind::Call { .. })
}

fn is_method_call(code: &Code) -> bool {
    is_call(code) && code.receiver().is_some_and(Code::is_access)
}

fn is_position(link: &Code) -> bool {
    matches!(&link.kind, Kind::Index { index, .. } if matches!(index.kind, Kind::Number(_)))
}

fn gap(link: &Code) -> Option<&Trivia> {
    match &link.kind {
        Kind::Member { gap, .. } => gap.as_deref(),
        _ => None,
    }
}

fn has_comment(link: &Code) -> bool {
    gap(link).is_some_and(Trivia::has_comments)
}

/// The links at which a chain's calls start, each with the members that lead to it.
fn call_starts(head: &Code, links: &[&Code]) -> Vec<usize> {
    let is_bound = |link: &&&Code| !link.is_access() || is_position(link);
    let mut first = links.iter().take_while(is_bound).count();
    if !is_call(head) {
        let leads_on =
            |pair: &&[&Code]| pair.iter().all(|link| link.is_access()) && !has_comment(pair[0]);
        first += links[first..].windows(2).take_while(leads_on).count();
    }
    let mut has_call = true;
    let starts = |position: &usize| {
        let link = links[*position];
        let starts = has_comment(link) || has_call && link.is_access() && !is_position(link);
        has_call = is_call(link) || has_call && !starts;
        starts
    };
    (first..links.len()).filter(starts).collect()
}

/// The links at which a line starts if the chain breaks. There are none if it is too short to break.
fn line_starts(head: &Code, links: &[&Code], is_statement: bool) -> Vec<usize> {
    let mut starts = call_starts(head, links);
    let Some(&first) = starts.first() else { return starts };
    let is_class = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_uppercase())
            || name.chars().all(|letter| matches!(letter, '$' | '_'))
    };
    let is_key = matches!(&links[first].kind, Kind::Index { index, .. }
        if matches!(index.kind, Kind::String(_) | Kind::Word(_)));
    let keeps_first_call = match &links[..first].last().map_or(head, |last| last).kind {
        Kind::Name(name) => {
            name == "this" || is_class(name) || is_statement && name.len() <= SHORT_NAME || is_key
        }
        Kind::Member { name, .. } => is_class(name) || is_key,
        _ => false,
    };
    if keeps_first_call && !has_comment(links[first]) {
        starts.remove(0);
    }
    if starts.len() < 2 && !links.iter().any(|link| has_comment(link)) {
        starts.clear();
    }
    starts
}

/// Whether this call ends a chain that can have a line for each call.
pub fn is_long_chain(code: &Code) -> bool {
    let (head, links) = links(code);
    is_method_call(code) && !line_starts(head, &links, false).is_empty()
}

impl Layout {
    pub(super) fn chain(self, code: &Code, place: Place) -> Document {
        let (head, links) = links(code);
        if self.keeps_hints() {
            let starts: Vec<_> =
                (0..links.len()).filter(|link| gap(links[*link]).is_some()).collect();
            return spread(&self.lines(head, &links, &starts));
        }
        // The members after the last call break one by one.
        let called = match links.iter().rposition(|link| has_comment(link)) {
            Some(_) => links.len(),
            None => links.iter().rposition(|link| is_call(link)).map_or(0, |last| last + 1),
        };
        let (calls, members) = links.split_at(called);
        let is_statement = place == Place::Statement && members.is_empty();
        let first = self.calls(head, calls, is_statement);
        let member = |(position, link): (usize, &&Code)| {
            let is_last = position + 1 == members.len();
            let object = members[..position].last().or(calls.last()).map_or(head, |last| last);
            let stays = match &object.kind {
                _ if place == Place::Rigid || !matches!(link.kind, Kind::Member { .. }) => true,
                Kind::Name(name) => {
                    name != "this" && members.get(position + 1).is_none_or(|next| !next.is_access())
                }
                _ => {
                    let call = if let Kind::NonNull(inner) = &object.kind { inner } else { object };
                    is_last
                        && place == Place::Assigned
                        && (is_call(call) && call.arguments().is_some_and(|all| !all.is_empty())
                            || calls.last().is_some_and(|last| is_long_chain(last)))
                }
            };
            let printed = self.link(link);
            if stays { printed } else { document![Document::soft_line(), printed].indent().group() }
        };
        std::iter::once(first).chain(members.iter().enumerate().map(member)).collect()
    }

    /// A chain up to its last call: on one line if it can be, else with a line for each call.
    fn calls(self, head: &Code, links: &[&Code], is_statement: bool) -> Document {
        let lines = self.lines(head, links, &line_starts(head, links, is_statement));
        let Some((last, earlier)) = lines.split_last().filter(|(_, earlier)| !earlier.is_empty())
        else {
            return spread(&lines).group();
        };
        let calls: Vec<_> = std::iter::once(&head)
            .filter(|head| is_call(head))
            .chain(links)
            .filter_map(|link| link.arguments())
            .collect();
        let mut before_last = calls.iter().rev().skip(1).copied().flatten();
        let must_spread = links.iter().any(|link| has_comment(link))
            || calls.len() > 2
                && !calls.iter().copied().flatten().all(|argument| is_simple(argument, 2))
            || earlier.iter().any(Document::must_break)
            || last.must_break() && before_last.any(Code::is_arrow);
        if must_spread {
            return spread(&lines);
        }
        Document::first_that_fits([lines.iter().cloned().collect(), spread(&lines)])
    }

    /// The parts of a chain between these starts, each below its comments.
    fn lines(self, head: &Code, links: &[&Code], starts: &[usize]) -> Vec<Document> {
        let (place, floor) = match links.first().map(|first| &first.kind) {
            Some(Kind::NonNull(_)) => (Place::Other, Level::Number),
            Some(Kind::Index { .. }) if head.operator().is_some() => (Place::Other, Level::Primary),
            _ => (Place::Receiver, Level::Primary),
        };
        let (mut lines, mut line) =
            (Vec::new(), vec![self.operand(head, place, head.level() < floor)]);
        for (position, link) in links.iter().enumerate() {
            if starts.binary_search(&position).is_ok() {
                lines.push(line.drain(..).collect());
                line.extend(gap(link).map(comments::leading));
            }
            line.push(self.link(link));
        }
        lines.push(line.into_iter().collect());
        lines
    }

    fn link(self, link: &Code) -> Document {
        match &link.kind {
            Kind::Member { name, .. } => document![".", name],
            Kind::Index { index, .. } => {
                let printed = self.code(index, Place::Other);
                document!["[", if is_position(link) { printed } else { inset(printed) }, "]"]
            }
            Kind::Call { types, arguments, .. } => {
                document![types.clone(), self.arguments(arguments)]
            }
            _ => "!".into(),
        }
    }
}

/// Each part after the first on a line of its own.
fn spread(lines: &[Document]) -> Document {
    let below = lines.iter().skip(1).flat_map(|line| [Document::hard_line(), line.clone()]);
    document![lines.first().cloned(), below.collect::<Document>().indent()].group()
}
