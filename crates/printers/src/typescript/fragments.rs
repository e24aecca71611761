//! Parts of a file, to be put into TypeScript that somebody else laid out.

use gdts_core_ir::*;

use super::{Context, WIDTH, class, comments};
use crate::document::{Document, document};

/// Each text starts where its first line is already indented, and has no line end after its last.
#[derive(Clone, Copy)]
pub struct Fragments<'a> {
    pub class: &'a Class,
    /// The text of one level of indentation.
    pub level: &'a str,
    pub depth: usize,
}

impl Fragments<'_> {
    fn context(&self) -> Context<'_> {
        Context { class: Some(self.class), ..Context::default() }
    }

    fn render(&self, document: &Document) -> String {
        document.render(WIDTH, self.level, self.depth).text.trim().to_owned()
    }

    /// `anonymous_enums` is the number of the last one that the file has.
    pub fn members(
        &self,
        members: &[&Member],
        closing: &[Comment],
        anonymous_enums: &mut usize,
    ) -> String {
        let line = |member: &&Member| {
            comments::line(&member.trivia, false, self.context().member(member, anonymous_enums))
        };
        let lines: Document = members.iter().map(line).collect();
        self.render(&document![lines, comments::closing(closing, false)])
    }

    pub fn body(&self, function: &Function) -> String {
        self.render(&self.context().body(function))
    }

    pub fn value(&self, value: &Expression) -> String {
        self.render(&self.context().expression(value))
    }

    /// The class's comments and decorators, and its declaration up to the base.
    pub fn header(&self, above: &[Comment], annotations: &[Annotation]) -> String {
        let above = Trivia { leading: above.into(), ..Trivia::default() };
        let annotations = self.context().annotations(annotations);
        self.render(&document![comments::leading(&above), annotations, class::header(self.class)])
    }

    pub fn imports(&self, imports: &[Import], externals: &[Name]) -> String {
        self.render(&document![
            super::imports(imports),
            Document::hard_line(),
            super::externals(externals, &Module::default())
        ])
    }
}
