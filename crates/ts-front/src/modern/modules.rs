//! A file with more in it than a class. One class is the script, or else an empty one stands in. All
//! the rest become its members, under names that tell them from its own.

use gdts_core_ir::*;
use rustc_hash::FxHashSet;
use swc_ecma_ast as ast;

use crate::{Reader, span};

/// The class of an item, and whether it is exported and is the default.
fn class_of(item: &ast::ModuleItem) -> Option<(&ast::Ident, &ast::Class, [bool; 2])> {
    let (declaration, is_exported) = match item {
        ast::ModuleItem::ModuleDecl(ast::ModuleDecl::ExportDefaultDecl(export)) => {
            let class = export.decl.as_class()?;
            return Some((class.ident.as_ref()?, &class.class, [true; 2]));
        }
        ast::ModuleItem::ModuleDecl(ast::ModuleDecl::ExportDecl(export)) => (&export.decl, true),
        _ => (item.as_stmt()?.as_decl()?, false),
    };
    declaration
        .as_class()
        .filter(|class| !class.declare)
        .map(|class| (&class.ident, &*class.class, [is_exported, false]))
}

/// The name of the class that is the script: the default export, or the first exported class with a
/// base, or the only exported class. It cannot extend a class that it would hold.
pub fn script_class(items: &[ast::ModuleItem]) -> Option<Name> {
    let classes: Vec<_> = items.iter().filter_map(class_of).collect();
    let local: FxHashSet<_> = classes.iter().map(|(name, ..)| &name.sym).collect();
    let is_local = |base: &ast::Expr| base.as_ident().is_some_and(|base| local.contains(&base.sym));
    let candidates = || {
        classes.iter().filter(|(_, class, _)| !class.super_class.as_deref().is_some_and(is_local))
    };
    let exported = || candidates().filter(|(.., [is_exported, _])| *is_exported);
    let chosen = (candidates().find(|(.., [_, is_default])| *is_default))
        .or_else(|| exported().find(|(_, class, _)| class.super_class.is_some()))
        .or_else(|| {
            exported().next().filter(|_| {
                classes.iter().filter(|(.., [is_exported, _])| *is_exported).count() == 1
            })
        })
        .or_else(|| {
            candidates()
                .next()
                .filter(|(_, class, _)| classes.len() == 1 && class.super_class.is_some())
        });
    chosen.map(|(name, ..)| name.sym.as_str().into())
}

/// The argument of `Object.freeze(…)`.
fn frozen_value(value: &ast::Expr) -> Option<&ast::Expr> {
    let call = value.as_call()?;
    let callee = call.callee.as_expr()?.as_member()?;
    let [ast::ExprOrSpread { spread: None, expr }] = call.args.as_slice() else { return None };
    (callee.obj.is_ident_ref_to("Object") && callee.prop.is_ident_with("freeze")).then_some(expr)
}

/// Whether the code says that it will not change what a constant holds.
fn is_frozen(declarator: &ast::VarDeclarator, source: &str) -> bool {
    let mut value = declarator.init.as_deref();
    while let Some(ast::Expr::TsSatisfies(inner)) = value {
        value = Some(&inner.expr);
    }
    let written = declarator
        .name
        .as_ident()
        .and_then(|name| name.type_ann.as_ref())
        .map(|written| span(&written.type_ann).text(source));
    value.is_some_and(ast::Expr::is_ts_const_assertion)
        || written.is_some_and(|text| text.starts_with("readonly ") || text.starts_with("Readonly"))
}

