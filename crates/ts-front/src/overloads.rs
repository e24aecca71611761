//! An overloaded function is its implementation. Its signatures only tell what it gives, where that says `any`.

use gdts_core_ir::*;
use swc_ecma_ast as ast;

use crate::Reader;

/// The signatures read so far: each one's name, and its result if that is a plain type.
pub type Signatures = Vec<(Span, Option<Type>)>;

impl Reader<'_> {
    pub fn note_signature(&mut self, name: Span, signature: &ast::Function) {
        use ast::TsKeywordTypeKind::{TsBooleanKeyword, TsNumberKeyword, TsStringKeyword};
        let is_plain = |result: &&ast::TsType| match result {
            ast::TsType::TsKeywordType(keyword) => {
                matches!(keyword.kind, TsBooleanKeyword | TsNumberKeyword | TsStringKeyword)
            }
            ast::TsType::TsTypeRef(named) => {
                named.type_params.is_none() && signature.type_params.is_none()
            }
            _ => false,
        };
        let result = signature.return_type.as_ref().map(|result| &*result.type_ann);
        let result = result.filter(is_plain).map(|result| self.written_type(result));
        self.signatures.push((name, result));
    }

    /// What a call of the function `name`, which follows its signatures, gives by any of them.
    pub fn overloaded_result(&mut self, name: Span) -> Option<Type> {
        let source = self.source;
        let is_own = |(own, _): &(Span, _)| own.text(source) == name.text(source);
        let signatures = std::mem::take(&mut self.signatures).into_iter().filter(is_own);
        let results: Vec<_> = signatures.map(|(_, result)| result).collect::<Option<_>>()?;
        let union = (results.len() > 1).then(|| Type::new(TypeKind::Union(results), name))?;
        Some(Type::new(TypeKind::Erased(Box::new(union)), name))
    }
}
