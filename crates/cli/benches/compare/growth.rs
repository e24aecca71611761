//! How much more CPU time each command takes for ten times the input.

use std::fs;

use gdts_roundtrip::Files;

use crate::Result;
use crate::measure::{cost, gdts, median};
use crate::shapes::{SHAPES, Shape};

const MOST_GROWTH: f64 = 13.0;

/// Measures the shapes that have `filter` in their names.
pub fn compare(filter: &str, runs: u8) -> Result {
    println!("\nten times the input, in CPU time");
    for shape in SHAPES.iter().filter(|shape| shape.name.contains(filter)) {
        // The sizes take turns, so that a slow spell hits both.
        let round = |_| Ok([steps(shape, shape.size)?, steps(shape, 10 * shape.size)?]);
        let rounds: Vec<_> = (0..runs).map(round).collect::<Result<_>>()?;
        println!("  {}, from {} to {}", shape.name, shape.size, 10 * shape.size);
        for (position, (command, _)) in rounds[0][0].iter().enumerate() {
            let [small, large] =
                [0, 1].map(|size| median(rounds.iter().map(|round| round[size][position].1)));
            let growth = large / small;
            let verdict = if growth > MOST_GROWTH { ", too much" } else { "" };
            println!("    {command:10}{small:8.3} s {large:8.3} s {growth:6.1} times{verdict}");
        }
    }
    Ok(())
}

/// Each command, and its seconds.
fn steps(shape: &Shape, size: usize) -> Result<Vec<(&'static str, f64)>> {
    let files = Files((shape.project)(size).into_iter().collect());
    let project = files.write();
    let run = |arguments: &[&'static str]| -> Result<_> {
        Ok((arguments[0], cost(&mut gdts(project.path(), arguments))?.processor_seconds))
    };
    let converted = [run(&["migrate"])?, run(&["build"])?];
    let Some(edit) = shape.edit else {
        return Ok([&converted[..], &[run(&["check", "--no-tsc", "--no-godot"])?]].concat());
    };
    for script in files.0.keys().map(|path| project.path().join(path)) {
        fs::write(&script, edit(&fs::read_to_string(&script)?))?;
    }
    Ok(vec![run(&["pull"])?])
}
