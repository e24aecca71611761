//! Walks a tree's classes, members and functions.

use std::sync::Arc;

use gdts_core_ir::*;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::evolving::Evolving;
use crate::flow::Flow;
use crate::statements::{is_bare_literal, is_untyped};
use crate::{
    ClassId, Details, Fact, Facts, FileId, Language, Place, Program, Signature, Symbol, Ty,
};

/// Whose knowledge an analysis has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum View {
    Tsc,
    /// See `engine_view`.
    Godot,
    /// The same, but statements are passed over where they can be.
    GodotDeclarations,
    /// See `names_view`.
    Names,
}

pub(crate) struct Analyzer<'p, 'a> {
    pub program: &'p Program<'a>,
    pub language: Language,
    pub view: View,
    pub facts: Facts,
    pub place: Place,
    /// The types of the `return` values met so far in the current function.
    pub returned: Vec<Ty>,
    pub flow: Flow,
    /// The local constants met so far.
    pub constants: FxHashSet<NodeId>,
    /// The locals that hold the result of a test.
    pub stored_tests: FxHashMap<NodeId, crate::constants::StoredTest>,
    /// The aliases being resolved, with their type arguments.
    pub unfolding: Vec<(&'a Alias, Vec<Ty>)>,
    /// How many have been, for the outermost of them.
    pub unfoldings: usize,
    /// What the current function says that it returns.
    pub returns: Ty,
    /// What the lambda that is entered next is given is unchecked.
    pub passes_unchecked: bool,
    pub evolving: Evolving,
    /// The values of the enum being read.
    pub enumerators: FxHashSet<Name>,
}

impl Program<'_> {
    /// Those of the file's own tree.
    pub fn facts(&self, file: FileId) -> Facts {
        self.analyze(file, self.file(file).module, self.file(file).language)
    }

    /// `module` is the file's own tree, or a numbered rewrite of it in either language.
    pub fn analyze(&self, file: FileId, module: &Module, language: Language) -> Facts {
        Analyzer::new(self, self.file_class(file), language).module(module)
    }

    /// Numbers some members of a TypeScript tree anew after a change, and adds their facts.
    pub fn reanalyze(
        &self,
        file: FileId,
        module: &mut Module,
        positions: &[usize],
        facts: &mut Facts,
    ) {
        let class = self.file_class(file);
        let mut analyzer = Analyzer {
            facts: std::mem::take(facts),
            ..Analyzer::new(self, class, Language::TypeScript)
        };
        for position in positions {
            module.renumber_member(*position);
            analyzer.member(class, &module.class.members.items[*position]);
        }
        *facts = analyzer.facts;
    }
}

impl<'p, 'a> Analyzer<'p, 'a> {
    pub fn module(mut self, module: &Module) -> Facts {
        self.facts.cover(module.last_id);
        self.annotations(&module.class.annotations);
        self.class(self.place.class, &module.class);
        self.facts
    }

    pub fn new(program: &'p Program<'a>, class: ClassId, language: Language) -> Self {
        let place = Place { class, is_static: true, ..Place::default() };
        let (facts, returned, flow, constants, unfolding, enumerators) = Default::default();
        Self {
            program,
            language,
            view: View::Tsc,
            facts,
            place,
            returned,
            flow,
            constants,
            stored_tests: FxHashMap::default(),
            unfolding,
            unfoldings: 0,
            returns: Ty::Variant,
            passes_unchecked: false,
            evolving: Evolving::default(),
            enumerators,
        }
    }

    pub fn sees_as_godot(&self) -> bool {
        matches!(self.view, View::Godot | View::GodotDeclarations)
    }

    /// Not the opposite of `sees_as_godot`: `tsc` sees no GDScript, in any view.
    pub fn sees_as_tsc(&self) -> bool {
        self.language == Language::TypeScript && !self.sees_as_godot()
    }

