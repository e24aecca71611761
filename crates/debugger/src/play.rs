//! Runs a game with no debugging, only to swap its scripts.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use crate::link::{Event, Link, Message};
use crate::reload::Reloader;
use crate::{Host, Mailbox, Program, Result, Version};

/// An earlier Godot leaves a script's error to its debugger to show.
const PRINTS_ERRORS_FROM: Version = (4, 5);

/// Plays until the game ends, and returns its status.
pub fn play(
    host: &mut dyn Host,
    mailbox: Mailbox,
    project: &Path,
    arguments: Vec<OsString>,
) -> Result<i32> {
    let (mut link, mut reloader) = (Link::new(mailbox), Reloader::default());
    let mut program = host.build(project)?;
    link.start(host, &BTreeSet::new(), arguments)?;
    loop {
        match link.next(None) {
            Some(Event::Exited(status)) => return Ok(status),
            Some(Event::Connected(socket)) => link.connect(socket),
            Some(Event::Built(built)) => reloader.waiting = Some(built),
            Some(Event::Game(stop)) if stop.name == "debug_enter" => {
                if stop.is_error() && link.version < PRINTS_ERRORS_FROM {
                    host.say(&described(&stop, &mut link, &program));
                }
                link.send(stop.thread, "continue", &[]);
            }
            Some(Event::Game(message)) => reloader.observe(&message),
            _ => {}
        }
        reloader.swap(&mut program, &mut link, host);
    }
}

fn described(error: &Message, link: &mut Link, program: &Program) -> String {
    let stack = link.stack(error.thread).unwrap_or_default();
    let place = stack.iter().find(|frame| !program.is_support(frame)).and_then(|frame| {
        let (line, _) = program.outline(&frame.script)?.source_of(frame.point());
        Some(format!(" ({}:{line})", program.source(&frame.script)?))
    });
    format!("SCRIPT ERROR: {}{}", error.text(1), place.unwrap_or_default())
}
