//! A script that is raised again, beside its TypeScript, keeps the types that this has for `tsc` alone.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Facts, FileId, Program, Ty};
use rustc_hash::FxHashMap;

use super::{drop_widening, result};

/// `program` has the file's TypeScript, and `raised` is a version of its script.
pub fn keep(program: &Program, file: FileId, raised: &mut Module) {
    let existing = program.file(file).module;
    if !program.settings.is_modern {
        return;
    }
    class(&program.facts(file), &existing.class, &mut raised.class);
    let is_missing = |import: &&Import| {
        import.constant().is_none()
            && !raised.imports.iter().any(|own| own.local_name() == import.local_name())
    };
    let classes = existing
        .imports
        .iter()
        .filter(|import| program.imported_class_file(file, import).is_some());
    let missing: Vec<_> = classes.filter(is_missing).cloned().collect();
    raised.imports.extend(missing);
    raised.number_nodes();
}

/// Whether inference could have written the type. The raised file has no aliases and no type parameters.
fn is_plain(ty: &Ty) -> bool {
    ty.parts().iter().all(|part| match part {
        Ty::Array(element) => is_plain(element),
        Ty::Dictionary(types) => types.iter().all(is_plain),
        _ => matches!(
            part,
            Ty::Variant
                | Ty::Null
                | Ty::Number
                | Ty::Value(_)
                | Ty::Engine(_)
                | Ty::Script(_)
                | Ty::Enum(_)
        ),
    })
}

fn unstated(facts: &Facts, written: &Type) -> Option<TypeKind> {
    let is_named = |part: &Type| {
        matches!(part.kind, TypeKind::Named { .. } | TypeKind::Union(_) | TypeKind::Number)
    };
    match &written.kind {
        TypeKind::Erased(inner) if is_named(inner) && is_plain(facts.exact(written.id)) => {
            Some(written.kind.clone())
        }
        _ => None,
    }
}

fn class(facts: &Facts, existing: &Class, raised: &mut Class) {
    let members: FxHashMap<_, _> =
        existing.members.items.iter().filter_map(|member| Some((member.name()?, member))).collect();
    for member in &mut raised.members.items {
        let Some(old) = member.name().and_then(|name| members.get(name)) else { continue };
        match (&old.kind, &mut member.kind) {
            (MemberKind::Class(old), MemberKind::Class(new)) => {
                class(facts, old, new);
                continue;
            }
            (MemberKind::Function(old), MemberKind::Function(new)) => {
                let is_open =
                    result(new).is_some_and(|written| matches!(written.kind, TypeKind::Any));
                match result(&mut Function { returns: old.returns.clone(), ..Function::default() })
                {
                    Some(written) if is_open => result(new)
                        .into_iter()
                        .zip(unstated(facts, written))
                        .for_each(|(open, kind)| open.kind = kind),
                    // `tsc` works it out.
                    None if is_open && !new.is_constructor() && !new.is_static_block() => {
                        new.returns = None
                    }
                    _ => {}
                }
            }
            (MemberKind::Field(old), MemberKind::Field(new)) => {
                keep_cast(facts, &old.variable, &mut new.variable)
            }
            _ => {}
        }
        variables(facts, old, member);
    }
}

/// `label = this.find_child("Label") as Label`.
fn keep_cast(facts: &Facts, old: &Variable, new: &mut Variable) {
    if let (
        None,
        Some(Expression { kind: ExpressionKind::Assertion { target: Some(class), .. }, .. }),
    ) = (&old.declared, &old.value)
        && let (None, Some(value)) = (&new.declared, &mut new.value)
        && facts.exact(class.id).without_null().is_class()
        && matches!(value.kind, ExpressionKind::Call { .. })
    {
        build::assert_type(value, class.kind.clone());
    }
}

/// By their names, where all of one name agree.
fn variables(facts: &Facts, existing: &Member, raised: &mut Member) {
    let mut known = FxHashMap::<_, Option<(&Ty, TypeKind)>>::default();
    each::variables(existing, |variable| {
        let own = variable
            .declared
            .as_ref()
            .and_then(|written| Some((facts.exact(written.id), unstated(facts, written)?)));
        let ty = own.as_ref().map(|(ty, _)| *ty);
        known.entry(variable.name.clone()).or_insert(own).take_if(|(first, _)| Some(*first) != ty);
    });
    let mut bound = Vec::new();
    each::statements(raised, |statement| match &statement.kind {
        StatementKind::For { variable, .. } | StatementKind::Constant(variable) => {
            bound.push(variable.id)
        }
        _ => {}
    });
    walk::variables(raised, |variable| {
        let is_open = variable
            .declared
            .as_ref()
            .map_or(variable.value.is_some(), |written| matches!(written.kind, TypeKind::Any));
        if let Some(Some((_, kind))) = known
            .get(&variable.name)
            .filter(|_| is_open && !variable.is_inferred && !bound.contains(&variable.id))
        {
            variable.value.iter_mut().for_each(drop_widening);
            variable.declared = Some(Type::new(kind.clone(), variable.span));
        }
    });
}
