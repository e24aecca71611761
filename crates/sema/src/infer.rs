//! The types of expressions.

use std::sync::Arc;

use gdts_core_ir::*;
use gdts_godot_api::ApiType;

use crate::body::Analyzer;
use crate::{Language, Program, Structure, Symbol, Ty};

impl Analyzer<'_, '_> {
    pub fn infer(&mut self, expression: &Expression) -> Ty {
        self.infer_as(expression, false).1
    }

    pub fn infer_as(&mut self, expression: &Expression, is_callee: bool) -> (Symbol, Ty) {
        let (symbol, mut ty) = self.declared(expression, is_callee);
        if self.sees_as_godot() {
            ty = self.as_godot_sees(expression, symbol, ty);
        } else if !matches!(expression.kind, ExpressionKind::Assertion { .. }) {
            ty = self.narrowed(expression, ty);
        }
        self.record(expression.id, symbol, ty.clone(), is_callee);
        (symbol, ty)
    }

    /// What is assigned to has its declared type, whatever is known of its present value.
    pub fn infer_target(&mut self, target: &Expression) {
        let (symbol, ty) = self.declared(target, false);
        self.record(target.id, symbol, ty, false);
    }

    fn declared(&mut self, expression: &Expression, is_callee: bool) -> (Symbol, Ty) {
        match &expression.kind {
            ExpressionKind::Name(name) => self.name(name, is_callee),
            ExpressionKind::Member { object, name, .. } => {
                let owner = self.infer(object);
                self.program.access(&owner, name, is_callee)
            }
            ExpressionKind::Index { object, index } => self.index(object, index, is_callee),
            _ => (Symbol::Unresolved, self.value(expression)),
        }
    }

    fn name(&mut self, name: &Name, is_callee: bool) -> (Symbol, Ty) {
        // A GDScript call never goes to a local.
        let sees_locals = !is_callee || self.language == Language::TypeScript;
        if let Some(local) = self.facts.local(self.place, name).filter(|_| sees_locals) {
            return (Symbol::Local(local), self.facts.get(local).ty.clone());
        }
        if self.enumerators.contains(name) {
            return (Symbol::Enumerator, Ty::INT);
        }
        if is_callee && name == "new" {
            return (Symbol::Unresolved, Ty::function(Ty::Script(self.place.class)));
        }
        let symbol = self.program.lookup(self.language, self.place, name, is_callee).symbol;
        (symbol, self.program.symbol_type(symbol))
    }

    fn index(&mut self, object: &Expression, index: &Expression, is_callee: bool) -> (Symbol, Ty) {
        let (owner, key) = (self.infer(object).without_null(), self.infer(index));
        let ty = match (&owner, index.as_string()) {
            (Ty::Structure(_), Some(name)) => return self.program.access(&owner, name, false),
            // TypeScript's way to name a member above its declaration.
            (Ty::Script(_) | Ty::Meta(_), Some(name))
                if self.language == Language::TypeScript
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
            (Ty::Structure(structure), None) => {
                let values = structure.properties.iter().map(|(_, ty)| ty).chain(&structure.rest);
                return (Symbol::Key, Ty::union(values.cloned()));
            }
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
            ExpressionKind::Call { callee, arguments } => self.call(callee, &arguments.items),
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
            } if self.language == Language::TypeScript && !self.sees_as_godot() => {
                let before = self.flow.clone();
                self.branch(expression);
                self.flow = before;
                Ty::BOOL
            }
            ExpressionKind::Unary { operator, operand, .. } => {
                Program::unary_result(*operator, self.infer(operand))
            }
            ExpressionKind::Binary { operator, left, right, .. } => {
                program.binary_result(*operator, &self.infer(left), &self.infer(right))
            }
            ExpressionKind::Conditional { condition, then, otherwise } => {
                let before = self.flow.clone();
                let outcomes = self.branch(condition).into_iter().zip([then, otherwise]).map(
                    |(flow, value)| {
                        self.flow = flow;
                        self.infer(value)
                    },
                );
                let ty = Ty::union(outcomes.collect::<Vec<_>>());
                self.flow = before;
                ty
            }
            ExpressionKind::Cast { value, target }
            | ExpressionKind::Assertion { value, target: Some(target) } => {
                self.infer(value);
                self.resolve(target)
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
            ExpressionKind::Array(elements) => {
                let elements = self.infer_all(&elements.items);
                Ty::array(if self.language == Language::TypeScript {
                    Ty::union(elements)
                } else {
                    Ty::Variant
                })
            }
            ExpressionKind::Dictionary { entries, lua_style } => {
                self.dictionary(&entries.items, *lua_style)
            }
            ExpressionKind::Lambda(function) => self.lambda(function, &[]),
            ExpressionKind::Template(parts) => {
                self.infer_all(parts);
                Ty::STRING
            }
            _ => Ty::Variant,
        }
    }

    fn infer_all(&mut self, expressions: &[Expression]) -> Vec<Ty> {
        expressions.iter().map(|expression| self.infer(expression)).collect()
    }

    pub fn lambda(&mut self, function: &Function, unstated: &[Ty]) -> Ty {
        self.place.lambdas += 1;
        let ty = self.function(function, unstated);
        self.place.lambdas -= 1;
        ty
    }

    fn dictionary(&mut self, entries: &[Entry], lua_style: bool) -> Ty {
        let properties: Vec<_> = entries
            .iter()
            .map(|entry| {
                self.infer(&entry.key);
                let value = self.infer(&entry.value);
                Some((
                    entry.key.as_string()?.into(),
                    if value == Ty::Null { Ty::Variant } else { value },
                ))
            })
            .collect();
        match properties.into_iter().collect() {
            Some(properties) if self.language == Language::TypeScript && !lua_style => {
                Ty::Structure(Arc::new(Structure { properties, rest: None }))
            }
            _ => Ty::dictionary(),
        }
    }
}
