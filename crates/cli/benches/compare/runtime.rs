//! How fast rebuilt code runs in Godot, beside its original.

use gdts::Style;
use gdts_roundtrip::{Files, godot};

use crate::Result;
use crate::measure::median;

const LOOPS: &str = include_str!("loops.gd");

pub fn compare() -> Result {
    let rebuilt = Files::new(&[("loops.gd", LOOPS)]).migrated().built(Style::Idiomatic);
    let files = Files::new(&[
        ("original.gd", LOOPS),
        ("rebuilt.gd", &rebuilt.0["loops.gd"]),
        ("race.gd", include_str!("race.gd")),
    ]);
    let printed = godot::run(files.write().path(), &["--script", "res://race.gd"]);
    println!("\nrebuilt code in Godot");
    for name in ["members", "numbers", "strings"] {
        let ratios =
            printed.lines().filter_map(|line| line.strip_prefix(name)?.trim().parse().ok());
        let ratio = Some(median(ratios)).filter(|ratio| !ratio.is_nan()).ok_or(printed.as_str())?;
        println!("  {name:12}{ratio:.3} times the original's time");
    }
    Ok(())
}
