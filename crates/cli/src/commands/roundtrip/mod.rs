//! `gdts roundtrip`.

mod formats;

use std::path::{Path, PathBuf};

use gdts::RoundTrip;
use gdts::disk::Folder;

use super::{Outcome, convert, is_named};
use crate::engine::Engine;
use crate::failure::{Failure, Result};
use crate::terminal;
use crate::workspace::{Purpose, Workspace};

#[derive(clap::Args)]
pub struct Arguments {
    /// Projects, folders, scripts or TypeScript files [default: the project around the current folder]
    paths: Vec<PathBuf>,
    /// Also load both versions in Godot, and compare their members. Godot is $GODOT_PATH, or on the PATH
    #[arg(long)]
    godot: bool,
    /// How to report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Also show the diff of each file that was only respelled
    #[arg(long)]
    diff: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
}

/// One file's result.
struct Checked {
    /// As seen from the current folder.
    shown: String,
    trip: RoundTrip,
    /// What Godot reports otherwise after the trip.
    engine_differences: Vec<String>,
}

impl Checked {
    fn holds(&self) -> bool {
        self.trip.holds() && self.engine_differences.is_empty()
    }
}

/// The paths that were named in one project, or one file that is in none.
enum Target<'a> {
    Project(Box<Workspace>, Vec<String>),
    Loose(&'a Path),
}

fn targets(named: &[PathBuf]) -> Result<Vec<Target<'_>>> {
    if named.is_empty() {
        return Ok(vec![Target::Project(
            Box::new(Workspace::find(Path::new("."))?),
            vec![String::new()],
        )]);
    }
    let mut targets = Vec::new();
    for path in named {
        let found = match path.is_dir() {
            true => Some(Folder::around_or_at(path)?),
            false => Folder::around(path)?,
        };
        let Some(workspace) = found.map(Workspace::from) else {
            targets.push(Target::Loose(path));
            continue;
        };
        let inside = workspace.inside(path)?;
        let known = targets.iter_mut().find_map(|target| match target {
            Target::Project(known, paths) if known.root() == workspace.root() => Some(paths),
            _ => None,
        });
        match known {
            Some(paths) => paths.push(inside),
            None => targets.push(Target::Project(Box::new(workspace), vec![inside])),
        }
    }
    Ok(targets)
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let engine = arguments.godot.then(Engine::require).transpose()?;
    let mut results = Vec::new();
    let mut undecodable = 0;
    for target in targets(&arguments.paths)? {
        let (all, root) = match &target {
            Target::Project(workspace, named) => {
                let contents = workspace.read(Purpose::Migrating)?;
                undecodable += workspace.report_unread(&contents, |path| is_named(path, named));
                (contents.project.round_trip(), Some(&**workspace))
            }
            Target::Loose(file) => {
                let placed = convert::place(
                    file,
                    file.extension().is_some_and(|extension| extension == "ts"),
                    Purpose::Migrating,
                )?;
                undecodable += usize::from(placed.is_none());
                (placed.map(|placed| placed.project.round_trip()).unwrap_or_default(), None)
            }
        };
        let mut differences = engine
            .as_ref()
            .map(|engine| engine.compare(root, &all))
            .transpose()?
            .unwrap_or_default();
        for trip in all {
            let shown = match &target {
                Target::Project(workspace, named)
                    if is_named(&trip.path, named) || is_named(&trip.script, named) =>
                {
                    workspace.shown(&trip.path)
                }
                Target::Project(..) => continue,
                Target::Loose(file) => file.to_string_lossy().into_owned(),
            };
            results.push(Checked {
                shown,
                engine_differences: differences.remove(&trip.script).unwrap_or_default(),
                trip,
            });
        }
    }
    if results.is_empty() && undecodable == 0 {
        return Err(Failure::Misuse(
            "there is no script and no TypeScript class to check there".into(),
        ));
    }
    match arguments.format {
        Format::Text => formats::text(&results, arguments.diff)?,
        Format::Json => terminal::result(&formats::json(&results))?,
        Format::Junit => terminal::result(&formats::junit(&results)?)?,
    }
    Ok(Outcome::of(undecodable + results.iter().filter(|result| !result.holds()).count()))
}
