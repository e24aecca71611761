//! What spliced text needs from the file around it: imports, and escapes for the user's own types,
//! which a draft knows nothing of.

use std::collections::{HashMap, HashSet};

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;
use gdts_printers::Fragments;
use gdts_sema::{FileId, Program, Symbol};

use super::align;
use super::draft::Draft;
use super::splice::{self, Spliced, Text};

pub type Edits = Vec<(Span, String)>;

pub fn apply(source: &str, mut edits: Edits) -> String {
    let line_end = splice::line_end(source);
    edits.sort_by_key(|(span, _)| span.start);
    let (mut result, mut done) = (String::new(), 0);
    for (span, text) in &edits {
        result.extend([
            Span { start: done, end: span.start }.text(source),
            &text.replace('\n', line_end),
        ]);
        done = span.end;
    }
    result + source.get(done as usize..).unwrap_or_default()
}

/// The imports and the externals of a draft that its spliced text needs and the file lacks.
pub fn needs(
    existing: &Module,
    draft: &Draft,
    spliced: &Spliced,
    is_changed: impl Fn(&str) -> bool,
) -> (Vec<Import>, Vec<Name>) {
    let words: HashSet<_> =
        spliced.drafted.iter().flat_map(|span| align::words(span.text(&spliced.text))).collect();
    let is_needed = |name: &Name| {
        (words.contains(name.as_str()) || is_changed(name))
            && existing.class.name.as_ref() != Some(name)
            && !existing.externals.contains(name)
            && !existing.imports.iter().any(|import| import.local_name() == name)
    };
    let imports = draft.imports.iter().filter(|import| is_needed(import.local_name()));
    (
        imports.cloned().collect(),
        draft.externals.iter().filter(|name| is_needed(name)).cloned().collect(),
    )
}

/// Puts `lines` below the imports of a file.
pub fn below_imports(source: &str, tree: &Module, lines: &str) -> (Span, String) {
    let line_end = |offset: u32| {
        let rest = source.get(offset as usize..).unwrap_or_default();
        offset + rest.lines().next().unwrap_or_default().len() as u32
    };
    let last_import = tree.imports.last().and_then(|last| {
        let quote = source.get(last.span.end as usize..)?.find(['"', '\''])?;
        Some(line_end(last.span.end + quote as u32))
    });
    let top = Span { start: 0, end: tree.class.span.start }.text(source);
    let habits = top
        .rfind("// @gd.untyped")
        .max(top.find("// @gd.typed"))
        .map(|offset| line_end(offset as u32));
    let (end, text) =
        match (last_import, habits.or(tree.preamble.last().map(|last| line_end(last.span.end)))) {
            (Some(end), _) => (end, format!("\n{lines}")),
            (None, Some(end)) => (end, format!("\n\n{lines}")),
            (None, None) => (0, format!("{lines}\n\n")),
        };
    (Span { start: end, end }, text)
}

fn is_within(stretches: &[Span], span: Span) -> bool {
    let above = &stretches[..stretches.partition_point(|stretch| stretch.start <= span.start)];
    above.last().is_some_and(|stretch| stretch.contains(span))
}

/// Prints the assignments and the outermost expressions in the drafted text.
struct Printing<'a> {
    text: &'a str,
    drafted: &'a [Span],
    fragments: Fragments<'a>,
    found: HashMap<Span, String>,
}

fn has_lambda(tree: &impl each::Tree) -> bool {
    each::any(tree, |part| {
        matches!(part.kind, ExpressionKind::Lambda(_) | ExpressionKind::Super { .. })
    })
}

