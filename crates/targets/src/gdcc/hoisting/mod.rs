//! Moves what only statements can say above the statement that holds it, in the order of evaluation.
//! A field's value and a lambda become methods.

mod expressions;

use gdts_core_ir::*;
use gdts_project::Restriction;
use gdts_sema::{ClassId, Facts, Symbol, Ty};

use super::{Pass, operands, spelling};
use crate::{flows, syntax};

struct Hoister<'h, 'c, 'p, 'a> {
    pass: &'h mut Pass<'c, 'p, 'a>,
    facts: &'h Facts,
    class: ClassId,
    /// The member being rewritten.
    owner: Name,
    methods: Vec<Member>,
    /// What must run before the statement being rewritten.
    above: Vec<Statement>,
}

pub fn hoist(pass: &mut Pass, facts: &Facts, module: &mut Module) {
    let program = pass.program;
    program.walk_classes(program.file_class(pass.file), &mut module.class, &mut |id, class| {
        let mut hoister = Hoister {
            pass,
            facts,
            class: id,
            owner: Name::default(),
            methods: Vec::new(),
            above: Vec::new(),
        };
        class.members.items.iter_mut().for_each(|member| hoister.member(member));
        class.members.items.append(&mut hoister.methods);
    });
}

impl Hoister<'_, '_, '_, '_> {
    fn member(&mut self, member: &mut Member) {
        if matches!(member.kind, MemberKind::Class(_)) {
            return;
        }
        self.pass.names.enter(member);
        self.owner = member.name().cloned().unwrap_or_default();
        match &mut member.kind {
            MemberKind::Function(function) => self.function(function),
            MemberKind::Field(field) => {
                self.initializer(&mut field.variable);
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
        function.body.iter_mut().for_each(|body| self.block(body));
    }

    /// The name is one that no ancestor can have made for itself.
    fn add_method(&mut self, role: &str, function: Function) -> Name {
        let (program, span) = (self.pass.program, function.span);
        let depth = program.lineage(self.class).count();
        let mut wanted = format!(
            "_{}_{role}{}",
            self.owner.trim_start_matches('_'),
            if depth > 1 { depth.to_string() } else { String::new() }
        );
        while program.class_member(self.class, &wanted, false).is_some()
            || !program.overrides(self.class, &wanted).is_empty()
        {
            wanted.push('_');
        }
        let name = self.pass.names.fresh(&wanted);
        self.pass.names.members.insert(name.clone());
        let mut member = Member::new(
            MemberKind::Function(Function { name: Some(name.clone()), ..function }),
            span,
        );
        member.trivia.blank_before = true;
        self.methods.push(member);
        name
    }

    fn initializer(&mut self, variable: &mut Variable) {
        let Some(value) = &mut variable.value else { return };
        let (is_static, span) =
            (!flows::uses_instance(self.pass.program, self.facts, value), value.span);
        let returns = self.written(self.facts.ty(value), span);
        self.expression(value);
        if !self.above.is_empty() {
            let mut body = std::mem::take(&mut self.above);
            body.push(Statement::new(StatementKind::Return(Some(std::mem::take(value))), span));
            let name = self.add_method(
                "value",
                Function {
                    returns,
                    body: Some(List::expanded(body)),
                    is_static,
                    span,
                    ..Function::default()
                },
            );
            *value = syntax::call(&name, Vec::new(), span);
        }
    }

    /// One that captures a local stays, and is reported.
    fn lambda(&mut self, expression: &mut Expression, is_handler: bool) {
        let (facts, place) = (self.facts, self.facts.place(expression));
        let is_captured = |part: &Expression| matches!(facts.symbol(part), Symbol::Local(local) if facts.get(local).place.lambdas <= place.lambdas);
        let is_lifted =
            self.pass.forbids(Restriction::Lambda) && !each::any(expression, is_captured);
        // A static method outlives its instance, as a lambda does, but is one handler for all instances.
        let is_static = !flows::uses_instance(self.pass.program, facts, expression)
            && (place.is_static || !is_handler);
        let ExpressionKind::Lambda(function) = &mut expression.kind else { return };
        self.function(function);
        if is_lifted {
            function.body.iter_mut().for_each(|body| body.expanded = true);
            let function = Function { is_static, ..std::mem::take(function) };
            expression.kind = ExpressionKind::Name(self.add_method("lambda", function));
        }
    }

    fn written(&self, ty: &Ty, span: Span) -> Option<Type> {
        spelling::written(self.pass.program, self.class, ty, span)
    }

    /// The statements that `work` needs run first.
    fn collect(&mut self, work: impl FnOnce(&mut Self)) -> Vec<Statement> {
        let outside = std::mem::take(&mut self.above);
        work(self);
        std::mem::replace(&mut self.above, outside)
    }

    fn block(&mut self, block: &mut Block) {
        for mut statement in std::mem::take(&mut block.items) {
            let mut above = self.collect(|hoister| hoister.statement(&mut statement));
            if above.is_empty() {
                block.items.push(statement);
                continue;
            }
            let kind = std::mem::replace(&mut statement.kind, StatementKind::Pass);
            above.extend(
                (!matches!(kind, StatementKind::Pass))
                    .then(|| Statement::new(kind, statement.span)),
            );
            syntax::replace(statement, above, &mut block.items);
        }
    }

    fn statement(&mut self, statement: &mut Statement) {
        let span = statement.span;
        match &mut statement.kind {
            // A branch may give nothing that a variable could hold.
            StatementKind::Expression(Expression {
                kind: ExpressionKind::Conditional { condition, then, otherwise },
                ..
            }) if self.pass.forbids(Restriction::Ternary) => {
                let [condition, then, otherwise] =
                    [condition, then, otherwise].map(|part| std::mem::take(&mut **part));
                let [then, otherwise] = [then, otherwise].map(|value| vec![syntax::effect(value)]);
                statement.kind = StatementKind::If(vec![
                    syntax::branch(Some(condition), then, span),
                    syntax::branch(None, otherwise, span),
                ]);
                self.statement(statement);
            }
            StatementKind::Expression(value) | StatementKind::Return(Some(value)) => {
                self.expression(value)
            }
            StatementKind::Variable(variable) => {
                let is_declared = self.declares(variable);
                if is_declared {
                    statement.kind = StatementKind::Pass;
                }
            }
            StatementKind::Assign { target, value, .. } => self.assignment(target, value),
            StatementKind::If(branches) => self.branches(branches),
            StatementKind::While { condition, body } => {
                let mut test = self.collect(|hoister| hoister.expression(condition));
                self.block(body);
                if !test.is_empty() {
                    let condition = std::mem::replace(&mut **condition, syntax::flag(true, span));
                    test.push(syntax::when(
                        syntax::not(condition),
                        vec![Statement::new(StatementKind::Break, span)],
                    ));
                    body.items.splice(..0, test);
                }
            }
            StatementKind::For { iterable, body, .. } => {
                self.expression(iterable);
                self.block(body);
            }
            StatementKind::Match(choice) => {
                self.expression(&mut choice.subject);
                choice.arms.items.iter_mut().for_each(|arm| self.block(&mut arm.body));
            }
            _ => {}
        }
    }

    /// Returns whether the variable could hold its value while that is built, and is declared already.
    fn declares(&mut self, variable: &mut Variable) -> bool {
        let Some(value) = &mut variable.value else { return false };
        let is_same = variable
            .declared
            .as_ref()
            .is_none_or(|declared| self.facts.get(declared.id).ty == *self.facts.ty(value));
        let is_mentioned = each::any(value, |part| part.as_name() == Some(&variable.name));
        let is_built = operands::needs_statements(self.pass.compilation, value)
            && !matches!(value.kind, ExpressionKind::Test { .. });
        if is_built
            && is_same
            && !is_mentioned
            && !variable.is_inferred
            && (variable.declared.is_some()
                || !matches!(
                    value.kind,
                    ExpressionKind::Cast { .. } | ExpressionKind::Assertion { .. }
                ))
        {
            self.build(std::mem::take(value), &variable.name, variable.declared.take());
            return true;
        }
        self.expression(value);
        false
    }

    /// Godot works out the target's object, then the value, and then the target's last key.
    fn assignment(&mut self, target: &mut Expression, value: &mut Expression) {
        let (object, key) = match &mut target.kind {
            ExpressionKind::Member { object, .. } => (object, None),
            ExpressionKind::Index { object, index } => (object, Some(&mut **index)),
            _ => return self.expression(value),
        };
        let ty = self.facts.ty(object);
        let (is_shared, span) = (ty.is_object() || ty.is_container(), object.span);
        let id = object.id;
        self.operands([&mut **object, value].into_iter().chain(key).collect());
        // A copy of a value would take the assignment in its place.
        if object.id != id && !is_shared {
            self.pass.report(
                span,
                "the value needs statements of its own, which would run before this target is read",
                "store the value in a variable first",
            );
        }
    }

    /// An `elif` whose condition needs statements becomes an `if` in an `else`.
    fn branches(&mut self, branches: &mut Vec<Branch>) {
        let mut splits = Vec::new();
        for (position, branch) in branches.iter_mut().enumerate() {
            let mut above = self.collect(|hoister| {
                branch.condition.iter_mut().for_each(|condition| hoister.expression(condition))
            });
            self.block(&mut branch.body);
            if position == 0 {
                self.above.append(&mut above);
            }
            splits.extend((!above.is_empty()).then_some((position, above)));
        }
        if splits.len() > MAX_NESTING / 2 {
            return self.pass.report(
                branches[0].span,
                "too many of these conditions need statements of their own",
                "work their operands out above the `if`",
            );
        }
        for (position, mut above) in splits.into_iter().rev() {
            let mut rest = branches.split_off(position);
            let (span, trivia) = (rest[0].span, std::mem::take(&mut rest[0].trivia));
            above.push(Statement::new(StatementKind::If(rest), span));
            branches.push(Branch { trivia, ..syntax::branch(None, above, span) });
        }
    }
}
