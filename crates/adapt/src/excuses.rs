//! Migration means what GDScript does, so it silences the warnings that say how TypeScript differs.

use gdts_core_ir::*;
use rustc_hash::FxHashMap;

use crate::walk;

/// Writes `// @gd.ignore:` above each statement and member that has a warning.
pub fn write(module: &mut Module, warnings: Vec<Diagnostic>) {
    let mut codes: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for Diagnostic { span, code, .. } in warnings {
        let own = codes.entry((span.start, span.end)).or_default();
        own.extend((!own.contains(&code.name())).then_some(code.name()));
    }
    if codes.is_empty() {
        return;
    }
    let mut excuse = |span: Span, trivia: &mut Trivia| {
        if let Some(codes) = codes.remove(&(span.start, span.end)) {
            let (text, blank_before) =
                (format!("ignore: {}", codes.join(", ")), std::mem::take(&mut trivia.blank_before));
            trivia.leading.push(Comment { kind: CommentKind::Directive, text, span, blank_before });
        }
    };
    walk::statements(module, |statement| excuse(statement.span, &mut statement.trivia));
    walk::members(module, |member| excuse(member.span, &mut member.trivia));
}
