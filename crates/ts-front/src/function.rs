//! Functions, their parameters, and variables.

use gdts_core_ir::*;
use swc_ecma_ast as ast;

use crate::helpers::helper_call;
use crate::types::parameter_names;
use crate::{Reader, span};

impl Reader<'_> {
    pub fn function(&mut self, function: &ast::Function, name: Span) -> Function {
        self.generic(function.type_params.as_deref(), |reader| {
            reader.plain_function(function, name)
        })
    }

    fn plain_function(&mut self, function: &ast::Function, name: Span) -> Function {
        if function.is_generator {
            self.report(Code::Unsupported, name, "GDScript has no generators", "return an array");
        }
        let body = function.body.as_ref();
        let head =
            Span { start: name.end, end: body.map_or(span(function).end, |body| span(body).start) };
        Function {
            parameters: self
                .parameters(function.params.iter().map(|parameter| &parameter.pat), head),
            returns: function
                .return_type
                .as_ref()
                .map(|returns| self.written_type(&returns.type_ann)),
            body: body
                .filter(|body| !is_abstract(body))
                .map(|body| self.function_body(&body.stmts, span(body))),
            is_async: function.is_async,
            type_parameters: parameter_names(function.type_params.as_deref()),
            span: name,
            ..Function::default()
        }
    }

    pub fn constructor(&mut self, constructor: &ast::Constructor) -> Function {
        for property in constructor.params.iter().filter(|parameter| parameter.is_ts_param_prop()) {
            self.unsupported(
                property,
                "parameter properties",
                "declare a field, and assign it in the constructor",
            );
        }
        let patterns =
            constructor.params.iter().filter_map(|parameter| Some(&parameter.as_param()?.pat));
        let (name, body) = (span(&constructor.key), constructor.body.as_ref());
        Function {
            name: Some("_init".into()),
            parameters: self.parameters(patterns, name.until(body.map_or(name, span))),
            body: body.map(|body| self.function_body(&body.stmts, span(body))),
            span: name,
            ..Function::default()
        }
    }

    pub fn arrow(&mut self, arrow: &ast::ArrowExpr) -> Function {
        self.generic(arrow.type_params.as_deref(), |reader| reader.plain_arrow(arrow))
    }

    fn plain_arrow(&mut self, arrow: &ast::ArrowExpr) -> Function {
        let head = Span { start: span(arrow).start, end: span(&*arrow.body).start };
        let parameters = self.parameters(arrow.params.iter(), head);
        let body = match &*arrow.body {
            ast::ArrowFunctionBody::FunctionBody(body) => {
                let body = self.function_body(&body.stmts, span(body));
                List { expanded: !body.items.is_empty(), ..body }
            }
            ast::ArrowFunctionBody::Expr(value) => {
                let kind = match self.effect(value) {
                    StatementKind::Expression(value) => StatementKind::Return(Some(value)),
                    assignment => assignment,
                };
                vec![Statement::new(kind, span(value))].into()
            }
        };
        Function {
            parameters,
            returns: arrow.return_type.as_ref().map(|returns| self.written_type(&returns.type_ann)),
            body: Some(body),
            is_async: arrow.is_async,
            type_parameters: parameter_names(arrow.type_params.as_deref()),
            span: head,
            ..Function::default()
        }
    }

    pub fn function_body(&mut self, statements: &[ast::Stmt], braces: Span) -> Block {
        let outside = std::mem::take(&mut self.jumps);
        let body = self.braced(statements, braces);
        self.jumps = outside;
        body
    }

    fn parameters<'tree>(
        &mut self,
        patterns: impl Iterator<Item = &'tree ast::Pat>,
        range: Span,
    ) -> List<Parameter> {
        let mut parameters = Vec::new();
        for pattern in patterns {
            let mut variable = match pattern {
                ast::Pat::Assign(default) => self.variable(&default.left, Some(&default.right)),
                ast::Pat::Rest(rest) => self.variable(&rest.arg, None),
                _ => self.variable(pattern, None),
            };
            let mut whole = span(pattern);
            if let Some(written) = pattern.as_rest().and_then(|rest| rest.type_ann.as_ref()) {
                variable.declared = Some(self.written_type(&written.type_ann));
            }
            if let Some(written) = pattern.as_ident().and_then(|name| name.type_ann.as_ref()) {
                whole.end = span(written).end;
            }
            if pattern.as_ident().is_some_and(|name| name.optional) {
                let written = pattern.as_ident().and_then(|name| name.type_ann.as_ref());
                variable.declared =
                    written.map(|written| self.optional_type(&written.type_ann, true));
                variable.value = Some(Expression::new(ExpressionKind::Null, variable.span));
                self.optional_parameter(variable.span, whole, written.is_some());
            }
            if variable.name != "this" {
                parameters.push(Parameter {
                    variable,
                    is_rest: pattern.is_rest(),
                    span: whole,
                    trivia: Trivia::default(),
                });
            }
        }
        self.bracketed(parameters, range)
    }

    fn optional_parameter(&mut self, name: Span, whole: Span, is_typed: bool) {
        let message = "GDScript has no `undefined`, so this is `null` where a call leaves it out";
        self.report(Code::OptionalParameter, whole, message, "write `name: T | null = null`");
        let mark = self.next_token(name.end);
        let default = if is_typed { " | null = null" } else { ": any = null" };
        // `| null` after a function type would join its result.
        if !whole.text(self.source).contains("=>") {
            let end = Span { start: whole.end.max(mark + 1), end: whole.end.max(mark + 1) };
            self.offer(
                "Default to `null`",
                &[(Span { start: mark, end: mark + 1 }, ""), (end, default)],
            );
        }
    }

    pub fn variable(&mut self, pattern: &ast::Pat, value: Option<&ast::Expr>) -> Variable {
        let ast::Pat::Ident(binding) = pattern else {
            self.unsupported(pattern, "destructuring", "assign each name by itself");
            return Variable::new("", span(pattern));
        };
        let start = span(binding).start;
        let mut variable = Variable::new(
            binding.sym.as_str(),
            Span::new(start as usize, start as usize + binding.sym.len()),
        );
        variable.declared =
            binding.type_ann.as_ref().map(|written| self.written_type(&written.type_ann));
        if let Some(value) = value {
            self.initialize(&mut variable, value);
        }
        variable
    }

    /// Sets the value, and reads the helpers around it that say how the variable is typed.
    pub fn initialize(&mut self, variable: &mut Variable, mut value: &ast::Expr) {
        while let Some((name @ ("infer" | "untyped" | "const"), call)) = helper_call(value) {
            let Some([inner]) = self.helper_arguments(call) else { return };
            match name {
                "infer" => variable.is_inferred = true,
                "untyped" => variable.declared = Some(Type::new(TypeKind::OfValue, span(call))),
                _ => {}
            }
            value = inner;
        }
        variable.value = Some(self.expression(value));
    }
}

/// `{ return gd.abstract(); }`.
fn is_abstract(body: &ast::FunctionBody) -> bool {
    let [ast::Stmt::Return(only)] = body.stmts.as_slice() else { return false };
    matches!(only.arg.as_deref().and_then(helper_call), Some(("abstract", _)))
}
