//! A property with a first value, or with methods as its accessors. The modern dialect says either
//! with a decorator: `@initial(value)` on the accessors, and `@setter("method")` on a field.

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_sema::{Symbol, Ty};
use rustc_hash::FxHashSet;

use crate::{Context, walk};

/// Turns the `:=` of a property into its type, where the value spells that out. An accessor's
/// parameter needs an annotation, and this one needs no marker beside it.
pub fn state_types(context: &Context, module: &mut Module) {
    walk::members(module, |member| {
        if let MemberKind::Field(Field { variable, accessors, .. }) = &mut member.kind
            && variable.is_inferred
            && !accessors.items.is_empty()
            && let Some(name) = variable.value.as_ref().and_then(|own| evident_type(context, own))
        {
            variable.is_inferred = false;
            variable.declared = Some(Type::named(name, variable.span));
        }
    });
}

/// That of a literal, of `Vector2(…)` or of `Vector2.ZERO`.
fn evident_type(context: &Context, value: &Expression) -> Option<&'static str> {
    let built_in = |name: &Expression| match context.facts.symbol(name) {
        Symbol::EngineClass(class) if class.is_value => Some(class.name),
        _ => None,
    };
    match &value.kind {
        ExpressionKind::Bool(_) => Some("bool"),
        ExpressionKind::Number { is_float, .. } => Some(if *is_float { "float" } else { "int" }),
        ExpressionKind::Text { kind: TextKind::String, .. } => Some("String"),
        ExpressionKind::Text { kind: TextKind::Name, .. } => Some("StringName"),
        ExpressionKind::Text { kind: TextKind::Path, .. } => Some("NodePath"),
        ExpressionKind::Unary { operator: UnaryOperator::Negate, operand, .. } => {
            evident_type(context, operand)
        }
        ExpressionKind::Call { callee, .. } => {
            built_in(callee).filter(|name| !matches!(*name, "Array" | "Dictionary"))
        }
        ExpressionKind::Member { object, .. } => built_in(object).filter(|name| {
            matches!(context.facts.symbol(value), Symbol::Engine(_, own) if own.kind == EngineKind::Constant)
                && *context.facts.ty(value) == Ty::Value(name)
        }),
        _ => None,
    }
}

/// Writes the decorators, for each property that `is_wanted`. `top` are the members that the file
/// declares outside its class and its namespace.
pub fn decorate(
    module: &mut Module,
    top: impl Fn(&Name) -> bool,
    is_wanted: impl Fn(&Name) -> bool,
) {
    // A decorator runs before the class and its namespace exist.
    let mut later: FxHashSet<_> = module.class.name.iter().cloned().collect();
    walk::members(module, |member| {
        let is_class = matches!(member.kind, MemberKind::Class(_));
        if member.is_in_namespace() {
            walk::declared_names(member, |name| {
                let name = names::untagged(name).map_or(name.clone(), Name::from);
                later.extend((is_class || !top(&name)).then_some(name));
            });
        }
    });
    walk::members(module, |member| {
        let MemberKind::Field(field) = &mut member.kind else { return };
        if field.accessors.items.is_empty() || !is_wanted(&field.variable.name) {
            return;
        }
        let mut decorators = methods(field);
        decorators.extend(first_value(field, &later));
        // They stay on the line of a field, and each has its own above an accessor.
        let own_line = !field.accessors.items.is_empty();
        for annotation in member.annotations.iter_mut().filter(|_| !decorators.is_empty()) {
            annotation.own_line |= own_line;
        }
        member.annotations.extend(decorators.into_iter().map(|(name, argument)| Annotation {
            name: name.into(),
            span: argument.span,
            arguments: Some(vec![argument].into()),
            form: AnnotationForm::Native,
            own_line,
        }));
    });
}

type Decorator = (&'static str, Expression);

fn methods(field: &mut Field) -> Vec<Decorator> {
    let decorator = |accessor: &Accessor| {
        let AccessorBody::Named(method) = &accessor.body else { return None };
        let name = if accessor.is_setter { "setter" } else { "getter" };
        Some((name, Expression::string(method.as_str(), accessor.span)))
    };
    let decorators: Option<Vec<_>> = field.accessors.items.iter().map(decorator).collect();
    let decorators = decorators.filter(|_| !field.accessors.has_comments());
    decorators.inspect(|_| field.accessors.items.clear()).unwrap_or_default()
}

fn first_value(field: &mut Field, later: &FxHashSet<Name>) -> Option<Decorator> {
    let needs_more = |part: &Expression| match &part.kind {
        ExpressionKind::Name(name) => later.contains(name),
        ExpressionKind::This
        | ExpressionKind::Super { .. }
        | ExpressionKind::Await(_)
        | ExpressionKind::Lambda(_) => true,
        _ => part.trivia.has_comments(),
    };
    let has_setter = field.accessors.items.iter().any(|accessor| accessor.is_setter);
    let value =
        field.variable.value.take_if(|value| has_setter && !each::any(value, needs_more))?;
    if !field.has_native_accessors() {
        field.variable.value = Some(value);
        return None;
    }
    let infer = Expression::name("gd", value.span).member("infer");
    let is_inferred = std::mem::take(&mut field.variable.is_inferred);
    Some(("initial", if is_inferred { infer.call(vec![value]) } else { value }))
}
