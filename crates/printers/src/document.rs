//! A document algebra after Wadler's "A prettier printer", with Prettier's additions: text
//! that waits for the end of the line, a choice among layouts, and a value that hangs below its `=`.

use std::rc::Rc;

use gdts_core_ir::Span;
use smol_str::SmolStr;
use unicode_width::UnicodeWidthStr;

use crate::{Mark, Printed};

/// The columns that a level counts for.
const INDENT: usize = 2;

#[derive(Clone, Default)]
pub struct Document {
    node: Node,
    /// Some line inside always breaks, so every group around this one breaks too.
    must_break: bool,
    /// The columns that it takes on one line, or [`UNMEASURED`]. Each group asks whether all in it fits.
    width: u16,
}

/// For text with line ends or wide characters, and for what is too long to count.
const UNMEASURED: u16 = u16::MAX;

#[derive(Clone, Default)]
enum Node {
    #[default]
    Empty,
    Text(SmolStr),
    /// A line break, or this text where its group fits on one line.
    Line(&'static str),
    Sequence(Rc<[Document]>),
    Indent(Rc<Document>),
    Group(Rc<Document>),
    /// The text for a group that breaks, and for one that does not.
    Either(&'static str, &'static str),
    Suffix(SmolStr),
    /// Where in the source the text after it comes from.
    Mark(Span),
    /// The first layout whose first line fits with only its forced breaks, or else the last.
    Choice(Rc<[Document]>),
    /// After a space if it fits up to where it can first break, and else indented on the next line.
    Hanging(Rc<Document>),
}

/// Joins strings and documents.
macro_rules! document {
    ($($part:expr),* $(,)?) => {
        $crate::document::Document::from_iter([$($crate::document::Document::from($part)),*])
    };
}
pub(crate) use document;

impl From<&str> for Document {
    fn from(text: &str) -> Self {
        Self::soft(Node::Text(text.into()))
    }
}

impl From<String> for Document {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&SmolStr> for Document {
    fn from(text: &SmolStr) -> Self {
        Self::soft(Node::Text(text.clone()))
    }
}

impl<T: Into<Document>> From<Option<T>> for Document {
    fn from(part: Option<T>) -> Self {
        part.map(Into::into).unwrap_or_default()
    }
}

impl FromIterator<Document> for Document {
    fn from_iter<Parts: IntoIterator<Item = Self>>(parts: Parts) -> Self {
        let parts: Rc<[Self]> = parts.into_iter().collect();
        Self {
            must_break: parts.iter().any(|part| part.must_break),
            ..Self::soft(Node::Sequence(parts))
        }
    }
}

impl Document {
    fn soft(node: Node) -> Self {
        let of = |text: &str| {
            u16::try_from(text.len()).ok().filter(|_| is_plain(text)).unwrap_or(UNMEASURED)
        };
        let width = match &node {
            Node::Empty | Node::Suffix(_) | Node::Mark(_) => 0,
            Node::Text(text) => of(text),
            Node::Line(text) | Node::Either(_, text) => of(text),
            Node::Sequence(parts) => {
                parts.iter().map(|part| part.width).fold(0, u16::saturating_add)
            }
            Node::Indent(inner) | Node::Group(inner) => inner.width,
            Node::Choice(layouts) => layouts[0].width,
            Node::Hanging(inner) => inner.width.saturating_add(1),
        };
        Self { node, must_break: false, width }
    }

    /// A space or a line break.
    pub fn line() -> Self {
        Self::soft(Node::Line(" "))
    }

    /// Nothing or a line break.
    pub fn soft_line() -> Self {
        Self::soft(Node::Line(""))
    }

    pub fn hard_line() -> Self {
        Self::soft_line().broken()
    }

    pub fn if_broken(text: &'static str) -> Self {
        Self::soft(Node::Either(text, ""))
    }

    pub fn if_flat(text: &'static str) -> Self {
        Self::soft(Node::Either("", text))
    }

    /// Text for the end of the current line, whatever is written before the line ends.
    pub fn suffix(text: &str) -> Self {
        Self::soft(Node::Suffix(text.into()))
    }

    pub fn mark(span: Span) -> Self {
        Self::soft(Node::Mark(span))
    }

