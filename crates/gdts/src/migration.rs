//! What a migration of several scripts gives: their TypeScript, and how much of it has types.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use gdts_infer::Coverage;

use crate::Output;
use crate::lines::Lines;

/// Which annotations the GDScript has once the migrated TypeScript is built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Typing {
    /// Those that it had. Inferred types are for `tsc` alone.
    #[default]
    Kept,
    /// Also the inferred types that cannot change what it does.
    Static,
}

/// The result of [`Project::migration`](crate::Project::migration).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Migration {
    /// One for each script, in the order of their paths.
    pub outputs: Vec<Output>,
    /// How often the new TypeScript uses a variable or a property.
    pub uses: usize,
    /// How many of those uses have another type than `any`.
    pub typed_uses: usize,
    /// The declarations that the other uses come from, with the one that has the most first.
    pub untyped: Vec<Untyped>,
}

/// A declaration in migrated TypeScript that leaves uses without a type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Untyped {
    /// The `.ts` file, from the project's root.
    pub path: String,
    /// From 1.
    pub line: usize,
    pub name: String,
    pub uses: usize,
}

impl Migration {
    /// Each output comes with its file's id.
    pub(crate) fn of(files: impl IntoIterator<Item = (usize, Output, Coverage)>) -> Self {
        let (mut migration, mut ids, mut counts) =
            (Self::default(), Vec::new(), BTreeMap::<_, BTreeMap<_, usize>>::new());
        for (id, output, coverage) in files {
            if output.text.is_some() {
                migration.uses += coverage.uses;
                migration.typed_uses += coverage.typed;
                for ((file, start, name), uses) in coverage.untyped {
                    *counts.entry(file).or_default().entry((start, name)).or_default() += uses;
                }
            }
            ids.push(id);
            migration.outputs.push(output);
        }
        for (id, output) in ids.iter().zip(&migration.outputs) {
            let (Some(text), Some(counts)) = (&output.text, counts.remove(id)) else { continue };
            let lines = Lines::new(text);
            migration.untyped.extend(counts.into_iter().map(|((start, name), uses)| {
                let name = gdts_core_ir::names::untagged(&name).unwrap_or(&name).to_owned();
                Untyped {
                    path: output.path.clone(),
                    line: lines.at(start as usize).0 + 1,
                    name,
                    uses,
                }
            }));
        }
        migration.untyped.sort_by_key(|untyped| Reverse(untyped.uses));
        migration
    }
}
