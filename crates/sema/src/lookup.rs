//! What a bare name refers to, by the rules of each language. Locals are not looked at here.

use gdts_core_ir::{Base, Name, NodeId, names};
use gdts_godot_api::{self as api, ApiType};

use smallvec::{SmallVec, smallvec};

use crate::{ClassId, Language, MemberId, Parent, Place, Program, Role, Ty};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Symbol {
    #[default]
    Unresolved,
    /// By the id of its declaration.
    Local(NodeId),
    Member(MemberId),
    /// A member of an engine class or of a built-in type, and the class that declares it.
    Engine(&'static api::Class, &'static api::Member),
    /// A global function, constant, enum or singleton.
    Global(&'static api::Member),
    /// A file's class.
    Class(ClassId),
    EngineClass(&'static api::Class),
    /// By its position in the settings.
    Autoload(usize),
    /// A value of a named enum.
    Enumerator,
    /// A key of a TypeScript object type.
    Key,
    /// `Variant`, which is a type and holds two enums.
    Variant,
    /// A class that the file says comes from an extension.
    External,
    /// A name in JavaScript's library.
    Library(&'static crate::Builtin),
    /// A method that stands for an operator.
    Operator(crate::Operation),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Found {
    pub symbol: Symbol,
    /// For a member, the class in scope that declares or inherits it.
    pub through: Option<ClassId>,
}

impl From<Symbol> for Found {
    fn from(symbol: Symbol) -> Self {
        Self { symbol, through: None }
    }
}

impl Program<'_> {
    pub fn lookup(&self, language: Language, place: Place, name: &str, is_call: bool) -> Found {
        // In GDScript a global function hides a method of its name.
        let callable = || {
            self.api.globals().method(name).map(Symbol::Global).or(self
                .api
                .class(name)
                .filter(|class| class.is_value)
                .map(Symbol::EngineClass))
        };
        let found = is_call.then(callable).flatten().map(Found::from);
        let found = match language {
            Language::GdScript => found,
            Language::TypeScript => (found
                .is_some()
                .then(|| self.file_level(self.class(place.class).file, name))
                .flatten()
                .map(Found::from))
            .or(found)
            .or_else(|| self.in_typescript_scope(place, name))
            .or_else(|| self.global(name).map(Found::from)),
        };
        let name = names::unescape(name);
        found
            .or_else(|| self.in_class_scope(place.class, name, is_call))
            .or_else(|| self.global(name).map(Found::from))
            .unwrap_or_default()
    }

    /// What the first name of a type refers to. In GDScript that is a script's own member only if
    /// nothing else has the name.
    pub fn lookup_type(&self, language: Language, place: Place, name: &str) -> Symbol {
        let is_enum = |symbol: &Symbol| matches!(symbol, Symbol::Engine(_, member) | Symbol::Global(member) if member.kind == api::MemberKind::Enum);
        let outside = || {
            let global = self.global(name);
            let inherited =
                || self.engine_member(self.engine_base(place.class)?, name, false).filter(is_enum);
            global
                .filter(|global| !matches!(global, Symbol::Global(_)))
                .or_else(inherited)
                .or(global.filter(is_enum))
        };
        let found = match language {
            Language::GdScript => outside(),
            // `Error$` is the global enum, whatever else has its name.
            Language::TypeScript => {
                name.strip_suffix('$').and_then(|plain| self.global(plain)).filter(is_enum)
            }
        };
        found.unwrap_or_else(|| self.lookup(language, place, name, false).symbol)
    }

    fn in_typescript_scope(&self, place: Place, name: &str) -> Option<Found> {
        let declared = |class| {
            let member = self
                .own_member(class, name)
                .filter(|member| self.member(*member).role.is_constant())?;
            Some(Found { symbol: Symbol::Member(member), through: Some(class) })
        };
        let file = self.class(place.class).file;
        let module = self.file(file).module;
        // Such an import has its `$` because a member has the name without it.
        if let Some((_, source)) = self.class_import(file, name).filter(|_| name.ends_with('$')) {
            return Some(Symbol::Class(self.file_class(source)).into());
        }
        self.nesting(place.class).skip(usize::from(!place.in_namespace)).find_map(declared).or_else(
            || {
                if module.class.name.as_deref() == Some(name) {
                    return Some(Symbol::Class(self.file_class(file)).into());
                }
                if let Some(symbol) = self.file_level(file, name) {
                    return Some(symbol.into());
                }
                if module.class.name.is_none() && self.typescript_name(file) == name {
                    return Some(Symbol::Class(self.file_class(file)).into());
                }
                if module.externals.iter().any(|external| external == name) {
                    return Some(Symbol::External.into());
                }
                let (import, source) = self.class_import(file, name)?;
                match import.constant() {
                    Some(_) => declared(self.file_class(file)),
                    None => Some(Symbol::Class(self.file_class(source)).into()),
                }
            },
        )
    }

    /// Godot's order: the class, then all that its base sees, then all that its outer class sees.
    fn in_class_scope(&self, class: ClassId, name: &str, is_call: bool) -> Option<Found> {
        let mut waiting: SmallVec<[_; 4]> = smallvec![(class, class)];
        let mut seen = SmallVec::<[_; 8]>::new();
        while let Some((scope, through)) = waiting.pop() {
            if seen.contains(&scope) {
                continue;
            }
            seen.push(scope);
            let is_visible = |member: &MemberId| match self.member(*member).role {
                Role::Method { .. } => through == class,
                role => !is_call && (through == class || role.is_constant()),
            };
            if let Some(member) = self.own_member(scope, name).filter(is_visible) {
                // A class's own name comes before its members.
                if !is_call
                    && self.class(scope).outer.is_none()
                    && self.class(scope).name.as_deref() == Some(name)
                    && self.member(member).role.is_constant()
                {
                    return Some(Symbol::Class(scope).into());
                }
                return Some(Found { symbol: Symbol::Member(member), through: Some(through) });
            }
            waiting.extend(self.class(scope).outer.map(|outer| (outer, outer)));
            waiting.extend(self.next_scope(scope, name).map(|ancestor| (ancestor, through)));
        }
        let symbol = self.engine_member(self.engine_base(class)?, name, is_call)?;
        Some(Found { symbol, through: Some(class) })
    }

    pub fn engine_member(
        &self,
        class: &'static api::Class,
        name: &str,
        is_call: bool,
    ) -> Option<Symbol> {
        self.api.lineage(class).find_map(|owner| {
            Some(Symbol::Engine(
                owner,
                if is_call { owner.method(name) } else { owner.member(name) }?,
            ))
        })
    }

    pub(crate) fn global(&self, name: &str) -> Option<Symbol> {
        let autoload = || self.settings.autoloads.get_index_of(name).map(Symbol::Autoload);
        (self.api.class(name).map(Symbol::EngineClass))
            .or_else(|| self.global_class(name).map(Symbol::Class))
            .or_else(autoload)
            .or_else(|| self.api.globals().member(name).map(Symbol::Global))
            .or((name == "Variant").then_some(Symbol::Variant))
    }

    /// The type of the value that a symbol names.
    pub fn symbol_type(&self, symbol: Symbol) -> Ty {
        match symbol {
            Symbol::Member(member) => self.member_type(member),
            Symbol::Engine(_, member) | Symbol::Global(member) => {
                self.engine_member_type(&Ty::Variant, member)
            }
            Symbol::Class(class) => Ty::Script(class).meta(),
            Symbol::EngineClass(class) if self.api.is_singleton(class) => Ty::Engine(class),
            Symbol::EngineClass(class) => self.instance(class).meta(),
            Symbol::Autoload(position) => self
                .settings
                .autoloads
                .get_index(position)
                .map_or(Ty::Foreign, |(name, _)| self.autoload_type(name)),
            Symbol::Variant => Ty::Variant.meta(),
            Symbol::External => Ty::Foreign.meta(),
            Symbol::Unresolved => Ty::Foreign,
            Symbol::Local(_)
            | Symbol::Enumerator
            | Symbol::Key
            | Symbol::Library(_)
            | Symbol::Operator(_) => Ty::Variant,
        }
    }

    /// The same, where a type is expected: a singleton's or an autoload's name then means its class.
    pub fn symbol_as_class(&self, symbol: Symbol) -> Ty {
        match (symbol, self.symbol_type(symbol)) {
            (
                Symbol::EngineClass(_) | Symbol::Autoload(_),
                instance @ (Ty::Engine(_) | Ty::Script(_)),
            ) => instance.meta(),
            (_, other) => other,
        }
    }

    /// The value that `names` lead to from a value of the type `start`.
    pub fn follow(&self, start: Ty, names: &[Name]) -> Ty {
        names.iter().fold(start, |owner, name| self.access(&owner, name, false).1)
    }

    pub fn parent(&self, class: ClassId) -> Parent {
        self.class(class).parent.get(false, || self.find_parent(class)).unwrap_or(Parent::Unknown)
    }

    fn find_parent(&self, class: ClassId) -> Parent {
        let base = match &self.class(class).node.base {
            Some(base) => self.base_type(class, base),
            None => self.engine_type(ApiType::Named("RefCounted")).meta(),
        };
        let Ty::Meta(base) = base else { return Parent::Unknown };
        match *base {
            Ty::Engine(engine) => Parent::Engine(engine),
            // The class has no parent yet, so a lineage that has it ends there.
            Ty::Script(parent) if self.top_class(parent) == class => {
                self.class(class).cyclic_base.get_or_init(|| parent);
                Parent::Unknown
            }
            Ty::Script(parent) => {
                let top = self.top_class(parent);
                self.class(class).far_ancestor.get_or_init(|| top);
                Parent::Script(parent)
            }
            _ => Parent::Unknown,
        }
    }

    fn base_type(&self, class: ClassId, base: &Base) -> Ty {
        let file = self.class(class).file;
        match (&base.path, base.names.split_first()) {
            (Some(path), _) => {
                let script = self
                    .script_at(file, path)
                    .map(|script| Ty::Script(self.file_class(script)).meta());
                self.follow(script.unwrap_or(Ty::Foreign), &base.names)
            }
            (None, Some((first, rest))) => {
                let root = self.lookup_base(self.file(file).language, class, first);
                self.follow(self.symbol_as_class(root), rest)
            }
            (None, None) => Ty::Foreign,
        }
    }

    /// What the first name after a class's `extends` refers to. Godot looks inside the class too.
    pub fn lookup_base(&self, language: Language, class: ClassId, name: &str) -> Symbol {
        let inside = self.own_member(class, name).filter(|own| {
            language == Language::GdScript
                && matches!(self.member(*own).role, Role::Class(_))
                && self.global(name).is_none()
        });
        let outside = || self.lookup(language, self.header_place(class), name, false).symbol;
        inside.map_or_else(outside, Symbol::Member)
    }

    /// The place from which a class's header looks names up.
    pub fn header_place(&self, class: ClassId) -> Place {
        let outer = self.class(class).outer;
        Place {
            class: outer.unwrap_or(class),
            is_static: true,
            in_namespace: outer.is_some(),
            ..Place::default()
        }
    }
}
