//! The types of expressions.

use std::sync::Arc;

use gdts_core_ir::*;
use gdts_godot_api::ApiType;

use crate::body::Analyzer;
use crate::{Fact, Language, Parent, Program, Structure, Symbol, Ty};

impl Analyzer<'_, '_> {
    pub fn infer(&mut self, expression: &Expression) -> Ty {
        self.infer_as(expression, false).1
    }

    fn infer_as(&mut self, expression: &Expression, is_callee: bool) -> (Symbol, Ty) {
        let (symbol, ty) = match &expression.kind {
            ExpressionKind::Name(name) => self.name(name, is_callee),
            ExpressionKind::Member { object, name, .. } => {
                let owner = self.infer(object);
                self.program.access(&owner, name, is_callee)
            }
            ExpressionKind::Index { object, index } => self.index(object, index),
            _ => (Symbol::Unresolved, self.value(expression)),
        };
        self.facts
            .record(expression.id, Fact { ty: ty.clone(), symbol, place: self.place, is_callee });
        (symbol, ty)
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

    fn index(&mut self, object: &Expression, index: &Expression) -> (Symbol, Ty) {
        let (owner, key) = (self.infer(object).without_null(), self.infer(index));
        let ty = match (&owner, index.as_string()) {
            (Ty::Structure(_), Some(name)) => return self.program.access(&owner, name, false),
            (Ty::Structure(structure), None) => {
                let values = structure.properties.iter().map(|(_, ty)| ty).chain(&structure.rest);
                return (Symbol::Key, Ty::union(values.cloned()));
            }
            (Ty::Array(element), _) => (**element).clone(),
            (Ty::Dictionary(types), _) => types[1].clone(),
            (Ty::Value(name), _) if key.is_numeric() || name.starts_with("Packed") => {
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
                self.infer_all(&arguments.items);
                let own = self.place.member.map(|member| &program.member(member).name);
                let parent = match program.parent(self.place.class) {
                    Parent::Engine(class) => Ty::Engine(class),
                    Parent::Script(class) => Ty::Script(class),
                    Parent::Unknown => Ty::Foreign,
                };
                method
                    .as_ref()
                    .or(own)
                    .map_or(Ty::Variant, |name| result(program.access(&parent, name, true).1))
            }
            ExpressionKind::Unary { operator, operand, .. } => {
                Program::unary_result(*operator, self.infer(operand))
            }
            ExpressionKind::Binary { operator, left, right, .. } => {
                program.binary_result(*operator, &self.infer(left), &self.infer(right))
            }
            ExpressionKind::Conditional { condition, then, otherwise } => {
                self.infer(condition);
                Ty::union([self.infer(then), self.infer(otherwise)])
            }
            ExpressionKind::Cast { value, target }
            | ExpressionKind::Assertion { value, target: Some(target) } => {
                self.infer(value);
                self.resolve(target)
            }
            ExpressionKind::Assertion { value, target: None } => self.infer(value).without_null(),
            ExpressionKind::Test { value, target, .. } => {
                self.infer(value);
                self.resolve(target);
                Ty::BOOL
            }
            ExpressionKind::Await(awaited) => match self.infer(awaited) {
                Ty::Value("Signal") => Ty::Variant,
                result => result,
            },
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
            ExpressionKind::Lambda(function) => self.lambda(function, &Ty::Variant),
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

    fn lambda(&mut self, function: &Function, unstated: &Ty) -> Ty {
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

    fn call(&mut self, callee: &Expression, arguments: &[Expression]) -> Ty {
        let (symbol, function) = self.infer_as(callee, true);
        // An array's methods hand its elements to their callbacks.
        let element = match &callee.kind {
            ExpressionKind::Member { object, .. } if self.language == Language::TypeScript => {
                match self.facts.ty(object) {
                    Ty::Array(element) => (**element).clone(),
                    _ => Ty::Variant,
                }
            }
            _ => Ty::Variant,
        };
        for argument in arguments {
            if let ExpressionKind::Lambda(lambda) = &argument.kind {
                let ty = self.lambda(lambda, &element);
                self.facts.record(argument.id, Fact { ty, place: self.place, ..Fact::default() });
            } else {
                self.infer(argument);
            }
        }
        let path = arguments.first().and_then(Expression::as_string);
        match (symbol, path) {
            (Symbol::Global(global), Some(path)) if matches!(global.name, "preload" | "load") => {
                let script =
                    self.program.script_at(self.program.class(self.place.class).file, path);
                match script {
                    Some(script) => Ty::Script(self.program.file_class(script)).meta(),
                    None if path.ends_with(".gd") => Ty::Foreign.meta(),
                    None => result(function),
                }
            }
            (Symbol::Global(global), _) if global.name == "range" => Ty::array(Ty::INT),
            _ => result(function),
        }
    }
}

/// What calling a value of this type gives.
fn result(callee: Ty) -> Ty {
    match callee.without_null() {
        Ty::Function(result) | Ty::Meta(result) => (*result).clone(),
        dynamic if dynamic.is_dynamic() => dynamic,
        _ => Ty::Variant,
    }
}
