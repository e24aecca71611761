//! The classes and members of every file, by their GDScript names.
//!
//! Scripts refer to each other in cycles, so bases and member types are worked out on demand and
//! remembered. `Program::new` asks, in order, for all that could be part of a cycle; after that no
//! answer depends on who asks first, and threads may share the program.

use std::sync::OnceLock;

use gdts_core_ir::*;
use gdts_godot_api::{self as api, Api};
use gdts_project::{Settings, paths};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Ty;
use crate::members::states_its_type;
use crate::memo::Memo;
use crate::scenes::Scenes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    GdScript,
    TypeScript,
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    /// The path of the `.gd`, whether it is the source or the output.
    pub script: &'a str,
    /// The path of the `.ts`, if the file is TypeScript or is about to become it.
    pub typescript: Option<&'a str>,
    /// The language of `module`, whose nodes must be numbered.
    pub language: Language,
    pub module: &'a Module,
}

/// A position in the list of files that the program was made from.
pub type FileId = usize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClassId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberId(u32);

impl ClassId {
    fn at(position: usize) -> Self {
        Self(position as u32)
    }

    fn position(self) -> usize {
        self.0 as usize
    }
}

impl MemberId {
    fn at(position: usize) -> Self {
        Self(position as u32)
    }

    fn position(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parent {
    Engine(&'static api::Class),
    Script(ClassId),
    Unknown,
}

pub struct ClassInfo<'a> {
    pub file: FileId,
    pub outer: Option<ClassId>,
    /// The `class_name`, or an inner class's name.
    pub name: Option<Name>,
    pub node: &'a Class,
    pub members: IndexMap<Name, MemberId, FxBuildHasher>,
    children: Vec<ClassId>,
    pub(crate) parent: Memo<Parent>,
    /// The base that the class names, where that closes a cycle and so is not its parent.
    pub(crate) cyclic_base: OnceLock<ClassId>,
}

pub struct MemberInfo<'a> {
    pub class: ClassId,
    pub name: Name,
    pub role: Role,
    /// Absent for the constant of an import.
    pub node: Option<&'a Member>,

    /// Its type follows from the names of classes alone, so nothing need ask for it in advance.
    pub(crate) is_acyclic: bool,
    pub(crate) ty: Memo<Ty>,
    pub(crate) static_ty: Memo<Ty>,
}

impl<'a> MemberInfo<'a> {
    pub fn function(&self) -> Option<&'a Function> {
        match &self.node?.kind {
            MemberKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// Whether this is a field that names a method as its getter or its setter.
    pub fn has_accessor(&self, method: &str) -> bool {
        let Some(MemberKind::Field(field)) = self.node.map(|node| &node.kind) else { return false };
        field.accessors.items.iter().any(|accessor| matches!(&accessor.body, AccessorBody::Named(name) if names::unescape(name) == method))
    }

    /// Of a field or a constant.
    pub fn variable(&self) -> Option<&'a Variable> {
        match &self.node?.kind {
            MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) => {
                Some(variable)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Field {
        is_static: bool,
    },
    Method {
        is_static: bool,
    },
    Signal,
    Constant,
    Enum,
    /// A value of an enum without a name.
    EnumValue,
    Class(ClassId),
    /// The constant that `import { A as B }` declares.
    Import(FileId),
}

impl Role {
    /// Whether the member belongs to instances, not to the class.
    pub fn needs_instance(self) -> bool {
        matches!(
            self,
            Self::Field { is_static: false } | Self::Method { is_static: false } | Self::Signal
        )
    }

    /// Whether inner classes see the member too. TypeScript has these in the namespace.
    pub fn is_constant(self) -> bool {
        !matches!(self, Self::Field { .. } | Self::Method { .. } | Self::Signal)
    }
}

pub struct Program<'a> {
    pub api: &'static Api,
    pub settings: &'a Settings,
    files: Vec<File<'a>>,
    file_classes: Vec<ClassId>,
    declaration_files: Vec<FileId>,
    classes: Vec<ClassInfo<'a>>,
    members: Vec<MemberInfo<'a>>,
    by_path: FxHashMap<&'a str, FileId>,
    global_classes: FxHashMap<Name, ClassId>,
    /// For each file, the files whose classes it imports, by the names that it gives them.
    imported_classes: Vec<FxHashMap<&'a str, Option<(&'a Import, FileId)>>>,
    /// The classes that declare a member of each name.
    declarers: OnceLock<FxHashMap<Name, Vec<ClassId>>>,
    /// Some file has an interface or an alias, so a name of a type can stand for any type.
    has_aliases: bool,
    pub(crate) scenes: OnceLock<Scenes>,
}

impl<'a> Program<'a> {
    pub fn new(api: &'static Api, settings: &'a Settings, files: Vec<File<'a>>) -> Self {
        let paths = files.iter().enumerate().flat_map(|(id, file)| {
            [Some(file.script), file.typescript].into_iter().flatten().map(move |path| (path, id))
        });
        let mut program = Self {
            api,
            scenes: OnceLock::new(),
            has_aliases: files.iter().any(|file| !file.module.aliases.is_empty()),
            settings,
            by_path: paths.collect(),
            declaration_files: (0..files.len())
                .filter(|file| files[*file].script.ends_with(".d.ts"))
                .collect(),
            files,
            file_classes: Vec::new(),
            classes: Vec::new(),
            members: Vec::new(),
            global_classes: FxHashMap::default(),
            imported_classes: Vec::new(),
            declarers: OnceLock::new(),
        };
        for file in 0..program.files.len() {
            program.add_file(file);
        }
        for class in (0..program.classes.len()).map(ClassId::at) {
            if let Parent::Script(parent) = program.parent(class) {
                program.classes[parent.position()].children.push(class);
            }
        }
        for member in (0..program.members.len()).map(MemberId::at) {
            if !program.member(member).is_acyclic {
                program.member_type(member);
                program.static_member_type(member);
            }
        }
        program
    }

