//! `gdts build`.

use gdts::{Output, Snapshot, header};
use rayon::prelude::*;

use super::{Outcome, Targeted, is_named};
use crate::failure::Result;
use crate::outputs::originals::Originals;
use crate::outputs::{self, BACKUPS, State, bases, orphans};
use crate::terminal::{self, count};
use crate::workspace::{Contents, Purpose, Workspace};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Targeted,
    /// Also replace scripts that were edited by hand, and keep a copy of each
    #[arg(long)]
    force: bool,
}

#[derive(Default)]
pub struct Choices<'a> {
    /// The TypeScript at or below these paths is built; all of it if there are none.
    pub named: &'a [String],
    /// The scripts at or below these paths are replaced, whatever they hold.
    pub forced: &'a [String],
    /// How many scripts the caller has written already.
    pub written: usize,
}

/// How to build this project from the current folder.
pub fn command_line(workspace: &Workspace) -> String {
    match workspace.shown("").as_str() {
        "." => "gdts build".to_owned(),
        root => format!("gdts build {}", terminal::shell_word(root)),
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let forced = Vec::from_iter(arguments.force.then(String::new));
    build(&arguments.place.workspace()?, &Choices { forced: &forced, ..Choices::default() })
}

pub fn build(workspace: &Workspace, choices: &Choices) -> Result<Outcome> {
    let is_set_up = workspace.folder.is_configured()
        || workspace.root().join(workspace.layout().ts_dir()).is_dir();
    let _lock = is_set_up.then(|| workspace.lock()).transpose()?;
    workspace.link_packages()?;
    let contents = super::kept_until_exit(workspace.read(Purpose::Building)?);
    publish(workspace, contents, super::kept_until_exit(contents.project.snapshot()), choices)
}

/// `snapshot` is of the contents. The caller holds the lock.
pub fn publish(
    workspace: &Workspace,
    contents: &Contents,
    snapshot: &Snapshot,
    choices: &Choices,
) -> Result<Outcome> {
    let mut failed = workspace.report_unread(contents, |path| path.ends_with(".ts"));
    let is_whole = choices.named.iter().all(String::is_empty);
    let outputs = snapshot.build_where(|source| is_whole || is_named(source, choices.named));
    outputs.iter().for_each(|output| workspace.report(&output.diagnostics));
    if is_whole {
        orphans::settle(workspace, contents, &outputs)?;
    }

    let mut originals = Originals::read(workspace)?;
    let mut states = outputs::states(workspace, contents, &originals, &outputs)?;
    let mut forced = Vec::new();
    for (output, state) in outputs.iter().zip(&mut states) {
        if matches!(state, State::Edited | State::Foreign) && is_named(&output.path, choices.forced)
        {
            forced.push(workspace.shown(&outputs::back_up(workspace, &output.path)?));
            *state = State::Outdated;
        } else if let Some((reason, hint)) = state.refusal() {
            terminal::error(&format!(
                "{} {reason}, so it is not replaced: {hint}",
                workspace.shown(&output.path)
            ));
        }
    }
    // Writing mostly waits for the system, and the typings mostly need one core.
    let put_all = || {
        outputs
            .par_iter()
            .zip(&states)
            .try_for_each(|(output, state)| put(workspace, output, *state))
    };
    let (all_put, typings) = rayon::join(put_all, || snapshot.typings());
    all_put?;

    let number = |wanted: &[State]| states.iter().filter(|state| wanted.contains(state)).count();
    let (written, unchanged) =
        (number(&[State::Missing, State::Outdated, State::Original]), number(&[State::Current]));
    failed += outputs.len() - written - unchanged;
    let is_empty = written + unchanged + failed == 0;
    if workspace.folder.is_configured() || !is_empty {
        forget_replaced(workspace, contents, &mut originals, &outputs, &states)?;
        super::typings::update(workspace, &typings)?;
    }
    if is_empty {
        let folder = workspace.shown(workspace.layout().ts_dir());
        terminal::say(&format!(
            "There are no classes in {folder}/. Run `gdts migrate` or `gdts init` first."
        ));
        return Ok(Outcome::Success);
    }

    let (written, unchanged) =
        (written + choices.written, unchanged.saturating_sub(choices.written));
    terminal::say(&format!("Wrote {}; {unchanged} up to date.", count(written, "script")));
    if number(&[State::Original]) > 0 {
        let folder = workspace.shown(&workspace.private(BACKUPS));
        terminal::say(&format!(
            "Kept a copy of {} in {folder}/.",
            count(number(&[State::Original]), "original")
        ));
    }
    terminal::list("The scripts that had been edited by hand are kept as:", &forced);
    if failed > 0 {
        terminal::say(&format!(
            "{} could not be built; any old output is as it was.",
            count(failed, "file")
        ));
    }
    Ok(Outcome::of(failed))
}

fn is_in_place(state: State) -> bool {
    state != State::Unbuilt && state.refusal().is_none()
}

/// Writes one output, unless its state forbids that or makes it needless.
pub fn put(workspace: &Workspace, output: &Output, state: State) -> Result<()> {
    let Some(text) = output.text.as_ref().filter(|_| is_in_place(state)) else { return Ok(()) };
    if state == State::Original {
        outputs::back_up(workspace, &output.path)?;
    }
    if state != State::Current {
        workspace.write(&output.path, text.as_bytes())?;
    }
    bases::keep(workspace, &output.path, text)
}

/// Drops the records and the bases that no script on the disk goes back to any more.
fn forget_replaced(
    workspace: &Workspace,
    contents: &Contents,
    originals: &mut Originals,
    outputs: &[Output],
    states: &[State],
) -> Result<()> {
    let placed = outputs.iter().zip(states).filter(|(_, state)| is_in_place(**state));
    let placed: std::collections::BTreeMap<_, _> = placed
        .map(|(output, _)| {
            (output.path.as_str(), output.text.as_deref().and_then(header::stated_checksum))
        })
        .collect();
    let has_twin = |script: &str| {
        workspace
            .layout()
            .typescript_path(script)
            .is_some_and(|twin| contents.code.contains_key(&twin))
    };
    originals.retain(|script| !placed.contains_key(script) && has_twin(script));
    originals.save(workspace)?;

    let others = contents
        .code
        .iter()
        .map(|(script, stated)| (script.as_str(), *stated))
        .filter(|(script, _)| !placed.contains_key(script));
    let stated =
        others.chain(placed.clone()).filter_map(|(script, stated)| Some((script, stated?)));
    bases::prune(workspace, stated.chain(originals.checksums()))
}
