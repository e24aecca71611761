//! Values that go into a typed place, where GDScript asks for more than TypeScript does: a callback
//! must take every argument, an object must be of the very class, and a container must carry its
//! element type at run time.
//!
//! A container is never copied in silence if something else may hold it. Where only this file
//! depends on the place's annotation, that gives way. Elsewhere the copy is reported.

mod containers;
mod slots;

use containers::{Origin, Origins};
use gdts_core_ir::*;
use gdts_rewrite::{build, effects};
use gdts_sema::{Symbol, Ty};
use slots::{Check, Slot, each_flow};

use crate::{Context, walk};

enum Need {
    /// The function takes this many arguments too few.
    Parameters(usize),
    Elements(Origin),
    /// To `tsc` the value has the place's shape, but it is of another kind.
    SameClass,
    /// A `float` goes where an enum is due, and Godot converts it only to an `int`.
    Integer,
    /// The elements are `int`s on one side and an enum's values on the other.
    NoStaticType,
}

fn need(context: &Context, origins: &Origins, value: &Expression, slot: &Slot) -> Option<Need> {
    let (program, own) = (context.program, context.facts.ty(value));
    let is_asserted = matches!(value.kind, ExpressionKind::Assertion { target: Some(_), .. });
    match slot.ty.without_null() {
        Ty::Function(slot) if slot.is_callback && !is_asserted => {
            let own = own.signature().filter(|own| !own.is_variadic)?;
            slot.parameters
                .len()
                .checked_sub(own.parameters.len())
                .filter(|missing| *missing > 0)
                .map(Need::Parameters)
        }
        wanted @ (Ty::Array(_) | Ty::Dictionary(_)) if slot.check != Check::None => {
            let origin = origins.of_value(context, value, &wanted);
            let is_misjudged = origin == Origin::Fitting
                && containers::differ_by_enum(own, &wanted)
                && context.declaration(value).is_some();
            containers::is_refused(origin, slot)
                .then_some(Need::Elements(origin))
                .or(is_misjudged.then_some(Need::NoStaticType))
        }
        _ if is_asserted => None,
        Ty::Enum(_) => [Ty::FLOAT, Ty::Number].contains(own).then_some(Need::Integer),
        Ty::Structure(wanted) => (!wanted.properties.is_empty()
            && own.without_null().is_composite())
        .then_some(Need::SameClass),
        wanted if wanted.is_class() => {
            let is_other = |part: &Ty| {
                matches!(part, Ty::Structure(own) if own.class.is_none())
                    || part.is_class() && !program.are_comparable(part, &wanted)
            };
            own.parts().iter().any(is_other).then_some(Need::SameClass)
        }
        _ => None,
    }
}

pub fn protect(context: &Context, module: &mut Module) {
    for member in &mut module.class.members.items {
        let origins = Origins::of(context, member);
        each_flow(context, member, |value, slot| match need(context, &origins, value, slot) {
            None => {}
            Some(Need::SameClass | Need::Integer) => build::loosen(value),
            Some(_) => {
                let name = slot.ty.without_null().built_in_name().unwrap_or("Variant");
                build::assert_type(value, Type::named(name, value.span).kind);
            }
        });
    }
}

/// The changes to declarations that flows ask for, by where they stand. They may be in any member.
#[derive(Default)]
pub struct Retyping {
    /// Annotations.
    loosened: Vec<Span>,
    /// Variables without an annotation.
    annotated: Vec<(Span, Type)>,
}

