//! `and` and `or` give a `bool`, where `&&` and `||` give one of their operands. As a condition, or
//! between two booleans, that is the same. Any other use needs `bool(…)` around it, or the modern dialect.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Symbol, Ty};
use rustc_hash::FxHashSet;

use crate::{Context, walk};

/// The expressions that only count as true or false.
fn conditions(tree: &impl each::Tree) -> FxHashSet<NodeId> {
    let mut found = FxHashSet::default();
    fn note(condition: &Expression, found: &mut FxHashSet<NodeId>) {
        let inner = condition.unasserted();
        found.insert(if inner.is_logical() { inner.id } else { condition.id });
        if let (true, ExpressionKind::Binary { left, right, .. }) =
            (inner.is_logical(), &inner.kind)
        {
            [left, right].into_iter().for_each(|part| note(part, found));
        }
    }
    let mut add = |condition: &Expression| note(condition, &mut found);
    each::nodes(tree, |node| match node {
        each::Node::Statement(statement) => match &statement.kind {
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
        },
        each::Node::Expression(expression) => match &expression.kind {
            ExpressionKind::Unary { operator: UnaryOperator::Not, operand: condition, .. }
            | ExpressionKind::Conditional { condition, .. } => add(condition),
            _ => expression.argument_of("bool").into_iter().for_each(&mut add),
        },
        _ => {}
    });
    found
}

fn gives_operand(context: &Context, expression: &Expression) -> bool {
    match &expression.kind {
        ExpressionKind::Binary { left, right, .. } if expression.is_logical() => {
            [left, right].into_iter().any(|part| {
                // A test that `typeof` became has no fact.
                let is_test = matches!(part.kind, ExpressionKind::Test { .. });
                !is_test && *context.facts.ty(part) != Ty::BOOL
                    || gives_operand(context, part)
                    || was_operation(part)
            })
        }
        _ => false,
    }
}

/// An operation that [`rewrite`] has replaced still has the fact of a `bool`.
fn was_operation(part: &Expression) -> bool {
    let ExpressionKind::Sequence(sequence) = &part.kind else { return false };
    sequence.value.id == NodeId::NONE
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
        _ => (ty.is_nullable() || context.facts.may_be_missing(value)).then_some(Test::NotNull),
    }
}

/// Whether this is a container that TypeScript always takes for true, and GDScript only if it holds anything.
fn tests_emptiness(context: &Context, value: &Expression) -> bool {
    context.program.settings.is_modern
        && test(context, value).is_none()
        && context.facts.ty(value).is_container()
}

/// The logical operations that are used for their values, less those that are only operands of such.
fn values(
    context: &Context,
    tree: &impl each::Tree,
    conditions: &mut FxHashSet<NodeId>,
) -> FxHashSet<NodeId> {
    struct Search<'c, 'p, 'a>(&'c Context<'p, 'a>, &'c mut FxHashSet<NodeId>, FxHashSet<NodeId>);
    impl read::Visitor for Search<'_, '_, '_> {
        fn expression(&mut self, expression: &Expression) {
            if let (true, ExpressionKind::Binary { left, right, .. }) =
                (expression.is_logical(), &expression.kind)
            {
                self.2.extend(
                    (gives_operand(self.0, expression) && !self.1.contains(&expression.id))
                        .then_some(expression.id),
                );
                self.1.extend([left, right].map(|part| {
                    if part.unasserted().is_logical() { part.unasserted().id } else { part.id }
                }));
            }
            read::walk_expression(self, expression);
        }
    }
    let mut search = Search(context, conditions, FxHashSet::default());
    tree.accept(&mut search);
    search.2
}

