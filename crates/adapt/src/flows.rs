//! Values that go into a typed place, where GDScript asks for more than TypeScript does: a callback
//! must take every argument, and an array must carry its element type at run time.

use gdts_core_ir::rewrite::{self, Visitor};
use gdts_core_ir::*;
use gdts_sema::{Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::checker::spelling;
use crate::{Context, walk};

/// Visits each argument, assigned value and returned value, with the type of its place.
fn each_flow(context: &Context, module: &mut Module, visit: impl FnMut(&mut Expression, &Ty)) {
    struct Walk<'c, 'p, 'a, Visit> {
        context: &'c Context<'p, 'a>,
        returns: Ty,
        visit: Visit,
    }
    impl<Visit: FnMut(&mut Expression, &Ty)> Visitor for Walk<'_, '_, '_, Visit> {
        fn function(&mut self, function: &mut Function) {
            let stated = function
                .returns
                .as_ref()
                .map(|returns| self.context.facts.get(returns.id).ty.awaited());
            let outer = std::mem::replace(&mut self.returns, stated.unwrap_or_default());
            rewrite::walk_function(self, function);
            self.returns = outer;
        }
        fn variable(&mut self, variable: &mut Variable) {
            rewrite::walk_variable(self, variable);
            if let (Some(declared), Some(value)) = (&variable.declared, &mut variable.value) {
                (self.visit)(value, &self.context.facts.get(declared.id).ty);
            }
        }
        fn statement(&mut self, statement: &mut Statement) {
            rewrite::walk_statement(self, statement);
            match &mut statement.kind {
                StatementKind::Assign { target, operator: None, value } => {
                    (self.visit)(value, self.context.facts.ty(target))
                }
                StatementKind::Return(Some(value)) => (self.visit)(value, &self.returns),
                _ => {}
            }
        }
        fn expression(&mut self, expression: &mut Expression) {
            rewrite::walk_expression(self, expression);
            let ExpressionKind::Call { callee, arguments } = &mut expression.kind else { return };
            // The engine converts an array by itself.
            let is_engine =
                matches!(self.context.facts.symbol(callee), Symbol::Engine(..) | Symbol::Global(_));
            let slots = self
                .context
                .facts
                .ty(callee)
                .signature()
                .into_iter()
                .flat_map(|signature| &signature.parameters);
            for (argument, slot) in arguments
                .items
                .iter_mut()
                .zip(slots)
                .filter(|(_, slot)| !is_engine || slot.signature().is_some())
            {
                (self.visit)(argument, slot);
            }
        }
    }
    Walk { context, returns: Ty::Variant, visit }.class(&mut module.class);
}

enum Need {
    /// The function takes this many arguments too few.
    Parameters(usize),
    /// The variable that holds the array needs the place's type.
    Annotation(NodeId),
    /// A new array without a type needs copying into one that has it.
    Conversion,
}

/// The variables that have no annotation, and get an array literal and nothing else.
fn literal_arrays(context: &Context, module: &mut Module) -> FxHashSet<NodeId> {
    let mut found = FxHashSet::default();
    walk::variables(module, |variable| {
        let is_literal = variable
            .value
            .as_ref()
            .is_some_and(|value| matches!(value.kind, ExpressionKind::Array(_)));
        found.extend(
            (is_literal && variable.declared.is_none() && !variable.is_inferred)
                .then_some(variable.id),
        );
    });
    walk::statements(module, |statement| {
        if let StatementKind::Assign { target, .. } = &statement.kind
            && let Some(variable) = context.declaration(target)
        {
            found.remove(&variable);
        }
    });
    found
}

fn need(
    context: &Context,
    arrays: &FxHashSet<NodeId>,
    value: &Expression,
    slot: &Ty,
) -> Option<Need> {
    match (slot, &value.kind) {
        (_, ExpressionKind::Assertion { .. }) => None,
        (Ty::Function(slot), _) if slot.is_callback => {
            let own = context.facts.ty(value).signature().filter(|own| !own.is_variadic)?;
            slot.parameters.len().checked_sub(own.parameters.len()).filter(|missing| *missing > 0).map(Need::Parameters)
        }
        (Ty::Array(element), _) if element.is_dynamic() || matches!(**element, Ty::Structure(_) | Ty::Union(_)) => None,
        (Ty::Array(_), ExpressionKind::Call { callee, .. }) => {
            matches!(context.facts.symbol(callee), Symbol::Engine(owner, method) if (owner.name, method.name) == ("Array", "map")).then_some(Need::Conversion)
        }
        (Ty::Array(_), _) => context.declaration(value).filter(|variable| arrays.contains(variable)).map(Need::Annotation),
        _ => None,
    }
}

