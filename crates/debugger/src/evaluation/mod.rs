//! Works out a TypeScript expression at a stop.
//!
//! Godot's evaluator reads neither TypeScript nor all of GDScript, and drops what it does not
//! understand. So it is given only one call or one property at a time.

mod library;
mod operators;

use std::panic::{AssertUnwindSafe, catch_unwind};

use gdts_core_ir::names;
use swc_common::input::StringInput;
use swc_common::{BytePos, Spanned};
use swc_ecma_ast::{self as ast, BinaryOp, Expr};
use swc_ecma_parser::{Parser, Syntax, TsSyntax};

use crate::Result;
use crate::display::{self, summary};
use crate::inspection::{Inspector, Variable, is_static};
use crate::outline::{Kind, Member};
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
        Ok(self.operand(expression)?.value)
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

    fn script(&self) -> Result<String> {
        let frame = self.inspector.stop.stack.get(self.frame).ok_or("no function is running")?;
        Ok(frame.script.clone())
    }

    /// The script and the path in it of a name from the top of the file, or from one that it imports.
    fn file_level(&self, name: &str, fits: fn(&Member) -> bool) -> Option<String> {
        let (own, program) = (self.script().ok()?, self.inspector.program);
        let imports = program.outline(&own)?.imports.clone();
        std::iter::once(own).chain(imports).find_map(|script| {
            let outline = program.outline(&script)?;
            let is_named = |member: &&Member| member.shown == name && member.owner.is_empty();
            let member = outline.members.iter().filter(is_named).find(|member| fits(member))?;
            Some(format!("{}.{}", display::literal(&Value::Resource(script.into()))?, member.name))
        })
    }

    /// The script whose class has this name in the TypeScript.
    fn class(&self, name: &str) -> Option<String> {
        let (own, program) = (self.script().ok()?, self.inspector.program);
        let source = program.project().text(program.source(&own)?)?;
        let is_own = name.starts_with('_') && source.contains(&format!("class {name} "));
        if is_own { Some(own) } else { program.class(name).map(str::to_owned) }
    }

    fn name(&mut self, name: &str) -> Result<Operand> {
        let variables = self.inspector.variables(self.frame)?;
        let find = |list: &[Variable]| {
            let Variable { value, path, .. } = list.iter().find(|it| it.name == name)?.clone();
            Some(Operand { value, path, is_skipped: false })
        };
        let is_script =
            self.inspector.program.source(&self.script()?).is_none_or(|it| !it.ends_with(".ts"));
        let field = || find(&variables.fields).filter(|_| is_script);
        if let Some(found) = find(&variables.locals).or_else(field) {
            return Ok(found);
        }
        if let Some(path) = self.file_level(name, |it| is_static(it) || it.kind == Kind::Class) {
            return self.read(path);
        }
        let known = match (name, variables.this) {
            ("self", Some(id)) if is_script => Some(Value::Object(id)),
            _ => library::constant(name),
        };
        let known = known.or_else(|| Some(Value::Resource(self.class(name)?.into())));
        match find(&variables.globals).or(known.map(Operand::from)) {
            Some(found) => Ok(found),
            // It may be one of the engine's singletons.
            None if name.starts_with(char::is_uppercase) => self.read(word(name)?.to_owned()),
            None => Err(format!("`{name}` is not defined here")),
        }
    }

    fn read(&mut self, path: String) -> Result<Operand> {
        let value = self.inspector.evaluate(Some(self.frame), &path)?;
        Ok(Operand { value, path: Some(path), is_skipped: false })
    }

    /// Godot knows the locals' names only in a frame with a `this`.
    fn spell(&mut self, operand: &Operand) -> Result<String> {
        let has_names = self.inspector.variables(self.frame)?.this.is_some();
        let path = operand.path.clone().filter(|_| has_names);
        let spelled = path.or_else(|| display::literal(&operand.value));
        spelled.ok_or_else(|| format!("{} cannot be passed on here", summary(&operand.value)))
    }

    /// What Godot calls a member of an object.
    fn in_godot(&mut self, object: &Value, name: &str) -> Result<(String, Option<Kind>)> {
        let own = self.script()?;
        let script = match object {
            Value::Object(id) if self.inspector.variables(self.frame)?.this == Some(*id) => own,
            Value::Object(id) => self.inspector.object(*id)?.script.clone().unwrap_or(own),
            Value::Resource(path) => path.to_string(),
            _ => String::new(),
        };
        let read = |it: &Member| (it.shown == name).then(|| (it.name.clone(), Some(it.kind)));
        match self.inspector.member(&script, read) {
            Some(found) => Ok(found),
            None => Ok((word(name)?.to_owned(), None)),
        }
    }

    fn key(&mut self, property: &ast::MemberProp) -> Result<Value> {
        match property {
            ast::MemberProp::Ident(name) => Ok(Value::text(&name.sym)),
            ast::MemberProp::PrivateName(private) => Ok(Value::text(&format!("#{}", private.name))),
            ast::MemberProp::Computed(computed) => self.value(&computed.expr),
        }
    }

    /// The object before a dot; `None` where an optional chain skips the rest.
    fn receiver(&mut self, object: &Expr, is_optional: bool) -> Result<Option<Operand>> {
        let object = self.operand(object)?;
        let is_skipped = object.is_skipped || is_optional && object.value == Value::Null;
        Ok((!is_skipped).then_some(object))
    }

    fn member(&mut self, member: &ast::MemberExpr, is_optional: bool) -> Result<Operand> {
        if let Some(value) = dotted(member).and_then(|name| library::constant(&name)) {
            return Ok(value.into());
        }
        let Some(object) = self.receiver(&member.obj, is_optional)? else {
            return Ok(Operand { is_skipped: true, ..Operand::default() });
        };
        let key = self.key(&member.prop)?;
        if let Some(value) = library::part(&object.value, &key) {
            let path = object.path.zip(display::literal(&key));
            let is_container =
                matches!(value, Value::Array(..) | Value::Dictionary(_) | Value::Opaque(_));
            let path = path.filter(|_| is_container).map(|(path, key)| format!("{path}[{key}]"));
            return Ok(Operand { value, path, is_skipped: false });
        }
        let (Some(name), Value::Object(_) | Value::Resource(_) | Value::Struct(..)) =
            (key.as_text(), &object.value)
        else {
            return Err(format!("{} has no {}", summary(&object.value), summary(&key)));
        };
        let (name, kind) = self.in_godot(&object.value, name)?;
        let path = format!("{}.{name}", self.spell(&object)?);
        match self.stored(&object.value, &name, kind)? {
            Some(value) => Ok(Operand { value, path: Some(path), is_skipped: false }),
            None => self.read(path),
        }
    }

    /// A property that can be read without Godot's evaluator, which not every frame or version has.
    fn stored(&mut self, object: &Value, name: &str, kind: Option<Kind>) -> Result<Option<Value>> {
        let Value::Object(id) = object else { return Ok(None) };
        let find = |list: &[Variable]| Some(list.iter().find(|it| it.name == name)?.value.clone());
        let own = self.inspector.variables(self.frame)?;
        match find(&own.fields).filter(|_| own.this == Some(*id) && kind == Some(Kind::Field)) {
            None => Ok(find(&self.inspector.object(*id)?.properties)),
            found => Ok(found),
        }
    }

    fn arguments<'e>(
        &mut self,
        written: impl IntoIterator<Item = &'e ast::ExprOrSpread>,
    ) -> Result<Vec<Operand>> {
        let argument = |argument: &ast::ExprOrSpread| match argument.spread {
            Some(_) => unsupported("a spread"),
            None => self.operand(&argument.expr),
        };
        written.into_iter().map(argument).collect()
    }

    fn call(&mut self, callee: &Expr, written: &[ast::ExprOrSpread]) -> Result<Operand> {
        let (member, is_optional) = match callee {
            Expr::Member(member) => (Some(member), false),
            Expr::OptChain(chain) => (chain.base.as_member(), chain.optional),
            _ => (None, false),
        };
        let path = member.and_then(dotted).unwrap_or_default();
        if let Some(symbol) = path.strip_prefix("gd.ops.").and_then(library::operator) {
            let operands = self.arguments(written)?;
            return self.run("(", &operands, symbol);
        }
        let function = match (library::function(&path), member, callee) {
            (Some(function), ..) => function.to_owned(),
            (_, Some(member), _) => return self.method(member, is_optional, written),
            (_, _, Expr::Ident(name)) => {
                let locals = &self.inspector.variables(self.frame)?.locals;
                match self.file_level(&name.sym, |member| member.kind == Kind::Function) {
                    _ if locals.iter().any(|local| local.name == *name.sym) => {
                        let callable = self.name(&name.sym)?;
                        self.spell(&callable)? + ".call"
                    }
                    Some(path) => path,
                    None => word(&name.sym)?.to_owned(),
                }
            }
            _ => return unsupported("this call"),
        };
        let arguments = self.arguments(written)?;
        self.run(&format!("{function}("), &arguments, ",")
    }

    fn method(
        &mut self,
        member: &ast::MemberExpr,
        is_optional: bool,
        written: &[ast::ExprOrSpread],
    ) -> Result<Operand> {
        let Some(object) = self.receiver(&member.obj, is_optional)? else {
            return Ok(Operand { is_skipped: true, ..Operand::default() });
        };
        let (name, arguments) =
            (display::plain(&self.key(&member.prop)?), self.arguments(written)?);
        let values: Vec<_> = arguments.iter().map(|argument| argument.value.clone()).collect();
        if let Some(value) = library::method(&object.value, &name, &values) {
            return Ok(value.into());
        }
        let (name, _) = self.in_godot(&object.value, &name)?;
        let head = format!("{}.{name}(", self.spell(&object)?);
        self.run(&head, &arguments, ",")
    }

    /// Has Godot evaluate `head`, the operands and a closing parenthesis.
    fn run(&mut self, head: &str, operands: &[Operand], separator: &str) -> Result<Operand> {
        if !self.may_call {
            return unsupported("a call here");
        }
        let spelled = operands.iter().map(|it| self.spell(it)).collect::<Result<Vec<_>>>()?;
        let text = format!("{head}{})", spelled.join(&format!("{separator} ")));
        let value = self.inspector.evaluate(Some(self.frame), &text);
        self.inspector.forget();
        value.map(Operand::from)
    }
}

/// The text of a chain of names, such as `Math.abs`.
fn dotted(member: &ast::MemberExpr) -> Option<String> {
    let object = match &*member.obj {
        Expr::Ident(name) => name.sym.to_string(),
        Expr::Member(inner) => dotted(inner)?,
        _ => return None,
    };
    Some(format!("{object}.{}", member.prop.as_ident()?.sym))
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