/// Returns whether it has changed the member.
pub fn rewrite(context: &mut Context, member: &mut Member, retyping: &mut Retyping) -> bool {
    let (origins, mut warnings, mut has_changed) =
        (Origins::of(context, member), Vec::new(), false);
    each_flow(context, member, |value, slot| {
        let span = value.span;
        loosen_lambda(context, value, slot, retyping);
        match (need(context, &origins, value, slot), &mut value.kind) {
            (None, _) => return,
            (Some(Need::SameClass), _) => {
                let message =
                    "this value has the shape that is asked for, but GDScript goes by its class";
                return warnings.push(Diagnostic::new(
                    Code::DifferentMeaning,
                    span,
                    message,
                    "make a value of that very type, or ask for a class that both extend",
                ));
            }
            (Some(Need::Integer), _) => build::pass_to("int", value),
            (Some(Need::NoStaticType), _) => {
                value.wrap(|inner| build::cast(inner, Type::named("Variant", span)))
            }
            (Some(Need::Parameters(missing)), ExpressionKind::Lambda(lambda)) => {
                let follows_default =
                    lambda.parameters.items.iter().any(|own| own.variable.value.is_some());
                let unused = |_| {
                    build::parameter(Variable {
                        value: follows_default.then(|| build::null(span)),
                        declared: Some(Type::new(TypeKind::Any, span)),
                        ..Variable::new(context.fresh_name("_unused"), span)
                    })
                };
                lambda.parameters.items.extend((0..missing).map(unused));
            }
            (Some(Need::Parameters(missing)), _) => value.wrap(|function| {
                build::method(function, "unbind", vec![Expression::integer(missing as i64, span)])
            }),
            (Some(Need::Elements(origin)), _) => {
                match (origin, slot.check, containers::annotation(context, &slot.ty)) {
                    (Origin::Variable(name), _, Some(written)) => {
                        // Godot's `Array[Array]` would hide what the rows hold from the rules below.
                        let whole = crate::spelling::spell(context, &slot.ty)
                            .filter(|_| matches!(&slot.ty, Ty::Array(row) if row.is_container()));
                        return retyping.annotated.push((name, whole.unwrap_or(written)));
                    }
                    (Origin::Literal, _, Some(written)) => {
                        value.wrap(|literal| build::cast(literal.unasserted().clone(), written))
                    }
                    (Origin::Unchecked | Origin::OtherElements, Check::Own(annotation), _)
                    | (_, Check::Own(annotation), None) => {
                        return retyping.loosened.push(annotation);
                    }
                    _ => warnings.extend(copy(context, value, origin, slot)),
                }
            }
        }
        has_changed = true;
    });
    context.notes.diagnostics.append(&mut warnings);
    has_changed
}

/// A function that is passed on is called with whatever its caller has.
fn loosen_lambda(context: &Context, value: &Expression, slot: &Slot, retyping: &mut Retyping) {
    let Context { program, facts, file, .. } = *context;
    let (Some(signature), false) = (slot.ty.signature(), slot.is_handler) else { return };
    let function = match (&value.kind, facts.symbol(value)) {
        (ExpressionKind::Lambda(lambda), _) => Some(&**lambda),
        (_, Symbol::Member(method)) if program.class(program.member(method).class).file == file => {
            program.member(method).function()
        }
        _ => None,
    };
    for (own, given) in
        function.iter().flat_map(|function| &function.parameters.items).zip(&signature.parameters)
    {
        let typed = own.variable.declared.as_ref().filter(|written| matches!(&written.kind, TypeKind::Named { arguments, .. } if !arguments.is_empty()));
        retyping.loosened.extend(
            typed.filter(|_| given.erased().has_element_type()).map(|written| written.span),
        );
    }
}