pub fn protect(context: &Context, module: &mut Module) {
    let arrays = literal_arrays(context, module);
    each_flow(context, module, |value, slot| {
        let name = match need(context, &arrays, value, slot) {
            None => return,
            Some(Need::Parameters(_)) => "Callable",
            Some(Need::Annotation(_) | Need::Conversion) => "Array",
        };
        walk::assert_type(value, Type::named(name, value.span).kind);
    });
}

/// Returns the annotations that variables need, to be set once the written ones are lowered.
pub fn lower(context: &mut Context, module: &mut Module) -> FxHashMap<NodeId, Type> {
    let arrays = literal_arrays(context, module);
    let mut annotations = FxHashMap::default();
    let mut unnamed = Vec::new();

    each_flow(context, module, |value, slot| {
        let span = value.span;
        match (need(context, &arrays, value, slot), &mut value.kind) {
            (None, _) => {}
            (Some(Need::Parameters(missing)), ExpressionKind::Lambda(lambda)) => {
                let unused = |_| Parameter {
                    variable: Variable::new(context.fresh_name("_unused"), span),
                    is_rest: false,
                    span,
                    trivia: Trivia::default(),
                };
                lambda.parameters.items.extend((0..missing).map(unused));
            }
            (Some(Need::Parameters(missing)), _) => value.wrap(|function| {
                function.member("unbind").call(vec![Expression::integer(missing as i64, span)])
            }),
            (Some(Need::Annotation(variable)), _) => match gdscript_type(context, slot) {
                Some(written) => drop(annotations.insert(variable, written)),
                None => unnamed.push(span),
            },
            (Some(Need::Conversion), _) => match element_arguments(context, slot, span) {
                Some(arguments) => value.wrap(|array| {
                    Expression::name("Array", span).call([vec![array], arguments].concat())
                }),
                None => unnamed.push(span),
            },
        }
    });
    for span in unnamed {
        let hint = "declare a variable with the array's type, and fill it with `assign`";
        context.report(
            Code::Unsupported,
            span,
            "this array has no element type at run time, and GDScript needs one here",
            hint,
        );
    }
    annotations
}

/// `None` for a type that this file's GDScript has no name for.
fn gdscript_type(context: &Context, array: &Ty) -> Option<Type> {
    let Ty::Array(element) = array else { return None };
    let mut written = spelling::spell(context, element)?;
    let TypeKind::Named { path, arguments } = &mut written.kind else { return None };
    arguments.clear();
    let is_global = |root: &Name| {
        context.program.global_class(root).is_some()
            || !matches!(**element, Ty::Script(_)) && !element.is_script_enum()
    };
    path.first().is_some_and(is_global).then(|| Type::array_of(written))
}

/// The arguments of `Array(from, type, class_name, script)` after the first.
fn element_arguments(context: &Context, array: &Ty, span: Span) -> Option<Vec<Expression>> {
    let Ty::Array(element) = array else { return None };
    let name = |text: &str| {
        Expression::new(
            ExpressionKind::Text { value: text.into(), kind: TextKind::Name, multiline: false },
            span,
        )
    };
    let (kind, class, script) = match &**element {
        Ty::Engine(class) => ("Object", class.name, None),
        Ty::Script(class) => {
            gdscript_type(context, array)?;
            (
                "Object",
                context.program.engine_base(*class)?.name,
                spelling::class_path(context, *class),
            )
        }
        other => (other.built_in_name()?, "", None),
    };
    Some(vec![
        Expression::name(context.program.api.class(kind)?.type_constant(), span),
        name(class),
        script.map(|path| Expression::path(&path, span)).unwrap_or_default(),
    ])
}
