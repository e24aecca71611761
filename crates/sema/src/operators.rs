//! The results of operators, by the engine's table.

use gdts_core_ir::{BinaryOperator, UnaryOperator};

use crate::{Program, Ty};

impl Program<'_> {
    pub fn binary_result(&self, operator: BinaryOperator, left: &Ty, right: &Ty) -> Ty {
        let has = |wanted: &Ty| left.parts().iter().chain(right.parts()).any(|part| part == wanted);
        let is_number_or_text =
            |ty: &Ty| ty.parts().iter().all(|part| part.is_numeric() || part.is_text());
        match operator {
            _ if operator.yields_bool() => Ty::BOOL,
            _ if operator.helper().is_none() => Ty::INT,
            BinaryOperator::Remainder if left.is_text() => Ty::STRING,
            BinaryOperator::Add if left.is_text() || right.is_text() => Ty::STRING,
            _ if left.is_integer() && right.is_integer() => Ty::INT,
            _ if left.is_numeric() && right.is_numeric() => {
                if has(&Ty::FLOAT) {
                    Ty::FLOAT
                } else {
                    Ty::Number
                }
            }
            BinaryOperator::Add if is_number_or_text(left) && is_number_or_text(right) => {
                let [left, right] = [left, right].map(|side| side.filtered(Ty::is_numeric));
                Ty::union([self.binary_result(operator, &left, &right), Ty::STRING])
            }
            _ if [left, right].contains(&&Ty::Unknown) => Ty::Unknown,
            BinaryOperator::Add if matches!(left, Ty::Array(_)) && left == right => left.clone(),
            _ => {
                let result = || {
                    self.api
                        .class(left.built_in_name()?)?
                        .operator(operator.symbol(), right.built_in_name()?)
                };
                result().map_or(Ty::Variant, |result| self.engine_type(result))
            }
        }
    }

    pub(crate) fn unary_result(operator: UnaryOperator, operand: Ty) -> Ty {
        match operator {
            UnaryOperator::Not => Ty::BOOL,
            UnaryOperator::Complement => Ty::INT,
            _ if operand.is_integer() || operand == Ty::BOOL => Ty::INT,
            _ if operand.is_text() => Ty::Number,
            UnaryOperator::Negate | UnaryOperator::Plus => operand,
        }
    }
}
