//! What a call or a plain statement says as well: `$Node`, `preload`, `is`, `not in` and `assert`.

use gdts_core_ir::*;
use gdts_project::Restriction;
use gdts_sema::{Facts, Ty};

use super::{Pass, spelling};
use gdts_rewrite::build::{self, call};

pub fn rewrite(pass: &mut Pass, facts: &Facts, module: &mut Module) {
    walk::expressions(module, |expression| {
        if let Some(plain) = plain(pass, facts, expression) {
            expression.kind = plain.kind;
        }
    });
    walk::functions(module, |function| {
        let returns = function.returns.as_ref().map(|written| (written, &facts.get(written.id).ty));
        function.body.iter_mut().for_each(|body| {
            walk::statements(body, |statement| assertion(pass, statement, returns))
        });
    });
    // A string that stands alone is no statement to GDCC.
    walk::blocks(module, |block| {
        notes(block, |statement| {
            if let StatementKind::Note(text) = &statement.kind { Some(text) } else { None }
        })
    });
    walk::every_class(module, |class| {
        notes(&mut class.members, |member| {
            if let MemberKind::Note(text) = &member.kind { Some(text) } else { None }
        })
    });
}

fn notes<T: Commented>(list: &mut List<T>, text: impl Fn(&T) -> Option<&String>) {
    for item in &mut list.items {
        if let Some(text) = text(item).cloned() {
            let comment = Comment {
                kind: CommentKind::Block,
                text,
                span: item.span(),
                blank_before: item.trivia().blank_before,
            };
            item.trivia_mut().leading.push(comment);
        }
    }
    build::remove_where(list, |item| text(item).is_some());
}

fn plain(pass: &Pass, facts: &Facts, expression: &mut Expression) -> Option<Expression> {
    let (program, span, fact) = (pass.program, expression.span, facts.get(expression.id));
    let node_path = |path: &str| call("NodePath", vec![Expression::string(path, span)], span);
    match &mut expression.kind {
        ExpressionKind::GetNode(path) if pass.forbids(Restriction::NodeShorthand) => {
            Some(call("get_node", vec![node_path(path)], span))
        }
        ExpressionKind::Text { value, kind: TextKind::Path, .. }
            if pass.forbids(Restriction::NodeShorthand) =>
        {
            Some(node_path(value))
        }
        ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } => {
            operand.parenthesized |=
                matches!(operand.kind, ExpressionKind::Binary { operator: BinaryOperator::In, .. })
                    && pass.forbids(Restriction::NotIn);
            None
        }
        ExpressionKind::Call { callee, .. }
            if callee.as_name().is_some_and(|name| name == "preload")
                && pass.forbids(Restriction::Preload) =>
        {
            match &fact.ty {
                Ty::Meta(class) => spelling::class_value(program, fact.place.class, class, span),
                _ => {
                    callee.kind = ExpressionKind::Name("load".into());
                    None
                }
            }
        }
        ExpressionKind::Test { value, target, .. } if pass.forbids(Restriction::Is) => {
            let ty = &facts.get(target.id).ty;
            let TypeKind::Named { path, arguments } = &target.kind else { return None };
            match spelling::type_constant(program, ty) {
                // `hoisting` has a variable to test twice.
                Some(_) if !arguments.is_empty() => None,
                Some(constant) => Some(build::has_type(std::mem::take(value), &constant)),
                None if *ty == Ty::Variant => Some(build::binary(
                    call("typeof", vec![std::mem::take(value)], span),
                    BinaryOperator::GreaterOrEqual,
                    Expression::name("TYPE_NIL", span),
                )),
                None => Some(call(
                    "is_instance_of",
                    vec![
                        Expression { parenthesized: false, ..std::mem::take(value) },
                        Expression::path(path, span),
                    ],
                    span,
                )),
            }
        }
        _ => None,
    }
}

/// As in Godot, a release build works out neither argument, and a failure ends the function.
fn assertion(pass: &Pass, statement: &mut Statement, returns: Option<(&Type, &Ty)>) {
    let StatementKind::Expression(effect) = &statement.kind else { return };
    let Some([condition, message @ ..]) =
        effect.arguments_of("assert").filter(|_| pass.forbids(Restriction::Assert))
    else {
        return;
    };
    let span = statement.span;
    let is_debug = build::method(Expression::name("OS", span), "is_debug_build", Vec::new());
    let text = Expression::string(
        if message.is_empty() { "Assertion failed." } else { "Assertion failed: " },
        span,
    );
    let report = build::effect(call("push_error", [&[text], message].concat(), span));
    let failed = build::binary(is_debug, BinaryOperator::And, build::not(condition.clone()));
    statement.kind = build::when(failed, vec![report, build::give_up(returns, span)]).kind;
}
