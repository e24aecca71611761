//! Makes raised code pass `tsc --strict`.
//!
//! GDScript leaves much unchecked that TypeScript checks. Each such place gets the narrowest escape
//! that does no harm where it was not needed, and lowering drops them all.

mod enum_values;
mod forward_references;
mod slots;
mod uses;

use gdts_core_ir::rewrite::{self, Visitor};
use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Symbol, Ty};

use crate::rules::constructors;
use crate::{Context, spelling};

struct Escapes<'c, 'p, 'a> {
    context: &'c Context<'p, 'a>,
    /// What the current function may return.
    returns: Ty,
    /// How many escapes have changed a type.
    changes: usize,
    may_downcast: bool,
}

/// Returns whether the member's types have changed, so that it needs a new analysis.
pub fn protect(context: &Context, member: &mut Member, may_downcast: bool) -> bool {
    let mut escapes = Escapes { context, returns: Ty::Variant, changes: 0, may_downcast };
    escapes.member(member);
    escapes.changes > 0
}

/// Takes out the escapes that are more than an assertion.
pub fn lower(context: &Context, module: &mut Module) {
    forward_references::lower(context, module);
    enum_values::lower(module);
}

impl<'p> Escapes<'_, 'p, '_> {
    fn ty(&self, expression: &Expression) -> &'p Ty {
        self.context.facts.ty(expression)
    }

    fn assert(&mut self, expression: &mut Expression, kind: TypeKind) {
        self.changes += 1;
        build::assert_type(expression, kind);
    }

    fn loosen(&mut self, expression: &mut Expression) {
        self.assert(expression, TypeKind::Any);
    }

    fn coerce(&mut self, expression: &mut Expression, target: &Ty) {
        let (program, ty) = (self.context.program, self.ty(expression));
        // To the modern typings a packed array is an array, so `as` can say that Godot converts it.
        let is_assertable = match (ty, target) {
            (Ty::Array(held), _) if target.is_packed() => {
                !matches!(&expression.kind, ExpressionKind::Array(items) if items.items.is_empty())
                    && program.fits(held, &program.element(target))
            }
            _ => ty.is_packed() && matches!(target, Ty::Array(_)),
        };
        if let Some(name) =
            target.built_in_name().filter(|_| is_assertable && program.settings.is_modern)
        {
            return self.assert(expression, Type::named(name, expression.span).kind);
        }
        let target = spelling::spell(self.context, target)
            .or_else(|| spelling::spell(self.context, &Ty::array(Ty::Variant)));
        self.assert(
            expression,
            target.map_or(TypeKind::Any, |target| TypeKind::Coerced(Box::new(target))),
        );
    }

    fn assert_present(&mut self, expression: &mut Expression) {
        self.changes += 1;
        expression.wrap(|inner| inner.asserted(None));
    }

    fn body(&mut self, function: &mut Function, returns: Ty) {
        let outer = std::mem::replace(&mut self.returns, returns);
        rewrite::walk_function(self, function);
        self.returns = outer;
    }

    fn assignment(
        &mut self,
        target: &mut Expression,
        operator: Option<BinaryOperator>,
        value: &mut Expression,
    ) {
        let (program, facts) = (self.context.program, self.context.facts);
        let slot = match facts.symbol(target) {
            Symbol::Engine(owner, property) if owner.is_value => {
                let types = [property.result].into_iter().chain(program.api.twin(property.result));
                Ty::union(types.map(|one| program.engine_type(one)))
            }
            Symbol::Engine(_, property) => program.accepted(&Ty::Variant, property.result),
            Symbol::External => Ty::Variant,
            _ => self.ty(target).clone(),
        };
        let has_no_setter = matches!(facts.symbol(target), Symbol::Member(member) if matches!(
            program.member(member).node.map(|node| &node.kind),
            Some(MemberKind::Field(field)) if field.has_native_accessors() && !field.accessors.items.iter().any(|accessor| accessor.is_setter)
        ));
        let is_read_only =
            matches!(facts.symbol(target), Symbol::Engine(_, property) if property.is_read_only());
        if let (true, ExpressionKind::Member { object, .. }) = (is_read_only, &mut target.kind) {
            return self.loosen(object);
        }
        match operator {
            _ if has_no_setter => self.loosen(target),
            None => self.fit(value, &slot),
            Some(operator)
                if operator.helper().is_none()
                    && self.ty(target).is_numeric()
                    && self.ty(value).is_numeric() =>
            {
                [target, value].into_iter().for_each(|part| self.whole_number(part));
            }
            Some(operator) => {
                let result = program.binary_result(operator, self.ty(target), self.ty(value));
                if !self.accepts(operator, self.ty(target), self.ty(value))
                    || !program.fits(&result, &slot)
                {
                    self.loosen(value);
                }
                if self.ty(target).is_composite() || self.ty(target).is_container() {
                    self.tighten(value);
                }
            }
        }
    }
}

