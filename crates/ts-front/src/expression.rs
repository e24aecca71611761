//! Expressions.

use gdts_core_ir::*;
use swc_ecma_ast::{self as ast, Expr};

use crate::helpers::helper_name;
use crate::modern::{chains, literals};
use crate::{Reader, span};

impl Reader<'_> {
    /// A whole expression, whose own parentheses group nothing.
    pub fn expression(&mut self, written: &Expr) -> Expression {
        Expression { parenthesized: false, ..self.operand(written) }
    }

    fn operand(&mut self, written: &Expr) -> Expression {
        let whole = span(written);
        if self.depth > 2 * MAX_CHAIN {
            self.diagnostics.push(Diagnostic::too_deep(whole));
            return Expression::default();
        }
        self.depth += 1;
        let read = match written {
            Expr::Paren(inner) => {
                let mut inner = self.operand(&inner.expr);
                self.comments.around(&mut inner, whole);
                Expression { parenthesized: inner.is_operation(), span: whole, ..inner }
            }
            _ => Expression::new(self.kind(written).unwrap_or_default(), whole),
        };
        self.depth -= 1;
        read
    }

    fn boxed(&mut self, written: &Expr) -> Box<Expression> {
        Box::new(self.expression(written))
    }

    /// `None` after an error.
    fn kind(&mut self, written: &Expr) -> Option<ExpressionKind> {
        let (what, hint) = match written {
            Expr::Ident(name) if name.sym == "undefined" => {
                self.undefined(span(name));
                return Some(ExpressionKind::Null);
            }
            _ if chains::is_chain(written) => return Some(self.optional_chain(written)),
            Expr::Ident(name) if name.sym == "gd" => ("value for `gd`", "call one of its helpers"),
            Expr::Ident(name) if name.sym == "GodotObject" => {
                return Some(ExpressionKind::Name("Object".into()));
            }
            Expr::Ident(name) => return Some(ExpressionKind::Name(name.sym.as_str().into())),
            Expr::This(_) => return Some(ExpressionKind::This),
            Expr::Lit(ast::Lit::Null(_)) => return Some(ExpressionKind::Null),
            Expr::Lit(ast::Lit::Bool(value)) => return Some(ExpressionKind::Bool(value.value)),
            Expr::Lit(ast::Lit::Num(value)) => return Some(number(value)),
            Expr::Lit(ast::Lit::Str(value)) => {
                return Some(Expression::string(self.string(value), Span::default()).kind);
            }
            Expr::Tpl(template) => return Some(self.template(template)),
            Expr::Array(array) => return Some(self.array(array)),
            Expr::Object(object) => return Some(self.object(object)),
            Expr::Member(_) if helper_name(written) == Some("typeof") => {
                return Some(ExpressionKind::Name("typeof".into()));
            }
            Expr::Member(member) => {
                let object = self.expression(&member.obj);
                return Some(self.property_of(object, &member.prop));
            }
            Expr::Call(call) => return self.helper(call).or_else(|| self.call(call)),
            Expr::New(construction) => {
                let callee = self.expression(&construction.callee).member("new");
                self.instantiate(callee.span, construction.type_args.as_deref());
                let range = Span { start: callee.span.end, ..span(construction) };
                let arguments =
                    self.arguments(construction.args.as_deref().unwrap_or_default(), range);
                return Some(ExpressionKind::Call { callee: Box::new(callee), arguments });
            }
            Expr::Unary(unary) => return self.unary(unary),
            Expr::Bin(binary) => return self.binary(binary),
            Expr::Cond(choice) => {
                let [condition, then, otherwise] = [&choice.test, &choice.cons, &choice.alt]
                    .map(|part| Box::new(self.operand(part)));
                return Some(ExpressionKind::Conditional { condition, then, otherwise });
            }
            Expr::Await(awaited) => return Some(ExpressionKind::Await(self.boxed(&awaited.arg))),
            Expr::Arrow(arrow) => return Some(ExpressionKind::Lambda(Box::new(self.arrow(arrow)))),
            Expr::Fn(function) => return Some(self.function_expression(function)),
            Expr::TsAs(ast::TsAsExpr { expr, type_ann, .. })
            | Expr::TsTypeAssertion(ast::TsTypeAssertion { expr, type_ann, .. }) => {
                return Some(
                    self.expression(expr).asserted(Some(self.written_type(type_ann))).kind,
                );
            }
            Expr::TsNonNull(inner) => {
                return Some(self.expression(&inner.expr).asserted(None).kind);
            }
            Expr::TsSatisfies(ast::TsSatisfiesExpr { expr, .. })
            | Expr::TsConstAssertion(ast::TsConstAssertion { expr, .. })
            | Expr::TsInstantiation(ast::TsInstantiation { expr, .. }) => {
                return Some(self.expression(expr).kind);
            }
            Expr::Assign(_) | Expr::Update(_) => {
                self.modern(
                    written,
                    "assignment that gives a value",
                    "assign in a statement of its own",
                );
                return Some(self.assignment_value(written));
            }
            Expr::Seq(sequence) => return Some(self.comma(sequence)),
            Expr::SuperProp(_) => (
                "`super` before anything but a call",
                "write `this.name`, which is the same storage",
            ),
            Expr::Lit(ast::Lit::Regex(_)) => {
                ("regular expression literals", "use `RegEx.create_from_string`")
            }
            Expr::Lit(ast::Lit::BigInt(_)) => ("`bigint`", "drop the `n`: an `int` has 64 bits"),
            _ => ("such expression", "the dialect's reference lists what converts"),
        };
        self.unsupported(written, what, hint);
        None
    }

    pub fn string(&mut self, literal: &ast::Str) -> String {
        self.well_formed(literal.value.as_str(), span(literal))
    }

    fn well_formed(&mut self, text: Option<&str>, span: Span) -> String {
        if text.is_none() {
            self.report(
                Code::Unsupported,
                span,
                "GDScript has no half of a surrogate pair",
                "write the whole character",
            );
        }
        text.unwrap_or_default().to_owned()
    }

    fn template(&mut self, template: &ast::Tpl) -> ExpressionKind {
        let mut parts = Vec::new();
        for (position, text) in template.quasis.iter().enumerate() {
            let value = self
                .well_formed(text.cooked.as_ref().and_then(|cooked| cooked.as_str()), span(text));
            if template.exprs.is_empty() {
                return ExpressionKind::Text {
                    value,
                    kind: TextKind::String,
                    multiline: text.raw.contains('\n'),
                };
            }
            parts.push(Expression::string(value, span(text)));
            parts.extend(template.exprs.get(position).map(|value| self.expression(value)));
        }
        ExpressionKind::Template(parts)
    }

    fn item(&mut self, item: &ast::ExprOrSpread) -> Expression {
        let value = self.expression(&item.expr);
        if item.spread.is_none() {
            return value;
        }
        self.modern(item, "spread", "use `callv` for a call, and `append_array` for an array");
        build::call(intrinsic::SPREAD, vec![value], span(item))
    }

    pub fn arguments(&mut self, arguments: &[ast::ExprOrSpread], range: Span) -> List<Expression> {
        let items = arguments.iter().map(|argument| self.item(argument)).collect();
        self.bracketed(items, range)
    }

    fn array(&mut self, array: &ast::ArrayLit) -> ExpressionKind {
        if array.elems.iter().any(Option::is_none) {
            self.unsupported(array, "holes in an array", "write `null`");
        }
        let mut items = Vec::with_capacity(array.elems.len());
        items.extend(array.elems.iter().flatten().map(|item| self.item(item)));
        if array.elems.iter().flatten().any(|item| item.spread.is_some()) {
            return literals::concatenation(items, span(array));
        }
        ExpressionKind::Array(self.bracketed(items, span(array)))
    }

    pub fn entries(&mut self, object: &ast::ObjectLit) -> List<Entry> {
        let mut entries = Vec::with_capacity(object.props.len());
        entries.extend(object.props.iter().filter_map(|property| self.entry(property)));
        self.bracketed(entries, span(object))
    }

    pub fn entry(&mut self, property: &ast::PropOrSpread) -> Option<Entry> {
        let (key, value) = match property.as_prop().map(|property| &**property) {
            Some(ast::Prop::KeyValue(entry)) => {
                (self.key(&entry.key), self.expression(&entry.value))
            }
            Some(ast::Prop::Shorthand(name)) => (
                Expression::string(name.sym.as_str(), span(name)),
                self.expression(&name.clone().into()),
            ),
            Some(ast::Prop::Method(method)) => self.method_entry(method),
            Some(_) => {
                self.unsupported(property, "accessors in a dictionary", "write `name: () => …`");
                return None;
            }
            None => {
                self.unsupported(property, "spread here", "use `merged`");
                return None;
            }
        };
        Some(Entry { span: span(property).to(value.span), key, value, trivia: Trivia::default() })
    }

    pub fn key(&mut self, key: &ast::PropName) -> Expression {
        match key {
            ast::PropName::Ident(name) => Expression::string(name.sym.as_str(), span(name)),
            ast::PropName::Str(name) => Expression::string(self.string(name), span(name)),
            ast::PropName::Num(value) => Expression::new(number(value), span(value)),
            ast::PropName::Computed(computed) => self.expression(&computed.expr),
            ast::PropName::BigInt(value) => {
                self.expression(&ast::Lit::BigInt(value.clone()).into())
            }
        }
    }

    pub fn property_of(
        &mut self,
        object: Expression,
        property: &ast::MemberProp,
    ) -> ExpressionKind {
        let object = Box::new(object);
        match property {
            ast::MemberProp::Ident(name) => {
                let line_break = self.comments.line_break(object.span.until(span(name)));
                ExpressionKind::Member { object, name: name.sym.as_str().into(), line_break }
            }
            ast::MemberProp::Computed(index) => {
                ExpressionKind::Index { object, index: self.boxed(&index.expr) }
            }
            ast::MemberProp::PrivateName(name) => object.member(self.private_name(name)).kind,
        }
    }

    fn call(&mut self, call: &ast::CallExpr) -> Option<ExpressionKind> {
        let range = Span { start: span(&call.callee).end, ..span(call) };
        self.instantiate(span(&call.callee), call.type_args.as_deref());
        let method = match &call.callee {
            ast::Callee::Super(_) => None,
            ast::Callee::Expr(callee) => {
                match callee.as_super_prop().and_then(|parent| parent.prop.as_ident()) {
                    Some(name) => Some(name.sym.as_str().into()),
                    None => {
                        return Some(ExpressionKind::Call {
                            callee: self.boxed(callee),
                            arguments: self.arguments(&call.args, range),
                        });
                    }
                }
            }
            ast::Callee::Import(_) => {
                self.unsupported(call, "`import()`", "use `load`");
                return None;
            }
        };
        Some(ExpressionKind::Super {
            method,
            arguments: Box::new(self.arguments(&call.args, range)),
        })
    }

    fn unary(&mut self, unary: &ast::UnaryExpr) -> Option<ExpressionKind> {
        let operator = match unary.op {
            ast::UnaryOp::Bang => UnaryOperator::Not,
            ast::UnaryOp::Minus => UnaryOperator::Negate,
            ast::UnaryOp::Plus => UnaryOperator::Plus,
            ast::UnaryOp::Tilde => UnaryOperator::Complement,
            _ => return Some(self.word_operator(unary)),
        };
        Some(Expression::unary(operator, self.expression(&unary.arg), Span::default()).kind)
    }

    fn binary(&mut self, binary: &ast::BinExpr) -> Option<ExpressionKind> {
        if binary.op == ast::BinaryOp::InstanceOf {
            let (value, target) =
                (self.boxed(&binary.left), Box::new(self.type_value(&binary.right)?));
            return Some(ExpressionKind::Test { value, target, spelling: Spelling::Operator });
        }
        if let Some(comparison) = self.modern_comparison(binary) {
            return Some(comparison);
        }
        let Some(operator) = BinaryOperator::from_symbol(binary.op.as_str()) else {
            if binary.op == ast::BinaryOp::NullishCoalescing {
                return Some(self.nullish(binary));
            }
            self.modern(binary, "`>>>`", "mask the value and use `>>`");
            let operands = vec![self.expression(&binary.left), self.expression(&binary.right)];
            return Some(build::call(intrinsic::SHIFT, operands, span(binary)).kind);
        };
        let (mut left, mut right) = (self.operand(&binary.left), self.operand(&binary.right));
        // Prettier writes `(a * b) / c`, so those parentheses are not the author's.
        if let ExpressionKind::Binary { operator: inner, .. } = left.kind {
            left.parenthesized &= inner == operator
                || [inner, operator].map(BinaryOperator::precedence) != [Precedence::Product; 2];
        }
        self.comments.between(&mut left, &mut right);
        if matches!(binary.op, ast::BinaryOp::EqEq | ast::BinaryOp::NotEq) {
            self.module.loose_equalities.insert(left.span.end);
        }
        Some(Expression::binary(operator, left, right, Spelling::Operator).kind)
    }
}

