//! The side tables that analysis fills for one tree.

use gdts_core_ir::{Expression, Name, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ClassId, MemberId, Symbol, Ty};

/// Where a node stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub class: ClassId,
    /// The member whose declaration holds the node.
    pub member: Option<MemberId>,
    /// There is no `self` here.
    pub is_static: bool,
    /// In TypeScript this is inside the class's namespace, not its body.
    pub in_namespace: bool,
    /// The field whose accessor this is, inline or named.
    pub accessor: Option<MemberId>,
    /// How many lambdas stand around the node.
    pub lambdas: u16,
    /// The newest local in scope, as a position in `Facts::locals` plus one.
    pub(crate) scope: u32,
}

impl Place {
    /// In a class, outside its members.
    pub fn of(class: ClassId) -> Self {
        Self { class, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Fact {
    pub ty: Ty,
    /// What a name or a member access refers to; for a written type, what its first name does.
    pub symbol: Symbol,
    pub place: Place,
    pub is_callee: bool,
}

#[derive(Debug)]
pub(crate) struct Local {
    pub name: Name,
    pub id: NodeId,
    pub previous: u32,
}

#[derive(Debug, Default)]
pub struct Facts {
    nodes: FxHashMap<NodeId, Fact>,
    /// Stands for every node that was made after the analysis.
    blank: Fact,
    pub(crate) locals: Vec<Local>,
    pub(crate) settled: FxHashSet<NodeId>,
    pub(crate) parents: FxHashMap<NodeId, Ty>,
}

impl Facts {
    pub fn get(&self, id: NodeId) -> &Fact {
        self.nodes.get(&id).unwrap_or(&self.blank)
    }

    pub fn ty(&self, expression: &Expression) -> &Ty {
        &self.get(expression.id).ty
    }

    pub fn symbol(&self, expression: &Expression) -> Symbol {
        self.get(expression.id).symbol
    }

    pub fn place(&self, expression: &Expression) -> Place {
        self.get(expression.id).place
    }

    /// Whether `tsc` may refuse a comparison, or a `switch` on this subject, as pointless.
    pub fn is_settled(&self, expression: &Expression) -> bool {
        self.settled.contains(&expression.id)
    }

    /// The function that a `super` call goes to.
    pub fn parent_function(&self, call: &Expression) -> &Ty {
        self.parents.get(&call.id).unwrap_or(&self.blank.ty)
    }

    pub(crate) fn record(&mut self, id: NodeId, fact: Fact) {
        if id != NodeId::NONE {
            self.nodes.insert(id, fact);
        }
    }

    /// The locals and parameters in scope, newest first.
    pub fn locals(&self, place: Place) -> impl Iterator<Item = (&Name, NodeId)> {
        let at = |scope: u32| self.locals.get((scope as usize).wrapping_sub(1));
        std::iter::successors(at(place.scope), move |local| at(local.previous))
            .map(|local| (&local.name, local.id))
    }

    pub fn local(&self, place: Place, name: &str) -> Option<NodeId> {
        self.locals(place).find(|(local, _)| *local == name).map(|(_, id)| id)
    }
}
