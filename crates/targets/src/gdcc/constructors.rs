//! `Class.new(arguments)` becomes `Class.new()._init_Class(arguments)`, which gives the instance.
//! Godot works out a call's arguments before its object, so the order of events stays.

use gdts_core_ir::*;
use gdts_project::Restriction;
use gdts_sema::{Facts, MemberId};

use super::{Compilation, Pass};
use crate::callees;

impl Compilation<'_, '_> {
    /// What an `_init` with parameters is called. Each class needs its own name, since their
    /// parameters differ.
    fn initializer(&self, init: MemberId) -> Option<Name> {
        let (program, info) = (self.program, self.program.member(init));
        let parameters = &info.function().filter(|_| info.name == "_init")?.parameters.items;
        let is_required = parameters
            .iter()
            .any(|parameter| parameter.variable.value.is_none() && !parameter.is_rest);
        let name = match &program.class(info.class).name {
            Some(name) => format!("_init_{name}"),
            None => format!("_init_{}", program.lineage(info.class).count()),
        };
        (is_required
            && self.forbids(Restriction::ConstructorArguments)
            && self.is_converted(info.class))
        .then(|| name.into())
    }
}

pub fn redirect(pass: &Pass, facts: &Facts, call: &mut Expression) {
    let Some(name) = callees::called(pass.program, facts, call)
        .and_then(|init| pass.compilation.initializer(init))
    else {
        return;
    };
    let (is_new, span) = (callees::constructed(facts, call).is_some(), call.span);
    match &mut call.kind {
        ExpressionKind::Call { callee, .. } if is_new => {
            **callee = std::mem::take(&mut **callee).call(Vec::new()).member(name)
        }
        ExpressionKind::Call { callee, .. } => {
            if let ExpressionKind::Name(called) | ExpressionKind::Member { name: called, .. } =
                &mut callee.kind
            {
                *called = name;
            }
        }
        ExpressionKind::Super { arguments, .. } => {
            call.kind = ExpressionKind::Call {
                callee: Box::new(Expression::name(name, span)),
                arguments: std::mem::take(&mut **arguments),
            };
        }
        _ => {}
    }
}

pub fn rename(pass: &Pass, module: &mut Module) {
    let (program, compilation) = (pass.program, pass.compilation);
    program.walk_classes(program.file_class(pass.file), &mut module.class, &mut |id, class| {
        let Some(new_name) =
            program.own_member(id, "_init").and_then(|init| compilation.initializer(init))
        else {
            return;
        };
        let Some(position) = class
            .members
            .items
            .iter()
            .position(|member| member.name().is_some_and(|name| name == "_init"))
        else {
            return;
        };
        let MemberKind::Function(Function { name, returns, body: Some(body), span, .. }) =
            &mut class.members.items[position].kind
        else {
            return;
        };
        let span = *span;
        let give_self = || StatementKind::Return(Some(Expression::new(ExpressionKind::This, span)));
        (*name, *returns) = (Some(new_name), Some(Type::named("Variant", span)));
        walk::statements(body, |statement| {
            if matches!(statement.kind, StatementKind::Return(None)) {
                statement.kind = give_self();
            }
        });
        body.items.push(Statement::new(give_self(), span));

        // `new()` would otherwise run an ancestor's `_init`, which this one hid.
        let inherited = program.namesakes_above(id, "_init");
        if inherited.into_iter().any(|init| compilation.initializer(init).is_none()) {
            let empty = Function {
                name: Some("_init".into()),
                returns: Some(Type::new(TypeKind::Void, span)),
                body: Some(List::expanded(Vec::new())),
                span,
                ..Function::default()
            };
            let mut member = Member::new(MemberKind::Function(empty), span);
            member.trivia.blank_before = true;
            class.members.items.insert(position, member);
        }
    });
}
