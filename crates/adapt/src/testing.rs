//! Takes a few members through the stages, for the tests that stand beside each rule.

use gdts_core_ir::{Diagnostic, GdTree, Module, TsTree};
use gdts_godot_api::Api;
use gdts_printers::{Layout, TypeScriptLayout, Whitespace};
use gdts_project::{Configuration, Settings, Style};
use gdts_sema::{File, Language, Program};

fn with_program<T>(
    is_modern: bool,
    language: Language,
    module: &Module,
    work: impl FnOnce(&Program) -> T,
) -> T {
    let file = File { script: "case.gd", typescript: Some("ts/case.ts"), language, module };
    let mut settings = Settings::default();
    settings.is_modern = is_modern;
    work(&Program::new(Api::for_minor_version(6), &settings, vec![file]))
}

/// The text without its class's header, and below it each diagnostic with the code that it marks.
fn shown(text: &str, source: &str, diagnostics: &[Diagnostic]) -> String {
    let code = text.lines().filter(|line| !line.is_empty() && !line.contains("extends Node"));
    let notes = diagnostics.iter().map(|diagnostic| {
        format!(
            "{} at `{}`: {}",
            diagnostic.code.name(),
            diagnostic.span.text(source),
            diagnostic.message
        )
    });
    code.map(|line| line.replace('\t', "    ")).chain(notes).collect::<Vec<_>>().join("\n")
}

/// The GDScript of a class with these TypeScript members.
pub fn lowered(members: &str) -> String {
    lowered_in(false, members)
}

/// The same in the modern dialect, without the support functions.
pub fn lowered_in_modern(members: &str) -> String {
    let mut is_support = false;
    let text = lowered_in(true, members);
    let is_kept = |line: &&str| {
        if !line.starts_with([' ', ')']) {
            is_support = line.starts_with("static func _ts_") || line.starts_with("##");
        }
        !is_support
    };
    text.lines().filter(is_kept).collect::<Vec<_>>().join("\n")
}

fn lowered_in(is_modern: bool, members: &str) -> String {
    let source = format!("export class _Case extends Node {{\n{members}\n}}");
    let parsed = gdts_ts_front::parse(&source);
    assert_eq!(parsed.diagnostics, []);
    let mut module = parsed.module.unwrap();
    module.number_nodes();
    let (module, diagnostics) = with_program(is_modern, Language::TypeScript, &module, |program| {
        crate::lower(program, 0, program.facts(0), &Configuration::new("ts", Style::Idiomatic))
    });
    let printed = gdts_printers::gdscript(
        GdTree::new(&module).unwrap(),
        Layout::StyleGuide,
        Whitespace::default(),
    );
    shown(&printed.text, &source, &diagnostics)
}

/// The TypeScript of a script with these members.
pub fn raised(members: &str) -> String {
    raised_in(false, members)
}

pub fn raised_in_modern(members: &str) -> String {
    raised_in(true, members)
}

fn raised_in(is_modern: bool, members: &str) -> String {
    let source = format!("extends Node\n{members}\n");
    let mut module = gdts_gd_front::parse(&source).unwrap();
    module.number_nodes();
    let (module, diagnostics) = with_program(is_modern, Language::GdScript, &module, |program| {
        crate::raise(program, 0, &program.facts(0), &crate::Usage::default(), None)
    });
    let module = with_program(is_modern, Language::TypeScript, &module, |program| {
        crate::protect(program, 0, None)
    });
    let layout = if is_modern { TypeScriptLayout::Prettier } else { TypeScriptLayout::Hinted };
    let text = gdts_printers::typescript(TsTree::new(&module).unwrap(), layout).text;
    shown(&text.replace("\n}\n", "\n").replace("\n  ", "\n"), &source, &diagnostics)
}
