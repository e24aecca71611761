//! What migration writes in another way for the modern dialect, such as `length` and `replaceAll` for
//! a string's `length()` and `replace`.

use gdts_core_ir::*;
use gdts_sema::Symbol;

use crate::{Context, walk};

/// The name of the string's method that a call goes to.
fn string_method(context: &Context, call: &Expression) -> Option<&'static str> {
    let ExpressionKind::Call { callee, .. } = &call.kind else { return None };
    match context.facts.symbol(callee) {
        Symbol::Engine(owner, method)
            if owner.name == "String" && context.facts.ty(callee).signature().is_some() =>
        {
            Some(method.name)
        }
        _ => None,
    }
}

/// Returns whether it has changed the member.
pub fn protect(context: &Context, member: &mut Member) -> bool {
    let mut has_changed = false;
    if !context.program.settings.is_modern {
        return false;
    }
    walk::expressions(member, |call| {
        let (method, builtin) = (string_method(context, call), context.facts.builtin(call));
        let ExpressionKind::Call { callee, arguments } = &mut call.kind else { return };
        let ExpressionKind::Member { object, name, .. } = &mut callee.kind else { return };
        if matches!(name.as_str(), "map" | "reduce") {
            has_changed |=
                arguments.items.first_mut().is_some_and(|first| widen_result(context, first));
        }
        let is_text = context.facts.ty(object).without_null().is_text();
        match method {
            Some("length") if is_text && !arguments.has_comments() => {
                call.kind = std::mem::take(&mut callee.kind)
            }
            Some("replace") if is_text => *name = "replaceAll".into(),
            // In GDScript this can only be the method of some class.
            _ if builtin.is_some() && context.facts.ty(object).is_dynamic() => {
                *name = names::escape(name)
            }
            _ => return,
        }
        has_changed = true;
    });
    has_changed
}

/// To `tsc`, arithmetic on `any` gives a `number`, and `map` would pass that on.
fn widen_result(context: &Context, callback: &mut Expression) -> bool {
    let is_open =
        context.facts.ty(callback).signature().is_some_and(|own| own.returns.is_dynamic());
    let ExpressionKind::Lambda(lambda) = &mut callback.kind else { return false };
    let computes = |part: &Expression| {
        matches!(part.kind, ExpressionKind::Binary { .. } | ExpressionKind::Unary { .. })
            && context.facts.ty(part).is_dynamic()
    };
    let is_widened =
        is_open && lambda.returns.is_none() && !lambda.is_async && each::any(&**lambda, computes);
    if is_widened {
        lambda.returns = Some(Type::new(TypeKind::Any, lambda.span));
    }
    is_widened
}

pub fn inspect(context: &mut Context, call: &Expression) {
    let ExpressionKind::Call { callee, .. } = &call.kind else { return };
    let ExpressionKind::Member { object, .. } = &callee.kind else { return };
    match string_method(context, call).filter(|_| context.facts.ty(object).without_null().is_text())
    {
        Some("length") => {
            let message = "in the modern dialect a string's `length` is a property";
            context.report(Code::DifferentMeaning, call.span, message, "drop the brackets");
            context.offer("Write `.length`", &[(Span { start: callee.span.end, ..call.span }, "")]);
        }
        Some("replace") => {
            let message = "Godot's `replace` takes every match, and JavaScript's only the first";
            let hint = "write `replaceAll`; for the first alone, join the slices around `indexOf`";
            context.report(Code::DifferentMeaning, call.span, message, hint);
            context.offer("Write `replaceAll`", &[(callee.span.after(), "All")]);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{lowered_in_modern, raised_in_modern};

    #[test]
    fn migration_writes_the_modern_names() {
        let source = "func f(text: String, other):\n\tprint(text.replace('a', 'b').length())\n\tprint(other.length)\n\tother.push(1)";
        insta::assert_snapshot!(raised_in_modern(source), @r#"
        f(text: string, other: any) {
          print(text.replaceAll("a", "b").length);
          // @gd.ignore: unknown-type
          print(other.length);
          other.push$(1);
        }
        "#);
    }

    #[test]
    fn the_classic_names_build_with_a_warning() {
        let source = r#"f(text: string) { return text.replace("a", "b").length(); }"#;
        insta::assert_snapshot!(lowered_in_modern(source), @r#"
        func f(text: String):
            return text.replace("a", "b").length()
        different-meaning at `text.replace("a", "b").length()`: in the modern dialect a string's `length` is a property
        different-meaning at `text.replace("a", "b")`: Godot's `replace` takes every match, and JavaScript's only the first
        "#);
    }

    #[test]
    fn arithmetic_on_any_stays_any_through_map() {
        let source = "func f(points: Array): return points.map(func(point): return point / 2)[0].x";
        insta::assert_snapshot!(raised_in_modern(source), @r"
        f(points: any[]): any {
          return points.map((point: any): any => point / 2)[0].x;
        }
        ");
    }

    #[test]
    fn a_union_that_is_narrowed_outside_a_lambda_has_the_library_inside() {
        let source =
            "f(key: int | string) { if (gd.is(key, String)) return () => key.lastIndexOf('1'); }";
        let said = lowered_in_modern(source);
        assert!(said.ends_with(r#"key.rfind("1")"#), "{said}");
    }

    #[test]
    fn a_union_that_is_not_seen_narrowed_has_the_library_of_its_parts() {
        let said = lowered_in_modern("f(key: int | string) { return key.lastIndexOf('1'); }");
        assert!(said.ends_with(r#"_ts_sequence_last_index_of(key, "1")"#), "{said}");
    }
}
