//! A class's header and the members in its body.

use gdts_core_ir::*;
use rustc_hash::FxHashMap;
use swc_ecma_ast as ast;

use crate::helpers::helper_call;
use crate::{Reader, span};

/// Where the fields that have only one accessor so far are among a class's members.
type Halves = FxHashMap<Name, usize>;

impl Reader<'_> {
    pub fn class(&mut self, declaration: &ast::ClassDecl, is_file: bool) -> Class {
        let class = &declaration.class;
        let name = span(&declaration.ident);
        if is_file && class.super_class.is_none() {
            self.report(
                Code::InvalidBase,
                name,
                "this class has no base",
                "write `extends RefCounted`, or the class that it extends",
            );
            let head = class.type_params.as_ref().map_or(name, span);
            self.offer("Extend `RefCounted`", &[(head.after(), " extends RefCounted")]);
            self.only_in_classic();
        }
        let base = self.base(class.super_class.as_deref(), name);
        let (mut members, mut halves) = (Vec::new(), Halves::default());
        self.generic(class.type_params.as_deref(), |reader| {
            reader.with_private_names(declaration, |reader| {
                class
                    .body
                    .iter()
                    .for_each(|member| reader.member(member, &mut members, &mut halves))
            });
        });
        let members = self.lines(members, Span { start: base.span.end, ..span(class) });
        Class {
            name: Some(declaration.ident.sym.as_str().into()),
            base: Some(base),
            is_abstract: class.is_abstract,
            members,
            span: name,
            ..Class::default()
        }
    }

    fn base(&mut self, written: Option<&ast::Expr>, name: Span) -> Base {
        let Some(written) = written else {
            return Base { names: vec!["RefCounted".into()], span: name, ..Base::default() };
        };
        let mut base = Base { span: span(written), ..Base::default() };
        if let Some(("inner", call)) = helper_call(written) {
            match self.type_arguments(call.type_args.as_deref()).pop().map(|stated| stated.kind) {
                Some(TypeKind::Named { path, .. }) => base.names = path,
                _ => self.invalid_helper(call, "`gd.inner<Outer.Inner>()`"),
            }
            return Base { position: BasePosition::Inside, ..base };
        }
        let mut part = self.expression(written);
        loop {
            let (object, name) = match &mut part.kind {
                ExpressionKind::Member { object, name, .. } => (object, name.clone()),
                ExpressionKind::Index { object, index } => {
                    let Some(name) = index.as_string() else { break };
                    base.position = BasePosition::Below;
                    (object, name.into())
                }
                _ => break,
            };
            base.names.insert(0, name);
            part = std::mem::take(object);
        }
        match (
            part.as_name().map(Name::as_str),
            part.argument_of("preload").and_then(Expression::as_string),
        ) {
            (Some("Object"), _) if part.span.text(self.source) == "Object" => {
                self.report(
                    Code::InvalidBase,
                    base.span,
                    "`Object` is TypeScript's own name",
                    "write `extends GodotObject`",
                );
                self.offer("Write `GodotObject`", &[(part.span, "GodotObject")]);
            }
            (Some(name), _) => base.names.insert(0, name.into()),
            (_, Some(path)) => base.path = Some(path.to_owned()),
            _ => self.report(
                Code::InvalidBase,
                base.span,
                "GDScript cannot extend this",
                "name a class, or write `preload(\"res://…\")`",
            ),
        }
        base
    }

    pub fn decorators(&mut self, decorators: &[ast::Decorator]) -> Vec<Annotation> {
        let mut annotations = Vec::new();
        for decorator in decorators {
            let (callee, call) = match &*decorator.expr {
                ast::Expr::Call(call) => {
                    (call.callee.as_expr().map(|callee| &**callee), Some(call))
                }
                plain => (Some(plain), None),
            };
            let Some(name) =
                callee.and_then(ast::Expr::as_ident).filter(|name| !name.sym.contains('$'))
            else {
                self.unsupported(
                    decorator,
                    "such annotation",
                    "use the bare name of one of Godot's annotations",
                );
                continue;
            };
            let whole = span(decorator);
            annotations.push(Annotation {
                name: if name.sym == "exports" {
                    "export".into()
                } else {
                    name.sym.as_str().into()
                },
                arguments: call.map(|call| {
                    self.arguments(&call.args, Span { start: span(name).end, ..whole })
                }),
                form: AnnotationForm::Native,
                own_line: !self.comments.same_line(whole.end, self.next_token(whole.end)),
                span: whole,
            });
        }
        annotations
    }

    /// swc drops a decorator without a word where TypeScript allows none.
    pub fn refuse_decorator(&mut self, declaration: Span) {
        if declaration.text(self.source).starts_with('@') {
            let sign = Span { end: declaration.start + 1, ..declaration };
            self.report(
                Code::Unsupported,
                sign,
                "TypeScript allows no decorator here",
                "write the annotation as `// @gd.eval: @name(…)`",
            );
        }
    }

    fn member_name(&mut self, key: &ast::PropName) -> Name {
        let name = match key {
            ast::PropName::Ident(name) => name.sym.as_str().into(),
            _ => self.key(key).as_string().unwrap_or_default().into(),
        };
        self.check_member_name(&name, span(key));
        name
    }

    fn check_member_name(&mut self, name: &Name, span: Span) {
        if !names::is_gdscript_identifier(names::untagged(name).unwrap_or(names::unescape(name))) {
            self.report(
                Code::InvalidName,
                span,
                "GDScript cannot give a member this name",
                "use letters, digits and `_`",
            );
        }
    }

    fn member(
        &mut self,
        member: &ast::ClassMember,
        members: &mut Vec<Member>,
        halves: &mut Halves,
    ) {
        let whole = span(member);
        let (mut kind, decorators) = match member {
            ast::ClassMember::ClassProp(property) if property.declare || property.is_abstract => {
                return self.erase(whole);
            }
            ast::ClassMember::ClassProp(property) => {
                (self.property(property), property.decorators.as_slice())
            }
            // An overload's signature.
            ast::ClassMember::Method(method)
                if method.function.body.is_none() && !method.is_abstract =>
            {
                self.note_signature(span(&method.key), &method.function);
                return self.erase(whole);
            }
            ast::ClassMember::Constructor(constructor) if constructor.body.is_none() => {
                return self.erase(whole);
            }
            ast::ClassMember::Method(method) => {
                let name = self.member_name(&method.key);
                let function = Function {
                    is_static: method.is_static,
                    ..self.function(&method.function, span(&method.key))
                };
                if method.kind == ast::MethodKind::Setter && !takes_one_value(&function) {
                    self.unsupported(
                        &method.key,
                        "such setter",
                        "give it one parameter, without a default",
                    );
                }
                let kind = match method.kind {
                    ast::MethodKind::Method => {
                        MemberKind::Function(Function { name: Some(name), ..function })
                    }
                    kind => MemberKind::Field(accessor(
                        name,
                        function,
                        kind == ast::MethodKind::Setter,
                        whole,
                    )),
                };
                (kind, method.function.decorators.as_slice())
            }
            ast::ClassMember::Constructor(constructor) => {
                self.refuse_decorator(whole);
                let mut function = self.constructor(constructor);
                let fields = self.parameter_properties(constructor, &mut function);
                members.extend(
                    fields.into_iter().map(|field| Member { span: whole.before(), ..field }),
                );
                (MemberKind::Function(function), [].as_slice())
            }
            ast::ClassMember::StaticBlock(block) => {
                let body = Some(self.function_body(&block.body.stmts, span(&block.body)));
                let name = Some("_static_init".into());
                let span = Span { end: whole.start + "static".len() as u32, ..whole };
                (
                    MemberKind::Function(Function {
                        name,
                        body,
                        is_static: true,
                        span,
                        ..Function::default()
                    }),
                    [].as_slice(),
                )
            }
            ast::ClassMember::Empty(_) | ast::ClassMember::TsIndexSignature(_) => return,
            _ => {
                return match self.as_public(member) {
                    Some(public) => self.member(&public, members, halves),
                    None => self.unsupported(member, "`accessor` fields", "use a plain field"),
                };
            }
        };
        let annotations = self.member_decorators(decorators, &mut kind);
        let start =
            decorators.first().map_or(whole.start, |first| span(first).start.min(whole.start));
        let member = Member { annotations, ..Member::new(kind, Span { start, ..whole }) };
        if let Some(member) = self.join_accessor(member, members, halves) {
            members.push(member);
        }
    }

    /// Adds the second accessor of a pair to the first one's field. Gives any other member back.
    fn join_accessor(
        &mut self,
        second: Member,
        members: &mut [Member],
        halves: &mut Halves,
    ) -> Option<Member> {
        let name = match &second.kind {
            MemberKind::Field(field) if field.accessors.items.len() == 1 => &field.variable.name,
            _ => return Some(second),
        };
        let Some(position) = halves.remove(name) else {
            halves.insert(name.clone(), members.len());
            return Some(second);
        };
        let is_adjacent = position + 1 == members.len();
        let first = &mut members[position];
        if let (MemberKind::Field(field), MemberKind::Field(other)) = (&mut first.kind, second.kind)
        {
            if field.accessors.items[0].is_setter == other.accessors.items[0].is_setter {
                self.report(
                    Code::Unsupported,
                    second.span,
                    "this accessor is declared twice",
                    "remove one",
                );
            }
            field.accessors.items.extend(other.accessors.items);
            if let Some(value) = other.variable.value {
                field.variable.is_inferred = other.variable.is_inferred;
                if let Some(earlier) = field.variable.value.replace(value) {
                    let message = "this property has two first values";
                    self.report(Code::InvalidHelper, earlier.span, message, "remove one");
                }
            }
            if is_adjacent {
                let accessors = std::mem::take(&mut field.accessors.items);
                field.accessors = self.comments.list(accessors, first.span.until(second.span));
                first.span.end = second.span.end;
            }
            settle_type(field, other.variable.declared);
        }
        first.annotations.extend(second.annotations);
        None
    }

    fn property(&mut self, property: &ast::ClassProp) -> MemberKind {
        let name = self.member_name(&property.key);
        let mut variable = Variable::new(name, span(&property.key));
        variable.declared = property
            .type_ann
            .as_ref()
            .map(|written| self.optional_type(&written.type_ann, property.is_optional));
        let mut accessors = List::default();
        match property.value.as_deref().map(|value| (value, helper_call(value))) {
            Some((_, Some(("signal", call)))) => {
                return MemberKind::Signal { name: variable.name, parameters: self.signal(call) };
            }
            Some((_, Some(("getset", call)))) => accessors = self.getset(call, &mut variable),
            Some((value, _)) => self.initialize(&mut variable, value),
            None => {}
        }
        MemberKind::Field(Field { variable, is_static: property.is_static, accessors })
    }
}

