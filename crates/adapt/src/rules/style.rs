//! The two styles of GDScript output. Lowering gives the explicit one.

pub mod line_breaks;

use gdts_core_ir::*;
use gdts_godot_api::MemberKind as EngineKind;
use gdts_godot_api::since::IS_NOT;
use gdts_rewrite::build;
use gdts_sema::{Fact, FileId, Language, Program, Role, Symbol, Ty};
use rustc_hash::FxHashSet;

use crate::rules::locals;
use crate::rules::references::{
    bare_pattern, binds_instance, is_in_scope, is_virtual_static, qualifiers, self_differs,
    shorten_path, skips_overrides,
};
use crate::{Context, walk};

/// Sets the layout hints as the explicit style has them, whatever the TypeScript looked like.
pub fn spell_out(module: &mut Module) {
    module.preamble.append(&mut module.class.description);
    walk::members(module, |member| {
        member.annotations.iter_mut().for_each(|annotation| annotation.own_line = true);
        match &mut member.kind {
            MemberKind::Enum { enumerators, .. } => enumerators.expanded = false,
            MemberKind::Field(field) => {
                for accessor in &mut field.accessors.items {
                    if let AccessorBody::Inline(function) = &mut accessor.body {
                        function.body.iter_mut().for_each(|body| body.expanded = true);
                    }
                }
            }
            _ => {}
        }
    });
    walk::statements(module, |statement| {
        for block in statement.blocks_mut() {
            block.expanded = true;
            // A block that holds only a `/* comment */` reads as `pass`.
            if let [Statement { kind: StatementKind::Note(text), span, trivia, .. }] =
                block.items.as_slice()
                && !trivia.has_comments()
            {
                block.closing.insert(
                    0,
                    Comment {
                        kind: CommentKind::Block,
                        text: text.clone(),
                        span: *span,
                        blank_before: false,
                    },
                );
                block.items.clear();
            }
        }
    });
    walk::expressions(module, |expression| {
        if let ExpressionKind::Dictionary { entries, .. } = &mut expression.kind {
            entries.expanded = true;
            entries.items.iter_mut().for_each(|entry| entry.trivia.starts_line = true);
        }
        enclose_negated_test(expression);
    });
}

fn enclose_negated_test(expression: &mut Expression) {
    if let ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } =
        &mut expression.kind
    {
        operand.parenthesized |= matches!(operand.kind, ExpressionKind::Test { .. });
    }
}

/// Marks each `bool(a or b)` that gives a `:=` its type: Godot knows none for `or` on a `Variant`.
pub fn keep_inferred_type(context: &Context, variable: &mut Variable) {
    fn keep(context: &Context, value: &mut Expression) {
        if let Some(argument) = value.argument_of("bool") {
            value.needs_long_form = context.static_facts().ty(argument).is_dynamic();
        }
        match &mut value.kind {
            ExpressionKind::Unary { operand, .. } => keep(context, operand),
            ExpressionKind::Binary { left, right, .. }
            | ExpressionKind::Conditional { then: left, otherwise: right, .. } => {
                [left, right].into_iter().for_each(|part| keep(context, part))
            }
            _ => {}
        }
    }
    if let (true, Some(value)) = (variable.is_inferred, &mut variable.value) {
        keep(context, value);
    }
}

/// Rewrites a numbered tree that lowering has made in the idiomatic style.
pub fn shorten(program: &Program, file: FileId, module: &mut Module) {
    let facts = program.resolve_names(file, module);
    respell(&Context::new(program, file, &facts), module, &FxHashSet::default());
}

