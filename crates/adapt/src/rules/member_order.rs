//! The order of members. TypeScript keeps constants, enums and inner classes outside the class,
//! and `// @gd.place: NAME` says where they go back.

use gdts_core_ir::*;
use gdts_project::Style;
use rustc_hash::FxHashMap;

use crate::{Context, walk};

fn is_signal(member: &Member) -> bool {
    matches!(member.kind, MemberKind::Signal { .. })
}

fn marked_name(member: &Member) -> Option<&Name> {
    if let MemberKind::Place(name) = &member.kind { Some(name) } else { None }
}

fn each_class(module: &mut Module, mut visit: impl FnMut(&mut Vec<Member>)) {
    walk::every_class(module, |class| visit(&mut class.members.items));
}

/// The name that a directive gives a member by.
fn written_name(member: &Member) -> Option<&str> {
    member.name().map(|name| names::untagged(name).unwrap_or(name))
}

pub fn raise(module: &mut Module) {
    each_class(module, mark);
}

/// Writes a directive for each member that would not come back to its place without one.
pub fn mark(members: &mut Vec<Member>) {
    members.retain(|member| marked_name(member).is_none());
    // The file has them above the class, in its namespace, and then below it.
    let mut written: Vec<_> =
        (0..members.len()).filter(|position| members[*position].is_in_namespace()).collect();
    written.sort_by_key(|position| {
        let member = &members[*position];
        match (member.name().and_then(|name| names::untagged(name)), &member.kind) {
            (Some(_), MemberKind::Class(_)) => 2,
            (Some(_), _) => 0,
            (None, _) => 1,
        }
    });
    let successors: FxHashMap<_, _> = written.windows(2).map(|pair| (pair[0], pair[1])).collect();
    let (mut next, mut is_at_top) = (written.first().copied(), true);
    for (position, member) in std::mem::take(members).into_iter().enumerate() {
        if member.is_in_namespace() {
            if let Some(name) = written_name(&member).filter(|_| next != Some(position)) {
                let mut marker = Member::new(MemberKind::Place(name.into()), member.span);
                marker.trivia.blank_before = member.trivia.is_set_apart();
                members.push(marker);
                is_at_top = false;
            }
            next = successors.get(&position).copied();
        } else if !(is_at_top && is_signal(&member)) {
            (next, is_at_top) = (None, false);
        }
        members.push(member);
    }
}

pub fn lower(context: &mut Context, module: &mut Module, style: Style) {
    each_class(module, |members| {
        let is_namespaced = |member: &mut Member| member.is_in_namespace();
        let mut namespace: Vec<_> = members.extract_if(.., is_namespaced).collect();
        let mut runs: FxHashMap<_, Vec<Member>> =
            members.iter().filter_map(marked_name).map(|name| (name.clone(), Vec::new())).collect();
        let mut run = None;
        for member in std::mem::take(&mut namespace) {
            let starts = |name: &Name| runs.contains_key(name);
            run = written_name(&member).map(Name::from).filter(starts).or(run);
            run.as_ref().and_then(|name| runs.get_mut(name)).unwrap_or(&mut namespace).push(member);
        }
        let top = members
            .iter()
            .take_while(|member| style == Style::Idiomatic && is_signal(member))
            .count();
        for mut member in std::mem::take(members) {
            let mut run =
                marked_name(&member).and_then(|name| runs.remove(name)).unwrap_or_default();
            let Some(first) = run.first_mut() else {
                members.push(member);
                continue;
            };
            first.trivia.set_apart(member.trivia.blank_before);
            first.trivia.leading.splice(..0, member.trivia.take_comments());
            members.append(&mut run);
        }
        if !namespace.is_empty() {
            for seam in namespace.first_mut().into_iter().chain(members.get_mut(top)) {
                seam.trivia.set_apart(true);
            }
            members.splice(top..top, namespace);
        }
        for member in members.extract_if(.., |member| marked_name(member).is_some()) {
            if let MemberKind::Place(name) = &member.kind {
                let hint =
                    "name a constant, an enum or a class of the namespace, or delete the line";
                context.report(
                    Code::UnknownName,
                    member.span,
                    format!("the namespace has no `{name}` to place here"),
                    hint,
                );
            }
        }
    });
}
