//! How large an input may be. Every pass recurses over its tree, so the front ends enforce these.

/// How deep GDScript's brackets and blocks may nest.
pub const MAX_NESTING: usize = 200;

/// How many operators and member accesses may stack up in one expression.
pub const MAX_CHAIN: usize = 2_000;

/// How deep TypeScript may nest. There an operator can be a call, and each `else` nests.
pub const MAX_TYPESCRIPT_NESTING: usize = 5_000;

pub const MAX_SCRIPT_BYTES: usize = 16 << 20;

/// A script's tokens, where a name or an operator counts as three literals. Memory grows with them
/// and not with the bytes, and so many can be migrated in 4 GB.
pub const MAX_SCRIPT_WEIGHT: usize = 2_500_000;

/// Room for what the largest script migrates to.
pub const MAX_TYPESCRIPT_BYTES: usize = 48 << 20;

/// The stack that work within these limits needs. Frames are larger without optimisation, and only
/// the part of a stack that is used takes up memory.
pub const STACK_BYTES: usize = if cfg!(debug_assertions) { 256 << 20 } else { 64 << 20 };
