//! Code that converts word for word and then does something else. No rewrite is faithful, so each
//! is reported. A `!` on the value says that GDScript's meaning is the one wanted.

use gdts_core_ir::*;
use gdts_sema::{Role, Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Context, walk};

#[derive(Clone, Copy)]
enum Hazard {
    ChangedCopy,
    ReadBeforeInit,
    UnawaitedValue,
}

impl Hazard {
    fn explained(self) -> (Code, &'static str, &'static str) {
        match self {
            Self::ChangedCopy => (
                Code::DifferentMeaning,
                "GDScript copies this value, so changing the variable leaves the original as it was",
                "assign the variable back, or change the original itself",
            ),
            Self::ReadBeforeInit => (
                Code::DifferentMeaning,
                "GDScript works out every field before it runs the parent's constructor, which sets this one",
                "assign the field in this class's constructor, after `super()`",
            ),
            Self::UnawaitedValue => (
                Code::Unsupported,
                "GDScript has no value for a promise",
                "`await` the call, or make it a statement of its own",
            ),
        }
    }
}

fn find(context: &Context, module: &mut Module) -> FxHashMap<NodeId, Hazard> {
    let mut found: FxHashMap<_, _> = changed_copies(context, module)
        .into_iter()
        .map(|value| (value, Hazard::ChangedCopy))
        .collect();
    let mut excused = FxHashSet::default();
    walk::statements(module, |statement| {
        if let StatementKind::Expression(effect) = &statement.kind {
            excused.insert(effect.id);
        }
    });
    walk::members(module, |member| {
        if member.annotations.iter().any(|annotation| annotation.name == "onready") {
            walk::expressions(member, |part| excused.extend([part.id]));
        }
    });
    walk::expressions(module, |expression| {
        if matches!(expression.kind, ExpressionKind::Call { .. })
            && matches!(context.facts.ty(expression), Ty::Promise(_))
        {
            found.insert(expression.id, Hazard::UnawaitedValue);
        } else if is_set_by_parent(context, expression) {
            found.insert(expression.id, Hazard::ReadBeforeInit);
        }
        match &expression.kind {
            ExpressionKind::Await(inner) | ExpressionKind::Assertion { value: inner, .. } => {
                excused.extend([inner.id])
            }
            ExpressionKind::Lambda(lambda) => {
                if let Some(Statement { kind: StatementKind::Return(Some(only)), .. }) =
                    lambda.body.as_ref().and_then(Block::inline_statement)
                {
                    excused.insert(only.id);
                }
            }
            _ => {}
        }
    });
    found.retain(|value, _| !excused.contains(value));
    found
}

/// Whether this is a field's initializer, and reads a field that an ancestor's constructor assigns.
fn is_set_by_parent(context: &Context, expression: &Expression) -> bool {
    let (program, fact) = (context.program, context.facts.get(expression.id));
    let ExpressionKind::Member { object, name, .. } = &expression.kind else { return false };
    let is_initializer = fact
        .place
        .member
        .is_some_and(|own| program.member(own).role == Role::Field { is_static: false });
    let assigns = |statement: &Statement| {
        let StatementKind::Assign { target, .. } = &statement.kind else { return false };
        matches!(&target.kind, ExpressionKind::Member { object, name: assigned, .. } if object.is_this() && assigned == name)
            || target.as_name() == Some(name)
    };
    let sets = |ancestor| match program
        .own_member(ancestor, "_init")
        .and_then(|init| program.member(init).node)
        .map(|node| &node.kind)
    {
        Some(MemberKind::Function(Function { body: Some(body), .. })) => {
            body.any_statement(true, &assigns)
        }
        _ => false,
    };
    is_initializer
        && object.is_this()
        && fact.place.lambdas == 0
        && fact.place.accessor.is_none()
        && program.lineage(fact.place.class).skip(1).any(sets)
}

/// The values that are copied into a local, a part of which is then set and never read.
fn changed_copies(context: &Context, module: &mut Module) -> Vec<NodeId> {
    let facts = context.facts;
    let mut unread = Vec::new();
    walk::blocks(module, |block| {
        for position in 0..block.items.len() {
            let (above, below) = block.items.split_at_mut(position + 1);
            let StatementKind::Variable(variable) = &above[position].kind else { continue };
            let is_copy = |value: &&Expression| {
                let is_stored = matches!(
                    value.kind,
                    ExpressionKind::Name(_)
                        | ExpressionKind::Member { .. }
                        | ExpressionKind::Index { .. }
                );
                is_stored
                    && facts.ty(value).is_composite()
                    && !matches!(facts.ty(value), Ty::Value(name) if name.starts_with("Packed"))
            };
            let Some(value) = variable.value.as_ref().filter(is_copy) else { continue };
            let is_own = |part: &Expression| facts.symbol(part) == Symbol::Local(variable.id);
            let last_use = below.iter_mut().rev().find_map(|statement| {
                let mut is_used = false;
                walk::expressions(statement, |part| is_used |= is_own(part));
                is_used.then_some(statement)
            });
            if let Some(Statement { kind: StatementKind::Assign { target, .. }, .. }) = last_use
                && matches!(&target.kind, ExpressionKind::Member { object, .. } if is_own(object))
            {
                unread.push(value.id);
            }
        }
    });
    unread
}

pub fn protect(context: &Context, module: &mut Module) {
    let found = find(context, module);
    if found.is_empty() {
        return;
    }
    walk::expressions(module, |expression| match found.get(&expression.id) {
        None => {}
        Some(Hazard::UnawaitedValue) => walk::loosen(expression),
        Some(_) => expression.wrap(|value| value.asserted(None)),
    });
}

pub fn lower(context: &mut Context, module: &mut Module) {
    let found = find(context, module);
    if found.is_empty() {
        return;
    }
    walk::expressions(module, |expression| {
        if let Some((code, message, hint)) =
            found.get(&expression.id).map(|hazard| hazard.explained())
        {
            context.report(code, expression.span, message, hint);
        }
    });
}
