//! Declarations about one script's classes.

use std::collections::{BTreeMap, BTreeSet};

use gdts_core_ir::{MemberKind, Name, names};
use gdts_godot_api::ApiType;
use gdts_sema::{
    ClassId, EnumId, MemberId, MemberInfo, Parent, Program, Role, Signature, Symbol, Ty,
};

use crate::engine::{class_name, member_name, parameter_name, type_text};
use crate::quoted;

/// Through how many `preload` constants a type's path may lead.
const DEEPEST_ALIAS: usize = 2;

#[derive(Clone, Copy)]
pub struct Scripts<'p, 'a> {
    pub program: &'p Program<'a>,
    /// The names that follow a dot in some type. Of the engine's enums, a script gets only these.
    pub inner_types: &'p BTreeSet<Name>,
    /// See [`type_holders`].
    pub type_holders: &'p BTreeMap<ClassId, ClassId>,
}

/// For each class that inherits a class or an enum, the nearest ancestor that has one as a member.
pub fn type_holders(program: &Program) -> BTreeMap<ClassId, ClassId> {
    let is_type = |member: &MemberId| {
        program.member(*member).role.is_constant()
            && matches!(program.member_type(*member), Ty::Meta(_))
    };
    let (mut holders, mut holding) = (BTreeMap::new(), BTreeMap::new());
    for class in program.classes_from_the_top() {
        let Some(parent) = program.script_parent(*class) else { continue };
        let holds = holding
            .entry(parent)
            .or_insert_with(|| program.class(parent).members.values().any(is_type));
        let holder = if *holds { Some(parent) } else { holders.get(&parent).copied() };
        holders.extend(holder.map(|holder| (*class, holder)));
    }
    holders
}

impl<'p, 'a> Scripts<'p, 'a> {
    /// The name under which the declaration file imports or declares a class.
    pub fn class_path(self, class: ClassId) -> String {
        let info = self.program.class(class);
        match info.outer.and_then(|outer| self.program.own_member(outer, info.name.as_ref()?)) {
            Some(member) => self.member_path(member),
            // By the path's checksum, so that a new script changes no other name.
            None => format!(
                "{}${:x}",
                self.program.typescript_name(info.file),
                crc32fast::hash(self.program.file(info.file).script.as_bytes())
            ),
        }
    }

    fn member_path(self, member: MemberId) -> String {
        let owner = self.class_path(self.program.member(member).class);
        format!("{owner}.{}", self.program.typescript_member_name(member))
    }

    /// What is private is no part of a class to `tsc`. What stands beside it is one only if the
    /// declarations can make it so.
    fn is_in_class(self, member: MemberId) -> bool {
        names::untagged(&self.program.member(member).name).is_none()
            || self.program.name_in_class(member).is_some()
    }

    /// Whether a type is, or is in, something that cannot be named through its script's class.
    fn has_no_path(self, ty: &Ty) -> bool {
        let program = self.program;
        match ty {
            Ty::Meta(class) => self.has_no_path(class),
            Ty::Enum(EnumId::Script(member)) => {
                !self.is_in_class(*member)
                    || self.has_no_path(&Ty::Script(program.member(*member).class))
            }
            Ty::Script(class) => {
                program.is_module(program.class(*class).file)
                    || program.nesting(*class).map(|outer| program.class(outer)).any(|info| {
                        let member = info.outer.zip(info.name.as_ref());
                        let member =
                            member.and_then(|(outer, name)| program.own_member(outer, name));
                        member.is_some_and(|member| !self.is_in_class(member))
                    })
            }
            _ => false,
        }
    }

