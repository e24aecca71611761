//! Boils an `extension_api.json` down to text that is quick to read.
//!
//! A class is a line `name, parent, kind, element type`, then a line `kind, name, type, parameters`
//! for each member, then a blank line. Tabs separate fields and `|` separates parameters. A
//! parameter is `name type`, with `=` after an optional one; `...` stands for any number more.

use serde_json::Value;

pub const GLOBALS: &str = "@Global";

/// In the place of the parameters, for a property without a setter.
pub const READ_ONLY: &str = "read-only";

/// What GDScript adds to the engine's globals, and the minor version that brought it.
const LANGUAGE_GLOBALS: &[(&str, u8)] = &[
    ("static\tColor8\tColor\tr8 int|g8 int|b8 int|a8 int =", 0),
    ("static\tassert\tvoid\tcondition Variant|message String =", 0),
    ("static\tchar\tString\tcode int", 0),
    ("static\tconvert\tVariant\twhat Variant|type int", 0),
    ("static\tdict_to_inst\tObject\tdictionary Dictionary", 0),
    ("static\tget_stack\tArray\t", 0),
    ("static\tinst_to_dict\tDictionary\tinstance Object", 0),
    ("static\tis_instance_of\tbool\tvalue Variant|type Variant", 0),
    ("static\tlen\tint\tvalue Variant", 0),
    ("static\tload\tResource\tpath String", 0),
    ("static\tord\tint\tcharacter String", 5),
    ("static\tpreload\tResource\tpath String", 0),
    ("static\tprint_debug\tvoid\t...", 0),
    ("static\tprint_stack\tvoid\t", 0),
    ("static\trange\ttypedarray::int\t...", 0),
    ("static\ttype_exists\tbool\ttype StringName", 0),
    ("constant\tPI\tfloat\t", 0),
    ("constant\tTAU\tfloat\t", 0),
    ("constant\tINF\tfloat\t", 0),
    ("constant\tNAN\tfloat\t", 0),
];

/// The methods of `Object` that the JSON leaves out.
const OBJECT_METHODS: &str = "\
method\tfree\tvoid\t
method\t_get\tVariant\tproperty StringName
method\t_get_property_list\ttypedarray::Dictionary\t
method\t_init\tvoid\t...
method\t_iter_get\tVariant\titer Variant
method\t_iter_init\tbool\titer Array
method\t_iter_next\tbool\titer Array
method\t_notification\tvoid\twhat int
method\t_property_can_revert\tbool\tproperty StringName
method\t_property_get_revert\tVariant\tproperty StringName
method\t_set\tbool\tproperty StringName|value Variant
method\t_to_string\tString\t
method\t_validate_property\tvoid\tproperty Dictionary
";

/// The methods whose types depend on what they are called on: the class, the methods,
/// the parameter or else the result, and its type.
const GENERIC: &[(&str, &str, &str, &str)] = &[
    ("Array", "set push_back push_front append insert fill", "value", "@Element"),
    ("Array", "get front back pick_random pop_back pop_front pop_at min max", "", "@Element"),
    ("Array", "duplicate duplicate_deep slice filter", "", "@Self"),
    ("Array", "filter map any all find_custom rfind_custom", "method", "@Callback"),
    ("Array", "sort_custom", "func", "@Comparison"),
    ("Dictionary", "duplicate duplicate_deep", "", "@Self"),
    ("Node", "duplicate", "", "@Self"),
    ("Resource", "duplicate duplicate_deep", "", "@Self"),
    ("Dictionary", "keys", "", "typedarray::@Key"),
    ("Dictionary", "values", "", "typedarray::@Element"),
    ("Dictionary", "set", "key", "@Key"),
    ("Dictionary", "set", "value", "@Element"),
];

#[derive(Default)]
pub struct Table {
    pub minor: u8,
    pub members: String,
    /// For each class and member, `Class.member`, a tab, the text and a NUL.
    pub documentation: String,
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

fn each<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    value[key].as_array().into_iter().flatten()
}

/// The JSON may be a user's, and nothing in it may break a line of the table or of a declaration.
fn is_name(name: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|first: char| !first.is_numeric())
            && word.chars().all(|letter| letter == '_' || letter.is_alphanumeric())
    };
    name.split('.').all(is_word)
}

fn named<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = (&'a str, &'a Value)> {
    each(value, key).map(|item| (text(item, "name"), item)).filter(|(name, _)| is_name(name))
}

fn type_name(written: &str) -> String {
    // A property's type can be a list of classes, and an element's can follow a hint.
    let written = written.split(',').next().unwrap_or_default();
    let last = written.rsplit(':').next().unwrap_or_default();
    match written.split_once("::") {
        Some(("typeddictionary", _)) => "Dictionary".into(),
        Some(("typedarray", _)) if !is_name(last) => "Array".into(),
        _ if !is_name(last) => "Variant".into(),
        Some(("typedarray", _)) => format!("typedarray::{last}"),
        Some(_) => format!("enum::{last}"),
        None => last.into(),
    }
}

fn return_type(method: &Value) -> &str {
    method["return_type"].as_str().or(method["return_value"]["type"].as_str()).unwrap_or("void")
}

fn generic(class: &str, method: &str, parameter: &str, written: &str) -> String {
    let applies = |row: &&(&str, &str, &str, &str)| {
        row.0 == class && row.2 == parameter && row.1.split(' ').any(|name| name == method)
    };
    GENERIC.iter().find(applies).map_or_else(|| type_name(written), |row| row.3.into())
}

