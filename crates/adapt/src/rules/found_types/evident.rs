//! Leaves out the inferred types that `tsc` works out by itself.

use gdts_core_ir::*;
use gdts_infer::Types;
use gdts_rewrite::build;
use gdts_sema::{Facts, Role, Symbol, Ty};
use rustc_hash::FxHashSet;

use super::{is_container, is_same, result};
use crate::{Context, walk};

/// The annotation of a variable that inference has typed, unless the file's habit would make it `:=` without one.
fn found<'v>(context: &Context, types: &Types, variable: &'v Variable) -> Option<&'v Type> {
    let has_habit = context.program.file(context.file).module.habits.variables;
    variable
        .declared
        .as_ref()
        .filter(|_| !has_habit && types.variables.contains_key(&variable.span.start))
}

/// `tsc` gives these another type than analysis does, or a narrower one than the variable is to have.
fn is_narrow(facts: &Facts, value: &Expression) -> bool {
    match &value.kind {
        ExpressionKind::Conditional { then, otherwise, .. } => {
            is_narrow(facts, then) || is_narrow(facts, otherwise)
        }
        ExpressionKind::Null => true,
        _ => is_container(value) || gdts_infer::misleads_tsc(facts, value),
    }
}

fn has_object_type(ty: &Ty) -> bool {
    ty.parts().iter().any(|part| match part {
        Ty::Array(element) => has_object_type(element),
        _ => matches!(part, Ty::Structure(_)),
    })
}

/// Returns whether any type has changed.
pub fn leave_out_locals(context: &Context, member: &mut Member, types: &Types) -> bool {
    let (program, facts) = (context.program, context.facts);
    let (mut assigned, mut has_found, mut has_changed) = (FxHashSet::default(), false, false);
    each::nodes(member, |node| match node {
        each::Node::Statement(Statement { kind: StatementKind::Assign { target, .. }, .. }) => {
            assigned.extend(context.declaration(target.unasserted()))
        }
        each::Node::Variable(variable) => {
            has_found |= types.variables.contains_key(&variable.span.start)
        }
        _ => {}
    });
    if !has_found {
        return false;
    }
    walk::statements(member, |statement| {
        let StatementKind::Variable(variable) = &mut statement.kind else { return };
        let Some(written) = found(context, types, variable).cloned() else { return };
        let (wanted, is_assigned) = (&facts.get(variable.id).ty, assigned.contains(&variable.id));
        let Some(value) = variable.value.as_mut().filter(|value| !is_narrow(facts, value)) else {
            return;
        };
        let (own, present) = (facts.ty(value), wanted.without_null());
        let is_below =
            |ty: &Ty, above: &Ty| ty.is_class() && ty != above && program.inherits(ty, above);
        let is_downcast = match (&present, own.without_null()) {
            (Ty::Array(element), Ty::Array(above)) => is_below(element, &above),
            (_, above) => is_below(&present, &above) && !value.is_this(),
        };
        let is_exact = !own.is_dynamic()
            && !has_object_type(own)
            && !wanted.is_dynamic()
            && own.is_container() == present.is_container()
            && (own.has_element_type() || !present.has_element_type());
        match written.kind {
            TypeKind::Erased(class) if is_downcast => build::assert_type(value, class.kind),
            _ if is_same(own, wanted)
                || !is_assigned && is_exact && program.fits(&own.without_null(), wanted) => {}
            _ => return,
        }
        (variable.declared, has_changed) = (None, true);
    });
    walk::expressions(member, |call| {
        let ExpressionKind::Call { callee, arguments } = &mut call.kind else { return };
        let Some(signature) =
            facts.ty(callee).signature().filter(|_| !gdts_infer::misleads_tsc(facts, callee))
        else {
            return;
        };
        for (argument, slot) in arguments.items.iter_mut().zip(&signature.parameters) {
            let (ExpressionKind::Lambda(lambda), Some(given)) =
                (&mut argument.kind, slot.signature())
            else {
                continue;
            };
            if lambda.parameters.items.len() != given.parameters.len() || lambda.name.is_some() {
                continue;
            }
            for (Parameter { variable, .. }, ty) in
                lambda.parameters.items.iter_mut().zip(&given.parameters)
            {
                let is_found = variable.declared.is_some()
                    && types.variables.contains_key(&variable.span.start);
                if is_found
                    && variable.value.is_none()
                    && !assigned.contains(&variable.id)
                    && !ty.is_dynamic()
                    && is_same(ty, &facts.get(variable.id).ty)
                {
                    (variable.declared, has_changed) = (None, true);
                }
            }
        }
    });
    has_changed
}

