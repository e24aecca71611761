//! GDCC converts nothing by itself, but to and from `Variant` and to a superclass.
//!
//! A value of another built-in type goes through the constructor. Anything else is cast to `Variant`,
//! which `hoisting` does with a variable. A literal is cast to the typed container that it goes into.

use gdts_core_ir::rewrite::{self, Visitor};
use gdts_core_ir::*;
use gdts_godot_api::{ApiType, MemberKind as EngineKind};
use gdts_project::Restriction;
use gdts_sema::{Facts, Ty};

use super::{Pass, constructors, spelling};
use crate::callees;
use gdts_rewrite::build;
use gdts_rewrite::effects;

struct Converter<'v, 'c, 'p, 'a> {
    pass: &'v mut Pass<'c, 'p, 'a>,
    facts: &'v Facts,
    returns: Ty,
}

pub fn convert(pass: &mut Pass, facts: &Facts, module: &mut Module) {
    Converter { pass, facts, returns: Ty::Variant }.class(&mut module.class);
}

fn is_literal(value: &Expression) -> bool {
    matches!(value.kind, ExpressionKind::Array(_) | ExpressionKind::Dictionary { .. })
}

fn has_element_types(ty: &Ty) -> bool {
    match ty {
        Ty::Array(element) => !element.is_dynamic(),
        Ty::Dictionary(types) => !types.iter().all(Ty::is_dynamic),
        _ => false,
    }
}

impl Converter<'_, '_, '_, '_> {
    fn fits(&self, value: &Ty, slot: &Ty) -> bool {
        let program = self.pass.program;
        match (value, slot) {
            _ if value.is_dynamic()
                || slot.is_dynamic()
                || matches!(value, Ty::Null | Ty::Void)
                || *slot == Ty::Void =>
            {
                true
            }
            (Ty::Array(value), Ty::Array(slot)) => {
                slot.is_dynamic() || !value.is_dynamic() && self.fits(value, slot)
            }
            (Ty::Dictionary(_), Ty::Dictionary(_)) => {
                !has_element_types(slot) || has_element_types(value)
            }
            (Ty::Meta(class), _) => {
                matches!(**class, Ty::Enum(_))
                    || program.inherits(&program.engine_type(ApiType::Named("GDScript")), slot)
            }
            _ => {
                value.built_in_name().is_some_and(|name| Some(name) == slot.built_in_name())
                    || program.inherits(value, slot)
            }
        }
    }

    fn fit(&mut self, value: &mut Expression, slot: &Ty) {
        let (ty, place) = (self.facts.ty(value), self.facts.place(value));
        let is_same_container = ty.built_in_name() == slot.built_in_name();
        if is_literal(value) && is_same_container && has_element_types(slot) {
            let written = spelling::written(self.pass.program, place.class, slot, value.span);
            self.entries(value, slot);
            if let Some(written) = written.filter(|_| self.pass.compilation.needs_statements(value))
            {
                value.wrap(|literal| build::cast(literal, written));
            }
        } else {
            self.convert(value, ty, slot);
        }
    }

    /// Each entry of a typed dictionary will be an assignment.
    fn entries(&mut self, literal: &mut Expression, ty: &Ty) {
        if let (ExpressionKind::Dictionary { entries, .. }, Ty::Dictionary(types)) =
            (&mut literal.kind, ty)
        {
            for Entry { key, value, .. } in &mut entries.items {
                self.fit(key, &types[0]);
                self.fit(value, &types[1]);
            }
        }
    }

    fn convert(&mut self, value: &mut Expression, ty: &Ty, slot: &Ty) {
        if self.fits(ty, slot) || !self.pass.forbids(Restriction::ImplicitConversion) {
            return;
        }
        let (span, target) =
            (value.span, slot.built_in_name().filter(|_| !has_element_types(slot)));
        let takes = |class: &gdts_godot_api::Class| {
            let mut constructors =
                class.members().iter().filter(|member| member.kind == EngineKind::Constructor);
            constructors.any(|member| {
                member
                    .parameters()
                    .map(|only| Some(only.declared))
                    .eq([ty.built_in_name().map(ApiType::Named)])
            })
        };
        match (&mut value.kind, target) {
            (ExpressionKind::Number { digits, is_float }, Some("float"))
                if digits.bytes().all(|digit| digit.is_ascii_digit()) =>
            {
                (*digits, *is_float) = (format!("{digits}.0").into(), true);
            }
            (ExpressionKind::Text { kind, multiline: false, .. }, Some("StringName")) => {
                *kind = TextKind::Name
            }
            (_, Some(name)) if self.pass.program.api.class(name).is_some_and(takes) => {
                value.wrap(|inner| build::call(name, vec![inner], span))
            }
            _ => value.wrap(|inner| build::cast(inner, Type::named("Variant", span))),
        }
    }