impl Reader<'_> {
    /// Gathers a file's declarations in its script's class.
    pub fn gather(&mut self, declarations: &mut List<Member>, script: Option<&Name>) -> Member {
        let is_script = |member: &Member| {
            matches!(member.kind, MemberKind::Class(_)) && member.name() == script
        };
        let position = declarations.items.iter().position(is_script);
        let first = declarations.items.first().map(|first| first.span.before()).unwrap_or_default();
        let mut script =
            position.map(|position| declarations.items.remove(position)).unwrap_or_else(|| {
                let base =
                    Base { names: vec!["RefCounted".into()], span: first, ..Base::default() };
                Member::new(
                    MemberKind::Class(Class { base: Some(base), span: first, ..Class::default() }),
                    first,
                )
            });
        for member in &mut declarations.items {
            if let MemberKind::Class(_) = &member.kind {
                let hint = "move it to a file of its own, or into the namespace as an inner class";
                self.report(Code::Unsupported, member.span, "a script holds one class", hint);
                self.only_in_classic();
            }
            walk::declared_names(member, |name| *name = names::file_level(name));
        }
        if let MemberKind::Class(class) = &mut script.kind {
            let mut below = declarations.items.split_off(position.unwrap_or(0));
            let is_mixed = !declarations.items.is_empty();
            for seam in class
                .members
                .items
                .first_mut()
                .filter(|_| is_mixed)
                .into_iter()
                .chain(below.first_mut())
            {
                seam.trivia.set_apart(true);
            }
            class.members.items.splice(..0, std::mem::take(&mut declarations.items));
            class.members.items.append(&mut below);
        }
        script
    }

    pub fn static_function(&mut self, name: &ast::Ident, function: &ast::Function) -> MemberKind {
        let read = self.function(function, span(name));
        MemberKind::Function(Function {
            name: Some(name.sym.as_str().into()),
            is_static: true,
            ..read
        })
    }

    /// A `const` whose contents may change is a static variable, as a `let` is.
    pub fn static_variable(
        &mut self,
        declarator: &ast::VarDeclarator,
        is_constant: bool,
    ) -> MemberKind {
        let value = declarator.init.as_deref();
        let frozen = value.and_then(frozen_value).filter(|_| is_constant);
        let mut variable = self.variable(&declarator.name, frozen.or(value));
        let is_plain = is_constant && variable.declared.is_none();
        let is_lambda =
            |value: &mut Expression| is_plain && matches!(value.kind, ExpressionKind::Lambda(_));
        if let Some(Expression { kind: ExpressionKind::Lambda(mut function), .. }) =
            variable.value.take_if(is_lambda)
        {
            function.body.iter_mut().for_each(|body| body.expanded = true);
            return MemberKind::Function(Function {
                name: Some(variable.name),
                is_static: true,
                span: variable.span,
                ..*function
            });
        }
        let holds_container = variable
            .value
            .as_ref()
            .is_some_and(|value| value.is_container() || value.as_intrinsic().is_some());
        if let Some(value) = frozen.filter(|_| !holds_container) {
            let hint = "it takes an array or an object literal; for another value, call `make_read_only()`";
            self.report(Code::Unsupported, span(value), "`Object.freeze` cannot take this", hint);
        }
        if is_constant
            && (!holds_container || frozen.is_some() || is_frozen(declarator, self.source))
        {
            return MemberKind::Constant(variable);
        }
        MemberKind::Field(Field { variable, is_static: true, accessors: List::default() })
    }

    /// An enum with a string among its values is a constant dictionary, as every enum is in GDScript.
    pub fn string_enum(
        &mut self,
        name: Name,
        enumerators: List<Enumerator>,
        whole: Span,
    ) -> MemberKind {
        let List { items, opening, closing, expanded } = enumerators;
        let is_text = |value: &Expression| {
            matches!(value.kind, ExpressionKind::Text { .. } | ExpressionKind::Template(_))
        };
        let values = if items.iter().all(|item| item.value.as_ref().is_some_and(is_text)) {
            Type::named("String", whole)
        } else {
            Type::new(TypeKind::Unknown, whole)
        };
        let mut next = Some(0);
        let entry = |Enumerator { name, value, span, trivia }| {
            let value =
                value.or(next.map(|number| Expression::integer(number, span))).unwrap_or_default();
            next = value.as_integer().map(|number| number + 1);
            Entry { key: Expression::string(name.as_str(), span), value, span, trivia }
        };
        let entries =
            List { items: items.into_iter().map(entry).collect(), opening, closing, expanded };
        self.module.aliases.push(Alias {
            name: name.clone(),
            parameters: Vec::new(),
            meaning: values.clone(),
        });
        let declared = TypeKind::Named {
            path: vec!["Dictionary".into()],
            arguments: vec![Type::named("String", whole), values],
        };
        MemberKind::Constant(Variable {
            declared: Some(Type::new(declared, whole)),
            value: Some(Expression::new(
                ExpressionKind::Dictionary { entries, lua_style: false },
                whole,
            )),
            ..Variable::new(name, whole)
        })
    }

    /// `export default …`, and `export { … }` of the file's own names.
    pub fn export(&mut self, export: &ast::ModuleDecl, whole: Span, found: &mut Vec<Member>) {
        self.modern(export, "such export", "declare the script's class with `export class`");
        let fallback = ast::Ident::new_no_ctxt(
            "default_export".into(),
            swc_common::Spanned::span(export).shrink_to_lo(),
        );
        let own = match export {
            ast::ModuleDecl::ExportNamed(named) => {
                let names = named.specifiers.iter().filter_map(ast::ExportSpecifier::as_named);
                let pair = |named: &ast::ExportNamedSpecifier| {
                    (
                        named.exported.as_ref().unwrap_or(&named.orig).atom().as_str().into(),
                        named.orig.atom().as_str().into(),
                    )
                };
                return self.module.exports.extend(names.map(pair));
            }
            ast::ModuleDecl::ExportDefaultDecl(ast::ExportDefaultDecl { decl, .. }) => {
                let (name, declaration): (_, ast::Decl) = match decl.clone() {
                    ast::DefaultDecl::Class(ast::ClassExpr { ident, class }) => {
                        let ident = ident.unwrap_or(fallback);
                        (ident.sym.clone(), ast::ClassDecl { ident, declare: false, class }.into())
                    }
                    ast::DefaultDecl::Fn(ast::FnExpr { ident, function }) => {
                        let ident = ident.unwrap_or(fallback);
                        (ident.sym.clone(), ast::FnDecl { ident, declare: false, function }.into())
                    }
                    ast::DefaultDecl::TsInterfaceDecl(interface) => {
                        (interface.id.sym.clone(), ast::Decl::TsInterface(interface))
                    }
                };
                self.declaration(&declaration, whole, true, found);
                name
            }
            ast::ModuleDecl::ExportDefaultExpr(ast::ExportDefaultExpr { expr, span }) => {
                match expr.as_ident() {
                    Some(name) => name.sym.clone(),
                    None => {
                        let declarator = ast::VarDeclarator {
                            span: *span,
                            name: fallback.clone().into(),
                            init: Some(expr.clone()),
                            definite: false,
                        };
                        found.push(Member::new(self.static_variable(&declarator, true), whole));
                        fallback.sym
                    }
                }
            }
            _ => return self.unsupported(export, "such export", "use `export` on a declaration"),
        };
        self.module.exports.push(("default".into(), own.as_str().into()));
    }
}
