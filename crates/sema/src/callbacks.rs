//! `map` and `reduce`, where an arrow gives a number, a text or a boolean.
//!
//! The typings leave these results `any`, since GDScript passes any `Callable`. An operator on one
//! still has its operands' meaning.

use std::sync::Arc;

use gdts_core_ir::{Expression, ExpressionKind};

use crate::body::Analyzer;
use crate::{Signature, Symbol, Ty};

fn is_primitive(ty: &Ty) -> bool {
    ty.is_numeric() || ty.is_text() || *ty == Ty::BOOL
}

impl Analyzer<'_, '_> {
    fn is_arrow(&self, callback: &Expression) -> bool {
        self.sees_as_tsc() && matches!(callback.kind, ExpressionKind::Lambda(_))
    }

    fn primitive_result(&self, callback: &Expression) -> Option<Ty> {
        Some(self.facts.ty(callback).signature()?.returns.clone()).filter(is_primitive)
    }

    /// The result of a `map` whose arguments have been inferred.
    pub fn mapped(&self, arguments: &[Expression]) -> Option<Ty> {
        let callback = arguments.first().filter(|callback| self.is_arrow(callback))?;
        self.primitive_result(callback).map(Ty::array)
    }

    /// Infers the arguments of a `reduce` that has an arrow and a first value, and returns its result.
    pub fn fold(&mut self, callee: Symbol, object: &Ty, arguments: &[Expression]) -> Option<Ty> {
        let (Symbol::Engine(_, method), Ty::Array(element), [callback, first]) =
            (callee, object, arguments)
        else {
            return None;
        };
        if method.name != "reduce" || !self.is_arrow(callback) {
            return None;
        }
        let first = self.infer(first);
        let given =
            [if is_primitive(&first) { first.clone() } else { Ty::Variant }, (**element).clone()];
        self.infer_for(
            callback,
            &Ty::Function(Arc::new(Signature::fixed(given.into(), Ty::Variant))),
        );
        Some(self.primitive_result(callback).filter(|_| is_primitive(&first)).unwrap_or_default())
    }
}
