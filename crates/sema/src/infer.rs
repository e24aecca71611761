//! The types of expressions.

use std::sync::Arc;

use gdts_core_ir::*;
use gdts_godot_api::ApiType;

use crate::body::{Analyzer, View};
use crate::{Language, Program, Signature, Structure, Symbol, Ty};

impl Analyzer<'_, '_> {
    pub fn infer(&mut self, expression: &Expression) -> Ty {
        self.infer_as(expression, false).1
    }

    pub fn infer_as(&mut self, expression: &Expression, is_callee: bool) -> (Symbol, Ty) {
        if self.view == View::Names {
            return self.find_names(expression, is_callee);
        }
        let (symbol, ty) = self.declared(expression, is_callee);
        (symbol, self.conclude(expression, symbol, ty, is_callee))
    }

    /// The type of a value that goes into a slot, which tells a lambda's parameters and a tuple.
    pub fn infer_for(&mut self, value: &Expression, slot: &Ty) -> Ty {
        let part = |test: fn(&Ty) -> bool| slot.parts().iter().find(|part| test(part));
        let ty = match &value.kind {
            ExpressionKind::Lambda(lambda) => {
                self.lambda(lambda, part(|part| part.signature().is_some()).and_then(Ty::signature))
            }
            _ if slot.is_dynamic() || !self.sees_as_tsc() => {
                return self.infer(value);
            }
            ExpressionKind::Array(items) => {
                self.array(&items.items, part(|part| matches!(part, Ty::Array(_) | Ty::Tuple(_))))
            }
            ExpressionKind::Dictionary { entries, lua_style } => {
                self.dictionary(&entries.items, *lua_style, slot)
            }
            ExpressionKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, [then, otherwise], slot)
            }
            ExpressionKind::Sequence(sequence) => self.sequence(sequence, slot),
            _ => return self.constructed(value, slot),
        };
        self.conclude(value, Symbol::Unresolved, ty, false)
    }

    fn conclude(
        &mut self,
        expression: &Expression,
        symbol: Symbol,
        mut ty: Ty,
        is_callee: bool,
    ) -> Ty {
        if self.sees_as_godot() {
            let may_be_null = expression.is_lenient
                && matches!(expression.kind, ExpressionKind::Index { .. })
                || matches!(expression.kind, ExpressionKind::Sequence(_));
            ty = if may_be_null { Ty::Variant } else { self.as_godot_sees(expression, symbol, ty) };
        } else if !matches!(expression.kind, ExpressionKind::Assertion { .. }) {
            let declared = self.unfolded(ty);
            ty = self.narrowed(expression, declared);
        }
        self.record(expression.id, symbol, ty.clone(), is_callee);
        self.note_unchecked(expression);
        ty
    }

    /// What is assigned to has its declared type, whatever is known of its present value.
    pub fn infer_target(&mut self, target: &Expression) {
        let (symbol, ty) = self.declared(target, false);
        let ty = self.unfolded(ty);
        self.record(target.id, symbol, ty, false);
        self.note_unchecked(target);
    }

    pub fn declared(&mut self, expression: &Expression, is_callee: bool) -> (Symbol, Ty) {
        match &expression.kind {
            ExpressionKind::Name(name) => self.name(name, is_callee),
            ExpressionKind::Member { object, name, .. } => {
                let owner = self.infer(object);
                let found = self.program.access(&owner, name, is_callee);
                self.library_property(object, name, found.0).filter(|_| !is_callee).unwrap_or(found)
            }
            ExpressionKind::Index { object, index } => self.index(object, index, is_callee),
            _ => (Symbol::Unresolved, self.value(expression)),
        }
    }

    fn name(&mut self, name: &Name, is_callee: bool) -> (Symbol, Ty) {
        // A GDScript call never goes to a local.
        let sees_locals = !is_callee || self.language == Language::TypeScript;
        if let Some(local) = self.facts.local(self.place, name).filter(|_| sees_locals) {
            let fact = self.facts.get(local);
            let is_awaited = fact.ty == Ty::Unknown && self.evolving.unforeseen.contains(&local);
            self.evolving.has_early_use |=
                self.place.lambdas > 0 && (fact.place.member.is_none() || is_awaited);
            return (Symbol::Local(local), self.facts.exact(local).clone());
        }
        if self.enumerators.contains(name) {
            return (Symbol::Enumerator, Ty::INT);
        }
        if is_callee && name == "new" {
            return (Symbol::Unresolved, Ty::function(Ty::Script(self.place.class)));
        }
        let symbol = self.program.lookup(self.language, self.place, name, is_callee).symbol;
        let builtin = (symbol == Symbol::Unresolved).then(|| self.library_global(name));
        builtin.flatten().unwrap_or_else(|| (symbol, self.program.symbol_type(symbol)))
    }

    fn index(&mut self, object: &Expression, index: &Expression, is_callee: bool) -> (Symbol, Ty) {
        let (owner, key) = (self.infer(object).without_null(), self.infer(index));
        if let (Some(parts), ExpressionKind::Number { digits, .. }) = (tuples(&owner), &index.kind)
        {
            let at = |tuple: &[Ty]| tuple.get(digits.parse::<usize>().ok()?).cloned();
            if let Some(found) = parts.into_iter().map(at).collect::<Option<Vec<_>>>() {
                return (Symbol::Unresolved, Ty::union(found));
            }
        }
        let owner = owner.erased();
        let is_typescript = self.language == Language::TypeScript;
        let ty = match (&owner, index.as_string()) {
            (Ty::Union(parts), Some(name))
                if parts.iter().all(|part| matches!(part, Ty::Structure(_))) =>
            {
                return self.program.access(&owner, name, false);
            }
            (Ty::Meta(class), _)
                if is_typescript && class.is_script_enum() && !key.is_dynamic() =>
            {
                if key.is_numeric() { Ty::STRING } else { (**class).clone() }
            }
            (Ty::Structure(_), Some(name)) => return self.program.access(&owner, name, false),
            // TypeScript's way to name a member above its declaration.
            (Ty::Script(_) | Ty::Meta(_), Some(name))
                if is_typescript
                    && matches!(
                        self.program.access(&owner, name, is_callee).0,
                        Symbol::Member(_)
                    ) =>
            {
                return self.program.access(&owner, name, is_callee);
            }
            (Ty::Union(parts), _) if parts.iter().all(|part| matches!(part, Ty::Array(_))) => {
                self.program.element(&owner)
            }
            (Ty::Structure(structure), None) => return (Symbol::Key, structure.values()),
            (Ty::Array(element), _) => (**element).clone(),
            (Ty::Dictionary(types), _) => types[1].clone(),
            (Ty::Value(name), _) if key.is_numeric() || key.is_dynamic() => {
                self.program.indexed_value(name)
            }
            (Ty::Unknown, _) => Ty::Unknown,
            _ => Ty::Variant,
        };
        (Symbol::Unresolved, ty)
    }

    fn value(&mut self, expression: &Expression) -> Ty {
        let program = self.program;
        match &expression.kind {
            ExpressionKind::Null => Ty::Null,
            ExpressionKind::Bool(_) => Ty::BOOL,
            ExpressionKind::Number { is_float, .. } => {
                if *is_float {
                    Ty::FLOAT
                } else {
                    Ty::INT
                }
            }
            ExpressionKind::Text { kind: TextKind::String, .. } => Ty::STRING,
            ExpressionKind::Text { kind: TextKind::Name, .. } => Ty::Value("StringName"),
            ExpressionKind::Text { kind: TextKind::Path, .. } => Ty::Value("NodePath"),
            ExpressionKind::This if self.place.is_static => Ty::Script(self.place.class).meta(),
            ExpressionKind::This => Ty::Script(self.place.class),
            ExpressionKind::GetNode(_) => program.engine_type(ApiType::Named("Node")),
            ExpressionKind::Call { callee, arguments } => {
                self.intrinsic(expression).unwrap_or_else(|| self.call(callee, &arguments.items))
            }
            ExpressionKind::Sequence(sequence) => self.sequence(sequence, &Ty::Variant),
            ExpressionKind::Super { method, arguments } => {
                self.super_call(expression, method.as_deref(), &arguments.items)
            }
            ExpressionKind::Binary {
                operator:
                    BinaryOperator::And
                    | BinaryOperator::Or
                    | BinaryOperator::Equal
                    | BinaryOperator::NotEqual,
                ..
            } if self.sees_as_tsc() => {
                let before = self.flow.clone();
                self.branch(expression);
                self.flow = before;
                self.operand_given(expression)
            }
            ExpressionKind::Unary { operator, operand, .. } => {
                Program::unary_result(*operator, self.infer(operand).erased())
            }
            ExpressionKind::Binary { operator, left, right, .. } => program.binary_result(
                *operator,
                &self.infer(left).erased(),
                &self.infer(right).erased(),
            ),
            ExpressionKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, [then, otherwise], &Ty::Variant)
            }
            ExpressionKind::Cast { value, target }
            | ExpressionKind::Assertion { value, target: Some(target) } => {
                let target = self.resolve(target);
                self.infer_for(value, &target);
                target
            }
            ExpressionKind::Assertion { value, target: None } => {
                self.infer(value).filtered(|part| *part != Ty::Null)
            }
            ExpressionKind::Test { value, target, .. } => {
                self.infer(value);
                self.resolve(target);
                Ty::BOOL
            }
            ExpressionKind::ReadOnly(literal) => self.infer(literal),
            ExpressionKind::Await(awaited) => self.infer(awaited).awaited(),
            ExpressionKind::Array(items) => self.array(&items.items, None),
            ExpressionKind::Dictionary { entries, lua_style } => {
                self.dictionary(&entries.items, *lua_style, &Ty::Variant)
            }
            ExpressionKind::Lambda(function) => self.lambda(function, None),
            ExpressionKind::Template(parts) => {
                parts.iter().for_each(|part| drop(self.infer(part)));
                Ty::STRING
            }
            _ => Ty::Variant,
        }
    }

    /// Its variables have names of their own, so they need no scope.
    fn sequence(&mut self, sequence: &Sequence, slot: &Ty) -> Ty {
        self.lines(&sequence.statements);
        self.infer_for(&sequence.value, slot)
    }

    fn conditional(&mut self, condition: &Expression, values: [&Expression; 2], slot: &Ty) -> Ty {
        let before = self.flow.clone();
        let outcomes = self.branch(condition).into_iter().zip(values).map(|(flow, value)| {
            self.flow = flow;
            self.infer_for(value, slot)
        });
        let mut outcomes: Vec<_> = outcomes.collect();
        // In `found ?? []`, the empty array is one of the same elements.
        let is_empty =
            matches!(&values[1].kind, ExpressionKind::Array(items) if items.items.is_empty());
        outcomes.truncate(
            if is_empty
                && self.has_library()
                && !self.sees_as_godot()
                && matches!(outcomes[0], Ty::Array(_))
            {
                1
            } else {
                2
            },
        );
        let ty = Ty::union(outcomes);
        self.flow = before;
        ty
    }

    /// In the modern dialect `a || b` is one of its operands.
    fn operand_given(&self, operation: &Expression) -> Ty {
        let ExpressionKind::Binary { operator, left, right, .. } = &operation.kind else {
            return Ty::BOOL;
        };
        if !operator.is_logical() || !self.program.settings.is_modern {
            return Ty::BOOL;
        }
        let [left, right] = [left, right].map(|side| {
            if side.is_logical() {
                self.operand_given(side)
            } else {
                self.facts.exact(side.id).clone()
            }
        });
        let decides = |part: &Ty| match operator {
            BinaryOperator::Or => *part != Ty::Null,
            _ => {
                part.is_numeric()
                    || part.is_text()
                    || part.is_dynamic()
                    || [Ty::BOOL, Ty::Null].contains(part)
            }
        };
        Ty::union([left.filtered(decides), right])
    }

    fn array(&mut self, items: &[Expression], slot: Option<&Ty>) -> Ty {
        let infer = |(position, item)| match slot {
            Some(Ty::Array(element)) => self.infer_for(item, element),
            Some(Ty::Tuple(parts)) if position < parts.len() => {
                self.infer_for(item, &parts[position])
            }
            _ => self.infer(item),
        };
        let types: Vec<_> = items.iter().enumerate().map(infer).collect();
        match slot {
            _ if self.language == Language::GdScript => Ty::array(Ty::Variant),
            Some(Ty::Tuple(_)) => Ty::Tuple(types.into()),
            _ => Ty::array(Ty::union(types)),
        }
    }

    fn lambda(&mut self, function: &Function, slot: Option<&Signature>) -> Ty {
        self.place.lambdas += 1;
        let ty = self.function(function, slot.map_or(&[], |slot| &slot.parameters));
        self.place.lambdas -= 1;
        ty
    }

    fn dictionary(&mut self, entries: &[Entry], lua_style: bool, slot: &Ty) -> Ty {
        let properties: Vec<_> = entries
            .iter()
            .map(|entry| {
                self.infer(&entry.key);
                let value = self.infer_for(&entry.value, &slot.under(entry.key.as_string()));
                Some((
                    entry.key.as_string()?.into(),
                    if value == Ty::Null { Ty::Variant } else { value },
                ))
            })
            .collect();
        match properties.into_iter().collect() {
            Some(properties) if self.language == Language::TypeScript && !lua_style => {
                Ty::Structure(Arc::new(Structure { properties, ..Structure::default() }))
            }
            _ if self.sees_as_tsc() && !lua_style => self.table(entries),
            _ => Ty::dictionary(),
        }
    }

    /// An object literal whose keys are not all texts. `gd.dict` says nothing of its values.
    fn table(&self, entries: &[Entry]) -> Ty {
        let values = Ty::union(entries.iter().map(|entry| self.facts.ty(&entry.value).clone()));
        let is_plain = values.is_numeric() || values.is_text() || values == Ty::BOOL;
        if is_plain && !entries.iter().any(|entry| entry.key.needs_long_form) {
            Ty::Dictionary(Arc::new([Ty::Variant, values]))
        } else {
            Ty::dictionary()
        }
    }
}

/// The elements of each member, if all are tuples.
fn tuples(ty: &Ty) -> Option<Vec<&[Ty]>> {
    ty.parts()
        .iter()
        .map(|part| if let Ty::Tuple(parts) = part { Some(&**parts) } else { None })
        .collect()
}
