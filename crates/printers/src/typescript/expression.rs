//! How TypeScript spells each expression.

use gdts_core_ir::*;

use super::code::{Arrow, Body, Code, Kind, Level, Operator, list_like};
use super::layout::Place;
use super::{Context, Layout, types};
use crate::document::{Document, document};
use crate::quoting;

fn is_object_literal(entries: &List<Entry>) -> bool {
    entries.items.iter().all(|Entry { key, .. }| {
        key.as_string().is_some() && !key.needs_long_form && !key.trivia.has_comments()
    })
}

pub fn property_name(name: &str) -> String {
    if names::is_gdscript_identifier(name) && name.is_ascii() {
        name.to_owned()
    } else {
        quoting::single_line(name)
    }
}

/// Whether `object.new()` can be written `new object()`. Both mean the same.
fn names_a_class(object: &Expression) -> bool {
    !object.trivia.has_comments()
        && match &object.kind {
            ExpressionKind::Member { object, line_break: None, .. } => names_a_class(object),
            kind => matches!(kind, ExpressionKind::Name(_) | ExpressionKind::This),
        }
}

fn has_operator(code: &Code, wanted: &[&str]) -> bool {
    match &code.kind {
        Kind::Binary { operator, left, right } => {
            wanted.contains(&operator.symbol)
                || has_operator(right, wanted)
                || has_operator(left, wanted)
        }
        Kind::Conditional { condition, otherwise, .. } => {
            has_operator(condition, wanted) || has_operator(otherwise, wanted)
        }
        _ => false,
    }
}

/// `a < b, c > (d)` would be read as a call with type arguments.
fn apart(mut items: Vec<Code>) -> Vec<Code> {
    let last_closer = items.iter().rposition(|item| has_operator(item, &[">", ">>"]));
    for item in &mut items[..last_closer.unwrap_or(0)] {
        item.is_enclosed |= has_operator(item, &["<"]);
    }
    items
}

fn template(text: Document, is_tall: bool) -> Code {
    Kind::Template(if is_tall { text.broken() } else { text }).into()
}

