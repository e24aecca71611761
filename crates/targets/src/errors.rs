//! What Godot rejects. Where a type is not known, nothing is reported.

use gdts_core_ir::*;
use gdts_godot_api as api;
use gdts_sema::{ClassId, Symbol, Ty};
use rustc_hash::FxHashSet;

use crate::Checker;

pub fn check(checker: &mut Checker) {
    checker.program.classes_in(checker.file).for_each(|class| abstract_methods(checker, class));
    each::functions(checker.module, |function| rest_parameters(checker, function));
    for (class, function) in checker.methods() {
        if let Some(callback) =
            function.name.as_ref().and_then(|name| checker.program.callback(class, name))
        {
            callback_signature(checker, class, function, callback);
        }
    }
    missing_awaits(checker);
}

fn abstract_methods(checker: &mut Checker, class: ClassId) {
    let program = checker.program;
    let node = program.class(class).node;
    if node.is_abstract {
        return;
    }
    for member in program.abstract_methods(class).map(|method| program.member(method)) {
        if let Some(function) = member.function() {
            let span = if member.class == class { function.span } else { node.span };
            let message =
                format!("this class is not abstract, and does not implement `{}`", member.name);
            checker.report(
                Code::AbstractMethod,
                span,
                message,
                "implement the method, or make the class abstract",
            );
        }
    }
}

fn rest_parameters(checker: &mut Checker, function: &Function) {
    let parameters = &function.parameters.items;
    for (position, Parameter { variable, span, .. }) in
        parameters.iter().enumerate().filter(|(_, parameter)| parameter.is_rest)
    {
        let is_plain = |written: &Type| match &checker.facts.get(written.id).ty {
            Ty::Array(element) => element.is_dynamic(),
            other => *other == Ty::Foreign,
        };
        let (message, hint) = if position + 1 < parameters.len() {
            ("a rest parameter must be the last one", "move it to the end")
        } else if variable.value.is_some() {
            ("a rest parameter takes no default", "remove the default")
        } else if !variable.declared.as_ref().is_none_or(is_plain) {
            ("a rest parameter is an `Array` without a type for its elements", "write `Array`")
        } else {
            continue;
        };
        checker.report(Code::RestParameter, *span, message, hint);
    }
}

/// An override may take more and give less, as in Godot's analyzer.
fn callback_signature(
    checker: &mut Checker,
    class: ClassId,
    function: &Function,
    callback: &api::Member,
) {
    let (program, facts) = (checker.program, checker.facts);
    let is_unknown = |ty: &Ty| {
        ty.is_dynamic() || matches!(ty, Ty::Script(class) if program.engine_base(*class).is_none())
    };
    let holds = |slot: &Ty, value: &Ty| {
        is_unknown(slot)
            || is_unknown(value)
            || program.inherits(value, slot)
            || slot.built_in_name().is_some_and(|name| Some(name) == value.built_in_name())
    };
    let (rest, own): (Vec<_>, Vec<_>) =
        function.parameters.items.iter().partition(|parameter| parameter.is_rest);
    let given: Vec<_> = callback.parameters().collect();
    let required = own.iter().filter(|parameter| parameter.variable.value.is_none()).count();
    let takes_all = required <= given.len() && (given.len() <= own.len() || !rest.is_empty());
    let takes_each = own.iter().zip(&given).all(|(own, given)| {
        let ty = &facts.get(own.variable.id).ty;
        if given.declared == api::ApiType::Named("Variant") {
            is_unknown(ty)
        } else {
            holds(ty, &program.engine_type(given.declared))
        }
    });
    let result = program.engine_type(callback.result);
    let gives = function.returns.as_ref().is_none_or(|written| match &facts.get(written.id).ty {
        Ty::Void => result == Ty::Void,
        Ty::Variant => result == Ty::Variant,
        own => holds(&result, own),
    });
    // Godot compares with the nearest script's method, if there is one.
    let is_direct = program.member_above(class, callback.name).is_none();
    if is_direct && (function.is_static || !takes_all || !takes_each || !gives) {
        let parameters: Vec<_> =
            given.iter().map(|given| format!("{}: {}", given.name, given.declared)).collect();
        let hint = format!(
            "the engine calls `{}({}) -> {}`",
            callback.name,
            parameters.join(", "),
            callback.result
        );
        checker.report(
            Code::CallbackSignature,
            function.span,
            "this does not match the engine's method that it overrides",
            hint,
        );
    }
}

fn missing_awaits(checker: &mut Checker) {
    let (program, facts) = (checker.program, checker.facts);
    let mut excused = FxHashSet::default();
    each::statements(checker.module, |statement| {
        if let StatementKind::Expression(effect) = &statement.kind {
            excused.insert(effect.id);
        }
    });
    each::expressions(checker.module, |expression| {
        if let ExpressionKind::Await(awaited) = &expression.kind {
            excused.insert(awaited.id);
        }
    });
    each::expressions(checker.module, |expression| {
        if let ExpressionKind::Call { callee, .. } = &expression.kind
            && let Symbol::Member(called) = facts.symbol(callee)
            && !excused.contains(&expression.id)
            && program
                .member(called)
                .function()
                .and_then(|function| function.body.as_ref())
                .is_some_and(Block::awaits)
        {
            let message = format!(
                "`{}` is a coroutine, so its result is not there yet",
                program.member(called).name
            );
            checker.report(
                Code::MissingAwait,
                expression.span,
                message,
                "write `await` before the call",
            );
        }
    });
}