fn parameters(class: &str, function: &Value) -> String {
    // The JSON lists a first argument that such a global function can do without.
    let fixed =
        named(function, "arguments").filter(|_| class != GLOBALS || function["is_vararg"] != true);
    let fixed = fixed.map(|(name, argument)| {
        let optional = if argument.get("default_value").is_some() { " =" } else { "" };
        format!(
            "{name} {}{optional}",
            generic(class, text(function, "name"), name, text(argument, "type"))
        )
    });
    fixed.chain((function["is_vararg"] == true).then(|| "...".into())).collect::<Vec<_>>().join("|")
}

impl Table {
    pub fn of(api: &Value) -> Self {
        let minor = api["header"]["version_minor"]
            .as_u64()
            .and_then(|minor| minor.try_into().ok())
            .unwrap_or_default();
        let mut table =
            Self { minor, members: format!("{GLOBALS}\t\tvalue\t\n"), ..Self::default() };
        for (name, function) in named(api, "utility_functions") {
            table.member(
                GLOBALS,
                ["static", name, &type_name(return_type(function)), &parameters(GLOBALS, function)],
                function,
            );
        }
        for (line, _) in LANGUAGE_GLOBALS.iter().filter(|(_, since)| *since <= minor) {
            table.members.extend([line, "\n"]);
        }
        for (name, constant) in named(api, "global_constants") {
            table.member(GLOBALS, ["constant", name, "int", ""], constant);
        }
        for (name, singleton) in named(api, "singletons") {
            table.member(
                GLOBALS,
                ["property", name, &type_name(text(singleton, "type")), ""],
                singleton,
            );
        }
        table.enums(GLOBALS, named(api, "global_enums"));
        named(api, "builtin_classes")
            .filter(|(name, _)| *name != "Nil")
            .for_each(|(name, class)| table.class(name, class, "value"));
        for (name, class) in named(api, "classes") {
            let is_abstract = class["is_instantiable"] == false;
            table.class(name, class, if is_abstract { "abstract" } else { "object" });
        }
        table
    }

    fn member(&mut self, class: &str, fields: [&str; 4], source: &Value) {
        self.members.extend([&fields.join("\t"), "\n"]);
        self.document(&format!("{class}.{}", fields[1]), text(source, "description"));
    }

    fn document(&mut self, key: &str, description: &str) {
        if !description.trim().is_empty() {
            self.documentation.extend([key, "\t", description.trim(), "\0"]);
        }
    }

    fn class(&mut self, owner: &str, class: &Value, kind: &str) {
        let optional =
            |key| Some(text(class, key)).filter(|name| is_name(name)).unwrap_or_default();
        self.members += &format!(
            "\n{owner}\t{}\t{kind}\t{}\n",
            optional("inherits"),
            optional("indexing_return_type")
        );
        self.document(
            owner,
            &[text(class, "brief_description"), text(class, "description")].join("\n"),
        );
        for constructor in each(class, "constructors") {
            self.member(
                owner,
                ["constructor", "", owner, &parameters(owner, constructor)],
                &Value::Null,
            );
        }
        for (name, method) in named(class, "methods") {
            let kind = if method["is_static"] == true { "static" } else { "method" };
            self.member(
                owner,
                [
                    kind,
                    name,
                    &generic(owner, name, "", return_type(method)),
                    &parameters(owner, method),
                ],
                method,
            );
        }
        if owner == "Object" {
            self.members += OBJECT_METHODS;
        }
        for (name, property) in named(class, "properties").chain(named(class, "members")) {
            // GDScript gives a property its getter's type.
            let getter = each(class, "methods").find(|method| method["name"] == property["getter"]);
            let is_read_only =
                !text(property, "getter").is_empty() && text(property, "setter").is_empty();
            self.member(
                owner,
                [
                    "property",
                    name,
                    &type_name(getter.map_or(text(property, "type"), return_type)),
                    if is_read_only { READ_ONLY } else { "" },
                ],
                property,
            );
        }
        for (name, signal) in named(class, "signals") {
            self.member(owner, ["signal", name, "Signal", &parameters(owner, signal)], signal);
        }
        for (name, constant) in named(class, "constants") {
            self.member(
                owner,
                ["constant", name, &type_name(constant["type"].as_str().unwrap_or("int")), ""],
                constant,
            );
        }
        self.enums(owner, named(class, "enums"));
        for operator in each(class, "operators")
            .filter(|operator| !text(operator, "name").contains(char::is_whitespace))
        {
            let right = operator["right_type"].as_str().map(type_name).unwrap_or_default();
            let name = format!("{} {right}", text(operator, "name"));
            self.member(
                owner,
                ["operator", &name, &type_name(return_type(operator)), ""],
                &Value::Null,
            );
        }
    }

    fn enums<'a>(&mut self, owner: &str, enums: impl Iterator<Item = (&'a str, &'a Value)>) {
        for (name, enumeration) in enums {
            let full_name = if owner == GLOBALS {
                format!("enum::{name}")
            } else {
                format!("enum::{owner}.{name}")
            };
            self.member(owner, ["enum", name, &full_name, ""], enumeration);
            named(enumeration, "values").for_each(|(name, value)| {
                self.member(owner, ["constant", name, &full_name, ""], value)
            });
        }
    }
}