/// Other files have seen these types, so one goes only where the very same takes its place.
pub fn leave_out_fields_and_results(context: &Context, module: &mut Module, types: &Types) {
    let facts = context.facts;
    walk::members(module, |member| match &mut member.kind {
        MemberKind::Field(Field { variable, accessors, .. })
            if accessors.items.is_empty() && found(context, types, variable).is_some() =>
        {
            let wanted = &facts.get(variable.id).ty;
            let is_plain = wanted.without_null().is_class()
                || wanted.is_dynamic()
                || wanted.is_text()
                || wanted.is_composite()
                || *wanted == Ty::BOOL;
            if is_plain
                && variable.value.as_ref().is_some_and(|value| {
                    !is_narrow(facts, value) && is_same(facts.exact(value.id), wanted)
                })
            {
                variable.declared = None;
            }
        }
        MemberKind::Function(function)
            if types.results.get(&function.span.start).is_some_and(|found| found.is_evident) =>
        {
            let wanted = result(function).map(|written| facts.get(written.id).ty.clone());
            if wanted
                .is_some_and(|wanted| !wanted.is_dynamic() && gives(context, function, &wanted))
            {
                function.returns = None;
            }
        }
        _ => {}
    });
}

fn returned<'f>(block: &'f Block, values: &mut Vec<&'f Expression>) {
    for statement in &block.items {
        match &statement.kind {
            StatementKind::Return(value) => values.extend(value),
            StatementKind::If(branches) => {
                branches.iter().for_each(|branch| returned(&branch.body, values))
            }
            StatementKind::Match(choice) => {
                choice.arms.items.iter().for_each(|arm| returned(&arm.body, values))
            }
            StatementKind::While { body, .. } | StatementKind::For { body, .. } => {
                returned(body, values)
            }
            _ => {}
        }
    }
}

/// Whether `tsc` gives the function just this result.
fn gives(context: &Context, function: &Function, wanted: &Ty) -> bool {
    let (facts, mut values) = (context.facts, Vec::new());
    function.body.iter().for_each(|body| returned(body, &mut values));
    if values.iter().any(|value| value.is_this() || gdts_infer::misleads_tsc(facts, value))
        || !is_same(&Ty::union(values.iter().map(|value| facts.exact(value.id).clone())), wanted)
    {
        return false;
    }
    let present = wanted.without_null();
    if !present.is_text() && !present.is_numeric() && present != Ty::BOOL {
        return true;
    }
    let has = |flag| {
        values.iter().any(|value| matches!(value.kind, ExpressionKind::Bool(own) if own == flag))
    };
    match values.as_slice() {
        [only] if present == Ty::BOOL && tests_parameter(facts, function, only) => false,
        [
            Expression {
                kind:
                    ExpressionKind::Bool(_)
                    | ExpressionKind::Number { .. }
                    | ExpressionKind::Text { .. },
                ..
            },
        ] => true,
        _ => has(true) && has(false) || values.iter().any(|value| is_wide(context, value)),
    }
}

/// `tsc` would take the function for a type guard.
fn tests_parameter(facts: &Facts, function: &Function, value: &Expression) -> bool {
    let is_parameter = |part: &Expression| {
        function
            .parameters
            .items
            .iter()
            .any(|own| facts.symbol(part.unasserted()) == Symbol::Local(own.variable.id))
    };
    each::any(value, |part| match &part.kind {
        ExpressionKind::Test { value: operand, .. } | ExpressionKind::Unary { operand, .. } => {
            is_parameter(operand)
        }
        ExpressionKind::Binary { operator, left, right, .. } => {
            operator.yields_bool() && (is_parameter(left) || is_parameter(right))
        }
        _ => false,
    })
}

/// Whether a value is no literal to `tsc`. Several of those would make a union of themselves.
fn is_wide(context: &Context, value: &Expression) -> bool {
    match (&value.kind, context.facts.symbol(value)) {
        (
            ExpressionKind::Call { .. }
            | ExpressionKind::Binary { .. }
            | ExpressionKind::Test { .. }
            | ExpressionKind::Index { .. }
            | ExpressionKind::Await(_),
            _,
        ) => true,
        (ExpressionKind::Unary { operator, .. }, _) => *operator == UnaryOperator::Not,
        (ExpressionKind::Conditional { then, otherwise, .. }, _) => {
            is_wide(context, then) || is_wide(context, otherwise)
        }
        (_, Symbol::Member(member)) => {
            matches!(context.program.member(member).role, Role::Field { .. })
        }
        (_, Symbol::Local(local)) => context.facts.get(local).ty != Ty::BOOL,
        (_, symbol) => context.program.needs_instance(symbol),
    }
}