impl Visitor for Printing<'_> {
    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Assign { .. }
                if is_within(self.drafted, statement.span) && !has_lambda(statement) =>
            {
                let written = statement.span.text(self.text);
                // The body of an arrow has parentheses where a statement has its semicolon.
                let is_enclosed = written.starts_with('(') && written.ends_with(')');
                let start = statement.span.start + u32::from(is_enclosed);
                let span = Span {
                    start,
                    end: statement.span.end - u32::from(is_enclosed || written.ends_with(';')),
                };
                self.found.insert(span, self.fragments.assignment(statement));
            }
            // A draft's `() => f()` is a call, and no `return` that needs a value.
            StatementKind::Return(Some(value)) if value.span == statement.span => {
                let mut call = value;
                while let ExpressionKind::Assertion { value, .. } = &call.kind {
                    call = value;
                }
                read::walk_expression(self, call);
            }
            _ => read::walk_statement(self, statement),
        }
    }

    fn expression(&mut self, expression: &Expression) {
        if is_within(self.drafted, expression.span) && !has_lambda(expression) {
            self.found.entry(expression.span).or_insert_with(|| self.fragments.value(expression));
            return;
        }
        match &expression.kind {
            // An escape of the object would change what the user's `.name` means.
            ExpressionKind::Member { object, .. } if is_within(self.drafted, object.span) => {}
            _ => read::walk_expression(self, expression),
        }
    }
}

/// A draft's `x = gd.ops.add(x, 1)` is `x += 1`, from which `protect` would keep it apart.
pub fn fold_assignments(module: &mut Module) {
    walk::statements(module, |statement| {
        if let StatementKind::Assign { target, operator: folded @ None, value } =
            &mut statement.kind
            && let ExpressionKind::Binary { operator, left, right, spelling } = &mut value.kind
            && *spelling != Spelling::Operator
            && left.same_as(target)
        {
            *folded = Some(*operator);
            **value = std::mem::take(right);
        }
    });
}

/// In `program`, the file has `tree`, which is that of the spliced text, with its assignments folded.
pub fn escapes(
    program: &Program,
    file: FileId,
    tree: &Module,
    spliced: &Spliced,
    fragments: Fragments,
) -> Edits {
    let text = Text::new(&spliced.text);
    let [plain, protected] = [tree, &gdts_adapt::protect(program, file, None)].map(|module| {
        let mut printing = Printing {
            text: &spliced.text,
            drafted: &spliced.drafted,
            fragments,
            found: HashMap::new(),
        };
        printing.class(&module.class);
        printing.found
    });
    let mut starts = HashSet::new();
    each::statements(tree, |statement| _ = starts.insert(statement.span.start));
    let differs =
        |(span, printed): &(Span, String)| plain.get(span).is_some_and(|plain| plain != printed);
    let edit = |(span, printed): (Span, String)| {
        let printed = printed.replace('\n', &format!("\n{}", text.margin(span.start)));
        let is_first = starts.contains(&span.start);
        let is_whole = is_first && !text.at(text.next(span.end)).starts_with(['.', '[', '(']);
        let is_tight = !printed.contains(" as ") && !text.at(span).starts_with('(');
        let printed = if is_whole || is_tight || text.is_loose(span) {
            printed
        } else {
            format!("({printed})")
        };
        let separator =
            if is_first { splice::separator(text.before(span.start), &printed) } else { "" };
        (span, [separator, &printed].concat())
    };
    protected.into_iter().filter(differs).map(edit).collect()
}

/// Makes a `let` of each `const` that the spliced text assigns to.
pub fn reassigned(program: &Program, file: FileId, spliced: &Spliced) -> Edits {
    let (module, facts) = (program.file(file).module, program.facts(file));
    let mut assigned = HashSet::new();
    each::statements(module, |statement| {
        if let StatementKind::Assign { target, .. } = &statement.kind
            && is_within(&spliced.drafted, target.span.after())
            && let Symbol::Local(local) = facts.symbol(target)
        {
            assigned.insert(local);
        }
    });
    let mut edits = Edits::new();
    each::variables(module, |variable| {
        let before = Span { start: 0, end: variable.span.start }.text(&spliced.text).trim_end();
        if let Some(rest) = before.strip_suffix("const").filter(|_| assigned.contains(&variable.id))
        {
            edits.push((Span::new(rest.len(), before.len()), "let".into()));
        }
    });
    edits
}
