//! Puts raised units into the tree of the TypeScript, so that they are checked against its types.

use gdts_core_ir::*;

use super::merge::{Change, Extent};
use super::units::{self, Headed, Key};

/// Widens each change for which the content alone will not do.
pub fn graft(existing: &Module, raised: &Module, changes: &mut [Change]) -> Module {
    let mut module = existing.clone();
    for change in changes.iter_mut().filter(|change| change.extent != Extent::Nothing) {
        apply(&mut module, raised, change);
    }
    let is_new = |name: &Name| {
        existing.class.name.as_ref() != Some(name)
            && !existing.externals.contains(name)
            && !existing.imports.iter().any(|import| import.local_name() == name)
    };
    module
        .imports
        .extend(raised.imports.iter().filter(|import| is_new(import.local_name())).cloned());
    module.externals.extend(raised.externals.iter().filter(|name| is_new(name)).cloned());
    module.number_nodes();
    module
}

fn apply(module: &mut Module, raised: &Module, change: &mut Change) -> Option<()> {
    let new = Headed::at(raised, &change.path)?;
    if change.key == Key::Header {
        return header(module, new, &change.path);
    }
    let class = units::class_mut(module, &change.path)?;
    let unit = units::find(new.class, &change.key);
    if change.extent == Extent::Content {
        let pair =
            units::member_mut(class, &change.key).zip(unit.as_ref().and_then(|unit| unit.named()));
        if pair.is_some_and(|(own, new)| content(own, new)) {
            return Some(());
        }
        change.extent = Extent::Whole;
    }

    let spans: Vec<_> = units::find(class, &change.key)
        .iter()
        .flat_map(|old| &old.members)
        .map(|member| member.span)
        .collect();
    let items = &mut class.members.items;
    // A grafted member's span is one in the other file, so names must agree too.
    let is_old = |member: &Member| {
        spans.contains(&member.span) && units::key(member).is_none_or(|key| key == change.key)
    };
    let end = items.iter().rposition(|member| member.name().is_some()).map_or(0, |last| last + 1);
    let place = items.iter().position(is_old).unwrap_or(end);
    items.retain(|member| !is_old(member));
    items.splice(place..place, unit.iter().flat_map(|unit| &unit.members).copied().cloned());
    if change.key == Key::End {
        class.members.closing.clone_from(&new.class.members.closing);
    }
    Some(())
}

fn content(own: &mut Member, new: &Member) -> bool {
    let names = |function: &Function| -> Vec<Name> {
        function.parameters.items.iter().map(|parameter| parameter.variable.name.clone()).collect()
    };
    match (&mut own.kind, &new.kind) {
        (MemberKind::Function(own), MemberKind::Function(new))
            if names(own) == names(new) && own.is_async == new.is_async =>
        {
            own.body.clone_from(&new.body);
        }
        (
            MemberKind::Field(Field { variable: own, .. }),
            MemberKind::Field(Field { variable: new, .. }),
        )
        | (MemberKind::Constant(own), MemberKind::Constant(new)) => {
            let is_asserted = |value: &Option<Expression>| {
                matches!(value, Some(Expression { kind: ExpressionKind::Assertion { .. }, .. }))
            };
            let was_asserted = is_asserted(&own.value);
            own.value.clone_from(&new.value);
            // Raising widens a literal, which would cost the variable the type that it has.
            if let Some(Expression { kind: ExpressionKind::Assertion { value, .. }, .. }) =
                new.value.as_ref().filter(|_| !was_asserted)
            {
                own.value = Some((**value).clone());
            }
        }
        _ => return false,
    }
    true
}

fn header(module: &mut Module, new: Headed, path: &[Name]) -> Option<()> {
    let (comments, annotations) = (new.comments.into(), new.annotations.to_vec());
    match path.split_last() {
        None => {
            module.preamble = new.preamble.into();
            (module.class.description, module.class.annotations) = (comments, annotations);
        }
        Some((name, outer)) => {
            let member =
                units::member_mut(units::class_mut(module, outer)?, &Key::Member(name.clone()))?;
            (member.trivia.leading, member.annotations) = (comments, annotations);
        }
    }
    let class = units::class_mut(module, path)?;
    (class.name, class.base) = (new.class.name.clone(), new.class.base.clone());
    class.is_abstract = new.class.is_abstract;
    Some(())
}
