//! An override must take all that the method above it takes, in number and in type.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{ClassId, Program, Signature, Symbol, Ty};

use crate::Context;

/// Whether Godot is sure to refuse `given` for `wanted`, with no conversion.
fn is_refused(program: &Program, given: &Ty, wanted: &Ty) -> bool {
    let is_known =
        |ty: &Ty| !matches!(ty, Ty::Script(class) if program.engine_base(*class).is_none());
    match (given.built_in_name(), wanted.built_in_name()) {
        _ if given.is_dynamic() || wanted.is_dynamic() || !is_known(given) || !is_known(wanted) => {
            false
        }
        (Some(own), Some(other)) => {
            own != other || given.has_element_type() && wanted.has_element_type() && given != wanted
        }
        (None, None) if given.is_class() && wanted.is_class() => !program.inherits(given, wanted),
        (own, other) => {
            own.is_some() != other.is_some() || (*given == Ty::Void) != (*wanted == Ty::Void)
        }
    }
}

/// Returns whether it has changed the member.
pub fn rewrite(context: &mut Context, class: ClassId, member: &mut Member) -> bool {
    let program = context.program;
    match &mut member.kind {
        MemberKind::Class(inner) => {
            let Some(id) = program.inner_class(class, inner) else { return false };
            inner
                .members
                .items
                .iter_mut()
                .fold(false, |has_changed, member| rewrite(context, id, member) | has_changed)
        }
        MemberKind::Function(function) => {
            match_parent(context, class, function) | drop_early_defaults(function)
        }
        _ => false,
    }
}

/// Godot has no default before a parameter without one. No call can leave that argument out.
fn drop_early_defaults(function: &mut Function) -> bool {
    let parameters = &mut function.parameters.items;
    let required = parameters
        .iter()
        .rposition(|last| last.variable.value.is_none() && !last.is_rest)
        .unwrap_or(0);
    let dropped = parameters[..required].iter_mut().filter_map(|early| early.variable.value.take());
    dropped.count() > 0
}

fn match_parent(context: &mut Context, class: ClassId, function: &mut Function) -> bool {
    let (program, span) = (context.program, function.span);
    let own = function
        .name
        .as_ref()
        .filter(|name| *name != "_init")
        .and_then(|name| program.own_member(class, name));
    let (above, written) = match own.and_then(|own| program.inherited(own)) {
        Some(Symbol::Member(parent)) => {
            (program.static_member_type(parent), program.member(parent).function())
        }
        Some(symbol @ Symbol::Engine(_, method)) if method.is_virtual() => {
            (program.symbol_type(symbol), None)
        }
        _ => return false,
    };
    let own = own.map(|own| program.static_member_type(own)).unwrap_or_default();
    let (Some(above), Some(own)) = (above.signature(), own.signature()) else { return false };
    check_result(context, function, own, above);

    let mut has_changed = false;
    for (position, Parameter { variable, is_rest, .. }) in
        function.parameters.items.iter_mut().enumerate()
    {
        let given = above.parameters.get(position).or(above.is_variadic.then_some(&Ty::Variant));
        let (Some(given), Some(wanted), false) = (given, own.parameters.get(position), *is_rest)
        else {
            continue;
        };
        let stated = written
            .and_then(|parent| parent.parameters.items.get(position)?.variable.declared.as_ref());
        let takes_anything =
            stated.is_some_and(|stated| stated.is_named("Variant")) && !wanted.is_dynamic();
        let needs_default = position >= above.required && variable.value.is_none();
        if needs_default || takes_anything || is_refused(program, given, wanted) {
            variable.declared = variable
                .declared
                .take()
                .map(|written| Type::new(TypeKind::Loosened(Box::new(written)), span));
            variable.value = variable.value.take().or(needs_default.then(|| build::null(span)));
            has_changed = true;
        }
    }
    let missing = if own.is_variadic { 0..0 } else { own.parameters.len()..above.parameters.len() };
    let follows_default = own.required < own.parameters.len()
        || function.parameters.items.iter().any(|last| last.variable.value.is_some());
    for position in missing {
        let value = (follows_default || position >= above.required).then(|| build::null(span));
        let declared = Some(Type::new(TypeKind::Any, span));
        function.parameters.items.push(build::parameter(Variable {
            value,
            declared,
            ..Variable::new(context.fresh_name("_unused"), span)
        }));
        has_changed = true;
    }
    if above.is_variadic && !own.is_variadic {
        let rest = build::parameter(Variable {
            declared: Some(Type::named("Array", span)),
            ..Variable::new(context.fresh_name("_unused"), span)
        });
        function.parameters.items.push(Parameter { is_rest: true, ..rest });
        has_changed = true;
    }
    has_changed
}

/// Other files count on the result that the method states, so that cannot be dropped.
fn check_result(context: &mut Context, function: &Function, own: &Signature, above: &Signature) {
    let [given, wanted] = [own, above].map(|signature| signature.returns.awaited());
    if let Some(written) = &function.returns
        && given != Ty::Void
        && is_refused(context.program, &given, &wanted)
    {
        let message =
            "in GDScript an override returns what the method above it does, or a subclass of that";
        context.report(
            Code::GodotRefuses,
            written.span,
            message,
            "give both the same result, or leave this one's type out",
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn a_callback_of_the_engine_takes_all_its_arguments() {
        let source = "_process() { print(1); }";
        insta::assert_snapshot!(lowered(source), @r"
        func _process(_unused):
            print(1)
        ");
    }
}
