//! Names, as a declaration file writes them.

/// As a member of a class or an interface, where these two would mean something else.
pub fn member_name(name: &str) -> String {
    if matches!(name, "constructor" | "new") { format!("[\"{name}\"]") } else { name.to_owned() }
}

pub fn parameter_name(name: &str) -> String {
    if gdts_core_ir::names::is_typescript_reserved(name) {
        format!("{name}_")
    } else {
        name.to_owned()
    }
}
