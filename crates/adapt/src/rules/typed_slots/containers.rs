//! Godot takes only a container with the very element type of its place, and a container gets one
//! only where it is made.

use gdts_core_ir::*;
use gdts_rewrite::{build, effects};
use gdts_sema::{Gives, MemberId, Symbol, Ty};
use rustc_hash::FxHashMap;

use super::slots::{Check, Slot, takes_type_of_value};
use crate::{Context, spelling};

/// What is known of a container at run time.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It has the place's element type, or the code leaves that to Godot.
    Fitting,
    Literal,
    /// That of the variable whose name stands here, all of whose values could take an annotation.
    Variable(Span),
    /// Nothing else holds it, so a copy will do.
    New,
    /// Something else may hold it, and it may have no element type.
    Unchecked,
    OtherElements,
}

/// The origins of the locals without an annotation.
#[derive(Default)]
pub struct Origins(FxHashMap<NodeId, Origin>);

fn is_container_literal(value: &Expression) -> bool {
    matches!(value.kind, ExpressionKind::Array(_) | ExpressionKind::Dictionary { .. })
}

fn is_mapped(value: &Expression) -> bool {
    matches!(&value.kind, ExpressionKind::Call { callee, .. } if matches!(&callee.kind, ExpressionKind::Member { name, .. } if name == "map"))
}

impl Origins {
    pub fn of(context: &Context, member: &Member) -> Self {
        let mut origins = Self::default();
        let mut assigned: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let is_open = |variable: &Variable| {
            variable.declared.is_none()
                && context.facts.get(variable.id).ty.without_null().is_container()
        };
        let mut has_open = false;
        each::nodes(member, |node| match node {
            // A parameter has a value that is not to be seen here, so only statements declare these.
            each::Node::Statement(Statement {
                kind: StatementKind::Variable(variable), ..
            }) if is_open(variable) => {
                assigned.insert(variable.id, Vec::new());
            }
            each::Node::Variable(variable) => has_open = has_open || is_open(variable),
            _ => {}
        });
        if !has_open {
            return origins;
        }
        each::statements(member, |statement| {
            if let StatementKind::Assign { target, operator: None, value } = &statement.kind
                && let Symbol::Local(local) = context.facts.symbol(target)
                && let Some(values) = assigned.get_mut(&local)
            {
                values.push((**value).clone());
            }
        });
        // A variable may be given one that is declared below it.
        for _ in 0..if assigned.values().all(Vec::is_empty) { 1 } else { 2 } {
            each::variables(member, |variable| {
                let later = assigned.get(&variable.id).map_or(&[][..], Vec::as_slice);
                match origins.of_variable(context, variable, later) {
                    Origin::Fitting => origins.0.remove(&variable.id),
                    origin => origins.0.insert(variable.id, origin),
                };
            });
        }
        origins
    }

    /// `later` are the values that are assigned to it.
    fn of_variable(&self, context: &Context, variable: &Variable, later: &[Expression]) -> Origin {
        let (facts, whole) = (context.facts, &context.facts.get(variable.id).ty);
        let ty = &whole.without_null();
        if variable.declared.is_some() || !ty.is_container() {
            return Origin::Fitting;
        }
        let values =
            variable.value.iter().chain(later).filter(|value| *facts.ty(value) != Ty::Null);
        let given: Vec<_> =
            values.map(|value| (self.of_value(context, value, ty), facts.ty(value))).collect();
        let fitting = given.iter().filter(|(origin, _)| *origin == Origin::Fitting).count();
        let starts_as_literal =
            variable.value.is_some() && matches!(given[..], [(Origin::Literal, _), ..]);
        let takes_annotation = variable.value.is_some()
            && !variable.is_inferred
            && whole == ty
            && given.iter().all(|(origin, own)| match origin {
                Origin::Fitting => *own == ty,
                _ => matches!(origin, Origin::Literal | Origin::New),
            });
        match fitting {
            _ if fitting == given.len() => Origin::Fitting,
            0 if takes_annotation && starts_as_literal && later.is_empty() => {
                Origin::Variable(variable.span)
            }
            0 => Origin::Unchecked,
            _ if takes_type_of_value(context, variable, |local| !self.0.contains_key(&local)) => {
                Origin::Fitting
            }
            _ if takes_annotation => Origin::Variable(variable.span),
            // Migrated code that starts with a blank may pass on only the typed one that follows.
            _ if starts_as_literal => Origin::Fitting,
            _ => Origin::Unchecked,
        }
    }

