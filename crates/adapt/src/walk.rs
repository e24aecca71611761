//! Visits every node of one kind with a closure. Children come before their parents.

use gdts_core_ir::rewrite::{self, Visitor};
use gdts_core_ir::*;
use gdts_sema::ClassId;

use crate::Context;

/// A part of a tree that a walk can start from.
pub trait Tree {
    fn accept(&mut self, visitor: &mut impl Visitor);
}

impl Tree for Module {
    fn accept(&mut self, visitor: &mut impl Visitor) {
        visitor.class(&mut self.class);
    }
}

impl Tree for Member {
    fn accept(&mut self, visitor: &mut impl Visitor) {
        visitor.member(self);
    }
}

impl Tree for Block {
    fn accept(&mut self, visitor: &mut impl Visitor) {
        visitor.block(self);
    }
}

impl Tree for Statement {
    fn accept(&mut self, visitor: &mut impl Visitor) {
        visitor.statement(self);
    }
}

impl Tree for Expression {
    fn accept(&mut self, visitor: &mut impl Visitor) {
        visitor.expression(self);
    }
}

macro_rules! walks {
    ($($name:ident $method:ident $walk:ident $node:ty;)*) => {$(
        pub fn $name(tree: &mut impl Tree, visit: impl FnMut(&mut $node)) {
            struct Walk<Visit>(Visit);
            impl<Visit: FnMut(&mut $node)> Visitor for Walk<Visit> {
                fn $method(&mut self, node: &mut $node) {
                    rewrite::$walk(self, node);
                    self.0(node);
                }
            }
            tree.accept(&mut Walk(visit));
        }
    )*};
}

walks! {
    expressions expression walk_expression Expression;
    statements statement walk_statement Statement;
    blocks block walk_block Block;
    functions function walk_function Function;
    variables variable walk_variable Variable;
    written_types written_type walk_type Type;
    patterns pattern walk_pattern Pattern;
    members member walk_member Member;
}

/// Visits each class with its id. The classes must still have the names that the program knows.
pub fn classes(context: &Context, module: &mut Module, mut visit: impl FnMut(ClassId, &mut Class)) {
    fn descend(
        context: &Context,
        id: ClassId,
        class: &mut Class,
        visit: &mut impl FnMut(ClassId, &mut Class),
    ) {
        for member in &mut class.members.items {
            if let MemberKind::Class(inner) = &mut member.kind
                && let Some(inner_id) = context.program.inner_class(id, inner)
            {
                descend(context, inner_id, inner, visit);
            }
        }
        visit(id, class);
    }
    descend(context, context.program.file_class(context.file), &mut module.class, &mut visit);
}

/// Visits each member that is not an inner class: the unit within which locals can clash.
pub fn leaf_members(module: &mut Module, mut visit: impl FnMut(&mut Member)) {
    members(module, |member| {
        if !matches!(member.kind, MemberKind::Class(_)) {
            visit(member);
        }
    });
}

/// An expression without the `as T` and `!` around it.
pub fn unasserted(expression: &Expression) -> &Expression {
    match &expression.kind {
        ExpressionKind::Assertion { value, .. } => unasserted(value),
        _ => expression,
    }
}

/// Writes `as any` after an expression.
pub fn loosen(expression: &mut Expression) {
    assert_type(expression, TypeKind::Any);
}

pub fn assert_type(expression: &mut Expression, kind: TypeKind) {
    let target = Type::new(kind, expression.span);
    expression.wrap(|inner| inner.asserted(Some(target)));
}

/// Passes an expression to a global function.
pub fn pass_to(function: &str, expression: &mut Expression) {
    expression.wrap(|inner| Expression::name(function, inner.span).call(vec![inner]));
}
