//! Whether a loop's body leaves the container that it goes over as it is.

use gdts_core_ir::*;
use gdts_rewrite::effects;
use gdts_sema::{Owner, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Context;

/// Whether the code could take something out of a container, as any function of a script could.
pub fn may_remove(context: &Context, code: &impl each::Tree) -> bool {
    let facts = context.facts;
    each::any(code, |part| match &part.kind {
        ExpressionKind::Call { callee, arguments } => {
            let passes_function = arguments.items.iter().any(|argument| {
                facts.ty(argument).built_in_name() == Some("Callable")
                    && !matches!(argument.kind, ExpressionKind::Lambda(_))
            });
            let removes = |name| {
                effects::changes_container(name)
                    && !matches!(name, "set" | "add" | "push" | "append")
            };
            passes_function
                || match facts.symbol(callee) {
                    Symbol::Library(builtin) => removes(builtin.name),
                    Symbol::Engine(owner, method) => {
                        !owner.is_value
                            || matches!(owner.name, "Callable" | "Signal")
                            || removes(method.name)
                    }
                    Symbol::Global(_) | Symbol::EngineClass(_) => false,
                    _ => true,
                }
        }
        ExpressionKind::Await(_) | ExpressionKind::Super { .. } => true,
        _ => {
            matches!(facts.symbol(part), Symbol::Member(_))
                && !part.is_this()
                && effects::has_effects(context.program, facts, part)
        }
    })
}

/// Whether the body may give `source`, or an object on the way to it, another value.
pub fn may_replace(source: &Expression, body: &Block) -> bool {
    let Some(path) = source.as_path() else { return true };
    let mut is_assigned = false;
    each::statements(body, |statement| {
        if let StatementKind::Assign { target, .. } = &statement.kind
            && let ExpressionKind::Name(name) | ExpressionKind::Member { name, .. } =
                &target.unasserted().kind
        {
            is_assigned |= path.split('.').any(|link| link == name);
        }
    });
    is_assigned
}

/// The locals that hold an array which nothing else can.
pub struct Unshared(FxHashSet<NodeId>);

impl Unshared {
    pub fn of(context: &Context, tree: &impl each::Tree) -> Self {
        let mut other_uses = FxHashMap::default();
        each::statements(tree, |statement| {
            if let StatementKind::Variable(variable) = &statement.kind
                && matches!(variable.value, Some(Expression { kind: ExpressionKind::Array(_), .. }))
            {
                other_uses.insert(variable.id, 0_isize);
            }
        });
        if other_uses.is_empty() {
            return Self(FxHashSet::default());
        }
        let mut count = |part: &Expression, change| {
            if let Symbol::Local(local) = context.facts.symbol(part) {
                other_uses.entry(local).and_modify(|uses| *uses += change);
            }
        };
        each::expressions(tree, |part| match &part.kind {
            ExpressionKind::Member { name, .. }
                if matches!(name.as_str(), "sort" | "reverse" | "fill") => {}
            ExpressionKind::Member { object, .. } | ExpressionKind::Index { object, .. } => {
                count(object, -1)
            }
            _ => count(part, 1),
        });
        each::statements(tree, |statement| {
            if let StatementKind::Return(Some(value)) = &statement.kind
                && context.facts.place(value).lambdas == 0
            {
                count(value, -1);
            }
        });
        Self(
            other_uses.into_iter().filter(|(_, uses)| *uses == 0).map(|(local, _)| local).collect(),
        )
    }

    /// Whether an array or a string is as long after the body as before it.
    pub fn keeps_length(&self, context: &Context, source: &Expression, body: &Block) -> bool {
        let facts = context.facts;
        let grows = each::any(body, |part| match &part.kind {
            ExpressionKind::Member { object, name, .. } => {
                let is_other = matches!(facts.symbol(object), Symbol::Local(local) if self.0.contains(&local))
                    && !object.same_as(source);
                let may_be_array = facts.ty(object).is_dynamic()
                    || facts.ty(object).library_owner() == Some(Owner::Array);
                effects::changes_container(name) && may_be_array && !is_other
            }
            _ => false,
        });
        let mut is_resized = false;
        each::statements(body, |statement| {
            is_resized |= matches!(&statement.kind, StatementKind::Assign { target, .. } if matches!(&target.kind, ExpressionKind::Member { name, .. } if name == "length"));
        });
        !grows && !is_resized && !may_remove(context, body)
    }
}

/// The `length`s that end a counting loop, and stay the same while it runs.
pub fn steady_lengths(context: &Context, member: &Member) -> FxHashSet<NodeId> {
    let (mut found, mut unshared) = (FxHashSet::default(), None);
    each::statements(member, |statement| {
        if let StatementKind::Loop(repeat) = &statement.kind
            && let Some(ExpressionKind::Binary { right: end, .. }) =
                repeat.condition.as_ref().map(|condition| &condition.kind)
            && let ExpressionKind::Member { object, name, .. } = &end.kind
            && matches!(context.facts.symbol(end), Symbol::Library(_))
            && name == "length"
            && !effects::has_effects(context.program, context.facts, object)
            && !may_replace(object, &repeat.body)
            && unshared.get_or_insert_with(|| Unshared::of(context, member)).keeps_length(
                context,
                object,
                &repeat.body,
            )
        {
            found.insert(end.id);
        }
    });
    found
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered_in_modern;

    #[test]
    fn a_length_that_may_change_is_read_each_round() {
        let source = "f(ids: int[], other: int[]) { const own: int[] = []; for (let i = 0; i < ids.length; i++) own.push(i); for (let i = 0; i < ids.length; i++) other.push(i); }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f(ids: Array[int], other: Array[int]):
            var own: Array[int] = []
            for i in range(ids.size()): own.append(i)
            var i = 0
            while i < ids.size():
                other.append(i)
                i += 1
        ");
    }
}
