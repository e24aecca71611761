//! `for … of` over a map, a set or the entries of an array.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Owner, Symbol};

use super::steadiness::{may_remove, may_replace};
use crate::{Context, walk};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Key,
    Value,
    Both,
}

pub fn lower(context: &Context, statement: &mut Statement) {
    let (facts, span) = (context.facts, statement.span);
    let StatementKind::For { variable, iterable, body } = &mut statement.kind else { return };
    let (source, part) = match (facts.builtin(iterable), &iterable.kind) {
        (Some(builtin), ExpressionKind::Call { callee, .. }) if !builtin.is_static => {
            let ExpressionKind::Member { object, .. } = &callee.kind else { return };
            match (builtin.owner, builtin.name) {
                (Owner::Array | Owner::Map, "entries") => (&**object, Part::Both),
                (Owner::Map, "values") => (&**object, Part::Value),
                (Owner::Map | Owner::Set, "keys" | "values") => (&**object, Part::Key),
                _ => return,
            }
        }
        _ => match facts.ty(iterable).library_owner() {
            Some(Owner::Map) => (&**iterable, Part::Both),
            Some(Owner::Set) => (&**iterable, Part::Key),
            _ => return,
        },
    };
    let (mut source, is_steady) = (source.clone(), !may_remove(context, body));
    let is_array = facts.ty(&source).library_owner() == Some(Owner::Array);
    if is_steady && part == Part::Key {
        **iterable = source;
        return;
    }
    let calls = |names: &[&str]| {
        each::any(
            &*body,
            |part| matches!(&part.kind, ExpressionKind::Member { name, .. } if names.contains(&name.as_str())),
        )
    };
    let may_resize = is_array && (!is_steady || calls(&["push", "append"]));
    // A copy of the entries will do.
    if is_steady && part == Part::Value && !calls(&["set"]) {
        return;
    }
    let name = |name: &Name| Expression::name(name.clone(), span);
    let mut above = Vec::new();
    let (mut variable, mut body) = ((**variable).clone(), std::mem::take(body));
    body.expanded = true;
    let mut store = |wanted, value| {
        let fresh = context.fresh_name(wanted);
        above.push(build::declare(&fresh, None, Some(value), span));
        name(&fresh)
    };
    let repeat = if may_resize {
        // Godot's own loop follows the array's length.
        let index = store("index", Expression::integer(-1, span));
        let element = Variable::new(context.fresh_name("element"), span);
        bind(context, &mut variable, &mut body, part, [index.clone(), build::reference(&element)]);
        let one = Expression::integer(1, span);
        body.items.insert(0, build::assign(index, Some(BinaryOperator::Add), one));
        StatementKind::For { variable: Box::new(element), iterable: Box::new(source), body }
    } else if is_steady {
        if may_replace(&source, &body) {
            source = store("entries", source);
        }
        let key = (part == Part::Both).then(|| own_key(context, &variable, &mut body)).flatten();
        let key = key.unwrap_or_else(|| {
            Variable::new(context.fresh_name(if is_array { "index" } else { "key" }), span)
        });
        let value = source.clone().index(build::reference(&key));
        bind(context, &mut variable, &mut body, part, [build::reference(&key), value]);
        let iterable = if is_array { build::method(source, "size", Vec::new()) } else { source };
        StatementKind::For { variable: Box::new(key), iterable: Box::new(iterable), body }
    } else {
        let walk = store("walk", build::call("_ts_walk", vec![source], span));
        bind(
            context,
            &mut variable,
            &mut body,
            part,
            ["key", "value"].map(|half| walk.clone().member(half)),
        );
        StatementKind::While {
            condition: Box::new(build::call("_ts_step", vec![walk], span)),
            body,
        }
    };
    statement.kind = if above.is_empty() {
        repeat
    } else {
        above.push(Statement::new(repeat, span));
        StatementKind::Scope(List::expanded(above))
    };
}

/// Which half of the loop's entry a statement declares a variable for.
fn half(context: &Context, entry: &Variable, statement: &Statement) -> Option<usize> {
    let StatementKind::Variable(variable) = &statement.kind else { return None };
    let ExpressionKind::Index { object, index } = &variable.value.as_ref()?.unasserted().kind
    else {
        return None;
    };
    let position = usize::try_from(index.as_integer()?).ok().filter(|position| *position < 2);
    position.filter(|_| context.facts.symbol(object) == Symbol::Local(entry.id))
}

/// Takes the variable that the body gives the key, if it can be the loop's own.
fn own_key(context: &Context, entry: &Variable, body: &mut Block) -> Option<Variable> {
    body.items
        .first()
        .filter(|first| half(context, entry, first) == Some(0) && !first.trivia.has_comments())?;
    let StatementKind::Variable(key) = body.items.remove(0).kind else { return None };
    Some(Variable { value: None, is_inferred: false, ..*key })
}

/// Gives the loop's variable its value. An entry that is only taken apart is never made.
fn bind(
    context: &Context,
    variable: &mut Variable,
    body: &mut Block,
    part: Part,
    halves: [Expression; 2],
) {
    let span = variable.span;
    let [key, value] = halves.clone();
    variable.value = Some(match part {
        Part::Key => key,
        Part::Value => value,
        Part::Both => {
            for statement in &mut body.items {
                let Some(position) = half(context, variable, statement) else { break };
                walk::variables(statement, |declared| {
                    // A name is known by its id, and any other value has its type by it.
                    let read =
                        declared.value.as_ref().filter(|_| halves[position].as_name().is_none());
                    let id = read.unwrap_or(&halves[position]).id;
                    declared.value = Some(Expression { id, ..halves[position].clone() });
                    declared.declared.get_or_insert(Type::new(TypeKind::Any, span));
                });
            }
            if !each::any(body, |used| context.facts.symbol(used) == Symbol::Local(variable.id)) {
                return;
            }
            Expression::new(ExpressionKind::Array(vec![key, value].into()), span)
        }
    });
    body.items.insert(0, Statement::new(StatementKind::Variable(Box::new(variable.clone())), span));
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered_in_modern;

    #[test]
    fn a_map_is_walked_only_if_the_body_may_delete() {
        let source = "f(stock: Map<string, int>) { for (const [item, count] of stock) print(item, count); for (const [item] of stock) stock.delete(item); }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f(stock: Dictionary):
            for item in stock:
                var count = stock[item]
                print(item, count)
            var walk = _ts_walk(stock)
            while _ts_step(walk):
                var item = walk.key
                stock.erase(item)
        ");
    }
}
