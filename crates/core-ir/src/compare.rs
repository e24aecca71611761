//! Decides whether two GDScript trees say the same.
//!
//! Each tree is flattened into a sequence of facts, in which every node states how many children
//! it has, so equal sequences mean equal trees. Comments must all be there, but may have moved.
//! Constants, enums and inner classes count by their order among themselves.

use smol_str::format_smolstr;

use crate::read::{self, Visitor};
use crate::*;

/// The first place at which two trees differ.
#[derive(Clone, Debug)]
pub struct Difference {
    /// In the first tree's source.
    pub span: Span,
    pub description: String,
}

pub fn compare(before: &Module, after: &Module) -> Option<Difference> {
    first_difference(Facts::of(before), Facts::of(after))
}

fn first_difference(before: Facts, after: Facts) -> Option<Difference> {
    let mut pairs = before.code.iter().zip(&after.code);
    if let Some(((old, span), (new, _))) = pairs.find(|(old, new)| old.0 != new.0) {
        let description = match (old.describe(), new.describe()) {
            (was, is) if was == is => {
                format!("{was} has {} parts, not {}", new.children, old.children)
            }
            (was, is) => format!("{was} became {is}"),
        };
        return Some(Difference { span: *span, description });
    }
    let sorted = |mut comments: Vec<(CommentKind, String, Span)>| {
        comments.sort_by(|left, right| (left.0, &left.1).cmp(&(right.0, &right.1)));
        comments
    };
    let (old, new) = (sorted(before.comments), sorted(after.comments));
    let same =
        old.iter().zip(&new).take_while(|(old, new)| (old.0, &old.1) == (new.0, &new.1)).count();
    match (old.get(same), new.get(same)) {
        (Some((_, text, span)), _) => {
            Some(Difference { span: *span, description: format!("the comment `{text}` changed") })
        }
        (None, Some((_, text, _))) => Some(Difference {
            span: Span::default(),
            description: format!("the comment `{text}` appeared"),
        }),
        (None, None) => None,
    }
}

impl Member {
    /// Whether the two are the same code with the same comments.
    pub fn same_as(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|member| {
            let mut facts = Facts::default();
            facts.member(member);
            facts
        });
        first_difference(own, other).is_none()
    }
}

impl Expression {
    /// Whether the two are the same code, comments and layout aside.
    pub fn same_as(&self, other: &Self) -> bool {
        let facts = |expression| {
            let mut facts = Facts::default();
            facts.expression(expression);
            facts.code.into_iter().map(|(fact, _)| fact)
        };
        facts(self).eq(facts(other))
    }
}

#[derive(PartialEq)]
struct Fact {
    what: &'static str,
    detail: Name,
    children: usize,
}

impl Fact {
    fn describe(&self) -> String {
        match self.detail.as_str() {
            "" => self.what.to_owned(),
            detail => format!("{} `{detail}`", self.what),
        }
    }
}

#[derive(Default)]
struct Facts {
    code: Vec<(Fact, Span)>,
    comments: Vec<(CommentKind, String, Span)>,
    span: Span,
}

impl Facts {
    fn of(module: &Module) -> Self {
        let mut facts = Self::default();
        facts.note_comments(&module.preamble);
        facts.class(&module.class);
        facts
    }

    fn state(&mut self, what: &'static str, detail: impl Into<Name>, children: usize) {
        self.code.push((Fact { what, detail: detail.into(), children }, self.span));
    }

    fn note_comments<'a>(&mut self, comments: impl IntoIterator<Item = &'a Comment>) {
        let entry =
            |comment: &Comment| (comment.kind, comment.text.trim().to_owned(), comment.span);
        self.comments.extend(comments.into_iter().map(entry));
    }

    fn note_trivia(&mut self, trivia: &Trivia) {
        self.note_comments(trivia.leading.iter().chain(trivia.trailing.as_deref()));
    }

    fn note_edges<T>(&mut self, list: &List<T>) -> usize {
        self.note_comments(list.opening.as_deref().into_iter().chain(&list.closing));
        list.items.len()
    }

    /// For lists whose items the visitor has no method for.
    fn note_list<T: Commented>(&mut self, list: &List<T>) -> usize {
        list.items.iter().for_each(|item| self.note_trivia(item.trivia()));
        self.note_edges(list)
    }
}

