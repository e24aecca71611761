//! The calls and properties that Godot has a word of its own for.

use gdts_core_ir::BinaryOperator::*;
use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Builtin, Owner, Ty};

use super::{Call, Form, as_array, packed, spread};
use crate::Context;

/// Godot 4.4 brought `find_custom`.
const FIND_CUSTOM: u8 = 4;

fn function(name: &str) -> Option<Form> {
    Some(Form::Function(name.to_owned()))
}

fn fraction(digits: &str, span: Span) -> Expression {
    Expression::new(ExpressionKind::Number { digits: digits.into(), is_float: true }, span)
}

/// One with GDScript's meaning, which no later rule looks at.
fn operation(left: Expression, operator: BinaryOperator, right: Expression) -> Expression {
    Expression::binary(operator, left, right, Spelling::Format)
}

impl Call<'_> {
    fn take_receiver(&mut self) -> Expression {
        Expression { parenthesized: false, ..std::mem::take(self.receiver) }
    }

    fn take_first(&mut self) -> Expression {
        self.arguments.first_mut().map(std::mem::take).unwrap_or_default()
    }

    fn method(&self, name: &'static str) -> Option<Form> {
        (!self.needs_order).then_some(Form::Method(name))
    }
}

pub fn property(
    context: &Context,
    builtin: &Builtin,
    access: &mut Expression,
) -> Option<Expression> {
    let span = access.span;
    let measure =
        |object: &mut Expression, name| build::method(std::mem::take(object), name, Vec::new());
    if builtin.takes.is_some()
        || !matches!(access.kind, ExpressionKind::Name(_) | ExpressionKind::Member { .. })
        || context.facts.get(access.id).is_callee
    {
        return None;
    }
    if let (ExpressionKind::Member { object, line_break, .. }, false) =
        (&mut access.kind, builtin.is_static)
    {
        access.trivia.leading.extend(line_break.take().into_iter().flat_map(|gap| gap.leading));
        return Some(match builtin.owner {
            Owner::String => measure(object, "length"),
            Owner::Sequence => build::call("len", vec![std::mem::take(object)], span),
            _ => measure(object, "size"),
        });
    }
    let infinity = || Expression::name("INF", span);
    Some(match builtin.name {
        "Infinity" | "POSITIVE_INFINITY" => infinity(),
        "NEGATIVE_INFINITY" => Expression::unary(UnaryOperator::Negate, infinity(), span),
        "NaN" => Expression::name("NAN", span),
        "PI" => Expression::name("PI", span),
        "MAX_SAFE_INTEGER" => Expression::integer((1 << 53) - 1, span),
        "MIN_SAFE_INTEGER" => Expression::integer(1 - (1 << 53), span),
        name => {
            use std::f64::consts::*;
            let value = match name {
                "E" => E,
                "SQRT2" => SQRT_2,
                "SQRT1_2" => FRAC_1_SQRT_2,
                "LN2" => LN_2,
                "LN10" => LN_10,
                "LOG2E" => LOG2_E,
                "LOG10E" => LOG10_E,
                "EPSILON" => f64::EPSILON,
                "MAX_VALUE" => f64::MAX,
                _ => return None,
            };
            fraction(&format!("{value:?}"), span)
        }
    })
}

/// Whether a dictionary finds this key wherever a `Map` would.
pub fn is_plain_key(context: &Context, key: &Expression) -> bool {
    let may_be_fraction = |part: &Ty| {
        part.is_dynamic() && *part != Ty::Foreign || part.is_numeric() && !part.is_integer()
    };
    !context.facts.ty(key).parts().iter().any(may_be_fraction)
}

