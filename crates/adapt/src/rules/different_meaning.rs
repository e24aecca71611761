//! Code that converts word for word and then does something else. No rewrite is faithful, so each
//! is reported. A `!` on the value says that GDScript's meaning is the one wanted.

use gdts_core_ir::*;
use gdts_rewrite::Footprint;
use gdts_rewrite::build;
use gdts_sema::{Role, Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Context, walk};

#[derive(Clone, Copy)]
enum Hazard {
    ChangedCopy,
    ReadBeforeInit,
    UnawaitedValue,
    VoidValue,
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
            Self::VoidValue => (
                Code::DifferentMeaning,
                "GDScript takes no value from a function that returns `void`",
                "call it in a statement of its own",
            ),
            Self::UnawaitedValue => (
                Code::Unsupported,
                "GDScript has no value for a promise",
                "`await` the call, or make it a statement of its own",
            ),
        }
    }
}

fn find(context: &Context, module: &Module) -> FxHashMap<NodeId, Hazard> {
    let mut found = FxHashMap::default();
    each::nodes(module, |node| match node {
        each::Node::Block(block) => changed_copies(context, block, &mut found),
        each::Node::Variable(Variable { value: Some(value), .. }) => {
            found.extend(void_value(context, value))
        }
        each::Node::Expression(expression) => find_in(context, expression, &mut found),
        _ => {}
    });
    if !found.is_empty() {
        let excused = excused(context, module);
        found.retain(|value, _| !excused.contains(value));
    }
    found
}

fn void_value(context: &Context, value: &Expression) -> Option<(NodeId, Hazard)> {
    states_void(context, value).then_some((value.id, Hazard::VoidValue))
}

fn find_in(context: &Context, expression: &Expression, found: &mut FxHashMap<NodeId, Hazard>) {
    let void = |value: &Expression| void_value(context, value);
    match &expression.kind {
        ExpressionKind::Call { arguments: items, .. } | ExpressionKind::Array(items) => {
            found.extend(items.items.iter().filter_map(void))
        }
        ExpressionKind::Template(parts) => found.extend(parts.iter().filter_map(void)),
        ExpressionKind::Dictionary { entries, .. } => {
            found.extend(entries.items.iter().filter_map(|entry| void(&entry.value)))
        }
        ExpressionKind::Binary { left, right, .. } if !expression.is_logical() => {
            found.extend([&**left, right].into_iter().filter_map(void))
        }
        ExpressionKind::Member { .. } if is_set_by_parent(context, expression) => {
            found.insert(expression.id, Hazard::ReadBeforeInit);
        }
        _ => {}
    }
    if matches!(expression.kind, ExpressionKind::Call { .. })
        && matches!(context.facts.ty(expression), Ty::Promise(_))
    {
        found.insert(expression.id, Hazard::UnawaitedValue);
    }
}

fn excused(context: &Context, module: &Module) -> FxHashSet<NodeId> {
    let mut excused = walk::dropped_values(module);
    each::members(module, |member| {
        if member.annotations.iter().any(|annotation| annotation.name == "onready") {
            each::expressions(member, |part| excused.extend([part.id]));
        }
    });
    each::expressions(module, |expression| {
        excused.extend(super::library::tasks(context.facts, expression).iter().map(|task| task.id));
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
    excused
}

/// Whether this calls a function whose GDScript says `-> void`.
fn states_void(context: &Context, value: &Expression) -> bool {
    let (program, facts) = (context.program, context.facts);
    let ExpressionKind::Call { callee, .. } = &value.kind else { return false };
    let is_void = |ty: Ty| ty.signature().is_some_and(|signature| signature.returns == Ty::Void);
    *facts.ty(value) == Ty::Void
        && match facts.symbol(callee) {
            Symbol::Member(method) => {
                program.member(method).function().is_some()
                    && is_void(program.static_member_type(method))
            }
            symbol => {
                matches!(symbol, Symbol::Engine(..) | Symbol::Global(_))
                    && is_void(program.symbol_type(symbol))
            }
        }
}

/// Whether this is a field's initializer, and reads a field that an ancestor's constructor assigns.
fn is_set_by_parent(context: &Context, expression: &Expression) -> bool {
    let (program, fact) = (context.program, context.facts.get(expression.id));
    let ExpressionKind::Member { object, name, .. } = &expression.kind else { return false };
    let is_initializer = || {
        fact.place
            .member
            .is_some_and(|own| program.member(own).role == Role::Field { is_static: false })
    };
    let sets = |ancestor| {
        let init = program.own_member(ancestor, "_init");
        init.is_some_and(|init| {
            Footprint::of_method(program, ancestor, init).writes(&format!("this.{name}"))
        })
    };
    object.is_this()
        && is_initializer()
        && fact.place.lambdas == 0
        && !fact.place.in_accessor
        && program.lineage(fact.place.class).skip(1).any(sets)
}

/// The values that are copied into a local, a part of which is then set and never read.
fn changed_copies(context: &Context, block: &Block, found: &mut FxHashMap<NodeId, Hazard>) {
    let facts = context.facts;
    let copy = |statement: &Statement| {
        let StatementKind::Variable(variable) = &statement.kind else { return None };
        let value = variable.value.as_ref()?;
        let is_stored = matches!(
            value.kind,
            ExpressionKind::Name(_) | ExpressionKind::Member { .. } | ExpressionKind::Index { .. }
        );
        let is_copied = facts.ty(value).is_composite()
            && !matches!(facts.ty(value), Ty::Value(name) if name.starts_with("Packed"));
        (is_stored && is_copied).then_some((variable.id, value.id))
    };
    let mut copies: FxHashMap<_, _> = block.items.iter().filter_map(copy).collect();
    // From below, so that each copy is met at its last use.
    for statement in block.items.iter().rev() {
        if copies.is_empty() {
            break;
        }
        let changed = match &statement.kind {
            StatementKind::Assign { target, .. } => match &target.kind {
                ExpressionKind::Member { object, .. } => Some(facts.symbol(object)),
                _ => None,
            },
            _ => None,
        };
        each::expressions(statement, |part| {
            if let symbol @ Symbol::Local(local) = facts.symbol(part)
                && let Some(value) = copies.remove(&local).filter(|_| changed == Some(symbol))
            {
                found.entry(value).or_insert(Hazard::ChangedCopy);
            }
        });
    }
}

pub fn protect(context: &Context, module: &mut Module) {
    let found = find(context, module);
    if found.is_empty() {
        return;
    }
    walk::expressions(module, |expression| match found.get(&expression.id) {
        None => {}
        Some(Hazard::UnawaitedValue | Hazard::VoidValue) => build::loosen(expression),
        Some(_) => expression.wrap(|value| value.asserted(None)),
    });
}

pub fn inspect(context: &mut Context, module: &Module) {
    let found = find(context, module);
    if found.is_empty() {
        return;
    }
    each::expressions(module, |expression| {
        if let Some((code, message, hint)) =
            found.get(&expression.id).map(|hazard| hazard.explained())
        {
            context.report(code, expression.span, message, hint);
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn a_changed_copy_is_reported() {
        let source = "f(node: Node2D) { const place = node.position; place.x = 1; }";
        insta::assert_snapshot!(lowered(source), @r"
        func f(node: Node2D):
            var place = node.position
            place.x = 1
        different-meaning at `node.position`: GDScript copies this value, so changing the variable leaves the original as it was
        ");
    }
}
