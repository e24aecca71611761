//! The names that code mentions, whatever they refer to.

use gdts_core_ir::*;
use gdts_sema::{FileId, Language, MemberId, Program};
use rustc_hash::{FxHashMap, FxHashSet};

/// `tsc` works results out by recursion, so a long chain of them is annotated.
const LONGEST_CHAIN: usize = 8;

pub fn each_name(tree: &impl each::Tree, mut visit: impl FnMut(&str)) {
    each::expressions(tree, |expression| match &expression.kind {
        ExpressionKind::Name(name)
        | ExpressionKind::Member { name, .. }
        | ExpressionKind::Super { method: Some(name), .. } => visit(names::unescape(name)),
        _ => {}
    });
}

/// The names whose types must stay as they are, since TypeScript that already exists may rely on them.
pub fn pinned(program: &Program, moving: &[FileId]) -> FxHashSet<Name> {
    let mut pinned = FxHashSet::default();
    let has_typescript =
        (0..program.file_count()).any(|file| program.file(file).language == Language::TypeScript);
    for file in (0..program.file_count())
        .filter(|file| has_typescript && moving.binary_search(file).is_err())
    {
        let file = program.file(file);
        let mut pin = |name: &str| pinned.extend([Name::from(name)]);
        if file.language == Language::TypeScript {
            each_name(file.module, &mut pin);
            each::expressions(file.module, |part| part.as_string().into_iter().for_each(&mut pin));
        } else {
            // The typings give a script's fields the types of their values.
            each::members(file.module, |member| {
                if let MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) =
                    &member.kind
                {
                    variable.value.iter().for_each(|value| each_name(value, &mut pin));
                }
            });
        }
    }
    if has_typescript {
        pinned.insert("_init".into());
    }
    pinned
}

/// Those among members without an annotation whose types are sure not to depend on themselves, which `tsc` refuses.
pub fn acyclic(program: &Program, unannotated: &[MemberId]) -> FxHashSet<MemberId> {
    let mut open = FxHashMap::<&str, usize>::default();
    unannotated
        .iter()
        .for_each(|member| *open.entry(&program.member(*member).name).or_default() += 1);
    let needs = |member: &MemberId| {
        let mut needed = Vec::new();
        if let Some(node) = program.member(*member).node {
            each_name(node, |name| needed.extend(open.get_key_value(name).map(|(name, _)| *name)));
        }
        (*member, needed)
    };
    let (mut waiting, mut settled): (Vec<_>, _) =
        (unannotated.iter().map(needs).collect(), FxHashSet::default());
    for _ in 0..LONGEST_CHAIN {
        let ready: Vec<_> = waiting
            .extract_if(.., |(_, needed)| needed.iter().all(|name| open[name] == 0))
            .collect();
        for (member, _) in ready {
            open.entry(&program.member(member).name).and_modify(|count| *count -= 1);
            settled.insert(member);
        }
    }
    settled
}
