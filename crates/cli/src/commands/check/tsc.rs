//! Runs `tsc` on the project's TypeScript, with typings that are up to date and outside the project.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use gdts::Output;
use gdts::disk::TypeScriptPaths;
use serde_json::{Value, json};

use crate::disk;
use crate::failure::{Failure, OnDisk, Result};
use crate::finding::Finding;
use crate::workspace::Workspace;

pub const HOW_TO_INSTALL: &str = "run `npm install --global typescript`, or set TSC_PATH";

/// A missing `super()` and a namespace above its class, which tstogd's dialect allows.
const ALLOWED_BY_TSTOGD: [&str; 5] = ["TS2377", "TS17009", "TS2434", "TS2435", "TS2449"];

pub fn find(workspace: &Workspace) -> Option<PathBuf> {
    let home = workspace.root().join(workspace.layout().home());
    let installed = home
        .ancestors()
        .find_map(|folder| disk::program_in(&folder.join("node_modules/.bin"), &["tsc"]));
    disk::program("TSC_PATH", &[]).or(installed).or_else(|| disk::on_path(&["tsc"]))
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Sets the options that would otherwise count from the folder of the extending configuration.
fn restate(options: &mut Value, stated: TypeScriptPaths, home: &Path) {
    let all = |paths: &[PathBuf]| paths.iter().map(|path| slashed(path)).collect::<Value>();
    options["rootDirs"] = all(&stated.root_dirs);
    if let Some(base) = &stated.base_url {
        options["baseUrl"] = slashed(base).into();
    }
    for (pattern, targets) in &stated.paths {
        options["paths"][pattern] = all(targets);
    }
    let above = |name: &'static str| home.ancestors().map(move |folder| folder.join(name));
    let mut roots = stated.type_roots.unwrap_or_else(|| above("node_modules/@types").collect());
    if let Some(types) = stated.types {
        // A name in `types` may be any package's.
        roots.extend(above("node_modules"));
        let placed =
            |name: String| if name.starts_with('.') { slashed(&home.join(name)) } else { name };
        options["types"] = types.into_iter().map(placed).collect();
    }
    options["typeRoots"] = all(&roots);
}

/// A configuration in `scratch` that extends the project's, with the typings there for its own.
fn configure(workspace: &Workspace, scratch: &Path) -> Result<PathBuf> {
    let layout = workspace.layout();
    let (own, home) = (layout.at_home("tsconfig.json"), workspace.root().join(layout.home()));
    let stored = workspace.existing_text(&own)?;
    let read: Value = json5::from_str(
        stored.as_ref().unwrap_or(&layout.tsconfig()).trim_start_matches('\u{feff}'),
    )
    .map_err(|error| Failure::Misuse(format!("{} is not valid: {error}", workspace.shown(&own))))?;
    let stated = workspace.folder.typescript_paths();
    let mut patterns = stated.include.clone().unwrap_or_default();
    let typings = workspace.root().join(layout.typings_dir());
    let has_own_typings = workspace.folder.is_tstogd()
        && stored.is_some()
        && !patterns.iter().any(|pattern| pattern.starts_with(&typings));
    if patterns.is_empty() {
        patterns.push(workspace.root().join(layout.ts_dir()).join("**/*.ts"));
    }
    patterns.retain(|pattern| !pattern.starts_with(&typings));
    patterns.extend((!has_own_typings).then(|| scratch.join(layout.typings_dir()).join("*.d.ts")));

    let mut tsconfig = if stored.is_some() {
        json!({ "extends": slashed(&workspace.root().join(own)) })
    } else {
        read
    };
    tsconfig["include"] = patterns.iter().map(|pattern| slashed(pattern)).collect();
    let options = &mut tsconfig["compilerOptions"];
    restate(options, stated, &home);
    // With `rootDirs`, the typings' relative imports lead into the project.
    if let Value::Array(roots) = &mut options["rootDirs"] {
        roots.extend([slashed(workspace.root()).into(), slashed(scratch).into()]);
    }
    (options["noEmit"], options["incremental"], options["composite"]) =
        (true.into(), false.into(), false.into());
    (options["rootDir"], options["tsBuildInfoFile"]) = (Value::Null, Value::Null);
    let file = scratch.join("tsconfig.json");
    disk::write(&file, tsconfig.to_string()).map(|()| file)
}

pub fn errors(tsc: &Path, workspace: &Workspace, typings: &[Output]) -> Result<Vec<Finding>> {
    let guard = disk::scratch()?;
    let scratch = disk::absolute(guard.path())?;
    for output in typings {
        disk::write(&scratch.join(&output.path), output.text.as_deref().unwrap_or_default())?;
    }
    let mut command = Command::new(tsc);
    command.args(["--pretty", "false", "--project"]).arg(configure(workspace, &scratch)?);
    let done =
        command.current_dir(workspace.root()).stdin(Stdio::null()).output().on_disk("run", tsc)?;
    let printed = String::from_utf8_lossy(&done.stdout);

    let mut findings: Vec<Finding> = Vec::new();
    for line in printed.lines() {
        match (line.split_once("error TS"), findings.last_mut()) {
            (_, Some(last)) if line.starts_with(' ') => last.message.extend(["\n", line]),
            (Some((place, rest)), _) => findings.push(finding(workspace, place, rest)?),
            _ => {}
        }
    }
    if findings.is_empty() && !done.status.success() {
        return Err(Failure::Misuse(format!(
            "{} failed:\n{printed}{}",
            tsc.display(),
            String::from_utf8_lossy(&done.stderr)
        )));
    }
    findings.retain(|found| {
        !workspace.folder.is_tstogd() || !ALLOWED_BY_TSTOGD.contains(&found.code.as_str())
    });
    Ok(findings)
}

/// From `path(line,column): ` and `1234: message`. An error with no place is the configuration's.
fn finding(workspace: &Workspace, place: &str, rest: &str) -> Result<Finding> {
    let (number, message) = rest.split_once(": ").unwrap_or(("", rest));
    let located = || {
        let (path, numbers) = place.strip_suffix("): ")?.rsplit_once('(')?;
        let (line, column) = numbers.split_once(',')?;
        Some((path.to_owned(), (line.parse().ok()?, column.parse().ok()?)))
    };
    let (path, position) =
        located().unwrap_or_else(|| (workspace.layout().at_home("tsconfig.json"), (1, 1)));
    let text = workspace.existing_text(&path)?.unwrap_or_default();
    Ok(Finding::error(
        "tsc",
        &format!("TS{number}"),
        (workspace.shown(&path), &text),
        position,
        message,
    ))
}
