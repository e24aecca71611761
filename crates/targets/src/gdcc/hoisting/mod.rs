//! Moves what only statements can say above the statement that holds it, in the order of evaluation.
//! A field's value and a lambda become methods.

mod expressions;

use gdts_core_ir::*;
use gdts_project::Restriction;
use gdts_rewrite::hoist::{self, Hoist};
use gdts_sema::{ClassId, Facts, Program, Symbol, Ty};

use super::{Pass, spelling};
use crate::callees;
use gdts_rewrite::build;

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
        let name = self.pass.names.fresh_member(&wanted);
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
            (!callees::uses_instance(self.pass.program, self.facts, value), value.span);
        let returns = self.annotation(value);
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
            *value = build::call(&name, Vec::new(), span);
        }
    }

    /// One that captures a local stays, and is reported.
    fn lambda(&mut self, expression: &mut Expression, is_handler: bool) {
        let (facts, place) = (self.facts, self.facts.place(expression));
        let is_captured = |part: &Expression| matches!(facts.symbol(part), Symbol::Local(local) if facts.get(local).place.lambdas <= place.lambdas);
        let is_lifted =
            self.pass.forbids(Restriction::Lambda) && !each::any(expression, is_captured);
        // A static method outlives its instance, as a lambda does, but is one handler for all instances.
        let is_static = !callees::uses_instance(self.pass.program, facts, expression)
            && (place.is_static || !is_handler);
        let ExpressionKind::Lambda(function) = &mut expression.kind else { return };
        self.function(function);
        if is_lifted {
            function.body.iter_mut().for_each(|body| body.expanded = true);
            let function = Function { is_static, ..std::mem::take(function) };
            expression.kind = ExpressionKind::Name(self.add_method("lambda", function));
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
        let is_built = self.pass.compilation.needs_statements(value)
            && !matches!(value.kind, ExpressionKind::Test { .. });
        if is_built
            && is_same
            && !is_mentioned
            && !variable.is_inferred
            && (variable.declared.is_some()
                || !matches!(value.kind, ExpressionKind::Cast { .. } | ExpressionKind::ReadOnly(_)))
        {
            self.build(std::mem::take(value), &variable.name, variable.declared.take());
            return true;
        }
        self.expression(value);
        false
    }
}

impl Hoist for Hoister<'_, '_, '_, '_> {
    fn program(&self) -> &Program<'_> {
        self.pass.program
    }

    fn facts(&self) -> &Facts {
        self.facts
    }

    fn above(&mut self) -> &mut Vec<Statement> {
        &mut self.above
    }

    fn needs_statements(&self, expression: &Expression) -> bool {
        self.pass.compilation.needs_statements(expression)
    }

    fn expand(&mut self, expression: &mut Expression) {
        let span = expression.span;
        let wanted = match (&expression.kind, self.facts.ty(expression)) {
            (ExpressionKind::Conditional { .. }, _) => "choice",
            (_, Ty::Array(_)) => "array",
            (_, Ty::Dictionary(_)) => "dictionary",
            _ => "value",
        };
        let (name, declared) = (self.fresh_name(wanted), self.annotation(expression));
        let kind = std::mem::replace(&mut expression.kind, ExpressionKind::Name(name.clone()));
        self.build(
            Expression { id: expression.id, ..Expression::new(kind, span) },
            &name,
            declared,
        );
        expression.parenthesized = false;
    }

    fn fresh_name(&mut self, wanted: &str) -> Name {
        self.pass.names.fresh(wanted)
    }

    fn annotation(&self, value: &Expression) -> Option<Type> {
        spelling::written(self.pass.program, self.class, self.facts.ty(value), value.span)
    }

    fn refuse(&mut self, span: Span, message: &str, hint: &str) {
        self.pass.report(span, message, hint);
    }

    fn expression(&mut self, expression: &mut Expression) {
        match &mut expression.kind {
            ExpressionKind::Lambda(_) => return self.lambda(expression, false),
            ExpressionKind::Call { callee, arguments } => {
                let connects = matches!(&callee.kind, ExpressionKind::Member { name, .. } | ExpressionKind::Name(name) if name == "connect");
                if connects && self.pass.forbids(Restriction::Lambda) {
                    arguments.items.iter_mut().for_each(|handler| self.lambda(handler, true));
                }
            }
            _ => {}
        }
        hoist::walk_expression(self, expression);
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
                let [then, otherwise] = [then, otherwise].map(|value| vec![build::effect(value)]);
                statement.kind = build::either(condition, then, otherwise, span).kind;
                self.statement(statement);
            }
            StatementKind::Variable(variable) => {
                if self.declares(variable) {
                    statement.kind = StatementKind::Pass;
                }
            }
            _ => hoist::walk_statement(self, statement),
        }
    }
}
