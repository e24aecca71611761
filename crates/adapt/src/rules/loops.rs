//! The statements that GDScript lacks: `for (;;)`, `do … while`, and braces that only open a scope.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::rules::captures::Shared;
use crate::rules::returns;
use crate::{Context, walk};

pub fn lower(context: &Context, module: &mut Module, shared: &Shared) {
    walk::blocks(module, |block| {
        let is_foreign = |statement: &Statement| {
            matches!(statement.kind, StatementKind::Scope(_) | StatementKind::Loop(_))
        };
        if !block.items.iter().any(is_foreign) {
            return;
        }
        for mut statement in std::mem::take(&mut block.items) {
            let mut inner = match statement.kind {
                StatementKind::Scope(body) => body,
                StatementKind::Loop(repeat) => {
                    unrolled(context, shared, *repeat, statement.span).into()
                }
                _ => {
                    block.items.push(statement);
                    continue;
                }
            };
            if context.warns_of("confusable_local_declaration") {
                rename_namesakes(context, block, &mut inner);
            }
            // A `pass` holds the comments that have no other statement to stand above.
            let closing = std::mem::take(&mut inner.closing);
            if !closing.is_empty() || inner.items.is_empty() {
                let trivia = Trivia { leading: closing, ..Trivia::default() };
                inner.items.push(Statement {
                    trivia,
                    ..Statement::new(StatementKind::Pass, statement.span)
                });
            }
            let first = &mut inner.items[0];
            first.trivia.blank_before |= statement.trivia.blank_before;
            first.trivia.leading.splice(
                ..0,
                statement
                    .trivia
                    .take_comments()
                    .into_iter()
                    .chain(inner.opening.map(|comment| *comment)),
            );
            first.annotations.splice(..0, statement.annotations);
            block.items.append(&mut inner.items);
        }
    });
}

/// Godot warns of a variable that has a namesake further down in the block around its own.
fn rename_namesakes(context: &Context, above: &Block, merged: &mut Block) {
    let mut taken = FxHashSet::default();
    each::variables(above, |variable| taken.extend([variable.name.clone()]));
    let mut names = FxHashMap::default();
    for statement in &mut merged.items {
        if let StatementKind::Variable(variable) = &mut statement.kind
            && taken.contains(&variable.name)
        {
            variable.name = context.fresh_name(names::unescape(&variable.name));
            names.insert(variable.id, variable.name.clone());
        }
    }
    walk::expressions(merged, |part| {
        let local =
            if let Symbol::Local(local) = context.facts.symbol(part) { local } else { part.id };
        if let (ExpressionKind::Name(name), Some(new)) = (&mut part.kind, names.get(&local)) {
            name.clone_from(new);
        }
    });
}

fn unrolled(context: &Context, shared: &Shared, mut repeat: Loop, span: Span) -> Vec<Statement> {
    if let Some((variable, iterable)) = as_range(context, shared, &mut repeat) {
        return vec![Statement::new(
            StatementKind::For { variable, iterable, body: repeat.body },
            span,
        )];
    }
    // Each round has a counter of its own, so one that lives in an array gets a new array.
    let copies = repeat.counters().filter(|counter| shared.contains(counter.id)).map(|counter| {
        let copy = build::method(build::reference(counter), "duplicate", Vec::new());
        Statement { span, ..build::assign(build::reference(counter), None, copy) }
    });
    repeat.step.splice(..0, copies.collect::<Vec<_>>());
    let Loop { mut setup, condition, step, mut body, runs_once_first } = repeat;
    let mut condition = condition.unwrap_or_else(|| build::flag(true, span));
    if runs_once_first {
        let name = context.fresh_name("first_round");
        let first = || Expression::name(name.clone(), span);
        condition = build::binary(first(), BinaryOperator::Or, condition);
        body.items.insert(0, build::assign(first(), None, build::flag(false, span)));
        setup.push(build::declare(&name, None, Some(build::flag(true, span)), span));
    }
    step_before_continue(&mut body, &step);
    let is_raw = |statement: &Statement| matches!(statement.kind, StatementKind::Verbatim(_));
    // Godot warns of code after a `return`.
    if !returns::always_returns(&body) || body.any_statement(false, &is_raw) {
        body.items.extend(step);
    }
    setup.push(Statement::new(StatementKind::While { condition: Box::new(condition), body }, span));
    setup
}

