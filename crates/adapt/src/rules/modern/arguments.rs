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
        (Symbol::Unresolved, Ty::Script(class)) => {
            program.namesakes(*class, "_init").find_map(|init| program.member(init).function())
        }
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

/// The methods of an array that make their result from what their function gives.
const COLLECTING: [&str; 5] = ["map", "flatMap", "reduce", "reduceRight", "from"];

fn wants_result(slot: Option<&Type>) -> bool {
    matches!(slot.map(|slot| &slot.kind), Some(TypeKind::Function { returns, .. }) if !matches!(
        returns.kind,
        TypeKind::Void | TypeKind::Any | TypeKind::Unknown | TypeKind::Promise(_) | TypeKind::Union(_)
    ))
}

/// The lambdas whose result is put to use.
fn asked_lambdas(context: &Context, member: &Member) -> FxHashSet<NodeId> {
    let Context { program, facts, .. } = *context;
    let (mut unused, mut asked) = (FxHashSet::default(), FxHashSet::default());
    each::statements(member, |statement| {
        if let StatementKind::Expression(effect) = &statement.kind {
            unused.insert(effect.id);
        }
    });
    let mut read_locals = FxHashSet::default();
    each::expressions(member, |call| {
        let ExpressionKind::Call { callee, arguments } = &call.kind else { return };
        let is_used = !unused.contains(&call.id);
        let collects = |name| is_used && COLLECTING.contains(&name);
        let ids = arguments.items.iter().map(|argument| argument.id);
        match facts.symbol(callee) {
            Symbol::Local(local) if is_used && *facts.ty(call) == Ty::Void => {
                read_locals.insert(local);
            }
            Symbol::Library(builtin) if collects(builtin.name) => asked.extend(ids),
            Symbol::Engine(owner, method) if owner.name == "Array" && collects(method.name) => {
                asked.extend(ids)
            }
            Symbol::Member(method) => {
                let written = program.member(method).function();
                let slots = written.iter().flat_map(|function| &function.parameters.items);
                let wanted = ids
                    .zip(slots)
                    .filter(|(_, slot)| wants_result(slot.variable.declared.as_ref()));
                asked.extend(wanted.map(|(argument, _)| argument));
            }
            _ => {}
        }
    });
    each::variables(member, |variable| {
        if read_locals.contains(&variable.id) || wants_result(variable.declared.as_ref()) {
            asked.extend(variable.value.as_ref().map(|value| value.id));
        }
    });
    asked
}

/// The assignment that is all of an arrow's body.
fn assignment_of(value: &Expression) -> Option<&Statement> {
    let ExpressionKind::Lambda(lambda) = &value.kind else { return None };
    let only = lambda.body.as_ref().filter(|_| lambda.returns.is_none())?.inline_statement();
    only.filter(|only| matches!(only.kind, StatementKind::Assign { .. }))
}

/// Lets a lambda whose body is one assignment return the value, if that is put to use.
pub fn return_assigned(context: &Context, member: &mut Member) -> bool {
    if !each::any(member, |part| assignment_of(part).is_some()) {
        return false;
    }
    let (asked, mut has_changed) = (asked_lambdas(context, member), false);
    walk::expressions(member, |part| {
        if asked.contains(&part.id)
            && assignment_of(part).is_some()
            && let ExpressionKind::Lambda(lambda) = &mut part.kind
            && let Some(body) = &mut lambda.body
            && let [Statement { kind: StatementKind::Assign { target, operator, value }, span, .. }] =
                body.items.as_mut_slice()
        {
            let (span, mut result) = (*span, (**target).clone());
            if !effects::is_repeatable(target) {
                if operator.is_some() {
                    return;
                }
                let name = names::tagged("value", format_args!("assigned{}", span.start));
                result = Expression::name(name.clone(), span);
                let value = std::mem::replace(&mut **value, result.clone());
                body.items.insert(0, build::declare(&name, None, Some(value), span));
            }
            body.items.push(Statement::new(StatementKind::Return(Some(result)), span));
            has_changed = true;
        }
    });
    has_changed
}
