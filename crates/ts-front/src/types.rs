//! Type annotations, interfaces and aliases.

use gdts_core_ir::*;
use swc_ecma_ast::{self as ast, TsKeywordTypeKind as Keyword, TsType};

use crate::{Reader, span};

fn path(name: &ast::TsEntityName) -> Vec<Name> {
    match name {
        ast::TsEntityName::Ident(name) => vec![name.sym.as_str().into()],
        ast::TsEntityName::TsQualifiedName(name) => {
            path(&name.left).into_iter().chain([name.right.sym.as_str().into()]).collect()
        }
    }
}

fn named(name: &str) -> TypeKind {
    Type::named(name, Span::default()).kind
}

impl Reader<'_> {
    pub fn written_type(&mut self, written: &TsType) -> Type {
        let kind = match written {
            TsType::TsKeywordType(keyword) => match keyword.kind {
                Keyword::TsAnyKeyword => TypeKind::Any,
                Keyword::TsUnknownKeyword => TypeKind::Unknown,
                Keyword::TsNumberKeyword => TypeKind::Number,
                Keyword::TsBooleanKeyword => named("bool"),
                Keyword::TsStringKeyword => named("String"),
                Keyword::TsVoidKeyword => TypeKind::Void,
                Keyword::TsNullKeyword => TypeKind::Null,
                Keyword::TsObjectKeyword => TypeKind::record(None),
                Keyword::TsUndefinedKeyword => {
                    self.undefined(span(written));
                    TypeKind::Null
                }
                _ => TypeKind::Opaque,
            },
            TsType::TsTypeRef(reference) => {
                let arguments = self.type_arguments(reference.type_params.as_deref());
                let path = path(&reference.type_name);
                match self.type_parameters.iter().rfind(|(name, _)| path == [name.as_str()]) {
                    Some((name, bound)) => TypeKind::Parameter(name.clone(), bound.clone()),
                    None => reference_type(path, arguments),
                }
            }
            TsType::TsArrayType(array) => Type::array_of(self.written_type(&array.elem_type)).kind,
            TsType::TsTupleType(tuple) => {
                let mut parts: Vec<_> =
                    tuple.elem_types.iter().map(|element| self.written_type(&element.ty)).collect();
                // After a rest element, a position does not tell the type.
                if tuple.elem_types.iter().any(|element| element.ty.is_ts_rest_type()) {
                    let any = Type::new(TypeKind::Union(parts.clone()), span(tuple));
                    parts.fill(any);
                }
                TypeKind::Tuple(parts)
            }
            TsType::TsUnionOrIntersectionType(ast::TsUnionOrIntersectionType::TsUnionType(
                union,
            )) => TypeKind::Union(self.types(&union.types)),
            TsType::TsUnionOrIntersectionType(
                ast::TsUnionOrIntersectionType::TsIntersectionType(all),
            ) => TypeKind::Intersection(self.types(&all.types)),
            TsType::TsFnOrConstructorType(ast::TsFnOrConstructorType::TsFnType(function)) => {
                TypeKind::Function {
                    parameters: self.fixed_parameters(&function.params),
                    returns: Box::new(self.written_type(&function.type_ann.type_ann)),
                }
            }
            TsType::TsTypeQuery(ast::TsTypeQuery {
                expr_name: ast::TsTypeQueryExpr::TsEntityName(name),
                ..
            }) => TypeKind::Query(path(name)),
            TsType::TsIndexedAccessType(indexed) => {
                let key = indexed
                    .index_type
                    .as_ts_lit_type()
                    .and_then(|key| key.lit.as_str())
                    .map(|key| self.string(key).into());
                TypeKind::Indexed(Box::new((self.written_type(&indexed.obj_type), key)))
            }
            TsType::TsTypeLit(literal) => self.structure(&literal.members),
            TsType::TsMappedType(mapped) => {
                TypeKind::record(mapped.type_ann.as_ref().map(|values| self.written_type(values)))
            }
            TsType::TsParenthesizedType(inner) => self.written_type(&inner.type_ann).kind,
            TsType::TsOptionalType(inner) => self.optional_type(&inner.type_ann, true).kind,
            TsType::TsTypeOperator(operator) if operator.op == ast::TsTypeOperatorOp::KeyOf => {
                named("String")
            }
            TsType::TsTypeOperator(operator) => self.written_type(&operator.type_ann).kind,
            TsType::TsTypePredicate(predicate) if predicate.asserts => TypeKind::Void,
            TsType::TsTypePredicate(predicate) => {
                match (&predicate.param_name, &predicate.type_ann) {
                    (ast::TsThisTypeOrIdent::Ident(name), Some(tested)) => TypeKind::Predicate(
                        name.sym.as_str().into(),
                        Box::new(self.written_type(&tested.type_ann)),
                    ),
                    _ => named("bool"),
                }
            }
            TsType::TsThisType(_) => TypeKind::Query(vec!["this".into()]),
            TsType::TsRestType(rest) => {
                TypeKind::Indexed(Box::new((self.written_type(&rest.type_ann), None)))
            }
            TsType::TsLitType(literal) => match literal.lit {
                ast::TsLit::Str(_) | ast::TsLit::Tpl(_) => named("String"),
                ast::TsLit::Bool(_) => named("bool"),
                _ => TypeKind::NumberLiteral,
            },
            _ => TypeKind::Opaque,
        };
        Type::new(kind, span(written))
    }

    /// Reads a declaration with its type parameters in scope.
    pub fn generic<T>(
        &mut self,
        parameters: Option<&ast::TsTypeParamDecl>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outside = self.type_parameters.len();
        for parameter in parameters.iter().flat_map(|list| &list.params) {
            let bound =
                parameter.constraint.as_ref().map(|bound| Box::new(self.written_type(bound)));
            self.type_parameters.push((parameter.name.sym.as_str().into(), bound));
        }
        let declaration = read(self);
        self.type_parameters.truncate(outside);
        declaration
    }

    /// What may be missing reads as `null`.
    pub fn optional_type(&mut self, written: &TsType, is_optional: bool) -> Type {
        let (present, span) = (self.written_type(written), span(written));
        if is_optional {
            Type::new(TypeKind::Union(vec![present, Type::new(TypeKind::Null, span)]), span)
        } else {
            present
        }
    }

    fn fixed_parameters(&mut self, parameters: &[ast::TsFnParam]) -> Option<Vec<Type>> {
        let read = |parameter: &ast::TsFnParam| match parameter {
            ast::TsFnParam::Ident(name) if !name.optional => {
                Some(self.written_type(&name.type_ann.as_ref()?.type_ann))
            }
            _ => None,
        };
        parameters.iter().map(read).collect()
    }

    fn types(&mut self, written: &[Box<TsType>]) -> Vec<Type> {
        written.iter().map(|part| self.written_type(part)).collect()
    }

    pub fn type_arguments(
        &mut self,
        arguments: Option<&ast::TsTypeParamInstantiation>,
    ) -> Vec<Type> {
        arguments.map(|arguments| self.types(&arguments.params)).unwrap_or_default()
    }

    fn structure(&mut self, members: &[ast::TsTypeElement]) -> TypeKind {
        let (mut properties, mut rest, mut tags) = (Vec::new(), None, Vec::new());
        for member in members {
            let mut read = |written: &Option<Box<ast::TsTypeAnn>>, is_optional| match written {
                Some(written) => self.optional_type(&written.type_ann, is_optional),
                None => Type::new(TypeKind::Any, span(member)),
            };
            let (key, written) = match member {
                ast::TsTypeElement::TsPropertySignature(property) => {
                    (&property.key, read(&property.type_ann, property.optional))
                }
                ast::TsTypeElement::TsMethodSignature(method) => {
                    let returns = Box::new(read(&method.type_ann, false));
                    let parameters = self.fixed_parameters(&method.params);
                    (
                        &method.key,
                        Type::new(TypeKind::Function { parameters, returns }, span(method)),
                    )
                }
                ast::TsTypeElement::TsIndexSignature(index) => {
                    rest = Some(Box::new(read(&index.type_ann, false)));
                    continue;
                }
                ast::TsTypeElement::TsCallSignatureDecl(call) => {
                    return TypeKind::Function {
                        parameters: None,
                        returns: Box::new(read(&call.type_ann, false)),
                    };
                }
                _ => continue,
            };
            let name: Name = match &**key {
                ast::Expr::Ident(name) => name.sym.as_str().into(),
                ast::Expr::Lit(ast::Lit::Str(name)) => self.string(name).into(),
                _ => continue,
            };
            let property = member.as_ts_property_signature().filter(|property| !property.optional);
            let tag = property.and_then(|property| literals(&property.type_ann.as_ref()?.type_ann));
            tags.extend(tag.map(|literals| (name.clone(), literals)));
            properties.push((name, written));
        }
        TypeKind::Structure { properties, rest, tags }
    }

    /// Keeps the type arguments of a call for inference.
    pub fn instantiate(&mut self, callee: Span, arguments: Option<&ast::TsTypeParamInstantiation>) {
        if arguments.is_some() {
            let arguments = self.type_arguments(arguments);
            self.module.type_arguments.insert(callee.end, arguments);
        }
    }

    pub fn class_types(&mut self, declaration: &ast::ClassDecl) {
        let class = &declaration.class;
        let types = self.generic(class.type_params.as_deref(), |reader| {
            let ambient = class.body.iter().filter_map(ast::ClassMember::as_class_prop);
            let read = |property: &ast::ClassProp| {
                let written = reader
                    .optional_type(&property.type_ann.as_ref()?.type_ann, property.is_optional);
                Some((property.key.as_ident()?.sym.as_str().into(), written))
            };
            ClassTypes {
                class: span(&declaration.ident),
                parameters: parameter_names(class.type_params.as_deref()),
                properties: ambient
                    .filter(|property| property.declare || property.is_abstract)
                    .filter_map(read)
                    .collect(),
                base_arguments: reader.type_arguments(class.super_type_params.as_deref()),
            }
        });
        if !(types.parameters.is_empty()
            && types.base_arguments.is_empty()
            && types.properties.is_empty())
        {
            self.module.class_types.push(types);
        }
    }

    /// Records an interface or an alias. Neither has any GDScript.
    pub fn type_declaration(&mut self, declaration: &ast::Decl) {
        let (name, parameters, meaning) = match declaration {
            ast::Decl::TsTypeAlias(alias) => {
                (&alias.id, &alias.type_params, self.written_type(&alias.type_ann))
            }
            ast::Decl::TsInterface(interface) => {
                let mut parts =
                    vec![Type::new(self.structure(&interface.body.body), span(interface))];
                for base in &interface.extends {
                    let path = base
                        .expr
                        .as_ident()
                        .map(|name| name.sym.as_str().into())
                        .into_iter()
                        .collect();
                    parts.push(Type::new(
                        reference_type(path, self.type_arguments(base.type_args.as_deref())),
                        span(base),
                    ));
                }
                (
                    &interface.id,
                    &interface.type_params,
                    Type::new(TypeKind::Intersection(parts), span(interface)),
                )
            }
            _ => return,
        };
        let parameters = parameter_names(parameters.as_deref());
        self.module.aliases.push(Alias { name: name.sym.as_str().into(), parameters, meaning });
    }
}

