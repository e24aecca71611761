//! Godot declares a field once. A subclass's value for it goes into the constructor, and an accessor
//! that a subclass overrides goes by way of a method.

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_rewrite::build;
use gdts_sema::{ClassId, MemberId, Program, Symbol};

use crate::{Context, walk};

pub fn lower(context: &mut Context, module: &mut Module) {
    let program = context.program;
    program.walk_classes(program.file_class(context.file), &mut module.class, &mut |id, class| {
        accessors(context, id, class);
        values(context, id, class);
    });
}

fn instance_field(program: &Program, class: ClassId, member: &Member) -> Option<MemberId> {
    let MemberKind::Field(Field { variable, is_static: false, .. }) = &member.kind else {
        return None;
    };
    program.own_member(class, &variable.name)
}

fn is_inherited(program: &Program, field: MemberId) -> bool {
    match program.inherited(field) {
        Some(Symbol::Member(other)) => program.member(other).field().is_some(),
        Some(Symbol::Engine(_, other)) => other.kind == EngineKind::Property,
        _ => false,
    }
}

fn has_accessors(program: &Program, field: MemberId) -> bool {
    program.member(field).field().is_some_and(|field| !field.accessors.items.is_empty())
}

/// The field that the GDScript declares.
fn first_of(program: &Program, field: MemberId) -> Option<MemberId> {
    match program.inherited(field) {
        Some(Symbol::Member(above)) => first_of(program, above),
        Some(_) => None,
        None => Some(field),
    }
}

fn accessors(context: &mut Context, id: ClassId, class: &mut Class) {
    let program = context.program;
    for position in (0..class.members.items.len()).rev() {
        let member = &mut class.members.items[position];
        let Some(own) =
            instance_field(program, id, member).filter(|own| has_accessors(program, *own))
        else {
            continue;
        };
        let name = &program.member(own).name;
        let is_abstract = |field: &Field| {
            field.accessors.items.iter().any(|accessor| matches!(&accessor.body, AccessorBody::Inline(function) if function.body.is_none()))
        };
        let is_override = is_inherited(program, own);
        if !is_override
            && program.overrides(id, name).is_empty()
            && !program.member(own).field().is_some_and(is_abstract)
        {
            continue;
        }
        let first = first_of(program, own)
            .filter(|first| program.file_of(program.member(*first).class).typescript.is_some());
        let first = first.and_then(|first| program.member(first).field());
        let MemberKind::Field(field) = &mut member.kind else { continue };
        let mut methods = Vec::new();
        for accessor in &mut field.accessors.items {
            let has_twin = first.is_some_and(|first| {
                first.accessors.items.iter().any(|twin| {
                    twin.is_setter == accessor.is_setter
                        && matches!(twin.body, AccessorBody::Inline(_))
                })
            });
            let uses_storage = |function: &Function| {
                each::any(function, |part| context.facts.symbol(part) == Symbol::Member(own))
            };
            match &mut accessor.body {
                AccessorBody::Inline(function) if has_twin && !uses_storage(function) => {
                    methods.push(as_method(function, accessor.is_setter, &field.variable, accessor.span));
                }
                // A subclass may override the other one alone.
                _ if !is_override && !is_overridden(program, own, accessor.is_setter) => {}
                _ => context.report(
                    Code::GodotRefuses,
                    accessor.span,
                    "in GDScript an accessor can be overridden only if the first class has it too, and neither uses the property itself",
                    "let the accessor call a method, and override that",
                ),
            }
        }
        class.members.items.splice(position + 1..position + 1, methods);
        if is_override {
            class.members.remove(position);
        }
    }
}

fn is_overridden(program: &Program, field: MemberId, is_setter: bool) -> bool {
    let info = program.member(field);
    let below = program
        .overrides(info.class, &info.name)
        .into_iter()
        .filter_map(|other| program.member(other).field());
    below.flat_map(|field| &field.accessors.items).any(|accessor| accessor.is_setter == is_setter)
}

/// Moves an accessor's body into a method, and leaves a call of that.
fn as_method(accessor: &mut Function, is_setter: bool, field: &Variable, span: Span) -> Member {
    let name = format!("_{}_{}", if is_setter { "assign" } else { "read" }, field.name);
    let arguments = accessor.parameters.items.iter().map(|value| build::reference(&value.variable));
    let call = build::call(&name, arguments.collect(), span);
    let call = if is_setter {
        build::effect(call)
    } else {
        Statement::new(StatementKind::Return(Some(call)), span)
    };
    let mut method = Function {
        name: Some(name.into()),
        parameters: accessor.parameters.clone(),
        returns: Some(if is_setter {
            Type::new(TypeKind::Void, span)
        } else {
            Type::named("Variant", span)
        }),
        body: accessor.body.replace(List::expanded(vec![call])),
        span,
        ..Function::default()
    };
    method
        .parameters
        .items
        .iter_mut()
        .for_each(|value| value.variable.declared.clone_from(&field.declared));
    method.returns = field.declared.clone().filter(|_| !is_setter).or(method.returns);
    Member::new(MemberKind::Function(method), span)
}

