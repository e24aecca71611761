//! Gives TypeScript's names their GDScript spelling, and turns imports into `preload` constants.

use gdts_core_ir::rewrite::{self, Visitor};
use gdts_core_ir::*;
use gdts_project::{Configuration, Style, paths, tstogd};
use gdts_sema::{ClassId, Fact, FileId, Language, MemberId, Place, Program, Role, Symbol, Ty};
use indexmap::IndexMap;

use super::{
    bare_pattern, is_in_scope, is_type_in_scope, is_virtual_static, path_symbols, qualifiers,
    self_differs, shorten_path, skips_overrides,
};
use crate::Context;

struct Lowering<'c, 'p, 'a> {
    context: &'c mut Context<'p, 'a>,
    /// The scripts without a `class_name` that the file needs a constant for.
    preloads: IndexMap<FileId, Name>,
}

/// A library can be put anywhere in a project, so its scripts name each other by relative paths.
fn resource_path(context: &Context, is_library: bool, file: FileId) -> String {
    let [from, to] = [context.file, file].map(|file| context.program.file(file).script);
    let is_relative = is_library && !tstogd::is_shared(to);
    if is_relative { paths::relative(from, to) } else { context.program.settings.resource_path(to) }
}

pub fn lower(context: &mut Context, module: &mut Module, configuration: &Configuration) {
    let Configuration { style, is_library, .. } = *configuration;
    let (program, file) = (context.program, context.file);
    check_class_name(context, module);
    program.walk_classes(program.file_class(file), &mut module.class, &mut |id, class| {
        lower_base(context, is_library, id, class)
    });
    let mut lowering = Lowering { context, preloads: IndexMap::new() };
    let mut constants = Vec::new();
    let is_alone = |import: &Import| {
        let has_constant =
            |other: &Import| other.specifier == import.specifier && other.alias.is_some();
        !import.is_type_only && !module.imports.iter().any(has_constant)
    };
    for import in &module.imports {
        lowering.check(import);
        let Some(source) = program.imported_class_file(file, import) else { continue };
        match import.constant() {
            Some(alias) => constants.push((source, alias.clone())),
            None if style == Style::Explicit && is_alone(import) => {
                drop(lowering.class_name(program.file_class(source)))
            }
            None => {}
        }
    }
    lowering.class(&mut module.class);

    constants.extend(lowering.preloads);
    if let Some(first) = module.class.members.items.first_mut().filter(|_| !constants.is_empty()) {
        first.trivia.set_apart(true);
    }
    let constants = constants.into_iter().map(|(source, name)| {
        let span = module.class.span;
        let value = Some(
            Expression::name("preload", span)
                .call(vec![Expression::string(resource_path(context, is_library, source), span)]),
        );
        Member::new(
            MemberKind::Constant(Variable {
                value,
                is_inferred: module.habits.constants,
                ..Variable::new(name, span)
            }),
            span,
        )
    });
    module.class.members.items.splice(..0, constants.collect::<Vec<_>>());
    module.class.name.clone_from(&program.class(program.file_class(file)).name);
}

fn check_class_name(context: &mut Context, module: &Module) {
    let program = context.program;
    let own = program.file_class(context.file);
    let Some(name) = &program.class(own).name else { return };
    check_name(context, name, module.class.span);
    let owner = match program.global_class(name).filter(|first| *first != own) {
        _ if program.api.class(name).is_some() => "the engine",
        Some(first) => program.file_of(first).typescript.unwrap_or(program.file_of(first).script),
        None => return,
    };
    let hint = "rename the class, or start its name with `_` so that it has no `class_name`";
    context.report(
        Code::DuplicateClass,
        module.class.span,
        format!("{owner} already has a class `{name}`"),
        hint,
    );
}

