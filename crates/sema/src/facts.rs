//! The side tables that analysis fills for one tree.

use gdts_core_ir::{Expression, ExpressionKind, Name, NodeId};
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
    /// Only `tsc` vouches for the type. In Godot a `float` may be an `int`, and a container may
    /// have no element type.
    pub is_unchecked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    Local(NodeId),
    Field(MemberId),
}

impl Storage {
    pub fn of(symbol: Symbol) -> Option<Self> {
        match symbol {
            Symbol::Local(local) => Some(Self::Local(local)),
            Symbol::Member(field) => Some(Self::Field(field)),
            _ => None,
        }
    }
}

/// The position of no fact.
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// In the order in which they were found. Most views leave most nodes without one.
    nodes: Vec<Fact>,
    /// Where each node's fact is, by number from `first` on. An analysis of one member starts in
    /// the middle of its file.
    positions: Vec<u32>,
    first: usize,
    /// Stands for every node that was made after the analysis.
    blank: Fact,
    pub(crate) locals: Locals,
    pub(crate) settled: FxHashSet<NodeId>,
    /// For each `const` whose type is made of literals, those. A string starts with `'`.
    pub(crate) literals: FxHashMap<NodeId, Vec<Name>>,
    /// The locals that start as what [`Self::may_be_missing`].
    pub(crate) looked_up: FxHashSet<NodeId>,
    /// The locals that no annotation or `:=` holds to the kind of number that they start with.
    pub(crate) loose_numbers: FxHashSet<NodeId>,
    /// The `float`s among them and among such fields that the tree assigns an integer to.
    pub(crate) given_integers: FxHashSet<Storage>,
    /// The `int`s that it assigns a fraction to.
    pub(crate) given_fractions: FxHashSet<Storage>,
    /// The types that `nodes` has erased.
    exact: FxHashMap<NodeId, Ty>,
    pub(crate) parents: FxHashMap<NodeId, Ty>,
}

impl Facts {
    #[inline]
    pub fn get(&self, id: NodeId) -> &Fact {
        self.nodes.get(self.position(id)).unwrap_or(&self.blank)
    }

    #[inline]
    fn position(&self, id: NodeId) -> usize {
        *self.positions.get(id.number().wrapping_sub(self.first)).unwrap_or(&ABSENT) as usize
    }

    #[inline]
    pub fn ty(&self, expression: &Expression) -> &Ty {
        &self.get(expression.id).ty
    }

    /// Whether any node has such a fact. It takes a fraction of a walk's time.
    pub fn any(&self, test: impl Fn(&Fact) -> bool) -> bool {
        self.nodes.iter().any(&test) || test(&self.blank)
    }

    pub fn has_tuples(&self) -> bool {
        self.exact.values().any(|ty| matches!(ty, Ty::Tuple(_)))
    }

    /// The type before [`Ty::erased`].
    pub fn exact(&self, id: NodeId) -> &Ty {
        self.exact.get(&id).unwrap_or_else(|| &self.get(id).ty)
    }

    pub fn is_unchecked(&self, expression: &Expression) -> bool {
        self.get(expression.id).is_unchecked
    }

    pub(crate) fn mark_unchecked(&mut self, id: NodeId) {
        let position = self.position(id);
        match self.nodes.get_mut(position) {
            Some(fact) => fact.is_unchecked = true,
            None => self.record(id, Fact { is_unchecked: true, ..Fact::default() }),
        }
    }

    #[inline]
    pub fn symbol(&self, expression: &Expression) -> Symbol {
        self.get(expression.id).symbol
    }

    #[inline]
    pub fn place(&self, expression: &Expression) -> Place {
        self.get(expression.id).place
    }

    /// Whether `tsc` may refuse a comparison, or a `switch` on this subject, as pointless.
    pub fn is_settled(&self, expression: &Expression) -> bool {
        self.settled.contains(&expression.id)
    }

