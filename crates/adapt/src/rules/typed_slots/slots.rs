//! Finds the places that values go into.

use gdts_core_ir::rewrite::{self, Visitor};
use gdts_core_ir::*;
use gdts_sema::{Symbol, Ty};
use rustc_hash::FxHashSet;

use crate::Context;

/// A place that a value goes into.
#[derive(Clone, Default)]
struct Slot {
    ty: Ty,
    /// An annotation in the GDScript gives it that type, so Godot enforces it.
    is_enforced: bool,
}

fn is_enforced(written: Option<&Type>) -> bool {
    written.is_some_and(|written| matches!(written.kind, TypeKind::Named { .. }))
}

/// Visits each argument, assigned value and returned value, with the type of its place and
/// whether Godot enforces that.
pub fn each_flow(
    context: &Context,
    module: &mut Module,
    visit: impl FnMut(&mut Expression, &Ty, bool),
) {
    struct Walk<'c, 'p, 'a, Visit> {
        context: &'c Context<'p, 'a>,
        returns: Slot,
        enforced_locals: FxHashSet<NodeId>,
        visit: Visit,
    }
    impl<Visit: FnMut(&mut Expression, &Ty, bool)> Visitor for Walk<'_, '_, '_, Visit> {
        fn function(&mut self, function: &mut Function) {
            let stated = function.returns.as_ref().map(|returns| Slot {
                ty: self.context.facts.get(returns.id).ty.awaited(),
                is_enforced: is_enforced(Some(returns)),
            });
            let outer = std::mem::replace(&mut self.returns, stated.unwrap_or_default());
            rewrite::walk_function(self, function);
            self.returns = outer;
        }

        fn variable(&mut self, variable: &mut Variable) {
            rewrite::walk_variable(self, variable);
            let Some(declared) = &variable.declared else { return };
            let (ty, is_enforced) =
                (&self.context.facts.get(declared.id).ty, is_enforced(Some(declared)));
            self.enforced_locals
                .extend((is_enforced && matches!(ty, Ty::Array(_))).then_some(variable.id));
            variable.value.iter_mut().for_each(|value| (self.visit)(value, ty, is_enforced));
        }

        fn statement(&mut self, statement: &mut Statement) {
            rewrite::walk_statement(self, statement);
            match &mut statement.kind {
                StatementKind::Assign { target, operator: None, value } => {
                    let is_enforced = match self.context.facts.symbol(target) {
                        // This may stand for `+=`.
                        _ if matches!(value.kind, ExpressionKind::Binary { .. }) => false,
                        Symbol::Local(local) => self.enforced_locals.contains(&local),
                        Symbol::Member(field) => is_enforced(
                            self.context
                                .program
                                .member(field)
                                .variable()
                                .and_then(|field| field.declared.as_ref()),
                        ),
                        _ => false,
                    };
                    (self.visit)(value, self.context.facts.ty(target), is_enforced)
                }
                StatementKind::Return(Some(value)) => {
                    (self.visit)(value, &self.returns.ty, self.returns.is_enforced)
                }
                _ => {}
            }
        }

        fn expression(&mut self, expression: &mut Expression) {
            rewrite::walk_expression(self, expression);
            let ExpressionKind::Call { callee, arguments } = &mut expression.kind else { return };
            let (symbol, Some(signature)) =
                (self.context.facts.symbol(callee), self.context.facts.ty(callee).signature())
            else {
                return;
            };
            let method = if let Symbol::Member(method) = symbol {
                self.context.program.member(method).function()
            } else {
                None
            };
            for (position, (argument, slot)) in
                arguments.items.iter_mut().zip(&signature.parameters).enumerate()
            {
                // The engine converts an array by itself.
                if !matches!(symbol, Symbol::Engine(..) | Symbol::Global(_))
                    || slot.signature().is_some()
                {
                    let written = method.and_then(|method| {
                        method.parameters.items.get(position)?.variable.declared.as_ref()
                    });
                    (self.visit)(argument, slot, is_enforced(written));
                }
            }
        }
    }
    Walk { context, returns: Slot::default(), enforced_locals: FxHashSet::default(), visit }
        .class(&mut module.class);
}
