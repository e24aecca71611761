//! How fast built code runs in Godot, beside GDScript that a person wrote.

use gdts::{Style, Typing};
use gdts_roundtrip::{Files, godot};

use crate::Result;

const LOOPS: &str = include_str!("loops.gd");

pub fn compare() -> Result {
    println!("\nrebuilt code in Godot");
    let rebuilt = Files::new(&[("loops.gd", LOOPS)]).migrated().built(Style::Idiomatic);
    race(LOOPS, &rebuilt.0["loops.gd"], &["members", "numbers", "strings"])?;

    println!("\nuntyped code in Godot");
    let untyped = Files::new(&[("numbers.gd", include_str!("untyped.gd"))]).in_modern();
    let (by_hand, loops) = (include_str!("typed.gd"), ["primes", "fractal", "orbit"]);
    race(by_hand, &untyped.0["numbers.gd"], &loops)?;
    println!("\nthe same after --typed");
    let migrated = untyped.project().migration(|_| true, Typing::Static).outputs;
    let typed = untyped.with(migrated).built(Style::Idiomatic);
    race(by_hand, &typed.0["numbers.gd"], &loops)?;

    println!("\nmodern TypeScript in Godot");
    let modern = Files::new(&[("ts/loops.ts", include_str!("modern.ts"))]).in_modern();
    let loops = ["optional", "indexes", "switches", "patterns", "maps", "math", "calls"];
    race(include_str!("by_hand.gd"), &modern.built(Style::Idiomatic).0["loops.gd"], &loops)
}

/// Compares the best times, since other work on the machine can only add to one.
fn race(original: &str, rebuilt: &str, loops: &[&str]) -> Result {
    let files = Files::new(&[
        ("original.gd", original),
        ("rebuilt.gd", rebuilt),
        ("race.gd", include_str!("race.gd")),
    ]);
    let arguments = [&["--script", "res://race.gd", "--"], loops].concat();
    let printed = godot::run(files.write().path(), &arguments);
    for name in loops {
        let best = |side: usize| {
            let times = printed.lines().filter_map(|line| line.strip_prefix(name));
            let times = times.filter_map(|both| both.split_whitespace().nth(side)?.parse().ok());
            times.min_by(f64::total_cmp).ok_or(format!("`{name}` gave two scores:\n{printed}"))
        };
        println!("  {name:12}{:.3} times the hand-written time", best(1)? / best(0)?);
    }
    Ok(())
}
