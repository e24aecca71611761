//! `gdts build`.

use std::path::PathBuf;

use gdts_project::{Style, header, paths};

use super::Outcome;
use crate::failure::Result;
use crate::terminal::{self, count};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project, or any folder in it
    #[arg(default_value = ".")]
    project: PathBuf,
}

const BACKUPS: &str = ".gdts/originals";

/// How to build this project from the current folder.
pub fn command_line(workspace: &Workspace) -> String {
    match workspace.shown("").as_str() {
        "." => "gdts build".to_owned(),
        root => format!("gdts build {}", terminal::shell_word(root)),
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    build(&Workspace::find(&arguments.project)?, &[String::new()], true)
}

/// Builds the TypeScript at or below the `named` paths. Without `writes`, only says what is stale.
pub fn build(workspace: &Workspace, named: &[String], writes: bool) -> Result<Outcome> {
    if writes {
        workspace.link_packages()?;
    }
    let contents = workspace.read(Style::Explicit)?;
    let mut failed = workspace
        .report_undecodable(contents.undecodable.iter().filter(|path| path.ends_with(".ts")));
    let (mut written, mut unchanged, mut backed_up, mut edited) = (0, 0, 0, Vec::new());
    let is_named =
        |output: &gdts::Output| named.iter().any(|path| paths::is_inside(&output.source, path));
    for output in contents.project.build().into_iter().filter(is_named) {
        workspace.report(&output.diagnostics);
        let Some(text) = output.text else {
            failed += 1;
            continue;
        };
        if let Some(old) = workspace.existing(&output.path)? {
            let old_text = String::from_utf8_lossy(&old);
            if old_text.lines().eq(text.lines()) {
                unchanged += 1;
                continue;
            }
            if writes && !header::is_pristine(&old_text) {
                let copy = back_up(workspace, &output.path, &old)?;
                if header::strip(&old_text).len() < old_text.len() {
                    edited.push(workspace.shown(&copy));
                } else {
                    backed_up += 1;
                }
            }
        }
        if writes {
            workspace.write(&output.path, text.as_bytes())?;
        } else {
            terminal::say(&format!("{} is out of date.", workspace.shown(&output.path)));
        }
        written += 1;
    }

    if !writes {
        return Ok(Outcome::of(failed));
    }
    if workspace.is_configured || written + unchanged + failed > 0 {
        super::typings::update(workspace, &contents.project)?;
    }
    if written + unchanged + failed == 0 {
        let folder = workspace.shown(&workspace.configuration.ts_dir);
        terminal::say(&format!(
            "There are no classes in {folder}/. Run `gdts migrate` or `gdts init` first."
        ));
        return Ok(Outcome::Success);
    }
    terminal::say(&format!("Wrote {}; {unchanged} up to date.", count(written, "script")));
    if backed_up > 0 {
        terminal::say(&format!(
            "Kept a copy of {} in {}/.",
            count(backed_up, "original"),
            workspace.shown(BACKUPS)
        ));
    }
    terminal::list("Generated scripts had been edited by hand. The edits are kept in:", &edited);
    if failed > 0 {
        terminal::say(&format!(
            "{} could not be built; any old output is as it was.",
            count(failed, "file")
        ));
    }
    Ok(Outcome::of(failed))
}

/// Never replaces an earlier copy. Returns the copy's path.
fn back_up(workspace: &Workspace, script: &str, bytes: &[u8]) -> Result<String> {
    let mut path = format!("{BACKUPS}/{script}");
    let mut number = 1;
    while workspace.existing(&path)?.is_some_and(|earlier| earlier != bytes) {
        number += 1;
        path = format!("{BACKUPS}/{script}.{number}");
    }
    workspace.write(&path, bytes).map(|()| path)
}
