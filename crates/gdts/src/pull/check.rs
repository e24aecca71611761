//! Compares what a pulled file builds to with the script that it should build to.

use std::collections::HashMap;

use gdts_core_ir::*;

use super::units::{self, Headed, Key, Unit};

/// A unit that did not come back as it should.
pub struct Mismatch {
    pub name: String,
    /// In the wanted script.
    pub span: Span,
}

/// `is_changed` tells the units that the edit is about. If the TypeScript has declarations beside its
/// class, not every order of functions can be written.
pub fn mismatches(
    wanted: &Module,
    result: &Module,
    is_changed: &dyn Fn(&str) -> bool,
    is_mixed: bool,
) -> Vec<Mismatch> {
    let mut found = Vec::new();
    if compare(wanted, result).is_some() {
        class("", [wanted, result].map(Headed::file), is_changed, is_mixed, &mut found);
    }
    found
}

fn class(
    path: &str,
    [wanted, result]: [Headed; 2],
    is_changed: &dyn Fn(&str) -> bool,
    is_mixed: bool,
    found: &mut Vec<Mismatch>,
) {
    if let Some(Difference { span, .. }) = compare(&wanted.alone(), &result.alone()) {
        found.push(Mismatch { name: Key::Header.name(path), span });
    }
    let [units, others] = [wanted, result].map(|side| units::of(side.class));
    let mut last_positions = [0, 0];
    for key in units.keys().chain(others.keys().filter(|key| !units.contains_key(*key))) {
        // A build writes the support functions that are used, and writes them last.
        let name = key.name(path);
        if matches!(key, Key::Member(own, _) if gdts_adapt::is_support(own)) && !is_changed(&name) {
            continue;
        }
        let (unit, other) = (units.get(key), others.get_full(key));
        let mut span =
            Some(unit.and_then(Unit::named).map_or(wanted.class.span, Member::name_span));
        match (unit, other) {
            (Some(unit), Some((position, _, other))) => {
                // Imports come first, wherever their constants stood.
                let last = &mut last_positions[usize::from(unit.is_in_namespace())];
                let is_function =
                    unit.named().is_some_and(|own| matches!(own.kind, MemberKind::Function(_)));
                let is_in_order = is_preload(unit)
                    || is_mixed && is_function
                    || std::mem::replace(last, position) <= position;
                span.take_if(|_| is_in_order);
                if let [Some(inner), Some(built)] =
                    [unit, other].map(|unit| Headed::inner(unit.named()?))
                {
                    class(&format!("{name}."), [inner, built], is_changed, false, found);
                } else {
                    span = span.or_else(|| difference(&unit.alone(), other.alone()));
                }
            }
            // An import may bring a constant with it, or take one away.
            (Some(only), _) | (_, Some((_, _, only))) => {
                span.take_if(|_| name.starts_with('_') && is_preload(only) && !is_changed(&name));
            }
            (None, None) => {}
        }
        found.extend(span.map(|span| Mismatch { name, span }));
    }
}

fn is_preload(unit: &Unit) -> bool {
    matches!(
        unit.named().map(|member| &member.kind),
        Some(MemberKind::Constant(Variable { value: Some(value), .. })) if value.argument_of("preload").is_some()
    )
}

fn difference(wanted: &Module, mut result: Module) -> Option<Span> {
    compare(wanted, &result)?;
    renumber(wanted, &mut result);
    Some(compare(wanted, &result)?.span)
}

/// A build numbers the locals that it makes up, such as `first_round_2`, through the whole file. So
/// an edit can give those below it other numbers, which changes nothing.
fn renumber(wanted: &Module, result: &mut Module) {
    let stem = |name: &Name| {
        name.trim_end_matches(|last: char| last.is_ascii_digit()).trim_end_matches('_').to_owned()
    };
    let [wanted_names, names] = [wanted, result].map(|unit| {
        let mut names = Vec::new();
        each::variables(unit, |variable| names.push(variable.name.clone()));
        names
    });
    let renames: HashMap<_, _> = names
        .iter()
        .zip(&wanted_names)
        .filter(|(name, wanted)| name != wanted && stem(name) == stem(wanted))
        .collect();
    let mut is_free = true;
    let mut note = |name: &Name| {
        is_free &= renames.contains_key(name) || !renames.values().any(|wanted| *wanted == name);
    };
    names.iter().for_each(&mut note);
    each::expressions(result, |part| part.as_name().into_iter().for_each(&mut note));
    if !is_free {
        return;
    }
    let rename = |name: &mut Name| {
        renames.get(name).into_iter().for_each(|wanted| name.clone_from(wanted));
    };
    walk::variables(result, |variable| rename(&mut variable.name));
    walk::expressions(result, |part| {
        if let ExpressionKind::Name(name) = &mut part.kind {
            rename(name);
        }
    });
}
