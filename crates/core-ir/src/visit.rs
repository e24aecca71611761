//! Walks over a tree: [`read`] to look at it and [`rewrite`] to change it.
//!
//! A visitor overrides the methods for the nodes it cares about, and calls the `walk_` function
//! of the same name to go on into the children.

use crate::{Expression, Module, Type, Variable};

/// Keys the side tables that hold what analysis found out about a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The id of a node that was made after the last numbering.
    pub const NONE: Self = Self(0);

    /// The nodes of one member have neighbouring numbers.
    #[inline]
    pub fn number(self) -> usize {
        self.0 as usize
    }
}

struct Numbering<'last>(&'last mut NodeId);

impl Numbering<'_> {
    fn next(&mut self) -> NodeId {
        self.0.0 += 1;
        *self.0
    }
}

impl rewrite::Visitor for Numbering<'_> {
    fn expression(&mut self, expression: &mut Expression) {
        expression.id = self.next();
        rewrite::walk_expression(self, expression);
    }

    fn variable(&mut self, variable: &mut Variable) {
        variable.id = self.next();
        rewrite::walk_variable(self, variable);
    }

    fn written_type(&mut self, written: &mut Type) {
        written.id = self.next();
        rewrite::walk_type(self, written);
    }
}

impl Module {
    /// Gives every expression, variable and type a new id.
    pub fn number_nodes(&mut self) {
        self.last_id = NodeId::NONE;
        rewrite::walk_class(&mut Numbering(&mut self.last_id), &mut self.class);
    }

    /// The same for one member of the file's class. Its ids are ones that the tree has not had.
    pub fn renumber_member(&mut self, position: usize) {
        rewrite::walk_member(
            &mut Numbering(&mut self.last_id),
            &mut self.class.members.items[position],
        );
    }
}