/// The type moves to the field, as a GDScript accessor states none.
fn accessor(name: Name, mut function: Function, is_setter: bool, span: Span) -> Field {
    let value =
        function.parameters.items.first_mut().and_then(|value| value.variable.declared.take());
    let declared = function.returns.take().or(value);
    let variable = Variable { declared, ..Variable::new(name, function.span) };
    let is_static = std::mem::take(&mut function.is_static);
    let accessor = Accessor {
        is_setter,
        body: AccessorBody::Inline(Box::new(function)),
        span,
        trivia: Trivia::default(),
    };
    Field { variable, is_static, accessors: vec![accessor].into() }
}

/// GDScript has one type for a property, and a setter may take more than its getter gives.
fn settle_type(field: &mut Field, second: Option<Type>) {
    let parts = |written: &Type| match &written.kind {
        TypeKind::Union(parts) => {
            let values = parts.iter().filter(|part| !matches!(part.kind, TypeKind::Null));
            (values.count(), parts.len())
        }
        _ => (1, 1),
    };
    let erased = |written: Type| {
        let span = written.span;
        Some(Type::new(TypeKind::Erased(Box::new(written)), span))
    };
    let mut both = (field.variable.declared.take(), second);
    if field.accessors.items[0].is_setter {
        both = (both.1, both.0);
    }
    field.variable.declared = match both {
        (Some(given), Some(taken)) if parts(&taken).0 > parts(&given).0 => {
            for accessor in field.accessors.items.iter_mut().filter(|own| own.is_setter) {
                if let AccessorBody::Inline(setter) = &mut accessor.body
                    && let [value] = setter.parameters.items.as_mut_slice()
                {
                    value.variable.declared = erased(taken.clone());
                }
            }
            erased(given)
        }
        (Some(given), Some(taken)) if parts(&taken) > parts(&given) => Some(taken),
        (given, taken) if field.accessors.items[0].is_setter => taken.or(given),
        (given, taken) => given.or(taken),
    };
}

pub fn takes_one_value(setter: &Function) -> bool {
    matches!(setter.parameters.items.as_slice(), [only] if only.variable.value.is_none() && !only.is_rest)
}
