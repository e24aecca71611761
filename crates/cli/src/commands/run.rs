//! `gdts run` and `gdts trace`.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};

use gdts_debugger::Mailbox;

use super::live::{self, Live};
use super::{Outcome, Place, build};
use crate::engine::Engine;
use crate::failure::{Failure, OnDisk, Result};
use crate::locations::Locations;
use crate::terminal;
use crate::workspace::Purpose;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Place,
    /// Go on building, and swap each changed script into the running game
    #[arg(long)]
    watch: bool,
    /// Passed on to Godot, which is $GODOT_PATH or on the PATH
    #[arg(last = true)]
    godot_arguments: Vec<OsString>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    if arguments.watch {
        return play(arguments);
    }
    let (workspace, engine) = (arguments.place.workspace()?, Engine::require()?);
    if build::build(&workspace, &build::Choices::default())? != Outcome::Success {
        terminal::say("Godot was not started.");
        return Ok(Outcome::InputErrors);
    }
    let contents = workspace.read(Purpose::Building)?;
    engine.import_if_stale(&workspace, &contents)?;

    let mut command = engine.command(&workspace.folder.godot_root());
    command.args(&arguments.godot_arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut godot = command.spawn().on_disk("run", &engine.0)?;
    let locations = Mutex::new(Locations::new(&workspace, contents.project));
    let (output, errors) = (godot.stdout.take(), godot.stderr.take());
    std::thread::scope(|scope| {
        scope.spawn(|| output.map(|output| relay(output, io::stdout(), &locations)));
        errors.map(|errors| relay(errors, io::stderr(), &locations))
    });
    Ok(Outcome::passed(godot.wait().on_disk("run", &engine.0)?))
}

fn play(Arguments { place, godot_arguments, .. }: &Arguments) -> Result<Outcome> {
    let mailbox = Mailbox::default();
    // The game goes on though nobody reads what it prints.
    let print = |text: String, is_error| match is_error {
        true => _ = io::stderr().write_all(text.as_bytes()),
        false => _ = io::stdout().write_all(text.as_bytes()),
    };
    let mut host = Live::new(mailbox.events.clone(), print);
    let session =
        || gdts_debugger::play(&mut host, mailbox, &place.project, godot_arguments.clone());
    match live::on_large_stack(session)? {
        Ok(status) => Ok(Outcome::Passed(status.try_into().unwrap_or(1))),
        Err(_) if host.has_input_errors => {
            terminal::say("Godot was not started.");
            Ok(Outcome::InputErrors)
        }
        Err(message) => Err(Failure::Misuse(message)),
    }
}

pub fn trace(place: &Place) -> Result<Outcome> {
    let workspace = place.workspace()?;
    let locations =
        Mutex::new(Locations::new(&workspace, workspace.read(Purpose::Building)?.project));
    match relay(io::stdin(), io::stdout(), &locations) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(cause).on_disk("pass on", Path::new("the log"))
        }
        _ => Ok(Outcome::Success),
    }
}

/// Passes each line on as it comes. One that is not text passes untouched.
fn relay(from: impl Read, mut to: impl Write, locations: &Mutex<Locations>) -> io::Result<()> {
    let (mut reader, mut line) = (BufReader::new(from), Vec::new());
    while reader.read_until(b'\n', &mut line)? > 0 {
        let rewritten = str::from_utf8(&line)
            .map(|text| locations.lock().unwrap_or_else(PoisonError::into_inner).rewrite(text));
        to.write_all(rewritten.as_ref().map_or(&line, |text| text.as_bytes()))?;
        to.flush()?;
        line.clear();
    }
    Ok(())
}
