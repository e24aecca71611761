//! A regression test that a game's own test suite could hold: every script must come back the same.
//!
//! `cargo run --example check_round_trip`

use std::error::Error;
use std::fs;

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../coin-run");

fn main() -> Result<(), Box<dyn Error>> {
    let mut project = gdts::Project::new();
    for entry in fs::read_dir(GAME)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            project
                .add(&entry.file_name().to_string_lossy(), &fs::read_to_string(entry.path())?)?;
        }
    }
    for trip in project.round_trip() {
        println!("{}: {:?}", trip.path, trip.verdict);
        if !trip.holds() {
            return Err(format!("{} did not come back:\n{}", trip.path, trip.diff()).into());
        }
    }
    Ok(())
}

#[test]
fn the_game_comes_back() -> Result<(), Box<dyn Error>> {
    main()
}
