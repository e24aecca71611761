//! The syntax of the modern dialect, read as the statements that it stands for.
//!
//! A file is parsed once, whatever the project's dialect, so each construct is both read and noted
//! as a problem for the classic one. Statements inside an expression make a `Sequence`, which a later
//! stage moves out.

mod assignments;
pub mod chains;
mod classes;
pub mod functions;
pub mod jumps;
pub mod literals;
pub mod modules;
mod operators;
pub mod patterns;
mod properties;

use gdts_core_ir::*;

use crate::Reader;

impl Reader<'_> {
    fn temporary(&mut self, wanted: &str) -> Name {
        self.temporaries += 1;
        names::tagged(wanted, self.temporaries)
    }

    /// Works a value out into a new variable, and returns that.
    fn store(&mut self, value: Expression, wanted: &str, above: &mut Vec<Statement>) -> Expression {
        let (name, span) = (self.temporary(wanted), value.span);
        above.push(build::declare(&name, None, Some(value), span));
        Expression::name(name, span)
    }

    /// The value in a form that may be written more than once.
    fn stable(&mut self, value: Expression, above: &mut Vec<Statement>) -> Expression {
        let wanted = match &value.unasserted().kind {
            ExpressionKind::Name(_)
            | ExpressionKind::This
            | ExpressionKind::Number { .. }
            | ExpressionKind::Text { .. } => {
                return Expression { trivia: Trivia::default(), ..value };
            }
            ExpressionKind::Member { name, .. } if names::is_gdscript_identifier(name) => {
                name.clone()
            }
            _ => "value".into(),
        };
        self.store(value, &wanted, above)
    }
}
