//! Migrates two scripts that refer to each other, and builds them back, all in memory.
//!
//! `cargo run --example convert_project`

use gdts::{Project, Style};

fn main() -> Result<(), gdts::Error> {
    let mut project = Project::new();
    project.add("player.gd", include_str!("../coin-run/player.gd"))?;
    project.add("coin.gd", include_str!("../coin-run/coin.gd"))?;
    project.set_style(Style::Idiomatic);

    for output in project.migrate() {
        output.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        if let Some(typescript) = output.text {
            println!("// {}\n{typescript}", output.path);
            project.add(&output.path, &typescript)?;
        }
    }
    for output in project.build() {
        println!("{}", output.text.unwrap_or_default());
    }
    Ok(())
}
