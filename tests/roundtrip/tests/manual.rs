//! The manual's examples.

use gdts::Style;
use gdts_core_ir::Code;
use gdts_roundtrip::{describe, repository};

fn page(name: &str) -> String {
    std::fs::read_to_string(repository().join("docs").join(name)).unwrap()
}

/// Each fenced block's language and text.
fn examples(text: &str) -> Vec<(&str, &str)> {
    text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect()
}

#[test]
fn the_dialect_converts_as_it_is_shown() {
    let page = page("dialect.md");
    let examples = examples(&page);
    assert!(!examples.is_empty());
    for pair in examples.chunks(2) {
        let [("ts", typescript), ("gdscript", gdscript)] = pair else {
            panic!("not a pair: {pair:?}")
        };
        let output = gdts::to_gdscript(typescript, Style::Idiomatic);
        assert_eq!(describe(&output.diagnostics), "");
        assert_eq!(output.text.as_deref(), Some(*gdscript));
    }
}

#[test]
fn every_code_is_explained_and_its_example_draws_it() {
    let page = page("diagnostics.md");
    let sections: Vec<_> =
        page.split("\n## ").skip(1).map(|section| section.split_once("\n\n").unwrap()).collect();
    assert!(sections.iter().map(|(code, _)| *code).eq(Code::ALL.iter().map(|code| code.name())));
    for (code, text) in sections {
        for (language, source) in examples(text) {
            let output = if language == "ts" {
                gdts::to_gdscript(source, Style::Explicit)
            } else {
                gdts::to_typescript(source)
            };
            let [found] = output.diagnostics.as_slice() else {
                panic!("{code}: {}", describe(&output.diagnostics))
            };
            assert_eq!(found.code, code);
            assert!(text.to_lowercase().starts_with(&found.severity.to_string()), "{code}");
        }
    }
}
