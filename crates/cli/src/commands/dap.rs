//! `gdts dap`.

use std::io;

use gdts_debugger::{Client, Mailbox};

use super::Outcome;
use super::live::{self, Live};
use crate::failure::Result;
use crate::{framing, terminal};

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
    let mut host =
        Live::new(mailbox.events.clone(), move |text, is_error| screen.print(text, is_error));
    live::on_large_stack(move || gdts_debugger::serve(&mut host, mailbox, client))?;
    Ok(Outcome::Success)
}
