//! Debugs a running game at its TypeScript lines, and swaps its scripts as they are built.
//!
//! The game connects to this crate as it would to Godot's editor. [`serve`] puts the Debug Adapter
//! Protocol in front of that, and [`play`] only swaps scripts. Builds and processes are a [`Host`]'s.

mod breakpoints;
mod client;
mod crowding;
mod display;
mod evaluation;
mod inspection;
mod link;
mod outline;
mod play;
mod program;
mod reload;
mod session;
mod stepping;
mod variant;

use std::ffi::OsString;
use std::path::Path;

pub use client::Client;
pub use link::{Events, Mailbox};
pub use play::play;
pub use program::Program;
pub use session::serve;

/// The stack that [`serve`] and [`play`] need, since they walk the trees of scripts.
pub const STACK_BYTES: usize = gdts_core_ir::limits::STACK_BYTES;

/// A failure is a sentence for the user.
pub type Result<T> = std::result::Result<T, String>;

/// Godot's major and minor version.
pub type Version = (u32, u32);

/// What builds the project and runs Godot. It tells of later events through its [`Events`].
pub trait Host {
    /// Builds the project around a path, and again whenever a file changes.
    fn build(&mut self, project: &Path) -> Result<Program>;

    /// Starts the game of the project that was built.
    fn start(&mut self, arguments: Vec<OsString>) -> Result<Version>;

    /// The game runs this program from now on.
    fn swapped(&mut self, program: &Program);

    /// Ends the game, if it is running.
    fn stop(&mut self);

    fn say(&mut self, line: &str);
}