/// `None` leaves the call as it was.
pub fn simple(context: &Context, call: &mut Call) -> Option<Form> {
    let has_spread = call.arguments.iter().any(|argument| spread(argument).is_some());
    match (call.builtin.owner, call.builtin.is_static) {
        (Owner::Console, _) => console(context, call, has_spread),
        (Owner::Array, _) if call.builtin.name == "of" => {
            let values = std::mem::take(call.arguments);
            let mut array = packed(context, values, call.span);
            if has_spread {
                build::pass_to("_ts_to_array", &mut array);
            }
            Some(Form::Other(array))
        }
        (Owner::Array, false)
            if has_spread && call.builtin.name == "push" && !call.is_used && !call.needs_order =>
        {
            let values = std::mem::take(call.arguments);
            call.arguments.push(packed(context, values, call.span));
            Some(Form::Method("append_array"))
        }
        _ if has_spread => None,
        (Owner::Math, _) => math(context, call),
        (_, true) => global(context, call),
        (Owner::Array, _) => array(context, call),
        (Owner::String, _) => string(call),
        (Owner::Map | Owner::Set, _) => collection(context, call),
        (Owner::Number, _) => {
            let is_whole = context.facts.ty(call.receiver).is_integer();
            function("str").filter(|_| {
                call.builtin.name == "toString" && call.arguments.is_empty() && is_whole
            })
        }
        _ => None,
    }
}

/// Whether GDScript and JavaScript agree on which values of this type count as true.
fn tests_alike(ty: &Ty) -> bool {
    ty.parts().iter().all(|part| {
        part.is_numeric()
            || part.is_text()
            || part.is_class()
            || [Ty::BOOL, Ty::Null].contains(part)
    })
}

fn array(context: &Context, call: &mut Call) -> Option<Form> {
    let (program, facts) = (context.program, context.facts);
    let own = facts.ty(call.receiver).without_null();
    let (element, is_packed) = (program.element(&own), own.parts().iter().any(Ty::is_packed));
    let first = call.arguments.first().map_or(&Ty::Void, |first| facts.ty(first));
    // A value of any type may be an array of either kind.
    let is_array = !is_packed && !own.is_dynamic();
    let takes_one = first.signature().filter(|own| own.parameters.len() == 1 && !own.is_variadic);
    let is_test = is_array && takes_one.is_some_and(|test| tests_alike(&test.returns));
    // Godot finds no 1 among floats, compares containers by what they hold, and refuses another type.
    let finds_alike = element.is_integer() && first.is_integer()
        || element.is_text() && first.is_text()
        || element.is_class() && first.is_class() && program.inherits(first, &element)
        || element == *first
            && (element == Ty::BOOL || element.is_composite() && !element.is_packed());
    let can_search = program.api.minor_version() >= FIND_CUSTOM;
    match (call.builtin.name, call.arguments.len()) {
        ("push", 1) if !call.is_used => call.method("append"),
        ("unshift", 1) if !call.is_used && is_array => call.method("push_front"),
        ("pop", 0) if is_array => call.method("pop_back"),
        ("shift", 0) if is_array => call.method("pop_front"),
        ("includes", 1) if finds_alike => call.method("has"),
        ("indexOf", 1) if finds_alike => call.method("find"),
        ("lastIndexOf", 1) if finds_alike => call.method("rfind"),
        ("some", 1) if is_test => call.method("any"),
        ("every", 1) if is_test => call.method("all"),
        ("findIndex", 1) if is_test && can_search => call.method("find_custom"),
        ("slice", 0) => call.method("duplicate"),
        // These three are Godot's, in its order.
        (name @ ("sort" | "reverse"), 0) | (name @ "fill", 1) if !call.is_used => {
            Some(Form::Method(name))
        }
        ("join", 0 | 1)
            if (element.is_text() || element.is_integer())
                && (first.is_text() || *first == Ty::Void) =>
        {
            let separator =
                call.arguments.pop().unwrap_or_else(|| Expression::string(",", call.span));
            Some(Form::Other(build::method(separator, "join", vec![call.take_receiver()])))
        }
        _ => None,
    }
}

