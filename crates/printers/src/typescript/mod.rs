//! The TypeScript printer. `expression` spells a tree as `code`, and `layout` breaks that over lines.

mod class;
mod code;
mod comments;
mod expression;
mod fragments;
mod layout;
mod matching;
mod statement;
mod types;

use std::collections::BTreeSet;

use gdts_core_ir::{Habits, Import, Module, Name, StatementKind, TsTree, TypeKind, Untyped};

use self::layout::lists::{self, Brackets};
use crate::document::{Document, document};
use crate::{Printed, quoting};

pub use fragments::Fragments;
pub use layout::Layout;

/// Where in the file a node stands.
#[derive(Clone, Copy)]
struct Context<'a> {
    layout: Layout,
    class: Option<&'a gdts_core_ir::Class>,
    /// How many of the loops around the node have a label.
    labels: usize,
    /// A plain `break` here would leave a `switch`, not the loop.
    in_switch: bool,
}

impl Context<'_> {
    fn new(layout: Layout) -> Self {
        Self { layout, class: None, labels: 0, in_switch: false }
    }
}

pub fn print(tree: TsTree, layout: Layout) -> Printed {
    let module = tree.module();
    let sections = [
        (!module.preamble.is_empty()).then(|| comments::lines(&module.preamble)),
        pragmas(module),
        (!module.imports.is_empty()).then(|| imports(&module.imports)),
        (!module.externals.is_empty()).then(|| externals(&module.externals, module)),
        Some(class::file_class(&module.class, layout)),
    ];
    Document::join(sections.into_iter().flatten(), comments::blank_line()).render(
        layout.width(),
        "  ",
        0,
    )
}

/// Each name, with the types that the module finds in it.
fn externals(names: &[Name], module: &Module) -> Document {
    let mut inner = BTreeSet::new();
    gdts_core_ir::each::written_types(module, |written| {
        if let TypeKind::Named { path, .. } = &written.kind
            && let [root, .., last] = path.as_slice()
            && names.contains(root)
        {
            inner.insert(format!(
                "declare namespace {} {{ export type {last} = any; }}",
                path[..path.len() - 1].join(".")
            ));
        }
    });
    let mut assigned = BTreeSet::new();
    gdts_core_ir::each::statements(module, |statement| {
        if let StatementKind::Assign { target, .. } = &statement.kind {
            assigned.extend(target.unasserted().as_name().cloned());
        }
    });
    let declare = |name: &Name| {
        document![
            if assigned.contains(name) { "declare let " } else { "declare const " },
            name,
            ": any;",
            Document::hard_line(),
            "type ",
            name,
            " = typeof ",
            name,
            ";"
        ]
    };
    Document::join(
        names.iter().map(declare).chain(inner.into_iter().map(Document::from)),
        Document::hard_line(),
    )
}

fn pragmas(module: &Module) -> Option<Document> {
    let kinds = Untyped::KINDS.into_iter().zip(module.untyped.0).filter(|(_, is_set)| *is_set);
    let untyped = match kinds.map(|(kind, _)| kind).collect::<Vec<_>>().as_slice() {
        [] => None,
        _ if module.untyped == Untyped::ALL => Some("// @gd.untyped".into()),
        kinds => Some(format!("// @gd.untyped: {}", kinds.join(", ")).into()),
    };
    let lines: Vec<_> = pragma(module.habits).into_iter().chain(untyped).collect();
    (!lines.is_empty()).then(|| Document::join(lines, Document::hard_line()))
}

fn pragma(habits: Habits) -> Option<Document> {
    let words = [
        (habits.variables, "variables"),
        (habits.constants, "constants"),
        (habits.returns, "returns"),
        (habits.loops, "loops"),
        (habits.casts, "casts"),
    ];
    let words: Vec<_> =
        words.into_iter().filter_map(|(is_set, word)| is_set.then_some(word)).collect();
    let typed = match words.len() {
        0 => None,
        3 if !habits.loops && !habits.casts => Some("// @gd.typed".into()),
        5 => Some("// @gd.typed: all".into()),
        _ => Some(format!("// @gd.typed: {}", words.join(", ")).into()),
    };
    let others = [(habits.names, "// @gd.names"), (habits.lua, "// @gd.lua")];
    let others = others.into_iter().filter(|(is_set, _)| *is_set).map(|(_, line)| line.into());
    let lines: Vec<Document> = typed.into_iter().chain(others).collect();
    (!lines.is_empty()).then(|| Document::join(lines, Document::hard_line()))
}

fn imports(imports: &[Import]) -> Document {
    let same_line = |left: &Import, right: &Import| {
        left.specifier == right.specifier && left.is_type_only == right.is_type_only
    };
    let lines = imports.chunk_by(same_line).map(|line| {
        let names = line.iter().map(|import| {
            document![&import.name, import.alias.as_ref().map(|alias| document![" as ", alias])]
        });
        let braces = lists::fitted(Brackets::Curly, names.collect());
        document![
            if line[0].is_type_only { "import type " } else { "import " },
            if line.len() == 1 { braces.unbroken() } else { braces },
            " from ",
            quoting::single_line(&line[0].specifier),
            ";"
        ]
    });
    Document::join(lines, Document::hard_line())
}
