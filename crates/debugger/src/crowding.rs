//! Tells apart the statements that share a line of a script.
//!
//! A breakpoint on `2: print("two")` fires when the pattern is tried, and again if it matches. So
//! from such a line the game is only stepped, and a second stop on it is known for the body.

use crate::Program;
use crate::breakpoints::Breakpoints;
use crate::link::{Frame, Spot};
use crate::outline::Part;
use crate::stepping::Command;

pub const LAMBDA: &str = "<anonymous lambda>";

/// What one thread was doing when it last went on.
#[derive(Default)]
pub struct Crowding {
    /// The line and the depth of the stack at which a stop is in a body.
    body: Option<(Spot, usize)>,
    /// The line that it was on, whose breakpoint would fire at each call of the lambda in it.
    pub muted: Option<Spot>,
}

impl Crowding {
    /// The command that a thread goes on with in the place of `wanted`, and what to remember.
    pub fn leave(
        stack: &[Frame],
        wanted: Command,
        program: &Program,
        breakpoints: &Breakpoints,
    ) -> (Command, Self) {
        let Some(top) = stack.first() else { return (wanted, Self::default()) };
        let source_line = |part| program.part(top, part).map(|line| line.source.0);
        let precedes_body = program.part(top, Part::Body).is_some_and(|body| match top.part {
            Part::Head => true,
            Part::Body => body.repeats,
            Part::Arrow => false,
        });
        let precedes_arrow =
            top.part != Part::Arrow && source_line(Part::Arrow) == source_line(top.part);
        let is_armed = breakpoints.spots().contains(&top.spot());
        let command = match wanted {
            Command::Continue | Command::Out if is_armed && (precedes_body || precedes_arrow) => {
                Command::Next
            }
            _ => wanted,
        };
        let is_single = matches!(command, Command::Step | Command::Next);
        let body = (is_single && precedes_body).then(|| (top.spot(), stack.len()));
        (command, Self { body, muted: (is_single && precedes_arrow).then(|| top.spot()) })
    }

    /// Gives each frame of the next stop its part.
    pub fn arrive(self, stack: &mut [Frame], program: &Program) {
        let depth = stack.len();
        for (index, frame) in stack.iter_mut().enumerate() {
            let is_arrow = frame.function == LAMBDA
                && program.part(frame, Part::Arrow).is_some()
                && program.line(frame).is_some_and(|head| !head.is_in_lambda);
            if is_arrow {
                frame.part = Part::Arrow;
            } else if index == 0 && self.body == Some((frame.spot(), depth)) {
                frame.part = Part::Body;
            }
        }
    }
}
