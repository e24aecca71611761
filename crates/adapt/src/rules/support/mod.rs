//! Functions that do in GDScript what TypeScript has an operator or a method for.
//!
//! A rule just calls one by its name. Each class gets those that it calls, so a game needs no addon.

use std::sync::LazyLock;

use gdts_core_ir::*;
use indexmap::{IndexMap, IndexSet};

use crate::{Context, walk};

const PREFIX: &str = "_ts_";

/// Whether a member of a built script is a support function.
pub fn is_support(name: &str) -> bool {
    name.starts_with(PREFIX)
}

static FUNCTIONS: LazyLock<IndexMap<&str, &str>> = LazyLock::new(|| {
    let named =
        |text: &'static str| Some((names_in(text.split_once("func ")?.1).next()?, text.trim()));
    let files = [
        include_str!("functions.gd"),
        include_str!("arrays.gd"),
        include_str!("collections.gd"),
        include_str!("numbers.gd"),
        include_str!("promises.gd"),
        include_str!("strings.gd"),
        include_str!("syntax.gd"),
    ];
    files.into_iter().flat_map(|file| file.split("\n\n\n")).filter_map(named).collect()
});

fn names_in(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| word.starts_with(PREFIX))
}

#[cfg(test)]
pub fn has_function(name: &str) -> bool {
    FUNCTIONS.contains_key(name)
}

pub fn lower(context: &Context, module: &mut Module) {
    walk::classes(context, module, |id, class| {
        let mut wanted = IndexSet::new();
        for member in
            class.members.items.iter().filter(|member| !matches!(member.kind, MemberKind::Class(_)))
        {
            each::expressions(member, |part| {
                let name = part.as_name().filter(|name| name.starts_with(PREFIX));
                wanted.extend(name.and_then(|name| FUNCTIONS.get_index_of(name.as_str())));
            });
        }
        let mut position = 0;
        while let Some((name, code)) =
            wanted.get_index(position).and_then(|index| FUNCTIONS.get_index(*index))
        {
            position += 1;
            wanted.extend(names_in(code).filter_map(|called| FUNCTIONS.get_index_of(called)));
            // A script that was built and then migrated has the function as its own.
            if context.program.own_member(id, name).is_none() {
                let mut member = Member::new(MemberKind::Verbatim((*code).to_owned()), class.span);
                member.trivia.blank_before = true;
                class.members.items.push(member);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn a_class_gets_the_functions_that_it_calls() {
        let source = "same<T>(left: T, right: T) { return left === right; }";
        insta::assert_snapshot!(lowered(source), @r"
        func same(left, right):
            return _ts_equals(left, right)
        ## `===`.
        static func _ts_equals(left: Variant, right: Variant) -> bool:
            if left is int or left is float:
                return (right is int or right is float) and left == right
            if left is String or left is StringName:
                return (right is String or right is StringName) and left == right
            return is_same(left, right)
        ");
    }
}
