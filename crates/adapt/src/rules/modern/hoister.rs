//! JavaScript's order, for the shared hoisting.

use gdts_core_ir::*;
use gdts_rewrite::hoist::{self, Hoist};
use gdts_rewrite::{build, effects};
use gdts_sema::{Facts, Program, Role, Symbol, Ty};
use rustc_hash::FxHashSet;

use super::sequences::is_sequence;
use crate::Context;

pub struct Hoister<'c, 'p, 'a> {
    context: &'c mut Context<'p, 'a>,
    above: Vec<Statement>,
    /// The locals that an expression can assign to.
    volatile: FxHashSet<NodeId>,
    variables: usize,
}

impl<'c, 'p, 'a> Hoister<'c, 'p, 'a> {
    pub fn new(context: &'c mut Context<'p, 'a>, volatile: FxHashSet<NodeId>) -> Self {
        Self { context, above: Vec::new(), volatile, variables: 0 }
    }

    pub fn member(&mut self, member: &mut Member) {
        match &mut member.kind {
            MemberKind::Class(class) => {
                class.members.items.iter_mut().for_each(|inner| self.member(inner))
            }
            MemberKind::Function(function) => self.function(function),
            MemberKind::Constant(variable) => {
                variable.value.iter_mut().for_each(|value| self.in_place(value))
            }
            MemberKind::Field(field) => {
                field.variable.value.iter_mut().for_each(|value| self.in_place(value));
                for accessor in &mut field.accessors.items {
                    if let AccessorBody::Inline(function) = &mut accessor.body {
                        self.function(function);
                    }
                }
            }
            _ => {}
        }
    }

    fn function(&mut self, function: &mut Function) {
        let defaults = function
            .parameters
            .items
            .iter_mut()
            .flat_map(|parameter| &mut parameter.variable.value);
        defaults.for_each(|value| self.in_place(value));
        function.body.iter_mut().for_each(|body| self.block(body));
    }

    /// Where no statement can stand, they go into a lambda that is called at once.
    fn in_place(&mut self, value: &mut Expression) {
        let mut body = self.collect(|hoister| hoister.expression(value));
        if !body.is_empty() {
            let span = value.span;
            body.push(Statement::new(StatementKind::Return(Some(std::mem::take(value))), span));
            let lambda = Function { body: Some(List::expanded(body)), span, ..Function::default() };
            *value =
                Expression::new(ExpressionKind::Lambda(Box::new(lambda)), span).call(Vec::new());
        }
    }

    /// The statements for a value that nothing reads.
    fn effects(&mut self, value: Expression) -> Vec<Statement> {
        let span = value.span;
        let mut statements: Block = match value.kind {
            ExpressionKind::Sequence(sequence) => {
                let mut statements = sequence.statements;
                self.block(&mut statements);
                return statements.items.into_iter().chain(self.effects(sequence.value)).collect();
            }
            _ if !effects::has_effects(self.program(), self.facts(), &value)
                && !self.holds_statements(&value) =>
            {
                return Vec::new();
            }
            ExpressionKind::Assertion { value, .. } => return self.effects(*value),
            ExpressionKind::Conditional { condition, then, otherwise } => {
                return self.branch(*condition, *then, *otherwise);
            }
            ExpressionKind::Binary { operator: BinaryOperator::And, left, right, .. } => {
                return self.branch(*left, *right, build::null(span));
            }
            ExpressionKind::Binary { operator: BinaryOperator::Or, left, right, .. } => {
                return self.branch(build::negated(*left), *right, build::null(span));
            }
            kind => vec![build::effect(Expression { kind, ..value })].into(),
        };
        let mut above = self.collect(|hoister| {
            statements.items.iter_mut().for_each(|only| hoist::walk_statement(hoister, only))
        });
        above.append(&mut statements.items);
        above
    }

    fn branch(
        &mut self,
        mut condition: Expression,
        then: Expression,
        otherwise: Expression,
    ) -> Vec<Statement> {
        let span = condition.span;
        let mut above = self.collect(|hoister| hoister.expression(&mut condition));
        let [then, otherwise] = [then, otherwise].map(|outcome| self.effects(outcome));
        above.push(match (then.is_empty(), otherwise.is_empty()) {
            (_, true) => build::when(condition, then),
            (true, false) => build::when(build::negated(condition), otherwise),
            (false, false) => build::either(condition, then, otherwise, span),
        });
        above
    }

    /// Whether one way through a chain calls a function that gives nothing.
    fn gives_nothing(&self, value: &Expression) -> bool {
        match &value.kind {
            ExpressionKind::Sequence(sequence) => self.gives_nothing(&sequence.value),
            ExpressionKind::Conditional { then, .. } => self.gives_nothing(then),
            _ => matches!(self.facts().ty(value), Ty::Void | Ty::Promise(_)),
        }
    }

