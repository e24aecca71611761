//! Qualifies GDScript's bare names.

use gdts_core_ir::*;
use gdts_godot_api::{ApiType, MemberKind as EngineKind};
use gdts_rewrite::build::{self, this};
use gdts_sema::{ClassId, Fact, Facts, Language, MemberId, Place, Program, Symbol, Ty};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::imports::{Imports, Usage};
use super::{is_virtual_static, path_symbols, qualifiers, self_differs};
use crate::rules::style;
use crate::{Context, walk};

struct Raising<'p, 'a> {
    program: &'p Program<'a>,
    facts: &'p Facts,
    imports: Imports<'p, 'a>,
    /// Each name that nothing declares, and where it first stands.
    unknown: IndexMap<Name, Span>,
    marked: FxHashSet<NodeId>,
}

/// The uses of members whose spelling matters, and would not come back by itself.
fn marked(context: &Context, module: &Module) -> FxHashSet<NodeId> {
    let significant = qualifiers::significant(context, module);
    let mut marked = FxHashSet::default();
    each::members(module, |member| {
        if significant.is_empty() || matches!(member.kind, MemberKind::Class(_)) {
            return;
        }
        let locals = style::local_names(member);
        each::expressions(member, |part| {
            if significant.contains(&part.id)
                && style::is_written_qualified(context, &locals, part)
                    == Some(part.as_name().is_some())
            {
                marked.insert(part.id);
            }
        });
    });
    marked
}

pub fn raise(context: &mut Context, module: &mut Module, usage: &Usage) {
    let (program, facts) = (context.program, context.facts);
    let mut raising = Raising {
        program,
        facts,
        marked: marked(context, module),
        imports: Imports::new(context, module, usage),
        unknown: IndexMap::new(),
    };
    walk::classes(context, module, |id, class| raising.base(id, class));
    walk::expressions(module, |expression| raising.expression(expression));
    walk::written_types(module, |written| {
        // One that a rule has written has no id, and needs no change.
        if let TypeKind::Named { path, .. } = &mut written.kind
            && written.id != NodeId::NONE
        {
            let fact = facts.get(written.id);
            raising.type_path(fact.place, fact.symbol, path, written.span);
        }
    });
    walk::classes(context, module, |id, class| {
        for member in &mut class.members.items {
            let (MemberKind::Field(Field { variable: Variable { name, .. }, .. })
            | MemberKind::Constant(Variable { name, .. })
            | MemberKind::Function(Function { name: Some(name), .. })
            | MemberKind::Signal { name, .. }
            | MemberKind::Enum { name: Some(name), .. }
            | MemberKind::Class(Class { name: Some(name), .. })) = &mut member.kind
            else {
                continue;
            };
            program
                .own_member(id, name)
                .into_iter()
                .for_each(|own| *name = program.typescript_member_name(own));
        }
    });
    module.class.name = Some(program.typescript_name(context.file));
    module.imports = raising.imports.finish();
    for (name, span) in raising.unknown {
        let hint =
            "it is kept as written, which is right if it comes from a GDExtension or from C#";
        context.report(
            Code::UnknownName,
            span,
            format!("no script and no engine class declares `{name}`"),
            hint,
        );
        module.externals.push(names::typescript_member_name(&name));
    }
}

impl Raising<'_, '_> {
    fn class_path(&mut self, place: Place, class: ClassId) -> Option<Vec<Name>> {
        let info = self.program.class(class);
        match info.outer {
            Some(outer) => {
                self.member_path(place, outer, self.program.own_member(outer, info.name.as_ref()?)?)
            }
            None => Some(vec![self.imports.class_name(info.file)?]),
        }
    }

    /// The path to a constant, an enum or a class, by way of a class that has it.
    fn member_path(
        &mut self,
        place: Place,
        through: ClassId,
        member: MemberId,
    ) -> Option<Vec<Name>> {
        let program = self.program;
        let name = &program.member(member).name;
        let mut namespaces = program.nesting(place.class).skip(usize::from(!place.in_namespace));
        let nearest = namespaces.find_map(|class| {
            program.own_member(class, name).filter(|own| program.member(*own).role.is_constant())
        });
        let mut path = if nearest == Some(member) || self.imports.is_alias(member) {
            Vec::new()
        } else {
            self.class_path(place, through)?
        };
        path.push(program.typescript_member_name(member));
        Some(path)
    }

