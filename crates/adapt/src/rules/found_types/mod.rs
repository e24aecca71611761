//! The types that inference over the whole program has found. They are written as `TSOnly<…>`, and then
//! left out again wherever `tsc` works out the same.

mod evident;
mod imports;
mod kept;
mod objects;

use gdts_core_ir::*;
use gdts_infer::{Found, Types};
use gdts_sema::{FileId, Program, Ty};

pub use evident::{leave_out_fields_and_results, leave_out_locals};
pub use imports::drop_unused;
pub use kept::keep;
pub use objects::{assert_classes, assert_operands};

use imports::Speller;

/// `module` is the raised tree of a script in `program`.
pub fn write(program: &Program, file: FileId, module: &mut Module, types: &Types) {
    let mut speller = Speller::new(program, file, module);
    let is_open = |written: &Type| matches!(written.kind, TypeKind::Any | TypeKind::Erased(_));
    walk::variables(module, |variable| {
        let Some(Found { ty, is_evident }) = types.variables.get(&variable.span.start) else {
            return;
        };
        if !variable.declared.as_ref().map_or(!is_evident, is_open) {
            return;
        }
        let written = speller.unstated(ty, variable.span);
        if ty.is_dynamic() || !matches!(written.kind, TypeKind::Any) || variable.declared.is_none()
        {
            variable.value.iter_mut().for_each(drop_widening);
            variable.declared = Some(written);
        }
    });
    walk::members(module, |member| {
        let MemberKind::Function(function) = &mut member.kind else { return };
        let Some(found) = types.results.get(&function.span.start) else { return };
        if let Some(result) = result(function).filter(|result| is_open(result)) {
            *result = speller.unstated(&found.ty, result.span);
        }
    });
    // A cast is written later, if it is needed, and can then name only what is imported.
    let mut objects: Vec<_> = types.objects.iter().chain(&types.iterables).collect();
    objects.sort_by_key(|(place, _)| *place);
    objects.into_iter().for_each(|(_, ty)| drop(speller.spell(ty)));
    module.imports = speller.finish();
    module.number_nodes();
}

/// The annotation of what a function gives, less its `Promise`.
fn result(function: &mut Function) -> Option<&mut Type> {
    match function.returns.as_mut()? {
        Type { kind: TypeKind::Promise(inner), .. } => Some(inner),
        plain => Some(plain),
    }
}

/// An annotation does what `[] as Array` was there for.
fn drop_widening(value: &mut Expression) {
    match &mut value.kind {
        ExpressionKind::Assertion { value: literal, target: Some(_) } if is_container(literal) => {
            let literal = std::mem::take(&mut **literal);
            value.replace_with(literal);
        }
        ExpressionKind::Conditional { then, otherwise, .. } => {
            [then, otherwise].into_iter().for_each(|branch| drop_widening(branch))
        }
        _ => {}
    }
}

fn is_container(value: &Expression) -> bool {
    matches!(value.kind, ExpressionKind::Array(_) | ExpressionKind::Dictionary { .. })
}

fn is_same(one: &Ty, other: &Ty) -> bool {
    one.parts().len() == other.parts().len()
        && one.parts().iter().all(|part| other.parts().contains(part))
}
