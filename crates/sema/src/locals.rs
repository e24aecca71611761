//! Which locals are in scope where.
//!
//! Locals are numbered from 1 as they are declared, and a scope is the number of its newest one.
//! So the scopes that see a local are a range of numbers, which starts at its own.

use gdts_core_ir::{Name, NodeId};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
struct Local {
    id: NodeId,
    /// The scope that it was declared in.
    outer: u32,
    /// The local of the same name that it hides, or 0.
    hidden: u32,
    last_scope: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Locals {
    all: Vec<Local>,
    by_name: FxHashMap<Name, Vec<u32>>,
}

impl Locals {
    fn get(&self, number: u32) -> Option<&Local> {
        self.all.get((number as usize).wrapping_sub(1))
    }

    /// Returns the scope that has the new local too.
    pub fn declare(&mut self, scope: u32, name: &Name, id: NodeId) -> u32 {
        let newest = self.all.len() as u32;
        let mut ended = newest;
        while ended > scope {
            let local = &mut self.all[ended as usize - 1];
            (local.last_scope, ended) = (newest, local.outer);
        }
        let hidden = self.number(scope, name).unwrap_or(0);
        self.all.push(Local { id, outer: scope, hidden, last_scope: u32::MAX });
        self.by_name.entry(name.clone()).or_default().push(newest + 1);
        newest + 1
    }

    fn number(&self, scope: u32, name: &str) -> Option<u32> {
        let namesakes = self.by_name.get(name)?;
        let mut number =
            *namesakes[..namesakes.partition_point(|number| *number <= scope)].last()?;
        while self.get(number)?.last_scope < scope {
            number = self.get(number)?.hidden;
        }
        Some(number)
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn find(&self, scope: u32, name: &str) -> Option<NodeId> {
        Some(self.get(self.number(scope, name)?)?.id)
    }
}
