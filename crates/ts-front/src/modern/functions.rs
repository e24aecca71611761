//! Functions that are declared in a function.

use gdts_core_ir::*;
use swc_ecma_ast as ast;

use crate::{Reader, span};

impl Reader<'_> {
    pub fn nested_function(&mut self, declaration: &ast::FnDecl) -> StatementKind {
        self.modern(
            declaration,
            "such declaration in a function",
            "make it a member of the class, or an arrow function",
        );
        let name = span(&declaration.ident);
        let function = self.function(&declaration.function, name);
        let lambda = Expression::new(ExpressionKind::Lambda(Box::new(function)), span(declaration));
        build::declare(&declaration.ident.sym.as_str().into(), None, Some(lambda), name).kind
    }

    /// A named lambda cannot name itself in GDScript, but one in a variable can.
    pub fn function_expression(&mut self, written: &ast::FnExpr) -> ExpressionKind {
        let (whole, start) = (span(written), span(written).before());
        let function = self.function(&written.function, written.ident.as_ref().map_or(start, span));
        let name: Option<Name> = written.ident.as_ref().map(|name| name.sym.as_str().into());
        let names_itself = |own: &Name| {
            let mut is_hidden = false;
            each::variables(&function, |inner| is_hidden |= inner.name == *own);
            each::any(&function, |part| match &part.kind {
                ExpressionKind::Call { callee, .. } => callee.as_name() == Some(own),
                _ => !is_hidden && part.as_name() == Some(own),
            })
        };
        let Some(own) = name.clone().filter(names_itself) else {
            return ExpressionKind::Lambda(Box::new(Function { name, ..function }));
        };
        let variable = self.temporary(&own);
        let mut lambda = Expression::new(ExpressionKind::Lambda(Box::new(function)), whole);
        let rename = |name: &mut Name| {
            if *name == own {
                name.clone_from(&variable)
            }
        };
        walk::variables(&mut lambda, |inner| rename(&mut inner.name));
        walk::expressions(&mut lambda, |part| {
            if let ExpressionKind::Name(name) = &mut part.kind {
                rename(name)
            }
        });
        let declaration = build::declare(&variable, None, Some(lambda), whole);
        Expression::sequence(vec![declaration], Expression::name(variable, whole), whole).kind
    }

    /// The cases of a `switch` share one scope, and the arms of a `match` do not.
    pub fn refuse_shared_functions(&mut self, switch: &ast::SwitchStmt, arms: &[Arm]) {
        let statements = switch.cases.iter().flat_map(|case| &case.cons);
        for function in statements.filter_map(|statement| statement.as_decl()?.as_fn_decl()) {
            let is_it = |part: &Expression| {
                part.as_name().is_some_and(|name| name == function.ident.sym.as_str())
            };
            let is_named_in = |arm: &Arm| {
                let is_own = arm.body.items.iter().any(|own| own.span == span(function));
                let in_label = |label: &Pattern| matches!(label, Pattern::Value(label) if each::any(label, is_it));
                arm.patterns.iter().any(in_label) || !is_own && each::any(&arm.body, is_it)
            };
            if arms.iter().any(is_named_in) {
                self.unsupported(
                    &function.ident,
                    "function that the cases of a `switch` share",
                    "declare it above the `switch`",
                );
            }
        }
    }
}

/// Moves a block's functions to its top, if one is named above where it stands.
pub fn hoist(written: &[ast::Stmt], block: &mut Block) {
    let functions: Vec<_> =
        written.iter().filter_map(|statement| statement.as_decl()?.as_fn_decl()).collect();
    let declares = |statement: &Statement| {
        functions.iter().find(|function| span(**function) == statement.span)
    };
    let is_named_early = |(position, statement): (usize, &Statement)| {
        declares(statement).is_some_and(|function| {
            block.items[..position].iter().any(|above| {
                each::any(above, |part| {
                    part.as_name().is_some_and(|name| name == function.ident.sym.as_str())
                })
            })
        })
    };
    if !functions.is_empty() && block.items.iter().enumerate().any(is_named_early) {
        block.items.sort_by_key(|statement| declares(statement).is_none());
    }
}