    /// The same program, with another tree for one file.
    pub fn with_tree<'b>(&self, file: FileId, language: Language, module: &'b Module) -> Program<'b>
    where
        'a: 'b,
    {
        let mut files: Vec<File<'b>> = self.files.clone();
        files[file] = File { language, module, ..files[file] };
        Program::new(self.api, self.settings, files)
    }

    fn add_file(&mut self, file: FileId) {
        let File { module, language, .. } = self.files[file];
        let name = match language {
            Language::GdScript => module.class.name.clone(),
            Language::TypeScript => {
                module.class.name.as_deref().and_then(names::gdscript_class_name)
            }
        };
        let class = self.add_class(file, None, name.clone(), &module.class);
        self.file_classes.push(class);
        if let Some(name) = name {
            self.global_classes.entry(name).or_insert(class);
        }
        let mut imported = FxHashMap::default();
        for import in &module.imports {
            let source = self.imported_class_file(file, import);
            imported
                .entry(import.local_name().as_str())
                .or_insert(source.map(|source| (import, source)));
            if let (Some(constant), Some(source)) = (import.constant(), source) {
                self.add_member(class, constant, Role::Import(source), None);
            }
        }
        self.imported_classes.push(imported);
    }

    fn add_class(
        &mut self,
        file: FileId,
        outer: Option<ClassId>,
        name: Option<Name>,
        node: &'a Class,
    ) -> ClassId {
        let class = ClassId::at(self.classes.len());
        let (members, children) = Default::default();
        self.classes.push(ClassInfo {
            file,
            outer,
            name,
            node,
            members,
            children,
            parent: Memo::new(),
            cyclic_base: OnceLock::new(),
        });
        for member in &node.members.items {
            let Some(name) = member.name() else { continue };
            let role = match &member.kind {
                MemberKind::Field(field) => Role::Field { is_static: field.is_static },
                MemberKind::Function(function) => Role::Method { is_static: function.is_static },
                MemberKind::Signal { .. } => Role::Signal,
                MemberKind::Class(inner) => Role::Class(self.add_class(
                    file,
                    Some(class),
                    Some(names::unescape(name).into()),
                    inner,
                )),
                MemberKind::Enum { name: None, enumerators } => {
                    for enumerator in &enumerators.items {
                        self.add_member(class, &enumerator.name, Role::EnumValue, Some(member));
                    }
                    continue;
                }
                MemberKind::Enum { .. } => Role::Enum,
                _ => Role::Constant,
            };
            self.add_member(class, name, role, Some(member));
        }
        class
    }

