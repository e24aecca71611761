//! Which line breaks of modern TypeScript reach the GDScript.
//!
//! A formatter breaks whatever is too wide for it, and a list of GDScript is narrower than its
//! TypeScript. So a break counts only where one line would be too long in GDScript too.

use gdts_core_ir::*;
use gdts_sema::Program;

use crate::{Context, walk};

/// The columns that a list or a chain may take by itself, and stay on one line.
const WIDEST: usize = 100;

/// About how many columns this takes, leaving out the parts that have lines of their own.
fn width(expression: &Expression) -> usize {
    struct Measure(usize);
    impl read::Visitor for Measure {
        fn expression(&mut self, part: &Expression) {
            self.0 += match &part.kind {
                _ if self.0 > WIDEST => return,
                ExpressionKind::Array(list) | ExpressionKind::Call { arguments: list, .. }
                    if list.expanded =>
                {
                    return;
                }
                ExpressionKind::Dictionary { entries, .. } if entries.expanded => return,
                ExpressionKind::Text { multiline: true, .. } => return,
                ExpressionKind::Lambda(lambda)
                    if lambda
                        .body
                        .as_ref()
                        .is_none_or(|body| body.inline_statement().is_none()) =>
                {
                    return;
                }
                ExpressionKind::Name(text) | ExpressionKind::Number { digits: text, .. } => {
                    text.len()
                }
                ExpressionKind::Member { name, .. } => name.len() + 1,
                ExpressionKind::Text { value, .. } | ExpressionKind::GetNode(value) => {
                    value.len() + 2
                }
                ExpressionKind::Array(list) | ExpressionKind::Call { arguments: list, .. } => {
                    2 * list.items.len().max(1)
                }
                ExpressionKind::Dictionary { entries, .. } => 4 * entries.items.len(),
                ExpressionKind::Conditional { .. } | ExpressionKind::Lambda(_) => 10,
                _ => 4,
            };
            read::walk_expression(self, part);
        }
    }
    let mut measure = Measure(0);
    read::Visitor::expression(&mut measure, expression);
    measure.0
}

/// Keeps a break before a dot only if it has a comment, or stands between the calls of a long chain.
pub fn join_chains(context: &Context, member: &mut Member) {
    struct Join {
        is_long: bool,
    }
    impl rewrite::Visitor for Join {
        fn expression(&mut self, expression: &mut Expression) {
            let is_long = std::mem::take(&mut self.is_long);
            let is_long = is_long
                || matches!(expression.kind, ExpressionKind::Call { .. })
                    && chain_width(expression) > WIDEST;
            match &mut expression.kind {
                ExpressionKind::Member { object, line_break, .. } => {
                    let follows_call =
                        is_long && matches!(object.kind, ExpressionKind::Call { .. });
                    line_break.take_if(|gap| !follows_call && !gap.has_comments());
                    self.is_long = is_long;
                }
                ExpressionKind::Call { .. } => self.is_long = is_long,
                _ => {}
            }
            rewrite::walk_expression(self, expression);
        }
    }
    if context.program.settings.is_modern {
        rewrite::Visitor::member(&mut Join { is_long: false }, member);
    }
}

/// Nothing for a call that ends no broken chain, which spares measuring most.
fn chain_width(call: &Expression) -> usize {
    match &call.kind {
        ExpressionKind::Call { callee, .. }
            if matches!(callee.kind, ExpressionKind::Member { line_break: Some(_), .. }) =>
        {
            width(call)
        }
        _ => 0,
    }
}

fn is_broken<T: Commented>(list: &List<T>) -> bool {
    list.items.first().is_some_and(|first| first.trivia().starts_line)
}

fn spread_if_wide<T: Commented>(list: &mut List<T>, width: impl Fn(&T) -> usize) {
    list.expanded |= is_broken(list)
        && (list.items.iter().map(|item| width(item) + 2).sum::<usize>() > WIDEST
            || list.items.iter().skip(1).any(|item| item.trivia().is_set_apart()));
}

