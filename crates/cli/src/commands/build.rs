//! `gdts build`.

use std::path::PathBuf;

use gdts_project::{Style, header};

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
    let workspace = Workspace::find(&arguments.project)?;
    let contents = workspace.read(Style::Explicit)?;
    let mut failed = workspace
        .report_undecodable(contents.undecodable.iter().filter(|path| path.ends_with(".ts")));
    let (mut written, mut unchanged, mut backed_up, mut edited) = (0, 0, 0, Vec::new());
    for output in contents.project.build() {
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
            if !header::is_pristine(&old_text) {
                let copy = back_up(&workspace, &output.path, &old)?;
                if header::strip(&old_text).len() < old_text.len() {
                    edited.push(workspace.shown(&copy));
                } else {
                    backed_up += 1;
                }
            }
        }
        workspace.write(&output.path, text.as_bytes())?;
        written += 1;
    }

    if workspace.is_configured || written + unchanged + failed > 0 {
        super::typings::update(&workspace, &contents.project)?;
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
