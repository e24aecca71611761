//! Operators, by the engine's table.

use gdts_core_ir::{BinaryOperator, NodeId, UnaryOperator};
use gdts_sema::Ty;

use super::{Evaluation, Seen};
use crate::cells::Cell;
use crate::uses::{self, Use};
use crate::value::{Atom, Value};

/// The one type of an operand, as far as an operator cares.
fn kind(value: &Value) -> Ty {
    match value.types().as_slice() {
        _ if value.is_open => Ty::Variant,
        [only] => only.clone(),
        several @ [_, ..] if several.iter().all(Ty::is_numeric) => Ty::Number,
        _ => Ty::Variant,
    }
}

/// What an operator gives on `known` and any operand that it takes.
fn with_unknown(operator: BinaryOperator, known: &Ty, is_left: bool) -> Ty {
    use BinaryOperator::{Add, Divide, Multiply, Power, Remainder, Subtract};
    let number = if *known == Ty::FLOAT { Ty::FLOAT } else { Ty::Number };
    let is_real = matches!(known, Ty::Value("Vector2" | "Vector3" | "Vector4" | "Color"));
    match operator {
        Add | Remainder if known.is_text() && (is_left || operator == Add) => Ty::STRING,
        Add | Subtract | Power if known.is_numeric() => number,
        Divide | Remainder if known.is_numeric() && is_left => number,
        Add | Subtract if known.is_composite() => known.clone(),
        Add if matches!(known, Ty::Array(_)) => Ty::array(Ty::Variant),
        Multiply | Divide if is_real => known.clone(),
        _ => Ty::Variant,
    }
}

impl Evaluation<'_, '_> {
    /// `id` names the array that `+` may make.
    pub fn operation(
        &mut self,
        operator: BinaryOperator,
        left: &Seen,
        right: &Seen,
        id: NodeId,
    ) -> Value {
        self.note(left, Use::Operand(operator, kind(&right.value), true));
        self.note(right, Use::Operand(operator, kind(&left.value), false));
        let (left, right) = (&left.value, &right.value);
        let (lefts, rights) = (left.types(), right.types());
        let mut result = Value::default();
        result.is_unproven = left.is_unproven || right.is_unproven;
        let mut is_valid =
            operator == BinaryOperator::Remainder || !left.may_be_null() && !right.may_be_null();
        for (one, other) in
            lefts.iter().flat_map(|one| rights.iter().map(move |other| (one, other)))
        {
            match uses::operation(self.program, operator, one, other) {
                Some(Ty::Array(_)) => {
                    let site = self.site(id);
                    let elements = self.iterate(
                        &left
                            .clone()
                            .with(right)
                            .filtered(|atom| matches!(atom.ty(), Some(Ty::Array(_)))),
                    );
                    self.write(Cell::Elements(site), &elements.value);
                    result.add(Atom::Array(site));
                }
                Some(ty) => result.join(&Value::of(&ty)),
                None => {
                    is_valid &= operator.yields_bool()
                        && one.is_class()
                        && self.program.are_comparable(one, other)
                }
            }
        }
        // An operand that is only ever `null` has a type of its own to Godot.
        let is_equality = matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual);
        let is_searched = |ty: &Ty| ty.is_container() || ty.is_text() || ty.is_packed();
        self.suspect_unless(|_| match operator {
            BinaryOperator::In => {
                rights.iter().all(is_searched) && (is_valid || rights.iter().all(Ty::is_container))
            }
            _ => is_valid || is_equality && lefts == rights,
        });
        if operator.yields_bool() {
            return Value::of(&Ty::BOOL);
        }
        if operator.helper().is_none() {
            return Value::of(&Ty::INT);
        }
        for (unknown, known, is_left) in [(right, &lefts, true), (left, &rights, false)] {
            for ty in known.iter().filter(|_| unknown.is_open) {
                result.join(&Value::of(&with_unknown(operator, ty, is_left)));
            }
        }
        if left.is_open && right.is_open { result.opened() } else { result }
    }

    pub fn sign(&mut self, operator: UnaryOperator, operand: &Seen) -> Value {
        let is_complement = operator == UnaryOperator::Complement;
        let like = if is_complement { BinaryOperator::BitXor } else { BinaryOperator::Multiply };
        self.note(operand, Use::Operand(like, Ty::INT, true));
        let types = operand.value.types();
        self.suspect_unless(|this| {
            types.iter().all(|ty| {
                uses::operation(this.program, like, ty, &Ty::INT).is_some()
                    && (ty.is_numeric()
                        || matches!(ty, Ty::Value(name) if name.starts_with("Vector")))
            })
        });
        if is_complement {
            return Value::of(&Ty::INT);
        }
        types.iter().fold(operand.value.emptied(), |all, ty| {
            all.with(&Value::of(if ty.is_integer() { &Ty::INT } else { ty }))
        })
    }
}
