//! The fixed point, by a work list of members.
//!
//! A member is evaluated again only when a cell that it has read has grown. All that wait are evaluated against
//! the same cells, and their writes are joined afterwards. So no result depends on their order or on threads.
//!
//! An assumption changes few cells, so solving again with it mostly repeats turns that are on record.

use gdts_sema::Ty;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cells::{Cell, World};
use crate::evaluation::{self, Findings, Outcome};
use crate::table::{Position, Table, Version};
use crate::uses::Use;
use crate::value::Value;

/// Fewer members than this are not worth another thread.
const BATCH: usize = 16;

/// A member that passes one value through a long row of calls, or reads each link of a chain, would wait once for each.
/// Its last evaluation takes nothing for known.
const MOST_EVALUATIONS: u8 = 40;

/// One evaluation of a member.
struct Turn {
    /// The same versions of these cells lead to the same turn. Those that it has read come first.
    seen: Vec<(Position, Version)>,
    read_count: usize,
    writes: Vec<(Position, Value)>,
    fed: Vec<Position>,
    is_stale: bool,
    is_last: bool,
}

/// The cells that have grown in a round, each with the one unit that has seen that already, if any.
type Growth = FxHashMap<Position, (Option<usize>, bool)>;

/// Who waits for what, in one solution.
#[derive(Default)]
struct Readers {
    by_cell: FxHashMap<Position, Vec<usize>>,
    pairs: FxHashSet<(Position, u32)>,
}

pub struct Solution {
    pub table: Table,
    /// The types that only the uses of some cells vouch for.
    pub assumed: FxHashMap<Cell, Ty>,
    seeds: Vec<(Position, Value)>,
    /// By unit.
    turns: Vec<Vec<Turn>>,
    /// By unit, from its last evaluation.
    pub findings: Vec<Findings>,
    uses: FxHashMap<Cell, Vec<Use>>,
}

impl Solution {
    pub fn of(world: &World, seeds: Vec<(Cell, Value)>) -> Self {
        // Only a proof asks, so elsewhere no member need wait for a cell to become unproven.
        let blank = if world.is_proving { Value::default() } else { Value::default().unproven() };
        let mut table = Table::new(blank);
        let mut solution = Self {
            seeds: seeds.into_iter().map(|(cell, value)| (table.position(cell), value)).collect(),
            table,
            assumed: FxHashMap::default(),
            turns: world.units.iter().map(|_| Vec::new()).collect(),
            findings: world.units.iter().map(|_| Findings::default()).collect(),
            uses: FxHashMap::default(),
        };
        solution.solve(world);
        solution
    }

    /// Solves the program anew, with these types too.
    pub fn assume(&mut self, world: &World, types: Vec<(Cell, Ty)>) {
        let changed: FxHashSet<_> =
            types.iter().map(|(cell, _)| self.table.position(cell.clone())).collect();
        let is_outdated =
            |turn: &Turn| turn.is_last || turn.seen.iter().any(|(cell, _)| changed.contains(cell));
        self.turns.iter_mut().filter(|turns| turns.iter().any(is_outdated)).for_each(Vec::clear);
        self.assumed.extend(types);
        self.table.clear();
        self.solve(world);
    }

