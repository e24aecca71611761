//! The result of a generic method, from the arguments of one call.

use gdts_core_ir::{Expression, Name, Type, TypeKind};

use crate::body::Analyzer;
use crate::{Language, MemberId, Ty};

impl Analyzer<'_, '_> {
    /// `None` unless some argument tells a type parameter.
    pub fn generic_result(&self, method: MemberId, arguments: &[Expression]) -> Option<Ty> {
        let info = self.program.member(method);
        let function = info.function()?;
        let returns = function.returns.as_ref()?;
        let mut found = Vec::new();
        for (parameter, argument) in function.parameters.items.iter().zip(arguments) {
            if let Some(written) =
                parameter.variable.declared.as_ref().filter(|_| !parameter.is_rest)
            {
                unify(written, self.facts.ty(argument), &mut found);
            }
        }
        (!found.is_empty()).then(|| {
            let inside = Analyzer::new(self.program, info.class, Language::TypeScript);
            Analyzer { type_arguments: found, ..inside }.resolve(returns)
        })
    }
}

fn unify(written: &Type, given: &Ty, found: &mut Vec<(Name, Ty)>) {
    match (&written.kind, given) {
        (TypeKind::Parameter(name, _), _) => match found.iter_mut().find(|(own, _)| own == name) {
            Some((_, earlier)) => *earlier = Ty::union([earlier.clone(), given.clone()]),
            None => found.push((name.clone(), given.clone())),
        },
        (TypeKind::Named { path, arguments }, Ty::Array(element)) if *path == ["Array"] => {
            arguments.iter().for_each(|inner| unify(inner, element, found));
        }
        (TypeKind::Named { path, arguments }, Ty::Dictionary(types)) if *path == ["Dictionary"] => {
            arguments.iter().zip(&**types).for_each(|(inner, ty)| unify(inner, ty, found));
        }
        (TypeKind::Union(parts), _) if *given != Ty::Null => {
            parts.iter().for_each(|part| unify(part, &given.without_null(), found));
        }
        (TypeKind::Function { returns, .. }, Ty::Function(signature)) => {
            unify(returns, &signature.returns, found);
        }
        (TypeKind::Structure { properties, rest }, Ty::Structure(structure)) => {
            for (key, ty) in &structure.properties {
                let own = properties.iter().find(|(name, _)| name == key).map(|(_, own)| own);
                own.or(rest.as_deref()).into_iter().for_each(|inner| unify(inner, ty, found));
            }
        }
        _ => {}
    }
}
