//! What a call passes and gets: a default for `undefined`, each argument at its turn, and the new
//! total from `() => (total += 1)`.

use gdts_core_ir::*;
use gdts_rewrite::{Footprint, Lambdas, build, effects};
use gdts_sema::{Symbol, Ty};
use rustc_hash::FxHashSet;

use crate::{Context, walk};

/// Returns whether it has changed the call.
pub fn pick_defaults(context: &mut Context, call: &mut Expression) -> bool {
    let Context { program, facts, .. } = *context;
    let result = facts.ty(call);
    let ExpressionKind::Call { callee, arguments } = &mut call.kind else { return false };
    let Some(signature) =
        facts.ty(callee).signature().filter(|signature| signature.required < arguments.items.len())
    else {
        return false;
    };
    let written = match (facts.symbol(callee), result) {
        (Symbol::Member(method), _) => program.member(method).function(),
        (Symbol::Unresolved, Ty::Script(class)) => program
            .lineage(*class)
            .find_map(|owner| program.member(program.own_member(owner, "_init")?).function()),
        (Symbol::Local(_), _) => None,
        _ => return false,
    };
    let mut has_changed = false;
    for position in
        (signature.required..arguments.items.len().min(signature.parameters.len())).rev()
    {
        let (slot, is_last) =
            (&signature.parameters[position], position + 1 == arguments.items.len());
        let argument = &mut arguments.items[position];
        // `tsc` lets no `null` in there, so it is `undefined`.
        if slot.is_dynamic() || slot.is_nullable() || !facts.ty(argument).is_nullable() {
            continue;
        }
        let span = argument.span;
        let default = written
            .and_then(|function| function.parameters.items.get(position)?.variable.value.clone());
        let mut default =
            default.filter(|value| !each::any(value, |part| part.as_path().is_some()));
        default.iter_mut().for_each(|value| walk::expressions(value, |part| part.span = span));
        match (&argument.kind, default) {
            (ExpressionKind::Null, _) if is_last => drop(arguments.remove(position)),
            (ExpressionKind::Null, Some(default)) => argument.kind = default.kind,
            (_, Some(default)) => *argument = or_else(context, std::mem::take(argument), default),
            (_, None) => {
                let message =
                    "in GDScript `undefined` is `null`, which does not pick a parameter's default";
                context.report(
                    Code::DifferentMeaning,
                    span,
                    message,
                    "pass the default yourself, with `??`",
                );
                continue;
            }
        }
        has_changed = true;
    }
    has_changed
}

fn or_else(context: &Context, value: Expression, default: Expression) -> Expression {
    let span = value.span;
    let name = names::tagged("value", format_args!("argument{}", span.start));
    let own = Expression::name(name.clone(), span);
    if value.as_name().is_some() && !effects::has_effects(context.program, context.facts, &value) {
        return build::conditional(build::is_present(value.clone()), value, default);
    }
    Expression::sequence(
        vec![build::declare(&name, None, Some(value), span)],
        build::conditional(build::is_present(own.clone()), own, default),
        span,
    )
}

/// The fields that a file assigns to inside an expression, which only the modern dialect can.
pub fn assigned_in_expressions(context: &mut Context, module: &Module) -> Vec<Symbol> {
    let mut fields = Vec::new();
    if module.classic_problems.is_empty() {
        return fields;
    }
    each::expressions(module, |part| {
        let ExpressionKind::Sequence(sequence) = &part.kind else { return };
        each::statements(&sequence.statements, |statement| {
            if let StatementKind::Assign { target, .. } = &statement.kind
                && let field @ Symbol::Member(_) = context.facts.symbol(target)
                && !fields.contains(&field)
            {
                fields.push(field);
            }
        });
    });
    fields
}

/// Godot reads a field only after the arguments beside it have run. No classic code relies on that
/// for one of `fields`, so those are read at their turn. Returns whether any is.
pub fn copy_fields(context: &Context, member: &mut Member, fields: &[Symbol]) -> bool {
    let Context { program, facts, .. } = *context;
    let mut has_changed = false;
    if fields.is_empty() {
        return false;
    }
    walk::expressions(member, |expression| {
        let (ExpressionKind::Call { arguments: list, .. } | ExpressionKind::Array(list)) =
            &mut expression.kind
        else {
            return;
        };
        let mut operands = list.items.as_mut_slice();
        while let [operand, later @ ..] = operands {
            let is_overtaken = |path: String| {
                Footprint::of(program, facts, &Lambdas::default(), &*later).writes(&path)
            };
            if fields.contains(&facts.symbol(operand))
                && operand.as_path().is_some_and(is_overtaken)
            {
                let (name, span) = (
                    names::tagged("value", format_args!("field{}", operand.span.start)),
                    operand.span,
                );
                let copy = build::declare(&name, None, Some(std::mem::take(operand)), span);
                *operand = Expression::sequence(vec![copy], Expression::name(name, span), span);
                has_changed = true;
            }
            operands = later;
        }
    });
    has_changed
}

/// Lets a lambda whose body is one assignment return its target, if a call of it is used as a value.
pub fn return_assigned(context: &Context, member: &mut Member) -> bool {
    let facts = context.facts;
    let (mut unused, mut called) = (FxHashSet::default(), FxHashSet::default());
    each::expressions(member, |part| {
        if let ExpressionKind::Call { callee, .. } = &part.kind
            && let Symbol::Local(local) = facts.symbol(callee)
            && *facts.ty(part) == Ty::Void
        {
            called.insert((local, part.id));
        }
    });
    if called.is_empty() {
        return false;
    }
    each::statements(member, |statement| {
        if let StatementKind::Expression(effect) = &statement.kind {
            unused.insert(effect.id);
        }
    });
    let mut has_changed = false;
    walk::variables(member, |variable| {
        let Some(Expression { kind: ExpressionKind::Lambda(lambda), .. }) = &mut variable.value
        else {
            return;
        };
        let is_read =
            || called.iter().any(|(local, call)| *local == variable.id && !unused.contains(call));
        if let Some(body) = lambda.body.as_mut().filter(|_| lambda.returns.is_none())
            && let Some(Statement { kind: StatementKind::Assign { target, .. }, span, .. }) =
                body.inline_statement()
            && effects::is_repeatable(target)
            && is_read()
        {
            body.items.push(Statement::new(StatementKind::Return(Some((**target).clone())), *span));
            has_changed = true;
        }
    });
    has_changed
}
