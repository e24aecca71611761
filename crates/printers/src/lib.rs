//! Writes the IR out as GDScript or as TypeScript.
//!
//! A printer knows no types and no other file. It takes parentheses from its language's precedence
//! table, and layout from the tree's hints.

mod document;
mod gdscript;
mod quoting;
mod typescript;

pub use gdscript::{Layout, print as gdscript};
pub use typescript::print as typescript;