/// From the source digits, since swc's `f64` cannot hold every `int`.
fn number(literal: &ast::Number) -> ExpressionKind {
    let raw = literal.raw.as_deref().unwrap_or_default();
    if raw.bytes().all(|digit| digit.is_ascii_digit()) {
        return ExpressionKind::Number { digits: raw.into(), is_float: false };
    }
    let (prefix, rest) = raw.split_at_checked(2).unwrap_or((raw, ""));
    let digits = match prefix.to_ascii_lowercase().as_str() {
        radix @ ("0x" | "0b") => format!("{radix}{rest}"),
        "0o" => u128::from_str_radix(&rest.replace('_', ""), 8)
            .map_or_else(|_| literal.value.to_string(), |value| value.to_string()),
        _ if raw.contains(['.', 'e', 'E']) => {
            let spelled = raw.to_ascii_lowercase().replace(".e", ".0e").replace("e+", "e");
            let pad = |is_bare| if is_bare { "0" } else { "" };
            let digits = format!(
                "{}{spelled}{}",
                pad(spelled.starts_with('.')),
                pad(spelled.ends_with('.'))
            );
            return ExpressionKind::Number { digits: digits.into(), is_float: true };
        }
        _ => raw.to_owned(),
    };
    ExpressionKind::Number { digits: digits.into(), is_float: false }
}
