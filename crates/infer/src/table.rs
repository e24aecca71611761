//! The value of each cell, and a number for each value that it has had.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::cells::Cell;
use crate::value::Value;

/// A cell's place in the table, which it keeps from one solution to the next.
pub type Position = u32;

/// A cell has the same version whenever it has the same value.
pub type Version = u32;

struct Entry {
    value: Value,
    version: Version,
    /// By version, without the blank one.
    versions: Vec<Value>,
}

pub struct Table {
    entries: IndexMap<Cell, Entry, FxBuildHasher>,
    /// What every cell starts with.
    pub blank: Value,
}

impl Table {
    pub fn new(blank: Value) -> Self {
        Self { entries: IndexMap::default(), blank }
    }

    /// A cell that has no position yet is blank.
    pub fn find(&self, cell: &Cell) -> (Option<Position>, &Value) {
        match self.entries.get_full(cell) {
            Some((position, _, entry)) => (Some(position as Position), &entry.value),
            None => (None, &self.blank),
        }
    }

    pub fn position(&mut self, cell: Cell) -> Position {
        let place = self.entries.entry(cell);
        let position = place.index() as Position;
        place.or_insert_with(|| Entry {
            value: self.blank.clone(),
            version: 0,
            versions: Vec::new(),
        });
        position
    }

    pub fn get(&self, position: Position) -> Option<(&Cell, &Value)> {
        self.entries.get_index(position as usize).map(|(cell, entry)| (cell, &entry.value))
    }

    pub fn version(&self, position: Position) -> Version {
        self.entries[position as usize].version
    }

    /// Returns whether that has added anything. If so, [`Self::settle`] must follow.
    pub fn grow(&mut self, position: Position, value: &Value) -> bool {
        self.entries[position as usize].value.grow(value)
    }

    /// Gives a cell that has grown the version of its value.
    pub fn settle(&mut self, position: Position) {
        let Entry { value, version, versions } = &mut self.entries[position as usize];
        let known = versions.iter().position(|earlier| earlier == value);
        *version = known.unwrap_or(versions.len()) as Version + 1;
        if known.is_none() {
            versions.reserve_exact(1);
            versions.push(value.clone());
        }
    }

    /// Makes every cell blank again.
    pub fn clear(&mut self) {
        for entry in self.entries.values_mut() {
            (entry.value, entry.version) = (self.blank.clone(), 0);
        }
    }
}
