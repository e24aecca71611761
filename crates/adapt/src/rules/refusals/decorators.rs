//! The members that Godot lets each annotation stand on.

use gdts_core_ir::*;
use gdts_godot_api::ApiType;
use gdts_sema::{ClassId, Program, Ty};

use super::refuse;
use crate::Context;

/// A message, and a hint.
type Fault = (&'static str, &'static str);

pub fn inspect(context: &mut Context, class: ClassId) {
    let program = context.program;
    for member in &program.class(class).node.members.items {
        for (position, annotation) in member.annotations.iter().enumerate() {
            if let Some((message, hint)) = fault(program, class, member, position) {
                refuse(context, annotation.span, message, hint);
            }
        }
    }
}

fn is_export(annotation: &Annotation) -> bool {
    annotation.name.starts_with("export") && !annotation.is_export_section()
}

/// `None` where the ancestors are not all known.
fn extends(program: &Program, class: &Ty, ancestor: &'static str) -> Option<bool> {
    program.ancestry(class).find(|above| matches!(above, Ty::Engine(_)))?;
    Some(program.inherits(class, &program.engine_type(ApiType::Named(ancestor))))
}

fn fault(program: &Program, class: ClassId, member: &Member, position: usize) -> Option<Fault> {
    let annotation = &member.annotations[position];
    let name = annotation.name.as_str();
    if name == "rpc" && !matches!(member.kind, MemberKind::Function(_)) {
        return Some(("only a method can be an RPC", "remove the decorator"));
    }
    if name != "onready" && !is_export(annotation) {
        return None;
    }
    let MemberKind::Field(Field { variable, is_static: false, .. }) = &member.kind else {
        return Some((
            "this decorator is for a field that is not `static`",
            "remove the decorator",
        ));
    };
    let is_node = extends(program, &Ty::Script(class), "Node") != Some(false);
    let is_tool =
        || program.file_of(class).module.class.annotations.iter().any(|own| own.name == "tool");
    match name {
        "onready" if !is_node => {
            return Some(("only a node gets ready", "remove the decorator, or extend `Node`"));
        }
        "onready" => return None,
        _ if member.annotations[..position].iter().any(is_export) => {
            return Some(("a field can be exported only once", "keep one of the decorators"));
        }
        "export_tool_button" if !is_tool() => {
            return Some((
                "a button needs a script that runs in the editor",
                "write `@tool` before the class",
            ));
        }
        _ => {}
    }
    let field = program.own_member(class, &variable.name)?;
    let held = match program.static_member_type(field) {
        Ty::Array(element) => element.without_null(),
        Ty::Dictionary(types) if name == "export" => types[1].without_null(),
        other => other,
    };
    if name == "export" {
        return match (extends(program, &held, "Node")?, extends(program, &held, "Resource")?) {
            (false, false) => Some((
                "Godot exports no object but a node or a resource",
                "let the field's class extend `Resource`",
            )),
            (true, _) if !is_node => Some(("only a node can export a node", "export a `NodePath`")),
            _ => None,
        };
    }
    let is_number = held.is_numeric();
    let fits = match name {
        _ if !is_number && !held.is_text() && !held.is_class() && held != Ty::BOOL => true,
        "export_range" | "export_exp_easing" => is_number,
        "export_enum" => held.is_integer() || held.is_text(),
        "export_file" | "export_file_path" | "export_dir" | "export_global_file"
        | "export_global_dir" | "export_multiline" | "export_placeholder" => held.is_text(),
        "export_color_no_alpha" | "export_node_path" => false,
        _ => is_number || !name.starts_with("export_flags"),
    };
    (!fits).then_some((
        "this decorator is for a field of another type",
        "change the type, or write `@exports`",
    ))
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn a_decorator_in_the_wrong_place_is_refused() {
        insta::assert_snapshot!(lowered("@exports static a = 1; @exports @export_range(0, 1) b = 1; @export_range(0, 1) c: string = '';
        @exports d: RefCounted[] = []; @export_tool_button('go') e = () => 1; @rpc() f = 1; @onready g() {}
        } export namespace _Case { export class Data extends Resource { @onready h = 1; @exports i: Node | null = null; }"), @r#"
        class Data extends Resource:
            @onready var h = 1
            @export var i: Node = null
        @export static var a = 1
        @export @export_range(0, 1) var b = 1
        @export_range(0, 1) var c: String = ""
        @export var d: Array[RefCounted] = []
        @export_tool_button("go") var e = func(): return 1
        @rpc() var f = 1
        @onready func g():
            pass
        godot-refuses at `@exports`: this decorator is for a field that is not `static`
        godot-refuses at `@export_range(0, 1)`: a field can be exported only once
        godot-refuses at `@export_range(0, 1)`: this decorator is for a field of another type
        godot-refuses at `@exports`: Godot exports no object but a node or a resource
        godot-refuses at `@export_tool_button('go')`: a button needs a script that runs in the editor
        godot-refuses at `@rpc()`: only a method can be an RPC
        godot-refuses at `@onready`: this decorator is for a field that is not `static`
        godot-refuses at `@onready`: only a node gets ready
        godot-refuses at `@exports`: only a node can export a node
        "#);
    }
}
