//! Finds the stretches of a TypeScript text that its tree has nodes for.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;

use super::outline::{Family, Form, Kind, Node};
use super::text::Text;

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Each node comes before those inside it, and has no parent and no children yet.
pub fn shapes(text: &Text, module: &Module) -> Vec<Node> {
    let mut shapes = Shapes { text, found: Vec::new(), path: String::new() };
    shapes.add(Kind::List(Form::File), "", Span::new(0, text.source.len()));
    shapes.declarations(&module.class, "", &module.class.annotations);
    shapes.found
}

struct Shapes<'a> {
    text: &'a Text<'a>,
    found: Vec<Node>,
    /// The inner classes around the current member, each with a dot.
    path: String,
}

/// What a comment stands for is found as that comment.
fn is_code(statement: &&Statement) -> bool {
    !matches!(statement.kind, StatementKind::Note(_) | StatementKind::Annotation(_))
}

impl Shapes<'_> {
    fn add(&mut self, kind: Kind, shape: impl Hash, span: Span) -> &mut Node {
        self.found.push_mut(Node::new(kind, digest(shape), span))
    }

    fn is_token(&self, span: Span) -> bool {
        self.text.next(span.start).start == span.start && span.start < span.end
    }

    fn last_braces(&self, owner: Span) -> Option<Span> {
        self.text.braces(self.text.tokens_in(owner).iter().rev())
    }

    fn braces_at(&self, offset: u32) -> Option<Span> {
        self.text.braces(self.text.tokens[self.text.position(offset)..].iter())
    }

    fn list(&mut self, braces: Option<Span>) {
        braces.into_iter().for_each(|braces| _ = self.add(Kind::List(Form::Braced), "", braces));
    }

    fn declarations(&mut self, class: &Class, name: &str, annotations: &[Annotation]) {
        for (position, declaration) in class.declarations.iter().enumerate() {
            let part = if position == 0 { "class" } else { "namespace" };
            let path = format!("{}{name} {part}", self.path);
            self.add(Kind::Class, part, *declaration).named((name, part)).path = path;
            self.list(self.last_braces(*declaration));
        }
        if let Some(base) = class.base.as_ref().filter(|base| base.span != class.span) {
            self.add(Kind::Type, "", base.span).is_leaf = true;
        }
        annotations.iter().for_each(|annotation| self.annotation(annotation));
        let length = self.path.len();
        self.path.extend((!name.is_empty()).then(|| format!("{name}.")));
        class.members.items.iter().for_each(|member| self.member(member));
        self.path.truncate(length);
    }

    /// `braces` are the block's own if they hold all of it.
    fn body(&mut self, block: &Block, braces: Option<Span>, otherwise: Form) {
        let mut spans = block.items.iter().filter(is_code).map(|statement| statement.span);
        let whole = spans.next().map(|first| first.to(spans.next_back().unwrap_or(first)));
        let holds = |braces: &Span| whole.is_none_or(|whole| braces.start < whole.start);
        match (braces.filter(holds), whole) {
            (None, Some(whole)) => _ = self.add(Kind::List(otherwise), "", whole),
            (braces, _) => self.list(braces),
        }
        self.block(block);
    }

    /// A body that ends where its owner does.
    fn clause(&mut self, block: &Block, owner: Span) {
        self.body(block, self.last_braces(owner), Form::Bare);
    }

    fn routine(&mut self, function: &Function, owner: Span) {
        self.parameters(&function.parameters);
        function.returns.iter().for_each(|returns| self.written_type(returns));
        let Some(body) = &function.body else { return };
        // An arrow's span is its head.
        if self.text.before(self.text.previous(function.span.end).end).ends_with("=>") {
            self.body(body, self.braces_at(function.span.end), Form::Concise);
        } else {
            self.clause(body, owner);
        }
    }

    fn parameters(&mut self, parameters: &List<Parameter>) {
        for Parameter { variable, span, .. } in &parameters.items {
            self.add(Kind::Part, "parameter", *span).named(names::unescape(&variable.name));
            self.variable(variable);
        }
    }

    fn accessors(&mut self, field: &Field) {
        for accessor in &field.accessors.items {
            if let AccessorBody::Inline(function) = &accessor.body {
                self.routine(function, accessor.span);
            }
        }
    }

    fn choice(&mut self, choice: &Match) {
        self.expression(&choice.subject);
        let first = choice.arms.items.iter().map(|arm| arm.span.start).min().unwrap_or_default();
        let braces = self.braces_at(self.text.previous(first).start);
        self.list(braces);
        for arm in &choice.arms.items {
            self.add(Kind::Part, ("arm", braces.is_some()), arm.span);
            arm.patterns.iter().for_each(|pattern| self.pattern(pattern));
            arm.guard.iter().for_each(|guard| self.expression(guard));
            if braces.is_some() {
                self.clause(&arm.body, arm.span);
                continue;
            }
            let tokens = self.text.tokens_in(arm.span).iter();
            let mut rest = tokens.skip_while(|token| self.text.at(**token) != "do");
            let arrow = rest.find(|token| self.text.at(**token) == ">");
            self.body(&arm.body, arrow.and_then(|arrow| self.braces_at(arrow.end)), Form::Concise);
        }
    }
}

