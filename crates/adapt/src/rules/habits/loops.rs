//! Under `// @gd.typed: loops`, the variable of a `for` is annotated with the type of its values.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::Ty;

use super::Tally;
use crate::spelling::spell;
use crate::{Context, walk};

/// `None` for a type that Godot would refuse some value for, or change it.
fn annotation(context: &Context, element: &Ty) -> Option<Type> {
    let present = element.without_null();
    let is_exact = match &present {
        Ty::Value(_) | Ty::Enum(_) => present == *element,
        Ty::Array(_) | Ty::Dictionary(_) => present == *element && !present.has_element_type(),
        other => other.is_class() || matches!(other, Ty::Scene(_)),
    };
    is_exact.then(|| spell(context, &present))?
}

fn habitual(context: &Context, iterable: &Expression) -> Option<Type> {
    annotation(context, &context.program.element(context.facts.ty(iterable)))
}

/// Two names for one type would not come back as they were written.
fn is_same(one: &Type, other: &Type) -> bool {
    matches!((&one.kind, &other.kind), (TypeKind::Named { path, .. }, TypeKind::Named { path: own, arguments })
        if path == own && arguments.is_empty())
}

/// How a loop is written under the habit.
enum Form {
    Unchanged,
    Plain,
    /// `values as T[]`. Godot checks each value against the annotation, so the assertion is a proven one.
    Asserted,
    Exception,
}

fn form(context: &Context, variable: &Variable, iterable: &Expression) -> Form {
    let (program, facts) = (context.program, context.facts);
    let Some(declared) = &variable.declared else {
        return habitual(context, iterable).map_or(Form::Unchanged, |_| Form::Exception);
    };
    let wanted = &facts.get(declared.id).ty;
    let says_it =
        |written: Option<Type>| written.is_some_and(|written| is_same(&written, declared));
    let is_wider = matches!(facts.ty(iterable), Ty::Array(held)
        if **held == Ty::Variant || held.is_class() && program.inherits(wanted, held));
    match iterable.kind {
        _ if says_it(habitual(context, iterable)) => Form::Plain,
        ExpressionKind::Assertion { target: Some(_), .. } | ExpressionKind::Array(_) => {
            Form::Unchanged
        }
        _ if is_wider && says_it(annotation(context, wanted)) => Form::Asserted,
        _ => Form::Unchanged,
    }
}

/// Whether the annotation is the type that `tsc` gives the values.
pub fn is_plain(context: &Context, variable: &Variable, iterable: &Expression) -> bool {
    matches!(form(context, variable, iterable), Form::Plain)
}

pub fn tally(context: &Context, module: &Module) -> Tally {
    let mut tally = Tally::default();
    each::statements(module, |statement| {
        let StatementKind::For { variable, iterable, .. } = &statement.kind else { return };
        match form(context, variable, iterable) {
            Form::Plain | Form::Asserted => tally.saved += 1,
            Form::Exception => tally.exceptions += 1,
            Form::Unchanged => {}
        }
    });
    tally
}

pub fn protect(context: &Context, module: &mut Module) {
    walk::statements(module, |statement| {
        let StatementKind::For { variable, iterable, .. } = &mut statement.kind else { return };
        match form(context, variable, iterable) {
            Form::Plain => variable.declared = None,
            Form::Asserted => {
                let (path, arguments) =
                    (vec!["Array".into()], variable.declared.take().into_iter().collect());
                build::assert_type(iterable, TypeKind::Named { path, arguments });
            }
            Form::Exception => variable.is_inferred = true,
            Form::Unchanged => {}
        }
    });
}

/// Returns whether it has changed the member.
pub fn rewrite(context: &Context, member: &mut Member) -> bool {
    let (has_habit, mut has_changed) =
        (context.program.file(context.file).module.habits.loops, false);
    walk::statements(member, |statement| {
        let StatementKind::For { variable, iterable, .. } = &mut statement.kind else { return };
        let is_exception = std::mem::take(&mut variable.is_inferred);
        // A key of `for … in` is a string only to `tsc`.
        if has_habit
            && !is_exception
            && variable.declared.is_none()
            && iterable.as_intrinsic().is_none()
        {
            variable.declared = habitual(context, iterable);
            has_changed |= variable.declared.is_some();
        }
    });
    has_changed
}