    fn base(&mut self, id: ClassId, class: &mut Class) {
        let program = self.program;
        let place = program.header_place(id);
        let base = class.base.get_or_insert_with(|| Base {
            names: vec!["RefCounted".into()],
            span: class.span,
            ..Base::default()
        });
        if let Some(path) = &base.path {
            let is_anonymous =
                |file: &usize| program.class(program.file_class(*file)).name.is_none();
            // A constant of that name would take the import's place.
            let is_free = |file: &usize| {
                let name = program.typescript_name(*file);
                program.nesting(id).all(|class| program.own_member(class, &name).is_none())
            };
            if let Some(name) = self
                .imports
                .script_at(path)
                .filter(is_anonymous)
                .filter(is_free)
                .and_then(|file| self.imports.class_name(file))
            {
                base.names.insert(0, name);
                base.path = None;
            }
        } else if let Some(first) = base.names.first() {
            let root = program.lookup_base(Language::GdScript, id, first);
            let declared_below = |parent: &ClassId| {
                let [own, parent] = [id, *parent].map(|class| program.class(class));
                own.file == parent.file && own.node.span.start < parent.node.span.start
            };
            let Some(parent) = program.script_parent(id).filter(declared_below) else {
                return self.type_path(place, root, &mut base.names, base.span);
            };
            if program.nesting(parent).any(|outer| outer == id) {
                base.position = BasePosition::Inside;
                return self.type_path(place, root, &mut base.names, base.span);
            }
            // Only a member can be written as a key, so the path starts from the file's class.
            base.position = BasePosition::Below;
            let from_file = Place::of(program.file_class(program.class(id).file));
            self.type_path(from_file, root, &mut base.names, base.span);
        }
    }

    fn type_path(&mut self, place: Place, root: Symbol, path: &mut Vec<Name>, span: Span) {
        let Some(first) = path.first().cloned() else { return };
        for (symbol, name) in
            path_symbols(self.program, root, path).into_iter().zip(path.iter_mut())
        {
            match symbol {
                Symbol::Local(_) => {}
                Symbol::Member(member) => *name = self.program.typescript_member_name(member),
                _ => *name = names::typescript_member_name(name),
            }
        }
        let start = match root {
            // A namespace's types are not inherited, so they go by the class that declares them.
            Symbol::Member(member) => {
                let declared = self.member_path(place, self.program.member(member).class, member);
                // Where that class has no name here, the typings give its heirs the type.
                let heir = self.program.lookup(Language::GdScript, place, &first, false).through;
                declared.or_else(|| self.member_path(place, heir?, member))
            }
            Symbol::Class(class) => self.class_path(place, class),
            Symbol::Engine(owner, _) => Some(vec![owner.name.into(), first]),
            // In a type, a global enum comes before a script's member of its name.
            Symbol::Global(_) => {
                let own = self.program.lookup(Language::GdScript, place, &first, false).symbol;
                (own != root).then(|| vec![names::escape(&first)])
            }
            Symbol::Unresolved => {
                self.unknown.entry(first).or_insert(span);
                None
            }
            _ => None,
        };
        if let Some(start) = start {
            path.splice(..1, start);
        }
    }

