//! Captured variables. A TypeScript closure shares a variable with its function, and a GDScript
//! lambda copies it. Where that shows, lowering keeps the value in an array that both can reach,
//! unless the lambda is marked `gd.by_value`.

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Facts, Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Context, walk};

/// What happens to one local. Times count the steps of the walk.
#[derive(Default)]
struct History {
    /// When its initializer was done.
    declared: Option<usize>,
    /// Until when the last write can follow a capture: its own time, or the end of its loop.
    last_write: usize,
    first_capture: Option<usize>,
    lambdas: Vec<NodeId>,
    is_used_early: bool,
}

struct Search<'p> {
    facts: &'p Facts,
    time: usize,
    locals: FxHashMap<NodeId, History>,
    /// The lambdas around the current node, and whether each copies.
    lambdas: Vec<(NodeId, bool)>,
    /// The locals written so far in each open loop, and when the loop began.
    loops: Vec<(usize, Vec<NodeId>)>,
}

impl Search<'_> {
    /// The lambdas between a local's declaration and here.
    fn crossed(&self, local: NodeId) -> &[(NodeId, bool)] {
        self.lambdas.get(usize::from(self.facts.get(local).place.lambdas)..).unwrap_or_default()
    }

    /// Walks a `for (;;)`, and returns each counter with its last write in the body. The step does
    /// not count, since it writes the next round's copy.
    fn rounds(&mut self, repeat: &Loop) -> Vec<(NodeId, usize)> {
        repeat.setup.iter().for_each(|setup| self.statement(setup));
        repeat.condition.iter().for_each(|condition| self.expression(condition));
        self.block(&repeat.body);
        let last_write = |id| self.locals.get(&id).map_or(0, |history| history.last_write);
        let counters =
            repeat.counters().map(|counter| (counter.id, last_write(counter.id))).collect();
        repeat.step.iter().for_each(|step| self.statement(step));
        counters
    }

    fn write(&mut self, target: &Expression) {
        let target = target.unasserted();
        match (&target.kind, self.facts.symbol(target)) {
            (ExpressionKind::Name(_), Symbol::Local(local))
                if self.crossed(local).iter().all(|(_, copies)| !copies) =>
            {
                let time = if self.crossed(local).is_empty() { self.time } else { usize::MAX };
                let history = self.locals.entry(local).or_default();
                history.last_write = history.last_write.max(time);
                self.loops.iter_mut().for_each(|(_, written)| written.push(local));
            }
            // Changing a part of a vector changes the variable that holds it.
            (ExpressionKind::Member { object, .. } | ExpressionKind::Index { object, .. }, _)
                if matches!(self.facts.ty(object), Ty::Value(name) if !name.starts_with("Packed")) =>
            {
                self.write(object)
            }
            _ => {}
        }
    }
}

impl Visitor for Search<'_> {
    fn variable(&mut self, variable: &Variable) {
        read::walk_variable(self, variable);
        self.time += 1;
        self.locals.entry(variable.id).or_default().declared = Some(self.time);
    }

    fn statement(&mut self, statement: &Statement) {
        let repeats = matches!(
            statement.kind,
            StatementKind::While { .. } | StatementKind::For { .. } | StatementKind::Loop(_)
        );
        self.loops.extend(repeats.then(|| (self.time, Vec::new())));
        let counters = match &statement.kind {
            StatementKind::Loop(repeat) => self.rounds(repeat),
            _ => {
                read::walk_statement(self, statement);
                Vec::new()
            }
        };
        self.time += 1;
        if let StatementKind::Assign { target, .. } = &statement.kind {
            self.write(target);
        }
        let Some((start, written)) = self.loops.pop_if(|_| repeats) else { return };
        for local in written {
            // A variable of the loop itself is a new one in each round.
            let history = self.locals.entry(local).or_default();
            if history.declared.is_some_and(|declared| declared <= start) {
                history.last_write = history.last_write.max(self.time);
            }
        }
        for (counter, last_write) in counters {
            let history = self.locals.entry(counter).or_default();
            if history.last_write != usize::MAX {
                history.last_write = last_write;
            }
        }
    }

    fn expression(&mut self, expression: &Expression) {
        self.time += 1;
        match (&expression.kind, self.facts.symbol(expression)) {
            (ExpressionKind::Lambda(lambda), _) => {
                self.lambdas.push((expression.id, lambda.captures_by_value));
                self.function(lambda);
                self.lambdas.pop();
            }
            (ExpressionKind::Name(_), Symbol::Local(local)) => {
                let crossed = self.crossed(local);
                if !crossed.is_empty() && crossed.iter().all(|(_, copies)| !copies) {
                    let lambdas: Vec<_> = crossed.iter().map(|(lambda, _)| *lambda).collect();
                    let history = self.locals.entry(local).or_default();
                    history.first_capture.get_or_insert(self.time);
                    history.is_used_early |= history.declared.is_none();
                    history.lambdas.extend(lambdas);
                }
            }
            _ => read::walk_expression(self, expression),
        }
    }
}

