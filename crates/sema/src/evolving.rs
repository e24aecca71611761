//! `let best = null` and `const found = []`, which `tsc` types by what is put in later.
//!
//! A function that has such a variable is analyzed again with what the pass before found.

use gdts_core_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body::Analyzer;
use crate::{Language, Symbol, Ty};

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
    arrays: FxHashSet<NodeId>,
}

fn is_empty_array(variable: &Variable) -> bool {
    matches!(&variable.value, Some(Expression { kind: ExpressionKind::Array(items), .. }) if items.items.is_empty())
}

impl Evolving {
    fn is_array(&self, symbol: Symbol) -> bool {
        matches!(symbol, Symbol::Local(local) if self.arrays.contains(&local))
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
            if now == self.evolving.before && !was_early {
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
            && self.language == Language::TypeScript
            && !self.sees_as_godot()
        {
            self.evolving.now.insert(variable.id, Vec::new());
            self.evolving.arrays.extend((!is_blank).then_some(variable.id));
        }
    }

    /// Notes what an assignment or a call puts into a variable that is watched.
    pub fn evolve(&mut self, statement: &Statement) {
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
                    if matches!(
                        name.as_str(),
                        "push" | "unshift" | "append" | "push_back" | "push_front"
                    ) && self.evolving.is_array(facts.symbol(object)) =>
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
