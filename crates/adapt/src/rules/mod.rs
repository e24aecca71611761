//! One module for each construct whose meaning or spelling differs between the languages.
//!
//! A rule has a function for each stage that it takes part in: `raise` and `protect` towards
//! TypeScript, and `inspect`, `rewrite` and `lower` towards GDScript.

pub mod annotations;
pub mod calls;
pub mod captures;
pub mod comments;
pub mod constructors;
pub mod conversions;
pub mod declarations;
pub mod dictionaries;
pub mod different_meaning;
pub mod enums;
pub mod evaluation_order;
pub mod fatal_warnings;
pub mod found_types;
pub mod habits;
pub mod inferred_types;
pub mod library;
pub mod locals;
pub mod logic;
pub mod loops;
pub mod matching;
pub mod member_order;
pub mod modern;
pub mod operators;
pub mod overrides;
pub mod plain_strings;
pub mod references;
pub mod refusals;
pub mod released_meaning;
pub mod returns;
pub mod strictness;
pub mod style;
pub mod support;
pub mod tsc_escapes;
pub mod typed_slots;
pub mod types;
pub mod unassigned;
pub mod void_operands;
