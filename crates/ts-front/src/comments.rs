//! Sorts swc's comments into their kinds.

use gdts_core_ir::comment_text::{unescape_block, unescape_line};
use gdts_core_ir::{Comment, CommentKind};
use swc_common::comments::{self as swc, SingleThreadedComments};

/// The length of the comment that `text` starts with.
pub fn length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        let line = &text[..text.find('\n').unwrap_or(text.len())];
        let other_ends = ['\r', '\u{2028}', '\u{2029}'].map(|end| line.find(end));
        return Some(other_ends.into_iter().flatten().min().unwrap_or(line.len()));
    }
    Some(text.strip_prefix("/*")?.find("*/").map_or(text.len(), |end| end + 4))
}

/// In source order, with one comment for each line of JSDoc.
pub fn collect(comments: SingleThreadedComments) -> Vec<Comment> {
    let (leading, trailing) = comments.take_all();
    let mut all: Vec<_> =
        leading.take().into_values().chain(trailing.take().into_values()).flatten().collect();
    all.sort_by_key(|comment| comment.span.lo);
    all.dedup_by_key(|comment| comment.span.lo);
    // These speak to whoever reports the warnings, and the GDScript has no use for them.
    all.retain(|comment| !comment.text.trim_start().starts_with("@gd.ignore:"));
    let split = |comment: &swc::Comment| {
        let span = crate::span(&comment.span);
        let (kind, texts) = read(comment);
        texts.into_iter().map(move |text| Comment { kind, text, span, blank_before: false })
    };
    all.iter().flat_map(split).collect()
}

fn read(comment: &swc::Comment) -> (CommentKind, Vec<String>) {
    let text = comment.text.as_str();
    if comment.kind == swc::CommentKind::Line {
        if let Some(instruction) = text.trim_start().strip_prefix("@gd.") {
            return (CommentKind::Directive, vec![instruction.trim_end().to_owned()]);
        }
        let region = text
            .strip_prefix('#')
            .filter(|rest| rest.starts_with("region") || rest.starts_with("endregion"));
        return (CommentKind::Line, vec![unescape_line(region.unwrap_or(text).trim_end())]);
    }
    let text = unescape_block(text).replace("\r\n", "\n");
    if !text.starts_with('*') {
        let text =
            if text.contains('\n') { text.strip_prefix(' ').unwrap_or(&text) } else { text.trim() };
        return (CommentKind::Block, vec![text.to_owned()]);
    }
    let mut lines: Vec<_> = text.split('\n').map(str::trim).collect();
    if lines.len() > 1 {
        lines.pop_if(|last| last.is_empty());
        lines.drain(..usize::from(lines.len() > 1 && lines[0] == "*"));
    }
    let line =
        |line: &str| line.strip_prefix('*').map_or_else(|| format!(" {line}"), unescape_line);
    (CommentKind::Documentation, lines.into_iter().map(line).collect())
}
