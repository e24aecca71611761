//! Members that an initializer names above their declaration. GDScript allows that, and `tsc` does
//! only in the form `Owner["name"]`.

use gdts_core_ir::*;
use gdts_sema::{Fact, Role, Symbol};

use crate::spelling;
use crate::{Context, walk};

fn is_early(context: &Context, fact: &Fact, is_bare: bool) -> Option<bool> {
    let program = context.program;
    let Symbol::Member(used) = fact.symbol else { return None };
    let (used, user) = (program.member(used), program.member(fact.place.member?));
    let is_initializer = fact.place.lambdas == 0
        && !fact.place.in_accessor
        && program.class(used.class).file == context.file;
    // A field's annotations count as static too.
    let runs_with_class = fact.place.is_static
        && (matches!(user.role, Role::Field { .. }) || user.name == "_static_init");
    let is_below = used.node?.span.start >= user.node?.span.start;
    let has_no_value =
        matches!(&used.node?.kind, MemberKind::Field(field) if field.variable.value.is_none());
    Some(
        is_initializer
            && match (user.role, used.role) {
                (Role::Method { .. }, Role::Field { .. }) if runs_with_class => {
                    used.class == user.class && (is_below || has_no_value)
                }
                (Role::Field { is_static }, Role::Field { .. } | Role::Signal)
                    if is_static != used.role.needs_instance() =>
                {
                    used.class == user.class && (is_below || has_no_value)
                }
                // A namespace follows its class.
                (_, role) if role.is_constant() && runs_with_class => {
                    is_below || program.nesting(used.class).any(|outer| outer == user.class)
                }
                (role, other) if role.is_constant() && other.is_constant() => {
                    is_below && (is_bare || matches!(other, Role::Class(_)))
                }
                _ => false,
            },
    )
}

pub fn protect(context: &Context, expression: &mut Expression) {
    let (fact, span) = (context.facts.get(expression.id), expression.span);
    let (Some(true), Symbol::Member(member)) =
        (is_early(context, fact, expression.as_name().is_some()), fact.symbol)
    else {
        return;
    };
    let (object, name) = match &mut expression.kind {
        ExpressionKind::Member { object, name, line_break: None }
            if !matches!(object.kind, ExpressionKind::Assertion { .. }) =>
        {
            (std::mem::take(object), name)
        }
        ExpressionKind::Name(name) => {
            let Some(path) = spelling::class_path(context, context.program.member(member).class)
            else {
                return;
            };
            (Box::new(Expression::path(&path, span)), name)
        }
        _ => return,
    };
    expression.kind =
        ExpressionKind::Index { object, index: Box::new(Expression::string(name.as_str(), span)) };
}

pub fn lower(context: &Context, module: &mut Module) {
    walk::expressions(module, |expression| {
        if let (Symbol::Member(member), ExpressionKind::Index { object, .. }) =
            (context.facts.symbol(expression), &mut expression.kind)
        {
            expression.kind =
                std::mem::take(object).member(context.program.member(member).name.clone()).kind;
        }
    });
}
