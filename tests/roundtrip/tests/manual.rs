//! The manual's examples.

use gdts::{Checks, Diagnostic, Style};
use gdts_core_ir::Code;
use gdts_roundtrip::{Files, describe, repository};

fn page(name: &str) -> String {
    std::fs::read_to_string(repository().join("docs").join(name)).unwrap()
}

/// Each fenced block's language and text.
fn examples(text: &str) -> Vec<(&str, &str)> {
    text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect()
}

/// An example is in the modern dialect, unless its fence says `classic`.
#[test]
fn the_dialect_converts_as_it_is_shown() {
    let page = page("dialect.md");
    let examples = examples(&page);
    assert!(!examples.is_empty());
    for pair in examples.chunks(2) {
        let [(fence @ ("ts" | "ts classic"), typescript), ("gdscript", gdscript)] = pair else {
            panic!("not a pair: {pair:?}")
        };
        let files = Files::new(&[("ts/a.ts", typescript)]);
        let mut project = if *fence == "ts" { files.in_modern() } else { files }.project();
        project.set_style(Style::Idiomatic);
        let output = project.build().remove(0);
        assert_eq!(describe(&output.diagnostics), "");
        assert_eq!(output.text.as_deref().map(gdts::header::strip), Some(*gdscript));
    }
}

/// After the language, a fence may say `check`, `style` or a target.
fn diagnostics(fence: &str, source: &str) -> Vec<Diagnostic> {
    let (language, mode) = fence.split_once(' ').unwrap_or((fence, ""));
    let mut project =
        Files::new(&[(if language == "ts" { "ts/a.ts" } else { "a.gd" }, source)]).project();
    mode.parse().into_iter().for_each(|target| project.set_target(target));
    match (language, mode) {
        ("gdscript", "") => project.migrate().remove(0).diagnostics,
        (_, "") => project.build().remove(0).diagnostics,
        (_, "style") => project.check(Checks::Style),
        _ => project.check(Checks::Errors),
    }
}

#[test]
fn each_target_converts_as_it_is_shown() {
    for (name, target) in [("gdcc.md", "gdcc"), ("redot.md", "redot"), ("versions.md", "godot-4.4")]
    {
        let page = page(name);
        let [("ts", typescript), ("gdscript", gdscript), ..] = examples(&page)[..] else {
            panic!("{name} has no example")
        };
        let mut project = Files::new(&[("ts/a.ts", typescript)]).project();
        project.set_style(Style::Idiomatic);
        project.set_target(target.parse().unwrap());
        assert_eq!(
            project.build()[0].text.as_deref().map(gdts_project::header::strip),
            Some(gdscript)
        );
    }
    let gdcc = page("gdcc.md");
    assert!(
        gdts_project::Restriction::ALL
            .iter()
            .all(|restriction| gdcc.contains(&format!("`{}`", restriction.row()[0])))
    );
}

#[test]
fn every_code_is_explained_and_its_example_draws_it() {
    let page = page("diagnostics.md");
    let sections: Vec<_> =
        page.split("\n## ").skip(1).map(|section| section.split_once("\n\n").unwrap()).collect();
    assert!(sections.iter().map(|(code, _)| *code).eq(Code::ALL.iter().map(|code| code.name())));
    for (code, text) in sections {
        for (language, source) in examples(text) {
            let all = diagnostics(language, source);
            let [found] = all.as_slice() else { panic!("{code}: {}", describe(&all)) };
            assert_eq!(found.code, code);
            assert!(text.to_lowercase().starts_with(&found.severity.to_string()), "{code}");
        }
    }
}