fn step_before_continue(block: &mut Block, step: &[Statement]) {
    for mut statement in std::mem::take(&mut block.items) {
        match statement.kind {
            StatementKind::Continue => block.items.extend_from_slice(step),
            StatementKind::While { .. } | StatementKind::For { .. } => {}
            _ => statement
                .blocks_mut()
                .into_iter()
                .for_each(|inner| step_before_continue(inner, step)),
        }
        block.items.push(statement);
    }
}

/// `for (let i = start; i < end; i++)` over integers, where the body changes neither `i` nor `end`.
fn as_range(
    context: &Context,
    shared: &Shared,
    repeat: &mut Loop,
) -> Option<(Box<Variable>, Box<Expression>)> {
    let facts = context.facts;
    let ([Statement { kind: StatementKind::Variable(counter), .. }], [step]) =
        (repeat.setup.as_slice(), repeat.step.as_slice())
    else {
        return None;
    };
    let ExpressionKind::Binary { operator: BinaryOperator::Less, left, right: end, .. } =
        &repeat.condition.as_ref()?.kind
    else {
        return None;
    };
    let StatementKind::Assign { target, operator: Some(BinaryOperator::Add), value } = &step.kind
    else {
        return None;
    };
    let start = counter.value.as_ref()?;
    let is_number = |value: &Expression, wanted: &str| matches!(&value.kind, ExpressionKind::Number { digits, .. } if digits == wanted);
    let counts = [left, target].iter().all(|name| facts.symbol(name) == Symbol::Local(counter.id))
        && is_number(value, "1");
    let mut is_steady = match facts.symbol(end) {
        Symbol::Local(local) => !shared.contains(local),
        Symbol::Member(member) => context.program.member(member).role.is_constant(),
        Symbol::Library(_) => context.notes.steady_lengths.contains(&end.id),
        _ => matches!(end.kind, ExpressionKind::Number { .. }),
    };
    walk::statements(&mut repeat.body, |statement| {
        if let StatementKind::Assign { target, .. } = &statement.kind {
            is_steady &= ![left, end]
                .iter()
                .any(|name| facts.symbol(name) == facts.symbol(target) && name.same_as(target));
        }
    });
    let are_integers = facts.get(counter.id).ty.is_integer() && facts.ty(end).is_integer();
    (counts && is_steady && are_integers).then(|| {
        let bounds =
            [start, end].into_iter().skip(usize::from(is_number(start, "0"))).cloned().collect();
        let variable = Variable {
            id: counter.id,
            declared: context
                .warns_of("untyped_declaration")
                .then(|| Type::named("int", counter.span)),
            ..Variable::new(counter.name.clone(), counter.span)
        };
        (Box::new(variable), Box::new(Expression::name("range", end.span).call(bounds)))
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn a_counting_loop_becomes_a_range() {
        let source = "f() { for (let i = 0; i < 3; i++) print(i); }";
        insta::assert_snapshot!(lowered(source), @r"
        func f():
            for i in range(3): print(i)
        ");
    }

    #[test]
    fn continue_takes_the_step_first() {
        let source = "f() { for (let i = 9; i > 0; i -= 2) { if (i == 5) continue; print(i); } }";
        insta::assert_snapshot!(lowered(source), @r"
        func f():
            var i = 9
            while i > 0:
                if i == 5:
                    i -= 2
                    continue
                print(i)
                i -= 2
        ");
    }
}