/// A class without a `class_name` is extended by its path.
fn lower_base(context: &mut Context, is_library: bool, id: ClassId, class: &mut Class) {
    let program = context.program;
    let Some(base) = &mut class.base else { return };
    let place = program.header_place(id);
    let outers = base.names.split_last().map_or(&[][..], |(_, outers)| outers);
    let own = outers.iter().position(|name| Some(name) == class.name.as_ref());
    if let (BasePosition::Inside, Some(own)) = (base.position, own) {
        base.names.drain(..=own);
    } else if let Some(first) = base.names.first().filter(|_| base.path.is_none()) {
        let root = program.lookup(Language::TypeScript, place, first, false).symbol;
        rename_tagged(program, root, &mut base.names);
        let script = match root {
            // Another file's class has it as an inner one.
            Symbol::Member(member)
                if program.class(program.member(member).class).file != context.file
                    && names::untagged(&program.member(member).name).is_some() =>
            {
                base.names.insert(0, Name::default());
                Some(program.member(member).class)
            }
            Symbol::Class(script) => Some(script),
            Symbol::Member(member) if program.class(id).outer.is_none() => {
                match program.member(member).role {
                    Role::Import(file) => Some(program.file_class(file)),
                    _ => None,
                }
            }
            _ => None,
        };
        let is_own =
            script.is_some_and(|script| program.class(script).file == program.class(id).file);
        let is_inherited = program.class(id).outer.is_some();
        if let Some(script) = script.filter(|_| {
            !((is_own || is_inherited) && shorten_path(context, place, root, &mut base.names))
        }) {
            match &program.class(script).name {
                Some(name) => base.names[0] = name.clone(),
                None => {
                    base.path =
                        Some(resource_path(context, is_library, program.class(script).file));
                    base.names.remove(0);
                }
            }
        }
    }
    base.names.iter_mut().for_each(unescape);
    base.names.iter().for_each(|name| check_name(context, name, base.span));
}

/// Gives the GDScript's names to those in a path that are declared at the top of a file.
fn rename_tagged(program: &Program, root: Symbol, path: &mut Vec<Name>) {
    let symbols = path_symbols(program, root, path);
    for (name, symbol) in path.iter_mut().zip(&symbols) {
        if let Symbol::Member(member) = *symbol
            && names::untagged(&program.member(member).name).is_some()
        {
            *name = program.gdscript_name(member);
        }
    }
    // After `import * as module`, `module.Script` is the module itself.
    if matches!(symbols.get(1), Some(Symbol::Class(_))) {
        path.remove(1);
    }
}

fn unescape(name: &mut Name) {
    if name.ends_with('$') {
        *name = names::unescape(name).into();
    }
}

