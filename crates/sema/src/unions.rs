//! Which members of a union are left after a test.

use gdts_core_ir::*;

use crate::body::Analyzer;
use crate::{Structure, Ty};

/// A value, and its type where a test holds and where it fails.
pub(crate) type Split<'tree> = (&'tree Expression, [Ty; 2]);

impl Analyzer<'_, '_> {
    /// `test` says of an object type whether it can pass, and whether it can fail.
    fn split<'tree>(
        &self,
        object: &'tree Expression,
        test: impl Fn(&Structure) -> [bool; 2],
    ) -> Option<Split<'tree>> {
        let ty = self.facts.exact(object.id);
        let left = |outcome: usize| {
            ty.filtered(
                |part| !matches!(part, Ty::Structure(structure) if !test(structure)[outcome]),
            )
        };
        matches!(ty, Ty::Union(_)).then(|| (object, [0, 1].map(left)))
    }

    /// For `object.tag === literal`.
    pub fn split_by_tag<'tree>(
        &self,
        tag: &'tree Expression,
        literal: &Name,
    ) -> Option<Split<'tree>> {
        let ExpressionKind::Member { object, name, .. } = &tag.kind else { return None };
        self.split(object, |structure| {
            // `Outer.Kind` may name a whole enum, and not a value of one.
            let is_listed = |literals: &&Vec<Name>| {
                !literals.iter().any(|own| self.names_whole_enum(structure, name, own))
            };
            let literals =
                structure.tags.iter().find(|(key, _)| key == name).map(|(_, literals)| literals);
            literals.filter(is_listed).map_or([true; 2], |literals| {
                [literals.contains(literal), *literals != [literal.as_str()]]
            })
        })
    }

    fn names_whole_enum(&self, structure: &Structure, key: &str, literal: &str) -> bool {
        structure.property(key).is_some_and(|ty| {
            !ty.is_text() && literal.starts_with(char::is_alphabetic) && *ty != Ty::BOOL
                && !matches!(ty, Ty::Enum(crate::EnumId::Script(own)) if self.program.member(*own).has_value(literal))
        })
    }

    /// For `"key" in object`, and for a call of a function that says `value is T`.
    pub fn split_by_test<'tree>(&self, condition: &'tree Expression) -> Option<Split<'tree>> {
        match &condition.kind {
            ExpressionKind::Binary { operator: BinaryOperator::In, left, right, .. } => {
                let key = left.as_string()?;
                self.split(right, |structure| match structure.property(key) {
                    Some(ty) => [true, ty.is_nullable()],
                    None => [structure.rest.is_some(), true],
                })
            }
            ExpressionKind::Call { callee, arguments } => {
                let (position, tested) =
                    self.facts.ty(callee).signature()?.details.as_ref()?.predicate.as_ref()?;
                let value = arguments.items.get(*position)?;
                let ty = self.facts.exact(value.id);
                let passes = |part: &Ty| !part.is_dynamic() && self.program.fits(part, tested);
                let passing = Some(ty.filtered(passes)).filter(|passing| *passing != Ty::Never);
                let failing = if matches!(ty, Ty::Union(_)) {
                    ty.filtered(|part| !passes(part))
                } else {
                    ty.clone()
                };
                Some((value, [passing.unwrap_or_else(|| tested.clone()), failing]))
            }
            _ => self
                .split_by_tag(condition, &"true".into())
                .filter(|_| *self.facts.ty(condition) == Ty::BOOL),
        }
    }
}
