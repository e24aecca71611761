//! The one representation that both front ends build and both printers read.
//!
//! A tree has GDScript's meaning. Facts that change behaviour are fields. Surface hints (blank
//! lines, a list broken over lines, redundant parentheses) exist for the printers, and [`compare`]
//! ignores them. Nodes documented as *TypeScript only* appear between the TypeScript front end or
//! printer and the `adapt` crate, and never in a GDScript tree.

pub mod build;
pub mod comment_text;
mod comments;
mod compare;
mod declaration;
mod diagnostic;
mod expression;
pub mod intrinsic;
pub mod limits;
pub mod names;
pub mod numbers;
mod printable;
mod search;
mod span;
mod statement;
mod trivia;
mod types;
mod untyped;
mod visit;
mod walks;

pub use comments::CommentPool;
pub use compare::{Difference, compare};
pub use declaration::*;
pub use diagnostic::{Code, Diagnostic, Fix, Report, Severity};
pub use expression::*;
pub use limits::{MAX_CHAIN, MAX_NESTING};
pub use printable::{GdTree, TsTree};
pub use span::Span;
pub use statement::*;
pub use trivia::{Comment, CommentKind, Commented, Comments, List, Trivia};
pub use types::{Tag, Type, TypeKind};
pub use untyped::Untyped;
pub use visit::{NodeId, read, rewrite};
pub use walks::{each, walk};

/// An identifier, as written.
pub type Name = smol_str::SmolStr;
