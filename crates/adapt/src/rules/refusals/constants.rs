//! What Godot works out while it loads a script, and the places that take nothing else.

use gdts_core_ir::BinaryOperator::{Divide, Remainder, ShiftLeft, ShiftRight};
use gdts_core_ir::*;
use gdts_sema::{Symbol, Ty};
use rustc_hash::FxHashSet;

use super::folding::{integer, known, lacks};
use super::refuse;
use crate::Context;

/// Whether a value is sure to be known only when the script runs.
fn is_computed(context: &Context, value: &Expression) -> bool {
    each::any(
        value,
        |part| matches!(context.facts.symbol(part), Symbol::Member(member) if !context.program.member(member).role.is_constant()),
    )
}

pub fn local_constants(module: &Module) -> FxHashSet<NodeId> {
    let mut found = FxHashSet::default();
    each::statements(module, |statement| {
        if let StatementKind::Constant(constant) = &statement.kind {
            found.insert(constant.id);
        }
    });
    found
}

pub fn inspect_members(context: &mut Context, module: &Module) {
    let facts = context.facts;
    each::members(module, |member| {
        let annotations = member.annotations.iter().flat_map(|annotation| &annotation.arguments);
        for argument in annotations.flat_map(|arguments| &arguments.items) {
            if is_computed(context, argument) {
                refuse(
                    context,
                    argument.span,
                    "a decorator's argument must be a constant",
                    "write the value, or a `const` of the class's namespace",
                );
            }
        }
        let MemberKind::Enum { enumerators, .. } = &member.kind else { return };
        for value in enumerators.items.iter().flat_map(|enumerator| &enumerator.value) {
            if *facts.ty(value) == Ty::FLOAT || is_computed(context, value) {
                refuse(
                    context,
                    value.span,
                    "the values of a GDScript enum are constant integers",
                    "use constants or `static` fields for other numbers",
                );
            }
        }
    });
}

/// `is_constant` tells whether a local is a constant.
pub fn inspect(
    context: &mut Context,
    expression: &Expression,
    is_constant: impl Fn(NodeId) -> bool,
) {
    let facts = context.facts;
    match &expression.kind {
        ExpressionKind::Binary {
            operator: operator @ (ShiftLeft | ShiftRight | Divide | Remainder),
            left,
            right,
            ..
        } => match (operator, integer(context, left), integer(context, right)) {
            (ShiftLeft | ShiftRight, Some(left), Some(right)) if left.min(right) < 0 => refuse(
                context,
                expression.span,
                "GDScript shifts no negative constant",
                "multiply, or divide and use `floori`",
            ),
            (Divide | Remainder, Some(_), Some(0)) => refuse(
                context,
                expression.span,
                "GDScript divides no integer by zero",
                "write `INF` or `NAN`",
            ),
            _ => {}
        },
        ExpressionKind::Dictionary { entries, .. } => {
            let mut seen = FxHashSet::default();
            for Entry { key, .. } in &entries.items {
                if known(context, key).is_some_and(|value| !seen.insert(value)) {
                    refuse(
                        context,
                        key.span,
                        "a GDScript dictionary cannot be written with one key twice",
                        "remove one of the two",
                    );
                }
            }
        }
        // A key of an object type, and a read that may find nothing, become calls.
        ExpressionKind::Index { object, index }
            if facts.symbol(expression) == Symbol::Unresolved
                && !expression.is_lenient
                && lacks(context, object, index) =>
        {
            refuse(
                context,
                expression.span,
                "Godot reads a constant as it loads the script, and this one has no such index or key",
                "correct it, or remove the read",
            );
        }
        _ => {
            let is_variable = |part: &Expression| matches!(facts.symbol(part), Symbol::Local(local) if !is_constant(local));
            if let Some([path]) = expression.arguments_of("preload")
                && (is_computed(context, path) || each::any(path, is_variable))
            {
                refuse(
                    context,
                    path.span,
                    "`preload` takes only a constant path",
                    "write `load`, or the path itself",
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn a_value_that_godot_cannot_work_out_is_refused() {
        insta::assert_snapshot!(lowered("static most = 3; @export_range(0, _Case.most) level = 1;
        f(path: string) { print(_Case.LOW >> 1, { 1: 'a', [1]: 'b' }, preload(path)); }
        } export namespace _Case { export const LOW = -8; export enum Size { BIG = _Case.most }"), @r#"
        const LOW = -8
        enum Size { BIG = most }
        static var most = 3
        @export_range(0, most) var level = 1
        func f(path: String):
            print(LOW >> 1, { 1: "a", 1: "b" }, preload(path))
        godot-refuses at `_Case.most`: a decorator's argument must be a constant
        godot-refuses at `_Case.LOW >> 1`: GDScript shifts no negative constant
        godot-refuses at `1`: a GDScript dictionary cannot be written with one key twice
        godot-refuses at `path`: `preload` takes only a constant path
        godot-refuses at `_Case.most`: the values of a GDScript enum are constant integers
        "#);
    }

    #[test]
    fn keys_that_come_to_the_same_are_refused() {
        let said = lowered(
            "f(n: int) { print({ [_Case.KEY]: 1, ab: 2 }, { [1 + 1]: 1, 2: 2, [n]: 3, [n]: 4 });
            print({ [_Case.Size.BIG]: 1, [_Case.Size.SMALL]: 2, [_Case.Size.HUGE]: 3 });
            print(gd.dict([[Vector2i(0, 1), 1], [Vector2i(1, 0), 2], [Vector2i(0, 1), 3]])); }
            } export namespace _Case { export const KEY = 'a' + 'b';
            export enum Size { SMALL, BIG, HUGE = 1 }",
        );
        assert_eq!(refused(&said), ["ab", "2", "_Case.Size.HUGE", "Vector2i(0, 1)"]);
    }

    #[test]
    fn an_index_that_a_constant_lacks_is_refused() {
        let said = lowered(
            "f() { print('ab'[2], 'ab'[1], _Case.IDS[1 + 1], _Case.IDS[-2], _Case.IDS[-3]);
            print(_Case.TABLE['a'], _Case.TABLE['b'], _Case.COUNTS['b']); }
            } export namespace _Case { export const IDS = [1, 2];
            export const TABLE: Dictionary = { a: 1 }; export const COUNTS: Record<string, int> = {};",
        );
        assert_eq!(
            refused(&said),
            ["'ab'[2]", "_Case.IDS[1 + 1]", "_Case.IDS[-3]", "_Case.TABLE['b']"]
        );
    }

    fn refused(said: &str) -> Vec<&str> {
        said.lines()
            .filter_map(|line| line.strip_prefix("godot-refuses at `")?.split('`').next())
            .collect()
    }
}
