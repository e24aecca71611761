//! Conversions and tests that GDScript spells in another way for some types.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Symbol, Ty};

use crate::{Context, walk};

/// Godot refuses `is` where the static types rule it out, and to `tsc` two classes may be alike.
fn tests_unrelated_class(context: &Context, value: &Expression, target: &Type) -> bool {
    let (program, facts) = (context.program, context.facts);
    let (own, target) = (facts.ty(value).without_null(), &facts.get(target.id).ty);
    own.is_class()
        && target.is_class()
        && !program.inherits(&own, target)
        && !program.inherits(target, &own)
}

#[derive(Clone, Copy)]
enum Gap {
    UnrelatedClass,
    NameOfValue,
    /// A sign before what is no number. It holds the function that converts that.
    Sign(&'static str),
    ToText,
    ToBoolean,
}

fn gap(context: &Context, expression: &Expression) -> Option<Gap> {
    let facts = context.facts;
    let ty = |part: &Expression| facts.ty(part).without_null();
    match &expression.kind {
        ExpressionKind::Test { value, target, spelling: Spelling::Operator } => {
            tests_unrelated_class(context, value, target).then_some(Gap::UnrelatedClass)
        }
        ExpressionKind::Index { object, index } => {
            (matches!(facts.ty(object), Ty::Meta(class) if class.is_script_enum())
                && ty(index).is_numeric())
            .then_some(Gap::NameOfValue)
        }
        ExpressionKind::Unary { operator, operand, .. } if operator.helper().is_some() => {
            match ty(operand) {
                Ty::Value("bool") => Some(Gap::Sign("int")),
                other => other.is_text().then_some(Gap::Sign("float")),
            }
        }
        ExpressionKind::Call { callee, arguments } => {
            let (Symbol::EngineClass(class), [value]) =
                (facts.symbol(callee), arguments.items.as_slice())
            else {
                return None;
            };
            let takes = |test: fn(&Ty) -> bool| {
                facts
                    .ty(value)
                    .parts()
                    .iter()
                    .all(|part| test(part) || part.is_dynamic() && *part != Ty::Unknown)
            };
            match class.name {
                "String" if !takes(|part| part.is_text() || *part == Ty::Value("NodePath")) => {
                    Some(Gap::ToText)
                }
                // `and` and `or` give a `bool` already.
                "bool" if value.is_logical() => None,
                "bool" if !takes(|part| part.is_numeric() || *part == Ty::BOOL) => {
                    Some(Gap::ToBoolean)
                }
                _ => None,
            }
        }
        _ => None,
    }
}

fn operand(expression: &mut Expression) -> Option<&mut Expression> {
    match &mut expression.kind {
        ExpressionKind::Test { value: inner, .. }
        | ExpressionKind::Index { index: inner, .. }
        | ExpressionKind::Unary { operand: inner, .. } => Some(inner),
        ExpressionKind::Call { arguments, .. } => arguments.items.first_mut(),
        _ => None,
    }
}

pub fn protect(context: &Context, module: &mut Module) {
    walk::expressions(module, |expression| {
        match (gap(context, expression), &mut expression.kind) {
            (None, _) => {}
            (_, ExpressionKind::Test { spelling, .. }) => *spelling = Spelling::Helper,
            _ => operand(expression).into_iter().for_each(build::loosen),
        }
    });
}

/// `new Vector2i(1, 2)` is `Vector2i(1, 2)`, since a value type has no `new`.
fn drop_new(context: &Context, call: &mut Expression) -> bool {
    let (facts, is_library) = (context.facts, context.facts.builtin(call).is_some());
    let ExpressionKind::Call { callee, .. } = &mut call.kind else { return false };
    let ExpressionKind::Member { object, name, .. } = &mut callee.kind else { return false };
    let is_value = matches!(facts.symbol(object), Symbol::EngineClass(class) if class.is_value);
    if name != "new" || !is_value || is_library {
        return false;
    }
    let class = std::mem::take(&mut **object);
    callee.replace_with(class);
    true
}

/// Returns whether it has changed the expression.
pub fn rewrite(context: &Context, expression: &mut Expression) -> bool {
    let has_changed = drop_new(context, expression);
    let Some(gap) = gap(context, expression) else { return has_changed };
    let (value, span) =
        (operand(expression).map(std::mem::take).unwrap_or_default(), expression.span);
    let replacement = match (gap, std::mem::take(&mut expression.kind)) {
        (Gap::UnrelatedClass, ExpressionKind::Test { target, .. }) => {
            let path =
                if let TypeKind::Named { path, .. } = &target.kind { path.as_slice() } else { &[] };
            build::call("is_instance_of", vec![value, Expression::path(path, span)], span)
        }
        (Gap::NameOfValue, ExpressionKind::Index { object, .. }) => {
            build::method(*object, "find_key", vec![value])
                .asserted(Some(Type::named("String", span)))
        }
        (Gap::Sign(number), ExpressionKind::Unary { operator: UnaryOperator::Negate, .. }) => {
            Expression::unary(UnaryOperator::Negate, build::call(number, vec![value], span), span)
        }
        (Gap::Sign(number), _) => build::call(number, vec![value], span),
        (Gap::ToBoolean, _) => build::not(build::not(value)),
        _ => build::call("str", vec![value], span),
    };
    expression.kind = replacement.kind;
    true
}

/// Godot refuses `is` where what it knows of the value rules the answer out.
pub fn lower(context: &Context, module: &mut Module) {
    walk::expressions(module, |expression| {
        let ExpressionKind::Test { value, target, .. } = &mut expression.kind else { return };
        let own = context.static_facts().ty(value.unasserted());
        let tested = &context.facts.get(target.id).ty;
        let is_ruled_out = match (own.built_in_name(), tested.built_in_name()) {
            (Some(own), Some(tested)) => own != tested,
            (Some(_), None) => tested.is_class(),
            (None, Some(_)) => own.is_class(),
            (None, None) => {
                let is_known = |ty: &Ty| {
                    context.program.ancestry(ty).any(|above| matches!(above, Ty::Engine(_)))
                };
                own.is_class()
                    && is_known(own)
                    && is_known(tested)
                    && context
                        .program
                        .common_ancestor(own, tested)
                        .is_some_and(|common| common != *own && common != *tested)
            }
        };
        if is_ruled_out {
            let any = Type::named("Variant", value.span);
            value.wrap(|inner| build::cast(inner, any));
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn constructors_that_godot_lacks() {
        let source = "f(count: int, name: string) { print(String(count), bool(name), +name); }";
        insta::assert_snapshot!(lowered(source), @r"
        func f(count: int, name: String):
            print(str(count), not not name, float(name))
        ");
    }

    #[test]
    fn a_value_type_is_made_without_new() {
        let source = "f() { print(new Vector2i(1, 2).x, new Color(), new String(3), new Node()); }";
        insta::assert_snapshot!(lowered(source), @r"
        func f():
            print(Vector2i(1, 2).x, Color(), str(3), Node.new())
        ");
    }
}
