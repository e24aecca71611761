//! How variables and functions are typed.
//!
//! `var x = 1` and `var x := 1` behave differently, and TypeScript has one spelling for both. A
//! file's `// @gd.typed` says which it means, and each exception carries a marker.

use gdts_core_ir::rewrite::{self, Visitor};
use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Facts, Ty};

use crate::rules::inferred_types::{self, Assignments};
use crate::rules::{habits, types};
use crate::{Context, walk};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Variable,
    Constant,
    /// A field that `gd.getset` declares, which always has an annotation.
    Property,
    Rest,
    /// The variable of a `for`, a pattern or a setter, which takes no annotation.
    Bound,
}

/// Visits each variable with its kind.
fn each_variable(module: &mut Module, visit: impl FnMut(&mut Variable, Kind)) {
    struct Walk<Visit> {
        visit: Visit,
    }
    impl<Visit: FnMut(&mut Variable, Kind)> Visitor for Walk<Visit> {
        fn member(&mut self, member: &mut Member) {
            member.annotations.iter_mut().for_each(|annotation| self.annotation(annotation));
            match &mut member.kind {
                MemberKind::Constant(constant) => self.declare(constant, Kind::Constant),
                MemberKind::Field(field) if !field.accessors.items.is_empty() => {
                    self.declare(&mut field.variable, Kind::Property);
                    for accessor in &mut field.accessors.items {
                        if let AccessorBody::Inline(function) = &mut accessor.body {
                            // Only a setter that takes more than the getter gives has a type of its own.
                            let own = function
                                .parameters
                                .items
                                .iter_mut()
                                .map(|value| &mut value.variable);
                            for value in own.filter(|value| value.declared.is_some()) {
                                self.declare(value, Kind::Variable);
                            }
                            function.body.iter_mut().for_each(|body| self.block(body));
                        }
                    }
                }
                _ => rewrite::walk_member(self, member),
            }
        }
        fn function(&mut self, function: &mut Function) {
            for parameter in &mut function.parameters.items {
                self.declare(
                    &mut parameter.variable,
                    if parameter.is_rest { Kind::Rest } else { Kind::Variable },
                );
            }
            function.body.iter_mut().for_each(|body| self.block(body));
        }
        fn statement(&mut self, statement: &mut Statement) {
            match &mut statement.kind {
                StatementKind::Constant(constant) => self.declare(constant, Kind::Constant),
                StatementKind::For { variable, iterable, body } => {
                    self.expression(iterable);
                    self.declare(variable, Kind::Bound);
                    self.block(body);
                }
                _ => rewrite::walk_statement(self, statement),
            }
        }
        fn pattern(&mut self, _: &mut Pattern) {}
        fn variable(&mut self, variable: &mut Variable) {
            self.declare(variable, Kind::Variable);
        }
    }
    impl<Visit: FnMut(&mut Variable, Kind)> Walk<Visit> {
        fn declare(&mut self, variable: &mut Variable, kind: Kind) {
            rewrite::walk_variable(self, variable);
            (self.visit)(variable, kind);
        }
    }
    Walk { visit }.class(&mut module.class);
}

/// Whether TypeScript has no way to state that the function returns `void`, and no way not to.
fn hides_void(function: &Function) -> bool {
    function.is_constructor() || function.is_static_block()
}

/// The habits that leave the fewest exceptions.
pub fn habits(context: &Context, module: &mut Module) -> Habits {
    let (mut variables, mut constants, mut returns) = (0_i32, 0_i32, 0_i32);
    let vote = |is_for| if is_for { 1 } else { -1 };
    each_variable(module, |variable, kind| match (&variable.declared, &variable.value, kind) {
        (None, Some(_), Kind::Constant) => constants += vote(variable.is_inferred),
        (None, Some(value), Kind::Variable) if !matches!(value.kind, ExpressionKind::Null) => {
            variables += vote(variable.is_inferred)
        }
        _ => {}
    });
    walk::functions(module, |function| match &function.returns {
        Some(Type { kind: TypeKind::Void, .. })
            if hides_void(function) || function.body.as_ref().is_some_and(Block::awaits) =>
        {
            returns += 1
        }
        None if hides_void(function) => returns -= 1,
        _ => {}
    });
    // A tie goes with the rest, so that the directive needs no list.
    let is_typed =
        variables.max(constants).max(returns) > 0 && variables.min(constants).min(returns) >= 0;
    let is_modern = context.program.settings.is_modern;
    Habits {
        variables: is_typed || variables > 0,
        constants: is_typed || constants > 0,
        returns: is_typed || returns > 0,
        are_open: is_modern,
        names: is_modern && habits::names::is_habit(module),
        lua: is_modern && habits::tables::is_habit(context, module),
        ..Habits::default()
    }
}

fn habit(habits: Habits, kind: Kind) -> bool {
    match kind {
        Kind::Variable => habits.variables,
        Kind::Constant => habits.constants,
        Kind::Property | Kind::Rest | Kind::Bound => false,
    }
}

