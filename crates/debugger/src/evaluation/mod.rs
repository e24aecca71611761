//! Works out a TypeScript expression at a stop.
//!
//! Godot's evaluator reads neither TypeScript nor all of GDScript, and drops what it does not
//! understand. So it is given only one call or one property at a time.

mod access;
mod library;
mod operators;
mod scope;

use std::panic::{AssertUnwindSafe, catch_unwind};

use gdts_core_ir::names;
use swc_common::input::StringInput;
use swc_common::{BytePos, Spanned};
use swc_ecma_ast::{self as ast, BinaryOp, Expr};
use swc_ecma_parser::{Parser, Syntax, TsSyntax};

use crate::Result;
use crate::display;
use crate::inspection::Inspector;
use crate::variant::Value;
pub use operators::is_truthy;

/// It also bounds how deep the parser and the evaluation recurse.
const LONGEST: usize = 2_000;

/// A value, and how Godot's evaluator reaches it.
#[derive(Clone, Default)]
struct Operand {
    value: Value,
    path: Option<String>,
    /// An optional chain has met `null`, so the rest of it is skipped.
    is_skipped: bool,
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

impl Operand {
    /// A missing value can still be passed to Godot by its path, but not be worked with here.
    fn known(self) -> Result<Value> {
        match self.value {
            Value::Missing(reason) => Err(format!("Godot has not sent a value: {reason}")),
            value => Ok(value),
        }
    }
}

fn parse(text: &str) -> Result<Box<Expr>> {
    if text.len() > LONGEST {
        return Err(format!("an expression may have {LONGEST} bytes"));
    }
    let whole = format!("({}\n)", text.trim().trim_end_matches(';'));
    let input = StringInput::new(&whole, BytePos(1), BytePos(whole.len() as u32 + 1));
    let mut parser = Parser::new(Syntax::Typescript(TsSyntax::default()), input, None);
    // In a debug build, swc fails an assertion of its own on some texts that are cut short.
    let parsed = catch_unwind(AssertUnwindSafe(|| parser.parse_expr()));
    match (parsed, parser.take_errors().into_iter().next()) {
        (Ok(Ok(tree)), None) if tree.is_paren() && tree.span().hi.0 as usize > whole.len() => {
            Ok(tree)
        }
        (_, Some(error)) | (Ok(Err(error)), _) => Err(error.kind().msg().into_owned()),
        _ => Err("this is not one expression".into()),
    }
}

/// Without `may_call`, none of the game's functions is called but getters.
pub fn evaluate(
    inspector: &mut Inspector,
    frame: usize,
    text: &str,
    may_call: bool,
) -> Result<Value> {
    Evaluator { inspector, frame, may_call }.value(&*parse(text)?)
}

/// A breakpoint's message, with the value of each `{expression}` in it.
pub fn interpolate(inspector: &mut Inspector, mut message: &str) -> String {
    let mut text = String::new();
    while let Some((before, rest)) = message.split_once('{')
        && let Some((expression, after)) = rest.split_once('}')
    {
        let value = evaluate(inspector, 0, expression, true);
        text += before;
        text += &value.map_or_else(|error| format!("<{error}>"), |value| display::plain(&value));
        message = after;
    }
    text + message
}

struct Evaluator<'a, 'b> {
    inspector: &'a mut Inspector<'b>,
    frame: usize,
    may_call: bool,
}

fn unsupported<T>(what: &str) -> Result<T> {
    Err(format!("the debugger cannot evaluate {what}"))
}

/// A name in Godot's evaluator.
fn word(name: &str) -> Result<&str> {
    let name = names::unescape(name);
    let is_word = names::is_gdscript_identifier(name);
    if is_word { Ok(name) } else { Err(format!("`{name}` is not defined")) }
}

fn literal(literal: &ast::Lit) -> Result<Value> {
    Ok(match literal {
        ast::Lit::Null(_) => Value::Null,
        ast::Lit::Bool(truth) => Value::Bool(truth.value),
        ast::Lit::Str(text) => Value::text(text.value.as_str().unwrap_or_default()),
        ast::Lit::Num(number) => {
            let digits = number.raw.as_deref().unwrap_or_default().replace('_', "");
            match digits.parse() {
                Ok(whole) => Value::Int(whole),
                Err(_) if digits.starts_with("0x") || digits.starts_with("0b") => {
                    Value::Int(number.value as i64)
                }
                Err(_) => Value::Float(number.value),
            }
        }
        _ => return unsupported("this literal"),
    })
}

impl Evaluator<'_, '_> {
    fn value(&mut self, expression: &Expr) -> Result<Value> {
        self.operand(expression)?.known()
    }