    pub fn join(parts: impl IntoIterator<Item = Self>, separator: impl Into<Self>) -> Self {
        let separator = separator.into();
        parts.into_iter().flat_map(|part| [separator.clone(), part]).skip(1).collect()
    }

    pub fn indent(self) -> Self {
        Self { must_break: self.must_break, ..Self::soft(Node::Indent(Rc::new(self))) }
    }

    /// The lines directly inside all break, or none does.
    pub fn group(self) -> Self {
        Self { must_break: self.must_break, ..Self::soft(Node::Group(Rc::new(self))) }
    }

    pub fn broken(self) -> Self {
        Self { must_break: true, ..self }
    }

    pub fn first_that_fits<const COUNT: usize>(layouts: [Self; COUNT]) -> Self {
        Self { must_break: layouts[0].must_break, ..Self::soft(Node::Choice(Rc::new(layouts))) }
    }

    pub fn hanging(self) -> Self {
        Self { must_break: self.must_break, ..Self::soft(Node::Hanging(Rc::new(self))) }
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.node {
            Node::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The document on one line, unless it holds a comment or is far too long for one.
    pub fn unbroken(self) -> Self {
        let mut text = String::new();
        if self.must_break {
            self
        } else {
            self.write_flat(&mut text).map_or(self, |()| text.into())
        }
    }

    fn write_flat(&self, text: &mut String) -> Option<()> {
        match &self.node {
            Node::Empty | Node::Mark(_) => {}
            Node::Text(part) => *text += part,
            Node::Line(part) | Node::Either(_, part) => *text += part,
            Node::Hanging(inner) => {
                text.push(' ');
                inner.write_flat(text)?;
            }
            Node::Sequence(parts) => parts.iter().try_for_each(|part| part.write_flat(text))?,
            Node::Indent(inner) | Node::Group(inner) => inner.write_flat(text)?,
            Node::Choice(layouts) => layouts[0].write_flat(text)?,
            Node::Suffix(_) => return None,
        }
        (text.len() < 200).then_some(())
    }

    pub fn must_break(&self) -> bool {
        self.must_break
    }

    /// The first line is taken to stand `depth` levels in already. `level` is the text of one.
    pub fn render(&self, width: usize, level: &str, depth: usize) -> Printed {
        let (mut output, mut marks) = (String::new(), Vec::new());
        let mut suffixes: Vec<&str> = Vec::new();
        let (mut column, mut trial) = (depth * INDENT, Vec::new());
        let mut stack = vec![Command { document: self, indent: column, is_flat: false }];
        while let Some(command) = stack.pop() {
            let with = |document| Command { document, ..command };
            let room = width.saturating_sub(column);
            let mut text = "";
            match &command.document.node {
                Node::Empty => {}
                Node::Text(part) => text = part,
                Node::Either(broken, flat) => text = if command.is_flat { flat } else { broken },
                Node::Suffix(part) => suffixes.push(part),
                Node::Mark(span) => marks.extend(Mark::new(&output, *span)),
                Node::Line(part) if command.stays_flat() => text = part,
                Node::Line(_) => {
                    end_line(&mut output, &mut suffixes, level, command.indent / INDENT);
                    column = command.indent;
                }
                Node::Sequence(parts) => stack.extend(parts.iter().rev().map(with)),
                Node::Indent(inner) => {
                    stack.push(Command { indent: command.indent + INDENT, ..with(inner) });
                }
                Node::Group(inner) => {
                    let flat = Command { is_flat: true, ..with(inner) };
                    let is_flat = !command.document.must_break
                        && (command.is_flat || fits(flat, &stack, room, &mut trial));
                    stack.push(Command { is_flat, ..flat });
                }
                Node::Choice(layouts) => {
                    let mut tried = layouts[..layouts.len() - 1]
                        .iter()
                        .map(|layout| Command { is_flat: true, ..with(layout) });
                    let found =
                        tried.find(|flat| command.is_flat || fits(*flat, &stack, room, &mut trial));
                    stack.extend(found.or(layouts.last().map(with)));
                }
                Node::Hanging(inner) => {
                    let fits = |room| fits(with(inner), &stack, room, &mut trial);
                    if command.is_flat || room.checked_sub(1).is_some_and(fits) {
                        text = " ";
                        stack.push(with(inner));
                    } else {
                        column = command.indent + INDENT;
                        end_line(&mut output, &mut suffixes, level, column / INDENT);
                        stack.push(Command { indent: column, ..with(inner) });
                    }
                }
            }
            output += text;
            column = match is_plain(text) {
                true => column + text.len(),
                false => {
                    text.rsplit_once('\n').map_or(column + text.width(), |(_, last)| last.width())
                }
            };
        }
        end_line(&mut output, &mut suffixes, level, 0);
        Printed { text: output, marks }
    }
}

#[derive(Clone, Copy)]
struct Command<'a> {
    document: &'a Document,
    indent: usize,
    is_flat: bool,
}

impl Command<'_> {
    fn stays_flat(self) -> bool {
        self.is_flat && !self.document.must_break
    }
}

/// Whether each byte takes one column.
fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii() && byte != b'\n')
}

