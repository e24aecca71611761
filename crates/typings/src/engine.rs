//! Declarations for the engine's classes, value types and globals.

use gdts_core_ir::names;
use gdts_godot_api::{Api, ApiType, Class, Member, MemberKind};
use rustc_hash::FxHashMap;

use crate::{HEADER, documentation, member_name, operators, parameter_name};

/// Signatures that say more than the table can. The table's own signature follows where it is `+`.
const SPECIAL: &[(&str, &str, &[&str])] = &[
    (
        "@Global",
        "load",
        &[
            "<Path extends keyof gd.Resources>(path: Path): gd.At<gd.Resources, Path, Resource>",
            "+",
        ],
    ),
    (
        "@Global",
        "preload",
        &[
            "<Path extends keyof gd.Resources>(path: Path): gd.At<gd.Resources, Path, Resource>",
            "+",
        ],
    ),
    (
        "Node",
        "get_node",
        &[
            "<Nodes, Path extends keyof Nodes>(this: gd.HasNodes<Nodes>, path: Path): gd.At<Nodes, Path, Node>",
            "+",
        ],
    ),
    (
        "Node",
        "get_node_or_null",
        &[
            "<Nodes, Path extends keyof Nodes>(this: gd.HasNodes<Nodes>, path: Path): gd.At<Nodes, Path, Node> | null",
            "+",
        ],
    ),
    ("PackedScene", "instantiate", &["(edit_state?: PackedScene.GenEditState): Root"]),
    ("Signal", "emit", &["(...values: Arguments): void"]),
    ("Signal", "connect", &["(callable: gd.Handler<Arguments>, flags?: int): int"]),
];

struct Writer {
    api: &'static Api,
    documentation: FxHashMap<String, String>,
    text: String,
}

pub fn engine(api: &'static Api) -> String {
    let mut writer = Writer { api, documentation: api.documentation(), text: HEADER.to_owned() };
    writer.globals();
    for class in api.classes() {
        if class.is_value { writer.value_type(class) } else { writer.object_class(class) }
    }
    writer.text + &operators::declarations(api)
}

/// The name that `extends` takes. A singleton's own name is its instance.
pub fn class_name(api: &Api, class: &Class) -> String {
    match class.name {
        "Object" => "GodotObject".into(),
        name if api.is_singleton(class) => format!("{name}$"),
        name => name.into(),
    }
}

pub fn type_text(api: &Api, written: ApiType) -> String {
    match written {
        ApiType::Named("void") => "void".into(),
        ApiType::Named("String") => "string".into(),
        ApiType::Named("bool") => "boolean".into(),
        ApiType::Named("Object") => "GodotObject".into(),
        ApiType::Named("Array") => "any[]".into(),
        ApiType::Named("@Element") => "Value".into(),
        ApiType::Named("@Key") => "Index".into(),
        ApiType::Named("@Callback") => "gd.Handler<[value: Value]>".into(),
        ApiType::Named("@Comparison") => "gd.Handler<[left: Value, right: Value]>".into(),
        ApiType::Named(name) => api.class(name).map_or("any", |class| class.name).into(),
        ApiType::ArrayOf(element) => format!("{}[]", type_text(api, ApiType::Named(element))),
        ApiType::Enum(name) => match name.split_once('.') {
            Some(("Object", rest)) => format!("GodotObject.{rest}"),
            Some((owner, rest))
                if owner != "Variant"
                    && api.class(owner).and_then(|class| class.member(rest)).is_none() =>
            {
                "int".into()
            }
            _ => name.into(),
        },
    }
}

impl Writer {
    fn accepted(&self, declared: ApiType) -> String {
        let is_object = matches!(declared, ApiType::Named(name) if self.api.class(name).is_some_and(|class| !class.is_value));
        let other = self.api.also_takes(declared).map(|other| type_text(self.api, other));
        [type_text(self.api, declared)]
            .into_iter()
            .chain(other)
            .chain(is_object.then(|| "null".into()))
            .collect::<Vec<_>>()
            .join(" | ")
    }