impl Visitor for Shapes<'_> {
    fn member(&mut self, member: &Member) {
        let Some(name) = member.name().map(|name| names::unescape(name)) else { return };
        let mut pieces = vec![member.span];
        match &member.kind {
            MemberKind::Class(class) => return self.declarations(class, name, &member.annotations),
            // A getter and a setter are lines of their own, and need not touch.
            MemberKind::Field(field) => {
                if let [first, second] = field.accessors.items.as_slice()
                    && !first.span.contains(second.span)
                    && first.span.contains(field.variable.span)
                {
                    pieces = vec![member.span.to(first.span), second.span];
                }
            }
            _ => {}
        }
        for (position, piece) in pieces.into_iter().enumerate() {
            let path = format!("{}{name} {position}", self.path);
            self.add(Kind::Member, discriminant(&member.kind), piece)
                .named((name, position))
                .path = path;
        }
        member.annotations.iter().for_each(|annotation| self.annotation(annotation));
        match &member.kind {
            MemberKind::Field(field) => {
                self.variable(&field.variable);
                self.accessors(field);
            }
            MemberKind::Constant(variable) => self.variable(variable),
            MemberKind::Function(function) => self.routine(function, member.span),
            MemberKind::Signal { parameters: Some(parameters), .. } => self.parameters(parameters),
            MemberKind::Enum { enumerators, .. } => {
                for Enumerator { name, value, span, .. } in &enumerators.items {
                    self.add(Kind::Part, "enumerator", *span).named(name);
                    value.iter().for_each(|value| self.expression(value));
                }
            }
            _ => {}
        }
    }

    fn annotation(&mut self, annotation: &Annotation) {
        if self.is_token(annotation.span) {
            self.add(Kind::Part, ("decorator", &annotation.name), annotation.span);
            read::walk_annotation(self, annotation);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let span = statement.span;
        if !self.is_token(span) {
            return;
        }
        let is_call = matches!(statement.kind, StatementKind::Match(_))
            && self.text.at(span).starts_with("gd");
        let node = self.add(Kind::Statement, (discriminant(&statement.kind), is_call), span);
        match &statement.kind {
            StatementKind::Variable(variable) | StatementKind::Constant(variable) => {
                node.named(names::unescape(&variable.name));
                self.variable(variable);
            }
            StatementKind::If(branches) => {
                for branch in branches {
                    self.add(Kind::Part, "branch", branch.span);
                    branch.condition.iter().for_each(|condition| self.expression(condition));
                    self.clause(&branch.body, branch.span);
                }
            }
            StatementKind::While { condition: head, body }
            | StatementKind::For { iterable: head, body, .. } => {
                node.family = Some(Family::Loop);
                self.expression(head);
                self.clause(body, span);
            }
            StatementKind::Loop(repeat) => {
                node.family = Some(Family::Loop);
                repeat.setup.iter().chain(&repeat.step).for_each(|part| self.statement(part));
                repeat.condition.iter().for_each(|condition| self.expression(condition));
                if repeat.runs_once_first {
                    let mut tokens = self.text.tokens_in(span).iter();
                    let keyword = tokens.find(|token| self.text.at(**token) == "do");
                    let braces = keyword.and_then(|keyword| self.braces_at(keyword.end));
                    self.body(&repeat.body, braces, Form::Bare);
                } else {
                    self.clause(&repeat.body, span);
                }
            }
            StatementKind::Scope(body) => self.clause(body, span),
            StatementKind::Match(choice) => {
                node.family = Some(Family::Match);
                self.choice(choice);
            }
            _ => read::walk_statement(self, statement),
        }
    }

    fn expression(&mut self, whole: &Expression) {
        let mut value = whole;
        while let ExpressionKind::Assertion { value: inner, .. } = &value.kind {
            value = inner;
        }
        let written = self.text.at(value.span);
        let (detail, is_leaf) = match &value.kind {
            // The `1` of `i++`, and the default of an optional parameter.
            ExpressionKind::Number { .. } if written.contains("++") || written.contains("--") => {
                return;
            }
            ExpressionKind::Null if !written.contains("null") => return,
            // The callee that `new A` is read as.
            ExpressionKind::Member { object, .. } if object.span == value.span => {
                return self.expression(object);
            }
            ExpressionKind::Text { value, kind, .. } => (digest((value, discriminant(kind))), true),
            ExpressionKind::Number { digits: text, .. } => (digest(text), true),
            ExpressionKind::Name(name) => (digest(names::unescape(name)), true),
            ExpressionKind::Bool(value) => (digest(value), true),
            ExpressionKind::Null | ExpressionKind::This => (0, true),
            _ => (0, false),
        };
        let mut core = value.span;
        core.end -= (written.len() - written.trim_end_matches(" as const").len()) as u32;
        // An operator and its helper, or `new A()` and a call, have no token in common.
        let is_respelled = match &value.kind {
            ExpressionKind::Binary { spelling, .. }
            | ExpressionKind::Unary { spelling, .. }
            | ExpressionKind::Test { spelling, .. } => *spelling != Spelling::Operator,
            ExpressionKind::Dictionary { .. } => written.starts_with("gd."),
            ExpressionKind::Call { callee, .. } => {
                callee.span.start != value.span.start && written.starts_with("new")
            }
            _ => false,
        };
        let node =
            self.add(Kind::Expression, (discriminant(&value.kind), is_respelled), whole.span);
        (node.core, node.hash, node.is_leaf) = (core, detail, is_leaf);
        node.binds_tightly = !value.is_operation()
            && !matches!(
                value.kind,
                ExpressionKind::Lambda(_) | ExpressionKind::Unary { .. } | ExpressionKind::Await(_)
            );
        match &value.kind {
            ExpressionKind::Lambda(function) => self.routine(function, value.span),
            ExpressionKind::Dictionary { entries, .. } => {
                for Entry { key, value, span, .. } in &entries.items {
                    self.add(Kind::Part, "entry", *span);
                    if key.span != value.span {
                        self.expression(key);
                    }
                    self.expression(value);
                }
            }
            _ => read::walk_expression(self, value),
        }
    }

    fn written_type(&mut self, written: &Type) {
        if !self.is_token(written.span) || matches!(written.kind, TypeKind::OfValue) {
            return;
        }
        let colon = self.text.previous(written.span.start);
        if self.text.at(colon) == ":" {
            self.add(Kind::Annotation, "", colon.to(written.span));
        }
        let result =
            if let TypeKind::Promise(result) = &written.kind { Some(result) } else { None };
        self.add(Kind::Type, result.is_some(), written.span).is_leaf = result.is_none();
        result.into_iter().for_each(|result| self.written_type(result));
    }
}
