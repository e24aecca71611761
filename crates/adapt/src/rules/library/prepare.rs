//! What a call into the library needs while the tree is still TypeScript.

use gdts_core_ir::*;
use gdts_rewrite::{build, effects};
use gdts_sema::{Owner, Symbol, Takes, Ty};

use super::steadiness::Unshared;
use crate::{Context, spelling, walk};

/// Returns whether it has changed the member.
pub fn rewrite(context: &Context, member: &mut Member) -> bool {
    let (facts, mut has_changed) = (context.facts, false);
    if !context.program.settings.is_modern {
        return false;
    }
    if each::any(member, |part| {
        facts.builtin(part).is_some_and(|builtin| builtin.name == "forEach")
    }) {
        let unshared = Unshared::of(context, member);
        walk::statements(member, |statement| {
            has_changed |= as_loop(context, &unshared, statement).is_some()
        });
    }
    walk::expressions(member, |call| {
        // The element type of `new Array(3)` may come from a place that it will no longer stand in.
        if facts
            .builtin(call)
            .is_some_and(|builtin| (builtin.owner, builtin.name) == (Owner::Array, "new"))
            && let Some(written) = spelling::spell(context, facts.ty(call))
                .filter(|_| facts.ty(call).has_element_type())
        {
            has_changed = true;
            return build::assert_type(call, written.kind);
        }
        let ExpressionKind::Call { callee, arguments } = &mut call.kind else { return };
        let symbol = facts.symbol(callee);
        arguments
            .items
            .iter_mut()
            .for_each(|argument| has_changed |= as_lambda(context, symbol, argument));
        if matches!(symbol, Symbol::EngineClass(class) if class.name == "Array")
            && matches!(arguments.items.as_slice(), [length] if facts.ty(length).is_numeric())
        {
            callee.wrap(|class| class.member("new"));
            has_changed = true;
        }
        let ExpressionKind::Member { object, name, .. } = &mut callee.kind else { return };
        match symbol {
            Symbol::Library(builtin)
                if builtin.owner == Owner::Math || builtin.name == "toFixed" =>
            {
                for part in arguments.items.iter_mut().chain([&mut **object]) {
                    has_changed |= keep_fractions(context, part);
                }
            }
            // Godot may not know that the argument is a function.
            Symbol::Library(_) if name == "find" => (*name, has_changed) = ("$find".into(), true),
            Symbol::Unresolved
                if facts.ty(object).is_packed() && !effects::changes_container(name) =>
            {
                let array = Ty::array(context.program.element(facts.ty(object)));
                if context.program.access(&array, name, true).0 != Symbol::Unresolved {
                    object.wrap(|packed| {
                        build::method(Expression::name("Array", packed.span), "from", vec![packed])
                    });
                    has_changed = true;
                }
            }
            _ => {}
        }
    });
    has_changed
}

/// No GDScript has been migrated to `Math.floor(a / b)`, so the division is TypeScript's.
fn keep_fractions(context: &Context, value: &mut Expression) -> bool {
    let facts = context.facts;
    match &mut value.kind {
        ExpressionKind::Binary { operator, left, right, spelling: Spelling::Operator }
            if !operator.yields_bool() && operator.helper().is_some() =>
        {
            let has_changed = keep_fractions(context, left) | keep_fractions(context, right);
            let may_be_whole =
                |part: &Expression| facts.ty(part).is_integer() || *facts.ty(part) == Ty::Variant;
            let truncates =
                *operator == BinaryOperator::Divide && may_be_whole(left) && may_be_whole(right);
            if truncates {
                build::pass_to("float", left);
            }
            has_changed || truncates
        }
        ExpressionKind::Unary { operand, .. } => keep_fractions(context, operand),
        _ => false,
    }
}

fn lambda(parameters: Vec<Name>, result: Expression) -> Expression {
    let span = result.span;
    let parameters: Vec<_> =
        parameters.into_iter().map(|name| build::parameter(Variable::new(name, span))).collect();
    let function = Function {
        name: None,
        parameters: parameters.into(),
        returns: None,
        body: Some(vec![Statement::new(StatementKind::Return(Some(result)), span)].into()),
        is_static: false,
        type_parameters: Vec::new(),
        is_async: false,
        captures_by_value: false,
        span,
    };
    Expression::new(ExpressionKind::Lambda(Box::new(function)), span)
}

