//! Walks a tree's members and statements, and keeps track of the scope.

use gdts_core_ir::*;

use crate::facts::Local;
use crate::{ClassId, Fact, Facts, FileId, Language, Place, Program, Ty};

pub(crate) struct Analyzer<'p, 'a> {
    pub program: &'p Program<'a>,
    pub language: Language,
    pub facts: Facts,
    pub place: Place,
    /// The types of the `return` values met so far in the current function.
    returned: Vec<Ty>,
    /// The aliases being resolved.
    pub unfolding: Vec<&'a Type>,
    /// The values of the enum being read.
    pub enumerators: Vec<Name>,
}

impl Program<'_> {
    /// `module` is the file's own tree, or a numbered rewrite of it in either language.
    pub fn analyze(&self, file: FileId, module: &Module, language: Language) -> Facts {
        let mut analyzer = Analyzer::new(self, self.file_class(file), language);
        analyzer.annotations(&module.class.annotations);
        analyzer.class(self.file_class(file), &module.class);
        analyzer.facts
    }
}

impl<'p, 'a> Analyzer<'p, 'a> {
    fn new(program: &'p Program<'a>, class: ClassId, language: Language) -> Self {
        let place = Place { class, is_static: true, ..Place::default() };
        let (facts, returned, unfolding, enumerators) = Default::default();
        Self { program, language, facts, place, returned, unfolding, enumerators }
    }

