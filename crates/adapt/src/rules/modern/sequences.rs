//! Moves the statements of each `Sequence` above the statement that holds it, in JavaScript's order.

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;
use gdts_rewrite::effects;
use gdts_sema::Symbol;
use rustc_hash::FxHashSet;

use super::hoister::Hoister;
use crate::{Context, walk};

pub fn is_sequence(part: &Expression) -> bool {
    matches!(part.kind, ExpressionKind::Sequence(_))
}

/// Returns whether it has changed the member.
pub fn rewrite(context: &mut Context, member: &mut Member) -> bool {
    if !each::any(member, |part| is_sequence(part) || part.arguments_of(intrinsic::KEYS).is_some())
    {
        return false;
    }
    let mut volatile = FxHashSet::default();
    each::expressions(member, |part| {
        let mut note = |statement: &Statement| {
            if let StatementKind::Assign { target, .. } = &statement.kind
                && let Symbol::Local(local) = context.facts.symbol(target.unasserted())
            {
                volatile.insert(local);
            }
        };
        match &part.kind {
            ExpressionKind::Sequence(sequence) => each::statements(&sequence.statements, &mut note),
            ExpressionKind::Lambda(lambda) => each::statements(&**lambda, &mut note),
            _ => {}
        }
    });
    walk::expressions(member, |expression| {
        if let ExpressionKind::Sequence(sequence) = &mut expression.kind {
            drop_needless_variables(context, sequence, &volatile);
        }
    });
    Hoister::new(context, volatile).member(member);
    true
}

/// The front end stores whatever it writes twice. A plain path needs that only if code can run between.
fn drop_needless_variables(
    context: &Context,
    sequence: &mut Sequence,
    volatile: &FxHashSet<NodeId>,
) {
    let Context { program, facts, .. } = *context;
    for position in (0..sequence.statements.items.len()).rev() {
        let StatementKind::Variable(variable) = &sequence.statements.items[position].kind else {
            continue;
        };
        let Some(value) = variable.value.as_ref().filter(|value| value.as_path().is_some()) else {
            continue;
        };
        // That one is there to be a copy.
        if sequence.value.as_name() == Some(&variable.name) {
            continue;
        }
        let mut uses = Uses {
            context,
            variable: variable.id,
            has_run: false,
            is_late: false,
            is_changed: false,
        };
        sequence.statements.items[position + 1..]
            .iter()
            .for_each(|statement| uses.statement(statement));
        uses.expression(&sequence.value);
        let is_cheap = !effects::has_effects(program, facts, value)
            && !each::any(value, |part| {
                facts.symbol(part) == Symbol::Key || facts.ty(part).is_dynamic()
            });
        // A copy of a vector would take the assignment in its place.
        let is_copied = uses.is_changed && facts.ty(value).is_composite();
        let is_fixed = match facts.symbol(value) {
            Symbol::Local(local) => !volatile.contains(&local),
            _ => effects::is_fixed(program, facts, value),
        };
        let is_same = is_fixed && !volatile.contains(&variable.id);
        if is_copied || is_same || is_cheap && !uses.is_late {
            let (id, value) = (variable.id, value.clone());
            sequence.statements.items.remove(position);
            let inline = |part: &mut Expression| {
                if facts.symbol(part) == Symbol::Local(id) && part.as_name().is_some() {
                    *part = value.clone();
                }
            };
            walk::expressions(&mut sequence.statements, inline);
            walk::expressions(&mut sequence.value, inline);
        }
    }
}

struct Uses<'c, 'p, 'a> {
    context: &'c Context<'p, 'a>,
    variable: NodeId,
    has_run: bool,
    /// It is used after code has run, or is assigned to.
    is_late: bool,
    /// A part of it is assigned to.
    is_changed: bool,
}

impl Visitor for Uses<'_, '_, '_> {
    fn statement(&mut self, statement: &Statement) {
        let StatementKind::Assign { target, value, .. } = &statement.kind else {
            return read::walk_statement(self, statement);
        };
        let is_it =
            |part: &Expression| self.context.facts.symbol(part) == Symbol::Local(self.variable);
        self.is_late |= is_it(target);
        self.is_changed |= each::any(&**target, is_it);
        self.expression(value);
        self.expression(target);
        self.has_run = true;
    }

    fn expression(&mut self, expression: &Expression) {
        match &expression.kind {
            // Godot's order.
            ExpressionKind::Call { callee, arguments } => {
                read::walk_expressions(self, &arguments.items);
                self.expression(callee);
            }
            ExpressionKind::Conditional { condition, then, otherwise } => {
                self.expression(condition);
                let before = self.has_run;
                self.expression(then);
                let has_run = std::mem::replace(&mut self.has_run, before);
                self.expression(otherwise);
                self.has_run |= has_run;
            }
            _ => read::walk_expression(self, expression),
        }
        self.is_late |=
            self.has_run && self.context.facts.symbol(expression) == Symbol::Local(self.variable);
        self.has_run |= effects::is_effect(self.context.program, self.context.facts, expression);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn an_optional_call_is_an_if() {
        let source = "target: Node | null = null; f() { this.target?.queue_free(); }";
        insta::assert_snapshot!(lowered(source), @r"
        var target: Node = null
        func f():
            if target != null:
                target.queue_free()
        ");
    }

    #[test]
    fn a_fallback_for_a_local_is_a_conditional() {
        let source = "f(lives: int | null): int { return lives ?? 3; }";
        insta::assert_snapshot!(lowered(source), @r"
        func f(lives) -> int:
            return lives if lives != null else 3
        ");
    }

    #[test]
    fn an_operand_is_read_before_a_later_one_assigns_it() {
        let source = "f(x: int) { return x + (x = 10); }";
        insta::assert_snapshot!(lowered(source), @r"
        func f(x: int):
            var value = x
            x = 10
            return value + x
        ");
    }

    #[test]
    fn a_target_is_chosen_before_the_value_changes_its_key() {
        let source = "f(a: int[], i: int) { return a[i] = i++; }";
        insta::assert_snapshot!(lowered(source), @r"
        func f(a: Array[int], i: int):
            var value = i
            var old = i
            i += 1
            var value_2 = old
            a[value] = value_2
            return value_2
        ");
    }

    #[test]
    fn a_function_expression_sees_its_own_name() {
        let source = "f() { return function own() { return own; }; }";
        insta::assert_snapshot!(lowered(source), @r"
        func f():
            var own = [null]
            own[0] = func():
                return own[0]
            return own[0]
        ");
    }
}
