//! The top of a file and the inside of a namespace: imports, classes, constants and enums.

use std::collections::BTreeMap;

use gdts_core_ir::*;
use swc_ecma_ast as ast;

use crate::directives::{self, Lifted};
use crate::modern::modules;
use crate::{Reader, span};

const ANONYMOUS_ENUM: &str = "$Anon";

/// Declarations before each namespace has joined its class. A namespace is a class without a base.
type Declarations = Vec<Member>;

/// Whether this is `{ A, B } = $Anon1`.
fn is_of_anonymous_enum(declarator: &ast::VarDeclarator) -> bool {
    let source = declarator.init.as_deref().and_then(ast::Expr::as_ident);
    source.is_some_and(|source| source.sym.starts_with(ANONYMOUS_ENUM))
}

/// The names that `export` before a declaration makes public.
fn exported_names(declaration: &ast::Decl, declared: &[Member]) -> Vec<Name> {
    let variables = declaration.as_var().into_iter().flat_map(|variables| &variables.decls);
    let patterns = variables.filter(|one| is_of_anonymous_enum(one));
    let values = patterns.filter_map(|one| one.name.as_object()).flat_map(|all| &all.props);
    let values = values.filter_map(|value| Some(value.as_assign()?.key.sym.as_str().into()));
    declared.iter().filter_map(Member::name).cloned().chain(values).collect()
}

