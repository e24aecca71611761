//! What only the modern dialect has. These grammars use the types of the classic ones.

mod jumps;
mod library;
mod operators;
mod patterns;

use crate::generator::Grammar;

pub const GRAMMARS: &[&Grammar] =
    &[&operators::GRAMMAR, &patterns::GRAMMAR, &jumps::GRAMMAR, &library::GRAMMAR];
