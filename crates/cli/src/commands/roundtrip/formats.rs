//! The three forms of a round-trip report.

use anstyle::AnsiColor;
use gdts::Verdict;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::json;

use super::Checked;
use crate::engine::NEVER_LOADED;
use crate::failure::{Failure, Result};
use crate::terminal::{self, paint};

const VERDICTS: [&str; 5] = ["identical", "respelled", "different", "unstable", "invalid"];

fn verdict(result: &Checked) -> &'static str {
    match result.trip.verdict {
        _ if result.engine_differences == [NEVER_LOADED] => "invalid",
        _ if !result.engine_differences.is_empty() => "different",
        Verdict::Identical => "identical",
        Verdict::Respelled => "respelled",
        Verdict::Unstable => "unstable",
        Verdict::Invalid => "invalid",
        _ => "different",
    }
}

fn totals(results: &[Checked]) -> impl Iterator<Item = (&'static str, usize)> {
    VERDICTS
        .into_iter()
        .map(|name| (name, results.iter().filter(|result| verdict(result) == name).count()))
}

pub fn text(results: &[Checked], shows_respellings: bool) -> Result<()> {
    for result in results {
        let colour = if result.holds() { AnsiColor::Green } else { AnsiColor::Red };
        let mut lines =
            vec![format!("{} {}", paint(colour, &format!("{:9}", verdict(result))), result.shown)];
        lines.extend(
            result.engine_differences.iter().map(|difference| format!("  in Godot, {difference}")),
        );
        if shows_respellings || !result.holds() {
            lines.extend(terminal::painted_diff(&result.trip.diff()));
        }
        terminal::coloured_result(&(lines.join("\n") + "\n"))?;
        for found in result.trip.diagnostics.iter().filter(|_| !result.holds()) {
            terminal::diagnostic(
                found,
                if found.path == result.trip.path { &result.shown } else { &found.path },
            );
        }
    }
    let totals: Vec<_> = totals(results)
        .filter(|(_, total)| *total > 0)
        .map(|(name, total)| format!("{total} {name}"))
        .collect();
    terminal::result(&format!(
        "{}: {}.\n",
        terminal::count(results.len(), "file"),
        totals.join(", ")
    ))
}

pub fn json(results: &[Checked]) -> String {
    let file = |result: &Checked| {
        let diagnostics = result.trip.diagnostics.iter().map(|found| {
            json!({
                "code": found.code,
                "severity": found.severity.to_string(),
                "path": found.path,
                "line": found.line,
                "column": found.column,
                "message": found.message,
                "hint": found.hint,
            })
        });
        json!({
            "path": result.shown,
            "verdict": verdict(result),
            "diff": result.trip.diff(),
            "diagnostics": diagnostics.collect::<Vec<_>>(),
            "engineDifferences": result.engine_differences,
        })
    };
    let report = json!({
        "holds": results.iter().all(Checked::holds),
        "totals": totals(results).map(|(name, total)| (name.to_owned(), total.into())).collect::<serde_json::Map<_, _>>(),
        "files": results.iter().map(file).collect::<Vec<_>>(),
    });
    format!("{report:#}\n")
}

pub fn junit(results: &[Checked]) -> Result<String> {
    let case = |result: &Checked| {
        let mut status = TestCaseStatus::success();
        if !result.holds() {
            let reasons = result
                .trip
                .diagnostics
                .iter()
                .map(ToString::to_string)
                .chain(result.engine_differences.iter().cloned());
            status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_message(verdict(result));
            status.set_description(
                reasons.chain([result.trip.diff()]).collect::<Vec<_>>().join("\n"),
            );
        }
        TestCase::new(&result.shown, status)
    };
    let mut suite = TestSuite::new("roundtrip");
    suite.add_test_cases(results.iter().map(case));
    let mut report = Report::new("gdts");
    report.add_test_suite(suite);
    report
        .to_string()
        .map_err(|error| Failure::Misuse(format!("cannot write the JUnit report: {error}")))
}
