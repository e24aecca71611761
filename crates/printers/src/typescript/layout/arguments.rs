//! The arguments of a call, of which the first or the last may open on the line of the call.

use std::mem::discriminant;

use gdts_core_ir::List;

use super::lists::{self, Brackets, Rows};
use super::{Layout, Place, is_tall_text};
use crate::document::{Document, document};
use crate::typescript::code::{Body, Code, Kind};

/// Whether an argument is plain enough to be read at a glance, down to this depth.
pub fn is_simple(code: &Code, depth: usize) -> bool {
    let all = |items: &[Code]| items.iter().all(|item| is_simple(item, depth - 1));
    depth > 0
        && match &code.kind {
            Kind::Name(_) | Kind::Word(_) | Kind::Number(_) | Kind::String(_) => true,
            Kind::Template(_) => !is_tall_text(code),
            Kind::Array(list) | Kind::Object(list) => all(&list.items),
            Kind::Call { callee, arguments, .. } | Kind::New { class: callee, arguments } => {
                is_simple(callee, depth) && arguments.items.len() <= depth && all(&arguments.items)
            }
            Kind::Index { object, index } => is_simple(object, depth) && is_simple(index, depth),
            Kind::Member { object: inner, .. }
            | Kind::NonNull(inner)
            | Kind::Unary { operand: inner, .. }
            | Kind::Property { value: inner, .. } => is_simple(inner, depth),
            _ => false,
        }
}

/// Whether an argument may break over lines while the others stay on the line of the call.
fn can_hug(argument: &Code) -> bool {
    match &argument.kind {
        Kind::As { value, .. } => can_hug(value),
        Kind::Array(list) | Kind::Object(list) => !list.items.is_empty() || list.has_comments(),
        Kind::Arrow(arrow) => match &arrow.body {
            Body::Block(block) => !arrow.names_result || block.must_break(),
            Body::Value(value) => {
                !arrow.names_result
                    && (value.items().is_some()
                        || matches!(value.kind, Kind::Call { .. } | Kind::Conditional { .. }))
            }
        },
        _ => false,
    }
}

fn hugs_last(arguments: &[Code]) -> bool {
    match arguments {
        [only] => can_hug(only),
        [.., before, last] => {
            can_hug(last)
                && discriminant(&before.kind) != discriminant(&last.kind)
                && !matches!(&last.kind, Kind::Array(elements)
                    if lists::is_numbers(elements) || arguments.len() == 2 && before.is_arrow())
        }
        [] => false,
    }
}

fn hugs_first(arguments: &[Code]) -> bool {
    let [Code { kind: Kind::Arrow(arrow), .. }, second] = arguments else { return false };
    let is_short = match &second.kind {
        Kind::As { value, .. } => is_simple(value, 1),
        Kind::Binary { left, right, .. } => is_simple(left, 1) && is_simple(right, 1),
        _ => second.arguments().is_none_or(|inner| inner.len() < 2) && is_simple(second, 2),
    };
    matches!(arrow.body, Body::Block(_)) && is_short && !can_hug(second)
}

/// Several functions, or a call that takes one, read best with a line each.
fn composes(arguments: &[Code]) -> bool {
    let mut inner = arguments.iter().filter_map(Code::arguments).flatten();
    arguments.len() > 1
        && (arguments.iter().filter(|argument| argument.is_arrow()).count() > 1
            || inner.any(Code::is_arrow))
}

impl Layout {
    pub(in crate::typescript) fn arguments(self, list: &List<Code>) -> Document {
        let arguments = list.items.as_slice();
        // Each is laid out once, or nested calls would take exponential time.
        let forms = |argument: &Code| match &argument.kind {
            Kind::Arrow(arrow) if !argument.is_enclosed => self.arrow(arrow),
            _ => {
                let printed = self.item(argument, Place::Argument);
                (printed.clone(), printed)
            }
        };
        let (parts, mut hugged): (Vec<_>, Vec<_>) = arguments.iter().map(forms).unzip();
        if self.is_spread(Brackets::Round, list) || composes(arguments) {
            return self.rows(Brackets::Round, list, parts, Rows::OneEach);
        }
        let position = match arguments {
            [only] if is_tall_text(only) => return document!["(", parts.into_iter().next(), ")"],
            _ if hugs_first(arguments) => 0,
            _ if hugs_last(arguments) => arguments.len() - 1,
            _ => return lists::fitted(Brackets::Round, parts),
        };
        let own = hugged.swap_remove(position);
        let line = |own: Document| {
            let mut line = parts.clone();
            line[position] = own;
            document!["(", Document::join(line, ", "), ")"]
        };
        let apart = lists::fitted(Brackets::Round, parts.clone()).broken();
        if parts.iter().enumerate().any(|(other, part)| other != position && part.must_break()) {
            return apart;
        }
        Document::first_that_fits([line(own.clone()), line(own.group().broken()), apart])
    }
}
