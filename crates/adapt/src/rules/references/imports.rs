//! The imports of a raised file.

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;
use gdts_project::paths;
use gdts_sema::{Facts, FileId, MemberId, Program, Symbol};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::path_symbols;
use crate::{Context, walk};

/// The members that some code reaches in any other way than by their bare name in their own file.
#[derive(Default)]
pub struct Usage(FxHashSet<MemberId>);

impl Usage {
    pub fn of(program: &Program, file: FileId, facts: &Facts) -> Self {
        let mut search = Search { program, file, facts, usage: Self::default() };
        search.class(&program.file(file).module.class);
        search.usage
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

struct Search<'p, 'a> {
    program: &'p Program<'a>,
    file: FileId,
    facts: &'p Facts,
    usage: Usage,
}

impl Search<'_, '_> {
    fn note(&mut self, symbol: Symbol, is_bare: bool) {
        if let Symbol::Member(member) = symbol
            && (!is_bare || self.program.class(self.program.member(member).class).file != self.file)
        {
            self.usage.0.insert(member);
        }
    }
}

impl Visitor for Search<'_, '_> {
    fn expression(&mut self, expression: &Expression) {
        self.note(self.facts.symbol(expression), expression.as_name().is_some());
        read::walk_expression(self, expression);
    }

    fn written_type(&mut self, written: &Type) {
        if let TypeKind::Named { path, .. } = &written.kind {
            for (position, symbol) in
                path_symbols(self.program, self.facts.get(written.id).symbol, path)
                    .into_iter()
                    .enumerate()
            {
                self.note(symbol, position == 0);
            }
        }
        read::walk_type(self, written);
    }
}

pub struct Imports<'p, 'a> {
    program: &'p Program<'a>,
    file: FileId,
    /// Constants that became `import { A as B }`, in their order.
    aliases: IndexMap<MemberId, Import>,
    classes: IndexMap<FileId, Import>,
    /// Names that an import cannot have.
    taken: FxHashSet<Name>,
}

impl<'p, 'a> Imports<'p, 'a> {
    /// Takes the `preload` constants at the top of the class out, where an import says all of one.
    pub fn new(context: &Context<'p, 'a>, module: &mut Module, usage: &Usage) -> Self {
        let (program, file) = (context.program, context.file);
        let mut taken = FxHashSet::from_iter([program.typescript_name(file)]);
        walk::members(module, |member| {
            taken.extend(member.name().filter(|_| member.is_in_namespace()).cloned())
        });
        let mut imports =
            Self { program, file, aliases: IndexMap::new(), classes: IndexMap::new(), taken };
        let aliases: Vec<_> = module
            .class
            .members
            .items
            .iter()
            .map_while(|member| imports.alias(member, module.habits, usage))
            .collect();
        module.class.members.items.drain(..aliases.len());
        imports.aliases.extend(aliases);
        imports
    }

    fn alias(&self, member: &Member, habits: Habits, usage: &Usage) -> Option<(MemberId, Import)> {
        let MemberKind::Constant(constant) = &member.kind else { return None };
        let id = self.program.own_member(self.program.file_class(self.file), &constant.name)?;
        let value = constant.value.as_ref()?;
        let import = self.import(self.script_at(value.argument_of("preload")?.as_string()?)?)?;
        let is_plain = member.annotations.is_empty()
            && !member.trivia.has_comments()
            && !value.trivia.has_comments()
            && constant.declared.is_none()
            && constant.is_inferred == habits.constants
            && !usage.0.contains(&id)
            && self.program.typescript_member_name(id) == constant.name
            && ![&import.name, &self.program.typescript_name(self.file)].contains(&&constant.name);
        is_plain.then(|| (id, Import { alias: Some(constant.name.clone()), ..import }))
    }

    /// The script that a path names in just the way that lowering would write it.
    pub fn script_at(&self, written: &str) -> Option<FileId> {
        let file = self.program.script_at(self.file, written)?;
        (written == self.program.settings.resource_path(self.program.file(file).script))
            .then_some(file)
    }

    fn import(&self, source: FileId) -> Option<Import> {
        let [from, to] = [self.file, source].map(|file| self.program.file(file).typescript);
        let name = self.program.typescript_name(source);
        let specifier = paths::relative(from?, to?);
        (source != self.file).then(|| Import {
            name,
            alias: None,
            specifier,
            is_type_only: false,
            span: Span::default(),
        })
    }

    pub fn is_alias(&self, member: MemberId) -> bool {
        self.aliases.contains_key(&member)
    }

    /// What this file calls another file's class; `None` if that stays GDScript and has no name.
    pub fn class_name(&mut self, source: FileId) -> Option<Name> {
        if source == self.file {
            return Some(self.program.typescript_name(source));
        }
        if let Some(known) = self.classes.get(&source) {
            return Some(known.local_name().clone());
        }
        let Some(mut import) = self.import(source) else {
            return self
                .program
                .class(self.program.file_class(source))
                .name
                .as_ref()
                .map(names::typescript_member_name);
        };
        let mut name = import.name.clone();
        while !self.taken.insert(name.clone()) {
            name = names::escape(&name);
        }
        import.alias = Some(name.clone()).filter(|name| *name != import.name);
        self.classes.insert(source, import);
        Some(name)
    }

    pub fn finish(self) -> Vec<Import> {
        let mut classes: Vec<_> = self.classes.into_values().collect();
        classes.sort_by_cached_key(|import| {
            (import.specifier.starts_with("./"), import.specifier.to_lowercase())
        });
        classes.into_iter().chain(self.aliases.into_values()).collect()
    }
}
