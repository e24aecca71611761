//! Spells GDScript's operators with helpers, wherever TypeScript's own would mean something else.

use gdts_core_ir::BinaryOperator::*;
use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::Ty;

use super::{gap, is_repeatable, repeated_target};
use crate::{Context, walk};

/// How TypeScript writes GDScript's operator on these operands.
fn spelling(context: &Context, operator: BinaryOperator, operands: [&Expression; 2]) -> Spelling {
    let types = operands.map(|operand| context.facts.ty(operand));
    let [left, right] = types;
    let is_number = |ty: &Ty| ty.is_numeric() || ty.is_dynamic();
    let is_text = |ty: &Ty| ty.is_text() || ty.is_dynamic();
    let is_modern = context.program.settings.is_modern;
    let is_native = match operator {
        Remainder if left.is_text() => return Spelling::Format,
        _ if operator.helper().is_none() && operator != In => true,
        _ if gap(context.facts, operator, operands).is_some() => false,
        In => {
            matches!(right, Ty::Dictionary(_))
                && (left.is_text() || is_modern && (left.is_integer() || *left == Ty::Variant))
        }
        Equal | NotEqual => {
            let is_by_value = |ty: &&Ty| {
                // A vector is copied as a number is, so `===` can mean nothing else.
                let is_copied = is_modern
                    && matches!(ty, Ty::Value(_))
                    && !ty.is_packed()
                    && (left == right || types.contains(&&Ty::Variant));
                ty.is_composite() && !is_copied
                    || ty.is_container()
                    || ty.without_null().parts().len() > 1
            };
            let is_null =
                operands.iter().any(|operand| matches!(operand.kind, ExpressionKind::Null));
            // The type of `this` could be any subclass, so `tsc` compares it only with what it fits.
            let is_this = |(one, other): (usize, usize)| {
                operands[one].is_this() && !context.program.fits(types[one], types[other])
            };
            let is_refused = [(0, 1), (1, 0)].into_iter().any(is_this);
            is_null
                || !is_refused
                    && !types.iter().any(is_by_value)
                    && context.program.are_comparable(left, right)
        }
        Add | Less | LessOrEqual | Greater | GreaterOrEqual if types.into_iter().all(is_text) => {
            true
        }
        _ => types.into_iter().all(is_number),
    };
    if is_native { Spelling::Operator } else { Spelling::Helper }
}

pub fn protect(context: &Context, module: &mut Module) {
    let facts = context.facts;
    walk::expressions(module, |expression| {
        let (is_settled, result) = (facts.is_settled(expression), facts.ty(expression));
        match &mut expression.kind {
            ExpressionKind::Binary { operator, left, right, spelling: spelled } => {
                if *spelled == Spelling::Operator {
                    *spelled = if is_settled && operator.yields_bool() {
                        Spelling::Helper
                    } else {
                        spelling(context, *operator, [left, right])
                    };
                }
                // The typings cannot tell a `Vector2i` times a `float` from one times an `int`.
                let types = [facts.ty(left), facts.ty(right)];
                if let Ty::Value(name) = result
                    && types.contains(&&Ty::FLOAT)
                    && types.iter().any(|operand| matches!(operand, Ty::Value(own) if own.strip_suffix('i') == Some(name)))
                {
                    build::assert_type(expression, TypeKind::Coerced(Box::new(Type::named(name, expression.span))));
                }
            }
            ExpressionKind::Unary { operator, operand, spelling }
                if operator.helper().is_some() && facts.ty(operand).is_composite() =>
            {
                *spelling = Spelling::Helper;
            }
            ExpressionKind::Test { value, target, spelling } => {
                let is_primitive = |ty: &Ty| {
                    ty.is_numeric()
                        || ty.is_text()
                        || [Ty::BOOL, Ty::Null, Ty::Void, Ty::Never].contains(ty)
                };
                if !facts.get(target.id).ty.is_object() || is_primitive(facts.ty(value)) {
                    *spelling = Spelling::Helper;
                }
            }
            _ => {}
        }
    });
    walk::statements(module, |statement| {
        let StatementKind::Assign { target, operator, value } = &mut statement.kind else { return };
        let Some(compound) = *operator else {
            // GDScript's `a += f()` calls `f` before it reads `a`, so `a = a + f()` must not become it.
            return repeated_target(target, value)
                .into_iter()
                .for_each(|left| left.wrap(|left| left.asserted(None)));
        };
        match spelling(context, compound, [target, value]) {
            Spelling::Operator => {}
            spelling if is_repeatable(target) => {
                **value = Expression::binary(
                    compound,
                    (**target).clone(),
                    std::mem::take(value),
                    spelling,
                );
                *operator = None;
            }
            _ => {
                // Only the values would tell whether `+=` adds a union or joins it.
                let given = facts.ty(value);
                let is_taken = compound == Add && given.without_null().parts().len() < 2;
                if !is_taken && !given.is_numeric() && !given.is_dynamic() {
                    build::loosen(value);
                }
                build::loosen(target);
            }
        }
    });
}
