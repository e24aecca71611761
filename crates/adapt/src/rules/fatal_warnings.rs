//! The warnings that Godot takes for errors, unless the project or the script says otherwise.

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_sema::{ClassId, Symbol};

use crate::Context;
use crate::rules::strictness;

/// The level at which a warning stops a script from loading.
const ERROR: u8 = 2;

pub fn inspect(context: &mut Context, module: &Module) {
    let program = context.program;
    // Godot warns of nothing in an addon.
    if program.file(context.file).script.starts_with("addons/")
        || program.settings.warning_levels.get("enable") == Some(&0)
    {
        return;
    }
    members(context, module, program.file_class(context.file), &module.class, &[]);
}

/// `outside` are the annotations of the classes around.
fn members(
    context: &mut Context,
    module: &Module,
    id: ClassId,
    class: &Class,
    outside: &[Annotation],
) {
    let program = context.program;
    for member in &class.members.items {
        if let MemberKind::Class(inner) = &member.kind
            && let Some(inner_id) = program.inner_class(id, inner)
        {
            members(context, module, inner_id, inner, &[outside, &member.annotations].concat());
        }
        let Some((warning, message, hint)) = fault(context, id, member) else { continue };
        let is_off =
            program.settings.warning_levels.get(warning).is_some_and(|level| *level < ERROR)
                || outside
                    .iter()
                    .chain(&member.annotations)
                    .any(|one| strictness::ignores(one, warning))
                || strictness::has_ignored_region(module, warning);
        if !is_off {
            let message = format!("{message}, so Godot does not load the script");
            context.report(Code::DifferentMeaning, member.span, message, hint);
        }
    }
}

fn fault(
    context: &Context,
    class: ClassId,
    member: &Member,
) -> Option<(&'static str, &'static str, &'static str)> {
    let program = context.program;
    let is_onready = member.annotations.iter().any(|annotation| annotation.name == "onready");
    let is_exported = member
        .annotations
        .iter()
        .any(|one| one.name.starts_with("export") && !one.is_export_section());
    match &member.kind {
        MemberKind::Function(Function { name: Some(name), .. }) => {
            let above =
                program.engine_member(program.engine_base(class)?, names::unescape(name), true)?;
            matches!(above, Symbol::Engine(_, method) if !method.is_virtual() && method.kind == EngineKind::Method && method.name != "free").then_some((
     "native_method_override", "the engine has a method of this name, which a script cannot replace", "rename the method"))
        }
        MemberKind::Field(_) if is_onready && is_exported => Some((
            "onready_with_export",
            "`@onready` would overwrite the exported value",
            "remove one of the decorators",
        )),
        MemberKind::Field(Field { variable, is_static: false, .. }) if !is_onready => {
            let value = match &variable.value.as_ref()?.unasserted().kind {
                ExpressionKind::Cast { value, .. } => &value.unasserted().kind,
                other => other,
            };
            let is_lookup = matches!(value, ExpressionKind::Call { callee, .. } if callee.as_path().is_some_and(|path| path == "this.get_node"));
            is_lookup.then_some((
                "get_node_default_without_onready",
                "the node has no children yet when this field gets its value",
                "write `@onready` before the field",
            ))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn what_godot_takes_for_an_error_is_reported_unless_it_is_ignored() {
        insta::assert_snapshot!(lowered("early = this.get_node('A'); @onready @exports both = 1; get(key: string) {}
        @warning_ignore('native_method_override') get_class() { return ''; }"), @r#"
        var early = $A
        @onready @export var both = 1
        func get(key: String):
            pass
        @warning_ignore("native_method_override") func get_class():
            return ""
        different-meaning at `early = this.get_node('A');`: the node has no children yet when this field gets its value, so Godot does not load the script
        different-meaning at `@onready @exports both = 1;`: `@onready` would overwrite the exported value, so Godot does not load the script
        different-meaning at `get(key: string) {}`: the engine has a method of this name, which a script cannot replace, so Godot does not load the script
        "#);
    }
}
