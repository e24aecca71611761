//! A subclass's member with the name of an inherited one. TypeScript lets it differ in more ways
//! than Godot.

mod fields;
pub mod methods;

pub use fields::lower;