/// Gives the place a copy with its element type. Returns the warning, if that may show.
fn copy(
    context: &Context,
    value: &mut Expression,
    origin: Origin,
    slot: &Slot,
) -> Option<Diagnostic> {
    let span = value.span;
    let is_unseen = matches!(origin, Origin::New | Origin::Literal)
        || matches!(slot.check, Check::Parameter(method, position) if containers::only_reads(context, method, position));
    let mut is_copied = false;
    value.wrap(|inner| {
        // One that has its type already goes in as it is.
        let kept = (!is_unseen).then(|| inner.clone());
        if kept.is_some() && (origin == Origin::OtherElements || !effects::is_repeatable(&inner)) {
            return inner;
        }
        let copy = containers::typed_copy(context, inner, &slot.ty);
        is_copied = copy.is_ok();
        match (copy, kept) {
            (Ok(copy), Some(kept)) => {
                build::conditional(build::method(kept.clone(), "is_typed", Vec::new()), kept, copy)
            }
            (Ok(inner) | Err(inner), _) => inner,
        }
    });
    build::assert_type(value, Type::named(slot.ty.built_in_name()?, span).kind);
    let message = match (is_copied, is_unseen) {
        (true, true) => return None,
        (true, false) => {
            "this container may have no element type in Godot, and then this place gets a copy of it"
        }
        (false, _) => "GDScript takes only a container with this very element type here",
    };
    let hint = "write `.duplicate()` if a copy will do; to share it, declare the place with `TSOnly<…>` around its type";
    let mut warning = Diagnostic::new(Code::DifferentMeaning, span, message, hint);
    warning.offer("Pass a copy", &[(span.before(), "("), (span.after(), ").duplicate()")]);
    Some(warning)
}

impl Retyping {
    pub fn is_empty(&self) -> bool {
        self.loosened.is_empty() && self.annotated.is_empty()
    }

    /// Returns whether it has changed the member.
    pub fn apply(&self, member: &mut Member) -> bool {
        let mut has_changed = false;
        let mut loosen = |written: &mut Option<Type>| {
            if let Some(own) = written.as_mut().filter(|own| {
                self.loosened.contains(&own.span) && !matches!(own.kind, TypeKind::Loosened(_))
            }) {
                own.kind = TypeKind::Loosened(Box::new(own.clone()));
                has_changed = true;
            }
        };
        walk::functions(member, |function| loosen(&mut function.returns));
        walk::variables(member, |variable| loosen(&mut variable.declared));
        walk::variables(member, |variable| {
            if let Some((_, written)) = self
                .annotated
                .iter()
                .find(|(name, _)| *name == variable.span)
                .filter(|_| variable.declared.is_none())
            {
                variable.declared = Some(Type { span: variable.span, ..written.clone() });
                has_changed = true;
            }
        });
        has_changed
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn a_row_is_shared_with_its_grid() {
        let source = "grid: int[][] = [[1]]; fill(row: int[]) { row[0] = 2; } f() { const row: int[] = this.grid[0]; this.fill(row); }";
        insta::assert_snapshot!(lowered(source), @r"
        var grid: Array[Array] = [[1]]
        func fill(row: Array):
            row[0] = 2
        func f():
            var row: Array = grid[0]
            fill(row)
        ");
    }

    #[test]
    fn a_new_array_is_given_its_type() {
        let source = "rolled = gd.signal<[dice: int[]]>(); f(all: int[]): int[] { this.rolled.emit([1]); return all.map((n) => n * 2).filter((n) => n > 2); }";
        insta::assert_snapshot!(lowered(source), @r#"
        signal rolled(dice: Array[int])
        func f(all: Array[int]) -> Array[int]:
            rolled.emit([1] as Array[int])
            return Array(all.map(func(n): return n * 2).filter(func(n): return n > 2), TYPE_INT, &"", null)
        "#);
    }

    #[test]
    fn a_copy_that_may_show_is_reported() {
        let source = "tags: string[] = []; f(item: { tags: string[] }) { this.tags = item.tags; }";
        insta::assert_snapshot!(lowered(source), @r#"
        var tags: Array[String] = []
        func f(item):
            tags = item.get("tags") if item.get("tags").is_typed() else Array(item.get("tags"), TYPE_STRING, &"", null)
        different-meaning at `item.tags`: this container may have no element type in Godot, and then this place gets a copy of it
        "#);
    }

    #[test]
    fn a_setters_parameter_is_not_judged_by_what_replaces_it() {
        let source = "kept: int[] = []; get ids(): int[] { return this.kept; }
            set ids(given) { if (given.is_empty()) given = [1]; this.kept = given; }";
        let said = lowered(source);
        assert!(said.ends_with("kept = given"), "{said}");
    }
}
