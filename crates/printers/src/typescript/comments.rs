//! Comments, blank lines and the braces that hold lines.

use gdts_core_ir::comment_text::{escape_block, escape_line};
use gdts_core_ir::*;

use super::Layout;
use super::code::Code;
use crate::document::{Document, document};

pub fn blank_line() -> Document {
    document![Document::hard_line(), Document::hard_line()]
}

fn gap(is_blank: bool) -> Document {
    if is_blank { blank_line() } else { Document::hard_line() }
}

/// A line of JSDoc, from its `*` on.
fn starred(comment: &Comment) -> String {
    escape_block(&format!("*{}", escape_line(comment.text.trim_end())))
}

fn text(comment: &Comment) -> String {
    match comment.kind {
        CommentKind::Documentation => format!("/*{} */", starred(comment)),
        CommentKind::Block => note(&comment.text),
        CommentKind::Directive => format!("// @gd.{}", comment.text),
        CommentKind::Line => {
            let is_region =
                comment.text.starts_with("region") || comment.text.starts_with("endregion");
            format!(
                "//{}{}",
                if is_region { "#" } else { "" },
                escape_line(comment.text.trim_end())
            )
        }
    }
}

pub fn note(text: &str) -> String {
    let before = if text.starts_with('\n') { "" } else { " " };
    let after = if text.contains('\n') { "" } else { " " };
    let text = if text.contains('\n') { text } else { text.trim() };
    format!("/*{before}{}{after}*/", escape_block(text))
}

/// Comments on lines of their own, with no line break after the last.
pub fn lines(comments: &[Comment]) -> Document {
    let is_joined = |above: &Comment, below: &Comment| {
        [above.kind, below.kind] == [CommentKind::Documentation; 2] && !below.blank_before
    };
    let parts = comments.chunk_by(is_joined).flat_map(|chunk| {
        let comment = match chunk {
            [only] => text(only).into(),
            _ => {
                let rows =
                    chunk.iter().map(|row| document![Document::hard_line(), " ", starred(row)]);
                document!["/**", rows.collect::<Document>(), Document::hard_line(), " */"]
            }
        };
        [gap(chunk[0].blank_before), comment]
    });
    parts.skip(1).collect()
}

/// A node's comments, and the line break between them and the node.
pub fn leading(trivia: &Trivia) -> Document {
    (!trivia.leading.is_empty())
        .then(|| document![lines(&trivia.leading), gap(trivia.blank_before)])
        .into()
}

pub fn trailing(comment: &Option<Box<Comment>>) -> Document {
    comment.as_ref().map(|comment| Document::suffix(&text(comment))).into()
}

/// Comments below the last item of a list.
pub fn closing(comments: &[Comment], is_alone: bool) -> Document {
    comments
        .first()
        .map(|first| document![gap(first.blank_before && !is_alone), lines(comments)])
        .into()
}

/// A node on a new line, with its comments.
pub fn line(trivia: &Trivia, is_first: bool, node: Document) -> Document {
    document![
        gap(trivia.is_set_apart() && !is_first),
        leading(trivia),
        node,
        trailing(&trivia.trailing)
    ]
}

impl Layout {
    /// The comment after a list's opening bracket. Prettier gives it a line of its own.
    pub(super) fn opening<T>(self, list: &List<T>) -> Document {
        match list.opening.as_deref() {
            // Below the bracket, documentation would be the first item's.
            Some(comment) if !self.keeps_hints() && comment.kind == CommentKind::Line => {
                document![Document::hard_line(), text(comment)]
            }
            _ => trailing(&list.opening),
        }
    }

    /// A declaration on a new line. Its documentation goes above it, where editors look for it.
    pub(super) fn declaration(self, trivia: &Trivia, is_first: bool, node: Document) -> Document {
        let documents = |comment: &Comment| comment.kind == CommentKind::Documentation;
        if self.keeps_hints()
            || !trivia.trailing.as_deref().is_some_and(documents)
            || trivia.leading.iter().any(documents)
        {
            return line(trivia, is_first, node);
        }
        let mut above = trivia.clone();
        let blank_before = std::mem::take(&mut above.blank_before);
        above
            .leading
            .extend(above.trailing.take().map(|comment| Comment { blank_before, ..*comment }));
        line(&above, is_first, node)
    }

    /// Documentation at the end of a row of elements is about them all, so it goes above the first.
    pub(super) fn documented_above(self, mut elements: List<Code>) -> List<Code> {
        let rows = elements.items.chunk_by_mut(|_, next| !next.trivia.starts_line);
        for row in rows.filter(|_| !self.keeps_hints()) {
            let beside = &mut row[row.len() - 1].trivia.trailing;
            if let Some(comment) = beside.take_if(|last| last.kind == CommentKind::Documentation) {
                let first = &mut row[0].trivia;
                let blank_before = std::mem::take(&mut first.blank_before);
                first.leading.extend([Comment { blank_before, ..*comment }]);
            }
        }
        elements
    }

    /// Braces around `lines`, with the comments of the list that the lines come from.
    pub(super) fn braces<T>(self, list: &List<T>, lines: Vec<Document>) -> Document {
        if lines.is_empty() && list.opening.is_none() && list.closing.is_empty() {
            return "{}".into();
        }
        let closing = closing(&list.closing, lines.is_empty());
        let inside: Document =
            [self.opening(list)].into_iter().chain(lines).chain([closing]).collect();
        document!["{", inside.indent(), Document::hard_line(), "}"]
    }

    /// Braces around the items of a list, each on a line of its own.
    pub(super) fn block<T: Commented>(
        self,
        list: &List<T>,
        print: impl Fn(&T) -> Document,
    ) -> Document {
        let lines = list.items.iter().enumerate();
        self.braces(
            list,
            lines.map(|(position, item)| line(item.trivia(), position == 0, print(item))).collect(),
        )
    }
}
