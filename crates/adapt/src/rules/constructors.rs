//! `super`. TypeScript wants `super(…)` at the top of every constructor; GDScript runs a parent's
//! `_init` only where it is asked to, and refuses the call if no parent has one.

use gdts_core_ir::*;
use gdts_sema::ClassId;

use crate::{Context, walk};

fn may_inherit_init(context: &Context, class: ClassId) -> bool {
    let program = context.program;
    program.engine_base(class).is_none() || program.member_above(class, "_init").is_some()
}

fn functions(class: &mut Class) -> impl Iterator<Item = &mut Function> {
    class.members.items.iter_mut().filter_map(|member| match &mut member.kind {
        MemberKind::Function(function) => Some(function),
        _ => None,
    })
}

fn counts_self(tree: &mut impl walk::Tree) -> usize {
    let mut count = 0;
    walk::expressions(tree, |part| {
        count +=
            usize::from(matches!(part.kind, ExpressionKind::This | ExpressionKind::Super { .. }))
    });
    count
}

pub fn raise(context: &Context, module: &mut Module) {
    walk::classes(context, module, |id, class| {
        for function in functions(class) {
            let (name, is_constructor, span) =
                (function.name.clone(), function.is_constructor(), function.span);
            let Some(body) = &mut function.body else { continue };
            walk::expressions(body, |part| {
                let ExpressionKind::Super { method, .. } = &mut part.kind else { return };
                let Some(called) = method.as_deref().or(name.as_deref()).map(names::unescape)
                else {
                    return;
                };
                let inherited = context.program.member_above(id, called);
                *method = Some(inherited.map_or(called.into(), |inherited| {
                    context.program.typescript_member_name(inherited)
                }));
            });
            if is_constructor && !opens_with_super(body) {
                let call = ExpressionKind::Super { method: None, arguments: Box::default() };
                let kind = match may_inherit_init(context, id) {
                    true => StatementKind::SkipParentInit,
                    false => StatementKind::Expression(Expression::new(call, span)),
                };
                body.items.insert(0, Statement::new(kind, span));
            }
        }
    });
}

/// Writes the parent's `_init` as `super(…)`, if nothing uses `this` before it has returned.
fn opens_with_super(body: &mut Block) -> bool {
    let first_use = body
        .items
        .iter_mut()
        .map(|statement| (counts_self(statement), statement))
        .find(|(count, _)| *count > 0);
    let Some((1, Statement { kind: StatementKind::Expression(call), .. })) = first_use else {
        return false;
    };
    match &mut call.kind {
        ExpressionKind::Super { method, .. } => {
            method.take_if(|method| method == "_init").is_some()
        }
        _ => false,
    }
}

/// Calls a parent's `_init` by its name where the parent's TypeScript has it as a plain method.
pub fn protect(context: &Context, function: &mut Function) {
    let Some(body) = &mut function.body else { return };
    let is_refused = |statement: &&mut Statement| {
        let StatementKind::Expression(
            call @ Expression { kind: ExpressionKind::Super { method: None, arguments }, .. },
        ) = &statement.kind
        else {
            return false;
        };
        context
            .facts
            .parent_function(call)
            .signature()
            .is_some_and(|parent| !parent.takes(arguments.items.len()))
    };
    if let Some(Statement {
        kind:
            StatementKind::Expression(Expression { kind: ExpressionKind::Super { method, .. }, .. }),
        ..
    }) = body.items.iter_mut().find(is_refused)
    {
        *method = Some("_init".into());
        body.items.insert(0, Statement::new(StatementKind::SkipParentInit, function.span));
    }
}

pub fn lower(context: &Context, module: &mut Module) {
    walk::classes(context, module, |id, class| {
        let is_idle = |statement: &Statement| match &statement.kind {
            StatementKind::SkipParentInit => true,
            StatementKind::Expression(Expression {
                kind: ExpressionKind::Super { method: None, arguments },
                ..
            }) => arguments.items.is_empty() && !may_inherit_init(context, id),
            _ => false,
        };
        for body in functions(class).filter_map(|function| function.body.as_mut()) {
            while let Some(position) = body.items.iter().position(is_idle) {
                body.remove(position);
            }
        }
    });
}
