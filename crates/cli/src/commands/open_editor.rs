//! `gdts open-editor`, for Godot's setting of an external editor. It takes tstogd's flags.

use std::path::{Path, PathBuf};
use std::process::Command;

use gdts::header;

use super::Outcome;
use crate::disk;
use crate::failure::{Failure, OnDisk, Result};
use crate::locations::Locations;
use crate::workspace::{Purpose, Workspace};

#[derive(clap::Args)]
pub struct Arguments {
    /// The script, by its path or by res://
    #[arg(short, long)]
    file: String,
    #[arg(short, long, default_value = "1", allow_negative_numbers = true)]
    line: i64,
    #[arg(short, long = "col", default_value = "1", allow_negative_numbers = true)]
    column: i64,
    /// The project, for a path that starts with res://
    #[arg(short, long, default_value = ".")]
    project: PathBuf,
    /// The editor's command line, with {tsFile}, {tsLine} and {tsCol} in it
    #[arg(short, long = "editor-cmd", default_value = "code --goto {tsFile}:{tsLine}:{tsCol}")]
    editor_command: String,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let file = match arguments.file.strip_prefix("res://") {
        Some(path) => Workspace::find(&arguments.project)?.folder.godot_root().join(path),
        None => PathBuf::from(&arguments.file),
    };
    // Godot passes 0 or -1 where it means no place.
    let [line, column] = [arguments.line, arguments.column]
        .map(|number| usize::try_from(number).unwrap_or(0).max(1));
    let file = disk::absolute(&file)?;
    let (file, line, column) = in_typescript(&file, line, column)?.unwrap_or((file, line, column));

    // The template is split first, so that no path can become a second argument.
    let template = if cfg!(windows) {
        arguments.editor_command.replace('\\', "/")
    } else {
        arguments.editor_command.clone()
    };
    let words = shell_words::split(&template)
        .map_err(|error| Failure::Misuse(format!("--editor-cmd is not valid: {error}")))?;
    let fill = |word: &String| {
        word.replace("{tsLine}", &line.to_string())
            .replace("{tsCol}", &column.to_string())
            .replace("{tsFile}", &file.to_string_lossy())
    };
    let (program, rest) =
        words.split_first().ok_or_else(|| Failure::Misuse("--editor-cmd is empty".into()))?;
    let program = disk::on_path(&[program]).unwrap_or_else(|| program.into());
    Ok(Outcome::passed(
        Command::new(&program).args(rest.iter().map(fill)).status().on_disk("run", &program)?,
    ))
}

/// `None` where the script itself is the thing to edit, as with a handler that Godot has just added.
fn in_typescript(
    file: &Path,
    line: usize,
    column: usize,
) -> Result<Option<(PathBuf, usize, usize)>> {
    let Some(workspace) = Workspace::around(file)? else { return Ok(None) };
    let (script, project) = (workspace.inside(file)?, workspace.read(Purpose::Building)?.project);
    let is_edited = project
        .text(&script)
        .is_some_and(|text| header::stated_checksum(text).is_some() && !header::is_pristine(text));
    let mut locations = Locations::new(&workspace, project);
    let twin = locations.twin(&script);
    Ok(match locations.source_of(&script, line, column) {
        Some((source, place)) => Some((workspace.root().join(source), place.line, place.column)),
        None => twin.filter(|_| !is_edited).map(|twin| (workspace.root().join(twin), 1, 1)),
    })
}
