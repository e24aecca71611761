//! What a version of Godot lacks is lowered where that changes nothing for a correct game, and is
//! otherwise reported.

use gdts_core_ir::*;
use gdts_godot_api::Api;
use gdts_godot_api::since::{ABSTRACT_AND_VARIADIC, IS_NOT, TYPED_DICTIONARIES, WARNING_RANGES};
use gdts_sema::{Fact, Facts, FileId, Language, Program, Symbol, Ty};

use gdts_rewrite::build;

const ANNOTATIONS: [(&str, u8); 3] =
    [("export_storage", 3), ("export_custom", 3), ("export_tool_button", 4)];

fn too_new(code: Code, span: Span, what: &str, [minor, since]: [u8; 2]) -> Diagnostic {
    let hint = "do without it, or raise `target` in gdts.json or the version in project.godot";
    Diagnostic::new(
        code,
        span,
        format!("Godot 4.{minor} has no {what}; that came with 4.{since}"),
        hint,
    )
}

/// `module` is a numbered GDScript tree of the file.
pub fn lower(program: &Program, file: FileId, module: &mut Module) -> Vec<Diagnostic> {
    let minor = program.api.minor_version();
    if minor >= ABSTRACT_AND_VARIADIC {
        return Vec::new();
    }
    let mut diagnostics = Vec::new();
    let mut lacks = |since, span, what: &str| {
        diagnostics
            .extend((minor < since).then(|| too_new(Code::NewerGodot, span, what, [minor, since])))
    };
    each::annotations(module, |annotation| {
        for (name, since) in ANNOTATIONS.iter().filter(|(name, _)| annotation.name == *name) {
            lacks(*since, annotation.span, &format!("`@{name}`"));
        }
    });
    each::functions(module, |function| {
        for rest in function.parameters.items.iter().filter(|parameter| parameter.is_rest) {
            lacks(ABSTRACT_AND_VARIADIC, rest.span, "rest parameters");
        }
    });
    walk::expressions(module, |expression| match &mut expression.kind {
        ExpressionKind::Test { target, .. } if is_typed_dictionary(target) => {
            lacks(TYPED_DICTIONARIES, expression.span, "typed dictionaries to test for")
        }
        ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } if minor < IS_NOT => {
            operand.parenthesized |= matches!(operand.kind, ExpressionKind::Test { .. });
        }
        _ => {}
    });
    give_bodies(program, file, module);
    if minor < TYPED_DICTIONARIES {
        walk::written_types(module, |written| {
            if is_typed_dictionary(written) {
                written.kind = Type::named("Dictionary", written.span).kind;
            }
        });
    }
    if minor < WARNING_RANGES {
        drop_warning_ranges(module);
    }
    diagnostics
}

/// All that the version lacks, in a script that nothing will lower.
pub fn lacking(program: &Program, file: FileId, facts: &Facts) -> Vec<Diagnostic> {
    let (module, minor) = (program.file(file).module, program.api.minor_version());
    let mut diagnostics = newer_names(program, file, facts);
    let mut lacks = |since, span, what: &str| {
        diagnostics
            .extend((minor < since).then(|| too_new(Code::NewerGodot, span, what, [minor, since])))
    };
    for class in program
        .classes_in(file)
        .map(|class| program.class(class).node)
        .filter(|class| class.is_abstract)
    {
        lacks(ABSTRACT_AND_VARIADIC, class.span, "`@abstract`");
    }
    each::annotations(module, |annotation| {
        if is_warning_range(annotation) {
            lacks(WARNING_RANGES, annotation.span, "ranges of ignored warnings")
        }
    });
    each::written_types(module, |written| {
        if is_typed_dictionary(written) {
            lacks(TYPED_DICTIONARIES, written.span, "typed dictionaries")
        }
    });
    each::written_types(module, |written| {
        let hint = "remove the annotation, or set `target` to `redot`";
        let is_refused = written.is_nullable() && !program.settings.has_nullable_types;
        diagnostics.extend(is_refused.then(|| {
            Diagnostic::new(Code::Syntax, written.span, "only Redot has nullable types", hint)
        }));
    });
    if minor < ABSTRACT_AND_VARIADIC {
        diagnostics.extend(lower(program, file, &mut module.clone()));
    }
    diagnostics
}

fn is_warning_range(annotation: &Annotation) -> bool {
    annotation.stands_alone() && !annotation.is_export_section()
}

fn is_typed_dictionary(written: &Type) -> bool {
    matches!(&written.kind, TypeKind::Named { path, arguments } if *path == ["Dictionary"] && !arguments.is_empty())
}

