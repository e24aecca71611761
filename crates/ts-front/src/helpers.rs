//! The functions of the `gd` namespace.

use gdts_core_ir::*;
use swc_common::Spanned;
use swc_ecma_ast::{self as ast, Expr};

use crate::{Reader, span};

/// The name and the call, if this is `gd.name(…)`.
pub fn helper_call(expression: &Expr) -> Option<(&str, &ast::CallExpr)> {
    let call = expression.as_call()?;
    Some((helper_name(call.callee.as_expr()?)?, call))
}

pub fn helper_name(expression: &Expr) -> Option<&str> {
    let member = expression.as_member().filter(|member| member.obj.is_ident_ref_to("gd"))?;
    Some(&member.prop.as_ident()?.sym)
}

impl Reader<'_> {
    pub fn invalid_helper(&mut self, node: &impl Spanned, form: &str) {
        self.report(
            Code::InvalidHelper,
            span(node),
            "this is not a form that the helper takes",
            format!("write {form}"),
        );
    }

    pub fn helper_arguments<'tree, const COUNT: usize>(
        &mut self,
        call: &'tree ast::CallExpr,
    ) -> Option<[&'tree Expr; COUNT]> {
        let plain =
            call.args.iter().map(|argument| argument.spread.is_none().then_some(&*argument.expr));
        let arguments =
            plain.collect::<Option<Vec<_>>>().and_then(|arguments| arguments.try_into().ok());
        if arguments.is_none() {
            self.invalid_helper(
                call,
                &format!("it with {COUNT} plain argument{}", if COUNT == 1 { "" } else { "s" }),
            );
        }
        arguments
    }

    /// `None` if the call is not to a helper.
    pub fn helper(&mut self, call: &ast::CallExpr) -> Option<ExpressionKind> {
        let callee = call.callee.as_expr()?;
        let read = match callee.as_member() {
            Some(member) if helper_name(&member.obj) == Some("ops") => {
                self.operation(&member.prop.as_ident()?.sym, call)
            }
            _ => self.named_helper(helper_name(callee).filter(|name| *name != "typeof")?, call),
        };
        Some(read.unwrap_or_default())
    }

    fn named_helper(&mut self, name: &str, call: &ast::CallExpr) -> Option<ExpressionKind> {
        match name {
            "in" => self.binary_helper(BinaryOperator::In, Spelling::Helper, call),
            "format" => self.binary_helper(BinaryOperator::Remainder, Spelling::Format, call),
            "as" | "is" => {
                let [value, target] = self.helper_arguments(call)?;
                let value = Box::new(self.expression(value));
                let stated = self.type_arguments(call.type_args.as_deref()).pop();
                let is_container =
                    target.is_ident_ref_to("Array") || target.is_ident_ref_to("Dictionary");
                let target =
                    Box::new(stated.filter(|_| is_container).or_else(|| self.type_value(target))?);
                Some(if name == "as" {
                    ExpressionKind::Cast { value, target }
                } else {
                    ExpressionKind::Test { value, target, spelling: Spelling::Helper }
                })
            }
            "coerce" => {
                let [value] = self.helper_arguments(call)?;
                let stated = self.type_arguments(call.type_args.as_deref()).pop();
                let stated =
                    Box::new(stated.unwrap_or_else(|| Type::new(TypeKind::Any, span(call))));
                let target = Type::new(TypeKind::Coerced(stated), span(call));
                Some(self.expression(value).asserted(Some(target)).kind)
            }
            "dict" => self.dictionary_helper(call),
            "lua" => self.lua(call),
            "eval" => self.evaluated(call),
            "by_value" | "named" => self.marked_lambda(call, name == "named"),
            "signal" | "getset" | "infer" | "untyped" | "const" | "match" | "each" | "pattern"
            | "bind" | "any_of" | "no_init" | "inner" | "abstract" => {
                let hint = "the dialect's reference shows where each helper goes";
                self.report(
                    Code::InvalidHelper,
                    span(call),
                    format!("`gd.{name}` cannot stand here"),
                    hint,
                );
                None
            }
            _ => self.unknown_helper(call),
        }
    }

    fn unknown_helper(&mut self, call: &ast::CallExpr) -> Option<ExpressionKind> {
        let name = span(&call.callee);
        let message = format!("there is no helper `{}`", name.text(self.source));
        self.report(
            Code::InvalidHelper,
            name,
            message,
            "the dialect's reference lists the helpers",
        );
        None
    }

    fn operation(&mut self, name: &str, call: &ast::CallExpr) -> Option<ExpressionKind> {
        if let Some(operator) =
            BinaryOperator::ALL.iter().find(|operator| operator.helper() == Some(name))
        {
            return self.binary_helper(*operator, Spelling::Helper, call);
        }
        let signs = [UnaryOperator::Negate, UnaryOperator::Plus];
        let Some(operator) = signs.into_iter().find(|operator| operator.helper() == Some(name))
        else {
            return self.unknown_helper(call);
        };
        let [operand] = self.helper_arguments(call)?;
        Some(ExpressionKind::Unary {
            operator,
            operand: Box::new(self.expression(operand)),
            spelling: Spelling::Helper,
        })
    }

    fn binary_helper(
        &mut self,
        operator: BinaryOperator,
        spelling: Spelling,
        call: &ast::CallExpr,
    ) -> Option<ExpressionKind> {
        let [mut left, mut right] =
            self.helper_arguments(call)?.map(|operand| self.expression(operand));
        self.comments.between(&mut left, &mut right);
        Some(Expression::binary(operator, left, right, spelling).kind)
    }

    /// A type in the place of a value, as after `instanceof`.
    pub fn type_value(&mut self, written: &Expr) -> Option<Type> {
        let mut path = Vec::new();
        let mut part = written;
        while let Expr::Member(ast::MemberExpr {
            obj, prop: ast::MemberProp::Ident(name), ..
        }) = part
        {
            path.insert(0, name.sym.as_str().into());
            part = obj;
        }
        let Expr::Ident(root) = part else {
            self.unsupported(
                written,
                "test or cast against a computed type",
                "name the type, or call `is_instance_of`",
            );
            return None;
        };
        path.insert(
            0,
            if root.sym == "GodotObject" { "Object".into() } else { root.sym.as_str().into() },
        );
        Some(Type::new(TypeKind::Named { path, arguments: Vec::new() }, span(written)))
    }

    fn dictionary_helper(&mut self, call: &ast::CallExpr) -> Option<ExpressionKind> {
        const FORM: &str = "`gd.dict([[key, value], …])`, with array literals";
        let [Expr::Array(pairs)] = self.helper_arguments(call)? else {
            self.invalid_helper(call, FORM);
            return None;
        };
        let mut entries = Vec::new();
        for pair in pairs.elems.iter().flatten() {
            match pair.expr.as_array().map(|pair| pair.elems.as_slice()) {
                Some([Some(key), Some(value)])
                    if [pair, key, value].iter().all(|part| part.spread.is_none()) =>
                {
                    let (key, value) = (self.expression(&key.expr), self.expression(&value.expr));
                    entries.push(Entry { key, value, span: span(pair), trivia: Trivia::default() });
                }
                _ => self.invalid_helper(pair, FORM),
            }
        }
        // An object literal could say the same, except under `// @gd.lua`.
        if entries.iter().all(|entry| entry.key.as_string().is_some()) {
            entries.iter_mut().for_each(|entry| entry.key.needs_long_form = true);
        }
        Some(ExpressionKind::Dictionary {
            entries: self.bracketed(entries, span(pairs)),
            lua_style: false,
        })
    }

    fn lua(&mut self, call: &ast::CallExpr) -> Option<ExpressionKind> {
        let [object] = self.helper_arguments(call)?;
        let mut entries = object.as_object().map(|object| self.entries(object));
        entries
            .take_if(|entries| entries.items.iter().any(|entry| entry.key.as_string().is_none()));
        let Some(mut entries) = entries else {
            self.invalid_helper(call, "`gd.lua({ name: value })`");
            return None;
        };
        for entry in &mut entries.items {
            if let ExpressionKind::Text { kind, .. } = &mut entry.key.kind {
                *kind = TextKind::Name;
            }
        }
        Some(ExpressionKind::Dictionary { entries, lua_style: true })
    }

    /// `gd.by_value(arrow)` or `gd.named("name", arrow)`.
    fn marked_lambda(&mut self, call: &ast::CallExpr, is_named: bool) -> Option<ExpressionKind> {
        let (name, arrow) = match is_named {
            true => self
                .helper_arguments(call)
                .map(|[name, arrow]| (Some(self.expression(name)), arrow))?,
            false => self.helper_arguments(call).map(|[arrow]| (None, arrow))?,
        };
        let name = name
            .as_ref()
            .and_then(Expression::as_string)
            .filter(|name| names::is_gdscript_identifier(name));
        match self.expression(arrow).kind {
            ExpressionKind::Lambda(mut function) if is_named == name.is_some() => {
                function.captures_by_value |= !is_named;
                function.name = name.map(Name::from).or(function.name);
                Some(ExpressionKind::Lambda(function))
            }
            _ => {
                self.invalid_helper(
                    call,
                    "`gd.by_value(() => …)` or `gd.named(\"name\", () => …)`",
                );
                None
            }
        }
    }

    fn evaluated(&mut self, call: &ast::CallExpr) -> Option<ExpressionKind> {
        let [code] = self.helper_arguments(call)?;
        let code = self.expression(code).as_string().and_then(with_tabs);
        if code.is_none() {
            self.invalid_helper(
                call,
                "`gd.eval(\"…\")` with a literal, indented by tabs or by spaces but not by both",
            );
        }
        code.map(ExpressionKind::Verbatim)
    }

    pub fn signal(&mut self, call: &ast::CallExpr) -> Option<List<Parameter>> {
        let tuple = call.type_args.as_ref()?.params.first()?.as_ts_tuple_type()?;
        let mut parameters = Vec::new();
        for (position, element) in tuple.elem_types.iter().enumerate() {
            let label = element.label.as_ref().and_then(ast::Pat::as_ident);
            let name =
                label.map_or_else(|| format!("arg{}", position + 1), |label| label.sym.to_string());
            let variable = Variable {
                declared: Some(self.written_type(&element.ty)),
                ..Variable::new(name, span(element))
            };
            parameters.push(Parameter {
                variable,
                is_rest: false,
                span: span(element),
                trivia: Trivia::default(),
            });
        }
        Some(self.bracketed(parameters, span(tuple)))
    }

    pub fn getset(&mut self, call: &ast::CallExpr, variable: &mut Variable) -> List<Accessor> {
        variable.declared =
            variable.declared.take().or(self.type_arguments(call.type_args.as_deref()).pop());
        let accessors = self.accessors(call, variable).filter(|accessors| {
            let is_named = |accessor: &Accessor| matches!(accessor.body, AccessorBody::Named(_));
            !accessors.is_empty()
                && (accessors.iter().all(is_named) || !accessors.iter().any(is_named))
        });
        if accessors.is_none() {
            let form = "`gd.getset({ value, get, set })`: `get` and `set` are both arrow functions or both \
                        methods (`this.name`), and one of them may be `null`";
            self.invalid_helper(call, form);
        }
        self.comments.list(accessors.unwrap_or_default(), span(call))
    }

    fn accessors(
        &mut self,
        call: &ast::CallExpr,
        variable: &mut Variable,
    ) -> Option<Vec<Accessor>> {
        let [object] = call.args.as_slice() else { return None };
        let mut accessors = Vec::new();
        let mut keys = 0;
        for property in &object.expr.as_object()?.props {
            let ast::KeyValueProp { key, value } = property.as_prop()?.as_key_value()?;
            let is_setter = match key.as_ident()?.sym.as_str() {
                "value" => {
                    self.initialize(variable, value);
                    continue;
                }
                "get" => false,
                "set" => true,
                _ => return None,
            };
            keys += 1;
            let body = match self.expression(value).kind {
                ExpressionKind::Null => continue,
                ExpressionKind::Member { object, name, .. }
                    if object.is_this() || object.as_name().is_some() =>
                {
                    AccessorBody::Named(name)
                }
                ExpressionKind::Lambda(mut function)
                    if is_setter && crate::class::takes_one_value(&function)
                        || !is_setter && function.parameters.items.is_empty() =>
                {
                    function.returns = None;
                    function
                        .parameters
                        .items
                        .iter_mut()
                        .for_each(|value| value.variable.declared = None);
                    AccessorBody::Inline(function)
                }
                _ => return None,
            };
            accessors.push(Accessor {
                is_setter,
                body,
                span: span(property),
                trivia: Trivia::default(),
            });
        }
        let is_repeated =
            matches!(accessors.as_slice(), [one, other] if one.is_setter == other.is_setter);
        (keys == 2 && !is_repeated).then_some(accessors)
    }
}

/// Code indented by tabs from the left margin on; `None` if it mixes tabs and spaces.
fn with_tabs(code: &str) -> Option<String> {
    let lines: Vec<_> = code.lines().filter(|line| !line.trim().is_empty()).collect();
    let margins: Vec<_> =
        lines.iter().map(|line| &line[..line.len() - line.trim_start().len()]).collect();
    if [' ', '\t'].iter().all(|blank| margins.iter().any(|margin| margin.contains(*blank))) {
        return None;
    }
    let mut open: Vec<usize> = Vec::new();
    let indented = lines.iter().zip(margins).map(|(line, margin)| {
        // A line that comes back out joins the nearest block that it is not left of.
        let is_deeper = open.last().is_none_or(|inner| *inner < margin.len());
        open.retain(|outer| *outer <= margin.len());
        if is_deeper || open.is_empty() {
            open.push(margin.len());
        }
        "\t".repeat(open.len() - 1) + line.trim()
    });
    Some(indented.collect::<Vec<_>>().join("\n"))
}
