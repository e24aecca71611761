//! Enters the files' imports, classes and members in the index, each file by itself and in parallel.

use std::sync::OnceLock;

use gdts_core_ir::*;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{ClassId, ClassInfo, File, FileId, Language, MemberId, MemberInfo, Program, Role};
use crate::members::states_its_type;
use crate::memo::Memo;

/// What a file imports, by the names that it uses.
#[derive(Default)]
pub(super) struct Imports<'a> {
    /// The file, where that is a script's class.
    pub classes: FxHashMap<&'a str, Option<(&'a Import, FileId)>>,
    /// Where each other thing is declared, and under which name.
    pub others: FxHashMap<&'a str, (FileId, Name)>,
    /// The classes that become constants of the script.
    constants: Vec<(&'a Name, FileId)>,
    /// The interfaces and aliases.
    aliases: Vec<&'a str>,
}

impl<'a> Imports<'a> {
    fn of(program: &Program<'a>, file: FileId) -> Self {
        let mut imports = Self::default();
        for import in &program.file(file).module.imports {
            let (local, found) = (import.local_name().as_str(), program.imported(file, import));
            if let Some((source, own)) = &found
                && program.file(*source).module.alias(own).is_some()
            {
                imports.aliases.push(local);
            }
            let source = found.as_ref().and_then(|found| program.class_file(found));
            imports.classes.entry(local).or_insert(source.map(|source| (import, source)));
            imports.others.extend(found.filter(|_| source.is_none()).map(|found| (local, found)));
            imports.constants.extend(import.constant().zip(source));
        }
        imports
    }
}

/// An amount of classes and members, or the positions of the next ones.
#[derive(Clone, Copy, Default)]
struct Count {
    classes: usize,
    members: usize,
}

impl Count {
    fn add_class(&mut self, class: &Class) {
        self.classes += 1;
        for (_, member) in declared(class) {
            self.members += 1;
            if let MemberKind::Class(inner) = &member.kind {
                self.add_class(inner);
            }
        }
    }
}

fn declared(class: &Class) -> impl Iterator<Item = (&Name, &Member)> {
    class
        .members
        .items
        .iter()
        .flat_map(|member| member.declared_names().map(move |name| (name, member)))
}

/// One file's part of the index.
struct Part<'p, 'a> {
    file: FileId,
    first: Count,
    aliases: &'p FxHashSet<&'a str>,
    classes: Vec<ClassInfo<'a>>,
    members: Vec<MemberInfo<'a>>,
    tagged: Vec<(Name, MemberId)>,
    file_level: FxHashMap<Name, MemberId>,
}

impl<'a> Program<'a> {
    /// Returns the members with tagged names, and the names that they want.
    pub(super) fn add_files(&mut self) -> Vec<(Name, MemberId)> {
        let survey = |file: FileId| {
            let imports = Imports::of(self, file);
            let mut size = Count { classes: 0, members: imports.constants.len() };
            size.add_class(&self.file(file).module.class);
            (imports, size)
        };
        let sizes: Vec<_>;
        (self.imports, sizes) = (0..self.files.len()).into_par_iter().map(survey).unzip();
        self.alias_names.extend(self.imports.iter().flat_map(|imports| &imports.aliases));

        let (mut next, mut parts) = (Count::default(), Vec::new());
        for (file, size) in sizes.into_iter().enumerate() {
            let (classes, tagged, file_level) = Default::default();
            let (aliases, members) = (&self.alias_names, Vec::with_capacity(size.members));
            parts.push(Part { file, first: next, aliases, classes, members, tagged, file_level });
            next.classes += size.classes;
            next.members += size.members;
        }
        let sources = self.files.par_iter().zip(&self.imports);
        parts
            .par_iter_mut()
            .zip(sources)
            .for_each(|(part, (file, imports))| part.fill(*file, imports));

        let mut tagged = Vec::new();
        self.classes.reserve(next.classes);
        self.members.reserve(next.members);
        for mut part in parts {
            let class = ClassId::at(part.first.classes);
            if let Some(name) = &part.classes[0].name {
                self.global_classes.entry(name.clone()).or_insert(class);
            }
            self.file_classes.push(class);
            self.file_level_members.push(part.file_level);
            self.classes.append(&mut part.classes);
            self.members.append(&mut part.members);
            tagged.append(&mut part.tagged);
        }
        tagged
    }
}

impl<'a> Part<'_, 'a> {
    fn fill(&mut self, File { module, language, .. }: File<'a>, imports: &Imports) {
        let name = match language {
            Language::GdScript => module.class.name.clone(),
            Language::TypeScript => {
                module.class.name.as_deref().and_then(names::gdscript_class_name)
            }
        };
        let class = self.add_class(None, name, &module.class);
        for (constant, source) in &imports.constants {
            self.add_member(class, constant, Role::Import(*source), None);
        }
        let members = self.classes[0].members.iter();
        let beside =
            members.filter_map(|(name, id)| Some((names::from_file_level(name)?.into(), *id)));
        self.file_level = beside.collect();
    }

    fn add_class(
        &mut self,
        outer: Option<ClassId>,
        name: Option<Name>,
        node: &'a Class,
    ) -> ClassId {
        let class = ClassId::at(self.first.classes + self.classes.len());
        let (top_level, children) = Default::default();
        let members = IndexMap::with_capacity_and_hasher(node.members.items.len(), FxBuildHasher);
        self.classes.push(ClassInfo {
            file: self.file,
            outer,
            name,
            node,
            members,
            top_level,
            children,
            parent: Memo::new(),
            far_ancestor: OnceLock::new(),
            cyclic_base: OnceLock::new(),
        });
        for (name, member) in declared(node) {
            let role = match &member.kind {
                MemberKind::Field(field) => Role::Field { is_static: field.is_static },
                MemberKind::Function(function) => Role::Method { is_static: function.is_static },
                MemberKind::Signal { .. } => Role::Signal,
                MemberKind::Class(inner) => Role::Class(self.add_class(
                    Some(class),
                    Some(names::unescape(name).into()),
                    inner,
                )),
                MemberKind::Enum { name: None, .. } => Role::EnumValue,
                MemberKind::Enum { .. } => Role::Enum,
                _ => Role::Constant,
            };
            self.add_member(class, name, role, Some(member));
        }
        class
    }

    fn add_member(&mut self, class: ClassId, name: &Name, role: Role, node: Option<&'a Member>) {
        let plain = names::unescape(name);
        let name = if plain.len() == name.len() { name.clone() } else { plain.into() };
        let id = MemberId::at(self.first.members + self.members.len());
        let owner = &mut self.classes[class.position() - self.first.classes];
        owner.members.entry(name.clone()).or_insert(id);
        if let Some(wanted) = names::untagged(&name).map(Name::from) {
            // Until the bases are known, any name may be free. A base may be named through one.
            owner.top_level.extend(role.is_constant().then(|| (wanted.clone(), id)));
            self.tagged.push((wanted, id));
        }
        self.members.push(MemberInfo {
            class,
            name,
            role,
            node,
            is_stated: node.is_some_and(|node| states_its_type(node, self.aliases)),
            values: OnceLock::new(),
            ty: Memo::new(),
            static_ty: Memo::new(),
            is_folded: Memo::new(),
        });
    }
}
