//! Reports each construct of a rewritten tree that the subset still lacks.

use gdts_core_ir::*;
use gdts_project::Restriction;
use gdts_sema::{ClassId, Facts, Language, Parent, Symbol, Ty};

use super::declarations::CALLBACKS;
use super::{Membership, Pass};

pub fn report(pass: &mut Pass, facts: &Facts, module: &Module) {
    let mut found = Vec::new();
    for class in pass.program.classes_in(pass.file) {
        found.extend(header(pass, class));
        let methods = pass
            .program
            .class(class)
            .members
            .values()
            .filter_map(|member| pass.program.member(*member).function());
        let is_other = |name: &Name| {
            pass.program.callback(class, name).is_some() && !CALLBACKS.contains(&name.as_str())
        };
        found.extend(
            methods
                .filter(|method| method.name.as_ref().is_some_and(is_other))
                .map(|method| (Restriction::Virtual, method.span)),
        );
    }
    each::members(module, |member| {
        found.extend(self::member(member).map(|restriction| (restriction, member.name_span())))
    });
    each::annotations(module, |annotation| {
        found.extend(
            (!matches!(annotation.name.as_str(), "export" | "onready"))
                .then_some((Restriction::Annotation, annotation.span)),
        );
    });
    each::functions(module, |function| {
        for Parameter { variable, is_rest, span, .. } in &function.parameters.items {
            found.extend(is_rest.then_some((Restriction::Variadic, *span)));
            found.extend(variable.value.as_ref().map(|_| (Restriction::ParameterDefault, *span)));
        }
    });
    each::statements(module, |statement| match statement.kind {
        StatementKind::Breakpoint => found.push((Restriction::Breakpoint, statement.span)),
        StatementKind::Constant(_) => found.push((Restriction::Constant, statement.span)),
        _ => {}
    });
    each::expressions(module, |part| {
        found.extend(expression(facts, part).map(|restriction| (restriction, part.span)))
    });

    for (restriction, span) in
        found.into_iter().filter(|(restriction, _)| pass.compilation.forbids(*restriction))
    {
        let [name, what, alternative] = restriction.row();
        pass.report(
            span,
            format!("GDCC has no {what}"),
            format!("{alternative}; or, if your GDCC has it, add \"{name}\" to `gdccAllows`"),
        );
    }
}

fn header(pass: &Pass, class: ClassId) -> Vec<(Restriction, Span)> {
    let (program, node) = (pass.program, pass.program.class(class).node);
    let is_bound = |base: &Base| match (program.parent(class), base.names.as_slice()) {
        (Parent::Engine(engine), [name]) => name == engine.name,
        (Parent::Script(parent), [name]) => {
            let symbol =
                program.lookup(Language::GdScript, program.header_place(class), name, false).symbol;
            let is_named =
                super::spelling::class_path(program, program.header_place(class).class, parent)
                    .is_some_and(|path| path.len() == 1);
            is_named
                && !matches!(symbol, Symbol::Autoload(_))
                && pass.compilation.members[program.class(parent).file] != Membership::Outside
        }
        _ => false,
    };
    let base = node.base.as_ref().filter(|base| base.path.is_some() || !is_bound(base));
    base.map(|base| (Restriction::Base, base.span))
        .into_iter()
        .chain(node.is_abstract.then_some((Restriction::Annotation, node.span)))
        .collect()
}

fn member(member: &Member) -> Option<Restriction> {
    match &member.kind {
        MemberKind::Field(field) if field.is_static => Some(Restriction::StaticVariable),
        MemberKind::Field(field) if !field.accessors.items.is_empty() => {
            Some(Restriction::Accessor)
        }
        MemberKind::Function(function) if function.name.as_deref() == Some("_static_init") => {
            Some(Restriction::StaticVariable)
        }
        MemberKind::Constant(_) => Some(Restriction::Constant),
        _ => None,
    }
}

fn expression(facts: &Facts, expression: &Expression) -> Option<Restriction> {
    Some(match &expression.kind {
        ExpressionKind::Await(_) => Restriction::Await,
        ExpressionKind::Lambda(_) => Restriction::Lambda,
        ExpressionKind::Super { .. } => Restriction::Super,
        ExpressionKind::Conditional { .. } => Restriction::Ternary,
        ExpressionKind::Array(_) | ExpressionKind::ReadOnly(_) => Restriction::ArrayLiteral,
        ExpressionKind::Dictionary { .. } => Restriction::DictionaryLiteral,
        ExpressionKind::Cast { .. } => Restriction::As,
        ExpressionKind::Test { .. } => Restriction::Is,
        ExpressionKind::Call { callee, arguments } => match &callee.kind {
            ExpressionKind::Name(name) if name == "assert" => Restriction::Assert,
            ExpressionKind::Name(name) if name == "preload" => Restriction::Preload,
            ExpressionKind::Name(name) | ExpressionKind::Member { name, .. }
                if name == "new"
                    && !arguments.items.is_empty()
                    && !matches!(facts.ty(expression), Ty::Engine(_)) =>
            {
                Restriction::ConstructorArguments
            }
            _ => return None,
        },
        _ => return None,
    })
}
