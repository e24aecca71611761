//! Decides at each of Godot's stops whether the user sees it, and sets the game going again.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use dapts::{StoppedEvent, StoppedEventReason as Reason, event};

use super::{Phase, Session};
use crate::crowding::Crowding;
use crate::evaluation::{evaluate, interpolate, is_truthy};
use crate::inspection::{Inspector, Stop};
use crate::link::{MAIN_THREAD, Message, Spot};
use crate::stepping::{Command, Step, Stride};
use crate::{Result, Version};

const STEPS_OUT_FROM: Version = (4, 6);
/// Longer than the game runs between two stops for a step or a condition.
const GRACE: Duration = Duration::from_millis(100);
/// How long a pause waits for any script to run.
const SEARCH: Duration = Duration::from_millis(500);

/// A pause mostly finds the game between frames, where there is nothing to see.
#[derive(Clone, Copy, PartialEq)]
pub enum Pause {
    Wanted(Instant),
    Requested,
    /// The game runs on to the next line of any script.
    Searching(Instant),
    /// No script has run, so a stop without a stack will do.
    Settling,
}

impl Pause {
    pub fn deadline(self) -> Option<Instant> {
        match self {
            Self::Wanted(deadline) | Self::Searching(deadline) => Some(deadline),
            _ => None,
        }
    }
}

fn because(reason: Reason) -> Option<StoppedEvent> {
    Some(StoppedEvent { reason, ..StoppedEvent::default() })
}