fn end_line(output: &mut String, suffixes: &mut Vec<&str>, level: &str, depth: usize) {
    output.truncate(output.trim_end_matches([' ', '\t']).len());
    let line_break = || std::iter::once("\n").chain(std::iter::repeat_n(level, depth));
    for (position, suffix) in suffixes.drain(..).enumerate() {
        if position == 0 {
            output.push(' ');
        } else {
            output.extend(line_break());
        }
        *output += suffix;
    }
    output.extend(line_break());
}

/// Whether `next`, and what follows it up to the first line break, fits in `room` columns.
fn fits<'a>(
    next: Command<'a>,
    rest: &[Command<'a>],
    mut room: usize,
    stack: &mut Vec<Command<'a>>,
) -> bool {
    let mut rest = rest.iter().rev().copied();
    stack.clear();
    stack.push(next);
    while let Some(command) = stack.pop().or_else(|| rest.next()) {
        if command.stays_flat() && command.document.width != UNMEASURED {
            let Some(left) = room.checked_sub(command.document.width.into()) else { return false };
            room = left;
            continue;
        }
        let with = |document| Command { document, ..command };
        let mut text = "";
        match &command.document.node {
            Node::Empty | Node::Suffix(_) | Node::Mark(_) => {}
            Node::Text(part) => text = part,
            Node::Either(broken, flat) => text = if command.is_flat { flat } else { broken },
            Node::Line(part) if command.stays_flat() => text = part,
            Node::Line(_) => return true,
            Node::Sequence(parts) => stack.extend(parts.iter().rev().map(with)),
            Node::Indent(inner) => stack.push(with(inner)),
            Node::Group(inner) => {
                stack.push(Command { is_flat: command.stays_flat(), ..with(inner) })
            }
            Node::Choice(layouts) if command.is_flat => stack.extend(layouts.first().map(with)),
            Node::Choice(layouts) => stack.extend(layouts.last().map(with)),
            Node::Hanging(_) if !command.is_flat => return true,
            Node::Hanging(inner) => {
                text = " ";
                stack.push(with(inner));
            }
        }
        let first_line =
            || text.split('\n').next().map(|line| (line, line.width())).unwrap_or_default();
        let (first_line, width) = if is_plain(text) { (text, text.len()) } else { first_line() };
        match room.checked_sub(width) {
            None => return false,
            Some(_) if first_line.len() < text.len() => return true,
            Some(left) => room = left,
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call() -> Document {
        let arguments = document![Document::soft_line(), "one,", Document::line(), "two"];
        document!["call(", arguments.indent(), Document::soft_line(), ")"].group()
    }

    #[test]
    fn a_group_breaks_only_when_it_and_the_rest_of_its_line_do_not_fit() {
        assert_eq!(document![call(), ";"].render(15, "  ", 0).text, "call(one, two);\n");
        assert_eq!(document![call(), ";"].render(14, "  ", 0).text, "call(\n  one,\n  two\n);\n");
    }

    #[test]
    fn each_suffix_ends_a_line() {
        let suffixes = document!["a", Document::suffix("// 1"), Document::suffix("// 2"), ";"];
        assert_eq!(suffixes.render(80, "  ", 0).text, "a; // 1\n// 2\n");
    }
}
