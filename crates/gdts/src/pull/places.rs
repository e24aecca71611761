//! Where the units of a TypeScript file stand in its text.

use gdts_core_ir::*;

use super::units::Unit;

#[derive(Clone, Copy)]
pub struct Places<'a>(pub &'a str);

impl<'a> Places<'a> {
    fn before(self, offset: u32) -> &'a str {
        Span { start: 0, end: offset }.text(self.0)
    }

    pub fn after(self, offset: u32) -> &'a str {
        self.0.get(offset as usize..).unwrap_or_default()
    }

    /// The text of one level of indentation.
    pub fn level(self, class: &Class) -> &'a str {
        let mut margins =
            class.members.items.iter().filter_map(|member| self.margin(member.span.start));
        margins.find(|margin| !margin.is_empty()).unwrap_or("  ")
    }

    /// The indentation before an offset, if nothing else is before it on its line.
    pub fn margin(self, offset: u32) -> Option<&'a str> {
        self.before(offset).rsplit('\n').next().filter(|line| line.trim().is_empty())
    }

    /// The end of the line, if nothing but a comment follows on it.
    pub fn line_end(self, offset: u32) -> Option<u32> {
        let rest = self.after(offset).lines().next().unwrap_or_default();
        (rest.trim().is_empty() || rest.trim_start().starts_with("//"))
            .then_some(offset + rest.len() as u32)
    }

    /// Just behind the first `{` from an offset on.
    pub fn inside_brace(self, offset: u32) -> u32 {
        offset + self.after(offset).find('{').map_or(0, |brace| brace as u32 + 1)
    }

    /// Joins the pieces that only white space parts.
    pub fn joined(self, mut pieces: Vec<Span>) -> Vec<Span> {
        pieces.sort_by_key(|piece| piece.start);
        pieces.dedup_by(|next, run| {
            let touches = run.until(*next).text(self.0).trim().is_empty();
            if touches {
                run.end = run.end.max(next.end);
            }
            touches
        });
        pieces
    }

    /// A unit may be in several places, as a getter and its setter can be.
    pub fn unit(self, unit: &Unit) -> Vec<Span> {
        let mut pieces: Vec<_> = unit.closing.iter().map(|comment| comment.span).collect();
        for member in &unit.members {
            let comments = member.trivia.leading.iter().chain(member.trivia.trailing.as_deref());
            pieces.extend(comments.map(|comment| comment.span));
            pieces.extend(
                member.annotations.iter().map(|annotation| annotation.span).chain([member.span]),
            );
            match &member.kind {
                MemberKind::Field(field) => {
                    pieces.extend(field.accessors.items.iter().map(|accessor| accessor.span))
                }
                // `// @gd.returns:` stands above.
                MemberKind::Function(function) => {
                    pieces.extend(function.returns.iter().map(|returns| returns.span))
                }
                MemberKind::Class(class) => pieces.extend(&class.declarations),
                _ => {}
            }
        }
        self.joined(pieces)
    }

    /// A function's body, or a variable's value.
    pub fn content(self, member: &Member) -> Option<Span> {
        match &member.kind {
            MemberKind::Function(function) => {
                let parameters = function.parameters.items.iter().map(|parameter| parameter.span);
                let head = parameters.chain(function.returns.iter().map(|returns| returns.span));
                let end = head.fold(function.span.end, |end, part| end.max(part.end));
                Some(Span { start: self.inside_brace(end).saturating_sub(1), end: member.span.end })
            }
            MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) => {
                Some(variable.value.as_ref()?.span)
            }
            _ => None,
        }
    }

    /// A piece, with the white space that would be left over without it.
    pub fn with_its_lines(self, piece: Span) -> Span {
        let above = self.before(piece.start).trim_end();
        if above.is_empty()
            || above.ends_with('{')
                && self.after(piece.end).trim_start().starts_with(|next| next != '}')
        {
            let below = self.after(piece.end).trim_start();
            return Span::new(piece.start as usize, self.0.len() - below.len());
        }
        // What follows on the line must not end up in a comment above.
        if self.line_end(piece.end).is_some() {
            Span::new(above.len(), piece.end as usize)
        } else {
            piece
        }
    }
}