impl Lowering<'_, '_, '_> {
    fn check(&mut self, import: &Import) {
        let (program, file) = (self.context.program, self.context.file);
        let own = import
            .constant()
            .filter(|_| program.imported_class_file(file, import).is_some())
            .and_then(|alias| {
                program
                    .file(file)
                    .module
                    .class
                    .members
                    .items
                    .iter()
                    .find(|member| member.name() == Some(alias))
            });
        if let Some(member) = own {
            let message = format!(
                "the import `{}` becomes a constant, which this member would clash with",
                import.local_name()
            );
            self.context.report(Code::InvalidName, member.span, message, "rename one of them");
        }
        let is_global = program.global_class(&import.name).is_some() && import.constant().is_none();
        let is_known = is_global || program.imported(file, import).is_some();
        if !is_known && !import.is_type_only {
            let message = format!("cannot find `{}` in \"{}\"", import.name, import.specifier);
            let hint = "check the name and the path, and mend any error in that file first";
            self.context.report(Code::UnresolvedImport, import.span, message, hint);
        }
    }

    /// How this file's GDScript names a class.
    fn class_name(&mut self, class: ClassId) -> Name {
        let (program, file) = (self.context.program, self.context.file);
        let info = program.class(class);
        if let Some(inner) = info
            .outer
            .zip(info.name.as_ref())
            .and_then(|(outer, name)| program.own_member(outer, name))
        {
            return program.gdscript_name(inner);
        }
        let constant = || {
            // Godot refuses a constant whose name an ancestor has, and an ancestor may need this one.
            let own = program.file_class(file);
            let mentions = |ancestor: &ClassId| {
                let ancestor = program.class(*ancestor).file;
                let imports = &program.file(ancestor).module.imports;
                ancestor == info.file
                    || imports.iter().any(|import| {
                        program
                            .imported(ancestor, import)
                            .is_some_and(|(source, _)| source == info.file)
                    })
            };
            let is_free = |name: &Name| {
                program.class_member(own, name, false).is_none()
                    && !self.preloads.values().any(|other| other == name)
            };
            let name = Name::from(program.typescript_name(info.file).replace('$', "_"));
            let numbered = (1..).map(|number| {
                if number == 1 { name.clone() } else { format!("{name}{number}").into() }
            });
            numbered
                .filter(is_free)
                .nth(program.lineage(own).skip(1).filter(mentions).count())
                .unwrap_or_default()
        };
        let name =
            info.name.as_ref().or(self.preloads.get(&info.file)).cloned().unwrap_or_else(constant);
        if info.name.is_none() {
            self.preloads.insert(info.file, name.clone());
        }
        name
    }

    /// For a member of a namespace whose name an inherited one takes in GDScript.
    fn full_path(&mut self, member: MemberId) -> Vec<Name> {
        let program = self.context.program;
        let mut path: Vec<_> = program
            .nesting(program.member(member).class)
            .map(|class| self.class_name(class))
            .collect();
        path.reverse();
        path.push(program.gdscript_name(member));
        path
    }

    /// Whether a bare name in TypeScript may stand for a member that GDScript's scope does not have.
    fn has_own_path(&self, member: MemberId) -> bool {
        let (program, info) = (self.context.program, self.context.program.member(member));
        names::untagged(&info.name).is_some()
            || !info.role.needs_instance() && !program.is_folded(member)
    }

    fn path_from(&mut self, place: Place, member: MemberId) -> Vec<Name> {
        let program = self.context.program;
        let (name, owner) = (program.gdscript_name(member), program.member(member).class);
        // An inner class sees the constants around it, and nothing else.
        let mut between = program.nesting(place.class).take_while(|class| *class != owner);
        let leaves_it = |found| found == Symbol::Member(member);
        let is_seen = program.is_folded(member)
            && program.nesting(place.class).any(|class| class == owner)
            && between.all(|class| program.class_member(class, &name, false).is_none_or(leaves_it));
        if is_seen || place.class == owner { vec![name] } else { self.full_path(member) }
    }

    /// Whether `object.name` must lose its object, or has no better way to name it.
    fn is_bare(&self, fact: &Fact, object: &Expression, name: &str) -> bool {
        let (program, facts) = (self.context.program, self.context.facts);
        let is_new = name == "new" && fact.is_callee;
        if (object.is_this() || matches!(facts.ty(object), Ty::Meta(_)))
            && self_differs(program, fact)
            || object.unasserted().is_this() && is_new
            || matches!(&object.kind, ExpressionKind::Assertion { value, target: None } if value.is_this())
                && skips_overrides(program, fact)
        {
            return true;
        }
        let Ty::Meta(class) = facts.ty(object) else { return false };
        let Ty::Script(class) = **class else { return false };
        let mut root = object;
        while let ExpressionKind::Member { object, .. } = &root.kind {
            // A constant that holds the class is a name for it.
            if matches!(facts.symbol(root), Symbol::Member(link) if program.member(link).role == Role::Constant)
            {
                return false;
            }
            root = object;
        }
        let is_nameless = match facts.symbol(root) {
            Symbol::Class(script) => program.class(script).name.is_none(),
            Symbol::Member(member) if root.as_name().is_some() => {
                !is_in_scope(program, facts.get(root.id), &program.member(member).name)
            }
            _ => root.is_this() && program.class(class).name.is_none(),
        };
        let is_same = !program.needs_instance(fact.symbol)
            && !is_virtual_static(program, fact)
            && is_in_scope(program, fact, name);
        is_nameless && (is_same || is_new && class == fact.place.class && fact.place.is_static)
    }

    fn type_path(&mut self, place: Place, root: Symbol, path: &mut Vec<Name>) {
        let program = self.context.program;
        rename_tagged(program, root, path);
        if let Symbol::Member(member) = root
            && names::untagged(&program.member(member).name).is_some()
        {
            path.splice(..1, self.path_from(place, member));
        } else if let Symbol::Class(class) = root {
            let info = program.class(class);
            let may_shorten = info.name.is_none() || info.file == self.context.file;
            if !(may_shorten && shorten_path(self.context, place, root, path)) {
                path[0] = self.class_name(class);
            }
        } else if let Symbol::Member(member) = root
            && !is_type_in_scope(self.context, place, root, &path[0])
            && program
                .global_class(&path[0])
                .is_none_or(|global| program.member_type(member) != Ty::Script(global).meta())
        {
            path.splice(..1, self.full_path(member));
        }
        path.iter_mut().skip(usize::from(matches!(root, Symbol::Local(_)))).for_each(unescape);
    }

    fn check_name(&mut self, name: &mut Name, span: Span) {
        unescape(name);
        if names::untagged(name).is_none() {
            check_name(self.context, name, span);
        }
    }
}

fn check_name(context: &mut Context, name: &str, span: Span) {
    if !names::is_gdscript_identifier(name) || names::is_gdscript_keyword(name) {
        context.report(
            Code::InvalidName,
            span,
            format!("GDScript does not allow the name `{name}` here"),
            "rename it",
        );
    }
}

