//! Classes, the namespaces beside them, and their members.

use gdts_core_ir::*;

use super::code::{Code, Kind, list_like};
use super::layout::Place;
use super::layout::lists::{self, Brackets, Rows};
use super::{Context, Layout, comments, types};
use crate::document::{Document, document};
use crate::{gdscript, quoting};

pub fn file_class(class: &Class, layout: Layout) -> Document {
    let description = Trivia { leading: class.description.clone(), ..Trivia::default() };
    let annotations = Context::new(layout).decorators(&class.annotations, true);
    let (below, above): (Vec<_>, Vec<_>) = (class.members.items.iter())
        .filter_map(at_top)
        .partition(|member| matches!(member.kind, MemberKind::Class(_)));
    let mut anonymous_enums = 0;
    let lines = above.iter().enumerate().map(|(position, member)| {
        let declaration = Context::new(layout).declaration(member, &mut anonymous_enums);
        match position {
            0 => document![
                comments::leading(&member.trivia),
                declaration,
                comments::trailing(&member.trivia.trailing)
            ],
            _ => comments::line(&member.trivia, false, declaration),
        }
    });
    let below = below.iter().map(|member| {
        let line =
            comments::line(&member.trivia, true, Context::new(layout).declaration(member, &mut 0));
        document![Document::hard_line(), line]
    });
    document![
        lines.collect::<Document>(),
        (!above.is_empty()).then(comments::blank_line),
        comments::leading(&description),
        annotations,
        class_and_namespace(class, layout),
        below.collect::<Document>()
    ]
}

fn top_level_name(member: &Member) -> Option<&str> {
    names::untagged(member.name().filter(|_| member.is_in_namespace())?)
}

/// A member that the file declares beside its class, under the name that it has there.
fn at_top(member: &Member) -> Option<Member> {
    let mut member = top_level_name(member).map(|_| member.clone())?;
    walk::declared_names(&mut member, |name| *name = names::untagged(name).unwrap_or(name).into());
    Some(member)
}

fn class_and_namespace(class: &Class, layout: Layout) -> Document {
    let context = Context { class: Some(class), ..Context::new(layout) };
    let mut anonymous_enums = 0;
    let mut lines = |in_namespace: bool| -> Vec<Document> {
        let members = class.members.items.iter().filter(|member| {
            member.is_in_namespace() == in_namespace && top_level_name(member).is_none()
        });
        let line = |(position, member): (usize, &Member)| {
            layout.declaration(
                &member.trivia,
                position == 0,
                context.member(member, &mut anonymous_enums),
            )
        };
        members.enumerate().map(line).collect()
    };
    let (body, namespace) = (lines(false), lines(true));
    let name = class.name.as_ref();
    let namespace = (!namespace.is_empty()).then(|| {
        let braces = layout.braces(&List::<Member>::default(), namespace);
        document![comments::blank_line(), "export namespace ", name, " ", braces]
    });
    document![header(class, layout), " ", layout.braces(&class.members, body), namespace]
}

/// From `export` to the base.
pub fn header(class: &Class, layout: Layout) -> Document {
    let keyword = if class.is_abstract { "export abstract class " } else { "export class " };
    let base = Context { class: Some(class), ..Context::new(layout) }.base();
    document![Document::mark(class.span), keyword, class.name.as_ref(), " extends ", base]
}

/// A field or a method named `constructor` would be taken for the constructor.
fn member_name(name: &str) -> &str {
    if name == "constructor" { "[\"constructor\"]" } else { name }
}

pub fn directive(annotation: &Annotation) -> Document {
    document!["// @gd.eval: ", gdscript::annotation(annotation)]
}

