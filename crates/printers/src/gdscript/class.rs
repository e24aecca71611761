//! Classes, members and signatures.

use gdts_core_ir::*;

use super::Layout;
use super::list::Rows;
use super::writer::Writer;
use crate::quoting;

impl Writer {
    pub fn module(&mut self, module: &Module) {
        let class = &module.class;
        self.comment_lines(&module.preamble, true);
        // A documentation comment describes what it touches.
        if module.preamble.last().is_some_and(|last| last.kind != CommentKind::Documentation) {
            self.blank_lines(1);
        }
        for annotation in &class.annotations {
            self.annotation(annotation);
            self.end_line();
        }
        if class.is_abstract {
            self.write("@abstract");
            self.end_line();
        }
        if let Some(name) = &class.name {
            self.mark(class.span);
            self.write("class_name ");
            self.write(name);
            self.end_line();
        }
        if let Some(base) = &class.base {
            self.base(base);
        }
        self.trailing(class.members.opening.as_deref());
        self.comment_lines(&class.description, true);
        self.blank_lines(1);
        self.members(&class.members, if self.layout == Layout::StyleGuide { 2 } else { 1 });
    }

    fn base(&mut self, base: &Base) {
        let path = base.path.as_deref().map(quoting::single_line);
        let parts: Vec<_> =
            path.as_deref().into_iter().chain(base.names.iter().map(Name::as_str)).collect();
        self.mark(base.span);
        self.write("extends ");
        self.write(&parts.join("."));
    }

    /// `gap` blank lines stand around each method and inner class.
    fn members(&mut self, members: &List<Member>, gap: usize) {
        let is_large = |member: &Member| {
            matches!(
                member.kind,
                MemberKind::Function(Function { body: Some(_), .. }) | MemberKind::Class(_)
            )
        };
        let mut follows_large = false;
        for (position, member) in members.items.iter().enumerate() {
            let is_first = position == 0 && self.indent > 0;
            if !is_first
                && (follows_large
                    || is_large(member) && (position == 0 || member.trivia.is_set_apart()))
            {
                self.blank_lines(gap);
            }
            follows_large = is_large(member);
            self.leading(&member.trivia, is_first);
            self.statement_indent = self.indent;
            self.member(member);
            self.trailing(member.trivia.trailing.as_deref());
            self.after_body = None;
            self.end_line();
        }
        self.comment_lines(&members.closing, members.items.is_empty());
    }

    fn member(&mut self, member: &Member) {
        self.annotations(&member.annotations);
        self.mark(member.name_span());
        match &member.kind {
            MemberKind::Field(field) => self.field(field),
            MemberKind::Constant(variable) => self.declaration("const ", variable),
            MemberKind::Function(function) => {
                if function.body.is_none() {
                    self.write("@abstract");
                    self.end_line();
                }
                self.signature(function);
                if let Some(body) = &function.body {
                    self.block(body);
                }
            }
            MemberKind::Signal { name, parameters } => {
                self.write("signal ");
                self.write(name);
                if let Some(parameters) = parameters {
                    self.parameters(parameters);
                }
            }
            MemberKind::Enum { name, enumerators } => self.enumeration(name.as_ref(), enumerators),
            MemberKind::Class(class) => self.inner_class(class),
            MemberKind::Annotation(annotation) => self.annotation(annotation),
            MemberKind::Note(text) => self.write(&quoting::triple_quoted(text)),
            MemberKind::Verbatim(code) => self.verbatim(code),
            MemberKind::Place(_) => {}
        }
    }

    fn inner_class(&mut self, class: &Class) {
        if class.is_abstract {
            self.write("@abstract");
            self.end_line();
        }
        self.write("class ");
        self.write(class.name.as_deref().unwrap_or_default());
        if let Some(base) = &class.base {
            self.write(" ");
            self.base(base);
        }
        self.write(":");
        self.trailing(class.members.opening.as_deref());
        self.end_line();
        self.indented(|writer| {
            if class.members.items.is_empty() {
                writer.write("pass");
            }
            writer.members(&class.members, 1);
        });
    }