/// Gives `a || b` the value of an operand in the modern dialect, and makes `bool(items)` a plain test
/// where it is one. Returns whether it has changed the member.
pub fn rewrite(context: &mut Context, member: &mut Member) -> bool {
    let (facts, is_modern) = (context.facts, context.program.settings.is_modern);
    let is_wrapped = |part: &Expression| {
        part.argument_of("bool")
            .is_some_and(|inner| facts.ty(inner).is_container() && !inner.is_logical())
    };
    if !each::any(member, |part| is_modern && gives_operand(context, part) || is_wrapped(part)) {
        return false;
    }
    let (conditions, mut has_changed) = (conditions(member), false);
    walk::expressions(member, |expression| {
        let (span, is_tested) = (expression.span, conditions.contains(&expression.id));
        let is_value = is_modern && !is_tested && gives_operand(context, expression);
        let is_wrapped = is_wrapped(expression);
        match &mut expression.kind {
            ExpressionKind::Call { arguments, .. } if is_wrapped => {
                let mut value = arguments.items.pop().unwrap_or_default();
                build::loosen(&mut value);
                expression.kind =
                    if is_tested { value } else { build::not(build::not(value)) }.kind;
            }
            ExpressionKind::Binary { operator, left, right, .. } if is_value => {
                let can_be_empty = facts
                    .ty(left)
                    .without_null()
                    .parts()
                    .iter()
                    .all(|part| part.is_container() || part.is_composite());
                let (name, left) = (
                    names::tagged("value", format_args!("operand{}", left.span.end)),
                    std::mem::take(&mut **left).lenient(),
                );
                let own = Expression::name(name.clone(), left.span);
                let holds = if can_be_empty { build::is_present(own.clone()) } else { own.clone() };
                let right = std::mem::take(&mut **right);
                let [then, otherwise] =
                    if *operator == BinaryOperator::Or { [own, right] } else { [right, own] };
                let first = build::declare(&name, None, Some(left), span);
                expression.kind = Expression::sequence(
                    vec![first],
                    build::conditional(holds, then, otherwise),
                    span,
                )
                .kind;
            }
            _ => return,
        }
        has_changed = true;
    });
    has_changed
}

/// In modern `a || b` has the type of its operands, so its `bool(…)` must be there before other rules ask for
/// types. Returns whether it has changed the member.
pub fn protect_values(context: &Context, member: &mut Member) -> bool {
    if !context.program.settings.is_modern {
        return false;
    }
    if !each::any(member, |part| gives_operand(context, part)) {
        return false;
    }
    let values = values(context, member, &mut conditions(member));
    walk::expressions(member, |expression| {
        if values.contains(&expression.id) {
            build::pass_to("bool", expression);
        }
    });
    !values.is_empty()
}

pub fn protect(context: &Context, module: &mut Module) {
    let mut conditions = conditions(module);
    let values = values(context, module, &mut conditions);
    walk::expressions(module, |expression| {
        if values.contains(&expression.id)
            || conditions.contains(&expression.id) && tests_emptiness(context, expression)
        {
            build::pass_to("bool", expression);
        } else if conditions.contains(&expression.id) && test(context, expression).is_some() {
            build::loosen(expression);
        }
    });
}

pub fn lower(context: &mut Context, module: &mut Module) {
    let mut conditions = conditions(module);
    let values = values(context, module, &mut conditions);
    walk::expressions(module, |expression| {
        if values.contains(&expression.id) {
            let message = "in GDScript this gives `true` or `false`, not one of its operands";
            context.report(
                Code::LogicalValue,
                expression.span,
                message,
                "write `bool(a || b)` for the boolean, or `a ? a : b` for the value; or set `\"dialect\": \"modern\"` in gdts.json",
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
                None if tests_emptiness(context, expression) => {
                    let (message, span) = (
                        "in TypeScript this is always true, and in GDScript only if it holds anything",
                        expression.span,
                    );
                    context.report(
                        Code::DifferentMeaning,
                        span,
                        message,
                        "write `bool(…)` to test for contents, or compare with `undefined`",
                    );
                    context.offer(
                        "Test for contents",
                        &[(span.before(), "bool("), (span.after(), ")")],
                    );
                    context.offer(
                        "Test for presence",
                        &[(span.before(), "("), (span.after(), " !== undefined)")],
                    );
                }
                None => {}
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::{lowered, lowered_in_modern, raised, raised_in_modern};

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

    #[test]
    fn in_modern_a_boolean_of_unlike_operands_comes_back() {
        let source = "f(a: any, items: int[]) { print(bool(a && items), bool(a || a > 1)); }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f(a, items: Array[int]):
            print(a and items, a or a > 1)
        different-meaning at `items`: in TypeScript this is always true, and in GDScript only if it holds anything
        ");
    }

    #[test]
    fn in_modern_an_untyped_operand_keeps_its_operator() {
        let source = "func f(a, b): set_process(a.on and b > 1)";
        insta::assert_snapshot!(raised_in_modern(source), @r"
        f(a: any, b: any) {
          this.set_process(bool(a.on && b > 1));
        }
        ");
    }

    #[test]
    fn a_type_test_is_a_boolean() {
        let source = r#"f(u: int | string) { print(typeof u === "string"); }"#;
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f(u):
            print(u is String or u is StringName)
        ");
    }
}