impl Visitor for Facts {
    fn class(&mut self, class: &Class) {
        self.span = class.span;
        self.note_comments(&class.description);
        let what = if class.is_abstract { "the abstract class" } else { "the class" };
        self.state(what, class.name.clone().unwrap_or_default(), class.annotations.len());
        let (path, names) = match &class.base {
            Some(base) => (base.path.as_deref().unwrap_or_default(), base.names.join(".")),
            None => ("", "RefCounted".to_owned()),
        };
        self.state("the base", format_smolstr!("{path} {names}"), 0);
        class.annotations.iter().for_each(|annotation| self.annotation(annotation));
        self.note_edges(&class.members);
        let (namespace, body): (Vec<_>, Vec<_>) =
            class.members.items.iter().partition(|member| member.is_in_namespace());
        namespace.into_iter().chain(body).for_each(|member| self.member(member));
        self.state("the end of the class", "", 0);
    }

    fn member(&mut self, member: &Member) {
        self.span = member.span;
        self.note_trivia(&member.trivia);
        let name = member.name().cloned().unwrap_or_default();
        match &member.kind {
            MemberKind::Field(field) => {
                let count = self.note_list(&field.accessors);
                self.state(
                    if field.is_static { "the static variable" } else { "the variable" },
                    name,
                    count,
                );
                for accessor in &field.accessors.items {
                    let function = match &accessor.body {
                        AccessorBody::Named(name) => name.as_str(),
                        AccessorBody::Inline(_) => "",
                    };
                    self.state(
                        if accessor.is_setter { "the setter" } else { "the getter" },
                        function,
                        0,
                    );
                }
            }
            MemberKind::Signal { parameters, .. } => {
                let count = parameters.as_ref().map_or(0, |parameters| self.note_list(parameters));
                self.state("the signal", name, count);
            }
            MemberKind::Enum { name, enumerators } => {
                let count = self.note_list(enumerators);
                self.state("the enum", name.clone().unwrap_or_default(), count);
                for Enumerator { name, value, .. } in &enumerators.items {
                    self.state("the enum value", name.clone(), value.iter().len());
                }
            }
            MemberKind::Constant(_) => self.state("the constant", name, 0),
            MemberKind::Function(_) => self.state("the method", name, 0),
            MemberKind::Class(_) => self.state("the inner class", name, 0),
            MemberKind::Annotation(_) => self.state("an annotation", "", 0),
            MemberKind::Note(text) => self.state("the string", text.trim(), 0),
            MemberKind::Verbatim(text) => self.state("the code", text, 0),
            MemberKind::Place(name) => self.state("the place of", name.clone(), 0),
        }
        read::walk_member(self, member);
    }

    fn annotation(&mut self, annotation: &Annotation) {
        let count = annotation.arguments.as_ref().map_or(0, |arguments| self.note_edges(arguments));
        self.state("the annotation", annotation.name.clone(), count);
        read::walk_annotation(self, annotation);
    }

    fn function(&mut self, function: &Function) {
        let count = self.note_list(&function.parameters);
        let what = if function.is_static { "the static function" } else { "the function" };
        self.state(what, function.name.clone().unwrap_or_default(), count);
        if function.parameters.items.last().is_some_and(|last| last.is_rest) {
            self.state("a rest parameter", "", 0);
        }
        self.state(
            if function.returns.is_some() { "a return type" } else { "no return type" },
            "",
            0,
        );
        read::walk_function(self, function);
    }

    fn variable(&mut self, variable: &Variable) {
        self.span = variable.span;
        let what = match (&variable.declared, variable.is_inferred) {
            (Some(_), _) => "the typed",
            (None, true) => "the inferred",
            (None, false) => "the untyped",
        };
        self.state(what, variable.name.clone(), variable.value.iter().len());
        read::walk_variable(self, variable);
    }

    fn block(&mut self, block: &Block) {
        self.note_edges(block);
        self.state("a block", "", 0);
        read::walk_block(self, block);
        self.state("the end of the block", "", 0);
    }

    fn statement(&mut self, statement: &Statement) {
        self.span = statement.span;
        self.note_trivia(&statement.trivia);
        let (what, detail, children) = match &statement.kind {
            StatementKind::Expression(_) => ("an expression", "", 0),
            StatementKind::Assign { operator, .. } => {
                ("the assignment", operator.map_or("=", BinaryOperator::symbol), 0)
            }
            StatementKind::Variable(_) => ("a variable", "", 0),
            StatementKind::Constant(_) => ("a constant", "", 0),
            StatementKind::If(branches) => {
                branches.iter().for_each(|branch| self.note_trivia(&branch.trivia));
                ("an `if`", "", branches.len())
            }
            StatementKind::While { .. } => ("a `while`", "", 0),
            StatementKind::For { .. } => ("a `for`", "", 0),
            StatementKind::Match(choice) => ("a `match`", "", self.note_list(&choice.arms)),
            StatementKind::Return(value) => ("a `return`", "", value.iter().len()),
            StatementKind::Break => ("a `break`", "", 0),
            StatementKind::Continue => ("a `continue`", "", 0),
            StatementKind::Pass => ("a `pass`", "", 0),
            StatementKind::Breakpoint => ("a `breakpoint`", "", 0),
            StatementKind::Annotation(_) => ("an annotation", "", 0),
            StatementKind::Note(text) => ("the string", text.trim(), 0),
            StatementKind::Verbatim(text) => ("the code", text.as_str(), 0),
            StatementKind::Scope(_) | StatementKind::Loop(_) | StatementKind::SkipParentInit => {
                ("TypeScript", "", 0)
            }
        };
        self.state(what, detail, children);
        read::walk_statement(self, statement);
    }

