//! `match`. A plain `switch` means what it does in TypeScript; `gd.match` and `gd.pattern` mean
//! what they do in GDScript, where a number matches only a number of its own type.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Symbol, Ty};

use crate::{Context, walk};

/// Whether a whole number in a pattern would never match.
fn has_float_subject(context: &Context, choice: &Match) -> bool {
    context
        .facts
        .ty(&choice.subject)
        .parts()
        .iter()
        .any(|part| [Ty::FLOAT, Ty::Number].contains(part))
}

/// Godot takes a constant or a chain of names as a pattern, and nothing else.
fn has_computed_label(context: &Context, choice: &Match) -> bool {
    let (program, facts) = (context.program, context.facts);
    let is_computed = |label: &Expression| {
        let is_chain = label.as_path().is_some();
        each::any(label, |part| match (&part.kind, facts.symbol(part)) {
            (_, Symbol::Key) | (ExpressionKind::Template(_) | ExpressionKind::Await(_), _) => true,
            _ if is_chain => false,
            // A pattern that starts with a bracket is one for a container, and Godot folds no element of
            // a literal.
            (ExpressionKind::Index { object, .. } | ExpressionKind::Member { object, .. }, _)
                if each::any(&**object, |inner| {
                    matches!(
                        inner.kind,
                        ExpressionKind::Array(_) | ExpressionKind::Dictionary { .. }
                    )
                }) =>
            {
                true
            }
            (ExpressionKind::Call { callee, .. }, _) => {
                !matches!(facts.symbol(callee), Symbol::Global(_) | Symbol::EngineClass(_))
                    || program.needs_running(facts, part)
            }
            (ExpressionKind::Binary { .. }, _) => program.needs_running(facts, part),
            (_, Symbol::Member(member)) => !program.member(member).role.is_constant(),
            (_, symbol) => matches!(symbol, Symbol::Local(_)) || program.needs_instance(symbol),
        })
    };
    let mut patterns = choice.arms.items.iter().flat_map(|arm| &arm.patterns);
    patterns.any(|pattern| matches!(pattern, Pattern::Value(label) if is_computed(label)))
}

/// Turns a `switch` that no `match` can say into `if`s, and moves out the variables that its cases
/// share. Returns whether it has changed anything.
pub fn rewrite(context: &Context, block: &mut Block) -> bool {
    let mut has_changed = false;
    for position in (0..block.items.len()).rev() {
        let statement = &mut block.items[position];
        let StatementKind::Match(choice) = &mut statement.kind else { continue };
        if choice.is_helper {
            continue;
        }
        let mut above = shared_variables(context, choice);
        let is_computed = has_computed_label(context, choice);
        if is_computed {
            statement.kind = StatementKind::If(as_branches(context, choice, &mut above));
        }
        has_changed |= is_computed || !above.is_empty();
        if !above.is_empty() {
            above.push(Statement::new(
                std::mem::replace(&mut statement.kind, StatementKind::Pass),
                statement.span,
            ));
            statement.kind = StatementKind::Scope(List::expanded(above));
        }
    }
    has_changed
}

/// The cases of a `switch` have one scope, and the arms of a `match` one each.
fn shared_variables(context: &Context, choice: &mut Match) -> Vec<Statement> {
    let mut declarations = Vec::new();
    let mut arms = choice.arms.items.as_mut_slice();
    while let [arm, later @ ..] = arms {
        let is_unbraced = !arm.body.expanded;
        for statement in arm.body.items.iter_mut().filter(|_| is_unbraced) {
            let StatementKind::Variable(variable) = &mut statement.kind else { continue };
            let is_use = |part: &Expression| {
                part.as_name() == Some(&variable.name)
                    && !matches!(context.facts.symbol(part), Symbol::Local(local) if local.number() > variable.id.number())
            };
            if later.iter().any(|other| each::any(&other.body, is_use)) {
                let target = Expression::name(variable.name.clone(), variable.span);
                declarations.push(build::declare(
                    &variable.name,
                    variable.declared.take(),
                    None,
                    variable.span,
                ));
                statement.kind = variable
                    .value
                    .take()
                    .map_or(StatementKind::Pass, |value| build::assign(target, None, value).kind);
            }
        }
        arms = later;
    }
    declarations
}

fn as_branches(context: &Context, choice: &mut Match, above: &mut Vec<Statement>) -> Vec<Branch> {
    let (mut subject, facts) = (std::mem::take(&mut choice.subject), context.facts);
    let is_true = matches!(subject.kind, ExpressionKind::Bool(true));
    if !is_true && !matches!(facts.symbol(&subject), Symbol::Local(_)) {
        let (name, span) = (context.fresh_name("subject"), subject.span);
        above.push(build::declare(
            &name,
            None,
            Some(std::mem::replace(&mut subject, Expression::name(name.clone(), span))),
            span,
        ));
    }
    let test = |pattern| match pattern {
        Pattern::Value(label) if is_true && *facts.ty(&label) == Ty::BOOL => Some(label),
        Pattern::Value(label) => Some(build::binary(
            Expression { span: label.span, ..subject.clone() },
            BinaryOperator::Equal,
            label,
        )),
        _ => None,
    };
    let branch = |Arm { patterns, body, span, trivia, .. }| {
        let condition = build::joined(BinaryOperator::Or, patterns.into_iter().filter_map(test));
        Branch { condition, body: List { expanded: true, ..body }, span, trivia }
    };
    let mut branches: Vec<_> =
        std::mem::take(&mut choice.arms.items).into_iter().map(branch).collect();
    // An `if` has room for comments only inside it.
    if let Some(Branch { trivia, body, .. }) = branches.first_mut() {
        let above =
            body.items.first_mut().map_or(&mut body.closing, |first| &mut first.trivia.leading);
        above.splice(..0, trivia.take_comments());
    }
    branches
        .last_mut()
        .into_iter()
        .for_each(|last| last.body.closing.append(&mut choice.arms.closing));
    branches
}

