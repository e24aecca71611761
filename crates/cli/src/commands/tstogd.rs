//! tstogd's commands, so that a project's scripts and habits keep working.

use std::path::PathBuf;

use gdts::disk::Folder;

use super::{Outcome, build, is_named, migrate, typings};
use crate::failure::Result;
use crate::outputs::originals::Originals;
use crate::outputs::{self, State};
use crate::terminal;
use crate::workspace::{Purpose, Workspace};

#[derive(clap::Args)]
struct Shared {
    /// The files to convert [default: all]
    files: Vec<PathBuf>,
    /// The project
    #[arg(long, default_value = ".")]
    root_dir: PathBuf,
    /// Takes the place of `tsDir`
    #[arg(long)]
    ts_dir: Option<String>,
    /// Takes the place of `gdDir`
    #[arg(long)]
    gd_dir: Option<String>,
    #[command(flatten)]
    _unused: Unused,
}

/// Flags for caches, checks and guesses that gdts does without.
#[derive(clap::Args)]
struct Unused {
    #[arg(long, hide = true)]
    tsconfig: Option<PathBuf>,
    #[arg(long, hide = true)]
    godot_path: Option<PathBuf>,
    #[arg(long, hide = true)]
    project_root: Option<PathBuf>,
    #[arg(long, hide = true)]
    registry: Option<PathBuf>,
    #[arg(long, hide = true)]
    use_cache: bool,
    #[arg(long, hide = true)]
    no_cache: bool,
    #[arg(long, hide = true)]
    no_check: bool,
    #[arg(long, hide = true)]
    emit_on_error: bool,
    #[arg(long, hide = true)]
    unsafe_use_any: bool,
}

#[derive(clap::Args)]
pub struct Convert {
    #[command(flatten)]
    shared: Shared,
    /// Write nothing, and list the scripts that are out of date
    #[arg(long)]
    no_emit: bool,
}

#[derive(clap::Args)]
pub struct InitialConvert {
    #[command(flatten)]
    shared: Shared,
    /// Replace TypeScript files that already exist
    #[arg(short, long)]
    force: bool,
}

#[derive(clap::Args)]
pub struct GenerateTypings {
    #[command(flatten)]
    shared: Shared,
    /// The folder for the declaration files
    #[arg(short, long, alias = "typings-dir")]
    output: Option<String>,
}

impl Shared {
    fn workspace(&self, typings: Option<&str>) -> Result<Workspace> {
        let overrides = [
            ("tsDir", self.ts_dir.as_deref()),
            ("gdDir", self.gd_dir.as_deref()),
            ("gdtsTypingsDir", typings),
        ];
        Ok(Folder::for_tstogd(&self.root_dir, &overrides)?.into())
    }
}

pub fn convert(arguments: &Convert) -> Result<Outcome> {
    let workspace = arguments.shared.workspace(None)?;
    let named = workspace.named(&arguments.shared.files)?;
    if arguments.no_emit {
        return list_stale(&workspace, &named);
    }
    build::build(&workspace, &build::Choices { named: &named, ..build::Choices::default() })
}

fn list_stale(workspace: &Workspace, named: &[String]) -> Result<Outcome> {
    let contents = workspace.read(Purpose::Building)?;
    let mut failed = workspace.report_unread(&contents, |path| path.ends_with(".ts"));
    let originals = Originals::read(workspace)?;
    for output in contents.project.build_where(|source| is_named(source, named)) {
        workspace.report(&output.diagnostics);
        match outputs::look(workspace, &originals, &output)?.state {
            State::Current => {}
            State::Unbuilt => failed += 1,
            _ => terminal::say(&format!("{} is out of date.", workspace.shown(&output.path))),
        }
    }
    Ok(Outcome::of(failed))
}

pub fn initial_convert(arguments: &InitialConvert) -> Result<Outcome> {
    let workspace = arguments.shared.workspace(None)?;
    migrate::migrate(
        &workspace,
        &workspace.named(&arguments.shared.files)?,
        migrate::Choices { addons: false, force: arguments.force, typed: false },
    )
}

pub fn generate_typings(arguments: &GenerateTypings) -> Result<Outcome> {
    typings::refresh(&arguments.shared.workspace(arguments.output.as_deref())?)
}
