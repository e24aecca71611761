//! Godot works some operands out in another order than TypeScript. Migrated code relies on Godot's,
//! so that stays, and is reported where the two sides can be seen to interfere.

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;
use gdts_rewrite::{Footprint, Lambdas, effects};
use gdts_sema::{ClassId, Role, Symbol};

use crate::Context;

const HINT: &str = "work the first of the two out into a variable, in a statement above";

pub fn inspect(context: &mut Context, module: &Module) {
    Search { context, lambdas: Lambdas::default(), line: Span::default(), start: None }
        .class(&module.class);
    context.program.classes_in(context.file).for_each(|class| initializers(context, class));
}

struct Search<'c, 'p, 'a> {
    context: &'c mut Context<'p, 'a>,
    lambdas: Lambdas<'c>,
    /// The statement or the member that the walk is in.
    line: Span,
    /// Where a statement could be put above it, if what it starts with is worked out just once.
    start: Option<Span>,
}

impl Search<'_, '_, '_> {
    fn footprint<'tree>(&self, code: impl IntoIterator<Item = &'tree Expression>) -> Footprint {
        Footprint::of(self.context.program, self.context.facts, &self.lambdas, code)
    }

    fn has_effects(&self, code: &Expression) -> bool {
        effects::has_effects(self.context.program, self.context.facts, code)
    }

    fn is_late_field(&self, operand: &Expression) -> bool {
        let Context { program, facts, .. } = *self.context;
        matches!(facts.symbol(operand), Symbol::Member(_))
            && effects::is_read_late(program, facts, operand)
    }

    /// TypeScript works `first` out before `second`, and Godot after.
    fn compare(&mut self, first: &Expression, second: &[Expression], what: &str) {
        let is_inert = |part: &Expression| {
            effects::is_fixed(self.context.program, self.context.facts, part)
                && part.as_name().is_none()
        };
        // No code changes what the name of a class stands for.
        let is_class =
            matches!(self.context.facts.symbol(first), Symbol::Class(_) | Symbol::EngineClass(_))
                && first.as_name().is_some();
        if is_class
            || !second.iter().any(|part| self.has_effects(part))
                && (!self.has_effects(first) || second.iter().all(is_inert))
        {
            return;
        }
        let Some(place) = self.footprint([first]).interference(&self.footprint(second)) else {
            return;
        };
        self.context.report(
            Code::EvaluationOrder,
            self.line,
            format!("GDScript works out {what}, and both use {place}"),
            HINT,
        );
        if let Some(start) = self.start.filter(|start| start.start == first.span.start) {
            let name = self.context.fresh_name("first");
            let edits =
                [(start, &*format!("const {name} = ")), (first.span.after(), &format!("; {name}"))];
            self.context.offer("Keep TypeScript's order", &edits);
        }
    }

    fn assignment(&mut self, target: &Expression, is_compound: bool, value: &Expression) {
        let second = std::slice::from_ref(value);
        let count = self.context.notes.diagnostics.len();
        let start = self.start.take();
        match &target.unasserted().kind {
            _ if is_compound => {
                self.compare(target, second, "the right side before it reads the target")
            }
            ExpressionKind::Index { object, index } => {
                self.compare(index, second, "the value before the key");
                self.read_late(object, second);
            }
            ExpressionKind::Member { object, .. } => self.read_late(object, second),
            _ => {}
        }
        let is_reported = self.context.notes.diagnostics.len() > count;
        if let (true, true, Some(start), Some(path)) =
            (is_compound, is_reported, start, target.as_path())
        {
            let name = self.context.fresh_name("result");
            let edits = [
                (
                    Span { start: start.start, ..target.span },
                    &*format!("let {name} = {path}; {name}"),
                ),
                (value.span.after(), &format!("; {path} = {name}")),
            ];
            self.context.offer("Keep TypeScript's order", &edits);
        }
    }

    /// Godot does not copy a plain field, and reads it when its operator runs. A `!` on it says that
    /// this is wanted.
    fn read_late(&mut self, operand: &Expression, later: &[Expression]) {
        if self.is_late_field(operand)
            && later.iter().any(|part| self.has_effects(part))
            && let Some(path) = operand.as_path().filter(|path| self.footprint(later).writes(path))
        {
            let message = format!(
                "GDScript reads `{path}` only after the call beside it, which assigns to it"
            );
            self.context.report(
                Code::DifferentMeaning,
                self.line,
                message,
                "copy the field into a variable first",
            );
        }
    }
}

