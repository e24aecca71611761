//! JavaScript works out the receiver and then each argument. Godot takes the receiver last, and
//! reads a field only when the call runs.

use gdts_core_ir::*;
use gdts_rewrite::{Footprint, Lambdas, build, effects};
use gdts_sema::{Gives, Symbol};
use rustc_hash::FxHashSet;

use crate::{Context, walk};

/// Copies each field that a later argument assigns to. Returns the calls whose order would show.
pub fn keep(context: &Context, member: &mut Member) -> FxHashSet<NodeId> {
    let Context { program, facts, .. } = *context;
    let (mut ordered, mut copied) = (FxHashSet::default(), FxHashSet::default());
    let lambdas = Lambdas::of(member);
    each::expressions(member, |call| {
        let (Some(builtin), ExpressionKind::Call { callee, arguments }) =
            (facts.builtin(call), &call.kind)
        else {
            return;
        };
        // Godot's own `fill` and `replace` keep its order.
        if builtin.name == "replaceAll"
            || builtin.gives == Gives::Itself
                && builtin.name == "fill"
                && arguments.items.len() == 1
        {
            return;
        }
        let receiver = match &callee.kind {
            ExpressionKind::Member { object, .. } if !builtin.is_static => Some(&**object),
            _ => None,
        };
        let is_inert = |part: &&Expression| matches!(part.kind, ExpressionKind::Lambda(_));
        let parts: Vec<_> =
            receiver.into_iter().chain(&arguments.items).filter(|part| !is_inert(part)).collect();
        let acts = |part: &&Expression| effects::has_effects(program, facts, part);
        if parts.len() < 2 || !parts.iter().any(acts) {
            return;
        }
        for (position, part) in parts.iter().enumerate() {
            let later = &parts[position + 1..];
            let following = Footprint::of(program, facts, &lambdas, later.iter().copied());
            if acts(part) && later.iter().any(acts)
                || Footprint::of(program, facts, &lambdas, [*part])
                    .interference(&following)
                    .is_some()
            {
                ordered.insert(call.id);
            }
            let is_field = matches!(facts.symbol(part), Symbol::Member(_))
                && effects::is_read_late(program, facts, part);
            if is_field && part.as_path().is_some_and(|path| following.writes(&path)) {
                copied.insert(part.id);
            }
        }
    });
    if copied.is_empty() {
        return ordered;
    }
    walk::expressions(member, |part| {
        if copied.remove(&part.id) {
            build::pass_to("_ts_now", part);
        }
    });
    ordered
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered_in_modern;

    #[test]
    fn a_receiver_that_an_argument_replaces() {
        let source = "ids: int[] = []; renew() { this.ids = []; return 1; } f() { this.ids.push(randi()); this.ids.push(this.renew()); }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        var ids: Array[int] = []
        func renew():
            ids = []
            return 1
        func f():
            ids.append(randi())
            _ts_array_push(_ts_now(ids), [renew()])
        ");
    }
}