/// Puts a numbered GDScript tree in the form in which two are compared: those that differ only in
/// what a round trip may respell come out equal.
pub fn simplify(program: &Program, file: FileId, module: &mut Module) {
    super::plain_strings::simplify(program, file, module);
    super::habits::redundant::simplify(program, file, module);
    let facts = program.analyze(file, module, Language::GdScript);
    let context = Context::new(program, file, &facts);
    // Lowering mends a function that Godot refuses for lack of its last `return`.
    super::returns::lower(&context, module);
    let kept = qualifiers::significant(&context, module);
    super::modern::accessors::state_types(&context, module);
    respell(&context, module, &kept);
    // Lowering adds this cast only where Godot would refuse the test, and it changes no answer.
    walk::expressions(module, |test| {
        if let ExpressionKind::Test { value, .. } = &mut test.kind {
            while let ExpressionKind::Cast { value: inner, target } = &mut value.kind
                && target.is_named("Variant")
            {
                **value = std::mem::take(&mut **inner);
            }
        }
    });
}

/// The names of all the locals in a member.
pub fn local_names(member: &Member) -> FxHashSet<Name> {
    let own = locals::own_variable(member);
    let mut names = FxHashSet::default();
    each::variables(member, |variable| {
        names.extend((Some(variable.id) != own).then(|| variable.name.clone()))
    });
    names
}

fn respell(context: &Context, module: &mut Module, kept: &FxHashSet<NodeId>) {
    let program = context.program;
    walk::classes(context, module, |id, class| {
        let place = program.header_place(id);
        let is_inner = program.class(id).outer.is_some();
        class.base.take_if(|base| is_inner && base.path.is_none() && base.names == ["RefCounted"]);
        if let Some(Base { path: None, names, .. }) = class.base.as_mut().filter(|_| is_inner) {
            let root =
                names.first().map(|first| program.lookup_base(Language::GdScript, id, first));
            shorten_path(context, place, root.unwrap_or_default(), names);
        }
    });
    walk::leaf_members(module, |member| {
        let locals = local_names(member);
        walk::nodes(member, |node| match node {
            walk::Node::Expression(expression) if !kept.contains(&expression.id) => {
                simplify_expression(context, &locals, expression)
            }
            walk::Node::Type(written) => simplify_type(context, written),
            walk::Node::Pattern(pattern) => bare_pattern(pattern),
            _ => {}
        });
    });
    let arguments =
        module.class.annotations.iter_mut().flat_map(|annotation| &mut annotation.arguments);
    for argument in arguments.flat_map(|list| &mut list.items) {
        walk::expressions(argument, |part| {
            simplify_expression(context, &FxHashSet::default(), part)
        });
    }
}

fn simplify_type(context: &Context, written: &mut Type) {
    let fact = context.facts.get(written.id);
    let TypeKind::Named { path, .. } = &mut written.kind else { return };
    if let Symbol::Engine(owner, _) = fact.symbol {
        path.insert(0, owner.name.into());
    } else {
        shorten_path(context, fact.place, fact.symbol, path);
    }
}

/// Whether the idiomatic style writes this use of a member with its `self.` or its class; `None`
/// where only the present spelling is right. `locals` are the [`local_names`] around it.
pub fn is_written_qualified(
    context: &Context,
    locals: &FxHashSet<Name>,
    expression: &Expression,
) -> Option<bool> {
    let (program, fact) = (context.program, context.facts.get(expression.id));
    // Godot warns of a bare member whose name a local takes later on.
    let needs_self = |name: &Name| {
        program.needs_instance(fact.symbol) && !fact.is_callee && locals.contains(name)
    };
    match &expression.kind {
        ExpressionKind::Name(name) => Some(needs_self(name) && !self_differs(program, fact)),
        ExpressionKind::Member { object, name, line_break: None } => {
            let is_optional = !object.trivia.has_comments()
                && is_redundant(context, fact, object, name)
                && (fact.is_callee || context.facts.local(fact.place, name).is_none())
                && is_in_scope(program, fact, name);
            is_optional.then(|| needs_self(name))
        }
        _ => None,
    }
}

