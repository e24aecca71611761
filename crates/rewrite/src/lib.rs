//! What every rewrite of a tree needs, whichever language it works towards.

pub mod build;
pub mod effects;
pub mod hoist;
mod names;

pub use names::Names;
