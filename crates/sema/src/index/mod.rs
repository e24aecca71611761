//! The classes and members of every file, by their GDScript names.
//!
//! Scripts refer to each other in cycles, so bases and member types are worked out on demand and
//! remembered. `Program::new` asks, in order, for all that could be part of a cycle; after that no
//! answer depends on who asks first, and threads may share the program.

mod claims;
mod descent;
mod entries;
mod filling;
mod hierarchy;
mod paths;
mod top_level;

use std::sync::OnceLock;

pub use entries::*;

use gdts_core_ir::*;
use gdts_godot_api::Api;
use gdts_project::Settings;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::claims::Claims;
use self::descent::Descent;
use self::filling::Imports;

use crate::families::Families;
use crate::scenes::Scenes;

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
    /// By file.
    imports: Vec<Imports<'a>>,
    /// For each file, what it declares beside its class.
    file_level_members: Vec<FxHashMap<Name, MemberId>>,
    /// For each file, what it exports under its own names.
    plain_exports: Vec<OnceLock<FxHashSet<Name>>>,
    claims: Claims,
    /// The classes that declare a member of each name.
    declarers: OnceLock<FxHashMap<Name, Declarers>>,
    has_all_parents: bool,
    descent: OnceLock<Descent>,
    /// The names of the fields that are `abstract` or `declare`.
    pub(crate) ambient_names: FxHashSet<&'a str>,
    /// The names that some file has for an interface or an alias, which can stand for any type.
    pub(crate) alias_names: FxHashSet<&'a str>,
    pub(crate) scenes: OnceLock<Scenes>,
    pub(crate) families: Families,
}

#[derive(Default)]
struct Declarers {
    all: SmallVec<[ClassId; 4]>,
    /// Those that override nothing.
    first: OnceLock<Box<[ClassId]>>,
}

impl<'a> Program<'a> {
    pub fn new(api: &'static Api, settings: &'a Settings, files: Vec<File<'a>>) -> Self {
        let paths = files.iter().enumerate().flat_map(|(id, file)| {
            [Some(file.script), file.typescript].into_iter().flatten().map(move |path| (path, id))
        });
        let class_types = files.iter().flat_map(|file| &file.module.class_types);
        let ambient = class_types.flat_map(|types| &types.properties);
        let aliases = files.iter().flat_map(|file| &file.module.aliases);
        let mut program = Self {
            api,
            has_all_parents: false,
            descent: OnceLock::new(),
            ambient_names: ambient.map(|(name, _)| name.as_str()).collect(),
            scenes: OnceLock::new(),
            families: Families::default(),
            alias_names: aliases.map(|alias| alias.name.as_str()).collect(),
            settings,
            by_path: paths.collect(),
            plain_exports: vec![OnceLock::new(); files.len()],
            members: Vec::new(),
            declaration_files: (0..files.len())
                .filter(|file| files[*file].script.ends_with(".d.ts"))
                .collect(),
            files,
            file_classes: Vec::new(),
            classes: Vec::new(),
            global_classes: FxHashMap::default(),
            imports: Vec::new(),
            file_level_members: Vec::new(),
            claims: Claims::default(),
            declarers: OnceLock::new(),
        };
        let tagged = program.add_files();
        let find_parents = || Vec::from_iter(program.classes().map(|class| program.parent(class)));
        // Working out the members' types will most likely ask for the declarers.
        let (parents, _) = rayon::join(find_parents, || program.all_declarers());
        for (class, parent) in program.classes().zip(parents) {
            if let Parent::Script(parent) = parent {
                program.classes[parent.position()].children.push(class);
            }
        }
        program.has_all_parents = true;
        program.settle_plain_names(tagged);
        for member in program.members() {
            if !program.member(member).is_stated {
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
        self.with_trees(language, [(file, module)])
    }

    /// The same, for several files.
    pub fn with_trees<'b>(
        &self,
        language: Language,
        trees: impl IntoIterator<Item = (FileId, &'b Module)>,
    ) -> Program<'b>
    where
        'a: 'b,
    {
        let mut files: Vec<File<'b>> = self.files.clone();
        for (file, module) in trees {
            files[file] = File { language, module, ..files[file] };
        }
        Program::new(self.api, self.settings, files)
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

    pub(crate) fn members(&self) -> impl Iterator<Item = MemberId> + use<> {
        (0..self.members.len()).map(MemberId::at)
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
        let (class, name) = (self.class(class), names::unescape(name));
        class.members.get(name).or_else(|| class.top_level.get(name)).copied()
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

    pub fn classes_declaring(&self, name: &str) -> &[ClassId] {
        self.declarers(name).map_or(&[], |declarers| &declarers.all)
    }

    fn declarers(&self, name: &str) -> Option<&Declarers> {
        self.all_declarers().get(names::unescape(name))
    }

    fn all_declarers(&self) -> &FxHashMap<Name, Declarers> {
        let index = || {
            let mut declarers: FxHashMap<_, Declarers> = FxHashMap::default();
            declarers.reserve(self.members.len());
            for class in self.classes() {
                self.class(class)
                    .members
                    .keys()
                    .for_each(|name| declarers.entry(name.clone()).or_default().all.push(class));
            }
            declarers
        };
        self.declarers.get_or_init(index)
    }

    /// What TypeScript calls a file's class.
    pub fn typescript_name(&self, file: FileId) -> Name {
        let File { script, language, module, .. } = self.file(file);
        match (language, &module.class.name) {
            (Language::TypeScript, Some(name)) => name.clone(),
            (_, name) => {
                let stem = gdts_project::paths::file_name(script).trim_end_matches(".gd");
                names::typescript_class_name(name.as_ref(), stem)
            }
        }
    }
}
