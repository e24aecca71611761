//! Array and object literals with spreads, computed keys and methods.

use gdts_core_ir::*;
use swc_ecma_ast as ast;

use crate::{Reader, span};

/// The items of a literal that has a spread, as the arguments of [`intrinsic::CONCAT`].
pub fn concatenation(items: Vec<Expression>, span: Span) -> ExpressionKind {
    let mut parts: Vec<Expression> = Vec::new();
    for item in items {
        match parts.last_mut().map(|last| &mut last.kind) {
            _ if item.arguments_of(intrinsic::SPREAD).is_some() => parts.push(item),
            Some(ExpressionKind::Array(open)) => open.items.push(item),
            _ => parts.push(build::array(vec![item], span)),
        }
    }
    build::call(intrinsic::CONCAT, parts, span).kind
}

impl Reader<'_> {
    pub fn object(&mut self, object: &ast::ObjectLit) -> ExpressionKind {
        let is_computed = |property: &ast::PropOrSpread| {
            property
                .as_prop()
                .and_then(|property| property.as_key_value())
                .is_some_and(|entry| entry.key.is_computed())
        };
        let whole = span(object);
        let literal = |entries| {
            Expression::new(ExpressionKind::Dictionary { entries, lua_style: false }, whole)
        };
        if !object.props.iter().any(ast::PropOrSpread::is_spread) {
            let plain = literal(self.entries(object));
            return if object.props.iter().any(is_computed) {
                build::call(intrinsic::MERGE, vec![plain], whole).kind
            } else {
                plain.kind
            };
        }
        let mut parts = Vec::new();
        for run in object.props.chunk_by(|one, other| one.is_prop() && other.is_prop()) {
            parts.push(match run {
                [ast::PropOrSpread::Spread(spread)] => {
                    self.modern(spread, "spread", "use `merged`");
                    build::call(
                        intrinsic::SPREAD,
                        vec![self.expression(&spread.expr)],
                        span(spread),
                    )
                }
                _ => literal(
                    run.iter()
                        .filter_map(|property| self.entry(property))
                        .collect::<Vec<_>>()
                        .into(),
                ),
            });
        }
        build::call(intrinsic::MERGE, parts, whole).kind
    }

    pub fn method_entry(&mut self, method: &ast::MethodProp) -> (Expression, Expression) {
        self.modern(method, "methods or accessors in a dictionary", "write `name: () => …`");
        let function = self.function(&method.function, span(&method.key));
        if each::any(&function, Expression::is_this) {
            self.unsupported(
                &method.key,
                "`this` for a dictionary",
                "give the object a name and use that, or make it a class",
            );
        }
        (
            self.key(&method.key),
            Expression::new(ExpressionKind::Lambda(Box::new(function)), span(method)),
        )
    }
}
