//! TypeScript's operators, on Godot's values.

use std::cmp::Ordering;

use swc_ecma_ast::{BinaryOp, UnaryOp};

use crate::Result;
use crate::display::{plain, type_name};
use crate::variant::Value::{self, Bool, Float, Int};

pub fn is_truthy(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Bool(truth) => *truth,
        Int(whole) => *whole != 0,
        Float(real) => *real != 0.0 && !real.is_nan(),
        _ => value.as_text() != Some(""),
    }
}

fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right, left.as_text().zip(right.as_text())) {
        (Int(left), Int(right), _) => Some(left.cmp(right)),
        (.., Some((left, right))) => Some(left.cmp(right)),
        _ => left.as_number()?.partial_cmp(&right.as_number()?),
    }
}

/// A container comes as a copy, so it is compared by what it holds.
pub fn are_equal(left: &Value, right: &Value) -> bool {
    order(left, right).map_or_else(|| left == right, Ordering::is_eq)
}

pub fn unary(operator: UnaryOp, operand: &Value) -> Result<Value> {
    Ok(match (operator, operand) {
        (UnaryOp::Bang, _) => Bool(!is_truthy(operand)),
        (UnaryOp::Minus, Int(whole)) => Int(whole.wrapping_neg()),
        (UnaryOp::Minus, Float(real)) => Float(-real),
        (UnaryOp::Plus, Int(_) | Float(_)) => operand.clone(),
        (UnaryOp::Tilde, Int(whole)) => Int(!whole),
        (UnaryOp::TypeOf, Int(_) | Float(_)) => Value::text("number"),
        (UnaryOp::TypeOf, Value::Text(_) | Value::Name(_)) => Value::text("string"),
        (UnaryOp::TypeOf, Bool(_)) => Value::text("boolean"),
        (UnaryOp::TypeOf, Value::Array(..) | Value::Dictionary(_) | Value::Object(_)) => {
            Value::text("object")
        }
        _ => return Err(format!("`{operator}` does not take {}", type_name(operand))),
    })
}

fn on_integers(operator: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match operator {
        BinaryOp::Add => Some(left.wrapping_add(right)),
        BinaryOp::Sub => Some(left.wrapping_sub(right)),
        BinaryOp::Mul => Some(left.wrapping_mul(right)),
        // As in the game.
        BinaryOp::Div => left.checked_div(right),
        BinaryOp::Mod => left.checked_rem(right),
        BinaryOp::Exp => left.checked_pow(right.try_into().ok()?),
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        BinaryOp::BitXor => Some(left ^ right),
        BinaryOp::LShift => left.checked_shl(right.try_into().ok()?),
        BinaryOp::RShift => left.checked_shr(right.try_into().ok()?),
        _ => None,
    }
}

fn on_numbers(operator: BinaryOp, left: f64, right: f64) -> Option<f64> {
    match operator {
        BinaryOp::Add => Some(left + right),
        BinaryOp::Sub => Some(left - right),
        BinaryOp::Mul => Some(left * right),
        BinaryOp::Div => Some(left / right),
        BinaryOp::Mod => Some(left % right),
        BinaryOp::Exp => Some(left.powf(right)),
        _ => None,
    }
}

pub fn binary(operator: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    let numbers = left.as_number().zip(right.as_number());
    let compared = |holds: fn(Ordering) -> bool| {
        order(left, right).map(holds).or(numbers.map(|_| false)).map(Bool)
    };
    let value = match (operator, right) {
        (BinaryOp::EqEq | BinaryOp::EqEqEq, _) => Some(Bool(are_equal(left, right))),
        (BinaryOp::NotEq | BinaryOp::NotEqEq, _) => Some(Bool(!are_equal(left, right))),
        (BinaryOp::Lt, _) => compared(Ordering::is_lt),
        (BinaryOp::LtEq, _) => compared(Ordering::is_le),
        (BinaryOp::Gt, _) => compared(Ordering::is_gt),
        (BinaryOp::GtEq, _) => compared(Ordering::is_ge),
        (BinaryOp::In, Value::Dictionary(entries)) => {
            Some(Bool(entries.iter().any(|(key, _)| are_equal(key, left))))
        }
        (BinaryOp::Add, _) if left.as_text().or(right.as_text()).is_some() => {
            Some(Value::text(&(plain(left) + &plain(right))))
        }
        _ => {
            let wholes = left.as_int().zip(right.as_int());
            let whole = wholes.and_then(|(left, right)| on_integers(operator, left, right));
            let real = numbers.and_then(|(left, right)| on_numbers(operator, left, right));
            whole.map(Int).or(real.map(Float))
        }
    };
    value.ok_or_else(|| {
        format!("`{operator}` does not take {} and {}", type_name(left), type_name(right))
    })
}