impl Context<'_> {
    pub fn expression(self, expression: &Expression) -> Document {
        self.layout.code(&self.code(expression), Place::Other)
    }

    pub fn code(self, expression: &Expression) -> Code {
        let mut code = self.spelled(expression);
        code.trivia = expression.trivia.clone();
        code.was_enclosed = expression.parenthesized;
        code
    }

    fn boxed(self, expression: &Expression) -> Box<Code> {
        Box::new(self.code(expression))
    }

    /// Without the expression's own comments and parentheses.
    fn spelled(self, expression: &Expression) -> Code {
        let kind = match &expression.kind {
            ExpressionKind::Null => Kind::Word("null"),
            ExpressionKind::Bool(value) => Kind::Word(if *value { "true" } else { "false" }),
            ExpressionKind::Name(name) if name == "typeof" => return Code::path("gd.typeof"),
            ExpressionKind::Name(name) => Kind::Name(name.clone()),
            ExpressionKind::Number { digits, .. } if self.layout.keeps_hints() => {
                Kind::Number(digits.clone())
            }
            ExpressionKind::Number { digits, .. } => Kind::Number(numbers::shortest(digits)),
            ExpressionKind::Text { value, kind, multiline } => {
                let literal = match multiline {
                    true => template(quoting::template(value, "`").into(), value.contains('\n')),
                    false => Code::string(value),
                };
                return match kind {
                    TextKind::String => literal,
                    TextKind::Name => Code::path("StringName").call(vec![literal]),
                    TextKind::Path => Code::path("NodePath").call(vec![literal]),
                };
            }
            ExpressionKind::This => Kind::Name("this".into()),
            ExpressionKind::GetNode(path) => {
                return Code::path("this.get_node").call(vec![Code::string(path)]);
            }
            ExpressionKind::Member { object, name, line_break } => Kind::Member {
                object: self.boxed(object),
                name: name.clone(),
                gap: line_break.clone(),
            },
            ExpressionKind::Index { object, index } => {
                let mut index = self.boxed(index);
                // In a conditional, swc takes the colon before an arrow's result type for the conditional's.
                index.is_enclosed |= index.level() == Level::Arrow;
                Kind::Index { object: self.boxed(object), index }
            }
            ExpressionKind::Call { .. }
                if let Some(literal) = expression.argument_of(intrinsic::MERGE)
                    && let ExpressionKind::Dictionary { entries, .. } = &literal.kind =>
            {
                self.computed_keys(entries)
            }
            ExpressionKind::Call { callee, arguments } => match &callee.kind {
                ExpressionKind::Member { object, name, line_break: None }
                    if name == "new"
                        && !callee.needs_long_form
                        && names_a_class(object)
                        && !callee.trivia.has_comments() =>
                {
                    Kind::New { class: self.boxed(object), arguments: self.items(arguments) }
                }
                // Without a type argument, ESLint's fix would make a literal of the arguments.
                ExpressionKind::Name(name)
                    if name == "Array"
                        && arguments.items.len() > 1
                        && self.layout == Layout::Prettier =>
                {
                    return self.code(callee).call_with("<any>", self.items(arguments));
                }
                _ => return self.code(callee).call(self.items(arguments)),
            },
            ExpressionKind::Super { method, arguments } => {
                let callee =
                    method.iter().fold(Code::path("super"), |own, method| own.member(method));
                return callee.call(self.items(arguments));
            }
            ExpressionKind::Unary { operator, operand, spelling } => match operator.helper() {
                Some(name) if *spelling == Spelling::Helper => {
                    return self.helper(&format!("gd.ops.{name}"), &[operand]);
                }
                _ => Kind::Unary { symbol: operator.symbol(), operand: self.boxed(operand) },
            },
            ExpressionKind::Binary { operator, left, right, spelling } => {
                return self.operation(*operator, [left, right], *spelling);
            }
            ExpressionKind::Conditional { condition, then, otherwise } => Kind::Conditional {
                condition: self.boxed(condition),
                then: self.boxed(then),
                otherwise: self.boxed(otherwise),
            },
            ExpressionKind::Cast { value, target } => {
                return self.type_helper("gd.as", value, target, expression.needs_long_form);
            }
            ExpressionKind::Test { value, target, spelling: Spelling::Operator } => Kind::Binary {
                operator: Operator::INSTANCE_OF,
                left: self.boxed(value),
                right: Box::new(Code::path(&types::as_value(target).1)),
            },
            ExpressionKind::Test { value, target, .. } => {
                return self.type_helper("gd.is", value, target, expression.needs_long_form);
            }
            ExpressionKind::Await(awaited) => Kind::Await(self.boxed(awaited)),
            ExpressionKind::Array(elements) => {
                Kind::Array(self.layout.documented_above(self.items(elements)))
            }
            ExpressionKind::Dictionary { entries, lua_style } => {
                return self.dictionary(entries, *lua_style);
            }
            ExpressionKind::Lambda(function) => {
                let mut arrow = self.lambda(function);
                if let Some(name) = &function.name {
                    arrow = Code::path("gd.named").call(vec![Code::string(name), arrow]);
                }
                if function.captures_by_value {
                    arrow = Code::path("gd.by_value").call(vec![arrow]);
                }
                return arrow;
            }
            ExpressionKind::Assertion { value, target: None } => Kind::NonNull(self.boxed(value)),
            ExpressionKind::Assertion { value, target: Some(target) } => {
                return match &target.kind {
                    TypeKind::Coerced(stated) => self.typed_helper("gd.coerce", stated, value),
                    _ if target.is_named("Array") => self.code(value).asserted("Array".into()),
                    _ => self.code(value).asserted(types::text(target)),
                };
            }
            ExpressionKind::Template(parts) => {
                let is_tall =
                    parts.iter().filter_map(Expression::as_string).any(|text| text.contains('\n'));
                let parts = parts.iter().map(|part| match part.as_string() {
                    Some(text) => quoting::template(text, "").into(),
                    None => document!["${", self.expression(part).unbroken(), "}"],
                });
                return template(document!["`", parts.collect::<Document>(), "`"], is_tall);
            }
            // A `TsTree` has none.
            ExpressionKind::ReadOnly(_) | ExpressionKind::Sequence(_) => {
                Kind::Other(Document::default())
            }
            ExpressionKind::Verbatim(code) => {
                return Code::path("gd.eval").call(vec![Code::string(code)]);
            }
        };
        kind.into()
    }

    fn operation(
        self,
        operator: BinaryOperator,
        [left, right]: [&Expression; 2],
        spelling: Spelling,
    ) -> Code {
        match (spelling, operator.helper()) {
            (Spelling::Operator, _) => Kind::Binary {
                operator: operator.into(),
                left: self.boxed(left),
                right: self.boxed(right),
            }
            .into(),
            (Spelling::Format, _) => self.helper("gd.format", &[left, right]),
            (Spelling::Helper, Some(name)) => {
                self.helper(&format!("gd.ops.{name}"), &[left, right])
            }
            (Spelling::Helper, None) => self.helper("gd.in", &[left, right]),
        }
    }

    fn dictionary(self, entries: &List<Entry>, lua_style: bool) -> Code {
        let is_literal = is_object_literal(entries);
        let parts = entries.items.iter().map(|Entry { key, value, trivia, .. }| {
            let entry = match &key.kind {
                ExpressionKind::Text { value: name, .. } if lua_style || is_literal => {
                    Code::property(property_name(name), self.code(value))
                }
                _ => Kind::Array(apart(vec![self.code(key), self.code(value)]).into()).into(),
            };
            entry.with_trivia(trivia)
        });
        let parts = list_like(entries, parts.collect());
        match (lua_style, is_literal) {
            (true, _) => Code::path("gd.lua").call(vec![Kind::Object(parts).into()]),
            (_, true) => Kind::Object(parts).into(),
            _ => Code::path("gd.dict").call(vec![Kind::Array(parts).into()]),
        }
    }

    fn computed_keys(self, entries: &List<Entry>) -> Kind {
        let parts = entries.items.iter().map(|Entry { key, value, trivia, .. }| {
            let key = match (&key.kind, key.as_string()) {
                (_, Some(name)) => property_name(name).into(),
                (ExpressionKind::Number { digits, .. }, _) => digits.into(),
                _ => document!["[", self.layout.code(&self.code(key), Place::Other), "]"],
            };
            Code::property(key, self.code(value)).with_trivia(trivia)
        });
        Kind::Object(list_like(entries, parts.collect()))
    }

    pub fn lambda(self, function: &Function) -> Code {
        let states_value = function.returns.as_ref().is_some_and(Type::states_value);
        let only = function.body.as_ref().and_then(Block::inline_statement).filter(|only| {
            (matches!(only.kind, StatementKind::Return(Some(_)))
                || matches!(only.kind, StatementKind::Assign { .. }) && !states_value)
                && !only.trivia.has_comments()
        });
        Kind::Arrow(Box::new(Arrow {
            signature: document![function.is_async.then_some("async "), self.signature(function)],
            names_result: function.returns.as_ref().is_some_and(types::is_reference),
            body: only.map_or_else(|| Body::Block(self.body(function)), |only| self.concise(only)),
        }))
        .into()
    }

    /// An arrow's body without braces.
    pub fn concise(self, statement: &Statement) -> Body {
        Body::Value(match &statement.kind {
            StatementKind::Expression(value) | StatementKind::Return(Some(value)) => {
                self.code(value).without_leading_brace()
            }
            _ => Kind::Other(document!["(", self.effect(statement), ")"]).into(),
        })
    }

    pub fn items(self, list: &List<Expression>) -> List<Code> {
        list_like(list, apart(list.items.iter().map(|item| self.code(item)).collect()))
    }

    pub fn helper(self, name: &str, arguments: &[&Expression]) -> Code {
        Code::path(name).call(apart(arguments.iter().map(|argument| self.code(argument)).collect()))
    }

    /// `name<stated>(value)`.
    pub fn typed_helper(self, name: &str, stated: &Type, value: &Expression) -> Code {
        Code::path(name).call_with(format!("<{}>", types::text(stated)), vec![self.code(value)])
    }

    fn type_helper(self, name: &str, value: &Expression, target: &Type, is_stated: bool) -> Code {
        let (needed, constructor) = types::as_value(target);
        let type_argument = needed.or(is_stated.then(|| format!("<{}>", types::text(target))));
        Code::path(name).call_with(type_argument, vec![self.code(value), Code::path(&constructor)])
    }
}
