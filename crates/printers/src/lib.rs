//! Writes the IR out as GDScript or as TypeScript.
//!
//! A printer knows no types and no other file. It takes parentheses from its language's precedence
//! table, and layout from the tree's hints.

mod document;
mod gdscript;
mod quoting;
mod typescript;

pub use gdscript::{Layout, Whitespace, print as gdscript};
pub use typescript::{Fragments, Layout as TypeScriptLayout, print as typescript};

#[derive(Clone, Debug, Default)]
pub struct Printed {
    pub text: String,
    /// In the order of the text.
    pub marks: Vec<Mark>,
}

impl Printed {
    /// The source of the node that was printed at an offset.
    pub fn source_of(&self, offset: u32) -> gdts_core_ir::Span {
        let after = self.marks.partition_point(|mark| mark.printed <= offset);
        self.marks[..after].last().map(|mark| mark.source).unwrap_or_default()
    }
}

/// Where a node starts in the text, in bytes, and where it is in the source.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub printed: u32,
    pub source: gdts_core_ir::Span,
}

impl Mark {
    /// `None` for a node that has no place in the source.
    fn new(printed: &str, source: gdts_core_ir::Span) -> Option<Self> {
        let mark = Self { printed: printed.len().try_into().ok()?, source };
        (source.end > 0).then_some(mark)
    }
}