    fn body(&mut self, function: &mut Function, returns: Ty) {
        let outer = std::mem::replace(&mut self.returns, returns);
        rewrite::walk_function(self, function);
        self.returns = outer;
    }

    /// `count += 0.5` converts its result.
    fn compound(
        &mut self,
        target: &mut Expression,
        operator: &mut Option<BinaryOperator>,
        value: &mut Expression,
    ) {
        let (slot, Some(compound)) = (self.facts.ty(target), *operator) else { return };
        if is_literal(value) && slot.is_container() {
            return self.fit(value, slot);
        }
        let result = self.pass.program.binary_result(compound, slot, self.facts.ty(value));
        if slot.is_container()
            || self.fits(&result, slot)
            || !self.pass.forbids(Restriction::ImplicitConversion)
        {
            return;
        }
        // A name is read when the operator runs, as the target of `+=` is.
        let is_late = effects::is_read_late(self.pass.program, self.facts, target);
        if !is_late
            && [&*target, &*value]
                .into_iter()
                .any(|part| effects::has_effects(self.pass.program, self.facts, part))
        {
            return self.pass.report(target.span, "GDCC does not convert the result of this operator, and the target cannot be read twice", "store the operand in a variable first");
        }
        value.wrap(|operand| build::binary(target.clone(), compound, operand));
        self.convert(value, &result, slot);
        *operator = None;
    }
}

impl Visitor for Converter<'_, '_, '_, '_> {
    fn member(&mut self, member: &mut Member) {
        let MemberKind::Field(field) = &mut member.kind else {
            return rewrite::walk_member(self, member);
        };
        self.variable(&mut field.variable);
        for accessor in &mut field.accessors.items {
            if let AccessorBody::Inline(function) = &mut accessor.body {
                self.body(function, self.facts.get(field.variable.id).ty.clone());
            }
        }
    }

    fn function(&mut self, function: &mut Function) {
        let returns =
            function.returns.as_ref().map(|written| self.facts.get(written.id).ty.clone());
        self.body(function, returns.unwrap_or_default());
    }

    fn variable(&mut self, variable: &mut Variable) {
        rewrite::walk_variable(self, variable);
        if let (Some(declared), Some(value)) = (&variable.declared, &mut variable.value) {
            self.fit(value, &self.facts.get(declared.id).ty);
        }
    }

    fn statement(&mut self, statement: &mut Statement) {
        rewrite::walk_statement(self, statement);
        match &mut statement.kind {
            StatementKind::Assign { target, operator: None, value } => {
                self.fit(value, self.facts.ty(target))
            }
            StatementKind::Assign { target, operator, value } => {
                self.compound(target, operator, value)
            }
            StatementKind::Return(Some(value)) => self.fit(value, &self.returns.clone()),
            _ => {}
        }
    }

    fn expression(&mut self, expression: &mut Expression) {
        let slots = callees::parameters(self.pass.program, self.facts, expression);
        rewrite::walk_expression(self, expression);
        let facts = self.facts;
        match &mut expression.kind {
            ExpressionKind::Call { arguments, .. } => arguments
                .items
                .iter_mut()
                .zip(&slots)
                .for_each(|(argument, slot)| self.fit(argument, slot)),
            ExpressionKind::Super { arguments, .. } => arguments
                .items
                .iter_mut()
                .zip(&slots)
                .for_each(|(argument, slot)| self.fit(argument, slot)),
            ExpressionKind::Index { object, index } => match facts.ty(object) {
                Ty::Dictionary(types) => self.fit(index, &types[0]),
                Ty::Array(_) if facts.ty(index).is_numeric() => self.fit(index, &Ty::INT),
                _ => {}
            },
            ExpressionKind::Cast { value, target } => match &facts.get(target.id).ty {
                Ty::Value(name) if self.pass.forbids(Restriction::As) => {
                    let value = Expression { parenthesized: false, ..std::mem::take(&mut **value) };
                    let is_same = facts.ty(&value).built_in_name() == Some(name);
                    expression.kind = if is_same {
                        value
                    } else {
                        build::call(name, vec![value], expression.span)
                    }
                    .kind;
                }
                // The cast only claims the elements' type, which a variable of that type would check.
                ty if has_element_types(ty)
                    && !is_literal(value)
                    && self.pass.forbids(Restriction::As) =>
                {
                    let (kind, span) = (ty.built_in_name().unwrap_or_default(), expression.span);
                    value.wrap(|inner| build::call(kind, vec![inner], span));
                    **target = Type::named("Variant", span);
                }
                ty => self.entries(value, ty),
            },
            _ => {}
        }
        constructors::redirect(self.pass, facts, expression);
    }
}