fn simplify_expression(context: &Context, locals: &FxHashSet<Name>, expression: &mut Expression) {
    let (program, span) = (context.program, expression.span);
    let fact = context.facts.get(expression.id);
    let is_qualified = is_written_qualified(context, locals, expression);
    match &mut expression.kind {
        ExpressionKind::Name(name) => match fact.symbol {
            Symbol::Engine(owner, member) if member.kind == EngineKind::Enum => {
                expression.kind = Expression::name(owner.name, span).member(name.clone()).kind;
            }
            _ if is_qualified == Some(true) => {
                expression.kind = build::this(span).member(name.clone()).kind;
            }
            _ => {}
        },
        // A marked object asks for the other spelling.
        ExpressionKind::Member { object, name, .. }
            if is_qualified == Some(object.needs_long_form) =>
        {
            expression.kind = ExpressionKind::Name(name.clone());
        }
        ExpressionKind::Super { method, .. } if fact.place.lambdas == 0 => {
            method.take_if(|method| {
                fact.place.member.is_some_and(|own| program.member(own).name == *method)
            });
        }
        ExpressionKind::Call { .. } if !expression.needs_long_form => {
            simplify_call(context, expression)
        }
        _ if program.api.minor_version() < IS_NOT => enclose_negated_test(expression),
        _ => {}
    }
}

/// Whether `object` only says what the scope already does.
fn is_redundant(context: &Context, fact: &Fact, object: &Expression, name: &str) -> bool {
    let program = context.program;
    let names_class = match context.facts.symbol(object) {
        Symbol::Member(member) => matches!(program.member(member).role, Role::Class(_)),
        symbol => matches!(symbol, Symbol::Class(_)),
    };
    match fact.symbol {
        _ if self_differs(program, fact) => false,
        Symbol::Engine(_, member) if member.kind == EngineKind::Enum => false,
        _ if object.is_this() => !skips_overrides(program, fact) && !binds_instance(program, fact),
        Symbol::Global(value) => value.kind == EngineKind::Constant,
        _ => {
            let through =
                || program.lookup(Language::GdScript, fact.place, name, fact.is_callee).through;
            // In a class that stands beside its script's, `Own.f()` means what it does in TypeScript.
            let is_beside =
                |class| program.class(class).name.as_deref().and_then(names::untagged).is_some();
            let must_stay = || {
                program.nesting(fact.place.class).any(is_beside)
                    && qualifiers::reaches_other_code(program, fact, object)
            };
            names_class
                && !must_stay()
                && !program.needs_instance(fact.symbol)
                && !is_virtual_static(program, fact)
                && through()
                    .is_some_and(|through| *context.facts.ty(object) == Ty::Script(through).meta())
        }
    }
}

fn simplify_call(context: &Context, call: &mut Expression) {
    let ExpressionKind::Call { callee, arguments } = &mut call.kind else { return };
    let has_comments = arguments.has_comments() || callee.trivia.has_comments();
    let (Some(function), [argument], false) =
        (callee.as_name(), arguments.items.as_mut_slice(), has_comments)
    else {
        return;
    };
    let is_of_node =
        matches!(context.facts.symbol(callee), Symbol::Engine(owner, _) if owner.name == "Node");
    match (function.as_str(), &mut argument.kind) {
        ("StringName", ExpressionKind::Text { kind: kind @ TextKind::String, .. }) => {
            *kind = TextKind::Name
        }
        ("NodePath", ExpressionKind::Text { kind: kind @ TextKind::String, .. }) => {
            *kind = TextKind::Path
        }
        ("get_node", ExpressionKind::Text { kind: TextKind::String, value, .. })
            if is_of_node && !value.is_empty() =>
        {
            argument.kind = ExpressionKind::GetNode(std::mem::take(value));
        }
        ("bool", ExpressionKind::Binary { operator, .. }) if operator.is_logical() => {}
        _ => return,
    }
    let argument = std::mem::take(argument);
    call.replace_with(argument);
}