fn string(call: &mut Call) -> Option<Form> {
    let is_filled =
        call.arguments.first().and_then(Expression::as_string).is_some_and(|text| !text.is_empty());
    match (call.builtin.name, call.arguments.len()) {
        ("toUpperCase", _) => Some(Form::Method("to_upper")),
        ("toLowerCase", _) => Some(Form::Method("to_lower")),
        ("trim", _) => Some(Form::Method("strip_edges")),
        (side @ ("trimStart" | "trimEnd"), _) => {
            *call.arguments = [side == "trimStart", side == "trimEnd"]
                .map(|strips| build::flag(strips, call.span))
                .into();
            Some(Form::Method("strip_edges"))
        }
        ("toString", _) => function("str"),
        ("startsWith", 1) => call.method("begins_with"),
        ("endsWith", 1) => call.method("ends_with"),
        // Godot finds the empty string nowhere.
        ("includes", 1) if is_filled => call.method("contains"),
        ("indexOf", 1) if is_filled => call.method("find"),
        ("lastIndexOf", 1) if is_filled => call.method("rfind"),
        ("charCodeAt" | "codePointAt", 1) => call.method("unicode_at"),
        // Migration writes it for Godot's `replace`, so it keeps that one's order.
        ("replaceAll", _) => Some(Form::Method("replace")),
        _ => None,
    }
}

fn collection(context: &Context, call: &mut Call) -> Option<Form> {
    let is_plain = call.arguments.first().is_some_and(|key| is_plain_key(context, key));
    match (call.builtin.name, call.builtin.owner) {
        ("values", Owner::Set) => Some(Form::Method("keys")),
        (name @ ("keys" | "values" | "clear"), _) => Some(Form::Method(name)),
        (name @ ("get" | "has"), _) if is_plain => call.method(name),
        ("delete", _) if is_plain => call.method("erase"),
        _ => None,
    }
}

fn math(context: &Context, call: &mut Call) -> Option<Form> {
    let (facts, span) = (context.facts, call.span);
    let result = &facts.get(call.id).ty;
    let is_whole = call.arguments.first().is_some_and(|first| facts.ty(first).is_integer());
    let suffix = match result {
        Ty::Value("int") => "i",
        _ if *result == Ty::FLOAT || context.static_facts().get(call.id).ty == Ty::FLOAT => "f",
        _ => "",
    };
    match (call.builtin.name, call.arguments.len()) {
        ("floor", _) => function("floori"),
        ("ceil", _) => function("ceili"),
        ("trunc", _) => function("int"),
        // `roundi` takes a negative half away from zero.
        ("round", _) => {
            let raised = operation(call.take_first(), Add, fraction("0.5", span));
            Some(Form::Other(build::call("floori", vec![raised], span)))
        }
        ("sign", _) if is_whole => function("signi"),
        ("sign", _) => Some(Form::Other(build::call(
            "int",
            vec![build::call("signf", vec![call.take_first()], span)],
            span,
        ))),
        (name @ "abs", _) | (name @ ("min" | "max"), 2) => function(&format!("{name}{suffix}")),
        (name @ ("min" | "max"), 3..) => function(name),
        ("pow", 2) if result.is_integer() => {
            let exponent = call.arguments.pop()?;
            Some(Form::Other(operation(call.take_first(), Power, exponent)))
        }
        ("random", _) => function("randf"),
        ("min" | "max" | "hypot" | "cbrt" | "log2" | "log10", _) => None,
        (name, _) => function(name),
    }
}

