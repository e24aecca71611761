//! The fixed point, by a work list of members.
//!
//! A member is evaluated again only when a cell that it has read has grown. All that wait are evaluated against
//! the same cells, and their writes are joined afterwards. So no result depends on their order or on threads.

use gdts_sema::Ty;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cells::{Cell, World};
use crate::evaluation::{self, Findings};
use crate::uses::Use;
use crate::value::Value;

/// Fewer members than this are not worth another thread.
const BATCH: usize = 16;

/// A member that passes one value through a long row of calls, or reads each link of a chain, would wait once for each.
/// Its last evaluation takes nothing for known.
const MOST_EVALUATIONS: u8 = 40;

#[derive(Default)]
pub struct Solution {
    values: FxHashMap<Cell, Value>,
    /// The types that only the uses of some cells vouch for.
    pub assumed: FxHashMap<Cell, Ty>,
    readers: FxHashMap<Cell, FxHashSet<usize>>,
    /// By unit, from its last evaluation.
    pub findings: Vec<Findings>,
    uses: FxHashMap<Cell, Vec<Use>>,
    blank: Value,
}

impl Solution {
    pub fn of(world: &World, seeds: Vec<(Cell, Value)>, assumed: FxHashMap<Cell, Ty>) -> Self {
        let findings = world.units.iter().map(|_| Findings::default()).collect();
        // Only a proof asks, so elsewhere no member need wait for a cell to become unproven.
        let blank = if world.is_proving { Value::default() } else { Value::default().unproven() };
        let mut solution = Self { assumed, findings, blank, ..Self::default() };
        solution.write(seeds.into_iter().map(|(cell, value)| (None, cell, value)).collect());
        let (mut waiting, mut unseen): (Vec<_>, _) = ((0..world.units.len()).collect(), Vec::new());
        let (mut fed, mut postponed) = (FxHashSet::default(), Vec::new());
        let mut evaluations = vec![0; world.units.len()];
        while !waiting.is_empty() {
            waiting.retain(|unit| evaluations[*unit] < MOST_EVALUATIONS);
            waiting.iter().for_each(|unit| evaluations[*unit] += 1);
            let evaluate = |unit: &usize| {
                let is_last = evaluations[*unit] == MOST_EVALUATIONS;
                evaluation::evaluate(world, &solution, world.units[*unit], is_last)
            };
            let outcomes: Vec<_> = waiting.par_iter().with_min_len(BATCH).map(evaluate).collect();

            let mut writes = Vec::new();
            for (unit, outcome) in waiting.into_iter().zip(outcomes) {
                for cell in outcome.reads {
                    let readers = solution.readers.entry(cell).or_insert_with_key(|cell| {
                        unseen.push(cell.clone());
                        FxHashSet::default()
                    });
                    readers.insert(unit);
                }
                let writer = (!outcome.is_stale).then_some(unit);
                writes
                    .extend(outcome.writes.into_iter().map(|(cell, value)| (writer, cell, value)));
                fed.extend(outcome.fed);
                solution.findings[unit] = outcome.findings;
            }
            waiting = solution.write(writes);
            // What no code is seen to fill gets its values from somewhere else. That may fill the cells that it feeds.
            if waiting.is_empty() {
                let (later, now): (Vec<_>, _) =
                    unseen.drain(..).partition(|cell| fed.contains(cell));
                postponed.extend(later);
                waiting = solution.open_blank(now);
            }
            if waiting.is_empty() {
                waiting = solution.open_blank(std::mem::take(&mut postponed));
            }
        }
        for (cell, used) in
            solution.findings.iter_mut().flat_map(|findings| findings.uses.drain(..))
        {
            solution.uses.entry(cell).or_default().push(used);
        }
        solution
    }

    fn open_blank(&mut self, mut cells: Vec<Cell>) -> Vec<usize> {
        cells.retain(|cell| must_be_filled(cell) && self.value(cell).is_blank());
        self.write(cells.into_iter().map(|cell| (None, cell, Value::open())).collect())
    }

    /// Returns the units that must be evaluated again. A write comes with the unit that has seen it already, if any.
    fn write(&mut self, writes: Vec<(Option<usize>, Cell, Value)>) -> Vec<usize> {
        let mut writers = FxHashMap::default();
        for (writer, cell, value) in writes {
            let has_grown =
                self.values.entry(cell.clone()).or_insert_with(|| self.blank.clone()).grow(&value);
            let (only, is_new) = writers.entry(cell).or_insert((writer, false));
            (*only, *is_new) = (writer.filter(|_| *only == writer), *is_new || has_grown);
        }
        let mut readers = Vec::new();
        for (cell, (only, _)) in writers.iter().filter(|(_, (_, is_new))| *is_new) {
            readers.extend(
                self.readers
                    .get(cell)
                    .into_iter()
                    .flatten()
                    .filter(|reader| Some(**reader) != *only),
            );
        }
        readers.sort_unstable();
        readers.dedup();
        readers
    }

    pub fn value(&self, cell: &Cell) -> &Value {
        self.values.get(cell).unwrap_or(&self.blank)
    }

    pub fn used_cells(&self) -> impl Iterator<Item = &Cell> {
        self.uses.keys()
    }

    pub fn uses(&self, cell: &Cell) -> &[Use] {
        self.uses.get(cell).map_or(&[], Vec::as_slice)
    }
}

/// The other cells only add to what is known from elsewhere.
fn must_be_filled(cell: &Cell) -> bool {
    !matches!(
        cell,
        Cell::Rest(_)
            | Cell::Argument(..)
            | Cell::Assigned(_)
            | Cell::Group(_)
            | Cell::Parent(_)
            | Cell::Children(_)
    )
}