impl Visitor for Escapes<'_, '_, '_> {
    fn member(&mut self, member: &mut Member) {
        let MemberKind::Field(field) = &mut member.kind else {
            rewrite::walk_member(self, member);
            self.changes += enum_values::protect(member);
            return;
        };
        member.annotations.iter_mut().for_each(|annotation| self.annotation(annotation));
        self.variable(&mut field.variable);
        for accessor in &mut field.accessors.items {
            if let AccessorBody::Inline(function) = &mut accessor.body {
                let ty = &self.context.facts.get(field.variable.id).ty;
                self.body(function, if accessor.is_setter { Ty::Variant } else { ty.clone() });
            }
        }
    }

    fn function(&mut self, function: &mut Function) {
        let stated =
            function.returns.as_ref().map(|returns| &self.context.facts.get(returns.id).ty);
        let returns = match stated {
            Some(Ty::Promise(result)) => (**result).clone(),
            _ => stated.cloned().unwrap_or_default(),
        };
        self.body(function, returns);
        constructors::protect(self.context, function);
    }

    fn variable(&mut self, variable: &mut Variable) {
        rewrite::walk_variable(self, variable);
        let Some(value) = &mut variable.value else { return };
        match &variable.declared {
            Some(declared) if !matches!(declared.kind, TypeKind::OfValue) => {
                self.fit(value, &self.context.facts.get(declared.id).ty)
            }
            _ if matches!(self.ty(value), Ty::Void | Ty::Null | Ty::Never) => self.loosen(value),
            // The type of `this` is narrower than the class.
            _ if value.is_this() => {
                let own = spelling::spell(self.context, self.ty(value));
                own.into_iter().for_each(|own| self.assert(value, own.kind));
            }
            _ => self.tighten(value),
        }
    }

    fn statement(&mut self, statement: &mut Statement) {
        rewrite::walk_statement(self, statement);
        match &mut statement.kind {
            StatementKind::Assign { target, operator, value } => {
                self.assignment(target, *operator, value)
            }
            StatementKind::Return(Some(value)) if self.returns != Ty::Void => {
                self.fit(value, &self.returns.clone())
            }
            StatementKind::Return(Some(value))
                if !self.context.program.fits(self.ty(value), &Ty::Void) =>
            {
                self.loosen(value)
            }
            StatementKind::Return(None)
                if self.returns != Ty::Void && !self.returns.is_dynamic() =>
            {
                statement.kind = StatementKind::Return(Some(
                    Expression::name("undefined", statement.span).asserted(None),
                ));
            }
            StatementKind::If(branches) => branches
                .iter_mut()
                .flat_map(|branch| &mut branch.condition)
                .for_each(|condition| self.condition(condition)),
            StatementKind::While { condition, .. } => self.condition(condition),
            StatementKind::For { variable, iterable, .. } if variable.declared.is_none() => {
                self.usable(iterable);
            }
            _ => {}
        }
    }

    fn expression(&mut self, expression: &mut Expression) {
        rewrite::walk_expression(self, expression);
        self.uses(expression);
        forward_references::protect(self.context, expression);
    }
}
