use std::sync::Arc;

use gdts_printers::Mark;
use gdts_project::header;

use crate::sources::Text;
use crate::{Diagnostic, SourceMap};

/// One file's conversion.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// The file that was converted, from the project's root.
    pub source: String,
    /// Where the text belongs.
    pub path: String,
    /// Absent if a diagnostic is an error.
    pub text: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// The source, and the printer's marks. Both sides count from below any header.
    pub(crate) origin: Option<(Arc<Text>, Vec<Mark>)>,
    /// The text, if its conversion has already parsed it.
    pub(crate) parsed: Option<Arc<Text>>,
}

impl Output {
    /// Where each part of the text comes from. Absent if there is no text or no source.
    pub fn source_map(&self) -> Option<SourceMap> {
        let (text, (source, marks)) = (self.text.as_deref()?, self.origin.as_ref()?);
        let [text_start, source_start] =
            [text, source.as_str()].map(|whole| whole.len() - header::strip(whole).len());
        let offsets = marks.iter().map(|mark| {
            (text_start + mark.printed as usize, source_start + mark.source.start as usize)
        });
        Some(SourceMap::new((&self.path, text), (&self.source, source.as_str()), offsets))
    }
}
