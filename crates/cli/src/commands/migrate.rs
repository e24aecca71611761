//! `gdts migrate`.

use std::path::PathBuf;

use gdts_project::{Style, paths};

use super::Outcome;
use crate::failure::{Failure, Result};
use crate::terminal::{self, count};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project, or the files and folders in it to migrate [default: the project around the current folder]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    choices: Choices,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Choices {
    /// Migrate addons/ too
    #[arg(long)]
    pub addons: bool,
    /// Replace TypeScript files that already exist
    #[arg(long)]
    pub force: bool,
}

const ADDONS: &str = "addons";

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let workspace = Workspace::find(arguments.paths.first().unwrap_or(&".".into()))?;
    migrate(&workspace, &workspace.named(&arguments.paths)?, arguments.choices)
}

/// Migrates the scripts at or below the `named` paths.
pub fn migrate(workspace: &Workspace, named: &[String], choices: Choices) -> Result<Outcome> {
    let contents = workspace.read(Style::Idiomatic)?;
    let all = || {
        contents.scripts.iter().chain(&contents.undecodable).filter(|path| path.ends_with(".gd"))
    };
    if let Some(empty) = named
        .iter()
        .find(|path| !path.is_empty() && !all().any(|script| paths::is_inside(script, path)))
    {
        return Err(Failure::Misuse(format!("Godot sees no script at {}", workspace.shown(empty))));
    }

    let is_named = |script: &str| named.iter().any(|path| paths::is_inside(script, path));
    let is_addon = |script: &str| {
        let is_asked_for =
            |path: &String| paths::is_inside(path, ADDONS) && paths::is_inside(script, path);
        paths::is_inside(script, ADDONS) && !choices.addons && !named.iter().any(is_asked_for)
    };
    let has_twin = |script: &str| {
        !choices.force
            && workspace
                .configuration
                .typescript_path(script)
                .is_some_and(|twin| workspace.root.join(twin).exists())
    };
    let (mut wanted, mut addons, mut linked, mut done) = (Vec::new(), 0, Vec::new(), 0);
    for script in all().filter(|script| is_named(script)) {
        match script {
            _ if has_twin(script) => done += 1,
            _ if is_addon(script) => addons += 1,
            _ if workspace.is_linked_in(script) => linked.push(workspace.shown(script)),
            _ => wanted.push(script.as_str()),
        }
    }
    wanted.sort_unstable();
    let is_wanted = |script: &str| wanted.binary_search(&script).is_ok();

    let outputs = contents.project.migrate_where(is_wanted);
    if let Some(found) =
        outputs.iter().flat_map(|output| &output.diagnostics).next().filter(|_| contents.is_godot_3)
    {
        workspace.report([found]);
        return Ok(Outcome::InputErrors);
    }
    let has_tsconfig = !workspace.is_configured && workspace.root.join("tsconfig.json").exists();
    workspace.set_up()?;
    let mut failed = Vec::new();
    let mut migrated = contents.project.clone();
    for output in &outputs {
        workspace.report(&output.diagnostics);
        match &output.text {
            Some(text) => {
                workspace.write(&output.path, text.as_bytes())?;
                migrated.add(&output.path, text)?;
            }
            None => failed.push(workspace.shown(&output.source)),
        }
    }
    super::typings::update(workspace, &migrated)?;
    let undecodable = workspace
        .report_undecodable(contents.undecodable.iter().filter(|script| is_wanted(script)));

    let folder = workspace.shown(&workspace.configuration.ts_dir);
    terminal::say(&format!(
        "Migrated {} to {folder}/.",
        count(outputs.len() - failed.len(), "script")
    ));
    terminal::list("These have errors, and stay GDScript:", &failed);
    terminal::list("These are linked in from outside the project, and stay GDScript:", &linked);
    let scenes: Vec<_> = contents
        .with_built_in_scripts
        .iter()
        .filter(|scene| is_named(scene) && !is_addon(scene))
        .map(|scene| workspace.shown(scene))
        .collect();
    terminal::list("The scripts built into these files stay as they are:", &scenes);
    if addons > 0 {
        terminal::say(&format!(
            "Left {} in addons/ as GDScript; --addons migrates them.",
            count(addons, "script")
        ));
    }
    if done > 0 {
        terminal::say(&format!(
            "Kept the TypeScript that {} already had; --force replaces it.",
            count(done, "script")
        ));
    }
    if has_tsconfig {
        terminal::say(
            "Kept your tsconfig.json; the migration guide lists the options that the dialect needs.",
        );
    }
    terminal::say(&format!(
        "Next: edit the TypeScript, then run `{}`.",
        super::build::command_line(workspace)
    ));
    Ok(Outcome::of(failed.len() + undecodable))
}
