//! Values that are read from, called, tested or computed with.

use gdts_core_ir::*;
use gdts_sema::{Fact, Role, Symbol, Ty};

use super::Escapes;
use crate::rules::references::path_symbols;
use crate::spelling;

impl Escapes<'_, '_, '_> {
    /// Makes a value fit to have its members used. Returns whether it still has its type.
    pub fn usable(&mut self, object: &mut Expression) -> bool {
        let ty = self.ty(object);
        self.tighten(object);
        if matches!(ty, Ty::Never | Ty::Null | Ty::Void | Ty::Promise(_)) {
            self.loosen(object);
            return false;
        }
        if ty.is_nullable() {
            self.assert_present(object);
        }
        !ty.is_dynamic()
    }

    pub fn condition(&mut self, condition: &mut Expression) {
        // `tsc` takes a test of any of these for a forgotten call or `await`.
        let is_suspect = matches!(
            self.ty(condition),
            Ty::Void
                | Ty::Promise(_)
                | Ty::Function(_)
                | Ty::Signal(_)
                | Ty::Value("Callable" | "Signal")
        );
        if is_suspect {
            self.coerce(condition, &Ty::BOOL);
        } else {
            self.tested(condition);
        }
    }

    /// `tsc` refuses to test `void`, or a literal that is always true or always false.
    fn tested(&mut self, value: &mut Expression) {
        use ExpressionKind::{Array, Dictionary, Lambda, Null, Number, Text};
        let is_literal = matches!(
            value.kind,
            Null | Number { .. }
                | Text { kind: TextKind::String, .. }
                | Array(_)
                | Dictionary { .. }
                | Lambda(_)
        );
        if is_literal || *self.ty(value) == Ty::Void {
            self.coerce(value, &Ty::BOOL);
        }
    }

    pub fn uses(&mut self, expression: &mut Expression) {
        let (program, facts) = (self.context.program, self.context.facts);
        let (fact, parent) = (facts.get(expression.id), facts.parent_function(expression));
        let is_logical = expression.is_logical();
        match &mut expression.kind {
            ExpressionKind::Member { object, name, .. }
                if name == "new"
                    && self
                        .script_type(facts.symbol(object))
                        .is_some_and(|ty| !ty.is_named("GDScript")) =>
            {
                self.assert(object, Type::named("GDScript", object.span).kind)
            }
            ExpressionKind::Cast { target, .. } => {
                expression.needs_long_form = self.is_only_a_script(target)
            }
            ExpressionKind::Test { target, spelling, .. } if self.is_only_a_script(target) => {
                (*spelling, expression.needs_long_form) = (Spelling::Helper, true)
            }
            ExpressionKind::Member { object, name, .. } => {
                if self.lacks(object, name, fact) {
                    let subclass = self.downcast(object, name, fact);
                    self.assert(object, subclass.unwrap_or(TypeKind::Any));
                } else {
                    self.usable(object);
                }
            }
            ExpressionKind::Index { object, index }
                if !matches!(fact.symbol, Symbol::Member(_)) =>
            {
                self.index(object, index)
            }
            ExpressionKind::Call { callee, arguments } => self.call(callee, &mut arguments.items),
            ExpressionKind::Super { arguments, .. } => parent
                .signature()
                .into_iter()
                .for_each(|signature| self.arguments(signature, &mut arguments.items)),
            ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } => {
                self.tested(operand)
            }
            ExpressionKind::Conditional { condition, .. } => self.condition(condition),
            ExpressionKind::Binary { left, right, .. } if is_logical => {
                [left, right].into_iter().for_each(|part| self.condition(part))
            }
            ExpressionKind::Binary { operator, left, right, .. } => {
                let types = [self.ty(left), self.ty(right)];
                if types.iter().any(|ty| !ty.is_dynamic() && !ty.is_numeric()) {
                    [&mut *left, &mut *right].into_iter().for_each(|part| self.tighten(part));
                }
                if operator.helper().is_none() && !operator.yields_bool() {
                    [&mut *left, &mut *right].into_iter().for_each(|part| self.whole_number(part));
                }
                if !self.accepts(*operator, types[0], types[1]) {
                    let is_odd = |part: &&mut Box<Expression>| !self.ty(part).is_numeric();
                    let odd: Vec<_> = [left, right].into_iter().filter(is_odd).collect();
                    odd.into_iter().for_each(|part| self.loosen(part));
                }
            }
            ExpressionKind::Array(items) => {
                items.items.iter_mut().for_each(|item| self.tighten(item))
            }
            ExpressionKind::Dictionary { entries, lua_style: false } => {
                // Such a key would hide the method, so that the literal would be no `Dictionary`.
                for Entry { key, .. } in &mut entries.items {
                    key.needs_long_form |= key.as_string().is_some_and(|name| {
                        program.access(&Ty::dictionary(), name, true).0 != Symbol::Unresolved
                    });
                }
            }
            _ => {}
        }
    }

    /// `const Tool: Script = preload(…)` names a class to Godot. To `tsc` it has only this type.
    fn script_type(&self, constant: Symbol) -> Option<&Type> {
        let (program, Symbol::Member(constant)) = (self.context.program, constant) else {
            return None;
        };
        let declared = program.member(constant).variable()?.declared.as_ref()?;
        let is_class = matches!(program.member_type(constant), Ty::Meta(_));
        (is_class && matches!(declared.kind, TypeKind::Named { .. })).then_some(declared)
    }

    fn hides_class(&self, object: &Expression) -> bool {
        self.script_type(self.context.facts.symbol(object)).is_some()
    }

    /// Whether the target of a cast or a test is such a constant, so that the type must be stated.
    fn is_only_a_script(&self, target: &Type) -> bool {
        let TypeKind::Named { path, .. } = &target.kind else { return false };
        let root = self.context.facts.get(target.id).symbol;
        path_symbols(self.context.program, root, path)
            .pop()
            .is_some_and(|last| self.script_type(last).is_some())
    }

    /// The subclasses that an object must be of, for it to have a member that its own class lacks.
    fn downcast(&self, object: &Expression, name: &str, member: &Fact) -> Option<TypeKind> {
        let (program, base) = (self.context.program, self.ty(object).without_null());
        // Other files have already seen the type of a field, so it must not become more exact.
        let is_in_body = member
            .place
            .member
            .is_some_and(|own| matches!(program.member(own).role, Role::Method { .. }));
        if !self.may_downcast
            || !is_in_body
            || object.is_this()
            || !matches!(base, Ty::Engine(_) | Ty::Script(_))
        {
            return None;
        }
        // Only whether there are more than two counts.
        let subclasses: Vec<_> = program.each_subclass_with(base, name).take(3).collect();
        let found: Vec<_> =
            subclasses.iter().map(|class| program.access(class, name, member.is_callee)).collect();
        let is_plain = |(symbol, ty): &(Symbol, Ty)| {
            let is_renamed = matches!(symbol, Symbol::Member(own) if program.typescript_member_name(*own) != name);
            *ty == found[0].1 && ty.signature().is_some() == member.is_callee && !is_renamed
        };
        // A longer list would say less to a reader than `any` does.
        if !(1..=2).contains(&found.len()) || !found.iter().all(is_plain) {
            return None;
        }
        let mut parts = subclasses
            .iter()
            .map(|class| spelling::spell(self.context, class))
            .collect::<Option<Vec<_>>>()?;
        Some(if parts.len() == 1 { parts.pop()?.kind } else { TypeKind::Union(parts) })
    }

    /// Whether `tsc` would not find the member.
    fn lacks(&self, object: &Expression, name: &str, member: &Fact) -> bool {
        let program = self.context.program;
        match (self.ty(object).without_null(), member.symbol) {
            (Ty::Null | Ty::Void | Ty::Promise(_), _) => false,
            (owner, _) if owner.is_dynamic() || member.ty == Ty::Foreign => false,
            (Ty::Meta(_), _) if name == "new" => false,
            (Ty::Meta(_), _) if self.hides_class(object) => true,
            (Ty::Dictionary(_), symbol) => {
                (symbol == Symbol::Unresolved) == member.is_callee
                    && !(member.is_callee && member.ty.is_dynamic())
            }
            (_, Symbol::Unresolved) => true,
            (_, Symbol::Member(own))
                if program.member(own).function().is_some_and(Function::is_static_block) =>
            {
                true
            }
            (Ty::Meta(class), Symbol::Engine(owner, _)) if class.is_object() => {
                let script = program.engine_type(gdts_godot_api::ApiType::Named("GDScript"));
                program.needs_instance(member.symbol)
                    && !program.inherits(&script, &Ty::Engine(owner))
            }
            (Ty::Meta(class), symbol) => {
                !matches!(*class, Ty::Enum(_)) && program.needs_instance(symbol)
            }
            _ => false,
        }
    }

    fn index(&mut self, object: &mut Expression, index: &mut Expression) {
        let (owner, key) = (self.ty(object).without_null(), self.ty(index));
        let is_key = key.is_numeric() || key.is_text() || key.is_dynamic() && *key != Ty::Never;
        let has_positions = |part: &Ty| {
            matches!(part, Ty::Array(_))
                || matches!(part, Ty::Value(name) if !self.context.program.indexed_value(name).is_dynamic())
        };
        match &owner {
            Ty::Dictionary(_) => {
                let is_method =
                    |name| self.context.program.access(&owner, name, true).0 != Symbol::Unresolved;
                if self.context.facts.texts(index).any(is_method) {
                    self.assert(index, Type::named("String", index.span).kind);
                }
            }
            _ if owner.is_dynamic()
                || owner.parts().iter().all(has_positions) && !key.is_text() => {}
            Ty::Null | Ty::Void | Ty::Promise(_) | Ty::Structure(_) => {}
            _ => self.loosen(object),
        }
        if !matches!(object.kind, ExpressionKind::Assertion { target: Some(_), .. }) {
            self.usable(object);
        }
        if !is_key {
            self.loosen(index);
        }
    }

    fn call(&mut self, callee: &mut Expression, arguments: &mut [Expression]) {
        let (program, facts) = (self.context.program, self.context.facts);
        let signature = self.ty(callee).signature();
        let is_wrong = signature.is_some_and(|signature| !signature.takes(arguments.len()))
            || self.ty(callee).parts().len() > 1;
        match (facts.symbol(callee), &mut callee.kind) {
            (Symbol::EngineClass(class), _) => return self.construction(class, arguments),
            (_, ExpressionKind::Member { object, name, .. }) if name == "new" => {
                let is_abstract = matches!(self.ty(object), Ty::Meta(class) if matches!(**class, Ty::Script(class) if program.class(class).node.is_abstract));
                callee.needs_long_form = is_wrong
                    || is_abstract
                    || self.hides_class(object)
                    || !matches!(self.ty(object), Ty::Meta(_) | Ty::Foreign);
            }
            (_, ExpressionKind::Member { object, .. }) if is_wrong => return self.loosen(object),
            _ => {}
        }
        signature.into_iter().for_each(|signature| self.arguments(signature, arguments));
    }

    /// An untyped variable that started as a `float` may hold an `int` by now.
    pub fn whole_number(&mut self, operand: &mut Expression) {
        if self.ty(operand).is_numeric() && !self.ty(operand).is_integer() {
            self.assert(operand, Type::named("int", operand.span).kind);
        }
    }

    /// Whether the operator or its helper takes these operands.
    pub fn accepts(&self, operator: BinaryOperator, left: &Ty, right: &Ty) -> bool {
        use BinaryOperator::{Equal, In, NotEqual, Remainder};
        let is_number = |ty: &Ty| ty.is_numeric() || ty.is_dynamic();
        let name = |ty: &Ty| {
            if ty.is_text() {
                Some("String")
            } else if ty.is_numeric() {
                Some("int")
            } else {
                ty.built_in_name()
            }
        };
        let in_table = || {
            self.context.program.api.class(name(left)?)?.operator(operator.symbol(), name(right)?)
        };
        match operator {
            Equal | NotEqual | In => true,
            _ if operator.helper().is_none() => is_number(left) && is_number(right),
            Remainder if left.is_text() => true,
            _ => left.is_dynamic() || right.is_dynamic() || in_table().is_some(),
        }
    }
}