impl Visitor for Search<'_, '_, '_> {
    fn member(&mut self, member: &Member) {
        let (context, lambdas) = (&mut *self.context, Lambdas::of(member));
        read::walk_member(&mut Search { context, lambdas, line: member.span, start: None }, member);
    }

    fn block(&mut self, block: &Block) {
        let outside = (self.line, self.start);
        for statement in &block.items {
            (self.line, self.start) =
                (statement.span, block.expanded.then(|| statement.span.before()));
            self.statement(statement);
        }
        (self.line, self.start) = outside;
    }

    fn statement(&mut self, statement: &Statement) {
        if let StatementKind::Assign { target, operator, value } = &statement.kind {
            self.assignment(target, operator.is_some(), value);
        }
        read::walk_statement(self, statement);
    }

    fn expression(&mut self, expression: &Expression) {
        // The library keeps TypeScript's order by itself.
        if self.context.facts.builtin(expression).is_some() {
            return read::walk_expression(self, expression);
        }
        match &expression.kind {
            // It becomes a call of `get`.
            ExpressionKind::Index { object, index }
                if self.context.facts.symbol(expression) == Symbol::Key =>
            {
                self.read_late(object, std::slice::from_ref(index));
                self.compare(object, std::slice::from_ref(index), "a key before its object");
            }
            ExpressionKind::Binary { left, right, .. }
            | ExpressionKind::Index { object: left, index: right }
                if !expression.is_logical() =>
            {
                self.read_late(left, std::slice::from_ref(right));
            }
            ExpressionKind::Call { arguments: list, .. } | ExpressionKind::Array(list)
                if let Some(first) =
                    list.items.iter().position(|item| self.is_late_field(item)) =>
            {
                let last = list.items.iter().rposition(|item| self.has_effects(item)).unwrap_or(0);
                for position in first..last {
                    self.read_late(&list.items[position], &list.items[position + 1..=last]);
                }
            }
            _ => {}
        }
        if let ExpressionKind::Call { callee, arguments } = &expression.kind
            && let ExpressionKind::Member { object, .. } = &callee.kind
            && !object.is_this()
        {
            self.compare(object, &arguments.items, "a call's arguments before its object");
        }
        read::walk_expression(self, expression);
    }
}

/// Godot gives every field its value first, and only then runs a constructor or a `static` block.
fn initializers(context: &mut Context, class: ClassId) {
    let program = context.program;
    let parents = program.namesakes_above(class, "_init");
    let constructors: Vec<_> =
        parents.map(|init| Footprint::of_method(program, class, init)).collect();
    let block = program.own_member(class, "_static_init");
    for (id, info) in
        program.class(class).members.values().map(|member| (*member, program.member(*member)))
    {
        let (Some(node), Some(value)) =
            (info.node, info.field().and_then(|field| field.variable.value.as_ref()))
        else {
            continue;
        };
        let (message, hint) = match (info.role, block) {
            (Role::Field { is_static: false }, _)
                if program.inherited(id).is_none()
                    && node.annotations.iter().all(|annotation| annotation.name != "onready")
                    && constructors
                        .iter()
                        .any(|init| init.writes(&format!("this.{}", info.name))) =>
            {
                (
                    "GDScript gives this field its value before the parent's constructor assigns to it, and TypeScript after",
                    "assign the field in this class's constructor, after `super()`",
                )
            }
            (Role::Field { is_static: true }, Some(block))
                if program
                    .member(block)
                    .node
                    .is_some_and(|block| block.span.start < node.span.start) =>
            {
                let written = Footprint::of_method(program, class, block);
                if !each::any(value, |part| {
                    part.as_path().is_some_and(|path| written.writes(&path))
                }) {
                    continue;
                }
                (
                    "GDScript gives this field its value before it runs the `static` block above",
                    "assign the field at the end of the block",
                )
            }
            _ => continue,
        };
        context.report(Code::EvaluationOrder, node.span, message, hint);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{lowered, raised};

    #[test]
    fn a_compound_assignment_whose_value_changes_the_target() {
        let source = "total = 1; bonus() { this.reset(); return 2; } reset() { this.total = 0; } f() { this.total += this.bonus(); }";
        insta::assert_snapshot!(lowered(source), @r"
        var total = 1
        func bonus():
            reset()
            return 2
        func reset():
            total = 0
        func f():
            total += bonus()
        evaluation-order at `this.total += this.bonus();`: GDScript works out the right side before it reads the target, and both use `this.total`
        ");
    }

    #[test]
    fn a_key_that_changes_what_its_object_reads() {
        let source = "turns = 0; key() { this.turns++; return 'k'; } table(): Record<string, int> { return { k: this.turns }; } f() { print(this.table()[this.key()]); }";
        assert!(
            lowered(source)
                .contains("GDScript works out a key before its object, and both use `this.turns`")
        );
    }

    #[test]
    fn operands_that_do_not_interfere() {
        let source = "total = 1; calls = 0; bonus() { this.calls++; return 2; } f() { this.total += this.bonus(); }";
        insta::assert_snapshot!(lowered(source), @r"
        var total = 1
        var calls = 0
        func bonus():
            calls += 1
            return 2
        func f():
            total += bonus()
        ");
    }

    #[test]
    fn migration_says_that_godots_order_is_meant() {
        let source =
            "func f(words: Array[String]):\n\tprint(words.pop_back().path_join(words.pop_back()))";
        insta::assert_snapshot!(raised(source), @r"
        f(words: string[]) {
          // @gd.ignore: evaluation-order
          print(words.pop_back().path_join(words.pop_back()));
        }
        ");
    }
}
