//! The minor versions of Godot 4 that brought features of the language.

pub const IS_NOT: u8 = 3;
pub const MERGED: u8 = 3;
pub const TYPED_DICTIONARIES: u8 = 4;
pub const WARNING_RANGES: u8 = 4;
pub const ABSTRACT_AND_VARIADIC: u8 = 5;