    pub fn text(self, ty: &Ty) -> String {
        let list = |parts: &[Ty], separator| {
            parts.iter().map(|part| self.text(part)).collect::<Vec<_>>().join(separator)
        };
        match ty {
            _ if self.has_no_path(ty) => "any".into(),
            Ty::Void => "void".into(),
            Ty::Null => "null".into(),
            Ty::Engine(class) => type_text(self.program.api, ApiType::Named(class.name)),
            Ty::Script(class) => match self.program.type_parameters(*class).len() {
                0 => self.class_path(*class),
                count => format!("{}<{}>", self.class_path(*class), vec!["any"; count].join(", ")),
            },
            Ty::Enum(EnumId::Engine(name)) => type_text(self.program.api, ApiType::Enum(name)),
            Ty::Enum(EnumId::Script(member)) if self.program.member(*member).role == Role::Enum => {
                self.member_path(*member)
            }
            Ty::Meta(class) => match **class {
                Ty::Script(class) => format!("typeof {}", self.class_path(class)),
                Ty::Engine(_) | Ty::Enum(EnumId::Script(_)) => {
                    format!("typeof {}", self.text(class))
                }
                _ => "any".into(),
            },
            Ty::Array(element) => format!("Array<{}>", self.text(element)),
            Ty::Dictionary(types) => format!("Dictionary<{}>", list(&**types, ", ")),
            Ty::Scene(root) => format!("PackedScene<{}>", self.text(root)),
            Ty::Signal(parameters) => format!("Signal<[{}]>", list(parameters, ", ")),
            Ty::Promise(result) => format!("Promise<{}>", self.text(result)),
            Ty::Union(parts) => list(parts, " | "),
            _ => ty.built_in_name().map_or_else(
                || "any".into(),
                |name| type_text(self.program.api, ApiType::Named(name)),
            ),
        }
    }

    fn members(self, class: ClassId) -> impl Iterator<Item = (MemberId, &'p MemberInfo<'a>)> {
        self.program
            .class(class)
            .members
            .iter()
            .filter(move |(_, member)| self.is_in_class(**member))
            .map(move |(_, member)| (*member, self.program.member(*member)))
    }

    /// The types that GDScript finds in a class, for a namespace that stands for it. With
    /// `adds_only`, those that the class's own namespace has are left out.
    pub fn type_aliases(self, class: ClassId, adds_only: bool, depth: usize) -> String {
        let mut text = String::new();
        let owners =
            std::iter::successors(Some(class), |class| self.type_holders.get(class).copied());
        for (id, member) in owners.flat_map(|owner| self.members(owner)) {
            let is_own =
                member.class == class && matches!(member.role, Role::Enum | Role::Class(_));
            let is_beside = member.class == class && self.program.plain_name(id).is_some();
            if member.role.is_constant()
                && !(adds_only && (is_own || is_beside))
                && self.program.class_member(class, &member.name, false) == Some(Symbol::Member(id))
            {
                text += &self.type_alias(id, is_own, depth);
            }
        }
        let engine = self
            .program
            .engine_base(class)
            .into_iter()
            .flat_map(|base| self.program.api.lineage(base));
        for owner in engine {
            for member in self.inner_types.iter().filter_map(|name| owner.member(name)) {
                if member.kind == gdts_godot_api::MemberKind::Enum
                    && self.program.class_member(class, member.name, false)
                        == Some(Symbol::Engine(owner, member))
                {
                    text += &format!(
                        "type {} = {};\n",
                        member.name,
                        type_text(self.program.api, member.result)
                    );
                }
            }
        }
        text
    }

    /// Nothing, unless the member is a class or an enum or holds one.
    fn type_alias(self, member: MemberId, is_own: bool, depth: usize) -> String {
        let Ty::Meta(target) = self.program.member_type(member) else { return String::new() };
        let name = self.program.typescript_member_name(member);
        let inside = match *target {
            Ty::Script(inner) if is_own || depth < DEEPEST_ALIAS => {
                self.type_aliases(inner, false, depth + usize::from(!is_own))
            }
            _ => String::new(),
        };
        format!("type {name} = {};\n{}", self.text(&target), namespace(&name, &inside))
    }