    fn operand(&mut self, expression: &Expr) -> Result<Operand> {
        let value = match expression {
            Expr::Paren(ast::ParenExpr { expr, .. }) => {
                return Ok(Operand { is_skipped: false, ..self.operand(expr)? });
            }
            Expr::TsAs(ast::TsAsExpr { expr, .. })
            | Expr::TsNonNull(ast::TsNonNullExpr { expr, .. })
            | Expr::TsSatisfies(ast::TsSatisfiesExpr { expr, .. })
            | Expr::TsConstAssertion(ast::TsConstAssertion { expr, .. }) => {
                return self.operand(expr);
            }
            Expr::Ident(name) => return self.name(&name.sym),
            Expr::Member(member) => return self.member(member, false),
            Expr::Call(ast::CallExpr { callee: ast::Callee::Expr(callee), args, .. }) => {
                return self.call(callee, args);
            }
            Expr::OptChain(chain) => {
                return match &*chain.base {
                    ast::OptChainBase::Member(member) => self.member(member, chain.optional),
                    ast::OptChainBase::Call(call) => self.call(&call.callee, &call.args),
                };
            }
            Expr::Cond(choice) => {
                let holds = is_truthy(&self.value(&choice.test)?);
                return self.operand(if holds { &choice.cons } else { &choice.alt });
            }
            Expr::Bin(binary) => return self.binary(binary),
            Expr::Unary(unary) => operators::unary(unary.op, &self.value(&unary.arg)?)?,
            Expr::Lit(written) => literal(written)?,
            Expr::This(_) => match self.inspector.variables(self.frame)?.this {
                Some(id) => Value::Object(id),
                None => return Err("this function has no `this`, or makes no use of it".into()),
            },
            Expr::Tpl(template) => {
                let mut text = String::new();
                for (index, part) in template.quasis.iter().enumerate() {
                    text += part.cooked.as_ref().and_then(|it| it.as_str()).unwrap_or_default();
                    if let Some(inner) = template.exprs.get(index) {
                        text += &display::plain(&self.value(inner)?);
                    }
                }
                Value::text(&text)
            }
            Expr::Array(array) => {
                let items = self.arguments(array.elems.iter().flatten())?;
                Value::array(Vec::from_iter(items.into_iter().map(|item| item.value)))
            }
            Expr::Assign(_) | Expr::Update(_) => return unsupported("an assignment"),
            Expr::Arrow(_) | Expr::Fn(_) => return unsupported("a function"),
            _ => return unsupported("this kind of expression"),
        };
        Ok(value.into())
    }

    fn binary(&mut self, binary: &ast::BinExpr) -> Result<Operand> {
        let left = Operand { is_skipped: false, ..self.operand(&binary.left)? };
        left.clone().known()?;
        let is_decided = match binary.op {
            BinaryOp::LogicalAnd => !is_truthy(&left.value),
            BinaryOp::LogicalOr => is_truthy(&left.value),
            BinaryOp::NullishCoalescing => left.value != Value::Null,
            BinaryOp::InstanceOf => return unsupported("`instanceof`"),
            operator => {
                let right = self.value(&binary.right)?;
                return operators::binary(operator, &left.value, &right).map(Operand::from);
            }
        };
        if is_decided { Ok(left) } else { self.operand(&binary.right) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_text_is_dropped() {
        assert!(parse("a + 1; ").is_ok() && parse("this.#a // note").is_ok());
        for text in ["", "1 if a else 2", "a) (", "a); (b", "`${", "a b", &"(".repeat(LONGEST + 1)]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
