//! Boils each version's `extension_api.json` (11 MB) down to the table that `src/lib.rs` reads.
//!
//! A class is a line `name, parent, kind, element type`, then a line `kind, name, type` for each
//! member, then a blank line. Fields are separated by tabs.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let versions = [
        (2, gdextension_api::version_4_2::load_extension_api_json()),
        (3, gdextension_api::version_4_3::load_extension_api_json()),
        (4, gdextension_api::version_4_4::load_extension_api_json()),
        (5, gdextension_api::version_4_5::load_extension_api_json()),
        (6, gdextension_api::version_4_6::load_extension_api_json()),
        (7, gdextension_api::version_4_7::load_extension_api_json()),
    ];
    let folder = std::env::var("OUT_DIR")?;
    for (minor, json) in versions {
        let table = table(&serde_json::from_str(&json)?, minor)?;
        std::fs::write(Path::new(&folder).join(format!("4.{minor}.tsv")), table)?;
    }
    Ok(())
}

/// What GDScript adds to the engine's globals, and the minor version that brought it.
const LANGUAGE_GLOBALS: &[(&str, &str, &str, u8)] = &[
    ("static", "Color8", "Color", 0),
    ("static", "assert", "void", 0),
    ("static", "char", "String", 0),
    ("static", "convert", "Variant", 0),
    ("static", "dict_to_inst", "Object", 0),
    ("static", "get_stack", "Array", 0),
    ("static", "inst_to_dict", "Dictionary", 0),
    ("static", "is_instance_of", "bool", 0),
    ("static", "len", "int", 0),
    ("static", "load", "Resource", 0),
    ("static", "ord", "int", 5),
    ("static", "preload", "Resource", 0),
    ("static", "print_debug", "void", 0),
    ("static", "print_stack", "void", 0),
    ("static", "range", "Array", 0),
    ("static", "type_exists", "bool", 0),
    ("constant", "PI", "float", 0),
    ("constant", "TAU", "float", 0),
    ("constant", "INF", "float", 0),
    ("constant", "NAN", "float", 0),
];

/// The methods of `Object` that the JSON leaves out.
const OBJECT_METHODS: &[(&str, &str)] = &[
    ("free", "void"),
    ("_get", "Variant"),
    ("_get_property_list", "typedarray::Dictionary"),
    ("_init", "void"),
    ("_iter_get", "Variant"),
    ("_iter_init", "bool"),
    ("_iter_next", "bool"),
    ("_notification", "void"),
    ("_property_can_revert", "bool"),
    ("_property_get_revert", "Variant"),
    ("_set", "bool"),
    ("_to_string", "String"),
    ("_validate_property", "void"),
];

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

fn each<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    value[key].as_array().into_iter().flatten()
}

fn return_type(method: &Value) -> &str {
    method["return_type"].as_str().or(method["return_value"]["type"].as_str()).unwrap_or("void")
}

fn table(api: &Value, minor: u8) -> Result<String, std::fmt::Error> {
    let mut out = String::from("@Global\t\tvalue\t\n");
    for function in each(api, "utility_functions") {
        writeln!(out, "static\t{}\t{}", text(function, "name"), return_type(function))?;
    }
    for (kind, name, result, _) in LANGUAGE_GLOBALS.iter().filter(|global| global.3 <= minor) {
        writeln!(out, "{kind}\t{name}\t{result}")?;
    }
    for constant in each(api, "global_constants") {
        writeln!(out, "constant\t{}\tint", text(constant, "name"))?;
    }
    for singleton in each(api, "singletons") {
        writeln!(out, "property\t{}\t{}", text(singleton, "name"), text(singleton, "type"))?;
    }
    for enumeration in each(api, "global_enums") {
        write_enum(&mut out, enumeration, "")?;
    }
    for class in each(api, "builtin_classes").filter(|class| text(class, "name") != "Nil") {
        write_class(&mut out, class, "value")?;
    }
    for class in each(api, "classes") {
        write_class(&mut out, class, "object")?;
    }
    Ok(out)
}

fn write_class(out: &mut String, class: &Value, kind: &str) -> std::fmt::Result {
    let name = text(class, "name");
    let (parent, element) = (text(class, "inherits"), text(class, "indexing_return_type"));
    writeln!(out, "\n{name}\t{parent}\t{kind}\t{element}")?;
    for method in each(class, "methods") {
        let kind = if method["is_static"] == true { "static" } else { "method" };
        writeln!(out, "{kind}\t{}\t{}", text(method, "name"), return_type(method))?;
    }
    for (method, result) in OBJECT_METHODS.iter().filter(|_| name == "Object") {
        writeln!(out, "method\t{method}\t{result}")?;
    }
    for property in each(class, "properties").chain(each(class, "members")) {
        // GDScript gives a property its getter's type; the declared one can be a list of classes.
        let getter = each(class, "methods").find(|method| method["name"] == property["getter"]);
        let result = getter.map_or(text(property, "type"), return_type);
        writeln!(out, "property\t{}\t{result}", text(property, "name"))?;
    }
    for signal in each(class, "signals") {
        writeln!(out, "signal\t{}\tSignal", text(signal, "name"))?;
    }
    for constant in each(class, "constants") {
        let result = constant["type"].as_str().unwrap_or("int");
        writeln!(out, "constant\t{}\t{result}", text(constant, "name"))?;
    }
    for enumeration in each(class, "enums") {
        write_enum(out, enumeration, &format!("{name}."))?;
    }
    for operator in each(class, "operators") {
        let (symbol, right) = (text(operator, "name"), text(operator, "right_type"));
        writeln!(out, "operator\t{symbol} {right}\t{}", return_type(operator))?;
    }
    Ok(())
}

fn write_enum(out: &mut String, enumeration: &Value, prefix: &str) -> std::fmt::Result {
    let name = text(enumeration, "name");
    writeln!(out, "enum\t{name}\tenum::{prefix}{name}")?;
    for value in each(enumeration, "values") {
        writeln!(out, "constant\t{}\tenum::{prefix}{name}", text(value, "name"))?;
    }
    Ok(())
}
