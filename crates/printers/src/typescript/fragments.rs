//! Parts of a file, to be put into TypeScript that somebody else laid out.

use gdts_core_ir::*;

use super::{Context, Layout, class, comments};
use crate::Printed;
use crate::document::{Document, document};

/// An edit of the GDScript is to come back as it was written.
const LAYOUT: Layout = Layout::Hinted;

#[derive(Clone, Copy)]
pub struct Fragments<'a> {
    /// The text of one level of indentation.
    pub level: &'a str,
}

impl Fragments<'_> {
    fn render(self, document: &Document) -> String {
        document.render(LAYOUT.width(), self.level, 0).text.trim().to_owned()
    }

    /// The file without its imports and its `// @gd.typed`. `top` are declarations outside the class,
    /// and a class without a name is left out.
    pub fn file(self, top: &[Member], module: &Module) -> Printed {
        let preamble = (!module.preamble.is_empty())
            .then(|| document![comments::lines(&module.preamble), comments::blank_line()]);
        let mut anonymous_enums = 0;
        let mut line = |member: &Member| {
            let declaration = Context::new(LAYOUT).declaration(member, &mut anonymous_enums);
            comments::line(&member.trivia, false, declaration)
        };
        // The first class of a file is its script.
        let is_class = |member: &&Member| matches!(member.kind, MemberKind::Class(_));
        let above: Document =
            top.iter().filter(|member| !is_class(member)).map(&mut line).collect();
        let below: Document = top.iter().filter(is_class).map(line).collect();
        let class = match module.class.name {
            Some(_) => document![
                (!top.is_empty()).then(comments::blank_line),
                class::file_class(&module.class, LAYOUT)
            ],
            None => comments::closing(&module.class.members.closing, top.is_empty()),
        };
        document![preamble, above, class, below].render(LAYOUT.width(), self.level, 0)
    }

    pub fn value(self, value: &Expression) -> String {
        self.render(&Context::new(LAYOUT).expression(value))
    }

    /// An assignment, without its semicolon.
    pub fn assignment(self, statement: &Statement) -> String {
        self.render(&Context::new(LAYOUT).effect(statement))
    }

    pub fn imports(self, imports: &[Import], externals: &[Name]) -> String {
        self.render(&document![
            super::imports(imports),
            Document::hard_line(),
            super::externals(externals, &Module::default())
        ])
    }
}