    /// The literals that make up the type of a local `const`. Any other expression has none.
    pub fn literals(&self, expression: &Expression) -> &[Name] {
        match (&expression.kind, self.symbol(expression)) {
            (ExpressionKind::Name(_), Symbol::Local(local)) => {
                self.literals.get(&local).map_or(&[], Vec::as_slice)
            }
            _ => &[],
        }
    }

    /// The strings that `tsc` knows this to be one of, as a literal or as a local `const`.
    pub fn texts<'a>(&'a self, expression: &'a Expression) -> impl Iterator<Item = &'a str> {
        let held = self.literals(expression).iter().filter_map(|text| text.strip_prefix('\''));
        expression.as_string().into_iter().chain(held)
    }

    /// Whether this reads a key that its object type does not name, which `tsc` takes to be there.
    pub fn may_be_missing(&self, value: &Expression) -> bool {
        let (object, key) = match (&value.kind, self.symbol(value)) {
            (_, Symbol::Local(local)) => return self.looked_up.contains(&local),
            (ExpressionKind::Member { object, name, .. }, Symbol::Key) => {
                (object, Some(name.as_str()))
            }
            (ExpressionKind::Index { object, index }, Symbol::Key) => (object, index.as_string()),
            _ => return false,
        };
        matches!(self.ty(object), Ty::Structure(structure) if key.and_then(|key| structure.property(key)).is_none())
    }

    /// Whether this names a variable that counts as a `float`, and may hold an `int` at run time.
    pub fn is_given_integer(&self, expression: &Expression) -> bool {
        let holder = match &expression.kind {
            ExpressionKind::Index { object, .. } => object,
            _ => expression,
        };
        Storage::of(self.symbol(holder))
            .is_some_and(|storage| self.given_integers.contains(&storage))
    }

    /// Whether this names a variable that counts as an `int`, and may hold a `float` at run time.
    pub fn is_given_fraction(&self, expression: &Expression) -> bool {
        Storage::of(self.symbol(expression))
            .is_some_and(|storage| self.given_fractions.contains(&storage))
    }

    /// The function that a `super` call goes to.
    pub fn parent_function(&self, call: &Expression) -> &Ty {
        self.parents.get(&call.id).unwrap_or(&self.blank.ty)
    }

    /// Makes room for the nodes of a whole tree.
    pub(crate) fn cover(&mut self, last: NodeId) {
        self.positions.resize(last.number() + 1, ABSENT);
        self.nodes.reserve(last.number());
    }

    #[inline]
    pub(crate) fn record(&mut self, id: NodeId, mut fact: Fact) {
        if id == NodeId::NONE {
            return;
        }
        if !self.exact.is_empty() || fact.ty.is_exact() {
            self.keep_exact(id, &mut fact.ty);
        }
        if id.number().wrapping_sub(self.first) >= self.positions.len() {
            self.extend_to(id.number());
        }
        let position = &mut self.positions[id.number() - self.first];
        match self.nodes.get_mut(*position as usize) {
            Some(known) => *known = fact,
            None => {
                *position = self.nodes.len() as u32;
                self.nodes.push(fact);
            }
        }
    }

    fn keep_exact(&mut self, id: NodeId, ty: &mut Ty) {
        if ty.is_exact() {
            let erased = ty.erased();
            self.exact.insert(id, std::mem::replace(ty, erased));
        } else {
            self.exact.remove(&id);
        }
    }

    fn extend_to(&mut self, number: usize) {
        if self.positions.is_empty() {
            self.first = number;
        }
        if number < self.first {
            // Children are recorded before their parents, whose numbers are lower. Doubling keeps that linear.
            let first = number.saturating_sub(self.positions.len());
            self.positions.splice(..0, (first..self.first).map(|_| ABSENT));
            self.first = first;
        } else {
            self.positions.resize(number - self.first + 1, ABSENT);
        }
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