/// An abstract class becomes a plain one, whose abstract methods report that they were called.
fn give_bodies(program: &Program, file: FileId, module: &mut Module) {
    walk::every_class(module, |class| class.is_abstract = false);
    let mut has_abstract = false;
    each::functions(module, |function| has_abstract |= function.body.is_none());
    let facts =
        if has_abstract { program.analyze(file, module, Language::GdScript) } else { return };
    walk::functions(module, |function| {
        let span = function.span;
        let message = Expression::string(
            format!("{}() is abstract", function.name.as_deref().unwrap_or_default()),
            span,
        );
        let returns = function.returns.as_ref().map(|written| (written, &facts.get(written.id).ty));
        // Without a type, a caller may still take its result.
        let null = Statement::new(
            StatementKind::Return(Some(Expression::new(ExpressionKind::Null, span))),
            span,
        );
        let last = if returns.is_some() { build::give_up(returns, span) } else { null };
        let mut body = vec![build::effect(build::call("push_error", vec![message], span)), last];
        body.pop_if(|last| matches!(last.kind, StatementKind::Return(None)));
        function.body.get_or_insert(List::expanded(body));
    });
}

fn drop_warning_ranges(module: &mut Module) {
    walk::members(module, |member| {
        member.annotations.retain(|annotation| !is_warning_range(annotation))
    });
    walk::every_class(module, |class| {
        class.annotations.retain(|annotation| !is_warning_range(annotation));
        build::remove_where(
            &mut class.members,
            |member| matches!(&member.kind, MemberKind::Annotation(annotation) if is_warning_range(annotation)),
        );
    });
    walk::blocks(module, |block| {
        block.items.iter_mut().for_each(|statement| {
            statement.annotations.retain(|annotation| !is_warning_range(annotation))
        });
        build::remove_where(
            block,
            |statement| matches!(&statement.kind, StatementKind::Annotation(annotation) if is_warning_range(annotation)),
        );
    });
}

/// The classes and members that only a later version has, in a file of either language.
pub fn newer_names(program: &Program, file: FileId, facts: &Facts) -> Vec<Diagnostic> {
    let (module, minor) = (program.file(file).module, program.api.minor_version());
    let mut diagnostics = Vec::new();
    if program.api.newer().next().is_none() {
        return diagnostics;
    }
    let mut find = |code, span, name: &str, is_known: &dyn Fn(&'static Api) -> bool| {
        let since = program.api.newer().find(|api| is_known(api));
        diagnostics.extend(since.map(|since| {
            too_new(code, span, &format!("`{name}`"), [minor, since.minor_version()])
        }));
    };
    let has = |api: &'static Api, owner: Option<&str>, name: &str| {
        owner
            .and_then(|owner| api.class(owner))
            .is_some_and(|owner| api.lineage(owner).any(|class| class.member(name).is_some()))
    };
    let is_global =
        |api: &Api, name: &str| api.class(name).is_some() || api.globals().member(name).is_some();
    let own = |fact: &Fact| program.engine_base(fact.place.class).map(|base| base.name);

    each::expressions(module, |expression| {
        let fact = facts.get(expression.id);
        match &expression.kind {
            _ if fact.symbol != Symbol::Unresolved => {}
            ExpressionKind::Name(name) => find(Code::NewerGodot, expression.span, name, &|api| {
                is_global(api, name) || has(api, own(fact), name)
            }),
            ExpressionKind::Member { object, name, .. } if name != "new" => {
                let ty = facts.ty(object).without_null();
                // Godot looks an instance's member up at run time, so a test of the version may guard it.
                let is_rejected = !ty.is_object()
                    || object.is_this() && fact.is_callee
                    || matches!(facts.symbol(object), Symbol::EngineClass(_)) && fact.is_callee;
                let owner = owner(program, &ty).filter(|_| {
                    fact.is_callee || !matches!(ty, Ty::Dictionary(_) | Ty::Structure(_))
                });
                if owner.is_some() {
                    find(
                        if is_rejected { Code::NewerGodot } else { Code::NewerMember },
                        expression.span,
                        name,
                        &|api| has(api, owner, name),
                    );
                }
            }
            _ => {}
        }
    });
    each::written_types(module, |written| {
        if let (
            TypeKind::Named { path, .. },
            Fact { symbol: Symbol::Unresolved, ty: Ty::Foreign | Ty::Unknown, .. },
        ) = (&written.kind, facts.get(written.id))
        {
            path.iter().take(1).for_each(|name| {
                find(Code::NewerGodot, written.span, name, &|api| api.class(name).is_some())
            });
        }
    });
    for class in program.classes_in(file).filter(|class| program.engine_base(*class).is_none()) {
        for base in program.class(class).node.base.iter().filter(|base| base.path.is_none()) {
            let is_unknown = |name: &&Name| {
                program
                    .lookup(program.file(file).language, program.header_place(class), name, false)
                    .symbol
                    == Symbol::Unresolved
            };
            base.names.iter().take(1).filter(is_unknown).for_each(|name| {
                find(Code::NewerGodot, base.span, name, &|api| api.class(name).is_some())
            });
        }
    }
    diagnostics
}

/// The engine's class that has the members of a type.
fn owner(program: &Program, ty: &Ty) -> Option<&'static str> {
    match ty {
        Ty::Engine(class) => Some(class.name),
        Ty::Script(class) => Some(program.engine_base(*class)?.name),
        Ty::Meta(instance) => owner(program, instance),
        _ => ty.built_in_name(),
    }
}