    /// The type of a member, from as little of it as will tell.
    pub fn declared_member(mut self, member: &Member) -> Ty {
        self.enter(self.place.class, member);
        match &member.kind {
            MemberKind::Field(field) if self.is_typed_by_getter(field) => {
                let getter = field.accessors.items.iter().find(|accessor| !accessor.is_setter);
                let Some(Accessor { body: AccessorBody::Inline(getter), .. }) = getter else {
                    return Ty::Variant;
                };
                self.place.in_accessor = true;
                let function = self.until_settled(|analyzer| analyzer.function(getter, &[]));
                function.signature().map(|signature| signature.returns.clone()).unwrap_or_default()
            }
            MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) => {
                let declared = variable.declared.as_ref().filter(|declared| {
                    !matches!(declared.kind, TypeKind::OfValue) && !variable.is_inferred
                });
                // A constant of an engine class may still name a script's class; see `variable`.
                let stated = declared
                    .map(|declared| self.annotation(declared))
                    .filter(|ty| !(member.is_in_namespace() && matches!(ty, Ty::Engine(_))));
                stated.unwrap_or_else(|| self.member_variable(variable))
            }
            MemberKind::Function(function) => {
                let needs_body = self.sees_as_tsc()
                    && function.returns.is_none()
                    && function.body.as_ref().is_some_and(Block::returns_value);
                self.until_settled(|analyzer| analyzer.signature(function, &[], needs_body))
            }
            MemberKind::Signal { parameters, .. } => self.signal(parameters.as_ref()),
            _ => Ty::Variant,
        }
    }

    /// Its value may hold a lambda, which has locals.
    fn member_variable(&mut self, variable: &Variable) -> Ty {
        self.until_settled(|analyzer| analyzer.variable(variable, Ty::Variant))
    }

    fn is_typed_by_getter(&self, field: &Field) -> bool {
        self.sees_as_tsc() && field.variable.declared.is_none() && field.has_native_accessors()
    }

    fn annotation(&mut self, written: &Type) -> Ty {
        let ty = self.resolve(written);
        if self.sees_as_godot() { self.static_annotation(written, ty) } else { ty }
    }

    pub fn record(&mut self, id: NodeId, symbol: Symbol, ty: Ty, is_callee: bool) {
        self.facts
            .record(id, Fact { ty, symbol, place: self.place, is_callee, is_unchecked: false });
    }

    fn signal(&mut self, parameters: Option<&List<Parameter>>) -> Ty {
        let parameters = parameters.iter().flat_map(|parameters| &parameters.items);
        Ty::Signal(
            parameters.map(|parameter| self.variable(&parameter.variable, Ty::Variant)).collect(),
        )
    }

    fn enter(&mut self, class: ClassId, node: &Member) {
        let member = node.name().and_then(|name| self.program.own_member(class, name));
        let info = member.map(|member| self.program.member(member));
        self.place = Place {
            class,
            member,
            is_static: !info.is_some_and(|info| info.role.needs_instance()),
            in_namespace: node.is_in_namespace(),

            ..Place::default()
        };
    }

    fn class(&mut self, id: ClassId, class: &Class) {
        class.members.items.iter().for_each(|member| self.member(id, member));
    }

    fn member(&mut self, id: ClassId, member: &Member) {
        self.enter(id, member);
        let is_static = std::mem::replace(&mut self.place.is_static, true);
        self.annotations(&member.annotations);
        self.place.is_static = is_static;
        match &member.kind {
            MemberKind::Field(field) => {
                let ty = self.member_variable(&field.variable);
                self.place.in_accessor = true;
                for accessor in &field.accessors.items {
                    if let AccessorBody::Inline(function) = &accessor.body {
                        self.until_settled(|analyzer| {
                            analyzer.function(function, std::slice::from_ref(&ty))
                        });
                    }
                }
            }
            MemberKind::Constant(variable) => drop(self.member_variable(variable)),
            MemberKind::Function(function) => {
                drop(self.until_settled(|analyzer| analyzer.function(function, &[])))
            }
            MemberKind::Signal { parameters, .. } => drop(self.signal(parameters.as_ref())),
            MemberKind::Enum { enumerators, .. } => {
                for enumerator in &enumerators.items {
                    enumerator.value.iter().for_each(|value| drop(self.infer(value)));
                    self.enumerators.insert(enumerator.name.clone());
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

    pub fn annotations(&mut self, annotations: &[Annotation]) {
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

    /// `unstated` are the types for parameters that have neither an annotation nor a default.
    pub fn function(&mut self, function: &Function, unstated: &[Ty]) -> Ty {
        self.signature(function, unstated, true)
    }

    fn signature(&mut self, function: &Function, unstated: &[Ty], enters_body: bool) -> Ty {
        let inside = self.flow_into_function();
        let (scope, returned, flow) = (
            self.place.scope,
            std::mem::take(&mut self.returned),
            std::mem::replace(&mut self.flow, inside),
        );
        let is_given_unchecked = std::mem::take(&mut self.passes_unchecked);
        let mut signature = Signature::default();
        let mut details =
            Details { type_parameters: function.type_parameters.clone(), ..Details::default() };
        for (position, Parameter { variable, is_rest, .. }) in
            function.parameters.items.iter().enumerate()
        {
            let ty = self.bind(
                variable,
                unstated
                    .get(position)
                    .filter(|_| !self.sees_as_godot() || self.place.lambdas == 0)
                    .cloned()
                    .unwrap_or_default(),
            );
            // Nothing converts an `int` that a lambda is given where only its place says `float`.
            let is_loose = self.place.lambdas > 0
                && ty == Ty::FLOAT
                && variable.value.is_none()
                && self.language == Language::TypeScript;
            if (is_given_unchecked || is_loose) && variable.declared.is_none() {
                self.facts.mark_unchecked(variable.id);
            }
            if let Ty::Array(element) = &ty
                && *is_rest
                && ty.has_element_type() | matches!(**element, Ty::Parameter(..))
            {
                details.rest = Some((**element).clone());
                self.facts.mark_unchecked(variable.id);
            }
            signature.is_variadic = *is_rest;
            signature.required += usize::from(!is_rest && variable.value.is_none());
            signature.parameters.extend((!is_rest).then_some(ty));
        }
        let stated = function.returns.as_ref().map(|returns| self.annotation(returns));
        if let Some(TypeKind::Predicate(name, tested)) =
            function.returns.as_ref().map(|returns| &returns.kind)
        {
            let position = function
                .parameters
                .items
                .iter()
                .position(|parameter| parameter.variable.name == *name);
            details.predicate = position.map(|position| (position, self.resolve(tested)));
        }
        signature.details = (details != Details::default()).then(|| Arc::new(details));
        let outer = std::mem::replace(
            &mut self.returns,
            stated.as_ref().map(Ty::awaited).unwrap_or_default(),
        );
        function.body.iter().filter(|_| enters_body).for_each(|body| self.block(body));
        self.returns = outer;
        (self.place.scope, self.flow) = (scope, flow);
        let returned = std::mem::replace(&mut self.returned, returned);
        signature.returns = stated.unwrap_or_else(|| {
            let result = if returned.is_empty() { Ty::Void } else { Ty::union(returned) };
            match self.language {
                _ if self.sees_as_godot() => Ty::Variant,
                Language::GdScript => Ty::Variant,
                Language::TypeScript if function.is_async => Ty::Promise(Arc::new(result)),
                Language::TypeScript => result,
            }
        });
        Ty::Function(Arc::new(signature))
    }

    /// The temporary of `a.b ||= c` is given `c` too, so it takes all that `a.b` does, however that
    /// has been narrowed.
    fn type_of_copied_place(&mut self, variable: &Variable) -> Option<Ty> {
        let is_temporary = names::untagged(&variable.name).is_some() && !self.sees_as_godot();
        let place = variable.value.as_ref().filter(|value| is_temporary && value.is_lenient)?;
        // Only such a one is ever narrowed, and no other may be inferred twice.
        let is_path = !each::any(place, |part| {
            matches!(
                part.kind,
                ExpressionKind::Call { .. }
                    | ExpressionKind::Sequence(_)
                    | ExpressionKind::Lambda(_)
            )
        });
        is_path.then(|| self.infer_target(place))?;
        Some(self.facts.exact(place.id).clone()).filter(|whole| matches!(whole, Ty::Union(_)))
    }

    pub fn variable(&mut self, variable: &Variable, unstated: Ty) -> Ty {
        let written = variable.declared.as_ref().filter(|declared| {
            !(matches!(declared.kind, TypeKind::OfValue)
                || self.sees_as_godot() && variable.is_inferred)
        });
        let declared = written.map(|written| self.annotation(written));
        let of_place = self.type_of_copied_place(variable);
        let value = variable
            .value
            .as_ref()
            .filter(|value| !self.passes_over(written, value))
            .map(|value| self.infer_for(value, declared.as_ref().unwrap_or(&Ty::Variant)));
        value.iter().for_each(|given| self.evolving.note_text(variable.id, given));
        let narrowed = value.as_ref().map_or(&[][..], Ty::parts);
        let of_place =
            of_place.filter(|whole| narrowed.iter().all(|part| whole.parts().contains(part)));
        let value = of_place.or(value);
        let ty = match (declared.or_else(|| self.evolving.ty(variable)), value) {
            // `const Tool: GDScript = preload(…)` still names a class.
            (Some(Ty::Engine(_)), Some(class @ Ty::Meta(_))) if self.place.in_namespace => class,
            (Some(declared), _) => declared,
            (None, Some(Ty::Null | Ty::Void)) => Ty::Variant,
            (None, Some(_)) if self.sees_as_godot() && !self.keeps_type(variable) => Ty::Variant,
            (None, value) => value.unwrap_or(unstated),
        };
        let is_loose = [Ty::FLOAT, Ty::INT].contains(&ty)
            && is_untyped(variable, self.program.file_of(self.place.class).module);
        if is_loose || is_bare_literal(variable) {
            self.facts.loose_numbers.insert(variable.id);
        }
        self.facts
            .record(variable.id, Fact { ty: ty.clone(), place: self.place, ..Fact::default() });
        if variable.value.as_ref().is_some_and(|value| self.facts.may_be_missing(value)) {
            self.facts.looked_up.insert(variable.id);
        }
        if self.holds_unchecked(variable) {
            self.facts.mark_unchecked(variable.id);
        }
        ty
    }
}
