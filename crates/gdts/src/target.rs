use std::fmt;
use std::str::FromStr;

use crate::Error;

/// The GDScript that a build must produce. Without one, it is that of the project's Godot version.
///
/// ```
/// let mut project = gdts::Project::new();
/// project.add("coin.gd", "func sign_of(value: int) -> int:\n\treturn 1 if value > 0 else -1\n")?;
/// project.set_target("gdcc".parse()?);
///
/// let script = project.retarget("coin.gd").text.unwrap_or_default();
/// assert!(script.contains("\tif value > 0:\n"));
/// # Ok::<(), gdts::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(pub(crate) gdts_project::Target);

impl Target {
    /// The subset that the GDCC compiler takes.
    pub const GDCC: Self = Self(gdts_project::Target::Gdcc);
    /// The Redot fork, with its nullable types.
    pub const REDOT: Self = Self(gdts_project::Target::Redot);
    /// The name of every target.
    pub const NAMES: &[&str] = &gdts_project::Target::NAMES;
}

/// Reads `gdcc`, `redot`, and `godot-4.2` to `godot-4.7`.
impl FromStr for Target {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        name.parse().map(Self).map_err(Error::Configuration)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Something that GDCC's reference leaves out, by its name under `gdccAllows` in `gdts.json`.
///
/// ```
/// let mut configuration = gdts::Configuration::default();
/// configuration.gdcc_allows.push("ternary".parse()?);
/// assert!("goto".parse::<gdts::Restriction>().is_err());
/// # Ok::<(), gdts::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Restriction(pub(crate) gdts_project::Restriction);

impl FromStr for Restriction {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let read = serde_json::from_value(name.into());
        read.map(Self).map_err(|error| Error::Configuration(error.to_string()))
    }
}

impl fmt::Display for Restriction {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [name, ..] = self.0.row();
        formatter.write_str(name)
    }
}
