//! Reads a game, migrates it, and builds and checks it, without writing a file.
//!
//! `cargo run --example convert_project [PROJECT]`

use std::error::Error;
use std::path::Path;

use gdts::{Checks, Project, Style};

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../coin-run");

fn main() -> Result<(), Box<dyn Error>> {
    let game = std::env::args_os().nth(1).unwrap_or_else(|| GAME.into());
    print!("{}", convert(game.as_ref())?);
    Ok(())
}

/// The TypeScript of each script, and then the script that it builds.
fn convert(game: &Path) -> Result<String, Box<dyn Error>> {
    let mut project = Project::open(game)?;
    let mut configuration = project.configuration();
    configuration.style = Style::Idiomatic;
    project.configure(&configuration)?;

    let mut listing = String::new();
    for output in project.migrate() {
        output.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        listing.extend(output.text.iter().map(|text| format!("// {}\n{text}\n", output.path)));
        project.add_output(&output)?;
    }

    // Both questions are answered from one conversion.
    let snapshot = project.snapshot();
    snapshot.check(Checks::Errors).iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    listing.extend(snapshot.build().into_iter().filter_map(|output| Some(output.text? + "\n")));
    Ok(listing)
}

#[test]
fn the_player_comes_back_word_for_word() -> Result<(), Box<dyn Error>> {
    let script = std::fs::read_to_string(Path::new(GAME).join("player.gd"))?;
    assert!(convert(GAME.as_ref())?.contains(gdts::header::strip(&script)));
    Ok(())
}
