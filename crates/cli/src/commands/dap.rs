//! `gdts dap`.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use gdts_debugger::{Client, Mailbox};

use super::Outcome;
use super::live::{self, Live};
use crate::failure::Result;
use crate::{framing, terminal};

/// When Godot tries to send a value that holds itself, it reports one error and then a thousand more.
#[derive(Default)]
struct Echoes(AtomicBool);

impl Echoes {
    fn include(&self, line: &str) -> bool {
        let follows = line.starts_with(' ')
            || line.starts_with("ERROR: Condition \"err")
            || line.starts_with("ERROR: Failed to encode variant");
        let is_echo = line.starts_with("ERROR: Potential infinite recursion detected")
            || follows && self.0.load(Ordering::Relaxed);
        self.0.store(is_echo, Ordering::Relaxed);
        is_echo
    }
}

pub fn run() -> Result<Outcome> {
    let (client, mailbox) = (Client::new(io::stdout()), Mailbox::default());
    let events = mailbox.events.clone();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| framing::body(&mut input)).for_each(|body| events.request(body));
        events.client_gone();
    });
    let (console, screen) = (client.clone(), client.clone());
    terminal::redirect(move |line| console.say(line));
    let echoes = Echoes::default();
    let mut host = Live::new(mailbox.events.clone(), move |text, is_error| {
        if !(is_error && echoes.include(&text)) {
            screen.print(text, is_error);
        }
    });
    live::on_large_stack(move || gdts_debugger::serve(&mut host, mailbox, client))?;
    Ok(Outcome::Success)
}