/// Whether an argument is a function that GDScript has no value for, such as `Number` or `Math.abs`.
pub fn is_passed_function(context: &Context, callee: Symbol, argument: &Expression) -> bool {
    let visits = match callee {
        Symbol::Library(builtin) => {
            builtin.takes.is_some_and(|takes| takes.contains(&Takes::Visitor))
        }
        Symbol::Engine(owner, method) => {
            owner.name == "Array" && matches!(method.name, "map" | "filter" | "any" | "all")
        }
        _ => false,
    };
    visits
        && match context.facts.symbol(argument) {
            Symbol::Library(builtin) => {
                builtin.is_static && builtin.takes.is_some() && builtin.name != "parseInt"
            }
            Symbol::EngineClass(class) => matches!(class.name, "String" | "int" | "float" | "bool"),
            Symbol::Global(function) => {
                function.is_variadic() && matches!(callee, Symbol::Library(_))
            }
            _ => false,
        }
}

fn as_lambda(context: &Context, callee: Symbol, argument: &mut Expression) -> bool {
    let is_passed = is_passed_function(context, callee, argument);
    if is_passed {
        let (name, span) = (context.fresh_name("value"), argument.span);
        let function = match argument.as_name() {
            Some(own) if own == "String" => Expression::name("str", span),
            _ => Expression::new(std::mem::take(&mut argument.kind), span),
        };
        argument.kind =
            lambda(vec![name.clone()], function.call(vec![Expression::name(name, span)])).kind;
    }
    is_passed
}

/// `values.forEach((value) => …)` as a statement, where nothing in it can change the length.
fn as_loop(context: &Context, unshared: &Unshared, statement: &mut Statement) -> Option<()> {
    let facts = context.facts;
    let StatementKind::Expression(call) = &mut statement.kind else { return None };
    facts.builtin(call).filter(|builtin| builtin.name == "forEach")?;
    let ExpressionKind::Call { callee, arguments } = &mut call.kind else { return None };
    let has_comments = arguments.has_comments();
    let (
        ExpressionKind::Member { object, line_break: None, .. },
        [Expression { kind: ExpressionKind::Lambda(visit), .. }],
    ) = (&mut callee.kind, arguments.items.as_mut_slice())
    else {
        return None;
    };
    let ([parameter], Some(body)) = (visit.parameters.items.as_slice(), &mut visit.body) else {
        return None;
    };
    let owner = facts.ty(object).library_owner()?;
    let mut steps = body.clone();
    // What the function gives at its end goes nowhere.
    match steps
        .items
        .last_mut()
        .filter(|last| !last.trivia.has_comments())
        .map(|last| &mut last.kind)
    {
        Some(StatementKind::Return(Some(value))) if value.as_name().is_some() => {
            drop(steps.items.pop())
        }
        Some(
            last @ StatementKind::Return(Some(Expression {
                kind: ExpressionKind::Call { .. }, ..
            })),
        ) => {
            if let StatementKind::Return(Some(effect)) = last {
                *last = StatementKind::Expression(std::mem::take(effect));
            }
        }
        _ => {}
    }
    let is_steady = owner != Owner::Array || unshared.keeps_length(context, object, body);
    let returns =
        steps.any_statement(true, &|inner| matches!(inner.kind, StatementKind::Return(_)));
    let is_plain = !parameter.is_rest
        && parameter.variable.value.is_none()
        && !visit.is_async
        && !has_comments;
    if !is_plain || returns || !is_steady {
        return None;
    }
    let mut iterable = std::mem::take(object);
    if owner == Owner::Map {
        iterable.wrap(|map| build::method(map, "values", Vec::new()));
    }
    let variable = Box::new(parameter.variable.clone());
    statement.kind =
        StatementKind::For { variable, iterable, body: List { expanded: true, ..steps } };
    Some(())
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered_in_modern;

    #[test]
    fn a_division_for_math_keeps_its_fraction() {
        let source = "f(hp: int, most: int) { return Math.round((hp / most) * 100); }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f(hp: int, most: int):
            return floori(float(hp) / most * 100 + 0.5)
        ");
    }

    #[test]
    fn for_each_is_a_loop_unless_the_array_may_change() {
        let source =
            "f(ids: int[]) { ids.forEach((id) => print(id)); ids.forEach((id) => ids.push(id)); }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f(ids: Array[int]):
            for id in ids:
                print(id)
            _ts_array_for_each(ids, func(id): ids.append(id))
        ");
    }

    #[test]
    fn functions_that_gdscript_has_no_value_for() {
        let source = "f(texts: string[]) { return [texts.map(Number), Array(2)]; }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f(texts: Array[String]):
            return [texts.map(func(value): return _ts_number(value)), _ts_array_new([2])]
        ");
    }
}