/// The locals for which a copy would differ from the variable.
pub struct Shared(FxHashMap<NodeId, History>);

impl Shared {
    pub fn contains(&self, local: NodeId) -> bool {
        self.0.contains_key(&local)
    }
}

pub fn shared(context: &Context, module: &Module) -> Shared {
    let (locals, lambdas, loops) = Default::default();
    let mut search = Search { facts: context.facts, time: 0, locals, lambdas, loops };
    for member in &module.class.members.items {
        if each::any(member, |part| matches!(part.kind, ExpressionKind::Lambda(_))) {
            search.member(member);
        }
    }
    search.locals.retain(|_, history| {
        history.is_used_early
            || history.first_capture.is_some_and(|capture| history.last_write > capture)
    });
    Shared(search.locals)
}

pub fn protect(context: &Context, module: &mut Module) {
    let lambdas: FxHashSet<_> =
        shared(context, module).0.into_values().flat_map(|history| history.lambdas).collect();
    if lambdas.is_empty() {
        return;
    }
    walk::expressions(module, |expression| {
        if let ExpressionKind::Lambda(lambda) = &mut expression.kind {
            lambda.captures_by_value = lambdas.contains(&expression.id);
        }
    });
}

fn boxed(value: Option<Expression>, span: Span) -> Expression {
    Expression::new(ExpressionKind::Array(vec![value.unwrap_or_default()].into()), span)
}

fn unboxed(array: Expression) -> Expression {
    let first = Expression::integer(0, array.span);
    array.index(first)
}

/// Godot may not know the type of what a box holds, so `:=` cannot take a type from it.
fn state_inferred_types(
    context: &Context,
    module: &mut Module,
    shared: &FxHashMap<NodeId, History>,
) {
    let mut untyped: FxHashSet<_> = shared.keys().copied().collect();
    walk::variables(module, |variable| {
        let is_untyped = |part: &Expression| matches!(context.facts.symbol(part), Symbol::Local(local) if untyped.contains(&local));
        let depends = |value: &Expression| {
            !matches!(value.kind, ExpressionKind::Lambda(_)) && each::any(value, is_untyped)
        };
        if !variable.is_inferred
            || shared.contains_key(&variable.id)
            || !variable.value.as_ref().is_some_and(depends)
        {
            return;
        }
        variable.is_inferred = false;
        match context.static_facts().get(variable.id).ty {
            Ty::Value(name) => variable.declared = Some(Type::named(name, variable.span)),
            _ => untyped.extend([variable.id]),
        }
    });
}