    fn assignment(
        &mut self,
        target: &mut Expression,
        operator: &mut Option<BinaryOperator>,
        value: &mut Expression,
    ) {
        let changes = self.holds_statements(value)
            && effects::has_effects(self.program(), self.facts(), value);
        if let Some(compound) = operator
            .take_if(|_| changes && !self.is_fixed(target) && effects::is_repeatable(target))
        {
            *value = build::binary(target.clone(), compound, std::mem::take(value));
        }
        let mut operands = Vec::new();
        let mut place = target;
        // The parts of a vector are assigned through whatever holds it.
        while let ExpressionKind::Member { .. }
        | ExpressionKind::Index { .. }
        | ExpressionKind::Assertion { .. } = place.kind
        {
            let (object, key) = match &mut place.kind {
                ExpressionKind::Index { object, index } => (object, Some(&mut **index)),
                ExpressionKind::Member { object, .. }
                | ExpressionKind::Assertion { value: object, .. } => (object, None),
                _ => break,
            };
            operands.extend(key);
            if !self.facts().ty(object).is_composite() && object.as_path().is_none()
                || self.facts().ty(object).is_container()
                || self.facts().ty(object).is_class()
            {
                operands.push(&mut **object);
                break;
            }
            place = object;
        }
        self.operands(operands.into_iter().rev().chain([value]).collect());
    }

    /// A condition that needs statements is tested in the body.
    fn repeat(&mut self, repeat: &mut Loop, span: Span) {
        for part in [&mut repeat.setup, &mut repeat.step] {
            let mut block = std::mem::take(part).into();
            self.block(&mut block);
            *part = block.items;
        }
        self.block(&mut repeat.body);
        let mut test = self.collect(|hoister| {
            repeat.condition.iter_mut().for_each(|condition| hoister.expression(condition))
        });
        if let Some(condition) = repeat.condition.take_if(|_| !test.is_empty()) {
            test.push(build::when(
                build::negated(condition),
                vec![Statement::new(StatementKind::Break, span)],
            ));
            if std::mem::take(&mut repeat.runs_once_first) {
                repeat.step = test;
            } else {
                repeat.body.prepend_outside(test);
            }
        }
    }

    /// `for … in` passes over a key that has been deleted before its turn.
    fn keys(&mut self, variable: &Variable, object: &mut Expression, body: &mut Block) {
        let is_dictionary = self.facts().ty(object).built_in_name() == Some("Dictionary");
        let may_delete = |part: &Expression| match &part.kind {
            ExpressionKind::Call { callee, .. } => {
                part.arguments_of(intrinsic::DELETE).is_some()
                    || matches!(
                        self.facts().symbol(callee),
                        Symbol::Member(_) | Symbol::Local(_) | Symbol::Key
                    )
                    || matches!(self.facts().symbol(callee), Symbol::Engine(_, method) if ["erase", "clear"].contains(&method.name))
            }
            _ => false,
        };
        let is_guarded = is_dictionary && each::any(body, may_delete);
        self.expression(object);
        if is_guarded {
            self.store(object);
            let has_key = build::method(
                object.clone(),
                "has",
                vec![Expression::name(variable.name.clone(), variable.span)],
            );
            let skip = Statement::new(StatementKind::Continue, variable.span);
            body.prepend_outside(vec![build::when(build::not(has_key), vec![skip])]);
        }
    }
}

