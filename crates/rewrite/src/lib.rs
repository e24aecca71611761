//! What every rewrite of a tree needs, whichever language it works towards.

pub mod build;
pub mod effects;
mod footprint;
pub mod hoist;
mod names;

pub use footprint::{Footprint, Lambdas};
pub use names::Names;
