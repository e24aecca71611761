//! Binary operators and conditionals.

use super::{Layout, Place, inset, trailing};
use crate::document::{Document, document};
use crate::typescript::code::{Code, Kind, Level, Operator};
use crate::typescript::comments;

/// Whether `a inner b outer c` reads as one run of operators, and needs no parentheses.
fn continues(inner: Operator, outer: Operator) -> bool {
    inner.level == outer.level
        && match outer.level {
            Level::Product => inner == outer && outer.symbol != "%",
            level => {
                !matches!(level, Level::Equality | Level::Relation | Level::Shift | Level::Power)
            }
        }
}

/// Whether the right operand is a literal that opens on the line of its `&&` or `||`.
pub fn ends_in_literal(code: &Code) -> bool {
    matches!(&code.kind, Kind::Binary { operator, right, .. }
        if operator.is_logical() && right.items().is_some_and(|list| !list.items.is_empty()))
}

impl Layout {
    /// Whether an operand gets parentheses that precedence does not ask for.
    fn is_unclear(self, operand: &Code, outer: Operator) -> bool {
        let is_bitwise =
            matches!(outer.level, Level::BitOr | Level::BitXor | Level::BitAnd | Level::Shift);
        match operand.operator() {
            _ if self.keeps_hints() => false,
            Some(inner) => {
                is_bitwise
                    || inner.level == Level::And && outer.level == Level::Or
                    || inner.symbol == "%" && outer.level == Level::Sum
            }
            None => matches!(operand.kind, Kind::Await(_)),
        }
    }

    pub(super) fn binary(self, code: &Code, place: Place) -> Document {
        let (first, rest) = self.operands(code, place);
        let is_indented = match place {
            Place::Condition => return document![first, rest],
            Place::Receiver | Place::Prefixed => return inset(document![first, rest]),
            Place::Indented | Place::Returned => false,
            Place::Assigned | Place::Property | Place::Rigid => false,
            _ => !ends_in_literal(code),
        };
        document![first, if is_indented { rest.indent() } else { rest }].group()
    }

    /// A run of operators of one level: its first operand, and all that follows.
    fn operands(self, code: &Code, place: Place) -> (Document, Document) {
        let Kind::Binary { operator, left, right } = &code.kind else { return Default::default() };
        let inside = Place::Operand { is_logical: operator.is_logical() };
        let is_run = left.operator().is_some_and(|inner| continues(inner, *operator));
        let (first, earlier) = if is_run && !self.keeps_parentheses(left) {
            let (first, earlier) = self.operands(left, inside);
            (document![comments::leading(&left.trivia), first], document![earlier, trailing(left)])
        } else {
            let is_misread = left.level() == Level::Unary
                && matches!(operator.symbol, "**" | "in" | "instanceof");
            let is_enclosed =
                is_misread || left.level() <= operator.level || self.is_unclear(left, *operator);
            (self.operand(left, inside, is_enclosed).group(), Document::default())
        };
        let is_enclosed = right.level() <= operator.level || self.is_unclear(right, *operator);
        let gap = if ends_in_literal(code) && right.trivia.leading.is_empty() {
            " ".into()
        } else {
            Document::line()
        };
        let rest = document![" ", operator.symbol, gap, self.operand(right, inside, is_enclosed)];
        // A lone operator stays on the last line of a left operand that breaks.
        let is_alike = |part: &Code| {
            part.operator().is_some_and(|inner| inner.is_logical() == operator.is_logical())
        };
        let is_alone = !(place == inside
            || place == Place::Condition && operator.is_logical()
            || is_alike(left)
            || is_alike(right)
            || left.trivia.has_comments());
        (first, document![earlier, if is_alone { rest.group() } else { rest }])
    }

    pub(super) fn conditional(self, code: &Code, place: Place) -> Document {
        let is_flush = !matches!(place, Place::Returned | Place::Argument);
        let [condition, branches] =
            self.branches(code, if is_flush { Place::Indented } else { Place::Other });
        let whole = document![condition, branches.indent()].group();
        if place == Place::Receiver { inset(whole) } else { whole }
    }

    /// The condition, and the two branches. A conditional in a branch breaks with the one around it.
    fn branches(self, code: &Code, place: Place) -> [Document; 2] {
        let Kind::Conditional { condition, then, otherwise } = &code.kind else {
            return Default::default();
        };
        let is_enclosed =
            |part: &Code| part.level() < Level::Or || matches!(part.kind, Kind::Await(_));
        let branch = |part: &Code, [open, close]: [&'static str; 2]| {
            if part.is_conditional() && !part.trivia.has_comments() && !self.keeps_parentheses(part)
            {
                let [condition, branches] = self.branches(part, Place::Indented);
                document![Document::if_flat(open), condition, branches, Document::if_flat(close)]
                    .indent()
            } else {
                self.operand(part, place, is_enclosed(part)).indent()
            }
        };
        let head = if condition.is_conditional() { Place::Receiver } else { place };
        [
            self.operand(condition, head, is_enclosed(condition)),
            document![
                Document::line(),
                "? ",
                branch(then, ["(", ")"]),
                Document::line(),
                ": ",
                branch(otherwise, ["", ""])
            ],
        ]
    }
}
