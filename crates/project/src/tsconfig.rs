//! `tsconfig.json`, with all that it inherits through `extends`.

use serde_json::{Map, Value, json};

use crate::{manifest, paths};

/// Gives the text of a file, by its path from the project's root.
pub type Texts<'a> = &'a dyn Fn(&str) -> Option<String>;

/// How many files a chain of `extends` may have, which also ends a cycle.
const MOST_FILES: usize = 32;

/// The options that say where files are. Each path is from the project's root, or absolute.
#[derive(Clone, Debug, Default)]
pub struct Tsconfig {
    pub include: Option<Vec<String>>,
    pub base_url: Option<String>,
    /// Each pattern of `paths`, and what it stands for.
    pub paths: Vec<(String, Vec<String>)>,
    pub root_dirs: Vec<String>,
    pub type_roots: Option<Vec<String>>,
    /// As written.
    pub types: Option<Vec<String>>,
    pub conditions: Vec<String>,
}

pub(crate) fn parse(text: &str) -> Value {
    json5::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
}

fn strings(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
}

/// The files that an `extends` in `folder` may mean, the likeliest first.
fn bases(folder: &str, written: &str, texts: Texts) -> Vec<String> {
    let places = if written.starts_with('.') {
        vec![paths::reach(folder, written)]
    } else {
        let (name, rest) = manifest::split(written);
        let inside = |package: String| {
            let read = texts(&paths::child(&package, manifest::FILE));
            let read = read.as_deref().map(parse).unwrap_or_default();
            let files = manifest::entries(&read, rest, &["require".into(), "node".into()]);
            files.into_iter().map(move |file| paths::reach(&package, &file))
        };
        manifest::folders(folder, name).flat_map(inside).collect()
    };
    let endings = ["", ".json", "/tsconfig.json"];
    let files = places.iter().flat_map(|place| endings.map(|ending| format!("{place}{ending}")));
    files.filter(|file| file.ends_with(".json")).collect()
}

/// Each option, with the folder of the file that has the last word on it.
#[derive(Default)]
struct Options {
    values: Map<String, Value>,
    files: usize,
}

impl Options {
    fn read(&mut self, path: &str, texts: Texts) -> Option<()> {
        let own = parse(&texts(path).filter(|_| self.files < MOST_FILES)?);
        let folder = paths::folder(path);
        self.files += 1;
        for written in strings(&own["extends"]) {
            bases(folder, &written, texts).iter().find_map(|base| self.read(base, texts));
        }
        let options = own["compilerOptions"].as_object().into_iter().flatten();
        let include = own.as_object()?.get_key_value("include");
        for (key, value) in options.chain(include) {
            self.values.insert(key.clone(), json!([folder, value]));
        }
        Some(())
    }

    fn get(&self, key: &str) -> Option<(&str, &Value)> {
        let entry = self.values.get(key)?;
        Some((entry[0].as_str()?, &entry[1])).filter(|(_, value)| !value.is_null())
    }
}

impl Tsconfig {
    /// That of a folder. A file that is missing or damaged says nothing.
    pub fn read(home: &str, texts: Texts) -> Self {
        let mut options = Options::default();
        options.read(&paths::child(home, "tsconfig.json"), texts);
        let located = |folder: &str, value: &Value| -> Vec<String> {
            let locate = |path: String| match path.strip_prefix("${configDir}") {
                Some(rest) => paths::reach(home, rest.trim_start_matches('/')),
                None => paths::reach(folder, &path),
            };
            strings(value).into_iter().map(locate).collect()
        };
        let list = |key| options.get(key).map(|(folder, value)| located(folder, value));
        let names = |key| options.get(key).map(|(_, value)| strings(value));
        let base_url = list("baseUrl").and_then(|mut folders| folders.pop());
        let paths = options.get("paths").into_iter().flat_map(|(folder, patterns)| {
            let base = base_url.as_deref().unwrap_or(folder);
            let patterns = patterns.as_object().into_iter().flatten();
            patterns.map(move |(pattern, targets)| (pattern.clone(), located(base, targets)))
        });
        Self {
            include: list("include"),
            paths: paths.collect(),
            base_url,
            root_dirs: list("rootDirs").unwrap_or_default(),
            type_roots: list("typeRoots"),
            types: names("types"),
            conditions: names("customConditions").unwrap_or_default(),
        }
    }
}
