//! `let best = null` and `const found = []`, which `tsc` types by what is put in later.
//!
//! A function that has such a variable is analyzed again with what the pass before found.

use gdts_core_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body::Analyzer;
use crate::captures::Captures;
use crate::{Symbol, Ty};

/// One variable's type can follow from another's, and `let list = null; list = [list]` never settles.
const MOST_PASSES: usize = 4;

/// For each variable, the types of its values, or of its elements if it is an array.
type Given = FxHashMap<NodeId, Vec<Ty>>;

#[derive(Default)]
pub(crate) struct Evolving {
    before: Given,
    now: Given,
    /// A lambda has named a variable that is declared below it, and has no type yet.
    pub has_early_use: bool,
    /// The variables that get their type from their value, which a lambda above them needs.
    pub unforeseen: FxHashSet<NodeId>,
    pub captures: Captures,
    arrays: FxHashSet<NodeId>,
    /// The variables that have been given a text, whatever their type says.
    texts: FxHashSet<NodeId>,
}

fn is_empty_array(variable: &Variable) -> bool {
    matches!(&variable.value, Some(Expression { kind: ExpressionKind::Array(items), .. }) if items.items.is_empty())
}

pub fn adds_elements(method: &str) -> bool {
    matches!(method, "push" | "unshift" | "append" | "push_back" | "push_front")
}

impl Evolving {
    fn is_array(&self, symbol: Symbol) -> bool {
        matches!(symbol, Symbol::Local(local) if self.arrays.contains(&local))
    }

    pub fn note_text(&mut self, variable: NodeId, given: &Ty) {
        self.texts.extend(given.parts().iter().any(Ty::is_text).then_some(variable));
    }

    pub fn ty(&self, variable: &Variable) -> Option<Ty> {
        let given =
            self.before.get(&variable.id).filter(|given| !given.is_empty())?.iter().cloned();
        match &variable.value {
            None => Some(Ty::union(given)),
            Some(_) if is_empty_array(variable) => Some(Ty::array(Ty::union(given))),
            Some(_) => Some(Ty::union(given.chain([Ty::Null]))),
        }
    }
}

impl Analyzer<'_, '_> {
    pub fn until_settled(&mut self, analyze: impl Fn(&mut Self) -> Ty) -> Ty {
        let mut ty = analyze(self);
        for pass in 1..MOST_PASSES {
            let mut now = std::mem::take(&mut self.evolving.now);
            now.retain(|_, given| !given.is_empty());
            let was_early = std::mem::take(&mut self.evolving.has_early_use) && pass == 1;
            let was_mistaken = self.evolving.captures.was_mistaken();
            if now == self.evolving.before && !was_early && !was_mistaken {
                break;
            }
            self.evolving.before = now;
            ty = analyze(self);
        }
        self.evolving = Evolving::default();
        ty
    }

    pub fn watch_local(&mut self, variable: &Variable) {
        let is_blank =
            variable.value.as_ref().is_none_or(|value| matches!(value.kind, ExpressionKind::Null));
        if variable.declared.is_none()
            && (is_blank || is_empty_array(variable))
            && self.sees_as_tsc()
        {
            self.evolving.now.insert(variable.id, Vec::new());
            self.evolving.arrays.extend((!is_blank).then_some(variable.id));
        }
    }

    /// Whether the code shows that a value may be a text, though its type does not say so.
    pub fn shows_text(&self, value: &Expression) -> bool {
        let value = value.unasserted();
        match self.facts.symbol(value) {
            _ if self.facts.ty(value).parts().iter().any(Ty::is_text) => true,
            Symbol::Local(local) => self.evolving.texts.contains(&local),
            Symbol::Member(field) => {
                let first =
                    self.program.member(field).variable().and_then(|own| own.value.as_ref());
                first.is_some_and(|first| first.as_string().is_some())
            }
            _ => false,
        }
    }

    /// Notes what an assignment or a call puts into a variable that is watched.
    pub fn evolve(&mut self, statement: &Statement) {
        if let StatementKind::Assign { target, value, .. } = &statement.kind
            && let Symbol::Local(local) = self.facts.symbol(target)
        {
            self.evolving.note_text(local, self.facts.ty(value));
            if self.sees_as_tsc() {
                let is_from_lambda = self.place.lambdas > self.facts.get(local).place.lambdas;
                self.evolving.captures.assign(local, is_from_lambda);
            }
        }
        if self.evolving.now.is_empty() {
            return;
        }
        let facts = &self.facts;
        let of = |value: &Expression| facts.exact(value.id).clone();
        let (holder, given) = match &statement.kind {
            StatementKind::Assign { target, operator: None, value } => {
                match (&target.kind, of(value)) {
                    (ExpressionKind::Index { object, .. }, given)
                        if self.evolving.is_array(facts.symbol(object)) =>
                    {
                        (&**object, vec![given])
                    }
                    (_, given) if self.evolving.is_array(facts.symbol(target)) => {
                        (&**target, vec![self.program.element(&given.erased())])
                    }
                    (_, given) => (&**target, vec![given]),
                }
            }
            StatementKind::Assign { target, operator: Some(operator), value }
                if facts.ty(target).without_null().is_numeric() =>
            {
                (
                    &**target,
                    vec![self.program.binary_result(*operator, facts.ty(target), facts.ty(value))],
                )
            }
            StatementKind::Expression(Expression {
                kind: ExpressionKind::Call { callee, arguments },
                ..
            }) => match &callee.kind {
                ExpressionKind::Member { object, name, .. }
                    if adds_elements(name) && self.evolving.is_array(facts.symbol(object)) =>
                {
                    (&**object, arguments.items.iter().map(of).collect())
                }
                _ => return,
            },
            _ => return,
        };
        if let Symbol::Local(local) = facts.symbol(holder) {
            self.evolving.now.entry(local).and_modify(|known| known.extend(given));
        }
    }
}
