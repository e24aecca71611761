//! Merges a member that has changed on both sides, statement by statement.
//!
//! The comments above a node, each of its blocks, and the rest of it are merged apart. Every
//! function takes the base, the built and the edited version, and gives `None` for a conflict.

use std::collections::HashSet;

use gdts_core_ir::*;

use super::{Side, choose};
use crate::pull::{align, print};

/// What has a line of its own.
trait Line: Clone + Commented + walk::Tree {
    fn as_member(&self) -> Member;

    /// Without blank lines, which do not count as an edit.
    fn text(&self) -> String {
        let mut module = Module::default();
        module.class.members.items.push(self.as_member());
        print(&module).text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

impl Line for Member {
    fn as_member(&self) -> Member {
        self.clone()
    }
}

impl Line for Statement {
    fn as_member(&self) -> Member {
        let body = Some(List::expanded(vec![self.clone()]));
        Member::new(MemberKind::Function(Function { body, ..Function::default() }), self.span)
    }
}

pub fn unit(versions: [&Module; 3]) -> Option<Module> {
    let members = list(versions.map(|unit| &unit.class.members))?;
    let headers = versions.map(|unit| {
        let mut header = unit.clone();
        header.class.members = List::default();
        header
    });
    let mut merged = pick(headers.each_ref(), |header| print(header).text)?;
    merged.class.members = members;
    Some(merged)
}

fn pick<T: Clone, Mark: PartialEq>(versions: [&T; 3], mark: impl Fn(&T) -> Mark) -> Option<T> {
    let side = choose(versions.map(mark).each_ref(), PartialEq::eq)?;
    Some(versions[if side == Side::Built { 1 } else { 2 }].clone())
}

fn said<'a>(comments: impl IntoIterator<Item = &'a Comment>) -> Vec<(CommentKind, String)> {
    comments.into_iter().map(|comment| (comment.kind, comment.text.trim().to_owned())).collect()
}

/// Visits the outermost blocks.
struct Blocks<Visit>(Visit);

impl<Visit: FnMut(&mut Block)> rewrite::Visitor for Blocks<Visit> {
    fn block(&mut self, block: &mut Block) {
        self.0(block);
    }
}

fn line<T: Line>(versions: [&T; 3]) -> Option<T> {
    if let Some(whole) = pick(versions, T::text) {
        return Some(whole);
    }
    let parts = versions.map(|whole| {
        let (mut frame, mut blocks) = (whole.clone(), Vec::new());
        frame.accept(&mut Blocks(|block: &mut Block| blocks.push(std::mem::take(block))));
        let trivia = std::mem::take(frame.trivia_mut());
        (frame, blocks, trivia)
    });
    let trivia = parts.each_ref().map(|(_, _, trivia)| trivia);
    let leading = pick(trivia, |trivia| said(&trivia.leading))?;
    let trailing = pick(trivia, |trivia| said(trivia.trailing.as_deref()))?.trailing;

    let frames = parts.each_ref().map(|(frame, ..)| frame);
    let side = choose(frames.map(T::text).each_ref(), PartialEq::eq)?;
    let (leader, follower) = if side == Side::Built { (1, 2) } else { (2, 1) };
    let [base, leading_blocks, following] = [0, leader, follower].map(|at| parts[at].1.as_slice());
    let mut blocks = blocks(base, leading_blocks, following)?.into_iter();
    let mut merged = frames[leader].clone();
    merged.accept(&mut Blocks(|block: &mut Block| *block = blocks.next().unwrap_or_default()));
    *merged.trivia_mut() = Trivia { trailing, ..leading };
    Some(merged)
}

/// The blocks for the frame of `leader`, which may have gained or lost a branch.
fn blocks(base: &[Block], leader: &[Block], follower: &[Block]) -> Option<Vec<Block>> {
    let [base_texts, leading, following] = [base, leader, follower].map(|blocks| {
        let text = |block: &Block| {
            let function = Function { body: Some(block.clone()), ..Function::default() };
            Member::new(MemberKind::Function(function), Span::default()).text()
        };
        blocks.iter().map(text).collect::<Vec<_>>()
    });
    if following.len() != base.len() {
        return (following == leading).then(|| leader.to_vec());
    }
    let places = counterparts(&base_texts, &leading);
    let mut merged = leader.to_vec();
    for at in (0..base.len()).filter(|at| base_texts[*at] != following[*at]) {
        merged[places[at]?] = list([&base[at], &leader[places[at]?], &follower[at]])?;
    }
    Some(merged)
}

/// Where each line of the base is in another version, changed or not. One that moved is nowhere.
fn counterparts(base: &[String], other: &[String]) -> Vec<Option<usize>> {
    let [old, new] = [base, other].map(|texts| texts.iter().collect::<HashSet<_>>());
    let likeness = |one: usize, another: usize| {
        let is_moved = new.contains(&base[one]) || old.contains(&other[another]);
        if is_moved { 0 } else { 1 + align::shared_words(&base[one], &other[another]) }
    };
    let mut places = vec![None; base.len()];
    for (position, place) in align::pairs(base, other, likeness) {
        places[position] = Some(place);
    }
    places
}

fn list<T: Line>(versions: [&List<T>; 3]) -> Option<List<T>> {
    let [base, built, edited] = versions;
    let texts = versions.map(|list| list.items.iter().map(T::text).collect::<Vec<_>>());
    let sides = [(built, &texts[1]), (edited, &texts[2])];
    let places = sides.map(|(_, own)| counterparts(&texts[0], own));
    // For each side, the run of new lines above each line of the base, and the run at the end.
    let added = [0, 1].map(|side| {
        let mut next = 0;
        let ends = places[side].iter().copied().chain([Some(sides[side].1.len())]);
        let run =
            |end: Option<usize>| end.map_or(0..0, |end| std::mem::replace(&mut next, end + 1)..end);
        ends.map(run).collect::<Vec<_>>()
    });
    let [own_lines, new_lines] = [0, 1].map(|side| {
        added[side].iter().flat_map(|run| &sides[side].1[run.clone()]).collect::<HashSet<_>>()
    });

    let mut items = Vec::new();
    for at in 0..=base.items.len() {
        let [own, new] = [0, 1].map(|side| added[side][at].clone());
        let is_agreed = texts[1][own.clone()] == texts[2][new.clone()];
        if !is_agreed && !own.is_empty() && !new.is_empty() {
            return None;
        }
        items.extend_from_slice(if new.is_empty() {
            &built.items[own]
        } else {
            &edited.items[new]
        });
        let Some(old) = texts[0].get(at) else { break };
        match (places[0][at], places[1][at]) {
            (Some(own), Some(new)) => {
                items.push(line([&base.items[at], &built.items[own], &edited.items[new]])?);
            }
            (Some(own), None) if texts[1][own] != *old => return None,
            (None, Some(new)) if texts[2][new] != *old => return None,
            // One side has moved what the other has moved or removed.
            (None, None) if own_lines.contains(old) || new_lines.contains(old) => return None,
            _ => {}
        }
    }
    Some(List {
        items,
        opening: pick(versions, |list| said(list.opening.as_deref()))?.opening,
        closing: pick(versions, |list| said(&list.closing))?.closing,
        expanded: built.expanded || edited.expanded,
    })
}
