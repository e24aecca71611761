//! Operators. One that is written as an operator has TypeScript's meaning; `gd.ops`, `gd.in`,
//! `gd.format`, `gd.is` and the [`methods`] have GDScript's. Operators on `any` have GDScript's too.

mod exhaustion;
mod lower;
pub mod methods;
mod protect;

use gdts_core_ir::BinaryOperator::*;
use gdts_core_ir::*;
use gdts_rewrite::effects::is_repeatable;
use gdts_sema::{Facts, Symbol, Ty};
pub use lower::lower;
pub use protect::protect;

/// Where TypeScript's operator and GDScript's part ways, though both accept the operands.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    JoinsText,
    FloatRemainder,
    IntegerDivision,
    NegativePower,
    ComparesContents,
    TestsElement,
    ComparesKinds,
    BitsOfFraction,
    NumberDivision,
    /// An untyped variable that began as an `int` has been given a fraction.
    MixedRemainder,
    ComparesUnknown,
    /// Only the values tell whether `+` adds or joins.
    AddsOrJoins,
    UnknownOperand,
    /// Godot has no order between a `String` and a `StringName`.
    OrdersName,
}

/// Whether a `float` may be an `int` at run time, since no annotation in the GDScript converts it.
fn may_be_integer(facts: &Facts, operand: &Expression) -> bool {
    facts.ty(operand).parts().iter().any(Ty::is_integer)
        || facts.is_unchecked(operand)
        || match (&operand.kind, facts.symbol(operand)) {
            (_, Symbol::Local(local)) => facts.get(local).ty.is_nullable(),
            (
                ExpressionKind::Assertion { value: inner, target: None }
                | ExpressionKind::Unary { operand: inner, .. },
                _,
            ) => may_be_integer(facts, inner),
            (
                ExpressionKind::Binary { operator: Add | Subtract | Multiply, left, right, .. },
                _,
            ) => may_be_integer(facts, right) && may_be_integer(facts, left),
            _ => false,
        }
}

fn gap(facts: &Facts, operator: BinaryOperator, operands: [&Expression; 2]) -> Option<Gap> {
    let ([left, right], right_operand) = (operands.map(|operand| facts.ty(operand)), operands[1]);
    let is_other = |ty: &Ty| !ty.is_text() && (!ty.is_dynamic() || *ty == Ty::Unknown);
    let is_unknown = [left, right].contains(&&Ty::Unknown);
    let is_fraction = |ty: &Ty| ty.is_numeric() && !ty.is_integer();
    let is_mixed = |ty: &Ty| {
        let present = ty.without_null();
        present.parts().len() > 1
            && !present.is_numeric()
            && !present.is_text()
            && !present.is_object()
    };
    let are_integers = left.is_integer() && right.is_integer();
    let is_negative =
        matches!(right_operand.kind, ExpressionKind::Unary { operator: UnaryOperator::Negate, .. });
    match operator {
        Add if left.is_text() && is_other(right) || right.is_text() && is_other(left) => {
            Some(Gap::JoinsText)
        }
        Equal | NotEqual if is_unknown && ![left, right].contains(&&Ty::Null) => {
            Some(Gap::ComparesUnknown)
        }
        Add if [left, right]
            .into_iter()
            .any(|ty| is_mixed(ty) && ty.parts().iter().any(Ty::is_text)) =>
        {
            Some(Gap::AddsOrJoins)
        }
        Divide | Remainder if is_unknown && !left.is_text() => Some(Gap::UnknownOperand),
        Remainder
            if are_integers && operands.iter().any(|operand| facts.is_given_fraction(operand)) =>
        {
            Some(Gap::MixedRemainder)
        }
        Remainder if is_fraction(left) || left.is_numeric() && is_fraction(right) => {
            Some(Gap::FloatRemainder)
        }
        Divide
            if operands.iter().all(|operand| {
                facts.ty(operand).is_integer() || facts.is_given_integer(operand)
            }) =>
        {
            Some(Gap::IntegerDivision)
        }
        Power if are_integers && is_negative => Some(Gap::NegativePower),
        Equal | NotEqual
            if left.without_null().is_container() && right.without_null().is_container() =>
        {
            Some(Gap::ComparesContents)
        }
        Equal | NotEqual
            if [left, right].into_iter().any(is_mixed) && ![left, right].contains(&&Ty::Null) =>
        {
            Some(Gap::ComparesKinds)
        }
        Divide
            if left.is_numeric()
                && right.is_numeric()
                && ([left, right].contains(&&Ty::Number)
                    || operands.iter().all(|operand| may_be_integer(facts, operand))) =>
        {
            Some(Gap::NumberDivision)
        }
        BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight
            if is_fraction(left) || is_fraction(right) =>
        {
            Some(Gap::BitsOfFraction)
        }
        Less | LessOrEqual | Greater | GreaterOrEqual
            if left.is_text() && right.is_text() && left != right =>
        {
            Some(Gap::OrdersName)
        }
        In if matches!(right.without_null(), Ty::Array(_) | Ty::Value(_)) => {
            Some(Gap::TestsElement)
        }
        _ => None,
    }
}

/// The left operand of `target = gd.ops.add(target, …)`, which stands for `target += …`.
fn repeated_target<'tree>(
    target: &Expression,
    value: &'tree mut Expression,
) -> Option<&'tree mut Expression> {
    match &mut value.kind {
        ExpressionKind::Binary { operator, left, spelling, .. }
            if *spelling != Spelling::Operator
                && !operator.yields_bool()
                && is_repeatable(left)
                && left.same_as(target) =>
        {
            Some(left)
        }
        _ => None,
    }
}
