//! `for`, as a `while`. The counter moves at the top of the body, so `continue` needs no change.

use gdts_core_ir::BinaryOperator::{Add, And, Greater, Less, Or};
use gdts_core_ir::*;
use gdts_rewrite::hoist;
use gdts_sema::{Facts, Ty};

use super::{Pass, constants, spelling};
use gdts_rewrite::build::{self, assign, binary, call, declare};

const SUPPORT: &str = include_str!("support.gd");
const ADVANCE: &str = "_advance";

/// The statements above the loop, its condition, the item, and the step after that is read.
struct Walk {
    setup: Vec<Statement>,
    condition: Expression,
    item: Expression,
    step: Option<Statement>,
}

pub fn unroll(
    pass: &mut Pass,
    facts: &Facts,
    mut statement: Statement,
    block: &mut Vec<Statement>,
) {
    let StatementKind::For { variable, iterable, mut body } =
        std::mem::replace(&mut statement.kind, StatementKind::Pass)
    else {
        return;
    };
    let (fact, span) = (facts.get(variable.id), statement.span);
    let written = |ty: &Ty| spelling::written(pass.program, fact.place.class, ty, span);
    let (ty, declared) =
        (facts.ty(&iterable).clone(), variable.declared.or_else(|| written(&fact.ty)));
    let Walk { mut setup, condition, item, step } = match (iterable.arguments_of("range"), &ty) {
        (Some(bounds @ ([_] | [_, _] | [_, _, _])), _) => {
            counting(pass, &variable.name, bounds, span)
        }
        (_, _) if ty.is_integer() => counting(pass, &variable.name, &[*iterable], span),
        (_, Ty::Array(_) | Ty::Value("String")) => indexing(pass, *iterable, written(&ty), &ty),
        (_, Ty::Value(name)) if name.starts_with("Packed") => {
            indexing(pass, *iterable, written(&ty), &ty)
        }
        _ => advancing(pass, *iterable),
    };
    body.items.splice(
        ..0,
        [declare(&variable.name, declared, Some(item), variable.span)].into_iter().chain(step),
    );
    body.expanded = true;
    setup.push(Statement::new(StatementKind::While { condition: Box::new(condition), body }, span));
    hoist::replace(statement, setup, block);
}

fn counting(pass: &mut Pass, name: &str, bounds: &[Expression], span: Span) -> Walk {
    let (mut setup, integer) = (Vec::new(), |value| Expression::integer(value, span));
    let mut store = |role: &str, value: Expression| {
        if role != "next" && constants::integer(&value).is_some() {
            return value;
        }
        let stored = pass.names.fresh(&format!("{role}_{}", name.trim_start_matches('_')));
        setup.push(declare(&stored, Some(Type::named("int", span)), Some(value), span));
        Expression::name(stored, span)
    };
    let (start, rest) = if let [start, rest @ ..] = bounds
        && !rest.is_empty()
    {
        (start.clone(), rest)
    } else {
        (integer(0), bounds)
    };
    let (next, end) = (store("next", start), store("end", rest[0].clone()));
    let step = store("step", rest.get(1).cloned().unwrap_or_else(|| integer(1)));
    let toward = |order| binary(next.clone(), order, end.clone());
    let if_step = |sign, order| binary(binary(step.clone(), sign, integer(0)), And, toward(order));
    let condition = match constants::integer(&step) {
        Some(step) if step != 0 => toward(if step > 0 { Less } else { Greater }),
        _ => binary(if_step(Greater, Less), Or, if_step(Less, Greater)),
    };
    Walk { setup, condition, item: next.clone(), step: Some(assign(next, Some(Add), step)) }
}

/// As in Godot, the size is read again in each round.
fn indexing(pass: &mut Pass, iterable: Expression, declared: Option<Type>, ty: &Ty) -> Walk {
    let span = iterable.span;
    let names = ["items", "index"].map(|name| pass.names.fresh(name));
    let [items, index] = names.clone().map(|name| Expression::name(name, span));
    let size =
        build::method(items.clone(), if *ty == Ty::STRING { "length" } else { "size" }, Vec::new());
    Walk {
        setup: vec![
            declare(&names[0], declared, Some(iterable), span),
            declare(
                &names[1],
                Some(Type::named("int", span)),
                Some(Expression::integer(0, span)),
                span,
            ),
        ],
        condition: binary(index.clone(), Less, size),
        item: items.index(index.clone()),
        step: Some(assign(index, Some(Add), Expression::integer(1, span))),
    }
}

fn advancing(pass: &mut Pass, iterable: Expression) -> Walk {
    let span = iterable.span;
    let names = ["items", "state"].map(|name| pass.names.fresh(name));
    let [items, state] = names.clone().map(|name| Expression::name(name, span));
    Walk {
        setup: vec![
            declare(&names[0], None, Some(iterable), span),
            declare(
                &names[1],
                Some(Type::named("Array", span)),
                Some(call("Array", Vec::new(), span)),
                span,
            ),
        ],
        condition: call(&support_name(pass), vec![items, state.clone()], span),
        item: state.index(Expression::integer(0, span)),
        step: None,
    }
}

/// No class of the project has a member of this name.
fn support_name(pass: &Pass) -> String {
    let mut name = ADVANCE.to_owned();
    while !pass.program.classes_declaring(&name).is_empty() {
        name.push('_');
    }
    name
}

/// Gives the function to each class that calls it.
pub fn add_support(pass: &Pass, module: &mut Module) {
    let name = support_name(pass);
    walk::every_class(module, |class| {
        let calls = |member: &&Member| {
            !matches!(member.kind, MemberKind::Class(_))
                && each::any(*member, |part| part.arguments_of(&name).is_some())
        };
        let Some(user) = class.members.items.iter().find(calls).map(|user| user.span) else {
            return;
        };
        for mut member in gdts_gd_front::parse(SUPPORT)
            .into_iter()
            .flat_map(|support| support.class.members.items)
        {
            // Its own places are in no file of the user's.
            walk::expressions(&mut member, |part| part.span = user);
            walk::statements(&mut member, |statement| {
                statement.span = user;
                if let StatementKind::If(branches) = &mut statement.kind {
                    branches.iter_mut().for_each(|branch| branch.span = user);
                }
            });
            if let MemberKind::Function(function) = &mut member.kind {
                (function.name, function.span) = (Some(name.as_str().into()), user);
                function.parameters.items.iter_mut().for_each(|parameter| parameter.span = user);
            }
            class.members.items.push(member);
        }
    });
}
