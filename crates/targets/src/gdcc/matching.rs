//! `match`, as `if` and `elif`. A pattern matches only a value of its own type, but a `String` and
//! a `StringName` count as one.

use gdts_core_ir::BinaryOperator::{And, Equal, GreaterOrEqual, Or};
use gdts_core_ir::*;
use gdts_rewrite::hoist;
use gdts_sema::{Facts, Symbol, Ty};

use super::{Pass, spelling};
use gdts_rewrite::build::{self, binary, call, has_type, joined, method};

struct Tests<'t, 'c, 'p, 'a> {
    pass: &'t Pass<'c, 'p, 'a>,
    facts: &'t Facts,
    /// Each binding of the arm, and the part of the subject that it stands for.
    bindings: Vec<(Variable, Expression)>,
}

pub fn unfold(
    pass: &mut Pass,
    facts: &Facts,
    mut statement: Statement,
    block: &mut Vec<Statement>,
) {
    let StatementKind::Match(choice) = std::mem::replace(&mut statement.kind, StatementKind::Pass)
    else {
        return;
    };
    let Match { mut subject, arms, .. } = *choice;
    let (span, place) = (statement.span, facts.place(&subject));
    let is_alike = |pattern: &Pattern| match pattern {
        Pattern::Value(value) => is_same_kind(facts.ty(&subject), facts.ty(value)),
        _ => matches!(pattern, Pattern::Wildcard | Pattern::Binding(_)),
    };
    // Godot refuses `==` on two types that it knows to differ, so such a subject loses its type.
    let is_known = arms.items.iter().flat_map(|arm| &arm.patterns).all(is_alike);
    let ty = if is_known { facts.ty(&subject).clone() } else { Ty::Variant };
    let mut statements = Vec::new();
    if !(matches!(facts.symbol(&subject), Symbol::Local(_))
        && (is_known || facts.ty(&subject).is_dynamic()))
    {
        let name = pass.names.fresh("subject");
        let declared = spelling::written(pass.program, place.class, &ty, span);
        statements.push(build::declare(
            &name,
            declared,
            Some(std::mem::replace(&mut subject, Expression::name(name.clone(), span))),
            span,
        ));
    }

    let mut branches: Vec<Branch> = Vec::new();
    for Arm { patterns, mut guard, mut body, annotations, span, trivia } in arms.items {
        let mut tests = Tests { pass, facts, bindings: Vec::new() };
        let alternatives: Option<Vec<_>> =
            patterns.iter().map(|pattern| tests.of(pattern, &subject, &ty)).collect();
        for (binding, part) in tests.bindings.into_iter().rev() {
            if let Some(guard) = &mut guard {
                walk::expressions(guard, |name| {
                    if facts.symbol(name) == Symbol::Local(binding.id) {
                        name.kind = part.kind.clone();
                    }
                });
            }
            body.items.insert(0, build::declare(&binding.name, None, Some(part), binding.span));
        }
        body.items
            .iter_mut()
            .take(1)
            .for_each(|first| first.annotations.extend_from_slice(&annotations));
        let condition =
            joined(And, alternatives.and_then(|tests| joined(Or, tests)).into_iter().chain(guard));
        let is_last = condition.is_none();
        let condition = condition.or_else(|| branches.is_empty().then(|| build::flag(true, span)));
        branches.push(Branch { condition, body: List { expanded: true, ..body }, span, trivia });
        if is_last {
            break;
        }
    }
    statement.trivia.leading.extend(
        arms.opening
            .map(|comment| *comment)
            .into_iter()
            .chain(branches.iter_mut().take(1).flat_map(|first| first.trivia.take_comments())),
    );
    match branches.last_mut() {
        Some(last) => last.body.closing.extend(arms.closing),
        None => statement.trivia.leading.extend(arms.closing),
    }
    if let [only] = branches.as_slice()
        && only
            .condition
            .as_ref()
            .is_some_and(|test| matches!(test.kind, ExpressionKind::Bool(true)))
    {
        // Godot counts a path as returning only if the `if` has an `else`.
        let body = only.body.clone();
        let returns =
            body.any_statement(true, &|inner| matches!(inner.kind, StatementKind::Return(Some(_))));
        branches.extend(returns.then(|| Branch { body, ..build::branch(None, Vec::new(), span) }));
    }
    statements
        .extend((!branches.is_empty()).then(|| Statement::new(StatementKind::If(branches), span)));
    hoist::replace(statement, statements, block);
}

fn is_same_kind(one: &Ty, other: &Ty) -> bool {
    one.built_in_name().is_some_and(|name| Some(name) == other.built_in_name())
        || one.is_text() && other.is_text()
}

fn is_text(value: &Expression) -> Expression {
    binary(has_type(value.clone(), "TYPE_STRING"), Or, has_type(value.clone(), "TYPE_STRING_NAME"))
}

impl Tests<'_, '_, '_, '_> {
    /// `None` for a pattern that always matches.
    fn of(&mut self, pattern: &Pattern, subject: &Expression, ty: &Ty) -> Option<Expression> {
        let span = subject.span;
        let container = |constant, count: usize, is_open| {
            let size = method(subject.clone(), "size", Vec::new());
            vec![
                has_type(subject.clone(), constant),
                binary(
                    size,
                    if is_open { GreaterOrEqual } else { Equal },
                    Expression::integer(count as i64, span),
                ),
            ]
        };
        let tests = match pattern {
            Pattern::Wildcard => Vec::new(),
            Pattern::Binding(binding) => {
                self.bindings.push(((**binding).clone(), subject.clone()));
                Vec::new()
            }
            Pattern::Value(value) => self.value(value, subject, ty),
            Pattern::Array { items, is_open } => {
                let mut tests = container("TYPE_ARRAY", items.len(), *is_open);
                for (position, item) in items.iter().enumerate() {
                    tests.extend(self.of(
                        item,
                        &subject.clone().index(Expression::integer(position as i64, span)),
                        &Ty::Variant,
                    ));
                }
                tests
            }
            Pattern::Dictionary { entries, is_open } => {
                let mut tests = container("TYPE_DICTIONARY", entries.len(), *is_open);
                for (key, value) in entries {
                    tests.push(method(subject.clone(), "has", vec![key.clone()]));
                    tests.extend(self.of(value, &subject.clone().index(key.clone()), &Ty::Variant));
                }
                tests
            }
        };
        joined(And, tests)
    }

    fn value(&self, value: &Expression, subject: &Expression, ty: &Ty) -> Vec<Expression> {
        let (own, span) = (self.facts.ty(value), value.span);
        let equal = binary(subject.clone(), Equal, value.clone());
        let same_type = match spelling::type_constant(self.pass.program, own) {
            _ if is_same_kind(ty, own) => return vec![equal],
            Some(constant) if *own == Ty::Null => {
                return vec![has_type(subject.clone(), &constant)];
            }
            _ if own.is_text() => is_text(subject),
            Some(constant) => has_type(subject.clone(), &constant),
            None => {
                let [left, right] =
                    [subject, value].map(|side| call("typeof", vec![side.clone()], span));
                binary(
                    binary(left, Equal, right),
                    Or,
                    binary(is_text(subject), And, is_text(value)),
                )
            }
        };
        vec![same_type, equal]
    }
}
