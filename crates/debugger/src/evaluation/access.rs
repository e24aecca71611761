//! Members, indices and calls.

use swc_ecma_ast::{self as ast, Expr};

use super::{Evaluator, Operand, is_truthy, library, unsupported, word};
use crate::Result;
use crate::display::{self, summary};
use crate::inspection::Variable;
use crate::outline::{Kind, Member};
use crate::variant::Value;

impl Evaluator<'_, '_> {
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

    pub(super) fn member(
        &mut self,
        member: &ast::MemberExpr,
        is_optional: bool,
    ) -> Result<Operand> {
        if let Some(value) = dotted(member).and_then(|name| library::constant(&name)) {
            return Ok(value.into());
        }
        let object = match self.receiver(&member.obj, is_optional) {
            Ok(Some(object)) => object,
            Ok(None) => return Ok(Operand { is_skipped: true, ..Operand::default() }),
            Err(error) => return self.engine_constant(member).map(Operand::from).ok_or(error),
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

    /// Godot's evaluator knows no constant of a class or of a type by its name.
    fn engine_constant(&mut self, member: &ast::MemberExpr) -> Option<Value> {
        let path = dotted(member)?;
        let ((class, _), (_, name)) = (path.split_once('.')?, path.rsplit_once('.')?);
        let mut ask = |text: String| self.inspector.evaluate(Some(self.frame), &text).ok();
        let arguments = format!("({}, {})", display::quoted(class), display::quoted(name));
        if class == "Color" {
            return ask(format!("Color({})", display::quoted(name)));
        }
        ask(format!("ClassDB.class_has_integer_constant{arguments}")).filter(is_truthy)?;
        ask(format!("ClassDB.class_get_integer_constant{arguments}"))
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

    pub(super) fn arguments<'e>(
        &mut self,
        written: impl IntoIterator<Item = &'e ast::ExprOrSpread>,
    ) -> Result<Vec<Operand>> {
        let argument = |argument: &ast::ExprOrSpread| match argument.spread {
            Some(_) => unsupported("a spread"),
            None => self.operand(&argument.expr),
        };
        written.into_iter().map(argument).collect()
    }

    pub(super) fn call(&mut self, callee: &Expr, written: &[ast::ExprOrSpread]) -> Result<Operand> {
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
