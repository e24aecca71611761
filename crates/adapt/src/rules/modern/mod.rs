//! The syntax of the modern dialect, as far as its GDScript depends on types.

pub mod accessors;
pub mod arguments;
pub mod constants;
pub mod fallbacks;
mod hoister;
pub mod operations;
pub mod properties;
pub mod sequences;
pub mod spread;
pub mod tagged_names;
pub mod top_level;
pub mod tuples;
