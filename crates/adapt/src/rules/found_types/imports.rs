//! Names the classes in inferred types, which the script itself may never mention.

use gdts_core_ir::*;
use gdts_project::paths;
use gdts_sema::{ClassId, EnumId, FileId, Language, MemberId, Place, Program, Role, Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Speller<'p, 'a> {
    program: &'p Program<'a>,
    file: FileId,
    imports: Vec<Import>,
    /// How many of them the script had.
    kept: usize,
    names: FxHashMap<FileId, Name>,
    taken: FxHashSet<Name>,
}

impl<'p, 'a> Speller<'p, 'a> {
    pub fn new(program: &'p Program<'a>, file: FileId, module: &Module) -> Self {
        let imported = |import: &Import| {
            Some((program.imported_class_file(file, import)?, import.local_name().clone()))
        };
        let mut names: FxHashMap<_, _> = module.imports.iter().rev().filter_map(imported).collect();
        names.insert(file, program.typescript_name(file));
        let mut taken: FxHashSet<_> = module
            .imports
            .iter()
            .map(Import::local_name)
            .chain(names.values())
            .chain(&module.externals)
            .cloned()
            .collect();
        each::members(module, |member| {
            taken.extend(member.name().filter(|_| member.is_in_namespace()).cloned())
        });
        Self {
            program,
            file,
            imports: module.imports.clone(),
            kept: module.imports.len(),
            names,
            taken,
        }
    }

    /// The imports, with the new ones among those that declare no constant.
    pub fn finish(mut self) -> Vec<Import> {
        let added = self.imports.split_off(self.kept);
        let plain = self.imports.iter().take_while(|import| import.constant().is_none()).count();
        let count = plain + added.len();
        self.imports.splice(plain..plain, added);
        self.imports[..count].sort_by_cached_key(|import| {
            (import.specifier.starts_with("./"), import.specifier.to_lowercase())
        });
        self.imports
    }

    /// `TSOnly<…>`, or `any` for a type that has no name here.
    pub fn unstated(&mut self, ty: &Ty, span: Span) -> Type {
        let written = self.spell(ty).filter(|_| !ty.is_dynamic());
        Type::new(
            written.map_or(TypeKind::Any, |written| TypeKind::Erased(Box::new(written))),
            span,
        )
    }

    pub fn spell(&mut self, ty: &Ty) -> Option<Type> {
        let named = |path, arguments| TypeKind::Named { path, arguments };
        let kind = match ty {
            Ty::Variant => TypeKind::Any,
            Ty::Null => TypeKind::Null,
            Ty::Number => TypeKind::Number,
            Ty::Union(parts) => {
                let mut parts: Vec<_> =
                    parts.iter().map(|part| self.spell(part)).collect::<Option<_>>()?;
                parts.sort_by_cached_key(|part| match &part.kind {
                    TypeKind::Named { path, .. } => (false, path.clone()),
                    kind => (matches!(kind, TypeKind::Null), Vec::new()),
                });
                TypeKind::Union(parts)
            }
            Ty::Engine(class) => named(vec![class.name.into()], Vec::new()),
            Ty::Script(class) => named(self.class_path(*class)?, Vec::new()),
            Ty::Enum(EnumId::Engine(name)) if self.is_global(name) => {
                named(name.split('.').map(Name::from).collect(), Vec::new())
            }
            Ty::Enum(EnumId::Script(member)) if self.program.member(*member).role == Role::Enum => {
                named(self.member_path(*member)?, Vec::new())
            }
            Ty::Array(element) => {
                named(vec!["Array".into()], self.arguments(std::slice::from_ref(element)))
            }
            Ty::Dictionary(types) => named(vec!["Dictionary".into()], self.arguments(&**types)),
            _ => named(vec![ty.built_in_name()?.into()], Vec::new()),
        };
        Some(Type::new(kind, Span::default()))
    }

    fn arguments(&mut self, types: &[Ty]) -> Vec<Type> {
        let any = || Type::new(TypeKind::Any, Span::default());
        let written: Vec<_> = types.iter().map(|ty| self.spell(ty).unwrap_or_else(any)).collect();
        if written.iter().all(|one| matches!(one.kind, TypeKind::Any)) {
            Vec::new()
        } else {
            written
        }
    }

    /// Whether nothing in the file hides the start of an engine's name.
    fn is_global(&self, name: &str) -> bool {
        name.split('.').next().is_some_and(|first| !self.taken.contains(first))
    }

    fn member_path(&mut self, member: MemberId) -> Option<Vec<Name>> {
        let info = self.program.member(member);
        // TypeScript that declares it beside its class has no path to it.
        names::untagged(&info.name).is_none().then_some(())?;
        let mut path = self.class_path(info.class)?;
        path.push(self.program.typescript_member_name(member));
        Some(path)
    }

    fn class_path(&mut self, class: ClassId) -> Option<Vec<Name>> {
        let (program, info) = (self.program, self.program.class(class));
        if let Some(outer) = info.outer {
            return self.member_path(program.own_member(outer, info.name.as_ref()?)?);
        }
        if !self.names.contains_key(&info.file) {
            let name = self.import(class)?;
            self.names.insert(info.file, name);
        }
        Some(vec![self.names.get(&info.file)?.clone()])
    }

    fn import(&mut self, class: ClassId) -> Option<Name> {
        let (program, source) = (self.program, self.program.class(class).file);
        let name = program.typescript_name(source);
        let meaning = program
            .lookup(Language::GdScript, Place::of(program.file_class(self.file)), &name, false)
            .symbol;
        let [Some(from), Some(to)] = [self.file, source].map(|file| program.file(file).typescript)
        else {
            // The typings make a script with a `class_name` a global.
            let is_global = meaning == Symbol::Class(class)
                && !names::is_typescript_global(&name)
                && !self.taken.contains(&name);
            return is_global.then_some(name);
        };
        let mut alias = name.clone();
        if ![Symbol::Unresolved, Symbol::Class(class)].contains(&meaning) {
            alias = names::escape(&alias);
        }
        while !self.taken.insert(alias.clone()) {
            alias = names::escape(&alias);
        }
        let (specifier, renamed) =
            (paths::relative(from, to), Some(alias.clone()).filter(|alias| *alias != name));
        self.imports.push(Import {
            name,
            alias: renamed,
            specifier,
            is_type_only: false,
            span: Span::default(),
        });
        Some(alias)
    }
}

/// Takes out the imports whose types have been left out after all.
pub fn drop_unused(module: &mut Module) {
    fn note(written: &Type, used: &mut FxHashSet<Name>) {
        match &written.kind {
            TypeKind::Named { path, arguments } => {
                used.extend(path.first().cloned());
                arguments.iter().for_each(|part| note(part, used));
            }
            TypeKind::Union(parts) => parts.iter().for_each(|part| note(part, used)),
            TypeKind::Erased(inner) | TypeKind::Coerced(inner) => note(inner, used),
            _ => {}
        }
    }
    let mut used = FxHashSet::default();
    each::nodes(module, |node| match node {
        each::Node::Type(written) => note(written, &mut used),
        each::Node::Expression(expression) => used.extend(expression.as_name().cloned()),
        _ => {}
    });
    walk::every_class(module, |class| {
        used.extend(class.base.iter().flat_map(|base| base.names.first().cloned()))
    });
    module
        .imports
        .retain(|import| import.constant().is_some() || used.contains(import.local_name()));
}
