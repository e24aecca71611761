//! Visits every node of one kind with a closure: [`walk`] to change them and [`each`] to look at
//! them. Children come before their parents.

macro_rules! walks {
    ($visitors:ident $($mutable:ident)?) => {
        use crate::$visitors::{self as visitors, Visitor};
        use crate::*;

        /// A part of a tree that a walk can start from.
        pub trait Tree {
            fn accept(&$($mutable)? self, visitor: &mut impl Visitor);
        }

        impl Tree for Module {
            fn accept(&$($mutable)? self, visitor: &mut impl Visitor) {
                visitor.class(&$($mutable)? self.class);
            }
        }

        start!(member Member $($mutable)?);
        start!(function Function $($mutable)?);
        start!(block Block $($mutable)?);
        start!(statement Statement $($mutable)?);
        start!(expression Expression $($mutable)?);
        start!(written_type Type $($mutable)?);

        one_kind!(expressions expression walk_expression Expression $($mutable)?);
        one_kind!(statements statement walk_statement Statement $($mutable)?);
        one_kind!(blocks block walk_block Block $($mutable)?);
        one_kind!(functions function walk_function Function $($mutable)?);
        one_kind!(variables variable walk_variable Variable $($mutable)?);
        one_kind!(patterns pattern walk_pattern Pattern $($mutable)?);
        one_kind!(annotations annotation walk_annotation Annotation $($mutable)?);

        pub fn written_types(tree: &$($mutable)? impl Tree, visit: impl FnMut(&$($mutable)? Type)) {
            struct Walk<Visit>(Visit);
            impl<Visit: FnMut(&$($mutable)? Type)> Visitor for Walk<Visit> {
                after_parts!(written_type walk_type Type $($mutable)?);
            }
            tree.accept(&mut Walk(visit));
        }

        pub enum Node<'tree> {
            Statement(&'tree $($mutable)? Statement),
            Block(&'tree $($mutable)? Block),
            Expression(&'tree $($mutable)? Expression),
            Function(&'tree $($mutable)? Function),
            Pattern(&'tree $($mutable)? Pattern),
            Type(&'tree $($mutable)? Type),
            Variable(&'tree $($mutable)? Variable),
        }

        /// Visits all these kinds for the time of one walk. Here a statement comes before its parts.
        pub fn nodes(tree: &$($mutable)? impl Tree, visit: impl FnMut(Node)) {
            struct Walk<Visit>(Visit);
            impl<Visit: FnMut(Node)> Visitor for Walk<Visit> {
                fn statement(&mut self, statement: &$($mutable)? Statement) {
                    self.0(Node::Statement(statement));
                    visitors::walk_statement(self, statement);
                }
                after_parts!(block walk_block Block $($mutable)? => Node::Block);
                after_parts!(expression walk_expression Expression $($mutable)? => Node::Expression);
                after_parts!(function walk_function Function $($mutable)? => Node::Function);
                after_parts!(pattern walk_pattern Pattern $($mutable)? => Node::Pattern);
                after_parts!(written_type walk_type Type $($mutable)? => Node::Type);
                after_parts!(variable walk_variable Variable $($mutable)? => Node::Variable);
            }
            tree.accept(&mut Walk(visit));
        }

        pub fn members(tree: &$($mutable)? impl Tree, visit: impl FnMut(&$($mutable)? Member)) {
            struct Walk<Visit>(Visit);
            impl<Visit: FnMut(&$($mutable)? Member)> Visitor for Walk<Visit> {
                fn member(&mut self, member: &$($mutable)? Member) {
                    if let MemberKind::Class(class) = &$($mutable)? member.kind {
                        self.class(class);
                    }
                    self.0(member);
                }
            }
            tree.accept(&mut Walk(visit));
        }
    };
}

macro_rules! start {
    ($method:ident $node:ident $($mutable:ident)?) => {
        impl Tree for $node {
            fn accept(&$($mutable)? self, visitor: &mut impl Visitor) {
                visitor.$method(self);
            }
        }
    };
}

macro_rules! after_parts {
    ($method:ident $walk:ident $node:ident $($mutable:ident)? $(=> $wrap:path)?) => {
        #[inline]
        fn $method(&mut self, node: &$($mutable)? $node) {
            visitors::$walk(self, node);
            self.0($($wrap)?(node));
        }
    };
}

macro_rules! one_kind {
    ($name:ident $method:ident $walk:ident $node:ident $($mutable:ident)?) => {
        pub fn $name(tree: &$($mutable)? impl Tree, visit: impl FnMut(&$($mutable)? $node)) {
            struct Walk<Visit>(Visit);
            impl<Visit: FnMut(&$($mutable)? $node)> Visitor for Walk<Visit> {
                after_parts!($method $walk $node $($mutable)?);
                // A type holds nothing but types.
                fn written_type(&mut self, _: &$($mutable)? Type) {}
            }
            tree.accept(&mut Walk(visit));
        }
    };
}

pub mod each {
    walks!(read);

    /// Whether any expression in the tree passes a test.
    pub fn any(tree: &impl Tree, test: impl Fn(&Expression) -> bool) -> bool {
        struct Search<Test>(Test, bool);
        impl<Test: Fn(&Expression) -> bool> Visitor for Search<Test> {
            fn expression(&mut self, expression: &Expression) {
                self.1 = self.1 || self.0(expression);
                if !self.1 {
                    visitors::walk_expression(self, expression);
                }
            }
            fn written_type(&mut self, _: &Type) {}
        }
        let mut search = Search(test, false);
        tree.accept(&mut search);
        search.1
    }
}

pub mod walk {
    walks!(rewrite mut);

    /// Visits the name of a member, or those of the values of an enum that has none.
    pub fn declared_names(member: &mut Member, visit: impl FnMut(&mut Name)) {
        match &mut member.kind {
            MemberKind::Enum { name: None, enumerators } => {
                enumerators.items.iter_mut().map(|value| &mut value.name).for_each(visit)
            }
            _ => member.name_mut().into_iter().for_each(visit),
        }
    }

    /// Visits the file's class and each inner one.
    pub fn every_class(module: &mut Module, mut visit: impl FnMut(&mut Class)) {
        members(module, |member| {
            if let MemberKind::Class(class) = &mut member.kind {
                visit(class);
            }
        });
        visit(&mut module.class);
    }
}
