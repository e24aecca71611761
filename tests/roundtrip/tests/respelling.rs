//! Each row of the manual's "What a round trip may respell", in real Godot.
//!
//! A script under `respelled/` has both spellings of its rows, where they are hardest to tell apart.

use std::path::Path;

use gdts::Style;
use gdts_roundtrip::{Files, describe, godot, stacked, tsc};

fn scripts() -> Files {
    Files::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("respelled"))
}

#[test]
fn each_spelling_prints_what_it_did() {
    let before = godot::test_output(&scripts());
    for files in [scripts(), scripts().in_modern()] {
        assert_eq!(godot::test_output(&files.migrated().built(Style::Idiomatic)), before);
    }
    let printed: Vec<_> = before.iter().map(|(path, text)| (&**path, &**text)).collect();
    insta::assert_snapshot!(stacked(&printed));
}

#[test]
fn the_marks_pass_tsc_and_a_second_trip() {
    for files in [scripts(), scripts().in_modern()] {
        assert_eq!(tsc::errors("7", &files.migrated()), [""; 0]);
        for trip in files.project().round_trip() {
            assert!(trip.holds(), "{}\n{}{}", trip.path, describe(&trip.diagnostics), trip.diff());
        }
    }
}

/// Compares a script with a copy in which one text is replaced.
fn are_the_same_program(script: &str, written: &str, respelled: &str) -> bool {
    let [own, other] = [script.to_owned(), script.replace(written, respelled)].map(|text| {
        let mut module = gdts_gd_front::parse(&text).unwrap();
        module.number_nodes();
        module
    });
    let language = gdts_sema::Language::GdScript;
    let file = gdts_sema::File { script: "a.gd", typescript: None, language, module: &own };
    let settings = gdts_project::Settings::default();
    let api = gdts_godot_api::Api::for_minor_version(6);
    gdts_adapt::difference(&gdts_sema::Program::new(api, &settings, vec![file]), 0, other).is_none()
}

#[test]
fn the_comparison_tells_the_spellings_apart_only_where_godot_can() {
    let script = "var n: int\nvar d := {}\nfunc f(v):\n\tself.n = v\n\tself.n = 1\n\tself.d[1] = f(v)\n\
                  \tself.d[2] = v\nclass A:\n\tstatic func g(): A.h(); A.g()\n\tstatic func h(): pass\n\
                  class B extends A:\n\tstatic func h(): pass\n";
    for (written, respelled, is_same) in [
        ("self.n = v", "n = v", false),
        ("self.n = 1", "n = 1", true),
        ("self.d[1]", "d[1]", false),
        ("self.d[2]", "d[2]", true),
        ("A.h()", "h()", false),
        ("A.g()", "g()", true),
    ] {
        assert_eq!(are_the_same_program(script, written, respelled), is_same, "{written}");
    }
}