fn parameter_width(Parameter { variable, .. }: &Parameter) -> usize {
    let mut total =
        variable.name.len() + variable.value.as_ref().map_or(0, |value| width(value) + 3);
    let mut types: Vec<_> = variable.declared.iter().collect();
    while let Some(Type { kind: TypeKind::Named { path, arguments }, .. }) = types.pop() {
        total += path.iter().map(|name| name.len() + 1).sum::<usize>() + 1;
        types.extend(arguments);
    }
    total
}

fn spread_lists(expression: &mut Expression) {
    match &mut expression.kind {
        // Prettier leaves an object spread if its author did.
        ExpressionKind::Dictionary { entries, .. } => entries.expanded |= is_broken(entries),
        ExpressionKind::Array(elements) => {
            let is_spread = |element: &Expression| match &element.kind {
                ExpressionKind::Array(row) => row.expanded,
                kind => {
                    matches!(kind, ExpressionKind::Dictionary { entries, .. } if entries.expanded)
                }
            };
            spread_if_wide(
                elements,
                |element| if is_spread(element) { WIDEST } else { width(element) },
            );
        }
        ExpressionKind::Call { arguments, .. } => spread_if_wide(arguments, width),
        ExpressionKind::Super { arguments, .. } => spread_if_wide(arguments, width),
        _ => {}
    }
}

/// Spreads the lists that are broken without a last comma, and puts an export beside its variable.
pub fn lower(program: &Program, module: &mut Module) {
    if !program.settings.is_modern {
        return;
    }
    walk::nodes(module, |node| match node {
        walk::Node::Expression(expression) => spread_lists(expression),
        walk::Node::Function(function) => spread_if_wide(&mut function.parameters, parameter_width),
        _ => {}
    });
    walk::members(module, |member| match &mut member.kind {
        MemberKind::Enum { enumerators, .. } => spread_if_wide(enumerators, |enumerator| {
            enumerator.name.len() + enumerator.value.as_ref().map_or(0, |value| width(value) + 3)
        }),
        MemberKind::Signal { parameters: Some(parameters), .. } => {
            spread_if_wide(parameters, parameter_width)
        }
        // Prettier gives each decorator a line if one has its own, or if they are long.
        MemberKind::Field(_) => {
            let is_alone = member.annotations.len() == 1;
            let last = member.annotations.last_mut().filter(|last| {
                (last.name.starts_with("export") || last.name == "onready")
                    && (!is_alone || last.arguments.is_some())
            });
            last.into_iter().for_each(|last| last.own_line = false);
        }
        _ => {}
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::{lowered, lowered_in_modern};

    const BROKEN: &str = r#"
@export_group("Speed")
@exports
speed = 1;
f(text: string) {
  print(
    text,
    1
  );
  print(
    "a first argument that takes more than half of a line",
    "a second argument that takes more than the other half"
  );
  print({
    a: 1
  });
  return text
    .strip_edges()
    .to_upper();
}"#;

    #[test]
    fn in_modern_only_what_is_too_wide_stays_broken() {
        insta::assert_snapshot!(lowered_in_modern(BROKEN), @r#"
        @export_group("Speed")
        @export var speed = 1
        func f(text: String):
            print(text, 1)
            print(
                "a first argument that takes more than half of a line",
                "a second argument that takes more than the other half"
            )
            print({
                "a": 1,
            })
            return text.strip_edges().to_upper()
        "#);
    }

    #[test]
    fn in_classic_a_list_needs_its_comma_and_a_chain_keeps_its_breaks() {
        insta::assert_snapshot!(lowered(BROKEN), @r#"
        @export_group("Speed")
        @export
        var speed = 1
        func f(text: String):
            print(text, 1)
            print("a first argument that takes more than half of a line", "a second argument that takes more than the other half")
            print({ "a": 1 })
            return text \
                .strip_edges() \
                .to_upper()
        "#);
    }
}
