//! What `tsc` knows of a local `const` and not of a `let`: the literal that it holds, and the test
//! that it stands for.

use gdts_core_ir::*;

use crate::body::Analyzer;
use crate::flow::Flow;
use crate::{Language, Symbol, Ty};

/// A `const` that holds the result of a test.
pub(crate) struct StoredTest {
    /// The scope that the test was made in.
    scope: u32,
    /// What holds if the test is true, and if it is false.
    outcomes: [Flow; 2],
}

fn is_test(value: &Expression) -> bool {
    use BinaryOperator::{And, Equal, NotEqual, Or};
    let narrows = matches!(
        value.kind,
        ExpressionKind::Name(_)
            | ExpressionKind::Test { .. }
            | ExpressionKind::Unary { operator: UnaryOperator::Not, .. }
            | ExpressionKind::Binary { operator: And | Or | Equal | NotEqual, .. }
    );
    // The value is inferred twice, which would take exponential time through nested statements.
    narrows
        && !each::any(value, |part| {
            matches!(part.kind, ExpressionKind::Lambda(_) | ExpressionKind::Sequence(_))
        })
}

impl Analyzer<'_, '_> {
    /// The value of a `const` that has no annotation to hide what it holds.
    fn exposed_value<'tree>(&self, variable: &'tree Variable) -> Option<&'tree Expression> {
        let applies = self.language == Language::TypeScript
            && self.program.settings.is_modern
            && !self.sees_as_godot();
        variable
            .value
            .as_ref()
            .filter(|_| applies && variable.is_const && variable.declared.is_none())
    }

    /// To be called before the variable is analyzed, since that must have the last word on its value.
    pub fn note_test(&mut self, variable: &Variable) {
        let value = self.exposed_value(variable);
        let Some(test) = value.filter(|value| !variable.is_inferred && is_test(value)) else {
            return;
        };
        let before = std::mem::take(&mut self.flow);
        let stored = StoredTest { scope: self.place.scope, outcomes: self.branch(test) };
        self.flow = before;
        self.stored_tests.insert(variable.id, stored);
    }

    pub fn note_literals(&mut self, variable: &Variable) {
        if let Some(literals) = self.exposed_value(variable).and_then(|value| self.literals(value))
        {
            let only = Some(literals.clone());
            self.flow.learn(Some(variable.name.clone()), |known| known.only = only);
            self.facts.literals.insert(variable.id, literals);
        }
    }

    /// Adds what a condition tells by being such a `const`. Of the narrower types, this takes only
    /// those that would cause an error if they were missed.
    pub fn narrow_by_constant(&self, condition: &Expression, outcomes: &mut [Flow; 2]) {
        let (Some(name), Symbol::Local(local)) =
            (condition.as_name(), self.facts.symbol(condition))
        else {
            return;
        };
        let texts: Vec<_> = self.facts.texts(condition).collect();
        for (outcome, is_empty) in outcomes.iter_mut().zip([false, true]) {
            if !texts.is_empty() && texts.iter().all(|text| text.is_empty() != is_empty) {
                outcome.learn(Some(name.clone()), |known| known.ty = Some(Ty::Never));
            }
        }
        let Some(stored) = self.stored_tests.get(&local) else { return };
        for (outcome, implied) in outcomes.iter_mut().zip(&stored.outcomes) {
            for (name, implied) in &implied.known {
                let Some(subject) = self.steady_local(stored.scope, name) else { continue };
                let is_dynamic = self.facts.get(subject).ty.is_dynamic();
                let ty = implied
                    .ty
                    .clone()
                    .filter(|ty| is_dynamic || matches!(ty, Ty::Never | Ty::Null));
                outcome.learn(Some(name.clone()), |known| {
                    known.ty = ty.or(known.ty.take());
                    known.only = implied.only.clone().or(known.only.take());
                    known.excluded.extend_from_slice(&implied.excluded);
                });
            }
        }
    }

    /// The local that a name meant in `scope`, if it still does and nothing assigns to it.
    fn steady_local(&self, scope: u32, name: &Name) -> Option<NodeId> {
        let local = self.facts.locals.find(scope, name)?;
        let mut is_assigned = false;
        each::statements(self.program.member(self.place.member?).node?, |statement| {
            is_assigned |= matches!(&statement.kind, StatementKind::Assign { target, .. }
                if target.unasserted().as_name() == Some(name));
        });
        (!is_assigned && self.facts.local(self.place, name) == Some(local)).then_some(local)
    }
}
