//! What gdts knows of a project beside its code: the configuration, Godot's own files, and where
//! each script has its twin. Nothing here touches the disk.

mod configuration;
pub mod header;
pub mod imports;
pub mod manifest;
pub mod paths;
pub mod relocation;
pub mod resource;
pub mod scene;
mod settings;
mod target;
pub mod tsconfig;
pub mod tstogd;

pub use configuration::{
    Configuration, ConfigurationError, Dialect, FILE, LineEnds, SCHEMA, Style,
};
pub use settings::{ResourceKind, Settings};
pub use target::{Restriction, Target};
