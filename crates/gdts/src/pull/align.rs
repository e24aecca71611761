//! Pairs the items of two versions of a sequence.

use std::hash::Hash;

use similar::{Algorithm, DiffOp};

/// Between two equal items, more pairs than this are not weighed against each other.
const MOST_CANDIDATES: usize = 4096;

/// The positions that belong together, in order. Equal keys pair first. Among the rest, the pairs
/// with the greatest sum of `likeness` do, and none whose likeness is zero.
pub fn pairs<Key: Ord + Hash>(
    old: &[Key],
    new: &[Key],
    likeness: impl Fn(usize, usize) -> u32,
) -> Vec<(usize, usize)> {
    let steps = similar::capture_diff_slices(Algorithm::Patience, old, new);
    let equal = steps.iter().filter(|step| matches!(step, DiffOp::Equal { .. }));
    let (mut found, mut start) = (Vec::new(), (0, 0));
    let end = (old.len(), new.len());
    for next in equal.flat_map(|step| step.old_range().zip(step.new_range())).chain([end]) {
        let gap = likeliest(next.0 - start.0, next.1 - start.1, |row, column| {
            likeness(start.0 + row, start.1 + column)
        });
        found.extend(gap.into_iter().map(|(row, column)| (start.0 + row, start.1 + column)));
        found.extend((next != end).then_some(next));
        start = (next.0 + 1, next.1 + 1);
    }
    found
}

fn likeliest(
    rows: usize,
    columns: usize,
    likeness: impl Fn(usize, usize) -> u32,
) -> Vec<(usize, usize)> {
    if rows * columns == 0 || rows * columns > MOST_CANDIDATES {
        let level = (0..rows).zip(0..columns);
        return level.filter(|(row, column)| likeness(*row, *column) > 0).collect();
    }
    let mut best = vec![vec![0; columns + 1]; rows + 1];
    let mut is_taken = vec![vec![false; columns]; rows];
    for row in (0..rows).rev() {
        for column in (0..columns).rev() {
            let (own, without) =
                (likeness(row, column), best[row + 1][column].max(best[row][column + 1]));
            let with = own + best[row + 1][column + 1];
            is_taken[row][column] = own > 0 && with >= without;
            best[row][column] = with.max(without);
        }
    }
    let (mut found, mut row, mut column) = (Vec::new(), 0, 0);
    while row < rows && column < columns {
        if is_taken[row][column] {
            found.push((row, column));
            (row, column) = (row + 1, column + 1);
        } else if best[row + 1][column] >= best[row][column + 1] {
            row += 1;
        } else {
            column += 1;
        }
    }
    found
}

/// The share of their words that two texts have in common, from 0 to 100.
pub fn shared_words(one: &str, other: &str) -> u32 {
    const FILLERS: [&str; 6] = ["", "let", "var", "const", "export", "this"];
    let [one, other] = [one, other].map(|text| {
        let mut found: Vec<_> = words(text).filter(|word| !FILLERS.contains(word)).collect();
        found.sort_unstable();
        found
    });
    let mut rest = other.iter().peekable();
    let shared = one.iter().filter(|word| {
        while rest.next_if(|next| next < word).is_some() {}
        rest.next_if_eq(word).is_some()
    });
    (200 * shared.count()).checked_div(one.len() + other.len()).unwrap_or(100) as u32
}

pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_$".contains(character)
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_in_word(character))
}
