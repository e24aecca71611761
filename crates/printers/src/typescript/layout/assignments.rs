//! Whether a value starts on the line of its `=` or `:`, or below it.

use super::chains::is_long_chain;
use super::operators::ends_in_literal;
use super::{Layout, Place};
use crate::document::{Document, document};
use crate::typescript::code::{Code, Kind};

/// Moving a value below a key that is shorter than this gains too little.
const SHORT_KEY: usize = 5;

fn is_run(code: &Code) -> bool {
    code.operator().is_some() && !ends_in_literal(code)
}

impl Layout {
    pub(super) fn property(self, key: &Document, value: &Code) -> Document {
        let is_short = key.as_text().is_some_and(|key| key.len() < SHORT_KEY);
        self.assigned(key.clone(), ":", value, Place::Property, is_short)
    }

    pub(in crate::typescript) fn assignment(
        self,
        target: Document,
        symbol: &str,
        value: &Code,
        place: Place,
    ) -> Document {
        self.assigned(target, symbol, value, place, false)
    }

    fn assigned(
        self,
        target: Document,
        symbol: &str,
        value: &Code,
        place: Place,
        is_short: bool,
    ) -> Document {
        let goes_below = match &value.kind {
            _ if !value.trivia.leading.is_empty() || is_run(value) => true,
            Kind::Conditional { condition, .. } => is_run(condition),
            _ => !is_short && self.breaks_poorly(value),
        };
        let stays = is_short
            || matches!(
                value.kind,
                Kind::Template(_) | Kind::Number(_) | Kind::Word("true" | "false")
            );
        let printed = self.code(value, place);
        let rest = if goes_below {
            document![Document::line(), printed].indent().group()
        } else if stays {
            document![" ", printed]
        } else {
            printed.hanging()
        };
        document![target.group(), symbol, rest].group()
    }

    /// Whether this is a string, or a short chain with no arguments that are worth a line.
    fn breaks_poorly(self, mut value: &Code) -> bool {
        while let Kind::Unary { operand: inner, .. } | Kind::Await(inner) | Kind::NonNull(inner) =
            &value.kind
        {
            value = inner;
        }
        let is_poor = |link: &Code| match &link.kind {
            Kind::Call { arguments, .. } => match arguments.items.as_slice() {
                _ if !self.keeps_hints() && is_long_chain(link) => false,
                [] => true,
                [only] => self.is_short(only) && !(self.keeps_hints() && arguments.expanded),
                _ => false,
            },
            kind => link.receiver().is_some() || matches!(kind, Kind::Name(_)),
        };
        matches!(value.kind, Kind::String(_))
            || value.receiver().is_some()
                && std::iter::successors(Some(value), |link| link.receiver()).all(is_poor)
    }

    fn is_short(self, argument: &Code) -> bool {
        let limit = self.width() / 4;
        !argument.trivia.has_comments()
            && match &argument.kind {
                Kind::Name(name) => name.len() <= limit,
                Kind::String(text) => text.len() <= limit,
                Kind::Number(_) | Kind::Word(_) => true,
                Kind::Unary { operand: inner, .. } | Kind::NonNull(inner) => self.is_short(inner),
                _ => false,
            }
    }
}
