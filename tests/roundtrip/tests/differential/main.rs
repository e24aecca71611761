//! A seeded random program draws a diagnostic, or else loads in Godot and prints what Node prints.
//!
//! `DIFFERENTIAL_SEED` is the first seed, and `DIFFERENTIAL_SECONDS` is how long to go on for.
//! A run goes on after a fault: it prints each as it is found, and lists them all at the end.

mod basics;
mod classes;
mod containers;
mod control;
mod effects;
mod generator;
mod generics;
mod modern;
mod unions;

use std::ops::Range;
use std::panic::catch_unwind;
use std::time::{Duration, Instant};

use gdts::Style;
use gdts_roundtrip::{Files, describe, godot, tsc};
use generator::Grammar;

const CLASSIC: &[&Grammar] = &[
    &basics::GRAMMAR,
    &control::GRAMMAR,
    &effects::GRAMMAR,
    &containers::GRAMMAR,
    &classes::GRAMMAR,
    &unions::GRAMMAR,
    &generics::GRAMMAR,
];

/// How many programs go into one project.
const BATCH: u64 = 150;

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(0, |value| value.parse().unwrap())
}

/// The faults, each named by its first line. `project` has the files that the programs are added
/// to, such as a `gdts.json`.
fn faults_of(project: &Files, grammars: &[&Grammar], seeds: Range<u64>) -> Vec<String> {
    let mut sources = project.clone();
    let program = |seed| (format!("ts/seed{seed}.ts"), generator::program(grammars, seed));
    sources.0.extend(seeds.clone().map(program));

    let errors = tsc::errors("7", &sources);
    let mut reasons = String::new();
    for output in sources.project().build() {
        let error = errors.iter().find(|error| error.starts_with(&output.source)).cloned();
        if let Some(reason) = error.or(output.diagnostics.first().map(ToString::to_string)) {
            reasons += &format!("{}\n", reason.lines().next().unwrap());
            sources.0.remove(&output.source);
        }
    }
    let silent = (sources.0.len() - project.0.len()) as u64;
    println!("seeds {seeds:?}: {silent} programs draw no diagnostic\n{reasons}");
    let mut faults = Vec::new();
    if silent * 5 <= BATCH * 4 {
        faults.push(format!("seeds {seeds:?}: too few programs are left to compare"));
    }

    let expected = tsc::run_script("run", sources.write().path());
    let style =
        if (seeds.start / BATCH).is_multiple_of(2) { Style::Idiomatic } else { Style::Explicit };
    let built = sources.built(style);
    let printed = godot::test_results(&built);
    let mut compared = 0;
    for section in expected.split("@@script ").skip(1) {
        let (path, expected) = section.split_once('\n').unwrap();
        let script = path.replace("ts/", "").replace(".ts", ".gd");
        compared += 1;
        let fault = match &printed[&script] {
            Ok(printed) if printed == expected.trim() => continue,
            Ok(printed) => {
                let difference = similar::TextDiff::from_lines(expected.trim(), printed);
                let difference = difference.unified_diff().header(path, &script).to_string();
                format!("prints something else\n{difference}")
            }
            Err(said) => format!("does not load\n{said}"),
        };
        faults.push(format!("{path} {fault}\n{}\n{}", sources.0[path], built.0[&script]));
    }
    assert_eq!(compared, silent);
    for trip in sources.project().round_trip().iter().filter(|trip| !trip.holds()) {
        let said = describe(&trip.diagnostics);
        faults.push(format!("{} does not come back\n{said}{}", trip.path, trip.diff()));
    }
    faults
}

fn check(project: &Files, grammars: &[&Grammar]) {
    let end = Instant::now() + Duration::from_secs(setting("DIFFERENTIAL_SECONDS"));
    let mut found = Vec::new();
    for first in (setting("DIFFERENTIAL_SEED")..).step_by(BATCH as usize) {
        let seeds = first..first + BATCH;
        // A program that brings Godot down ends its batch, and not the run.
        let faults = catch_unwind(|| faults_of(project, grammars, seeds.clone()))
            .unwrap_or_else(|_| vec![format!("seeds {seeds:?} panicked")]);
        for fault in faults {
            println!("fault: {fault}");
            found.extend(fault.lines().next().map(str::to_owned));
        }
        if Instant::now() >= end {
            break;
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn classic_programs_print_what_node_prints() {
    check(&Files::default(), CLASSIC);
}

#[test]
fn modern_programs_print_what_node_prints() {
    check(&Files::default().in_modern(), &[CLASSIC, modern::GRAMMARS].concat());
}