macro_rules! visitor {
    ($($mutable:ident)?) => {
        use crate::*;

        pub trait Visitor: Sized {
            fn class(&mut self, class: &$($mutable)? Class) {
                walk_class(self, class);
            }
            fn member(&mut self, member: &$($mutable)? Member) {
                walk_member(self, member);
            }
            fn annotation(&mut self, annotation: &$($mutable)? Annotation) {
                walk_annotation(self, annotation);
            }
            fn function(&mut self, function: &$($mutable)? Function) {
                walk_function(self, function);
            }
            fn variable(&mut self, variable: &$($mutable)? Variable) {
                walk_variable(self, variable);
            }
            fn block(&mut self, block: &$($mutable)? Block) {
                walk_block(self, block);
            }
            fn statement(&mut self, statement: &$($mutable)? Statement) {
                walk_statement(self, statement);
            }
            fn arm(&mut self, arm: &$($mutable)? Arm) {
                walk_arm(self, arm);
            }
            fn pattern(&mut self, pattern: &$($mutable)? Pattern) {
                walk_pattern(self, pattern);
            }
            fn expression(&mut self, expression: &$($mutable)? Expression) {
                walk_expression(self, expression);
            }
            fn written_type(&mut self, written: &$($mutable)? Type) {
                walk_type(self, written);
            }
        }

        pub fn walk_class(visitor: &mut impl Visitor, class: &$($mutable)? Class) {
            for annotation in &$($mutable)? class.annotations {
                visitor.annotation(annotation);
            }
            for member in &$($mutable)? class.members.items {
                visitor.member(member);
            }
        }

        pub fn walk_member(visitor: &mut impl Visitor, member: &$($mutable)? Member) {
            for annotation in &$($mutable)? member.annotations {
                visitor.annotation(annotation);
            }
            match &$($mutable)? member.kind {
                MemberKind::Field(field) => {
                    visitor.variable(&$($mutable)? field.variable);
                    for accessor in &$($mutable)? field.accessors.items {
                        if let AccessorBody::Inline(function) = &$($mutable)? accessor.body {
                            visitor.function(function);
                        }
                    }
                }
                MemberKind::Constant(variable) => visitor.variable(variable),
                MemberKind::Function(function) => visitor.function(function),
                MemberKind::Signal { parameters: Some(parameters), .. } => {
                    for parameter in &$($mutable)? parameters.items {
                        visitor.variable(&$($mutable)? parameter.variable);
                    }
                }
                MemberKind::Enum { enumerators, .. } => {
                    for enumerator in &$($mutable)? enumerators.items {
                        if let Some(value) = &$($mutable)? enumerator.value {
                            visitor.expression(value);
                        }
                    }
                }
                MemberKind::Class(class) => visitor.class(class),
                MemberKind::Annotation(annotation) => visitor.annotation(annotation),
                MemberKind::Signal { .. } | MemberKind::Note(_) | MemberKind::Verbatim(_) | MemberKind::Place(_) => {}
            }
        }

        pub fn walk_annotation(visitor: &mut impl Visitor, annotation: &$($mutable)? Annotation) {
            if let (AnnotationForm::Native, Some(arguments)) = (&annotation.form, &$($mutable)? annotation.arguments) {
                walk_expressions(visitor, &$($mutable)? arguments.items);
            }
        }

        pub fn walk_function(visitor: &mut impl Visitor, function: &$($mutable)? Function) {
            for parameter in &$($mutable)? function.parameters.items {
                visitor.variable(&$($mutable)? parameter.variable);
            }
            if let Some(returns) = &$($mutable)? function.returns {
                visitor.written_type(returns);
            }
            if let Some(body) = &$($mutable)? function.body {
                visitor.block(body);
            }
        }

        pub fn walk_variable(visitor: &mut impl Visitor, variable: &$($mutable)? Variable) {
            if let Some(declared) = &$($mutable)? variable.declared {
                visitor.written_type(declared);
            }
            if let Some(value) = &$($mutable)? variable.value {
                visitor.expression(value);
            }
        }

        pub fn walk_block(visitor: &mut impl Visitor, block: &$($mutable)? Block) {
            for statement in &$($mutable)? block.items {
                visitor.statement(statement);
            }
        }

        pub fn walk_statement(visitor: &mut impl Visitor, statement: &$($mutable)? Statement) {
            for annotation in &$($mutable)? statement.annotations {
                visitor.annotation(annotation);
            }
            match &$($mutable)? statement.kind {
                StatementKind::Expression(value) | StatementKind::Return(Some(value)) => visitor.expression(value),
                StatementKind::Assign { target, value, .. } => {
                    visitor.expression(target);
                    visitor.expression(value);
                }
                StatementKind::Variable(variable) | StatementKind::Constant(variable) => visitor.variable(variable),
                StatementKind::If(branches) => {
                    for branch in branches {
                        if let Some(condition) = &$($mutable)? branch.condition {
                            visitor.expression(condition);
                        }
                        visitor.block(&$($mutable)? branch.body);
                    }
                }
                StatementKind::While { condition, body } => {
                    visitor.expression(condition);
                    visitor.block(body);
                }
                StatementKind::For { variable, iterable, body } => {
                    visitor.expression(iterable);
                    visitor.variable(variable);
                    visitor.block(body);
                }
                StatementKind::Match(choice) => {
                    visitor.expression(&$($mutable)? choice.subject);
                    for arm in &$($mutable)? choice.arms.items {
                        visitor.arm(arm);
                    }
                }
                StatementKind::Annotation(annotation) => visitor.annotation(annotation),
                StatementKind::Scope(body) => visitor.block(body),
                StatementKind::Loop(repeat) => {
                    for setup in &$($mutable)? repeat.setup {
                        visitor.statement(setup);
                    }
                    if let Some(condition) = &$($mutable)? repeat.condition {
                        visitor.expression(condition);
                    }
                    visitor.block(&$($mutable)? repeat.body);
                    for step in &$($mutable)? repeat.step {
                        visitor.statement(step);
                    }
                }
                StatementKind::Return(None)
                | StatementKind::Break
                | StatementKind::Continue
                | StatementKind::Pass
                | StatementKind::Breakpoint
                | StatementKind::Note(_)
                | StatementKind::Verbatim(_)
                | StatementKind::SkipParentInit => {}
            }
        }

        pub fn walk_arm(visitor: &mut impl Visitor, arm: &$($mutable)? Arm) {
            for annotation in &$($mutable)? arm.annotations {
                visitor.annotation(annotation);
            }
            for pattern in &$($mutable)? arm.patterns {
                visitor.pattern(pattern);
            }
            if let Some(guard) = &$($mutable)? arm.guard {
                visitor.expression(guard);
            }
            visitor.block(&$($mutable)? arm.body);
        }

        pub fn walk_pattern(visitor: &mut impl Visitor, pattern: &$($mutable)? Pattern) {
            match pattern {
                Pattern::Value(value) => visitor.expression(value),
                Pattern::Wildcard => {}
                Pattern::Binding(variable) => visitor.variable(variable),
                Pattern::Array { items, .. } => {
                    for item in items {
                        visitor.pattern(item);
                    }
                }
                Pattern::Dictionary { entries, .. } => {
                    for (key, value) in entries {
                        visitor.expression(key);
                        visitor.pattern(value);
                    }
                }
            }
        }

        pub fn walk_expressions(visitor: &mut impl Visitor, expressions: &$($mutable)? [Expression]) {
            for expression in expressions {
                visitor.expression(expression);
            }
        }

        /// Half of all nodes are leaves, and a walk of one costs no call.
        #[inline(always)]
        pub fn walk_expression(visitor: &mut impl Visitor, expression: &$($mutable)? Expression) {
            use ExpressionKind::{Bool, Name, Null, Number, Text, This};
            if !matches!(expression.kind, Null | Bool(_) | Number { .. } | Text { .. } | Name(_) | This) {
                walk_operands(visitor, expression);
            }
        }

        #[inline(never)]
        fn walk_operands(visitor: &mut impl Visitor, expression: &$($mutable)? Expression) {
            match &$($mutable)? expression.kind {
                ExpressionKind::Member { object: inner, .. }
                | ExpressionKind::Unary { operand: inner, .. }
                | ExpressionKind::Await(inner)
                | ExpressionKind::ReadOnly(inner)
                | ExpressionKind::Assertion { value: inner, target: None } => visitor.expression(inner),
                ExpressionKind::Index { object: left, index: right } | ExpressionKind::Binary { left, right, .. } => {
                    visitor.expression(left);
                    visitor.expression(right);
                }
                ExpressionKind::Call { callee, arguments } => {
                    visitor.expression(callee);
                    walk_expressions(visitor, &$($mutable)? arguments.items);
                }
                ExpressionKind::Super { arguments, .. } => walk_expressions(visitor, &$($mutable)? arguments.items),
                ExpressionKind::Conditional { condition, then, otherwise } => {
                    visitor.expression(condition);
                    visitor.expression(then);
                    visitor.expression(otherwise);
                }
                ExpressionKind::Cast { value, target }
                | ExpressionKind::Test { value, target, .. }
                | ExpressionKind::Assertion { value, target: Some(target) } => {
                    visitor.expression(value);
                    visitor.written_type(target);
                }
                ExpressionKind::Array(elements) => walk_expressions(visitor, &$($mutable)? elements.items),
                ExpressionKind::Template(parts) => walk_expressions(visitor, parts),
                ExpressionKind::Dictionary { entries, .. } => {
                    for entry in &$($mutable)? entries.items {
                        visitor.expression(&$($mutable)? entry.key);
                        visitor.expression(&$($mutable)? entry.value);
                    }
                }
                ExpressionKind::Lambda(function) => visitor.function(function),
                ExpressionKind::Sequence(sequence) => {
                    visitor.block(&$($mutable)? sequence.statements);
                    visitor.expression(&$($mutable)? sequence.value);
                }
                ExpressionKind::Null
                | ExpressionKind::Bool(_)
                | ExpressionKind::Number { .. }
                | ExpressionKind::Text { .. }
                | ExpressionKind::Name(_)
                | ExpressionKind::This
                | ExpressionKind::GetNode(_)
                | ExpressionKind::Verbatim(_) => {}
            }
        }

        /// Goes into the parts that can become a GDScript type, and no others.
        pub fn walk_type(visitor: &mut impl Visitor, written: &$($mutable)? Type) {
            match &$($mutable)? written.kind {
                TypeKind::Named { arguments: parts, .. } | TypeKind::Union(parts) => {
                    for part in parts {
                        visitor.written_type(part);
                    }
                }
                TypeKind::Promise(inner) | TypeKind::Nullable(inner) | TypeKind::Loosened(inner) => visitor.written_type(inner),
                _ => {}
            }
        }
    };
}

pub mod read {
    visitor!();
}

pub mod rewrite {
    visitor!(mut);
}
