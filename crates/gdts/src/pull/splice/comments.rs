//! Edits of a comment, in the form that the user gave it.

use super::outline::{Id, comment_rows};
use super::patch::{Edit, Patcher, Piece};

impl Patcher<'_> {
    pub fn comment(&self, old: Id, new: Id) -> Option<Vec<Edit>> {
        let twin = self.twin(old)?;
        let (own, wanted, span) =
            (self.own.written(twin), self.new.written(new), self.own[twin].span);
        let is_spread =
            own.starts_with("/**") && own.lines().count() > 2 && own.matches("*/").count() == 1;
        if is_spread
            && wanted.starts_with("/**")
            && own.lines().next().is_some_and(|first| first.trim() == "/**")
        {
            return Some(vec![Edit::text(span, respread(own, wanted), new)]);
        }
        // Code may follow a block comment on its line.
        if let Some(said) =
            wanted.strip_prefix("//").filter(|said| own.starts_with("/*") && !said.contains("*/"))
            && !own.starts_with("/**")
            && !own.contains('\n')
        {
            return Some(vec![Edit::text(span, format!("/*{said} */"), new)]);
        }
        Some(vec![Edit { span, pieces: vec![Piece::New(new, self.new[new].span)], cause: new }])
    }
}

/// A documentation comment with a line for each row, and with the rows of `wanted`.
fn respread(own: &str, wanted: &str) -> String {
    let lines: Vec<_> = own.lines().collect();
    let margin = super::text::margin(lines[1]);
    let is_closed_apart = lines[lines.len() - 1].trim() == "*/";
    let rows: Vec<_> = match wanted.lines().collect::<Vec<_>>().as_slice() {
        [_, rows @ .., _] => rows.iter().map(|row| row.trim()).collect(),
        _ => vec![wanted[2..].trim_end_matches("*/").trim_end()],
    };
    let kept = &lines[1..lines.len() - 1];
    let row = |row: &&str| {
        let same = kept.iter().find(|line| {
            line.trim() == *row
                || !line.trim().starts_with('*') && comment_rows(line).eq(comment_rows(row))
        });
        same.map_or_else(|| format!("{margin}{row}"), |line| (*line).to_owned())
    };
    let end =
        if is_closed_apart { lines[lines.len() - 1].to_owned() } else { format!("{margin}*/") };
    [lines[0].to_owned()]
        .into_iter()
        .chain(rows.iter().map(row))
        .chain([end])
        .collect::<Vec<_>>()
        .join("\n")
}