    /// The name under which the declaration file imports all that stands beside a class, if the
    /// class gains any of it.
    pub fn module_name(self, class: ClassId) -> Option<String> {
        let mut members = self.members(class);
        members
            .any(|(id, _)| self.program.plain_name(id).is_some())
            .then(|| format!("{}$module", self.class_path(class)))
    }

    /// What a class gains beside its own declaration: its nodes, its class members on its instances,
    /// the types that it inherits or holds in constants, and what its file exports beside it.
    pub fn additions(self, class: ClassId, name: &str) -> String {
        let mut types = self.type_aliases(class, true, 0);
        let (mut beside, module) = (String::new(), self.module_name(class).unwrap_or_default());
        for (id, member) in self.members(class) {
            let plain = self.program.plain_name(id);
            let has_type = |name| self.program.file_of(class).module.alias(name).is_some();
            let added = match member.role {
                Role::Class(inner) => {
                    self.additions(inner, &self.program.typescript_member_name(id))
                }
                Role::Constant if plain.is_some_and(|name| !has_type(name)) => {
                    self.type_alias(id, false, 0)
                }
                _ => String::new(),
            };
            match plain {
                Some(name) => {
                    types += &format!("export import {name} = {module}.{name};\n");
                    beside += &added;
                }
                None => types += &added,
            }
        }
        self.instance_additions(class, name).unwrap_or_default()
            + &namespace(name, &types)
            + &beside
    }

    pub fn instance_additions(self, class: ClassId, name: &str) -> Option<String> {
        let (program, path) = (self.program, self.class_path(class));
        let mut instance = String::new();
        for (id, member) in self.members(class).filter(|(_, member)| !member.role.needs_instance())
        {
            let is_special =
                member.name == "_static_init" || matches!(member.role, Role::Import(_));
            if !is_special && self.hidden(id).is_none() {
                let key = program.typescript_member_name(id);
                instance += &format!("{0}: (typeof {path})[{0}];\n", quoted(&key));
            }
        }
        let is_node =
            program.inherits(&Ty::Script(class), &program.engine_type(ApiType::Named("Node")));
        if is_node && program.own_node_paths(class).next().is_some() {
            let paths: BTreeSet<_> =
                program.lineage(class).flat_map(|owner| program.own_node_paths(owner)).collect();
            let entry = |path: &String| {
                let both = [program.node_type(class, path)?].into_iter();
                let both = both.chain(program.hidden_node_class(class, path));
                let both: Vec<_> = both.map(|ty| self.text(&ty)).collect();
                Some(format!("{}: {};\n", quoted(path), both.join(" & ")))
            };
            instance += &format!(
                "readonly \"gd.nodes\": {{\n{}}};\n",
                paths.into_iter().filter_map(entry).collect::<String>()
            );
        }
        let parameters = program.type_parameters(class).join(", ");
        let parameters = if parameters.is_empty() { parameters } else { format!("<{parameters}>") };
        (!instance.is_empty()).then(|| format!("interface {name}{parameters} {{\n{instance}}}\n"))
    }

    /// The inherited member that has this one's name.
    fn hidden(self, member: MemberId) -> Option<Symbol> {
        let is_renamed = self.program.typescript_member_name(member).ends_with('$');
        let member = self.program.member(member);
        let parent = match self.program.parent(member.class) {
            Parent::Engine(class) => Ty::Engine(class),
            Parent::Script(class) => Ty::Script(class),
            Parent::Unknown => return None,
        };
        Some(self.program.access(&parent, &member.name, false).0).filter(|symbol| {
            matches!(symbol, Symbol::Member(_)) || *symbol != Symbol::Unresolved && !is_renamed
        })
    }

