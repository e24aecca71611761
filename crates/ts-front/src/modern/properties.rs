//! The decorators that are no annotations: `@initial` on accessors, and `@getter` and `@setter` on
//! a field.

use gdts_core_ir::*;
use swc_ecma_ast as ast;

use crate::{Reader, span};

/// The name and the call, if this is one of them.
fn property_decorator(decorator: &ast::Decorator) -> Option<(&str, &ast::CallExpr)> {
    let call = decorator.expr.as_call()?;
    let name = call.callee.as_expr()?.as_ident()?.sym.as_str();
    matches!(name, "initial" | "getter" | "setter").then_some((name, call))
}

impl Reader<'_> {
    /// Gives a member what these decorators say, and returns its annotations.
    pub fn member_decorators(
        &mut self,
        decorators: &[ast::Decorator],
        kind: &mut MemberKind,
    ) -> Vec<Annotation> {
        let mut annotations = Vec::new();
        for decorator in decorators {
            let Some((name, call)) = property_decorator(decorator) else {
                annotations.extend(self.decorators(std::slice::from_ref(decorator)));
                continue;
            };
            self.modern(decorator, "such annotation", "use `gd.getset`");
            let Some([argument]) = self.helper_arguments(call) else { continue };
            let is_right = match kind {
                MemberKind::Field(field) if name == "initial" => self.first_value(field, argument),
                MemberKind::Field(field) => self.named_accessor(field, name == "setter", argument),
                _ => false,
            };
            if !is_right {
                let form = match name {
                    "initial" => "`@initial(value)` once, above a `get` or a `set` accessor".into(),
                    _ => format!("`@{name}(\"method\")` once, on a field without accessors"),
                };
                self.invalid_helper(decorator, &form);
            }
        }
        annotations
    }

    fn first_value(&mut self, field: &mut Field, value: &ast::Expr) -> bool {
        let is_right =
            field.variable.value.is_none() && field.accessors.items.iter().any(is_inline);
        self.initialize(&mut field.variable, value);
        if let Some(value) = field.variable.value.as_ref().filter(|value| value.uses_this()) {
            let hint = "use `gd.getset({ value, get, set })`";
            self.report(Code::InvalidHelper, value.span, "a decorator has no `this`", hint);
        }
        is_right
    }

    fn named_accessor(&mut self, field: &mut Field, is_setter: bool, method: &ast::Expr) -> bool {
        let written = self.expression(method);
        let Some(name) = written.as_string() else { return false };
        let clashes = |other: &Accessor| other.is_setter == is_setter || is_inline(other);
        let is_right = !field.accessors.items.iter().any(clashes);
        field.accessors.items.push(Accessor {
            is_setter,
            body: AccessorBody::Named(name.into()),
            span: span(method),
            trivia: Trivia::default(),
        });
        is_right
    }
}

fn is_inline(accessor: &Accessor) -> bool {
    matches!(accessor.body, AccessorBody::Inline(_))
}