fn values(context: &mut Context, id: ClassId, class: &mut Class) {
    let program = context.program;
    let mut assignments = Vec::new();
    let mut position = 0;
    while let Some(member) = class.members.items.get_mut(position) {
        position += 1;
        let Some(own) = instance_field(program, id, member) else { continue };
        let is_onready = member.annotations.iter().any(|annotation| annotation.name == "onready");
        let is_again = is_inherited(program, own);
        if is_again && !member.annotations.is_empty() {
            let message = "in GDScript only the class that first declares a field can annotate it";
            context.report(
                Code::GodotRefuses,
                member.span,
                message,
                "remove the decorator, or assign the field in `_ready`",
            );
        }
        let MemberKind::Field(Field { variable, .. }) = &mut member.kind else { continue };
        // A later value may read one that has moved.
        let follows =
            |value: &mut Expression| !assignments.is_empty() && !is_onready && value.uses_this();
        if let Some(value) = variable.value.take_if(|value| is_again || follows(value)) {
            variable.is_inferred = false;
            let target = build::this(variable.span).member(variable.name.clone());
            assignments.push(build::assign(target, None, value));
        }
        if is_again {
            position -= 1;
            class.members.remove(position);
        }
    }
    if !assignments.is_empty()
        && let Some(body) = constructor(context, id, class)
    {
        let is_super = |statement: &Statement| {
            matches!(
                &statement.kind,
                StatementKind::Expression(Expression { kind: ExpressionKind::Super { .. }, .. })
            )
        };
        let start = body.items.iter().position(is_super).map_or(0, |call| call + 1);
        body.items.splice(start..start, assignments);
    }
}

/// The body of the class's `_init`, which is added if there is none.
fn constructor<'tree>(
    context: &mut Context,
    id: ClassId,
    class: &'tree mut Class,
) -> Option<&'tree mut Block> {
    let (program, span, members) = (context.program, class.span, &mut class.members.items);
    if program.own_member(id, "_init").is_none() {
        let parent =
            program.namesakes(id, "_init").find_map(|init| program.member(init).function());
        let mut function = Function {
            name: Some("_init".into()),
            returns: Some(Type::new(TypeKind::Void, span)),
            span,
            ..Function::default()
        };
        let mut arguments = Vec::new();
        for Parameter { variable, is_rest, .. } in
            parent.iter().flat_map(|parent| &parent.parameters.items)
        {
            let is_portable = |value: &Expression| {
                !each::any(value, |part| {
                    part.as_path().is_some()
                        || matches!(
                            part.kind,
                            ExpressionKind::Template(_)
                                | ExpressionKind::Assertion { .. }
                                | ExpressionKind::Lambda(_)
                        )
                })
            };
            if *is_rest || !variable.value.iter().all(is_portable) {
                let message = "a field that this class declares again needs a constructor, and gdts cannot copy the parent's parameters";
                context.report(
                    Code::GodotRefuses,
                    span,
                    message,
                    "write the constructor, and pass its arguments to `super`",
                );
                return None;
            }
            let (name, mut value) =
                (context.fresh_name(names::unescape(&variable.name)), variable.value.clone());
            value.iter_mut().for_each(|value| {
                walk::expressions(value, |part| (part.id, part.span) = (NodeId::NONE, span))
            });
            arguments.push(Expression::name(name.clone(), span));
            function
                .parameters
                .items
                .push(build::parameter(Variable { value, ..Variable::new(name, span) }));
        }
        let call = Expression::new(
            ExpressionKind::Super { method: None, arguments: Box::new(arguments.into()) },
            span,
        );
        function.body =
            Some(List::expanded(parent.map(|_| build::effect(call)).into_iter().collect()));
        let position =
            members.iter().position(|member| matches!(member.kind, MemberKind::Function(_)));
        members.insert(
            position.unwrap_or(members.len()),
            Member::new(MemberKind::Function(function), span),
        );
    }
    members.iter_mut().find_map(|member| match &mut member.kind {
        MemberKind::Function(function) if function.name.as_deref() == Some("_init") => {
            function.body.as_mut()
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn a_property_of_the_engine_is_assigned() {
        let source = "process_priority = 3; next = this.process_priority + 1;";
        insta::assert_snapshot!(lowered(source), @r"
        var next
        func _init() -> void:
            process_priority = 3
            next = process_priority + 1
        ");
    }
}