    fn parameters(self, member: &MemberInfo, signature: &Signature) -> String {
        let Some(MemberKind::Function(function)) = member.node.map(|node| &node.kind) else {
            return String::new();
        };
        let fixed = function.parameters.items.iter().zip(&signature.parameters).enumerate().map(
            |(position, (parameter, ty))| {
                let name = parameter_name(&parameter.variable.name);
                format!(
                    "{name}{}: {}{}",
                    if position < signature.required { "" } else { "?" },
                    self.text(ty),
                    if ty.is_object() { " | null" } else { "" }
                )
            },
        );
        fixed
            .chain(signature.is_variadic.then(|| "...$rest: any[]".into()))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The type of a stand-in for the base, where `tsc` would refuse the class its real one.
    fn base_stand_in(self, class: ClassId, base: &str) -> Option<String> {
        let program = self.program;
        let constructor = format!("new (...values: any[]) => {base}");
        let parent = program.script_parent(class);
        if parent.is_some_and(|parent| program.nesting(parent).any(|outer| outer == class)) {
            return Some(constructor);
        }
        let hiding = self.members(class).filter(|(id, member)| {
            member.role.is_constant() && matches!(self.hidden(*id), Some(hidden @ Symbol::Engine(..)) if !program.needs_instance(hidden))
        });
        let hiding: Vec<_> = hiding.map(|(_, member)| quoted(&member.name)).collect();
        (!hiding.is_empty())
            .then(|| format!("Omit<typeof {base}, {}> & ({constructor})", hiding.join(" | ")))
    }

    /// A class that stays GDScript.
    pub fn declaration(self, class: ClassId, name: &str, keyword: &str) -> String {
        let program = self.program;
        let base = match program.parent(class) {
            Parent::Engine(parent) => class_name(program.api, parent),
            Parent::Script(parent) => self.class_path(parent),
            Parent::Unknown => "gd.Unknown".into(),
        };
        let (base, above) = match self.base_stand_in(class, &base) {
            Some(ty) => (format!("{name}$Base"), format!("{keyword}const {name}$Base: {ty};\n")),
            None => (base, String::new()),
        };
        let (mut body, mut constants) = (String::new(), String::new());
        for (id, member) in self.members(class) {
            let (name, ty) =
                (member_name(&program.typescript_member_name(id)), program.member_type(id));
            let modifier = if member.role.needs_instance() { "" } else { "static " };
            match (member.role, ty.signature(), member.node.map(|node| &node.kind)) {
                (Role::Method { .. }, Some(signature), _)
                    if member.name == "_init" && program.is_constructor(id) =>
                {
                    body += &format!("constructor({});\n", self.parameters(member, signature))
                }
                (Role::Class(inner), ..) => constants += &self.declaration(inner, &name, ""),
                (Role::Enum, _, Some(MemberKind::Enum { enumerators, .. })) => {
                    let values = enumerators.items.iter().map(|value| value.name.as_str());
                    constants +=
                        &format!("enum {name} {{ {} }}\n", values.collect::<Vec<_>>().join(", "));
                }
                (role, ..) if role.is_constant() => {
                    constants += &format!("const {name}: {};\n", self.text(&ty))
                }
                (Role::Method { .. }, Some(signature), _) => {
                    let own = format!(
                        "{modifier}{name}({}): {};\n",
                        self.parameters(member, signature),
                        self.text(&signature.returns)
                    );
                    body += &match self.hidden(id).map(|hidden| program.symbol_type(hidden)) {
                        None => own,
                        // GDScript lets an override differ in more ways than TypeScript does.
                        Some(Ty::Function(_)) => {
                            format!("{own}{modifier}{name}(...values: any[]): any;\n")
                        }
                        Some(_) => String::new(),
                    };
                }
                _ if self.hidden(id).is_some() => {}
                _ => body += &format!("{modifier}{name}: {};\n", self.text(&ty)),
            }
        }
        let constants = namespace(name, &constants);
        format!(
            "{above}{keyword}class {name} extends {base} {{\n{body}}}\n{}{constants}",
            if constants.is_empty() { "" } else { keyword }
        )
    }
}

pub fn namespace(name: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("namespace {name} {{\n{body}}}\n") }
}
