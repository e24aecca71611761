//! The values that Godot works out while it loads a script, as far as they are plain to see.

use gdts_core_ir::BinaryOperator::{Add, BitAnd, BitOr, Multiply, ShiftLeft, Subtract};
use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_sema::{EnumId, Facts, MemberId, Role, Symbol, Ty};

use crate::Context;

/// Constants may name each other twice over, or in a cycle.
const MOST_STEPS: u32 = 64;

/// Two that are equal are one key of a dictionary.
#[derive(PartialEq, Eq, Hash)]
pub enum Known {
    Integer(i64),
    Text(String),
    /// Any other value, by its name and its arguments: `true`, `Vector2.UP`, `Vector2i(1, 2)`.
    Spelled(String, Vec<Known>),
}

pub fn known(context: &Context, value: &Expression) -> Option<Known> {
    Folder { context, steps: MOST_STEPS }.value(context.facts, value)
}

pub fn integer(context: &Context, value: &Expression) -> Option<i64> {
    Folder { context, steps: MOST_STEPS }.integer(context.facts, value)
}

/// A negative position counts from the end.
pub fn is_outside(position: i64, size: usize) -> bool {
    !(-(size as i64)..size as i64).contains(&position)
}

/// Whether both are constants, and the one has no such index or key.
pub fn lacks(context: &Context, object: &Expression, index: &Expression) -> bool {
    let Some(index) = known(context, index) else { return false };
    let object = object.unasserted();
    // A container's literal is a constant only as the value of one.
    let held = match context.facts.symbol(object) {
        Symbol::Member(member) => value_of(context, member).map(Expression::unasserted),
        _ => None,
    };
    match (held.map(|held| &held.kind), &index) {
        (Some(ExpressionKind::Array(items)), Known::Integer(position)) => {
            is_outside(*position, items.items.len())
        }
        (Some(ExpressionKind::Dictionary { entries, .. }), Known::Text(wanted)) => {
            entries.items.iter().all(|entry| entry.key.as_string().is_some_and(|key| key != wanted))
        }
        (_, Known::Integer(position)) => {
            matches!(known(context, object), Some(Known::Text(text)) if is_outside(*position, text.chars().count()))
        }
        _ => false,
    }
}

/// The value of a member that is a `const` in GDScript too.
fn value_of<'a>(context: &Context<'_, 'a>, member: MemberId) -> Option<&'a Expression> {
    let info = context.program.member(member);
    let is_constant = info.role == Role::Constant && context.program.is_folded(member);
    info.variable().filter(|_| is_constant)?.value.as_ref()
}

struct Folder<'c, 'p, 'a> {
    context: &'c Context<'p, 'a>,
    steps: u32,
}

impl Folder<'_, '_, '_> {
    fn integer(&mut self, facts: &Facts, value: &Expression) -> Option<i64> {
        match self.value(facts, value)? {
            Known::Integer(value) => Some(value),
            _ => None,
        }
    }

    /// For a value in a member's declaration. No name is followed in another file.
    fn declared(&mut self, member: MemberId, value: &Expression) -> Option<Known> {
        let Context { program, facts, file, .. } = *self.context;
        match program.class(program.member(member).class).file == file {
            true => self.value(facts, value),
            false => self.value(&Facts::default(), value),
        }
    }

    fn enumerator(&mut self, enumeration: MemberId, name: &Name) -> Option<Known> {
        let node = self.context.program.member(enumeration).node?;
        let MemberKind::Enum { enumerators, .. } = &node.kind else { return None };
        let position = enumerators.items.iter().position(|own| own.name == *name)?;
        let mut above = enumerators.items[..=position].iter().rev().zip(0..);
        match above.find_map(|(own, distance)| Some((own.value.as_ref()?, distance))) {
            Some((stated, distance)) => match self.declared(enumeration, stated)? {
                Known::Integer(start) => start.checked_add(distance).map(Known::Integer),
                _ => None,
            },
            None => Some(Known::Integer(position as i64)),
        }
    }

    fn value(&mut self, facts: &Facts, value: &Expression) -> Option<Known> {
        self.steps = self.steps.checked_sub(1)?;
        let spelled = |name: &str| Some(Known::Spelled(name.to_owned(), Vec::new()));
        match (&value.kind, facts.symbol(value)) {
            (ExpressionKind::Number { digits, is_float: true }, _) => spelled(digits),
            (ExpressionKind::Number { .. }, _) => value.as_integer().map(Known::Integer),
            (ExpressionKind::Bool(value), _) => spelled(&value.to_string()),
            (ExpressionKind::Text { value, kind: TextKind::String | TextKind::Name, .. }, _) => {
                Some(Known::Text(value.clone()))
            }
            (ExpressionKind::Unary { operator: UnaryOperator::Negate, operand, .. }, _) => {
                self.integer(facts, operand)?.checked_neg().map(Known::Integer)
            }
            (ExpressionKind::Binary { operator, left, right, .. }, _) => {
                operate(*operator, self.value(facts, left)?, self.value(facts, right)?)
            }
            (ExpressionKind::Call { callee, arguments }, _) => match facts.symbol(callee) {
                Symbol::EngineClass(class) if facts.ty(value).is_composite() => {
                    let parts = arguments.items.iter().map(|part| self.value(facts, part));
                    let parts =
                        parts.collect::<Option<_>>().filter(|_| !facts.ty(value).is_packed());
                    Some(Known::Spelled(class.name.to_owned(), parts?))
                }
                _ => None,
            },
            (_, Symbol::Member(member)) => self
                .declared(member, value_of(self.context, member)?)
                // An annotation may have converted it.
                .filter(|known| match known {
                    Known::Integer(_) => facts.ty(value).is_integer(),
                    Known::Text(_) => facts.ty(value).is_text(),
                    Known::Spelled(..) => true,
                }),
            (ExpressionKind::Member { name, .. }, Symbol::Enumerator) => match facts.ty(value) {
                Ty::Enum(EnumId::Script(enumeration)) => self.enumerator(*enumeration, name),
                _ => spelled(&value.as_path()?),
            },
            (_, Symbol::Engine(_, member) | Symbol::Global(member))
                if member.kind == EngineKind::Constant =>
            {
                spelled(&value.as_path()?)
            }
            _ => None,
        }
    }
}

fn operate(operator: BinaryOperator, left: Known, right: Known) -> Option<Known> {
    match (left, right) {
        (Known::Text(left), Known::Text(right)) if operator == Add => {
            Some(Known::Text(left + &right))
        }
        (Known::Integer(left), Known::Integer(right)) => match operator {
            Add => left.checked_add(right),
            Subtract => left.checked_sub(right),
            Multiply => left.checked_mul(right),
            BitAnd => Some(left & right),
            BitOr => Some(left | right),
            ShiftLeft => left.checked_shl(right.try_into().ok()?),
            _ => None,
        }
        .map(Known::Integer),
        _ => None,
    }
}
