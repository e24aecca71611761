//! `gdts.json` and the `tsconfig.json` that goes with it.

use std::num::NonZeroU8;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Restriction, Target, paths, tstogd};

pub const FILE: &str = "gdts.json";
const FORMAT_VERSION: u32 = 1;

/// The JSON Schema of `gdts.json`.
pub const SCHEMA: &str = include_str!("gdts.schema.json");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    #[default]
    Explicit,
    Idiomatic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    #[default]
    Classic,
    Modern,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LineEnds {
    #[default]
    Lf,
    Crlf,
}

impl LineEnds {
    pub fn text(self) -> &'static str {
        if self == Self::Crlf { "\r\n" } else { "\n" }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Configuration {
    #[serde(rename = "$schema", skip_serializing)]
    _schema: serde::de::IgnoredAny,
    version: u32,
    pub ts_dir: String,
    pub style: Style,
    #[serde(skip_serializing_if = "is_default")]
    pub dialect: Dialect,
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<Target>,
    #[serde(skip_serializing_if = "is_default")]
    pub gdcc_allows: Vec<Restriction>,
    #[serde(skip_serializing_if = "is_default")]
    pub line_ends: LineEnds,
    /// The spaces in a level of GDScript's indentation; a tab if absent.
    #[serde(skip_serializing_if = "is_default")]
    pub indent_spaces: Option<NonZeroU8>,
    /// The codes of warnings not to report.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignore: Vec<String>,
    /// Only a `tstogd.json` sets this and the fields below.
    #[serde(skip)]
    pub gd_dir: String,
    /// The folder of `project.godot`.
    #[serde(skip)]
    pub godot_dir: String,
    /// The folder of `tsconfig.json` and of `.gdts/`.
    #[serde(skip)]
    pub home: String,
    #[serde(skip)]
    pub typings_dir: String,
    /// Others mount the project at a path of their choice, so it names its scripts by relative paths.
    #[serde(skip)]
    pub is_library: bool,
    #[serde(skip)]
    pub excluded: globset::GlobSet,
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigurationError {
    #[error("{0}")]
    Malformed(#[from] serde_json::Error),
    #[error("{0}")]
    Unparsed(#[from] json5::Error),
    #[error("there is no key `{0}`; {1}")]
    UnknownKey(String, String),
    #[error("it has format version {0}, which needs a newer gdts")]
    TooNew(u64),
    #[error("`{0}` is not a folder inside the project")]
    Folder(String),
    #[error("`gdDir` is not inside the folder of project.godot")]
    Unreachable,
    #[error("{0}")]
    Pattern(#[from] globset::Error),
}

impl Default for Configuration {
    fn default() -> Self {
        Self::new("ts", Style::default())
    }
}

impl Configuration {
    pub fn new(ts_dir: &str, style: Style) -> Self {
        Self {
            _schema: serde::de::IgnoredAny,
            version: FORMAT_VERSION,
            line_ends: LineEnds::default(),
            indent_spaces: None,
            target: None,
            gdcc_allows: Vec::new(),
            ts_dir: ts_dir.to_owned(),
            style,
            dialect: Dialect::default(),
            ignore: Vec::new(),
            gd_dir: String::new(),
            godot_dir: String::new(),
            home: String::new(),
            typings_dir: paths::TYPINGS.into(),
            is_library: false,
            excluded: globset::GlobSet::empty(),
        }
    }

    pub fn parse(text: &str) -> Result<Self, ConfigurationError> {
        let value: serde_json::Value = json5::from_str(text.trim_start_matches('\u{feff}'))?;
        if let Some(version) =
            value["version"].as_u64().filter(|version| *version > FORMAT_VERSION.into())
        {
            return Err(ConfigurationError::TooNew(version));
        }
        check_keys(&value)?;
        let configuration: Self = serde_json::from_value(value)?;
        configuration.with_plain_ts_dir()
    }

    /// Fails unless the TypeScript's folder is one below the project's root.
    pub fn with_plain_ts_dir(self) -> Result<Self, ConfigurationError> {
        match paths::join("", &self.ts_dir).filter(|folder| !folder.is_empty()) {
            Some(ts_dir) => Ok(Self { ts_dir, ..self }),
            None => Err(ConfigurationError::Folder(self.ts_dir)),
        }
    }

    /// Whether a file is an add-on's or a shared package's.
    pub fn is_third_party(&self, path: &str) -> bool {
        tstogd::is_shared(path) || paths::is_inside(path, &paths::child(&self.godot_dir, "addons"))
    }

    /// The path of a file that belongs beside the configuration.
    pub fn at_home(&self, name: &str) -> String {
        paths::child(&self.home, name)
    }

    pub fn to_json(&self) -> String {
        format!("{:#}\n", json!(self))
    }

    pub fn tsconfig(&self) -> String {
        let tsconfig = json!({
            "compilerOptions": {
                "strict": true,
                "noEmit": true,
                "noLib": true,
                "skipLibCheck": true,
                "types": [],
                "target": "esnext",
                "module": "esnext",
                "moduleResolution": "bundler",
                "allowImportingTsExtensions": true,
                "experimentalDecorators": true,
                "useDefineForClassFields": false,
            },
            "include": [format!("{}/**/*.ts", self.ts_dir), format!("{}/*.d.ts", paths::TYPINGS)],
        });
        format!("{tsconfig:#}\n")
    }

    /// `a/b.gd` becomes `ts/a/b.ts`. A `$` keeps `x.d.gd` from becoming a declaration file.
    /// `None` for a script outside the folder that is built.
    pub fn typescript_path(&self, script: &str) -> Option<String> {
        let stem = paths::below(script, &self.gd_dir)?.strip_suffix(".gd")?;
        let stem = change_file_name(stem, |part| {
            if part.trim_end_matches('$') == "d" { format!("{part}$") } else { part.to_owned() }
        });
        paths::join(&self.ts_dir, &(stem + ".ts"))
    }

    /// `None` for a declaration file, and for a file outside the TypeScript folder.
    pub fn script_path(&self, typescript: &str) -> Option<String> {
        let stem = paths::below(typescript, &self.ts_dir)?.strip_suffix(".ts")?;
        let stem = change_file_name(stem, |part| match part.trim_end_matches('$') {
            "d" => part.strip_suffix('$').unwrap_or(part).to_owned(),
            _ => part.to_owned(),
        });
        let script = paths::join(&self.gd_dir, &(stem + ".gd"))?;
        (self.typescript_path(&script)? == typescript).then_some(script)
    }
}

fn check_keys(configuration: &serde_json::Value) -> Result<(), ConfigurationError> {
    let schema: serde_json::Value = serde_json::from_str(SCHEMA)?;
    let keys = |object: &serde_json::Value| -> Vec<String> {
        object.as_object().into_iter().flat_map(serde_json::Map::keys).cloned().collect()
    };
    let known = keys(&schema["properties"]);
    let Some(unknown) = keys(configuration).into_iter().find(|key| !known.contains(key)) else {
        return Ok(());
    };
    let likeness =
        |key: &String| strsim::jaro_winkler(&key.to_lowercase(), &unknown.to_lowercase());
    let nearest = known.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
    let hint = match nearest.filter(|key| likeness(key) > 0.75) {
        Some(key) => format!("did you mean `{key}`?"),
        None => format!("the keys are `{}`", known.join("`, `")),
    };
    Err(ConfigurationError::UnknownKey(unknown, hint))
}

/// Changes each part of the file's name that follows a dot.
fn change_file_name(path: &str, change: impl Fn(&str) -> String) -> String {
    let name = paths::file_name(path);
    let mut parts = name.split('.');
    let start = path[..path.len() - name.len()].to_owned() + parts.next().unwrap_or_default();
    parts.fold(start, |changed, part| changed + "." + &change(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_script_has_its_own_twin() {
        let configuration = Configuration::default();
        for script in ["a/b.gd", "d.gd", "x.d.gd", "x.d$.gd", "x.d/y.gd", "x.d.css.gd"] {
            let twin = configuration.typescript_path(script).unwrap();
            assert!(!paths::file_name(&twin).contains(".d."), "{twin}");
            assert_eq!(configuration.script_path(&twin).as_deref(), Some(script));
        }
        assert_eq!(configuration.script_path("ts/x.d.ts"), None);
        assert_eq!(configuration.script_path("tsx/a.ts"), None);
    }

    #[test]
    fn version_one_opens() {
        let text = r#"{ "version": 1, "tsDir": "./code/", "style": "idiomatic" }"#;
        assert_eq!(
            Configuration::parse(text).unwrap().to_json(),
            Configuration::new("code", Style::Idiomatic).to_json()
        );
    }

    #[test]
    fn each_example_in_the_schema_opens() {
        let schema: serde_json::Value = serde_json::from_str(SCHEMA).unwrap();
        for (key, described) in schema["properties"].as_object().unwrap() {
            let values = described["examples"].as_array().or(described["enum"].as_array()).unwrap();
            for value in values {
                Configuration::parse(&format!("// a comment\n{}", json!({ key: value }))).unwrap();
            }
        }
    }

    #[test]
    fn mistakes_are_named() {
        let error = |text| Configuration::parse(text).unwrap_err().to_string();
        assert!(error(r#"{ "version": 2, "new": 1 }"#).contains("newer gdts"));
        assert!(error(r#"{ "tsdir": "a" }"#).ends_with("`tsdir`; did you mean `tsDir`?"));
        assert!(error(r#"{ "colour": "a" }"#).contains("the keys are"));
        for folder in [r#"{ "tsDir": "." }"#, r#"{ "tsDir": "../a" }"#, r#"{ "tsDir": "/a" }"#] {
            assert!(error(folder).contains("inside the project"));
        }
    }
}