impl Reader<'_> {
    pub fn file(&mut self, items: &[ast::ModuleItem]) {
        let declarations = self.declarations(items, 0, true);
        let Some(first) = declarations.first().map(|first| first.span.start) else {
            self.module.types_only = true;
            return;
        };
        let above = Span { start: 0, end: first };
        let touching = self.touching(first);
        let mut annotations = Vec::new();
        for directive in
            self.comments.take_where(above, |comment| comment.kind == CommentKind::Directive)
        {
            match directives::read(&directive) {
                Some(Lifted::Annotation(annotation)) => annotations.push(annotation),
                _ => self.habits(&directive),
            }
        }
        self.module.preamble = self.comments.take(Span { start: 0, end: touching });
        let declarations = self.comments.list(declarations, Span { start: 0, end: u32::MAX });
        let mut merged = self.merge(declarations);
        let Member {
            kind: MemberKind::Class(mut class), annotations: decorators, mut trivia, ..
        } = self.gather(&mut merged, modules::script_class(items).as_ref())
        else {
            return;
        };
        for comment in
            trivia.leading.extract_if(.., |comment| comment.kind == CommentKind::Directive)
        {
            match directives::read(&comment) {
                Some(Lifted::Annotation(annotation)) => annotations.push(annotation),
                _ => self.habits(&comment),
            }
        }
        class.annotations = annotations.into_iter().chain(decorators).collect();
        class.description = trivia.leading;
        class
            .members
            .closing
            .extend(trivia.trailing.map(|comment| *comment).into_iter().chain(merged.closing));
        self.module.class = class;
    }

    /// Where the comments start that stand directly above `offset`, with no blank line in between.
    fn touching(&self, offset: u32) -> u32 {
        let above: Vec<_> = self
            .comments
            .peek(Span { start: 0, end: offset })
            .map(|comment| comment.span)
            .collect();
        above
            .into_iter()
            .rev()
            .try_fold(offset, |start, comment| {
                let is_touching = comment.start == start
                    || comment
                        .until(Span { start, end: start })
                        .text(self.source)
                        .trim()
                        .is_empty()
                        && !self.comments.blank_before(start)
                        && self.comments.starts_line(comment.start);
                if is_touching { Ok(comment.start) } else { Err(start) }
            })
            .unwrap_or_else(|start| start)
    }

    /// Drops the comments in and directly above a declaration that has no GDScript.
    pub fn erase(&mut self, whole: Span) {
        let start = self.touching(whole.start);
        self.comments
            .take_where(Span { start, ..whole }, |comment| comment.kind != CommentKind::Directive);
    }

    fn declarations(
        &mut self,
        items: &[ast::ModuleItem],
        start: u32,
        is_file: bool,
    ) -> Declarations {
        let mut found = Vec::new();
        let mut previous_end = start;
        for item in items {
            let whole =
                Span { start: self.next_token(previous_end).min(span(item).start), ..span(item) };
            previous_end = whole.end;
            match item {
                ast::ModuleItem::ModuleDecl(ast::ModuleDecl::Import(import)) => self.import(import),
                ast::ModuleItem::ModuleDecl(ast::ModuleDecl::ExportDecl(export)) => {
                    let count = found.len();
                    self.declaration(&export.decl, whole, is_file, &mut found);
                    if is_file {
                        let names = exported_names(&export.decl, &found[count..]).into_iter();
                        self.module.exports.extend(names.map(|name| (name.clone(), name)));
                    }
                }
                ast::ModuleItem::ModuleDecl(ast::ModuleDecl::ExportAll(export)) => {
                    self.reexport("*".into(), None, &export.src)
                }
                ast::ModuleItem::ModuleDecl(ast::ModuleDecl::ExportNamed(ast::NamedExport {
                    specifiers,
                    src: Some(source),
                    ..
                })) => {
                    for all in specifiers.iter().filter_map(ast::ExportSpecifier::as_namespace) {
                        self.reexport("*".into(), Some(all.name.atom().as_str().into()), source);
                    }
                    for named in specifiers.iter().filter_map(ast::ExportSpecifier::as_named) {
                        let alias =
                            named.exported.as_ref().map(|alias| alias.atom().as_str().into());
                        self.reexport(named.orig.atom().as_str().into(), alias, source);
                    }
                }
                ast::ModuleItem::ModuleDecl(ast::ModuleDecl::ExportNamed(export))
                    if export.type_only || export.specifiers.is_empty() => {}
                ast::ModuleItem::Stmt(ast::Stmt::Empty(_)) => {}
                ast::ModuleItem::Stmt(ast::Stmt::Decl(declaration)) => {
                    let count = found.len();
                    self.declaration(declaration, whole, is_file, &mut found);
                    let is_named = |member: &Member| {
                        !matches!(member.kind, MemberKind::Enum { name: None, .. })
                    };
                    if !is_file && !declaration.is_fn_decl() && found[count..].iter().any(is_named)
                    {
                        let message = "the class sees only what its namespace exports";
                        self.report(Code::Unsupported, whole, message, "write `export` before it");
                        self.offer("Export it", &[(span(declaration).before(), "export ")]);
                        self.only_in_classic();
                    }
                }
                ast::ModuleItem::Stmt(statement) => {
                    self.unsupported(
                        statement,
                        "statements outside a function",
                        "move it into a method or a `static` block",
                    );
                }
                ast::ModuleItem::ModuleDecl(export) => {
                    self.export(export, whole, &mut found);
                }
            }
        }
        found
    }

    pub fn declaration(
        &mut self,
        declaration: &ast::Decl,
        whole: Span,
        is_file: bool,
        found: &mut Declarations,
    ) {
        if !matches!(declaration, ast::Decl::Class(_)) {
            self.refuse_decorator(whole);
        }
        match declaration {
            ast::Decl::Class(class) if class.declare => {
                self.module.externals.push(class.ident.sym.as_str().into());
                self.comments.take(whole);
            }
            ast::Decl::Class(class) => {
                self.class_types(class);
                let annotations = self.decorators(&class.class.decorators);
                let class = Class { declarations: vec![whole], ..self.class(class, is_file) };
                found.push(Member { annotations, ..Member::new(MemberKind::Class(class), whole) });
            }
            ast::Decl::TsModule(namespace) if !namespace.declare => {
                found.extend(self.namespace(namespace, whole))
            }
            ast::Decl::Var(constants) if constants.declare => {
                let names =
                    constants.decls.iter().filter_map(|declarator| declarator.name.as_ident());
                self.module.externals.extend(names.map(|name| Name::from(name.sym.as_str())));
                self.erase(whole);
            }
            ast::Decl::Fn(function) if function.function.body.is_none() => {
                self.note_signature(span(&function.ident), &function.function);
                self.erase(whole)
            }
            ast::Decl::TsModule(ambient) => {
                let items = ambient
                    .body
                    .iter()
                    .filter_map(ast::TsNamespaceBody::as_ts_module_block)
                    .flat_map(|block| &block.body);
                items
                    .filter_map(|item| item.as_stmt()?.as_decl())
                    .for_each(|inner| self.type_declaration(inner));
                self.erase(whole);
            }
            ast::Decl::TsInterface(_) | ast::Decl::TsTypeAlias(_) => {
                self.type_declaration(declaration);
                self.erase(whole);
            }
            ast::Decl::Fn(function) => {
                if is_file {
                    self.outside_a_class(declaration);
                }
                found.push(Member::new(
                    self.static_function(&function.ident, &function.function),
                    whole,
                ));
            }
            // It gives the values of the enum above it their bare names.
            ast::Decl::Var(variables)
                if is_file && variables.decls.iter().all(is_of_anonymous_enum) =>
            {
                found.last_mut().into_iter().for_each(|above| above.span.end = whole.end)
            }
            ast::Decl::Var(variables) if is_file || variables.kind != ast::VarDeclKind::Const => {
                if is_file {
                    self.outside_a_class(declaration);
                } else {
                    self.modern(
                        declaration,
                        "variables in a namespace",
                        "make it a `const`, or a `static` field of the class",
                    );
                }
                for declarator in &variables.decls {
                    let own = if variables.decls.len() == 1 { whole } else { span(declarator) };
                    found.push(Member::new(
                        self.static_variable(declarator, variables.kind == ast::VarDeclKind::Const),
                        own,
                    ));
                }
            }
            ast::Decl::TsEnum(enumeration) => {
                if is_file {
                    self.outside_a_class(declaration);
                }
                found.push(Member::new(self.enumeration(enumeration), whole))
            }
            ast::Decl::Var(constants) => {
                for declarator in &constants.decls {
                    if let Some(enumeration) = found.last_mut()
                        && is_of_anonymous_enum(declarator)
                    {
                        enumeration.span.end = whole.end;
                        continue;
                    }
                    let variable = self.variable(&declarator.name, declarator.init.as_deref());
                    if declarator.init.is_none() {
                        self.unsupported(declarator, "constant without a value", "give it one");
                    }
                    let own = if constants.decls.len() == 1 { whole } else { span(declarator) };
                    found.push(Member::new(MemberKind::Constant(variable), own));
                }
            }
            _ => self.unsupported(declaration, "such declaration", "use `const`"),
        }
    }

    fn outside_a_class(&mut self, declaration: &ast::Decl) {
        let hint = "move a constant or an enum into the namespace of the class, and anything else into the class";
        self.modern(declaration, "declarations outside a class", hint);
    }

    fn namespace(&mut self, namespace: &ast::TsModuleDecl, whole: Span) -> Option<Member> {
        let (ast::TsModuleName::Ident(name), Some(ast::TsNamespaceBody::TsModuleBlock(body))) =
            (&namespace.id, &namespace.body)
        else {
            self.unsupported(
                namespace,
                "such namespace",
                "write `export namespace Name { … }`, with the name of the class",
            );
            return None;
        };
        let declarations =
            self.declarations(&body.body, self.next_token(span(name).end) + 1, false);
        let members = self.lines(declarations, span(body));
        let class = Class {
            name: Some(name.sym.as_str().into()),
            members,
            span: span(name),
            ..Class::default()
        };
        Some(Member::new(MemberKind::Class(class), whole))
    }

    /// Moves each namespace's members to the front of the class with its name.
    fn merge(&mut self, mut declarations: List<Member>) -> List<Member> {
        let is_namespace = |member: &mut Member| matches!(&member.kind, MemberKind::Class(class) if class.base.is_none());
        let namespaces: Vec<_> = declarations.items.extract_if(.., is_namespace).collect();
        let mut positions = BTreeMap::new();
        for (position, member) in
            declarations.items.iter().enumerate().filter(|_| !namespaces.is_empty())
        {
            if let MemberKind::Class(class) = &member.kind {
                positions.entry(class.name.clone()).or_insert(position);
            }
        }
        for Member { kind, mut trivia, span: block, .. } in namespaces.into_iter().rev() {
            let MemberKind::Class(Class { name, mut members, span, .. }) = kind else { continue };
            if !positions.contains_key(&name) && !members.items.is_empty() {
                self.report(
                    Code::Unsupported,
                    span,
                    "this namespace has no class of its name",
                    "give the namespace the name of the class beside it",
                );
                self.only_in_classic();
                let base = Some(Base { names: vec!["RefCounted".into()], span, ..Base::default() });
                positions.insert(name.clone(), declarations.items.len());
                declarations.items.push(Member::new(
                    MemberKind::Class(Class { name: name.clone(), base, span, ..Class::default() }),
                    block,
                ));
            }
            let Some(MemberKind::Class(class)) =
                positions.get(&name).map(|position| &mut declarations.items[*position].kind)
            else {
                continue;
            };
            let above =
                trivia.take_comments().into_iter().chain(members.opening.map(|comment| *comment));
            let first = members
                .items
                .first_mut()
                .map_or(&mut members.closing, |first| &mut first.trivia.leading);
            first.splice(..0, above);
            class.declarations.insert(class.declarations.len().min(1), block);
            class.members.items.splice(..0, members.items);
            class.members.closing.extend(members.closing);
        }
        // Only now are all the blocks of a namespace together, and a class may be in any of them.
        for member in &mut declarations.items {
            if let MemberKind::Class(class) = &mut member.kind {
                class.members = self.merge(std::mem::take(&mut class.members));
            }
        }
        declarations
    }

    fn enumeration(&mut self, enumeration: &ast::TsEnumDecl) -> MemberKind {
        let (mut enumerators, mut has_text) = (Vec::new(), false);
        for member in &enumeration.members {
            let name = match &member.id {
                ast::TsEnumMemberId::Ident(name) => name.sym.as_str().into(),
                ast::TsEnumMemberId::Str(name) => self.string(name).into(),
            };
            let value = member.init.as_ref().map(|value| self.expression(value));
            if let Some(text) = value.as_ref().filter(|value| {
                matches!(value.kind, ExpressionKind::Text { .. } | ExpressionKind::Template(_))
            }) {
                self.report(
                    Code::Unsupported,
                    text.span,
                    "the values of a GDScript enum are integers",
                    "use constants for strings",
                );
                self.only_in_classic();
                has_text = true;
            }
            enumerators.push(Enumerator {
                name,
                value,
                span: span(member),
                trivia: Trivia::default(),
            });
        }
        let name =
            Some(enumeration.id.sym.as_str()).filter(|name| !name.starts_with(ANONYMOUS_ENUM));
        let enumerators = self.bracketed(enumerators, span(enumeration));
        match name.map(Name::from) {
            Some(name) if has_text => self.string_enum(name, enumerators, span(&enumeration.id)),
            name => MemberKind::Enum { name, enumerators },
        }
    }

    fn reexport(&mut self, name: Name, alias: Option<Name>, source: &ast::Str) {
        let specifier = self.string(source);
        self.module.reexports.push(Import {
            name,
            alias,
            specifier,
            is_type_only: false,
            span: span(source),
        });
    }

    fn import(&mut self, import: &ast::ImportDecl) {
        let specifier = self.string(&import.src);
        for imported in &import.specifiers {
            let local = Name::from(imported.local().sym.as_str());
            let name = match imported {
                ast::ImportSpecifier::Named(named) => named
                    .imported
                    .as_ref()
                    .map_or(local.clone(), |name| name.atom().as_str().into()),
                other => {
                    self.modern(
                        imported,
                        "default or namespace imports",
                        "import the class by name: `import { Name } from \"…\"`",
                    );
                    if other.is_default() { "default" } else { "*" }.into()
                }
            };
            let (alias, is_type_only) = (
                Some(local).filter(|local| *local != name),
                import.type_only || imported.is_type_only(),
            );
            self.module.imports.push(Import {
                name,
                alias,
                specifier: specifier.clone(),
                is_type_only,
                span: span(imported),
            });
        }
    }
}
