//! Calls. GDScript needs `.call()` on a function held in a value, and cannot return what a `void`
//! function gives, which an arrow without braces does all the time.

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_rewrite::build;
use gdts_sema::{Role, Symbol, Ty};

use crate::{Context, walk};

fn is_void(function: &Function) -> bool {
    let is_void =
        |written: &Type| matches!(written.kind, TypeKind::Void) || written.is_named("Void");
    function.returns.as_ref().is_some_and(|returns| match &returns.kind {
        TypeKind::Promise(inner) => is_void(inner),
        _ => is_void(returns),
    })
}

/// A coroutine that is not awaited gives nothing either.
fn gives_nothing(context: &Context, value: &Expression) -> bool {
    matches!(context.facts.ty(value), Ty::Void | Ty::Promise(_))
}

fn only_statement(function: &mut Function) -> Option<&mut StatementKind> {
    let body = function.body.as_mut().filter(|body| body.inline_statement().is_some())?;
    body.items.first_mut().map(|only| &mut only.kind)
}

pub fn protect(context: &Context, module: &mut Module) {
    walk::functions(module, |function| {
        let is_void = is_void(function);
        let Some(body) = &mut function.body else { return };
        own_blocks(body, &mut |block| {
            for statement in &mut block.items {
                match &mut statement.kind {
                    StatementKind::Return(Some(value))
                        if !is_void && gives_nothing(context, value) =>
                    {
                        build::loosen(value)
                    }
                    _ => {}
                }
            }
        });
    });
    walk::expressions(module, |expression| {
        if let ExpressionKind::Call { callee, .. } = &mut expression.kind
            && holds_function(context, callee)
            && let ExpressionKind::Member { object, .. } = &mut callee.kind
        {
            build::loosen(object);
        }
    });
}

/// Lets `func(): do_it()` be an arrow without braces, where lowering will know to return nothing.
pub fn shorten_lambdas(context: &Context, module: &mut Module) {
    walk::expressions(module, |expression| {
        let ExpressionKind::Lambda(lambda) = &mut expression.kind else { return };
        let (is_void, is_async) = (is_void(lambda), lambda.is_async);
        let has_comments = lambda.body.as_ref().is_some_and(List::has_comments);
        let Some(only) = only_statement(lambda) else { return };
        let gives_nothing = matches!(only, StatementKind::Expression(effect) if *context.facts.ty(effect) == Ty::Void);
        match only {
            StatementKind::Expression(effect)
                if !has_comments && (is_void && !is_async || gives_nothing) =>
            {
                *only = StatementKind::Return(Some(std::mem::take(effect)));
            }
            StatementKind::Assign { .. } if !is_async => {}
            _ => return lambda.body.iter_mut().for_each(|body| body.expanded |= is_void),
        }
        // `void` would refuse the value that such an arrow gives.
        if is_void && !gives_nothing {
            lambda.returns = Some(Type::named("Void", lambda.span));
        }
    });
}

/// Whether the callee is a value, and not the name of a function.
fn holds_function(context: &Context, callee: &Expression) -> bool {
    match context.facts.symbol(callee) {
        _ if !matches!(callee.kind, ExpressionKind::Name(_) | ExpressionKind::Member { .. }) => {
            true
        }
        Symbol::Local(_) | Symbol::Key => true,
        Symbol::Member(member) => {
            !matches!(context.program.member(member).role, Role::Method { .. })
        }
        Symbol::Engine(_, member) => member.kind == EngineKind::Property,
        _ => false,
    }
}

/// Visits a function's blocks, and not those of its lambdas.
fn own_blocks(block: &mut Block, visit: &mut impl FnMut(&mut Block)) {
    for statement in &mut block.items {
        statement.blocks_mut().into_iter().for_each(|inner| own_blocks(inner, visit));
    }
    visit(block);
}

pub fn lower(context: &Context, module: &mut Module) {
    walk::expressions(module, |expression| match &mut expression.kind {
        ExpressionKind::Call { callee, .. } if holds_function(context, callee) => {
            **callee = std::mem::take(&mut **callee).member("call");
        }
        ExpressionKind::Lambda(lambda) => {
            let is_void = is_void(lambda);
            if let Some(only) = only_statement(lambda)
                && let StatementKind::Return(Some(value)) = only
                && (is_void || gives_nothing(context, value))
            {
                *only = StatementKind::Expression(std::mem::take(value));
            }
        }
        _ => {}
    });
    walk::functions(module, |function| {
        let is_void = is_void(function) || function.is_constructor();
        let is_dropped = |value: &Expression| match &value.unasserted().kind {
            // Godot lets a `void` function return a call, whatever that gives.
            ExpressionKind::Null | ExpressionKind::This => is_void,
            _ => !is_void && *context.facts.ty(value) == Ty::Void,
        };
        let Some(body) = &mut function.body else { return };
        own_blocks(body, &mut |block| {
            for position in (0..block.items.len()).rev() {
                let statement = &mut block.items[position];
                if let StatementKind::Return(Some(value)) = &mut statement.kind
                    && is_dropped(value)
                {
                    if is_void {
                        statement.kind = StatementKind::Return(None);
                        continue;
                    }
                    statement.kind = StatementKind::Expression(std::mem::take(value));
                    let bare = Statement::new(StatementKind::Return(None), statement.span);
                    block.items.insert(position + 1, bare);
                }
            }
        });
    });
}
