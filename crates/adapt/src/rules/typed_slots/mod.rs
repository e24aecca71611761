//! Values that go into a typed place, where GDScript asks for more than TypeScript does: a callback
//! must take every argument, and an array must carry its element type at run time.

mod slots;

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};
use slots::each_flow;

use crate::spelling;
use crate::{Context, walk};

enum Need {
    /// The function takes this many arguments too few.
    Parameters(usize),
    /// The variable that holds the array needs the place's type.
    Annotation(NodeId),
    /// A new array without a type needs copying into one that has it.
    Conversion,
    /// The array has another element type. A copy would be another array, so this is only reported.
    SameElements,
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
    if found.is_empty() {
        return found;
    }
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
    is_enforced: bool,
) -> Option<Need> {
    match (slot, &value.kind) {
        (_, ExpressionKind::Assertion { .. }) => None,
        (Ty::Function(slot), _) if slot.is_callback => {
            let own = context.facts.ty(value).signature().filter(|own| !own.is_variadic)?;
            slot.parameters
                .len()
                .checked_sub(own.parameters.len())
                .filter(|missing| *missing > 0)
                .map(Need::Parameters)
        }
        (Ty::Array(element), _)
            if element.is_dynamic() || matches!(**element, Ty::Structure(_) | Ty::Union(_)) =>
        {
            None
        }
        (Ty::Array(_), _)
            if is_mapped(context, value) || is_enforced && is_new_and_untyped(context, value) =>
        {
            Some(Need::Conversion)
        }
        (Ty::Array(wanted), _) => match (
            context.declaration(value).filter(|variable| arrays.contains(variable)),
            context.facts.ty(value),
        ) {
            (Some(variable), _) => Some(Need::Annotation(variable)),
            (None, Ty::Array(own))
                if is_enforced
                    && !matches!(value.kind, ExpressionKind::Array(_))
                    && differ(own, wanted) =>
            {
                Some(Need::SameElements)
            }
            _ => None,
        },
        _ => None,
    }
}

fn is_mapped(context: &Context, value: &Expression) -> bool {
    let ExpressionKind::Call { callee, .. } = &value.kind else { return false };
    matches!(context.facts.symbol(callee), Symbol::Engine(owner, method) if (owner.name, method.name) == ("Array", "map"))
}

/// Whether this makes an array that has no element type, and that nothing else holds.
fn is_new_and_untyped(context: &Context, value: &Expression) -> bool {
    let is_literal = |value: &Expression| matches!(value.kind, ExpressionKind::Array(_));
    let is_part = |part: &Expression| is_literal(part) || is_new_and_untyped(context, part);
    match &value.kind {
        ExpressionKind::Conditional { then, otherwise, .. } => is_part(then) && is_part(otherwise),
        ExpressionKind::Binary { operator: BinaryOperator::Add, left, right, .. } => {
            is_part(right) || is_part(left)
        }
        ExpressionKind::Call { callee, .. } => match context.facts.symbol(callee) {
            Symbol::Engine(..) => is_mapped(context, value),
            Symbol::Global(function) => function.name == "range",
            Symbol::Member(method) => {
                let gives_other = |statement: &Statement| matches!(&statement.kind, StatementKind::Return(Some(result)) if !is_literal(result));
                let unstated = context
                    .program
                    .member(method)
                    .function()
                    .filter(|function| function.returns.is_none());
                unstated.and_then(|function| function.body.as_ref()).is_some_and(|body| {
                    body.returns_value() && !body.any_statement(true, &gives_other)
                })
            }
            _ => false,
        },
        _ => false,
    }
}

/// Whether TypeScript lets one element type stand for the other, and GDScript does not.
fn differ(own: &Ty, wanted: &Ty) -> bool {
    own.is_class() && wanted.is_class() && own != wanted
        || own.is_numeric() && wanted.is_numeric() && own.is_integer() != wanted.is_integer()
}

pub fn protect(context: &Context, module: &mut Module) {
    let arrays = literal_arrays(context, module);
    each_flow(context, module, |value, slot, is_enforced| {
        let name = match need(context, &arrays, value, slot, is_enforced) {
            None => return,
            Some(Need::Parameters(_)) => "Callable",
            Some(_) => "Array",
        };
        build::assert_type(value, Type::named(name, value.span).kind);
    });
}

/// The annotations that variables need, to be set once the written ones are lowered.
pub type NeededTypes = FxHashMap<NodeId, Type>;

pub fn lower(context: &mut Context, module: &mut Module) -> NeededTypes {
    let arrays = literal_arrays(context, module);
    let mut annotations = FxHashMap::default();
    let (mut unnamed, mut mismatched) = (Vec::new(), Vec::new());

    each_flow(context, module, |value, slot, is_enforced| {
        let span = value.span;
        match (need(context, &arrays, value, slot, is_enforced), &mut value.kind) {
            (None, _) => {}
            (Some(Need::SameElements), _) => mismatched.push(span),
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
    for span in mismatched {
        let hint =
            "give both the same element type, or fill an array of the other type with `assign`";
        context.report(
            Code::DifferentMeaning,
            span,
            "GDScript takes only an array with this very element type here",
            hint,
        );
    }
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