    fn arm(&mut self, arm: &Arm) {
        self.span = arm.span;
        self.state("a branch", "", arm.patterns.len());
        read::walk_arm(self, arm);
    }

    fn pattern(&mut self, pattern: &Pattern) {
        let rest = |is_open: &bool| if *is_open { ".." } else { "" };
        match pattern {
            Pattern::Value(_) => self.state("a value pattern", "", 0),
            Pattern::Wildcard => self.state("a wildcard", "", 0),
            Pattern::Binding(_) => self.state("a binding", "", 0),
            Pattern::Array { items, is_open } => {
                self.state("an array pattern", rest(is_open), items.len())
            }
            Pattern::Dictionary { entries, is_open } => {
                self.state("a dictionary pattern", rest(is_open), entries.len())
            }
        }
        read::walk_pattern(self, pattern);
    }

    fn expression(&mut self, expression: &Expression) {
        self.span = expression.span;
        self.note_trivia(&expression.trivia);
        let (what, detail, children) = match &expression.kind {
            ExpressionKind::Null => ("`null`", "", 0),
            ExpressionKind::Bool(value) => (if *value { "`true`" } else { "`false`" }, "", 0),
            ExpressionKind::Number { digits, .. } => {
                return self.state("the number", numbers::shortest(digits), 0);
            }
            ExpressionKind::Text { value, kind: TextKind::String, .. } => {
                ("the string", value.as_str(), 0)
            }
            ExpressionKind::Text { value, kind: TextKind::Name, .. } => {
                ("the StringName", value.as_str(), 0)
            }
            ExpressionKind::Text { value, kind: TextKind::Path, .. } => {
                ("the NodePath", value.as_str(), 0)
            }
            ExpressionKind::Name(name) => ("the name", name.as_str(), 0),
            ExpressionKind::This => ("`self`", "", 0),
            ExpressionKind::GetNode(path) => ("the node", path.as_str(), 0),
            ExpressionKind::Member { name, line_break, .. } => {
                line_break.iter().for_each(|trivia| self.note_trivia(trivia));
                ("the member", name.as_str(), 0)
            }
            ExpressionKind::Index { .. } => ("an index", "", 0),
            ExpressionKind::Call { arguments, .. } => ("a call", "", self.note_edges(arguments)),
            ExpressionKind::Super { method, arguments } => (
                "the `super` call",
                method.as_deref().unwrap_or_default(),
                self.note_edges(arguments),
            ),
            ExpressionKind::Unary { operator, .. } => ("the prefix", operator.symbol(), 0),
            ExpressionKind::Binary { operator, .. } => ("the operator", operator.symbol(), 0),
            ExpressionKind::Conditional { .. } => ("a conditional", "", 0),
            ExpressionKind::Cast { .. } => ("a cast", "", 0),
            ExpressionKind::Test { .. } => ("a type test", "", 0),
            ExpressionKind::Await(_) => ("an `await`", "", 0),
            ExpressionKind::Array(elements) => ("an array", "", self.note_edges(elements)),
            ExpressionKind::Dictionary { entries, .. } => {
                ("a dictionary", "", self.note_list(entries))
            }
            ExpressionKind::Lambda(_) => ("a lambda", "", 0),
            ExpressionKind::Assertion { .. } => ("an assertion", "", 0),
            ExpressionKind::Sequence(_) => ("a sequence", "", 0),
            ExpressionKind::ReadOnly(_) => ("a read-only container", "", 0),
            ExpressionKind::Template(parts) => ("a template", "", parts.len()),
            ExpressionKind::Verbatim(text) => ("the code", text.as_str(), 0),
        };
        self.state(what, detail, children);
        read::walk_expression(self, expression);
    }

    fn written_type(&mut self, written: &Type) {
        self.span = written.span;
        match &written.kind {
            TypeKind::Named { path, arguments } => {
                self.state("the type", path.join("."), arguments.len())
            }
            TypeKind::Void => self.state("the type", "void", 0),
            TypeKind::Nullable(_) => self.state("a nullable type", "", 0),
            _ => self.state("a TypeScript type", "", 0),
        }
        read::walk_type(self, written);
    }
}
