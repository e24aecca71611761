//! What the user reads. Results go to standard output, and all else to standard error.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::OnceLock;

use annotate_snippets::{Group, Level, Renderer};
use anstyle::AnsiColor;
use gdts::Diagnostic;

use crate::failure::{Failure, OnDisk, Result};
use crate::finding::Finding;

/// Writes a result exactly. A reader that has seen enough, such as `head`, is no failure.
pub fn result(text: &str) -> Result<()> {
    finish(std::io::stdout().write_all(text.as_bytes()))
}

/// Writes a result whose colours are dropped unless a terminal shows it.
pub fn coloured_result(text: &str) -> Result<()> {
    finish(anstream::stdout().write_all(text.as_bytes()))
}

fn finish(written: std::io::Result<()>) -> Result<()> {
    match written {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        _ => written.on_disk("write", Path::new("standard output")),
    }
}

type Listener = Box<dyn Fn(&str) + Send + Sync>;

static LISTENER: OnceLock<Listener> = OnceLock::new();

/// From now on, each line goes there without its colours, and not to standard error.
pub fn redirect(listener: impl Fn(&str) + Send + Sync + 'static) {
    LISTENER.get_or_init(|| Box::new(listener));
}

pub fn say(line: &str) {
    if let Some(listener) = LISTENER.get() {
        return listener(&anstream::adapter::strip_str(line).to_string());
    }
    crate::progress::clear();
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn paint(colour: AnsiColor, text: &str) -> String {
    let style = colour.on_default();
    format!("{style}{text}{style:#}")
}

pub fn failure(failure: &Failure) {
    error(&failure.to_string());
}

pub fn error(message: &str) {
    say(&Renderer::styled().render(&[Group::with_title(Level::ERROR.primary_title(message))]));
}

pub fn warning(message: &str) {
    say(&Renderer::styled().render(&[Group::with_title(Level::WARNING.primary_title(message))]));
}

/// `shown_path` leads from the current folder to the diagnostic's file.
pub fn diagnostic(found: &Diagnostic, shown_path: &str) {
    say(&Finding::of(found, shown_path).rendered());
}

pub fn painted_diff(diff: &str) -> impl Iterator<Item = String> {
    diff.lines().map(|line| match line.chars().next() {
        Some('-') => paint(AnsiColor::Red, line),
        Some('+') => paint(AnsiColor::Green, line),
        Some('@') => paint(AnsiColor::Cyan, line),
        _ => line.to_owned(),
    })
}

/// `1 script`, `2 scripts`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A heading and the paths that it is about, if there are any.
pub fn list<Item: AsRef<str>>(heading: &str, paths: &[Item]) {
    if !paths.is_empty() {
        say(heading);
        paths.iter().for_each(|path| say(&format!("  {}", path.as_ref())));
    }
}

/// A path as one word of a shell command.
pub fn shell_word(path: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "/._-".contains(character);
    let dot = if path.starts_with('-') { "./" } else { "" };
    if cfg!(windows) {
        format!("\"{dot}{path}\"")
    } else if path.chars().all(is_plain) {
        format!("{dot}{path}")
    } else {
        format!("'{dot}{}'", path.replace('\'', r"'\''"))
    }
}
