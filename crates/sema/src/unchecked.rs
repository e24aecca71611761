//! The values whose type only `tsc` vouches for.
//!
//! Godot converts a number, and checks a container's element type, where an annotation in the
//! GDScript asks it to. Tuples, object types, nested containers and type parameters have none.

use gdts_core_ir::*;

use crate::body::Analyzer;
use crate::{MemberId, Role, Symbol, Ty};

impl Analyzer<'_, '_> {
    /// The expression and its parts have their facts.
    pub fn note_unchecked(&mut self, expression: &Expression) {
        if self.sees_as_tsc() && self.is_unchecked(expression) {
            self.facts.mark_unchecked(expression.id);
        }
    }

    fn is_unchecked(&self, expression: &Expression) -> bool {
        let facts = &self.facts;
        let Some(ty) = Some(facts.ty(expression)).filter(|ty| !ty.is_dynamic()) else {
            return false;
        };
        let is_open = |part: &Expression| facts.is_unchecked(part) || facts.ty(part).is_integer();
        match (&expression.kind, facts.symbol(expression)) {
            (_, Symbol::Key) => true,
            _ if expression.as_intrinsic().is_some() => !ty.is_integer(),
            (ExpressionKind::Sequence(sequence), _) => facts.is_unchecked(&sequence.value),
            (_, Symbol::Local(local)) => facts.get(local).is_unchecked,
            (_, Symbol::Member(member)) => self.gives_unchecked(member),
            (ExpressionKind::Index { object, .. }, _) => self.has_unchecked_elements(object),
            // A literal converts none of its numbers.
            (ExpressionKind::Array(items), _) => items
                .items
                .iter()
                .any(|item| *facts.ty(item) == Ty::FLOAT && facts.is_unchecked(item)),
            (ExpressionKind::Call { callee, .. }, _) => {
                if let Some(is_unchecked) = self.is_unchecked_builtin(callee, ty) {
                    return is_unchecked;
                }
                match (&callee.kind, facts.symbol(callee)) {
                    (ExpressionKind::Member { object, .. }, Symbol::Engine(_, method))
                        if method.is_generic() =>
                    {
                        if ty == facts.ty(object) {
                            facts.is_unchecked(object)
                        } else {
                            self.has_unchecked_elements(object)
                        }
                    }
                    (_, Symbol::Engine(..) | Symbol::Global(_) | Symbol::EngineClass(_)) => false,
                    (_, Symbol::Member(member))
                        if self.program.member(member).function().is_some() =>
                    {
                        facts.is_unchecked(callee)
                    }
                    _ => facts.ty(callee).signature().is_some() && !ty.is_object(),
                }
            }
            (ExpressionKind::Assertion { value, target: Some(target) }, _) => {
                let is_widened = *ty == Ty::FLOAT && facts.ty(value).is_integer();
                let is_claimed = !matches!(target.kind, TypeKind::Coerced(_))
                    && (ty.has_element_type() || is_widened);
                facts.is_unchecked(value)
                    && ty != &Ty::array(Ty::Variant)
                    && ty != &Ty::dictionary()
                    || is_claimed && facts.ty(value) != ty
            }
            (
                ExpressionKind::Assertion { value: inner, .. }
                | ExpressionKind::Await(inner)
                | ExpressionKind::Unary { operand: inner, .. },
                _,
            ) => facts.is_unchecked(inner),
            (ExpressionKind::Conditional { then, otherwise, .. }, _) => {
                facts.is_unchecked(then) || facts.is_unchecked(otherwise)
            }
            (ExpressionKind::Binary { operator, left, right, .. }, _) => {
                use BinaryOperator::{Add, Multiply, Subtract};
                matches!(operator, Add | Subtract | Multiply)
                    && !ty.is_integer()
                    && is_open(left)
                    && is_open(right)
            }
            _ => false,
        }
    }

    pub fn has_unchecked_elements(&self, container: &Expression) -> bool {
        let exact = self.facts.exact(container.id).without_null();
        let holds_containers = match &exact {
            Ty::Array(element) => element.erased().has_element_type(),
            Ty::Dictionary(types) => types[1].erased().has_element_type(),
            _ => false,
        };
        let has_elements = exact.has_element_type() && self.facts.is_unchecked(container);
        self.sees_as_tsc()
            && (holds_containers
                || has_elements
                || matches!(exact, Ty::Tuple(_) | Ty::Map(_) | Ty::Set(_)))
    }

    /// Whether what a function passes to a lambda is unchecked.
    pub fn passes_on_unchecked(&self, callee: &Expression) -> bool {
        match (&callee.kind, self.facts.symbol(callee)) {
            (ExpressionKind::Member { object, .. }, Symbol::Engine(..)) => {
                self.has_unchecked_elements(object)
            }
            _ => self.sees_as_tsc(),
        }
    }

    /// Of a field's value, or of a method's result.
    fn gives_unchecked(&self, member: MemberId) -> bool {
        let (program, info) = (self.program, self.program.member(member));
        let written = match info.role {
            Role::Method { .. } => info.function().and_then(|function| function.returns.as_ref()),
            _ => info.variable().and_then(|variable| variable.declared.as_ref()),
        };
        let result = |ty: Ty| match ty.signature() {
            Some(signature) if info.function().is_some() => signature.returns.awaited(),
            _ => ty,
        };
        match written {
            None => {
                info.function().is_some() || info.field().is_some_and(Field::has_native_accessors)
            }
            Some(written) => is_unchecked(written, &result(program.member_type(member)), || {
                result(program.static_member_type(member))
            }),
        }
    }

    pub fn holds_unchecked(&self, variable: &Variable) -> bool {
        self.sees_as_tsc()
            && match &variable.declared {
                Some(written) => {
                    let ty = self.facts.exact(written.id);
                    is_unchecked(written, ty, || self.static_annotation(written, ty.clone()))
                }
                None => variable
                    .value
                    .as_ref()
                    .map_or(names::untagged(&variable.name).is_some(), |value| {
                        self.facts.is_unchecked(value)
                    }),
            }
    }
}

/// Whether an annotation says more to `tsc` than what Godot sees of it.
fn is_unchecked(written: &Type, ty: &Ty, in_godot: impl FnOnce() -> Ty) -> bool {
    match &written.kind {
        TypeKind::Any | TypeKind::OfValue | TypeKind::Number | TypeKind::Void => false,
        // Migration writes this only for a number that has been converted.
        TypeKind::Erased(_) => ty.has_element_type(),
        _ if ty.without_null().is_object() || ty.is_text() => false,
        _ => {
            let in_godot = in_godot();
            let is_generic =
                matches!(ty, Ty::Array(element) if matches!(**element, Ty::Parameter(..)));
            in_godot.is_dynamic()
                || is_generic
                || ty.has_element_type() && !in_godot.has_element_type()
        }
    }
}