pub fn lower(context: &Context, module: &mut Module, Shared(shared): &Shared) {
    if shared.is_empty() {
        return;
    }

    state_inferred_types(context, module, shared);
    // A `float` must still convert an integer that it is given.
    let floats = |variable: &Variable| {
        let is_float = context.static_facts().get(variable.id).ty == Ty::FLOAT;
        is_float.then(|| Type::array_of(Type::named("float", variable.span)))
    };
    let mut boxes = FxHashMap::default();
    // A parameter or a loop's variable keeps its name, and its box is a new variable.
    let mut add_boxes = |variables: Vec<&Variable>, body: &mut Block| {
        for variable in variables.into_iter().filter(|variable| shared.contains_key(&variable.id)) {
            let name = context.fresh_name(&format!("shared_{}", names::unescape(&variable.name)));
            let value = Some(boxed(Some(build::reference(variable)), variable.span));
            body.items.insert(0, build::declare(&name, floats(variable), value, variable.span));
            boxes.insert(variable.id, name);
        }
    };
    walk::functions(module, |function| {
        if let Some(body) = &mut function.body {
            add_boxes(
                function.parameters.items.iter().map(|parameter| &parameter.variable).collect(),
                body,
            );
        }
    });
    walk::statements(module, |statement| match &mut statement.kind {
        StatementKind::For { variable, body, .. } => add_boxes(vec![variable], body),
        StatementKind::Match(choice) => {
            for arm in &mut choice.arms.items {
                let mut body = std::mem::take(&mut arm.body);
                add_boxes(arm.bindings(), &mut body);
                arm.body = body;
            }
        }
        _ => {}
    });
    walk::expressions(module, |expression| {
        let Symbol::Local(local) = context.facts.symbol(expression) else { return };
        if expression.as_name().is_some() && shared.contains_key(&local) {
            let array = match boxes.get(&local) {
                Some(name) => Expression::name(name.clone(), expression.span),
                None => expression.clone(),
            };
            expression.kind = unboxed(Expression { trivia: Trivia::default(), ..array }).kind;
        }
    });
    walk::blocks(module, |block| {
        let mut hoisted = Vec::new();
        for statement in &mut block.items {
            let StatementKind::Variable(variable) = &mut statement.kind else { continue };
            let Some(history) = shared.get(&variable.id) else { continue };
            let is_plain = |declared: &Type| matches!(&declared.kind, TypeKind::Named { arguments, .. } if arguments.is_empty());
            let element = variable.declared.take().filter(|declared| {
                is_plain(declared) && variable.value.is_some() && !history.is_used_early
            });
            let bare = context
                .warns_of("untyped_declaration")
                .then(|| Type::named("Array", variable.span));
            variable.declared = element
                .map(Type::array_of)
                .or(floats(variable).filter(|_| variable.is_inferred && !history.is_used_early))
                .or(bare);
            variable.is_inferred = false;
            let value = variable.value.take();
            if history.is_used_early {
                variable.value = Some(boxed(None, variable.span));
                let target = Box::new(unboxed(build::reference(variable)));
                let assignment = StatementKind::Assign {
                    target,
                    operator: None,
                    value: Box::new(value.unwrap_or_default()),
                };
                hoisted.push(Statement::new(
                    std::mem::replace(&mut statement.kind, assignment),
                    statement.span,
                ));
            } else {
                variable.value = Some(boxed(value, variable.span));
            }
        }
        block.items.splice(..0, hoisted);
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::{lowered, raised};

    #[test]
    fn a_variable_that_a_closure_writes_is_boxed() {
        let source =
            "f() { let count = 0; const add = () => { count += 1; }; add(); return count; }";
        insta::assert_snapshot!(lowered(source), @r"
        func f():
            var count = [0]
            var add = func():
                count[0] += 1
            add.call()
            return count[0]
        ");
    }

    #[test]
    fn a_lambda_that_copies_says_so() {
        let source = "func f():\n\tvar count = 0\n\tvar show = func(): print(count)\n\tcount = 1\n\tshow.call()";
        insta::assert_snapshot!(raised(source), @r"
        f() {
          let count = 0;
          let show = gd.by_value(() => print(count));
          count = 1;
          show.call();
        }
        ");
    }
}
