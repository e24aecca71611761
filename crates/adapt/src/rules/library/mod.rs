//! JavaScript's library, in the modern dialect. A call becomes Godot's own where the types say that
//! this does the same, and otherwise goes to a support function that is named after it.

mod forms;
mod loops;
mod order;
mod prepare;
mod promises;
mod reports;
mod respelling;
mod steadiness;

use gdts_core_ir::*;
use gdts_rewrite::{build, effects};
use gdts_sema::{Builtin, Gives, Owner, Symbol, Ty};
pub use prepare::rewrite;
pub use promises::tasks;
pub use reports::inspect;
pub use respelling::protect;
use rustc_hash::FxHashSet;

use crate::{Context, walk};

/// A call into the library, whose parts are GDScript's already.
struct Call<'tree> {
    builtin: &'static Builtin,
    /// `null` for a function of a global.
    receiver: &'tree mut Expression,
    arguments: &'tree mut Vec<Expression>,
    id: NodeId,
    span: Span,
    is_used: bool,
    /// It would show if Godot worked the arguments out before the receiver.
    needs_order: bool,
}

/// What a call becomes.
enum Form {
    /// Godot's method of this name, with the same receiver and arguments.
    Method(&'static str),
    /// A global or a support function, with the receiver as its first argument.
    Function(String),
    Other(Expression),
}

pub fn lower(context: &mut Context, module: &mut Module) {
    if !context.program.settings.is_modern {
        return;
    }
    walk::leaf_members(module, |member| lower_member(context, member));
}

fn lower_member(context: &mut Context, member: &mut Member) {
    let facts = context.facts;
    let is_library = |part: &Expression| {
        matches!(facts.symbol(part), Symbol::Library(_))
            || facts.ty(part).parts().iter().any(Ty::is_collection)
    };
    if !each::any(member, is_library) {
        return;
    }
    let steady = steadiness::steady_lengths(context, member);
    context.notes.steady_lengths.extend(steady);
    let ordered = order::keep(context, member);
    let unused = drop_results(context, member);
    walk::statements(member, |statement| {
        loops::lower(context, statement);
        store(context, statement, &ordered);
    });
    walk::expressions(member, |expression| {
        if let Some(builtin) = context.facts.builtin(expression) {
            let (is_used, needs_order) =
                (!unused.contains(&expression.id), ordered.contains(&expression.id));
            call(context, expression, builtin, is_used, needs_order);
        } else if let Symbol::Library(builtin) = context.facts.symbol(expression)
            && let Some(value) = forms::property(context, builtin, expression)
        {
            expression.kind = value.kind;
        }
    });
}

/// The calls whose result nothing takes. An arrow no longer returns one that its caller ignores.
fn drop_results(context: &Context, member: &mut Member) -> FxHashSet<NodeId> {
    let facts = context.facts;
    let drop_result = |lambda: &mut Function| {
        if let Some(body) = lambda.body.as_mut().filter(|body| body.inline_statement().is_some())
            && let [only] = body.items.as_mut_slice()
            && let StatementKind::Return(Some(value)) = &mut only.kind
            && facts.builtin(value).is_some()
        {
            only.kind = StatementKind::Expression(std::mem::take(value));
        }
    };
    walk::expressions(member, |expression| match &mut expression.kind {
        ExpressionKind::Lambda(lambda)
            if lambda
                .returns
                .as_ref()
                .is_some_and(|returns| facts.get(returns.id).ty == Ty::Void) =>
        {
            drop_result(lambda)
        }
        ExpressionKind::Call { callee, arguments } => {
            let ignores = match facts.symbol(callee) {
                Symbol::Library(builtin) => builtin.name == "forEach",
                Symbol::Engine(owner, _) => owner.name != "Array",
                _ => false,
            };
            for argument in arguments.items.iter_mut().filter(|_| ignores) {
                if let ExpressionKind::Lambda(lambda) = &mut argument.kind
                    && lambda.returns.is_none()
                    && each::any(&**lambda, |part| {
                        facts
                            .builtin(part)
                            .is_some_and(|builtin| effects::changes_container(builtin.name))
                    })
                {
                    drop_result(lambda);
                }
            }
        }
        _ => {}
    });
    super::void_operands::lower(context, member);
    let mut unused = FxHashSet::default();
    each::statements(member, |statement| {
        if let StatementKind::Expression(effect) = &statement.kind {
            let mut waiting = vec![effect];
            while let Some(outcome) = waiting.pop().map(Expression::unasserted) {
                match &outcome.kind {
                    ExpressionKind::Conditional { then, otherwise, .. } => {
                        waiting.extend([&**then, otherwise])
                    }
                    ExpressionKind::Binary { right, .. } if outcome.is_logical() => {
                        waiting.push(right)
                    }
                    _ => unused.extend([outcome.id]),
                }
            }
        }
    });
    unused
}

/// Godot works the value of an assignment out before its key.
fn may_swap(context: &Context, arguments: &[Expression]) -> bool {
    let Context { program, facts, .. } = *context;
    let [key, value] = arguments else { return true };
    [(key, value), (value, key)].into_iter().all(|(one, other)| {
        !effects::has_effects(program, facts, one) || effects::is_fixed(program, facts, other)
    })
}

/// `map.set(key, value)` as a statement is an assignment, and an assignment to `length` a call.
fn store(context: &mut Context, statement: &mut Statement, ordered: &FxHashSet<NodeId>) {
    let (facts, span) = (context.facts, statement.span);
    match &mut statement.kind {
        StatementKind::Expression(effect) if !ordered.contains(&effect.id) => {
            if facts.builtin(effect).is_some_and(|builtin| matches!(builtin.name, "set" | "add"))
                && let ExpressionKind::Call { callee, arguments } = &mut effect.kind
                && let ExpressionKind::Member { object, line_break: None, .. } = &mut callee.kind
                && effects::is_repeatable(object)
                && !arguments.has_comments()
                && may_swap(context, &arguments.items)
                && arguments.items.first().is_some_and(|key| forms::is_plain_key(context, key))
                && !arguments.items.iter().any(|part| spread(part).is_some())
            {
                let key = arguments.items.remove(0);
                let value = arguments.items.pop().unwrap_or_else(|| build::flag(true, span));
                statement.kind =
                    build::assign(std::mem::take(&mut **object).index(key), None, value).kind;
            }
        }
        StatementKind::Assign { target, operator, value } => {
            let Symbol::Library(builtin) = facts.symbol(target) else { return };
            let length = (**target).clone();
            match &mut target.kind {
                ExpressionKind::Member { object, .. }
                    if builtin.name == "length"
                        && builtin.owner == Owner::Array
                        && (operator.is_none() || effects::is_repeatable(object)) =>
                {
                    let mut size = std::mem::take(&mut **value);
                    if let Some(operator) = *operator {
                        size = build::binary(length, operator, size);
                    }
                    let resized =
                        build::method(std::mem::take(&mut **object), "resize", vec![size]);
                    statement.kind = StatementKind::Expression(resized);
                }
                _ => context.report(
                    Code::Unsupported,
                    target.span,
                    format!("cannot assign to `{}` here", builtin.name),
                    "only the `length` of an array that a variable holds takes a value",
                ),
            }
        }
        _ => {}
    }
}

fn call(
    context: &mut Context,
    call: &mut Expression,
    builtin: &'static Builtin,
    is_used: bool,
    needs_order: bool,
) {
    let (id, span) = (call.id, call.span);
    let ExpressionKind::Call { callee, arguments } = &mut call.kind else { return };
    let mut nothing = build::null(span);
    let receiver = match &mut callee.kind {
        ExpressionKind::Member { object, .. } if !builtin.is_static => object,
        _ => &mut nothing,
    };
    let mut parts =
        Call { builtin, receiver, arguments: &mut arguments.items, id, span, is_used, needs_order };
    let form = forms::simple(context, &mut parts).unwrap_or_else(|| supported(context, &mut parts));
    match (form, &mut callee.kind) {
        (Form::Method(godots), ExpressionKind::Member { name, .. }) => *name = godots.into(),
        (form, _) => {
            let mut receiver = None;
            if let ExpressionKind::Member { object, line_break, .. } = &mut callee.kind {
                call.trivia
                    .leading
                    .extend(line_break.take().into_iter().flat_map(|gap| gap.leading));
                receiver = (!builtin.is_static)
                    .then(|| Expression { parenthesized: false, ..std::mem::take(object) });
            }
            match form {
                Form::Other(value) => call.kind = value.kind,
                Form::Function(name) => {
                    **callee = Expression::name(name, span);
                    arguments.items.splice(..0, receiver);
                }
                Form::Method(_) => {}
            }
            return;
        }
    }
    callee.id = NodeId::NONE;
}

/// `_ts_array_index_of` for an array's `indexOf`.
fn support_name(builtin: &Builtin) -> String {
    let mut name = match (builtin.owner, builtin.name) {
        (Owner::Global, _) | (_, "parseInt" | "parseFloat") => "_ts".to_owned(),
        (owner, _) => format!("_ts_{owner:?}").to_lowercase(),
    };
    for (position, letter) in builtin.name.replace("NaN", "Nan").char_indices() {
        name.extend((position == 0 || letter.is_uppercase()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}

/// The call of the support function. It takes any number of values as one array.
fn supported(context: &mut Context, call: &mut Call) -> Form {
    let Call { builtin, span, .. } = *call;
    if context.program.api.minor_version() < 3
        && call
            .arguments
            .iter()
            .any(|argument| context.facts.ty(argument).built_in_name() == Some("Callable"))
    {
        let message = format!("this use of `{}` needs Godot 4.3", builtin.name);
        context.report(Code::NewerGodot, span, message, "write a `for` loop");
    }
    let rest = if builtin.name.starts_with("reduce") { Some(1) } else { builtin.rest() };
    if let Some(rest) =
        rest.filter(|rest| call.arguments.len() > *rest || *rest == 0 || builtin.name == "assign")
    {
        let values = call.arguments.split_off(rest.min(call.arguments.len()));
        call.arguments.push(packed(context, values, span));
    }
    if let Some(stray) = call.arguments.iter().find(|argument| spread(argument).is_some()) {
        let message = format!("`{}` takes no spread here", builtin.name);
        context.report(Code::Unsupported, stray.span, message, "pass the values one by one");
    }
    if let Some(source) = call.arguments.first_mut().filter(|_| {
        builtin.is_static
            && builtin.gives != Gives::Bool
            && matches!(
                (builtin.owner, builtin.name),
                (Owner::Map | Owner::Set, _) | (_, "from" | "fromEntries")
            )
    }) {
        as_array(context, source);
    }
    if (builtin.owner, builtin.name) == (Owner::Array, "new") {
        // A typed array takes no `null` in the place of a value.
        let element = context.program.element(&context.facts.get(call.id).ty);
        let blank = match element.built_in_name() {
            Some("String") => Some(Expression::string("", span)),
            Some("int" | "float") => Some(Expression::integer(0, span)),
            name => name.map(|name| build::call(name, Vec::new(), span)),
        };
        call.arguments.extend(blank);
    }
    if builtin.owner == Owner::Promise {
        promises::defer(context, call);
    }
    Form::Function(support_name(builtin))
}

fn spread(argument: &Expression) -> Option<&Expression> {
    argument.argument_of("$spread")
}

/// Makes a map or a set the array of what a loop finds in it.
pub fn as_array(context: &Context, value: &mut Expression) {
    match context.facts.ty(value).without_null() {
        Ty::Map(_) => build::pass_to("_ts_map_entries", value),
        Ty::Set(_) => value.wrap(|set| build::method(set, "keys", Vec::new())),
        _ => {}
    }
}

/// One array of these values, of which some may be spread.
fn packed(context: &Context, values: Vec<Expression>, span: Span) -> Expression {
    let literal =
        |items: Vec<Expression>| Expression::new(ExpressionKind::Array(items.into()), span);
    let (mut runs, mut single) = (Vec::new(), Vec::new());
    for mut value in values {
        value.trivia.starts_line = false;
        let Some(mut many) = spread(&value).cloned() else {
            single.push(value);
            continue;
        };
        runs.extend((!single.is_empty()).then(|| literal(std::mem::take(&mut single))));
        match context.facts.ty(&many) {
            Ty::Array(_) => {}
            ty if ty.is_collection() => as_array(context, &mut many),
            _ => build::pass_to("_ts_to_array", &mut many),
        }
        runs.push(many);
    }
    runs.extend((!single.is_empty()).then(|| literal(single)));
    let joined = runs.into_iter().reduce(|left, right| {
        Expression::binary(BinaryOperator::Add, left, right, Spelling::Format)
    });
    joined.unwrap_or_else(|| literal(Vec::new()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::lowered_in_modern;

    #[test]
    fn a_result_that_is_used_needs_a_support_function() {
        let source = "f(ids: int[]) { ids.push(1); ids.reverse(); ids.length -= 1; return [ids.push(2), ids.reverse()]; }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f(ids: Array[int]):
            ids.append(1)
            ids.reverse()
            ids.resize(ids.size() - 1)
            return [_ts_array_push(ids, [2]), _ts_array_reverse(ids)]
        ");
    }

    #[test]
    fn a_value_of_any_type_has_what_only_javascript_has() {
        let source = "f(data: any) { print(data.includes(1), data.map((x: int) => x).join(), data.find(1), data.length); }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f(data):
            print(_ts_sequence_includes(data, 1), _ts_array_join(data.map(func(x: int): return x)), data.find(1), data.length)
        unknown-type at `print(data.includes(1), data.map((x: int) => x).join(), data.find(1), data.length);`: cannot tell whether this `length` is that of an array or a string, which Godot spells in another way
        ");
    }

    #[test]
    fn results_fit_typed_places() {
        let source = r#"names: string[] = []; f(text: string, bags: Map<int, int[]>) { this.names = text.split(","); const counts: int[] = new Array(3); const bag: int[] = bags.get(1)!; }"#;
        insta::assert_snapshot!(lowered_in_modern(source), @r#"
        var names: Array[String] = []
        func f(text: String, bags: Dictionary):
            names = Array(Array(text.split(",")), TYPE_STRING, &"", null)
            var counts: Array[int] = Array(_ts_array_new([3], 0), TYPE_INT, &"", null)
            var bag: Array = bags.get(1)
        "#);
    }

    #[test]
    fn the_fallback_of_a_lookup_keeps_the_element_type() {
        let source =
            "f(bags: Map<int, string[]>) { const bag = bags.get(1) ?? []; return bag[0].length; }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f(bags: Dictionary):
            var value = bags.get(1)
            var bag = value if value != null else []
            return bag[0].length()
        ");
    }

    #[test]
    fn every_support_function_that_a_call_may_need_exists() {
        let inlined = "length size of toString replaceAll trim trimStart trimEnd toUpperCase toLowerCase clear isArray";
        for builtin in Builtin::all().iter().filter(|builtin| builtin.takes.is_some()) {
            let is_inlined = inlined.split(' ').any(|name| name == builtin.name)
                || match builtin.owner {
                    Owner::Console => true,
                    Owner::Math => {
                        !["min", "max", "hypot", "cbrt", "log2", "log10"].contains(&builtin.name)
                    }
                    Owner::Map | Owner::Set => ["keys", "values"].contains(&builtin.name),
                    _ => false,
                };
            let name = support_name(builtin);
            assert!(is_inlined || crate::rules::support::has_function(&name), "{name}");
        }
    }
}
