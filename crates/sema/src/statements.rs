//! Walks statements, and keeps track of the scope and of the flow.

use gdts_core_ir::*;

use crate::body::{Analyzer, View};
use crate::evolving::adds_elements;
use crate::facts::Storage;
use crate::flow::Flow;
use crate::{EnumId, Language, Symbol, Ty};

impl Analyzer<'_, '_> {
    pub fn declare(&mut self, variable: &Variable) {
        self.place.scope = self.facts.locals.declare(self.place.scope, &variable.name, variable.id);
    }

    /// Declares a variable whose value is not known.
    pub fn bind(&mut self, variable: &Variable, unstated: Ty) -> Ty {
        let ty = self.variable(variable, unstated);
        self.declare(variable);
        if self.sees_as_tsc() {
            self.evolving.captures.declare(variable.id, false);
        }
        self.assign_path(variable.name.clone(), &ty, None);
        ty
    }

    fn scoped(&mut self, analyze: impl FnOnce(&mut Self)) {
        let scope = self.place.scope;
        analyze(self);
        self.place.scope = scope;
    }

    pub fn block(&mut self, block: &Block) {
        self.scoped(|analyzer| analyzer.lines(block));
    }

    pub fn lines(&mut self, block: &Block) {
        // A TypeScript lambda sees the variables of its block that are declared below it.
        let hoists = self.language == Language::TypeScript;
        for statement in block.items.iter().filter(|_| hoists) {
            if let StatementKind::Variable(variable) | StatementKind::Constant(variable) =
                &statement.kind
            {
                self.declare(variable);
                self.foresee(variable);
            }
        }
        for statement in &block.items {
            self.evolving.captures.enter_statement();
            self.statement(statement);
            self.evolving.captures.leave_statement();
        }
    }

    /// Gives a variable a type for the lambdas that use it before its value has been seen.
    fn foresee(&mut self, variable: &Variable) {
        if self.sees_as_godot() {
            return;
        }
        let ty = match (&variable.declared, variable.value.as_ref().map(|value| &value.kind)) {
            (Some(written), _) => self.resolve(written),
            (None, Some(ExpressionKind::Lambda(lambda))) => Ty::function(match &lambda.returns {
                Some(written) => self.resolve(written),
                None if lambda.body.as_ref().is_some_and(Block::returns_value) => Ty::Unknown,
                None => Ty::Void,
            }),
            // It has the type that the pass before has found.
            _ if !self.evolving.unforeseen.insert(variable.id) => return,
            _ => Ty::Unknown,
        };
        self.record(variable.id, Symbol::Unresolved, ty, false);
    }

    /// Whether a selective analysis has no use for this code.
    pub fn skips(&self, code: &impl each::Tree) -> bool {
        self.view == View::GodotDeclarations
            && !each::any(code, |part| {
                matches!(
                    part.kind,
                    ExpressionKind::Lambda(_)
                        | ExpressionKind::Sequence(_)
                        | ExpressionKind::Test { .. }
                        | ExpressionKind::Unary { operator: UnaryOperator::Complement, .. }
                        | ExpressionKind::Binary { operator: BinaryOperator::Divide, .. }
                ) || part.as_name().is_some_and(|name| name == "Math")
            })
    }

    /// The same for the value of a local whose annotation names its type.
    pub fn passes_over(&self, written: Option<&Type>, value: &Expression) -> bool {
        self.view == View::GodotDeclarations
            && self.place.scope > 0
            && written.is_some_and(|written| matches!(written.kind, TypeKind::Named { .. }))
            && !matches!(value.kind, ExpressionKind::Assertion { .. })
            && self.skips(value)
    }

