//! One step through the source, as however many of Godot's steps through the script.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use crate::Program;
use crate::link::{Frame, Spot};
use crate::outline::Line;

#[derive(Clone, Copy, PartialEq)]
pub enum Stride {
    Over,
    In,
    Out,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Step,
    Next,
    Out,
    Continue,
}

pub struct Step {
    stride: Stride,
    pub thread: i64,
    origin: Frame,
    depth: usize,
    /// Each function that waits, with its `this`, since others may run it during an `await`.
    pub owners: Vec<(String, Option<i64>)>,
    /// Each of Godot's steps takes some hundredths of a second, so a loop is left to run after these.
    patience: usize,
    /// Breakpoints of the step's own.
    pub traps: BTreeSet<Spot>,
    pub is_awaiting: bool,
    /// What Godot was last told.
    told: Option<(Command, Instant)>,
}

impl Step {
    /// The step, and its first command. `None` where the game can only run on.
    pub fn begin(
        stride: Stride,
        thread: i64,
        stack: &[Frame],
        program: &Program,
    ) -> Option<(Self, Command)> {
        let hidden = stack.iter().take_while(|frame| program.is_support(frame)).count();
        // After a pause between frames, any line is a new one.
        let (origin, depth) =
            (stack.get(hidden).cloned().unwrap_or_default(), stack.len() - hidden);
        let stride = match stride {
            Stride::Out if depth <= 1 => return None,
            _ if depth == 0 => Stride::In,
            _ => stride,
        };
        let mut step = Self {
            stride,
            thread,
            origin,
            depth,
            owners: Vec::new(),
            patience: if stride == Stride::In { 40 } else { 6 },
            traps: BTreeSet::new(),
            is_awaiting: false,
            told: None,
        };
        let command = match stride {
            Stride::Out => Command::Out,
            _ => step.go_on(&stack[hidden..], program),
        };
        Some((step, command))
    }

    pub fn note(&mut self, command: Command) {
        self.told = Some((command, Instant::now()));
    }

    /// Whether Godot is about to stop again. After a function's last line, no script may run for long.
    pub fn is_short(&self) -> bool {
        self.told.is_some_and(|(command, time)| {
            matches!(command, Command::Step | Command::Next)
                && time.elapsed() < Duration::from_secs(1)
        })
    }

    fn is_on_origin_line(&self, frame: &Frame, program: &Program) -> bool {
        let source = |frame| program.line(frame).map(|line| line.source.0);
        frame.script == self.origin.script && source(frame) == source(&self.origin)
    }

    /// Whether the thread is still in the run of the source's line at which the step began.
    fn is_same_run(&self, stack: &[Frame], program: &Program) -> bool {
        let Some(top) = stack.first() else { return false };
        let starts_again = |line: Line| line.is_entry && top.point() <= self.origin.point();
        stack.len() == self.depth
            && top.function == self.origin.function
            && self.is_on_origin_line(top, program)
            && !program.line(top).is_some_and(starts_again)
    }

    /// What to send at a stop on the way; `None` if the step is over. `owner` is the stop's `this`.
    pub fn advance(
        &mut self,
        stack: &[Frame],
        owner: Option<i64>,
        program: &Program,
    ) -> Option<Command> {
        let Some(top) = stack.first() else { return Some(Command::Step) };
        let is_foreign = program.is_support(top) || program.source(&top.script).is_none();
        if self.is_awaiting {
            let caller = stack.len().checked_sub(self.depth).filter(|index| *index > 0);
            let is_called = caller
                .and_then(|index| stack.get(index))
                .is_some_and(|caller| self.is_on_origin_line(caller, program));
            if self.stride != Stride::In || !is_called || is_foreign {
                let is_own = self.owners.contains(&(top.function.clone(), owner));
                if !is_own || !self.traps.contains(&top.spot()) {
                    return Some(Command::Continue);
                }
                // Whatever has woken the function is below it now.
                self.depth = stack.len();
            }
            self.is_awaiting = false;
        }
        let is_too_deep = match self.stride {
            Stride::Out => stack.len() >= self.depth,
            Stride::Over => stack.len() > self.depth,
            Stride::In => false,
        };
        if is_too_deep {
            Some(Command::Out)
        } else if is_foreign {
            // It may be about to call one of the user's functions.
            let searches = self.stride == Stride::In && self.spend();
            Some(if searches { Command::Step } else { Command::Out })
        } else if self.is_same_run(stack, program) {
            Some(self.go_on(stack, program))
        } else {
            program.line(top).is_some_and(|line| line.is_added).then(|| self.single())
        }
    }

    fn spend(&mut self) -> bool {
        self.patience = self.patience.saturating_sub(1);
        self.patience > 0
    }

    fn single(&self) -> Command {
        if self.stride == Stride::In { Command::Step } else { Command::Next }
    }

    /// How many frames wait, from the innermost on.
    pub fn waiting(stack: &[Frame], program: &Program) -> usize {
        stack.iter().take_while(|frame| program.line(frame).is_some_and(|line| line.awaits)).count()
    }

    fn go_on(&mut self, stack: &[Frame], program: &Program) -> Command {
        let waiting = Self::waiting(stack, program);
        // Godot's own step would end in whatever runs during the wait.
        self.is_awaiting = waiting > 0;
        if !self.is_awaiting && self.spend() {
            return self.single();
        }
        for frame in stack.iter().take(waiting.max(1)) {
            let lines = program.outline(&frame.script).map(|it| it.lines_after(frame.point()));
            self.traps.extend(lines.into_iter().flatten().map(|line| (frame.script.clone(), line)));
        }
        match (self.is_awaiting, self.stride) {
            (true, Stride::In) => Command::Step,
            (true, _) => Command::Continue,
            (false, _) => Command::Out,
        }
    }
}
