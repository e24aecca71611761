//! Inside an enum, Godot knows an earlier value only by its bare name.

use gdts_core_ir::*;
use gdts_sema::{EnumId, Symbol, Ty};

use crate::{Context, walk};

pub fn lower(context: &Context, module: &mut Module) {
    walk::members(module, |member| {
        let MemberKind::Enum { enumerators, .. } = &mut member.kind else { return };
        for value in enumerators.items.iter_mut().flat_map(|enumerator| &mut enumerator.value) {
            walk::expressions(value, |part| {
                let fact = context.facts.get(part.id);
                if let (ExpressionKind::Member { name, .. }, Symbol::Enumerator) =
                    (&part.kind, fact.symbol)
                    && fact.place.member.is_some_and(|own| fact.ty == Ty::Enum(EnumId::Script(own)))
                {
                    part.kind = ExpressionKind::Name(name.clone());
                }
            });
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn an_earlier_value_loses_its_qualifier() {
        insta::assert_snapshot!(lowered("} export namespace _Case { export enum Side { A = 1, B = Side.A << 1 }"), @r"enum Side { A = 1, B = A << 1 }");
    }
}
