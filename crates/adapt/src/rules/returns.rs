//! Godot wants a `return` at the end of every path of a function with a result, and sees less of the
//! paths than `tsc`: no endless loop, and no `match` that names every value.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{EnumId, Ty};

use crate::{Context, walk};

/// As Godot's parser decides it.
pub fn always_returns(block: &Block) -> bool {
    let is_open = |arm: &Arm| {
        arm.guard.is_none()
            && arm
                .patterns
                .iter()
                .any(|pattern| matches!(pattern, Pattern::Wildcard | Pattern::Binding(_)))
    };
    block.items.iter().any(|statement| match &statement.kind {
        StatementKind::Return(_) | StatementKind::Verbatim(_) => true,
        StatementKind::If(branches) => {
            branches.last().is_some_and(|last| last.condition.is_none())
                && branches.iter().all(|branch| always_returns(&branch.body))
        }
        StatementKind::Match(choice) => {
            choice.arms.items.iter().any(is_open)
                && choice.arms.items.iter().all(|arm| always_returns(&arm.body))
        }
        _ => false,
    })
}

fn complete(context: &Context, body: &mut Option<Block>, returns: Option<&Type>) {
    let (Some(body), Some(written @ Type { kind: TypeKind::Named { path, .. }, .. })) =
        (body, returns)
    else {
        return;
    };
    if always_returns(body) {
        return;
    }
    let span = body.items.last().map_or(written.span, |last| last.span);
    let class = context.program.api.class(&path.join(".")).filter(|class| class.is_value);
    let ty = class.map_or_else(
        || context.facts.get(written.id).ty.awaited(),
        |class| context.program.instance(class),
    );
    let plain = match ty {
        Ty::Value("int") => Some(Expression::integer(0, span)),
        Ty::Value("bool") => Some(build::flag(false, span)),
        Ty::Value("String") => Some(Expression::string("", span)),
        // A cast of 0 draws a warning where no value is 0.
        Ty::Enum(EnumId::Script(_)) => Some(
            build::method(Expression::path(path, span), "values", Vec::new())
                .index(Expression::integer(0, span)),
        ),
        _ => None,
    };
    let last = plain.map(|value| Statement::new(StatementKind::Return(Some(value)), span));
    body.items.push(last.unwrap_or_else(|| build::give_up(Some((written, &ty)), span)));
}

pub fn lower(context: &Context, module: &mut Module) {
    walk::functions(module, |function| {
        complete(context, &mut function.body, function.returns.as_ref())
    });
    walk::members(module, |member| {
        let MemberKind::Field(Field { variable, accessors, .. }) = &mut member.kind else { return };
        for accessor in accessors.items.iter_mut().filter(|accessor| !accessor.is_setter) {
            if let AccessorBody::Inline(getter) = &mut accessor.body {
                complete(context, &mut getter.body, variable.declared.as_ref());
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn a_switch_that_names_every_value() {
        let source = r#"f(on: boolean): string { switch (on) { case true: return "a"; case false: return "b"; } }"#;
        insta::assert_snapshot!(lowered(source), @r#"
        func f(on: bool) -> String:
            match on:
                true: return "a"
                false: return "b"
            return ""
        "#);
    }
}