pub fn raise(context: &Context, module: &mut Module, assignments: &Assignments) {
    let habits = module.habits;
    each_variable(module, |variable, kind| {
        if variable.declared.is_some() || kind == Kind::Bound {
            return;
        }
        let habit = habit(habits, kind);
        let ty = &context.facts.get(variable.id).ty;
        let is_open =
            variable.value.as_ref().is_none_or(|value| matches!(value.kind, ExpressionKind::Null))
                || !assignments.all_fit(context.program, variable, ty)
                || ty.without_null().parts().len() > 1;
        let annotation = match kind {
            Kind::Constant => (habit && !variable.is_inferred).then_some(TypeKind::OfValue),
            Kind::Property => {
                let inferred =
                    variable.is_inferred.then(|| inferred_types::unstated(context, ty)).flatten();
                Some(inferred.map_or(TypeKind::Any, |written| written.kind))
            }
            _ => (!variable.is_inferred && (habit || is_open)).then_some(TypeKind::Any),
        };
        variable.is_inferred &= !habit;
        if let Some(value) =
            variable.value.as_mut().filter(|_| !matches!(annotation, Some(TypeKind::Any)))
        {
            widen_literal(context, value);
        }
        variable.declared = annotation.map(|kind| Type::new(kind, variable.span));
    });
    walk::statements(module, |statement| {
        if let StatementKind::For { variable, iterable, .. } = &mut statement.kind
            && variable.declared.is_none()
        {
            widen_literal(context, iterable);
        }
    });
    walk::functions(module, |function| raise_returns(function, habits));
}

fn raise_returns(function: &mut Function, habits: Habits) {
    function.is_async |= function.body.as_ref().is_some_and(Block::awaits);
    let span = function.span;
    let is_void = matches!(function.returns, Some(Type { kind: TypeKind::Void, .. }));
    if hides_void(function) {
        let kind = if is_void { TypeKind::Void } else { TypeKind::Any };
        function.returns = (is_void != habits.returns).then(|| Type::new(kind, span));
    } else if function.is_async {
        let result = if is_void && !habits.returns {
            Some(Type::named("Void", span))
        } else {
            function.returns.take()
        };
        function.returns =
            result.map(|result| Type::new(TypeKind::Promise(Box::new(result)), span));
    }
}

/// `tsc` gives a literal the narrowest type it can, while GDScript's hold anything.
fn widen_literal(context: &Context, value: &mut Expression) {
    let name = match &mut value.kind {
        ExpressionKind::Dictionary { entries, lua_style: false }
            if entries.items.iter().all(|entry| entry.key.as_string().is_some()) =>
        {
            "Dictionary"
        }
        ExpressionKind::Array(elements) => {
            let element =
                Ty::union(elements.items.iter().map(|element| context.facts.ty(element).clone()));
            if !elements.items.is_empty()
                && (element.is_numeric() || matches!(element, Ty::Value(_) | Ty::Variant))
            {
                return;
            }
            "Array"
        }
        ExpressionKind::Conditional { then, otherwise, .. } => {
            return [then, otherwise].into_iter().for_each(|branch| widen_literal(context, branch));
        }
        _ => return,
    };
    build::assert_type(value, Type::named(name, value.span).kind);
}

/// Whether the habit gives this variable `:=`. Godot refuses that where the value has no type.
fn is_inferred_by_habit(static_facts: &Facts, variable: &Variable, kind: Kind) -> bool {
    variable.value.as_ref().map(|value| static_facts.ty(value)).is_some_and(|ty| {
        kind == Kind::Constant || !ty.is_dynamic() && !matches!(ty, Ty::Null | Ty::Void)
    })
}

pub fn protect(context: &Context, module: &mut Module) {
    let habits = module.habits;
    if !habits.variables && !habits.constants {
        return;
    }
    let static_facts = &context.program.analyze_declarations_as_godot(context.file, module);
    each_variable(module, |variable, kind| {
        variable.is_inferred |= habit(habits, kind)
            && variable.declared.is_none()
            && !is_inferred_by_habit(static_facts, variable, kind);
        if habit(habits, kind)
            && is_needless_any(context, variable)
            && !is_inferred_by_habit(static_facts, variable, kind)
        {
            variable.declared = None;
        }
    });
}

/// Whether a `const` says `any` of a value that is `any` to `tsc` already. An operation may not be.
fn is_needless_any(context: &Context, variable: &Variable) -> bool {
    use ExpressionKind::{Call, Index, Member, Name};
    variable.is_const
        && matches!(variable.declared, Some(Type { kind: TypeKind::Any, .. }))
        && variable.value.as_ref().is_some_and(|value| {
            matches!(value.kind, Call { .. } | Index { .. } | Member { .. } | Name(_))
                && *context.facts.ty(value) == Ty::Variant
        })
}

/// Where a project asks for a type on every declaration, one that GDScript cannot say is `Variant`.
fn annotation(context: &mut Context, written: Type) -> Option<Type> {
    let is_stated =
        !matches!(written.kind, TypeKind::Any | TypeKind::Erased(_) | TypeKind::OfValue);
    let fallback = (is_stated && context.warns_of("untyped_declaration"))
        .then(|| Type::named("Variant", written.span));
    types::lower(context, written).or(fallback)
}

pub fn lower(context: &mut Context, module: &mut Module) {
    let habits = module.habits;
    each_variable(module, |variable, kind| {
        let written = variable.declared.take();
        variable.is_inferred |= written.is_none()
            && habit(habits, kind)
            && is_inferred_by_habit(context.static_facts(), variable, kind);
        variable.declared = written
            .filter(|_| !variable.is_inferred)
            .and_then(|written| annotation(context, written));
        if let (Kind::Rest, Some(TypeKind::Named { arguments, .. })) =
            (kind, variable.declared.as_mut().map(|declared| &mut declared.kind))
        {
            arguments.clear();
        }
    });
    walk::functions(module, |function| {
        let void = Some(Type::new(TypeKind::Void, function.span));
        let is_hidden = hides_void(function);
        function.returns = match function.returns.take() {
            None => void.filter(|_| is_hidden && habits.returns),
            Some(Type { kind: TypeKind::Void, .. }) => void,
            Some(written) if written.is_named("Void") => void,
            Some(Type { kind: TypeKind::Promise(result), .. }) => match result.kind {
                TypeKind::Void => void.filter(|_| habits.returns),
                _ if result.is_named("Void") => void,
                _ => annotation(context, *result),
            },
            Some(written) => annotation(context, written),
        };
    });
}