    pub fn of_value(&self, context: &Context, value: &Expression, wanted: &Ty) -> Origin {
        let Context { program, facts, .. } = *context;
        let of = |part: &Expression| self.of_value(context, part, wanted);
        let is_new = |part: &Expression| matches!(of(part), Origin::Literal | Origin::New);
        let origin = match (&value.kind, facts.symbol(value)) {
            _ if is_container_literal(value)
                || matches!(value.as_intrinsic(), Some((intrinsic::MERGE, [only])) if is_container_literal(only)) =>
            {
                Origin::Literal
            }
            _ if value.as_intrinsic().is_some() => Origin::New,
            // To the modern typings it is an array.
            _ if program.settings.is_modern && facts.ty(value).is_packed() => Origin::New,
            (ExpressionKind::Assertion { value: inner, target }, _) => match target {
                Some(target)
                    if !facts.ty(value).without_null().has_element_type()
                        || matches!(target.kind, TypeKind::Coerced(_)) =>
                {
                    return Origin::Fitting;
                }
                _ => self.of_value(context, inner, wanted),
            },
            (ExpressionKind::Conditional { then, otherwise, .. }, _) => {
                match [of(then), of(otherwise)] {
                    _ if is_new(then) && is_new(otherwise) => Origin::New,
                    [Origin::Fitting, Origin::Fitting] => Origin::Fitting,
                    _ => Origin::Unchecked,
                }
            }
            (ExpressionKind::Binary { operator: BinaryOperator::Add, left, right, .. }, _)
                if [of(left), of(right)] != [Origin::Fitting; 2] =>
            {
                Origin::New
            }
            (ExpressionKind::Call { callee, .. }, _) => {
                match (facts.symbol(callee), &callee.kind) {
                    (Symbol::Engine(owner, method), ExpressionKind::Member { object, .. })
                        if matches!(owner.name, "Array" | "Dictionary") =>
                    {
                        match method.name {
                            "map" => Origin::New,
                            "filter" | "slice" | "duplicate" | "duplicate_deep" | "merged"
                                if of(object) != Origin::Fitting =>
                            {
                                Origin::New
                            }
                            "keys" | "values"
                                if self.of_value(context, object, facts.ty(object))
                                    != Origin::Fitting
                                    || !facts.ty(value).has_element_type()
                                    || differ(facts.ty(value), wanted) =>
                            {
                                Origin::New
                            }
                            _ => Origin::Fitting,
                        }
                    }
                    (Symbol::Library(builtin), ExpressionKind::Member { object, .. }) => {
                        match builtin.gives {
                            Gives::Itself if of(object) == Origin::Literal => Origin::New,
                            Gives::Itself => of(object),
                            Gives::Alike | Gives::NewArray | Gives::Anything => Origin::New,
                            _ => Origin::Fitting,
                        }
                    }
                    (Symbol::Global(function), _) if function.name == "range" => Origin::New,
                    (Symbol::Member(method), _)
                        if facts.is_unchecked(callee) && returns_only_literals(context, method) =>
                    {
                        Origin::New
                    }
                    _ => Origin::Fitting,
                }
            }
            (_, Symbol::Local(local)) => self.0.get(&local).copied().unwrap_or(Origin::Fitting),
            (_, Symbol::Member(field)) => match program.member(field).variable() {
                Some(Variable {
                    declared: None, value: Some(first), span, is_inferred, ..
                }) if is_container_literal(first) => {
                    if !is_inferred && is_only_declared(context, field) {
                        Origin::Variable(*span)
                    } else {
                        Origin::Unchecked
                    }
                }
                Some(Variable { declared: None, value: Some(first), .. }) if is_mapped(first) => {
                    Origin::Unchecked
                }
                _ => Origin::Fitting,
            },
            _ => Origin::Fitting,
        };
        match origin {
            Origin::Fitting | Origin::Unchecked if differ(facts.ty(value), wanted) => {
                Origin::OtherElements
            }
            Origin::Fitting
                if facts.is_unchecked(value)
                    || matches!(facts.exact(value.id), Ty::Structure(_) | Ty::Tuple(_)) =>
            {
                Origin::Unchecked
            }
            _ => origin,
        }
    }
}

/// Whether a field is this file's, and no code here assigns to it.
fn is_only_declared(context: &Context, field: MemberId) -> bool {
    let (program, info) = (context.program, context.program.member(field));
    let mut is_assigned = program.class(info.class).file != context.file;
    each::statements(program.file(context.file).module, |statement| {
        is_assigned |= matches!(&statement.kind, StatementKind::Assign { target, .. } if matches!(&target.kind, ExpressionKind::Member { name, .. } if *name == info.name));
    });
    !is_assigned
}

fn returns_only_literals(context: &Context, method: MemberId) -> bool {
    let gives_other = |statement: &Statement| matches!(&statement.kind, StatementKind::Return(Some(result)) if !is_container_literal(result));
    let body =
        context.program.member(method).function().and_then(|function| function.body.as_ref());
    body.is_some_and(|body| body.returns_value() && !body.any_statement(true, &gives_other))
}

