//! Functions, their parameters, and variables.

use gdts_core_ir::*;
use swc_ecma_ast as ast;

use crate::helpers::helper_call;
use crate::modern::patterns::Binding;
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
        let overloaded = self.overloaded_result(name);
        let body = function.body.as_ref();
        let head =
            Span { start: name.end, end: body.map_or(span(function).end, |body| span(body).start) };
        let (parameters, parts) =
            self.parameters(function.params.iter().map(|parameter| &parameter.pat), head);
        Function {
            parameters,
            returns: function
                .return_type
                .as_ref()
                .map(|returns| self.written_type(&returns.type_ann))
                .map(|returns| {
                    overloaded.filter(|_| matches!(returns.kind, TypeKind::Any)).unwrap_or(returns)
                }),
            body: body
                .filter(|body| !is_abstract(body))
                .map(|body| after(parts, self.function_body(&body.stmts, span(body)))),
            is_async: function.is_async,
            type_parameters: parameter_names(function.type_params.as_deref()),
            span: name,
            ..Function::default()
        }
    }

    pub fn constructor(&mut self, constructor: &ast::Constructor) -> Function {
        let pattern = |parameter: &ast::ParamOrTsParamProp| match parameter {
            ast::ParamOrTsParamProp::Param(plain) => plain.pat.clone(),
            ast::ParamOrTsParamProp::TsParamProp(property) => match property.param.clone() {
                ast::TsParamPropParam::Ident(name) => name.into(),
                ast::TsParamPropParam::Assign(default) => default.into(),
            },
        };
        let patterns: Vec<_> = constructor.params.iter().map(pattern).collect();
        let (name, body) = (span(&constructor.key), constructor.body.as_ref());
        let (parameters, parts) =
            self.parameters(patterns.iter(), name.until(body.map_or(name, span)));
        Function {
            name: Some("_init".into()),
            parameters,
            body: body.map(|body| after(parts, self.function_body(&body.stmts, span(body)))),
            span: name,
            ..Function::default()
        }
    }

    pub fn arrow(&mut self, arrow: &ast::ArrowExpr) -> Function {
        self.generic(arrow.type_params.as_deref(), |reader| reader.plain_arrow(arrow))
    }

    fn plain_arrow(&mut self, arrow: &ast::ArrowExpr) -> Function {
        let head = Span { start: span(arrow).start, end: span(&*arrow.body).start };
        let (parameters, parts) = self.parameters(arrow.params.iter(), head);
        let returns =
            arrow.return_type.as_ref().map(|returns| self.written_type(&returns.type_ann));
        let body = match &*arrow.body {
            ast::ArrowFunctionBody::FunctionBody(body) => {
                let body = self.function_body(&body.stmts, span(body));
                List { expanded: !body.items.is_empty(), ..body }
            }
            ast::ArrowFunctionBody::Expr(value) => {
                // Migration writes `() => (total += 1)` for a lambda that gives nothing.
                let is_void = returns.as_ref().is_some_and(Type::is_void);
                let states_value = returns.as_ref().is_some_and(Type::states_value);
                let kind = match value.unwrap_parens() {
                    inner @ ast::Expr::Update(_) if !is_void => StatementKind::Return(Some(
                        Expression::new(self.assignment_value(inner), span(inner)),
                    )),
                    inner @ ast::Expr::Assign(own)
                        if states_value || !is_void && own.op.may_short_circuit() =>
                    {
                        StatementKind::Return(Some(Expression::new(
                            self.assignment_value(inner),
                            span(inner),
                        )))
                    }
                    ast::Expr::Seq(_) => StatementKind::Return(Some(self.expression(value))),
                    _ => match self.effect(value) {
                        StatementKind::Expression(value) => StatementKind::Return(Some(value)),
                        assignment => assignment,
                    },
                };
                vec![Statement::new(kind, span(value))].into()
            }
        };
        Function {
            parameters,
            returns,
            body: Some(after(parts, body)),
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
    ) -> (List<Parameter>, Vec<Statement>) {
        let (mut parameters, mut parts) = (Vec::new(), Vec::new());
        for pattern in patterns {
            let mut variable = match pattern {
                ast::Pat::Assign(default) => {
                    self.parameter(&default.left, Some(&default.right), &mut parts)
                }
                ast::Pat::Rest(rest) => self.parameter(&rest.arg, None, &mut parts),
                _ => self.parameter(pattern, None, &mut parts),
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
        (self.bracketed(parameters, range), parts)
    }

    /// `parts` are the statements that take the parameters apart, at the top of the body.
    fn parameter(
        &mut self,
        pattern: &ast::Pat,
        default: Option<&ast::Expr>,
        parts: &mut Vec<Statement>,
    ) -> Variable {
        let earlier = parts.iter().filter_map(|part| {
            if let StatementKind::Variable(own) = &part.kind {
                Some(own.name.clone())
            } else {
                None
            }
        });
        let (earlier, first): (Vec<_>, _) = (earlier.collect(), parts.len());
        let mut variable = match pattern {
            ast::Pat::Ident(_) => self.variable(pattern, default),
            _ => {
                self.modern(pattern, "destructuring", "assign each name by itself");
                let whole = self.whole_of(pattern, Binding::Declare, parts);
                Variable { value: default.map(|default| self.expression(default)), ..whole }
            }
        };
        // Such a default can be worked out only in the body.
        let is_late = |value: &mut Expression| {
            each::any(&*value, |part| part.as_name().is_some_and(|name| earlier.contains(name)))
        };
        if let Some(default) = variable.value.take_if(is_late) {
            let own = Expression::name(variable.name.clone(), variable.span);
            parts.insert(
                first,
                build::when(build::is_null(own.clone()), vec![build::assign(own, None, default)]),
            );
            variable.value = Some(build::null(variable.span));
            variable.declared = variable
                .declared
                .take()
                .map(|written| Type::new(TypeKind::Loosened(Box::new(written)), variable.span));
        }
        variable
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
        self.only_in_classic();
    }

    pub fn variable(&mut self, pattern: &ast::Pat, value: Option<&ast::Expr>) -> Variable {
        let ast::Pat::Ident(binding) = pattern else {
            self.unsupported(pattern, "destructuring here", "assign each name by itself");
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

fn after(parts: Vec<Statement>, mut body: Block) -> Block {
    body.expanded |= !parts.is_empty();
    body.prepend_outside(parts);
    body
}

/// `{ return gd.abstract(); }`.
fn is_abstract(body: &ast::FunctionBody) -> bool {
    let [ast::Stmt::Return(only)] = body.stmts.as_slice() else { return false };
    matches!(only.arg.as_deref().and_then(helper_call), Some(("abstract", _)))
}