    fn expression(&mut self, expression: &mut Expression) {
        let (fact, span) = (self.facts.get(expression.id), expression.span);
        let is_marked = self.marked.contains(&expression.id);
        match &mut expression.kind {
            ExpressionKind::Name(name) => expression.kind = self.name(fact, name, span).kind,
            ExpressionKind::GetNode(path) => {
                let name = "get_node";
                let symbol = self.program.lookup(Language::GdScript, fact.place, name, true).symbol;
                expression.kind = self
                    .instance(&Fact { symbol, is_callee: true, ..fact.clone() }, span)
                    .member(name)
                    .call(vec![Expression::string(path.as_str(), span)])
                    .kind
            }
            // TypeScript reads `object["name"]` as `object.name`, which GDScript does not.
            ExpressionKind::Index { object, index }
                if index.as_string().is_some()
                    && matches!(self.facts.ty(object), Ty::Script(_) | Ty::Meta(_)) =>
            {
                build::loosen(object);
            }
            ExpressionKind::Member { object, name, line_break } => {
                let is_static = !self.program.needs_instance(fact.symbol)
                    && matches!(fact.symbol, Symbol::Member(_));
                let is_own =
                    object.is_this() || is_static && matches!(self.facts.ty(object), Ty::Meta(_));
                if is_own && self_differs(self.program, fact)
                    || !is_marked && object.is_this() && is_virtual_static(self.program, fact)
                {
                    build::loosen(object);
                } else if object.is_this()
                    && is_static
                    && !is_marked
                    && !super::binds_instance(self.program, fact)
                    && line_break.is_none()
                    && !object.trivia.has_comments()
                    && self.facts.local(fact.place, name).is_none()
                    && super::is_in_scope(self.program, fact, name)
                {
                    expression.kind = self.name(fact, name, span).kind;
                    return;
                }
                if let Symbol::Member(member) = fact.symbol {
                    *name = self.program.typescript_member_name(member);
                }
            }
            _ => {}
        }
        if let (true, ExpressionKind::Member { object, .. }) = (is_marked, &mut expression.kind) {
            object.wrap(|inner| inner.asserted(None));
        }
    }

    /// The `this` before a bare name.
    fn instance(&self, fact: &Fact, span: Span) -> Expression {
        match super::skips_overrides(self.program, fact) {
            true => this(span).asserted(None),
            false => this(span),
        }
    }

    fn name(&mut self, fact: &Fact, name: &Name, span: Span) -> Expression {
        let (program, place) = (self.program, fact.place);
        let is_unchecked =
            is_virtual_static(program, fact) || name == "new" && fact.is_callee && !place.is_static;
        let owner = || self.instance(fact, span);
        let path = match fact.symbol {
            _ if is_unchecked => {
                return this(span)
                    .asserted(Some(Type::new(TypeKind::Any, span)))
                    .member(name.clone());
            }
            Symbol::Member(member) if program.needs_instance(fact.symbol) => {
                return owner().member(program.typescript_member_name(member));
            }
            _ if program.needs_instance(fact.symbol) || name == "new" && fact.is_callee => {
                return owner().member(name.clone());
            }
            Symbol::Local(_) | Symbol::Enumerator => Some(vec![name.clone()]),
            Symbol::Member(member) if program.member(member).role.is_constant() => {
                let through = program.lookup(Language::GdScript, place, name, false).through;
                self.member_path(place, through.unwrap_or(place.class), member)
            }
            Symbol::Engine(owner, member) if member.kind == EngineKind::Enum => {
                Some(vec![owner.name.into(), name.clone()])
            }
            Symbol::Engine(_, member)
                if member.kind == EngineKind::Constant && !place.is_static =>
            {
                return this(span).member(name.clone());
            }
            Symbol::Member(_) | Symbol::Engine(..) => {
                let through =
                    program.lookup(Language::GdScript, place, name, fact.is_callee).through;
                let name = match fact.symbol {
                    Symbol::Member(member) => program.typescript_member_name(member),
                    _ => name.clone(),
                };
                self.class_path(place, through.unwrap_or(place.class))
                    .map(|path| [path, vec![name]].concat())
            }
            Symbol::Class(class) => self.class_path(place, class),
            Symbol::Global(global) => {
                Some(self.global_path(place, global.kind, global.result, name))
            }
            Symbol::Unresolved => {
                self.unknown.entry(name.clone()).or_insert(span);
                None
            }
            _ => None,
        };
        Expression::path(&path.unwrap_or_else(|| vec![names::typescript_member_name(name)]), span)
    }

    /// `KEY_A` is `Key.KEY_A`, unless something hides `Key`.
    fn global_path(
        &self,
        place: Place,
        kind: EngineKind,
        result: ApiType,
        name: &Name,
    ) -> Vec<Name> {
        let mut path: Vec<Name> = match result {
            ApiType::Enum(owner) if kind == EngineKind::Constant => {
                owner.split('.').map(Name::from).collect()
            }
            _ => Vec::new(),
        };
        let is_hidden = |root: &Name| {
            let found = self.program.lookup(Language::GdScript, place, root, false).symbol;
            !matches!(found, Symbol::Global(_) | Symbol::Variant)
                || self.facts.local(place, root).is_some()
        };
        if path.first().is_some_and(is_hidden) {
            path.clear();
        }
        path.push(name.clone());
        path
    }
}