    fn solve(&mut self, world: &World) {
        let mut readers = Readers::default();
        give(&mut self.table, &self.seeds, &readers);
        let (mut waiting, mut unseen): (Vec<_>, _) = ((0..world.units.len()).collect(), Vec::new());
        let (mut fed, mut postponed) = (FxHashSet::<Position>::default(), Vec::new());
        let (mut evaluations, mut latest) = (vec![0; waiting.len()], vec![0; waiting.len()]);
        while !waiting.is_empty() {
            waiting.retain(|unit| evaluations[*unit] < MOST_EVALUATIONS);
            waiting.iter().for_each(|unit| evaluations[*unit] += 1);
            let is_last = |unit: usize| evaluations[unit] == MOST_EVALUATIONS;
            self.take_turns(world, &waiting, is_last, &mut latest);
            let mut growth = Growth::default();
            for unit in waiting {
                let turn = &self.turns[unit][latest[unit]];
                for (cell, _) in &turn.seen[..turn.read_count] {
                    unseen.extend(readers.add(*cell, unit).then_some(*cell));
                }
                write(&mut self.table, &mut growth, (!turn.is_stale).then_some(unit), &turn.writes);
                fed.extend(&turn.fed);
            }
            waiting = wake(&mut self.table, growth, &readers);
            // What no code is seen to fill gets its values from somewhere else. That may fill the cells that it feeds.
            if waiting.is_empty() {
                let (later, now): (Vec<_>, _) =
                    unseen.drain(..).partition(|cell| fed.contains(cell));
                postponed.extend(later);
                waiting = self.open_blank(now, &readers);
            }
            if waiting.is_empty() {
                waiting = self.open_blank(std::mem::take(&mut postponed), &readers);
            }
        }
        self.gather_findings(world, &latest);
    }

    /// Sets each unit's `latest` to its turn for the cells as they are, which is a new one unless it is on record.
    fn take_turns(
        &mut self,
        world: &World,
        units: &[usize],
        is_last: impl Fn(usize) -> bool + Sync,
        latest: &mut [usize],
    ) {
        let take = |unit: &usize| {
            let holds = |turn: &Turn| {
                !is_last(*unit)
                    && turn.seen.iter().all(|(cell, version)| self.table.version(*cell) == *version)
            };
            self.turns[*unit].iter().position(holds).ok_or_else(|| {
                Box::new(evaluation::evaluate(world, self, world.units[*unit], is_last(*unit)))
            })
        };
        let outcomes: Vec<_> = units.par_iter().with_min_len(BATCH).map(take).collect();
        for (unit, outcome) in units.iter().copied().zip(outcomes) {
            latest[unit] = outcome.unwrap_or_else(|new| self.record(unit, *new, is_last(unit)));
        }
    }

    /// Returns the turn's place among those of its unit.
    fn record(&mut self, unit: usize, outcome: Outcome, is_last: bool) -> usize {
        let Outcome { reads, writes, mut covered, is_stale, fed, findings } = outcome;
        let table = &mut self.table;
        let mut seen: Vec<_> = reads
            .into_iter()
            .map(|(cell, known)| known.unwrap_or_else(|| table.position(cell)))
            .collect();
        let read_count = seen.len();
        let writes: Vec<_> =
            writes.into_iter().map(|(cell, value)| (table.position(cell), value)).collect();
        let fed: Vec<_> = fed.into_iter().map(|cell| table.position(cell)).collect();
        covered.extend(writes.iter().map(|(cell, _)| cell).chain(&fed));
        covered.sort_unstable();
        covered.dedup();
        seen.append(&mut covered);
        let seen = seen.into_iter().map(|cell| (cell, table.version(cell))).collect();
        self.findings[unit] = findings;
        self.turns[unit].push(Turn { seen, read_count, writes, fed, is_stale, is_last });
        self.turns[unit].len() - 1
    }

    /// Only the newest turn on record keeps its findings, so a unit that has ended on another is evaluated for them.
    fn gather_findings(&mut self, world: &World, latest: &[usize]) {
        let mut findings = std::mem::take(&mut self.findings);
        findings.par_iter_mut().enumerate().with_min_len(BATCH).for_each(|(unit, findings)| {
            if latest[unit] + 1 < self.turns[unit].len() {
                *findings = evaluation::evaluate(world, self, world.units[unit], false).findings;
            }
        });
        for (turns, latest) in self.turns.iter_mut().zip(latest) {
            turns.truncate(latest + 1);
        }
        self.uses.clear();
        for (cell, used) in findings.iter().flat_map(|findings| &findings.uses) {
            self.uses.entry(cell.clone()).or_default().push(used.clone());
        }
        self.findings = findings;
    }

    fn open_blank(&mut self, cells: Vec<Position>, readers: &Readers) -> Vec<usize> {
        let is_unfilled = |position: &Position| {
            self.table
                .get(*position)
                .is_some_and(|(cell, value)| must_be_filled(cell) && value.is_blank())
        };
        let opened: Vec<_> =
            cells.into_iter().filter(is_unfilled).map(|cell| (cell, Value::open())).collect();
        give(&mut self.table, &opened, readers)
    }

