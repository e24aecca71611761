//! `package.json`: where packages are installed, and which files their names lead to.

use serde_json::Value;

use crate::paths;

pub const FILE: &str = "package.json";

/// How many folders above the project's root may hold its `node_modules`.
const MOST_LEVELS: usize = 6;

/// A package's name, and the path that follows it.
pub fn split(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    slash.map_or((specifier, ""), |(at, _)| (&specifier[..at], &specifier[at + 1..]))
}

/// A folder and those above it, the nearest first.
pub fn ancestors(folder: &str) -> impl Iterator<Item = String> + use<> {
    let up = |folder: &String| (!folder.starts_with('/')).then(|| paths::reach(folder, ".."));
    let is_near = |folder: &String| folder.matches("..").count() <= MOST_LEVELS;
    std::iter::successors(Some(folder.to_owned()), up).take_while(is_near)
}

/// Where Node looks for a package, from a folder.
pub fn folders(folder: &str, name: &str) -> impl Iterator<Item = String> + use<> {
    let inside = format!("node_modules/{name}");
    ancestors(folder).map(move |above| paths::child(&above, &inside))
}

/// Of patterns with at most one `*`, the value of the one that fits best, and what its `*` stands for.
pub fn best_match<'text, 'key, T>(
    patterns: impl Iterator<Item = (&'key String, T)>,
    text: &'text str,
) -> Option<(T, &'text str)> {
    let fit = |(pattern, value): (&String, T)| match pattern.split_once('*') {
        None => (pattern == text).then_some(((usize::MAX, 0), value, "")),
        Some((start, end)) => {
            Some(((start.len(), end.len()), value, text.strip_prefix(start)?.strip_suffix(end)?))
        }
    };
    patterns.filter_map(fit).max_by_key(|(rank, ..)| *rank).map(|(_, value, star)| (value, star))
}

fn targets(value: &Value, star: &str, conditions: &[String]) -> Vec<String> {
    let holds = |condition: &String| {
        ["types", "import", "default"].contains(&condition.as_str())
            || conditions.contains(condition)
    };
    let inner: Vec<_> = match value {
        Value::String(target) => return vec![target.replace('*', star)],
        Value::Array(choices) => choices.iter().collect(),
        Value::Object(choices) => {
            choices.iter().filter(|(key, _)| holds(key)).map(|(_, choice)| choice).collect()
        }
        _ => Vec::new(),
    };
    inner.into_iter().flat_map(|choice| targets(choice, star, conditions)).collect()
}

/// What a table such as `exports` or `imports` has for a key.
pub fn mapped(table: &Value, key: &str, conditions: &[String]) -> Vec<String> {
    let found = best_match(table.as_object().into_iter().flatten(), key);
    found.map_or_else(Vec::new, |(value, star)| targets(value, star, conditions))
}

/// The paths in a package that its name and then `rest` may stand for, the likeliest first.
pub fn entries(manifest: &Value, rest: &str, conditions: &[String]) -> Vec<String> {
    let exports = &manifest["exports"];
    let mut found;
    if rest.is_empty() {
        found = targets(exports.get(".").unwrap_or(exports), "", conditions);
        let named = ["types", "typings", "main"].map(|key| manifest[key].as_str());
        found.extend(named.into_iter().flatten().map(str::to_owned));
    } else {
        found = mapped(exports, &format!("./{rest}"), conditions);
    }
    found.push(rest.to_owned());
    found
}