    fn statement(&mut self, statement: &Statement) {
        self.annotations(&statement.annotations);
        match &statement.kind {
            StatementKind::Assign { operator, .. }
                if *operator != Some(BinaryOperator::Divide) && self.skips(statement) => {}
            StatementKind::Expression(_) | StatementKind::Return(_) if self.skips(statement) => {}
            StatementKind::Expression(value) => {
                self.infer(value);
                self.note_added_integer(value);
                self.evolve(statement);
            }
            StatementKind::Assign { target, operator, value } => {
                self.infer_target(target);
                self.infer_for(value, &self.facts.exact(target.id).clone());
                self.assign(target, operator.is_none().then_some(value));
                self.note_other_number(target, *operator, value);
                self.evolve(statement);
            }
            StatementKind::Variable(variable) | StatementKind::Constant(variable) => {
                self.constants.extend(
                    matches!(statement.kind, StatementKind::Constant(_)).then_some(variable.id),
                );
                if self.sees_as_tsc() && matches!(statement.kind, StatementKind::Variable(_)) {
                    self.evolving.captures.declare(variable.id, true);
                }
                self.watch_local(variable);
                self.note_test(variable);
                let ty = self.variable(variable, Ty::Variant);
                self.assign_path(variable.name.clone(), &ty, variable.value.as_ref());
                self.note_literals(variable);
                if self.language == Language::GdScript {
                    self.declare(variable);
                }
            }
            StatementKind::If(branches) => self.branches(branches),
            StatementKind::While { .. } | StatementKind::For { .. } | StatementKind::Loop(_) => {
                self.scoped(|analyzer| analyzer.repeat(statement))
            }
            StatementKind::Match(choice) => self.choice(choice),
            StatementKind::Return(value) => {
                let ty = value.as_ref().map(|value| self.infer_for(value, &self.returns.clone()));
                self.returned.extend(ty);
                self.flow = Flow::dead();
            }
            StatementKind::Break | StatementKind::Continue => self.flow = Flow::dead(),
            StatementKind::Scope(body) => self.block(body),
            StatementKind::Annotation(annotation) => {
                self.annotations(std::slice::from_ref(annotation))
            }
            _ => {}
        }
    }

    fn note_added_integer(&mut self, call: &Expression) {
        if let ExpressionKind::Call { callee, arguments } = &call.kind
            && let ExpressionKind::Member { object, name, .. } = &callee.kind
            && adds_elements(name)
            && arguments.items.iter().any(|added| self.facts.ty(added).is_integer())
        {
            self.note_integer_in(object);
        }
    }

    /// An array of `float`s that starts as a literal, and has no annotation, converts nothing.
    fn note_integer_in(&mut self, array: &Expression) {
        if !matches!(self.facts.ty(array), Ty::Array(element) if **element == Ty::FLOAT) {
            return;
        }
        let is_loose = |storage: &Storage| match *storage {
            Storage::Local(local) => self.facts.loose_numbers.contains(&local),
            Storage::Field(field) => {
                self.program.member(field).variable().is_some_and(is_bare_literal)
            }
        };
        let storage = Storage::of(self.facts.symbol(array)).filter(is_loose);
        self.facts.given_integers.extend(storage);
    }

    /// An untyped variable counts as the type of its first value, and can be given the other number.
    fn note_other_number(
        &mut self,
        target: &Expression,
        operator: Option<BinaryOperator>,
        value: &Expression,
    ) {
        let (slot, value) = (self.facts.ty(target), self.facts.ty(value));
        let is_integer = operator.is_none() && *slot == Ty::FLOAT && value.is_integer();
        let is_fraction = *slot == Ty::INT && value.is_numeric() && !value.is_integer();
        if !is_integer && !is_fraction {
            return;
        }
        if let (ExpressionKind::Index { object, .. }, true) = (&target.kind, is_integer) {
            return self.note_integer_in(object);
        }
        let is_loose = |storage: &Storage| match *storage {
            Storage::Local(local) => self.facts.loose_numbers.contains(&local),
            Storage::Field(field) => {
                let field = self.program.member(field);
                field.variable().is_some_and(|variable| {
                    is_untyped(variable, self.program.file_of(field.class).module)
                })
            }
        };
        let storage = Storage::of(self.facts.symbol(target)).filter(is_loose);
        if is_integer { &mut self.facts.given_integers } else { &mut self.facts.given_fractions }
            .extend(storage);
    }

    fn branches(&mut self, branches: &[Branch]) {
        let mut after = Flow::dead();
        for branch in branches {
            let otherwise;
            [self.flow, otherwise] = match &branch.condition {
                Some(condition) if self.skips(condition) => Default::default(),
                Some(condition) => self.branch(condition),
                None => [std::mem::take(&mut self.flow), Flow::dead()],
            };
            self.block(&branch.body);
            after = after.merge(std::mem::replace(&mut self.flow, otherwise));
        }
        self.flow = after.merge(std::mem::take(&mut self.flow));
    }

