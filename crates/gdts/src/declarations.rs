//! What the names in a built script stand for.

use std::collections::HashMap;

use gdts_core_ir::{ExpressionKind, MemberKind, Span, StatementKind, Variable, each, names};

use crate::Position;
use crate::analysis::Analysis;
use crate::lines::Lines;

/// A variable, a constant or a function that a built script declares, for a debugger to show.
///
/// ```
/// let mut project = gdts::Project::new();
/// let body = "let signal = 0; const add = () => { signal += 1; };";
/// project.add("ts/door.ts", &format!("export class Door extends Node {{ go() {{ {body} }} }}"))?;
///
/// let declarations = project.snapshot().declarations("ts/door.ts");
/// let shared = declarations.iter().find(|declared| declared.is_boxed).expect("`add` writes it");
/// assert_eq!(shared.source_name.as_deref(), Some("signal"));
/// assert_ne!(shared.name, "signal");
/// # Ok::<(), gdts::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declaration {
    /// Its name in the GDScript.
    pub name: String,
    /// Its name in the TypeScript. Absent for one that the build has added.
    pub source_name: Option<String>,
    /// It is an array whose only item is the value, so that lambdas can share it.
    pub is_boxed: bool,
    /// Where it is in the TypeScript, or where the code is that it was added for.
    pub position: Position,
    /// Where it goes out of scope in the TypeScript, if that is at the end of a `for (;;)` or of bare
    /// braces. The script has neither, and keeps it for longer.
    pub scope_end: Option<Position>,
}

/// Whether a build may have made one name of the other. A temporary may have a variable's place too.
fn is_respelling(name: &str, written: &str) -> bool {
    let stem = names::unescape(written).trim_start_matches(['#', '_']).replace('$', "_");
    let has_stem = |name: &str| {
        let suffix = name.trim_start_matches('_').strip_prefix(&stem);
        suffix.is_some_and(|rest| rest.chars().all(|it| it == '_' || it.is_ascii_digit()))
    };
    !written.is_empty() && (has_stem(name) || name.strip_prefix("shared_").is_some_and(has_stem))
}

/// No source has an array literal in the place of a variable's name.
fn is_box(variable: &Variable) -> bool {
    variable.value.as_ref().is_some_and(|value| {
        let is_single = matches!(&value.kind, ExpressionKind::Array(list) if list.items.len() == 1);
        is_single && value.span == variable.span
    })
}

pub fn declarations(analysis: &Analysis, path: &str) -> Vec<Declaration> {
    let (project, sources) = (&analysis.store.project, &analysis.store.sources);
    let found = sources.iter().position(|it| it.twin == path && it.is_typescript_class());
    let Some(file) = found else { return Vec::new() };
    let (program, text) = (analysis.program(), &sources[file].text);
    let (module, _) = gdts_adapt::lower(program, file, program.facts(file), &project.configuration);

    let (written, mut scope_ends) = (program.file(file).module, HashMap::new());
    each::statements(written, |statement| {
        if matches!(statement.kind, StatementKind::Scope(_) | StatementKind::Loop(_)) {
            each::variables(statement, |Variable { span, .. }| {
                if statement.span.contains(*span) {
                    scope_ends.entry(*span).or_insert(Some(statement.span.end));
                }
            });
        }
    });
    each::variables(written, |variable| _ = scope_ends.entry(variable.span).or_insert(None));
    let (lines, start) = (Lines::new(text.as_str()), text.as_str().len() - text.body().len());
    let position = |offset: u32| {
        let (line, before, _) = lines.at(start + offset as usize);
        Position { line: line + 1, column: before.encode_utf16().count() + 1 }
    };
    let mut all = Vec::new();
    let mut add = |name: &str, span: Span, is_declared: bool, is_boxed: bool| {
        let written = span.text(text.body());
        all.push(Declaration {
            name: name.to_owned(),
            source_name: (is_declared && is_respelling(name, written)).then(|| written.to_owned()),
            is_boxed,
            position: position(span.start),
            scope_end: scope_ends.get(&span).copied().flatten().map(position),
        });
    };
    each::variables(&module, |variable| {
        add(
            &variable.name,
            variable.span,
            scope_ends.contains_key(&variable.span),
            is_box(variable),
        );
    });
    each::members(&module, |member| {
        if let (MemberKind::Function(function), Some(name)) = (&member.kind, member.name()) {
            add(name, function.span, true, false);
        }
    });
    all
}
