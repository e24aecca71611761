//! Proof that a tree holds only what one language can write. A printer takes nothing else.

use crate::read::{self, Visitor};
use crate::*;

/// A tree without TypeScript's own nodes, and without those of a target's passes.
#[derive(Clone, Copy)]
pub struct GdTree<'tree>(&'tree Module);

/// A tree without the nodes that are only ever read from TypeScript, and those of a target's passes.
#[derive(Clone, Copy)]
pub struct TsTree<'tree>(&'tree Module);

impl<'tree> GdTree<'tree> {
    pub fn new(module: &'tree Module) -> Result<Self, Diagnostic> {
        Search::check(module, true).map(|()| Self(module))
    }

    pub fn module(self) -> &'tree Module {
        self.0
    }
}

impl<'tree> TsTree<'tree> {
    pub fn new(module: &'tree Module) -> Result<Self, Diagnostic> {
        Search::check(module, false).map(|()| Self(module))
    }

    pub fn module(self) -> &'tree Module {
        self.0
    }
}

struct Search {
    is_gdscript: bool,
    leftover: Option<Span>,
}

impl Search {
    fn check(module: &Module, is_gdscript: bool) -> Result<(), Diagnostic> {
        let mut search = Self { is_gdscript, leftover: None };
        search.class(&module.class);
        search.leftover.map_or(Ok(()), |span| {
            let hint =
                "this is a fault in gdts: please report it, and write the code in another way";
            Err(Diagnostic::new(Code::Unsupported, span, "no rule has converted this", hint))
        })
    }

    fn note(&mut self, is_leftover: bool, span: Span) {
        self.leftover = self.leftover.or(is_leftover.then_some(span));
    }
}

impl Visitor for Search {
    fn member(&mut self, member: &Member) {
        self.note(self.is_gdscript && matches!(member.kind, MemberKind::Place(_)), member.span);
        read::walk_member(self, member);
    }

    fn statement(&mut self, statement: &Statement) {
        let is_leftover = match statement.kind {
            StatementKind::Loop(_) => true,
            StatementKind::Scope(_) | StatementKind::SkipParentInit => self.is_gdscript,
            _ => false,
        };
        self.note(is_leftover, statement.span);
        read::walk_statement(self, statement);
    }

    fn expression(&mut self, expression: &Expression) {
        let is_leftover = match expression.kind {
            ExpressionKind::ReadOnly(_) | ExpressionKind::Sequence(_) => true,
            ExpressionKind::Assertion { .. } | ExpressionKind::Template(_) => self.is_gdscript,
            _ => false,
        };
        self.note(is_leftover, expression.span);
        read::walk_expression(self, expression);
    }

    fn written_type(&mut self, written: &Type) {
        let is_shared =
            matches!(written.kind, TypeKind::Named { .. } | TypeKind::Void | TypeKind::Nullable(_));
        self.note(self.is_gdscript && !is_shared, written.span);
        read::walk_type(self, written);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leftover_is_reported_at_its_place() {
        let span = Span::new(4, 9);
        let body = Some(vec![Statement::new(StatementKind::Scope(Block::default()), span)].into());
        let mut module = Module::default();
        module.class.members.items.push(Member::new(
            MemberKind::Function(Function { body, ..Function::default() }),
            span,
        ));
        assert_eq!(GdTree::new(&module).err().map(|problem| problem.span), Some(span));
        assert!(TsTree::new(&module).is_ok());
    }
}
