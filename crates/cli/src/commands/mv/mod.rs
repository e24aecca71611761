//! `gdts mv`.

mod plan;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use gdts::{Project, header};

use super::{Outcome, build};
use crate::disk::{absolute, has_extension};
use crate::engine;
use crate::failure::Result;
use crate::outputs::originals::Originals;
use crate::outputs::transaction::Transaction;
use crate::outputs::{self, BACKUPS, State};
use crate::terminal::{self, count};
use crate::workspace::{Purpose, Workspace};
use plan::Plan;

#[derive(clap::Args)]
pub struct Arguments {
    /// A TypeScript file, any other file of the game, or a folder of either
    from: PathBuf,
    /// Its new path, or a folder to move it into
    to: PathBuf,
    /// Only say what would change
    #[arg(long)]
    dry_run: bool,
}

/// The kinds of file that may name another by its path.
const TEXTS: &[&str] = &[
    "ts",
    "gd",
    "tscn",
    "tres",
    "godot",
    "cfg",
    "import",
    "gdshader",
    "gdshaderinc",
    "gdextension",
    "cs",
    "json",
    "dialogue",
];

/// A file, by its path before the move.
struct Rewrite {
    path: String,
    old: String,
    new: String,
}

pub fn run(Arguments { from, to, dry_run }: &Arguments) -> Result<Outcome> {
    let workspace = Workspace::find(from)?;
    let _lock = (!dry_run).then(|| workspace.lock()).transpose()?;
    let plan = Plan::new(&workspace, from, to)?;
    let project = workspace.read(Purpose::Building)?.project;
    let rewrites = rewrites(&workspace, &project, &plan)?;
    let new_path = |path: &String| plan.files.get(path).unwrap_or(path).clone();
    if !dry_run {
        carry_out(&workspace, &project, &plan, &rewrites)?;
    }

    let [moved, changed] =
        if *dry_run { ["Would move", "Would change"] } else { ["Moved", "Changed"] };
    let moves = plan
        .files
        .iter()
        .map(|(old, new)| format!("{} to {}", workspace.shown(old), workspace.shown(new)));
    terminal::list(
        &format!("{moved} {}:", count(plan.files.len(), "file")),
        &Vec::from_iter(moves),
    );
    let edited = rewrites.iter().filter(|rewrite| header::source(&rewrite.old).is_none());
    let edited: Vec<_> = edited.map(|rewrite| workspace.shown(&new_path(&rewrite.path))).collect();
    terminal::list(&format!("{changed} the paths in:"), &edited);
    if !dry_run {
        if !edited.is_empty() {
            terminal::say(&format!(
                "Kept a copy of each in {}/.",
                workspace.shown(&workspace.private(BACKUPS))
            ));
        }
        catch_up(&workspace, &rewrites.iter().map(|rewrite| new_path(&rewrite.path)).collect())?;
    }
    Ok(Outcome::Success)
}

fn rewrites(workspace: &Workspace, project: &Project, plan: &Plan) -> Result<Vec<Rewrite>> {
    let imports = project.moved(&plan.paths).into_iter();
    let imports: BTreeMap<_, _> =
        imports.filter_map(|output| Some((output.source, output.text?))).collect();
    let mut rewrites = Vec::new();
    for file in workspace.folder.files()?.into_iter().filter(|file| has_extension(file, TEXTS)) {
        let Some(path) = workspace.folder.relative(&file) else { continue };
        let bytes = workspace.existing(&path)?.unwrap_or_default();
        let old = String::from_utf8_lossy(&bytes);
        let text = imports.get(&path).map_or(&*old, String::as_str);
        let new =
            with_header(workspace, plan, &old, project.with_moved_paths(&path, text, &plan.paths));
        if new == old {
            continue;
        }
        let obstacle = match absolute(&file)? {
            _ if old.as_bytes() != bytes => "is not UTF-8",
            real if real == file => {
                rewrites.push(Rewrite { path, old: old.into_owned(), new });
                continue;
            }
            // It is rewritten under its real name.
            real if real.starts_with(workspace.root()) => continue,
            _ => "is linked in from outside the project",
        };
        terminal::warning(&format!(
            "{} {obstacle}, so it keeps the old paths",
            workspace.shown(&path)
        ));
    }
    Ok(rewrites)
}

/// A generated script names its source, and counts as edited only if it did before.
fn with_header(workspace: &Workspace, plan: &Plan, old: &str, mut new: String) -> String {
    let source =
        header::source(old).filter(|source| workspace.layout().script_path(source).is_some());
    if let Some(moved) = source.and_then(|source| plan.paths.get(source)) {
        new = header::with_source(&new, moved);
    }
    if !header::is_pristine(old) {
        return new;
    }
    let [before, after] = [old, &new].map(|text| format!("({:08x})", header::checksum(text)));
    new.replacen(&before, &after, 1)
}

fn carry_out(
    workspace: &Workspace,
    project: &Project,
    plan: &Plan,
    rewrites: &[Rewrite],
) -> Result<()> {
    let (mut transaction, mut originals) =
        (Transaction::new(workspace), Originals::read(workspace)?);
    for Rewrite { path, old, new } in rewrites {
        transaction.replace(path, old.as_bytes(), new.as_bytes())?;
        if originals.checksum(path) == Some(header::checksum(old)) {
            originals.record(path, new);
        }
    }
    for (old, new) in &plan.files {
        transaction.rename(old, new)?;
        originals.rename(old, new);
    }
    let moved = |text: &str| project.with_moved_paths("", text, &plan.paths);
    for (path, old, new) in engine::moved_caches(workspace, moved)? {
        transaction.put(&path, Some(&old), &new)?;
    }
    originals.save(workspace)?;
    transaction.commit();
    Ok(())
}

/// Brings the typings up to date, and lays out the rewritten `scripts` as a build would.
fn catch_up(workspace: &Workspace, scripts: &BTreeSet<String>) -> Result<()> {
    let contents = workspace.read(Purpose::Building)?;
    if !contents.code.keys().any(|path| path.ends_with(".ts")) {
        return Ok(());
    }
    let (snapshot, layout) = (contents.project.snapshot(), workspace.layout());
    let built = snapshot.build_where(|source| {
        layout.script_path(source).is_some_and(|script| scripts.contains(&script))
    });
    let originals = Originals::read(workspace)?;
    for output in &built {
        let found = outputs::look(workspace, &originals, output)?;
        if matches!(found.state, State::Current | State::Outdated) {
            build::put(workspace, output, &found)?;
        }
    }
    super::typings::update(workspace, &snapshot.typings()).map(drop)
}
