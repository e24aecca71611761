//! The types that a whole program shows for the declarations that its GDScript leaves untyped.
//!
//! Values flow between `cells` until none grows, which `solution` sees to and `evaluation` follows member by member.
//! [`types`] then chooses what `tsc` is told, and [`annotated`] what Godot can be told with no change in behaviour.

mod assumptions;
mod cells;
mod choice;
mod coverage;
mod declarations;
mod evaluation;
mod family;
mod mentions;
mod nodes;
mod proof;
mod solution;
mod table;
mod types;
mod uses;
mod value;

pub use coverage::{Coverage, coverage};
pub use proof::{Outside, annotated};
pub use types::{Found, Types, misleads_tsc, types};
