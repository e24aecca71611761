//! The GDScript printer.
//!
//! GDScript is not laid out by width: a list breaks where the tree says that its author broke it,
//! so that a migrated script comes back with its own lines.

mod class;
mod expression;
mod list;
mod statement;
mod writer;

use gdts_core_ir::{Annotation, GdTree};

use crate::Printed;
use writer::Writer;

/// Whose conventions the text follows, where the tree has no hint.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Layout {
    /// Two blank lines around a function, and the quotes that need fewer escapes.
    #[default]
    StyleGuide,
    /// One blank line, and double quotes.
    Uniform,
}

/// How the project's files are indented, and how their lines end.
#[derive(Clone, Copy, Default)]
pub struct Whitespace {
    /// For each level; a tab if absent.
    pub spaces: Option<u8>,
    pub is_crlf: bool,
}

pub fn print(tree: GdTree, layout: Layout, whitespace: Whitespace) -> Printed {
    let mut writer = Writer::default();
    (writer.layout, writer.whitespace) = (layout, whitespace);
    writer.module(tree.module());
    writer.finish()
}

/// An annotation on one line.
pub(crate) fn annotation(annotation: &Annotation) -> String {
    let mut writer = Writer::single_line();
    writer.annotation(annotation);
    writer.finish().text.trim_end().to_owned()
}
