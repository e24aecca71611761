//! Types.

use gdts_core_ir::*;
use tree_sitter::Node;

use super::Reader;
use super::run::Run;
use crate::token::TokenKind;
use crate::{Result, syntax_error};

impl Reader<'_> {
    pub(super) fn written_type(&mut self, node: Node) -> Result<Type> {
        self.read(node, Self::declared_type)
    }

    /// A type that may have Redot's `?`.
    fn declared_type(&mut self, run: &mut Run) -> Result<Type> {
        let written = self.plain_type(run)?;
        if !run.skip("?") {
            return Ok(written);
        }
        let span = run.since(written.span);
        if matches!(written.kind, TypeKind::Void) || written.is_named("Variant") {
            let message = format!("`{}` cannot be nullable", written.span.text(self.source));
            return Err(Diagnostic::new(Code::Syntax, span, message, "remove the `?`"));
        }
        self.has_nullable_types = true;
        Ok(Type { span, ..written.or_null() })
    }

    pub(super) fn plain_type(&mut self, run: &mut Run) -> Result<Type> {
        let start = run.span();
        if run.skip("void") {
            return Ok(Type::new(TypeKind::Void, start));
        }
        if run.kind() != TokenKind::Word {
            return Err(syntax_error(start, "expected a type"));
        }
        let (mut path, mut arguments) = (vec![run.name()?.0.into()], Vec::new());
        if run.skip("[") {
            run.items("]", |run| self.element_type(run).map(|element| arguments.push(element)))?;
        } else {
            while run.skip(".") {
                path.push(run.member_name()?.0.into());
            }
        }
        Ok(Type::new(TypeKind::Named { path, arguments }, run.since(start)))
    }

    fn element_type(&mut self, run: &mut Run) -> Result<Type> {
        let element = self.declared_type(run)?;
        if element.is_nullable() {
            let hint = "remove the `?`, or put it after the whole type";
            return Err(Diagnostic::new(
                Code::Syntax,
                element.span,
                "the type of an element cannot be nullable",
                hint,
            ));
        }
        Ok(element)
    }
}
