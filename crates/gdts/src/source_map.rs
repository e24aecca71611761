use gdts_project::paths;

use crate::lines::Lines;

/// A place in a text. Both numbers count from 1, and the column is in UTF-16 units, as in editors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Leads from a converted text to its source, and back.
///
/// ```
/// let typescript = "export class _Door extends Node {\n  open() {\n    this.queue_free();\n  }\n}\n";
/// let output = gdts::to_gdscript(typescript, gdts::Style::Idiomatic);
/// let line = output.text.iter().flat_map(|text| text.lines()).position(|line| line == "\tqueue_free()");
///
/// let map = output.source_map().expect("the file converts");
/// let source = map.source_of(line.unwrap_or_default() + 1, 1).expect("the line has code");
/// assert_eq!((source.line, source.column), (3, 5));
/// assert_eq!(map.output_of(3, 5).map(|place| place.line - 1), line);
/// assert!(map.to_json().contains(r#""version":3"#));
/// ```
#[derive(Clone, Debug)]
pub struct SourceMap {
    path: String,
    source: String,
    /// Each converted place and its source, in the order of the converted text.
    pairs: Vec<[Position; 2]>,
    /// Each place of the source and the first that it became, in the order of the source.
    reversed: Vec<[Position; 2]>,
}

impl SourceMap {
    /// Each side is a path and a text. The offsets are in bytes.
    pub(crate) fn new(
        (path, text): (&str, &str),
        (source, source_text): (&str, &str),
        offsets: impl Iterator<Item = (usize, usize)>,
    ) -> Self {
        let (lines, source_lines) = (Lines::new(text), Lines::new(source_text));
        let mut pairs: Vec<_> = offsets
            .map(|(own, source)| [lines.position(own), source_lines.position(source)])
            .collect();
        let mut reversed: Vec<_> = pairs.iter().map(|[own, source]| [*source, *own]).collect();
        reversed.sort_unstable();
        reversed.dedup_by_key(|[source, _]| *source);
        pairs.dedup_by_key(|[own, _]| *own);
        Self { path: path.to_owned(), source: source.to_owned(), pairs, reversed }
    }

    /// Where the code at a place of the converted text comes from. The indentation counts as the
    /// code after it, and a line without code as the code above it.
    pub fn source_of(&self, line: usize, column: usize) -> Option<Position> {
        let [on_line, above, below] = near(&self.pairs, Position { line, column });
        on_line.or(above).or(below)
    }

    /// Where the code at a place of the source is in the converted text; the first place, if it
    /// became several. The indentation counts as the code after it, and a line that became no code
    /// as the code below it, as it does for a breakpoint. `None` below the last code.
    pub fn output_of(&self, line: usize, column: usize) -> Option<Position> {
        let [on_line, _, below] = near(&self.reversed, Position { line, column });
        on_line.or(below)
    }

    /// The map in version 3 of the format, for a file beside the converted text.
    pub fn to_json(&self) -> String {
        let mut mappings = Vec::new();
        let mut previous = [Position { line: 1, column: 1 }; 2];
        for [own, source] in &self.pairs {
            if own.line > previous[0].line {
                mappings.extend(std::iter::repeat_n(b';', own.line - previous[0].line));
                previous[0].column = 1;
            } else if !mappings.is_empty() {
                mappings.push(b',');
            }
            let fields = [
                (own.column, previous[0].column),
                (0, 0),
                (source.line, previous[1].line),
                (source.column, previous[1].column),
            ];
            for (now, before) in fields {
                // Writing to memory cannot fail.
                let _ = vlq::encode(now as i64 - before as i64, &mut mappings);
            }
            previous = [*own, *source];
        }
        let map = serde_json::json!({
            "version": 3,
            "file": paths::file_name(&self.path),
            "sources": [paths::relative(&self.path, &self.source)],
            "names": [],
            "mappings": String::from_utf8_lossy(&mappings),
        });
        map.to_string()
    }
}

/// What the pairs lead to from the nearest place on the same line, the last before and the first after.
fn near(pairs: &[[Position; 2]], place: Position) -> [Option<Position>; 3] {
    let after = pairs.partition_point(|[from, _]| *from <= place);
    let (before, next) = (pairs[..after].last(), pairs.get(after));
    let on_line = before.into_iter().chain(next).find(|[from, _]| from.line == place.line);
    [on_line, before, next].map(|pair| pair.map(|[_, to]| *to))
}