    fn enumeration(&mut self, name: Option<&Name>, enumerators: &List<Enumerator>) {
        self.write("enum ");
        if let Some(name) = name {
            self.write(name);
            self.write(" ");
        }
        self.list(["{ ", " }"], enumerators, Rows::Kept, |writer, enumerator| {
            writer.mark(enumerator.span);
            writer.write(&enumerator.name);
            if let Some(value) = &enumerator.value {
                writer.write(" = ");
                writer.expression(value);
            }
        });
    }

    fn field(&mut self, field: &Field) {
        let keyword = if field.is_static { "static var " } else { "var " };
        if field.accessors.items.is_empty() {
            return self.declaration(keyword, &field.variable);
        }
        self.write(keyword);
        self.variable(&field.variable, |writer, value| writer.operand(value, Precedence::Cast));
        self.write(":");
        self.trailing(field.accessors.opening.as_deref());
        self.end_line();
        self.indented(|writer| {
            for (position, accessor) in field.accessors.items.iter().enumerate() {
                writer.leading(&accessor.trivia, position == 0);
                writer.mark(accessor.span);
                writer.write(if accessor.is_setter { "set" } else { "get" });
                match &accessor.body {
                    AccessorBody::Named(name) => {
                        let is_last = position + 1 == field.accessors.items.len();
                        writer.write(&format!(" = {name}{}", if is_last { "" } else { "," }));
                    }
                    AccessorBody::Inline(function) => {
                        if accessor.is_setter {
                            writer.parameters(&function.parameters);
                        }
                        function.body.iter().for_each(|body| writer.block(body));
                    }
                }
                writer.trailing(accessor.trivia.trailing.as_deref());
            }
            writer.comment_lines(&field.accessors.closing, false);
        });
    }

    pub fn declaration(&mut self, keyword: &str, variable: &Variable) {
        self.write(keyword);
        self.variable(variable, Self::whole_expression);
    }

    fn variable(&mut self, variable: &Variable, write_value: fn(&mut Self, &Expression)) {
        self.write(&variable.name);
        if let Some(declared) = &variable.declared {
            self.write(": ");
            self.written_type(declared);
        }
        if let Some(value) = &variable.value {
            self.write(if variable.is_inferred { " := " } else { " = " });
            write_value(self, value);
        }
    }

    pub fn signature(&mut self, function: &Function) {
        self.write(if function.is_static { "static func" } else { "func" });
        if let Some(name) = &function.name {
            self.write(" ");
            self.write(name);
        }
        self.parameters(&function.parameters);
        if let Some(returns) = &function.returns {
            self.write(" -> ");
            self.written_type(returns);
        }
    }

    fn parameters(&mut self, parameters: &List<Parameter>) {
        self.list(["(", ")"], parameters, Rows::OneOrEach, |writer, parameter| {
            writer.mark(parameter.span);
            writer.write(if parameter.is_rest { "..." } else { "" });
            writer.variable(&parameter.variable, Self::whole_expression);
        });
    }

    pub fn written_type(&mut self, written: &Type) {
        if let TypeKind::Nullable(present) = &written.kind {
            self.written_type(present);
            return self.write("?");
        }
        let TypeKind::Named { path, arguments } = &written.kind else {
            return self.write(if matches!(written.kind, TypeKind::Void) {
                "void"
            } else {
                "Variant"
            });
        };
        self.write(&path.join("."));
        if !arguments.is_empty() {
            self.bracketed("[", "]", |writer| writer.separated(arguments, Self::written_type));
        }
    }

    pub fn annotations(&mut self, annotations: &[Annotation]) {
        for annotation in annotations {
            self.annotation(annotation);
            if annotation.own_line || annotation.stands_alone() {
                self.end_line();
            } else {
                self.write(" ");
            }
        }
    }

    pub fn annotation(&mut self, annotation: &Annotation) {
        self.mark(annotation.span);
        self.write("@");
        self.write(&annotation.name);
        if let AnnotationForm::Verbatim(rest) = &annotation.form {
            self.write(rest);
        } else if let Some(arguments) = &annotation.arguments {
            self.arguments(arguments);
        }
    }
}
