//! The keys of `gdts.json`, as types.

use std::num::NonZeroU8;
use std::str::FromStr;

use gdts_project::Configuration as Whole;

use crate::{Error, Restriction, Target};

/// How the GDScript is spelled. Both styles behave alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// `self.speed` and `self.get_node("Sprite")`: each TypeScript construct, word for word.
    Explicit,
    /// `speed` and `$Sprite`: as a Godot programmer writes it, and as fast.
    Idiomatic,
}

/// Which TypeScript a project takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// One class in each file, and only what GDScript has a word for.
    Classic,
    /// Ordinary TypeScript, with the everyday part of its library. It builds a classic file alike.
    Modern,
}

/// How the lines of a generated script end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineEnds {
    /// `\n`
    Lf,
    /// `\r\n`
    Crlf,
}

/// What `gdts.json` says. [`str::parse`] reads that file's text.
///
/// ```
/// let mut project = gdts::Project::new();
/// let mut configuration = project.configuration();
/// configuration.ts_dir = "source".into();
/// configuration.indent_spaces = std::num::NonZeroU8::new(2);
/// project.configure(&configuration)?;
///
/// project.add("source/door.ts", "export class Door extends Node {\n  open() {}\n}\n")?;
/// assert!(project.build().remove(0).text.is_some_and(|text| text.ends_with(":\n  pass\n")));
/// assert_eq!(configuration.to_json().parse::<gdts::Configuration>()?, configuration);
/// # Ok::<(), gdts::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Configuration {
    /// The folder of the TypeScript, from the project's root.
    pub ts_dir: String,
    pub style: Style,
    pub dialect: Dialect,
    /// Absent for the GDScript of the project's own Godot version.
    pub target: Option<Target>,
    /// What the release of GDCC in use accepts beyond its reference.
    pub gdcc_allows: Vec<Restriction>,
    pub line_ends: LineEnds,
    /// The spaces in a level of GDScript's indentation; a tab if absent.
    pub indent_spaces: Option<NonZeroU8>,
    /// The codes of warnings not to report.
    pub ignore: Vec<String>,
}

impl Configuration {
    /// The JSON Schema of `gdts.json`.
    pub const SCHEMA: &str = gdts_project::SCHEMA;

    /// The text of a `gdts.json` that says this.
    pub fn to_json(&self) -> String {
        self.over(Whole::default()).to_json()
    }

    pub(crate) fn of(whole: &Whole) -> Self {
        Self {
            ts_dir: whole.ts_dir.clone(),
            style: match whole.style {
                gdts_project::Style::Explicit => Style::Explicit,
                gdts_project::Style::Idiomatic => Style::Idiomatic,
            },
            dialect: match whole.dialect {
                gdts_project::Dialect::Classic => Dialect::Classic,
                gdts_project::Dialect::Modern => Dialect::Modern,
            },
            target: whole.target.map(Target),
            gdcc_allows: whole.gdcc_allows.iter().copied().map(Restriction).collect(),
            line_ends: match whole.line_ends {
                gdts_project::LineEnds::Lf => LineEnds::Lf,
                gdts_project::LineEnds::Crlf => LineEnds::Crlf,
            },
            indent_spaces: whole.indent_spaces,
            ignore: whole.ignore.clone(),
        }
    }

    /// `whole` with these keys. What only a `tstogd.json` can say stays.
    pub(crate) fn over(&self, mut whole: Whole) -> Whole {
        whole.ts_dir.clone_from(&self.ts_dir);
        whole.style = self.style.inner();
        whole.dialect = match self.dialect {
            Dialect::Classic => gdts_project::Dialect::Classic,
            Dialect::Modern => gdts_project::Dialect::Modern,
        };
        whole.target = self.target.map(|target| target.0);
        whole.gdcc_allows = self.gdcc_allows.iter().map(|allowed| allowed.0).collect();
        whole.line_ends = match self.line_ends {
            LineEnds::Lf => gdts_project::LineEnds::Lf,
            LineEnds::Crlf => gdts_project::LineEnds::Crlf,
        };
        whole.indent_spaces = self.indent_spaces;
        whole.ignore.clone_from(&self.ignore);
        whole
    }
}

impl Style {
    pub(crate) fn inner(self) -> gdts_project::Style {
        match self {
            Self::Explicit => gdts_project::Style::Explicit,
            Self::Idiomatic => gdts_project::Style::Idiomatic,
        }
    }
}

/// That of a project without a `gdts.json`.
impl Default for Configuration {
    fn default() -> Self {
        Self::of(&Whole::default())
    }
}

impl FromStr for Configuration {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let whole = Whole::parse(text).map_err(|error| Error::Configuration(error.to_string()))?;
        Ok(Self::of(&whole))
    }
}
