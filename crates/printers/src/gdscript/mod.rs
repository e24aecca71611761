//! The GDScript printer.
//!
//! GDScript is not laid out by width: a list breaks where the tree says that its author broke it,
//! so that a migrated script comes back with its own lines.

mod class;
mod expression;
mod list;
mod statement;
mod writer;

use gdts_core_ir::{Annotation, Module};

use writer::Writer;

pub fn print(module: &Module) -> String {
    let mut writer = Writer::default();
    writer.module(module);
    writer.finish()
}

/// An annotation on one line.
pub(crate) fn annotation(annotation: &Annotation) -> String {
    let mut writer = Writer::single_line();
    writer.annotation(annotation);
    writer.finish().trim_end().to_owned()
}
