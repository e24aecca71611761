//! The modern dialect's methods that stand for GDScript's operators, such as `a.add(b)`.
//!
//! Only a type that can have no method of that name has one, so no script's method is mistaken for it.

use gdts_core_ir::BinaryOperator::*;
use gdts_core_ir::*;

use crate::body::Analyzer;
use crate::{Facts, Program, Symbol, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Binary(BinaryOperator),
    /// `/` that drops the fraction.
    WholeDivision,
    /// `%` on a string.
    Format,
    Negate,
    /// `dictionary[key]`.
    Read,
    /// `dictionary[key] = value`.
    Store,
}

/// The types that have a method.
#[derive(Clone, Copy)]
enum Receiver {
    /// A vector, a colour, a transform and the like.
    Composite,
    Sequence,
    Number,
    Text,
    Container,
    /// All but a dictionary, whose key the name could be. No script can declare a keyword.
    Any,
}

const METHODS: &[(&str, Receiver, Operation)] = &[
    ("add", Receiver::Composite, Operation::Binary(Add)),
    ("sub", Receiver::Composite, Operation::Binary(Subtract)),
    ("mul", Receiver::Composite, Operation::Binary(Multiply)),
    ("div", Receiver::Composite, Operation::Binary(Divide)),
    ("rem", Receiver::Composite, Operation::Binary(Remainder)),
    ("lt", Receiver::Composite, Operation::Binary(Less)),
    ("lte", Receiver::Composite, Operation::Binary(LessOrEqual)),
    ("gt", Receiver::Composite, Operation::Binary(Greater)),
    ("gte", Receiver::Composite, Operation::Binary(GreaterOrEqual)),
    ("neg", Receiver::Composite, Operation::Negate),
    // On an array, `add` would read as if it changed it.
    ("plus", Receiver::Sequence, Operation::Binary(Add)),
    ("equals", Receiver::Sequence, Operation::Binary(Equal)),
    ("mul", Receiver::Number, Operation::Binary(Multiply)),
    ("idiv", Receiver::Number, Operation::WholeDivision),
    ("sprintf", Receiver::Text, Operation::Format),
    ("get_at", Receiver::Container, Operation::Read),
    ("set_at", Receiver::Container, Operation::Store),
    ("in", Receiver::Any, Operation::Binary(In)),
];

const ANY_COMPOSITE: Ty = Ty::Value("Vector2");

impl Receiver {
    fn includes(self, ty: &Ty) -> bool {
        let is_sequence =
            |part: &Ty| matches!(part, Ty::Array(_) | Ty::Tuple(_)) || part.is_packed();
        ty.parts().iter().all(|part| match self {
            Self::Composite => part.is_composite() && !part.is_packed(),
            Self::Sequence => is_sequence(part),
            Self::Number => part.is_numeric(),
            Self::Text => part.is_text(),
            Self::Container => part.is_container() && !part.is_collection() || part.is_packed(),
            Self::Any => is_sequence(part) || !part.is_container(),
        })
    }
}

impl Operation {
    /// What a method of this type stands for.
    pub fn of(receiver: &Ty, name: &str) -> Option<Self> {
        let mut rows = METHODS.iter().filter(|row| row.0 == name);
        rows.find(|row| row.1.includes(&receiver.without_null())).map(|row| row.2)
    }

    /// The method with which a value of this type says it.
    pub fn method(self, receiver: &Ty) -> Option<&'static str> {
        METHODS.iter().find(|row| row.2 == self && row.1.includes(receiver)).map(|row| row.0)
    }

    /// The method with which the result of another operation says it, whatever its type.
    pub fn after_operation(self) -> Option<&'static str> {
        self.method(&ANY_COMPOSITE)
    }

    /// Whether some type has a method of this name that works out a value from its operands.
    pub fn is_computing_method(name: &str) -> bool {
        METHODS.iter().any(|row| row.0 == name && !matches!(row.2, Self::Read | Self::Store))
    }
}

impl Facts {
    /// The operation that an expression calls.
    pub fn operation(&self, call: &Expression) -> Option<Operation> {
        let ExpressionKind::Call { callee, .. } = &call.kind else { return None };
        if let Symbol::Operator(operation) = self.symbol(callee) { Some(operation) } else { None }
    }
}

impl Analyzer<'_, '_> {
    /// `None` if the callee, which has its facts, is no such method. The arguments are then untouched.
    pub fn operator_call(&mut self, callee: &Expression, arguments: &[Expression]) -> Option<Ty> {
        let ExpressionKind::Member { object, name, .. } = &callee.kind else { return None };
        let is_free = match (self.facts.symbol(callee), self.facts.ty(object)) {
            (Symbol::Key, Ty::Structure(structure)) => structure.property(name).is_none(),
            (symbol, _) => symbol == Symbol::Unresolved,
        };
        if !is_free || !self.has_library() {
            return None;
        }
        // No operator gives an object, so even a result without a type has no methods of a script.
        let is_result = self.facts.ty(object).is_dynamic()
            && self.facts.operation(object).is_some_and(|inner| inner != Operation::Read);
        let operation =
            Operation::of(if is_result { &ANY_COMPOSITE } else { self.facts.ty(object) }, name)?;
        let left = self.facts.ty(object).without_null();
        let given: Vec<_> =
            arguments.iter().map(|argument| self.infer(argument).erased()).collect();
        let right = given.into_iter().next().unwrap_or_default();
        let result = match (operation, &left) {
            (Operation::Binary(_), _)
                if self.sees_as_godot() && (left.is_dynamic() || right.is_dynamic()) =>
            {
                Ty::Variant
            }
            (Operation::Binary(operator), _) => self.program.binary_result(operator, &left, &right),
            (Operation::WholeDivision, _) => Ty::INT,
            (Operation::Format, _)
                if self.sees_as_godot() && left != Ty::STRING && right.is_dynamic() =>
            {
                Ty::Variant
            }
            (Operation::Format, _) => Ty::STRING,
            (Operation::Negate, _) => Program::unary_result(UnaryOperator::Negate, left),
            (Operation::Read, Ty::Dictionary(types)) => types[1].clone(),
            (Operation::Read, _) => Ty::Variant,
            (Operation::Store, _) => Ty::Void,
        };
        self.record(callee.id, Symbol::Operator(operation), Ty::Variant, true);
        Some(result)
    }
}
