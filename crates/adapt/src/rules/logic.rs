//! `and` and `or` give a `bool`, where `&&` and `||` give one of their operands. As a condition, or
//! between two booleans, that is the same. Any other use needs `bool(…)` around it.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Symbol, Ty};
use rustc_hash::FxHashSet;

use crate::{Context, walk};

/// The expressions that only count as true or false.
fn conditions(module: &mut Module) -> FxHashSet<NodeId> {
    let mut found = FxHashSet::default();
    let mut add = |condition: &Expression| {
        let inner = condition.unasserted();
        found.insert(if inner.is_logical() { inner.id } else { condition.id });
    };
    walk::statements(module, |statement| match &statement.kind {
        StatementKind::If(branches) => {
            branches.iter().flat_map(|branch| &branch.condition).for_each(&mut add)
        }
        StatementKind::While { condition, .. } => add(condition),
        StatementKind::Expression(effect) if effect.is_logical() => add(effect),
        StatementKind::Loop(repeat) => repeat.condition.iter().for_each(&mut add),
        StatementKind::Match(choice) => {
            choice.arms.items.iter().flat_map(|arm| &arm.guard).for_each(&mut add)
        }
        _ => {}
    });
    walk::expressions(module, |expression| match &expression.kind {
        ExpressionKind::Unary { operator: UnaryOperator::Not, operand: condition, .. }
        | ExpressionKind::Conditional { condition, .. } => add(condition),
        ExpressionKind::Binary { left, right, .. } if expression.is_logical() => {
            [left, right].into_iter().for_each(|part| add(part))
        }
        _ => expression.argument_of("bool").into_iter().for_each(&mut add),
    });
    found
}

fn gives_operand(context: &Context, expression: &Expression) -> bool {
    match &expression.kind {
        ExpressionKind::Binary { left, right, .. } if expression.is_logical() => [left, right]
            .into_iter()
            .any(|part| *context.facts.ty(part) != Ty::BOOL || gives_operand(context, part)),
        _ => false,
    }
}

/// How a value is tested, where GDScript would take an empty container or a zero vector for false.
enum Test {
    NotNull,
    ByType,
}

/// A container that cannot be anything else is always true in TypeScript, and not worth testing. So
/// that test keeps GDScript's meaning.
fn test(context: &Context, value: &Expression) -> Option<Test> {
    // An assignment above may have told `tsc` that the variable is not `null` just now.
    let declared = match context.facts.symbol(value) {
        Symbol::Local(local) => context.facts.get(local).ty.clone(),
        symbol @ Symbol::Member(_) => context.program.symbol_type(symbol),
        _ => Ty::Variant,
    };
    let ty = if declared.is_nullable()
        && context.facts.ty(value).parts().len() == 1
        && declared.parts().len() == 2
    {
        &declared
    } else {
        context.facts.ty(value)
    };
    let can_be_empty = |part: &Ty| part.is_container() || part.is_composite();
    let present = ty.without_null();
    match present.parts().iter().filter(|part| can_be_empty(part)).count() {
        _ if *ty == Ty::Unknown => Some(Test::ByType),
        0 => None,
        count if count < present.parts().len() => Some(Test::ByType),
        // Under Redot, `Vector2?` migrates to such a type.
        _ if context.program.settings.has_nullable_types
            && !present.parts().iter().all(Ty::is_container) =>
        {
            None
        }
        _ => ty.is_nullable().then_some(Test::NotNull),
    }
}

pub fn protect(context: &Context, module: &mut Module) {
    let conditions = conditions(module);
    walk::expressions(module, |expression| {
        if gives_operand(context, expression) && !conditions.contains(&expression.id) {
            build::pass_to("bool", expression);
        } else if conditions.contains(&expression.id) && test(context, expression).is_some() {
            build::loosen(expression);
        }
    });
}

pub fn lower(context: &mut Context, module: &mut Module) {
    let conditions = conditions(module);
    walk::expressions(module, |expression| {
        if gives_operand(context, expression) && !conditions.contains(&expression.id) {
            let message = "in GDScript this gives `true` or `false`, not one of its operands";
            context.report(
                Code::LogicalValue,
                expression.span,
                message,
                "write `bool(a || b)` for the boolean, or `a ? a : b` for the value",
            );
            context.offer(
                "Take the boolean",
                &[(expression.span.before(), "bool("), (expression.span.after(), ")")],
            );
        } else if conditions.contains(&expression.id) {
            match test(context, expression) {
                Some(Test::NotNull) => expression.wrap(|value| {
                    let null = build::null(value.span);
                    build::binary(value, BinaryOperator::NotEqual, null)
                }),
                Some(Test::ByType) => build::pass_to("_ts_is_true", expression),
                None => {}
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::{lowered, raised};

    #[test]
    fn an_operand_as_the_value_is_reported() {
        let source = "f(a: int, b: int) { return a || b; }";
        insta::assert_snapshot!(lowered(source), @r"
        func f(a: int, b: int):
            return a or b
        logical-value at `a || b`: in GDScript this gives `true` or `false`, not one of its operands
        ");
    }

    #[test]
    fn gdscripts_boolean_is_spelled_out() {
        let source = "func f(a: int, b: int) -> bool: return a or b";
        insta::assert_snapshot!(raised(source), @r"
        f(a: int, b: int): boolean {
          return bool(a || b);
        }
        ");
    }

    #[test]
    fn a_zero_vector_is_not_null() {
        let source = "f(goal: Vector2 | null) { if (goal) print(goal.x); }";
        insta::assert_snapshot!(lowered(source), @r"
        func f(goal):
            if goal != null: print(goal.x)
        ");
    }
}
