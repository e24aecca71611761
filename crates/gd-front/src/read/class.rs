//! Classes and their members.

use gdts_core_ir::*;
use tree_sitter::Node;

use super::{Reader, children, named_children};
use crate::token::TokenKind;
use crate::{Result, literal, syntax_error};

/// A class while its lines are being read.
#[derive(Default)]
struct ClassBuilder {
    class: Class,
    members: Vec<Member>,
    /// Waiting for the declaration that they stand above.
    annotations: Vec<Annotation>,
    /// The lines that say something about the class itself.
    header: Option<Span>,
}

impl ClassBuilder {
    fn extend_header(&mut self, span: Span) {
        self.header = Some(self.header.map_or(span, |header| header.to(span)));
    }

    fn annotate_class(&mut self) {
        for annotation in std::mem::take(&mut self.annotations) {
            self.extend_header(annotation.span);
            if annotation.name == "abstract" {
                self.class.is_abstract = true;
            } else {
                self.class.annotations.push(annotation);
            }
        }
    }

    fn add(&mut self, mut kind: MemberKind, span: Span) {
        let mut annotations = std::mem::take(&mut self.annotations);
        let span = annotations.first().map_or(span, |first| first.span.to(span));
        // A class records `@abstract` as a flag, and a method by having no body.
        let is_abstract = |annotation: &Annotation| annotation.name == "abstract";
        match &mut kind {
            MemberKind::Class(class) => class.is_abstract = annotations.iter().any(is_abstract),
            MemberKind::Function(Function { body: None, .. }) => {}
            _ => return self.members.push(Member { annotations, ..Member::new(kind, span) }),
        }
        annotations.retain(|annotation| !is_abstract(annotation));
        self.members.push(Member { annotations, ..Member::new(kind, span) });
    }
}