impl Context<'_> {
    pub fn base(self) -> String {
        let Some(base) = self.class.and_then(|class| class.base.as_ref()) else {
            return "RefCounted".into();
        };
        let path =
            base.path.as_deref().map(|path| format!("preload({})", quoting::single_line(path)));
        let parts: Vec<_> =
            path.as_deref().into_iter().chain(base.names.iter().map(Name::as_str)).collect();
        match (base.position, parts.as_slice()) {
            (_, ["Object"]) => "GodotObject".into(),
            (BasePosition::Below, [first, rest @ ..]) => {
                rest.iter().fold((*first).into(), |outer, name| {
                    format!("{outer}[{}]", quoting::single_line(name))
                })
            }
            (BasePosition::Inside, _) => format!("gd.inner<{}>()", parts.join(".")),
            _ => parts.join("."),
        }
    }

    pub fn annotations(self, annotations: &[Annotation]) -> Document {
        self.decorators(annotations, false)
    }

    /// Prettier gives each a line if it is on a class or if any has one, and else if they are long.
    fn decorators(self, annotations: &[Annotation], is_class: bool) -> Document {
        let is_native = |annotation: &Annotation| annotation.form == AnnotationForm::Native;
        let (above, rest) = annotations
            .split_at(annotations.iter().position(is_native).unwrap_or(annotations.len()));
        let is_spread = is_class || rest.iter().any(|annotation| annotation.own_line);
        let print = |annotation: &Annotation| {
            if !is_native(annotation) {
                return document![directive(annotation), Document::hard_line()];
            }
            let name = if annotation.name == "export" { "exports" } else { &annotation.name };
            let arguments = annotation.arguments.as_ref();
            let gap = match self.layout {
                Layout::Hinted if !annotation.own_line => " ".into(),
                Layout::Prettier if !is_spread => Document::line(),
                _ => Document::hard_line(),
            };
            document![
                "@",
                name,
                arguments.map(|list| self.layout.arguments(&self.items(list))),
                gap
            ]
        };
        document![
            above.iter().map(print).collect::<Document>(),
            rest.iter().map(print).collect::<Document>().group()
        ]
    }

    pub fn member(self, member: &Member, anonymous_enums: &mut usize) -> Document {
        let member = &*types::with_local_types(member);
        let declaration = match &member.kind {
            MemberKind::Field(field) => self.field(field),
            MemberKind::Constant(variable) => {
                document!["export const ", self.variable(variable, None), ";"]
            }
            MemberKind::Function(function) => self.method(function),
            MemberKind::Signal { name, parameters } => {
                let tuple = parameters.as_ref().map(|parameters| {
                    let tuple = self.parameters(Brackets::Square, parameters);
                    match self.layout {
                        Layout::Hinted => document!["<", tuple, ">"],
                        Layout::Prettier => lists::fitted(Brackets::Angle, vec![tuple]),
                    }
                });
                let signal = Code::path("gd.signal").call_with(tuple, Vec::new());
                document![
                    self.layout.assignment(
                        member_name(name).into(),
                        " =",
                        &signal,
                        Place::Property
                    ),
                    ";"
                ]
            }
            MemberKind::Enum { name: Some(name), enumerators } => {
                document!["export ", self.enumeration(name, enumerators)]
            }
            MemberKind::Enum { name: None, enumerators } => {
                *anonymous_enums += 1;
                self.anonymous_enum(&format!("$Anon{anonymous_enums}"), enumerators)
            }
            MemberKind::Class(class) => class_and_namespace(class, self.layout),
            MemberKind::Annotation(annotation) => directive(annotation),
            MemberKind::Note(text) => comments::note(text).into(),
            MemberKind::Verbatim(code) => document!["// @gd.eval: ", code.as_str()],
            MemberKind::Place(name) => document!["// @gd.place: ", name],
        };
        document![
            Document::mark(member.span),
            self.annotations(&member.annotations),
            Document::mark(member.name_span()),
            declaration
        ]
    }

    /// A static member as it is written at the top of a file.
    pub fn declaration(self, member: &Member, anonymous_enums: &mut usize) -> Document {
        let declaration = match &types::with_local_types(member).kind {
            MemberKind::Field(Field { variable, .. }) => {
                let head = document!["let ", &variable.name, annotation(variable)];
                document![self.initialized(head, variable, None), ";"]
            }
            MemberKind::Constant(variable)
                if variable.value.as_ref().is_some_and(Expression::is_container) =>
            {
                document!["const ", self.read_only(variable), ";"]
            }
            MemberKind::Function(function) => document![
                function.is_async.then_some("async "),
                "function ",
                function.name.as_ref(),
                self.signature(function),
                " ",
                self.body(function)
            ],
            _ => return self.member(member, anonymous_enums),
        };
        document![Document::mark(member.span), "export ", declaration]
    }

    /// A `const` of an array or an object is a constant only if it says that the contents stay.
    fn read_only(self, variable: &Variable) -> Document {
        let is_literal = variable.value.as_ref().is_some_and(|value| match &value.kind {
            ExpressionKind::Dictionary { entries, lua_style } => {
                !lua_style && entries.items.iter().all(|entry| entry.key.as_string().is_some())
            }
            kind => matches!(kind, ExpressionKind::Array(_)) || value.as_intrinsic().is_some(),
        });
        // Without an annotation, `as const` would give it a narrower type than it has in GDScript.
        match &variable.value {
            Some(value)
                if is_literal && annotation(variable).is_some() && marker(variable).is_none() =>
            {
                let (head, value) =
                    (document![&variable.name, annotation(variable)], self.code(value));
                self.layout.assignment(head, " =", &value.asserted("const".into()), Place::Assigned)
            }
            _ => self.variable(variable, Some("Object.freeze")),
        }
    }

    fn enumeration(self, name: &str, enumerators: &List<Enumerator>) -> Document {
        let parts = enumerators.items.iter().map(|enumerator| {
            let value =
                enumerator.value.as_ref().map(|value| document![" = ", self.expression(value)]);
            document![&enumerator.name, value]
        });
        let is_kept = enumerators.expanded && self.layout.keeps_hints();
        let sharing = if is_kept { Rows::Kept } else { Rows::OneEach };
        let braces = self.layout.rows(Brackets::Curly, enumerators, parts.collect(), sharing);
        document!["enum ", name, " ", braces]
    }

    fn anonymous_enum(self, name: &str, enumerators: &List<Enumerator>) -> Document {
        let bindings = enumerators.items.iter().map(|Enumerator { name, .. }| {
            let binding = names::typescript_member_name(name);
            document![name, (binding != *name).then(|| document![": ", &binding])]
        });
        let bindings = lists::fitted(Brackets::Curly, bindings.collect());
        let enumeration = self.enumeration(name, enumerators);
        document![enumeration, Document::hard_line(), "export const ", bindings, " = ", name, ";"]
    }

    fn field(self, field: &Field) -> Document {
        let modifier = field.is_static.then_some("static ");
        let variable = &field.variable;
        let name = member_name(&variable.name);
        if field.accessors.items.is_empty() {
            let is_definite = !field.is_static && is_assigned_later(variable);
            let head = document![modifier, name, is_definite.then_some("!"), annotation(variable)];
            return document![self.initialized(head, variable, None), ";"];
        }
        if !field.has_native_accessors() {
            let head = document![modifier, name, annotation(variable)];
            return document![
                self.layout.assignment(head, " =", &self.getset(field), Place::Property),
                ";"
            ];
        }
        let accessors = field.accessors.items.iter().enumerate().map(|(position, accessor)| {
            let AccessorBody::Inline(function) = &accessor.body else { return Document::default() };
            let signature = match function.parameters.items.first() {
                Some(value) => {
                    document!["set ", name, "(", &value.variable.name, annotation(variable), ")"]
                }
                None => document!["get ", name, "()", annotation(variable)],
            };
            let whole = document![modifier, signature, " ", self.body(function)];
            if position == 0 {
                document![whole, comments::trailing(&accessor.trivia.trailing)]
            } else {
                comments::line(&accessor.trivia, false, whole)
            }
        });
        accessors.collect()
    }

    fn getset(self, field: &Field) -> Code {
        let row = |key: &str, value: Code, trivia: &Trivia| {
            Code::property(key, value).with_trivia(&Trivia { starts_line: true, ..trivia.clone() })
        };
        let value = self.initial_value(&field.variable, None);
        let mut rows: Vec<_> =
            value.map(|value| row("value", value, &Trivia::default())).into_iter().collect();
        let key = |is_setter| if is_setter { "set" } else { "get" };
        for accessor in &field.accessors.items {
            let body = match &accessor.body {
                AccessorBody::Inline(function) => self.lambda(function),
                AccessorBody::Named(name) => {
                    let owner = self
                        .class
                        .and_then(|class| class.name.as_deref())
                        .filter(|_| field.is_static);
                    Code::path(owner.unwrap_or("this")).member(name)
                }
            };
            rows.push(row(key(accessor.is_setter), body, &accessor.trivia));
        }
        if let [only] = field.accessors.items.as_slice() {
            rows.push(row(key(!only.is_setter), Kind::Word("null").into(), &Trivia::default()));
        }
        let rows = List { expanded: true, ..list_like(&field.accessors, rows) };
        Code::path("gd.getset").call(vec![Kind::Object(rows).into()])
    }

    fn method(self, function: &Function) -> Document {
        if function.is_constructor() || function.is_static_block() {
            let marker = function.returns.as_ref().map(|returns| {
                document!["// @gd.returns: ", types::text(returns), Document::hard_line()]
            });
            let head = match function.is_static {
                true => "static".into(),
                false => {
                    document!["constructor", self.parameters(Brackets::Round, &function.parameters)]
                }
            };
            return document![marker, head, " ", self.body(function)];
        }
        let has_defaults =
            function.parameters.items.iter().any(|parameter| parameter.variable.value.is_some());
        let is_abstract = function.body.is_none() && !has_defaults;
        let body = match &function.body {
            Some(_) => document![" ", self.body(function)],
            None if is_abstract => ";".into(),
            // TypeScript allows default values only where there is a body.
            None => document![
                " {",
                document![Document::hard_line(), "return gd.abstract();"].indent(),
                Document::hard_line(),
                "}"
            ],
        };
        document![
            function.is_static.then_some("static "),
            if is_abstract { Some("abstract ") } else { function.is_async.then_some("async ") },
            function.name.as_deref().map(member_name),
            self.signature(function),
            body,
        ]
    }

    pub fn body(self, function: &Function) -> Document {
        let inside = Self { class: self.class, ..Self::new(self.layout) };
        function.body.as_ref().map(|body| inside.block(body)).into()
    }

    pub fn signature(self, function: &Function) -> Document {
        let returns =
            function.returns.as_ref().map(|returns| document![": ", types::text(returns)]);
        document![self.parameters(Brackets::Round, &function.parameters), returns]
    }

    fn parameters(self, brackets: Brackets, parameters: &List<Parameter>) -> Document {
        let parts = parameters.items.iter().map(|Parameter { variable, is_rest, .. }| {
            let value = self.initial_value(variable, None);
            let value = value.map(|value| document![" = ", self.layout.code(&value, Place::Other)]);
            document![is_rest.then_some("..."), &variable.name, annotation(variable), value]
        });
        if parameters.items.last().is_some_and(|last| last.is_rest) {
            let without_last_comma = List { expanded: false, ..parameters.clone() };
            return self.layout.list(brackets, &without_last_comma, parts.collect());
        }
        self.layout.list(brackets, parameters, parts.collect())
    }

    /// A local or a constant. `helper` goes around the value.
    pub fn variable(self, variable: &Variable, helper: Option<&str>) -> Document {
        let head = document![
            &variable.name,
            is_assigned_later(variable).then_some("!"),
            annotation(variable)
        ];
        self.initialized(head, variable, helper)
    }

    fn initialized(self, head: Document, variable: &Variable, helper: Option<&str>) -> Document {
        match self.initial_value(variable, helper) {
            Some(value) => self.layout.assignment(head, " =", &value, Place::Assigned),
            None => head,
        }
    }

    fn initial_value(self, variable: &Variable, helper: Option<&str>) -> Option<Code> {
        let helpers = marker(variable).into_iter().chain(helper);
        Some(helpers.fold(self.code(variable.value.as_ref()?), |inner, name| {
            Code::path(name).call(vec![inner])
        }))
    }
}

fn marker(variable: &Variable) -> Option<&'static str> {
    match &variable.declared {
        Some(Type { kind: TypeKind::OfValue, .. }) => Some("gd.untyped"),
        _ => variable.is_inferred.then_some("gd.infer"),
    }
}

fn annotation(variable: &Variable) -> Option<Document> {
    let declared = variable
        .declared
        .as_ref()
        .filter(|declared| !matches!(declared.kind, TypeKind::OfValue))?;
    Some(document![": ", types::text(declared)])
}

/// GDScript starts such a variable at its type's default, which `tsc` cannot know.
fn is_assigned_later(variable: &Variable) -> bool {
    let needs_value =
        |declared: &Type| !matches!(declared.kind, TypeKind::Any) && !declared.is_named("Variant");
    variable.value.is_none() && variable.declared.as_ref().is_some_and(needs_value)
}