    fn add_member(&mut self, class: ClassId, name: &str, role: Role, node: Option<&'a Member>) {
        let name = Name::from(names::unescape(name));
        let is_acyclic = !self.has_aliases && node.is_some_and(states_its_type);
        self.classes[class.position()]
            .members
            .entry(name.clone())
            .or_insert(MemberId::at(self.members.len()));
        self.members.push(MemberInfo {
            class,
            name,
            role,
            node,
            is_acyclic,
            ty: Memo::new(),
            static_ty: Memo::new(),
        });
    }

    pub fn file(&self, file: FileId) -> File<'a> {
        self.files[file]
    }

    /// The `.d.ts` files, whose types need no import.
    pub fn declaration_files(&self) -> &[FileId] {
        &self.declaration_files
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn class(&self, class: ClassId) -> &ClassInfo<'a> {
        &self.classes[class.position()]
    }

    pub fn member(&self, member: MemberId) -> &MemberInfo<'a> {
        &self.members[member.position()]
    }

    pub fn file_class(&self, file: FileId) -> ClassId {
        self.file_classes[file]
    }

    pub fn file_of(&self, class: ClassId) -> File<'a> {
        self.file(self.class(class).file)
    }

    /// The first class with this `class_name`.
    pub fn global_class(&self, name: &str) -> Option<ClassId> {
        self.global_classes.get(name).copied()
    }

    pub fn own_member(&self, class: ClassId, name: &str) -> Option<MemberId> {
        self.class(class).members.get(names::unescape(name)).copied()
    }

    pub fn inner_class(&self, outer: ClassId, inner: &Class) -> Option<ClassId> {
        match self.member(self.own_member(outer, inner.name.as_ref()?)?).role {
            Role::Class(class) => Some(class),
            _ => None,
        }
    }

    /// Visits each class of a tree with its id, inner ones first. They must still have the names that
    /// the program knows.
    pub fn walk_classes(
        &self,
        id: ClassId,
        class: &mut Class,
        visit: &mut impl FnMut(ClassId, &mut Class),
    ) {
        for member in &mut class.members.items {
            if let MemberKind::Class(inner) = &mut member.kind
                && let Some(inner_id) = self.inner_class(id, inner)
            {
                self.walk_classes(inner_id, inner, visit);
            }
        }
        visit(id, class);
    }

    /// The script that a `res://`, `uid://` or relative path in the file `from` names.
    pub fn script_at(&self, from: FileId, written: &str) -> Option<FileId> {
        let path = self.settings.resolve(self.file(from).script, written)?;
        self.file_at(&path)
    }

    pub fn file_at(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    fn specified_file(&self, from: FileId, specifier: &str) -> Option<FileId> {
        let path = self.settings.resolve_import(self.file(from).typescript?, specifier)?;
        let stem = path.strip_suffix(".ts").or(path.strip_suffix(".js")).unwrap_or(&path);
        [".ts", ".d.ts", "/index.ts"]
            .iter()
            .find_map(|ending| self.file_at(&format!("{stem}{ending}")))
    }

    /// The file that declares what an import names, through any re-exports, and its name there.
    pub fn imported(&self, from: FileId, import: &Import) -> Option<(FileId, Name)> {
        let mut waiting =
            vec![(self.specified_file(from, &import.specifier)?, import.name.clone())];
        let mut seen = Vec::new();
        while let Some((file, name)) = waiting.pop() {
            let module = self.file(file).module;
            if !module.types_only && self.typescript_name(file) == name
                || module.alias(&name).is_some()
            {
                return Some((file, name));
            }
            seen.push((file, name.clone()));
            for export in module
                .reexports
                .iter()
                .filter(|export| export.name == "*" || *export.local_name() == name)
            {
                let inner = if export.name == "*" { &name } else { &export.name };
                waiting.extend(
                    self.specified_file(file, &export.specifier)
                        .map(|next| (next, inner.clone()))
                        .filter(|next| !seen.contains(next)),
                );
            }
        }
        None
    }

    /// The imported file, if the import names its class and not one of its types.
    pub fn imported_class_file(&self, from: FileId, import: &Import) -> Option<FileId> {
        self.imported(from, import)
            .filter(|(file, name)| self.typescript_name(*file) == *name)
            .map(|(file, _)| file)
    }

    /// The import that gives a file this name for a class, and the class's file.
    pub(crate) fn class_import(&self, file: FileId, name: &str) -> Option<(&'a Import, FileId)> {
        *self.imported_classes[file].get(name)?
    }

    pub(crate) fn classes_declaring(&self, name: &str) -> &[ClassId] {
        let index = || {
            let mut declarers: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for class in self.classes() {
                self.class(class)
                    .members
                    .keys()
                    .for_each(|name| declarers.entry(name.clone()).or_default().push(class));
            }
            declarers
        };
        self.declarers.get_or_init(index).get(names::unescape(name)).map_or(&[], Vec::as_slice)
    }

    /// What TypeScript calls a file's class.
    pub fn typescript_name(&self, file: FileId) -> Name {
        let File { script, language, module, .. } = self.file(file);
        match language {
            Language::TypeScript => module.class.name.clone().unwrap_or_default(),
            Language::GdScript => {
                let stem = paths::file_name(script).trim_end_matches(".gd");
                names::typescript_class_name(module.class.name.as_ref(), stem)
            }
        }
    }

    /// A class and its script ancestors, nearest first.
    pub fn lineage(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |class| match self.parent(*class) {
            Parent::Script(parent) => Some(parent),
            _ => None,
        })
    }

    pub fn engine_base(&self, class: ClassId) -> Option<&'static api::Class> {
        match self.parent(self.lineage(class).last()?) {
            Parent::Engine(base) => Some(base),
            _ => None,
        }
    }

    /// A class and those around it, innermost first.
    pub fn nesting(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |class| self.class(*class).outer)
    }

    pub fn classes(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.classes.len()).map(ClassId::at)
    }

    /// A file's class, and all those in it.
    pub fn classes_in(&self, file: FileId) -> impl Iterator<Item = ClassId> + use<> {
        let end =
            self.file_classes.get(file + 1).map_or(self.classes.len(), |next| next.position());
        (self.file_classes[file].position()..end).map(ClassId::at)
    }

    pub fn has_subclasses(&self, class: ClassId) -> bool {
        !self.class(class).children.is_empty()
    }

    /// The members of this name in the classes that extend `class`.
    pub fn overrides(&self, class: ClassId, name: &str) -> Vec<MemberId> {
        let (mut waiting, mut found) = (Vec::new(), Vec::new());
        if self.has_subclasses(class) && !self.classes_declaring(name).is_empty() {
            waiting.extend(self.class(class).children.iter().rev());
        }
        while let Some(&heir) = waiting.pop() {
            found.extend(self.own_member(heir, name));
            waiting.extend(self.class(heir).children.iter().rev());
        }
        found
    }
}
