//! Once tests have ruled out every value of an enum, `tsc` takes a variable for `never`, which has no methods.

use gdts_core_ir::*;
use gdts_sema::{EnumId, Ty};
use rustc_hash::FxHashMap;

use crate::Context;

/// How often a file compares each path that holds a script's enum.
pub struct EnumTests(FxHashMap<String, usize>);

impl EnumTests {
    pub fn of(context: &Context, module: &Module) -> Self {
        let mut counts = FxHashMap::default();
        if !context.facts.any(|fact| fact.ty.is_script_enum()) {
            return Self(counts);
        }
        let mut count = |subject: &Expression, tests: usize| {
            if context.facts.ty(subject).is_script_enum() {
                subject
                    .as_path()
                    .into_iter()
                    .for_each(|path| *counts.entry(path).or_default() += tests);
            }
        };
        each::statements(module, |statement| {
            if let StatementKind::Match(choice) = &statement.kind {
                let labels = choice.arms.items.iter().filter(|arm| !arm.catches_all());
                count(&choice.subject, labels.map(|arm| arm.patterns.len()).sum());
            }
        });
        each::expressions(module, |test| {
            if let ExpressionKind::Binary {
                operator: BinaryOperator::Equal | BinaryOperator::NotEqual,
                left,
                right,
                ..
            } = &test.kind
            {
                [left, right].into_iter().for_each(|side| count(side, 1));
            }
        });
        Self(counts)
    }

    pub fn may_exhaust(&self, context: &Context, value: &Expression) -> bool {
        let Ty::Enum(EnumId::Script(member)) = context.facts.ty(value) else { return false };
        let Some(Member { kind: MemberKind::Enum { enumerators, .. }, .. }) =
            context.program.member(*member).node
        else {
            return false;
        };
        let tests = value.as_path().and_then(|path| self.0.get(&path).copied());
        tests.is_some_and(|tests| tests >= enumerators.items.len())
    }
}