impl Hoist for Hoister<'_, '_, '_> {
    fn program(&self) -> &Program<'_> {
        self.context.program
    }

    fn facts(&self) -> &Facts {
        self.context.facts
    }

    fn above(&mut self) -> &mut Vec<Statement> {
        &mut self.above
    }

    fn needs_statements(&self, expression: &Expression) -> bool {
        is_sequence(expression)
    }

    /// A lambda's statements stay its own, and a sequence may turn out to have none.
    fn holds_statements(&self, expression: &Expression) -> bool {
        struct Search<'h, 'c, 'p, 'a>(&'h Hoister<'c, 'p, 'a>, bool);
        impl read::Visitor for Search<'_, '_, '_, '_> {
            fn expression(&mut self, part: &Expression) {
                match &part.kind {
                    ExpressionKind::Sequence(sequence)
                        if !sequence.statements.items.is_empty() || self.0.gives_nothing(part) =>
                    {
                        self.1 = true
                    }
                    ExpressionKind::Lambda(_) => {}
                    _ if self.1 => {}
                    _ => read::walk_expression(self, part),
                }
            }
        }
        let mut search = Search(self, false);
        read::Visitor::expression(&mut search, expression);
        search.1
    }

    fn expand(&mut self, expression: &mut Expression) {
        if self.gives_nothing(expression) {
            let span = expression.span;
            let mut statements = self.effects(std::mem::replace(expression, build::null(span)));
            return self.above.append(&mut statements);
        }
        let ExpressionKind::Sequence(mut sequence) = std::mem::take(&mut expression.kind) else {
            return;
        };
        self.block(&mut sequence.statements);
        self.above.append(&mut sequence.statements.items);
        self.expression(&mut sequence.value);
        expression.replace_with(sequence.value);
    }

    fn fresh_name(&mut self, wanted: &str) -> Name {
        self.variables += 1;
        names::tagged(wanted, format_args!("hoisted{}", self.variables))
    }

    /// The variable gets the type of its values.
    fn annotation(&self, _: &Expression) -> Option<Type> {
        None
    }

    fn refuse(&mut self, span: Span, message: &str, hint: &str) {
        self.context.report(Code::Unsupported, span, message, hint);
    }

    fn is_fixed(&self, operand: &Expression) -> bool {
        match (&operand.unasserted().kind, self.facts().symbol(operand.unasserted())) {
            (ExpressionKind::Name(name), _) if names::untagged(name).is_some() => true,
            (_, Symbol::Local(local)) => !self.volatile.contains(&local),
            (ExpressionKind::Lambda(_), _) => true,
            _ => {
                effects::is_fixed(self.program(), self.facts(), operand)
                    && !each::any(
                        operand,
                        |part| matches!(self.facts().symbol(part), Symbol::Local(local) if self.volatile.contains(&local)),
                    )
            }
        }
    }

    fn may_be_overtaken(&self, _: &Expression) -> bool {
        false
    }

    fn store(&mut self, operand: &mut Expression) {
        if self.is_fixed(operand) {
            return;
        }
        // A spread copies at its own turn.
        let spread = operand.arguments_of(intrinsic::SPREAD).and_then(<[_]>::first);
        let copy = spread.map(|value| {
            if matches!(self.facts().ty(value).without_null(), Ty::Structure(_) | Ty::Dictionary(_))
            {
                intrinsic::MERGE
            } else {
                intrinsic::CONCAT
            }
        });
        let (name, span) = (self.fresh_name("value"), operand.span);
        let mut value = std::mem::replace(operand, Expression::name(name.clone(), span));
        if let Some(copy) = copy {
            value = build::call(copy, vec![value], span);
            build::pass_to(intrinsic::SPREAD, operand);
        }
        self.above.push(build::declare(&name, None, Some(value), span));
    }

    fn expression(&mut self, expression: &mut Expression) {
        match &mut expression.kind {
            ExpressionKind::Lambda(lambda) => self.function(lambda),
            ExpressionKind::Assertion { value, .. } => self.expression(value),
            ExpressionKind::Template(parts) => self.operands(parts.iter_mut().collect()),
            ExpressionKind::Call { callee, arguments } => {
                let is_value = match self.facts().symbol(callee) {
                    Symbol::Member(member) => {
                        !matches!(self.program().member(member).role, Role::Method { .. })
                    }
                    symbol => matches!(symbol, Symbol::Local(_) | Symbol::Key),
                };
                let first = match callee.kind {
                    ExpressionKind::Member { ref mut object, .. } if !is_value => {
                        Some(&mut **object)
                    }
                    ExpressionKind::Name(_) if !is_value => None,
                    _ => Some(&mut **callee),
                };
                self.operands(first.into_iter().chain(&mut arguments.items).collect());
            }
            // The shared walk enters the branches only where they need statements.
            ExpressionKind::Conditional { then, otherwise, .. }
                if !self.holds_statements(then) && !self.holds_statements(otherwise) =>
            {
                [then, otherwise].into_iter().for_each(|branch| self.expression(branch));
                hoist::walk_expression(self, expression);
            }
            _ => hoist::walk_expression(self, expression),
        }
    }

    fn statement(&mut self, statement: &mut Statement) {
        let span = statement.span;
        match &mut statement.kind {
            StatementKind::Expression(value) | StatementKind::Return(Some(value))
                if is_sequence(value) && self.gives_nothing(value) =>
            {
                let mut statements = self.effects(std::mem::take(value));
                self.above.append(&mut statements);
                statement.kind = if matches!(statement.kind, StatementKind::Return(_)) {
                    StatementKind::Return(None)
                } else {
                    StatementKind::Pass
                };
            }
            StatementKind::Expression(value)
                if is_sequence(value) || self.holds_statements(value) =>
            {
                let mut statements = self.effects(std::mem::take(value));
                self.above.append(&mut statements);
                statement.kind = StatementKind::Pass;
            }
            StatementKind::Assign { target, operator, value } => {
                self.assignment(target, operator, value)
            }
            StatementKind::Constant(constant) => {
                constant.value.iter_mut().for_each(|value| self.expression(value))
            }
            StatementKind::Scope(body) => self.block(body),
            StatementKind::Loop(repeat) => self.repeat(repeat, span),
            StatementKind::For { variable, iterable, body }
                if iterable.arguments_of(intrinsic::KEYS).is_some() =>
            {
                self.block(body);
                if let ExpressionKind::Call { arguments, .. } = &mut iterable.kind {
                    arguments.items.iter_mut().for_each(|object| self.keys(variable, object, body));
                }
            }
            StatementKind::Match(choice) => {
                for arm in &mut choice.arms.items {
                    let labels = arm.patterns.iter_mut().filter_map(|pattern| {
                        if let Pattern::Value(label) = pattern { Some(label) } else { None }
                    });
                    labels.chain(&mut arm.guard).for_each(|test| self.in_place(test));
                }
                hoist::walk_statement(self, statement);
            }
            _ => hoist::walk_statement(self, statement),
        }
    }
}
