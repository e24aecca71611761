//! Paths from the project's root, with `/` between their parts on every system.

/// Where the generated declaration files go. Godot passes over a folder whose name starts with a dot.
pub const TYPINGS: &str = ".gdts/typings";

/// Whether a file is a script or TypeScript.
pub fn is_code(path: &str) -> bool {
    path.ends_with(".gd") || path.ends_with(".ts")
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn is_inside(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// A file's path from a folder that holds it.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// `None` if the result lies outside the project.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') || relative.contains(':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Like [`join`], but the result may lie outside the project, and then starts with `..` or is absolute.
pub fn reach(folder: &str, relative: &str) -> String {
    if relative.starts_with('/') || relative.contains(':') {
        return relative.to_owned();
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let start = if folder.starts_with('/') { "/" } else { "" };
    start.to_owned() + &parts.join("/")
}

/// Whether the path leads straight down from the root, with no `.`, `..` or drive in it.
pub fn is_plain(path: &str) -> bool {
    join("", path).is_some_and(|joined| joined == path)
}

/// How the file `from` names the file `to` in an import.
pub fn relative(from: &str, to: &str) -> String {
    let from: Vec<_> = folder(from).split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<_> = to.split('/').collect();
    let shared =
        from.iter().zip(&to[..to.len() - 1]).take_while(|(left, right)| left == right).count();
    let up = if shared == from.len() { "./".to_owned() } else { "../".repeat(from.len() - shared) };
    up + &to[shared..].join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_path_leads_to_its_file() {
        for (from, to, expected) in
            [("ts/a.ts", "ts/b/c.ts", "./b/c.ts"), ("ts/a/b/c.ts", "ts/a/d.ts", "../d.ts")]
        {
            assert_eq!(relative(from, to), expected);
            assert_eq!(join(folder(from), expected).as_deref(), Some(to));
        }
        assert_eq!(join("a", "../../b"), None);
    }
}