    pub fn value(&self, cell: &Cell) -> &Value {
        self.table.find(cell).1
    }

    pub fn used_cells(&self) -> impl Iterator<Item = &Cell> {
        self.uses.keys()
    }

    pub fn uses(&self, cell: &Cell) -> &[Use] {
        self.uses.get(cell).map_or(&[], Vec::as_slice)
    }
}

impl Readers {
    /// Returns whether the cell had none.
    fn add(&mut self, cell: Position, unit: usize) -> bool {
        self.pairs.insert((cell, unit as u32)) && {
            let readers = self.by_cell.entry(cell).or_default();
            readers.push(unit);
            readers.len() == 1
        }
    }
}

/// `writer` is the unit that has seen these values already, if any.
fn write(
    table: &mut Table,
    growth: &mut Growth,
    writer: Option<usize>,
    writes: &[(Position, Value)],
) {
    for (cell, value) in writes {
        let has_grown = table.grow(*cell, value);
        let (only, is_new) = growth.entry(*cell).or_insert((writer, false));
        (*only, *is_new) = (writer.filter(|_| *only == writer), *is_new || has_grown);
    }
}

/// Ends a round, and returns the units that must be evaluated again.
fn wake(table: &mut Table, growth: Growth, readers: &Readers) -> Vec<usize> {
    let mut woken = Vec::new();
    for (cell, (only, _)) in growth.into_iter().filter(|(_, (_, is_new))| *is_new) {
        table.settle(cell);
        let all = readers.by_cell.get(&cell).into_iter().flatten();
        woken.extend(all.filter(|reader| Some(**reader) != only));
    }
    woken.sort_unstable();
    woken.dedup();
    woken
}

/// A whole round of values that no unit has written.
fn give(table: &mut Table, values: &[(Position, Value)], readers: &Readers) -> Vec<usize> {
    let mut growth = Growth::default();
    write(table, &mut growth, None, values);
    wake(table, growth, readers)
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

#[cfg(test)]
mod tests {
    use gdts_godot_api::Api;
    use gdts_project::Settings;
    use gdts_sema::{File, Language, Program};

    use super::*;

    const SCRIPT: &str = "
var items = []
var best
var spare = {}
func add(item):
	items.append(item)
	spare.last = item
func pick():
	best = items[0]
	return twice(best)
func twice(value):
	return value * 2
func apart():
	spare.count = 3
	return twice(spare.count)
func alone(text = 'a'):
	return text + 'b'
";

    #[test]
    fn replayed_turns_give_what_new_ones_do() {
        let mut module = gdts_gd_front::parse(SCRIPT).unwrap();
        module.number_nodes();
        let language = Language::GdScript;
        let file = File { script: "a.gd", typescript: None, language, module: &module };
        let settings = Settings::default();
        let program = Program::new(Api::for_minor_version(6), &settings, vec![file]);
        let facts = [Some(program.facts(0))];
        let world = World::new(&program, &facts, false);
        let member = |name| program.own_member(program.file_class(0), name).unwrap();

        let [replayed, afresh] = [true, false].map(|keeps_turns| {
            let mut solution = Solution::of(&world, Vec::new());
            assert!(solution.value(&Cell::Field(member("best"))).is_open);
            solution.turns.iter_mut().filter(|_| !keeps_turns).for_each(Vec::clear);
            let item = world.parameter(world.routine(member("add")), 0);
            solution.assume(&world, vec![(item, Ty::FLOAT)]);
            solution
        });
        for (cell, value) in (0..).map_while(|position| afresh.table.get(position)) {
            assert_eq!(replayed.value(cell), value, "{cell:?}");
            assert!(replayed.uses(cell) == afresh.uses(cell), "{cell:?}");
        }
        assert_eq!(replayed.value(&Cell::Field(member("best"))).types().as_slice(), [Ty::FLOAT]);
    }
}
