//! What Godot works out while it loads a script, and the places that take nothing else.

use gdts_core_ir::BinaryOperator::{Divide, Remainder, ShiftLeft, ShiftRight};
use gdts_core_ir::*;
use gdts_sema::{Role, Symbol, Ty};
use rustc_hash::FxHashSet;

use super::refuse;
use crate::Context;

/// The value of an integer literal, or of a constant that is declared with one.
fn integer(context: &Context, value: &Expression) -> Option<i64> {
    match context.facts.symbol(value) {
        Symbol::Member(member) if context.facts.ty(value).is_integer() => {
            let info = context.program.member(member);
            info.variable().filter(|_| info.role == Role::Constant)?.value.as_ref()?.as_integer()
        }
        _ => value.as_integer(),
    }
}

/// Whether a value is sure to be known only when the script runs.
fn is_computed(context: &Context, value: &Expression) -> bool {
    each::any(
        value,
        |part| matches!(context.facts.symbol(part), Symbol::Member(member) if !context.program.member(member).role.is_constant()),
    )
}

pub fn inspect(context: &mut Context, module: &Module) {
    let facts = context.facts;
    let mut local_constants = FxHashSet::default();
    each::statements(module, |statement| {
        if let StatementKind::Constant(constant) = &statement.kind {
            local_constants.insert(constant.id);
        }
    });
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
    each::expressions(module, |expression| match &expression.kind {
        ExpressionKind::Binary { operator, left, right, .. } => {
            match (operator, integer(context, left), integer(context, right)) {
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
            }
        }
        ExpressionKind::Dictionary { entries, .. } => {
            let mut seen = FxHashSet::default();
            for Entry { key, .. } in &entries.items {
                let value = (integer(context, key), key.as_string());
                if value != (None, None) && !seen.insert(value) {
                    refuse(
                        context,
                        key.span,
                        "a GDScript dictionary cannot be written with one key twice",
                        "remove one of the two",
                    );
                }
            }
        }
        _ => {
            let is_variable = |part: &Expression| matches!(facts.symbol(part), Symbol::Local(local) if !local_constants.contains(&local));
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
    });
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
}