pub fn parameter_names(parameters: Option<&ast::TsTypeParamDecl>) -> Vec<Name> {
    parameters
        .iter()
        .flat_map(|list| &list.params)
        .map(|parameter| parameter.name.sym.as_str().into())
        .collect()
}

/// The values of a type that lists them, spelled as in a [`Tag`].
fn literals(written: &TsType) -> Option<Vec<Name>> {
    let one = match written {
        TsType::TsUnionOrIntersectionType(ast::TsUnionOrIntersectionType::TsUnionType(union)) => {
            let parts = union.types.iter().map(|part| literals(part));
            return Some(parts.collect::<Option<Vec<_>>>()?.concat());
        }
        TsType::TsLitType(literal) => match &literal.lit {
            ast::TsLit::Str(text) => format!("'{}", text.value.as_str()?),
            ast::TsLit::Bool(flag) => flag.value.to_string(),
            ast::TsLit::Number(number) => number.value.to_string(),
            _ => return None,
        },
        TsType::TsTypeRef(reference) => {
            reference.type_name.as_ts_qualified_name()?.right.sym.to_string()
        }
        _ => return None,
    };
    Some(vec![one.into()])
}

fn reference_type(path: Vec<Name>, mut arguments: Vec<Type>) -> TypeKind {
    let name = if path.len() == 1 { path[0].as_str() } else { "" };
    match (name, arguments.pop()) {
        (_, Some(Type { kind: TypeKind::Query(value), .. })) if path == ["gd", "Instance"] => {
            TypeKind::Named { path: value, arguments }
        }
        ("GodotObject", None) => named("Object"),
        ("Object", None) => TypeKind::record(None),
        ("Promise", Some(inner)) => TypeKind::Promise(Box::new(inner)),
        ("TSOnly", Some(inner)) => TypeKind::Erased(Box::new(inner)),
        ("Partial" | "Readonly" | "Required" | "NonNullable" | "NoInfer", Some(inner)) => {
            inner.kind
        }
        ("Pick" | "Omit", Some(_)) => arguments.pop().map_or(TypeKind::Opaque, |whole| whole.kind),
        ("ReadonlyArray", Some(element)) => Type::array_of(element).kind,
        ("Record", Some(value)) => TypeKind::record(Some(value)),
        (_, last) => {
            arguments.extend(last);
            TypeKind::Named { path, arguments }
        }
    }
}
