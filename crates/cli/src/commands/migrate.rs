//! `gdts migrate`.

use std::path::PathBuf;

use gdts::{Migration, Output, Typing};
use rayon::prelude::*;

use super::Outcome;
use crate::disk::is_inside;
use crate::failure::{Failure, Result};
use crate::outputs::originals::Originals;
use crate::outputs::{self, bases, moves};
use crate::terminal::{self, count};
use crate::workspace::{Purpose, Workspace};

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
    /// Also give the GDScript the inferred types that cannot change what it does
    #[arg(long)]
    pub typed: bool,
}

const ADDONS: &str = "addons";
const MOST_UNTYPED: usize = 5;

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let workspace = Workspace::find(arguments.paths.first().unwrap_or(&".".into()))?;
    migrate(&workspace, &workspace.named(&arguments.paths)?, arguments.choices)
}

/// Migrates the scripts at or below the `named` paths.
pub fn migrate(workspace: &Workspace, named: &[String], choices: Choices) -> Result<Outcome> {
    let contents = super::kept_until_exit(workspace.read(Purpose::Migrating)?);
    let all = || contents.scripts();
    if let Some(empty) =
        named.iter().find(|path| !path.is_empty() && !all().any(|script| is_inside(script, path)))
    {
        return Err(Failure::Misuse(format!("Godot sees no script at {}", workspace.shown(empty))));
    }

    let is_named = |script: &str| super::is_named(script, named);
    let is_addon = |script: &str| {
        let is_asked_for = |path: &String| is_inside(path, ADDONS) && is_inside(script, path);
        is_inside(script, ADDONS) && !choices.addons && !named.iter().any(is_asked_for)
    };
    let has_twin = |script: &str| {
        !choices.force
            && workspace
                .layout()
                .typescript_path(script)
                .is_some_and(|twin| workspace.root().join(twin).exists())
    };
    // The next build brings their TypeScript after them.
    let moved = moves::of_scripts(workspace, contents, &Originals::read(workspace)?);
    let (mut wanted, mut addons, mut linked, mut done) = (Vec::new(), 0, Vec::new(), 0);
    for script in all().filter(|script| is_named(script)) {
        match script {
            _ if contents.aliases.contains(script) => {}
            _ if has_twin(script) || moved.iter().any(|found| found.script == *script) => done += 1,
            _ if is_addon(script) => addons += 1,
            _ if workspace.is_linked_in(script) => linked.push(workspace.shown(script)),
            _ => wanted.push(script.as_str()),
        }
    }
    wanted.sort_unstable();
    let is_wanted = |script: &str| wanted.binary_search(&script).is_ok();

    let typing = if choices.typed { Typing::Static } else { Typing::Kept };
    let migration = super::kept_until_exit(contents.project.migration(is_wanted, typing));
    let outputs = &migration.outputs;
    if let Some(found) =
        outputs.iter().flat_map(|output| &output.diagnostics).next().filter(|_| contents.is_godot_3)
    {
        workspace.report([found]);
        return Ok(Outcome::InputErrors);
    }
    let has_tsconfig =
        !workspace.folder.is_configured() && workspace.root().join("tsconfig.json").exists();
    let _lock = workspace.lock()?;
    workspace.set_up(contents)?;
    if let Some(target) = contents.project.implied_target() {
        terminal::say(&match workspace.record_target(target)? {
            true => format!(
                "The scripts have nullable types, so gdts.json now has the target `{target}`."
            ),
            false => {
                format!("The scripts have nullable types, so build them with `--target {target}`.")
            }
        });
    }
    outputs.iter().for_each(|output| workspace.report(&output.diagnostics));
    let (moved, failed): (Vec<_>, Vec<_>) =
        outputs.iter().partition(|output| output.text.is_some());
    let failed: Vec<_> = failed.iter().map(|output| workspace.shown(&output.source)).collect();
    let migrated = super::kept_until_exit(contents.project.clone());
    let copies = write(workspace, migrated, &moved)?;
    super::typings::update(workspace, &migrated.typings())?;
    let undecodable = workspace.report_unread(contents, is_wanted);

    let folder = workspace.shown(workspace.layout().ts_dir());
    terminal::say(&format!(
        "Migrated {} to {folder}/.",
        count(outputs.len() - failed.len(), "script")
    ));
    terminal::list("The TypeScript that was replaced is kept as:", &copies);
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
    say_how_much_is_typed(workspace, migration);
    terminal::say(&format!(
        "Next: edit the TypeScript, then run `{}`.",
        super::build::command_line(workspace)
    ));
    Ok(Outcome::of(failed.len() + undecodable))
}

fn say_how_much_is_typed(workspace: &Workspace, migration: &Migration) {
    let Some(share) = (migration.typed_uses * 100).checked_div(migration.uses) else { return };
    terminal::say(&format!("{share}% of the uses of variables and properties have a type."));
    let line = |untyped: &gdts::Untyped| {
        format!(
            "{}:{}: {} ({})",
            workspace.shown(&untyped.path),
            untyped.line,
            untyped.name,
            count(untyped.uses, "use")
        )
    };
    let lines: Vec<_> = migration.untyped.iter().take(MOST_UNTYPED).map(line).collect();
    terminal::list("Annotating these would type the most:", &lines);
}

/// Writes the TypeScript, adds it to the project, and records the scripts that it came from.
/// Returns the copies of what it replaced.
fn write(
    workspace: &Workspace,
    project: &mut gdts::Project,
    outputs: &[&Output],
) -> Result<Vec<String>> {
    let mut originals = Originals::read(workspace)?;
    let write_one = |Output { source, path, text, .. }: &Output| {
        let (text, mut copy) = (text.as_deref().unwrap_or_default().as_bytes(), None);
        loop {
            let old = workspace.existing(path)?;
            match old.as_deref() {
                Some(old) if old == text => break,
                Some(old) => copy = Some(workspace.shown(&outputs::back_up(workspace, path, old)?)),
                None => {}
            }
            if workspace.replace(path, old.as_deref(), text)? {
                break;
            }
        }
        bases::keep(workspace, source, project.text(source).unwrap_or_default()).map(|()| copy)
    };
    let copies: Vec<_> = outputs.par_iter().copied().map(write_one).collect::<Result<_>>()?;
    for output in outputs {
        let script = project.text(&output.source).unwrap_or_default();
        originals.record(&output.source, script);
        project.add_output(output)?;
    }
    originals.save(workspace).map(|()| copies.into_iter().flatten().collect())
}
