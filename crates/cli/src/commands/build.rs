//! `gdts build`.

use gdts::{Output, Snapshot, header};
use rayon::prelude::*;

use super::{Outcome, Targeted, is_named};
use crate::failure::Result;
use crate::outputs::originals::Originals;
use crate::outputs::{self, BACKUPS, Found, State, bases, settling};
use crate::terminal::{self, count};
use crate::workspace::{Contents, Workspace};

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
    let snapshot = super::kept_until_exit(Snapshot::default());
    let (contents, outputs) =
        super::kept_until_exit(settling::settled(workspace, snapshot, choices.named)?);
    publish(workspace, contents, snapshot, outputs, choices)
}

/// `snapshot` is of the contents, and gave the outputs. The caller holds the lock.
pub fn publish(
    workspace: &Workspace,
    contents: &Contents,
    snapshot: &Snapshot,
    outputs: &[Output],
    choices: &Choices,
) -> Result<Outcome> {
    let mut failed = workspace.report_unread(contents, |path| path.ends_with(".ts"));
    outputs.iter().for_each(|output| workspace.report(&output.diagnostics));

    let mut originals = Originals::read(workspace)?;
    let mut found = outputs::states(workspace, contents, &originals, outputs)?;
    let mut forced = Vec::new();
    for (Output { path, .. }, Found { state, bytes }) in outputs.iter().zip(&mut found) {
        if state.may_hold_edits() && is_named(path, choices.forced) {
            let copy = outputs::back_up(workspace, path, bytes.as_deref().unwrap_or_default())?;
            forced.push(workspace.shown(&copy));
            *state = State::Outdated;
        }
    }
    // Writing mostly waits for the system, so the typings are made meanwhile.
    let put_one = |(output, found)| put(workspace, output, found);
    let put_all = || outputs.par_iter().zip(&found).map(put_one).collect::<Result<Vec<_>>>();
    let is_empty = outputs.is_empty() && failed == 0;
    let is_set_up = workspace.folder.is_configured() || !is_empty;
    let declare = || {
        is_set_up
            .then(|| snapshot.typings())
            .map(|typings| (super::typings::write(workspace, &typings), typings))
    };
    let (declared, states) = rayon::join(declare, put_all);
    let states = states?;
    for (output, state) in outputs.iter().zip(&states) {
        if let Some((reason, hint)) = state.refusal() {
            let script = workspace.shown(&output.path);
            terminal::error(&format!("{script} {reason}, so it is not replaced: {hint}"));
        }
    }

    let number = |wanted: &[State]| states.iter().filter(|state| wanted.contains(state)).count();
    let (written, unchanged) = (
        number(&[State::Missing, State::Outdated, State::Original, State::Merged]),
        number(&[State::Current]),
    );
    failed += outputs.len() - written - unchanged;
    if let Some((updated, typings)) = declared {
        forget_replaced(workspace, contents, &mut originals, outputs, &states)?;
        typings.iter().for_each(|output| workspace.report(&output.diagnostics));
        updated?;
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

/// Writes one output, unless its state forbids that or makes it needless. Returns that state, or
/// [`State::Saved`].
pub fn put(workspace: &Workspace, output: &Output, found: &Found) -> Result<State> {
    let (state, old) = (found.state, found.bytes.as_deref());
    let Some(text) = output.text.as_ref().filter(|_| is_in_place(state)) else { return Ok(state) };
    if matches!(state, State::Original | State::Merged) {
        outputs::back_up(workspace, &output.path, old.unwrap_or_default())?;
    }
    if state != State::Current && !workspace.replace(&output.path, old, text.as_bytes())? {
        return Ok(State::Saved);
    }
    bases::keep(workspace, &output.path, text).map(|()| state)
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

    let others = contents.code.iter().filter(|(script, _)| !placed.contains_key(script.as_str()));
    let stated = others.map(|(_, stated)| stated).chain(placed.values()).flatten().copied();
    bases::prune(workspace, &stated.chain(originals.checksums().map(|(_, sum)| sum)).collect())
}
