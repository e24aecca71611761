//! Converts between GDScript and TypeScript.
//!
//! A conversion is right, or its [`Diagnostic`]s say where and why it is not. Conversions work
//! in memory: only [`Project::open`], [`assert_round_trips`] and the module [`disk`] read files, and
//! nothing writes them or needs Godot or Node.
//!
//! # One script
//!
//! ```
//! let gdscript = "extends Node2D\n\nvar speed := 4.0\n\n\nfunc drop_sprite() -> void:\n\t$Sprite.queue_free()\n";
//!
//! let typescript = gdts::to_typescript(gdscript).text.expect("the script is valid");
//! assert!(typescript.contains(r#"this.get_node("Sprite").queue_free();"#));
//!
//! let back = gdts::to_gdscript(&typescript, gdts::Style::Idiomatic);
//! assert_eq!(back.text.as_deref(), Some(gdscript));
//! ```
//!
//! # Problems are values
//!
//! ```
//! let typescript = "export class _Bad extends Node {\n  first = this.owner ?? this;\n}\n";
//! let output = gdts::to_gdscript(typescript, gdts::Style::Explicit);
//!
//! assert_eq!(output.text, None);
//! let problem = &output.diagnostics[0];
//! assert_eq!((problem.code, problem.line, problem.column), ("unsupported", 2, 11));
//! ```
//!
//! # A whole project
//!
//! Scripts that refer to each other go into a [`Project`], which [`Project::open`] reads from the
//! disk and [`Project::add`] fills by hand. A [`Snapshot`] of it answers several questions from one
//! analysis, and [`assert_round_trips`] is a whole regression test.

mod analysis;
mod as_gdscript;
mod assertion;
mod build;
mod check;
mod configuration;
mod declarations;
mod diagnostic;
pub mod disk;
mod inference;
mod lines;
mod migrate;
mod migration;
mod moving;
mod other_files;
mod output;
mod programs;
mod progress;
mod project;
mod pull;
mod reporting;
mod retarget;
mod round_trip;
mod snapshot;
mod source_map;
mod sources;
mod target;
mod threads;
mod typings;
mod upgrade;
mod wiring;

pub use assertion::assert_round_trips;
pub use configuration::{Configuration, Dialect, LineEnds, Style};
pub use declarations::Declaration;
pub use diagnostic::{Diagnostic, Edit, Fix, Severity};
pub use disk::OpenError;
pub use migration::{Migration, Typing, Untyped};
pub use output::Output;
pub use project::{Checks, Error, Project};
pub use pull::{Conflict, Pulled};
pub use round_trip::{RoundTrip, Verdict};
pub use snapshot::Snapshot;
pub use source_map::{Position, SourceMap};
pub use target::{Restriction, Target};
pub use upgrade::Upgraded;
pub use wiring::{Location, Mismatch, RenameError, Replacement};

/// Reads the comment that opens a generated script.
///
/// It names the source and holds a checksum of the rest, by which a tool that writes scripts tells
/// an earlier output from one that somebody has edited since.
///
/// ```
/// let mut project = gdts::Project::new();
/// project.add("ts/door.ts", "export class Door extends Node {}\n")?;
/// let script = project.build().remove(0).text.unwrap_or_default();
///
/// assert!(gdts::header::names(&script, "ts/door.ts"));
/// assert!(gdts::header::is_pristine(&script));
/// assert!(!gdts::header::is_pristine(&format!("{script}var added\n")));
/// # Ok::<(), gdts::Error>(())
/// ```
pub mod header {
    #[doc(inline)]
    pub use gdts_project::header::{
        checksum, is_pristine, names, restored, source, stated_checksum, strip, with_source,
    };
}

/// No larger file of either language is converted, so a caller need not read more of one.
pub const MAX_FILE_BYTES: usize = gdts_core_ir::limits::MAX_TYPESCRIPT_BYTES;

const SCRIPT: &str = "script.gd";
const TYPESCRIPT: &str = "ts/script.ts";

/// Converts a script that stands alone, for Godot 4.6. It is taken to be `res://script.gd`.
pub fn to_typescript(gdscript: &str) -> Output {
    Project::with_file(SCRIPT, gdscript).migrate().pop().unwrap_or_default()
}

/// Converts a TypeScript file that stands alone, for Godot 4.6. It is taken to be `ts/script.ts`.
pub fn to_gdscript(typescript: &str, style: Style) -> Output {
    let mut project = Project::with_file(TYPESCRIPT, typescript);
    project.set_style(style);
    let mut output = project.build().pop().unwrap_or_default();
    output.text = output.text.map(|text| header::strip(&text).to_owned());
    output
}

/// Converts a script that stands alone to TypeScript and back, twice.
///
/// ```
/// let trip = gdts::round_trip("extends Node\n\nvar alive = true && self.is_inside_tree()\n");
/// assert_eq!(trip.verdict, gdts::Verdict::Respelled);
/// assert!(trip.diff().contains("+var alive = true and is_inside_tree()"));
/// ```
pub fn round_trip(gdscript: &str) -> RoundTrip {
    Project::with_file(SCRIPT, gdscript).round_trip().pop().unwrap_or_default()
}
