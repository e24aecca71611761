//! An analysis that only finds what the names in a GDScript tree refer to, which is much quicker.

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;

use crate::body::{Analyzer, View};
use crate::{Facts, FileId, Language, Program, Symbol, Ty};

impl Program<'_> {
    /// The facts of types, of `super`, of bare names, and of the members of `self`, of a class and of an enum.
    pub fn resolve_names(&self, file: FileId, module: &Module) -> Facts {
        let analyzer = Analyzer::new(self, self.file_class(file), Language::GdScript);
        Analyzer { view: View::Names, ..analyzer }.module(module)
    }
}

impl Analyzer<'_, '_> {
    /// Only a class or an enum itself has a type here, which ends a chain of names at its first value.
    pub fn find_names(&mut self, expression: &Expression, is_callee: bool) -> (Symbol, Ty) {
        let (symbol, ty) = match &expression.kind {
            ExpressionKind::Name(_)
            | ExpressionKind::Member { .. }
            | ExpressionKind::This
            | ExpressionKind::Lambda(_) => self.declared(expression, is_callee),
            ExpressionKind::Call { callee, arguments } => {
                self.find_names(callee, true);
                read::walk_expressions(&mut Parts(self), &arguments.items);
                return Default::default();
            }
            ExpressionKind::Super { arguments, .. } => {
                read::walk_expressions(&mut Parts(self), &arguments.items);
                Default::default()
            }
            _ => {
                read::walk_expression(&mut Parts(self), expression);
                return Default::default();
            }
        };
        let ty = if expression.is_this() || matches!(ty, Ty::Meta(_)) { ty } else { Ty::Variant };
        self.record(expression.id, symbol, ty.clone(), is_callee);
        (symbol, ty)
    }
}

struct Parts<'n, 'p, 'a>(&'n mut Analyzer<'p, 'a>);

impl Visitor for Parts<'_, '_, '_> {
    fn expression(&mut self, expression: &Expression) {
        self.0.find_names(expression, false);
    }

    fn written_type(&mut self, written: &Type) {
        self.0.resolve(written);
    }
}
