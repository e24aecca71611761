//! Where code breaks over lines, and where it gets parentheses. The choices are Prettier's.

mod arguments;
mod assignments;
mod chains;
pub mod lists;
mod operators;

use super::code::{Arrow, Body, Code, Kind, Level};
use super::comments;
use crate::document::{Document, document};

/// How TypeScript is laid out.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// As Prettier would, in 100 columns and without trailing commas.
    Prettier,
    /// In 80 columns, and with what tells how the GDScript was laid out: a list ends in a comma only
    /// if its author spread it, and rows, parentheses and line breaks before a dot stay as they were.
    Hinted,
}

/// What the code around an expression does with it.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Other,
    Statement,
    /// Between the parentheses of `if`, `while` or `switch`.
    Condition,
    /// Its later lines are indented already.
    Indented,
    Returned,
    Argument,
    /// The value of a variable, or what is assigned to one.
    Assigned,
    Property,
    /// Either side of an assignment to a member, or in `new`, where no line breaks before a dot.
    Rigid,
    /// Before a dot or the arguments of a call.
    Receiver,
    /// After a sign or `!`.
    Prefixed,
    Operand {
        is_logical: bool,
    },
}

/// Between parentheses, on lines of its own if it does not fit.
fn inset(inside: Document) -> Document {
    document![document![Document::soft_line(), inside].indent(), Document::soft_line()].group()
}

fn trailing(code: &Code) -> Document {
    let suffix = comments::trailing(&code.trivia.trailing);
    if code.trivia.trailing.is_some() { suffix.broken() } else { suffix }
}

fn with_comments(code: &Code, printed: Document) -> Document {
    if !code.trivia.has_comments() {
        return printed;
    }
    document![comments::leading(&code.trivia), printed, trailing(code)]
}

impl Layout {
    pub(super) fn width(self) -> usize {
        match self {
            Self::Prettier => 100,
            Self::Hinted => 80,
        }
    }

    pub(super) fn keeps_hints(self) -> bool {
        self == Self::Hinted
    }

    pub(super) fn code(self, code: &Code, place: Place) -> Document {
        with_comments(code, self.item(code, place))
    }

    /// Without its own comments, which the list around it prints.
    fn item(self, code: &Code, place: Place) -> Document {
        let printed = self.bare(code, place);
        if code.is_enclosed { document!["(", printed, ")"] } else { printed }
    }

    fn keeps_parentheses(self, operand: &Code) -> bool {
        operand.is_enclosed
            || self.keeps_hints() && operand.was_enclosed && operand.level() < Level::Unary
    }

    fn operand(self, operand: &Code, place: Place, is_enclosed: bool) -> Document {
        let printed = self.bare(operand, place);
        let is_enclosed = is_enclosed || self.keeps_parentheses(operand);
        with_comments(operand, if is_enclosed { document!["(", printed, ")"] } else { printed })
    }

    fn bare(self, code: &Code, place: Place) -> Document {
        let inset_as_receiver =
            |printed| if place == Place::Receiver { inset(printed) } else { printed };
        match &code.kind {
            Kind::Name(text) | Kind::Number(text) => text.into(),
            Kind::Word(text) => (*text).into(),
            Kind::String(text) => text.as_str().into(),
            Kind::Template(printed) | Kind::Other(printed) => printed.clone(),
            Kind::Member { .. } | Kind::Index { .. } | Kind::Call { .. } | Kind::NonNull(_) => {
                self.chain(code, place)
            }
            Kind::New { class, arguments } => {
                document!["new ", self.code(class, Place::Rigid), self.arguments(arguments)]
            }
            Kind::As { value, target } => {
                let is_enclosed = value.level() < Level::Unary && value.level() != Level::Assertion
                    || matches!(value.kind, Kind::Await(_));
                let inner = if value.is_conditional() { Place::Receiver } else { Place::Other };
                let value = self.operand(value, inner, is_enclosed);
                let gap = if target.contains(" | ") { Document::line() } else { " ".into() };
                inset_as_receiver(document![
                    value,
                    " as",
                    document![gap, target.as_str()].indent().group()
                ])
            }
            Kind::Unary { symbol, operand } => {
                let is_enclosed = match operand.kind {
                    // Two signs would merge into `--` or `++`.
                    Kind::Unary { symbol: inner @ ("-" | "+"), .. } => inner == *symbol,
                    Kind::Await(_) => true,
                    _ => operand.level() < Level::Unary,
                };
                document![*symbol, self.operand(operand, Place::Prefixed, is_enclosed)]
            }
            Kind::Await(awaited) => inset_as_receiver(document![
                "await ",
                self.operand(awaited, Place::Other, awaited.level() < Level::Unary)
            ]),
            Kind::Binary { .. } => self.binary(code, place),
            Kind::Conditional { .. } => self.conditional(code, place),
            Kind::Array(elements) => self.array(elements),
            Kind::Object(properties) => self.object(properties),
            Kind::Property { key, value } => self.property(key, value),
            Kind::Arrow(arrow) => self.arrow(arrow).0,
        }
    }

    /// An arrow as it stands anywhere, and as an argument that shares the first line of its call.
    fn arrow(self, arrow: &Arrow) -> (Document, Document) {
        let (body, hugged) = match &arrow.body {
            Body::Block(block) => (document![" ", block.clone()], None),
            Body::Value(value) => {
                let printed = self.code(value, Place::Indented);
                let stays = value.items().is_some() || value.is_arrow() || is_tall_text(value);
                if stays && value.trivia.leading.is_empty() {
                    (document![" ", printed], None)
                } else {
                    let body = if value.is_conditional() && !value.trivia.has_comments() {
                        let inside = document![Document::soft_line(), printed].indent();
                        document![" ", Document::if_flat("("), inside, Document::if_flat(")")]
                    } else {
                        document![Document::line(), printed].indent()
                    };
                    (body.clone(), Some(document![body, Document::soft_line()]))
                }
            }
        };
        let whole = |signature: Document, body: Document| {
            document![signature.group(), " =>", body.group()].group()
        };
        let hugged =
            whole(arrow.signature.clone().unbroken(), hugged.unwrap_or_else(|| body.clone()));
        (whole(arrow.signature.clone(), body), hugged)
    }

    /// The parentheses after `if`, `while` or `switch`.
    pub(super) fn condition(self, condition: &Code) -> Document {
        let mut negated = condition;
        while let Kind::Unary { symbol: "!", operand } = &negated.kind
            && !negated.trivia.has_comments()
        {
            negated = operand;
        }
        let has_own_parentheses = matches!(condition.kind, Kind::Unary { .. })
            && negated.operator().is_some_and(|operator| operator.is_logical());
        let printed = self.code(condition, Place::Condition);
        document!["(", if has_own_parentheses { printed } else { inset(printed) }, ")"]
    }

    /// A line break directly after `return` would end the statement.
    pub(super) fn returned(self, value: &Code) -> Document {
        let printed = self.code(value, Place::Returned);
        let starts_with_comment = value.left_edge().any(|part| !part.trivia.leading.is_empty());
        if value.operator().is_none() && !starts_with_comment {
            return printed;
        }
        let inside = document![Document::soft_line(), printed].indent();
        document![Document::if_broken("("), inside, Document::soft_line(), Document::if_broken(")")]
            .group()
    }
}

/// Whether this is a template literal of several lines.
fn is_tall_text(code: &Code) -> bool {
    matches!(&code.kind, Kind::Template(text) if text.must_break())
}
