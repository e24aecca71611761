//! What a wrong name was meant to be.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

/// These keep a project that is full of faults from taking quadratic time.
pub const MOST_CANDIDATES: usize = 2_000;
const MOST_NEIGHBOURS: usize = 100;
const LONGEST_NAME: usize = 100;

/// The candidates in a set that may be large: those around the name in the alphabet.
pub fn neighbours<'s>(
    name: &str,
    all: &'s BTreeSet<String>,
) -> impl Iterator<Item = &'s str> + use<'s> {
    let before = all.range::<str, _>((Unbounded, Excluded(name))).rev().take(MOST_NEIGHBOURS);
    let after = all.range::<str, _>((Excluded(name), Unbounded)).take(MOST_NEIGHBOURS);
    Vec::from_iter(before.chain(after)).into_iter().map(String::as_str)
}

fn folded(name: &str) -> String {
    let letters = name.chars().filter(|letter| !matches!(letter, '_' | '-' | ' '));
    letters.flat_map(char::to_lowercase).take(LONGEST_NAME).collect()
}

fn best<Text: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = Text>,
    distance: impl Fn(&str, &str) -> Option<usize>,
) -> Option<String> {
    let own = folded(name);
    let others = candidates.into_iter().take(MOST_CANDIDATES).filter(|one| one.as_ref() != name);
    let rated = others.filter_map(|other| {
        Some((distance(&own, &folded(other.as_ref()))?, other.as_ref().to_owned()))
    });
    rated.min().map(|(_, other)| other)
}

fn slips(own: &str, other: &str) -> Option<usize> {
    let most = (own.chars().count() / 3).min(3);
    let is_near = own.len().abs_diff(other.len()) <= most * 4;
    is_near.then(|| strsim::osa_distance(own, other)).filter(|distance| *distance <= most)
}

/// A candidate that differs by a slip of the hand. That is evidence of a fault in itself.
pub fn misspelled<Text: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = Text>,
) -> Option<String> {
    // `slot_1` is no slip for `slot_2`.
    let letters = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    best(name, candidates, |own, other| {
        slips(own, other)
            .filter(|slips| *slips == 0 || *slips == 1 && letters(own) != letters(other))
    })
}

/// The most similar candidate, if any is similar. One may also be the other with a word added.
pub fn similar<Text: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = Text>,
) -> Option<String> {
    best(name, candidates, |own, other| {
        let is_part =
            own.len().min(other.len()) >= 3 && (own.contains(other) || other.contains(own));
        slips(own, other).or(is_part.then(|| 3 + own.len().abs_diff(other.len())))
    })
}

/// Greater for names that are less alike.
pub fn unlikeness(one: &str, other: &str) -> usize {
    strsim::osa_distance(&folded(one), &folded(other))
}

/// A hint for where nothing is similar: the few names that there are, or else `otherwise`.
pub fn choices<Text: AsRef<str>>(candidates: &[Text], otherwise: &str) -> String {
    if !(1..=6).contains(&candidates.len()) {
        return otherwise.to_owned();
    }
    let names: Vec<_> = candidates.iter().map(|name| format!("`{}`", name.as_ref())).collect();
    match names.split_last() {
        Some((last, [])) => format!("did you mean {last}?"),
        Some((last, others)) => format!("did you mean {} or {last}?", others.join(", ")),
        None => otherwise.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_told_from_a_likeness() {
        let names = ["take_damage", "slot_2", "Sprite2D", "up"];
        for (name, slip, likeness) in [
            ("take_damgae", Some("take_damage"), Some("take_damage")),
            ("takeDamage", Some("take_damage"), Some("take_damage")),
            ("damage", None, Some("take_damage")),
            ("slot_1", None, Some("slot_2")),
            ("Sprite", None, Some("Sprite2D")),
            ("on", None, None),
        ] {
            assert_eq!(misspelled(name, names).as_deref(), slip, "{name}");
            assert_eq!(similar(name, names).as_deref(), likeness, "{name}");
        }
    }
}