    fn repeat(&mut self, statement: &Statement) {
        let (condition, body, step) = match &statement.kind {
            StatementKind::While { condition, body } => (Some(&**condition), body, [].as_slice()),
            StatementKind::For { variable, iterable, body } => {
                let ty = self.infer(iterable);
                let counts =
                    self.language == Language::GdScript && iterable.arguments_of("range").is_some();
                self.bind(
                    variable,
                    if counts { Ty::INT } else { self.program.element(&ty.erased()) },
                );
                if variable.declared.is_none() && self.has_unchecked_elements(iterable) {
                    self.facts.mark_unchecked(variable.id);
                }
                (None, body, [].as_slice())
            }
            StatementKind::Loop(repeat) => {
                for setup in &repeat.setup {
                    self.statement(setup);
                    if let StatementKind::Variable(variable) = &setup.kind {
                        self.declare(variable);
                    }
                }
                (repeat.condition.as_ref(), &repeat.body, repeat.step.as_slice())
            }
            _ => return,
        };
        self.flow.enter_loop(statement);
        let mut after = self.flow.clone();
        if let Some(condition) = condition {
            let ended;
            [self.flow, ended] = self.branch(condition);
            if !body.any_statement(false, &|inner| matches!(inner.kind, StatementKind::Break)) {
                after = ended;
            }
        }
        self.block(body);
        for step in step {
            self.statement(step);
            if let StatementKind::Variable(variable) = &step.kind {
                self.declare(variable);
            }
        }
        self.flow = after;
    }

    fn choice(&mut self, choice: &Match) {
        self.infer(&choice.subject);
        let before = self.flow.clone();
        let in_arrows = choice.uses_arrows();
        // To `tsc`, a case without a `break` runs on into the next.
        let (mut previous, mut ended) = (Flow::dead(), Flow::dead());
        for arm in &choice.arms.items {
            self.scoped(|analyzer| {
                analyzer.flow = before.clone();
                analyzer.annotations(&arm.annotations);
                let mut entry =
                    if arm.is_plain() && !choice.is_helper { Flow::dead() } else { before.clone() };
                for pattern in &arm.patterns {
                    analyzer.pattern(pattern);
                    if let (Pattern::Value(label), false) = (pattern, choice.is_helper) {
                        let [equal, _] =
                            analyzer.compare(choice.subject.id, &choice.subject, label);
                        entry = entry.merge(equal);
                    }
                }
                analyzer.flow = if in_arrows {
                    analyzer.flow_into_function()
                } else {
                    entry.merge(std::mem::take(&mut previous))
                };
                arm.bindings()
                    .into_iter()
                    .for_each(|binding| drop(analyzer.bind(binding, Ty::Variant)));
                arm.guard.iter().for_each(|guard| drop(analyzer.infer(guard)));
                analyzer.evolving.captures.arrows += usize::from(in_arrows);
                analyzer.block(&arm.body);
                analyzer.evolving.captures.arrows -= usize::from(in_arrows);
                previous = std::mem::take(&mut analyzer.flow);
                if choice.has_breaks {
                    ended = std::mem::take(&mut ended)
                        .merge(std::mem::replace(&mut previous, Flow::dead()));
                }
            });
        }
        let previous = previous.merge(ended);
        self.flow = match choice.arms.items.last() {
            _ if in_arrows => before,
            Some(last) if last.catches_all() || self.is_exhaustive(choice) => previous,
            _ => before.merge(previous),
        };
    }

    /// Whether the labels name every value of a boolean or of an enum.
    fn is_exhaustive(&self, choice: &Match) -> bool {
        let values = match self.facts.ty(&choice.subject) {
            Ty::Enum(EnumId::Script(member)) => {
                match self.program.member(*member).node.map(|node| &node.kind) {
                    Some(MemberKind::Enum { enumerators, .. }) => enumerators.items.len(),
                    _ => return false,
                }
            }
            ty if *ty == Ty::BOOL => 2,
            _ => return false,
        };
        !choice.is_helper
            && choice.arms.items.iter().map(|arm| arm.patterns.len()).sum::<usize>() >= values
    }

    fn pattern(&mut self, pattern: &Pattern) {
        match pattern {
            Pattern::Value(value) => drop(self.infer(value)),
            Pattern::Array { items, .. } => items.iter().for_each(|item| self.pattern(item)),
            Pattern::Dictionary { entries, .. } => {
                for (key, value) in entries {
                    self.infer(key);
                    self.pattern(value);
                }
            }
            Pattern::Wildcard | Pattern::Binding(_) => {}
        }
    }
}

/// Whether a TypeScript variable is one without a type in its GDScript.
pub(crate) fn is_untyped(variable: &Variable, module: &Module) -> bool {
    variable.declared.is_none() && !variable.is_inferred && !module.habits.variables
}

/// Whether a variable has an array literal for its value, and no annotation.
pub fn is_bare_literal(variable: &Variable) -> bool {
    variable.declared.is_none()
        && variable
            .value
            .as_ref()
            .is_some_and(|value| matches!(value.kind, ExpressionKind::Array(_)))
}
