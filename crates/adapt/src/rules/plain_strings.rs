//! `&"jump"` is `"jump"` where Godot knows the type of the place that it goes into: its analyzer
//! converts a constant to that type, and so compiles both alike.

use gdts_core_ir::rewrite::{self, Visitor};
use gdts_core_ir::*;
use gdts_godot_api::ApiType;
use gdts_sema::{Facts, FileId, Program, Symbol, Ty};

use crate::Context;

pub fn raise(context: &Context, module: &mut Module) {
    let Context { program, file, .. } = *context;
    if program.settings.is_modern && has_literals(module) {
        make_plain(program, &program.analyze_as_godot(file, program.file(file).module), module);
    }
}

/// The tree is a numbered GDScript one.
pub fn simplify(program: &Program, file: FileId, module: &mut Module) {
    if has_literals(module) {
        make_plain(program, &program.analyze_as_godot(file, module), module);
    }
}

fn has_literals(module: &Module) -> bool {
    each::any(module, |part| literal(part).is_some())
}

fn make_plain(program: &Program, facts: &Facts, module: &mut Module) {
    Slots { program, facts, returns: Ty::Variant }.class(&mut module.class);
}

/// The kind and the text of `&"a"`, `^"a"`, `StringName("a")` or `NodePath("a")`.
fn literal(value: &Expression) -> Option<(TextKind, &str)> {
    let made = |name, kind| Some((kind, value.argument_of(name)?.as_string()?));
    match &value.kind {
        ExpressionKind::Text { kind: TextKind::String, .. } => None,
        ExpressionKind::Text { kind, value, .. } => Some((*kind, value)),
        _ => made("StringName", TextKind::Name).or_else(|| made("NodePath", TextKind::Path)),
    }
}

/// The typings take a string for a `NodePath` only in the engine's own members.
fn put(value: &mut Expression, slot: &Ty, is_engines: bool) {
    match (&mut value.kind, slot) {
        (ExpressionKind::Array(items), Ty::Array(element)) => {
            return items.items.iter_mut().for_each(|item| put(item, element, false));
        }
        (ExpressionKind::Dictionary { entries, lua_style: false }, Ty::Dictionary(types)) => {
            for Entry { key, value, .. } in &mut entries.items {
                put(key, &types[0], false);
                put(value, &types[1], false);
            }
            return;
        }
        _ => {}
    }
    let text = match literal(value) {
        Some((TextKind::Name, text)) if slot.is_text() => text,
        Some((TextKind::Path, text)) if is_engines && *slot == Ty::Value("NodePath") => text,
        _ => return,
    };
    value.kind = Expression::string(text, value.span).kind;
}

/// A constant, or a variable with `:=`, has the type of its value whether or not it says so.
fn state_name(variable: &mut Variable) {
    if let (None, Some(value)) = (&variable.declared, &mut variable.value)
        && matches!(literal(value), Some((TextKind::Name, _)))
    {
        put(value, &Ty::Value("StringName"), false);
        (variable.declared, variable.is_inferred) =
            (Some(Type::named("StringName", variable.span)), false);
    }
}

struct Slots<'p, 'a> {
    program: &'p Program<'a>,
    facts: &'p Facts,
    /// What the current function states that it returns.
    returns: Ty,
}

impl Slots<'_, '_> {
    fn stated(&self, written: Option<&Type>) -> Ty {
        written.map(|written| self.facts.get(written.id).ty.clone()).unwrap_or_default()
    }
}

impl Visitor for Slots<'_, '_> {
    fn function(&mut self, function: &mut Function) {
        let own = self.stated(function.returns.as_ref());
        let outer = std::mem::replace(&mut self.returns, own);
        rewrite::walk_function(self, function);
        self.returns = outer;
    }

    fn member(&mut self, member: &mut Member) {
        rewrite::walk_member(self, member);
        if let MemberKind::Constant(constant) = &mut member.kind {
            state_name(constant);
        }
    }

    fn variable(&mut self, variable: &mut Variable) {
        rewrite::walk_variable(self, variable);
        let slot = self.stated(variable.declared.as_ref());
        variable.value.iter_mut().for_each(|value| put(value, &slot, false));
        if variable.is_inferred {
            state_name(variable);
        }
    }

    fn statement(&mut self, statement: &mut Statement) {
        rewrite::walk_statement(self, statement);
        match &mut statement.kind {
            StatementKind::Return(Some(value)) => put(value, &self.returns, false),
            StatementKind::Assign { target, operator: None, value } => match self
                .facts
                .symbol(target)
            {
                Symbol::Local(_) | Symbol::Member(_) => put(value, self.facts.ty(target), false),
                Symbol::Engine(..) => put(value, self.facts.ty(target), true),
                _ => {}
            },
            _ => {}
        }
    }

    fn expression(&mut self, expression: &mut Expression) {
        rewrite::walk_expression(self, expression);
        let ExpressionKind::Call { callee, arguments } = &mut expression.kind else { return };
        match self.facts.symbol(callee) {
            Symbol::Engine(_, method) | Symbol::Global(method) => {
                for (argument, parameter) in arguments.items.iter_mut().zip(method.parameters()) {
                    if let ApiType::Named(name) = parameter.declared {
                        put(argument, &Ty::Value(name), true);
                    }
                }
            }
            Symbol::Member(method) if self.program.member(method).function().is_some() => {
                let slots =
                    self.facts.ty(callee).signature().into_iter().flat_map(|own| &own.parameters);
                arguments
                    .items
                    .iter_mut()
                    .zip(slots)
                    .for_each(|(argument, slot)| put(argument, slot, false));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::raised_in_modern;

    #[test]
    fn a_name_is_plain_only_where_godot_converts_it() {
        let source = "const IDLE = &'idle'\nvar last := &'idle'\nvar loose = &'idle'\n\
            var action: StringName = &'jump'\nfunc f(other, tween: Tween, path: NodePath = ^'a') -> StringName:\n\
            \taction = &'run'\n\tcall(&'f', &'any')\n\tother.play(&'idle')\n\ttween.tween_property(self, ^'a:x', 1, 1)\n\
            \tprint(action == &'run')\n\treturn &'done'";
        insta::assert_snapshot!(raised_in_modern(source), @r#"
        last: StringName = "idle";
        loose = StringName("idle");
        action: StringName = "jump";
        f(other: any, tween: Tween, path: NodePath = NodePath("a")): StringName {
          this.action = "run";
          this.call("f", StringName("any"));
          other.play(StringName("idle"));
          tween.tween_property(this, "a:x", 1, 1);
          print(this.action === StringName("run"));
          return "done";
        }
        export namespace _Case {
        export const IDLE: StringName = "idle";
        "#);
    }
}