    fn parameters(&self, member: &Member) -> String {
        let is_given = member.is_virtual() || member.kind == MemberKind::Signal;
        let fixed = member.parameters().map(|parameter| {
            let ty = match (parameter.name, parameter.declared) {
                (_, declared) if is_given => type_text(self.api, declared),
                ("group", ApiType::Named("StringName")) => "gd.Suggested<gd.Groups>".into(),
                (name, ApiType::Named("StringName"))
                    if name.ends_with("action")
                        || name.starts_with("negative_")
                        || name.starts_with("positive_") =>
                {
                    "gd.Suggested<gd.InputActions>".into()
                }
                (_, declared) => self.accepted(declared),
            };
            format!(
                "{}{}: {ty}",
                parameter_name(parameter.name),
                if parameter.is_optional { "?" } else { "" }
            )
        });
        fixed
            .chain(member.is_variadic().then(|| "...values: any[]".into()))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn signatures(&self, class: &Class, method: &Member) -> Vec<String> {
        let result = match (method.result, class.name) {
            (ApiType::Named("@Self"), "Array") => "Value[]".into(),
            (ApiType::Named("@Self"), "Dictionary") => "Dictionary<Index, Value>".into(),
            (ApiType::Named("@Self"), _) => "this".into(),
            (result, _) => type_text(self.api, result),
        };
        let plain = format!(
            "({}): {result}{}",
            self.parameters(method),
            if method.may_find_nothing() { " | null" } else { "" }
        );
        let special =
            SPECIAL.iter().find(|(owner, name, _)| (*owner, *name) == (class.name, method.name));
        special
            .map_or(&["+"][..], |special| special.2)
            .iter()
            .map(|form| if *form == "+" { plain.clone() } else { (*form).to_owned() })
            .collect()
    }

    /// Writes a declaration below the manual's text for `Class` or `Class.member`.
    fn line(&mut self, key: &str, indent: &str, declaration: &str) {
        self.text
            .extend(self.documentation.get(key).map(|text| documentation::comment(text, indent)));
        self.text.extend([indent, declaration, "\n"]);
    }

    fn enum_object(&self, class: &Class, enumeration: &Member) -> String {
        let values = class.members().iter().filter(|value| {
            value.kind == MemberKind::Constant && value.result == enumeration.result
        });
        let value = |value: &Member| {
            format!("readonly {}: {}; ", value.name, type_text(self.api, value.result))
        };
        format!("{{ {}}}", values.map(value).collect::<String>())
    }

    /// A number that takes any plain number, as GDScript's enums do, but no other enum's value.
    fn enum_types(&mut self, class: &Class, namespace: &str) {
        for enumeration in class.members().iter().filter(|member| member.kind == MemberKind::Enum) {
            let name = enumeration.name;
            self.text += &format!(
                "declare namespace {namespace} {{ type {name} = gd.Enum<\"{}.{name}\">; }}\n",
                class.name
            );
        }
    }

    fn globals(&mut self) {
        let globals = self.api.globals();
        for member in
            globals.members().iter().filter(|member| !names::is_typescript_reserved(member.name))
        {
            let (name, key) = (member.name, format!("{}.{}", globals.name, member.name));
            match member.kind {
                MemberKind::Enum => {
                    let (namespace, own) = name.rsplit_once('.').unwrap_or(("", name));
                    let declarations = [
                        format!("type {own} = gd.Enum<\"{name}\">;"),
                        format!("const {own}: {};", self.enum_object(globals, member)),
                    ];
                    self.text += &match namespace {
                        "" => format!("declare {}\n", declarations.join("\ndeclare ")),
                        _ => format!(
                            "declare namespace {namespace} {{ {} }}\n",
                            declarations.join(" ")
                        ),
                    };
                }
                MemberKind::StaticMethod => {
                    self.signatures(globals, member).iter().for_each(|signature| {
                        self.line(&key, "", &format!("declare function {name}{signature};"))
                    });
                }
                // A singleton is declared with its class.
                _ if self.api.class(name).is_some() => {}
                _ => self.line(
                    &key,
                    "",
                    &format!("declare const {name}: {};", type_text(self.api, member.result)),
                ),
            }
        }
    }

    /// Writes the members that `keeps` accepts, each after a modifier such as `static `.
    fn members(&mut self, class: &'static Class, modifier: &str, keeps: impl Fn(&Member) -> bool) {
        for member in class
            .members()
            .iter()
            .filter(|member| keeps(member) && class.member(member.name) == Some(member))
        {
            let (name, key) = (member_name(member.name), format!("{}.{}", class.name, member.name));
            let ty = type_text(self.api, member.result);
            let hidden = self
                .api
                .lineage(class)
                .skip(1)
                .find_map(|owner| Some((owner, owner.member(member.name)?)));
            let declarations = match member.kind {
                MemberKind::Method | MemberKind::StaticMethod => {
                    let mut signatures = self.signatures(class, member);
                    // A method that hides another must still take that one's arguments.
                    if hidden
                        .is_some_and(|(owner, hidden)| self.signatures(owner, hidden) != signatures)
                    {
                        signatures.push("(...values: any[]): any".into());
                    }
                    signatures.iter().map(|signature| format!("{name}{signature};")).collect()
                }
                _ if hidden.is_some_and(|(_, hidden)| hidden.kind != member.kind) => Vec::new(),
                MemberKind::Property if hidden.is_some() => {
                    vec![format!("get {name}(): any;"), format!("set {name}(value: any);")]
                }
                _ if hidden.is_some() => vec![format!("readonly {name}: any;")],
                MemberKind::Property => vec![
                    format!("get {name}(): {ty};"),
                    format!("set {name}(value: {});", self.accepted(member.result)),
                ],
                MemberKind::Signal => {
                    vec![format!("readonly {name}: Signal<[{}]>;", self.parameters(member))]
                }
                MemberKind::Enum => {
                    vec![format!("readonly {name}: {};", self.enum_object(class, member))]
                }
                _ => vec![format!("readonly {name}: {ty};")],
            };
            for declaration in declarations {
                self.line(
                    if declaration.starts_with("set ") { "" } else { &key },
                    "  ",
                    &format!("{modifier}{declaration}"),
                );
            }
        }
    }

    fn object_class(&mut self, class: &'static Class) {
        let name = class_name(self.api, class);
        let generic = if name == "PackedScene" { "<Root extends Node = Node>" } else { "" };
        let base = self
            .api
            .class(class.parent)
            .map(|parent| format!(" extends {}", class_name(self.api, parent)));
        self.line(
            class.name,
            "",
            &format!("declare class {name}{generic}{} {{", base.unwrap_or_default()),
        );
        if name == "Node" {
            self.text += "  readonly \"gd.nodes\": {};\n";
        }
        // GDScript reaches what belongs to the class through an instance too.
        self.members(class, "", |_| true);
        self.members(class, "static ", is_static);
        self.text += "}\n";
        if self.api.is_singleton(class) {
            self.line(
                class.name,
                "",
                &format!("declare const {}: {name} & (new () => {name});", class.name),
            );
            self.text += &format!("type {} = {name};\n", class.name);
        }
        self.enum_types(class, if class.name == "Object" { "GodotObject" } else { class.name });
    }

    fn value_type(&mut self, class: &'static Class) {
        let interface = match class.name {
            "bool" | "int" | "float" | "StringName" => None,
            "Array" => Some("Array<Value = any>"),
            "Dictionary" => Some("DictionaryMethods<Index, Value>"),
            "Signal" => Some("Signal<Arguments extends any[] = any[]>"),
            "Callable" => Some("Function"),
            name => Some(name),
        };
        if let Some(interface) = interface {
            self.line(class.name, "", &format!("interface {interface} {{"));
            self.members(class, "", |_| true);
            if let Some(element) =
                class.element.filter(|element| *element != ApiType::Named("Variant"))
            {
                let element = type_text(self.api, element);
                self.text += &format!(
                    "  [index: number]: {element};\n  [Symbol.iterator](): Iterator<{element}>;\n"
                );
            }
            self.text += "}\n";
        }
        let own = type_text(self.api, ApiType::Named(class.name));
        self.line(
            class.name,
            "",
            &format!("declare const {}: {{\n  readonly prototype: {own};", class.name),
        );
        if matches!(class.name, "bool" | "int" | "float" | "String") {
            self.text += &format!("  (from?: any): {own};\n");
        } else {
            for constructor in
                class.members().iter().filter(|member| member.kind == MemberKind::Constructor)
            {
                self.text += &match class.name {
                    "Dictionary" => format!(
                        "  <Index = any, Value = any>({}): Dictionary<Index, Value>;\n",
                        self.parameters(constructor)
                    ),
                    _ => format!("  ({}): {own};\n", self.parameters(constructor)),
                };
            }
        }
        self.members(class, "", is_static);
        self.text += "};\n";
        self.enum_types(class, class.name);
    }
}

fn is_static(member: &Member) -> bool {
    matches!(member.kind, MemberKind::StaticMethod | MemberKind::Constant | MemberKind::Enum)
}