impl Visitor for Lowering<'_, '_, '_> {
    fn member(&mut self, member: &mut Member) {
        match &mut member.kind {
            MemberKind::Field(Field { variable, accessors, .. }) => {
                self.check_name(&mut variable.name, variable.span);
                for accessor in &accessors.items {
                    if let AccessorBody::Named(method) = &accessor.body {
                        check_name(self.context, names::unescape(method), accessor.span);
                    }
                }
            }
            MemberKind::Constant(Variable { name, span, .. })
            | MemberKind::Function(Function { name: Some(name), span, .. })
            | MemberKind::Class(Class { name: Some(name), span, .. }) => {
                self.check_name(name, *span)
            }
            MemberKind::Signal { name, .. } => self.check_name(name, member.span),
            MemberKind::Enum { name, enumerators } => {
                name.iter_mut().for_each(|name| self.check_name(name, member.span));
                enumerators
                    .items
                    .iter_mut()
                    .for_each(|enumerator| self.check_name(&mut enumerator.name, enumerator.span));
            }
            _ => {}
        }
        rewrite::walk_member(self, member);
    }

    fn expression(&mut self, expression: &mut Expression) {
        let fact = self.context.facts.get(expression.id);
        match (&mut expression.kind, fact.symbol) {
            (ExpressionKind::Name(_), Symbol::Local(_)) => {}
            (ExpressionKind::Name(_), Symbol::Member(member)) if self.has_own_path(member) => {
                expression.kind =
                    Expression::path(&self.path_from(fact.place, member), expression.span).kind;
            }
            (ExpressionKind::Member { object, .. }, Symbol::Class(_)) => {
                let module = std::mem::take(&mut **object);
                expression.replace_with(module);
                self.expression(expression);
            }
            (ExpressionKind::Member { name, .. }, Symbol::Member(member))
                if let Some(plain) = self.context.program.plain_name(member)
                    && name != plain =>
            {
                *name = plain.into();
                self.expression(expression);
            }
            (ExpressionKind::Member { object, name, .. }, Symbol::Member(member))
                if self.context.program.plain_name(member).is_none()
                    && names::untagged(&self.context.program.member(member).name).is_some() =>
            {
                // A `#name` gets its own at the very end.
                if names::untagged(name).is_none_or(|wanted| *name == names::file_level(wanted)) {
                    *name = self.context.program.gdscript_name(member);
                }
                self.expression(object);
            }
            (ExpressionKind::Name(name), Symbol::Class(class)) => *name = self.class_name(class),
            (ExpressionKind::Name(name), Symbol::Member(member))
                if !is_in_scope(self.context.program, fact, names::unescape(name)) =>
            {
                expression.kind = Expression::path(&self.full_path(member), expression.span).kind;
            }
            (ExpressionKind::Name(name), Symbol::Unresolved | Symbol::External)
                if !matches!(name.as_str(), "preload" | "assert") =>
            {
                self.check_name(name, expression.span)
            }
            (ExpressionKind::Name(name), _) => unescape(name),
            (ExpressionKind::This, _) if fact.place.is_static && matches!(fact.ty, Ty::Meta(_)) => {
                expression.kind = ExpressionKind::Name(self.class_name(fact.place.class));
            }
            (ExpressionKind::Member { object, name, line_break }, _) => {
                unescape(name);
                // After a dot, GDScript allows its keywords too.
                if name.contains('$') || name.is_empty() || names::is_gdscript_literal(name) {
                    check_name(self.context, name, expression.span);
                }
                if self.is_bare(fact, object, name) {
                    expression
                        .trivia
                        .leading
                        .extend(line_break.take().into_iter().flat_map(|gap| gap.leading));
                    expression.kind = ExpressionKind::Name(name.clone());
                } else {
                    object.needs_long_form = qualifiers::is_marked(object);
                    self.expression(object);
                }
            }
            (ExpressionKind::Super { method, .. }, _) => {
                method.iter_mut().for_each(unescape);
                rewrite::walk_expression(self, expression);
            }
            (ExpressionKind::Lambda(lambda), _) => {
                lambda.name.iter_mut().for_each(|name| self.check_name(name, expression.span));
                self.function(lambda);
            }
            // The type of an assertion goes nowhere, so it needs no constant.
            (ExpressionKind::Assertion { value, .. }, _) => self.expression(value),
            _ => rewrite::walk_expression(self, expression),
        }
    }

    fn pattern(&mut self, pattern: &mut Pattern) {
        rewrite::walk_pattern(self, pattern);
        bare_pattern(pattern);
    }

    fn written_type(&mut self, written: &mut Type) {
        let fact = self.context.facts.get(written.id);
        if let TypeKind::Named { path, .. } = &mut written.kind {
            self.type_path(fact.place, fact.symbol, path);
            if fact.ty.is_dynamic() && !matches!(fact.symbol, Symbol::Local(_)) {
                path.iter().for_each(|name| check_name(self.context, name, written.span));
            }
        }
        rewrite::walk_type(self, written);
    }
}