    /// The type of a member, from as little of it as will tell.
    pub fn declared_member(program: &'p Program<'a>, class: ClassId, member: &Member) -> Ty {
        let mut analyzer = Self::new(program, class, program.file_of(class).language);
        analyzer.enter(class, member);
        match &member.kind {
            MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) => {
                match &variable.declared {
                    Some(declared)
                        if !matches!(declared.kind, TypeKind::OfValue)
                            && !member.is_in_namespace() =>
                    {
                        analyzer.resolve(declared)
                    }
                    _ => analyzer.variable(variable, Ty::Variant),
                }
            }
            MemberKind::Function(Function { returns: Some(returns), .. }) => {
                Ty::function(analyzer.resolve(returns))
            }
            MemberKind::Function(function)
                if analyzer.language == Language::TypeScript
                    && function.body.as_ref().is_some_and(Block::returns_value) =>
            {
                analyzer.function(function, &Ty::Variant)
            }
            _ => Ty::function(Ty::Variant),
        }
    }

    fn enter(&mut self, class: ClassId, node: &Member) {
        let member = node.name().and_then(|name| self.program.own_member(class, name));
        let info = member.map(|member| self.program.member(member));
        self.place = Place {
            class,
            member,
            is_static: !info.is_some_and(|info| info.role.needs_instance()),
            in_namespace: node.is_in_namespace(),
            accessor: info.and_then(|info| info.accessor_of),
            ..Place::default()
        };
    }

    fn class(&mut self, id: ClassId, class: &Class) {
        for member in &class.members.items {
            self.enter(id, member);
            let is_static = std::mem::replace(&mut self.place.is_static, true);
            self.annotations(&member.annotations);
            self.place.is_static = is_static;
            match &member.kind {
                MemberKind::Field(field) => {
                    let ty = self.variable(&field.variable, Ty::Variant);
                    self.place.accessor = self.place.member;
                    for accessor in &field.accessors.items {
                        if let AccessorBody::Inline(function) = &accessor.body {
                            self.function(function, &ty);
                        }
                    }
                }
                MemberKind::Constant(variable) => drop(self.variable(variable, Ty::Variant)),
                MemberKind::Function(function) => drop(self.function(function, &Ty::Variant)),
                MemberKind::Signal { parameters, .. } => {
                    for parameter in parameters.iter().flat_map(|parameters| &parameters.items) {
                        self.variable(&parameter.variable, Ty::Variant);
                    }
                }
                MemberKind::Enum { enumerators, .. } => {
                    for enumerator in &enumerators.items {
                        enumerator.value.iter().for_each(|value| drop(self.infer(value)));
                        self.enumerators.push(enumerator.name.clone());
                    }
                    self.enumerators.clear();
                }
                MemberKind::Class(inner) => {
                    if let Some(inner_id) = self.program.inner_class(id, inner) {
                        self.class(inner_id, inner);
                    }
                }
                MemberKind::Annotation(annotation) => {
                    self.annotations(std::slice::from_ref(annotation))
                }
                MemberKind::Note(_) | MemberKind::Verbatim(_) | MemberKind::Place(_) => {}
            }
        }
    }

    fn annotations(&mut self, annotations: &[Annotation]) {
        for annotation in
            annotations.iter().filter(|annotation| annotation.form == AnnotationForm::Native)
        {
            annotation
                .arguments
                .iter()
                .flat_map(|arguments| &arguments.items)
                .for_each(|argument| drop(self.infer(argument)));
        }
    }

    /// `unstated` is the type of a parameter that has neither an annotation nor a default.
    pub fn function(&mut self, function: &Function, unstated: &Ty) -> Ty {
        let (scope, returned) = (self.place.scope, std::mem::take(&mut self.returned));
        for parameter in &function.parameters.items {
            self.variable(&parameter.variable, unstated.clone());
            self.declare(&parameter.variable);
        }
        let stated = function.returns.as_ref().map(|returns| self.resolve(returns));
        function.body.iter().for_each(|body| self.block(body));
        self.place.scope = scope;
        let returned = std::mem::replace(&mut self.returned, returned);
        Ty::function(stated.unwrap_or_else(|| {
            if self.language == Language::TypeScript { Ty::union(returned) } else { Ty::Variant }
        }))
    }

    fn variable(&mut self, variable: &Variable, unstated: Ty) -> Ty {
        let value = variable.value.as_ref().map(|value| self.infer(value));
        let declared = variable
            .declared
            .as_ref()
            .filter(|declared| !matches!(declared.kind, TypeKind::OfValue));
        let ty = match (declared.map(|declared| self.resolve(declared)), value) {
            // `const Tool: GDScript = preload(…)` still names a class.
            (Some(Ty::Engine(_)), Some(class @ Ty::Meta(_))) if self.place.in_namespace => class,
            (Some(declared), _) => declared,
            (None, Some(Ty::Null | Ty::Void)) => Ty::Variant,
            (None, value) => value.unwrap_or(unstated),
        };
        self.facts
            .record(variable.id, Fact { ty: ty.clone(), place: self.place, ..Fact::default() });
        ty
    }

    fn declare(&mut self, variable: &Variable) {
        self.facts.locals.push(Local {
            name: variable.name.clone(),
            id: variable.id,
            previous: self.place.scope,
        });
        self.place.scope = self.facts.locals.len() as u32;
    }

    fn scoped(&mut self, analyze: impl FnOnce(&mut Self)) {
        let scope = self.place.scope;
        analyze(self);
        self.place.scope = scope;
    }

    fn block(&mut self, block: &Block) {
        self.scoped(|analyzer| {
            // A TypeScript lambda sees the variables of its block that are declared below it.
            let hoists = analyzer.language == Language::TypeScript;
            for statement in block.items.iter().filter(|_| hoists) {
                if let StatementKind::Variable(variable) | StatementKind::Constant(variable) =
                    &statement.kind
                {
                    analyzer.declare(variable);
                }
            }
            block.items.iter().for_each(|statement| analyzer.statement(statement));
        });
    }

    fn statement(&mut self, statement: &Statement) {
        self.annotations(&statement.annotations);
        match &statement.kind {
            StatementKind::Expression(value) => drop(self.infer(value)),
            StatementKind::Assign { target, value, .. } => {
                self.infer(target);
                self.infer(value);
            }
            StatementKind::Variable(variable) | StatementKind::Constant(variable) => {
                self.variable(variable, Ty::Variant);
                if self.language == Language::GdScript {
                    self.declare(variable);
                }
            }
            StatementKind::If(branches) => {
                for branch in branches {
                    branch.condition.iter().for_each(|condition| drop(self.infer(condition)));
                    self.block(&branch.body);
                }
            }
            StatementKind::While { condition, body } => {
                self.infer(condition);
                self.block(body);
            }
            StatementKind::For { variable, iterable, body } => self.scoped(|analyzer| {
                let iterable = analyzer.infer(iterable);
                analyzer.variable(variable, analyzer.program.element(&iterable));
                analyzer.declare(variable);
                analyzer.block(body);
            }),
            StatementKind::Loop(repeat) => self.scoped(|analyzer| {
                for setup in &repeat.setup {
                    analyzer.statement(setup);
                    if let StatementKind::Variable(variable) = &setup.kind {
                        analyzer.declare(variable);
                    }
                }
                repeat.condition.iter().for_each(|condition| drop(analyzer.infer(condition)));
                analyzer.block(&repeat.body);
                repeat.step.iter().for_each(|step| analyzer.statement(step));
            }),
            StatementKind::Match(choice) => {
                self.infer(&choice.subject);
                choice.arms.items.iter().for_each(|arm| self.scoped(|analyzer| analyzer.arm(arm)));
            }
            StatementKind::Return(value) => {
                let ty = value.as_ref().map_or(Ty::Null, |value| self.infer(value));
                self.returned.push(ty);
            }
            StatementKind::Scope(body) => self.block(body),
            StatementKind::Annotation(annotation) => {
                self.annotations(std::slice::from_ref(annotation))
            }
            _ => {}
        }
    }

    fn arm(&mut self, arm: &Arm) {
        self.annotations(&arm.annotations);
        arm.patterns.iter().for_each(|pattern| self.pattern(pattern));
        for binding in arm.bindings() {
            self.variable(binding, Ty::Variant);
            self.declare(binding);
        }
        arm.guard.iter().for_each(|guard| drop(self.infer(guard)));
        self.block(&arm.body);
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
