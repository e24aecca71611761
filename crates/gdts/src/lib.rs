//! Converts between GDScript and TypeScript, in memory.
//!
//! A conversion is right, or its [`Diagnostic`]s say where and why it is not. Nothing here touches
//! the disk or needs Godot or Node.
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
//! Scripts that refer to each other go into a [`Project`], which also checks round trips.

mod build;
mod diagnostic;
mod lines;
mod migrate;
mod output;
mod programs;
mod progress;
mod project;
mod pull;
mod reporting;
mod round_trip;
mod scripts;
mod source_map;
mod sources;
mod target;
mod threads;
mod typings;

pub use diagnostic::{Diagnostic, Edit, Fix, Severity};
pub use output::Output;
pub use project::{Checks, Error, Project, Style};
pub use pull::{Conflict, Pulled};
pub use round_trip::{RoundTrip, Verdict};
pub use source_map::{Position, SourceMap};
pub use target::Target;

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
    output.text = output.text.map(|text| gdts_project::header::strip(&text).to_owned());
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
