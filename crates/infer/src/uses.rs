//! What code does with the value of a declaration. A use can rule a type out, or speak for one.

use gdts_core_ir::{BinaryOperator, Name};
use gdts_sema::{Program, Symbol, Ty};

#[derive(Clone, Debug, PartialEq)]
pub enum Use {
    /// With the number of arguments, for a call.
    Member(Name, Option<usize>),
    /// With whether the index is a text.
    Indexed(bool),
    Iterated,
    /// With the type of the other operand, and whether that is the right one.
    Operand(BinaryOperator, Ty, bool),
    /// It goes into a place of this type.
    Into(Ty),
    /// The declaration's first value has this type.
    Initial(Ty),
    Condition,
    NullTest,
    /// By `is`, `typeof` or `has_method`: the code expects several types.
    TypeTest,
    /// It is used where an `is` has failed.
    Excluded(Ty),
    /// No type would pass `tsc`.
    Refused,
    /// Godot might refuse the statement, or run it in another way, if it knew the type.
    Suspect,
    Reassigned,
}

/// What Godot's operator gives, if it takes these operands.
pub fn operation(program: &Program, operator: BinaryOperator, left: &Ty, right: &Ty) -> Option<Ty> {
    if operator == BinaryOperator::Remainder && left.is_text() {
        return Some(Ty::STRING);
    }
    let name = |ty: &Ty| {
        if ty.is_numeric() && !ty.is_integer() { Some("float") } else { ty.built_in_name() }
    };
    let result = program.api.class(name(left)?)?.operator(operator.symbol(), name(right)?)?;
    Some(program.engine_type(result))
}

/// Whether code can use the member on a value of this type without a cast.
pub fn has_member(program: &Program, owner: &Ty, name: &str, arguments: Option<usize>) -> bool {
    let (symbol, ty) = program.access(owner, name, arguments.is_some());
    let takes = arguments
        .is_none_or(|count| ty.signature().is_some_and(|signature| signature.takes(count)));
    match (owner, symbol) {
        (Ty::Dictionary(_), _) if arguments.is_none() => symbol == Symbol::Unresolved,
        (Ty::Meta(_), _) if name == "new" => true,
        (_, Symbol::Unresolved) => false,
        (_, Symbol::Member(member)) => takes && program.typescript_member_name(member) == name,
        _ => takes,
    }
}

impl Use {
    /// Whether `tsc` takes this use of a value that has one of `parts` as its type, with no `as any`.
    pub fn allows(&self, program: &Program, parts: &[Ty]) -> bool {
        let is_single = parts.len() == 1;
        let each = |test: &dyn Fn(&Ty) -> bool| parts.iter().all(test);
        let has_positions = |ty: &Ty| {
            matches!(ty, Ty::Array(_))
                || matches!(ty, Ty::Value(name) if !program.indexed_value(name).is_dynamic())
        };
        match self {
            Self::Member(name, arguments) => {
                let found = |part: &Ty| program.access(part, name, arguments.is_some()).1;
                each(&|part| {
                    has_member(program, part, name, *arguments)
                        && (is_single || found(part) == found(&parts[0]))
                })
            }
            Self::Indexed(is_text) => {
                is_single
                    && each(&|part| {
                        matches!(part, Ty::Dictionary(_)) || has_positions(part) && !is_text
                    })
            }
            Self::Iterated => {
                is_single
                    && each(&|part| part.is_container() || !program.element(part).is_dynamic())
            }
            Self::Operand(
                BinaryOperator::Equal | BinaryOperator::NotEqual | BinaryOperator::In,
                ..,
            ) => true,
            Self::Operand(operator, other, is_right) => {
                let takes = |own: &Ty| match other {
                    _ if operator.helper().is_none() => own.is_numeric(),
                    _ if other.is_dynamic() => own.built_in_name().is_some() && *own != Ty::BOOL,
                    _ if own.is_numeric() && other.is_numeric() => true,
                    _ if *is_right => operation(program, *operator, own, other).is_some(),
                    _ => operation(program, *operator, other, own).is_some(),
                };
                is_single && each(&takes)
                    || *operator == BinaryOperator::Remainder && other.is_text() && !is_right
            }
            Self::Into(slot) => each(&|part| {
                program.fits(part, slot)
                    || is_single
                        && (part.is_class() && program.inherits(&slot.without_null(), part)
                            || is_converted(part, slot))
            }),
            Self::Excluded(tested) => !each(&|part| program.fits(part, tested)),
            Self::Condition => is_single || each(&Ty::is_class),
            Self::Refused => false,
            Self::Initial(_)
            | Self::NullTest
            | Self::TypeTest
            | Self::Suspect
            | Self::Reassigned => true,
        }
    }

    /// Whether code that runs at all gives this use nothing much unlike `ty`, which it allows.
    pub fn confirms(&self, program: &Program, ty: &Ty) -> bool {
        let is_alike = |other: &Ty| {
            !other.is_dynamic() && *other != Ty::Null && program.are_comparable(ty, other)
        };
        match self {
            Self::Member(_, arguments) => arguments.is_some() || !matches!(ty, Ty::Dictionary(_)),
            Self::Indexed(is_text) => *is_text || matches!(ty, Ty::Array(_)),
            Self::Iterated => matches!(ty, Ty::Array(_)),
            Self::Operand(BinaryOperator::In, ..) => false,
            Self::Operand(BinaryOperator::Remainder, other, _) if other.is_text() => false,
            Self::Operand(operator, other, _) => {
                is_alike(other) || ty.is_composite() && !operator.yields_bool()
            }
            Self::Into(other) | Self::Initial(other) => is_alike(other),
            Self::Condition => *ty == Ty::BOOL,
            _ => false,
        }
    }

    /// The type that a value must have for this use to run, where the use alone tells.
    pub fn demands(&self) -> Option<Ty> {
        use BinaryOperator::{Divide, Equal, In, Multiply, NotEqual, Remainder};
        let ty = match self {
            Self::Into(slot) => slot.parts().first()?.clone(),
            Self::Operand(In | Multiply | Divide | Remainder, ..) => return None,
            Self::Operand(Equal | NotEqual, other, _) if other.is_object() => return None,
            Self::Operand(_, other, _) => other.clone(),
            _ => return None,
        };
        match ty {
            Ty::Enum(_) => Some(Ty::INT),
            _ if ty.is_numeric() => Some(Ty::Number),
            _ if ty.is_text() => Some(Ty::STRING),
            // A text, or another kind of array, would do for these.
            Ty::Value("NodePath" | "Color") => None,
            _ if ty.is_packed() => None,
            Ty::Value(_) | Ty::Engine(_) | Ty::Script(_) => Some(ty),
            Ty::Array(_) => Some(Ty::array(Ty::Variant)),
            Ty::Dictionary(_) => Some(Ty::dictionary()),
            _ => None,
        }
    }
}

/// Whether Godot converts the one to the other by itself, which has a spelling of its own.
fn is_converted(value: &Ty, slot: &Ty) -> bool {
    let (Some(value), Some(slot)) =
        (value.built_in_name(), slot.parts().first().and_then(Ty::built_in_name))
    else {
        return false;
    };
    value.trim_end_matches('i') == slot.trim_end_matches('i')
        || value.ends_with("Array") && slot.ends_with("Array")
        || value == "String" && matches!(slot, "NodePath" | "Color")
}