impl Session<'_> {
    pub(super) fn spots(&self) -> BTreeSet<Spot> {
        let mut spots = self.breakpoints.spots();
        spots.extend(self.step.iter().flat_map(|step| step.traps.clone()));
        spots.retain(|spot| self.crowding.values().all(|it| it.muted.as_ref() != Some(spot)));
        if self.launch.no_debug { BTreeSet::new() } else { spots }
    }

    pub(super) fn arm(&mut self, thread: i64) {
        self.link.arm(thread, self.spots());
    }

    fn leave(&mut self, stop: &Stop, wanted: Command) {
        let Some(program) = &self.program else { return };
        let (command, crowding) = Crowding::leave(&stop.stack, wanted, program, &self.breakpoints);
        self.crowding.insert(stop.thread, crowding);
        self.send(stop.thread, command);
    }

    fn send(&mut self, thread: i64, command: Command) {
        let name = match command {
            Command::Step => "step",
            Command::Out if self.link.version >= STEPS_OUT_FROM => "out",
            Command::Next | Command::Out => "next",
            Command::Continue => "continue",
        };
        if let Some(step) = self.step.as_mut().filter(|step| step.thread == thread) {
            step.note(command);
        }
        self.arm(thread);
        self.link.send(thread, name, &[]);
    }

    /// Takes a step, or lets the thread run.
    pub(super) fn resume(&mut self, thread: i64, stride: Option<Stride>) -> Result<()> {
        let mut stop = self.stops.remove(&thread).ok_or("the thread is not stopped")?;
        if self.stops.is_empty() {
            self.handles.clear();
        }
        // Asked before it goes on, Godot reloads at the end of this very frame.
        if stride.is_none() && self.reload() {
            self.send(thread, Command::Continue);
        } else {
            self.set_out(&mut stop, stride);
        }
        Ok(())
    }

    fn set_out(&mut self, stop: &mut Stop, stride: Option<Stride>) {
        let begin = |(stride, program)| Step::begin(stride, stop.thread, &stop.stack, program);
        let Some((mut step, command)) = stride.zip(self.program.as_ref()).and_then(begin) else {
            return self.leave(stop, Command::Continue);
        };
        self.note_owners(&mut step, stop);
        self.step = Some(step);
        self.leave(stop, command);
    }

    fn owner(&mut self, stop: &mut Stop, frame: usize) -> Option<i64> {
        let program = self.program.as_ref()?;
        Inspector { link: &mut self.link, program, stop }.variables(frame).ok()?.this
    }

    fn note_owners(&mut self, step: &mut Step, stop: &mut Stop) {
        let program = self.program.as_ref().filter(|_| step.is_awaiting && step.owners.is_empty());
        for frame in 0..program.map_or(0, |program| Step::waiting(&stop.stack, program)) {
            step.owners.push((stop.stack[frame].function.clone(), self.owner(stop, frame)));
        }
    }

    pub(super) fn request_pause(&mut self) -> Result<()> {
        if self.phase != Phase::Running {
            return Err("the game is not running".into());
        }
        if self.pause.is_none() && !self.stops.contains_key(&MAIN_THREAD) {
            // Godot takes `break` at a stop for `continue`, so a stop that is on its way comes first.
            self.pause = Some(Pause::Wanted(Instant::now() + GRACE));
        }
        Ok(())
    }

    /// The deadline of a pause has passed with no stop.
    pub(super) fn interrupt(&mut self) {
        self.link.send(MAIN_THREAD, "break", &[]);
        self.pause = Some(match self.pause {
            _ if !self.link.is_connected() => Pause::Wanted(Instant::now() + GRACE),
            Some(Pause::Wanted(_)) => Pause::Requested,
            _ => Pause::Settling,
        });
    }

    /// A thread has stopped.
    pub(super) fn entered(&mut self, message: &Message) {
        let thread = message.thread;
        let crowding = self.crowding.remove(&thread).unwrap_or_default();
        let (Ok(mut stack), Some(program)) = (self.link.stack(thread), &self.program) else {
            return self.send(thread, Command::Continue);
        };
        crowding.arrive(&mut stack, program);
        let mut stop = Stop::new(thread, stack);
        if self.pause == Some(Pause::Requested) && stop.stack.is_empty() && !message.is_error() {
            self.pause = Some(Pause::Searching(Instant::now() + SEARCH));
            return self.send(thread, Command::Step);
        }
        let Some(event) = self.cause(message, &mut stop).or_else(|| self.pass(&mut stop)) else {
            return;
        };
        self.step.take_if(|step| step.thread == thread);
        self.pause.take_if(|_| thread == MAIN_THREAD);
        self.stops.insert(thread, stop);
        self.client
            .event::<event::Stopped>(StoppedEvent { thread_id: Some(thread as u64), ..event });
    }

    /// Why the user should see a stop, steps aside.
    fn cause(&mut self, message: &Message, stop: &mut Stop) -> Option<StoppedEvent> {
        let (text, debugs) = (message.text(1), !self.launch.no_debug);
        let found = match text {
            _ if !debugs => None,
            _ if message.is_error() => because(Reason::Exception)
                .filter(|_| self.stops_at_errors)
                .map(|event| StoppedEvent { text: Some(text.to_owned()), ..event }),
            "Breakpoint Statement" => because(Reason::Breakpoint),
            "Breakpoint" => self.hit(stop),
            _ => None,
        };
        found
            .or(because(Reason::Pause)
                .filter(|_| self.pause.is_some() && stop.thread == MAIN_THREAD))
    }

    fn hit(&mut self, stop: &mut Stop) -> Option<StoppedEvent> {
        let (program, top) = (self.program.as_ref()?, stop.stack.first()?.clone());
        let (mut inspector, mut ids) =
            (Inspector { link: &mut self.link, program, stop }, Vec::new());
        for breakpoint in self.breakpoints.at(&top) {
            let test =
                |text: &String| evaluate(&mut inspector, 0, text, true).map(|it| is_truthy(&it));
            match (breakpoint.condition.as_ref().map_or(Ok(true), test), &breakpoint.message) {
                (Ok(false), _) => {}
                (Ok(true), Some(message)) => self.client.say(&interpolate(&mut inspector, message)),
                (Ok(true), None) => ids.push(breakpoint.id),
                (Err(error), _) => {
                    self.client.say(&format!("The breakpoint's condition failed: {error}"));
                    ids.push(breakpoint.id);
                }
            }
        }
        let event = because(Reason::Breakpoint).filter(|_| !ids.is_empty())?;
        Some(StoppedEvent { hit_breakpoint_ids: Some(ids), ..event })
    }

    /// Sends the thread on its way, unless a step ends here.
    fn pass(&mut self, stop: &mut Stop) -> Option<StoppedEvent> {
        if let Some(mut step) = self.step.take_if(|step| step.thread == stop.thread) {
            let owner = if step.is_awaiting { self.owner(stop, 0) } else { None };
            let program = self.program.as_ref()?;
            if let Some(command) = step.advance(&stop.stack, owner, program) {
                self.note_owners(&mut step, stop);
                self.step = Some(step);
                self.leave(stop, command);
                return None;
            }
            return because(Reason::Step);
        }
        self.leave(stop, Command::Continue);
        None
    }
}
