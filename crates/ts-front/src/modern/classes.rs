//! `#private` members and parameter properties.

use gdts_core_ir::*;
use swc_ecma_ast as ast;

use crate::{Reader, span};

impl Reader<'_> {
    /// Reads a class with its `#names` in scope.
    pub fn with_private_names<T>(
        &mut self,
        class: &ast::ClassDecl,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outside = self.private_names.len();
        for member in &class.class.body {
            let key = member
                .as_private_prop()
                .map(|property| &property.key)
                .or(member.as_private_method().map(|method| &method.key));
            let tagged = |name: &str| (name.into(), names::private(name, &class.ident.sym));
            self.private_names.extend(key.map(|key| tagged(&key.name)));
        }
        let class = read(self);
        self.private_names.truncate(outside);
        class
    }

    pub fn private_name(&mut self, name: &ast::PrivateName) -> Name {
        self.modern(name, "`#private` members", "use a plain member, with `private` if you like");
        let known = self.private_names.iter().rfind(|(own, _)| own == name.name.as_str());
        known.map_or_else(|| name.name.as_str().into(), |(_, tagged)| tagged.clone())
    }

    /// The same member under its tagged name, as if it were public.
    pub fn as_public(&mut self, member: &ast::ClassMember) -> Option<ast::ClassMember> {
        let mut key = |private: &ast::PrivateName| {
            ast::PropName::Ident(ast::IdentName::new(
                self.private_name(private).as_str().into(),
                private.span,
            ))
        };
        match member.clone() {
            ast::ClassMember::PrivateProp(ast::PrivateProp {
                key: private,
                span,
                value,
                type_ann,
                is_static,
                decorators,
                is_optional,
                ..
            }) => Some(
                ast::ClassProp {
                    key: key(&private),
                    span,
                    value,
                    type_ann,
                    is_static,
                    decorators,
                    is_optional,
                    ..Default::default()
                }
                .into(),
            ),
            ast::ClassMember::PrivateMethod(ast::PrivateMethod {
                key: private,
                span,
                function,
                kind,
                is_static,
                ..
            }) => Some(
                ast::ClassMethod {
                    key: key(&private),
                    span,
                    function,
                    kind,
                    is_static,
                    ..Default::default()
                }
                .into(),
            ),
            _ => None,
        }
    }

    /// Returns the fields that a constructor's parameters declare, and has it assign them.
    pub fn parameter_properties(
        &mut self,
        written: &ast::Constructor,
        constructor: &mut Function,
    ) -> Vec<Member> {
        let (mut fields, mut assignments) = (Vec::new(), Vec::new());
        for (written, parameter) in written
            .params
            .iter()
            .zip(&constructor.parameters.items)
            .filter(|(written, _)| written.is_ts_param_prop())
        {
            self.modern(
                written,
                "parameter properties",
                "declare a field, and assign it in the constructor",
            );
            let Variable { name, declared, value, span: own, .. } = &parameter.variable;
            let implied = value.as_ref().map(|value| match &value.kind {
                ExpressionKind::Number { is_float, .. } => {
                    Type::named(if *is_float { "float" } else { "int" }, *own).kind
                }
                ExpressionKind::Text { .. } => Type::named("String", *own).kind,
                ExpressionKind::Bool(_) => Type::named("bool", *own).kind,
                _ => TypeKind::Opaque,
            });
            // A parameter without an annotation converts nothing, so neither does its field.
            let implied = implied
                .map(|kind| Type::new(TypeKind::Erased(Box::new(Type::new(kind, *own))), *own));
            let variable = Variable {
                declared: declared.clone().or(implied),
                ..Variable::new(name.clone(), *own)
            };
            fields.push(Member::new(
                MemberKind::Field(Field { variable, is_static: false, accessors: List::default() }),
                span(written),
            ));
            assignments.push(build::assign(
                build::this(*own).member(name.clone()),
                None,
                Expression::name(name.clone(), *own),
            ));
        }
        if let Some(body) = &mut constructor.body {
            let is_super = |statement: &Statement| {
                matches!(
                    &statement.kind,
                    StatementKind::Expression(Expression {
                        kind: ExpressionKind::Super { .. },
                        ..
                    })
                )
            };
            let start = body.items.iter().position(is_super).map_or(0, |call| call + 1);
            body.items.splice(start..start, assignments);
        }
        fields
    }
}
