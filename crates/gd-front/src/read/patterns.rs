//! The patterns of a `match`.

use gdts_core_ir::*;
use tree_sitter::Node;

use super::Reader;
use super::run::Run;
use crate::Result;

impl Reader<'_> {
    pub(super) fn patterns(&mut self, node: Node) -> Result<Vec<Pattern>> {
        self.read(node, |reader, run| {
            let mut patterns = vec![reader.pattern(run)?];
            while run.skip(",") {
                patterns.push(reader.pattern(run)?);
            }
            Ok(patterns)
        })
    }

    fn pattern(&mut self, run: &mut Run) -> Result<Pattern> {
        Ok(if run.skip("_") {
            Pattern::Wildcard
        } else if run.skip("var") {
            let (name, span) = run.name()?;
            Pattern::Binding(Box::new(Variable::new(name, span)))
        } else if run.skip("[") {
            let (items, is_open) = parts(run, "]", |run| self.pattern(run))?;
            Pattern::Array { items, is_open }
        } else if run.skip("{") {
            let (entries, is_open) = parts(run, "}", |run| {
                let key = self.whole(run)?;
                Ok((key, if run.skip(":") { self.pattern(run)? } else { Pattern::Wildcard }))
            })?;
            Pattern::Dictionary { entries, is_open }
        } else {
            Pattern::Value(self.whole(run)?)
        })
    }
}

/// What stands in a pattern's brackets, and whether it ends in `..`.
fn parts<T>(
    run: &mut Run,
    closer: &str,
    mut part: impl FnMut(&mut Run) -> Result<T>,
) -> Result<(Vec<T>, bool)> {
    let (mut parts, mut is_open) = (Vec::new(), false);
    run.items(closer, |run| {
        if is_open {
            return Err(run.unexpected());
        }
        is_open = run.skip("..");
        if !is_open {
            parts.push(part(run)?);
        }
        Ok(())
    })?;
    Ok((parts, is_open))
}
