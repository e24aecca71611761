//! Declarations about one script's classes.

use gdts_core_ir::{MemberKind, names};
use gdts_godot_api::ApiType;
use gdts_sema::{
    ClassId, EnumId, MemberId, MemberInfo, Parent, Program, Role, Signature, Symbol, Ty,
};

use crate::engine::{class_name, member_name, parameter_name, type_text};
use crate::quoted;

/// Through how many `preload` constants a type's path may lead.
const DEEPEST_ALIAS: usize = 2;

#[derive(Clone, Copy)]
pub struct Scripts<'p, 'a>(pub &'p Program<'a>);

impl<'p, 'a> Scripts<'p, 'a> {
    /// The name under which the declaration file imports or declares a class.
    pub fn class_path(self, class: ClassId) -> String {
        let info = self.0.class(class);
        match (info.outer, &info.name) {
            (Some(outer), Some(name)) => {
                format!("{}.{}", self.class_path(outer), names::typescript_member_name(name))
            }
            // By the path's checksum, so that a new script changes no other name.
            _ => format!(
                "{}${:x}",
                self.0.typescript_name(info.file),
                crc32fast::hash(self.0.file(info.file).script.as_bytes())
            ),
        }
    }

    pub fn text(self, ty: &Ty) -> String {
        let list = |parts: &[Ty], separator| {
            parts.iter().map(|part| self.text(part)).collect::<Vec<_>>().join(separator)
        };
        match ty {
            Ty::Void => "void".into(),
            Ty::Null => "null".into(),
            Ty::Engine(class) => type_text(self.0.api, ApiType::Named(class.name)),
            Ty::Script(class) => self.class_path(*class),
            Ty::Enum(EnumId::Engine(name)) => type_text(self.0.api, ApiType::Enum(name)),
            Ty::Enum(EnumId::Script(member)) if self.0.member(*member).role == Role::Enum => {
                let member = self.0.member(*member);
                format!(
                    "{}.{}",
                    self.class_path(member.class),
                    names::typescript_member_name(&member.name)
                )
            }
            Ty::Meta(class)
                if matches!(
                    **class,
                    Ty::Script(_) | Ty::Engine(_) | Ty::Enum(EnumId::Script(_))
                ) =>
            {
                format!("typeof {}", self.text(class))
            }
            Ty::Array(element) => format!("Array<{}>", self.text(element)),
            Ty::Dictionary(types) => format!("Dictionary<{}>", list(&**types, ", ")),
            Ty::Scene(root) => format!("PackedScene<{}>", self.text(root)),
            Ty::Signal(parameters) => format!("Signal<[{}]>", list(parameters, ", ")),
            Ty::Promise(result) => format!("Promise<{}>", self.text(result)),
            Ty::Union(parts) => list(parts, " | "),
            _ => ty
                .built_in_name()
                .map_or_else(|| "any".into(), |name| type_text(self.0.api, ApiType::Named(name))),
        }
    }

    fn members(self, class: ClassId) -> impl Iterator<Item = (MemberId, &'p MemberInfo<'a>)> {
        self.0.class(class).members.values().map(move |member| (*member, self.0.member(*member)))
    }

    /// The types that GDScript finds in a class, for a namespace that stands for it. With
    /// `adds_only`, those that the class's own namespace has are left out.
    pub fn type_aliases(self, class: ClassId, adds_only: bool, depth: usize) -> String {
        let mut text = String::new();
        for (id, member) in self.0.lineage(class).flat_map(|owner| self.members(owner)) {
            let is_own =
                member.class == class && matches!(member.role, Role::Enum | Role::Class(_));
            if !member.role.is_constant() || adds_only && is_own {
                continue;
            }
            let Ty::Meta(target) = self.0.member_type(id) else { continue };
            if self.0.class_member(class, &member.name, false) != Some(Symbol::Member(id)) {
                continue;
            }
            let name = self.0.typescript_member_name(id);
            text += &format!("type {name} = {};\n", self.text(&target));
            if let (Ty::Script(inner), true) = (&*target, is_own || depth < DEEPEST_ALIAS) {
                text += &namespace(
                    &name,
                    &self.type_aliases(*inner, false, depth + usize::from(!is_own)),
                );
            }
        }
        text
    }

    /// What a class gains beside its own declaration: its nodes, its class members on its instances,
    /// and the types that it inherits or holds in constants.
    pub fn additions(self, class: ClassId, name: &str) -> String {
        let (program, path) = (self.0, self.class_path(class));
        let mut instance = String::new();
        let mut types = self.type_aliases(class, true, 0);
        for (id, member) in self.members(class).filter(|(_, member)| !member.role.needs_instance())
        {
            let is_special =
                member.name == "_static_init" || matches!(member.role, Role::Import(_));
            if !is_special && self.hidden(id).is_none() {
                let key = program.typescript_member_name(id);
                instance += &format!("{0}: (typeof {path})[{0}];\n", quoted(&key));
            }
            if let Role::Class(inner) = member.role {
                types += &self.additions(inner, &program.typescript_member_name(id));
            }
        }
        let is_node =
            program.inherits(&Ty::Script(class), &program.engine_type(ApiType::Named("Node")));
        if is_node && program.own_node_paths(class).next().is_some() {
            let paths: std::collections::BTreeSet<_> =
                program.lineage(class).flat_map(|owner| program.own_node_paths(owner)).collect();
            let entry = |path: &String| {
                Some(format!(
                    "{}: {};\n",
                    quoted(path),
                    self.text(&program.node_type(class, path)?)
                ))
            };
            instance += &format!(
                "readonly \"gd.nodes\": {{\n{}}};\n",
                paths.into_iter().filter_map(entry).collect::<String>()
            );
        }
        let interface = if instance.is_empty() {
            instance
        } else {
            format!("interface {name} {{\n{instance}}}\n")
        };
        interface + &namespace(name, &types)
    }

    /// The inherited member that has this one's name.
    fn hidden(self, member: MemberId) -> Option<Symbol> {
        let is_renamed = self.0.typescript_member_name(member).ends_with('$');
        let member = self.0.member(member);
        let parent = match self.0.parent(member.class) {
            Parent::Engine(class) => Ty::Engine(class),
            Parent::Script(class) => Ty::Script(class),
            Parent::Unknown => return None,
        };
        Some(self.0.access(&parent, &member.name, false).0).filter(|symbol| {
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

    /// A class that stays GDScript.
    pub fn declaration(self, class: ClassId, name: &str, keyword: &str) -> String {
        let program = self.0;
        let base = match program.parent(class) {
            Parent::Engine(parent) => class_name(program.api, parent),
            Parent::Script(parent) => self.class_path(parent),
            Parent::Unknown => "gd.Unknown".into(),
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
            "{keyword}class {name} extends {base} {{\n{body}}}\n{}{constants}",
            if constants.is_empty() { "" } else { keyword }
        )
    }
}

pub fn namespace(name: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("namespace {name} {{\n{body}}}\n") }
}