impl Reader<'_> {
    pub(super) fn module(&mut self, root: Node) -> Result<Module> {
        let mut builder = ClassBuilder::default();
        self.class_lines(&mut builder, root)?;
        let ClassBuilder { mut class, members, header, .. } = builder;
        class.span = header.unwrap_or_default();
        let preamble = self.comments.take(Span { start: 0, end: class.span.end });
        if header.is_some() {
            class.description = self.description(class.span.end);
        }
        class.members = self.comments.list(members, Span { start: 0, end: u32::MAX });
        Ok(Module { preamble, class, ..Module::default() })
    }

    /// The comments directly below the header, where a blank line parts them from the first member.
    fn description(&mut self, header_end: u32) -> Comments {
        let next = self.token_after(header_end);
        let below = self.comments.peek(Span { start: header_end, end: next.span.start });
        let (touching, apart): (Vec<_>, Vec<_>) = below
            .filter(|comment| self.comments.starts_line(comment.span.start))
            .scan(false, |apart, comment| {
                *apart |= comment.blank_before;
                Some((*apart, comment.span))
            })
            .partition(|(apart, _)| !apart);
        let is_parted = !apart.is_empty()
            || next.kind == TokenKind::End
            || self.comments.blank_before(next.span.start);
        match (touching.first(), touching.last()) {
            (Some((_, first)), Some((_, last))) if is_parted => self.comments.take(first.to(*last)),
            _ => Comments::new(),
        }
    }

    fn class_lines(&mut self, builder: &mut ClassBuilder, body: Node) -> Result<()> {
        let is_file = body.kind() == "source";
        for node in named_children(body) {
            let (first, span) = (self.first_token(node), self.span(node));
            let kind = match node.kind() {
                _ if first.kind == TokenKind::Annotation => {
                    let annotation = self.annotation(node)?;
                    if annotation.stands_alone() && builder.annotations.is_empty() {
                        builder.add(MemberKind::Annotation(annotation), span);
                    } else if matches!(annotation.name.as_str(), "tool" | "icon" | "static_unload")
                        && is_file
                    {
                        builder.annotations.push(annotation);
                        builder.annotate_class();
                    } else {
                        builder.annotations.push(annotation);
                    }
                    continue;
                }
                _ if first.kind == TokenKind::Text => MemberKind::Note(self.note(first.span)?),
                "pass_statement" => continue,
                "class_name_statement" | "extends_statement" => {
                    self.header_line(builder, node, is_file)?;
                    continue;
                }
                "variable_statement" => MemberKind::Field(self.class_field(node)?),
                "const_statement" => MemberKind::Constant(self.variable(node)?),
                "function_definition" => {
                    let function = self.function(node)?;
                    let is_abstract =
                        builder.annotations.iter().any(|annotation| annotation.name == "abstract");
                    if function.body.is_none() != is_abstract {
                        return Err(syntax_error(
                            function.span,
                            "a function has a body unless it is `@abstract`",
                        ));
                    }
                    MemberKind::Function(function)
                }
                "signal_statement" => {
                    let parameters = node.child_by_field_name("parameters");
                    let parameters = parameters.map(|list| self.parameters(list)).transpose()?;
                    MemberKind::Signal { name: self.name(self.field(node, "name")?), parameters }
                }
                "enum_definition" => self.enumeration(node)?,
                "class_definition" => MemberKind::Class(self.inner_class(node)?),
                _ => return Err(self.unexpected(node)),
            };
            builder.add(kind, span);
        }
        match builder.annotations.first() {
            Some(annotation) => {
                Err(syntax_error(annotation.span, "this annotation has no declaration below it"))
            }
            None => Ok(()),
        }
    }

    fn header_line(&mut self, builder: &mut ClassBuilder, node: Node, is_file: bool) -> Result<()> {
        let is_name = node.kind() == "class_name_statement";
        let is_repeated =
            if is_name { builder.class.name.is_some() } else { builder.class.base.is_some() };
        if is_repeated || builder.members.iter().any(|member| member.name().is_some()) {
            return Err(syntax_error(
                self.first_token(node).span,
                "this line must come once, above the members",
            ));
        }
        if is_file {
            // A range of ignored warnings that opens above the header covers the header too.
            let is_annotation =
                |member: &mut Member| matches!(member.kind, MemberKind::Annotation(_));
            let above = builder.members.extract_if(.., is_annotation).filter_map(|member| {
                match member.kind {
                    MemberKind::Annotation(annotation) => Some(annotation),
                    _ => None,
                }
            });
            builder.annotations.splice(..0, above.collect::<Vec<_>>());
            builder.annotate_class();
        }
        builder.extend_header(self.span(node));
        if is_name {
            builder.class.name = Some(self.name(self.field(node, "name")?));
        } else {
            builder.class.base = Some(self.base(node)?);
        }
        Ok(())
    }

    fn base(&mut self, node: Node) -> Result<Base> {
        let written = named_children(node).pop().ok_or_else(|| self.unexpected(node))?;
        self.read(written, |reader, run| {
            let mut base = Base { span: run.span(), ..Base::default() };
            if run.kind() == TokenKind::Text {
                base.path = Some(literal::text(run.take().1, reader.source)?.value);
            } else {
                base.names.push(run.name()?.0.into());
            }
            while run.skip(".") {
                base.names.push(run.name()?.0.into());
            }
            Ok(Base { span: run.since(base.span), ..base })
        })
    }

    fn inner_class(&mut self, node: Node) -> Result<Class> {
        let name = self.field(node, "name")?;
        let mut builder = ClassBuilder::default();
        builder.class.name = Some(self.name(name));
        builder.class.span = self.span(name);
        builder.class.base =
            node.child_by_field_name("extends").map(|base| self.base(base)).transpose()?;
        let body = self.field(node, "body")?;
        self.class_lines(&mut builder, body)?;
        Ok(Class { members: self.indented(builder.members, self.span(body)), ..builder.class })
    }

    fn class_field(&mut self, node: Node) -> Result<Field> {
        let variable = self.variable(node)?;
        let is_static = node.child_by_field_name("static").is_some();
        let mut accessors = Vec::new();
        for part in node.child_by_field_name("setget").map(named_children).unwrap_or_default() {
            let is_setter = matches!(part.kind(), "set_body" | "setter");
            let mut span = self.span(part);
            let body = if matches!(part.kind(), "setter" | "getter") {
                span = self.token_before(self.token_before(span.start).span.start).span.to(span);
                AccessorBody::Named(self.name(part))
            } else {
                let parameters =
                    children(part).into_iter().find(|child| child.kind() == "parameters");
                let parameters =
                    parameters.map(|list| self.parameters(list)).transpose()?.unwrap_or_default();
                let is_bare = |parameter: &Parameter| parameter.span == parameter.variable.span;
                if is_setter && !matches!(parameters.items.as_slice(), [only] if is_bare(only)) {
                    return Err(syntax_error(
                        self.first_token(part).span,
                        "a setter takes one name, without a type",
                    ));
                }
                let body = Some(self.block(self.field(part, "body")?)?);
                AccessorBody::Inline(Box::new(Function {
                    parameters,
                    body,
                    span,
                    ..Function::default()
                }))
            };
            accessors.push(Accessor { is_setter, body, span, trivia: Trivia::default() });
        }
        let accessors = match (accessors.first(), accessors.last()) {
            (Some(first), Some(last)) if self.token_after(first.span.start).starts_line => {
                let span = first.span.to(last.span);
                self.indented(accessors, span)
            }
            _ => accessors.into(),
        };
        Ok(Field { variable, is_static, accessors })
    }

    fn enumeration(&mut self, node: Node) -> Result<MemberKind> {
        let body = self.field(node, "body")?;
        let mut enumerators = Vec::new();
        for part in named_children(body) {
            if !self.skeleton.is_filler(part.start_byte()) {
                let value = part
                    .child_by_field_name("right")
                    .map(|value| self.expression(value))
                    .transpose()?;

                enumerators.push(Enumerator {
                    name: self.name(part),
                    value,
                    span: self.span(part),
                    trivia: Trivia::default(),
                });
            }
        }
        let name = node.child_by_field_name("name").map(|name| self.name(name));
        Ok(MemberKind::Enum { name, enumerators: self.bracketed(enumerators, self.span(body)) })
    }

    /// A method or a lambda.
    pub(super) fn function(&mut self, node: Node) -> Result<Function> {
        let name = node.child_by_field_name("name");
        let parameters = self.parameters(self.field(node, "parameters")?)?;
        let returns = node
            .child_by_field_name("return_type")
            .map(|returns| self.written_type(returns))
            .transpose()?;
        let body = match node.child_by_field_name("body") {
            // The comment after a lambda on one line is about the statement that holds it.
            Some(body) if node.kind() == "lambda" && !self.first_token(body).starts_line => {
                let statements = self.statements(body)?;
                Some(self.comments.list(statements, self.span(body)))
            }
            body => body.map(|body| self.block(body)).transpose()?,
        };
        Ok(Function {
            span: name.map_or(self.first_token(node).span, |name| self.span(name)),
            name: name.map(|name| self.name(name)),
            is_static: self.name(node) == "static",
            parameters,
            returns,
            body,
            ..Function::default()
        })
    }

    fn parameters(&mut self, node: Node) -> Result<List<Parameter>> {
        let mut parameters = Vec::new();
        for part in named_children(node) {
            let is_rest = part.kind() == "variadic_parameter";
            let variable =
                self.variable(part.named_child(0).filter(|_| is_rest).unwrap_or(part))?;
            parameters.push(Parameter {
                variable,
                is_rest,
                span: self.span(part),
                trivia: Trivia::default(),
            });
        }
        Ok(self.bracketed(parameters, self.span(node)))
    }

    /// A `var`, a `const` or a parameter.
    pub(super) fn variable(&mut self, node: Node) -> Result<Variable> {
        let span = self.first_token(node.child_by_field_name("name").unwrap_or(node)).span;
        let mut variable = Variable::new(span.text(self.source), span);
        match node.child_by_field_name("type") {
            Some(written) if written.kind() == "inferred_type" => variable.is_inferred = true,
            written => {
                variable.declared = written.map(|written| self.written_type(written)).transpose()?
            }
        }
        variable.value =
            node.child_by_field_name("value").map(|value| self.expression(value)).transpose()?;
        Ok(variable)
    }

    /// Reads the declaration or the arm that stands in for an annotation.
    pub(super) fn annotation(&mut self, node: Node) -> Result<Annotation> {
        let span = self.span(node);
        let placeholder = node.child_by_field_name("value").or(node.named_child(0)).unwrap_or(node);
        let arguments = self.read(placeholder, |reader, run| {
            run.take();
            (run.next == "(").then(|| reader.list(run, ")")).transpose()
        })?;
        let name = self.name(node).trim_start_matches('@').into();
        let own_line = self.token_after(span.end).starts_line;
        Ok(Annotation { name, arguments, form: AnnotationForm::Native, own_line, span })
    }

    pub(super) fn note(&self, span: Span) -> Result<String> {
        Ok(literal::text(span, self.source)?.value.replace("\r\n", "\n"))
    }
}
