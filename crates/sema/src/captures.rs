//! Which locals stay narrowed inside a lambda.
//!
//! For `tsc`, those that nothing assigns from the lambda on, and no lambda at all. An assignment lasts
//! to the end of the outermost statement around it that follows the declaration, which may be a loop.

use gdts_core_ir::NodeId;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(crate) struct Captures {
    /// The statements around the analysis, each by its number.
    open: Vec<u32>,
    statements: u32,
    /// How many arms of `gd.match` stand around it, which are lambdas to `tsc` alone.
    pub arrows: usize,
    /// How many statements stand around each local's declaration.
    depths: FxHashMap<NodeId, usize>,
    /// The statement that each local's latest assignment lasts through.
    assigned_in: FxHashMap<NodeId, u32>,
    /// Those that a lambda has taken as narrowed, before what follows it was seen.
    trusted: FxHashSet<NodeId>,
    changing: FxHashSet<NodeId>,
}

impl Captures {
    pub fn enter_statement(&mut self) {
        self.statements += 1;
        self.open.push(self.statements);
    }

    pub fn leave_statement(&mut self) {
        self.open.pop();
    }

    /// `is_statement` is false for a parameter and for the variable of a loop.
    pub fn declare(&mut self, local: NodeId, is_statement: bool) {
        self.depths.insert(local, self.open.len().saturating_sub(usize::from(is_statement)));
    }

    fn statement_beside(&self, local: NodeId) -> Option<u32> {
        self.open.get(*self.depths.get(&local)?).copied()
    }

    pub fn assign(&mut self, local: NodeId, is_from_lambda: bool) {
        if is_from_lambda || self.arrows > 0 || self.trusted.contains(&local) {
            self.changing.insert(local);
        }
        self.assigned_in.extend(self.statement_beside(local).map(|number| (local, number)));
    }

    pub fn keeps_narrowing(&mut self, local: NodeId) -> bool {
        let is_assigned_here = |number| self.statement_beside(local) == Some(number);
        let keeps = !self.changing.contains(&local)
            && !self.assigned_in.get(&local).copied().is_some_and(is_assigned_here);
        self.trusted.extend(keeps.then_some(local));
        keeps
    }

    /// Ends a pass. After a lambda that trusted a local in vain, another is needed.
    pub fn was_mistaken(&mut self) -> bool {
        !std::mem::take(&mut self.trusted).is_disjoint(&self.changing)
    }
}