fn elements(container: &Ty) -> &[Ty] {
    match container {
        Ty::Array(element) => std::slice::from_ref(element),
        Ty::Dictionary(types) => &**types,
        _ => &[],
    }
}

/// Whether TypeScript lets one container stand for the other, and GDScript does not.
fn differ(own: &Ty, wanted: &Ty) -> bool {
    elements(own).iter().zip(elements(wanted)).any(|(own, wanted)| {
        let [own, wanted] = [own, wanted].map(|ty| ty.without_null().erased());
        own.is_class() && wanted.is_class() && own != wanted
            || own.is_numeric() && wanted.is_numeric() && own.is_integer() != wanted.is_integer()
            || own.is_text() && wanted.is_text() && own != wanted
    })
}

/// Whether two containers are alike at run time, and only Godot's analyzer tells them apart.
pub fn differ_by_enum(own: &Ty, wanted: &Ty) -> bool {
    let differs =
        |(own, wanted): (&Ty, &Ty)| own.is_integer() && wanted.is_integer() && own != wanted;
    elements(own).iter().zip(elements(wanted)).any(differs)
}

/// Whether a value needs anything before it can go into a place.
pub fn is_refused(origin: Origin, slot: &Slot) -> bool {
    slot.check != Check::None
        && origin != Origin::Fitting
        && !(origin == Origin::Literal && slot.types_literals)
}

/// The place's type, as far as Godot has it.
pub fn annotation(context: &Context, container: &Ty) -> Option<Type> {
    let flat = |element: &Ty| match element.without_null().erased() {
        Ty::Array(_) => Ty::array(Ty::Variant),
        Ty::Dictionary(_) => Ty::dictionary(),
        Ty::Structure(_) | Ty::Union(_) | Ty::Unknown => Ty::Variant,
        other => other,
    };
    spelling::spell(
        context,
        &match elements(container) {
            [element] => Ty::array(flat(element)),
            [key, value] => Ty::Dictionary([flat(key), flat(value)].into()),
            _ => return None,
        },
    )
}

/// A copy that has the element types of `container`.
pub fn typed_copy(
    context: &Context,
    value: Expression,
    container: &Ty,
) -> Result<Expression, Expression> {
    let span = value.span;
    let value = match context.facts.ty(&value).is_packed() {
        true => build::call("Array", vec![value], span),
        false => value,
    };
    let described = |element: &Ty| {
        let (kind, class, script) = match element.without_null().erased() {
            Ty::Engine(class) => ("Object", class.name, None),
            Ty::Script(class) => (
                "Object",
                context.program.engine_base(class)?.name,
                Some(spelling::class_path(context, class)?),
            ),
            Ty::Structure(_) => ("", "", None),
            other => (other.built_in_name().unwrap_or_default(), "", None),
        };
        let kind = context
            .program
            .api
            .class(kind)
            .map_or("TYPE_NIL".into(), |class| class.type_constant());
        let class =
            ExpressionKind::Text { value: class.into(), kind: TextKind::Name, multiline: false };
        Some([
            Expression::name(kind, span),
            Expression::new(class, span),
            script.map_or_else(|| build::null(span), |path| Expression::path(&path, span)),
        ])
    };
    match (
        elements(container).iter().map(described).collect::<Option<Vec<_>>>(),
        container.built_in_name(),
    ) {
        (Some(types), Some(name)) => Ok(build::call(
            name,
            [value].into_iter().chain(types.into_iter().flatten()).collect(),
            span,
        )),
        _ => Err(value),
    }
}

/// Whether a method does nothing with a parameter that would tell it from a copy.
pub fn only_reads(context: &Context, method: MemberId, position: usize) -> bool {
    let info = context.program.member(method);
    let Some((function, body)) =
        info.function().and_then(|function| Some((function, function.body.as_ref()?)))
    else {
        return false;
    };
    let is_it = |part: &Expression| {
        function
            .parameters
            .items
            .get(position)
            .is_some_and(|own| part.as_name() == Some(&own.variable.name))
    };
    let mut other_uses = 0_isize;
    each::expressions(body, |part| {
        other_uses += match &part.kind {
            ExpressionKind::Index { object, .. } => -isize::from(is_it(object)),
            ExpressionKind::Member { object, name, .. } => {
                -isize::from(is_it(object) && !effects::changes_container(name))
            }
            _ => isize::from(is_it(part)),
        };
    });
    each::statements(body, |statement| {
        other_uses += match &statement.kind {
            StatementKind::For { iterable, .. } => -isize::from(is_it(iterable)),
            StatementKind::Assign { target, .. } => isize::from(each::any(&**target, is_it)),
            _ => 0,
        };
    });
    other_uses == 0 && context.program.overrides(info.class, &info.name).is_empty()
}