fn global(context: &Context, call: &mut Call) -> Option<Form> {
    let span = call.span;
    let first = call.arguments.first().map_or(&Ty::Void, |first| context.facts.ty(first));
    let is_dictionary = matches!(first, Ty::Structure(own) if own.class.is_none())
        || matches!(first, Ty::Dictionary(_));
    // An interface may stand for an instance of a class, and a record for nothing but a dictionary.
    let is_record = is_dictionary && !matches!(first, Ty::Structure(own) if own.rest.is_none());
    let value = match (call.builtin.owner, call.builtin.name, call.arguments.len()) {
        (_, "isNaN", 1) if first.is_numeric() => return function("is_nan"),
        (_, "isFinite", 1) if first.is_numeric() => return function("is_finite"),
        (_, "fromCharCode" | "fromCodePoint", 1) => return function("char"),
        (_, "isArray", 1) => {
            let kind = build::call("typeof", vec![call.take_first()], span);
            // The packed arrays come after it.
            operation(kind, GreaterOrEqual, Expression::name("TYPE_ARRAY", span))
        }
        (Owner::Map | Owner::Set, _, 0) => Expression::new(
            ExpressionKind::Dictionary { entries: List::default(), lua_style: false },
            span,
        ),
        (Owner::Map, _, 1) if matches!(first, Ty::Map(_)) => {
            build::method(call.take_first(), "duplicate", Vec::new())
        }
        (Owner::Map | Owner::Set, _, 1) => return literal(context, call),
        (Owner::Array, "new", 0) => Expression::new(ExpressionKind::Array(List::default()), span),
        (Owner::Array, "from", 1) if first.is_collection() => {
            let mut source = call.take_first();
            as_array(context, &mut source);
            source
        }
        (Owner::Object, name @ ("keys" | "values"), 1) if is_record => {
            build::method(call.take_first(), name, Vec::new())
        }
        _ => return None,
    };
    Some(Form::Other(value))
}

/// A map or a set whose keys are written out, each once.
fn literal(context: &Context, call: &mut Call) -> Option<Form> {
    let [Expression { kind: ExpressionKind::Array(rows), .. }] = call.arguments.as_slice() else {
        return None;
    };
    let mut entries = List { expanded: rows.expanded, ..List::default() };
    for row in &rows.items {
        let (key, value) = match (&row.kind, call.builtin.owner) {
            (_, Owner::Set) => (row.clone(), build::flag(true, row.span)),
            (ExpressionKind::Array(pair), _) if pair.items.len() == 2 && !pair.has_comments() => {
                (pair.items[0].clone(), pair.items[1].clone())
            }
            _ => return None,
        };
        let is_literal = key.as_string().is_some() || key.as_integer().is_some();
        // Godot refuses a literal that has a key twice.
        let is_new = !entries.items.iter().any(|entry: &Entry| entry.key.same_as(&key));
        if !is_literal || !is_new || !is_plain_key(context, &key) || rows.has_comments() {
            return None;
        }
        let key = Expression { trivia: Trivia::default(), ..key };
        entries.items.push(Entry { key, value, span: row.span, trivia: row.trivia.clone() });
    }
    Some(Form::Other(Expression::new(
        ExpressionKind::Dictionary { entries, lua_style: false },
        call.span,
    )))
}

fn console(context: &Context, call: &mut Call, has_spread: bool) -> Option<Form> {
    let name = match call.builtin.name {
        "warn" => "push_warning",
        "error" => "push_error",
        _ if call.arguments.len() > 1 && !has_spread => return function("prints"),
        _ => "print",
    };
    if has_spread || call.arguments.len() > 1 {
        let values = packed(context, std::mem::take(call.arguments), call.span);
        call.arguments.push(build::method(
            Expression::string(" ", call.span),
            "join",
            vec![values],
        ));
    }
    function(name)
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered_in_modern;

    #[test]
    fn godots_search_serves_where_the_types_agree() {
        let source = r#"f(ids: int[], speeds: float[], text: string) { print(ids.includes(1), speeds.includes(1), text.includes("a"), text.includes(text)); }"#;
        insta::assert_snapshot!(lowered_in_modern(source), @r#"
        func f(ids: Array[int], speeds: Array[float], text: String):
            print(ids.has(1), _ts_array_includes(speeds, 1), text.contains("a"), _ts_string_includes(text, text))
        "#);
    }

    #[test]
    fn numbers_keep_their_kind() {
        let source = "f(hp: int, speed: float) { print(Math.max(hp, 0), Math.min(speed, 1), Math.round(speed), Math.pow(hp, 2), Math.pow(2, hp)); }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f(hp: int, speed: float):
            print(maxi(hp, 0), minf(speed, 1), floori(speed + 0.5), hp ** 2, pow(2, hp))
        ");
    }
}
