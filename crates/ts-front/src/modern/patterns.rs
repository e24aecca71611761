//! Destructuring.

use gdts_core_ir::*;
use swc_ecma_ast::{self as ast, Pat};

use crate::{Reader, span};

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Declare,
    Assign,
}

fn annotation(pattern: &Pat) -> Option<&ast::TsTypeAnn> {
    match pattern {
        Pat::Array(array) => array.type_ann.as_deref(),
        Pat::Object(object) => object.type_ann.as_deref(),
        _ => None,
    }
}

impl Reader<'_> {
    /// A variable for the whole of a parameter or of a loop's value, and the statements that take it apart.
    pub fn whole_of(
        &mut self,
        pattern: &Pat,
        binding: Binding,
        parts: &mut Vec<Statement>,
    ) -> Variable {
        let mut variable = Variable::new(
            self.temporary(if pattern.is_object() { "fields" } else { "values" }),
            span(pattern),
        );
        variable.declared = annotation(pattern).map(|written| self.written_type(&written.type_ann));
        self.bind(pattern, Expression::name(variable.name.clone(), variable.span), binding, parts);
        variable
    }

    /// `const pattern = value`.
    pub fn destructure(
        &mut self,
        pattern: &Pat,
        value: &ast::Expr,
        statements: &mut Vec<Statement>,
    ) {
        self.modern(pattern, "destructuring", "assign each name by itself");
        let mut value = self.expression(value);
        if let Some(written) = annotation(pattern) {
            value = value.asserted(Some(self.written_type(&written.type_ann)));
        }
        self.bind(pattern, value, Binding::Declare, statements);
    }

    pub(super) fn bind(
        &mut self,
        pattern: &Pat,
        value: Expression,
        binding: Binding,
        statements: &mut Vec<Statement>,
    ) {
        let whole = span(pattern);
        match pattern {
            Pat::Ident(name) if binding == Binding::Declare => {
                statements.push(build::declare(&name.sym.as_str().into(), None, Some(value), whole))
            }
            Pat::Ident(name) => statements.push(build::assign(
                Expression::name(name.sym.as_str(), whole),
                None,
                value,
            )),
            Pat::Expr(target) => {
                statements.push(build::assign(self.expression(target), None, value))
            }
            Pat::Assign(default) => {
                let fallback = self.expression(&default.right);
                self.bind_or(&default.left, value, fallback, binding, statements);
            }
            Pat::Array(array) => self.bind_array(array, value, binding, statements),
            Pat::Object(object) => self.bind_object(object, value, binding, statements),
            Pat::Rest(_) | Pat::Invalid(_) => {}
        }
    }

    fn bind_or(
        &mut self,
        pattern: &Pat,
        value: Expression,
        fallback: Expression,
        binding: Binding,
        statements: &mut Vec<Statement>,
    ) {
        let is_there = matches!(
            fallback.kind,
            ExpressionKind::Number { .. } | ExpressionKind::Text { .. } | ExpressionKind::Bool(_)
        );
        if let (Pat::Ident(name), Binding::Declare, true) = (pattern, binding, is_there) {
            // A lambda that reads the variable must not take it to be `null` either.
            self.bind(pattern, value.asserted(None), binding, statements);
            let own = Expression::name(name.sym.as_str(), span(pattern));
            return statements.push(build::when(
                build::is_null(own.clone()),
                vec![build::assign(own, None, fallback)],
            ));
        }
        let value = self.or_else(value, fallback);
        self.bind(pattern, value, binding, statements);
    }

    /// An assignment may change the very variable that it takes apart.
    fn source(
        &mut self,
        value: Expression,
        binding: Binding,
        statements: &mut Vec<Statement>,
    ) -> Expression {
        let is_made_up = value.as_name().is_some_and(|name| names::untagged(name).is_some());
        if binding == Binding::Assign && !is_made_up {
            self.store(value, "value", statements)
        } else {
            self.stable(value, statements)
        }
    }

    fn bind_array(
        &mut self,
        array: &ast::ArrayPat,
        value: Expression,
        binding: Binding,
        statements: &mut Vec<Statement>,
    ) {
        let is_plain =
            array.elems.iter().all(|part| part.as_ref().is_some_and(|part| !part.is_rest()));
        // A swap needs no array.
        let value = match value.kind {
            ExpressionKind::Array(items) if is_plain && items.items.len() == array.elems.len() => {
                // New variables cannot be among the values.
                let is_direct =
                    binding == Binding::Declare && array.elems.iter().flatten().all(Pat::is_ident);
                let values: Vec<_> = items
                    .items
                    .into_iter()
                    .map(
                        |item| if is_direct { item } else { self.store(item, "value", statements) },
                    )
                    .collect();
                return array
                    .elems
                    .iter()
                    .flatten()
                    .zip(values)
                    .for_each(|(part, value)| self.bind(part, value, binding, statements));
            }
            kind => Expression { kind, ..value },
        };
        let source = self.source(value, binding, statements);
        for (position, part) in array.elems.iter().enumerate() {
            let Some(part) = part else { continue };
            let (source, index) = (
                Expression { span: span(part), ..source.clone() },
                Expression::integer(position as i64, span(part)),
            );
            match part {
                Pat::Rest(rest) => self.bind(
                    &rest.arg,
                    build::call(intrinsic::TAIL, vec![source, index], span(rest)),
                    binding,
                    statements,
                ),
                _ => self.bind(part, source.index(index).lenient(), binding, statements),
            }
        }
    }

    fn bind_object(
        &mut self,
        object: &ast::ObjectPat,
        value: Expression,
        binding: Binding,
        statements: &mut Vec<Statement>,
    ) {
        let source = self.source(value, binding, statements);
        let (mut keys, has_rest) =
            (Vec::new(), object.props.last().is_some_and(ast::ObjectPatProp::is_rest));
        for property in &object.props {
            let source = Expression { span: span(property), ..source.clone() };
            let mut key = match property {
                ast::ObjectPatProp::KeyValue(entry) => self.key(&entry.key),
                ast::ObjectPatProp::Assign(entry) => {
                    Expression::string(entry.key.sym.as_str(), span(&entry.key))
                }
                ast::ObjectPatProp::Rest(rest) => {
                    let arguments =
                        vec![source, build::array(std::mem::take(&mut keys), span(rest))];
                    self.bind(
                        &rest.arg,
                        build::call(intrinsic::WITHOUT, arguments, span(rest)),
                        binding,
                        statements,
                    );
                    continue;
                }
            };
            // A computed key is worked out before its target.
            if has_rest || binding == Binding::Assign {
                key = self.stable(key, statements);
                keys.push(key.clone());
            }
            let value = match key.as_string().filter(|name| names::is_gdscript_identifier(name)) {
                Some(name) => source.member(name),
                None => source.index(key),
            };
            match property {
                ast::ObjectPatProp::KeyValue(entry) => {
                    self.bind(&entry.value, value.lenient(), binding, statements)
                }
                ast::ObjectPatProp::Assign(entry) => {
                    let name = Pat::Ident(entry.key.clone());
                    match entry.value.as_ref().map(|fallback| self.expression(fallback)) {
                        Some(fallback) => {
                            self.bind_or(&name, value.lenient(), fallback, binding, statements)
                        }
                        None => self.bind(&name, value.lenient(), binding, statements),
                    }
                }
                ast::ObjectPatProp::Rest(_) => {}
            }
        }
    }
}
