//! Lines, indentation and comments.

use gdts_core_ir::{Comment, CommentKind, Span, Trivia};

use crate::{Mark, Printed};

/// The style guide's limit, with a tab as four columns.
const WIDTH: usize = 100;

#[derive(Default)]
pub struct Writer {
    pub layout: super::Layout,
    pub whitespace: super::Whitespace,
    output: String,
    marks: Vec<Mark>,
    /// The node that the next text belongs to.
    marked: Option<Span>,
    /// Comments that wait for the end of the line.
    waiting: Vec<String>,
    line_is_open: bool,
    pub indent: usize,
    /// The indentation of the line on which the current statement began.
    pub statement_indent: usize,
    /// The next text is the first of a statement.
    pub is_at_head: bool,
    /// Inside brackets a line can break anywhere. A lambda's body is outside them again.
    pub in_brackets: bool,
    /// The last thing written was the indented body of a lambda.
    pub after_body: Option<Body>,
    /// Lists and strings stay on one line, whatever their hints say.
    pub is_single_line: bool,
    /// This is a trial, which may stop once it has written this much.
    budget: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Body {
    pub indent: usize,
    pub takes_comma: bool,
}

impl Writer {
    pub fn single_line() -> Self {
        Self { is_single_line: true, ..Self::default() }
    }

    pub fn finish(mut self) -> Printed {
        self.end_line();
        let Self { output: mut text, mut marks, whitespace, .. } = self;
        if whitespace.is_crlf {
            let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
            for mark in &mut marks {
                mark.printed +=
                    line_ends.partition_point(|end| *end < mark.printed as usize) as u32;
            }
            text = text.replace('\n', "\r\n");
        }
        Printed { text, marks }
    }

    /// Of several nodes that start together, the outermost counts.
    pub fn mark(&mut self, span: Span) {
        if self.budget.is_none() && span.end > 0 {
            self.marked.get_or_insert(span);
        }
    }

    fn write_indentation(&mut self, levels: usize) {
        let (blank, width) =
            self.whitespace.spaces.map_or(('\t', 1), |spaces| (' ', spaces.into()));
        self.output.extend(std::iter::repeat_n(blank, levels * width));
    }

    pub fn write(&mut self, mut text: &str) {
        self.is_at_head = false;
        let mut indent = self.indent;
        if let Some(body) = self.after_body.take()
            && !(body.takes_comma && text.starts_with(',') && self.line_is_open)
        {
            // Godot checks the first line after a lambda's body against the open blocks, even
            // inside brackets, so a level between the statement and the body is an error.
            self.end_line();
            indent = if indent == self.statement_indent { indent } else { body.indent };
        }
        if !std::mem::replace(&mut self.line_is_open, true) {
            self.write_indentation(indent);
            text = text.trim_start_matches(' ');
        }
        self.marks.extend(self.marked.take().and_then(|span| Mark::new(&self.output, span)));
        self.output += text;
    }

    pub fn end_line(&mut self) {
        if self.line_is_open {
            self.output.truncate(self.output.trim_end_matches(' ').len());
        }
        for comment in std::mem::take(&mut self.waiting) {
            if std::mem::take(&mut self.line_is_open) {
                self.output.push(' ');
            } else {
                self.write_indentation(self.indent);
            }
            self.output.extend([&comment, "\n"]);
        }
        if std::mem::take(&mut self.line_is_open) {
            self.output.push('\n');
        }
    }

    /// Breaks the line in the middle of an expression.
    pub fn continue_line(&mut self) {
        if self.in_brackets {
            self.end_line();
        } else {
            self.write(" \\\n");
            self.line_is_open = false;
        }
    }

    /// Ends the line, and makes sure that `count` blank lines follow, except at the top.
    pub fn blank_lines(&mut self, count: usize) {
        self.end_line();
        let present = self.output.len() - self.output.trim_end_matches('\n').len();
        if !self.output.is_empty() {
            self.output.extend(std::iter::repeat_n('\n', (count + 1).saturating_sub(present)));
        }
    }

    pub fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.indent += 1;
        write(self);
        self.indent -= 1;
    }

    pub fn bracketed(&mut self, open: &str, close: &str, write: impl FnOnce(&mut Self)) {
        self.write(open);
        let outside = std::mem::replace(&mut self.in_brackets, true);
        write(self);
        self.in_brackets = outside;
        self.write(close);
    }

    pub fn trailing<'a>(&mut self, comments: impl IntoIterator<Item = &'a Comment>) {
        for comment in comments {
            let text = match comment.kind {
                CommentKind::Block => comment.text.trim(),
                _ => &comment.text,
            };
            self.waiting.extend(text.split('\n').map(|line| {
                let marker = match comment.kind {
                    CommentKind::Documentation => "##",
                    CommentKind::Directive => "# @gd.",
                    // One more `#` would make it documentation, but a row of them is a banner.
                    CommentKind::Line if !line.starts_with('#') || line.starts_with("##") => "#",
                    CommentKind::Line | CommentKind::Block => "# ",
                };
                let line = line.trim_end();
                if line.is_empty() { marker.trim_end().to_owned() } else { [marker, line].concat() }
            }));
        }
    }

    /// Comments on lines of their own. At the top of a list, no blank line comes first.
    pub fn comment_lines(&mut self, comments: &[Comment], is_first: bool) {
        for (position, comment) in comments.iter().enumerate() {
            self.blank_lines(usize::from(comment.blank_before && (position > 0 || !is_first)));
            self.trailing([comment]);
            self.end_line();
        }
    }

    /// Starts a new line for a node, below its comments.
    pub fn leading(&mut self, trivia: &Trivia, is_first: bool) {
        self.comment_lines(&trivia.leading, is_first);
        let is_first = is_first && trivia.leading.is_empty();
        self.blank_lines(usize::from(trivia.blank_before && !is_first));
    }

    pub fn is_over_budget(&self) -> bool {
        self.budget.is_some_and(|budget| self.output.len() > budget)
    }

    /// How many columns `write` takes, if it stays on one line and within `limit`.
    pub fn measure(&self, limit: usize, write: impl FnOnce(&mut Self)) -> Option<usize> {
        if self.budget.is_some() {
            return Some(0);
        }
        let mut trial = Self { budget: Some(limit), in_brackets: true, ..Self::default() };
        write(&mut trial);
        let is_one_line = trial.waiting.is_empty() && !trial.output.contains('\n');
        is_one_line.then_some(trial.output.len())
    }

    /// The columns that are left on a new line at this indentation.
    pub fn room(&self) -> usize {
        WIDTH.saturating_sub(self.indent * 4)
    }
}