/// The comments which say that their author expects one case to run on into the next.
fn falling_through(choice: &Match) -> impl Iterator<Item = &Comment> {
    let between =
        choice.arms.items.iter().flat_map(|arm| arm.trivia.leading.iter().chain(&arm.body.closing));
    between.filter(|comment| {
        let text = comment.text.to_lowercase().replace([' ', '-'], "");
        text.contains("fallthrough") || text.contains("fallsthrough")
    })
}

/// In the modern dialect a case without a `break` would seem to run on.
pub fn raise(context: &Context, module: &mut Module) {
    if context.program.settings.is_modern {
        walk::statements(module, |statement| {
            if let StatementKind::Match(choice) = &mut statement.kind {
                choice.has_breaks = true;
            }
        });
    }
}

/// Returns whether any spelling has changed.
pub fn protect(context: &Context, member: &mut Member) -> bool {
    let mut has_changed = false;
    walk::statements(member, |statement| {
        let StatementKind::Match(choice) = &mut statement.kind else { return };
        if choice.is_helper {
            return;
        }
        let is_plain = choice.arms.items.split_last().is_some_and(|(last, others)| {
            (last.is_plain() || last.is_default()) && others.iter().all(Arm::is_plain)
        });
        let subject = context.facts.ty(&choice.subject);
        let is_refused = |pattern: &Pattern| matches!(pattern, Pattern::Value(label) if !context.program.are_comparable(subject, context.facts.ty(label)));
        let is_mistyped = context.facts.is_settled(&choice.subject)
            || choice.arms.items.iter().flat_map(|arm| &arm.patterns).any(is_refused)
            || has_float_subject(context, choice);
        let may_assert = context.program.settings.is_modern
            && !matches!(choice.subject.kind, ExpressionKind::Assertion { target: Some(_), .. });
        choice.is_helper = !is_plain
            || is_mistyped && !may_assert
            || has_computed_label(context, choice)
            || falling_through(choice).next().is_some();
        if is_mistyped && !choice.is_helper {
            let widened = labels_type(context, choice);
            build::assert_type(&mut choice.subject, widened);
        }
        has_changed |= choice.is_helper || is_mistyped;
    });
    has_changed
}

/// A type for the subject under which `tsc` takes every label, and lowering adds none.
fn labels_type(context: &Context, choice: &Match) -> TypeKind {
    let subject = context.facts.ty(&choice.subject);
    let mut patterns = choice.arms.items.iter().flat_map(|arm| &arm.patterns);
    let labels_are = |test: fn(&Ty) -> bool| {
        move |pattern: &Pattern| match pattern {
            Pattern::Value(label) => test(context.facts.ty(label)),
            _ => true,
        }
    };
    if *subject == Ty::STRING && patterns.clone().all(labels_are(Ty::is_text)) {
        Type::named("String", choice.subject.span).kind
    } else if subject.is_integer() && patterns.all(labels_are(Ty::is_integer)) {
        Type::named("int", choice.subject.span).kind
    } else {
        TypeKind::Any
    }
}

pub fn lower(context: &mut Context, module: &mut Module) {
    walk::statements(module, |statement| {
        let StatementKind::Match(choice) = &mut statement.kind else { return };
        if choice.is_helper {
            return;
        }
        for comment in falling_through(choice) {
            let hint = "repeat the shared statements, or move them into a function";
            context.report(
                Code::DifferentMeaning,
                comment.span,
                "a case never falls through in GDScript",
                hint,
            );
        }
        if has_float_subject(context, choice) {
            choice
                .arms
                .items
                .iter_mut()
                .for_each(|arm| add_float_twins(context, &mut arm.patterns));
        }
    });
}

fn add_float_twins(context: &mut Context, patterns: &mut Vec<Pattern>) {
    for pattern in std::mem::take(patterns) {
        let twin = match &pattern {
            Pattern::Value(value) if context.facts.ty(value).is_integer() => {
                let twin = as_float(value);
                if twin.is_none() {
                    let hint = "switch on an `int`, or compare with `if`";
                    context.report(
                        Code::DifferentMeaning,
                        value.span,
                        "in GDScript this `int` matches no `float`",
                        hint,
                    );
                }
                twin
            }
            _ => None,
        };
        patterns.extend([Some(pattern), twin.map(Pattern::Value)].into_iter().flatten());
    }
}

fn as_float(literal: &Expression) -> Option<Expression> {
    match &literal.kind {
        ExpressionKind::Number { digits, .. } if !digits.contains(['x', 'b']) => {
            Some(Expression::new(
                ExpressionKind::Number { digits: format!("{digits}.0").into(), is_float: true },
                literal.span,
            ))
        }
        ExpressionKind::Unary { operator, operand, .. } => {
            Some(Expression::unary(*operator, as_float(operand)?, literal.span))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered;

    #[test]
    fn a_switch_on_true_is_a_chain_of_tests() {
        let source = "f(score: int) { switch (true) { case score > 9: return 2; case score > 4: return 1; default: return 0; } }";
        insta::assert_snapshot!(lowered(source), @r"
        func f(score: int):
            if score > 9:
                return 2
            elif score > 4:
                return 1
            else:
                return 0
        ");
    }
}
