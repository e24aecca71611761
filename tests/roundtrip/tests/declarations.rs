//! What the modern dialect writes for constants, enums, inner classes, properties and `match`. The
//! scripts under `declarations/` are one project.

use std::path::Path;

use gdts::Style;
use gdts_roundtrip::{Files, describe, godot, stacked, tsc};

fn scripts() -> Files {
    Files::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("declarations")).in_modern()
}

fn build(typescript: &str) -> String {
    let files = Files::new(&[("ts/case.ts", typescript)]).in_modern();
    let output = files.project().build().remove(0);
    let text = gdts::header::strip(output.text.as_deref().unwrap_or_default()).to_owned();
    text + &describe(&output.diagnostics)
}

#[test]
fn each_script_reads_as_its_snapshot() {
    let files = scripts();
    for output in files.project().migrate() {
        let parts = [
            ("GDScript", files.0[&output.source].as_str()),
            ("TypeScript", output.text.as_deref().unwrap_or_default()),
        ];
        assert_eq!(describe(&output.diagnostics), "");
        insta::assert_snapshot!(output.source.as_str(), stacked(&parts));
    }
}

#[test]
fn each_script_comes_back_and_passes_tsc() {
    for trip in scripts().project().round_trip() {
        assert!(trip.holds(), "{}\n{}{}", trip.path, describe(&trip.diagnostics), trip.diff());
    }
    for version in tsc::VERSIONS {
        assert_eq!(tsc::errors(version, &scripts().migrated()), [""; 0], "TypeScript {version}");
    }
}

#[test]
fn each_script_prints_what_it_did() {
    let before = godot::test_output(&scripts());
    for style in [Style::Idiomatic, Style::Explicit] {
        assert_eq!(godot::test_output(&scripts().migrated().built(style)), before, "{style:?}");
    }
}

#[test]
fn a_migration_in_steps_is_clean_at_each() {
    for order in [["bag.gd", "player.gd", "runner.gd"], ["runner.gd", "player.gd", "bag.gd"]] {
        let mut files = scripts();
        for script in order {
            let outputs = files.project().migrate_where(|path| path == script);
            assert_eq!(describe(&outputs[0].diagnostics), "", "{script}");
            files = files.with(outputs);
            for output in files.project().build() {
                assert_eq!(describe(&output.diagnostics), "", "after {script}");
            }
            assert_eq!(tsc::errors("7", &files), [""; 0], "after {script}");
        }
    }
}

#[test]
fn a_decorator_of_a_property_is_refused_in_the_wrong_place() {
    insta::assert_snapshot!(build(
        r#"export const TWO = Object.freeze(2);
export class _Case extends Node {
  @initial(1) plain: int = 2;
  @setter("one") @setter("other") twice = 1;
  @getter("one") method() {}
  @initial(this.plain) set early(value: int) {}
}"#
    ));
}

#[test]
fn tsc_checks_the_decorators_of_a_property() {
    let source = r#"export class _Case extends Node {
  @setter("missing") one = 1;
  @initial("text") set other(value: int) {}
}"#;
    let files = Files::new(&[("ts/case.ts", source)]).in_modern();
    assert_eq!(tsc::errors("7", &files).iter().filter(|line| line.contains("error TS")).count(), 2);
}
