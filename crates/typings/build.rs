//! Prepares the engine's declarations. They have 8 MB, and writing them would be most of the work
//! of a small project's build.

#[path = "src/engine/mod.rs"]
mod engine;

use std::error::Error;
use std::path::Path;

use gdts_godot_api::Api;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/engine");
    let folder = std::env::var("OUT_DIR")?;
    let mut list = String::new();
    for api in Api::built_in() {
        let name = format!("4.{}.zst", api.minor_version());
        std::fs::write(
            Path::new(&folder).join(&name),
            gdts_godot_api::compress(&engine::declarations(api))?,
        )?;
        list += &format!("include_bytes!(\"{name}\"),");
    }
    Ok(std::fs::write(Path::new(&folder).join("prepared.rs"), format!("[{list}]"))?)
}
