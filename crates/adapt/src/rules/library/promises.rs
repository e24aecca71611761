//! `Promise.all` and `Promise.race`. GDScript has no value for a running call, so the support
//! function is given the calls to start.

use gdts_core_ir::*;
use gdts_sema::{Facts, Owner, Symbol, Ty};

use super::Call;
use crate::Context;

/// The calls that this one starts and waits for.
pub fn tasks<'tree>(facts: &Facts, call: &'tree Expression) -> &'tree [Expression] {
    if facts.builtin(call).is_some_and(|builtin| builtin.owner == Owner::Promise)
        && let ExpressionKind::Call { arguments, .. } = &call.kind
        && let [Expression { kind: ExpressionKind::Array(tasks), .. }] = arguments.items.as_slice()
    {
        return &tasks.items;
    }
    &[]
}

fn is_signal(ty: &Ty) -> bool {
    ty.parts().iter().all(|part| part.built_in_name() == Some("Signal"))
}

fn awaiting(context: &Context, task: Expression) -> StatementKind {
    let (span, gives_nothing) = (task.span, context.facts.ty(&task).awaited() == Ty::Void);
    let value = match context.facts.ty(&task) {
        ty if ty.is_dynamic() || matches!(ty, Ty::Promise(_)) || is_signal(ty) => {
            Expression::new(ExpressionKind::Await(Box::new(task)), span)
        }
        _ => task,
    };
    if gives_nothing {
        StatementKind::Expression(value)
    } else {
        StatementKind::Return(Some(value))
    }
}

pub fn defer(context: &mut Context, call: &mut Call) {
    let Some(tasks) = call.arguments.first_mut() else { return };
    let facts = context.facts;
    let are_signals = is_signal(&context.program.element(facts.ty(tasks)));
    match &mut tasks.kind {
        _ if are_signals => {}
        ExpressionKind::Array(tasks) => {
            for task in tasks.items.iter_mut().filter(|task| !is_signal(facts.ty(task))) {
                let (span, trivia) = (task.span, std::mem::take(&mut task.trivia));
                let body = vec![Statement::new(awaiting(context, std::mem::take(task)), span)];
                let start = Function {
                    name: None,
                    parameters: List::default(),
                    returns: None,
                    body: Some(body.into()),
                    is_static: false,
                    type_parameters: Vec::new(),
                    is_async: true,
                    captures_by_value: false,
                    span,
                };
                *task = Expression {
                    trivia,
                    ..Expression::new(ExpressionKind::Lambda(Box::new(start)), span)
                };
            }
        }
        ExpressionKind::Call { callee, arguments } if is_map(facts, callee) => {
            if let ExpressionKind::Member { object, .. } = std::mem::take(&mut callee.kind) {
                arguments.items.insert(0, *object);
            }
            **callee = Expression::name("_ts_tasks", call.span);
            if let Some(Expression { kind: ExpressionKind::Lambda(start), .. }) =
                arguments.items.last_mut()
            {
                start.body.iter_mut().for_each(|body| await_results(context, body));
            }
        }
        _ => context.report(
            Code::Unsupported,
            tasks.span,
            "GDScript has no value for a promise",
            "list the calls here, as `[a(), b()]` or as `values.map((value) => start(value))`",
        ),
    }
}

fn is_map(facts: &Facts, callee: &Expression) -> bool {
    matches!(facts.symbol(callee), Symbol::Engine(_, method) if method.name == "map")
        || callee.as_name().is_some_and(|name| name == "_ts_array_map")
}

fn await_results(context: &Context, block: &mut Block) {
    let is_alone = block.items.len() == 1;
    for statement in &mut block.items {
        match &mut statement.kind {
            StatementKind::Return(Some(task))
                if matches!(context.facts.ty(task), Ty::Promise(_)) =>
            {
                statement.kind = match awaiting(context, std::mem::take(task)) {
                    StatementKind::Expression(effect) if !is_alone => {
                        StatementKind::Return(Some(effect))
                    }
                    other => other,
                };
            }
            _ => statement.blocks_mut().into_iter().for_each(|inner| await_results(context, inner)),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered_in_modern;

    #[test]
    fn calls_are_started_by_the_support_function() {
        let source = "async load(): Promise<int> { await this.ready; return 1; } async f(started: any) { await Promise.all([this.load(), this.renamed]); await Promise.race(started); }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func load() -> int:
            await ready
            return 1
        func f(started):
            await _ts_promise_all([func(): return await self.load(), renamed])
            await _ts_promise_race(started)
        unsupported at `started`: GDScript has no value for a promise
        ");
    }
}
