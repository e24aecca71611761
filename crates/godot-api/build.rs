//! Makes the tables that are built into the binary. A version's JSON has 11 MB, which is too slow
//! to read at every start.

#[path = "src/table.rs"]
mod table;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/table.rs");
    let versions = [
        gdextension_api::version_4_2::load_extension_api_json(),
        gdextension_api::version_4_3::load_extension_api_json(),
        gdextension_api::version_4_4::load_extension_api_json(),
        gdextension_api::version_4_5::load_extension_api_json(),
        gdextension_api::version_4_6::load_extension_api_json(),
        gdextension_api::version_4_7::load_extension_api_json(),
    ];
    let folder = std::env::var("OUT_DIR")?;
    for json in versions {
        let table = table::Table::of(&serde_json::from_str(&json)?);
        let file = |extension| Path::new(&folder).join(format!("4.{}.{extension}", table.minor));
        std::fs::write(file("tsv"), table.members)?;
        std::fs::write(file("docs"), zstd::bulk::compress(table.documentation.as_bytes(), 0)?)?;
    }
    Ok(())
}
