//! The side tables that analysis fills for one tree.

use std::collections::VecDeque;

use gdts_core_ir::{Expression, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::locals::Locals;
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
    /// This is in a getter or a setter that is written below its field.
    pub in_accessor: bool,
    /// How many lambdas stand around the node.
    pub lambdas: u16,
    /// The number of the newest local in scope; see `Locals`.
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

#[derive(Debug, Default)]
pub struct Facts {
    /// By number, from `first` on. An analysis of one member starts in the middle of its file.
    nodes: VecDeque<Fact>,
    first: usize,
    /// Stands for every node that was made after the analysis.
    blank: Fact,
    pub(crate) locals: Locals,
    pub(crate) settled: FxHashSet<NodeId>,
    pub(crate) parents: FxHashMap<NodeId, Ty>,
}

impl Facts {
    pub fn get(&self, id: NodeId) -> &Fact {
        self.nodes.get(id.number().wrapping_sub(self.first)).unwrap_or(&self.blank)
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

    /// Makes room for the nodes of a whole tree.
    pub(crate) fn cover(&mut self, last: NodeId) {
        self.nodes.reserve_exact((last.number() + 1).saturating_sub(self.nodes.len()));
        self.nodes.resize_with(last.number() + 1, Fact::default);
    }

    pub(crate) fn record(&mut self, id: NodeId, fact: Fact) {
        if id == NodeId::NONE {
            return;
        }
        if self.nodes.is_empty() {
            self.first = id.number();
        }
        while id.number() < self.first {
            self.nodes.push_front(Fact::default());
            self.first -= 1;
        }
        let position = id.number() - self.first;
        if position >= self.nodes.len() {
            self.nodes.resize_with(position + 1, Fact::default);
        }
        self.nodes[position] = fact;
    }

    /// Whether any local of the tree has this name.
    pub fn has_local_named(&self, name: &str) -> bool {
        self.locals.has_name(name)
    }

    /// The local or the parameter of this name that is in scope.
    pub fn local(&self, place: Place, name: &str) -> Option<NodeId> {
        self.locals.find(place.scope, name)
    }
}
