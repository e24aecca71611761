//! The rewrites between GDScript's meaning and TypeScript's.
//!
//! Each module of `rules` holds one rule, in both directions. `stages` runs them in order, and says
//! why that is the order.

mod context;
mod equivalence;
mod excuses;
mod rules;
mod spelling;
mod stages;
#[cfg(test)]
mod testing;
mod walk;

use context::Context;

pub use equivalence::difference;
pub use rules::modern::accessors::decorate;
pub use rules::modern::top_level::movable;
pub use rules::references::Usage;
pub use rules::style::simplify;
pub use rules::support::is_support;
pub use stages::{arrange, lower, protect, raise, raise_beside};
